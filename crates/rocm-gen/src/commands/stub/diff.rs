//! `rocm-gen stub diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use rocm_gen_abi::{Accepted, Baseline, report};
use rocm_gen_api::{Request, Wanted};
use rocm_gen_cfront::{Arena, Language};
use rocm_gen_parse::words::{counted, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, Source, Tree};

use super::reading::{Reading, read_api};
use crate::help::brief;
use crate::{Failure, Session};

#[derive(Args, Debug)]
#[command(mut_arg("header", |header| header.required_unless_present("new")))]
#[command(after_help = "Example:
  rocm-gen stub --header include/tiny/tiny.h --mode abi --output abi.yaml
  rocm-gen stub diff abi.yaml --header include/tiny/tiny.h")]
#[command(mut_args(brief(&["old", "new", "since", "accept", "header"])))]
pub(super) struct Diff {
    /// The baseline that programs were built against, from --mode abi
    #[arg(required_unless_present = "since")]
    old: Option<PathBuf>,
    /// The baseline to compare it with [default: that of --header, or of --api]
    #[arg(conflicts_with_all = ["header", "api", "target"])]
    new: Option<PathBuf>,
    /// Compare with the headers of this git revision, in place of a baseline
    #[arg(long, value_name = "REV", conflicts_with = "old")]
    since: Option<String>,
    /// Let the breaks pass that this file lists, each with its reason
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// Print JSON, with every change in full
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

/// The two versions of the ABI.
struct Versions {
    old: Baseline,
    new: Baseline,
    /// What a message calls the old one.
    old_name: String,
}

impl Diff {
    pub fn run(&self, arena: &Arena, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let accepted = match &self.accept {
            Some(path) => Accepted::parse(arena.read(path)?, diagnostics)?,
            None => Accepted::default(),
        };
        let request = Request { wanted: Wanted::Everything, ..self.reading.request(None)? };
        let exclude = request.exclude.clone();
        let Versions { mut old, mut new, old_name } = match (&self.since, &self.old) {
            (Some(revision), _) => since_revision(revision, request, arena, diagnostics)?,
            (None, Some(path)) => self.since_baseline(path, request, arena, diagnostics)?,
            (None, None) => {
                return Err(Failure::usage("name a baseline, or a revision with --since"));
            }
        };
        for baseline in [&mut old, &mut new] {
            baseline.exclude(|name| exclude.iter().any(|pattern| pattern.is_match(name)));
        }
        old.warn_of_unknown_types(diagnostics);

        let mut comparison = rocm_gen_abi::compare(&old, &new, &accepted)?;
        accepted.take(&mut comparison, diagnostics);
        session.stdout = if self.json {
            report::comparison_json(&comparison)
        } else {
            report::comparison(&comparison)
        };
        if comparison.break_count() == 0 {
            return Ok(());
        }
        let count = counted(comparison.break_count(), "change");
        let error = Diagnostic::error(format!(
            "{count} may break a program that was built against {old_name}"
        ));
        Err(error.help("use --accept to let a known break pass, or raise the SONAME and compare with this release from now on").into())
    }

    fn since_baseline(
        &self,
        path: &Path,
        mut request: Request,
        arena: &Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Versions, Failure> {
        let help = "a baseline is written by `rocm-gen stub --mode abi`, or in CMake by the target <name>_update";
        let old =
            Baseline::parse(&Source::read(path).map_err(|error| error.help(help))?, diagnostics)?;
        let new = if let Some(path) = &self.new {
            Baseline::parse(&Source::read(path)?, diagnostics)?
        } else {
            if !request.flags.has_compiler() {
                request.flags.target.get_or_insert(old.target);
            }
            request.prefers_cxx_types =
                !old.is_whole() && request.flags.language() != Some(Language::C);
            Baseline::of(&read_api(request, arena, diagnostics)?)?
        };
        old.check_comparable(&new).map_err(|error| error.in_file(path))?;
        if let Some(warning) = old.missing_includes(&new) {
            diagnostics.push(warning);
        }
        Ok(Versions { old, new, old_name: path.shown() })
    }
}

fn since_revision(
    revision: &str,
    mut request: Request,
    arena: &Arena,
    diagnostics: &mut Diagnostics,
) -> Result<Versions, Failure> {
    let api = read_api(request.clone(), arena, diagnostics)?;
    let new = Baseline::of(&api)?;
    let tree = Tree::at_revision(revision, api.headers.main)?;
    // A preset may have found its header on the include path, where git need not track it.
    let help = "if it has moved since, write a baseline of the old headers with --mode abi";
    tree.read(api.headers.main).map_err(|error| error.help(help))?;
    for header in request.headers.extract_if(.., |header| tree.is_newer(header)) {
        let warning = Diagnostic::warning(format!(
            "`{revision}` lacks it, so all that it declares counts as new"
        ));
        diagnostics.push(warning.in_file(&header));
    }
    let untracked: Vec<String> = api
        .headers
        .own_included
        .iter()
        .filter(|path| tree.is_untracked(path))
        .map(|path| path.shown())
        .collect();
    if !untracked.is_empty() {
        let message =
            format!("git does not track {}, so a change there is not seen", first_few(&untracked));
        diagnostics
            .push(Diagnostic::warning(message).help("a baseline covers generated headers too"));
    }
    let old_arena = Arena::new(tree);

    // Its warnings would mostly repeat those about today's headers.
    let mut of_old = Diagnostics::default();
    let Ok(old_api) = read_api(request, &old_arena, &mut of_old) else {
        let error = of_old.first_error().expect("a failure is reported").clone();
        return Err(error
            .help(format!("this is about the headers of revision `{revision}`"))
            .into());
    };
    let old = Baseline::of(&old_api)?;
    if let Some(warning) = old.missing_includes(&new) {
        return Err(warning
            .into_error()
            .help("if it has moved or was generated, pass -I for a folder that has it")
            .into());
    }
    Ok(Versions { old, new, old_name: format!("`{revision}`") })
}
