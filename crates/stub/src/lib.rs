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
//! use rocm_gen_stub::{Coverage, Definitions, Form, render};
//! use rocm_gen_api::{Api, Request, Settings};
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

mod check;
mod plan;
pub mod render;

pub use check::export_list::verify_exports;
pub use check::library::Library;
pub use check::verify::verify;
pub use plan::definitions::{Coverage, Definitions};
pub use plan::form::Form;
pub use plan::named_enums::NamedEnums;
