//! What can go wrong.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use rocm_gen_parse::Failed;

/// Why a merge or an append failed. Either way, the pairs are as they were.
#[derive(Debug)]
pub enum Error {
    /// The kernels are at fault, and the diagnostics say how.
    Input,
    /// A file could not be read or written.
    Io(PathBuf, io::Error),
    /// The output could not be put in place.
    Output(rocm_gen_output::Error),
    /// The lock stayed with someone else for this long.
    LockTimeout(PathBuf, Duration),
    /// The state file is of a format version that only a later release reads.
    NewerState(PathBuf, u64),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input => Failed.fmt(formatter),
            Self::Io(path, error) => write!(formatter, "cannot update {}: {error}", path.display()),
            Self::Output(error) => error.fmt(formatter),
            Self::LockTimeout(path, waited) => write!(
                formatter,
                "timed out after {waited:?} waiting for the lock {}; find its holder, or raise \
                 --lock-timeout",
                path.display()
            ),
            Self::NewerState(path, version) => {
                write!(
                    formatter,
                    "{} has format version {version}, which needs a later rocm-gen",
                    path.display()
                )
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<Failed> for Error {
    fn from(_: Failed) -> Self {
        Self::Input
    }
}

impl From<rocm_gen_output::Error> for Error {
    fn from(error: rocm_gen_output::Error) -> Self {
        Self::Output(error)
    }
}

/// Adds the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|error| Error::Io(path.to_owned(), error))
    }
}

/// `None` in place of the error for a file that does not exist.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
