//! What is kept in `.rocm-gen` beside the pairs. `docs/tensile.md` describes the formats.

pub(crate) mod extent;
pub(crate) mod index;
pub(crate) mod inventory;
pub(crate) mod journal;
pub(crate) mod lock;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::error::At;

/// The format version of every file here.
const VERSION: u64 = 1;

fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(".rocm-gen").join(name)
}

fn check_version(path: &Path, version: u64) -> Result<(), Error> {
    if version > VERSION { Err(Error::NewerState(path.to_owned(), version)) } else { Ok(()) }
}

/// Reads a JSON object that has a `version`; `None` if it is damaged.
fn parse_json<T: DeserializeOwned>(path: &Path, text: &[u8]) -> Result<Option<T>, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Ok(Versioned { version }) = serde_json::from_slice(text) else { return Ok(None) };
    check_version(path, version)?;
    Ok(serde_json::from_slice(text).ok())
}

/// Replaces a file in one step. The lock makes one fixed temporary name safe, so kills leave no
/// litter.
fn replace(path: &Path, pieces: &[&[u8]]) -> Result<(), Error> {
    let temporary = path.with_file_name("new");
    let write = |mut file: File| pieces.iter().try_for_each(|piece| file.write_all(piece));
    let outcome =
        File::create(&temporary).and_then(write).and_then(|()| fs::rename(&temporary, path));
    if outcome.is_err() {
        // On a full disk, the space is worth more than a second error.
        drop(fs::remove_file(&temporary));
    }
    outcome.at(path)
}
