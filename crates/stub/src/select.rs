//! Decides which declarations are the API, and reports every near miss.

use rocm_gen_parse::c::Token;
use rocm_gen_parse::c::declarations::{Declarations, Function, Other, OtherKind};
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};
use rustc_hash::FxHashSet;

use crate::Settings;

/// Repeats are looked for among this many namesakes, which keeps the search linear.
const MOST_OVERLOADS: usize = 256;

/// The conditions that a function of the API meets.
struct Criteria<'s> {
    settings: &'s Settings,
    needs_macro: bool,
    needs_prefix: bool,
}

impl Criteria<'_> {
    fn selects(&self, name: &str, is_marked: bool) -> bool {
        (is_marked || !self.needs_macro) && (!self.needs_prefix || self.settings.has_prefix(name))
    }

    /// Whether a reader would take it for API: it has the macro or the prefix.
    fn resembles(&self, name: &str, is_marked: bool) -> bool {
        is_marked || self.settings.has_prefix(name)
    }

    fn macros(&self) -> String {
        self.settings.request.export_macros.join(" or ")
    }

    fn prefixes(&self) -> String {
        self.settings.request.prefixes.join(" or ")
    }
}

/// Takes the API's functions out of `declarations`, each once and sorted by name.
pub(crate) fn functions<'a>(
    declarations: &mut Declarations<'a>,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Vec<Function<'a>> {
    let mut functions = std::mem::take(&mut declarations.functions);
    let needs_prefix = !settings.request.prefixes.is_empty();
    // The output of `cc -E` has lost the macro, which leaves the prefix to go by.
    let is_macro_gone = needs_prefix && !functions.iter().any(|function| function.is_marked);
    let criteria = Criteria {
        settings,
        needs_prefix,
        needs_macro: !settings.request.export_macros.is_empty() && !is_macro_gone,
    };

    functions.retain(|function| !settings.excludes(function.name.text));
    // What `cc -E` read as C has lost its `extern "C"` too.
    let is_preprocessed = |function: &Function<'_>| {
        matches!(function.name.span().source.text().as_bytes(), [b'#', b' ', b'0' | b'1', b' ', ..])
    };
    if settings.request.extern_c
        || functions.iter().all(|function| !function.has_c_linkage && is_preprocessed(function))
    {
        functions.iter_mut().for_each(|function| function.has_c_linkage = true);
    }
    let mut selected = distinct(functions);
    let passed_over: Vec<_> = selected
        .extract_if(.., |function| !criteria.selects(function.name.text, function.is_marked))
        .collect();

    // Other libraries that this header includes may share its macro or its prefix.
    let own_files: FxHashSet<*const Source> =
        selected.iter().map(|function| file_of(&function.name)).collect();
    let is_own = |name: &Token<'_>| own_files.is_empty() || own_files.contains(&file_of(name));
    for function in passed_over.iter().filter(|function| is_own(&function.name)) {
        report_near_miss(function, &criteria, diagnostics);
    }
    for other in &declarations.others {
        report_other(other, &criteria, is_own, diagnostics);
    }
    selected.retain(|function| {
        let is_cxx_api = !function.has_c_linkage && !function.namespace.is_empty();
        if is_cxx_api {
            let message = format!(
                "`{}::{}` is C++, not part of a C API, and is left out",
                function.namespace, function.name.text
            );
            diagnostics.push(function.name.span().warning(message));
        }
        !is_cxx_api
    });
    if selected.is_empty() && diagnostics.check().is_ok() {
        diagnostics.push(nothing_found(&criteria));
    } else if !selected.is_empty() && !selected.iter().any(|function| function.has_c_linkage) {
        let warning = selected[0]
            .name
            .span()
            .warning("no function is `extern \"C\"`, so all get C++ symbol names");
        diagnostics.push(warning.help("if the library is written in C, pass --extern-c"));
    }
    selected
}

fn file_of(token: &Token<'_>) -> *const Source {
    token.span().source
}

