//! Decides what a source defines, what each definition does, and how it is spelt.

pub(crate) mod behaviour;
pub(crate) mod definitions;
pub(crate) mod heads;
mod lowering;
pub(crate) mod name_tables;
mod naming;
pub(crate) mod references;
pub(crate) mod source;
pub(crate) mod stand_in;
pub(crate) mod status;
