//! The source of a library that opens the real one at first use, and forwards each call to it.
//!
//! It starts with the API's part, which has three lines for each function. The rest is the same for every
//! API, and is the C in the files beside this one.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Builtin, Signature, Type};
use rocm_gen_parse::c::{Code, Quoted, is_identifier};
use rustc_hash::FxHashMap;

use super::{bodies, opening};
use crate::SourcePlan;
use crate::plan::behaviour::Outcome;
use crate::plan::source::Function;
use crate::word_lists::{LOADER_FUNCTIONS, REGISTRATIONS};

/// What only a loader needs to be told.
pub struct LoaderOptions<'o> {
    /// The names of the real library, in the order in which they are tried.
    pub libraries: &'o [String],
    /// Whether its symbols stay inside the library or program that it is linked into.
    pub is_private: bool,
}

const CHOICE_OF_METHOD: &str = r"
/* On x86-64 and aarch64 ELF, each function is a jump. Elsewhere it is a wrapper. */
#if !(defined(__GNUC__) && defined(__ELF__) && defined(__LP64__)) || defined(ROCM_GEN_PORTABLE) \
    || !(defined(__x86_64__) || defined(__aarch64__)) || defined(__HIP_DEVICE_COMPILE__)
";

const COMMON_PART: &str = concat!(
    "/* ---- From here on, this text is the same for every API. ---- */\n\n",
    "#if !defined(__HIP_DEVICE_COMPILE__)\n",
    include_str!("basics.h"),
    "\n#if defined(_WIN32)\n",
    include_str!("windows.h"),
    "#else\n",
    include_str!("posix.h"),
    "#endif\n\n",
    include_str!("binding.h"),
    "\n#ifdef ROCM_GEN_JUMPS\n",
    include_str!("jumps.h"),
    "#else\n",
    include_str!("wrappers.h"),
    "#endif\n\n",
    include_str!("ending.h"),
    "#endif\n",
);

/// Renders the loader.
pub fn loader(api: &Api<'_>, source: &SourcePlan<'_>, options: &LoaderOptions<'_>) -> String {
    let mut code =
        opening::banner(api, "Opens the real library at first use, and forwards every call to it.");
    settings(&mut code, api, source, options);
    opening::types(&mut code, api, &source.opening);
    bodies::helpers(&mut code, source);

    code.push("/* What a call does where the library, or that function of it, is absent. */\n");
    let fallbacks = fallbacks(&mut code, source);
    code.push(CHOICE_OF_METHOD);
    wrappers(&mut code, source, &fallbacks);
    code.push("#else\n");
    jumps(&mut code, source, &fallbacks);
    list_for_lto(&mut code, api, source, options);
    code.push("#endif\n\n");

    other_names(&mut code, source);
    code.push(COMMON_PART);
    code.finish()
}

fn other_names(code: &mut Code, source: &SourcePlan<'_>) {
    code.push("/* Those that stand for a symbol with another name, or with a version. */\n");
    code.push("#define ROCM_GEN_OTHER_NAMES(STANDS_FOR)");
    let mut bindings = Code::default();
    for function in &source.functions {
        let (name, symbol) = (row_name(function), function.link_name.text.unwrap_or_default());
        if name != symbol || function.link_name.version.is_some() {
            let version = function
                .link_name
                .version
                .map_or("NULL".to_owned(), |version| Quoted(version).to_string());
            write!(code, " \\\n    STANDS_FOR({name}, {}, {version})", Quoted(symbol));
        }
        if let Some(version) = function.version_to_bind {
            write!(
                bindings,
                " \\\n    __asm__({});",
                Quoted(&format!(".symver {name}, {symbol}@{version}"))
            );
        }
    }
    writeln!(code, "\n#define ROCM_GEN_BIND_VERSIONS{}\n", bindings.as_str());
}

