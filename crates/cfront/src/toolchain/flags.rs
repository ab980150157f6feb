//! The compiler flags that decide what a header means.

use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, Shown, Source};

use crate::Triple;

/// The language that a header is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C.
    C,
    /// C++.
    Cxx,
}

/// A value of `-std`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standard {
    pub(crate) name: String,
    /// The language that it is a standard of.
    pub language: Language,
    /// The value of `__cplusplus` or `__STDC_VERSION__`; 0 for C89, which has neither.
    pub(crate) version: u32,
    pub(crate) has_gnu_extensions: bool,
}

impl Standard {
    /// What GCC 12 takes when no standard is named.
    pub(crate) fn default_for(language: Language) -> Self {
        let (name, version) = match language {
            Language::C => ("gnu17", 201_710),
            Language::Cxx => ("gnu++17", 201_703),
        };
        Self { name: name.to_owned(), language, version, has_gnu_extensions: true }
    }
}

impl std::str::FromStr for Standard {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("`{name}` is not a C or C++ standard, such as c11 or gnu++17");
        let edition = ["gnu", "c", "iso9899:"].iter().find_map(|start| name.strip_prefix(start));
        let (language, version) = match edition.ok_or_else(unknown)? {
            "89" | "90" | "1990" => (Language::C, 0),
            "199409" => (Language::C, 199_409),
            "99" | "9x" | "1999" => (Language::C, 199_901),
            "11" | "1x" | "2011" => (Language::C, 201_112),
            "17" | "18" | "2017" | "2018" => (Language::C, 201_710),
            "2x" => (Language::C, 202_000),
            "23" | "2024" => (Language::C, 202_311),
            "2y" | "latest" => (Language::C, 202_500),
            "++98" | "++03" => (Language::Cxx, 199_711),
            "++11" | "++0x" => (Language::Cxx, 201_103),
            "++14" | "++1y" => (Language::Cxx, 201_402),
            "++17" | "++1z" => (Language::Cxx, 201_703),
            "++20" | "++2a" => (Language::Cxx, 202_002),
            "++23" | "++2b" => (Language::Cxx, 202_302),
            "++26" | "++2c" | "++latest" => (Language::Cxx, 202_400),
            _ => return Err(unknown()),
        };
        let has_gnu_extensions = name.starts_with("gnu");
        Ok(Self { name: name.to_owned(), language, version, has_gnu_extensions })
    }
}

/// A `-D` or `-U` option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    /// `NAME`.
    Undefine(String),
}

impl MacroOption {
    /// The directive that it stands for.
    pub(crate) fn directive(&self) -> String {
        // The empty line keeps a final backslash from swallowing the next directive.
        match self {
            Self::Define(definition) => {
                let line = definition.lines().next().unwrap_or_default();
                let (name, value) = line.split_once('=').unwrap_or((line, "1"));
                format!("#define {name} {value}\n\n")
            }
            Self::Undefine(name) => format!("#undef {}\n\n", name.lines().next().unwrap_or("")),
        }
    }
}

/// How a header is compiled.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The compiler to ask for its macros and folders, with any words that must follow its name.
    pub compiler: Vec<String>,
    /// `--target`.
    pub target: Option<Triple>,
    /// `-std`.
    pub standard: Option<Standard>,
    /// `-iquote`.
    pub quote_folders: Vec<PathBuf>,
    /// `-I`.
    pub include_folders: Vec<PathBuf>,
    /// `-isystem`.
    pub system_folders: Vec<PathBuf>,
    /// `-idirafter`.
    pub last_folders: Vec<PathBuf>,
    /// `-D` and `-U`, in the order given.
    pub macros: Vec<MacroOption>,
    /// `-include` and `-imacros`.
    pub forced_includes: Vec<PathBuf>,
    /// The flags that change only what the compiler predefines, such as `-O2` and `-mavx2`.
    pub others: Vec<String>,
}

/// Flags whose value may be joined to them or be the next word, by their GCC names.
#[rustfmt::skip]
const FLAGS_WITH_VALUES: [(&str, &str); 20] = [
    ("-I", "-I"), ("/I", "-I"), ("-D", "-D"), ("/D", "-D"), ("-U", "-U"), ("/U", "-U"),
    ("-isystem", "-isystem"), ("-external:I", "-isystem"), ("/external:I", "-isystem"),
    ("-iquote", "-iquote"), ("-idirafter", "-idirafter"),
    ("-include", "-include"), ("-imacros", "-include"), ("/FI", "-include"),
    ("-std=", "-std"), ("-std:", "-std"), ("/std:", "-std"),
    ("--sysroot", "--sysroot"), ("-isysroot", "--sysroot"), ("-x", "-x"),
];

/// Flags that are passed over together with the word after them.
const IGNORED_PAIRS: [&str; 7] =
    ["-Xlinker", "-Xassembler", "-mllvm", "-include-pch", "-MF", "-MT", "-o"];

/// How the flags start that a compiler is asked with. Others may write files or fail on no input.
#[rustfmt::skip]
const FLAGS_PASSED_ON: [&str; 14] = [
    "-O", "-f", "-m", "-B", "-pthread", "-ansi", "-nostdinc", "-nogpu", "-stdlib=", "--target=",
    "--gcc-", "--offload-", "--rocm-", "--hip-",
];

/// The exceptions among those, which need the files of a real compilation.
const FLAGS_THAT_WRITE: [&str; 5] =
    ["-fmodule", "-fdeps-", "-fdump-", "-ftime-trace", "-fprofile-"];

