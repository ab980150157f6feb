//! What is kept in `.rocm-gen` beside the pairs. `docs/tensile.md` describes the formats.

pub(crate) mod files;
pub(crate) mod inventory;
pub(crate) mod journal;
pub(crate) mod lock;
mod renames;
