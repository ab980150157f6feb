//! The functions, enums and typedefs that a header declares outside classes.
//!
//! Standard headers and missing includes leave names undefined, so this reads by shape: it needs
//! no symbol table, and it passes over words that can only be macros.

mod declarator;
mod enums;
mod function;
mod statement;

use rustc_hash::FxHashMap;

pub use enums::{Enum, Enumerator};
pub use function::{Function, Parameter};

use self::declarator::{find_name, split_at_commas};
use self::statement::{Statement, Statements};
use super::expression::Integer;
use super::{Preprocessor, Token};
use crate::Diagnostic;
use crate::limits::DECLARATIONS;

/// Everything that a header declares, in order.
#[derive(Debug, Default)]
pub struct Declarations<'a> {
    /// Prototypes and definitions, repeats included.
    pub functions: Vec<Function<'a>>,
    /// Enum definitions.
    pub enums: Vec<Enum<'a>>,
    /// What may have a symbol, but is not a plain function.
    pub others: Vec<Other<'a>>,
    /// Each typedef name, with the name that it renames if it does no more than that.
    typedefs: FxHashMap<&'a str, Option<&'a str>>,
    /// The typedefs of function types, through which a function can be declared too.
    function_types: FxHashMap<&'a str, Function<'a>>,
    constants: FxHashMap<&'a str, Integer>,
}

/// A declaration that is not read as a [`Function`].
#[derive(Debug)]
pub struct Other<'a> {
    /// Its name, or where that is not known, every word that might be.
    pub names: Vec<Token<'a>>,
    /// Whether a watched macro stands in it.
    pub is_marked: bool,
    /// What it is instead.
    pub kind: OtherKind,
}

/// See [`Other`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherKind {
    /// Data with external linkage.
    Variable,
    /// The prototype of a template or an operator.
    CxxOnly,
    /// Something that could not be read, and why.
    Unreadable(&'static str),
}

impl<'a> Declarations<'a> {
    /// Reads to the end of the header. `type_names` are types even if nothing declares them.
    pub fn read(
        preprocessor: &mut Preprocessor<'a>,
        type_names: &[&'a str],
    ) -> Result<Self, Diagnostic> {
        let typedefs = type_names.iter().map(|&name| (name, None)).collect();
        let mut declarations = Self { typedefs, ..Self::default() };
        let mut statements = Statements::new(preprocessor);
        let mut count = 0;
        while let Some(statement) = statements.next()? {
            count += declarations.add(statement)?;
            if count > DECLARATIONS.value {
                return Err(statement.tokens[0].span().error(DECLARATIONS.exceeded()));
            }
        }
        Ok(declarations)
    }

    /// The enum that `name` is the tag of, or a typedef for.
    pub fn enum_named(&self, name: &str) -> Option<&Enum<'a>> {
        // A typedef may repeat its tag, so the chain is bounded.
        let chain = std::iter::successors(Some(name), |name| *self.typedefs.get(name)?);
        chain.take(16).find_map(|name| self.enums.iter().find(|found| found.is_named(name)))
    }

    /// Returns how many names it declared.
    fn add(&mut self, statement: &Statement<'a>) -> Result<usize, Diagnostic> {
        let mut count = self.add_enum(statement)?;
        let tokens = statement.tokens.as_slice();
        if statement.is_typedef {
            count += self.add_typedefs(statement);
        } else if statement.is_cxx_only {
            let is_prototype =
                !statement.is_local && tokens.last().is_some_and(|last| last.is(")"));
            if statement.is_marked && is_prototype {
                self.add_other(statement, tokens, OtherKind::CxxOnly);
            }
        } else if let [using, name, equals, target @ ..] = tokens
            && using.is("using")
            && equals.is("=")
        {
            self.typedefs.insert(name.text, renamed(target));
        } else if !matches!(tokens[0].text, "using" | "static_assert" | "namespace") {
            count += self.add_declarators(statement);
        }
        Ok(count.max(1))
    }

    fn add_typedefs(&mut self, statement: &Statement<'a>) -> usize {
        let mut count = 0;
        for declarator in split_at_commas(&statement.tokens) {
            let slot = find_name(declarator, count > 0, self);
            if slot.is_named {
                let is_last = slot.index + 1 == declarator.len();
                let target = renamed(&declarator[..slot.index]).filter(|_| is_last);
                self.typedefs.insert(declarator[slot.index].text, target);
                if let Ok(Some(function)) = Function::read(declarator, slot.index, statement, self)
                {
                    self.function_types.insert(function.name.text, function);
                }
            }
            count += 1;
        }
        count
    }

    fn add_declarators(&mut self, statement: &Statement<'a>) -> usize {
        let mut specifiers: &[Token<'a>] = &[];
        let mut count = 0;
        for declarator in split_at_commas(&statement.tokens) {
            let joined;
            let tokens = if count == 0 {
                declarator
            } else {
                joined = [specifiers, declarator].concat();
                &joined
            };
            let slot = find_name(tokens, false, self);
            if count == 0 {
                let before_name = &declarator[..slot.index];
                let pointer = before_name.iter().position(|token| matches!(token.text, "*" | "&"));
                specifiers = &before_name[..pointer.unwrap_or(slot.index).min(MOST_SPECIFIERS)];
            }
            count += 1;
            let outcome = match tokens.iter().any(|token| token.is("(")) {
                _ if slot.is_named => Function::read(tokens, slot.index, statement, self),
                true => Err("it lacks a return type or a name"),
                false => continue,
            };
            match outcome {
                Ok(Some(function)) => self.functions.push(function),
                _ if statement.is_local => {}
                Ok(None) if statement.is_extern || statement.is_marked => {
                    self.add_other(
                        statement,
                        &tokens[slot.index..=slot.index],
                        OtherKind::Variable,
                    );
                }
                Ok(None) => {}
                Err(reason) => self.add_other(statement, tokens, OtherKind::Unreadable(reason)),
            }
        }
        count
    }

    fn add_other(&mut self, statement: &Statement<'a>, tokens: &[Token<'a>], kind: OtherKind) {
        let could_be_name = |token: &&Token<'a>| token.is_word() && !self.is_type(token.text);
        let mut names: Vec<_> = tokens.iter().filter(could_be_name).copied().collect();
        if names.is_empty() {
            names.extend(statement.tokens.first());
        }
        self.others.push(Other { names, is_marked: statement.is_marked, kind });
    }

    fn is_type(&self, name: &str) -> bool {
        self.typedefs.contains_key(name)
    }
}

/// No real type takes more tokens; the bound keeps `T a, b, c...` linear.
const MOST_SPECIFIERS: usize = 32;

/// The name that `tokens` consist of, with or without `enum`.
fn renamed<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match tokens {
        [name] => Some(name.text),
        [keyword, name] if keyword.is("enum") => Some(name.text),
        _ => None,
    }
}
