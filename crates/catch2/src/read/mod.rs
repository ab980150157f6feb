//! Turns files into the model, and reports what is wrong with them.

pub(crate) mod case;
pub(crate) mod categories;
pub(crate) mod features;
pub(crate) mod files;
pub(crate) mod number;
pub(crate) mod parameters;
pub(crate) mod repeats;
pub(crate) mod rule;
pub mod sources;
pub(crate) mod split;
pub(crate) mod suite;
pub(crate) mod tag;
