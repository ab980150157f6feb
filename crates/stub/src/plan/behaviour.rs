//! Decides what each function does when there is no real library behind it.

use rocm_gen_api::{Api, Symbol};
use rocm_gen_cfront::types::{Builtin, Enum, Parameter, Signature, Type, TypeKind};
use rocm_gen_cfront::{Arena, InlineDefinition, Provider};
use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::{Diagnostic, Diagnostics};

use super::naming::{
    asks_for_a_failure, means_success, names_a_question, names_a_status_parameter,
    names_a_status_type, names_an_error_object, names_several,
};
use super::status::{Origin, Status, Statuses, Value, is_boolean, is_negative};

/// What a function does with nothing behind it.
#[derive(Clone)]
pub(crate) struct Behaviour<'a> {
    /// What it first hands back through its parameters.
    pub stores: Vec<Store<'a>>,
    pub outcome: Outcome<'a>,
    /// What a loader returns instead if the library is there, and only lacks this function.
    pub if_lacking: Option<&'a Value<'a>>,
    pub reason: Reason,
    /// Whether it fails by a negative integer or a null pointer, after which callers read `errno`.
    pub sets_errno: bool,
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
    /// Returns the name of the status that is its one parameter.
    StatusName(&'a Enum<'a>),
    /// Stores that name through its second parameter. It succeeds if the status has one.
    StoreStatusName {
        status: &'a Enum<'a>,
        success: &'a Value<'a>,
        failure: &'a Value<'a>,
    },
    /// Runs statements of the preset.
    Run(&'a str),
    /// Runs the header's own inline definition.
    Inline(&'a InlineDefinition<'a>),
    Abort,
}

/// Why a function does what it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    NamedByOption,
    Status(Origin),
    Preset,
    NeverReturns,
    DefinedInline,
    NamesAStatus,
    AsksAQuestion,
    ResultType,
}

impl<'a> Behaviour<'a> {
    /// The parameters that it writes through.
    pub fn written_parameters(&self) -> Vec<usize> {
        let mut written: Vec<usize> = self.stores.iter().map(|store| store.parameter).collect();
        if let Outcome::StoreStatusName { .. } = self.outcome {
            written.push(1);
        }
        written
    }

    /// Whether it uses no parameter, so that functions of any signature can share it.
    pub fn ignores_parameters(&self) -> bool {
        let is_fixed = match self.outcome {
            Outcome::Return(_) => self.reason != Reason::NamedByOption,
            Outcome::StatusName(_)
            | Outcome::StoreStatusName { .. }
            | Outcome::Inline(_)
            | Outcome::Run(_) => false,
            _ => true,
        };
        is_fixed && self.stores.is_empty()
    }

    /// The like for an older version, which may have other parameters. `failure` suits its result.
    pub fn without_parameters(&self, failure: Option<Value<'a>>) -> Self {
        let outcome = match self.outcome {
            Outcome::StoreStatusName { .. } | Outcome::Inline(_) | Outcome::Run(_) => {
                failure.map_or(Outcome::Abort, Outcome::Return)
            }
            Outcome::StatusName(_) => Outcome::EmptyString,
            outcome => outcome,
        };
        Self { stores: Vec::new(), outcome, ..*self }
    }
}

pub(crate) struct Planner<'p, 'a> {
    api: &'p Api<'a>,
    arena: &'a Arena,
    pub statuses: Statuses<'a>,
    /// The member of the main status type that says so.
    not_supported: Option<&'a Value<'a>>,
    /// Whether an integer that is no status may be zero, since it is known how the API fails.
    trusts_zero: bool,
    /// Whether a function's inline definition can serve, as it does in a stub.
    uses_inline: bool,
}

impl<'p, 'a> Planner<'p, 'a> {
    pub fn new(api: &'p Api<'a>, uses_inline: bool, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let trusts_zero = api.given.status_type.is_some() || api.preset.is_some();
        let statuses = Statuses::new(api, arena)?;
        let not_supported = statuses
            .main
            .and_then(|main| main.not_supported(arena))
            .map(|value| &*arena.keep(value));
        Ok(Self { api, arena, statuses, not_supported, trusts_zero, uses_inline })
    }

