//! Enum definitions, with the values that can be worked out.

use super::Declarations;
use super::declarator::split_at_commas;
use super::statement::{BLOCK, Statement};
use crate::Diagnostic;
use crate::c::Token;
use crate::c::expression::{Integer, Scope, evaluate};

/// An enum defined outside any class.
#[derive(Debug)]
pub struct Enum<'a> {
    /// The name after `enum`.
    pub tag: Option<&'a str>,
    /// The name that a `typedef` around the definition gives it.
    pub typedef: Option<&'a str>,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
    /// Its members, in order.
    pub enumerators: Vec<Enumerator<'a>>,
}

/// A member of an [`Enum`].
#[derive(Clone, Copy, Debug)]
pub struct Enumerator<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its value, unless that takes a compiler, as `sizeof` does.
    pub value: Option<i128>,
}

impl Enum<'_> {
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.tag == Some(name) || self.typedef == Some(name)
    }
}

impl Scope for Declarations<'_> {
    fn constant(&self, name: &str) -> Option<Integer> {
        self.constants.get(name).copied()
    }
}

impl<'a> Declarations<'a> {
    /// Adds the enum that `statement` defines, if any, and returns the number of its members.
    pub(super) fn add_enum(&mut self, statement: &Statement<'a>) -> Result<usize, Diagnostic> {
        let Some(body) = &statement.enum_body else { return Ok(0) };
        let mut halves = statement.tokens.splitn(2, |token| token.is(BLOCK));
        let (head, declarators) =
            (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
        let head = head.iter().skip_while(|token| !token.is("enum")).skip(1);
        let head: Vec<_> = head.take_while(|token| !token.is(":")).collect();
        let is_scoped = head.first().is_some_and(|first| matches!(first.text, "class" | "struct"));
        let plain_name = |declarator: &[Token<'a>]| {
            declarator.first().filter(|first| first.is_word()).map(|name| name.text)
        };

        let mut enumerators = Vec::new();
        let mut value = Some(0);
        for member in split_at_commas(body) {
            let Some(name) = plain_name(member) else { continue };
            if let Some(equals) = member.iter().position(|token| token.is("=")) {
                value = match evaluate(&member[equals + 1..], self) {
                    Err(fault) if fault.is_limit() => {
                        return Err(fault.diagnostic(member[0].span()));
                    }
                    outcome => outcome.ok().map(|result| result.value),
                };
            }
            match value.and_then(Integer::enumerator) {
                Some(constant) => self.constants.insert(name, constant),
                None => self.constants.remove(name),
            };
            enumerators.push(Enumerator { name, value });
            value = value.map(|previous| previous + 1);
        }
        let count = enumerators.len();
        self.enums.push(Enum {
            tag: head[usize::from(is_scoped)..]
                .last()
                .filter(|last| last.is_word())
                .map(|tag| tag.text),
            typedef: split_at_commas(declarators)
                .find_map(plain_name)
                .filter(|_| statement.is_typedef),
            is_scoped,
            enumerators,
        });
        Ok(count)
    }
}
