//! Puts generated files on disk.
//!
//! A [`Batch`] gathers the files of one run. Each is compared with what is there as it is written,
//! so an unchanged file is never touched; the rest wait under temporary names until all are ready.
//!
//! ```
//! use rocm_gen_output::{Batch, Mode};
//!
//! # let folder = tempfile::tempdir()?;
//! let header = folder.path().join("answer.h");
//! for expected_writes in [1, 0] {
//!     let mut batch = Batch::new(Mode::Write);
//!     batch.add(&header, b"#define ANSWER 42\n")?;
//!     assert_eq!(batch.commit()?.written.len(), expected_writes);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod clashes;
mod commit;
mod depfile;
mod draft;
mod interrupt;
mod links;
mod lock;
mod place;
mod retry;
mod temporary;

use std::io;
use std::path::Path;

pub use batch::{Batch, Report};
pub use clashes::Claim;
pub use commit::Step;
pub use depfile::DepfileFormat;
pub use draft::Draft;
pub use interrupt::{Uninterrupted, exit_cleanly, on_first_write};
pub use links::detach_from_hard_links;
pub use lock::{LockFile, is_read_only};
pub use place::existing_ancestor;
pub use retry::while_in_use;
use rocm_gen_parse::{Diagnostic, Shown};
pub use temporary::{TEMPORARY_PREFIX, clear_locked_folder};

/// Whether a [`Batch`] writes its files or only looks at them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Replace the files that differ.
    Write,
    /// Write nothing, and fail if any file differs.
    Check,
}

/// `None` in place of the error for a file that does not exist. Any other error stays one.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", path.shown()))
}

/// The error for an output that would replace an input.
pub fn output_is_input(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("the output {} is also an input; choose another", path.shown()))
}
