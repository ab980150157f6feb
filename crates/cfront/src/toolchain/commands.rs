//! Where flags come from: a compiler's command, a `compile_commands.json`, or a file of flags.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::limits::INCLUDE_DEPTH;
use rocm_gen_parse::{Diagnostic, Shown, Source, folder};
use serde::Deserialize;

use super::flags::{Compiler, Flags};
use super::standard::Language;
use crate::word_lists::COMPILER_NAMES;

/// Which command of a `compile_commands.json` to take. The first that fits counts.
#[derive(Clone, Copy)]
pub enum Compilation<'c> {
    /// The one that compiles this file.
    Of(&'c Path),
    /// The one that holds each of these texts.
    Holding(&'c [String]),
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    directory: Cow<'a, str>,
    #[serde(borrow)]
    file: Cow<'a, str>,
    #[serde(borrow, default)]
    command: Cow<'a, str>,
    #[serde(default)]
    arguments: Vec<String>,
}

impl Entry<'_> {
    fn path_of(&self, name: &str) -> PathBuf {
        Path::new(&*self.directory).join(name)
    }

    fn holds(&self, text: &str) -> bool {
        let holds = |words: &str| words.contains(text) || words.replace('\\', "/").contains(text);
        holds(&self.command) || self.arguments.iter().any(|word| holds(word))
    }

    fn is(&self, wanted: Compilation<'_>) -> bool {
        match wanted {
            Compilation::Of(source) => folder::is_same_path(&self.path_of(&self.file), source),
            Compilation::Holding(texts) => texts.iter().all(|text| self.holds(text)),
        }
    }
}

impl Flags {
    /// Names the compiler, by a command that may have a launcher and flags: `ccache gcc -m64`.
    pub fn set_compiler(&mut self, command: &str) -> Result<(), Diagnostic> {
        let words = compiler_words(command)?;
        let (compiler, flags) = split_off_compiler(&words, Path::new("."));
        self.compiler = compiler;
        self.add_given(flags)
    }

    /// Adds flags whose paths start from the current folder.
    pub fn add_given(&mut self, words: &[String]) -> Result<(), Diagnostic> {
        self.add_command_words(words, Path::new(""), None)
    }

    /// Adds the flags of one command, and takes its compiler unless one is named already.
    pub fn add_compile_command(
        &mut self,
        database: &Path,
        wanted: Compilation<'_>,
    ) -> Result<(), Diagnostic> {
        let error = |cause: String| Diagnostic::error(cause).in_file(database);
        // A large project's database is beyond the limit for a header.
        let json =
            std::fs::read(database).map_err(|cause| Diagnostic::unreadable(database, &cause))?;
        let entries: Vec<Entry<'_>> = serde_json::from_slice(&json)
            .map_err(|cause| error(format!("not a compilation database: {cause}")))?;
        let Some(entry) = entries.iter().find(|entry| entry.is(wanted)) else {
            return Err(match wanted {
                Compilation::Of(source) => error(format!("no command compiles {}", source.shown()))
                    .help("choose the command of another source with --compiled-as"),
                Compilation::Holding(texts) => {
                    error(format!("no command holds `{}`", texts.join("` and `")))
                }
            });
        };
        let mut words = entry.arguments.clone();
        if words.is_empty() {
            words = split_command(&entry.command).map_err(error)?;
        }
        let (directory, source) = (Path::new(&*entry.directory), entry.path_of(&entry.file));
        words.retain(|word| !folder::is_same_path(&entry.path_of(word), &source));

        let (compiler, flags) = split_off_compiler(&words, directory);
        if !self.has_compiler() {
            self.compiler = compiler;
        }
        match source.extension().and_then(|extension| extension.to_str()) {
            Some("c") => self.source_language = Some(Language::C),
            Some("hip") => self.set_source_language("hip").map_err(error)?,
            _ => self.source_language = Some(Language::Cxx),
        }
        self.directory = Some(directory.to_owned());
        self.files.push(database.to_owned());
        self.add_command_words(flags, directory, Some(database))
    }

