//! C and C++ headers, from bytes to declarations.
//!
//! [`Lexer`] splits bytes. [`Preprocessor`] reads them as a compiler would, for one configuration,
//! and [`declarations`] reads its tokens. [`AllBranches`] serves the tools that want what a file
//! says under every configuration.

mod branches;
mod condition;
pub mod declarations;
mod expand;
pub mod expression;
mod host;
mod includes;
mod integer;
mod lexer;
mod macros;
mod preprocess;
mod substitute;
mod text;
mod token;

pub use branches::{AllBranches, Directive, Piece};
pub use includes::{Headers, MissingInclude};
pub use lexer::{Kind, Lexeme, Lexer};
pub use macros::Macros;
pub use preprocess::{MacroOption, Options, Preprocessor};
pub use text::{Code, Quoted, is_identifier, is_keyword, to_identifier};
pub use token::{Token, spell};
