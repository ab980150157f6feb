//! Where input files come from: the disk, or a git revision of it.

use std::path::{Path, PathBuf};

use crate::git::{Commit, Stored};
use crate::{Diagnostic, Source, folder};

/// The files as they are now, which is the default, or as they were at a revision.
#[derive(Default)]
pub struct Tree {
    past: Option<Past>,
}

struct Past {
    revision: String,
    commit: Commit,
}

impl Tree {
    /// The files at `revision` of the repository that holds `path`.
    pub fn at_revision(revision: &str, path: &Path) -> Result<Self, Diagnostic> {
        let path = folder::real_path(path);
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
        let commit = Commit::open(revision, folder)?;
        Ok(Self { past: Some(Past { revision: revision.to_owned(), commit }) })
    }

    /// Reads a file that the user names. A revision has to have it, or it would be compared with itself.
    pub fn read(&self, path: &Path) -> Result<Source, Diagnostic> {
        let Some(Past { revision, commit }) = &self.past else { return Source::read(path) };
        let error = match commit.find(path)? {
            Stored::File(bytes) => return Source::decode(path, &bytes),
            Stored::Absent => Diagnostic::error(format!("revision `{revision}` has no such file")),
            Stored::Untracked => Diagnostic::error(format!(
                "git does not track it, so revision `{revision}` has no such file"
            )),
        };
        Err(error.in_file(path))
    }

    /// As [`folder::files`].
    pub fn files(&self, place: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
        let Some(Past { revision, commit }) = &self.past else {
            return folder::files(place, extensions);
        };
        let Some(names) = commit.file_names(place)? else {
            return Err(Diagnostic::error(format!("revision `{revision}` has no such folder"))
                .in_file(place));
        };
        let mut files: Vec<PathBuf> = names.iter().map(|name| place.join(name)).collect();
        files.retain(|path| !folder::is_hidden(path) && folder::has_extension(path, extensions));
        Ok(files)
    }

    /// Whether there is a folder at `path`.
    pub fn is_folder(&self, path: &Path) -> Result<bool, Diagnostic> {
        match &self.past {
            Some(past) => Ok(past.commit.file_names(path)?.is_some()),
            None => Ok(path.is_dir()),
        }
    }

    /// Whether `path` is taken from the disk, though this is a revision.
    pub fn is_untracked(&self, path: &Path) -> bool {
        self.past
            .as_ref()
            .is_some_and(|past| matches!(past.commit.find(path), Ok(Stored::Untracked)))
    }

    /// Whether git tracks `path` now, and the revision lacks it.
    pub fn is_newer(&self, path: &Path) -> bool {
        self.past.as_ref().is_some_and(|past| matches!(past.commit.find(path), Ok(Stored::Absent)))
    }

    /// Reads a file if there is one. What git does not track, such as a generated header, is on disk.
    pub fn load(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        let stored = match &self.past {
            Some(past) => past.commit.find(path)?,
            None => Stored::Untracked,
        };
        match stored {
            Stored::File(bytes) => Source::decode(path, &bytes).map(Some),
            Stored::Untracked if path.is_file() => Source::read(path).map(Some),
            Stored::Untracked | Stored::Absent => Ok(None),
        }
    }
}
