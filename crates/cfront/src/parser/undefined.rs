//! What is made of a word that nothing has declared.
//!
//! At configure time, generated headers are missing, and with them export macros and some types.
//! A word where only a macro could stand is passed over. One where a type has to stand is opaque.

use rocm_gen_parse::c::{Kind, Token};

use super::cursor::{Parsed, Parser};
use crate::types::Type;
use crate::word_lists::EXPORT_MACRO_ENDINGS;
use crate::word_lists::keywords::Keyword;

/// Whether `word` is spelt as macros are: without small letters, or as a reserved name.
pub(super) fn is_macro_like(word: &Token<'_>) -> bool {
    word.text.starts_with('_') || !word.text.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Whether an undefined macro is one such as `XY_EXPORT`, whose header is not generated yet.
pub(super) fn is_export_macro(word: &Token<'_>) -> bool {
    let stem = EXPORT_MACRO_ENDINGS.iter().find_map(|ending| word.text.strip_suffix(ending));
    stem.is_some_and(|stem| !stem.ends_with("_NO"))
}

impl<'a> Parser<'a, '_> {
    /// Whether the word here, which follows a type, stands before the declarator or its name.
    pub fn is_macro_before_name(&self) -> bool {
        let Some(next) = self.peek(1) else { return false };
        // Nearly every word that gets here is a plain name.
        if matches!(next.mark, b',' | b')' | b';' | b'[') || !is_macro_like(&self.here()) {
            return false;
        }
        if !next.is("(") {
            return self.continues_before_name(1);
        }
        let is_declarator = self.is_ahead(2, "*") && !self.is_ahead(3, ")");
        let takes_literal =
            self.peek(2).is_some_and(|first| matches!(first.kind, Kind::Number | Kind::String));
        is_declarator
            || takes_literal
            || self.after_group(1).is_some_and(|after| self.continues_before_name(after))
    }

    /// Whether what stands `ahead` cannot follow a declarator's name.
    fn continues_before_name(&self, mut ahead: usize) -> bool {
        while self.keyword(ahead) == Some(Keyword::Attribute) {
            let Some(after) = self.after_group(ahead + 1) else { return false };
            ahead = after;
        }
        let Some(token) = self.peek(ahead) else { return false };
        match self.keyword(ahead) {
            Some(Keyword::Asm | Keyword::Exceptions) => false,
            Some(_) => true,
            None if token.is_word() => !is_macro_like(token) || self.starts_parameters(ahead + 1),
            None => token.is("*") || token.is("&"),
        }
    }

    /// Whether `ahead` stands a `(` with a type after it.
    fn starts_parameters(&self, ahead: usize) -> bool {
        self.is_ahead(ahead, "(") && (self.is_ahead(ahead + 1, ")") || self.starts_type(ahead + 1))
    }

    /// Whether a known type starts `ahead`.
    pub fn starts_type(&self, ahead: usize) -> bool {
        use Keyword::*;
        match (self.keyword(ahead), self.peek(ahead)) {
            (Some(keyword), _) => matches!(
                keyword,
                Base(_)
                    | Short
                    | Long
                    | Signed
                    | Unsigned
                    | Complex
                    | BitInt
                    | Qualifier(_)
                    | Record
                    | Enum
                    | Typeof
            ),
            (None, Some(token)) if token.is_word() => {
                self.names.type_of_name(None, token.text).is_some()
            }
            _ => false,
        }
    }

    /// Whether the word here, before any type, is a macro call: no declarator looks like that.
    pub fn is_leading_macro_call(&self) -> bool {
        if !self.is_ahead(1, "(") || self.is_ahead(2, "*") {
            return false;
        }
        let takes_literal = self.peek(2).is_some_and(|first| first.kind == Kind::String);
        let next = self.after_group(1).and_then(|after| self.peek(after));
        (takes_literal || is_macro_like(&self.here())) && next.is_some_and(Token::is_word)
    }

    /// Whether the word here, which follows a declarator, can only be a macro.
    pub fn is_macro_after_declarator(&self) -> bool {
        self.name(0).is_some_and(|word| is_macro_like(word) || self.is_ahead(1, ";"))
            && !self.starts_type(0)
    }

    /// Moves past an undefined macro, and past its arguments unless a declarator follows instead.
    pub fn pass_over_macro(&mut self) -> Parsed<'a, ()> {
        self.note_undefined_macro(self.here());
        self.position += 1;
        if self.is_at("(") && !self.is_ahead(1, "*") {
            self.take_group()?;
        }
        Ok(())
    }

    pub fn note_undefined_macro(&mut self, word: Token<'a>) {
        self.findings.passed_over += 1;
        if !self.statement.is_system {
            self.findings.declarations.unknown_macros.push(word);
        }
    }

    /// The opaque type that an undeclared name stands for.
    pub fn undeclared_type(&mut self, name: Token<'a>) -> Type<'a> {
        if !self.statement.is_system {
            self.findings.declarations.unknown_types.push(name);
        }
        self.opaque(name.text)
    }
}
