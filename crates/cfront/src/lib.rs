//! C and C++ headers, from bytes to typed declarations.
//!
//! ```
//! use rocm_gen_parse::Source;
//! use rocm_gen_cfront::{Arena, Compiler, Flags, Input, Language, Unit};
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

mod arena;
mod declarations;
mod parser;
mod preprocess;
mod toolchain;
pub mod types;
mod unit;

pub use arena::Arena;
pub use declarations::{
    Declarations, Fault, Function, InlineDefinition, Linkage, Mention, Provider, Unreadable,
    Variable, VersionedSymbol,
};
pub use preprocess::files::{Files, SkippedBranch};
pub use preprocess::includes::{Folder, HeaderName, Inclusion, SearchPath, is_installation};
pub use preprocess::{Input, Preprocessed, Preprocessor};
pub use toolchain::compile_commands::compiler_words;
pub use toolchain::compiler::Compiler;
pub use toolchain::flags::{Flags, Language, MacroOption, Standard};
pub use toolchain::target::Target;
pub use toolchain::triple::{Cpu, System, Triple};
pub use unit::Unit;
