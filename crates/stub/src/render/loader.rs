//! The source of a library that opens the real one at first use, and forwards each call to it.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::Signature;
use rocm_gen_parse::c::{Code, Quoted};

use super::{bodies, jumps, opening};
use crate::SourcePlan;
use crate::plan::source::{Body, Function};

/// What only a loader needs to be told.
pub struct LoaderOptions<'o> {
    /// The names of the real library, in the order in which they are tried.
    pub libraries: &'o [String],
    /// Whether its symbols stay inside the library or program that it is linked into.
    pub is_private: bool,
}

const CHOICE_OF_METHOD: &str = r#"/* Where it can, each function is a jump. Elsewhere, or with -DROCM_GEN_PORTABLE, it is a wrapper. */
#if defined(__GNUC__) && defined(__ELF__) && defined(__LP64__) \
    && (defined(__x86_64__) || defined(__aarch64__)) \
    && !defined(__HIP_DEVICE_COMPILE__) && !defined(ROCM_GEN_PORTABLE)
#define ROCM_GEN_JUMPS
#endif

/* ThreadSanitizer cannot see a jump read its entry, so there each call is resolved anew. */
#if defined(__SANITIZE_THREAD__)
#define ROCM_GEN_BINDS 0
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define ROCM_GEN_BINDS 0
#endif
#endif
#ifndef ROCM_GEN_BINDS
#define ROCM_GEN_BINDS 1
#endif

#if defined(_WIN32)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#define ROCM_GEN_HIDDEN
#else
#define ROCM_GEN_HIDDEN __attribute__((used, visibility("hidden")))
#endif

/* Optimising the code that runs once would take a third of this file's time to compile. */
#if defined(__clang__)
#define ROCM_GEN_RARE __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define ROCM_GEN_RARE __attribute__((optimize("O0")))
#else
#define ROCM_GEN_RARE
#endif
"#;

const PUBLIC: &str = r#"#define ROCM_GEN_VISIBILITY(symbol) ""
#if defined(_WIN32)
#define ROCM_GEN_EXPORT __declspec(dllexport)
#else
#define ROCM_GEN_EXPORT __attribute__((visibility("default")))
#endif
"#;

const PRIVATE: &str = r#"#define ROCM_GEN_VISIBILITY(symbol) ".hidden " symbol "\n"
#if defined(_WIN32)
#define ROCM_GEN_EXPORT
#else
#define ROCM_GEN_EXPORT __attribute__((visibility("hidden")))
#endif
"#;

