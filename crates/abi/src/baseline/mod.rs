//! The model of an ABI: all that a library's headers say, as far as a built program relies on it.

mod capture;
mod file;
mod parsed_text;
pub(crate) mod render;
pub(crate) mod type_ref;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rocm_gen_cfront::Triple;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use serde::Deserialize;

use self::type_ref::TypeRef;
pub(crate) use self::uses::MOST_USERS;

/// The version of the format that is written. Every earlier one is read too.
pub(crate) const VERSION: u32 = 2;

/// All that a built program relies on in a library.
#[derive(Debug, PartialEq)]
pub struct Baseline {
    pub(crate) version: u32,
    /// The machine that it was laid out for.
    pub target: Triple,
    /// By symbol, as are the variables.
    pub(crate) functions: BTreeMap<String, TypeRef>,
    pub(crate) variables: BTreeMap<String, Variable>,
    /// What the headers call each symbol that is mangled, labelled or versioned.
    pub(crate) source_names: BTreeMap<String, String>,
    /// The symbols that the headers have exported even from a library that hides all else.
    pub(crate) marked_exports: BTreeSet<String>,
    pub(crate) types: BTreeMap<String, Definition>,
    pub(crate) constants: BTreeMap<String, Constant>,
    /// The constants that only serve the header itself, such as include guards.
    pub(crate) incidental_macros: BTreeSet<String>,
    pub(crate) missing_includes: BTreeSet<String>,
    /// Whether C++ callers have to wrap the headers in `extern "C"` themselves.
    pub(crate) lacks_extern_c: bool,
}

/// The value of a macro or of a `static const`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    Integer(i128),
    Expression(String),
    Text(String),
}

impl fmt::Display for Constant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(formatter, "{value}"),
            Self::Expression(text) | Self::Text(text) => formatter.write_str(text),
        }
    }
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Variable {
    #[serde(rename = "type")]
    pub ty: TypeRef,
    #[serde(default, rename = "const")]
    pub is_const: bool,
    #[serde(default, rename = "thread-local")]
    pub is_thread_local: bool,
    /// The names of the parameters in `ty`, until reading has put them there.
    #[serde(default)]
    parameters: Vec<String>,
}

/// A type that has a name. Its kind says which of the other fields it has.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Definition {
    pub kind: Kind,
    /// Whether the library's own headers declare it.
    #[serde(default, rename = "own")]
    pub is_own: bool,
    /// Whether it has no name in the headers, or just a tag inside the struct that has it as a member.
    #[serde(default, rename = "anonymous")]
    pub is_anonymous: bool,
    /// In bytes, as is the alignment.
    pub size: Option<u64>,
    pub alignment: Option<u64>,
    /// What a typedef stands for, or what the lanes of a vector are.
    #[serde(rename = "type")]
    pub ty: Option<TypeRef>,
    /// The names of the parameters in `ty`, until reading has put them there.
    #[serde(default)]
    parameters: Vec<String>,
    /// Why it is unknown.
    pub reason: Option<String>,
    /// The text of a type that is unknown, by which a change still shows.
    pub declared: Option<String>,
    /// Whether a C++ destructor or copy constructor keeps it out of registers.
    #[serde(default, rename = "own-copying")]
    pub has_own_copying: bool,
    #[serde(default)]
    pub members: Vec<Member>,
    #[serde(default)]
    pub enumerators: BTreeMap<String, i128>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Void,
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
    Vector,
    VaList,
    Typedef,
    Enum,
    Struct,
    Union,
    /// A struct that is declared and not defined, so that callers only hold pointers to it.
    Opaque,
    /// A struct of the C library or the OS. Its members are not this API's to change.
    System,
    #[default]
    Unknown,
}

/// A member of a struct or union. Those of an anonymous one count as its holder's.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: TypeRef,
    /// In bytes, as is the size.
    pub offset: u64,
    pub size: Option<u64>,
    /// For a bit-field, the bit of that byte where it starts, and its width.
    pub bit: Option<u8>,
    pub bits: Option<u64>,
    /// The names of the parameters in `ty`, until reading has put them there.
    #[serde(default)]
    parameters: Vec<String>,
}

impl Definition {
    /// The types that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = &TypeRef> {
        self.ty.iter().chain(self.members.iter().map(|member| &member.ty))
    }

    /// What it stands for, if it is a typedef.
    pub fn target(&self) -> Option<&TypeRef> {
        if self.kind == Kind::Typedef { self.ty.as_ref() } else { None }
    }

    /// Its enumerators, in the order of their values.
    pub fn by_value(&self) -> Vec<(&str, i128)> {
        let mut enumerators: Vec<_> =
            self.enumerators.iter().map(|(name, &value)| (name.as_str(), value)).collect();
        enumerators.sort_by_key(|&(_, value)| value);
        enumerators
    }
}

