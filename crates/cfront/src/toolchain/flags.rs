//! How a header is compiled: the compiler, and its flags by what they mean.

use std::path::{Path, PathBuf};

use super::search_path::{Search, UserFolder};
use super::standard::{Language, Standard};
use super::target::LayoutOptions;
use crate::Triple;
use crate::word_lists::flags::{FORWARDERS, GCC_FLAGS, MSVC_FLAGS, Meaning, Row, Takes};

/// How a header is compiled.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The machine to read for, whatever the compiler and its flags would choose.
    pub target: Option<Triple>,
    /// Each `-std`, in the order given.
    pub standards: Vec<Standard>,
    /// `-I` and its like, in the order given.
    pub folders: Vec<UserFolder>,
    /// `-D` and `-U`, in the order given.
    pub macros: Vec<MacroOption>,
    /// `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// `-imacros`.
    pub(super) macro_files: Vec<PathBuf>,
    /// Behind `-Wp,` and its like, `-D` and `-U` count after all the others.
    forwarded_macros: Vec<MacroOption>,
    /// The files that the flags have come from.
    pub files: Vec<PathBuf>,
    pub(super) compiler: Compiler,
    /// Where the compiler runs, unless that is here.
    pub(super) directory: Option<PathBuf>,
    /// The language of the source that is compiled.
    pub(super) source_language: Option<Language>,
    /// The operand of `-x`, if that is C++ or one of its dialects, such as `hip`.
    pub(super) cxx_dialect: Option<String>,
    pub(super) layout: LayoutOptions,
    /// Every flag that has no field above, but for the outputs.
    pub(super) others: Vec<Flag>,
}

/// Who answers for the macros, the folders and the features.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Compiler {
    #[default]
    Unnamed,
    /// This program is asked. Any launcher comes before it.
    Asked(Vec<String>),
    /// These two cannot list their macros.
    Cl,
    ClangCl,
}

/// A `-D` or `-U` option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    /// `NAME`.
    Undefine(String),
}

/// One flag with its value.
#[derive(Clone, Debug)]
pub(super) struct Flag {
    /// As the compiler is to get it.
    pub words: Vec<String>,
    pub value: String,
    pub meaning: Meaning,
    pub language: Option<Language>,
    /// The folder that its paths start from.
    pub base: PathBuf,
    /// The file that has it.
    pub file: Option<PathBuf>,
}

/// A word of a command, and the flag before it that hands it on, such as `-Xclang`.
#[derive(Clone, Copy)]
struct Word<'w> {
    forwarder: Option<&'w str>,
    text: &'w str,
}

impl Flags {
    /// The language that the build compiles, if its flags tell.
    pub fn language(&self) -> Option<Language> {
        self.standards.last().map(|standard| standard.language).or(self.source_language)
    }

    /// Whether a compiler is named.
    pub fn has_compiler(&self) -> bool {
        self.compiler != Compiler::Unnamed
    }

    /// Adds the flags among `words`, which stand in `file`, and whose paths start from `base`.
    pub(super) fn add_words(
        &mut self,
        words: &[String],
        base: &Path,
        file: Option<&Path>,
    ) -> Result<(), String> {
        let mut words = unwrap_forwarded(words).into_iter();
        while let Some(word) = words.next() {
            let mut flag = Flag {
                words: word.as_given(),
                value: String::new(),
                meaning: Meaning::NeedsCompiler,
                language: None,
                base: base.to_owned(),
                file: file.map(Path::to_owned),
            };
            if let Some((row, rest)) = self.find_row(word) {
                flag.meaning = row.meaning;
                flag.language = row.language;
                flag.value = rest.trim_start_matches([' ', '\t', '=']).to_owned();
                // Behind `-Wp,` these two name their file, where otherwise `-MF` does.
                let names_file = word.forwarder.is_some() && matches!(word.text, "-MD" | "-MMD");
                if (row.takes == Takes::Value && rest.is_empty()) || names_file {
                    let value = words.next().ok_or(format!("`{}` lacks its value", word.text))?;
                    flag.value = value.text.to_owned();
                    flag.words.extend(value.as_given());
                }
            }
            self.add(flag, word.forwarder.is_some())?;
        }
        Ok(())
    }

