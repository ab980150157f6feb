//! The options that say how to read a header, which every `stub` command takes.

use std::path::{Path, PathBuf};

use clap::Args;
use regex::Regex;
use rocm_gen_api::{Request, Settings};
use rocm_gen_cfront::{Flags, Language, Standard, Triple, compiler_words};
use rocm_gen_parse::{Source, folder};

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
    /// Leave out the functions in whose names this finds a match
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
    /// C++ callers wrap the header in `extern "C"`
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
    /// The compiler's -iquote, which may be spelt so too, as may the next four
    #[arg(long, value_name = "DIR")]
    iquote: Vec<PathBuf>,
    /// The compiler's -isystem
    #[arg(long, value_name = "DIR")]
    isystem: Vec<PathBuf>,
    /// The compiler's -idirafter
    #[arg(long, value_name = "DIR")]
    idirafter: Vec<PathBuf>,
    /// The compiler's -include
    #[arg(long, value_name = "FILE")]
    force_include: Vec<PathBuf>,
    /// The compiler's -std; one of C has the header read as C [default: gnu++17]
    #[arg(long, value_name = "STANDARD")]
    std: Option<Standard>,
    /// The compiler's -O
    #[arg(long, short = 'O', value_name = "LEVEL")]
    optimize: Option<String>,
    #[command(flatten)]
    macros: MacroOptions,
    /// Ask this GCC or Clang for its macros and folders [default: GCC 12's are assumed]
    #[arg(long, value_name = "COMMAND")]
    compiler: Option<String>,
    /// Read it for this machine [default: the compiler's, else this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<Triple>,
    /// First take the compiler flags in this file, which has one a line
    #[arg(long, value_name = "FILE")]
    flags_file: Option<PathBuf>,
    /// First take the compiler and the flags of a command in this compile_commands.json
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Choose the first command that holds this text [default: the output's file name]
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
    let (flag, option) = COMPILER_SPELLINGS.iter().find(|(flag, _)| argument.starts_with(flag))?;
    Some(match argument[flag.len()..].trim_start_matches('=') {
        "" => (*option).to_owned(),
        value => format!("{option}={value}"),
    })
}

impl Reading {
    /// The settings for writing `output`, or for a command that writes nothing.
    pub fn settings(&self, output: Option<&Path>) -> Result<Settings, Failure> {
        let output_language = match output {
            Some(path) if folder::has_extension(path, &["c"]) => Some(Language::C),
            Some(path) if folder::has_extension(path, &["cpp", "cc", "cxx", "C", "hip"]) => {
                Some(Language::Cxx)
            }
            _ => None,
        };
        let request = Request {
            headers: self.header.clone(),
            api: self.api.clone(),
            flags: self.compiling.flags(output)?,
            output_language,
            export_macros: self.export_macro.clone(),
            prefixes: self.prefix.clone(),
            status_type: self.status_type.clone(),
            return_value: self.return_value.clone(),
            includes: self.include.clone(),
            exclude: self.exclude.clone(),
            extern_c: self.extern_c,
        };
        Settings::resolve(request).map_err(Failure::Usage)
    }

    /// The files that the flags come from.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.compiling.flags_file.iter().chain(&self.compiling.compile_commands)
    }
}

impl Compiling {
    fn flags(&self, output: Option<&Path>) -> Result<Flags, Failure> {
        let mut flags = Flags::default();
        if let Some(database) = &self.compile_commands {
            let mut texts = self.compiled_as.clone();
            if texts.is_empty() {
                let output = output
                    .ok_or_else(|| Failure::usage("--compile-commands needs --compiled-as here"))?;
                texts.push(folder::name(output));
            }
            flags.add_compile_command(database, &texts)?;
        }
        if let Some(path) = &self.flags_file {
            flags.add_file(&Source::read(path)?)?;
        }
        if let Some(command) = &self.compiler {
            flags.compiler = compiler_words(command).map_err(Failure::Usage)?;
        }
        flags.include_folders.extend_from_slice(&self.include_dir);
        flags.quote_folders.extend_from_slice(&self.iquote);
        flags.system_folders.extend_from_slice(&self.isystem);
        flags.last_folders.extend_from_slice(&self.idirafter);
        flags.forced_includes.extend_from_slice(&self.force_include);
        flags.macros.extend_from_slice(&self.macros.0);
        flags.others.extend(self.optimize.iter().map(|level| format!("-O{level}")));
        flags.standard = self.std.clone().or(flags.standard);
        flags.target = self.target;
        Ok(flags)
    }
}
