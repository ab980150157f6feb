//! The folder with one header for each group.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, Diagnostics, seal};
use rustc_hash::FxHashSet;

use crate::Suite;
use crate::render::group_banner;

/// The headers named `file_name` below `folder` that an earlier run wrote for a group which is gone.
///
/// One that has been edited is left out, with a warning.
pub fn obsolete_group_headers(
    suite: &Suite<'_>,
    folder: &Path,
    file_name: &OsStr,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let groups: FxHashSet<&str> = suite.groups.iter().map(|group| group.name.as_str()).collect();
    let is_absent = |kind| {
        matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
    };
    let entries = match fs::read_dir(folder) {
        Err(error) if is_absent(error.kind()) => return Ok(Vec::new()),
        entries => entries.map_err(|error| Diagnostic::unreadable(folder, &error))?,
    };
    let mut obsolete = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|error| Diagnostic::unreadable(folder, &error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if groups.contains(name.as_str()) {
            continue;
        }
        let header = entry.path().join(file_name);
        let text = match fs::read(&header) {
            Err(error) if is_absent(error.kind()) => continue,
            bytes => bytes.map_err(|error| Diagnostic::unreadable(&header, &error))?,
        };
        let text = String::from_utf8_lossy(&text);
        if text.lines().next() != group_banner(&name).lines().next() {
            continue;
        }
        if seal::is_intact("//", &text) {
            obsolete.push(header);
        } else {
            let warning = Diagnostic::warning(
                "its group is gone, but it may have been edited, so it is kept",
            );
            diagnostics.push(warning.in_file(&header).help("remove it by hand"));
        }
    }
    obsolete.sort();
    Ok(obsolete)
}
