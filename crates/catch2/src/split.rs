//! The folder with one header for each group.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::Suite;
use crate::render::group_banner;

/// The headers named `file_name` below `folder` that an earlier run wrote for a group which is gone.
pub fn obsolete_group_headers(suite: &Suite<'_>, folder: &Path, file_name: &OsStr) -> Vec<PathBuf> {
    let groups: FxHashSet<&str> = suite.groups.iter().map(|group| group.name.as_str()).collect();
    let mut obsolete = Vec::new();
    let Ok(entries) = fs::read_dir(folder) else { return obsolete };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let header = entry.path().join(file_name);
        if !groups.contains(name.as_str())
            && header.is_file()
            && let Ok(text) = fs::read_to_string(&header)
            && text.lines().next() == group_banner(&name).lines().next()
        {
            obsolete.push(header);
        }
    }
    obsolete.sort();
    obsolete
}
