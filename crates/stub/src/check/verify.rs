//! Compares a built library with its header.

use rocm_gen_api::{Api, ApiFunction, MOST_LISTED, with_all_names};
use rocm_gen_cfront::{Linkage, Provider};
use rocm_gen_parse::c::Token;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostics, Shown};
use rustc_hash::FxHashSet;

use super::library::Content;
use crate::Library;

/// Why a new program could not link to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Problem {
    Missing,
    Mangled,
    NotMangled,
    IsData,
    IsCode,
    OnlyForOldPrograms,
}

struct Finding<'a, 'l> {
    problem: Problem,
    name: Token<'a>,
    /// What the library has instead.
    instead: Option<&'l str>,
}

/// Reports what `library` fails to provide, and returns its undeclared exports.
pub fn verify<'l>(
    api: &Api<'_>,
    library: &'l Library,
    diagnostics: &mut Diagnostics,
) -> Vec<&'l str> {
    let mut declared: FxHashSet<&str> =
        api.functions.iter().filter_map(|function| function.symbol).collect();
    let mut findings = Vec::new();
    for namesakes in api.functions.chunk_by(|left, right| left.name() == right.name()) {
        let mut spare = library.mangled(namesakes[0].name());
        spare.retain(|symbol| !declared.contains(symbol));
        for function in namesakes {
            let Some(problem) = function_problem(function, namesakes, library) else { continue };
            // Without its mangled name, an overload can be counted but not told from the others.
            let instead = spare.pop();
            declared.extend(instead);
            let problem = match problem {
                Problem::Missing if instead.is_some() && function.symbol.is_none() => continue,
                Problem::Missing if instead.is_some() => Problem::Mangled,
                Problem::Missing
                    if namesakes.len() == 1
                        && !function.has_c_linkage()
                        && library.exports.contains_key(function.name()) =>
                {
                    Problem::NotMangled
                }
                other => other,
            };
            findings.push(Finding { problem, name: function.declaration.name, instead });
        }
    }
    for variable in &api.variables {
        declared.extend(variable.symbol);
        if let Some(problem) =
            symbol_problem(variable.symbol, &variable.declaration.linkage, Content::Data, library)
        {
            findings.push(Finding { problem, name: variable.declaration.name, instead: None });
        }
    }
    findings.sort_by_key(|finding| finding.problem);
    for alike in findings.chunk_by(|left, right| left.problem == right.problem) {
        report(alike, library, diagnostics);
    }
    let exports = library.exports.keys().map(String::as_str);
    exports.filter(|symbol| !declared.contains(symbol) && !api.settings.excludes(symbol)).collect()
}

fn function_problem(
    function: &ApiFunction<'_>,
    namesakes: &[ApiFunction<'_>],
    library: &Library,
) -> Option<Problem> {
    let problem_of = |function: &ApiFunction<'_>| {
        symbol_problem(function.symbol, &function.declaration.linkage, Content::Code, library)
    };
    let problem = problem_of(function)?;
    // The library is in one language, so one of two symbols is all that it can have.
    let is_served_by_twin = function.has_twin
        && (function.is_c_twin()
            || namesakes.iter().any(|twin| twin.is_c_twin() && problem_of(twin).is_none()));
    // A library that is always called with optimisation may do without a copy of an inline function.
    let is_optional = problem == Problem::Missing
        && matches!(function.declaration.provider, Provider::LibraryAndInline);
    if is_served_by_twin || is_optional { None } else { Some(problem) }
}

fn symbol_problem(
    symbol: Option<&str>,
    linkage: &Linkage<'_>,
    wanted: Content,
    library: &Library,
) -> Option<Problem> {
    let Some(export) = symbol.and_then(|symbol| library.exports.get(symbol)) else {
        return Some(Problem::Missing);
    };
    if let Some(named) = linkage.version {
        let is_current = export
            .current
            .as_ref()
            .is_some_and(|current| current.version.as_deref() == Some(named.version));
        let is_older = export.older_versions.iter().any(|older| older == named.version);
        return if is_current || is_older { None } else { Some(Problem::Missing) };
    }
    match export.current.as_ref().map(|current| current.content) {
        None => Some(Problem::OnlyForOldPrograms),
        Some(Content::Data) if wanted == Content::Code => Some(Problem::IsData),
        Some(Content::Code) if wanted == Content::Data => Some(Problem::IsCode),
        Some(_) => None,
    }
}

fn report(alike: &[Finding<'_, '_>], library: &Library, diagnostics: &mut Diagnostics) {
    let names: Vec<&str> = alike.iter().map(|finding| finding.name.text).collect();
    let (listed, path, is) =
        (first_few(&names), library.path.shown(), by_number(names.len(), "is", "are"));
    let span = alike[0].name.span();
    let error = match alike[0].problem {
        Problem::Missing => span.error(format!("{listed} {is} missing from {path}")),
        Problem::Mangled => {
            let symbols: Vec<&str> =
                alike.iter().filter_map(|finding| finding.instead).take(MOST_LISTED).collect();
            let noun = by_number(names.len(), "name", "names");
            let error = span.error(format!(
                "{listed} {is} exported by {path} with the C++-mangled {noun} {}",
                symbols.join(", ")
            ));
            error.help("make the parameter types of the definition equal the header's")
        }
        Problem::NotMangled => {
            let error = span.error(format!("{listed} {is} C++ here, but C in {path}"));
            error.help("declare the API `extern \"C\"`, or pass --extern-c")
        }
        Problem::IsData => {
            span.error(format!("{listed} {is} data in {path}, and cannot be called"))
        }
        Problem::IsCode => {
            span.error(format!("{listed} {is} code in {path}, where the header declares data"))
        }
        Problem::OnlyForOldPrograms => {
            let error = span.error(format!(
                "{listed} {is} in {path} only for programs that were linked earlier"
            ));
            error.help("a new program needs a default version, written `name@@VERSION`")
        }
    };
    diagnostics.push(with_all_names(error, &names));
}
