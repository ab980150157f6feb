//! Writes Tensile's kernels into `.cpp` and `.h` pairs.
//!
//! [`Merge`] writes every pair of a folder from an [`Input`]. [`Appender`] adds to one pair under
//! the same lock, so that any number of threads and processes may do so at once:
//!
//! ```
//! use rocm_gen_parse::Diagnostics;
//! use rocm_gen_tensile::{Appender, Kernel, Kind, Pair, Waiting};
//!
//! # let folder = tempfile::tempdir()?;
//! let pair = Pair::new(folder.path(), "Kernels");
//! let kernel = Kernel::new("scale", Kind::Helper, "void scale() {}\n", "void scale();\n")?;
//! let mut diagnostics = Diagnostics::default();
//!
//! let mut appender = Appender::lock(pair, &Waiting::default())?;
//! assert_eq!(appender.append(&[kernel.clone()], &mut diagnostics)?, 1);
//! assert_eq!(appender.append(&[kernel], &mut diagnostics)?, 0);
//! drop(appender); // Unlocks.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod append;
mod build;
mod error;
mod format;
mod input;
mod kernel;
mod layout;
mod merge;
mod spool;
mod state;
mod static_headers;
mod version1;

pub use append::Appender;
pub use append::pending::{AppendTarget, PendingAppend};
pub use build::Ninja;
pub use error::Error;
pub use format::pair::Pair;
pub use input::Input;
pub use kernel::{Kernel, Kind};
pub use layout::Layout;
pub use merge::assign::Assignment;
pub use merge::{Merge, StagedMerge};
pub use state::lock::Waiting;
