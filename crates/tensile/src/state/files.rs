//! The names of the state files, and how each is read and replaced.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, TEMPORARY_PREFIX, while_in_use};
use rocm_gen_parse::Diagnostic;
use serde::Deserialize;

/// The format version of every file here.
pub(crate) const VERSION: u64 = 2;

pub(crate) const LOCK: &str = "lock";
pub(crate) const JOURNAL: &str = "journal";
pub(crate) const RENAMES: &str = "renames";
/// The inventory of the last merge.
pub(crate) const MERGED: &str = "merged.json";
/// The inventory of the static headers that `append` has copied.
pub(crate) const APPENDED: &str = "appended.json";

pub(crate) const BUFFER_SIZE: usize = 64 << 10;

pub(crate) fn folder(pairs_folder: &Path) -> PathBuf {
    pairs_folder.join(".rocm-gen")
}

pub(crate) fn path(pairs_folder: &Path, name: &str) -> PathBuf {
    folder(pairs_folder).join(name)
}

/// Keeps a depfile or a stamp from taking the place of a file that is written outside the batch.
pub(crate) fn reserve(pairs_folder: &Path, batch: &mut Batch) {
    for name in [LOCK, JOURNAL, RENAMES] {
        batch.reserve(path(pairs_folder, name));
    }
}

/// The `version` of a JSON object; `None` if it is damaged.
pub(crate) fn version(path: &Path, json: &[u8]) -> Result<Option<u64>, Diagnostic> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_slice(json) {
        Ok(Versioned { version }) if version > VERSION => {
            let message = format!("it has format version {version}, which needs a later rocm-gen");
            Err(Diagnostic::error(message).in_file(path))
        }
        Ok(Versioned { version }) => Ok(Some(version)),
        Err(_) => Ok(None),
    }
}

/// Replaces a file in one step. The lock makes one fixed temporary name safe.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let temporary = path.with_file_name(format!("{TEMPORARY_PREFIX}new"));
    let outcome =
        write(&temporary, fill).and_then(|()| while_in_use(|| fs::rename(&temporary, path)));
    if outcome.is_err() {
        // On a full disk, the space is worth more than a second error.
        drop(fs::remove_file(&temporary));
    }
    outcome
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(BUFFER_SIZE, File::create(path)?);
    fill(&mut output)?;
    output.flush()
}

/// Whether a path from a state file stays below the folder of the pairs.
pub(crate) fn is_below(path: &Path) -> bool {
    path.components().all(|part| matches!(part, std::path::Component::Normal(_)))
}
