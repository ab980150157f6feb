//! The `cmd_options` of definitions.yaml: for each level, a typed value for each key.

use indexmap::IndexMap;
use rocm_gen_parse::c::{Quoted, is_identifier};
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, spelling};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Suite;
use crate::read::number;

/// The C++ type of a value, from narrow to wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Bool,
    Int,
    Int64,
    Uint64,
    Size,
    Double,
    String,
}

/// A key whose type the tests rely on.
struct KnownKey {
    name: &'static str,
    scalar: Scalar,
    is_list: bool,
}

/// In their order in the output.
const KNOWN_KEYS: [KnownKey; 11] = [
    KnownKey { name: "memory_sizes", scalar: Scalar::Size, is_list: true },
    KnownKey { name: "block_sizes", scalar: Scalar::Int, is_list: true },
    KnownKey { name: "iterations", scalar: Scalar::Int, is_list: false },
    KnownKey { name: "warmups", scalar: Scalar::Int, is_list: false },
    KnownKey { name: "max_memory", scalar: Scalar::Size, is_list: false },
    KnownKey { name: "reduction_factor", scalar: Scalar::Double, is_list: false },
    KnownKey { name: "cg_iterations", scalar: Scalar::Int, is_list: false },
    KnownKey { name: "math_accuracy_iterations", scalar: Scalar::Uint64, is_list: false },
    KnownKey { name: "math_accuracy_max_memory_percentage", scalar: Scalar::Int, is_list: false },
    KnownKey { name: "math_max_memory", scalar: Scalar::Size, is_list: false },
    KnownKey { name: "math_reduction_factor", scalar: Scalar::Double, is_list: false },
];

/// Names that a member would hide from the generated structure, and macros in lower case.
const RESERVED_KEYS: &str =
    "size_t int64_t uint64_t std LevelParameters errno linux unix stdin stdout stderr NULL EOF";

/// Test parameters, complete and in range for every level.
#[derive(Debug)]
pub struct Parameters {
    pub(crate) keys: Vec<Key>,
    pub(crate) levels: Vec<Level>,
}

#[derive(Debug)]
pub(crate) struct Key {
    pub name: String,
    pub scalar: Scalar,
    pub is_list: bool,
}

#[derive(Debug)]
pub(crate) struct Level {
    pub name: String,
    /// For each key, its one or more values as C++ literals.
    pub literals: Vec<Vec<String>>,
}

impl Parameters {
    /// Reads and checks the parameters; having none is an error.
    pub fn parse(suite: &Suite<'_>, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        let levels = levels_of(suite).map_err(|error| diagnostics.fail(error))?;
        if levels.is_empty() {
            let error =
                Diagnostic::error("there are no `cmd_options` to make the parameter header from");
            let error = error.in_file(suite.definitions.span.source.path());
            return Err(diagnostics.fail(error.help("add them, as in `cmd_options: {level_0: {iterations: 10}}`, or do not ask for that header")));
        }
        let mut by_key: IndexMap<&str, Vec<&Entry<'_>>> = IndexMap::new();
        for level in levels {
            for entry in
                diagnostics.recover(level.node.entries("a level's parameters")).unwrap_or_default()
            {
                by_key.entry(&entry.key).or_default().push(entry);
            }
        }
        let keys = keys(&by_key, diagnostics);

        let mut constants = FxHashSet::default();
        let mut parsed = Vec::new();
        for level in levels {
            if !is_identifier(&level.key) {
                diagnostics.push(not_a_name(&level.key));
            }
            let mut values = FxHashMap::default();
            for Entry { key, node } in level.node.entries("").unwrap_or_default() {
                values.insert(&*key.text, node);
            }
            let mut literals = Vec::new();
            for key in &keys {
                let constant = format!("{}_{}", level.key.text, key.name);
                if let Some(constant) = constants.replace(constant) {
                    let error =
                        level.key.span.error(format!("two constants would be named `{constant}`"));
                    diagnostics.push(error.help("rename a level or a key"));
                }
                literals.push(key.literals(
                    &level.key,
                    values.get(key.name.as_str()).copied(),
                    diagnostics,
                ));
            }
            parsed.push(Level { name: level.key.to_string(), literals });
            if diagnostics.is_full() {
                break;
            }
        }
        diagnostics.check()?;
        Ok(Self { keys, levels: parsed })
    }
}

/// The entries of `cmd_options`, if there are any.
pub(crate) fn levels_of<'s, 'a>(suite: &'s Suite<'a>) -> Result<&'s [Entry<'a>], Diagnostic> {
    match suite.definitions.get("cmd_options") {
        Some(options) => options.entries("`cmd_options`"),
        None => Ok(&[]),
    }
}

fn not_a_name(key: &Text<'_>) -> Diagnostic {
    let error = key.span.error(format!("`{}` cannot be a name in the C++ header", key.text));
    error.help("use letters, digits and `_`, and no reserved word")
}

