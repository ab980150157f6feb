//! Finds the paths of a run that lead to one file.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use rocm_gen_parse::folder::real_path;
use rocm_gen_parse::{Diagnostic, Shown};

use crate::temporary::Temporary;
use crate::{Mode, existing_ancestor, output_is_input};

/// A path that a run writes to.
#[derive(Debug)]
pub struct Claim {
    /// As the user gave it.
    pub path: PathBuf,
    /// With every link followed.
    pub real: PathBuf,
    /// Whether a file that is there would lose its content.
    pub is_overwritten: bool,
}

pub(crate) fn refuse(
    claims: &[Claim],
    stamp: Option<&Path>,
    inputs: &[PathBuf],
    mode: Mode,
) -> Result<(), Diagnostic> {
    refuse_repeats(claims, mode)?;
    // Only a file about to change can do harm, and mostly there is none.
    let mut changed = Vec::new();
    for claim in claims {
        if claim.is_overwritten || (stamp == Some(&claim.path) && is_filled(&claim.path)) {
            changed.push(claim);
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let inputs = real_paths(inputs);
    match changed.iter().find(|claim| inputs.contains(&real_path(&claim.path))) {
        Some(claim) => Err(output_is_input(&claim.path)),
        None => Ok(()),
    }
}

fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

fn real_paths(paths: &[PathBuf]) -> HashSet<PathBuf> {
    paths.iter().map(|path| real_path(path)).collect()
}

fn in_small_letters(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn refuse_repeats(claims: &[Claim], mode: Mode) -> Result<(), Diagnostic> {
    let mut exact = HashSet::new();
    let mut by_small_letters: HashMap<String, &Path> = HashMap::new();
    for Claim { path, real, .. } in claims {
        if !exact.insert(real) {
            let message = format!("two outputs would be written to {}", path.shown());
            return Err(Diagnostic::error(message));
        }
        if let Some(first) = by_small_letters.insert(in_small_letters(real), path)
            && mode == Mode::Write
            && ignores_case(existing_ancestor(real))
        {
            let (first, second) = (first.shown(), path.shown());
            let message = format!("{first} and {second} would be one file on this file system");
            return Err(Diagnostic::error(message).help("rename one of them"));
        }
    }
    Ok(())
}

/// This is asked of the folder itself, since every OS has file systems of both kinds.
fn ignores_case(folder: &Path) -> bool {
    let Ok((_, probe)) = Temporary::make(folder, |path| File::create_new(path)) else {
        return false;
    };
    let name = probe.file_name().unwrap_or_default();
    folder.join(name.to_ascii_uppercase()).exists()
}

/// Keeps from removal what is an input, or an output under another spelling.
pub(crate) fn spare_files_in_use(
    obsolete: &mut Vec<PathBuf>,
    claims: &[Claim],
    inputs: &[PathBuf],
) {
    if obsolete.is_empty() {
        return;
    }
    let mut in_use = real_paths(inputs);
    for claim in claims {
        in_use.insert(real_path(&claim.path));
    }
    obsolete.retain(|path| !in_use.contains(&real_path(path)));
}
