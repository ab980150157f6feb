//! The one lock of a folder of pairs.
//!
//! It is held on a file of its own that is never renamed or removed, since a lock follows the
//! inode, and since on Windows and SMB a lock on a pair would shut out the compiler.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::journal;
use crate::Error;
use crate::error::{At, if_present};

const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// A wait longer than this is announced.
const MOMENT: Duration = Duration::from_secs(1);

/// The lock files that this process has open.
///
/// NFS turns `flock` into a POSIX lock, which need not keep threads apart and may end when any
/// descriptor of the file closes. So a thread opens the file only after it has an entry here.
static CLAIMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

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
    file: File,
    /// Declared last, so that it is dropped after the file has closed.
    _claim: Claim,
}

struct Claim(PathBuf);

impl Claim {
    fn new(path: PathBuf) -> Option<Self> {
        let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
        (!claimed.contains(&path)).then(|| {
            claimed.push(path.clone());
            Self(path)
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.0);
    }
}

impl Lock {
    /// Waits for the lock, and then completes any append that was cut short.
    pub fn acquire(folder: &Path, waiting: &Waiting) -> Result<Self, Error> {
        let path = super::path(folder, "lock");
        let (start, mut pause) = (Instant::now(), SHORTEST_PAUSE);
        let mut announce = Some(waiting.announce);
        // fs2 cannot wait with a timeout, so this polls.
        let lock = loop {
            if let Some(lock) = Self::try_acquire(&path).at(&path)? {
                break lock;
            }
            let waited = start.elapsed();
            if waited >= waiting.timeout {
                return Err(Error::LockTimeout(path, waiting.timeout));
            } else if let Some(announce) = announce.take_if(|_| waited >= MOMENT) {
                announce(&path);
            }
            std::thread::sleep(pause.min(waiting.timeout - waited));
            pause = LONGEST_PAUSE.min(pause * 2);
        };
        journal::recover(folder)?;
        Ok(lock)
    }

    fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let state_folder = path.parent().unwrap_or(path);
        fs::create_dir_all(state_folder)?;
        let Some(claim) = Claim::new(state_folder.canonicalize()?) else { return Ok(None) };
        // Windows cannot lock an append-only handle, and NFS needs a writable one.
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        match fs2::FileExt::try_lock_exclusive(&file) {
            Err(error) if error.raw_os_error() == fs2::lock_contended_error().raw_os_error() => {
                Ok(None)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(None),
            outcome => outcome.and_then(|()| {
                // A build that cleans its output may have removed the folder since the file was
                // opened.
                Ok(if_present(fs::metadata(path))?
                    .is_some()
                    .then_some(Self { file, _claim: claim }))
            }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows may take its time over a lock that is left to the closing of the handle, and a
        // child process may still have the descriptor. If this fails, closing unlocks all the same.
        drop(fs2::FileExt::unlock(&self.file));
    }
}
