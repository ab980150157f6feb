//! Turns the model of a C API into a stub library, a lazy loader, or a check of either.
//!
//! [`Definitions::plan`] decides what each function does, [`SourcePlan::new`] how that is spelt, and
//! [`render`] writes it. [`verify`] compares the symbols with a built [`Library`].
//!
//! ```
//! use rocm_gen_api::{Api, Request, Settings};
//! use rocm_gen_cfront::{Arena, Language};
//! use rocm_gen_parse::Diagnostics;
//! use rocm_gen_stub::{Coverage, Definitions, SourcePlan, render};
//!
//! let folder = tempfile::tempdir().unwrap();
//! let header = folder.path().join("xy.h");
//! std::fs::write(&header, "typedef enum { XY_OK, XY_FAILED } xy_status; xy_status xy_open(void);").unwrap();
//!
//! let (arena, mut diagnostics) = (Arena::default(), Diagnostics::default());
//! let settings = Settings::resolve(Request { headers: vec![header], ..Request::default() }).unwrap();
//! let api = Api::read(settings, &arena, &mut diagnostics).unwrap();
//! let definitions = Definitions::plan(&api, Coverage::All, &arena, &mut diagnostics).unwrap();
//! let source = SourcePlan::new(&api, &definitions, Language::C, false, &arena).unwrap();
//! assert!(render::stub(&api, &source, false).contains("XY_FAILED"));
//! ```

mod check;
mod plan;
pub mod render;
mod word_lists;

pub use check::export_list::verify_exports;
pub use check::library::Library;
pub use check::verify::verify;
pub use plan::definitions::{Coverage, Definitions};
pub use plan::name_tables::EnumNames;
pub use plan::references::References;
pub use plan::source::SourcePlan;
pub use plan::stand_in::standing_in_for;