fn settings(code: &mut Code, api: &Api<'_>, source: &SourcePlan<'_>, options: &LoaderOptions<'_>) {
    let name = &api.name;
    let libraries: Vec<String> =
        options.libraries.iter().map(|name| Quoted(name).to_string()).collect();
    writeln!(code, "#define ROCM_GEN_LIBRARIES {}", libraries.join(", "));
    for word in LOADER_FUNCTIONS {
        writeln!(code, "#define ROCM_GEN_{} {name}_loader_{word}", word.to_uppercase());
    }
    writeln!(code, "#define ROCM_GEN_NAME(word) rocm_gen_{name}_##word");
    writeln!(code, "#define ROCM_GEN_PREFIX \"rocm_gen_{name}_\"");
    writeln!(code, "#define ROCM_GEN_IS_PRIVATE {}", u8::from(options.is_private));
    writeln!(code, "#define ROCM_GEN_HAS_HEADER {}", u8::from(source.opening.prelude.is_some()));
    let mut names = source.functions.iter().map(|function| function.name);
    writeln!(
        code,
        "#define ROCM_GEN_FIRST_NAME {}",
        Quoted(names.clone().next().unwrap_or_default())
    );
    let registration = names.find(|name| REGISTRATIONS.contains(name)).unwrap_or_default();
    writeln!(code, "#define ROCM_GEN_REGISTRATION {}", Quoted(registration));
    let sonames: Vec<&str> =
        options.libraries.iter().map(|path| path.rsplit('/').next().unwrap_or(path)).collect();
    let note = serde_json::json!([{"feature": name, "priority": "recommended", "soname": sonames}]);
    writeln!(code, "#define ROCM_GEN_NOTE {}\n", Quoted(&note.to_string()));
}

/// Defines each distinct fallback on one line, and returns each function's row in their table.
fn fallbacks(code: &mut Code, source: &SourcePlan<'_>) -> Vec<usize> {
    let language = source.opening.language;
    let mut rows = Vec::with_capacity(source.functions.len());
    let mut defined = Numbering::default();
    let mut distinct_rows = Numbering::default();
    let mut table = Code::default();
    for function in &source.functions {
        let without_library = define_fallback(code, function, language, &mut defined);
        let mut without_function = without_library;
        if let Some(value) = function.behaviour.if_lacking {
            let mut lacking = function.clone();
            lacking.behaviour.outcome = Outcome::Return(*value);
            without_function = define_fallback(code, &lacking, language, &mut defined);
        }
        let text = format!(" ROCM_GEN_FALLBACK({without_library}, {without_function})");
        rows.push(distinct_rows.number(text, |text, _| table.push(text)));
    }
    writeln!(code, "#define ROCM_GEN_FALLBACKS{}", table.as_str());
    rows
}

fn define_fallback(
    code: &mut Code,
    function: &Function<'_>,
    language: Language,
    defined: &mut Numbering,
) -> usize {
    // The caller removes the arguments, so a fallback need not declare those that it ignores.
    let signature =
        if function.behaviour.ignores_parameters() && function.signature.convention.is_none() {
            function.signature.without_parameters()
        } else {
            Signature { exceptions: None, ..*function.signature }
        };
    let mut statements = Code::default();
    bodies::statements(&mut statements, function, language);
    defined.number(signature.declaring("", language) + statements.as_str(), |_, number| {
        let head = signature.declaring(&format!("rocm_gen_fallback_{number}"), language);
        writeln!(code, "static {head} {{ {} }}", bodies::on_one_line(&statements));
    })
}

/// Gives equal texts the same number.
#[derive(Default)]
struct Numbering(FxHashMap<String, usize>);

impl Numbering {
    fn number(&mut self, text: String, if_new: impl FnOnce(&str, usize)) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert_with_key(|text| {
            if_new(text, next);
            next
        })
    }
}

/// The name that the loader defines. One that MSVC has mangled comes from the header's declaration.
fn row_name<'a>(function: &Function<'a>) -> &'a str {
    function.link_name.defined_as.filter(|name| is_identifier(name)).unwrap_or(function.name)
}

