//! One run of one command: what it has to say, and how it ends.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};

/// A parsed command.
pub trait Task {
    /// Does the work, and leaves what there is to say in `session`.
    fn run(&self, session: &mut Session) -> anyhow::Result<()>;

    /// The files and folders that it writes, so that a manifest can refuse two writers of one.
    fn outputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Options that are each valid, but wrong as given or together.
#[derive(Debug)]
pub(crate) struct Usage(pub Diagnostic);

impl Usage {
    pub fn new(message: &str) -> Self {
        Self(Diagnostic::error(message))
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Usage {}

/// What a command has to say. It is held back, so that parallel jobs do not talk over each other.
#[derive(Default)]
pub struct Session {
    pub(crate) diagnostics: Diagnostics,
    pub(crate) stdout: String,
    /// The manifest's folder, for an option that is a path in some modes only.
    pub(crate) base: PathBuf,
    is_misused: bool,
}

impl Session {
    pub(crate) fn run(task: &impl Task, base: PathBuf) -> Self {
        let mut session = Self { base, ..Self::default() };
        if let Err(error) = task.run(&mut session) {
            session.record(error);
        }
        session
    }

    pub(crate) fn saying(text: &str) -> Self {
        Self { stdout: text.to_owned(), ..Self::default() }
    }

    fn record(&mut self, error: anyhow::Error) {
        if error.is::<Failed>()
            || matches!(error.downcast_ref(), Some(rocm_gen_tensile::Error::Input))
        {
            return;
        }
        self.is_misused = error.is::<Usage>();
        let diagnostic = error
            .downcast::<Diagnostic>()
            .or_else(|error| error.downcast::<Usage>().map(|usage| usage.0));
        self.diagnostics
            .push(diagnostic.unwrap_or_else(|error| Diagnostic::error(format!("{error:#}"))));
    }

    /// Prints it all, and returns 0 for success, 1 for bad input, or 2 for bad usage.
    pub(crate) fn report(self) -> ExitCode {
        print_to_stderr(&self.diagnostics.to_string());
        let mut stdout = io::stdout();
        match stdout.write_all(self.stdout.as_bytes()).and_then(|()| stdout.flush()) {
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
    drop(io::stderr().write_all(text.as_bytes()));
}

/// `1 case` or `2 cases`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Starts the shared threads, which only commands that use them should pay for.
pub(crate) fn start_threads() {
    /// On a large build machine, starting more would take longer than the work.
    const MOST_THREADS: usize = 8;
    let count = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    // This fails if they are running already.
    drop(rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().build_global());
}