impl Flags {
    /// Adds the flags in a file that has one a line, as `compile_flags.txt` does.
    ///
    /// Its paths start from the file's folder. Flags that do not bear on a header are passed over.
    pub fn add_file(&mut self, file: &Source) -> Result<(), Diagnostic> {
        let base = file.path().parent().unwrap_or(Path::new(""));
        let mut words = Vec::new();
        for line in file.text().lines() {
            let line = line.trim();
            // CMake keeps the words of one option together by this prefix.
            if let Some(group) = line.strip_prefix("SHELL:") {
                words.extend(shlex::split(group).unwrap_or_default());
            } else if !line.is_empty() {
                words.push(line.to_owned());
            }
        }
        self.add_words(&words, base).map_err(|cause| Diagnostic::error(cause).in_file(file.path()))
    }

    pub(crate) fn add_words(&mut self, given: &[String], base: &Path) -> Result<(), String> {
        let mut words = Vec::new();
        for word in given {
            if let Some(list) = word.strip_prefix("-Wp,") {
                words.extend(list.split(','));
            } else if word != "-Xclang" && word != "-Xpreprocessor" {
                words.push(word.as_str());
            }
        }
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if IGNORED_PAIRS.contains(&word) {
                words.next();
            } else if word == "-target" {
                self.others.push(format!("--target={}", words.next().unwrap_or_default()));
            } else if word.starts_with('/') && Path::new(word).parent().is_some_and(is_real_folder)
            {
                // A source such as `/Users/me/a.c` is not MSVC's `/U`.
            } else if let Some((spelling, flag)) =
                FLAGS_WITH_VALUES.iter().find(|(spelling, _)| word.starts_with(spelling))
            {
                let value = match word[spelling.len()..].trim_start_matches([' ', '\t', '=']) {
                    "" => words.next().ok_or_else(|| format!("`{word}` lacks its value"))?,
                    joined => joined,
                };
                self.add_flag(flag, value, base)?;
            } else if FLAGS_PASSED_ON.iter().any(|start| word.starts_with(start))
                && !FLAGS_THAT_WRITE.iter().any(|start| word.starts_with(start))
            {
                self.others.push(word.to_owned());
            }
        }
        Ok(())
    }

    fn add_flag(&mut self, flag: &str, value: &str, base: &Path) -> Result<(), String> {
        let path = base.join(value);
        match flag {
            "-D" => self.macros.push(MacroOption::Define(value.to_owned())),
            "-U" => self.macros.push(MacroOption::Undefine(value.to_owned())),
            "-I" => self.include_folders.push(path),
            "-isystem" => self.system_folders.push(path),
            "-iquote" => self.quote_folders.push(path),
            "-idirafter" => self.last_folders.push(path),
            "-std" => self.standard = Some(value.parse()?),
            "--sysroot" => self.others.push(format!("--sysroot={}", path.shown())),
            "-x" => self.others.push(format!("-x{value}")),
            // A name that is no file here is for the search path.
            _ if path.is_file() => self.forced_includes.push(path),
            _ => self.forced_includes.push(value.into()),
        }
        Ok(())
    }

    /// The language that `-std` or `-x` asks for.
    pub fn language(&self) -> Option<Language> {
        match self.last("-x") {
            Some("c") => Some(Language::C),
            _ => Some(self.standard.as_ref()?.language),
        }
    }

    /// What follows `start` in the last of the other flags that begins with it.
    pub(crate) fn last(&self, start: &str) -> Option<&str> {
        self.others.iter().rev().find_map(|flag| flag.strip_prefix(start))
    }

    /// Whether `-fNAME` is given, and not taken back by `-fno-NAME`.
    pub(crate) fn enables(&self, name: &str) -> bool {
        let mut is_enabled = false;
        for feature in self.others.iter().filter_map(|flag| flag.strip_prefix("-f")) {
            if feature == name {
                is_enabled = true;
            } else if feature.strip_prefix("no-") == Some(name) {
                is_enabled = false;
            }
        }
        is_enabled
    }
}

fn is_real_folder(path: &Path) -> bool {
    path.parent().is_some() && path.is_dir()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(text: &str) -> Flags {
        let mut flags = Flags::default();
        flags.add_file(&Source::new("build/flags", text)).unwrap();
        flags
    }

    #[test]
    fn a_value_may_be_joined_or_follow() {
        let flags = flags("-Ione\n-I\ntwo\n-I three\n/Ifour\nSHELL:-isystem 'a b'\n");
        let expected = ["build/one", "build/two", "build/three", "build/four"];
        assert_eq!(flags.include_folders, expected.map(PathBuf::from));
        assert_eq!(flags.system_folders, [PathBuf::from("build/a b")]);
    }

    #[test]
    fn flags_that_write_files_never_reach_the_compiler() {
        let flags = flags("-O2\n-MD\n-MF\n-mine.d\n-o\n-file\n-Wall\n-mllvm\n-mx\n-mavx2\n");
        assert_eq!(flags.others, ["-O2", "-mavx2"]);
    }

    #[test]
    fn the_last_word_on_a_feature_counts() {
        assert!(flags("-fno-short-enums\n-fshort-enums").enables("short-enums"));
        assert!(!flags("-fshort-enums\n-fno-short-enums").enables("short-enums"));
    }

    #[test]
    fn a_standard_names_its_language() {
        assert_eq!(flags("-std=gnu99").language(), Some(Language::C));
        assert_eq!(flags("/std:c++20").language(), Some(Language::Cxx));
        assert!("c++18".parse::<Standard>().is_err());
    }
}
