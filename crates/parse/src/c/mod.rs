//! C and C++ headers, from bytes to typed declarations.
//!
//! [`Lexer`] splits bytes. [`Preprocessor`] reads them as a [`Compiler`] would under some [`Flags`],
//! and [`Unit`] parses its tokens into [`types`], functions and variables. [`AllBranches`] serves
//! the tools that want what a file says under every configuration.

mod arena;
mod branches;
mod compile_commands;
mod compiler;
mod condition;
mod directives;
mod expand;
pub mod expression;
mod feature_tests;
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
pub mod types;
mod unit;

pub use arena::Arena;
pub use branches::{AllBranches, Directive, Piece};
pub use compile_commands::compiler_words;
pub use compiler::Compiler;
pub use flags::{Flags, Language, MacroOption, Standard};
pub use includes::{Folder, HeaderName, Inclusion, SearchPath, is_installation};
pub use layout::Layout;
pub use lexer::{Kind, Lexeme, Lexer};
pub use macros::Macros;
pub use preprocess::{Files, Input, Preprocessed, Preprocessor, SkippedBranch};
pub use target::{Cpu, System, Target, Triple};
pub use text::{Code, Quoted, is_identifier, is_keyword, to_identifier};
pub use token::{Token, spell};
pub use unit::{
    Declarations, Fault, Function, InlineDefinition, Linkage, Mention, Provider, Unit, Unreadable,
    Variable, VersionedSymbol,
};
