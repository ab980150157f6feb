//! Walks a file through every branch that some configuration could take.
//!
//! Only a condition that is constant, such as `#if 0`, rules a branch out.

use super::expression::{Condition, evaluate};
use super::{Kind, Lexeme, Lexer, Token};
use crate::Source;

/// A directive that can be reached. The lexer stands after its name.
#[derive(Clone, Copy, Debug)]
pub struct Directive<'a> {
    /// Its name, such as `define`.
    pub name: &'a [u8],
    /// The offset of its `#`.
    pub start: usize,
}

/// A directive, or a token of the code between directives.
#[derive(Clone, Debug)]
pub enum Piece<'a> {
    /// See [`Directive`].
    Directive(Directive<'a>),
    /// A token outside directives.
    Code(Lexeme),
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// Some configuration takes it.
    Possible,
    /// Every configuration that gets here takes it.
    Certain,
    /// It is never taken, but a later one may be.
    Impossible,
    /// Neither it nor a later one is ever taken.
    Settled,
}

/// An iterator over the [`Piece`]s of a file that are not ruled out.
#[derive(Clone)]
pub struct AllBranches<'a> {
    /// The lexer, from which the caller may read the rest of a directive.
    pub lexer: Lexer<'a>,
    branches: Vec<Branch>,
    in_directive: bool,
}

impl<'a> AllBranches<'a> {
    /// Starts at the beginning of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { lexer: Lexer::new(bytes), branches: Vec::new(), in_directive: false }
    }

    /// The next directive; much faster than iterating over the code before it.
    pub fn next_directive(&mut self) -> Option<Directive<'a>> {
        self.in_directive = false;
        loop {
            let hash = self.lexer.next_directive()?;
            if let Some(directive) = self.directive(&hash) {
                return Some(directive);
            }
        }
    }

    /// How many conditionals are open.
    pub fn depth(&self) -> usize {
        self.branches.len()
    }

    fn is_reachable(&self) -> bool {
        !matches!(self.branches.last(), Some(Branch::Impossible | Branch::Settled))
    }

    fn directive(&mut self, hash: &Lexeme) -> Option<Directive<'a>> {
        let name = self.lexer.next_in_line().map(|name| self.lexer.text(&name))?;
        match name {
            b"if" | b"ifdef" | b"ifndef" => {
                let branch = if self.is_reachable() { self.test(name) } else { Branch::Settled };
                self.branches.push(branch);
            }
            b"elif" | b"elifdef" | b"elifndef" | b"else" => {
                let branch = match self.branches.pop()? {
                    Branch::Certain | Branch::Settled => Branch::Settled,
                    Branch::Possible | Branch::Impossible => self.test(name),
                };
                self.branches.push(branch);
            }
            b"endif" => drop(self.branches.pop()),
            _ => {}
        }
        self.in_directive = true;
        if self.is_reachable() { Some(Directive { name, start: hash.range.start }) } else { None }
    }

    fn test(&self, directive: &[u8]) -> Branch {
        if !matches!(directive, b"if" | b"elif") {
            return Branch::Possible;
        }
        match self.constant_condition() {
            Some(true) => Branch::Certain,
            Some(false) => Branch::Impossible,
            None => Branch::Possible,
        }
    }

    fn constant_condition(&self) -> Option<bool> {
        let mut lexer = self.lexer.clone();
        let (mut words, mut has_operand) = (Vec::new(), false);
        while let Some(lexeme) = lexer.next_in_line() {
            let text = lexer.text(&lexeme);
            // Evaluation starts on the left, so a leading name settles that it is not constant.
            if !has_operand
                && lexeme.kind == Kind::Identifier
                && !matches!(text, b"true" | b"false")
            {
                return None;
            }
            has_operand |= lexeme.kind != Kind::Punctuation;
            words.extend([text, b" "].into_iter().flatten());
        }
        let condition = Source::new("", String::from_utf8_lossy(&words));
        let tokens =
            Token::rest_of_line(&condition, &mut Lexer::new(condition.text().as_bytes())).ok()?;
        evaluate(&tokens, &mut Condition { is_char_signed: true })
            .ok()
            .map(|result| result.value != 0)
    }
}

impl<'a> Iterator for AllBranches<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        if std::mem::take(&mut self.in_directive) {
            self.lexer.finish_line();
        }
        loop {
            if !self.is_reachable() {
                return self.next_directive().map(Piece::Directive);
            }
            let lexeme = self.lexer.next()?;
            if !lexeme.opens_directive {
                return Some(Piece::Code(lexeme));
            } else if let Some(directive) = self.directive(&lexeme) {
                return Some(Piece::Directive(directive));
            }
        }
    }
}
