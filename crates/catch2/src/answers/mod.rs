//! What the commands ask of the model: which cases, which changes, and which skips on each machine.

pub(crate) mod diff;
pub(crate) mod filter;
pub(crate) mod machines;
pub(crate) mod switches;
