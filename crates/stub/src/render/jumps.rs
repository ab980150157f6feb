//! The part of a loader for x86-64 and aarch64 ELF: one jump for each function, through a table.
//!
//! A jump forwards any signature exactly, and costs the compiler almost nothing.

use rocm_gen_api::Api;
use rocm_gen_cfront::types::Signature;
use rocm_gen_parse::c::{Code, Quoted};
use rustc_hash::FxHashMap;

use super::bodies;
use crate::SourcePlan;
use crate::plan::source::Function;

/// Defines each distinct fallback, and returns the number of each function's.
pub(super) fn fallbacks(code: &mut Code, source: &SourcePlan<'_>) -> Vec<usize> {
    let language = source.opening.language;
    let mut numbers = Vec::with_capacity(source.functions.len());
    let mut by_text: FxHashMap<String, usize> = FxHashMap::default();
    for function in &source.functions {
        // The caller removes the arguments, so a fallback need not declare those that it ignores.
        let signature = if function.behaviour.ignores_parameters() {
            function.signature.without_parameters()
        } else {
            Signature { exceptions: None, ..*function.signature }
        };
        let mut statements = Code::default();
        bodies::statements(&mut statements, function, language);
        let next = by_text.len();
        let number =
            *by_text.entry(signature.declaring("", language) + statements.as_str()).or_insert(next);
        if number == next {
            let head = signature.declaring(&format!("rocm_gen_fallback_{number}"), language);
            writeln!(code, "static {head}\n{{\n{}}}\n", statements.as_str());
        }
        numbers.push(number);
    }
    numbers
}

/// Defines each function's symbol as a jump.
pub(super) fn define(code: &mut Code, api: &Api<'_>, source: &SourcePlan<'_>) {
    writeln!(code, "{}", include_str!("loader_jumps.h"));
    code.push("__asm__(ROCM_GEN_BEGIN_JUMPS\n");
    for (index, function) in source.functions.iter().enumerate() {
        let defined = function.link_name.defined_as.unwrap_or_default();
        writeln!(code, "    {}", Quoted(&format!("rocm_gen_jump {index}, {defined}\n")));
    }
    code.push("    ROCM_GEN_END_JUMPS);\n\n");
    for Function { link_name, version_to_bind, .. } in &source.functions {
        if let (Some(defined), Some(symbol), Some(version)) =
            (link_name.defined_as, link_name.text, version_to_bind)
        {
            writeln!(code, "__asm__(\".symver {defined}, {symbol}@{version}\");");
        }
    }
    code.push("#if !defined(__clang__)\n");
    list_for_lto(code, api, source);
    code.push("#endif\n");
}

fn list_for_lto(code: &mut Code, api: &Api<'_>, source: &SourcePlan<'_>) {
    let (prefix, language) = (format!("rocm_gen_{}", api.name), source.opening.language);
    let mut by_type: FxHashMap<String, usize> = FxHashMap::default();
    for (index, function) in source.functions.iter().enumerate() {
        // LTO warns unless the type agrees with the callers'.
        let signature = Signature { exceptions: None, ..*function.signature };
        let next = by_type.len();
        let number = *by_type.entry(signature.declaring_unnamed("", language)).or_insert(next);
        let ty = format!("rocm_gen_type_{number}");
        if number == next {
            writeln!(code, "typedef {};", signature.declaring(&ty, language));
        }
        let symbol = Quoted(function.link_name.defined_as.unwrap_or_default());
        writeln!(
            code,
            r#"ROCM_GEN_LIST({index}, {symbol}, {ty}, "{prefix}_reference_{index}", "{prefix}_jump_{index}")"#
        );
    }
}
