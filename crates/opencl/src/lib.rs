//! Turns the OpenCL headers into a C header that names error codes and device types.
//!
//! [`Headers::read`] reads the files, [`Table::read`] takes the constants from them, and
//! [`render`] spells the header. [`lookup`] searches the table, and [`self_test`] runs the header.
//!
//! ```
//! use std::path::Path;
//!
//! use rocm_gen_opencl::{Table, render};
//! use rocm_gen_parse::{Diagnostics, Source};
//!
//! let header = Source::new("cl.h", "#define CL_INVALID_VALUE -30");
//! let table = Table::read(Path::new("CL"), &[header], &mut Diagnostics::default())?;
//! assert!(render(&table, &"cl".parse()?).contains(r#"case -30: return "CL_INVALID_VALUE";"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constants;
mod descriptions;
mod header;
mod locate;
pub mod lookup;
mod self_test;
mod table;

pub use header::{Prefix, render};
pub use locate::Headers;
pub use self_test::self_test;
pub use table::{Constant, Table};
