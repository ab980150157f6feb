//! The index that version 1 kept for each pair.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use rocm_gen_output::if_present;
use rocm_gen_parse::{Diagnostic, folder};
use serde::Deserialize;

use crate::error::At;
use crate::format::contents::Contents;
use crate::format::pair::{Both, Pair};
use crate::format::scan::length_of;
use crate::state::files;

/// A kernel in an index or a journal.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Entry {
    pub key: NameDigest,
    pub extents: Both<Extent>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub(super) struct NameDigest {
    pub low: u64,
    pub high: u64,
}

/// The line of a kernel that has its name.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct NameLine {
    pub offset: u64,
    pub digest: u64,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Extent {
    pub offset: Option<u64>,
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Fingerprint {
    pub length: u64,
    pub digest: u64,
    #[serde(rename = "landmark")]
    pub name_line: NameLine,
}

/// An index is a heading and then slots, each of twelve little-endian words.
const ROW_WORDS: usize = 12;

pub(super) fn index_path(pair: &Pair) -> PathBuf {
    files::path(&pair.folder, &format!("{}.index", pair.stem))
}

pub(super) fn read_index(pair: &Pair) -> Result<Vec<Entry>, Diagnostic> {
    let path = index_path(pair);
    let bytes = if_present(fs::read(&path)).at(&path)?.unwrap_or_default();
    let words: Vec<u64> =
        bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect();
    let mut entries = Vec::new();
    for row in words.chunks_exact(ROW_WORDS).skip(1) {
        let extent = |words: &[u64]| Extent {
            offset: Some(words[0]),
            fingerprint: Fingerprint {
                length: words[1],
                digest: words[2],
                name_line: NameLine { offset: words[3], digest: words[4] },
            },
        };
        if row[1] != 0 {
            let extents = Both { source: extent(&row[2..]), header: extent(&row[7..]) };
            entries.push(Entry { key: NameDigest { low: row[0], high: row[1] }, extents });
        }
    }
    Ok(entries)
}

/// Adds the kernels of a journal to the index, which is read here as a plain list.
pub(crate) fn keep_journal_entries(
    pair: &Pair,
    entries: &serde_json::Value,
) -> Result<(), Diagnostic> {
    let path = index_path(pair);
    let entries = Vec::<Entry>::deserialize(entries).map_err(std::io::Error::other).at(&path)?;
    let mut words = if length_of(&path)? > 0 { Vec::new() } else { vec![0; ROW_WORDS] };
    for Entry { key, extents } in entries {
        words.extend([key.low, key.high]);
        for Extent { offset, fingerprint } in [extents.source, extents.header] {
            words.extend([offset.unwrap_or(u64::MAX), fingerprint.length, fingerprint.digest]);
            words.extend([fingerprint.name_line.offset, fingerprint.name_line.digest]);
        }
    }
    let bytes: Vec<u8> = words.into_iter().flat_map(u64::to_le_bytes).collect();
    let mut file = OpenOptions::new().append(true).create(true).open(&path).at(&path)?;
    file.write_all(&bytes).at(&path)
}

pub(super) fn indexed_pairs(folder: &Path) -> Result<Vec<Pair>, Diagnostic> {
    let state = files::folder(folder);
    if !state.try_exists().at(&state)? {
        return Ok(Vec::new());
    }
    let indexes = folder::files(&state, &["index"])?;
    Ok(indexes.iter().map(|index| Pair::new(folder, &folder::stem(index))).collect())
}

/// Removes the index of each pair that is gone or has been written anew. One that stays is harmless.
pub(crate) fn remove_needless_indexes(folder: &Path) {
    for pair in indexed_pairs(folder).unwrap_or_default() {
        let contents = Contents::read(pair.clone());
        if contents
            .is_ok_and(|contents| contents.is_sealed() || !contents.either(|scan| scan.length > 0))
        {
            drop(fs::remove_file(index_path(&pair)));
        }
    }
}
