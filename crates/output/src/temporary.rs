//! Temporary files beside the outputs, and what becomes of them when the user interrupts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, process};

use tempfile::NamedTempFile;

/// The folders in which this process has made temporary files.
static FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// How the name of every temporary file starts.
pub const TEMPORARY_PREFIX: &str = ".rocm-gen-";

fn prefix() -> String {
    format!("{TEMPORARY_PREFIX}{}-", process::id())
}

/// The right to make temporary files. While it is held, [`exit_cleanly`] waits.
pub(crate) struct Temporaries(MutexGuard<'static, BTreeSet<PathBuf>>);

impl Temporaries {
    pub fn lock() -> Self {
        Self(FOLDERS.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Lets `create` make a file under a fresh name in `folder`; it is removed when dropped.
    pub fn make<F>(
        &mut self,
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<F>,
    ) -> io::Result<NamedTempFile<F>> {
        self.0.insert(folder.to_owned());
        tempfile::Builder::new().prefix(&prefix()).make_in(folder, create)
    }
}

/// Ends the process without leaving a temporary file, or a batch half in place.
pub fn exit_cleanly(code: i32) -> ! {
    let temporaries = Temporaries::lock();
    let prefix = prefix();
    for folder in temporaries.0.iter() {
        let Ok(entries) = fs::read_dir(folder) else { continue };
        for entry in entries.flatten() {
            if entry.file_name().to_string_lossy().starts_with(&prefix) {
                drop(fs::remove_file(entry.path()));
            }
        }
    }
    process::exit(code)
}
