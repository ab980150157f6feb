//! Decides what each function does when there is no real library behind it.

use rocm_gen_api::{Api, ApiFunction, Value};
use rocm_gen_cfront::Provider;
use rocm_gen_cfront::types::{Builtin, Enum, Parameter, Type, TypeKind};
use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashMap;

use super::failure_words::{means_success, names_a_status_parameter, names_a_status_type};
use super::status::{Authority, Status, Statuses, is_boolean};

/// What a function does with nothing behind it.
#[derive(Clone)]
pub(crate) struct Behaviour<'a> {
    /// What it first hands back through its parameters.
    pub stores: Vec<Store<'a>>,
    pub outcome: Outcome<'a>,
    pub reason: Reason,
    /// A type in which it may report success, and whose failing value nobody has given.
    pub undecided: Option<Type<'a>>,
    /// Whether a stub defines it even without `--all`.
    pub is_always_defined: bool,
}

/// A value that is written through a parameter, unless that is null.
#[derive(Clone, Copy)]
pub(crate) struct Store<'a> {
    /// Counted from 0.
    pub parameter: usize,
    pub value: Value<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    Return(Value<'a>),
    /// Returns zero, a null pointer, or nothing.
    Zero,
    /// Returns a struct that is zero but for this status.
    StructWith {
        member: &'a str,
        value: Value<'a>,
    },
    /// Returns an empty string that lasts.
    EmptyString,
    /// Returns an empty string that the caller may free.
    AllocatedString,
    /// Returns the name of the status that is its one parameter.
    StatusName(&'a Enum<'a>),
    /// Stores that name through its second parameter, and returns success.
    StoreStatusName {
        status: &'a Enum<'a>,
        success: Value<'a>,
    },
    /// Runs the header's own inline definition.
    Inline,
    Abort,
}

/// Why a function does what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    NamedByOption,
    Status(Authority),
    Preset,
    NeverReturns,
    DefinedInline,
    NamesAStatus,
    ResultType,
}

pub(crate) struct Planner<'a> {
    pub statuses: Statuses<'a>,
    /// The expression that `--returns` gives each function.
    by_function: FxHashMap<&'a str, String>,
    /// Whether an integer that is no status may be zero, since it is known how the API fails.
    trusts_zero: bool,
    /// Whether a function's inline definition can serve, as it does in a stub.
    uses_inline: bool,
}

impl<'a> Planner<'a> {
    /// `returns` pairs the names of functions or types with expressions.
    pub fn new(
        api: &mut Api<'a>,
        returns: &[(String, String)],
        uses_inline: bool,
    ) -> Result<Self, Diagnostic> {
        let (mut by_function, mut by_type) = (FxHashMap::default(), Vec::new());
        for (name, expression) in returns {
            if let Ok(index) = api.functions.binary_search_by(|function| function.name().cmp(name))
            {
                by_function.insert(api.functions[index].name(), expression.clone());
            } else if let Some(ty) = api.type_named(name) {
                by_type.push((ty, api.value(expression, &[])));
            } else {
                let error = api.error(format!(
                    "--returns names `{name}`, which is no function of the API and no type"
                ));
                let types = api.result_type_names();
                let mut known: Vec<&str> = types.iter().map(String::as_str).collect();
                for function in &api.functions {
                    known.push(function.name());
                }
                return Err(error.suggest(name, known));
            }
        }
        let trusts_zero =
            api.settings.request.status_type.is_some() || api.settings.preset.is_some();
        Ok(Self { statuses: Statuses::new(api, by_type)?, by_function, trusts_zero, uses_inline })
    }

