//! What can go wrong.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use rocm_gen_parse::{Diagnostic, Failed, Shown};

pub(crate) const DISCARD_HELP: &str = "pass --discard-appended (in CMake, DISCARD_APPENDED)";
/// A merge removes the merged kernels that its input lacks.
pub(crate) const MERGE_HELP: &str = "`merge` an input that has every kernel of the folder";

/// Why a merge or an append failed. Either way, the pairs are as they were.
#[derive(Clone, Debug)]
pub enum Error {
    /// The kernels are at fault, and the diagnostics say how.
    Input,
    /// The lock stayed with someone else for this long. The call may be tried again.
    LockTimeout(PathBuf, Duration),
    /// A file cannot be read or written, or the folder is not fit for the call.
    Files(Diagnostic),
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Input => Self::error(Failed.to_string()),
            Error::LockTimeout(path, waited) => {
                let (seconds, path) = (waited.as_secs_f64(), path.shown());
                let message = format!("timed out after {seconds} s waiting for the lock {path}");
                Self::error(message).help(
                    "another process is writing to that folder; stop it, or raise --lock-timeout",
                )
            }
            Error::Files(diagnostic) => diagnostic,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Diagnostic::from(self.clone()).fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<Failed> for Error {
    fn from(_: Failed) -> Self {
        Self::Input
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Files(diagnostic)
    }
}

/// Adds the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Diagnostic>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Diagnostic> {
        self.map_err(|error| Diagnostic::error(format!("cannot update {}: {error}", path.shown())))
    }
}
