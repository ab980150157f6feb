//! The statements by which a function fails, and the helpers that they call.

use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Builtin, Type, TypeKind};
use rocm_gen_parse::c::{Code, Quoted};

use super::names::name_function;
use crate::SourcePlan;
use crate::plan::behaviour::{Behaviour, Outcome};
use crate::plan::source::Function;

/// Writes what the bodies of `source` need before them.
pub(super) fn helpers(code: &mut Code, source: &SourcePlan<'_>) {
    if source.has_users_names {
        code.push("#include <stddef.h>\n#include <stdio.h>\n");
    }
    let any = |test: fn(&Behaviour<'_>) -> bool| {
        source.functions.iter().any(|function| test(&function.behaviour))
    };
    if any(|behaviour| behaviour.sets_errno) {
        code.push("#include <errno.h>\n");
    }
    if any(|behaviour| matches!(behaviour.outcome, Outcome::Run(_))) {
        code.push("#include <string.h>\n");
    }
    if source.has_users_names
        || any(|behaviour| matches!(behaviour.outcome, Outcome::Abort | Outcome::Run(_)))
    {
        code.push("#include <stdlib.h>\n\n");
    }
    for (index, table) in source.name_tables.iter().enumerate() {
        let mut unknown = Quoted(table.unknown).to_string();
        // Such a function tells by this text's address that a code has no name.
        if any(|behaviour| matches!(behaviour.outcome, Outcome::StoreStatusName { .. })) {
            writeln!(code, "static const char rocm_gen_unknown_{index}[] = {unknown};");
            unknown = format!("rocm_gen_unknown_{index}");
        }
        name_function(code, &format!("rocm_gen_name_{index}"), "long long", table, &unknown);
    }
}

/// `statements` without their line breaks.
pub(super) fn on_one_line(statements: &Code) -> String {
    statements.as_str().lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Writes what `function` does with no library behind it.
pub(super) fn statements(code: &mut Code, function: &Function<'_>, language: Language) {
    let Function { signature, behaviour, name_table, .. } = function;
    let parameter = |index: usize| signature.parameters[index].name.unwrap_or_default();
    for store in &behaviour.stores {
        let name = parameter(store.parameter);
        writeln!(code, "    if({name})\n        *{name} = {};", store.value.text);
    }
    if behaviour.sets_errno {
        code.push("    errno = ENOSYS;\n");
    }
    let status_name = || format!("rocm_gen_name_{name_table}((long long){})", parameter(0));
    let result = signature.result;
    match behaviour.outcome {
        Outcome::Return(value) if result.is_void() => writeln!(code, "    (void)({});", value.text),
        Outcome::Return(value) => writeln!(code, "    return {};", value.text),
        Outcome::Zero | Outcome::Inline(_) => return_zero(code, result, language),
        Outcome::StructWith { member, value } => {
            let ty = result.unqualified().spelling(language);
            let initial = if language == Language::Cxx { " = {}" } else { "" };
            writeln!(code, "    static const {ty} rocm_gen_zero{initial};");
            writeln!(code, "    {ty} rocm_gen_result = rocm_gen_zero;");
            writeln!(
                code,
                "    rocm_gen_result.{member} = {};\n    return rocm_gen_result;",
                value.text
            );
        }
        Outcome::EmptyString => return_empty_string(code, result, language),
        Outcome::Run(body) => {
            writeln!(code, "    {}", body.replace("$result", &result.spelling(language)))
        }
        Outcome::StatusName(_) => writeln!(code, "    return {};", status_name()),
        Outcome::StoreStatusName { success, failure, .. } => {
            let text = parameter(1);
            writeln!(code, "    if({text})\n        *{text} = {};", status_name());
            let (name, success, failure) = (status_name(), success.text, failure.text);
            writeln!(
                code,
                "    return {name} != rocm_gen_unknown_{name_table} ? {success} : {failure};"
            );
        }
        Outcome::Abort => code.push("    abort();\n"),
    }
}

fn return_zero(code: &mut Code, result: Type<'_>, language: Language) {
    match result.resolved().kind {
        TypeKind::Builtin(Builtin::Void) => {}
        // g++ makes no vector from empty braces.
        kind if language == Language::Cxx && !matches!(kind, TypeKind::Vector(_)) => {
            code.push("    return {};\n")
        }
        TypeKind::Builtin(_) | TypeKind::Complex(_) | TypeKind::Enum(_) | TypeKind::Pointer(_) => {
            code.push("    return 0;\n");
        }
        _ => {
            writeln!(
                code,
                "    static {};",
                result.unqualified().declaring("rocm_gen_zero", language)
            );
            code.push("    return rocm_gen_zero;\n");
        }
    }
}

fn return_empty_string(code: &mut Code, result: Type<'_>, language: Language) {
    match result.pointee() {
        Some(letter) if letter.as_builtin() != Some(Builtin::Char) => {
            writeln!(
                code,
                "    static {}[1] = {{0}};",
                letter.declaring("rocm_gen_empty", language)
            );
            code.push("    return rocm_gen_empty;\n");
        }
        _ => code.push("    return \"\";\n"),
    }
}
