//! `rocm-gen stub`.

mod diff;
mod macro_options;
mod mode;
mod reading;
mod verify;

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use rocm_gen_abi::Baseline;
use rocm_gen_api::{Api, Request, Returns};
use rocm_gen_cfront::{Arena, Language};
use rocm_gen_parse::Diagnostics;
use rocm_gen_parse::words::counted;
use rocm_gen_stub::render::LoaderOptions;
use rocm_gen_stub::{
    Coverage, Definitions, EnumNames, Library, References, SourcePlan, render, standing_in_for,
};

use self::diff::Diff;
use self::mode::{Mode, ModeOptions};
pub(crate) use self::reading::respell_compiler_flag;
use self::reading::{Reading, read_api};
use self::verify::Verify;
use crate::help::brief;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Stub a C API from its header, or check its ABI";

const EXAMPLES: &str = "\
Examples:
  rocm-gen stub --header api.h --mode stub --all -o stub.c
  rocm-gen stub --header api.h --mode loader --library libapi.so -o loader.c
  rocm-gen stub --header api.h --mode coverage -o coverage.c
  rocm-gen stub --header api.h --mode strings -o names.h
  rocm-gen stub --header api.h --mode version-script -o api.map
  rocm-gen stub --header api.h --mode def -o api.def
  rocm-gen stub --header api.h --mode abi -o abi.yaml";

/// The options of `rocm-gen stub`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(brief(&[])))]
pub struct Stub {
    #[command(subcommand)]
    subcommand: Option<StubCommand>,
    /// The file to write. A source is C if its name ends in .c, and otherwise C++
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
    /// Find the changes to a header that may break existing programs
    Diff(Diff),
}

#[derive(Args, Debug)]
#[command(after_help = "Example:\n  rocm-gen stub list --header include/tiny/tiny.h --json")]
#[command(mut_args(brief(&["json", "header", "api", "prefix", "exclude", "include_dir", "define"])))]
struct List {
    /// Print JSON, with each signature, its place, and what a stub does and why
    #[arg(long)]
    json: bool,
    /// Make the function NAME, or each that returns the type NAME, return EXPR
    #[arg(long, value_name = "NAME=EXPR")]
    returns: Vec<Returns>,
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
        let request = Request { returns: self.returns.clone(), ..self.reading.request(None)? };
        let api = read_api(request, arena, &mut session.diagnostics)?;
        session.stdout = if self.json {
            render::json(
                &api,
                &Definitions::draft(&api, Coverage::All, arena, &mut session.diagnostics)?,
            )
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
        let mode = self.mode.mode(output, diagnostics)?;
        let mut request = self.reading.request(Some(output))?;
        self.mode.complete(&mut request);
        let language = language_of(output).or(request.flags.language()).unwrap_or(Language::Cxx);
        let mut batch = self.writing.batch();
        batch.depend_on(&request.flags.files);
        let mut api = read_api(request, arena, diagnostics)?;
        let mut library = None;
        if let Some(path) = self.mode.real_library(&session.base) {
            api = standing_in_for(api, library.insert(Library::read(&path)?), diagnostics)?;
            batch.depend_on([path]);
        }
        let generated = render_mode(mode, &api, library.as_ref(), language, arena, diagnostics)?;
        batch.depend_on(&api.headers.files);
        batch.depend_on_absence(&api.headers.absent_files);
        batch.add(output, generated.text.as_bytes())?;
        self.writing.finish(batch, &generated.contents, session)
    }
}

/// The language of a source, if its name tells.
fn language_of(source: &Path) -> Option<Language> {
    match source.extension()?.to_str()? {
        "c" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "C" | "hip" => Some(Language::Cxx),
        _ => None,
    }
}

fn render_mode<'a>(
    mode: Mode<'_>,
    api: &'a Api<'a>,
    library: Option<&Library>,
    language: Language,
    arena: &'a Arena,
    diagnostics: &mut Diagnostics,
) -> Result<Generated, Failure> {
    let mut contents = counted(api.functions().count(), "function");
    let text = match mode {
        Mode::Coverage => render::coverage(api, &References::plan(api, language, arena)?),
        Mode::Stub { coverage, announce, self_contained } => {
            let mut definitions = Definitions::plan(api, coverage, arena, diagnostics)?;
            if let Some(library) = library {
                definitions.add_older_versions(library);
            }
            contents = format!("{} of {contents}", definitions.count());
            render::stub(
                api,
                &SourcePlan::new(api, &definitions, language, self_contained, arena)?,
                announce,
            )
        }
        Mode::Loader { libraries, private } => {
            let mut definitions = Definitions::plan(api, Coverage::Loader, arena, diagnostics)?;
            if let Some(library) = library {
                definitions.add_older_versions(library);
            }
            contents = format!("{} of {contents}", definitions.count());
            let options = LoaderOptions { libraries, is_private: private };
            render::loader(
                api,
                &SourcePlan::new(api, &definitions, language, true, arena)?,
                &options,
            )
        }
        Mode::Strings => {
            let enums = EnumNames::plan(api, arena)?;
            contents = counted(enums.count(), "enum");
            render::enum_names(api, &enums)
        }
        Mode::VersionScript => {
            // Where the status type is in doubt, no function is sure to be defined.
            let always_defined =
                Definitions::draft(api, Coverage::StatusOnly, arena, &mut Diagnostics::default())
                    .ok();
            render::version_script(api, always_defined.as_ref(), library)
        }
        Mode::Abi => {
            let baseline = Baseline::of(api)?;
            baseline.warn_of_unknown_types(diagnostics);
            contents += &format!(", {}", counted(baseline.own_type_count(), "type"));
            rocm_gen_abi::baseline(&baseline)
        }
        Mode::Def { only: None } => {
            api.check_link_names()?;
            render::def_file(api, None)
        }
        Mode::Def { only: Some(coverage) } => {
            api.check_link_names()?;
            // The run that writes the definitions gives the warnings about them.
            let mut reported = Diagnostics::default();
            let Ok(defined) = Definitions::select(api, coverage, arena, &mut reported) else {
                diagnostics.append(reported);
                return Err(Failure::Reported);
            };
            render::def_file(api, Some(&defined))
        }
    };
    Ok(Generated { text, contents })
}
