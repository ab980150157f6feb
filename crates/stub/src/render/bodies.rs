//! The statements by which a function fails, and the helpers that they call.

use rocm_gen_api::{Api, Value};
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Builtin, Enum, Parameter, Signature, Type, TypeKind};
use rocm_gen_parse::c::{Code, is_identifier};

use super::names::NameFunction;
use crate::Definitions;
use crate::plan::behaviour::{Behaviour, Outcome, Reason};
use crate::plan::status::Authority;

/// Writes bodies for one source.
pub(super) struct Bodies<'r, 'a> {
    pub api: &'r Api<'a>,
    pub language: Language,
    /// Whether the source includes the headers, and so may use their names.
    pub has_headers: bool,
    /// The enums whose members some body names.
    named_enums: Vec<&'a Enum<'a>>,
    main_status: Option<&'a Enum<'a>>,
    needs_stdlib: bool,
}

impl<'r, 'a> Bodies<'r, 'a> {
    pub fn new(
        api: &'r Api<'a>,
        definitions: &Definitions<'a>,
        language: Language,
        has_headers: bool,
    ) -> Self {
        let main_status = definitions.main_status.and_then(|status| status.ty.as_enum());
        let mut bodies = Self {
            api,
            language,
            has_headers,
            named_enums: Vec::new(),
            main_status,
            needs_stdlib: false,
        };
        for definition in &definitions.functions {
            match definition.behaviour.outcome {
                Outcome::StatusName(status) | Outcome::StoreStatusName { status, .. }
                    if !bodies.named_enums.iter().any(|known| known.is_same(status)) =>
                {
                    bodies.named_enums.push(status);
                }
                Outcome::Abort | Outcome::AllocatedString => bodies.needs_stdlib = true,
                _ => {}
            }
        }
        bodies.needs_stdlib |=
            definitions.older_versions.iter().any(|older| matches!(older.outcome, Outcome::Abort));
        bodies
    }

    /// Writes what the bodies need before them.
    pub fn helpers(&self, code: &mut Code, definitions: &Definitions<'a>) {
        // A user's expression may count on these.
        let is_users =
            |reason| matches!(reason, Reason::NamedByOption | Reason::Status(Authority::Returns));
        let uses_unknown_names = self.has_headers
            && definitions.functions.iter().any(|definition| {
                let Behaviour { outcome, reason, .. } = definition.behaviour;
                is_users(reason)
                    && matches!(outcome, Outcome::Return(Value { without_headers: None, .. }))
            });
        if uses_unknown_names {
            code.push("#include <stddef.h>\n#include <stdio.h>\n");
        }
        if self.needs_stdlib || uses_unknown_names {
            code.push("#include <stdlib.h>\n\n");
        }
        for (index, &definition) in self.named_enums.iter().enumerate() {
            let function = NameFunction {
                name: &format!("rocm_gen_name_{index}"),
                parameter_type: "long long",
                definition,
                is_status: self.main_status.is_some_and(|main| main.is_same(definition)),
                has_headers: self.has_headers,
            };
            function.write(code, self.api);
        }
    }

    /// `value` as an expression of type `ty`.
    pub fn value(&self, value: Value<'a>, ty: Type<'a>) -> String {
        let text =
            if self.has_headers { value.text } else { value.without_headers.unwrap_or(value.text) };
        // C++ turns no integer into an enum by itself.
        let is_member = text.split("::").all(is_identifier) && !self.api.is_macro(text);
        if ty.as_enum().is_some() && !is_member {
            format!("({})({text})", ty.unqualified().spelling(self.language))
        } else {
            text.to_owned()
        }
    }

