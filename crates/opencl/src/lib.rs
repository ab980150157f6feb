//! Turns the OpenCL headers into a C header that names error codes and device types.
//!
//! [`find_headers`] lists the files, [`Table::read`] takes the constants from them, and
//! [`render`] spells the header. [`lookup`] searches the table, and [`self_test`] runs the header.

mod constants;
mod descriptions;
mod header;
mod locate;
pub mod lookup;
mod self_test;
mod table;

pub use header::{BANNER, Prefix, render};
pub use locate::{default_folder, find_headers};
pub use self_test::self_test;
pub use table::{Constant, Table};
