//! What `rocm-gen stub` can write, and the options of each mode.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rocm_gen_api::{Request, Returns, Wanted};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown};
use rocm_gen_stub::Coverage;

use crate::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum ModeName {
    /// A program that links only if every function is defined
    Coverage,
    /// Definitions that report failure
    Stub,
    /// Definitions that open the real library at first use, and forward to it
    Loader,
    /// A header that turns enum values into their names
    Strings,
    /// The export list for GNU ld and lld
    VersionScript,
    /// The export list for Windows
    Def,
    /// A baseline of the ABI, for `stub diff`
    Abi,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Definer {
    Stub,
    Loader,
}

/// The options of all modes, as the command line takes them.
#[derive(Args, Debug)]
pub(super) struct ModeOptions {
    /// What to write [default: coverage, if the output is a source]
    #[arg(long, value_enum)]
    mode: Option<ModeName>,

    /// Define every function and variable, and not only the functions that return a status
    #[arg(long, help_heading = "For --mode stub")]
    all: bool,
    /// Say once, on stderr, that the library is a stub
    #[arg(long, help_heading = "For --mode stub")]
    announce: bool,
    /// Do without the header where that is possible, which compiles faster
    #[arg(long, help_heading = "For --mode stub")]
    self_contained: bool,

    /// The library to open. Several are tried in turn. For a version script, this is another name
    /// of --versions-from
    #[arg(long, value_name = "NAME", help_heading = "For --mode loader")]
    library: Vec<String>,
    /// Hide the loader's symbols inside the library or program that it is linked into
    #[arg(long, help_heading = "For --mode loader")]
    private: bool,

    /// Make the function NAME, or each that returns the type NAME, return EXPR
    #[arg(long, value_name = "NAME=EXPR", help_heading = "For --mode stub and loader")]
    returns: Vec<Returns>,

    /// An enum to name, in place of the status type
    #[arg(long = "enum", value_name = "TYPE", help_heading = "For --mode strings")]
    enums: Vec<String>,

    /// List only what this mode defines. Pass the --all and --returns that it was given
    #[arg(long, value_enum, value_name = "MODE", help_heading = "For --mode def")]
    defined_by: Option<Definer>,

    /// Stand in for this built library: take its symbol versions, and leave out what it lacks
    #[arg(long, value_name = "PATH", help_heading = "For every mode but strings and abi")]
    versions_from: Option<PathBuf>,
}

/// A mode, with the options that apply to it.
pub(super) enum Mode<'o> {
    Coverage,
    Stub { coverage: Coverage, announce: bool, self_contained: bool },
    Loader { libraries: &'o [String], private: bool },
    Strings,
    VersionScript,
    Def { only: Option<Coverage> },
    Abi,
}

/// The default mode writes a program, so the output has to be named like a source, or like a stream.
fn refuse_other_than_source(output: &Path) -> Result<(), Failure> {
    const SOURCES: [&str; 7] = ["c", "cc", "cpp", "cxx", "c++", "hip", "cu"];
    let Some(extension) = output.extension() else { return Ok(()) };
    let help = match extension.to_string_lossy().to_lowercase().as_str() {
        source if SOURCES.contains(&source) => return Ok(()),
        "map" | "ver" | "version" | "lds" => "for a version script, pass --mode version-script",
        "def" => "for Windows' export list, pass --mode def",
        "yaml" | "yml" => "for an ABI baseline, pass --mode abi",
        "h" | "hh" | "hpp" => "for the names of an enum's values, pass --mode strings",
        _ => "pass --mode coverage for that program, or see `rocm-gen stub -h` for the other modes",
    };
    let message = format!(
        "--mode is missing, and the default would write a C++ program to {}",
        output.shown()
    );
    Err(Failure::Usage(Diagnostic::error(message).help(help)))
}

impl ModeOptions {
    fn name(&self) -> ModeName {
        self.mode.unwrap_or(ModeName::Coverage)
    }

    /// The chosen mode.
    pub fn mode(&self, output: &Path, diagnostics: &mut Diagnostics) -> Result<Mode<'_>, Failure> {
        if self.mode.is_none() {
            refuse_other_than_source(output)?;
        }
        self.refuse_misplaced_options()?;
        self.warn_of_idle_options(diagnostics);
        let stub_coverage = if self.all { Coverage::All } else { Coverage::StatusOnly };
        Ok(match self.name() {
            ModeName::Coverage => Mode::Coverage,
            ModeName::Stub => Mode::Stub {
                coverage: stub_coverage,
                announce: self.announce,
                self_contained: self.self_contained,
            },
            ModeName::Loader => Mode::Loader { libraries: &self.library, private: self.private },
            ModeName::Strings => Mode::Strings,
            ModeName::VersionScript => Mode::VersionScript,
            ModeName::Def => {
                let only = match self.defined_by {
                    Some(Definer::Stub) => Some(stub_coverage),
                    Some(Definer::Loader) => Some(Coverage::Loader),
                    None => None,
                };
                Mode::Def { only }
            }
            ModeName::Abi => Mode::Abi,
        })
    }

    /// The built library to stand in for. `base` is the folder that a manifest's paths start from.
    pub fn real_library(&self, base: &Path) -> Option<PathBuf> {
        match self.name() {
            ModeName::Strings | ModeName::Abi => None,
            ModeName::VersionScript if self.versions_from.is_none() => {
                Some(base.join(self.library.first()?))
            }
            _ => self.versions_from.clone(),
        }
    }

    /// Adds what the mode needs to have resolved in the headers.
    pub fn complete(&self, request: &mut Request) {
        if self.defining_modes().contains(&self.name()) {
            request.returns.clone_from(&self.returns);
        }
        if self.name() == ModeName::Abi {
            request.wanted = Wanted::Everything;
        }
        if self.name() == ModeName::Strings {
            request.wanted = Wanted::Types;
            request.enums.clone_from(&self.enums);
            if request.enums.is_empty() {
                request.enums.extend(request.status_type.clone());
            }
        }
    }

    /// The modes that have a use for `--all` and `--returns`.
    fn defining_modes(&self) -> &'static [ModeName] {
        use ModeName::{Def, Loader, Stub};
        if self.defined_by.is_some() { &[Stub, Loader, Def] } else { &[Stub, Loader] }
    }

    fn refuse_misplaced_options(&self) -> Result<(), Failure> {
        let mistake = match (self.name(), self.library.len()) {
            (ModeName::Loader, 0) => {
                "--mode loader needs --library, the name of the library to open"
            }
            (ModeName::VersionScript, 2..) => "--mode version-script takes one --library",
            (mode, 1..) if !matches!(mode, ModeName::Loader | ModeName::VersionScript) => {
                "--library is for --mode loader and --mode version-script"
            }
            (mode, _) if mode != ModeName::Strings && !self.enums.is_empty() => {
                "--enum is for --mode strings"
            }
            _ => return Ok(()),
        };
        Err(Failure::usage(mistake))
    }

    /// Builds often pass one list of options to several modes, so these are no errors.
    fn warn_of_idle_options(&self, diagnostics: &mut Diagnostics) {
        use ModeName::{Coverage, Def, Loader, Stub, VersionScript};
        let mut idle = Vec::new();
        let mut check = |option, is_given: bool, modes: &[ModeName]| {
            if is_given && !modes.contains(&self.name()) {
                idle.push(option);
            }
        };
        let defining = self.defining_modes();
        check("--all", self.all, defining);
        check("--announce", self.announce, &[Stub]);
        check("--private", self.private, &[Loader]);
        check("--returns", !self.returns.is_empty(), defining);
        check("--defined-by", self.defined_by.is_some(), &[Def]);
        check("--self-contained", self.self_contained, &[Stub, Loader]);
        check(
            "--versions-from",
            self.versions_from.is_some(),
            &[Coverage, Stub, Loader, VersionScript, Def],
        );
        if let Some(mode) = self.name().to_possible_value()
            && !idle.is_empty()
        {
            diagnostics.push(Diagnostic::warning(format!(
                "--mode {} makes no use of {}",
                mode.get_name(),
                idle.join(" and ")
            )));
        }
    }
}