    /// The row with the longest spelling that `word` has, and what follows that spelling.
    fn find_row<'w>(&self, word: Word<'w>) -> Option<(&'static Row, &'w str)> {
        let as_gcc = longest_match(GCC_FLAGS, word.text);
        let as_msvc = match word.text.strip_prefix(['/', '-']) {
            Some(name) if word.forwarder.is_none() => longest_match(MSVC_FLAGS, name),
            _ => None,
        };
        match self.compiler {
            Compiler::Asked(_) => as_gcc,
            // Only MSVC writes `/` or `:`, while `-O` or `-Q` could be anyone's.
            Compiler::Unnamed if word.text.contains(['/', ':']) => as_gcc.or(as_msvc),
            Compiler::Unnamed => as_gcc,
            // The shorter the rest, the longer the spelling. MSVC's wins a tie.
            Compiler::Cl | Compiler::ClangCl => {
                as_msvc.into_iter().chain(as_gcc).min_by_key(|(_, rest)| rest.len())
            }
        }
    }

    fn add(&mut self, flag: Flag, is_forwarded: bool) -> Result<(), String> {
        let path = flag.base.join(&flag.value);
        // A name that is no file here is for the search path.
        let included = || if path.is_file() { path.clone() } else { PathBuf::from(&flag.value) };
        let macros = if is_forwarded { &mut self.forwarded_macros } else { &mut self.macros };
        match flag.meaning {
            Meaning::Output => {}
            Meaning::Folder(search) => self.add_folder(search, path),
            Meaning::ForcedInclude => self.forced_includes.push(included()),
            Meaning::MacroFile => self.macro_files.push(included()),
            Meaning::Define => macros.push(MacroOption::Define(flag.value)),
            Meaning::Undefine => macros.push(MacroOption::Undefine(flag.value)),
            Meaning::Standard => self.standards.push(flag.value.parse()?),
            Meaning::OldestStandard => {
                let is_cxx = self.source_language == Some(Language::Cxx);
                self.standards.push(if is_cxx { "c++98" } else { "c90" }.parse()?);
            }
            Meaning::SourceLanguage => self.set_source_language(&flag.value)?,
            Meaning::SourceIs(language) => self.source_language = Some(language),
            _ => {
                self.layout.apply(flag.meaning, &flag.value)?;
                self.others.push(flag);
            }
        }
        Ok(())
    }

    /// Adds a folder to search for includes.
    pub fn add_folder(&mut self, search: Search, path: PathBuf) {
        self.folders.push(UserFolder { search, path });
    }

    /// Takes an operand of `-x`.
    pub(super) fn set_source_language(&mut self, name: &str) -> Result<(), String> {
        match name.trim_end_matches("-header").trim_end_matches("-module") {
            "none" => {}
            "c" => self.source_language = Some(Language::C),
            dialect @ ("c++" | "hip" | "cuda") => {
                self.source_language = Some(Language::Cxx);
                self.cxx_dialect = Some(dialect.to_owned());
            }
            _ => return Err(format!("the language `{name}` is neither C nor C++")),
        }
        Ok(())
    }

    /// The standard for `language`, if the flags name one.
    pub(super) fn standard_of(&self, language: Language) -> Option<&Standard> {
        self.standards.iter().rfind(|standard| standard.language == language)
    }

    /// Each `-D` and `-U`, in the order in which they take effect.
    pub(super) fn macro_options(&self) -> impl Iterator<Item = &MacroOption> {
        self.macros.iter().chain(&self.forwarded_macros)
    }

    /// Those of the other flags that `language` has.
    pub(super) fn others_of(&self, language: Language) -> impl Iterator<Item = &Flag> {
        self.others.iter().filter(move |flag| flag.language != Some(language.other()))
    }
}

