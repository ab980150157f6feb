//! Finds the file that an `#include` names, in the compiler's order, and records what it found.

use std::path::{Path, PathBuf};

use rocm_gen_parse::c::{Kind, Macros, Token, spell};
use rocm_gen_parse::{Diagnostic, Source, Span};
use rustc_hash::FxHashMap;

use super::{Arena, Compiler, Flags, standard};
use crate::Language;

/// The operand of an `#include`.
#[derive(Clone, Debug)]
pub struct HeaderName {
    /// The text between the quotes or angle brackets.
    pub name: String,
    /// Whether it is `"name"` and not `<name>`.
    pub is_quoted: bool,
}

impl HeaderName {
    /// Reads `"name"` or `<name>`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(name) = text.strip_prefix('"') {
            return Some(Self { name: name.strip_suffix('"')?.to_owned(), is_quoted: true });
        }
        let name = text.strip_prefix('<')?.strip_suffix('>')?;
        Some(Self { name: name.to_owned(), is_quoted: false })
    }

    /// Reads a name that is written out in `tokens`, or that they expand to.
    pub(crate) fn computed<'a>(
        tokens: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Option<Self>, Diagnostic> {
        if tokens.first().is_some_and(|first| first.kind == Kind::String || first.is("<")) {
            return Ok(Self::parse(&spell(tokens)));
        }
        Ok(Self::parse(&spell(&macros.expand(tokens)?)))
    }
}

/// An `#include` in a header that is not the system's.
#[derive(Debug)]
pub struct Inclusion<'a> {
    /// The directive.
    pub span: Span<'a>,
    /// Its operand.
    pub header: HeaderName,
    /// The file that it leads to; `None` if there is none, and it was skipped.
    pub found: Option<&'a Source>,
}

/// A folder of the search path.
#[derive(Clone, Debug)]
pub struct Folder {
    /// As it was given.
    pub path: PathBuf,
    /// With links followed, if it exists.
    pub real_path: PathBuf,
    /// Whether the system's packages install their headers here, side by side with the C library's.
    pub is_system: bool,
}

/// The folders that are searched, in order.
#[derive(Clone, Debug, Default)]
pub struct SearchPath {
    /// The folders of `-iquote`, `-I`, `-isystem`, the compiler and `-idirafter`.
    pub folders: Vec<Folder>,
    /// How many of them, at the start, serve `"name"` alone.
    quote_count: usize,
}

impl SearchPath {
    /// Orders the folders as GCC does.
    pub fn new(flags: &Flags, compiler: &Compiler) -> Self {
        let folder = |path: &PathBuf, is_compilers: bool| {
            let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
            let is_system = is_compilers || is_installation(&real_path);
            Folder { path: path.clone(), real_path, is_system }
        };
        let mut system: Vec<Folder> = Vec::new();
        system.extend(flags.system_folders.iter().map(|path| folder(path, false)));
        system.extend(compiler.folders.iter().map(|path| folder(path, true)));
        system.extend(flags.last_folders.iter().map(|path| folder(path, false)));

        let mut folders: Vec<_> =
            flags.quote_folders.iter().map(|path| folder(path, false)).collect();
        let quote_count = folders.len();
        let holds = |folders: &[Folder], wanted: &Folder| {
            folders.iter().any(|folder| folder.real_path == wanted.real_path)
        };
        // A folder is searched once, and `-I` does not move a system folder forward.
        for path in &flags.include_folders {
            let folder = folder(path, false);
            if !holds(&system, &folder) && !holds(&folders[quote_count..], &folder) {
                folders.push(folder);
            }
        }
        for folder in system {
            if !holds(&folders[quote_count..], &folder) {
                folders.push(folder);
            }
        }
        Self { folders, quote_count }
    }

    /// The file that `#include <name>` would read.
    pub fn locate(&self, name: &str) -> Option<PathBuf> {
        let candidates = self.folders.iter().map(|folder| folder.path.join(name));
        candidates.skip(self.quote_count).find(|path| path.is_file())
    }
}

/// Whether `folder` is some system's `usr/include`, as in a sysroot, or the part for one target.
pub fn is_installation(folder: &Path) -> bool {
    let is_for_target =
        folder.file_name().is_some_and(|name| name.to_string_lossy().contains("-linux-"));
    match folder.parent() {
        Some(parent) if is_for_target => parent.ends_with("usr/include"),
        _ => folder.ends_with("usr/include"),
    }
}

