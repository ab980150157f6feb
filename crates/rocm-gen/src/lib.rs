//! The command line of rocm-gen: each tool's options, declared once for `rocm-gen <tool>`, for the
//! tool's own binary and for the manifest. This is the only crate that prints.
//!
//! ```
//! // What a man page or a completion script is made from.
//! let program = rocm_gen::command_line::<rocm_gen::OpenCl>("rocm-gen-opencl");
//! assert!(program.get_arguments().any(|option| option.get_long() == Some("output")));
//! ```

mod commands;
mod help;
mod jobs;
mod manifest;
mod process;
mod session;
mod writing;

use std::process::ExitCode;

use clap::Parser;
pub use commands::{Catch2, Command, OpenCl, Stub, Tensile};
pub use session::{Failure, Session, Task};

/// The options of `T` as the program `name` takes them.
pub fn command_line<T: Parser>(name: &'static str) -> clap::Command {
    T::command().name(name).version(env!("CARGO_PKG_VERSION")).max_term_width(100)
}

/// Runs `T` as the program `name`.
pub fn main<T: Parser + Task>(name: &'static str) -> ExitCode {
    process::prepare();
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        let text = argument.to_str().unwrap_or_default();
        match commands::respell_compiler_flag(text)
            .or_else(|| commands::respell_negative_code(text))
        {
            Some(respelt) => arguments.push(respelt.into()),
            None => arguments.push(argument),
        }
    }
    let mut matches = command_line::<T>(name).get_matches_from(arguments);
    let task = T::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    Session::run(&task).report()
}
