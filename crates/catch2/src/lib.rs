//! Turns the YAML configuration of hip-tests into Catch2 headers, checks it, and answers questions.
//!
//! [`Files::read`] finds the files, [`Suite::parse`] checks them into one model, and [`render`]
//! spells that for a [`Build`] in either [`Format`].

pub mod audit;
mod case;
mod categories;
mod features;
mod files;
mod number;
mod parameters;
mod query;
pub mod render;
pub mod sources;
mod suite;
mod tag;
mod target;

pub use case::{Case, Format, Rule, RuleKind};
pub use categories::Category;
pub use features::missing_features;
pub use files::Files;
pub use parameters::Parameters;
pub use query::Filter;
pub use suite::{Group, Suite};
pub use target::{Build, Target};
