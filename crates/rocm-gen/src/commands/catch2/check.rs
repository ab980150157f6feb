//! `rocm-gen catch2 check`.

use std::path::PathBuf;

use clap::Args;
use regex::Regex;
use rocm_gen_catch2::{Checks, Files, Purpose, Suite};
use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, Shown};

use super::common::contents;
use crate::help::brief;
use crate::writing::Tracking;
use crate::{Failure, Session};

#[derive(Args, Debug)]
#[command(mut_args(brief(&["configs", "sources", "fix", "require_reason", "strict"])))]
pub(super) struct Check {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// Compare the entries with the tests in the C++ files below ROOT
    #[arg(long, value_name = "ROOT")]
    sources: Option<PathBuf>,
    /// Add an entry for each test that has none, at the default level
    #[arg(long, requires = "sources")]
    fix: bool,
    /// Only warn of a test that has no entry
    #[arg(long, requires = "sources")]
    warn_missing: bool,
    /// Demand a reason for each skip; with REGEX, one in which that finds a match
    #[arg(long, value_name = "REGEX", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    require_reason: Option<Regex>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub tracking: Tracking,
}

impl Check {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let files = Files::read(&self.configs, &[], diagnostics)?;
        let suite = Suite::parse(&files, Purpose::Check, diagnostics)?;
        let checks = Checks {
            reason_pattern: self.require_reason.as_ref(),
            sources: self.sources.as_deref(),
            warns_of_missing: self.warn_missing,
            adds_missing: self.fix,
        };
        let checked = checks.run(&files, &suite, diagnostics);

        let mut edits = Batch::new(Mode::Write);
        let mut summary = String::new();
        for edit in &checked.edits {
            edits.add_edit(&edit.path, &edit.content)?;
            summary += &format!("Added {} to {}\n", counted(edit.added, "case"), edit.path.shown());
        }
        if let Some(held_back) = &mut session.held_back {
            held_back.edits_inputs = self.fix;
        }
        self.tracking.commit(edits, summary, session)?;

        session.diagnostics.check()?;
        if self.strict && session.diagnostics.has_warnings() {
            return Err(Diagnostic::error("there are warnings, and --strict is given").into());
        }
        let besides = if checked.edits.is_empty() { "" } else { ", besides those" };
        let mut batch = Batch::new(Mode::Write);
        batch.depend_on(checked.inputs);
        self.tracking.add_to(&mut batch, &[])?;
        self.tracking.commit(batch, format!("Checked {}{besides}\n", contents(&suite)), session)
    }
}