    pub fn plan(
        &self,
        function: &Symbol<'a>,
        signature: &Signature<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Behaviour<'a> {
        let result = signature.result;
        let status = self.statuses.of(result);
        let (outcome, reason) = self.outcome(function, signature, status, diagnostics);
        let sets_errno = match outcome {
            _ if reason == Reason::Preset => false,
            Outcome::Zero => result.pointee().is_some(),
            Outcome::Return(Value { text: "NULL" | "nullptr", .. }) => true,
            Outcome::Return(Value { literal: Some(literal), .. }) => {
                is_negative(literal) || (result.pointee().is_some() && literal == "0")
            }
            _ => false,
        };
        let may_succeed = status.is_some()
            || points_to_error(result)
            || (!self.trusts_zero && may_be_zero_for_success(result));
        let mut behaviour = Behaviour {
            stores: Vec::new(),
            outcome,
            // The preset's value says that there is no GPU.
            if_lacking: if reason == Reason::Status(Origin::Preset) {
                self.not_supported
            } else {
                None
            },
            reason,
            sets_errno,
            undecided: if reason == Reason::ResultType && may_succeed {
                Some(result)
            } else {
                None
            },
            is_always_defined: reason == Reason::NamedByOption
                || status.is_some_and(|status| status.is_main),
        };
        if !matches!(outcome, Outcome::Inline(_) | Outcome::Run(_) | Outcome::Abort) {
            self.add_stores(function.name, signature.parameters, status.is_some(), &mut behaviour);
        }
        behaviour
    }

    /// The first of these that applies decides. `docs/stub.md` has them in the same order.
    fn outcome(
        &self,
        function: &Symbol<'a>,
        signature: &Signature<'a>,
        status: Option<Status<'a>>,
        diagnostics: &mut Diagnostics,
    ) -> (Outcome<'a>, Reason) {
        if let Some(&expression) = self.api.given.function_results.get(function.name) {
            return (Outcome::Return(expression.into()), Reason::NamedByOption);
        }
        if self.uses_inline
            && let Provider::LibraryAndInline(inline) | Provider::LibraryAndGnuInline(inline) =
                function.provider
        {
            return (Outcome::Inline(inline), Reason::DefinedInline);
        }
        if function.is_noreturn {
            return (Outcome::Abort, Reason::NeverReturns);
        }
        let by_preset = preset_result(self.api, function, status, diagnostics);
        let failure = status.and_then(|status| status.failure);
        if let Some(naming) = self.status_naming(signature, by_preset.or(failure)) {
            return (naming, Reason::NamesAStatus);
        }
        if let Some(body) =
            self.api.given.preset_answers.get(function.name).and_then(|answer| answer.body)
        {
            return (Outcome::Run(body), Reason::Preset);
        }
        match (by_preset, status.zip(failure)) {
            (Some(value), _) => (Outcome::Return(value), Reason::Preset),
            _ if is_plain_integer(signature.result) && asks_for_a_failure(function.name) => {
                (Outcome::Return(Value::YES), Reason::AsksAQuestion)
            }
            (None, Some(_)) if answers_yes_or_no(function, signature) => {
                (Outcome::Zero, Reason::AsksAQuestion)
            }
            (None, Some((status, value))) => {
                (Outcome::Return(value), Reason::Status(status.origin))
            }
            (None, None) => (self.outcome_for(signature.result), Reason::ResultType),
        }
    }