impl Word<'_> {
    fn as_given(self) -> Vec<String> {
        self.forwarder.into_iter().chain([self.text]).map(str::to_owned).collect()
    }
}

fn unwrap_forwarded(given: &[String]) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut given = given.iter().map(String::as_str);
    while let Some(text) = given.next() {
        if let Some(list) = text.strip_prefix("-Wp,") {
            let forwarder = Some("-Xpreprocessor");
            words.extend(list.split(',').map(|text| Word { forwarder, text }));
        } else if let Some(text) = text.strip_prefix("/clang:").or(text.strip_prefix("-clang:")) {
            words.push(Word { forwarder: Some("-Xclang"), text });
        } else if FORWARDERS.contains(&text)
            && let Some(forwarded) = given.next()
        {
            words.push(Word { forwarder: Some(text), text: forwarded });
        } else {
            words.push(Word { forwarder: None, text });
        }
    }
    words
}

pub(super) fn longest_match<'w>(
    rows: &'static [Row],
    word: &'w str,
) -> Option<(&'static Row, &'w str)> {
    let mut best: Option<(&Row, &str)> = None;
    for row in rows {
        for spelling in row.spellings {
            let Some(rest) = word.strip_prefix(spelling) else { continue };
            let fits = match row.takes {
                Takes::Nothing => rest.is_empty(),
                Takes::Value if spelling.starts_with("--") => {
                    rest.is_empty() || rest.starts_with('=')
                }
                Takes::Value | Takes::Suffix => true,
            };
            if fits && best.is_none_or(|(_, longest)| rest.len() < longest.len()) {
                best = Some((row, rest));
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(compiler: &str, text: &str) -> Flags {
        let mut flags = Flags::default();
        if !compiler.is_empty() {
            flags.set_compiler(compiler).unwrap();
        }
        flags.add_words(&shlex::split(text).unwrap(), Path::new("build"), None).unwrap();
        flags
    }

    fn passed_on(flags: &Flags, language: Language) -> String {
        let words: Vec<_> = flags.others_of(language).map(|flag| flag.words.join(" ")).collect();
        words.join(" ")
    }

    #[test]
    fn a_value_may_be_joined_or_follow() {
        let flags =
            flags("", "-Ia -I b '-I c' /Id --include-directory=e -Wp,-I,f -Xclang -I -Xclang g");
        let paths: Vec<&Path> = flags.folders.iter().map(|folder| folder.path.as_path()).collect();
        assert_eq!(
            paths,
            ["a", "b", "c", "d", "e", "f", "g"].map(|name| Path::new("build").join(name))
        );
    }

    #[test]
    fn all_but_the_outputs_reach_the_compiler() {
        let text = "-O2 -MD -MF -mine.d -o -file -Wp,-MMD,a.d -Xlinker -E -fnew -Xclang -mx -Xclang -emit-pch";
        assert_eq!(passed_on(&flags("cc", text), Language::C), "-O2 -Xlinker -E -fnew -Xclang -mx");
    }

    #[test]
    fn a_flag_of_one_language_is_kept_from_the_other() {
        let flags = flags("cc", "-fno-rtti -stdlib=libc++ -fgnu89-inline -std=c++20");
        assert_eq!(passed_on(&flags, Language::C), "-fgnu89-inline");
        assert_eq!(passed_on(&flags, Language::Cxx), "-fno-rtti -stdlib=libc++");
        assert_eq!(flags.standard_of(Language::C), None);
    }

    #[test]
    fn one_spelling_means_what_its_compiler_takes_it_for() {
        assert_eq!(flags("cl", "-MT -DA").macros.len(), 1);
        assert_eq!(flags("gcc", "-MT -DA").macros.len(), 0);
    }

    #[test]
    fn a_standard_names_its_language() {
        assert_eq!(flags("", "-std=gnu99").language(), Some(Language::C));
        assert_eq!(flags("", "/std:c++20").language(), Some(Language::Cxx));
        assert!("c++18".parse::<Standard>().is_err());
    }
}
