//! `rocm-gen completions`.

use clap::Args;
use clap_complete::Shell;

pub(super) const ABOUT: &str = "Print the completion script for a shell";

/// The options of `rocm-gen completions`.
#[derive(Args, Debug)]
#[command(about = ABOUT)]
#[command(after_help = "Example:\n  rocm-gen completions bash")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn script(&self, mut command_line: clap::Command) -> String {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "rocm-gen", &mut script);
        String::from_utf8_lossy(&script).into_owned()
    }
}
