//! Decides what a stub or a loader defines, and what each definition does.

pub(crate) mod behaviour;
pub(crate) mod definitions;
pub(crate) mod failure_words;
pub(crate) mod form;
pub(crate) mod lowering;
pub(crate) mod named_enums;
pub(crate) mod status;
