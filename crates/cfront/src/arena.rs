//! Owns the text and the types of the headers that are read, so that all else can borrow them.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use bumpalo::Bump;
use elsa::sync::{FrozenMap, FrozenVec};
use rocm_gen_parse::{Diagnostic, Source, Tree};
use thread_local::ThreadLocal;

/// The text of a file, or `None` if there is no such file.
type Loaded = Result<Option<Box<Source>>, Diagnostic>;

/// Storage that readings on several threads share. Each file is looked for once, and read once.
#[derive(Default)]
pub struct Arena {
    tree: Tree,
    sources: FrozenVec<Box<Source>>,
    /// What has come of each path that was tried.
    tried: FrozenMap<OsString, Box<OnceLock<Loaded>>>,
    values: ThreadLocal<Bump>,
}

impl Arena {
    /// One that takes its files from `tree`.
    pub fn new(tree: Tree) -> Self {
        Self { tree, ..Self::default() }
    }

    /// The text of a file that the user names.
    pub fn read(&self, path: &Path) -> Result<&Source, Diagnostic> {
        Ok(self.add_source(self.tree.read(path)?))
    }

    /// Keeps `source` for as long as the others.
    pub fn add_source(&self, source: Source) -> &Source {
        self.sources.push_get(Box::new(source))
    }

    /// The text of the file at `path`, or `None` if there is no such file.
    pub fn load(&self, path: &Path) -> Result<Option<&Source>, Diagnostic> {
        let place = self.tried.insert_with(path.into(), Box::default);
        let read = || Ok(self.tree.load(path)?.map(Box::new));
        match place.get_or_init(read) {
            Ok(source) => Ok(source.as_deref()),
            Err(error) => Err(error.clone()),
        }
    }

    /// The path of each file that has been loaded, in no particular order.
    pub fn loaded_files(&self) -> Vec<&Path> {
        let mut files = Vec::new();
        for path in self.tried.keys_cloned() {
            if let Some(Ok(Some(source))) = self.tried.get(&path).and_then(OnceLock::get) {
                files.push(source.path());
            }
        }
        files
    }

    /// Keeps a value that needs no dropping.
    pub fn keep<T>(&self, value: T) -> &mut T {
        self.values.get_or_default().alloc(value)
    }

    /// Keeps a copy of `values`.
    pub fn keep_slice<T: Copy>(&self, values: &[T]) -> &[T] {
        self.values.get_or_default().alloc_slice_copy(values)
    }

    /// Gives `text` the arena's lifetime.
    pub fn keep_text(&self, text: &str) -> &str {
        self.values.get_or_default().alloc_str(text)
    }
}