impl Member {
    /// Where it starts, in bits.
    pub fn first_bit(&self) -> u128 {
        8 * u128::from(self.offset) + u128::from(self.bit.unwrap_or(0))
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Bool => "bool",
            Self::Signed => "signed",
            Self::Unsigned => "unsigned",
            Self::Float => "float",
            Self::Complex => "complex",
            Self::Vector => "vector",
            Self::VaList => "va-list",
            Self::Typedef => "typedef",
            Self::Enum => "enum",
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Opaque => "opaque",
            Self::System => "system",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_record(self) -> bool {
        matches!(self, Self::Struct | Self::Union | Self::Opaque | Self::System)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Signed | Self::Unsigned)
    }
}

impl Baseline {
    /// Whether it has all that the headers declare, in the types of C.
    ///
    /// Version 1 has the enums and the integer macros, but only those other types that a symbol
    /// reaches, and it has them as C++ sees them.
    pub fn is_whole(&self) -> bool {
        self.version > 1
    }

    /// Fails unless `new` can be compared with it.
    pub fn check_comparable(&self, new: &Self) -> Result<(), Diagnostic> {
        if self.target != new.target {
            let error = Diagnostic::error(format!(
                "the baseline is for {}, and cannot be compared with one for {}",
                self.target, new.target
            ));
            return Err(error.help("keep a baseline for each target"));
        }
        if self.is_whole() && !new.is_whole() {
            let error = Diagnostic::error(
                "the new baseline has version 1, and so holds less than this one",
            );
            return Err(error.help("write it again with `rocm-gen stub --mode abi`"));
        }
        Ok(())
    }

    /// How many types the library's own headers declare.
    pub fn own_type_count(&self) -> usize {
        self.types.values().filter(|definition| definition.is_own).count()
    }

    /// A warning of the includes that it was read without, and `other` was not.
    pub fn missing_includes(&self, other: &Self) -> Option<Diagnostic> {
        let names: Vec<&String> =
            self.missing_includes.difference(&other.missing_includes).collect();
        if names.is_empty() {
            return None;
        }
        let (listed, them) = (first_few(&names), by_number(names.len(), "it", "them"));
        Some(Diagnostic::warning(format!(
            "the old version was read without {listed}, which it includes, so nothing in {them} is compared"
        )))
    }

    /// Says which types cannot be compared.
    pub fn warn_of_unknown_types(&self, diagnostics: &mut Diagnostics) {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (name, definition) in &self.types {
            if let Some(reason) = &definition.reason {
                by_reason.entry(reason).or_default().push(name);
            }
        }
        for (reason, names) in by_reason {
            let (is, listed) = (by_number(names.len(), "is", "are"), first_few(&names));
            let mut warning = Diagnostic::warning(format!(
                "{listed} {is} unknown, so `stub diff` cannot compare what uses {}: {reason}",
                by_number(names.len(), "it", "them")
            ));
            if !self.missing_includes.is_empty() {
                let missing: Vec<&String> = self.missing_includes.iter().collect();
                warning = warning.help(format!(
                    "if a header that was not found declares it, add the -I that finds {}",
                    first_few(&missing)
                ));
            }
            diagnostics.push(warning);
        }
    }

    /// What is behind any typedefs.
    pub(crate) fn resolve<'b>(&'b self, mut ty: &'b TypeRef) -> &'b TypeRef {
        while let Some(target) = self.definition(ty).and_then(Definition::target) {
            ty = target;
        }
        ty
    }

    /// The name that is behind any typedefs of `name`, unless that is a pointer or the like.
    pub(crate) fn resolve_name<'b>(&'b self, name: &str) -> Option<&'b str> {
        let (name, definition) = self.types.get_key_value(name)?;
        match definition.target() {
            Some(target) => self.resolve(target).name(),
            None => Some(name),
        }
    }

    /// The definition of `ty`, if it is a name.
    pub(crate) fn definition(&self, ty: &TypeRef) -> Option<&Definition> {
        self.types.get(ty.name()?)
    }

    /// The kind of what is behind any typedefs, if that has a name.
    pub(crate) fn kind(&self, ty: &TypeRef) -> Option<Kind> {
        Some(self.definition(self.resolve(ty))?.kind)
    }
}
