//! `rocm-gen completions`.

use clap::Args;
use clap_complete::Shell;

use crate::{Command, Failure, Session, Task};

pub(super) const ABOUT: &str = "Print the completion script for a shell";

/// The options of `rocm-gen completions`.
#[derive(Args, Debug)]
#[command(about = ABOUT)]
#[command(after_help = "Example:\n  rocm-gen completions bash")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Task for Completions {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::command_line::<Command>("rocm-gen"),
            "rocm-gen",
            &mut script,
        );
        session.stdout = String::from_utf8_lossy(&script).into_owned();
        Ok(())
    }
}
