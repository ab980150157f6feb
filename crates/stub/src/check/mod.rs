//! Compares a built library, or an export list, with the API.

pub(crate) mod export_list;
pub(crate) mod library;
pub(crate) mod verify;

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::words::first_few;

/// Each missing symbol is work for the library's author, so far more are shown than in a warning.
const MOST_LISTED: usize = 200;

/// Adds the full list to an error that names only the first few of `names`.
pub(crate) fn with_all_names(error: Diagnostic, names: &[&str]) -> Diagnostic {
    if first_few(names).contains(&format!("`{}`", names[names.len() - 1])) {
        return error;
    }
    let more = if names.len() > MOST_LISTED { ", ..." } else { "" };
    error.help(format!("they are {}{more}", names[..names.len().min(MOST_LISTED)].join(", ")))
}
