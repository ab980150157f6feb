//! Checks an export list that is kept by hand against the header.

mod def_file;
mod version_script;

use rocm_gen_api::Api;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, Source, Span};
use rustc_hash::FxHashSet;

use self::def_file::DefFile;
use self::version_script::VersionScript;
use crate::check::with_all_names;
use crate::word_lists::LOADER_FUNCTIONS;

/// A symbol that the header declares.
struct Declared<'a> {
    symbol: &'a str,
    /// What an `extern "C++"` block has to call it: `ns::f(char const*)`, or a C symbol as it is.
    demangled: String,
    is_data: bool,
}

impl<'a> Declared<'a> {
    fn new(symbol: &'a str, is_data: bool) -> Self {
        // Without this test, a C function called `f` would be taken for the type `float`.
        let parsed =
            if symbol.starts_with("_Z") { cpp_demangle::Symbol::new(symbol).ok() } else { None };
        // The library spells two types otherwise than GNU ld does.
        let as_ld_does = |text: String| {
            text.replace("std::nullptr_t", "decltype(nullptr)").replace(" complex", " _Complex")
        };
        let demangled = parsed.and_then(|parsed| parsed.demangle().ok()).map(as_ld_does);
        Self { symbol, demangled: demangled.unwrap_or_else(|| symbol.to_owned()), is_data }
    }
}

/// A version script or a .def file.
trait ExportList<'s> {
    /// Why a new program could not link to `declared`, to follow "is" or "are".
    fn problem(&self, declared: &Declared<'_>) -> Option<&'static str>;

    /// The entries that export none of `declared`.
    fn idle_entries(&self, declared: &[Declared<'_>]) -> Vec<Span<'s>>;
}

/// Reports what `list` fails to export, and warns of its entries that the header lacks.
pub fn verify_exports(
    api: &Api<'_>,
    list: &Source,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    api.check_link_names()?;
    if def_file::is_one(list) {
        check(api, &DefFile::parse(list)?, list, diagnostics);
    } else {
        let script = VersionScript::parse(list).map_err(|error| {
            if list.text().contains('{') {
                error
            } else {
                error.help("a .def file starts with `LIBRARY` or `EXPORTS`")
            }
        })?;
        check(api, &script, list, diagnostics);
    }
    Ok(())
}

fn check<'s>(
    api: &Api<'_>,
    list: &impl ExportList<'s>,
    file: &Source,
    diagnostics: &mut Diagnostics,
) {
    let mut declared = Vec::new();
    let mut problems = Vec::new();
    for symbol in &api.symbols {
        let mut found = Vec::new();
        for link_name in symbol.link_names() {
            let one =
                Declared::new(link_name.text.unwrap_or_default(), symbol.signature().is_none());
            found.push(list.problem(&one));
            declared.push(one);
        }
        // One link name that is exported is enough.
        if !found.contains(&None) && !symbol.is_optional {
            problems.extend(found.pop().flatten().map(|problem| (problem, symbol)));
        }
    }

    let of_loader = LOADER_FUNCTIONS.map(|word| format!("{}_loader_{word}", api.name));
    declared.extend(of_loader.iter().map(|name| Declared::new(name, false)));
    let mut idle = list.idle_entries(&declared);
    idle.retain(|entry| !api.exclusions.has(entry.text()));
    let missing: FxHashSet<&str> = problems.iter().map(|(_, symbol)| symbol.name).collect();
    warn_of_idle_entries(&idle, &missing, diagnostics);

    problems.sort_by_key(|(problem, _)| *problem);
    for alike in problems.chunk_by(|(left, _), (right, _)| left == right) {
        let (problem, first) = alike[0];
        let names: Vec<&str> = alike.iter().map(|(_, symbol)| symbol.name).collect();
        let (listed, is) = (first_few(&names), by_number(names.len(), "is", "are"));
        let error = first.place.error(format!("{listed} {is} {problem} {}", file.path().shown()));
        diagnostics.push(with_all_names(error, &names));
    }
}

fn warn_of_idle_entries(
    idle: &[Span<'_>],
    missing: &FxHashSet<&str>,
    diagnostics: &mut Diagnostics,
) {
    let Some(first) = idle.first() else { return };
    let names: Vec<&str> = idle.iter().map(|entry| entry.text()).collect();
    let matches = by_number(names.len(), "matches", "match");
    let mut candidates: Vec<&str> = missing.iter().copied().collect();
    candidates.sort_unstable();
    let warning = first.warning(format!("{} {matches} nothing in the header", first_few(&names)));
    diagnostics.push(warning.suggest(names[0], candidates));
}
