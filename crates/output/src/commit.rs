//! Moves finished files into place: all of them, or none.

use std::fs::{
    OpenOptions, {self},
};
use std::io::{
    Write, {self},
};
use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, Shown};
use tempfile::TempPath;

use crate::temporary::Temporaries;
use crate::{unwritable, while_in_use};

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
    Staged(TempPath),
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

/// A file that has been replaced, and what was there before.
struct Replaced<'r> {
    file: &'r Finished,
    old: Option<TempPath>,
}

pub(crate) fn commit(
    files: Vec<Finished>,
    obsolete: &[PathBuf],
    record: impl FnOnce(&[Step<'_>]) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    // Whatever is likely to fail, or cannot be taken back, comes before the first file is replaced.
    let mut staged = Vec::new();
    let mut steps = Vec::new();
    for file in &files {
        prepare(file).map_err(|error| unwritable(&file.path, &error))?;
        if let Outcome::Staged(temporary) = &file.outcome {
            staged.push((file, temporary));
            steps.push(Step { destination: &file.destination, temporary: Some(temporary) });
        }
    }
    for destination in obsolete {
        steps.push(Step { destination, temporary: None });
    }
    if steps.is_empty() {
        return Ok(());
    }
    record(&steps)?;

    let mut temporaries = Temporaries::lock();
    let mut replaced = Vec::new();
    for (index, &(file, temporary)) in staged.iter().enumerate() {
        let mut old = None;
        if file.existed && index + 1 < staged.len() {
            // A second name keeps the old file in case a later one fails, where links can be made.
            let link = |name: &Path| fs::hard_link(&file.destination, name);
            old = temporaries.make(&file.staging, link).ok().map(|old| old.into_temp_path());
        }
        if let Err(error) = while_in_use(|| fs::rename(temporary, &file.destination)) {
            restore(replaced);
            return Err(unwritable(&file.path, &error));
        }
        replaced.push(Replaced { file, old });
    }
    for path in obsolete {
        while_in_use(|| fs::remove_file(path)).map_err(|error| {
            Diagnostic::error(format!("cannot remove {}: {error}", path.shown()))
        })?;
    }
    Ok(())
}

fn prepare(file: &Finished) -> io::Result<()> {
    match &file.outcome {
        Outcome::Streamed(stream) => stream.send(&file.path),
        Outcome::Staged(temporary) => {
            match (fs::metadata(&file.destination), file.destination.parent()) {
                (Ok(old), _) if old.is_file() => fs::set_permissions(temporary, old.permissions()),
                (_, Some(folder)) => fs::create_dir_all(folder),
                (_, None) => Ok(()),
            }
        }
        Outcome::Unchanged { .. } | Outcome::Stale(_) => Ok(()),
    }
}

/// The error that made this necessary is the one to report.
fn restore(replaced: Vec<Replaced<'_>>) {
    for Replaced { file, old } in replaced {
        match old {
            Some(old) => drop(fs::rename(&old, &file.destination)),
            None if file.existed => {}
            None => drop(fs::remove_file(&file.destination)),
        }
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
