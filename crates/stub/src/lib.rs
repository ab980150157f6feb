//! Turns the header of a C API into a stub library, a lazy loader, or a check of either.
//!
//! [`Settings::resolve`] joins the user's [`Request`] with a preset, and [`Api::read`] selects the
//! symbols. [`Definitions::plan`] decides what each does, [`Form::choose`] how it is written, and
//! [`render`] spells the result. [`verify`] compares the symbols with a built [`Library`], and
//! [`abi`] compares two releases.
//!
//! ```
//! use rocm_gen_parse::Diagnostics;
//! use rocm_gen_cfront::{Arena, Language};
//! use rocm_gen_stub::{Api, Coverage, Definitions, Form, Request, Settings, render};
//!
//! let folder = tempfile::tempdir().unwrap();
//! let header = folder.path().join("xy.h");
//! std::fs::write(&header, "typedef enum { XY_OK, XY_FAILED } xy_status; xy_status xy_open(void);").unwrap();
//!
//! let (arena, mut diagnostics) = (Arena::default(), Diagnostics::default());
//! let output_language = Some(Language::C);
//! let request = Request { headers: vec![header], output_language, ..Request::default() };
//! let settings = Settings::resolve(request).unwrap();
//! let mut api = Api::read(settings, &arena, &mut diagnostics).unwrap();
//! let definitions = Definitions::plan(&mut api, Coverage::All, &[], &mut diagnostics).unwrap();
//! let form = Form::choose(&api, &definitions, false).unwrap();
//! assert!(render::stub(&api, &definitions, &form, false).contains("XY_FAILED"));
//! ```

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
