//! `rocm-gen stub diff`.

use std::path::{Path, PathBuf};

use clap::Args;
use rocm_gen_abi::{Baseline, report};
use rocm_gen_cfront::{Arena, Language};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, Source};

use super::reading::{Reading, read_api};
use crate::{Failure, Session};

#[derive(Args, Debug)]
#[command(mut_arg("header", |header| header.required_unless_present("new")))]
#[command(after_help = "Example:
  rocm-gen stub --header include/tiny/tiny.h --mode abi --output abi.yaml
  rocm-gen stub diff abi.yaml --header include/tiny/tiny.h")]
pub(super) struct Diff {
    /// The baseline that programs were built against, from --mode abi
    old: PathBuf,
    /// The baseline to compare it with [default: that of --header, or of --api]
    #[arg(conflicts_with_all = ["header", "api", "target"])]
    new: Option<PathBuf>,
    /// Print JSON, with every change in full
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Diff {
    pub fn run(&self, arena: &Arena, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let old = read_baseline(&self.old, diagnostics)?;
        old.warn_of_unknown_types(diagnostics);
        let new = match &self.new {
            Some(path) => read_baseline(path, diagnostics)?,
            None => {
                let mut request = self.reading.request(None)?;
                if !request.flags.has_compiler() {
                    request.flags.target.get_or_insert(old.target);
                }
                request.prefers_cxx_types =
                    old.may_have_cxx_types() && request.flags.language() != Some(Language::C);
                Baseline::of(&read_api(request, arena, diagnostics)?)?
            }
        };
        let comparison =
            rocm_gen_abi::compare(&old, &new).map_err(|error| error.in_file(&self.old))?;
        session.stdout = if self.json {
            report::comparison_json(&comparison)
        } else {
            report::comparison(&comparison)
        };
        if comparison.break_count() == 0 {
            return Ok(());
        }
        let error = Diagnostic::error(format!(
            "{} may break a program that was built against {}",
            counted(comparison.break_count(), "change"),
            self.old.shown()
        ));
        Err(error.help("if that is meant, raise the SONAME and write the baseline again").into())
    }
}

fn read_baseline(path: &Path, diagnostics: &mut Diagnostics) -> Result<Baseline, Failure> {
    Ok(Baseline::parse(&Source::read(path)?, diagnostics)?)
}
