//! The source of a library that has the API's symbols and none of its work.

use rocm_gen_api::Api;
use rocm_gen_cfront::types::{Signature, TypeKind};
use rocm_gen_cfront::{Language, Provider};
use rocm_gen_parse::c::{Code, Quoted};
use rustc_hash::FxHashMap;

use super::bodies::{Bodies, ignores_parameters, without_parameters};
use super::source::{
    Block, {self},
};
use super::variables;
use crate::plan::behaviour::{Behaviour, Outcome};
use crate::plan::definitions::Definition;
use crate::{Definitions, Form};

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

/// One function as it is written.
struct Written<'d, 'a> {
    definition: &'d Definition<'a>,
    name: &'a str,
    signature: Signature<'a>,
    block: Block,
    /// Its place among the distinct bodies.
    body: usize,
}

/// Statements, and the functions that have them.
struct Body<'a> {
    statements: String,
    /// The type of a function that all of them could be aliases of.
    shared_as: Option<Signature<'a>>,
    users: usize,
}

impl Body<'_> {
    fn is_shared(&self) -> bool {
        self.shared_as.is_some() && self.users >= FEWEST_TO_SHARE
    }
}

/// Renders the stub. With `announces`, its first call says on stderr that it is one.
pub fn stub<'a>(
    api: &Api<'a>,
    definitions: &Definitions<'a>,
    form: &Form<'a>,
    announces: bool,
) -> String {
    let mut code =
        source::open(api, "A stub of the API: programs link and start, and calls report failure.");
    // Some headers leave visibility to the compiler's default, which builds often turn off.
    code.push("#if defined(__GNUC__)\n#pragma GCC visibility push(default)\n#endif\n\n");
    match &form.lowered {
        Some(lowered) => write!(code, "{EXPORT_MACRO}{}", lowered.structs),
        None => source::include_api(&mut code, api, form.language),
    }
    let bodies = Bodies::new(api, definitions, form.language, form.lowered.is_none());
    bodies.helpers(&mut code, definitions);
    let announces = announces && !definitions.functions.is_empty();
    if announces {
        announcer(&mut code, &api.name);
    }

    let (functions, distinct) = arrange(&bodies, definitions, form, announces);
    for (index, body) in distinct.iter().enumerate().filter(|(_, body)| body.is_shared()) {
        shared_body(&mut code, &bodies, body, index);
    }
    for block in Block::ALL {
        if functions.iter().any(|function| function.block == block) {
            block.open(&mut code);
            for function in functions.iter().filter(|function| function.block == block) {
                define(&mut code, &bodies, function, &distinct[function.body]);
            }
            block.close(&mut code);
        }
    }
    variables::define(&mut code, &bodies, definitions, form);
    symbol_versions(&mut code, &bodies, definitions, &functions);
    code.push("#if defined(__GNUC__)\n#pragma GCC visibility pop\n#endif\n");
    code.finish()
}

/// Gives each function its name, type and block, and finds the bodies that they have in common.
fn arrange<'d, 'a>(
    bodies: &Bodies<'_, 'a>,
    definitions: &'d Definitions<'a>,
    form: &Form<'a>,
    announces: bool,
) -> (Vec<Written<'d, 'a>>, Vec<Body<'a>>) {
    let (api, language) = (bodies.api, form.language);
    let mut functions: Vec<Written<'d, 'a>> = Vec::with_capacity(definitions.functions.len());
    let mut distinct: Vec<Body<'a>> = Vec::new();
    let mut by_text: FxHashMap<String, usize> = FxHashMap::default();
    for (index, definition) in definitions.functions.iter().enumerate() {
        let Definition { function, behaviour, .. } = definition;
        let (name, signature, block) = match &form.lowered {
            Some(lowered) => (
                function.defined_symbol().unwrap_or_default(),
                lowered.signatures[index],
                Block::without_headers(language),
            ),
            None => (
                function.name(),
                source::declared_signature(function, api),
                Block::of(function, api, language),
            ),
        };
        let is_shareable = !announces && can_be_alias(definition, &signature);
        let body = match functions.last() {
            Some(previous)
                if is_shareable
                    && distinct[previous.body].shared_as.is_some()
                    && returns_alike(previous.definition, definition) =>
            {
                previous.body
            }
            _ => {
                let signature = source::with_names(signature, api, language);
                let mut statements = bodies.statements(behaviour, &signature);
                if announces {
                    statements.insert_str(
                        0,
                        &format!("    rocm_gen_announce({});\n", Quoted(function.name())),
                    );
                }
                let mut body = distinct.len();
                let mut shared_as = None;
                if is_shareable {
                    shared_as = Some(without_parameters(signature));
                    body = *by_text
                        .entry(signature.result.unqualified().spelling(language) + &statements)
                        .or_insert(body);
                }
                if body == distinct.len() {
                    distinct.push(Body { statements, shared_as, users: 0 });
                }
                body
            }
        };
        distinct[body].users += 1;
        functions.push(Written { definition, name, signature, block, body });
    }
    (functions, distinct)
}

/// Whether both plainly return one value, as most neighbours do. That spares writing the body again.
fn returns_alike<'a>(first: &Definition<'a>, second: &Definition<'a>) -> bool {
    let result = |definition: &Definition<'a>| definition.function.declaration.signature.result;
    match (first.behaviour.outcome, second.behaviour.outcome) {
        (Outcome::Return(ours), Outcome::Return(theirs)) => {
            ours == theirs && result(first).is_same(result(second))
        }
        _ => false,
    }
}

