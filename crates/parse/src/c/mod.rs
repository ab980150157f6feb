//! The tokens, macros and constant expressions of C and C++, which several tools read or write.
//!
//! [`Lexer`] splits bytes, and [`Macros`] expands [`Token`]s. [`AllBranches`] serves the tools that
//! want what a file says under every configuration.

mod branches;
mod expand;
pub mod expression;
mod integer;
mod lexer;
mod macros;
mod substitute;
mod text;
mod token;

pub use branches::{AllBranches, Directive, Piece};
pub use expand::{Expansion, Feed};
pub use lexer::{Kind, Lexeme, Lexer};
pub use macros::Macros;
pub use text::{Code, Quoted, is_identifier, is_keyword, to_identifier};
pub use token::{Token, closing, spell};