/// One entry for each function that a library provides, sorted by name.
fn distinct(mut functions: Vec<Function<'_>>) -> Vec<Function<'_>> {
    functions.sort_by_cached_key(|function| function.name.text);
    for namesakes in functions.chunk_by_mut(|left, right| left.name.is(right.name.text)) {
        for index in 1..namesakes.len() {
            let (earlier, [repeat, ..]) = namesakes.split_at_mut(index) else { break };
            if let Some(first) = earlier
                .iter_mut()
                .take(MOST_OVERLOADS)
                .find(|first| is_same_function(first, repeat))
            {
                first.is_marked |= repeat.is_marked;
                first.is_noreturn |= repeat.is_noreturn;
                first.is_local |= repeat.is_local;
                // The first declaration speaks for it from here on.
                repeat.is_local = true;
            }
        }
    }
    functions.retain(|function| !function.is_local);
    functions
}

/// Of two declarations of one name, whether the later repeats the earlier.
fn is_same_function(earlier: &Function<'_>, later: &Function<'_>) -> bool {
    let both_are_c =
        [earlier, later].iter().all(|function| function.has_c_linkage && !function.is_local);
    both_are_c
        || (earlier.namespace == later.namespace
            && earlier.is_variadic == later.is_variadic
            && earlier.parameter_types().eq(later.parameter_types()))
}

fn report_near_miss(
    function: &Function<'_>,
    criteria: &Criteria<'_>,
    diagnostics: &mut Diagnostics,
) {
    let (name, span) = (function.name.text, function.name.span());
    if function.is_marked {
        let warning = span.warning(format!(
            "`{name}` is left out, as it does not start with {}",
            criteria.prefixes()
        ));
        diagnostics
            .push(warning.help("add its prefix with --prefix, or leave it out with --exclude"));
    } else if criteria.needs_macro && (criteria.settings.has_prefix(name) || !criteria.needs_prefix)
    {
        let warning =
            span.warning(format!("`{name}` is left out, as it lacks {}", criteria.macros()));
        diagnostics.push(
            warning.help("add the macro, select by --prefix alone, or leave it out with --exclude"),
        );
    }
}

fn report_other(
    other: &Other<'_>,
    criteria: &Criteria<'_>,
    is_own: impl Fn(&Token<'_>) -> bool,
    diagnostics: &mut Diagnostics,
) {
    let prefixed = other.names.iter().find(|name| criteria.settings.has_prefix(name.text));
    let Some(name) = prefixed.or(other.names.first()) else { return };
    let is_api = criteria.selects(name.text, other.is_marked)
        || (criteria.resembles(name.text, other.is_marked) && is_own(name));
    if !is_api || other.names.iter().any(|name| criteria.settings.excludes(name.text)) {
        return;
    }
    diagnostics.push(match other.kind {
        OtherKind::Variable => {
            let warning = name
                .span()
                .warning(format!("`{}` is a variable, and only functions are stubbed", name.text));
            warning.help("define it in a hand-written source")
        }
        OtherKind::CxxOnly => {
            name.span().warning("a template or an operator is not part of a C API, and is left out")
        }
        OtherKind::Unreadable(reason) => {
            let error =
                name.span().error(format!("this looks like API but cannot be read: {reason}"));
            error.help(
                "define the macros that it uses with -D or -I, or leave it out with --exclude",
            )
        }
    });
}

fn nothing_found(criteria: &Criteria<'_>) -> Diagnostic {
    let request = &criteria.settings.request;
    let marked =
        (!request.export_macros.is_empty()).then(|| format!("is marked {}", criteria.macros()));
    let named = criteria.needs_prefix.then(|| format!("starts with {}", criteria.prefixes()));
    let conditions: Vec<_> = marked.into_iter().chain(named).collect();
    Diagnostic::error(format!("found no function that {}", conditions.join(" and ")))
        .in_file(&request.header)
        .help(
            "describe the API with --api, --export-macro or --prefix, and pass the -I and -D \
             options that it is compiled with",
        )
}
