//! Reads what the rocm-gen tools take in: source text, the tokens and macros of C, and YAML.
//!
//! Everything parsed keeps a [`Span`], so that a later check can point at the line.

pub mod c;
mod diagnostic;
pub mod folder;
mod git;
pub mod limits;
pub mod seal;
mod shown;
pub mod source;
pub mod spelling;
mod target_id;
mod tree;
pub mod words;
pub mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics, Failed};
pub use shown::Shown;
pub use source::{Source, SourceId, Span};
pub use target_id::TargetId;
pub use tree::Tree;
