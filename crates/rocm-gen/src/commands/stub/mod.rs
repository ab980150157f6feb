//! `rocm-gen stub`.

mod diff;
mod macro_options;
mod mode;
mod reading;
mod verify;

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use rocm_gen_abi::Baseline;
use rocm_gen_api::Api;
use rocm_gen_cfront::Arena;
use rocm_gen_output::Batch;
use rocm_gen_parse::Diagnostics;
use rocm_gen_parse::words::counted;
use rocm_gen_stub::render::{
    LoaderOptions, {self},
};
use rocm_gen_stub::{Coverage, Definitions, Form, Library, NamedEnums};

use self::diff::Diff;
use self::mode::{Mode, ModeOptions, name_and_expression};
use self::reading::Reading;
pub(crate) use self::reading::respell_compiler_flag;
use self::verify::Verify;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str =
    "Stub a C API from its header: a complete library, a lazy loader, or a check of either";

/// The options of `rocm-gen stub`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "Example:
  rocm-gen stub --header include/tiny/tiny.h --mode stub --output build/stub.c")]
pub struct Stub {
    #[command(subcommand)]
    subcommand: Option<StubCommand>,
    /// The file to write; a source is C if its name ends in .c, and else C++
    #[arg(long, short, required = true, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mode: ModeOptions,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum StubCommand {
    /// Print the API's functions and variables, one name a line
    List(List),
    /// Compare a built library, or an export list, with its header
    Verify(Verify),
    /// Find the changes that may break a program which was built against an ABI baseline
    Diff(Diff),
}

#[derive(Args, Debug)]
#[command(after_help = "Example:\n  rocm-gen stub list --header include/tiny/tiny.h --json")]
struct List {
    /// Print JSON, with each signature, its place, and what a stub does and why
    #[arg(long)]
    json: bool,
    /// As for --mode stub
    #[arg(long, value_name = "NAME=EXPR", value_parser = name_and_expression)]
    returns: Vec<(String, String)>,
    /// Changes nothing: the list always has the whole API
    #[arg(long, hide = true)]
    all: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Task for Stub {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let arena = Arena::default();
        match (&self.subcommand, &self.output) {
            (Some(StubCommand::List(list)), _) => list.run(&arena, session),
            (Some(StubCommand::Verify(verify)), _) => verify.run(&arena, session),
            (Some(StubCommand::Diff(diff)), _) => diff.run(&arena, session),
            (None, Some(output)) => self.generate(output, &arena, session),
            (None, None) => Err(Failure::usage("--output is required")),
        }
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.writing.tracking.outputs(&self.output)
    }
}

impl List {
    fn run(&self, arena: &Arena, session: &mut Session) -> Result<(), Failure> {
        let mut api = Api::read(self.reading.settings(None)?, arena, &mut session.diagnostics)?;
        session.stdout = if self.json {
            render::json(&Definitions::draft(
                &mut api,
                Coverage::All,
                &self.returns,
                &mut session.diagnostics,
            )?)
        } else {
            render::names(&api)
        };
        Ok(())
    }
}

/// A file's text, and what to tell the user that it holds.
struct Generated {
    text: String,
    contents: String,
}

impl Stub {
    fn generate(&self, output: &Path, arena: &Arena, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let mode = self.mode.mode(&session.base, diagnostics)?;
        let settings = self.reading.settings(Some(output))?;
        let mut api = match mode {
            Mode::Strings { .. } => Api::read_types(settings, arena, diagnostics)?,
            _ => Api::read(settings, arena, diagnostics)?,
        };
        let mut batch = self.writing.batch();
        let generated = render_mode(mode, &mut api, &mut batch, diagnostics)?;
        batch.depend_on(api.inputs());
        batch.depend_on(self.reading.inputs());
        batch.depend_on_absence(api.absent_inputs());
        batch.add(output, generated.text.as_bytes())?;
        self.writing.finish(batch, &generated.contents, session)
    }
}

fn render_mode(
    mode: Mode<'_>,
    api: &mut Api<'_>,
    batch: &mut Batch,
    diagnostics: &mut Diagnostics,
) -> Result<Generated, Failure> {
    let mut contents = counted(api.function_count(), "function");
    let mut read_library = |path: Option<PathBuf>| -> Result<Option<Library>, Failure> {
        let Some(path) = path else { return Ok(None) };
        let library = Library::read(&path)?;
        library.check_version_names()?;
        batch.depend_on([path]);
        Ok(Some(library))
    };
    let text = match mode {
        Mode::Coverage => render::coverage(api),
        Mode::Stub { coverage, announce, self_contained, returns, versions_from } => {
            let mut definitions = Definitions::plan(api, coverage, returns, diagnostics)?;
            if let Some(library) = read_library(versions_from)? {
                definitions.add_older_versions(&library);
            }
            contents = format!("{} of {contents}", definitions.count());
            render::stub(
                api,
                &definitions,
                &Form::choose(api, &definitions, self_contained)?,
                announce,
            )
        }
        Mode::Loader { libraries, private, returns, versions_from } => {
            let mut definitions = Definitions::plan(api, Coverage::Loader, returns, diagnostics)?;
            if let Some(library) = read_library(versions_from)? {
                definitions.add_older_versions(&library);
            }
            contents = format!("{} of {contents}", definitions.count());
            let options = LoaderOptions { libraries, is_private: private };
            render::loader(api, &definitions, &Form::choose(api, &definitions, true)?, &options)
        }
        Mode::Strings { enums } => {
            let enums = NamedEnums::find(api, enums)?;
            contents = counted(enums.count(), "enum");
            render::enum_names(api, &enums)
        }
        Mode::VersionScript { versions_from } => {
            // Where the status type is in doubt, no function is sure to be defined.
            let always_defined =
                Definitions::draft(api, Coverage::StatusOnly, &[], &mut Diagnostics::default())
                    .ok();
            render::version_script(
                api,
                always_defined.as_ref(),
                read_library(versions_from)?.as_ref(),
            )
        }
        Mode::Abi => {
            let baseline = Baseline::of(api)?;
            baseline.warn_of_unknown_types(diagnostics);
            rocm_gen_abi::baseline(&baseline)
        }
        Mode::Def { only: None, .. } => {
            api.check_symbols()?;
            render::def_file(api, None)
        }
        Mode::Def { only: Some(coverage), returns } => {
            api.check_symbols()?;
            // The run that writes the definitions gives the warnings about them.
            let mut reported = Diagnostics::default();
            let Ok(defined) = Definitions::select(api, coverage, returns, &mut reported) else {
                diagnostics.append(reported);
                return Err(Failure::Reported);
            };
            render::def_file(api, Some(&defined))
        }
    };
    Ok(Generated { text, contents })
}
