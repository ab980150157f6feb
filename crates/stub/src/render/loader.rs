//! The source of a library that opens the real one at first use, and forwards each call to it.

use rocm_gen_api::Api;
use rocm_gen_cfront::Provider;
use rocm_gen_cfront::types::Signature;
use rocm_gen_parse::c::{Code, Quoted};

use super::bodies::Bodies;
use super::jumps::{
    Entry, {self},
};
use super::source::{
    Block, {self},
};
use super::stub::keep_c99_inline;
use crate::{Definitions, Form};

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
pub fn loader<'a>(
    api: &Api<'a>,
    definitions: &Definitions<'a>,
    form: &Form<'a>,
    options: &LoaderOptions<'_>,
) -> String {
    let (name, language) = (&api.name, form.language);
    let mut code =
        source::open(api, "Opens the real library at first use, and forwards every call to it.");
    let visibility = if options.is_private { PRIVATE } else { PUBLIC };
    writeln!(
        code,
        "{CHOICE_OF_METHOD}\n{visibility}#define ROCM_GEN_NAME(word) rocm_gen_{name}_##word\n"
    );
    include_if_needed(&mut code, api, form, options);

    let for_jumps = Bodies::new(api, definitions, language, form.lowered.is_none());
    let for_wrappers = Bodies::new(api, definitions, language, form.can_include);
    code.push("#ifdef ROCM_GEN_JUMPS\n");
    for_jumps.helpers(&mut code, definitions);
    code.push("#else\n");
    for_wrappers.helpers(&mut code, definitions);
    code.push("#endif\n\n");

    let c_block = Block::without_headers(language);
    c_block.open(&mut code);
    writeln!(code, "{}", include_str!("loader_system.h"));
    let entries = jumps::entries(&for_jumps, definitions, form);
    table(&mut code, &for_jumps, &entries);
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
    jumps::define(&mut code, &for_jumps, &entries);
    code.push("#endif\n\n");
    c_block.close(&mut code);

    code.push("#ifndef ROCM_GEN_JUMPS\n");
    wrappers(&mut code, &for_wrappers, definitions, form, options);
    code.push("#endif\n");
    code.finish()
}

/// Jumps need the headers only where a fallback does. Wrappers have them wherever they can.
fn include_if_needed<'a>(
    code: &mut Code,
    api: &Api<'a>,
    form: &Form<'a>,
    options: &LoaderOptions<'_>,
) {
    let mut included = Code::default();
    if !options.is_private {
        included.push("#if defined(__GNUC__)\n#pragma GCC visibility push(default)\n#endif\n");
    }
    source::include_api(&mut included, api, form.language);
    if !options.is_private {
        included.push("#if defined(__GNUC__)\n#pragma GCC visibility pop\n#endif\n");
    }
    match &form.lowered {
        None => code.push(included.as_str()),
        Some(lowered) if form.can_include => {
            writeln!(
                code,
                "#ifdef ROCM_GEN_JUMPS\n{}#else\n{}#endif",
                lowered.structs,
                included.as_str()
            );
        }
        Some(lowered) => code.push(&lowered.structs),
    }
    code.push("\n");
}

fn table<'a>(code: &mut Code, bodies: &Bodies<'_, 'a>, entries: &[Entry<'_, 'a>]) {
    code.push("#ifdef ROCM_GEN_JUMPS\n");
    let fallbacks = jumps::fallbacks(code, bodies, entries);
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
    for (entry, fallback) in entries.iter().zip(fallbacks) {
        let version = entry.version.map_or("0".to_owned(), |version| Quoted(version).to_string());
        writeln!(code, "    ROCM_GEN_ENTRY({}, {version}, {fallback}),", Quoted(entry.symbol));
    }
    code.push("};\n\n");
}

fn wrappers<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    definitions: &Definitions<'a>,
    form: &Form<'a>,
    options: &LoaderOptions<'_>,
) {
    let (api, language) = (bodies.api, form.language);
    code.push(
        "static rocm_gen_code rocm_gen_target(int index)
{
    rocm_gen_function* const function = &ROCM_GEN_NAME(functions)[index];
    const rocm_gen_code bound = ROCM_GEN_LOAD(rocm_gen_code, &function->target);
    return bound != NULL ? bound : ROCM_GEN_NAME(resolve)(function);
}

",
    );
    for block in Block::ALL {
        let mut text = Code::default();
        for (index, definition) in definitions.functions.iter().enumerate() {
            let function = &definition.function;
            let (name, signature, own_block) = match &form.lowered {
                Some(lowered) if !form.can_include => (
                    function.defined_symbol().unwrap_or_default(),
                    lowered.signatures[index],
                    Block::without_headers(language),
                ),
                _ => (
                    function.name(),
                    source::declared_signature(function, api),
                    Block::of(function, api, language),
                ),
            };
            if own_block != block {
                continue;
            }
            let signature = source::with_names(signature, api, language);
            if signature.is_variadic {
                writeln!(
                    text,
                    "/* {name} is left out: no wrapper can pass on variable arguments. */\n"
                );
            } else if form.can_include
                && block != Block::CBesideCxx
                && matches!(function.declaration.provider, Provider::LibraryAndInline)
            {
                keep_c99_inline(&mut text, name, &signature, block);
            } else {
                let fallback = bodies.statements(&definition.behaviour, &signature);
                // Inside the wrapper, a parameter's name might hide a type.
                let plain = Signature { exceptions: None, ..signature };
                writeln!(
                    text,
                    "typedef {};",
                    plain.declaring(&format!("rocm_gen_type_{index}"), language)
                );
                if form.can_include {
                    source::definition_head(&mut text, function, &signature, language);
                } else {
                    write!(text, "ROCM_GEN_EXPORT {}", signature.declaring(name, language));
                }
                wrapper_body(
                    &mut text,
                    &signature,
                    index,
                    &fallback,
                    function.declaration.is_noreturn,
                );
            }
        }
        if !text.as_str().is_empty() {
            block.open(code);
            code.push(text.as_str());
            block.close(code);
        }
    }
    if options.is_private {
        hide_wrappers(code, definitions);
    }
}

fn wrapper_body(
    code: &mut Code,
    signature: &Signature<'_>,
    index: usize,
    fallback: &str,
    is_noreturn: bool,
) {
    let call =
        format!("((rocm_gen_type_{index}*)rocm_gen_found)({})", source::arguments(signature));
    let forwarding = if is_noreturn {
        format!("{call};")
    } else if signature.result.is_void() {
        format!("{call};\n        return;")
    } else {
        format!("return {call};")
    };
    writeln!(
        code,
        "
{{
    const rocm_gen_code rocm_gen_found = rocm_gen_target({index});
    if(rocm_gen_found)
    {{
        {forwarding}
    }}
{fallback}}}
"
    );
}

/// The header's export macro outweighs any pragma or attribute here, but not the assembler.
fn hide_wrappers(code: &mut Code, definitions: &Definitions<'_>) {
    code.push("#if defined(__ELF__) && !defined(__HIP_DEVICE_COMPILE__)\n");
    for function in definitions.functions.iter().map(|definition| &definition.function) {
        if !function.declaration.signature.is_variadic {
            writeln!(
                code,
                "__asm__(ROCM_GEN_VISIBILITY({}));",
                Quoted(function.defined_symbol().unwrap_or_default())
            );
        }
    }
    code.push("#endif\n");
}
