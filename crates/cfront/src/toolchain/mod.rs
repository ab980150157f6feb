//! What a compiler and its flags decide before a header is read.

pub(crate) mod compile_commands;
pub(crate) mod compiler;
pub(crate) mod feature_tests;
pub(crate) mod flags;
pub(crate) mod target;
pub(crate) mod triple;
