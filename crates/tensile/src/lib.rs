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

mod addition;
mod append;
mod assign;
mod contents;
mod error;
mod input;
mod kernel;
mod known;
mod layout;
mod marker;
mod merge;
mod migration;
mod pair;
mod pending;
mod replaced;
mod scan;
mod separate;
mod spool;
mod state;
mod writers;

pub use append::Appender;
pub use assign::Assignment;
pub use error::Error;
pub use input::Input;
pub use kernel::{Kernel, Kind};
pub use layout::Layout;
pub use merge::{Merge, StagedMerge};
pub use pair::Pair;
pub use pending::{AppendTarget, PendingAppend};
pub use state::lock::Waiting;
