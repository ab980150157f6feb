//! `rocm-gen tensile`.

use std::io;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use clap::{Args, Parser, Subcommand, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown};
use rocm_gen_tensile::{AppendTarget, Assignment, Input, Layout, Ninja, Waiting};

use crate::help::brief;
use crate::session::print_to_stderr;
use crate::writing::{Tracking, Writing, describe};
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Write Tensile's kernels into .cpp and .h pairs";

/// The options of `rocm-gen tensile`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(after_help = "Example:\n  rocm-gen tensile merge kernels.jsonl --output build/kernels")]
pub struct Tensile {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Write all the pairs of a folder, and print the .cpp files
    #[command(after_help = "Examples:
  rocm-gen tensile merge kernels.jsonl -o kernels --num-merged-files 2
  rocm-gen tensile merge helpers.jsonl -o helpers --num-merged-files 2 \\
    --spread-helpers --ninja helpers/build.ninja --arch gfx942 --compiler clang")]
    Merge(Merge),
    /// Add kernels to a pair, safely from any number of processes
    #[command(after_help = "Example:
  rocm-gen tensile append kernels.jsonl --output build/all --kernel-file build/all/Kernels.cpp")]
    Append(Append),
}

#[derive(Args, Debug)]
struct Shared {
    /// A JSON Lines file, `-` for the standard input, or a folder of per-kernel files
    input: PathBuf,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Let kernels share pairs [default]
    #[arg(long, overrides_with = "no_merge_files")]
    merge_files: bool,
    /// Give each kernel a pair of its own
    #[arg(long)]
    no_merge_files: bool,
    /// Spread the kernels over N pairs
    #[arg(long, value_name = "N", default_value_t = 1)]
    num_merged_files: u16,
    /// Always write the first shared pair, as a lazily loaded library needs
    #[arg(long)]
    lazy_library_loading: bool,
    /// Drop a record that reports an error, with a warning, instead of stopping
    #[arg(long)]
    keep_going: bool,
    /// Give up after waiting this long for the folder's lock
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    lock_timeout: Duration,
}

#[derive(Args, Debug)]
#[command(mut_args(brief(&["input", "output", "num_merged_files", "assign", "spread_helpers"])))]
struct Merge {
    #[command(flatten)]
    shared: Shared,
    /// How kernels are spread over the pairs
    #[arg(long, value_enum, default_value = "round-robin")]
    assign: AssignmentName,
    /// Share the helpers among the pairs too, so that they compile in parallel
    #[arg(long)]
    spread_helpers: bool,
    /// Write exactly these pairs, even if empty, for a build that must know them beforehand
    #[arg(long, value_name = "STEM")]
    pair: Vec<String>,
    /// Drop the kernels that were appended to the folder and that the input lacks
    #[arg(long)]
    discard_appended: bool,
    /// Also write a Ninja file that compiles the pairs into DIR/library
    #[arg(long, value_name = "FILE", requires_all = ["arch", "compiler"], help_heading = "Compiling")]
    ninja: Option<PathBuf>,
    /// The GPUs to compile for, such as 'gfx942;gfx90a:xnack-'
    #[arg(long, value_name = "LIST", requires = "ninja", help_heading = "Compiling")]
    arch: Vec<String>,
    /// Clang, with its flags and any launcher; it runs in the Ninja file's folder
    #[arg(long, value_name = "COMMAND", requires = "ninja", help_heading = "Compiling")]
    compiler: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Args, Debug)]
#[command(mut_args(brief(&["input", "output", "num_merged_files", "no_merge_files", "kernel_file"])))]
struct Append {
    #[command(flatten)]
    shared: Shared,
    /// A .cpp file written so far; with more than one merged file, the first is appended to
    #[arg(long, value_name = "FILE")]
    kernel_file: Vec<PathBuf>,
    #[command(flatten)]
    tracking: Tracking,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum AssignmentName {
    /// In turn, as Tensile does
    RoundRobin,
    /// By name, so that one new kernel changes one pair
    Hash,
    /// Balanced, for the shortest parallel compile
    Size,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

impl Task for Tensile {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        match &self.action {
            Action::Merge(merge) => merge.run(session),
            Action::Append(append) => append.run(session),
        }
    }

    fn outputs(&self) -> Vec<PathBuf> {
        match &self.action {
            Action::Merge(merge) => {
                merge.writing.tracking.outputs(merge.shared.outputs().iter().chain(&merge.ninja))
            }
            Action::Append(append) => append.tracking.outputs(&append.shared.outputs()),
        }
    }

    fn locked_folder(&self) -> Option<PathBuf> {
        match &self.action {
            Action::Merge(merge) => Some(merge.shared.output.clone()),
            Action::Append(append) => {
                Some(append.target(&mut Diagnostics::default()).ok()?.folder().to_owned())
            }
        }
    }
}

impl Shared {
    fn layout(&self) -> Layout {
        Layout {
            merges: !self.no_merge_files,
            shards: self.num_merged_files.into(),
            is_lazy: self.lazy_library_loading,
        }
    }

