//! Reads what the rocm-gen tools take in: source text, C and YAML.
//!
//! Everything parsed keeps a [`Span`], so that a later check can point at the line.
//!
//! ```
//! use rocm_gen_parse::Source;
//! use rocm_gen_parse::c::{Arena, Compiler, Flags, Input, Language, Unit};
//!
//! let (arena, flags) = (Arena::default(), Flags::default());
//! let header = arena.add_source(Source::new("xy.h", "#define N (2 * 4)\nint xy_open(void);"));
//! let compiler = Compiler::new(&flags, Language::C).unwrap();
//! let input = Input { headers: &[header], prelude: "", flags: &flags, compiler: &compiler, watched: &[] };
//! let mut unit = Unit::read(input, false, &arena).unwrap();
//!
//! assert_eq!(unit.functions[0].name.span().to_string(), "xy.h:2");
//! assert_eq!(unit.constant("N").unwrap().value, 8);
//! ```

pub mod c;
mod diagnostic;
pub mod folder;
pub mod limits;
mod shown;
pub mod source;
pub mod spelling;
pub mod words;
pub mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics, Failed};
pub use shown::Shown;
pub use source::{Source, Span};