    fn outcome_for(&self, result: Type<'a>) -> Outcome<'a> {
        if result.pointee().is_some_and(is_constant_text) {
            return Outcome::EmptyString;
        }
        match result.resolved().kind {
            TypeKind::Reference(_) | TypeKind::RvalueReference(_) => Outcome::Abort,
            TypeKind::Record(_) => {
                for member in result.members() {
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
    fn status_naming(
        &self,
        signature: &Signature<'a>,
        failure: Option<Value<'a>>,
    ) -> Option<Outcome<'a>> {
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
                let by_name = members.clone().position(|member| means_success(member.name));
                let success =
                    by_name.or(members.clone().position(|member| member.value == Some(0)))?;
                Some(Outcome::StoreStatusName {
                    status,
                    success: self.arena.keep(Value::of_member(status, success, self.arena)),
                    failure: self.arena.keep(failure?),
                })
            }
            _ => None,
        }
    }

    fn add_stores(
        &self,
        function: &str,
        parameters: &[Parameter<'a>],
        returns_status: bool,
        behaviour: &mut Behaviour<'a>,
    ) {
        let by_preset =
            self.api.given.preset_answers.get(function).map_or(&[][..], |answer| &answer.stores);
        for (index, &Parameter { name, ty }) in parameters.iter().enumerate() {
            let Some(target) = ty.pointee().filter(|target| is_writable_scalar(*target)) else {
                continue;
            };
            if let Some(&(_, value)) = by_preset.iter().find(|(parameter, _)| *parameter == index) {
                behaviour.stores.push(Store { parameter: index, value: value.into() });
                continue;
            }
            // An integer is mostly a count or an array, even one of the status's type.
            let status = self.statuses.of(target);
            let is_status_enum = target.as_enum().is_some()
                && status.is_some_and(|status| !status.is_doubtful || !returns_status)
                && !name.is_some_and(names_several);
            if !is_status_enum && !name.is_some_and(names_a_status_parameter) {
                continue;
            }
            let may_succeed =
                status.is_some() || (!self.trusts_zero && may_be_zero_for_success(target));
            let mut failure = status.and_then(|status| status.failure);
            if !may_succeed && !returns_status && is_plain_integer(target) && !is_boolean(target) {
                // Nothing else tells the caller, so the integer is taken to hold the API's status.
                failure = self.statuses.main.and_then(|main| main.failure?.as_number());
            }
            if let Some(value) = failure {
                behaviour.stores.push(Store { parameter: index, value });
            } else if may_succeed && !returns_status && behaviour.reason != Reason::NamedByOption {
                behaviour.undecided.get_or_insert(target);
            }
        }
    }
}

/// Whether it is like `int xy_is_open(xy_file*)`, where any failing value would say yes.
fn answers_yes_or_no(function: &Symbol<'_>, signature: &Signature<'_>) -> bool {
    let hands_back =
        |parameter: &Parameter<'_>| parameter.ty.pointee().is_some_and(is_writable_scalar);
    is_plain_integer(signature.result)
        && names_a_question(function.name)
        && !signature.parameters.iter().any(hands_back)
}

fn is_plain_integer(ty: Type<'_>) -> bool {
    ty.as_builtin().is_some_and(Builtin::is_integer) && !is_plainly_status(ty)
}

/// Whether `ty` points to what describes a failure, so that null means success.
fn points_to_error(ty: Type<'_>) -> bool {
    let Some(target) = ty.pointee() else { return false };
    let mut names: Vec<&str> =
        ty.typedefs().chain(target.typedefs()).map(|typedef| typedef.name.text).collect();
    match target.resolved().kind {
        TypeKind::Record(record) => names.extend(record.name.tag),
        TypeKind::Opaque(name) => names.push(name),
        _ => {}
    }
    names.into_iter().any(names_an_error_object)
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

/// What the preset has `function` return, unless an option or the header's release rules that out.
fn preset_result<'a>(
    api: &Api<'a>,
    function: &Symbol<'a>,
    status: Option<Status<'a>>,
    diagnostics: &mut Diagnostics,
) -> Option<Value<'a>> {
    let expression = api.given.preset_answers.get(function.name)?.returns?;
    if status.is_some_and(|status| matches!(status.origin, Origin::Returns | Origin::ReturnValue)) {
        return None;
    }

    // A header that is not generated yet may still define its macros.
    if expression.literal.is_some() || (status.is_none() && !api.headers.missing.is_empty()) {
        return Some(expression.into());
    }
    if status.is_none()
        && let Some(word) = expression
            .text
            .split(' ')
            .find(|word| is_identifier(word) && !api.headers.macros.contains(word))
    {
        let message = format!("`{}` returns zero, as `{word}` is not defined", function.name);
        diagnostics.push(function.place.warning(message).help("give it a value with --returns"));
    }
    None
}
