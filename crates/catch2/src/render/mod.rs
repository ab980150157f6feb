//! Spells a checked suite as text. Nothing here reads or writes a file.

mod banner;
mod cases;
mod changes;
mod ctest;
mod parameters;
mod report;

pub(crate) use banner::group_banner;
pub use cases::CaseHeader;
pub use changes::{changes, changes_json};
pub use ctest::ctest_script;
pub use parameters::parameter_header;
pub use report::{explain, json, summary, summary_json, table};
