//! C and C++ headers, from bytes to typed declarations.
//!
//! [`Lexer`] splits bytes. [`Preprocessor`] reads them as a [`Compiler`] would under some [`Flags`],
//! and [`Unit`] parses its tokens into [`types`], functions and variables. [`AllBranches`] serves
//! the tools that want what a file says under every configuration.

mod arena;
mod branches;
mod builtin;
mod compile_commands;
mod compiler;
mod condition;
mod declarations;
mod directives;
mod expand;
pub mod expression;
mod feature_tests;
mod files;
mod flags;
mod includes;
mod integer;
mod layout;
mod lexer;
mod macros;
mod open_file;
mod parser;
mod preprocess;
mod print;
mod standard;
mod substitute;
mod target;
mod text;
mod token;
mod triple;
pub mod types;
mod unit;

pub use arena::Arena;
pub use branches::{AllBranches, Directive, Piece};
pub use compile_commands::compiler_words;
pub use compiler::Compiler;
pub use declarations::{
    Declarations, Fault, Function, InlineDefinition, Linkage, Mention, Provider, Unreadable,
    Variable, VersionedSymbol,
};
pub use files::{Files, SkippedBranch};
pub use flags::{Flags, Language, MacroOption, Standard};
pub use includes::{Folder, HeaderName, Inclusion, SearchPath, is_installation};
pub use lexer::{Kind, Lexeme, Lexer};
pub use macros::Macros;
pub use preprocess::{Input, Preprocessed, Preprocessor};
pub use target::Target;
pub use text::{Code, Quoted, is_identifier, is_keyword, to_identifier};
pub use token::{Token, spell};
pub use triple::{Cpu, System, Triple};
pub use types::Layout;
pub use unit::Unit;
