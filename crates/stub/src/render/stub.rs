//! The source of a library that has the API's functions and none of its work.

use rocm_gen_parse::c::Quoted;

use super::{fallback, frame};
use crate::Definitions;

/// Renders the stub. With `announces`, its first call says on stderr that it is one.
pub fn stub(definitions: &Definitions<'_>, announces: bool) -> String {
    let api = definitions.api;
    let headers: Vec<_> =
        fallback::HEADERS.into_iter().chain(announces.then_some("atomic")).collect();
    let mut code = frame::open(
        api,
        "A stub of the API: programs link and start, and calls report failure.",
        &headers,
    );
    // Some headers leave visibility to the compiler's default, which builds often turn off.
    code.push("#if defined(__GNUC__)\n#pragma GCC visibility push(default)\n#endif\n");
    frame::include_api(&mut code, api);
    let announces = announces && definitions.count() > 0;
    fallback::helpers(
        &mut code,
        definitions,
        &if announces { announcer(&api.settings.name) } else { String::new() },
    );
    fallback::define_all(&mut code, definitions, false, |code, function, _| {
        if announces {
            writeln!(code, "    rocm_gen::announce({});", Quoted(function.name.text));
        }
    });
    code.push("\n#if defined(__GNUC__)\n#pragma GCC visibility pop\n#endif\n");
    code.finish()
}

fn announcer(name: &str) -> String {
    format!(
        r#"void announce(const char* function)
{{
    static std::atomic<bool> announced(false);
    if(!announced.exchange(true))
    {{
        fprintf(stderr, "{name}: %s was called, but this library is only a stub\n", function);
    }}
}}

"#
    )
}