/// A file that an include leads to.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub source: &'a Source,
    /// Where an `#include_next` in it starts.
    pub next_folder: usize,
    /// Whether it belongs to the C library, the compiler or the OS.
    pub is_system: bool,
}

/// Where the search for an include starts.
#[derive(Clone, Copy)]
pub(crate) enum Start<'p> {
    /// For `"name"` in this folder, and then from the top.
    Beside(&'p Path),
    /// At this place in the search path, as `#include_next` does.
    At(usize),
}

/// Searches, and remembers every path that it tried.
pub(crate) struct Finder<'a> {
    arena: &'a Arena,
    language: Language,
    pub search_path: SearchPath,
    /// What the search path gave, by name and by the first folder searched.
    answers: FxHashMap<(String, usize), Option<Found<'a>>>,
    stand_ins: FxHashMap<String, &'a Source>,
    /// The files that were found.
    pub present: Vec<&'a Path>,
    /// The paths at which a new file would be included instead, outside the system's folders.
    pub absent: Vec<PathBuf>,
    /// Whether a header of the C++ or the C library was not read, so that names may be unknown.
    pub has_skipped_library: bool,
}

impl<'a> Finder<'a> {
    pub fn new(arena: &'a Arena, language: Language, search_path: SearchPath) -> Self {
        Self {
            arena,
            language,
            search_path,
            answers: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            present: Vec::new(),
            absent: Vec::new(),
            has_skipped_library: false,
        }
    }

    pub fn find(
        &mut self,
        header: &HeaderName,
        start: Start<'_>,
    ) -> Result<Option<Found<'a>>, Diagnostic> {
        let name = header.name.as_str();
        let first_folder = match start {
            Start::At(index) => index,
            Start::Beside(folder) if header.is_quoted || Path::new(name).is_absolute() => {
                let is_system = is_installation(folder);
                if let Some(source) = self.try_path(folder.join(name), is_system)? {
                    let is_system = is_system && standard::is_system_header(name);
                    return Ok(Some(Found { source, next_folder: 0, is_system }));
                }
                0
            }
            Start::Beside(_) => self.search_path.quote_count,
        };
        let key = (header.name.clone(), first_folder);
        if let Some(&answer) = self.answers.get(&key) {
            return Ok(answer);
        }
        let answer = match self.search(name, first_folder)? {
            Some(found) => Some(found),
            None => self.stand_in(name),
        };
        self.answers.insert(key, answer);
        Ok(answer)
    }

    fn search(&mut self, name: &str, first_folder: usize) -> Result<Option<Found<'a>>, Diagnostic> {
        for index in first_folder..self.search_path.folders.len() {
            let folder = &self.search_path.folders[index];
            let is_system = folder.is_system;
            if let Some(source) = self.try_path(folder.path.join(name), is_system)? {
                let is_system = is_system && standard::is_system_header(name);
                return Ok(Some(Found { source, next_folder: index + 1, is_system }));
            }
        }
        Ok(None)
    }

    fn try_path(
        &mut self,
        path: PathBuf,
        is_system: bool,
    ) -> Result<Option<&'a Source>, Diagnostic> {
        let source = self.arena.load(&path)?;
        match source {
            Some(source) => self.present.push(source.path()),
            None if is_system => {}
            None => self.absent.push(path),
        }
        Ok(source)
    }

    /// The built-in text for a standard header that is on no folder of the search path.
    fn stand_in(&mut self, name: &str) -> Option<Found<'a>> {
        let next_folder = self.search_path.folders.len();
        if let Some(&source) = self.stand_ins.get(name) {
            return Some(Found { source, next_folder, is_system: true });
        }
        let text = if let Some(text) = standard::compiler_header(name) {
            text.to_owned()
        } else if self.language == Language::Cxx
            && let Some(text) = standard::cxx_header(name)
        {
            self.has_skipped_library = true;
            text
        } else if standard::is_system_header(name) && self.search_path.locate("stdio.h").is_none() {
            self.has_skipped_library = true;
            standard::C_LIBRARY.to_owned()
        } else {
            return None;
        };
        let source = self.arena.add_source(Source::new(format!("<{name}>"), text));
        self.stand_ins.insert(name.to_owned(), source);
        Some(Found { source, next_folder, is_system: true })
    }
}
