//! A lock between processes and threads.
//!
//! It is held on a file of its own, since a lock follows the inode and outputs are replaced, and
//! since on Windows and SMB a lock on an output would shut out the compiler.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rocm_gen_parse::folder::real_path;

use crate::while_in_use;

const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// A wait longer than this is announced.
const MOMENT: Duration = Duration::from_secs(1);

/// The lock files that this process has open.
///
/// NFS turns `flock` into a POSIX lock, which need not keep threads apart and may end when any
/// descriptor of the file closes. So a thread opens the file only after it has an entry here.
static CLAIMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Whether `error` says that this user may not write there.
pub fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}

/// A locked file. Dropping it unlocks.
#[derive(Debug)]
pub struct LockFile {
    path: PathBuf,
    file: File,
    is_writable: bool,
    /// Declared last, so that it is dropped after the file has closed.
    _claim: Claim,
}

#[derive(Debug)]
struct Claim(PathBuf);

impl Claim {
    fn new(path: PathBuf) -> Option<Self> {
        let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        if claimed.contains(&path) {
            return None;
        }
        claimed.push(path.clone());
        Some(Self(path))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.0);
    }
}

impl LockFile {
    /// Makes the file and its folder if need be, and waits for the lock.
    ///
    /// A wait of more than a moment is announced once. After `timeout`, it fails with `TimedOut`.
    pub fn acquire(path: &Path, timeout: Duration, announce: fn(&Path)) -> io::Result<Self> {
        let start = Instant::now();
        let mut pause = SHORTEST_PAUSE;
        let mut has_announced = false;
        // fs2 cannot wait with a timeout, so this polls.
        loop {
            if let Some(lock) = Self::try_acquire(path)? {
                return Ok(lock);
            }
            let waited = start.elapsed();
            if waited >= timeout {
                return Err(io::ErrorKind::TimedOut.into());
            }
            if waited >= MOMENT && !has_announced {
                announce(path);
                has_announced = true;
            }
            std::thread::sleep(pause.min(timeout - waited));
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let absolute = std::path::absolute(path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let had_folder = folder.is_dir();
        let opened = fs::create_dir_all(folder).and_then(|()| Self::open(folder, path));
        let lock = match opened {
            Ok(Some(lock)) => lock,
            Ok(None) => return Ok(None),
            // The last holder has removed the folder meanwhile.
            Err(error)
                if error.kind() == io::ErrorKind::NotFound && had_folder && !folder.is_dir() =>
            {
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        if let Err(error) = fs2::FileExt::try_lock_exclusive(&lock.file) {
            let is_held = error.raw_os_error() == fs2::lock_contended_error().raw_os_error();
            let is_interrupted = error.kind() == io::ErrorKind::Interrupted;
            return if is_held || is_interrupted { Ok(None) } else { Err(error) };
        }
        // The file may have been removed since it was opened, by `remove` or by a build's cleaning.
        let length_by_name = fs::metadata(path).map(|metadata| metadata.len()).ok();
        if length_by_name != Some(lock.file.metadata()?.len()) {
            return Ok(None);
        }
        Ok(Some(lock))
    }

    fn open(folder: &Path, path: &Path) -> io::Result<Option<Self>> {
        let Some(claim) = Claim::new(real_path(folder)) else { return Ok(None) };
        // Windows cannot lock an append-only handle, and NFS needs a writable one.
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false);
        let (file, is_writable) = match while_in_use(|| options.open(path)) {
            Err(error) if is_read_only(&error) && path.is_file() => (File::open(path)?, false),
            outcome => (outcome?, true),
        };
        Ok(Some(Self { path: path.to_owned(), file, is_writable, _claim: claim }))
    }

    /// Whether this user may write the file, as opposed to only locking it.
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Removes the file, and unlocks. A file that stays does no harm.
    pub fn remove(mut self) {
        if fs::remove_file(&self.path).is_ok() {
            // By its length, whoever has the old file open tells it from a new one of that name.
            drop(self.file.write_all(b"removed"));
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Windows may take its time over a lock that is left to the closing of the handle, and a
        // child process may still have the descriptor. If this fails, closing unlocks all the same.
        drop(fs2::FileExt::unlock(&self.file));
    }
}