fn can_be_alias(definition: &Definition<'_>, signature: &Signature<'_>) -> bool {
    let declaration = &definition.function.declaration;
    let result = signature.result.resolved().kind;
    matches!(result, TypeKind::Builtin(_) | TypeKind::Enum(_) | TypeKind::Pointer(_))
        && ignores_parameters(&definition.behaviour)
        && signature.convention.is_none()
        && !declaration.is_noreturn
        && declaration.linkage.version.is_none()
        && matches!(declaration.provider, Provider::Library)
}

/// Defines the macro that stands for a body: an alias where the linker has those, else a copy.
fn shared_body<'a>(code: &mut Code, bodies: &Bodies<'_, 'a>, body: &Body<'a>, index: usize) {
    let Some(signature) = &body.shared_as else { return };
    let name = format!("rocm_gen_{}_body_{index}", bodies.api.name);
    let head = signature.declaring(&name, bodies.language);
    let statements = &body.statements;
    let one_line = statements.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    write!(
        code,
        r#"#if defined(__GNUC__) && defined(__ELF__) && !defined(__HIP_DEVICE_COMPILE__)
static {head} __asm__("{name}") __attribute__((used));
static {head}
{{
{statements}}}
#define ROCM_GEN_BODY_{index} __attribute__((alias("{name}")));
#else
#define ROCM_GEN_BODY_{index} {{ {one_line} }}
#endif

"#
    );
}

fn define<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    function: &Written<'_, 'a>,
    body: &Body<'a>,
) {
    let Written { definition, name, .. } = function;
    let language = bodies.language;
    if !bodies.has_headers {
        code.push("ROCM_GEN_EXPORT ");
    }
    if body.is_shared() && language == Language::Cxx {
        code.push(&function.signature.declaring_unnamed(name));
        writeln!(code, " ROCM_GEN_BODY_{}", function.body);
        return;
    }
    let signature = source::with_names(function.signature, bodies.api, language);
    if !bodies.has_headers {
        code.push(&signature.declaring(name, language));
    } else if define_inline(code, bodies, &Written { signature, ..*function }) {
        return;
    } else {
        source::definition_head(code, &definition.function, &signature, language);
    }
    if body.is_shared() {
        writeln!(code, " ROCM_GEN_BODY_{}", function.body);
    } else {
        writeln!(code, "\n{{\n{}}}\n", body.statements);
    }
}

/// Makes the header's inline definition the library's. False if the function needs another body.
fn define_inline<'a>(code: &mut Code, bodies: &Bodies<'_, 'a>, function: &Written<'_, 'a>) -> bool {
    let Written { definition, name, signature, block, .. } = function;
    match definition.function.declaration.provider {
        Provider::LibraryAndGnuInline(inline)
            if matches!(definition.behaviour.outcome, Outcome::Inline) =>
        {
            let signature = Signature { exceptions: signature.exceptions, ..*inline.signature };
            source::definition_head(code, &definition.function, &signature, bodies.language);
            writeln!(code, "\n{}\n", inline.body);
        }
        Provider::LibraryAndInline => keep_c99_inline(code, name, signature, *block),
        _ => return false,
    }
    true
}

/// C99 allows no second definition, so this has the compiler emit the header's.
pub(super) fn keep_c99_inline(
    code: &mut Code,
    name: &str,
    signature: &Signature<'_>,
    block: Block,
) {
    match block {
        Block::Global => writeln!(code, "extern {};\n", signature.declaring(name, Language::C)),
        Block::ExternC => {
            let pointer =
                signature.declaring(&format!("(*const rocm_gen_keep_{name})"), Language::Cxx);
            writeln!(
                code,
                "#if defined(__GNUC__)\n__attribute__((used))\n#endif\nstatic {pointer} = &{name};\n"
            );
        }
        Block::CBesideCxx => {
            let (head, arguments) =
                (signature.declaring(name, Language::Cxx), source::arguments(signature));
            writeln!(code, "{head}\n{{\n    return ::{name}({arguments});\n}}\n");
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

/// Binds the versions that the header names, and defines those that the real library has kept.
fn symbol_versions<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    definitions: &Definitions<'a>,
    functions: &[Written<'_, 'a>],
) {
    for Written { definition, name, .. } in functions {
        if let Some(named) = definition.function.declaration.linkage.version
            && !bodies.has_headers
        {
            writeln!(code, "__asm__(\".symver {name}, {}@{}\");\n", named.symbol, named.version);
        }
    }
    if definitions.older_versions.is_empty() {
        return;
    }
    code.push(
        "/* Programs that were linked against earlier releases ask for these. Each directive stands inside
   its function, where LTO neither parts the two nor lets ld mistake it for the current version. */
",
    );
    for (index, older) in definitions.older_versions.iter().enumerate() {
        let Written { definition, signature, .. } = &functions[older.definition];
        let signature = &source::with_names(*signature, bodies.api, bodies.language);
        let name = format!("rocm_gen_{}_older_{index}", bodies.api.name);
        let symbol = definition.function.symbol.unwrap_or_default();
        // An older version may take other parameters, so none is touched.
        let behaviour = Behaviour {
            stores: Vec::new(),
            outcome: older.outcome,
            ..definition.behaviour.clone()
        };
        let head = Signature { exceptions: None, ..*signature }.declaring(&name, bodies.language);
        let statements = bodies.statements(&behaviour, signature);
        let version = &older.version;
        write!(
            code,
            r#"{head} __asm__("{name}") __attribute__((used));
{head}
{{
    __asm__(".symver {name}, {symbol}@{version}");
{statements}}}

"#
        );
    }
}
