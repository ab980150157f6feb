//! The parser's place in a statement, and the ways in which it moves on.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::{Token, closing};
use rocm_gen_parse::limits::{DECLARATION_DEPTH, TYPE_SIZE};

use super::names::Names;
use super::statement::Statement;
use crate::types::{Type, TypeKind};
use crate::word_lists::keywords;
use crate::word_lists::keywords::Keyword;
use crate::{Declarations, Fault, Language};

/// Why a declaration was not read to its end.
pub(super) enum Stop<'a> {
    /// It is malformed, or beyond this parser.
    Unreadable(Fault<'a>),
    /// It is a template, an operator or a member of a class.
    CxxOnly,
    /// It goes past a limit, so that reading cannot go on.
    Limit(Diagnostic),
}

pub(super) type Parsed<'a, T> = Result<T, Stop<'a>>;

/// What has been found so far.
#[derive(Default)]
pub(super) struct Findings<'a> {
    pub declarations: Declarations<'a>,
    /// How often a word has been passed over. One inside a struct may have changed its layout.
    pub passed_over: usize,
    /// The error for an expression that went past a limit, which ends the reading.
    pub exceeded_limit: Option<Diagnostic>,
}

/// Reads some tokens of one statement.
pub(super) struct Parser<'a, 'p> {
    pub statement: &'p Statement<'a>,
    /// Not empty.
    pub tokens: &'p [Token<'a>],
    pub position: usize,
    pub names: &'p mut Names<'a>,
    pub findings: &'p mut Findings<'a>,
    pub depth: usize,
}

impl<'a, 'p> Parser<'a, 'p> {
    pub fn is_cxx(&self) -> bool {
        self.names.dialect.language == Language::Cxx
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.tokens.len()
    }

    /// The token that is `ahead` places on.
    pub fn peek(&self, ahead: usize) -> Option<&'p Token<'a>> {
        self.tokens.get(self.position + ahead)
    }

    /// The current token, or the last one at the end.
    pub fn here(&self) -> Token<'a> {
        self.tokens[self.position.min(self.tokens.len() - 1)]
    }

    #[inline]
    pub fn is_at(&self, text: &str) -> bool {
        self.is_ahead(0, text)
    }

    #[inline]
    pub fn is_ahead(&self, ahead: usize, text: &str) -> bool {
        self.peek(ahead).is_some_and(|token| token.is(text))
    }

    /// Moves past `text`, if it is next.
    #[inline]
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.is_at(text);
        if is_next {
            self.position += 1;
        }
        is_next
    }

    pub fn expect(&mut self, text: &str, reason: &'static str) -> Parsed<'a, ()> {
        if self.take(text) { Ok(()) } else { Err(self.unreadable(reason)) }
    }

    #[inline]
    pub fn keyword(&self, ahead: usize) -> Option<Keyword> {
        match self.peek(ahead) {
            Some(token) if token.is_word() => self.names.dialect.keyword(token.text),
            _ => None,
        }
    }

    /// Moves past a keyword.
    pub fn take_keyword(&mut self) {
        if self.is_cxx() && keywords::is_c_only(self.here().text) {
            self.note_invalid("this keyword is C's alone");
        }
        self.position += 1;
    }

    /// The token that is `ahead` places on, if it is a word that is no keyword.
    pub fn name(&self, ahead: usize) -> Option<&'p Token<'a>> {
        match self.peek(ahead) {
            Some(token) if token.is_word() && self.keyword(ahead).is_none() => Some(token),
            _ => None,
        }
    }

    /// How far ahead the first token is after the brackets that open `ahead` places on.
    pub fn after_group(&self, ahead: usize) -> Option<usize> {
        Some(closing(self.tokens, self.position + ahead)? + 1 - self.position)
    }

    /// Moves past the brackets that open here, and returns what is inside them.
    pub fn take_group(&mut self) -> Parsed<'a, &'p [Token<'a>]> {
        let is_open = self.is_at("(") || self.is_at("[") || self.is_at("{");
        match closing(self.tokens, self.position) {
            Some(close) if is_open => {
                let inside = &self.tokens[self.position + 1..close];
                self.position = close + 1;
                Ok(inside)
            }
            _ if is_open => Err(self.unreadable("a bracket is not closed")),
            _ => Err(self.unreadable("a `(` is missing")),
        }
    }

    /// Moves past the arguments of a template.
    pub fn take_angle_brackets(&mut self) -> Parsed<'a, ()> {
        let mut depth = 0_usize;
        loop {
            match self.peek(0).map(|token| token.text) {
                Some("(" | "[" | "{") => {
                    self.take_group()?;
                    continue;
                }
                Some("<") => depth += 1,
                Some(">") => depth = depth.saturating_sub(1),
                Some(">>") => depth = depth.saturating_sub(2),
                Some(";") | None => return Err(self.unreadable("a `<` is not closed")),
                Some(_) => {}
            }
            self.position += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Moves up to the next `,`, `;`, attribute or closing bracket, and returns the expression.
    pub fn take_expression(&mut self) -> Parsed<'a, &'p [Token<'a>]> {
        let start = self.position;
        while let Some(token) = self.peek(0) {
            match token.text {
                "," | ";" | ")" | "]" | "}" | "__attribute__" => break,
                "(" | "[" | "{" => drop(self.take_group()?),
                "<" if self.follows_template_name() => self.take_angle_brackets()?,
                _ => self.position += 1,
            }
        }
        Ok(&self.tokens[start..self.position])
    }

    /// Whether the token before this one is a word that nothing known compares.
    fn follows_template_name(&self) -> bool {
        let previous = &self.tokens[self.position.saturating_sub(1)];
        self.is_cxx() && previous.is_word() && self.names.entity(None, previous.text).is_none()
    }

    pub fn unreadable(&self, reason: &'static str) -> Stop<'a> {
        Stop::Unreadable(Fault { at: self.here(), reason })
    }

    /// Notes that a compiler would stop here.
    pub fn note_invalid(&mut self, reason: &'static str) {
        self.note_fault(Fault { at: self.here(), reason });
    }

    pub fn note_fault(&mut self, fault: Fault<'a>) {
        if !self.statement.is_system {
            self.findings.declarations.invalid.push(fault);
        }
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        if self.depth >= DECLARATION_DEPTH.value {
            return Err(Stop::Limit(self.here().span().error(DECLARATION_DEPTH.exceeded())));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// A parser for some other tokens, unless there are none.
    pub fn within<'w>(&'w mut self, tokens: &'w [Token<'a>]) -> Option<Parser<'a, 'w>> {
        if tokens.is_empty() || self.depth >= DECLARATION_DEPTH.value {
            return None;
        }
        Some(Parser {
            statement: self.statement,
            tokens,
            position: 0,
            names: self.names,
            findings: self.findings,
            depth: self.depth + 1,
        })
    }

    /// A type that is made of others, if it keeps within the limits.
    pub fn derive(&self, kind: TypeKind<'a>) -> Parsed<'a, Type<'a>> {
        let ty = Type::new(kind);
        let limit = if usize::from(ty.depth) > DECLARATION_DEPTH.value {
            DECLARATION_DEPTH
        } else if ty.parts as usize > TYPE_SIZE.value {
            TYPE_SIZE
        } else {
            return Ok(ty);
        };
        Err(Stop::Limit(self.here().span().error(limit.exceeded())))
    }

    /// The type of which only `spelling` is known.
    pub fn opaque(&self, spelling: &str) -> Type<'a> {
        let arena = self.names.arena;
        Type::new(TypeKind::Opaque(arena.keep(arena.keep_text(spelling))))
    }
}
