//! Turns the declarations in a library's headers into one finished model of its C API.
//!
//! [`Settings::resolve`] joins the user's [`Request`] with a [`Preset`], and [`Api::read`] does the
//! rest. What it returns needs no preprocessor, and is the same whatever is made from it.
//!
//! ```
//! use rocm_gen_api::{Api, Request, Settings};
//! use rocm_gen_cfront::{Arena, Value};
//! use rocm_gen_parse::Diagnostics;
//!
//! let folder = tempfile::tempdir().unwrap();
//! let header = folder.path().join("xy.h");
//! std::fs::write(&header, "#define XY_LIMIT (2 * 4)\nint xy_open(void);").unwrap();
//!
//! let arena = Arena::default();
//! let settings = Settings::resolve(Request { headers: vec![header], ..Request::default() }).unwrap();
//! let api = Api::read(settings, &arena, &mut Diagnostics::default()).unwrap();
//! assert_eq!(api.symbols[0].link_name.text, Some("xy_open"));
//! assert_eq!(api.constants[0].value, Value::Integer(8));
//! ```

mod mangle;
mod model;
mod names;
mod presets;
mod read;
mod request;
mod word_lists;

pub use mangle::itanium_prefix;
pub use model::{
    Api, ByLanguage, Constant, Declared, Expression, Given, Headers, LinkName, NamedEnum,
    PresetAnswer, Symbol, TypeResult, integer_literal,
};
pub use names::{qualified, words};
pub use presets::Preset;
pub use request::{Exclusions, Request, Returns, Settings, Wanted};
