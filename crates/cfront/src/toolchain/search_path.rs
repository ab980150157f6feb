//! The folders that an `#include` searches.

use std::path::{Path, PathBuf};

use rocm_gen_parse::folder;

/// Which flag names a folder. They are searched in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// `-iquote`, for `"name"` alone.
    Quoted,
    /// `-I`.
    Angled,
    /// `-isystem`.
    System,
    /// `-idirafter`, which comes after the compiler's own folders.
    Last,
}

impl Search {
    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::Quoted => "-iquote",
            Self::Angled => "-I",
            Self::System => "-isystem",
            Self::Last => "-idirafter",
        }
    }
}

/// A folder that a flag names.
#[derive(Clone, Debug)]
pub struct UserFolder {
    pub(super) search: Search,
    pub(super) path: PathBuf,
}

/// A folder of the search path.
#[derive(Clone, Debug)]
pub struct Folder {
    /// As it was given.
    pub path: PathBuf,
    /// With links followed.
    pub real_path: PathBuf,
    /// Whether the system's packages install their headers here, side by side with the C library's.
    pub is_system: bool,
}

impl Folder {
    fn new(path: &Path, is_compilers: bool) -> Self {
        let real_path = folder::real_path(path);
        let is_system = is_compilers || is_installation(&real_path);
        Self { path: path.to_owned(), real_path, is_system }
    }

    fn is_among(&self, folders: &[Self]) -> bool {
        folders.iter().any(|other| other.real_path == self.real_path)
    }
}

/// The folders that are searched, in order.
#[derive(Clone, Debug, Default)]
pub struct SearchPath {
    /// The user's and the compiler's.
    pub folders: Vec<Folder>,
    /// How many of them, at the start, serve `"name"` alone.
    pub(crate) quote_count: usize,
    /// The user's folders that the compiler has left out, as they do not exist yet.
    pub(crate) absent: Vec<PathBuf>,
    /// The folders of the C++ library, whose headers are not read.
    pub(crate) cxx_library: Vec<PathBuf>,
}

impl SearchPath {
    /// Orders the user's folders and the compiler's as GCC does.
    pub(super) fn ordered(users: &[UserFolder], compilers: &[PathBuf]) -> Self {
        let named_by = |search: Search| {
            let named = users.iter().filter(move |folder| folder.search == search);
            named.map(|folder| Folder::new(&folder.path, false))
        };
        let mut system: Vec<Folder> = named_by(Search::System).collect();
        system.extend(compilers.iter().map(|path| Folder::new(path, true)));
        system.extend(named_by(Search::Last));

        let mut folders: Vec<Folder> = named_by(Search::Quoted).collect();
        let quote_count = folders.len();
        // A folder is searched once, and `-I` does not move a system folder forward.
        let angled = named_by(Search::Angled).filter(|folder| !folder.is_among(&system));
        for folder in angled.chain(system.iter().cloned()) {
            if !folder.is_among(&folders[quote_count..]) {
                folders.push(folder);
            }
        }
        Self { folders, quote_count, ..Self::default() }
    }

    /// Takes the two lists that a compiler has printed, and spells the user's folders as given.
    pub(super) fn listed(quoted: &[PathBuf], angled: &[PathBuf], users: &[UserFolder]) -> Self {
        let users: Vec<Folder> =
            users.iter().map(|folder| Folder::new(&folder.path, false)).collect();
        let (mut folders, mut cxx_library) = (Vec::new(), Vec::new());
        for path in quoted.iter().chain(angled) {
            let listed = Folder::new(path, true);
            let given = users.iter().find(|folder| folder.real_path == listed.real_path);
            // The C++ library is not read, and nor are Clang's wrappers of it.
            let is_cxx_library = path.iter().any(|part| part == "c++" || part == "cuda_wrappers");
            match given {
                Some(given) => folders.push(given.clone()),
                None if is_cxx_library => cxx_library.push(listed.path),
                None => folders.push(listed),
            }
        }
        let absent = users.into_iter().filter(|folder| !folder.is_among(&folders));
        let absent = absent.map(|folder| folder.path).collect();
        Self { quote_count: quoted.len().min(folders.len()), folders, absent, cxx_library }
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
