//! Takes a source's compiler and flags from a `compile_commands.json`.

use std::borrow::Cow;
use std::path::Path;

use rocm_gen_parse::{Diagnostic, Source};
use serde::Deserialize;

use crate::Flags;

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    directory: Cow<'a, str>,
    #[serde(borrow, default)]
    command: Cow<'a, str>,
    #[serde(default)]
    arguments: Vec<String>,
}

impl Entry<'_> {
    fn holds(&self, text: &str) -> bool {
        let holds = |words: &str| words.contains(text) || words.replace('\\', "/").contains(text);
        holds(&self.command) || self.arguments.iter().any(|word| holds(word))
    }
}

impl Flags {
    /// Adds the compiler and the flags of the first command that holds each of `texts`.
    pub fn add_compile_command(
        &mut self,
        database: &Path,
        texts: &[String],
    ) -> Result<(), Diagnostic> {
        let error = |cause: String| Diagnostic::error(cause).in_file(database);
        // A large project's database is beyond the limit for a header.
        let json =
            std::fs::read(database).map_err(|cause| Diagnostic::unreadable(database, &cause))?;
        let entries: Vec<Entry<'_>> = serde_json::from_slice(&json)
            .map_err(|cause| error(format!("not a compilation database: {cause}")))?;
        let Some(entry) =
            entries.into_iter().find(|entry| texts.iter().all(|text| entry.holds(text)))
        else {
            return Err(error(format!("no command holds `{}`", texts.join("` and `"))));
        };
        let directory = Path::new(&*entry.directory);
        let mut command = entry.arguments;
        if command.is_empty() {
            command = split_command(&entry.command)
                .ok_or_else(|| error("a quote is not closed".into()))?;
        }
        let mut words = Vec::new();
        for word in command {
            match word.strip_prefix('@') {
                Some(name) => {
                    let response_file = Source::read(&directory.join(name))?;
                    words.extend(split_command(response_file.text()).unwrap_or_default());
                }
                None => words.push(word),
            }
        }
        let is_flag =
            |word: &String| word.starts_with('-') || (cfg!(windows) && word.starts_with('/'));
        let (compiler, flags) =
            words.split_at(words.iter().position(is_flag).unwrap_or(words.len()));
        // MSVC cannot list its macros, so it gets the built-in ones.
        if !compiler.iter().any(|word| is_msvc(word)) {
            self.compiler = compiler.to_vec();
        }
        if flags.last().is_some_and(|source| source.ends_with(".c")) {
            self.others.push("-xc".to_owned());
        }
        self.add_words(flags, directory).map_err(error)
    }
}

/// The words of a compiler's command, which may hold options, as in `ccache gcc -m64`.
pub fn compiler_words(command: &str) -> Result<Vec<String>, Diagnostic> {
    if Path::new(command).is_file() {
        return Ok(vec![command.to_owned()]);
    }
    split_command(command)
        .ok_or_else(|| Diagnostic::error(format!("the compiler `{command}` has an unclosed quote")))
}

/// The words of a command, as this system's shell would pass them.
fn split_command(command: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(command);
    }
    // There, a backslash escapes only a quote, and is otherwise part of a path.
    let pieces: Vec<String> = command.split("\\\"").map(|piece| piece.replace('\\', "/")).collect();
    shlex::split(&pieces.join("\\\""))
}

fn is_msvc(program: &str) -> bool {
    let name = Path::new(program).file_stem().unwrap_or_default();
    name.eq_ignore_ascii_case("cl") || name.eq_ignore_ascii_case("clang-cl")
}