    pub fn plan(
        &self,
        api: &mut Api<'a>,
        function: &ApiFunction<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Behaviour<'a> {
        let declaration = &function.declaration;
        let status = self.statuses.of(declaration.signature.result);
        let mut behaviour = Behaviour {
            stores: Vec::new(),
            outcome: Outcome::Zero,
            reason: Reason::ResultType,
            undecided: None,
            is_always_defined: status.is_some_and(|status| status.is_main),
        };
        (behaviour.outcome, behaviour.reason) =
            if let Some(expression) = self.by_function.get(function.name()) {
                behaviour.is_always_defined = true;
                (
                    Outcome::Return(api.value(expression, &scalar_parameters(function))),
                    Reason::NamedByOption,
                )
            } else if self.uses_inline && !matches!(declaration.provider, Provider::Library) {
                (Outcome::Inline, Reason::DefinedInline)
            } else if declaration.is_noreturn {
                (Outcome::Abort, Reason::NeverReturns)
            } else if let Some(naming) = self.status_naming(api, function) {
                (naming, Reason::NamesAStatus)
            } else if let Some(value) = preset_result(api, function, status, diagnostics) {
                (Outcome::Return(value), Reason::Preset)
            } else if let Some(&Status { failure: Some(value), authority, .. }) = status {
                (Outcome::Return(value), Reason::Status(authority))
            } else {
                let result = declaration.signature.result;
                if status.is_some() || (!self.trusts_zero && may_be_zero_for_success(result)) {
                    behaviour.undecided = Some(result);
                }
                (self.outcome_for(result), Reason::ResultType)
            };
        if !matches!(behaviour.outcome, Outcome::Inline | Outcome::Abort) {
            self.add_stores(api, function, status.is_some(), &mut behaviour);
        }
        behaviour
    }

    fn outcome_for(&self, result: Type<'a>) -> Outcome<'a> {
        if let Some(target) = result.pointee() {
            return match (target.as_builtin(), target.is_const()) {
                (Some(Builtin::Char), false) => Outcome::AllocatedString,
                _ if is_constant_text(target) => Outcome::EmptyString,
                _ => Outcome::Zero,
            };
        }
        match result.resolved().kind {
            TypeKind::Reference(_) | TypeKind::RvalueReference(_) => Outcome::Abort,
            TypeKind::Record(record) => {
                for member in record.body().map_or(&[][..], |body| body.members) {
                    if let Some(name) = member.name
                        && let Some(value) =
                            self.statuses.of(member.ty).and_then(|status| status.failure)
                        && !member.ty.is_const()
                        && (is_plainly_status(member.ty) || names_a_status_parameter(name))
                    {
                        return Outcome::StructWith { member: name, value };
                    }
                }
                Outcome::Zero
            }
            _ => Outcome::Zero,
        }
    }

    /// Recognises an error-string function by its shape.
    fn status_naming(&self, api: &Api<'a>, function: &ApiFunction<'a>) -> Option<Outcome<'a>> {
        let signature = function.declaration.signature;
        let is_text = |ty: Type<'a>| {
            ty.pointee().is_some_and(|target| {
                target.is_const() && target.as_builtin() == Some(Builtin::Char)
            })
        };
        let first = signature.parameters.first()?.ty;
        let status = first.as_enum()?;
        self.statuses.of(first)?;
        match signature.parameters {
            [_] if is_text(signature.result) => Some(Outcome::StatusName(status)),
            [_, text]
                if signature.result.is_same(first) && text.ty.pointee().is_some_and(is_text) =>
            {
                let members = status.enumerators().iter();
                let by_name = members.clone().find(|member| means_success(member.name));
                let success = by_name.or(members.clone().find(|member| member.value == Some(0)))?;
                Some(Outcome::StoreStatusName {
                    status,
                    success: api.member_value(status, *success),
                })
            }
            _ => None,
        }
    }

    fn add_stores(
        &self,
        api: &Api<'a>,
        function: &ApiFunction<'a>,
        returns_status: bool,
        behaviour: &mut Behaviour<'a>,
    ) {
        let parameters = function.declaration.signature.parameters;
        let by_preset =
            api.settings.preset.and_then(|preset| preset.functions.get(function.name()));
        let count_parameter = by_preset.and_then(|by_preset| by_preset.stores_zero_through);
        for (index, &Parameter { name, ty }) in parameters.iter().enumerate() {
            let Some(target) = ty.pointee().filter(|target| is_writable_scalar(*target)) else {
                continue;
            };
            if count_parameter == Some(index) {
                let value = Value { text: "0", without_headers: Some("0") };
                behaviour.stores.push(Store { parameter: index, value });
                continue;
            }
            // An `int*` is mostly a count or an array, even where `int` is the status.
            let is_named_so = || name.is_some_and(names_a_status_parameter);
            let status = self.statuses.of(target);
            let is_only_way_out = !returns_status
                && index + 1 == parameters.len()
                && matches!(target.kind, TypeKind::Typedef(_));
            match status.map(|status| status.failure) {
                Some(Some(value))
                    if is_plainly_status(target) || is_only_way_out || is_named_so() =>
                {
                    behaviour.stores.push(Store { parameter: index, value });
                }
                _ if returns_status
                    || behaviour.undecided.is_some()
                    || behaviour.reason == Reason::NamedByOption => {}
                Some(None) => behaviour.undecided = Some(target),
                None if !self.trusts_zero
                    && may_be_zero_for_success(target)
                    && (is_named_so() || is_plainly_status(target)) =>
                {
                    behaviour.undecided = Some(target);
                }
                _ => {}
            }
        }
    }
}

