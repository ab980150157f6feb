//! How a generated source is written: in which language, and with the headers or without.

use rocm_gen_api::Api;
use rocm_gen_cfront::types::{Array, Length, Qualifiers, Signature, Type, TypeKind};
use rocm_gen_cfront::{Language, Provider};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::is_identifier;

use super::behaviour::Outcome;
use super::definitions::{Definition, VariableDefinition};
use super::lowering::Lowering;
use crate::Definitions;

/// The checked choice of how to write some [`Definitions`].
pub struct Form<'a> {
    pub(crate) language: Language,
    /// The types for a source that does without the headers.
    pub(crate) lowered: Option<Lowered<'a>>,
    /// Whether the source could include the headers.
    pub(crate) can_include: bool,
}

/// Builtin types in place of the header's.
pub(crate) struct Lowered<'a> {
    /// One for each function of the definitions.
    pub signatures: Vec<Signature<'a>>,
    /// One for each variable.
    pub variable_types: Vec<Type<'a>>,
    /// The definitions of the structs that those name.
    pub structs: String,
}

impl<'a> Form<'a> {
    /// Does without the headers if that is possible, and either is preferred or is safer.
    pub fn choose(
        api: &Api<'a>,
        definitions: &Definitions<'a>,
        prefers_no_header: bool,
    ) -> Result<Self, Diagnostic> {
        let language = api.settings.output_language();
        let fault = if language == Language::Cxx { api.reading.fault_in_cxx() } else { None };
        // The bodies of a C header's inline functions may not be valid C++, which reading cannot see.
        let is_other_language = api.reading.main.language != language;
        // A missing header may hold a macro that changes how a function is called.
        let is_whole = !api.has_missing_includes();
        let mut obstacle = None;
        let mut lowered = None;
        if fault.is_some() || (is_whole && (prefers_no_header || is_other_language)) {
            match lower(api, definitions, language) {
                Ok(types) => lowered = Some(types),
                Err(name) => obstacle = Some(name),
            }
        }
        if let (Some(fault), Some(name)) = (fault, obstacle) {
            let error =
                fault.at.span().error(format!("the header is valid only as C: {}", fault.reason));
            return Err(error.help(format!(
                "`{name}` cannot be defined without the header, so name the output .c"
            )));
        }
        Ok(Self { language, lowered, can_include: fault.is_none() })
    }
}

/// Lowers every type, or returns the name of the first definition that needs the headers.
fn lower<'a>(
    api: &Api<'a>,
    definitions: &Definitions<'a>,
    language: Language,
) -> Result<Lowered<'a>, &'a str> {
    let mut lowering = Lowering::new(api.arena, *api.target(), language);
    let mut signatures = Vec::with_capacity(definitions.functions.len());
    for definition in &definitions.functions {
        signatures
            .push(lower_function(definition, &mut lowering).ok_or(definition.function.name())?);
    }
    let mut variable_types = Vec::new();
    for definition in &definitions.variables {
        let name = definition.variable.declaration.name.text;
        variable_types.push(lower_variable(definition, &mut lowering, api).ok_or(name)?);
    }
    Ok(Lowered { signatures, variable_types, structs: lowering.structs })
}

/// Whether a source can define `symbol` by that very name.
fn is_plain_symbol(symbol: Option<&str>) -> bool {
    symbol.is_some_and(is_identifier)
}

fn lower_function<'a>(
    definition: &Definition<'a>,
    lowering: &mut Lowering<'a>,
) -> Option<Signature<'a>> {
    let Definition { function, behaviour, .. } = definition;
    let mut used: Vec<usize> = behaviour.stores.iter().map(|store| store.parameter).collect();
    let is_self_contained = match behaviour.outcome {
        Outcome::Return(value) | Outcome::StructWith { value, .. } => {
            value.without_headers.is_some()
        }
        Outcome::StatusName(status) | Outcome::StoreStatusName { status, .. } => {
            used.push(1);
            status.enumerators().iter().all(|member| member.value.is_some())
        }
        Outcome::Inline => matches!(function.declaration.provider, Provider::Library),
        Outcome::Zero | Outcome::EmptyString | Outcome::AllocatedString | Outcome::Abort => true,
    };
    let stores_are_known =
        behaviour.stores.iter().all(|store| store.value.without_headers.is_some());
    if !is_self_contained || !stores_are_known || !is_plain_symbol(function.defined_symbol()) {
        return None;
    }
    for &index in &used {
        if let Some(target) = function
            .declaration
            .signature
            .parameters
            .get(index)
            .and_then(|parameter| parameter.ty.pointee())
        {
            lowering.value(target)?;
        }
    }
    lowering.signature(function.declaration.signature, &used)
}

fn lower_variable<'a>(
    definition: &VariableDefinition<'a>,
    lowering: &mut Lowering<'a>,
    api: &Api<'a>,
) -> Option<Type<'a>> {
    let ty = definition.variable.declaration.ty;
    let has_known_value =
        definition.failure.is_none_or(|failure| failure.without_headers.is_some());
    if !is_plain_symbol(definition.variable.symbol) || !has_known_value {
        return None;
    }
    let qualifiers = if ty.is_const() { Qualifiers::CONST } else { Qualifiers::NONE };
    let lowered = match ty.resolved().kind {
        TypeKind::Pointer(_) => lowering.typed_pointer(ty),
        TypeKind::Array(&Array { element, length: Length::Unbounded }) => {
            let array = Array { element: lowering.value(element)?, length: Length::Unbounded };
            Type::new(TypeKind::Array(api.arena.keep(array)))
        }
        // Callers can only take its address, so any storage serves.
        TypeKind::Record(record) if record.body().is_none() => lowering.typed_pointer(ty),
        _ if api.target().layout(ty) != api.target().layout(ty.resolved()) => return None,
        _ => lowering.value(ty)?,
    };
    Some(lowered.qualified(qualifiers))
}
