//! YAML as a tree whose scalars are text as typed, and whose nodes know their place.
//!
//! Merge keys are resolved, and a repeated key keeps its last value at its first position, as in
//! PyYAML.

mod anchors;
mod load;
mod mappings;
mod node;

pub use anchors::Anchors;
pub use load::{Document, load};
pub use mappings::Repeat;
pub use node::{Entry, Node, Text, Value, comment_near};
