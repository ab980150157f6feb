//! Finds the file that an `#include` names, in the compiler's order, and records what it found.

use std::path::{Path, PathBuf};

use rocm_gen_parse::c::{Kind, Macros, Token, spell};
use rocm_gen_parse::{Diagnostic, Source};
use rustc_hash::FxHashMap;

use super::Arena;
use crate::word_lists::headers;
use crate::{Language, SearchPath, Toolchain, Triple, is_installation};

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
    /// The name of the directive.
    pub directive: Token<'a>,
    /// Its operand.
    pub header: HeaderName,
    /// The file that it leads to; `None` if there is none, and it was skipped.
    pub found: Option<&'a Source>,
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
    pub arena: &'a Arena,
    toolchain_is_asked: bool,
    triple: Triple,
    language: Language,
    search_path: SearchPath,
    /// What the search path gave, by name and by the first folder searched.
    answers: FxHashMap<(String, usize), Option<Found<'a>>>,
    stand_ins: FxHashMap<String, &'a Source>,
    /// The paths at which a new file would be included instead, outside the system's folders.
    pub absent: Vec<PathBuf>,
    /// Whether a header of the C++ or the C library was not read, so that names may be unknown.
    pub has_skipped_library: bool,
}

impl<'a> Finder<'a> {
    pub fn new(arena: &'a Arena, toolchain: &Toolchain) -> Self {
        Self {
            arena,
            toolchain_is_asked: toolchain.is_asked(),
            triple: toolchain.target.triple,
            language: toolchain.language(),
            search_path: toolchain.search_path.clone(),
            answers: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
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
                    let is_system = is_system && headers::is_system_header(name);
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

    /// Whether the compiler would find `name`, where the search here has ended in `found`.
    pub fn compiler_has(&self, name: &str, found: Option<Found<'a>>) -> bool {
        let stand_in = self.stand_ins.get(name).map(|source| source.id());
        if found.is_some_and(|found| Some(found.source.id()) != stand_in) {
            true
        } else if self.toolchain_is_asked {
            self.search_path.cxx_library.iter().any(|folder| folder.join(name).is_file())
        } else {
            found.is_some() && headers::is_shipped(name, self.triple)
        }
    }

    fn search(&mut self, name: &str, first_folder: usize) -> Result<Option<Found<'a>>, Diagnostic> {
        self.absent.extend(self.search_path.absent.iter().map(|folder| folder.join(name)));
        for index in first_folder..self.search_path.folders.len() {
            let folder = &self.search_path.folders[index];
            let is_system = folder.is_system;
            if let Some(source) = self.try_path(folder.path.join(name), is_system)? {
                let is_system = is_system && headers::is_system_header(name);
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
        if source.is_none() && !is_system {
            self.absent.push(path);
        }
        Ok(source)
    }

    /// The built-in text for a standard header that is on no folder of the search path.
    fn stand_in(&mut self, name: &str) -> Option<Found<'a>> {
        let next_folder = self.search_path.folders.len();
        if let Some(&source) = self.stand_ins.get(name) {
            return Some(Found { source, next_folder, is_system: true });
        }
        let text = if let Some(text) = headers::compiler_header(name) {
            text.to_owned()
        } else if self.language == Language::Cxx
            && let Some(text) = headers::cxx_header(name)
        {
            self.has_skipped_library = true;
            text
        } else if headers::is_system_header(name) && self.search_path.locate("stdio.h").is_none() {
            self.has_skipped_library = true;
            headers::C_LIBRARY.to_owned()
        } else {
            return None;
        };
        let source = self.arena.add_source(Source::new(format!("<{name}>"), text));
        self.stand_ins.insert(name.to_owned(), source);
        Some(Found { source, next_folder, is_system: true })
    }
}
