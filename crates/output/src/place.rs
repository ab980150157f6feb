//! Works out what an output path leads to.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};

/// The kernel's own bound on a chain of links.
const MOST_LINKS: usize = 40;

pub(crate) enum Place {
    /// A regular file, or room for one, with links followed so that they stay links.
    File(PathBuf, Option<Metadata>),
    StandardOutput,
    /// A device, a pipe or an inherited descriptor, which must be written and never replaced.
    Stream,
}

pub(crate) fn locate(path: &Path) -> io::Result<Place> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
            .map(Path::new)
            .contains(&path.as_path())
        {
            return Ok(Place::StandardOutput);
        } else if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            return Ok(Place::Stream);
        }
        let metadata = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Place::File(path, None));
            }
            found => found?,
        };
        if metadata.is_file() {
            return Ok(Place::File(path, Some(metadata)));
        } else if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if !metadata.is_symlink() {
            return Ok(Place::Stream);
        }
        let link = fs::read_link(&path)?;
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The nearest folder above `path` that exists.
pub fn existing_ancestor(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."))
}

/// One spelling for the many that a path has, as far as that can be told without the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
