//! Fits an API to the built library that a stub or a loader stands in for.

use rocm_gen_api::{Api, LinkName};
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown};
use rustc_hash::FxHashSet;

use crate::Library;
use crate::check::with_all_names;

/// `api` without the symbols that `library` lacks, which a stand-in would capture from another library.
///
/// A warning names the C exports of `library` that `api` does not have.
pub fn standing_in_for<'a>(
    mut api: Api<'a>,
    library: &Library,
    diagnostics: &mut Diagnostics,
) -> Result<Api<'a>, Diagnostic> {
    library.check_version_names()?;
    api.symbols.retain_mut(|symbol| {
        let is_exported = |link_name: &LinkName<'_>| match link_name.text {
            Some(text) => library.exports.contains_key(text),
            None => !library.mangled(symbol.name).is_empty(),
        };
        let mangled = symbol.cxx_link_name.filter(|mangled| is_exported(mangled));
        if is_exported(&symbol.link_name) {
            symbol.cxx_link_name = mangled;
            return true;
        }
        let Some(mangled) = mangled else { return false };
        (symbol.link_name, symbol.cxx_link_name) = (*mangled, None);
        true
    });
    if api.symbols.is_empty() {
        return Err(api.error(format!("{} exports nothing of this API", library.path.shown())));
    }

    let declared: FxHashSet<&str> = api
        .symbols
        .iter()
        .flat_map(|symbol| symbol.link_names())
        .filter_map(|link_name| link_name.text)
        .collect();
    let mut lacking: Vec<&str> = library.exports.keys().map(String::as_str).collect();
    lacking.retain(|name| {
        let is_mangled = name.starts_with("_Z") || name.starts_with('?');
        !is_mangled && !declared.contains(name) && !api.exclusions.has(name)
    });
    if !lacking.is_empty() {
        let (names, them) = (first_few(&lacking), by_number(lacking.len(), "it", "them"));
        let message =
            format!("the stand-in lacks {names}, as no header that was read declares {them}");
        let mut warning =
            with_all_names(Diagnostic::warning(message).in_file(&library.path), &lacking);
        if let Some(name) = api.preset.and_then(|preset| preset.feature_macro) {
            warning = warning.help(format!("the header declares more with -D{name}"));
        }
        diagnostics.push(warning.help(
            "add the --header or the -D that is missing; if it is no part of the API, name it with --exclude",
        ));
    }
    Ok(api)
}
