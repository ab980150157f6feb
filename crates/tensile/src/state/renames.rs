//! Makes the renames and removals of a merge one step, whenever the process is killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rocm_gen_output::if_present;
use rocm_gen_output::{Step, while_in_use};
use rocm_gen_parse::Diagnostic;
use serde::{Deserialize, Serialize};

use super::files::{self, RENAMES, VERSION};
use crate::error::At;

#[derive(Default, Serialize, Deserialize)]
struct Renames {
    version: u64,
    steps: Vec<SavedStep>,
}

#[derive(Serialize, Deserialize)]
struct SavedStep {
    /// Below the folder of the pairs.
    file: PathBuf,
    /// The name in the state's folder that is renamed to it, or `None` if it is removed.
    temporary: Option<PathBuf>,
    /// The file before the step, if it existed.
    before: Option<Version>,
}

/// Enough to notice that another program has written a file.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Version {
    length: u64,
    modified: Option<SystemTime>,
}

fn version_of(path: &Path) -> Result<Option<Version>, Diagnostic> {
    let metadata = if_present(fs::metadata(path)).at(path)?;
    Ok(metadata
        .map(|metadata| Version { length: metadata.len(), modified: metadata.modified().ok() }))
}

/// Saves the steps that lie within `folder`.
pub(super) fn save(folder: &Path, steps: &[Step<'_>]) -> Result<(), Diagnostic> {
    let mut renames = Renames { version: VERSION, steps: Vec::new() };
    for Step { destination, temporary } in steps {
        if let Ok(file) = destination.strip_prefix(folder) {
            renames.steps.push(SavedStep {
                file: file.to_owned(),
                temporary: temporary.and_then(Path::file_name).map(PathBuf::from),
                before: version_of(destination)?,
            });
        }
    }
    if renames.steps.is_empty() {
        return Ok(());
    }
    let path = files::path(folder, RENAMES);
    files::replace(&path, |output| Ok(serde_json::to_writer(output, &renames)?)).at(&path)
}

pub(super) fn discard(folder: &Path) -> Result<(), Diagnostic> {
    let path = files::path(folder, RENAMES);
    // A read-only folder would refuse even to remove what is not there.
    if path.try_exists().at(&path)? {
        while_in_use(|| fs::remove_file(&path)).at(&path)
    } else {
        Ok(())
    }
}

/// Takes the steps that a killed merge has not. A file that has changed since stays as it is.
pub(super) fn finish(folder: &Path) -> Result<(), Diagnostic> {
    let path = files::path(folder, RENAMES);
    let Some(json) = if_present(fs::read(&path)).at(&path)? else { return Ok(()) };
    files::version(&path, &json)?;
    let renames: Renames = serde_json::from_slice(&json).unwrap_or_default();
    for SavedStep { file, temporary, before } in renames.steps {
        let destination = folder.join(&file);
        if !files::is_below(&file) || version_of(&destination)? != before {
            continue;
        }
        let outcome = match temporary {
            Some(name) if files::is_below(&name) => {
                fs::rename(files::folder(folder).join(name), &destination)
            }
            Some(_) => Ok(()),
            None => fs::remove_file(&destination),
        };
        if_present(outcome).at(&destination)?;
    }
    discard(folder)
}