/// Whether `ty`, if it is a status type at all, is good for nothing else.
fn is_plainly_status(ty: Type<'_>) -> bool {
    ty.as_enum().is_some() || ty.typedefs().any(|typedef| names_a_status_type(typedef.name.text))
}

fn is_writable_scalar(ty: Type<'_>) -> bool {
    let is_scalar = match ty.resolved().kind {
        // A `char*` is text or bytes.
        TypeKind::Builtin(Builtin::Char | Builtin::SignedChar | Builtin::UnsignedChar) => {
            is_plainly_status(ty)
        }
        TypeKind::Builtin(builtin) => builtin.is_integer(),
        TypeKind::Enum(_) | TypeKind::Opaque(_) => true,
        _ => false,
    };
    is_scalar && !ty.is_const()
}

/// Whether a pointer to `ty` is a string that callers print unchecked.
pub(crate) fn is_constant_text(ty: Type<'_>) -> bool {
    let is_wide = ty.typedefs().any(|typedef| typedef.name.text == "wchar_t");
    ty.is_const()
        && (is_wide
            || matches!(
                ty.as_builtin(),
                Some(Builtin::Char | Builtin::UnsignedChar | Builtin::Wchar)
            ))
}

/// Whether `ty` is an integer that is no truth value, or may be one for all that is known.
fn may_be_zero_for_success(ty: Type<'_>) -> bool {
    match ty.resolved().kind {
        TypeKind::Builtin(builtin) => builtin.is_integer() && !is_boolean(ty),
        TypeKind::Enum(found) => found.enumerators().is_empty(),
        TypeKind::Opaque(_) => true,
        _ => false,
    }
}

/// The names of the parameters that mean the same without the headers.
fn scalar_parameters<'a>(function: &ApiFunction<'a>) -> Vec<&'a str> {
    let parameters = function.declaration.signature.parameters.iter();
    parameters
        .filter(|parameter| parameter.ty.as_builtin().is_some())
        .filter_map(|parameter| parameter.name)
        .collect()
}

/// What the preset has `function` return, unless an option or the header's release rules that out.
fn preset_result<'a>(
    api: &mut Api<'a>,
    function: &ApiFunction<'a>,
    status: Option<&Status<'a>>,
    diagnostics: &mut Diagnostics,
) -> Option<Value<'a>> {
    let expression = api.settings.preset?.functions.get(function.name())?.returns.as_ref()?;
    if status.is_some_and(|status| {
        matches!(status.authority, Authority::Returns | Authority::ReturnValue)
    }) {
        return None;
    }
    let value = api.value(expression, &[]);
    // A header that is not generated yet may still define its macros.
    if value.without_headers.is_some() || (status.is_none() && api.has_missing_includes()) {
        return Some(value);
    }
    if status.is_none()
        && let Some(word) =
            expression.split(' ').find(|word| is_identifier(word) && !api.is_macro(word))
    {
        let message = format!("`{}` returns zero, as `{word}` is not defined", function.name());
        diagnostics.push(
            function
                .declaration
                .name
                .span()
                .warning(message)
                .help("give it a value with --returns"),
        );
    }
    None
}