/// The keys that any level has: the known ones, then the new ones as they first appear.
fn keys(by_key: &IndexMap<&str, Vec<&Entry<'_>>>, diagnostics: &mut Diagnostics) -> Vec<Key> {
    let mut keys = Vec::new();
    for KnownKey { name, scalar, is_list } in KNOWN_KEYS {
        if by_key.contains_key(name) {
            keys.push(Key { name: name.to_owned(), scalar, is_list });
        }
    }
    let known_names = KNOWN_KEYS.map(|known| known.name);
    for (&name, entries) in by_key {
        if known_names.contains(&name) {
            continue;
        }
        let key = &entries[0].key;
        if !is_identifier(name) || RESERVED_KEYS.split(' ').any(|reserved| reserved == name) {
            diagnostics.push(not_a_name(key));
        }
        if let Some(intended) = spelling::intended(name, known_names) {
            let warning = key
                .span
                .warning(format!("`{name}` is not a known key, so it becomes a new parameter"));
            diagnostics.push(warning.help(format!("did you mean `{intended}`?")));
        }
        let items: Vec<&Node<'_>> = entries.iter().flat_map(|entry| entry.node.items()).collect();
        let is_list = entries.iter().any(|entry| matches!(entry.node.value, Value::List(_)));
        keys.push(Key { name: name.to_owned(), scalar: Scalar::inferred_from(&items), is_list });
    }
    keys
}

impl Key {
    fn literals(
        &self,
        level: &Text<'_>,
        value: Option<&Node<'_>>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<String> {
        let mut literals = Vec::new();
        let Some(node) = value.filter(|node| !node.is_null()) else {
            let error = level.span.error(format!("`{}` lacks `{}`", level.text, self.name));
            diagnostics
                .push(error.help("every level needs the same keys; check their spelling too"));
            return literals;
        };
        let items = if self.is_list { node.items() } else { std::slice::from_ref(node) };
        for item in items {
            match self.scalar.literal(item) {
                Ok(literal) => literals.push(literal),
                Err(error) => {
                    diagnostics.push(error.help(format!(
                        "`{}` holds `{}`",
                        self.name,
                        self.scalar.cxx_name()
                    )));
                }
            }
        }
        literals
    }
}

impl Scalar {
    const NOT_TEXT: [Self; 6] =
        [Self::Bool, Self::Int, Self::Int64, Self::Uint64, Self::Size, Self::Double];

    /// The narrowest type for the values of a key that has no fixed one.
    fn inferred_from(items: &[&Node<'_>]) -> Self {
        let Some(first) = items.first() else { return Self::Int };
        if items.iter().any(|item| item.is_quoted) {
            return Self::String;
        }
        for scalar in Self::NOT_TEXT {
            if items.iter().all(|item| scalar.literal(item).is_ok()) {
                return scalar;
            }
        }
        // The first value's kind decides, so that a typo in a later one is not taken for a string.
        Self::NOT_TEXT
            .into_iter()
            .find(|scalar| scalar.literal(first).is_ok())
            .unwrap_or(Self::String)
    }

    pub fn cxx_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Int64 => "int64_t",
            Self::Uint64 => "uint64_t",
            Self::Size => "size_t",
            Self::Double => "double",
            Self::String => "std::string",
        }
    }

    /// The value of `node` as a C++ literal of this type.
    fn literal(self, node: &Node<'_>) -> Result<String, Diagnostic> {
        let text = node.text("a parameter")?;
        let mismatch =
            |expected: &str| text.span.error(format!("`{}` is not {expected}", text.text));
        let (lowest, highest): (i128, i128) = match self {
            Self::Bool => {
                return node
                    .boolean()
                    .map(|value| value.to_string())
                    .ok_or_else(|| mismatch("true or false"));
            }
            Self::String => return Ok(Quoted(&text).to_string()),
            Self::Double => return double_literal(&text)?.ok_or_else(|| mismatch("a number")),
            Self::Int => (i32::MIN.into(), i32::MAX.into()),
            // The lowest value has no literal of its own.
            Self::Int64 => ((-i64::MAX).into(), i64::MAX.into()),
            Self::Uint64 | Self::Size => (0, u64::MAX.into()),
        };
        let value = match number::integer(&text)? {
            Some(value) => value,
            None if self == Self::Size => number::size_with_unit(&text)
                .ok_or_else(|| mismatch("a size, such as 512, 4K or 1.5 GiB"))?,
            None => return Err(mismatch("a whole number")),
        };
        if !(lowest..=highest).contains(&value) {
            return Err(mismatch(&format!("in the range of its type, {lowest} to {highest}")));
        }
        let suffix = if self == Self::Uint64 || value > i64::MAX.into() { "ULL" } else { "" };
        Ok(format!("{value}{suffix}"))
    }
}

/// Spells a number as Python prints it, which keeps the tokens of the script's output.
fn double_literal(text: &Text<'_>) -> Result<Option<String>, Diagnostic> {
    // A larger integer would narrow in a braced list.
    const EXACT: i128 = 1 << f64::MANTISSA_DIGITS;
    if let Some(whole) = number::integer(text)?.filter(|whole| whole.abs() <= EXACT) {
        return Ok(Some(whole.to_string()));
    }
    let Some(value) = number::real(text) else { return Ok(None) };
    // YAML 1.1 has no float without a point and a signed exponent, so Python passes it on as typed.
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E'])
        && !(mantissa.contains('.') && exponent.starts_with(['+', '-']))
    {
        return Ok(Some(text.to_string()));
    }
    let shortest = format!("{value:?}");
    Ok(Some(match shortest.split_once('e') {
        Some((mantissa, exponent)) => {
            format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
        }
        None => shortest,
    }))
}
