//! One file that the preprocessor is in the middle of.

use rocm_gen_parse::c::{Lexer, Token};
use rocm_gen_parse::{Diagnostic, Source};

use super::includes::Found;

pub(crate) struct OpenFile<'a> {
    pub source: &'a Source,
    pub lexer: Lexer<'a>,
    pub conditionals: Vec<Conditional<'a>>,
    /// Where an `#include_next` starts in the search path.
    pub next_folder: usize,
    /// Whether it belongs to the C library, the compiler or the OS.
    pub is_system: bool,
    /// Whether nothing of it has been read, so that an `#ifndef` may be its include guard.
    pub is_at_top: bool,
}

/// An `#if` whose `#endif` has not come yet.
pub(crate) struct Conditional<'a> {
    pub opening: Token<'a>,
    pub has_taken_branch: bool,
    pub has_else: bool,
    /// Whether one of its conditions so far names `__cplusplus`.
    pub tests_language: bool,
    /// The macro that it tests, if so far it looks like an include guard.
    pub guard: Option<&'a str>,
}

impl Conditional<'_> {
    pub fn unclosed(&self) -> Diagnostic {
        self.opening.span().error(format!("this `#{}` has no `#endif`", self.opening.text))
    }
}

impl<'a> OpenFile<'a> {
    pub fn new(Found { source, next_folder, is_system }: Found<'a>) -> Self {
        let lexer = Lexer::new(source.text().as_bytes());
        Self { source, lexer, conditionals: Vec::new(), next_folder, is_system, is_at_top: true }
    }

    pub fn next_in_line(&mut self) -> Option<Token<'a>> {
        let lexeme = self.lexer.next_in_line()?;
        Some(Token::new(self.source, &lexeme))
    }

    pub fn rest_of_line(&mut self) -> Result<Vec<Token<'a>>, Diagnostic> {
        Token::rest_of_line(self.source, &mut self.lexer)
    }

    /// Skips an inactive branch, and returns the name of the directive that ends it.
    pub fn skip_branch(&mut self) -> Option<Token<'a>> {
        let mut depth = 0_usize;
        loop {
            self.lexer.next_directive()?;
            let Some(name) = self.next_in_line() else { continue };
            match name.text {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    return Some(name);
                }
                "endif" => depth -= 1,
                _ => {}
            }
        }
    }

    /// Whether only comments are left.
    pub fn is_at_end(&self) -> bool {
        self.lexer.clone().next().is_none()
    }

    /// Fails if the file ends inside a comment or a conditional.
    pub fn check_end(&self) -> Result<(), Diagnostic> {
        if let Some(offset) = self.lexer.unclosed() {
            let span = self.source.span(offset, 2);
            return Err(span.error("this comment or raw string is never closed"));
        }
        match self.conditionals.last() {
            Some(open) => Err(open.unclosed()),
            None => Ok(()),
        }
    }
}
