//! Asks a compiler, by having it preprocess a few lines with the build's flags.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use super::features::{FeatureTest, Features};
use super::flags::{Flags, MacroOption, longest_match};
use super::search_path::SearchPath;
use super::standard::Language;
use super::{Description, Toolchain, features};
use crate::word_lists::flags::GCC_FLAGS;

/// The command that asks.
#[derive(Debug)]
pub(super) struct Probe {
    /// The compiler, with any launcher before it.
    program: Vec<String>,
    arguments: Vec<OsString>,
    directory: PathBuf,
    language: Language,
}

/// What a compiler has printed.
pub(super) struct Output {
    /// The preprocessed text, with each `#define` in its place.
    pub text: String,
    /// The standard error, which has the search path.
    log: String,
}

pub(super) fn describe(
    program: &[String],
    flags: &Flags,
    language: Language,
) -> Result<Toolchain, Diagnostic> {
    let mut probe = Probe::new(program, flags, language);
    let mut toolchain = probe.describe(flags)?;
    // A HIP compiler runs once for each GPU and once for the host, and a library is for the host.
    if toolchain.predefined.contains("#define __HIP_DEVICE_COMPILE__") {
        probe.arguments.push("--cuda-host-only".into());
        toolchain = probe.describe(flags)?;
    }
    if let Some(wanted) = flags.target
        && toolchain.target.triple != wanted
    {
        let own = toolchain.target.triple;
        probe.arguments.push(format!("--target={wanted}").into());
        toolchain = match probe.describe(flags) {
            Ok(crossed) if crossed.target.triple == wanted => crossed,
            _ => {
                let name = program.join(" ");
                let error =
                    format!("`{name}` compiles for {own}, and cannot for --target {wanted}");
                return Err(
                    Diagnostic::error(error).help("name a compiler for that target, or none")
                );
            }
        };
    }
    toolchain.probe = Some(probe);
    Ok(toolchain)
}

impl Probe {
    fn new(program: &[String], flags: &Flags, language: Language) -> Self {
        let mut arguments: Vec<OsString> = Vec::new();
        for flag in flags.others_of(language) {
            arguments.extend(flag.words.iter().map(OsString::from));
        }
        for folder in &flags.folders {
            arguments.push(folder.search.flag().into());
            arguments.push(std::path::absolute(&folder.path).unwrap_or_default().into());
        }
        for option in flags.macro_options() {
            arguments.push(match option {
                MacroOption::Define(definition) => format!("-D{definition}").into(),
                MacroOption::Undefine(name) => format!("-U{name}").into(),
            });
        }
        if let Some(standard) = flags.standard_of(language) {
            arguments.push(format!("-std={}", standard.name).into());
        }
        match (language, &flags.cxx_dialect) {
            (Language::C, _) => arguments.extend(["-x".into(), "c".into()]),
            (Language::Cxx, Some(dialect)) => arguments.extend(["-x".into(), dialect.into()]),
            // The name of the file then decides, and to hipcc a `.cpp` file is HIP.
            (Language::Cxx, None) => {}
        }
        let directory = flags.directory.clone().filter(|directory| directory.is_dir());
        Self {
            program: program.to_vec(),
            arguments,
            directory: directory.unwrap_or(".".into()),
            language,
        }
    }

    pub fn run(&self, questions: &[FeatureTest]) -> Result<Output, Diagnostic> {
        let folder = tempfile::tempdir().map_err(|error| self.failure(&error))?;
        let source =
            folder.path().join(if self.language == Language::C { "probe.c" } else { "probe.cpp" });
        fs::write(&source, features::source(questions)).map_err(|error| self.failure(&error))?;
        let output = Command::new(&self.program[0])
            .args(&self.program[1..])
            .args(&self.arguments)
            .args(["-w", "-E", "-dD", "-v"])
            .arg(&source)
            .current_dir(&self.directory)
            .env("LC_ALL", "C")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| self.failure(&error))?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            let cause = log.lines().find(|line| line.contains("error:")).or(log.lines().last());
            return Err(self.failure(&cause.unwrap_or("it failed")));
        }
        Ok(Output { text: String::from_utf8_lossy(&output.stdout).into_owned(), log })
    }

    fn failure(&self, cause: &dyn std::fmt::Display) -> Diagnostic {
        let (name, language) = (self.program.join(" "), self.language.name());
        Diagnostic::error(format!("cannot ask `{name}` how it compiles {language}: {cause}"))
    }

    fn describe(&self, flags: &Flags) -> Result<Toolchain, Diagnostic> {
        let questions = features::usual_questions();
        let output = self.run(&questions)?;
        let quoted = self.folders(&output.log, "#include \"...\" search starts here:");
        let angled = self.folders(&output.log, "#include <...> search starts here:");
        let mut description = Description {
            macros: FxHashMap::default(),
            predefined: String::new(),
            search_path: SearchPath::listed(&quoted, &angled, &flags.folders),
            implicit_includes: Vec::new(),
            features: Features::unasked(),
            layout: flags.layout,
        };
        // The log shows the flags that a wrapper or a configuration file has added, too.
        let commands = output.log.lines().filter(|line| line.contains("cc1"));
        for word in commands.flat_map(str::split_whitespace) {
            if let Some((row, value)) = longest_match(GCC_FLAGS, word.trim_matches('"')) {
                description
                    .layout
                    .apply(row.meaning, value)
                    .map_err(|cause| self.failure(&cause))?;
            }
        }
        add_macros(&mut description, &output.text, &self.directory);
        if description.macros.is_empty() {
            let error = self.failure(&"it printed no macros");
            return Err(error.help("--compiler takes GCC, Clang, or a wrapper of either"));
        }
        description.features.add_answers(&questions, &output.text)?;
        Ok(Toolchain::from_description(description, flags, self.language))
    }

    /// The folders that the log lists under `heading`.
    fn folders(&self, log: &str, heading: &str) -> Vec<PathBuf> {
        let list = log.lines().skip_while(|line| line.trim_end() != heading).skip(1);
        list.take_while(|line| line.starts_with(' '))
            .map(|line| self.directory.join(line.trim()))
            .collect()
    }
}

/// Takes the directives that belong to no file. Those of an implicit include are left to be read.
fn add_macros<'d>(description: &mut Description<'d>, preprocessed: &'d str, directory: &Path) {
    let mut file = "";
    for line in preprocessed.lines() {
        let is_outside_files = file.starts_with('<');
        if let Some(next) = line.strip_prefix("# ").and_then(|marker| marker.split('"').nth(1)) {
            let is_entered = line.contains("\" 1");
            if is_outside_files && is_entered && !next.starts_with('<') {
                description.implicit_includes.push(directory.join(next.replace("\\\\", "\\")));
            }
            file = next;
        } else if is_outside_files && line.starts_with('#') {
            description.predefined += line;
            description.predefined += "\n";
            if file == "<built-in>"
                && let Some(definition) = line.strip_prefix("#define ")
            {
                let (name, value) = definition.split_once(' ').unwrap_or((definition, ""));
                description.macros.insert(name, value);
            }
        }
    }
}
