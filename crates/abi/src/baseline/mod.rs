//! The model of an ABI, and how it is read from its file. `docs/abi.md` gives the format.

mod capture;
mod parsed_text;
pub(crate) mod render;
pub(crate) mod type_ref;

use std::collections::BTreeMap;

use rocm_gen_cfront::Triple;
use rocm_gen_parse::limits::{DECLARATION_DEPTH, DECLARED_TYPES};
use rocm_gen_parse::yaml::{Anchors, Document};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};
use serde::Deserialize;

use self::type_ref::TypeRef;

/// The version of the format that is written. Every earlier one is read too.
pub(crate) const VERSION: u32 = 2;

/// All that a built program relies on in a library.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    pub(crate) version: u32,
    /// The machine that it was laid out for.
    #[serde(deserialize_with = "parsed_text::deserialize")]
    pub target: Triple,
    /// By symbol, as are the variables.
    pub(crate) functions: BTreeMap<String, TypeRef>,
    pub(crate) variables: BTreeMap<String, Variable>,
    pub(crate) types: BTreeMap<String, Definition>,
    pub(crate) constants: BTreeMap<String, i128>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Variable {
    #[serde(rename = "type")]
    pub ty: TypeRef,
    #[serde(default, rename = "const")]
    pub is_const: bool,
    #[serde(default, rename = "thread-local")]
    pub is_thread_local: bool,
}

/// A type that has a name. Its kind says which of the other fields it has.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Definition {
    pub kind: Kind,
    /// In bytes, as is the alignment.
    pub size: Option<u64>,
    pub alignment: Option<u64>,
    /// What a typedef stands for, or what the lanes of a vector are.
    #[serde(rename = "type")]
    pub ty: Option<TypeRef>,
    /// Why it is unknown.
    pub reason: Option<String>,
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
#[derive(Debug, Deserialize)]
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

/// What every version of the format has.
#[derive(Deserialize)]
struct AnyVersion {
    version: u32,
}

impl Baseline {
    /// Parses and checks a baseline's file.
    pub fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        // This holds it to the limits, and finds the keys that a bad merge has doubled.
        for repeat in Document::load(source, &Anchors::default(), diagnostics)?.repeats {
            diagnostics.push(repeat.warning().into_error());
        }
        diagnostics.check()?;
        let baseline = Self::deserialize(source).map_err(|error| diagnostics.fail(error))?;
        baseline.check(source).map_err(|error| diagnostics.fail(error))?;
        Ok(baseline)
    }

    /// Whether it has the types that C++ sees, where the header is valid in both languages.
    pub fn may_have_cxx_types(&self) -> bool {
        self.version == 1
    }

    fn deserialize(source: &Source) -> Result<Self, Diagnostic> {
        let other_version = |version: u32| {
            let message = format!(
                "the baseline has version {version}, and this program reads up to {VERSION}"
            );
            Diagnostic::error(message).in_file(source.path()).help("use a newer rocm-gen")
        };
        let error = match serde_yaml::from_str::<Self>(source.text()) {
            Ok(baseline) if (1..=VERSION).contains(&baseline.version) => return Ok(baseline),
            Ok(baseline) => return Err(other_version(baseline.version)),
            Err(error) => error,
        };
        if let Ok(AnyVersion { version }) = serde_yaml::from_str(source.text())
            && !(1..=VERSION).contains(&version)
        {
            return Err(other_version(version));
        }
        let text = error.to_string();
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let offset = error.location().map_or(0, |location| location.index());
        let span = source.span(source.text().floor_char_boundary(offset), 0);
        Err(not_a_baseline(span.error(format!("not an ABI baseline: {cause:.200}"))))
    }

    /// After this, every name has a definition, and every walk through typedefs ends soon.
    fn check(&self, source: &Source) -> Result<(), Diagnostic> {
        let error = |name: &str, cause: &str| {
            let span = source.span(source.text().find(name).unwrap_or(0), 0);
            not_a_baseline(span.error(format!("not an ABI baseline: `{name}` {cause}")))
        };
        let mut uses: Vec<&TypeRef> = self.functions.values().collect();
        uses.extend(self.variables.values().map(|variable| &variable.ty));
        for (name, definition) in &self.types {
            let is_complete = match definition.kind {
                Kind::Typedef | Kind::Vector => definition.ty.is_some(),
                Kind::Void | Kind::Opaque | Kind::Unknown => true,
                _ => definition.size.is_some(),
            };
            if !is_complete {
                return Err(error(name, "lacks its size or its type"));
            }
            uses.extend(&definition.ty);
            uses.extend(definition.members.iter().map(|member| &member.ty));
        }

        let mut steps = 0;
        let mut open: Vec<(&TypeRef, usize)> = uses.into_iter().map(|ty| (ty, 0)).collect();
        while let Some((ty, depth)) = open.pop() {
            steps += 1;
            let mut visit = |part| open.push((part, depth + 1));
            match ty {
                TypeRef::Pointer(part) | TypeRef::Array { element: part, .. } => visit(&**part),
                TypeRef::Function(function) => {
                    visit(&function.result);
                    for parameter in &function.parameters {
                        visit(parameter);
                    }
                }
                TypeRef::Named(name) => {
                    let Some(definition) = self.types.get(name) else {
                        return Err(error(name, "is not among the types"));
                    };
                    if depth > DECLARATION_DEPTH.value || steps > 2 * DECLARED_TYPES.value {
                        return Err(error(name, "is made of itself, or of too many types"));
                    }
                    if let Some(part) = &definition.ty {
                        visit(part);
                    }
                }
            }
        }
        Ok(())
    }

    /// What is behind any typedefs.
    pub(crate) fn resolve<'b>(&'b self, mut ty: &'b TypeRef) -> &'b TypeRef {
        while let Some(Definition { kind: Kind::Typedef, ty: Some(target), .. }) =
            self.definition(ty)
        {
            ty = target;
        }
        ty
    }

    /// The definition of `ty`, if it is a name.
    pub(crate) fn definition(&self, ty: &TypeRef) -> Option<&Definition> {
        match ty {
            TypeRef::Named(name) => self.types.get(name),
            _ => None,
        }
    }

    /// The kind of what is behind any typedefs, if that has a name.
    pub(crate) fn kind(&self, ty: &TypeRef) -> Option<Kind> {
        Some(self.definition(self.resolve(ty))?.kind)
    }
}

fn not_a_baseline(error: Diagnostic) -> Diagnostic {
    error.help("write it with `rocm-gen stub --mode abi`")
}
