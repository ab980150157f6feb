//! Macro definitions, and the table of those in force.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Token;
use crate::Diagnostic;
use crate::limits::MACRO_TOKENS;

/// What a definition costs against the expansion limit, beyond its tokens.
const DEFINITION_COST: usize = 8;

#[derive(Debug)]
pub(super) struct Macro<'a> {
    name: Token<'a>,
    /// `None` for an object-like macro.
    pub parameter_count: Option<usize>,
    /// For each token of the body, which parameter it is. Empty for an object-like macro.
    pub parameter_uses: Vec<Option<usize>>,
    pub is_variadic: bool,
    pub body: Vec<Token<'a>>,
    /// Atomic only so that a finished table can leave its thread.
    pub is_expanding: AtomicBool,
}

/// The macros in force, and how much of the expansion limit they have used.
#[derive(Debug, Default)]
pub struct Macros<'a> {
    table: FxHashMap<&'a str, Arc<Macro<'a>>>,
    pushed: FxHashMap<&'a str, Vec<Option<Arc<Macro<'a>>>>>,
    /// Names whose every use leaves a marker token.
    watched: Vec<String>,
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
        let (mut parameter_count, mut parameter_uses, mut is_variadic) = (None, Vec::new(), false);
        if body.first().is_some_and(|open| open.is("(") && !open.space_before) {
            let malformed =
                || name.span().error(format!("the parameters of `{}` are malformed", name.text));
            let close = body.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
            let mut positions = FxHashMap::default();
            let list = &body[1..close];
            for parameter in list.split(|token| token.is(",")) {
                if list.is_empty() {
                    break;
                }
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
            body.drain(..=close);
            parameter_count = Some(positions.len());
            parameter_uses = body.iter().map(|token| positions.get(token.text).copied()).collect();
        }
        if let Some(paste) =
            [body.first(), body.last()].into_iter().flatten().find(|end| end.is("##"))
        {
            return Err(paste.span().error("`##` needs a token on each side"));
        }
        let definition = Macro {
            name,
            parameter_count,
            parameter_uses,
            is_variadic,
            body,
            is_expanding: AtomicBool::new(false),
        };
        self.table.insert(name.text, Arc::new(definition));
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

    /// The name of each macro, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.table.keys().copied()
    }

    /// The name of each macro that takes no arguments, where it is defined, in no particular order.
    pub fn object_like(&self) -> impl Iterator<Item = Token<'a>> {
        self.table.values().filter(|found| found.parameter_count.is_none()).map(|found| found.name)
    }

    /// What the macro `name` is defined as; nothing, if it is not defined.
    pub fn body(&self, name: &str) -> &[Token<'a>] {
        self.get(name).map_or(&[], |found| &found.body)
    }

    /// Whether the expansion limit has been passed, after which nothing more expands.
    pub fn is_exhausted(&self) -> bool {
        self.spent > MACRO_TOKENS.value
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&Arc<Macro<'a>>> {
        self.table.get(name)
    }

    /// Makes each use of `names` leave a marker token.
    pub fn watch(&mut self, names: &[String]) {
        self.watched = names.to_vec();
    }

    #[inline]
    pub(super) fn is_watched(&self, name: &str) -> bool {
        self.watched.iter().any(|watched| watched == name)
    }

    /// Whether `word` surely stays as it is.
    #[inline]
    pub fn leaves_alone(&self, word: &str) -> bool {
        !matches!(word, "__LINE__" | "__COUNTER__" | "_Pragma" | "__pragma")
            && self.get(word).is_none()
            && !self.is_watched(word)
    }

    /// `#pragma push_macro`.
    pub fn push(&mut self, name: &'a str) {
        self.pushed.entry(name).or_default().push(self.table.get(name).cloned());
    }

    /// `#pragma pop_macro`.
    pub fn pop(&mut self, name: &'a str) {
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
