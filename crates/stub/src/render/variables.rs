//! A stub's variables. Each is weak, so that a hand-written definition wins.

use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Builtin, Type, TypeKind};
use rocm_gen_parse::c::Code;

use super::opening;
use crate::plan::source::Variable;

const MACROS: &str = "#if defined(_WIN32)
#define ROCM_GEN_WEAK __declspec(selectany)
#else
#define ROCM_GEN_WEAK __attribute__((weak))
#endif
#if defined(_MSC_VER)
#define ROCM_GEN_THREAD __declspec(thread)
#else
#define ROCM_GEN_THREAD __thread
#endif

";

pub(super) fn define(code: &mut Code, variables: &[Variable<'_>], language: Language) {
    if !variables.is_empty() {
        code.push(MACROS);
    }
    opening::in_blocks(
        code,
        variables,
        |variable| variable.head.block,
        |code, _, variable| {
            let Variable { head, ty, is_thread_local, .. } = variable;
            let export = opening::export(head);
            // Without `extern`, C++ would keep a constant to this file.
            let storage = if language == Language::Cxx && ty.is_const() { "extern " } else { "" };
            let thread = if *is_thread_local { "ROCM_GEN_THREAD " } else { "" };
            let declaration = ty.declaring(head.name, language) + &opening::label(head);
            let value = initial_value(variable, language);
            writeln!(code, "{export}ROCM_GEN_WEAK {storage}{thread}{declaration} = {value};\n");
        },
    );
}

fn initial_value<'a>(variable: &Variable<'a>, language: Language) -> &'a str {
    let is_letter =
        |letter: Type<'_>| letter.is_const() && letter.as_builtin() == Some(Builtin::Char);
    match (variable.failure, variable.ty.resolved().kind) {
        (Some(failure), _) => failure,
        _ if variable.ty.pointee().is_some_and(is_letter) => "\"\"",
        _ if language == Language::Cxx => "{}",
        (_, TypeKind::Builtin(_) | TypeKind::Enum(_) | TypeKind::Pointer(_)) => "0",
        _ => "{0}",
    }
}