    /// The statements of a function of type `signature`, in which each parameter has a name.
    pub fn statements(&self, behaviour: &Behaviour<'a>, signature: &Signature<'a>) -> String {
        let mut code = Code::default();
        for store in &behaviour.stores {
            let Parameter { name, ty } = signature.parameters[store.parameter];
            let (name, target) = (name.unwrap_or_default(), ty.pointee().unwrap_or(ty));
            writeln!(
                code,
                "    if({name})\n        *{name} = {};",
                self.value(store.value, target)
            );
        }
        let result = signature.result;
        let parameter = |index: usize| signature.parameters[index].name.unwrap_or_default();
        match behaviour.outcome {
            Outcome::Return(value) if result.is_void() => {
                writeln!(code, "    (void)({});", self.value(value, result))
            }
            Outcome::Return(value) => writeln!(code, "    return {};", self.value(value, result)),
            Outcome::Zero | Outcome::Inline => self.return_zero(&mut code, result),
            Outcome::StructWith { member, value } => {
                self.return_struct(&mut code, result, member, value)
            }
            Outcome::EmptyString => self.return_empty_string(&mut code, result),
            Outcome::AllocatedString => code.push("    return (char*)calloc(1, 1);\n"),
            Outcome::StatusName(status) => {
                writeln!(code, "    return {};", self.name_of(status, parameter(0)))
            }
            Outcome::StoreStatusName { status, success } => {
                let (text, name) = (parameter(1), self.name_of(status, parameter(0)));
                writeln!(code, "    if({text})\n        *{text} = {name};");
                writeln!(code, "    return {};", self.value(success, result));
            }
            Outcome::Abort => code.push("    abort();\n"),
        }
        code.finish()
    }

    fn name_of(&self, status: &Enum<'a>, parameter: &str) -> String {
        let index = self.named_enums.iter().position(|known| known.is_same(status)).unwrap_or(0);
        format!("rocm_gen_name_{index}((long long){parameter})")
    }

    fn return_zero(&self, code: &mut Code, result: Type<'a>) {
        match result.resolved().kind {
            TypeKind::Builtin(Builtin::Void) => {}
            // g++ makes no vector from empty braces.
            kind if self.language == Language::Cxx && !matches!(kind, TypeKind::Vector(_)) => {
                code.push("    return {};\n")
            }
            TypeKind::Builtin(_)
            | TypeKind::Complex(_)
            | TypeKind::Enum(_)
            | TypeKind::Pointer(_) => code.push("    return 0;\n"),
            _ => {
                writeln!(
                    code,
                    "    static {};",
                    result.unqualified().declaring("rocm_gen_zero", self.language)
                );
                code.push("    return rocm_gen_zero;\n");
            }
        }
    }

    fn return_struct(&self, code: &mut Code, result: Type<'a>, member: &str, value: Value<'a>) {
        let ty = result.unqualified().spelling(self.language);
        let member_type = match result.resolved().kind {
            TypeKind::Record(record) => record
                .body()
                .and_then(|body| body.members.iter().find(|found| found.name == Some(member))),
            _ => None,
        };
        let value = self.value(value, member_type.map_or(result, |member| member.ty));
        let initial = if self.language == Language::Cxx { " = {}" } else { "" };
        write!(
            code,
            "    static const {ty} rocm_gen_zero{initial};
    {ty} rocm_gen_result = rocm_gen_zero;
    rocm_gen_result.{member} = {value};
    return rocm_gen_result;
"
        );
    }

    fn return_empty_string(&self, code: &mut Code, result: Type<'a>) {
        match result.pointee() {
            Some(letter) if letter.as_builtin() != Some(Builtin::Char) => {
                writeln!(
                    code,
                    "    static {}[1] = {{0}};",
                    letter.declaring("rocm_gen_empty", self.language)
                );
                code.push("    return rocm_gen_empty;\n");
            }
            _ => code.push("    return \"\";\n"),
        }
    }
}

/// Whether the statements of `behaviour` use no parameter, so that any signature can share them.
pub(super) fn ignores_parameters(behaviour: &Behaviour<'_>) -> bool {
    let is_fixed = match behaviour.outcome {
        Outcome::Return(_) => behaviour.reason != Reason::NamedByOption,
        Outcome::StatusName(_) | Outcome::StoreStatusName { .. } | Outcome::Inline => false,
        _ => true,
    };
    is_fixed && behaviour.stores.is_empty()
}

/// `signature` without its parameters, for statements that use none.
pub(super) fn without_parameters(signature: Signature<'_>) -> Signature<'_> {
    let result = signature.result.unqualified();
    Signature {
        result,
        parameters: &[],
        is_variadic: false,
        has_empty_list: false,
        exceptions: None,
        ..signature
    }
}
