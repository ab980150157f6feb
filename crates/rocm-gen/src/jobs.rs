//! Runs the jobs of a manifest so that none overwrites what another reads or writes.
//!
//! Some files are known only once a job has run. So every job first runs up to the point where it
//! would write, and only if no two clash does any write.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rocm_gen_output::{Claim, Uninterrupted};
use rocm_gen_parse::folder::real_path;
use rocm_gen_parse::source::list_reads;
use rocm_gen_parse::yaml::Text;
use rocm_gen_parse::{Diagnostics, Failed, Shown};

use crate::{Session, Task, manifest};

/// A job of the manifest.
pub(crate) struct Job<'a, C> {
    pub name: Text<'a>,
    /// `None` in a check, if it cannot be checked.
    pub command: Option<C>,
    /// Every path that its options name.
    pub paths: Vec<PathBuf>,
}

/// Returns what each job has to say.
pub(crate) fn run<C: Task + Sync>(
    jobs: &[Job<'_, C>],
    manifest: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Session>, Failed> {
    let (mut sessions, mut inputs) = list_reads(|| prepare(jobs, manifest::base(manifest)));
    inputs.push(manifest.to_owned());
    refuse_clashes(jobs, &sessions, inputs, diagnostics);
    diagnostics.check()?;
    let _all_or_none = Uninterrupted::begin();
    for session in &mut sessions {
        session.finish();
    }
    Ok(sessions)
}

fn prepare<C: Task + Sync>(jobs: &[Job<'_, C>], base: &Path) -> Vec<Session> {
    let prepare_one = |index: usize| match &jobs[index].command {
        Some(command) => (index, Session::prepare(command, base.to_owned())),
        None => (index, Session::saying("not checked, as `append` has no --check\n")),
    };
    // Two runs that take their locks in one order cannot wait for each other.
    let lock_of = |index: &usize| Some(real_path(&jobs[*index].command.as_ref()?.locked_folder()?));
    let (mut locking, others): (Vec<usize>, Vec<usize>) =
        (0..jobs.len()).partition(|index| lock_of(index).is_some());
    locking.sort_by_cached_key(lock_of);
    let (mut sessions, more): (Vec<_>, Vec<_>) = rayon::join(
        || locking.into_iter().map(prepare_one).collect(),
        || others.into_par_iter().with_max_len(1).map(prepare_one).collect(),
    );
    sessions.extend(more);
    sessions.sort_by_key(|(index, _)| *index);
    sessions.into_iter().map(|(_, session)| session).collect()
}

fn refuse_clashes<C: Task>(
    jobs: &[Job<'_, C>],
    sessions: &[Session],
    mut inputs: Vec<PathBuf>,
    diagnostics: &mut Diagnostics,
) {
    for (job, session) in jobs.iter().zip(sessions) {
        let (Some(command), Some(held_back)) = (&job.command, &session.held_back) else { continue };
        let outputs = command.outputs();
        let is_written = |path: &PathBuf| {
            outputs.contains(path) || held_back.claims.iter().any(|claim| claim.path == *path)
        };
        inputs.extend(job.paths.iter().filter(|path| !is_written(path)).cloned());
        inputs.extend_from_slice(&held_back.inputs);
    }
    let inputs: HashSet<PathBuf> =
        HashSet::<PathBuf>::from_iter(inputs).iter().map(|path| real_path(path)).collect();

    let mut writers: HashMap<&Path, &str> = HashMap::new();
    for (Job { name, .. }, session) in jobs.iter().zip(sessions) {
        let Some(held_back) = &session.held_back else { continue };
        for Claim { path, real, is_overwritten } in &held_back.claims {
            let (job, path) = (&*name.text, path.shown());
            let message = match writers.insert(real, job) {
                Some(first) if first != job => {
                    format!("the jobs `{first}` and `{job}` both write {path}")
                }
                _ if *is_overwritten && !held_back.edits_inputs && inputs.contains(real) => {
                    format!("the job `{job}` would replace {path}, which is another job's input")
                }
                _ => continue,
            };
            diagnostics.push(name.span.error(message).help("give each output a file of its own"));
            break;
        }
    }
}

/// Reports the clashes that the options alone show, also among jobs that are not run.
pub(crate) fn refuse_shared_outputs<C: Task>(
    jobs: &[Job<'_, C>],
    manifest: &Path,
    diagnostics: &mut Diagnostics,
) {
    let manifest = real_path(manifest);
    let mut writers: HashMap<PathBuf, &str> = HashMap::new();
    for Job { name, command, .. } in jobs {
        let Some(command) = command else { continue };
        let mut outputs = command.outputs();
        // A job would wait in vain for the lock that another holds.
        outputs.extend(
            command.locked_folder().filter(|folder| {
                !outputs.iter().any(|output| real_path(output) == real_path(folder))
            }),
        );
        for output in outputs {
            let real = real_path(&output);
            let (job, output) = (&*name.text, output.shown());
            let message = if real == manifest {
                format!("the job `{job}` would replace the manifest")
            } else {
                match writers.insert(real, job) {
                    None => continue,
                    Some(first) if first == job => format!("the job `{job}` writes {output} twice"),
                    Some(first) => format!("the jobs `{first}` and `{job}` both write {output}"),
                }
            };
            diagnostics.push(name.span.error(message).help("give each output a file of its own"));
        }
    }
}
