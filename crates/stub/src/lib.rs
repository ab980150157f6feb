//! Turns the header of a C API into a stub library, a lazy loader, or a check of either.
//!
//! [`Settings::resolve`] joins the user's [`Request`] with a preset, and [`Api::read`] selects the
//! symbols. [`Definitions::plan`] decides what each does, [`Form::choose`] how it is written, and
//! [`render`] spells the result. [`verify`] compares the symbols with a built [`Library`].

pub mod abi;
mod api;
mod behaviour;
mod c_callers;
mod definitions;
mod export_list;
mod failure_words;
mod form;
mod headers;
mod library;
mod lowering;
mod mangle;
mod named_enums;
mod ownership;
mod presets;
mod reading;
pub mod render;
mod report;
mod request;
mod select;
mod status;
mod verify;
mod words;

pub use api::Api;
pub use definitions::{Coverage, Definitions};
pub use export_list::verify_exports;
pub use form::Form;
pub use library::Library;
pub use named_enums::NamedEnums;
pub use request::{Request, Settings};
pub use verify::verify;
