//! The operators by which an `#if` asks what the compiler can do, such as `__has_attribute`.
//!
//! No compiler lists its answers, so these are GCC 12's and a recent Clang's.

use rocm_gen_parse::c::{Macros, Token, is_keyword};

/// The answer of `operator` about `operand`.
pub(crate) fn holds(operator: &str, operand: &[Token<'_>], macros: &Macros<'_>) -> bool {
    let Some(name) = operand.last() else { return false };
    let is_for_clang = operand[0].is("clang") || operand[0].is("_Clang");
    let word = name.text.trim_matches('_');
    match operator {
        "__has_attribute" | "__has_c_attribute" | "__has_cpp_attribute" => {
            if is_for_clang || is_clang_attribute(word) {
                macros.is_clang()
            } else if is_gcc_attribute(word) {
                !macros.is_clang()
            } else {
                is_common_attribute(word)
            }
        }
        "__has_builtin" => name.text.starts_with("__builtin_"),
        "__has_feature" | "__has_extension" => {
            let is_of_language = word.starts_with(if macros.is_c { "c_" } else { "cxx_" });
            is_of_language || word.starts_with("attribute_") || word == "nullability"
        }
        "__has_declspec_attribute" => macros.is_defined("_WIN32"),
        "__has_warning" => true,
        "__is_identifier" => !name.text.starts_with('_') && !is_keyword(name.text),
        _ => false,
    }
}

#[rustfmt::skip]
fn is_common_attribute(name: &str) -> bool {
    matches!(
        name,
        "alias" | "aligned" | "alloc_align" | "alloc_size" | "always_inline" | "artificial"
        | "assume_aligned" | "cdecl" | "cleanup" | "cold" | "const" | "constructor" | "deprecated"
        | "destructor" | "error" | "fallthrough" | "fastcall" | "flatten" | "format" | "format_arg"
        | "gnu_inline" | "hot" | "ifunc" | "leaf" | "likely" | "malloc" | "may_alias"
        | "maybe_unused" | "mode" | "ms_abi" | "ms_struct" | "no_instrument_function"
        | "no_sanitize" | "no_sanitize_address" | "no_unique_address" | "nodiscard" | "noinline"
        | "nonnull" | "noreturn" | "nothrow" | "packed" | "pure" | "regparm" | "returns_nonnull"
        | "returns_twice" | "section" | "sentinel" | "stdcall" | "sysv_abi" | "target"
        | "tls_model" | "transparent_union" | "unavailable" | "unlikely" | "unused" | "used"
        | "vector_size" | "visibility" | "warn_unused_result" | "warning" | "weak" | "weakref"
    )
}

#[rustfmt::skip]
fn is_gcc_attribute(name: &str) -> bool {
    matches!(
        name,
        "access" | "copy" | "designated_init" | "externally_visible" | "gcc_struct" | "noclone"
        | "noipa" | "nonstring" | "noplt" | "optimize" | "symver"
    )
}

#[rustfmt::skip]
fn is_clang_attribute(name: &str) -> bool {
    matches!(
        name,
        "analyzer_noreturn" | "annotate" | "availability" | "diagnose_if" | "enable_if"
        | "enum_extensibility" | "ext_vector_type" | "flag_enum" | "nodebug" | "noescape"
        | "overloadable" | "vectorcall"
    )
}
