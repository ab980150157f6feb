//! The source of a library that has the API's symbols and none of its work.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Signature, TypeKind};
use rocm_gen_parse::c::{Code, Quoted};
use rustc_hash::FxHashMap;

use super::{bodies, opening, variables};
use crate::SourcePlan;
use crate::plan::source::{Body, Function};

/// A compiler spends about a millisecond on each function, and next to nothing on an alias. Below
/// this many, the saving is not worth that the functions have one address.
const FEWEST_TO_SHARE: usize = 48;

const EXPORT_MACRO: &str = r#"#if defined(_WIN32)
#define ROCM_GEN_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define ROCM_GEN_EXPORT __attribute__((visibility("default")))
#else
#define ROCM_GEN_EXPORT
#endif

"#;

/// Statements that use no parameter, and how many functions have them.
struct CommonBody<'a> {
    statements: Code,
    /// The type of a function that all of them could be aliases of.
    signature: Signature<'a>,
    users: usize,
}

/// Renders the stub. With `announces`, its first call says on stderr that it is one.
pub fn stub(api: &Api<'_>, source: &SourcePlan<'_>, announces: bool) -> String {
    let language = source.opening.language;
    let mut code = opening::banner(
        api,
        "A stub of the API: programs link and start, and calls report failure.",
    );
    // Some headers leave visibility to the compiler's default, which builds often turn off.
    code.push("#if defined(__GNUC__)\n#pragma GCC visibility push(default)\n#endif\n\n");
    opening::types(&mut code, api, &source.opening);
    if source.opening.builtin_types.is_some() {
        code.push(EXPORT_MACRO);
    }
    bodies::helpers(&mut code, source);
    let announces = announces && !source.functions.is_empty();
    if announces {
        announcer(&mut code, &api.name);
    }

    let shared = if announces { Vec::new() } else { share_bodies(&mut code, api, source) };
    opening::in_blocks(
        &mut code,
        &source.functions,
        |function| function.head.block,
        |code, index, function| match shared.get(index) {
            Some(Some(body)) => define_as_shared(code, function, *body, language),
            _ => define(code, function, announces, language),
        },
    );
    variables::define(&mut code, &source.variables, language);
    code.push("#if defined(__GNUC__)\n#pragma GCC visibility pop\n#endif\n");
    code.finish()
}

/// Defines each body that enough functions have, and returns the number of each function's, if any.
fn share_bodies(code: &mut Code, api: &Api<'_>, source: &SourcePlan<'_>) -> Vec<Option<usize>> {
    let language = source.opening.language;
    let mut common: Vec<CommonBody<'_>> = Vec::new();
    let mut by_text: FxHashMap<String, usize> = FxHashMap::default();
    let mut numbers = Vec::with_capacity(source.functions.len());
    let mut key = Code::default();
    for function in &source.functions {
        if !can_be_alias(function) {
            numbers.push(None);
            continue;
        }
        let signature = function.signature.without_parameters();
        key.clear();
        key.push(&signature.result.spelling(language));
        bodies::statements(&mut key, function, language);
        let number = by_text.get(key.as_str()).copied().unwrap_or(common.len());
        if number == common.len() {
            by_text.insert(key.as_str().to_owned(), number);
            let mut statements = Code::default();
            bodies::statements(&mut statements, function, language);
            common.push(CommonBody { statements, signature, users: 0 });
        }
        common[number].users += 1;
        numbers.push(Some(number));
    }
    for (number, body) in common.iter().enumerate() {
        if body.users >= FEWEST_TO_SHARE {
            shared_body(code, &api.name, body, number, language);
        }
    }
    for number in &mut numbers {
        number.take_if(|number| common[*number].users < FEWEST_TO_SHARE);
    }
    numbers
}

fn can_be_alias(function: &Function<'_>) -> bool {
    let result = function.signature.result.resolved().kind;
    matches!(result, TypeKind::Builtin(_) | TypeKind::Enum(_) | TypeKind::Pointer(_))
        && function.body == Body::Own
        && function.behaviour.ignores_parameters()
        && function.signature.convention.is_none()
        && !function.is_noreturn
        && function.head.label.is_none()
        && function.link_name.version.is_none()
}

/// Defines the macro that stands for a body: an alias where the linker has those, else a copy.
fn shared_body(
    code: &mut Code,
    api_name: &str,
    body: &CommonBody<'_>,
    number: usize,
    language: Language,
) {
    let name = format!("rocm_gen_{api_name}_body_{number}");
    let head = body.signature.declaring(&name, language);
    let (statements, one_line) = (body.statements.as_str(), bodies::on_one_line(&body.statements));
    write!(
        code,
        r#"#if defined(__GNUC__) && defined(__ELF__) && !defined(__HIP_DEVICE_COMPILE__)
static {head} __asm__("{name}") __attribute__((used));
static {head}
{{
{statements}}}
#define ROCM_GEN_BODY_{number} __attribute__((alias("{name}")));
#else
#define ROCM_GEN_BODY_{number} {{ {one_line} }}
#endif

"#
    );
}

fn define_as_shared(code: &mut Code, function: &Function<'_>, body: usize, language: Language) {
    let Function { head, signature, .. } = function;
    if language == Language::C {
        opening::definition_head(code, head, signature, language);
    } else {
        code.push(opening::export(head));
        code.push(&signature.declaring_unnamed(head.name, language));
    }
    writeln!(code, " ROCM_GEN_BODY_{body}");
}

fn define(code: &mut Code, function: &Function<'_>, announces: bool, language: Language) {
    let Function { head, signature, .. } = function;
    match function.body {
        Body::Emitted => opening::emit_inline(code, head.name, signature, language),
        Body::Repeated(body) => {
            opening::definition_head(code, head, signature, language);
            writeln!(code, "\n{body}\n");
        }
        Body::Own => {
            opening::open_definition(code, function, language);
            if announces {
                writeln!(code, "    rocm_gen_announce({});", Quoted(function.name));
            }
            bodies::statements(code, function, language);
            code.push("}\n\n");
        }
    }
}

fn announcer(code: &mut Code, name: &str) {
    write!(
        code,
        r#"#include <stdio.h>
#if defined(_MSC_VER)
#include <intrin.h>
#define ROCM_GEN_EXCHANGE(flag) _InterlockedExchange(flag, 1)
#else
#define ROCM_GEN_EXCHANGE(flag) __atomic_exchange_n(flag, 1, __ATOMIC_RELAXED)
#endif

static void rocm_gen_announce(const char* function)
{{
    static long announced;
    if(!ROCM_GEN_EXCHANGE(&announced))
        fprintf(stderr, "{name}: %s was called, but this library is only a stub\n", function);
}}

"#
    );
}