fn wrappers(code: &mut Code, source: &SourcePlan<'_>, fallbacks: &[usize]) {
    let mut rows = Code::default();
    for (function, &fallback) in source.functions.iter().zip(fallbacks) {
        write_row(&mut rows, code, function, fallback, source.opening.language);
    }
    code.push("/* Each function: its result, its name, its parameters, its arguments, and its fallback. */\n");
    writeln!(code, "#define ROCM_GEN_WRAPPERS(RETURNS, VOID, VARIADIC){}", rows.as_str());
}

fn jumps(code: &mut Code, source: &SourcePlan<'_>, fallbacks: &[usize]) {
    code.push("/* Each function, and its fallback. */\n#define ROCM_GEN_JUMPS");
    for (function, fallback) in source.functions.iter().zip(fallbacks) {
        write!(code, " \\\n    \"rocm_gen_jump {}, {fallback}\\n\"", row_name(function));
    }
    code.push("\n");
}

/// Macros would make these lines shorter, and take longer to compile than all else in the file.
fn list_for_lto(
    code: &mut Code,
    api: &Api<'_>,
    source: &SourcePlan<'_>,
    options: &LoaderOptions<'_>,
) {
    let (prefix, language) = (format!("rocm_gen_{}", api.name), source.opening.language);
    let visibility = if options.is_private { "hidden" } else { "default" };
    write!(
        code,
        r#"
/* Under LTO, GCC lists in an archive's index only what is defined in C. An alias of a weak reference
   counts as that, yet is never emitted. Clang reads the assembly itself. */
#if !defined(__clang__)
#pragma GCC visibility push({visibility})
#pragma GCC diagnostic push
#ifdef __cplusplus
extern "C" {{
#else
#pragma GCC diagnostic ignored "-Wstrict-prototypes"
#endif
"#
    );
    // LTO warns unless the result agrees with the callers'. With no prototype, it compares no more.
    let any_parameters = if language == Language::C { "()" } else { "(...)" };
    let mut types = Numbering::default();
    for (index, function) in source.functions.iter().enumerate() {
        let result = function.signature.result.unqualified();
        let number = types.number(result.spelling(language), |_, number| {
            let declarator = format!("rocm_gen_type_{number}{any_parameters}");
            write!(code, "typedef {}; ", result.declaring(&declarator, language));
        });
        let (ty, name) = (format!("rocm_gen_type_{number}"), row_name(function));
        write!(
            code,
            r#"static {ty} {prefix}_to_{index} __attribute__((weakref("{prefix}_jump_{name}"))); "#
        );
        writeln!(
            code,
            r#"{ty} rocm_gen_listed_{index} __asm__("{name}") __attribute__((used, alias("{prefix}_to_{index}")));"#
        );
    }
    code.push("#ifdef __cplusplus\n}\n#endif\n#pragma GCC diagnostic pop\n#pragma GCC visibility pop\n#endif\n");
}

/// Adds a function to `rows`. A result that cannot simply stand before a name gets a typedef in `code`.
fn write_row(
    rows: &mut Code,
    code: &mut Code,
    function: &Function<'_>,
    fallback: usize,
    language: Language,
) {
    let (name, signature) = (row_name(function), function.signature);
    let mut result = signature.result.unqualified().spelling(language);
    if result.contains(['(', '[', ',']) {
        result = format!("rocm_gen_result_{name}");
        writeln!(code, "typedef {};", signature.result.unqualified().declaring(&result, language));
    }
    let rest = Signature {
        result: Type::builtin(Builtin::Void),
        exceptions: None,
        is_noreturn: false,
        ..*signature
    };
    let rest = rest.declaring("@", language);
    let (convention, parameters) = rest["void".len()..].split_once('@').expect("the name is there");
    let kind = match signature {
        Signature { is_variadic: true, .. } => "VARIADIC",
        _ if signature.result.is_void() => "VOID",
        _ => "RETURNS",
    };
    let arguments: Vec<&str> =
        signature.parameters.iter().filter_map(|parameter| parameter.name).collect();
    let (convention, arguments) = (convention.trim_end(), arguments.join(", "));
    write!(
        rows,
        " \\\n    {kind}({result}{convention}, {name}, {parameters}, ({arguments}), {fallback})"
    );
}
