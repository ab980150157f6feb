//! Macro definitions, and the table of those in force.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Token;
use crate::Diagnostic;
use crate::limits::MACRO_TOKENS;

/// What a definition costs against the expansion limit, beyond its tokens.
const DEFINITION_COST: usize = 8;

#[derive(Debug)]
pub(super) struct Macro<'a> {
    /// The position of each parameter, or `None` for an object-like macro.
    pub parameters: Option<Box<FxHashMap<&'a str, usize>>>,
    pub is_variadic: bool,
    pub body: Vec<Token<'a>>,
    pub is_expanding: Cell<bool>,
}

/// The macros in force, and how much of the expansion limit they have used.
#[derive(Debug, Default)]
pub struct Macros<'a> {
    table: FxHashMap<&'a str, Rc<Macro<'a>>>,
    pushed: FxHashMap<&'a str, Vec<Option<Rc<Macro<'a>>>>>,
    /// Names whose every use leaves a marker token.
    pub(super) watched: &'a [String],
    pub(super) counter: usize,
    spent: usize,
}

impl<'a> Macros<'a> {
    /// An empty table, with room for `count` macros.
    pub fn with_capacity(count: usize) -> Self {
        Self { table: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher), ..Self::default() }
    }

    /// Defines the macro `name` by the tokens that follow it on its `#define` line.
    pub fn define(&mut self, name: Token<'a>, mut body: Vec<Token<'a>>) -> Result<(), Diagnostic> {
        if !name.is_word() {
            return Err(name.span().error("`#define` needs a macro name"));
        }
        self.spend(body.len() + DEFINITION_COST, &name)?;
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| open.is("(") && !open.space_before) {
            let malformed =
                || name.span().error(format!("the parameters of `{}` are malformed", name.text));
            let close = body.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
            let mut positions = FxHashMap::default();
            for parameter in body[1..close].split(|token| token.is(",")).filter(|_| close > 1) {
                let follows_dots = is_variadic;
                is_variadic = parameter.last().is_some_and(|last| last.is("..."));
                let parameter_name = match &parameter[..parameter.len() - usize::from(is_variadic)]
                {
                    [] if is_variadic => "__VA_ARGS__",
                    [word] if word.is_word() => word.text,
                    _ => return Err(malformed()),
                };
                if follows_dots || positions.insert(parameter_name, positions.len()).is_some() {
                    return Err(malformed());
                }
            }
            parameters = Some(Box::new(positions));
            body.drain(..=close);
        }
        if let Some(paste) =
            [body.first(), body.last()].into_iter().flatten().find(|end| end.is("##"))
        {
            return Err(paste.span().error("`##` needs a token on each side"));
        }
        let definition = Macro { parameters, is_variadic, body, is_expanding: Cell::new(false) };
        self.table.insert(name.text, Rc::new(definition));
        Ok(())
    }

    /// Removes a macro, if it is defined.
    pub fn undefine(&mut self, name: &str) {
        self.table.remove(name);
    }

    /// Whether `name` is a macro.
    pub fn is_defined(&self, name: &str) -> bool {
        self.table.contains_key(name)
    }

    /// Whether the expansion limit has been passed, after which nothing more expands.
    pub fn is_exhausted(&self) -> bool {
        self.spent > MACRO_TOKENS.value
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&Rc<Macro<'a>>> {
        self.table.get(name)
    }

    /// `#pragma push_macro`.
    pub(super) fn push(&mut self, name: &'a str) {
        self.pushed.entry(name).or_default().push(self.table.get(name).cloned());
    }

    /// `#pragma pop_macro`.
    pub(super) fn pop(&mut self, name: &'a str) {
        match self.pushed.get_mut(name).and_then(Vec::pop) {
            Some(Some(definition)) => drop(self.table.insert(name, definition)),
            Some(None) => self.undefine(name),
            None => {}
        }
    }

    pub(super) fn spend(&mut self, tokens: usize, at: &Token<'_>) -> Result<(), Diagnostic> {
        self.spent += tokens;
        if self.is_exhausted() { Err(at.span().error(MACRO_TOKENS.exceeded())) } else { Ok(()) }
    }
}
