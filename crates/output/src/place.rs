//! Works out what an output path leads to.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use rocm_gen_parse::folder::{MOST_LINKS, real_path};

const STANDARD_OUTPUT: [&str; 4] = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];

pub(crate) enum Place {
    /// A regular file, or room for one, with links followed so that they stay links.
    File {
        destination: PathBuf,
        old: Option<Metadata>,
    },
    StandardOutput,
    /// A device, a pipe or an inherited descriptor, which must be written and never replaced.
    Stream,
}

pub(crate) fn locate(path: &Path) -> io::Result<Place> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if STANDARD_OUTPUT.iter().any(|name| path == Path::new(name)) {
            return Ok(Place::StandardOutput);
        }
        let is_null_device = cfg!(windows) && path.as_os_str().eq_ignore_ascii_case("nul");
        if is_null_device || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
            return Ok(Place::Stream);
        }
        let metadata = match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Place::File { destination: path, old: None });
            }
            found => found?,
        };
        if metadata.is_file() {
            return Ok(Place::File { destination: path, old: Some(metadata) });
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

/// [`real_path`] for many files in few folders.
#[derive(Debug, Default)]
pub(crate) struct RealFolders(HashMap<PathBuf, PathBuf>);

impl RealFolders {
    /// The real path of `destination`, which is no link itself.
    pub fn real_path(&mut self, destination: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (destination.parent(), destination.file_name()) else {
            return real_path(destination);
        };
        self.0.entry(folder.to_owned()).or_insert_with(|| real_path(folder)).join(name)
    }
}
