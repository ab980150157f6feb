//! Moves finished files into place: all of them, or none.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, Shown};

use crate::temporary::Temporary;
use crate::{Uninterrupted, if_present, unwritable, while_in_use};

/// A file whose content is complete.
#[derive(Debug)]
pub(crate) struct Finished {
    /// As the user gave it.
    pub path: PathBuf,
    /// With links followed.
    pub destination: PathBuf,
    /// The folder for its temporary files.
    pub staging: PathBuf,
    pub existed: bool,
    /// Whether the old file has text that the new one does not start with.
    pub drops_text: bool,
    pub outcome: Outcome,
}

impl Finished {
    pub fn is_new(&self) -> bool {
        !matches!(self.outcome, Outcome::Unchanged { .. })
    }
}

#[derive(Debug)]
pub(crate) enum Outcome {
    /// The content is kept if it was in memory, so that it can be compared again.
    Unchanged {
        content: Option<Vec<u8>>,
    },
    Staged(Temporary),
    Stale(&'static str),
    Streamed(Stream),
}

#[derive(Debug)]
pub(crate) struct Stream {
    pub is_standard_output: bool,
    pub content: Vec<u8>,
}

/// One change that a commit is about to make.
#[derive(Clone, Copy, Debug)]
pub struct Step<'s> {
    /// The file that changes.
    pub destination: &'s Path,
    /// The file that is renamed to it, or `None` if it is removed.
    pub temporary: Option<&'s Path>,
}

/// A file that an earlier run generated and this one removes.
#[derive(Debug)]
pub(crate) struct Obsolete {
    pub path: PathBuf,
    /// The folder for its temporary files.
    pub staging: PathBuf,
}

/// A step, with what is needed to take it back.
struct Change<'c> {
    step: Step<'c>,
    /// As the user gave it.
    path: &'c Path,
    staging: &'c Path,
    existed: bool,
}

/// Returns a guard if anything has changed, so that the caller can finish its own part too.
pub(crate) fn commit(
    files: &[&Finished],
    obsolete: &[Obsolete],
    record: impl FnOnce(&[Step<'_>]) -> Result<(), Diagnostic>,
) -> Result<Option<Uninterrupted>, Diagnostic> {
    // Removals come first, so that no record of the new state is written if one fails.
    let mut changes = Vec::new();
    for Obsolete { path, staging } in obsolete {
        changes.push(Change {
            step: Step { destination: path, temporary: None },
            path,
            staging,
            existed: true,
        });
    }
    // Whatever is likely to fail, or cannot be taken back, comes before the first file is replaced.
    for file in files {
        prepare(file).map_err(|error| unwritable(&file.path, &error))?;
        if let Outcome::Staged(temporary) = &file.outcome {
            let step = Step { destination: &file.destination, temporary: Some(temporary) };
            changes.push(Change {
                step,
                path: &file.path,
                staging: &file.staging,
                existed: file.existed,
            });
        }
    }
    if changes.is_empty() {
        return Ok(None);
    }
    let uninterrupted = Uninterrupted::begin();
    record(&changes.iter().map(|change| change.step).collect::<Vec<_>>())?;

    let mut backups = Vec::new();
    for change in &changes {
        let is_last = backups.len() + 1 == changes.len();
        let backup = if change.existed && !is_last { change.back_up().map(Some) } else { Ok(None) };
        match backup.and_then(|backup| change.make().map(|()| backup)) {
            Ok(backup) => backups.push(backup),
            Err(error) => {
                for (done, backup) in changes.iter().zip(backups) {
                    done.take_back(backup);
                }
                let verb = if change.step.temporary.is_some() { "write" } else { "remove" };
                return Err(Diagnostic::error(format!(
                    "cannot {verb} {}: {error}",
                    change.path.shown()
                )));
            }
        }
    }
    Ok(Some(uninterrupted))
}

impl Change<'_> {
    /// Keeps the old file under a second name, in case a later step fails.
    fn back_up(&self) -> io::Result<Temporary> {
        let old = self.step.destination;
        let keep = |name: &Path| match fs::hard_link(old, name) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                fs::copy(old, name).map(drop)
            }
            linked => linked,
        };
        Ok(Temporary::make(self.staging, keep)?.1)
    }

    fn make(&self) -> io::Result<()> {
        let Step { destination, temporary } = self.step;
        while_in_use(|| match temporary {
            Some(temporary) => fs::rename(temporary, destination),
            None => fs::remove_file(destination),
        })
    }

    /// The error that made this necessary is the one to report.
    fn take_back(&self, backup: Option<Temporary>) {
        match backup {
            Some(backup) => drop(fs::rename(&*backup, self.step.destination)),
            None => drop(fs::remove_file(self.step.destination)),
        }
    }
}

fn prepare(file: &Finished) -> io::Result<()> {
    match &file.outcome {
        Outcome::Streamed(stream) => stream.send(&file.path),
        Outcome::Staged(temporary) => {
            match (if_present(fs::metadata(&file.destination))?, file.destination.parent()) {
                (Some(old), _) if old.is_file() => {
                    fs::set_permissions(&**temporary, old.permissions())
                }
                (_, Some(folder)) => fs::create_dir_all(folder),
                (_, None) => Ok(()),
            }
        }
        Outcome::Unchanged { .. } | Outcome::Stale(_) => Ok(()),
    }
}

impl Stream {
    fn send(&self, path: &Path) -> io::Result<()> {
        let outcome = if self.is_standard_output {
            io::stdout().write_all(&self.content).and_then(|()| io::stdout().flush())
        } else {
            OpenOptions::new().append(true).open(path)?.write_all(&self.content)
        };
        match outcome {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome,
        }
    }
}
