//! Reads C and C++ headers into typed declarations, as their compiler does.
//!
//! A [`Toolchain`] says what a compiler and its [`Flags`] decide. The [`Preprocessor`] turns the
//! headers into tokens, and the parser those into the [`types`] and [`Declarations`] of a [`Unit`].
//!
//! ```
//! use rocm_gen_cfront::{Arena, Flags, Input, Language, Toolchain, Unit};
//! use rocm_gen_parse::Source;
//!
//! let arena = Arena::default();
//! let header = arena.add_source(Source::new("xy.h", "#define N (2 * 4)\nint xy_open(void);"));
//! let mut toolchain = Toolchain::new(&Flags::default(), Language::C).unwrap();
//! let input = Input { headers: &[header], ..Input::default() };
//! let mut unit = Unit::read(input, &mut toolchain, &arena).unwrap();
//!
//! assert_eq!(unit.declarations.objects[0].name.span().to_string(), "xy.h:2");
//! assert_eq!(unit.constant("N").unwrap().value, 8);
//! ```

mod arena;
mod declarations;
mod parser;
mod preprocess;
mod toolchain;
pub mod types;
mod unit;
mod word_lists;

pub use arena::Arena;
pub use declarations::{
    ConstantVariable, Declaration, Declarations, Fault, InlineDefinition, Linkage, Mention,
    Provider, Unreadable, Value, VersionedSymbol,
};
pub use preprocess::files::Files;
pub use preprocess::includes::{HeaderName, Inclusion};
pub use preprocess::{Input, Preprocessed, Preprocessor};
pub use toolchain::Toolchain;
pub use toolchain::commands::{Compilation, compiler_words};
pub use toolchain::flags::{Flags, MacroOption};
pub use toolchain::search_path::{Folder, Search, SearchPath, is_installation};
pub use toolchain::standard::{Language, Standard};
pub use toolchain::target::Target;
pub use toolchain::triple::{Cpu, System, Triple};
pub use unit::Unit;
