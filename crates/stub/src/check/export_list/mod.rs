//! Checks an export list that is kept by hand against the header.

mod def_file;
mod version_script;

use rocm_gen_api::{Api, qualified, with_all_names};
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, Source, Span, folder};
use rustc_hash::FxHashSet;

use self::def_file::DefFile;
use self::version_script::VersionScript;

/// A symbol that the header declares.
struct Declared<'a> {
    symbol: &'a str,
    /// Its name with its namespaces, as an `extern "C++"` block would give it.
    qualified_name: String,
    is_data: bool,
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
    api.check_symbols()?;
    if folder::has_extension(list.path(), &["def", "DEF"]) || def_file::is_one(list) {
        check(api, &DefFile::parse(list)?, list, diagnostics);
    } else {
        check(api, &VersionScript::parse(list)?, list, diagnostics);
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
    for namesakes in api.functions.chunk_by(|left, right| left.name() == right.name()) {
        // The library is in one language, so one of two symbols is all that it can have.
        let mut is_a_twin_exported = false;
        let mut found = Vec::new();
        for function in namesakes {
            let qualified_name = qualified(function.declaration.scopes, function.name());
            let symbol = function.symbol.unwrap_or_default();
            let one = Declared { symbol, qualified_name, is_data: false };
            match list.problem(&one) {
                Some(problem) => found.push((problem, function)),
                None => is_a_twin_exported |= function.has_twin,
            }
            declared.push(one);
        }
        found.retain(|(_, function)| !(function.has_twin && is_a_twin_exported));
        found.dedup_by_key(|(problem, _)| *problem);
        problems
            .extend(found.iter().map(|(problem, function)| (*problem, function.declaration.name)));
    }
    for variable in &api.variables {
        let name = variable.declaration.name;
        let qualified_name = qualified(variable.declaration.scopes, name.text);
        let one =
            Declared { symbol: variable.symbol.unwrap_or_default(), qualified_name, is_data: true };
        problems.extend(list.problem(&one).map(|problem| (problem, name)));
        declared.push(one);
    }

    let loader_error = format!("{}_loader_error", api.name);
    declared.push(Declared {
        symbol: &loader_error,
        qualified_name: String::new(),
        is_data: false,
    });
    let mut idle = list.idle_entries(&declared);
    idle.retain(|entry| !api.settings.excludes(entry.text()));
    let missing: FxHashSet<&str> = problems.iter().map(|(_, name)| name.text).collect();
    warn_of_idle_entries(&idle, &missing, diagnostics);

    problems.sort_by_key(|(problem, _)| *problem);
    for alike in problems.chunk_by(|(left, _), (right, _)| left == right) {
        let (problem, first) = alike[0];
        let names: Vec<&str> = alike.iter().map(|(_, name)| name.text).collect();
        let (listed, is) = (first_few(&names), by_number(names.len(), "is", "are"));
        let error = first.span().error(format!("{listed} {is} {problem} {}", file.path().shown()));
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
