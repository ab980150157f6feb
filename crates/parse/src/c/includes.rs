//! Finds and loads the files that a header includes.

use std::path::{Path, PathBuf};

use elsa::FrozenVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::host::is_standard_header;
use super::{Kind, Macros, Token, spell};
use crate::{Diagnostic, Source, Span};

/// Owns every text that a preprocessor reads, so that its tokens can borrow from them.
#[derive(Default)]
pub struct Headers(FrozenVec<Box<Source>>);

impl Headers {
    /// Keeps `source` for as long as the others.
    pub fn add(&self, source: Source) -> &Source {
        self.0.push_get(Box::new(source))
    }
}

/// An include that was skipped because no such file exists.
#[derive(Debug)]
pub struct MissingInclude<'a> {
    /// The name between the quotes or angle brackets.
    pub name: String,
    /// The directive.
    pub span: Span<'a>,
}

/// The operand of an `#include`.
pub(super) struct HeaderName {
    pub name: String,
    is_quoted: bool,
}

impl HeaderName {
    /// Reads `"name"` or `<name>`.
    pub fn parse(text: &str) -> Option<Self> {
        let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = quoted.or_else(|| text.strip_prefix('<')?.strip_suffix('>'))?;
        Some(Self { name: name.to_owned(), is_quoted: quoted.is_some() })
    }

    /// Reads a name that is written out in `tokens`, or that they expand to.
    pub fn computed<'a>(
        tokens: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Option<Self>, Diagnostic> {
        if tokens.first().is_some_and(|first| first.kind == Kind::String || first.is("<")) {
            return Ok(Self::parse(&spell(tokens)));
        }
        Ok(Self::parse(&spell(&macros.expand(tokens)?)))
    }
}

pub(super) enum Found {
    Standard,
    /// The path, and how many of the search folders an `#include_next` in it passes over.
    File(PathBuf, usize),
    Missing(Vec<PathBuf>),
}

/// The search path, and the files loaded through it.
pub(super) struct Includes<'a> {
    headers: &'a Headers,
    folders: &'a [PathBuf],
    by_spelling: FxHashMap<PathBuf, &'a Source>,
    /// One source for each real file, which `#pragma once` relies on.
    by_identity: FxHashMap<PathBuf, &'a Source>,
    once: FxHashSet<*const Source>,
}

impl<'a> Includes<'a> {
    pub fn new(headers: &'a Headers, folders: &'a [PathBuf], main: &'a Source) -> Self {
        let by_identity = FxHashMap::from_iter([(identity(main.path()), main)]);
        Self {
            headers,
            folders,
            by_spelling: FxHashMap::default(),
            by_identity,
            once: FxHashSet::default(),
        }
    }

    /// Looks beside `includer` if that is given, then in the search folders from `first_folder`.
    pub fn find(
        &self,
        header: &HeaderName,
        includer: Option<&Source>,
        first_folder: usize,
    ) -> Found {
        let beside =
            includer.filter(|_| header.is_quoted).and_then(|source| source.path().parent());
        if is_standard_header(&header.name) {
            // A library may have a "string.h" of its own, unless it lives among the system's.
            let own = beside.filter(|folder| !folder.join("stdio.h").exists());
            let own = own.map(|folder| folder.join(&header.name)).filter(|path| path.is_file());
            return own.map_or(Found::Standard, |path| Found::File(path, 0));
        }
        let searched = self.folders.iter().zip(1..).skip(first_folder);
        let folders = beside.map(|folder| (folder, 0)).into_iter();
        let mut tried = Vec::new();
        for (folder, next) in folders.chain(searched.map(|(folder, next)| (folder.as_path(), next)))
        {
            let path = folder.join(&header.name);
            if self.by_spelling.contains_key(&path) || path.is_file() {
                return Found::File(path, next);
            }
            tried.push(path);
        }
        if Path::new(&header.name).is_absolute() && Path::new(&header.name).is_file() {
            return Found::File(header.name.clone().into(), 0);
        }
        Found::Missing(tried)
    }

    /// The text at `path`, or `None` if it has said `#pragma once`.
    pub fn load(&mut self, path: PathBuf) -> Result<Option<&'a Source>, Diagnostic> {
        let source = match self.by_spelling.get(&path) {
            Some(&source) => source,
            None => {
                let identity = identity(&path);
                let source = match self.by_identity.get(&identity) {
                    Some(&source) => source,
                    None => self.headers.add(Source::read(&path)?),
                };
                self.by_identity.insert(identity, source);
                self.by_spelling.insert(path, source);
                source
            }
        };
        Ok(Some(source).filter(|&source| !self.once.contains(&std::ptr::from_ref(source))))
    }

    pub fn mark_once(&mut self, source: &'a Source) {
        self.once.insert(source);
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.by_spelling.keys().map(PathBuf::as_path)
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
