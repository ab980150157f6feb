//! One run of one command: what it has to say, and how it ends.

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use rocm_gen_output::{Batch, Claim};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};

/// A parsed command.
pub trait Task {
    /// Does the work, and leaves what there is to say in `session`.
    fn run(&self, session: &mut Session) -> Result<(), Failure>;

    /// The files and folders that it writes, so that a manifest can refuse two writers of one.
    fn outputs(&self) -> Vec<PathBuf>;

    /// The folder that it locks from reading to writing, if there is one.
    fn locked_folder(&self) -> Option<PathBuf> {
        None
    }
}

/// Why a command stops.
#[derive(Debug)]
pub enum Failure {
    /// The session's diagnostics hold the reasons.
    Reported,
    /// The input is wrong, or a file cannot be read or written.
    Error(Diagnostic),
    /// The options are each valid, but wrong as given or together.
    Usage(Diagnostic),
}

impl Failure {
    pub(crate) fn usage(message: &str) -> Self {
        Self::Usage(Diagnostic::error(message))
    }
}

impl From<Failed> for Failure {
    fn from(_: Failed) -> Self {
        Self::Reported
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<rocm_gen_tensile::Error> for Failure {
    fn from(error: rocm_gen_tensile::Error) -> Self {
        match error {
            rocm_gen_tensile::Error::Input => Self::Reported,
            other => Self::Error(other.into()),
        }
    }
}

/// What a command has to say. It is held back, so that parallel jobs do not talk over each other.
#[derive(Default)]
pub struct Session {
    pub(crate) diagnostics: Diagnostics,
    pub(crate) stdout: String,
    /// The manifest's folder, for an option that is a path in some modes only.
    pub(crate) base: PathBuf,
    /// In a manifest's job, what waits to be written until all jobs are known not to clash.
    pub(crate) held_back: Option<HeldBack>,
    is_misused: bool,
}

type Writer = Box<dyn FnOnce(&mut Session) -> Result<(), Failure> + Send>;

/// The writing that a job has yet to do.
#[derive(Default)]
pub(crate) struct HeldBack {
    pub inputs: Vec<PathBuf>,
    pub claims: Vec<Claim>,
    /// Whether changing what it reads is the purpose of the job.
    pub edits_inputs: bool,
    writers: Vec<Writer>,
}

impl Session {
    pub(crate) fn run(task: &impl Task) -> Self {
        let mut session = Self::default();
        session.attempt(|session| task.run(session));
        session
    }

    /// Runs a job of the manifest in `base`, up to the point where it would write.
    pub(crate) fn prepare(task: &impl Task, base: PathBuf) -> Self {
        let mut session = Self { base, held_back: Some(HeldBack::default()), ..Self::default() };
        session.attempt(|session| task.run(session));
        session
    }

    /// Has `write` put the files of `work` in place: at once, or in a job when its turn has come.
    pub(crate) fn write<W: AsMut<Batch> + Send + 'static>(
        &mut self,
        mut work: W,
        write: impl FnOnce(W, &mut Self) -> Result<(), Failure> + Send + 'static,
    ) -> Result<(), Failure> {
        let Some(held_back) = &mut self.held_back else { return write(work, self) };
        held_back.claims.extend(work.as_mut().refuse_clashes()?);
        held_back.inputs.extend_from_slice(work.as_mut().inputs());
        held_back.writers.push(Box::new(|session| write(work, session)));
        Ok(())
    }

    /// Does the writing of a job.
    pub(crate) fn finish(&mut self) {
        let writers = self.held_back.take().unwrap_or_default().writers;
        self.attempt(|session| writers.into_iter().try_for_each(|write| write(session)));
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        match work(self) {
            Ok(()) | Err(Failure::Reported) => {}
            Err(Failure::Error(error)) => self.diagnostics.push(error),
            Err(Failure::Usage(error)) => {
                self.is_misused = true;
                self.diagnostics.push(error);
            }
        }
    }

    pub(crate) fn saying(text: &str) -> Self {
        Self { stdout: text.to_owned(), ..Self::default() }
    }

    /// Prints it all, and returns 0 for success, 1 for bad input, or 2 for bad usage.
    pub(crate) fn report(self) -> ExitCode {
        print_to_stderr(&self.diagnostics.to_string());
        let mut stdout = io::stdout();
        let text = without_controls(&self.stdout);
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                print_to_stderr(&format!("error: cannot write to the standard output: {error}\n"));
                ExitCode::FAILURE
            }
            _ if self.is_misused => ExitCode::from(2),
            _ if self.diagnostics.check().is_err() => ExitCode::FAILURE,
            _ => ExitCode::SUCCESS,
        }
    }
}

/// Unlike `eprint!`, this does not panic on a closed pipe; there is nowhere left to report that.
pub(crate) fn print_to_stderr(text: &str) {
    drop(io::stderr().write_all(without_controls(text).as_bytes()));
}

/// Spells out each character that could drive a terminal. The escape is JSON's, so JSON stays valid.
fn without_controls(text: &str) -> String {
    let is_control = |char: char| char.is_control() && char != '\n' && char != '\t';
    let mut printable = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((offset, control)) = rest.char_indices().find(|&(_, char)| is_control(char)) {
        printable += &rest[..offset];
        printable += &format!("\\u{:04x}", u32::from(control));
        rest = &rest[offset + control.len_utf8()..];
    }
    printable + rest
}

/// Starts the shared threads, which only commands that use them should pay for.
pub(crate) fn start_threads() {
    /// On a large build machine, starting more would take longer than the work.
    const MOST_THREADS: usize = 8;
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    // This fails if they are running already.
    drop(rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().build_global());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_line_breaks_and_tabs_reach_the_terminal() {
        assert_eq!(without_controls("a\x1b[2J\r\u{9b}é\t\n"), "a\\u001b[2J\\u000d\\u009bé\t\n");
    }
}
