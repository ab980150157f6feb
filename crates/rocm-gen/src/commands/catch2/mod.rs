//! `rocm-gen catch2`.

mod check;
mod common;
mod search;

use std::path::{Path, PathBuf};

use clap::{ArgAction, Parser, Subcommand};
use rocm_gen_catch2::render::CaseHeader;
use rocm_gen_catch2::{
    Build, Category, Files, Format, MachineSkips, Parameters, Purpose, Suite, missing_features,
    obsolete_group_headers, render,
};

use self::check::Check;
use self::common::{FormatName, contents};
use self::search::{Diff, Explain, List};
use crate::help::brief;
use crate::session::start_threads;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Turn the YAML of hip-tests into Catch2 headers";

/// The options of `rocm-gen catch2`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "Examples:
  rocm-gen catch2 configs amd linux gfx942 cases.hh parameters.hh
  rocm-gen catch2 configs amd linux 'gfx90a;gfx942' cases.hh --format tagged")]
#[command(mut_args(brief(&[])))]
pub struct Catch2 {
    #[command(subcommand)]
    subcommand: Option<Catch2Command>,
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
    /// The layout of the headers [default: classic, or tagged where another option needs that]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Tag each case with the categories in this file that share a level with it
    #[arg(long, value_name = "FILE")]
    categories: Option<PathBuf>,
    /// Skip the cases that require a feature which this file says is absent
    #[arg(long, value_name = "FILE")]
    features_file: Option<PathBuf>,
    /// Also write each group's macros alone, to DIR/GROUP/ under the header's name
    #[arg(long, value_name = "DIR")]
    split: Option<PathBuf>,
    /// Also write a CMake script by which `ctest` disables the cases that its machine skips
    #[arg(long, value_name = "FILE")]
    ctest_skips: Option<PathBuf>,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Catch2Command {
    /// Report the mistakes in the YAML, and compare it with the sources
    #[command(after_help = "Example:
  rocm-gen catch2 check configs --sources tests --require-reason")]
    Check(Check),
    /// Show a case, and where and why it is skipped
    #[command(after_help = "Example:\n  rocm-gen catch2 explain configs Unit_tinyScale_Large")]
    Explain(Explain),
    /// List cases, or count their skips
    #[command(after_help = "Example:\n  rocm-gen catch2 list configs --target amd_windows")]
    List(List),
    /// Show what a change does to the tests that run
    #[command(
        after_help = "Example:\n  rocm-gen catch2 diff configs configs --target amd_linux,gfx942"
    )]
    Diff(Diff),
}

impl Task for Catch2 {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        start_threads();
        match &self.subcommand {
            Some(Catch2Command::Check(check)) => check.run(session),
            Some(Catch2Command::Explain(explain)) => explain.run(session),
            Some(Catch2Command::List(list)) => list.run(session),
            Some(Catch2Command::Diff(diff)) => diff.run(session),
            None => self.generate(session),
        }
    }

    fn outputs(&self) -> Vec<PathBuf> {
        match &self.subcommand {
            Some(Catch2Command::Check(check)) => check.tracking.outputs([]),
            Some(_) => Vec::new(),
            None => {
                let split = self.split_header("*");
                let outputs = [&self.header, &self.param_header, &self.ctest_skips, &split];
                self.writing.tracking.outputs(outputs.into_iter().flatten())
            }
        }
    }
}

impl Catch2 {
    fn split_header(&self, group: &str) -> Option<PathBuf> {
        Some(self.split.as_ref()?.join(group).join(self.header.as_ref()?.file_name()?))
    }

    fn format(&self) -> Result<Format, Failure> {
        let needs_tags = if self.categories.is_some() {
            Some("--categories")
        } else if self.ctest_skips.is_some() {
            Some("--ctest-skips")
        } else {
            None
        };
        Format::choose(self.format.map(Format::from), needs_tags).map_err(Failure::Usage)
    }

    fn generate(&self, session: &mut Session) -> Result<(), Failure> {
        let (Some(configs), Some(platform), Some(os), Some(header)) =
            (&self.configs, &self.platform, &self.os, &self.header)
        else {
            return Err(Failure::usage("CONFIGS, PLATFORM, OS, ARCH and HEADER are required"));
        };
        let mut build =
            Build::new(platform, os, &self.arch.join(","), self.asan).map_err(Failure::Usage)?;
        let format = self.format()?;

        let diagnostics = &mut session.diagnostics;
        let other_inputs: Vec<&Path> =
            self.categories.iter().chain(&self.features_file).map(PathBuf::as_path).collect();
        let files = Files::read(configs, &other_inputs, diagnostics)?;
        let suite = Suite::parse(&files, Purpose::Use, diagnostics)?;
        build.report_unknown_names(&suite, diagnostics);
        // After an error in one of these, the others are still checked.
        let categories = match &self.categories {
            Some(path) => Category::read_all(path, diagnostics).unwrap_or_default(),
            None => Vec::new(),
        };
        if let Some(path) = &self.features_file {
            build.missing_features =
                missing_features(path, &suite, diagnostics).unwrap_or_default();
        }
        let parameters = match &self.param_header {
            Some(path) => Some((path, Parameters::parse(&suite, diagnostics)?)),
            None => None,
        };
        diagnostics.check()?;

        let mut batch = self.writing.batch();
        batch.depend_on(files.inputs());
        batch.depend_on(other_inputs);
        let cases = CaseHeader {
            format,
            build: &build,
            categories: &categories,
            machines: &build.machines(&suite),
        };
        batch.add(header, cases.render(&suite.groups).as_bytes())?;
        if let Some((path, parameters)) = parameters {
            batch
                .add(path, render::parameter_header(&parameters, format, &categories).as_bytes())?;
        }
        if let Some(path) = &self.ctest_skips {
            let skips = MachineSkips::new(&suite, &build);
            batch.add(path, render::ctest_script(&skips).as_bytes())?;
        }
        if let (Some(folder), Some(file_name)) = (&self.split, header.file_name()) {
            for group in &suite.groups {
                batch.add(
                    &folder.join(&group.name).join(file_name),
                    cases.render_group(group).as_bytes(),
                )?;
            }
            for path in obsolete_group_headers(&suite, folder, file_name, diagnostics)? {
                batch.add_obsolete(path);
            }
        }
        self.writing.finish(batch, &contents(&suite), session)
    }
}
