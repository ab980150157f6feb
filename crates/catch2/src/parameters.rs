//! The `cmd_options` of definitions.yaml: for each level, a typed value for each key.

use rocm_gen_parse::c::{Quoted, is_identifier};
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, spelling};
use rustc_hash::FxHashSet;

use crate::{Suite, number};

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

/// The keys that the tests rely on, in their order in the output; true for a list.
const KNOWN_KEYS: [(&str, Scalar, bool); 11] = [
    ("memory_sizes", Scalar::Size, true),
    ("block_sizes", Scalar::Int, true),
    ("iterations", Scalar::Int, false),
    ("warmups", Scalar::Int, false),
    ("max_memory", Scalar::Size, false),
    ("reduction_factor", Scalar::Double, false),
    ("cg_iterations", Scalar::Int, false),
    ("math_accuracy_iterations", Scalar::Uint64, false),
    ("math_accuracy_max_memory_percentage", Scalar::Int, false),
    ("math_max_memory", Scalar::Size, false),
    ("math_reduction_factor", Scalar::Double, false),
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
    /// Whether definitions.yaml has parameters at all.
    pub fn exist_in(suite: &Suite<'_>) -> bool {
        suite.definitions.get("cmd_options").is_some_and(|options| !options.is_null())
    }

    /// Reads and checks the parameters; having none is an error.
    pub fn parse(suite: &Suite<'_>, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        let options = suite
            .definitions
            .get("cmd_options")
            .map_or(Ok(&[][..]), |options| options.entries("`cmd_options`"));
        let levels = options.map_err(|error| diagnostics.fail(error))?;
        if levels.is_empty() {
            let error =
                Diagnostic::error("there are no `cmd_options` to make the parameter header from");
            let help = "add them, or do not ask for that header";
            return Err(
                diagnostics.fail(error.in_file(suite.definitions.span.source.path()).help(help))
            );
        }
        let given = levels
            .iter()
            .filter_map(|level| diagnostics.recover(level.node.entries("a level's parameters")));
        let given: Vec<_> = given.flatten().collect();
        let keys = keys(&given, diagnostics);
        let mut constants = FxHashSet::default();
        let mut parsed = Vec::new();
        for level in levels {
            if !is_identifier(&level.key) {
                diagnostics.push(not_a_name(&level.key));
            }
            for key in keys
                .iter()
                .filter(|key| !constants.insert(format!("{}_{}", level.key.text, key.name)))
            {
                let message =
                    format!("two constants would be named `{}_{}`", level.key.text, key.name);
                diagnostics.push(level.key.span.error(message).help("rename a level or a key"));
            }
            let literals = keys.iter().map(|key| key.literals(level, diagnostics)).collect();
            parsed.push(Level { name: level.key.to_string(), literals });
            if diagnostics.is_full() {
                break;
            }
        }
        diagnostics.check()?;
        Ok(Self { keys, levels: parsed })
    }
}

fn not_a_name(key: &Text<'_>) -> Diagnostic {
    key.span
        .error(format!("`{}` cannot be a name in the C++ header", key.text))
        .help("use letters, digits and `_`, and no reserved word")
}

/// The keys that any level has: the known ones, then the new ones as they first appear.
fn keys(given: &[&Entry<'_>], diagnostics: &mut Diagnostics) -> Vec<Key> {
    let values_of = |name: &str| -> Vec<_> {
        given.iter().filter(|entry| &*entry.key == name).map(|entry| &entry.node).collect()
    };
    let known = KNOWN_KEYS.into_iter().filter(|(name, ..)| !values_of(name).is_empty());
    let mut keys: Vec<_> = known
        .map(|(name, scalar, is_list)| Key { name: name.to_owned(), scalar, is_list })
        .collect();
    for Entry { key, .. } in given {
        if keys.iter().any(|known| known.name == key.text) {
            continue;
        } else if !is_identifier(key) || RESERVED_KEYS.split(' ').any(|reserved| reserved == &**key)
        {
            diagnostics.push(not_a_name(key));
        }
        if let Some(intended) = spelling::intended(key, KNOWN_KEYS.map(|(name, ..)| name)) {
            diagnostics.push(
                key.span
                    .warning(format!("`{}` is taken as a new key", key.text))
                    .help(format!("did you mean `{intended}`?")),
            );
        }
        let values = values_of(key);
        let items: Vec<_> = values.iter().flat_map(|node| node.items()).collect();
        let fits_all = |scalar: &Scalar| {
            !items.is_empty() && items.iter().all(|item| scalar.literal(item).is_ok())
        };
        // The first value's kind decides, so that a typo in a later one is not taken for a string.
        let fits_first =
            |scalar: &Scalar| items.first().is_some_and(|first| scalar.literal(first).is_ok());
        let scalar = Scalar::NOT_TEXT
            .into_iter()
            .find(fits_all)
            .or_else(|| Scalar::NOT_TEXT.into_iter().find(fits_first));
        keys.push(Key {
            name: key.to_string(),
            scalar: scalar.unwrap_or(if items.is_empty() { Scalar::Int } else { Scalar::String }),
            is_list: values.iter().any(|node| matches!(node.value, Value::List(_))),
        });
    }
    keys
}

impl Key {
    fn literals(&self, level: &Entry<'_>, diagnostics: &mut Diagnostics) -> Vec<String> {
        let Some(node) = level.node.get(&self.name).filter(|node| !node.is_null()) else {
            let error = level.key.span.error(format!("`{}` lacks `{}`", level.key.text, self.name));
            diagnostics
                .push(error.help("every level needs the same keys; check their spelling too"));
            return Vec::new();
        };
        let items = if self.is_list { node.items() } else { std::slice::from_ref(node) };
        let literal = |item| {
            self.scalar.literal(item).map_err(|error| {
                error.help(format!("`{}` holds `{}`", self.name, self.scalar.cxx_name()))
            })
        };
        items.iter().filter_map(|item| diagnostics.recover(literal(item))).collect()
    }
}

impl Scalar {
    const NOT_TEXT: [Self; 6] =
        [Self::Bool, Self::Int, Self::Int64, Self::Uint64, Self::Size, Self::Double];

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
    Ok(number::real(text).map(|value| {
        // YAML 1.1 has no float without a point and a signed exponent, so Python passes it on as
        // typed.
        let exponent = text.split_once(['e', 'E']).map(|(_, exponent)| exponent);
        if exponent.is_some_and(|exponent| !text.contains('.') || !exponent.starts_with(['+', '-']))
        {
            return text.to_string();
        }
        let shortest = format!("{value:?}");
        match shortest.split_once('e') {
            Some((mantissa, exponent)) => {
                format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
            }
            None => shortest,
        }
    }))
}
