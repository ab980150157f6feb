//! `rocm-gen stub`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use regex::Regex;
use rocm_gen_output::{existing_ancestor, normalize};
use rocm_gen_parse::c::Headers;
use rocm_gen_stub::{Api, Coverage, Definitions, Library, Request, Settings, render};

use super::flags_file;
use super::macro_options::MacroOptions;
use crate::session::{Usage, counted};
use crate::writing::Writing;
use crate::{Session, Task};

pub(super) const ABOUT: &str =
    "Stub a C API from its header: a complete library, a lazy loader, or a check of either";

/// The options of `rocm-gen stub`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "Example:
  rocm-gen stub --header include/tiny/tiny.h --prefix tiny --status-type tinyStatus_t \\
    --return-value TINY_STATUS_NOT_SUPPORTED --mode stub --all --output build/stub.cpp")]
pub struct Stub {
    #[command(subcommand)]
    question: Option<Question>,
    /// The file to write
    #[arg(long, short, required = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value = "coverage")]
    mode: Mode,
    /// Also define the functions that return no status
    #[arg(long)]
    all: bool,
    /// Make the function NAME return the C++ expression EXPR
    #[arg(long, value_name = "NAME=EXPR", value_parser = name_and_expression)]
    returns: Vec<(String, String)>,
    /// Make the stub say once, on stderr, that it is one
    #[arg(long)]
    announce: bool,
    /// For a loader, the library to open (several are tried in turn); for a version script, the
    /// built library whose symbol versions to carry
    #[arg(long, value_name = "NAME")]
    library: Vec<String>,
    /// For strings, an enum to name instead of the status type
    #[arg(long = "enum", value_name = "TYPE")]
    enums: Vec<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// A program that links only if every function is defined
    Coverage,
    /// Definitions that report failure
    Stub,
    /// Definitions that open the real library at first use, and forward to it
    Loader,
    /// A header that turns enum values into their names
    Strings,
    /// The export list for GNU ld
    VersionScript,
    /// The export list for MSVC
    Def,
}

