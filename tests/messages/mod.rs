//! Snapshots of what the tools print, so that no message changes unnoticed.
//!
//! Update them with `INSTA_UPDATE=always cargo test messages`, and read the diff.

mod abi;
mod catch2;
mod manifest;
mod opencl;
mod outputs;
mod stub;
mod tensile;

use crate::support::Project;

/// Commands run in one scratch folder, each with what it printed and its exit status.
struct Transcript {
    project: Project,
    text: String,
}

impl Transcript {
    fn new(project: Project) -> Self {
        Self { project, text: String::new() }
    }

    fn write(&self, path: &str, indented: &str) {
        self.project.fixture(path, indented);
    }

    fn run(&mut self, command: &str) {
        // One pipe keeps both streams in the order that a terminal shows. The two variables would
        // let the developer's environment into the snapshot.
        let outcome = self.project.run(&format!("exec 2>&1; unset CC CLICOLOR_FORCE; {command}"));
        let Some(status) = outcome.code else { panic!("a signal ended `{command}`") };
        let printed = outcome.stdout.replace("\r\n", "\n");
        self.text += &format!("$ {command}\n{printed}[exit status {status}]\n\n");
    }

    /// Compares the transcript with `snapshots/NAME.snap`.
    fn assert_snapshot(self, name: &str) {
        let mut settings = insta::Settings::clone_current();
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, self.text));
    }
}