/// Renders the loader.
pub fn loader(api: &Api<'_>, source: &SourcePlan<'_>, options: &LoaderOptions<'_>) -> String {
    let name = &api.name;
    let mut code =
        opening::banner(api, "Opens the real library at first use, and forwards every call to it.");
    let visibility = if options.is_private { PRIVATE } else { PUBLIC };
    writeln!(
        code,
        "{CHOICE_OF_METHOD}\n{visibility}#define ROCM_GEN_NAME(word) rocm_gen_{name}_##word\n"
    );
    if !options.is_private {
        code.push("#if defined(__GNUC__)\n#pragma GCC visibility push(default)\n#endif\n");
    }
    opening::types(&mut code, api, &source.opening);
    if !options.is_private {
        code.push("#if defined(__GNUC__)\n#pragma GCC visibility pop\n#endif\n\n");
    }
    bodies::helpers(&mut code, source);

    code.push("#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    writeln!(code, "{}", include_str!("loader_system.h"));
    table(&mut code, source);
    let libraries: Vec<String> =
        options.libraries.iter().map(|name| Quoted(name).to_string()).collect();
    writeln!(
        code,
        "static const char* const rocm_gen_libraries[] = {{{}, NULL}};\n",
        libraries.join(", ")
    );
    write!(
        code,
        "{}
/* Why the library cannot be opened, or else why this thread's latest call that could not be
   forwarded was not. Null if neither is so. */
ROCM_GEN_EXPORT const char* {name}_loader_error(void);
ROCM_GEN_EXPORT ROCM_GEN_RARE const char* {name}_loader_error(void)
{{
    const int error_number = errno;
    const char* const explanation = rocm_gen_explain();
    errno = error_number;
    return explanation;
}}

#ifdef ROCM_GEN_JUMPS
",
        include_str!("loader_binding.h")
    );
    jumps::define(&mut code, api, source);
    code.push("#endif\n\n#ifdef __cplusplus\n}\n#endif\n\n#ifndef ROCM_GEN_JUMPS\n");
    wrappers(&mut code, source, options);
    code.push("#endif\n");
    code.finish()
}

fn table(code: &mut Code, source: &SourcePlan<'_>) {
    code.push("#ifdef ROCM_GEN_JUMPS\n");
    let fallbacks = jumps::fallbacks(code, source);
    code.push(
        r#"__attribute__((visibility("hidden"))) void ROCM_GEN_NAME(bind)(void);
#define ROCM_GEN_ENTRY(symbol, version, number) \
    {ROCM_GEN_NAME(bind), symbol, version, (rocm_gen_code)rocm_gen_fallback_##number}
#else
#define ROCM_GEN_ENTRY(symbol, version, number) {NULL, symbol, version, NULL}
#endif

ROCM_GEN_HIDDEN rocm_gen_function ROCM_GEN_NAME(functions)[] = {
"#,
    );
    for (Function { link_name, .. }, fallback) in source.functions.iter().zip(fallbacks) {
        let version =
            link_name.version.map_or("0".to_owned(), |version| Quoted(version).to_string());
        writeln!(
            code,
            "    ROCM_GEN_ENTRY({}, {version}, {fallback}),",
            Quoted(link_name.text.unwrap_or_default())
        );
    }
    code.push("};\n\n");
}

fn wrappers(code: &mut Code, source: &SourcePlan<'_>, options: &LoaderOptions<'_>) {
    let language = source.opening.language;
    code.push(
        "static rocm_gen_code rocm_gen_target(int index)
{
    rocm_gen_function* const function = &ROCM_GEN_NAME(functions)[index];
    const rocm_gen_code bound = ROCM_GEN_LOAD(rocm_gen_code, &function->target);
    return bound != NULL ? bound : ROCM_GEN_NAME(resolve)(function);
}

",
    );
    opening::in_blocks(
        code,
        &source.functions,
        |function| function.head.block,
        |code, index, function| {
            if function.signature.is_variadic {
                writeln!(
                    code,
                    "/* {} is left out: no wrapper can pass on variable arguments. */\n",
                    function.name
                );
            } else if function.body == Body::Emitted {
                opening::emit_inline(code, function.head.name, function.signature, language);
            } else {
                wrapper(code, function, index, language);
            }
        },
    );
    // The header's export macro outweighs any pragma or attribute here, but not the assembler.
    if options.is_private {
        code.push("#if defined(__ELF__) && !defined(__HIP_DEVICE_COMPILE__)\n");
        for function in source.functions.iter().filter(|function| !function.signature.is_variadic) {
            writeln!(
                code,
                "__asm__(ROCM_GEN_VISIBILITY({}));",
                Quoted(function.link_name.defined_as.unwrap_or_default())
            );
        }
        code.push("#endif\n");
    }
}

fn wrapper(code: &mut Code, function: &Function<'_>, index: usize, language: Language) {
    // Inside the wrapper, a parameter's name might hide a type.
    let signature = Signature { exceptions: None, ..*function.signature };
    writeln!(code, "typedef {};", signature.declaring(&format!("rocm_gen_type_{index}"), language));
    opening::open_definition(code, function, language);
    let arguments: Vec<&str> =
        signature.parameters.iter().filter_map(|parameter| parameter.name).collect();
    let call = format!("((rocm_gen_type_{index}*)rocm_gen_found)({})", arguments.join(", "));
    let forwarding = if function.is_noreturn {
        format!("{call};")
    } else if signature.result.is_void() {
        format!("{call};\n        return;")
    } else {
        format!("return {call};")
    };
    writeln!(code, "    const rocm_gen_code rocm_gen_found = rocm_gen_target({index});");
    writeln!(code, "    if(rocm_gen_found)\n    {{\n        {forwarding}\n    }}");
    bodies::statements(code, function, language);
    code.push("}\n\n");
}
