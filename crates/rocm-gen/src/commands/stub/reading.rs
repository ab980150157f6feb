//! The options that say how to read a header, which every `stub` command takes.

use std::path::{Path, PathBuf};

use clap::Args;
use regex::Regex;
use rocm_gen_api::{Api, Request, Settings};
use rocm_gen_cfront::{Arena, Compilation, Flags, Search, Standard, Triple};
use rocm_gen_parse::Diagnostics;

use super::macro_options::MacroOptions;
use crate::Failure;

#[derive(Args, Debug)]
#[command(next_help_heading = "Choosing the API")]
pub(super) struct Reading {
    /// A header that declares the API
    #[arg(long, value_name = "FILE", required_unless_present = "api")]
    header: Vec<PathBuf>,
    /// Use this preset, and without --header find its headers [default: by the header's file name]
    #[arg(long, value_name = "NAME")]
    api: Option<String>,
    /// Select the functions that this macro marks
    #[arg(long, value_name = "MACRO", value_delimiter = ',')]
    export_macro: Vec<String>,
    /// Select the functions whose names start like this
    #[arg(long, value_delimiter = ',')]
    prefix: Vec<String>,
    /// Leave out each name in which REGEX finds a match
    #[arg(long, value_name = "REGEX")]
    exclude: Vec<Regex>,
    /// The type that reports success or failure [default: inferred from the API's enums]
    #[arg(long, value_name = "TYPE")]
    status_type: Option<String>,
    /// The status that a stub returns [default: a member that plainly fails]
    #[arg(long, value_name = "EXPR", allow_negative_numbers = true)]
    return_value: Option<String>,
    /// How the output includes the headers [default: the preset's spelling, else the path below
    /// the include path, else the file name]
    #[arg(long, value_name = "NAME")]
    include: Vec<String>,
    /// Say that C++ callers wrap the header in `extern "C"`
    #[arg(long)]
    extern_c: bool,
    #[command(flatten)]
    compiling: Compiling,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Reading it as its compiler does")]
struct Compiling {
    /// Search this folder for includes
    #[arg(long, short = 'I', value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    /// Search this folder for includes in quotes. Also spelt -iquote
    #[arg(long, value_name = "DIR")]
    iquote: Vec<PathBuf>,
    /// Search this folder for system headers. Also spelt -isystem
    #[arg(long, value_name = "DIR")]
    isystem: Vec<PathBuf>,
    /// Search this folder last. Also spelt -idirafter
    #[arg(long, value_name = "DIR")]
    idirafter: Vec<PathBuf>,
    /// Include this file first. Also spelt -include
    #[arg(long, value_name = "FILE")]
    force_include: Vec<PathBuf>,
    /// The standard of C or of C++. Also spelt -std [default: gnu17 and gnu++17]
    #[arg(long, value_name = "STANDARD")]
    std: Option<Standard>,
    /// The level of optimization, which some headers test
    #[arg(long, short = 'O', value_name = "LEVEL")]
    optimize: Option<String>,
    /// Any other flag of the compiler, such as -mavx2
    #[arg(long, allow_hyphen_values = true)]
    flag: Vec<String>,
    #[command(flatten)]
    macros: MacroOptions,
    /// Ask this GCC or Clang for its macros, folders and features [default: GCC 12's are assumed]
    #[arg(long, value_name = "COMMAND")]
    compiler: Option<String>,
    /// Read it for this machine [default: the compiler's, else this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<Triple>,
    /// Take compiler flags from this file, one on each line. Other options come after them
    #[arg(long, value_name = "FILE")]
    flags_file: Option<PathBuf>,
    /// Take the compiler and its flags from this compile_commands.json
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Choose the first command that holds this text [default: the one that compiles the output]
    #[arg(long, value_name = "TEXT", requires = "compile_commands")]
    compiled_as: Vec<String>,
}

/// The long option for each flag that compilers spell with one dash.
const COMPILER_SPELLINGS: [(&str, &str); 5] = [
    ("-iquote", "--iquote"),
    ("-isystem", "--isystem"),
    ("-idirafter", "--idirafter"),
    ("-include", "--force-include"),
    ("-std", "--std"),
];

/// `argument` as clap takes it, if it is one of the compiler's flags, so that `$CFLAGS` can be passed.
pub(crate) fn respell_compiler_flag(argument: &str) -> Option<String> {
    if argument == "-O" {
        return Some("-O1".to_owned());
    }
    if argument.starts_with("-stdlib") {
        return Some(format!("--flag={argument}"));
    }
    let (flag, option) = COMPILER_SPELLINGS.iter().find(|(flag, _)| argument.starts_with(flag))?;
    Some(match argument[flag.len()..].trim_start_matches('=') {
        "" => (*option).to_owned(),
        value => format!("{option}={value}"),
    })
}

impl Reading {
    /// The request for writing `output`, or for a command that writes nothing.
    pub fn request(&self, output: Option<&Path>) -> Result<Request, Failure> {
        Ok(Request {
            headers: self.header.clone(),
            api: self.api.clone(),
            flags: self.compiling.flags(output)?,
            export_macros: self.export_macro.clone(),
            prefixes: self.prefix.clone(),
            status_type: self.status_type.clone(),
            return_value: self.return_value.clone(),
            includes: self.include.clone(),
            exclude: self.exclude.clone(),
            extern_c: self.extern_c,
            ..Request::default()
        })
    }
}

/// Reads the API that `request` describes.
pub(super) fn read_api<'a>(
    request: Request,
    arena: &'a Arena,
    diagnostics: &mut Diagnostics,
) -> Result<Api<'a>, Failure> {
    Ok(Api::read(Settings::resolve(request).map_err(Failure::Usage)?, arena, diagnostics)?)
}

impl Compiling {
    fn flags(&self, output: Option<&Path>) -> Result<Flags, Failure> {
        let mut flags = Flags::default();
        if let Some(command) = &self.compiler {
            flags.set_compiler(command).map_err(Failure::Usage)?;
        }
        if let Some(database) = &self.compile_commands {
            let wanted = match output {
                _ if !self.compiled_as.is_empty() => Compilation::Holding(&self.compiled_as),
                Some(output) => Compilation::Of(output),
                None => return Err(Failure::usage("--compile-commands needs --compiled-as here")),
            };
            flags.add_compile_command(database, wanted)?;
        }
        if let Some(path) = &self.flags_file {
            flags.add_file(path)?;
        }
        for (search, folders) in [
            (Search::Quoted, &self.iquote),
            (Search::Angled, &self.include_dir),
            (Search::System, &self.isystem),
            (Search::Last, &self.idirafter),
        ] {
            for folder in folders {
                flags.add_folder(search, folder.clone());
            }
        }
        flags.forced_includes.extend_from_slice(&self.force_include);
        flags.macros.extend_from_slice(&self.macros.0);
        let mut words = self.flag.clone();
        words.extend(self.optimize.iter().map(|level| format!("-O{level}")));
        flags.add_given(&words).map_err(Failure::Usage)?;
        flags.standards.extend(self.std.clone());
        flags.target = self.target;
        Ok(flags)
    }
}
