//! An API's binary interface: a [`Baseline`] to commit, and what [`compare`] finds between two.
//!
//! Every difference between two baselines is a break, unless a rule in `compare/rules.rs` shows it
//! harmless, or the user has [`Accepted`] it.

mod accepted;
mod baseline;
mod change;
mod compare;
pub mod report;
mod word_lists;

pub use accepted::Accepted;
pub use baseline::Baseline;
pub use baseline::render::baseline;
pub use change::Comparison;
pub use compare::compare;
