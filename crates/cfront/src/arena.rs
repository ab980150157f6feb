//! Owns the text and the types of the headers that are read, so that all else can borrow them.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;

use bumpalo::Bump;
use elsa::FrozenVec;
use rocm_gen_parse::{Diagnostic, Source};
use rustc_hash::FxHashMap;

/// Storage for one or more readings. Each file is looked for once, and read once.
#[derive(Default)]
pub struct Arena {
    sources: FrozenVec<Box<Source>>,
    /// For each path that was tried, its place in `sources` if it is a file.
    tried: RefCell<FxHashMap<OsString, Option<usize>>>,
    values: Bump,
}

impl Arena {
    /// Keeps `source` for as long as the others.
    pub fn add_source(&self, source: Source) -> &Source {
        self.sources.push_get(Box::new(source))
    }

    /// The text of the file at `path`, or `None` if there is no such file.
    pub(crate) fn load(&self, path: &Path) -> Result<Option<&Source>, Diagnostic> {
        if let Some(&known) = self.tried.borrow().get(path.as_os_str()) {
            return Ok(known.map(|index| &self.sources[index]));
        }
        let mut index = None;
        if path.is_file() {
            index = Some(self.sources.len());
            self.add_source(Source::read(path)?);
        }
        self.tried.borrow_mut().insert(path.into(), index);
        Ok(index.map(|index| &self.sources[index]))
    }

    /// Keeps a value that needs no dropping.
    pub fn keep<T>(&self, value: T) -> &T {
        self.values.alloc(value)
    }

    /// Keeps a copy of `values`.
    pub fn keep_slice<T: Copy>(&self, values: &[T]) -> &[T] {
        self.values.alloc_slice_copy(values)
    }

    /// Gives `text` the arena's lifetime.
    pub fn keep_text(&self, text: &str) -> &str {
        self.values.alloc_str(text)
    }
}
