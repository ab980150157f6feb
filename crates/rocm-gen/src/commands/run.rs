//! `rocm-gen run`.

use std::path::{Path, PathBuf};

use clap::{Args, Parser};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, Source, folder};

use crate::jobs::{self, Job};
use crate::session::start_threads;
use crate::{Failure, Session, Task, manifest};

const DEFAULT_MANIFEST: &str = "rocm-gen.yaml";

pub(super) const ABOUT: &str = "Run the jobs of a manifest, in parallel";

/// The options of `rocm-gen run`.
#[derive(Args, Debug)]
#[command(about = ABOUT)]
#[command(after_help = "Example:\n  rocm-gen run rocm-gen.yaml opencl-errors --check")]
pub struct Run {
    /// The manifest, told from a job's name by `.yaml` or `.yml` [default: rocm-gen.yaml]
    manifest: Option<PathBuf>,
    /// Run only these jobs
    #[arg(value_name = "JOB")]
    jobs: Vec<String>,
    /// Write nothing, and fail if any output is stale
    #[arg(long)]
    check: bool,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
}

impl Run {
    /// Runs the jobs, each of which is a command line of `C`.
    pub(super) fn run<C: Parser + Task + Sync>(
        &self,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let (path, names) = self.manifest_and_names();
        let source = Source::read(path)?;
        let mut jobs = Vec::new();
        for job in manifest::read(&source, C::command(), self.check, &mut session.diagnostics)? {
            let command = job.matches.as_ref().map(C::from_arg_matches).transpose();
            let command = command.map_err(|error| job.name.span.error(error.to_string()))?;
            jobs.push(Job { name: job.name, command, paths: job.paths });
        }
        jobs::refuse_shared_outputs(&jobs, path, &mut session.diagnostics);
        session.diagnostics.check()?;
        refuse_unknown_names(&names, &jobs, path).map_err(Failure::Usage)?;
        if !names.is_empty() {
            jobs.retain(|job| names.iter().any(|name| *name == job.name.text));
        }

        start_threads();
        let outcomes = jobs::run(&jobs, path, &mut session.diagnostics)?;
        let mut failed = Vec::new();
        for (job, outcome) in jobs.iter().zip(outcomes) {
            let name: &str = &job.name;
            if outcome.diagnostics.check().is_err() {
                failed.push(name);
            }
            session.diagnostics.append(outcome.diagnostics);
            if !self.quiet {
                for line in outcome.stdout.lines() {
                    session.stdout += &format!("{name}: {line}\n");
                }
            }
        }
        if failed.is_empty() {
            return Ok(());
        }
        let message = format!("{} failed: {}", counted(failed.len(), "job"), failed.join(", "));
        Err(Diagnostic::error(message).into())
    }

    /// The first argument is the manifest if it looks like a path, and else the name of a job.
    fn manifest_and_names(&self) -> (&Path, Vec<String>) {
        let mut manifest = Path::new(DEFAULT_MANIFEST);
        let mut names = self.jobs.clone();
        if let Some(first) = &self.manifest {
            if folder::has_extension(first, &["yaml", "yml"]) || first.components().count() > 1 {
                manifest = first;
            } else {
                names.insert(0, first.to_string_lossy().into_owned());
            }
        }
        (manifest, names)
    }
}

fn refuse_unknown_names<C>(
    names: &[String],
    jobs: &[Job<'_, C>],
    manifest: &Path,
) -> Result<(), Diagnostic> {
    let known: Vec<&str> = jobs.iter().map(|job| &*job.name).collect();
    for name in names {
        if !known.contains(&name.as_str()) {
            let error = Diagnostic::error(format!("no job is named `{name}`")).in_file(manifest);
            let error = error.suggest(name, known.iter().copied());
            return Err(error.help(format!("the jobs are {}", known.join(", "))));
        }
    }
    Ok(())
}
