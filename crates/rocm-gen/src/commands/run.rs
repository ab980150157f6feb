//! `rocm-gen run`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use rayon::prelude::*;
use rocm_gen_output::normalize;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source, folder};

use crate::manifest::{self, Job};
use crate::session::{Usage, counted, start_threads};
use crate::{Session, Task};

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

impl Task for Run {
    fn run(&self, session: &mut Session) -> anyhow::Result<()> {
        let (path, names) = self.manifest_and_names();
        let source = Source::read(path)?;
        let mut jobs = manifest::read(&source, self.check, &mut session.diagnostics)?;
        refuse_shared_outputs(&jobs, path, &mut session.diagnostics);
        session.diagnostics.check()?;
        let known = || jobs.iter().map(|job| &*job.name);
        if let Some(unknown) = names.iter().find(|name| !known().any(|known| known == *name)) {
            let error = Diagnostic::error(format!("no job is named `{unknown}`"))
                .in_file(path)
                .suggest(unknown, known());
            return Err(Usage(
                error.help(format!("the jobs are {}", known().collect::<Vec<_>>().join(", "))),
            )
            .into());
        }
        jobs.retain(|job| names.is_empty() || names.iter().any(|name| *name == job.name.text));

        start_threads();
        let run = |job: &Job<'_>| match &job.command {
            Some(command) => Session::run(command, manifest::base(path).to_owned()),
            None => Session::saying("not checked, as `append` has no --check\n"),
        };
        let sessions: Vec<_> = jobs.par_iter().with_max_len(1).map(run).collect();
        let mut failed = Vec::new();
        for (job, outcome) in jobs.iter().zip(sessions) {
            failed.extend(outcome.diagnostics.check().is_err().then_some(&*job.name));
            session.diagnostics.append(outcome.diagnostics);
            if !self.quiet {
                session
                    .stdout
                    .extend(outcome.stdout.lines().flat_map(|line| [&job.name, ": ", line, "\n"]));
            }
        }
        if !failed.is_empty() {
            bail!("{} failed: {}", counted(failed.len(), "job"), failed.join(", "));
        }
        Ok(())
    }
}

impl Run {
    fn manifest_and_names(&self) -> (&Path, Vec<String>) {
        let is_manifest = |first: &&Path| {
            folder::has_extension(first, &["yaml", "yml"]) || first.components().count() > 1
        };
        let manifest = self.manifest.as_deref().filter(is_manifest);
        let first_name = self
            .manifest
            .iter()
            .filter(|_| manifest.is_none())
            .map(|first| first.display().to_string());
        (
            manifest.unwrap_or(Path::new(DEFAULT_MANIFEST)),
            first_name.chain(self.jobs.iter().cloned()).collect(),
        )
    }
}

/// Jobs run at once, so which of two writers won would be chance.
fn refuse_shared_outputs(jobs: &[Job<'_>], manifest: &Path, diagnostics: &mut Diagnostics) {
    let mut writers = HashMap::from([(normalize(manifest), None)]);
    for Job { name, command } in jobs {
        for output in command.iter().flat_map(Task::outputs) {
            let message = match writers.insert(normalize(&output), Some(name)) {
                None => continue,
                Some(None) => format!("the job `{}` would replace the manifest", name.text),
                Some(Some(first)) => format!(
                    "the jobs `{}` and `{}` both write {}",
                    first.text,
                    name.text,
                    output.display()
                ),
            };
            diagnostics.push(name.span.error(message).help("give each job an output of its own"));
        }
    }
}
