//! Spells a checked API as text. Nothing here reads or writes a file, and nothing fails.

mod bodies;
mod coverage;
mod exports;
mod listing;
mod loader;
mod names;
mod opening;
mod stub;
mod variables;

pub use coverage::coverage;
pub use exports::{def_file, version_script};
pub use listing::{json, names, undeclared_exports};
pub use loader::{LoaderOptions, loader};
pub use names::enum_names;
pub use stub::stub;
