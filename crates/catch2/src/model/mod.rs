//! The cases of a configuration, and the machines that they run on.

mod advice;
pub(crate) mod build;
pub(crate) mod case;
pub(crate) mod description;
pub(crate) mod gpus;
pub(crate) mod machine;
pub(crate) mod rule;
pub(crate) mod suite;
pub(crate) mod target;
