//! The command line of rocm-gen: each tool's options, declared once for `rocm-gen <tool>`, for the
//! tool's own binary and for the manifest. This is the only crate that prints.

mod commands;
mod manifest;
mod session;
mod writing;

use std::process::ExitCode;

use clap::Parser;

pub use commands::{Catch2, Command, OpenCl, Stub, Tensile};
pub use session::{Session, Task};

/// The options of `T` as the program `name` takes them.
pub fn command_line<T: Parser>(name: &'static str) -> clap::Command {
    T::command().name(name).version(env!("CARGO_PKG_VERSION")).max_term_width(100)
}

/// Runs `T` as the program `name`.
pub fn main<T: Parser + Task>(name: &'static str) -> ExitCode {
    let mut matches = command_line::<T>(name).get_matches();
    let task = T::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    survive_file_size_limit();
    keep_freed_memory();
    Session::run(&task, std::path::PathBuf::new()).report()
}

/// Makes a write past `ulimit -f` an error, which can be rolled back, and not a fatal signal.
fn survive_file_size_limit() {
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()));
}

/// Keeps glibc from handing memory back after each kernel, only to fault it in again for the next.
///
/// It raises its thresholds to the largest block freed so far (mallopt(3), `M_MMAP_THRESHOLD`).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}