#[derive(Debug, Subcommand)]
enum Question {
    /// Print the API's functions, one name a line
    #[command(after_help = "Example:
  rocm-gen stub list --header include/tiny/tiny.h --export-macro TINY_EXPORT")]
    List {
        /// Print JSON, with each signature and its place
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        reading: Reading,
    },
    /// Compare a built library with its header, and list its undeclared exports
    #[command(after_help = "Example:
  rocm-gen stub verify --header include/tiny/tiny.h --prefix tiny --library build/libtiny.so")]
    Verify {
        /// The ELF or PE library
        #[arg(long, value_name = "PATH")]
        library: PathBuf,
        /// Print only warnings and errors
        #[arg(long, short)]
        quiet: bool,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Reading the header")]
struct Reading {
    /// The header that declares the API
    #[arg(long, required = true, value_name = "FILE")]
    header: Option<PathBuf>,
    /// Use this preset [default: by the header's file name]
    #[arg(long, value_name = "NAME")]
    api: Option<String>,
    /// Search this folder for includes
    #[arg(long, short = 'I', value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    #[command(flatten)]
    macros: MacroOptions,
    /// First take the -I, -isystem, -D and -U options in this file, which has one flag a line
    #[arg(long, value_name = "FILE")]
    flags_file: Option<PathBuf>,
    /// Select the functions that this macro marks
    #[arg(long, value_name = "MACRO", value_delimiter = ',')]
    export_macro: Vec<String>,
    /// Select the functions whose names start like this
    #[arg(long, value_delimiter = ',')]
    prefix: Vec<String>,
    /// Leave out the functions in whose names this finds a match
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// The type that reports success or failure
    #[arg(long, value_name = "TYPE")]
    status_type: Option<String>,
    /// The status that a stub returns
    #[arg(long, value_name = "EXPR", allow_negative_numbers = true)]
    return_value: Option<String>,
    /// How the output includes the header [default: the preset's spelling, else its path below -I,
    /// else its file name]
    #[arg(long, value_name = "NAME")]
    include: Option<String>,
    /// The header is plain C, with no `extern "C"` of its own
    #[arg(long)]
    extern_c: bool,
}

fn name_and_expression(text: &str) -> Result<(String, String), &'static str> {
    let (name, expression) = text
        .split_once('=')
        .filter(|(_, expression)| !expression.trim().is_empty())
        .ok_or("expected NAME=EXPR")?;
    Ok((name.trim().to_owned(), expression.to_owned()))
}

impl Reading {
    fn settings(&self) -> anyhow::Result<Settings> {
        let (mut include_folders, mut macros) = (Vec::new(), Vec::new());
        if let Some(path) = &self.flags_file {
            flags_file::read(path, &mut include_folders, &mut macros)?;
        }
        include_folders.extend_from_slice(&self.include_dir);
        macros.extend_from_slice(&self.macros.0);
        let request = Request {
            header: self.header.clone().unwrap_or_default(),
            api: self.api.clone(),
            include_folders,
            macros,
            export_macros: self.export_macro.clone(),
            prefixes: self.prefix.clone(),
            status_type: self.status_type.clone(),
            return_value: self.return_value.clone(),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            extern_c: self.extern_c,
        };
        Ok(Settings::resolve(request).map_err(Usage)?)
    }
}

impl Task for Stub {
    fn run(&self, session: &mut Session) -> anyhow::Result<()> {
        let reading = match &self.question {
            Some(Question::List { reading, .. } | Question::Verify { reading, .. }) => reading,
            None => &self.reading,
        };
        self.check_usage()?;
        let (settings, headers) = (reading.settings()?, Headers::default());
        let read = if self.mode == Mode::Strings { Api::read_types } else { Api::read };
        // The process is about to end, which frees it faster.
        let api = ManuallyDrop::new(read(&settings, &headers, &mut session.diagnostics)?);
        session.diagnostics.check()?;
        match &self.question {
            None => self.generate(&api, session)?,
            Some(Question::List { json: true, .. }) => session.stdout = render::json(&api),
            Some(Question::List { json: false, .. }) => session.stdout = render::names(&api),
            Some(Question::Verify { library: path, quiet, .. }) => {
                let library = Library::read(path)?;
                let undeclared = rocm_gen_stub::verify(&api, &library, &mut session.diagnostics);
                if !quiet {
                    session.stdout.extend(
                        undeclared
                            .into_iter()
                            .flat_map(|symbol| ["undeclared export: ", symbol, "\n"]),
                    );
                    session.diagnostics.check()?;
                    session.stdout += &format!(
                        "{} has the whole API ({})\n",
                        path.display(),
                        counted(api.functions().len(), "function")
                    );
                }
            }
        }
        Ok(())
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.writing.tracking.outputs(&self.output)
    }
}

impl Stub {
    fn check_usage(&self) -> Result<(), Usage> {
        Err(Usage::new(match (self.mode, self.library.len()) {
            (Mode::Loader, 0) => "--mode loader needs --library, the name of the library to open",
            (Mode::VersionScript, 2..) => "--mode version-script takes one --library",
            (mode, 1..) if !matches!(mode, Mode::Loader | Mode::VersionScript) => {
                "--library is for --mode loader and --mode version-script"
            }
            (mode, _) if mode != Mode::Strings && !self.enums.is_empty() => {
                "--enum is for --mode strings"
            }
            _ => return Ok(()),
        }))
    }

    fn generate<'a>(&'a self, api: &'a Api<'a>, session: &mut Session) -> anyhow::Result<()> {
        let output = self.output.clone().unwrap_or_default();
        let mut batch = self.writing.batch();
        let mut contents = counted(api.functions().len(), "function");
        let mut plan = |coverage| {
            let definitions =
                Definitions::plan(api, coverage, &self.returns, &mut session.diagnostics);
            definitions
                .inspect(|definitions| contents = format!("{} of {contents}", definitions.count()))
        };
        let text = match self.mode {
            Mode::Coverage => render::coverage(api),
            Mode::Stub => render::stub(
                &plan(if self.all { Coverage::All } else { Coverage::StatusOnly })?,
                self.announce,
            ),
            Mode::Loader => render::loader(&plan(Coverage::Forwardable)?, &self.library),
            Mode::Def => render::def_file(api),
            Mode::Strings => {
                contents = counted(self.enums.len().max(1), "enum");
                render::enum_names(api, &self.enums)?
            }
            Mode::VersionScript => {
                let path = self.library.first().map(|library| session.base.join(library));
                let library = path.as_deref().map(Library::read).transpose()?;
                batch.depend_on(path);
                render::version_script(api, library.as_ref())?
            }
        };
        batch.depend_on(api.inputs().chain(self.reading.flags_file.as_deref()));
        // A folder's date tells when a missing include appears, unless the build itself writes
        // there.
        let written = normalize(&output);
        batch.depend_on(
            api.absent_inputs()
                .iter()
                .map(|path| existing_ancestor(path))
                .filter(|folder| !written.starts_with(normalize(folder))),
        );
        batch.add(&output, text.as_bytes())?;
        self.writing.finish(batch, &contents, session)
    }
}
