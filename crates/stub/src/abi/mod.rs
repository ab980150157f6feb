//! An API's binary interface: a [`Baseline`] to commit, and what [`compare`] finds between two.

mod baseline;
mod capture;
mod change;
mod compare;
mod enums;
mod parsed_text;
mod records;
mod registers;
mod type_ref;

pub use baseline::Baseline;
pub(crate) use baseline::{Definition, Member, VERSION};
pub use change::Comparison;
pub(crate) use change::{Category, Change, Detail};
pub use compare::compare;
pub(crate) use enums::by_value;
