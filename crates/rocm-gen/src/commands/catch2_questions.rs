//! `rocm-gen catch2 check`, `explain` and `list`, which generate nothing.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use regex::Regex;
use rocm_gen_catch2::{Build, Category, Files, Filter, Parameters, Suite, audit, render, sources};
use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::Diagnostics;

use super::catch2::{FormatName, contents, read_list};
use crate::writing::Tracking;
use crate::{Failure, Session};

#[derive(Debug, Subcommand)]
pub(super) enum Question {
    /// Report every mistake in the configuration, and where it disagrees with the sources
    #[command(after_help = "Example:
  rocm-gen catch2 check configs --sources tests --require-reason")]
    Check(Check),
    /// Show where a case is defined, its levels and tags, and where and why it is skipped
    #[command(after_help = "Example:\n  rocm-gen catch2 explain configs Unit_tinyScale_Large")]
    Explain {
        /// The folder with definitions.yaml and the groups
        configs: PathBuf,
        /// The case's name
        name: String,
    },
    /// List cases, or count their skips
    #[command(after_help = "Example:\n  rocm-gen catch2 list configs --target amd_windows")]
    List(List),
}

#[derive(Args, Debug)]
pub(super) struct Check {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// Compare the entries with the tests in the C++ files below ROOT
    #[arg(long, value_name = "ROOT")]
    sources: Option<PathBuf>,
    /// Demand a reason for each skip; with REGEX, one in which that finds a match
    #[arg(long, value_name = "REGEX", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    require_reason: Option<Regex>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    tracking: Tracking,
}

#[derive(Args, Debug)]
pub(super) struct List {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// Only cases skipped on one of these targets; a list such as amd_linux,gfx942 is one build
    #[arg(long)]
    target: Vec<String>,
    /// Only cases that are skipped somewhere, or on --target
    #[arg(long)]
    skipped: bool,
    /// Only cases that are skipped nowhere, or not on --target
    #[arg(long, conflicts_with = "skipped")]
    enabled: bool,
    /// Only cases in one of these groups
    #[arg(long, value_delimiter = ',')]
    group: Vec<String>,
    /// Only cases with one of these levels
    #[arg(long, value_delimiter = ',')]
    level: Vec<u32>,
    /// Only cases with all of these tags
    #[arg(long)]
    tag: Vec<String>,
    /// The format whose default applies to a case with no level
    #[arg(long, value_enum, default_value = "classic")]
    format: FormatName,
    /// Count the skips by group and target
    #[arg(long)]
    summary: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Question {
    pub fn answer(&self, session: &mut Session) -> Result<(), Failure> {
        let (Self::Check(Check { configs, .. })
        | Self::Explain { configs, .. }
        | Self::List(List { configs, .. })) = self;
        let diagnostics = &mut session.diagnostics;
        let files = Files::read(configs, &[], diagnostics)?;
        let suite = Suite::parse(&files, diagnostics)?;
        session.stdout = match self {
            Self::Check(check) => check.run(&files, &suite, diagnostics)?,
            _ if let Err(failed) = diagnostics.check() => return Err(failed.into()),
            Self::Explain { name, .. } => {
                suite.find(name).map(|(group, case)| render::explain(group, case))?
            }
            Self::List(list) => list.render(&suite)?,
        };
        Ok(())
    }

    pub fn outputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Check(check) => check.tracking.outputs([]),
            _ => Vec::new(),
        }
    }
}

impl Check {
    fn run(
        &self,
        files: &Files,
        suite: &Suite<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<String, Failure> {
        let mut batch = Batch::new(Mode::Write);
        audit::levels(suite, diagnostics);
        if let Some(pattern) = &self.require_reason {
            audit::reasons(suite, pattern, diagnostics);
        }
        if Parameters::exist_in(suite) {
            drop(Parameters::parse(suite, diagnostics));
        }
        let categories =
            Some(self.configs.join("test_categories.yaml")).filter(|path| path.exists());
        read_list(categories.as_deref(), diagnostics, Category::parse_all);
        // With a file unread, its every test would seem to lack an entry.
        if let Some(root) = self.sources.as_ref().filter(|_| suite.is_whole()) {
            let files = sources::read(root, diagnostics);
            if !files.is_empty() {
                audit::against_sources(suite, &sources::tests(&files, diagnostics), diagnostics);
            }
            batch.depend_on(files.iter().flat_map(|file| file.path().ancestors().take(2)));
        }
        diagnostics.check()?;
        if self.strict && diagnostics.has_warnings() {
            return Err(rocm_gen_parse::Diagnostic::error(
                "there are warnings, and --strict is given",
            )
            .into());
        }
        batch.depend_on(files.inputs().chain(categories.as_deref()));
        self.tracking.add_to(&mut batch, &[])?;
        batch.commit()?;
        let summary = format!("Checked {}\n", contents(suite));
        Ok(if self.tracking.quiet { String::new() } else { summary })
    }
}

impl List {
    fn render(&self, suite: &Suite<'_>) -> Result<String, Failure> {
        let filter = Filter {
            builds: self
                .target
                .iter()
                .map(|target| Build::described_by(target))
                .collect::<Result<_, _>>()
                .map_err(Failure::Usage)?,
            is_skipped: (self.enabled || self.skipped || !self.target.is_empty())
                .then_some(!self.enabled),
            groups: self.group.clone(),
            levels: self.level.clone(),
            tags: self.tag.clone(),
            format: self.format.into(),
        };
        let cases = suite.select(&filter)?;
        Ok(match (self.summary, self.json) {
            (false, false) => render::table(&cases, filter.format),
            (false, true) => render::json(&cases, filter.format),
            (true, false) => render::summary(&cases),
            (true, true) => render::summary_json(&cases),
        })
    }
}