    /// The folder, and the files in it that are known beforehand.
    fn outputs(&self) -> Vec<PathBuf> {
        let mut outputs = vec![self.output.clone()];
        for pair in self.layout().shared_pairs(&self.output) {
            outputs.extend(pair.paths());
        }
        outputs
    }

    fn waiting(&self) -> Waiting {
        let announce =
            |lock: &Path| print_to_stderr(&format!("Waiting for the lock {}\n", lock.shown()));
        Waiting { timeout: self.lock_timeout, announce }
    }

    fn input<'i>(&'i self, on_progress: &'i (dyn Fn(u64, Option<u64>) + Sync)) -> Input<'i> {
        Input { path: &self.input, keep_going: self.keep_going, on_progress }
    }
}

fn path_lines(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("{}\n", path.shown())).collect()
}

impl Merge {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let Self { shared, writing, .. } = self;
        let ninja = match (&self.ninja, &self.compiler) {
            (Some(path), Some(command)) => {
                Some(Ninja::new(path, &self.arch, command).map_err(Failure::Usage)?)
            }
            _ => None,
        };
        let merge = rocm_gen_tensile::Merge {
            folder: &shared.output,
            layout: shared.layout(),
            assignment: match self.assign {
                AssignmentName::RoundRobin => Assignment::RoundRobin,
                AssignmentName::Hash => Assignment::Hash,
                AssignmentName::Size => Assignment::Size,
            },
            spreads_helpers: self.spread_helpers,
            ninja: ninja.as_ref(),
            pairs: &self.pair,
            discards_appended: self.discard_appended,
            waiting: &shared.waiting(),
        };
        merge.check_options(&mut session.diagnostics).map_err(Failure::Usage)?;
        let terminal = Terminal::new(writing.tracking.quiet);
        let show_progress = |done, total| terminal.show_progress(done, total);
        let input = shared.input(&show_progress);
        let mut staged = merge.stage(input, writing.batch(), &mut session.diagnostics)?;
        writing.tracking.add_to(&mut staged.batch, &[])?;

        let listing =
            if writing.tracking.quiet { String::new() } else { path_lines(&staged.sources) };
        let contents = format!(
            "{} in {}",
            counted(staged.kernels, "kernel"),
            counted(staged.sources.len(), "pair")
        );
        session.write(staged, move |staged, session| {
            let report = staged.commit()?;
            session.stdout = listing;
            terminal.close(&describe(&report, &contents));
            Ok(())
        })
    }
}

impl Append {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let (shared, diagnostics) = (&self.shared, &mut session.diagnostics);
        let target = self.target(diagnostics).map_err(Failure::Usage)?;
        let terminal = Terminal::new(self.tracking.quiet);
        let show_progress = |done, total| terminal.show_progress(done, total);
        let mut pending =
            target.read(shared.input(&show_progress), &shared.waiting(), diagnostics)?;
        self.tracking.add_to(&mut pending.batch, &pending.sources)?;

        let listing =
            if self.tracking.quiet { String::new() } else { path_lines(&pending.sources) };
        session.write(pending, move |pending, session| {
            let kernels = pending.kernels();
            let appended = pending.commit(&mut session.diagnostics)?;
            session.stdout = listing;
            let repeats = kernels - appended;
            terminal.close(&format!(
                "Appended {}; {repeats} there already",
                counted(appended, "kernel")
            ));
            Ok(())
        })
    }

    fn target(&self, diagnostics: &mut Diagnostics) -> Result<AppendTarget, Diagnostic> {
        self.shared.layout().append_target(&self.shared.output, &self.kernel_file, diagnostics)
    }
}

/// What only a person at a terminal sees: a progress bar on long work, and a closing summary.
struct Terminal {
    is_watched: bool,
    start: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Terminal {
    const LONG_WORK: Duration = Duration::from_millis(150);

    fn new(is_quiet: bool) -> Self {
        Self {
            is_watched: !is_quiet && io::stderr().is_terminal(),
            start: Instant::now(),
            bar: OnceLock::new(),
        }
    }

    fn show_progress(&self, done: u64, total: Option<u64>) {
        if !self.is_watched || self.start.elapsed() < Self::LONG_WORK {
            return;
        }
        let start_bar = || {
            let (bar, template) = match total {
                Some(total) => (ProgressBar::new(total), "Reading kernels {wide_bar} {percent}%"),
                None => (ProgressBar::no_length(), "Reading kernels {spinner} {bytes}"),
            };
            bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear)
        };
        self.bar.get_or_init(start_bar).set_position(done);
    }

    fn close(self, summary: &str) {
        drop(self.bar);
        if self.is_watched {
            print_to_stderr(&format!("{summary}\n"));
        }
    }
}
