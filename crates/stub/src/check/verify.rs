//! Compares a built library with its header.

use rocm_gen_api::{Api, LinkName, Symbol};
use rocm_gen_cfront::{Language, Provider};
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostics, Shown};
use rustc_hash::FxHashSet;

use super::library::Content;
use super::{MOST_LISTED, with_all_names};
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
    symbol: &'a Symbol<'a>,
    /// What the library has instead.
    instead: Option<&'l str>,
}

/// Reports what `library` fails to provide, and returns its undeclared exports.
pub fn verify<'a, 'l>(
    api: &'a Api<'a>,
    library: &'l Library,
    diagnostics: &mut Diagnostics,
) -> Vec<&'l str> {
    let link_names = api.symbols.iter().flat_map(Symbol::link_names);
    let mut declared: FxHashSet<&str> = link_names.filter_map(|link_name| link_name.text).collect();
    let mut findings = Vec::new();
    for overloads in api.symbols.chunk_by(|left, right| left.name == right.name) {
        let mut spare = library.mangled(overloads[0].name);
        spare.retain(|name| !declared.contains(name));
        for symbol in overloads {
            let Some(problem) = symbol_problem(symbol, library) else { continue };
            // Without its mangled name, an overload can be counted but not told from the others.
            let instead = spare.pop();
            declared.extend(instead);
            let is_unknown = symbol.link_names().any(|link_name| link_name.text.is_none());
            let is_cxx = overloads.len() == 1 && symbol.link_name.linkage == Language::Cxx;
            let problem = match problem {
                Problem::Missing if instead.is_some() && is_unknown => continue,
                Problem::Missing if instead.is_some() => Problem::Mangled,
                Problem::Missing if is_cxx && library.exports.contains_key(symbol.name) => {
                    Problem::NotMangled
                }
                other => other,
            };
            findings.push(Finding { problem, symbol, instead });
        }
    }
    findings.sort_by_key(|finding| finding.problem);
    for alike in findings.chunk_by(|left, right| left.problem == right.problem) {
        report(alike, library, diagnostics);
    }
    let exports = library.exports.keys().map(String::as_str);
    exports.filter(|symbol| !declared.contains(symbol) && !api.exclusions.has(symbol)).collect()
}

fn symbol_problem(symbol: &Symbol<'_>, library: &Library) -> Option<Problem> {
    let wanted = if symbol.signature().is_some() { Content::Code } else { Content::Data };
    let mut problem = None;
    for link_name in symbol.link_names() {
        problem = Some(link_problem(link_name, wanted, library)?);
    }
    // A library that is always called with optimisation may do without a copy of an inline function.
    let is_optional =
        symbol.is_optional || matches!(symbol.provider, Provider::LibraryAndInline(_));
    if is_optional && problem == Some(Problem::Missing) { None } else { problem }
}

fn link_problem(link_name: &LinkName<'_>, wanted: Content, library: &Library) -> Option<Problem> {
    let Some(export) = link_name.text.and_then(|text| library.exports.get(text)) else {
        return Some(Problem::Missing);
    };
    if let Some(named) = link_name.version {
        let is_current = export
            .current
            .as_ref()
            .is_some_and(|current| current.version.as_deref() == Some(named));
        let is_older = export.older_versions.iter().any(|older| older == named);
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
    let names: Vec<&str> = alike.iter().map(|finding| finding.symbol.name).collect();
    let (listed, path, is) =
        (first_few(&names), library.path.shown(), by_number(names.len(), "is", "are"));
    let span = alike[0].symbol.place;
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
            error.help("include the header where the function is defined, and give it the header's parameter types")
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
