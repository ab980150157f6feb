//! Turns the header of a C API into a stub library, a lazy loader, or a check of either.
//!
//! [`Settings::resolve`] joins the user's [`Request`] with a preset, [`Api::read`] selects the
//! functions, and [`render`] spells the result. [`verify`] compares them with a built [`Library`].

mod api;
mod fallback;
mod library;
mod presets;
pub mod render;
mod select;
mod settings;
mod verify;

pub use api::Api;
pub use fallback::{Coverage, Definitions};
pub use library::Library;
pub use settings::{Request, Settings};
pub use verify::verify;
