//! `rocm-gen catch2 explain`, `list` and `diff`, which write nothing.

use std::path::{Path, PathBuf};

use clap::Args;
use regex::Regex;
use rocm_gen_catch2::{
    Category, Changes, Description, Files, Filter, Format, Purpose, Suite, Version,
    missing_features, render,
};
use rocm_gen_parse::{Diagnostics, Failed, Tree};

use super::common::FormatName;
use crate::help::brief;
use crate::{Failure, Session};

#[derive(Args, Debug)]
pub(super) struct Explain {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// The case's name, or the test's as CTest prints it
    name: String,
    /// Also say whether it runs on this target; a list such as amd_linux,gfx942 is one build
    #[arg(long)]
    target: Vec<String>,
    /// Take the features that this file says are absent to be so on --target
    #[arg(long, value_name = "FILE", requires = "target")]
    features_file: Option<PathBuf>,
}

#[derive(Args, Debug)]
#[command(mut_args(brief(&["configs", "target", "enabled", "group", "level", "summary", "json"])))]
pub(super) struct List {
    /// The folder with definitions.yaml and the groups
    configs: PathBuf,
    /// Only cases skipped on one of these targets; a list such as amd_linux,gfx942 is one build
    #[arg(long)]
    target: Vec<String>,
    /// Count a case as skipped if it requires a feature which this file says is absent
    #[arg(long, value_name = "FILE")]
    features_file: Option<PathBuf>,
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
    /// The configuration folder before the change, or with --since the only one
    old: PathBuf,
    /// The one after it
    #[arg(required_unless_present = "since")]
    new: Option<PathBuf>,
    /// Compare the folder with itself at this git revision
    #[arg(long, value_name = "REV", conflicts_with = "new")]
    since: Option<String>,
    /// Compare on this target; a list such as amd_linux,gfx942 is one build [default: on all]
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

/// One for each of `targets`, or else one that allows every machine.
fn described_builds(
    targets: &[String],
    features_file: Option<&Path>,
    suite: &Suite<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Description>, Failure> {
    let mut builds = Vec::new();
    for target in targets {
        builds.push(Description::parse(target, suite).map_err(Failure::Usage)?);
    }
    if builds.is_empty() {
        builds.push(Description::default());
    }
    if let Some(path) = features_file {
        let missing = missing_features(path, suite, diagnostics)?;
        diagnostics.check()?;
        for build in &mut builds {
            build.missing_features = missing.clone();
        }
    }
    Ok(builds)
}

impl Explain {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let (features_file, diagnostics) =
            (self.features_file.as_deref(), &mut session.diagnostics);
        let files = Files::read(&self.configs, features_file.as_slice(), diagnostics)?;
        let suite = parse(&files, diagnostics)?;
        let mut builds = Vec::new();
        if !self.target.is_empty() {
            builds = described_builds(&self.target, features_file, &suite, diagnostics)?;
        }
        session.stdout = render::explain(suite.find(&self.name)?, &builds);
        Ok(())
    }
}

impl List {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let other_inputs: Vec<&Path> =
            self.categories.iter().chain(&self.features_file).map(PathBuf::as_path).collect();
        let files = Files::read(&self.configs, &other_inputs, diagnostics)?;
        let suite = parse(&files, diagnostics)?;
        let mut filter = Filter {
            builds: described_builds(
                &self.target,
                self.features_file.as_deref(),
                &suite,
                diagnostics,
            )?,
            reason: self.reason.clone(),
            groups: self.group.clone(),
            levels: self.level.clone(),
            tags: self.tag.clone(),
            ..Filter::default()
        };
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
            (true, false) => render::summary(&cases, &filter.builds),
            (true, true) => render::summary_json(&cases),
        };
        Ok(())
    }
}

impl Diff {
    pub fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let new_files = Files::read(self.new.as_ref().unwrap_or(&self.old), &[], diagnostics)?;
        let new_suite = parse(&new_files, diagnostics)?;
        let new_categories = categories_in(&Tree::default(), &new_files, diagnostics)?;
        let builds = described_builds(&self.target, None, &new_suite, diagnostics)?;

        let past = match &self.since {
            Some(revision) => Tree::at_revision(revision, &self.old)?,
            None => Tree::default(),
        };
        // What is doubtful in the old configuration is no concern of this change.
        let mut of_old = Diagnostics::default();
        let outcome = self.compare(
            &past,
            Version { suite: &new_suite, categories: &new_categories },
            &builds,
            &mut of_old,
        );
        if outcome.is_err() {
            diagnostics.append(of_old);
        }
        session.stdout = outcome?;
        Ok(())
    }

    fn compare(
        &self,
        past: &Tree,
        new: Version<'_>,
        builds: &[Description],
        diagnostics: &mut Diagnostics,
    ) -> Result<String, Failed> {
        let files = Files::read_from(past, &self.old, &[], diagnostics)?;
        let suite = parse(&files, diagnostics)?;
        let categories = categories_in(past, &files, diagnostics)?;
        let changes =
            Changes::between(Version { suite: &suite, categories: &categories }, new, builds);
        Ok(if self.json { render::changes_json(&changes) } else { render::changes(&changes) })
    }
}

fn categories_in(
    tree: &Tree,
    files: &Files,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Category>, Failed> {
    let path = files.categories_path();
    if tree.is_untracked(&path) {
        return Ok(Vec::new());
    }
    let source = tree.load(&path).map_err(|error| diagnostics.fail(error))?;
    let Some(source) = source else { return Ok(Vec::new()) };
    let categories = Category::parse_all(&source, diagnostics)?;
    diagnostics.check()?;
    Ok(categories)
}
