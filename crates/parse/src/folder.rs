//! The files of a folder, in an order that does not depend on the file system, and their paths.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::Diagnostic;

/// The kernel's own bound on a chain of links.
pub const MOST_LINKS: usize = 40;

/// The files directly in `folder` that have one of `extensions`, in code-point order.
///
/// Links to files count. Dot files do not, since editors and archivers leave them behind.
pub fn files(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    let unreadable = |error| Diagnostic::unreadable(folder, &error);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let path = entry.path();
        let kind = entry.file_type().map_err(unreadable)?;
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        if !is_folder && !is_hidden(&path) && has_extension(&path, extensions) {
            files.push(path);
        }
    }
    files.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
    Ok(files)
}

/// Whether the file's name starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the file's name ends in one of `extensions`, which have no dot.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// The file's name without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file's name without its folder.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The one spelling of `path`, with every link followed, even where the file does not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    follow(path, MOST_LINKS)
}

fn follow(path: &Path, links_left: usize) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.to_owned();
    };
    if last == Component::CurDir {
        return path.to_owned();
    }
    let mut real = follow(parent, links_left);
    if last == Component::ParentDir {
        real.pop();
        return real;
    }
    match fs::read_link(real.join(last)) {
        Ok(target) if links_left > 0 => follow(&real.join(target), links_left - 1),
        _ => real.join(last),
    }
}

/// Whether two paths with one file name lead to one place, where there need be no file yet.
pub fn is_same_path(first: &Path, second: &Path) -> bool {
    first.file_name() == second.file_name() && real_path(first) == real_path(second)
}