    /// Adds the flags in a file that has one a line, as `compile_flags.txt` does.
    ///
    /// Its paths start from the file's folder.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let mut words = Vec::new();
        for line in Source::read(path)?.text().lines() {
            let line = line.trim();
            // CMake keeps the words of one option together by this prefix.
            if let Some(group) = line.strip_prefix("SHELL:") {
                words.extend(
                    split_command(group).map_err(|cause| Diagnostic::error(cause).in_file(path))?,
                );
            } else if !line.is_empty() {
                words.push(line.to_owned());
            }
        }
        let base = path.parent().unwrap_or(Path::new(""));
        self.directory.get_or_insert(base.to_owned());
        self.files.push(path.to_owned());
        self.add_command_words(&words, base, Some(path))
    }

    /// Adds `given`, with the words of each response file in its place.
    fn add_command_words(
        &mut self,
        given: &[String],
        base: &Path,
        file: Option<&Path>,
    ) -> Result<(), Diagnostic> {
        let error = |cause: String| match file {
            Some(file) => Diagnostic::error(cause).in_file(file),
            None => Diagnostic::error(cause),
        };
        let mut words = Vec::new();
        let mut unread: Vec<String> = given.iter().rev().cloned().collect();
        while let Some(word) = unread.pop() {
            match word.strip_prefix('@') {
                // CMake writes this only once the source exists, and it only maps C++ modules.
                Some(name) if name.ends_with(".modmap") => {}
                Some(_) if self.files.len() > INCLUDE_DEPTH.value => {
                    return Err(error(INCLUDE_DEPTH.exceeded()));
                }
                Some(name) => {
                    let response = Source::read(&base.join(name))?;
                    unread.extend(split_command(response.text()).map_err(error)?.into_iter().rev());
                    self.files.push(response.path().to_owned());
                }
                None => words.push(word),
            }
        }
        self.add_words(&words, base, file).map_err(error)
    }
}

/// The words of a compiler's command, which may hold options, as in `ccache gcc -m64`.
pub fn compiler_words(command: &str) -> Result<Vec<String>, Diagnostic> {
    if Path::new(command).is_file() {
        return Ok(vec![command.to_owned()]);
    }
    split_command(command)
        .map_err(|_| Diagnostic::error(format!("the compiler `{command}` has an unclosed quote")))
}

/// Parts a command that runs in `directory` into its compiler, with any launcher, and its flags.
fn split_off_compiler<'w>(words: &'w [String], directory: &Path) -> (Compiler, &'w [String]) {
    let program_name = |word: &String| {
        let name = folder::name(Path::new(word)).to_lowercase();
        name.trim_end_matches(".exe").trim_end_matches(".bat").to_owned()
    };
    let is_compiler = |word: &String| {
        !word.starts_with('-')
            && !word.contains('=')
            && program_name(word).split('-').any(|part| COMPILER_NAMES.contains(&part))
    };
    // The flags start at the first dash, but for that of the launcher `cmake -E env`.
    let head = words.iter().take_while(|word| !word.starts_with('-') || word.as_str() == "-E");
    let count = match head.clone().position(is_compiler) {
        Some(index) => index + 1,
        None => head.take_while(|word| !word.starts_with(['-', '@'])).count(),
    };
    let (command, flags) = words.split_at(count);
    let name = command.last().map(program_name).unwrap_or_default();
    let compiler = if command.is_empty() {
        Compiler::Unnamed
    } else if name == "cl" {
        Compiler::Cl
    } else if name.starts_with("clang-cl") || flags.iter().any(|flag| flag == "--driver-mode=cl") {
        Compiler::ClangCl
    } else {
        let mut command = command.to_vec();
        // A shell would set the variable in `CCACHE_DIR=cache ccache gcc`.
        if command[0].split_once('=').is_some_and(|(name, _)| is_identifier(name)) {
            command.insert(0, "env".to_owned());
        }
        // It may be run in another folder.
        if Path::new(&command[0]).components().count() > 1
            && let Ok(path) = std::path::absolute(directory.join(&command[0]))
        {
            command[0] = path.shown();
        }
        Compiler::Asked(command)
    };
    (compiler, flags)
}

/// The words of a command, as this system's shell would pass them.
fn split_command(command: &str) -> Result<Vec<String>, String> {
    let words = if cfg!(windows) {
        // There, a backslash escapes only a quote, and is otherwise part of a path.
        let pieces: Vec<_> = command.split("\\\"").map(|piece| piece.replace('\\', "/")).collect();
        shlex::split(&pieces.join("\\\""))
    } else {
        shlex::split(command)
    };
    words.ok_or_else(|| "a quote is not closed".to_owned())
}
