//! The source of a library that opens the real one at first use, and forwards each call to it.

use rocm_gen_parse::c::Quoted;

use super::{fallback, frame};
use crate::Definitions;
use crate::library::c_symbol;

const SYSTEM_HEADERS: &str = "#if defined(_WIN32)
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <dlfcn.h>
#endif

";

/// Renders the loader, which opens the first of `libraries` that it can.
pub fn loader(definitions: &Definitions<'_>, libraries: &[String]) -> String {
    let api = definitions.api;
    let headers = [&fallback::HEADERS[..], &["atomic"]].concat();
    let mut code = frame::open(
        api,
        "Opens the real library at first use, and forwards every call to it.",
        &headers,
    );
    code.push(SYSTEM_HEADERS);
    frame::include_api(&mut code, api);

    let names: Vec<_> = libraries.iter().map(|name| Quoted(name).to_string()).collect();
    let runtime = format!(
        "const char* const library_names[] = {{{}}};\n\n{}\n",
        names.join(", "),
        include_str!("loader_runtime.inc").trim_end()
    );
    fallback::helpers(&mut code, definitions, &(runtime + "\n"));
    write!(
        code,
        r#"// Why the library cannot be opened, or else why this thread's latest call that could not be
// forwarded was not. Null if neither is so.
extern "C"
#if defined(_WIN32)
    __declspec(dllexport)
#else
    __attribute__((visibility("default")))
#endif
    const char* {}_loader_error(void)
{{
    return rocm_gen::explain();
}}

"#,
        api.settings.name
    );
    fallback::define_all(&mut code, definitions, true, |code, function, parameters| {
        let (symbol, pointer) = (Quoted(c_symbol(function)), frame::pointer_type(function));
        let keyword = if function.is_noreturn { "" } else { "return " };
        write!(
            code,
            "    static std::atomic<void*> rocm_gen_slot(nullptr);
    if(void* rocm_gen_target = rocm_gen::target(rocm_gen_slot, {symbol}))
    {{
        using rocm_gen_pointer = {pointer};
        {keyword}reinterpret_cast<rocm_gen_pointer>(rocm_gen_target)({});
    }}
",
            parameters.names.join(", ")
        );
    });
    code.finish()
}
