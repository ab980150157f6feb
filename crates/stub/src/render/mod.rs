//! Spells a checked API as text. Nothing here reads or writes a file.

mod coverage;
mod exports;
mod fallback;
mod frame;
mod listing;
mod loader;
mod names;
mod stub;

pub use coverage::coverage;
pub use exports::{def_file, version_script};
pub use listing::{json, names};
pub use loader::loader;
pub use names::enum_names;
pub use stub::stub;
