//! Reads a baseline of any version from its file. `docs/abi.md` gives the format.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use rocm_gen_cfront::Triple;
use rocm_gen_parse::limits::{DECLARATION_DEPTH, DECLARED_TYPES};
use rocm_gen_parse::yaml::{Anchors, Document};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};
use serde::Deserialize;

use super::type_ref::TypeRef;
use super::{Baseline, Constant, Definition, Kind, VERSION, Variable, parsed_text};

/// The keys of the file. Those with a default came with version 2.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: u32,
    #[serde(deserialize_with = "parsed_text::deserialize")]
    target: Triple,
    functions: BTreeMap<String, TypeRef>,
    variables: BTreeMap<String, Variable>,
    types: BTreeMap<String, Definition>,
    constants: BTreeMap<String, i128>,
    #[serde(default)]
    expressions: BTreeMap<String, String>,
    #[serde(default)]
    strings: BTreeMap<String, String>,
    #[serde(default)]
    parameters: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    source_names: BTreeMap<String, String>,
    #[serde(default)]
    marked_exports: BTreeSet<String>,
    #[serde(default)]
    incidental_macros: BTreeSet<String>,
    #[serde(default)]
    missing_includes: BTreeSet<String>,
    #[serde(default)]
    lacks_extern_c: bool,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct AnyVersion {
    version: u32,
}

impl File {
    fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let other_version = |version: u32| {
            let message = format!(
                "the baseline has version {version}, and this program reads up to {VERSION}"
            );
            Diagnostic::error(message).in_file(source.path()).help("use a newer rocm-gen")
        };
        let error = match serde_yaml::from_str::<Self>(source.text()) {
            Ok(file) if (1..=VERSION).contains(&file.version) => return Ok(file),
            Ok(file) => return Err(other_version(file.version)),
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

    fn into_baseline(mut self) -> Baseline {
        for (symbol, ty) in &mut self.functions {
            ty.name_parameters(self.parameters.remove(symbol).unwrap_or_default());
        }
        for variable in self.variables.values_mut() {
            variable.ty.name_parameters(take(&mut variable.parameters));
        }
        for (name, definition) in &mut self.types {
            if let Some(ty) = &mut definition.ty {
                ty.name_parameters(take(&mut definition.parameters));
            }
            for member in &mut definition.members {
                member.ty.name_parameters(take(&mut member.parameters));
            }
            // Version 1 had all the library's enums, and of other types those that a symbol reaches.
            if self.version == 1 {
                definition.is_own = definition.kind == Kind::Enum;
                definition.is_anonymous =
                    name.starts_with("type of ") || name.starts_with("enum of ");
            }
        }
        let mut constants = BTreeMap::new();
        constants.extend(
            self.constants.into_iter().map(|(name, value)| (name, Constant::Integer(value))),
        );
        constants.extend(
            self.expressions.into_iter().map(|(name, text)| (name, Constant::Expression(text))),
        );
        constants.extend(self.strings.into_iter().map(|(name, text)| (name, Constant::Text(text))));
        Baseline {
            version: self.version,
            target: self.target,
            functions: self.functions,
            variables: self.variables,
            source_names: self.source_names,
            marked_exports: self.marked_exports,
            types: self.types,
            constants,
            incidental_macros: self.incidental_macros,
            missing_includes: self.missing_includes,
            lacks_extern_c: self.lacks_extern_c,
        }
    }
}

impl Baseline {
    /// Parses and checks a baseline's file.
    pub fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        // This holds it to the limits, and finds the keys that a bad merge has doubled.
        for repeat in Document::load(source, &Anchors::default(), diagnostics)?.repeats {
            diagnostics.push(repeat.warning().into_error());
        }
        diagnostics.check()?;
        let baseline =
            File::parse(source).map_err(|error| diagnostics.fail(error))?.into_baseline();
        baseline.check(source).map_err(|error| diagnostics.fail(error))?;
        Ok(baseline)
    }

    /// After this, every name has a definition, and every walk through typedefs ends soon.
    fn check(&self, source: &Source) -> Result<(), Diagnostic> {
        let error = |name: &str, cause: &str| {
            let span = source.span(source.text().find(name).unwrap_or(0), 0);
            not_a_baseline(span.error(format!("not an ABI baseline: `{name}` {cause}")))
        };
        for (name, definition) in &self.types {
            let is_complete = match definition.kind {
                Kind::Typedef | Kind::Vector => definition.ty.is_some(),
                Kind::Void | Kind::Opaque | Kind::Unknown => true,
                _ => definition.size.is_some(),
            };
            if !is_complete {
                return Err(error(name, "lacks its size or its type"));
            }
        }

        let mut steps = 0;
        let mut open: Vec<(&TypeRef, usize)> = self.uses().map(|ty| (ty, 0)).collect();
        while let Some((ty, depth)) = open.pop() {
            steps += 1;
            let mut visit = |part| open.push((part, depth + 1));
            match ty {
                TypeRef::Pointer(part) | TypeRef::Array { element: part, .. } => visit(&**part),
                TypeRef::Function(function) => {
                    visit(&function.result);
                    for parameter in &function.parameters {
                        visit(&parameter.ty);
                    }
                }
                TypeRef::Named(name) => {
                    let Some(definition) = self.types.get(name) else {
                        return Err(error(name, "is not among the types"));
                    };
                    if depth > DECLARATION_DEPTH.value || steps > 2 * DECLARED_TYPES.value {
                        return Err(error(name, "contains itself, or too many other types"));
                    }
                    if let Some(part) = &definition.ty {
                        visit(part);
                    }
                }
            }
        }
        Ok(())
    }
}

fn not_a_baseline(error: Diagnostic) -> Diagnostic {
    error.help(
        "restore it, or write it again from the released headers with `rocm-gen stub --mode abi`",
    )
}
