//! Macro definitions, and the table of those in force.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Kind, Token};
use crate::Diagnostic;
use crate::limits::MACRO_TOKENS;

/// What a definition costs against the expansion limit, beyond its tokens.
const DEFINITION_COST: usize = 8;

#[derive(Debug)]
pub(super) struct Macro<'a> {
    name: Token<'a>,
    /// The position of each parameter, or `None` for an object-like macro.
    pub parameters: Option<Box<FxHashMap<&'a str, usize>>>,
    pub is_variadic: bool,
    pub body: Vec<Token<'a>>,
    pub is_expanding: Cell<bool>,
}

/// The first letters and lengths of some names. It rules out most other words faster than a hash.
#[derive(Debug, Default)]
struct NameShapes {
    /// For each letter, one bit for each length.
    lengths: [u64; 32],
}

impl NameShapes {
    /// Small letters fall beside the capitals, in the upper half of the bits.
    #[inline]
    fn place(name: &str) -> (usize, u64) {
        let first = usize::from(name.bytes().next().unwrap_or(0));
        (first % 32, 1 << ((first & 32) + name.len() % 32))
    }

    fn add(&mut self, name: &str) {
        let (letter, bit) = Self::place(name);
        self.lengths[letter] |= bit;
    }

    #[inline]
    fn may_have(&self, name: &str) -> bool {
        let (letter, bit) = Self::place(name);
        self.lengths[letter] & bit != 0
    }
}

/// The macros in force, and how much of the expansion limit they have used.
#[derive(Debug, Default)]
pub struct Macros<'a> {
    table: FxHashMap<&'a str, Rc<Macro<'a>>>,
    pushed: FxHashMap<&'a str, Vec<Option<Rc<Macro<'a>>>>>,
    /// Names whose every use leaves a marker token.
    watched: Vec<String>,
    /// The shapes of all names that have been defined or are watched.
    shapes: NameShapes,
    pub(super) counter: usize,
    /// In C, `true` and `and` are names like any other.
    pub is_c: bool,
    spent: usize,
}

impl<'a> Macros<'a> {
    /// An empty table, with room for `count` macros.
    pub fn with_capacity(count: usize) -> Self {
        Self { table: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher), ..Self::default() }
    }

    /// The table that a preprocessor starts with.
    pub fn for_preprocessor(is_c: bool) -> Self {
        /// About as many as a compiler and a few headers of the C library define.
        const USUAL_COUNT: usize = 800;
        Self { is_c, ..Self::with_capacity(USUAL_COUNT) }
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
            parameters = Some(Box::new(positions));
            body.drain(..=close);
        }
        if let Some(paste) =
            [body.first(), body.last()].into_iter().flatten().find(|end| end.is("##"))
        {
            return Err(paste.span().error("`##` needs a token on each side"));
        }
        let definition =
            Macro { name, parameters, is_variadic, body, is_expanding: Cell::new(false) };
        self.shapes.add(name.text);
        self.table.insert(name.text, Rc::new(definition));
        Ok(())
    }

    /// Removes a macro, if it is defined.
    pub fn undefine(&mut self, name: &str) {
        self.table.remove(name);
    }

    /// Whether `name` is a macro.
    pub fn is_defined(&self, name: &str) -> bool {
        self.get(name).is_some()
            || (name.starts_with("__") && is_feature_test(name, self.is_clang()))
    }

    /// Whether the compiler is Clang.
    pub fn is_clang(&self) -> bool {
        self.table.contains_key("__clang__")
    }

    /// The value of the macro `name`, if its body is one decimal number.
    pub fn number(&self, name: &str) -> Option<u64> {
        match self.table.get(name)?.body[..] {
            [only] if only.kind == Kind::Number => only.text.trim_end_matches('L').parse().ok(),
            _ => None,
        }
    }

    /// The name of each macro that takes no arguments, where it is defined, in no particular order.
    pub fn object_like(&self) -> impl Iterator<Item = Token<'a>> {
        self.table.values().filter(|found| found.parameters.is_none()).map(|found| found.name)
    }

    /// Whether the expansion limit has been passed, after which nothing more expands.
    pub fn is_exhausted(&self) -> bool {
        self.spent > MACRO_TOKENS.value
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<&Rc<Macro<'a>>> {
        if self.shapes.may_have(name) { self.table.get(name) } else { None }
    }

    /// Makes each use of `names` leave a marker token.
    pub fn watch(&mut self, names: &[String]) {
        for name in names {
            self.shapes.add(name);
        }
        self.watched = names.to_vec();
    }

    #[inline]
    pub(super) fn is_watched(&self, name: &str) -> bool {
        self.shapes.may_have(name) && self.watched.iter().any(|watched| watched == name)
    }

    /// Whether `word` surely stays as it is. Built-in macros and pragma operators start with `_`.
    #[inline]
    pub fn leaves_alone(&self, word: &str) -> bool {
        !word.starts_with('_') && self.get(word).is_none() && !self.is_watched(word)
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

/// Whether `name` asks what the compiler can do. Such an operator counts as a defined macro.
pub fn is_feature_test(name: &str, is_clang: bool) -> bool {
    match name {
        "__has_include"
        | "__has_include_next"
        | "__has_attribute"
        | "__has_c_attribute"
        | "__has_cpp_attribute"
        | "__has_builtin" => true,
        "__has_feature"
        | "__has_extension"
        | "__has_warning"
        | "__has_declspec_attribute"
        | "__is_identifier"
        | "__building_module" => is_clang,
        _ => false,
    }
}
