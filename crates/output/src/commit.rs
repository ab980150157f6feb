//! Moves finished files into place: all of them, or none.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Error;
use crate::place::existing_ancestor;
use crate::temporary::Temporaries;

/// A file whose content is complete.
#[derive(Debug)]
pub(crate) struct Finished {
    /// As the user gave it.
    pub path: PathBuf,
    /// With links followed.
    pub destination: PathBuf,
    pub existed: bool,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Unchanged,
    Staged(TempPath),
    Stale(&'static str),
    Streamed(Stream),
}

#[derive(Debug)]
pub(crate) struct Stream {
    pub is_standard_output: bool,
    pub content: Vec<u8>,
}

pub(crate) fn commit(files: Vec<Finished>) -> Result<(), Error> {
    let mut staged = Vec::new();
    // Whatever is likely to fail, or cannot be taken back, comes before the first file is replaced.
    for Finished { path, destination, existed, outcome } in files {
        let prepared = match &outcome {
            Outcome::Streamed(stream) => stream.send(&path),
            Outcome::Staged(temporary) if existed => fs::metadata(&destination)
                .map_or(Ok(()), |old| fs::set_permissions(temporary, old.permissions())),
            Outcome::Staged(_) => destination.parent().map_or(Ok(()), fs::create_dir_all),
            Outcome::Unchanged | Outcome::Stale(_) => Ok(()),
        };
        prepared.map_err(|error| Error::Unwritable(path.clone(), error))?;
        if let Outcome::Staged(temporary) = outcome {
            staged.push((path, destination, existed, temporary));
        }
    }
    let mut temporaries = Temporaries::lock();
    let mut undo = Vec::new();
    let mut staged = staged.into_iter().peekable();
    while let Some((path, destination, existed, temporary)) = staged.next() {
        // A second name keeps the old file in case a later one fails, where the file system allows.
        let keep_old = || {
            temporaries
                .make(existing_ancestor(&destination), |name| fs::hard_link(&destination, name))
                .ok()
        };
        let old = (existed && staged.peek().is_some()).then(keep_old).flatten();
        if let Err(failure) = temporary.persist(&destination) {
            for (destination, existed, old) in undo {
                restore(destination, existed, old);
            }
            return Err(Error::Unwritable(path, failure.error));
        }
        undo.push((destination, existed, old.map(|old| old.into_temp_path())));
    }
    Ok(())
}

/// The error that made this necessary is the one to report.
fn restore(destination: PathBuf, existed: bool, old: Option<TempPath>) {
    match old {
        Some(old) => drop(old.persist(destination)),
        None if existed => {}
        None => drop(fs::remove_file(destination)),
    }
}

impl Stream {
    fn send(&self, path: &Path) -> io::Result<()> {
        let outcome = if self.is_standard_output {
            io::stdout().write_all(&self.content).and_then(|()| io::stdout().flush())
        } else {
            OpenOptions::new().append(true).open(path)?.write_all(&self.content)
        };
        // A reader such as `head` has all that it wants.
        outcome.or_else(
            |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
        )
    }
}
