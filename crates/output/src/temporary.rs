//! Temporary files beside the outputs, and how those of a killed run are told from those of a live one.
//!
//! A run that has temporary files in a folder holds a shared lock on one more file there, the marker.
//! The system ends that lock with the process. So whoever can lock the marker alone is the only live
//! run, and may remove every temporary file. A process ID would not tell that across containers.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fs2::FileExt;
use tempfile::TempPath;

use crate::Uninterrupted;

/// How the name of every temporary file starts.
pub const TEMPORARY_PREFIX: &str = ".rocm-gen-";
const MARKER: &str = ".rocm-gen.busy";

/// The folders in which this process has temporary files.
static FOLDERS: Mutex<BTreeMap<PathBuf, Stay>> = Mutex::new(BTreeMap::new());

struct Stay {
    /// `None` where it cannot be locked. Then no other run can lock it either.
    marker: Option<File>,
    files: usize,
}

/// A file that is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
pub(crate) struct Temporary {
    path: TempPath,
    /// Declared last, so that it is dropped after the file has gone.
    _visit: Visit,
}

#[derive(Debug)]
struct Visit(PathBuf);

fn folders() -> MutexGuard<'static, BTreeMap<PathBuf, Stay>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Temporary {
    /// Lets `create` make a file under a fresh name in `folder`.
    pub fn make<F>(
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<F>,
    ) -> io::Result<(F, Self)> {
        let _uninterrupted = Uninterrupted::begin();
        let visit = Visit::begin(folder);
        let (file, path) =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?.into_parts();
        Ok((file, Self { path, _visit: visit }))
    }
}

impl Deref for Temporary {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl Visit {
    fn begin(folder: &Path) -> Self {
        let new_stay = || Stay { marker: lock_marker(folder).ok(), files: 0 };
        folders().entry(folder.to_owned()).or_insert_with(new_stay).files += 1;
        Self(folder.to_owned())
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut folders = folders();
        let Some(stay) = folders.get_mut(&self.0) else { return };
        stay.files -= 1;
        if stay.files == 0 {
            stay.leave(&self.0);
            folders.remove(&self.0);
        }
    }
}

/// A marker that a second run has opened gets a length, by which the last one knows to look for leftovers.
fn lock_marker(folder: &Path) -> io::Result<File> {
    let path = folder.join(MARKER);
    loop {
        let mut options = OpenOptions::new();
        options.read(true).write(true);
        let marker = match options.clone().create_new(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && !path.is_symlink() => {
                // Another user's marker can still be locked.
                match options.open(&path).or_else(|_| File::open(&path)) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    opened => opened.inspect(|marker| drop(marker.set_len(1)))?,
                }
            }
            created => created?,
        };
        FileExt::lock_shared(&marker)?;
        if is_still_named(&marker, &path)? {
            return Ok(marker);
        }
    }
}

/// False if the last run has removed the marker since it was opened.
fn is_still_named(marker: &File, path: &Path) -> io::Result<bool> {
    match same_file::Handle::from_path(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        named => Ok(named? == same_file::Handle::from_file(marker.try_clone()?)?),
    }
}

impl Stay {
    fn leave(&self, folder: &Path) {
        let Some(marker) = &self.marker else { return };
        let path = folder.join(MARKER);
        let is_alone =
            FileExt::unlock(marker).is_ok() && FileExt::try_lock_exclusive(marker).is_ok();
        if is_alone && is_still_named(marker, &path).unwrap_or(false) {
            if marker.metadata().is_ok_and(|metadata| metadata.len() > 0) {
                remove_temporary_files(folder);
            }
            drop(fs::remove_file(path));
        }
    }
}

/// One that stays does no harm.
fn remove_temporary_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            drop(fs::remove_file(entry.path()));
        }
    }
}

/// Removes what a killed run has left in `folder`.
pub(crate) fn clear_leftovers(folder: &Path) {
    if folder.join(MARKER).exists() {
        drop(Visit::begin(folder));
    }
}

/// Removes all temporary files from a folder that the caller has locked, with or without a marker.
pub fn clear_locked_folder(folder: &Path) {
    remove_temporary_files(folder);
    clear_leftovers(folder);
}

/// Leaves every folder, so that the last run in it removes this one's files. That is mostly this run.
pub(crate) fn remove_all() {
    for (folder, stay) in folders().iter() {
        if let Some(marker) = &stay.marker {
            drop(marker.set_len(1));
        }
        stay.leave(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leftovers_stay_while_any_run_is_at_work() {
        let folder = tempfile::tempdir().unwrap();
        let leftover = folder.path().join(".rocm-gen-1-abcdef");
        fs::write(&leftover, "").unwrap();
        let other_run = lock_marker(folder.path()).unwrap();
        clear_leftovers(folder.path());
        assert!(leftover.exists());

        drop(other_run);
        clear_leftovers(folder.path());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
