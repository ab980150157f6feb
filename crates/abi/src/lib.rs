//! An API's binary interface: a [`Baseline`] to commit, and what [`compare`] finds between two.

mod baseline;
mod compare;
pub mod report;

pub use baseline::Baseline;
pub use baseline::render::baseline;
pub use compare::change::Comparison;
pub use compare::compare;
