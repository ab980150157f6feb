//! `rocm-gen catch2 explain`, `list` and `diff`, which write nothing.

use std::path::PathBuf;

use clap::Args;
use regex::Regex;
use rocm_gen_catch2::{Category, Changes, Files, Filter, Format, Purpose, Suite, render};
use rocm_gen_parse::{Diagnostics, Failed};

use super::common::FormatName;
use crate::{Failure, Session};

#[derive(Args, Debug)]
pub(super) struct Explain {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// The case's name, or the test's as CTest prints it
    name: String,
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
    #[arg(long, conflicts_with_all = ["skipped", "reason"])]
    enabled: bool,
    /// Only cases with a skip in whose reason, or else comment, this finds a match
    #[arg(long, value_name = "REGEX")]
    reason: Option<Regex>,
    /// Only cases in one of these groups
    #[arg(long, value_delimiter = ',')]
    group: Vec<String>,
    /// Only cases with one of these levels
    #[arg(long, value_delimiter = ',')]
    level: Vec<u32>,
    /// Only cases in one of these categories
    #[arg(long, value_delimiter = ',')]
    category: Vec<String>,
    /// The file that defines them [default: test_categories.yaml in CONFIGS]
    #[arg(long, value_name = "FILE")]
    categories: Option<PathBuf>,
    /// Only cases with all of these tags
    #[arg(long)]
    tag: Vec<String>,
    /// The format whose default applies to a case with no level [default: classic, or with
    /// --category tagged]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Count the skips by group and target
    #[arg(long)]
    summary: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args, Debug)]
pub(super) struct Diff {
    /// The configuration folder before the change
    old: PathBuf,
    /// The one after it
    new: PathBuf,
    /// Compare on this target; a list such as amd_linux,gfx942 is one build [default: each that a
    /// case names]
    #[arg(long)]
    target: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse<'a>(files: &'a Files, diagnostics: &mut Diagnostics) -> Result<Suite<'a>, Failed> {
    let suite = Suite::parse(files, Purpose::Use, diagnostics)?;
    diagnostics.check()?;
    Ok(suite)
}

impl Explain {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let files = Files::read(&self.configs, &[], &mut session.diagnostics)?;
        let suite = parse(&files, &mut session.diagnostics)?;
        session.stdout = render::explain(suite.find(&self.name)?);
        Ok(())
    }
}

impl List {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let files = Files::read(&self.configs, self.categories.as_deref().as_slice(), diagnostics)?;
        let suite = parse(&files, diagnostics)?;
        let mut filter = Filter {
            reason: self.reason.clone(),
            groups: self.group.clone(),
            levels: self.level.clone(),
            tags: self.tag.clone(),
            ..Filter::default()
        };
        for target in &self.target {
            filter.builds.push(suite.build_described_by(target).map_err(Failure::Usage)?);
        }
        if self.enabled || self.skipped || !self.target.is_empty() {
            filter.is_skipped = Some(!self.enabled);
        }
        let mut needs_tags = None;
        if !self.category.is_empty() {
            let path = self.categories.clone().unwrap_or_else(|| files.categories_path());
            filter.categories =
                Category::select(&Category::read_all(&path, diagnostics)?, &self.category)?;
            needs_tags = Some("--category");
        }
        filter.format =
            Format::choose(self.format.map(Format::from), needs_tags).map_err(Failure::Usage)?;

        let cases = suite.select(&filter)?;
        session.stdout = match (self.summary, self.json) {
            (false, false) => render::table(&cases, filter.format),
            (false, true) => render::json(&cases, filter.format),
            (true, false) => render::summary(&cases),
            (true, true) => render::summary_json(&cases),
        };
        Ok(())
    }
}

impl Diff {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        // What is doubtful in the old configuration is no concern of this change.
        let mut of_old = Diagnostics::default();
        let old_files = Files::read(&self.old, &[], &mut of_old);
        let old = match &old_files {
            Ok(files) => parse(files, &mut of_old),
            Err(failed) => Err(*failed),
        };
        let Ok(old) = old else {
            session.diagnostics.append(of_old);
            return Err(Failure::Reported);
        };
        let new_files = Files::read(&self.new, &[], &mut session.diagnostics)?;
        let new = parse(&new_files, &mut session.diagnostics)?;
        let changes = Changes::between(&old, &new, &self.target).map_err(Failure::Usage)?;
        session.stdout =
            if self.json { render::changes_json(&changes) } else { render::changes(&changes) };
        Ok(())
    }
}
