//! The one lock of a folder of pairs, and what its holder may do.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rocm_gen_output::{Batch, LockFile, Report, clear_locked_folder, is_read_only};
use rocm_gen_parse::Diagnostic;

use super::files::{self, LOCK};
use super::{journal, renames};
use crate::Error;
use crate::error::At;

/// How to wait for a lock that someone else holds.
#[derive(Clone, Copy, Debug)]
pub struct Waiting {
    /// When to give up.
    pub timeout: Duration,
    /// Called once with the lock file, if the wait takes more than a moment.
    pub announce: fn(&Path),
}

impl Default for Waiting {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(600), announce: |_| {} }
    }
}

pub(crate) struct Lock {
    folder: PathBuf,
    /// `None` where the lock file cannot be made. No state and no temporary file can be made there
    /// either, so nothing is written without the lock.
    file: Option<LockFile>,
    /// The folders that were made for the lock, innermost first.
    new_folders: Vec<PathBuf>,
}

impl Lock {
    /// Waits for the lock, and then finishes what a killed holder has left.
    pub fn acquire(folder: &Path, waiting: &Waiting) -> Result<Self, Error> {
        let path = files::path(folder, LOCK);
        let mut new_folders = Vec::new();
        for ancestor in path.ancestors().skip(1) {
            if ancestor.as_os_str().is_empty() || ancestor.exists() {
                break;
            }
            new_folders.push(ancestor.to_owned());
        }
        let file = match LockFile::acquire(&path, waiting.timeout, waiting.announce) {
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                return Err(Error::LockTimeout(path, waiting.timeout));
            }
            Err(error) if is_read_only(&error) && folder.is_dir() && !path.exists() => None,
            outcome => Some(outcome.at(&path)?),
        };
        let lock = Self { folder: folder.to_owned(), file, new_folders };
        lock.recover()?;
        Ok(lock)
    }

    /// Finishes the merge or the append that was cut short, and removes what it left.
    fn recover(&self) -> Result<(), Diagnostic> {
        renames::finish(&self.folder)?;
        journal::recover(&self.folder)?;
        clear_locked_folder(&files::folder(&self.folder));
        Ok(())
    }

    /// A place for a large file that has no name.
    pub fn temporary_folder(&self) -> PathBuf {
        match &self.file {
            Some(file) if file.is_writable() => files::folder(&self.folder),
            _ => std::env::temp_dir(),
        }
    }

    /// Has the batch keep its temporary files where the next holder would find them.
    pub fn prepare(&self, batch: &mut Batch) {
        batch.use_locked_folder(&self.folder, &files::folder(&self.folder));
    }

    /// Commits a batch so that, after a kill, the next holder finishes it.
    pub fn commit(&self, batch: Batch) -> Result<Report, Diagnostic> {
        let outcome = batch.commit_after(|steps| renames::save(&self.folder, steps));
        renames::discard(&self.folder)?;
        outcome
    }
}

impl Drop for Lock {
    /// A run that has written nothing to a new folder leaves no trace.
    fn drop(&mut self) {
        let has_one_entry =
            |folder: &Path| fs::read_dir(folder).is_ok_and(|entries| entries.count() == 1);
        if self.new_folders.len() > 1
            && has_one_entry(&self.folder)
            && has_one_entry(&files::folder(&self.folder))
            && let Some(file) = self.file.take()
        {
            file.remove();
            for folder in &self.new_folders {
                drop(fs::remove_dir(folder));
            }
        }
    }
}
