//! `rocm-gen catch2`, when it generates.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Parser, ValueEnum};
use rocm_gen_catch2::render::{self, CaseHeader};
use rocm_gen_catch2::{Build, Category, Files, Format, Parameters, Suite};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostics, Failed, Source};

use super::catch2_questions::Question;
use crate::session::start_threads;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Turn the YAML configuration of hip-tests into Catch2 headers";

/// The options of `rocm-gen catch2`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "Example:
  rocm-gen catch2 configs amd linux gfx942 build/test_config.hh build/test_parameters.hh")]
pub struct Catch2 {
    #[command(subcommand)]
    question: Option<Question>,
    /// The folder with definitions.yaml and the groups
    #[arg(required = true)]
    configs: Option<PathBuf>,
    /// The platform to build for: amd or nvidia
    #[arg(required = true)]
    platform: Option<String>,
    /// The operating system to build for: linux or windows
    #[arg(required = true)]
    os: Option<String>,
    /// The architectures to build for, such as gfx942 or 'gfx90a;gfx942:xnack+'
    #[arg(required = true, num_args = 1, action = ArgAction::Set, value_delimiter = ',')]
    arch: Vec<String>,
    /// The header of test cases to write
    #[arg(required = true)]
    header: Option<PathBuf>,
    /// The header of test parameters to write
    param_header: Option<PathBuf>,
    /// This is an AddressSanitizer build, so skip the cases that name `asan`
    #[arg(long)]
    asan: bool,
    /// The layout of the headers
    #[arg(long, value_enum, default_value = "classic")]
    format: FormatName,
    /// Tag each case with the categories in this file that share a level with it
    #[arg(long, value_name = "FILE")]
    categories: Option<PathBuf>,
    /// Skip the cases that require a feature which this file says is absent
    #[arg(long, value_name = "FILE")]
    features_file: Option<PathBuf>,
    /// Also write each group's macros alone, to DIR/GROUP/ under the header's name
    #[arg(long, value_name = "DIR")]
    split: Option<PathBuf>,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum FormatName {
    /// A skipped case is hidden, and has no other tag
    Classic,
    /// A skipped case keeps its tags, and gains `[disabled]`
    Tagged,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Classic => Self::Classic,
            FormatName::Tagged => Self::Tagged,
        }
    }
}

impl Task for Catch2 {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        start_threads();
        match (&self.question, &self.configs, &self.platform, &self.os, &self.header) {
            (Some(question), ..) => question.answer(session),
            (None, Some(configs), Some(platform), Some(os), Some(header)) => {
                let build = Build::new(platform, os, &self.arch.join(","), self.asan)
                    .map_err(Failure::Usage)?;
                build.report_unknown_names(&mut session.diagnostics);
                self.generate(configs, &build, header, session)
            }
            _ => unreachable!("clap requires these without a subcommand"),
        }
    }

    fn outputs(&self) -> Vec<PathBuf> {
        if let Some(question) = &self.question {
            return question.outputs();
        }
        let split = self.header.as_ref().and_then(|header| self.split_header("*", header));
        self.writing.tracking.outputs(self.header.iter().chain(&self.param_header).chain(&split))
    }
}

impl Catch2 {
    fn split_header(&self, group: &str, header: &Path) -> Option<PathBuf> {
        Some(self.split.as_ref()?.join(group).join(header.file_name()?))
    }

    fn generate(
        &self,
        configs: &Path,
        build: &Build,
        header: &Path,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let format = Format::from(self.format);
        if format == Format::Classic && self.categories.is_some() {
            return Err(Failure::usage("--categories needs --format tagged"));
        }
        let diagnostics = &mut session.diagnostics;
        let other_inputs: Vec<_> =
            self.categories.iter().chain(&self.features_file).map(PathBuf::as_path).collect();
        let files = Files::read(configs, &other_inputs, diagnostics)?;
        // The process is about to end, which frees it faster.
        let suite = ManuallyDrop::new(Suite::parse(&files, diagnostics)?);
        let categories = read_list(self.categories.as_deref(), diagnostics, Category::parse_all);
        let missing_features =
            read_list(self.features_file.as_deref(), diagnostics, |source, diagnostics| {
                rocm_gen_catch2::missing_features(source, &suite, diagnostics)
            });
        let parameters = self
            .param_header
            .as_ref()
            .map(|_| Parameters::parse(&suite, diagnostics))
            .transpose()?;
        diagnostics.check()?;

        let mut batch = self.writing.batch();
        batch.depend_on(files.inputs().chain(other_inputs));
        let cases = CaseHeader {
            format,
            build,
            categories: &categories,
            missing_features: &missing_features,
        };
        batch.add(header, cases.render(&suite.groups).as_bytes())?;
        if let Some((path, parameters)) = self.param_header.as_ref().zip(parameters) {
            batch
                .add(path, render::parameter_header(&parameters, format, &categories).as_bytes())?;
        }
        for group in &suite.groups {
            if let Some(path) = self.split_header(&group.name, header) {
                batch.add(&path, cases.render(std::slice::from_ref(group)).as_bytes())?;
            }
        }
        self.writing.finish(batch, &contents(&suite), session)
    }
}

/// `4 cases in 2 groups`.
pub(super) fn contents(suite: &Suite<'_>) -> String {
    format!("{} in {}", counted(suite.case_count(), "case"), counted(suite.groups.len(), "group"))
}

/// Parses an optional file. After an error the list is empty, so that the other inputs are still
/// checked.
pub(super) fn read_list<T>(
    path: Option<&Path>,
    diagnostics: &mut Diagnostics,
    parse: impl FnOnce(&Source, &mut Diagnostics) -> Result<Vec<T>, Failed>,
) -> Vec<T> {
    let source = path.and_then(|path| diagnostics.recover(Source::read(path)));
    source.and_then(|source| parse(&source, diagnostics).ok()).unwrap_or_default()
}
