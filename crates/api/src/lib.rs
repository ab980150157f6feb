//! Selects the API of a library from what its headers declare.
#![expect(missing_docs, reason = "the model is documented as it is finished")]

mod api;
mod c_callers;
mod headers;
mod mangle;
mod ownership;
mod presets;
mod reading;
mod report;
mod request;
mod select;
mod values;
mod words;

pub use api::{Api, ApiFunction, ApiVariable};
pub use mangle::itanium_prefix;
pub use ownership::{FileSet, add_own_headers};
pub use report::{MOST_LISTED, with_all_names};
pub use request::{Request, Settings};
pub use values::Value;
pub use words::{qualified, words};
