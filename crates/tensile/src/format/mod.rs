//! A pair of kernel files: how it is written, and what it tells of itself.

pub(crate) mod contents;
pub(crate) mod marker;
pub(crate) mod pair;
pub(crate) mod scan;
pub(crate) mod tensile;
pub(crate) mod writer;
