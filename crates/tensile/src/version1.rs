//! Folders of release 0.1.0 (state version 1), which wrote no markers and kept an index instead.
//!
//! Their kernels are recognised line by line, which holds wherever the text has moved and whatever
//! its line ends. The first merge writes markers, and ends the need for all this.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, OpenOptions};
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rocm_gen_output::if_present;
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, folder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use twox_hash::{XxHash3_64, XxHash3_128};

use crate::error::{At, DISCARD_HELP};
use crate::format::contents::{Contents, Presence};
use crate::format::pair::{Both, Pair, Side};
use crate::format::scan::{Scan, line_at, read_range};
use crate::state::files;

fn line_digest(line: &[u8]) -> u64 {
    XxHash3_64::oneshot(line.trim_ascii_end())
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

/// A kernel in an index or a journal.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry {
    key: NameDigest,
    extents: Both<Extent>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct NameDigest {
    low: u64,
    high: u64,
}

/// The line of a kernel that has its name.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct NameLine {
    offset: u64,
    digest: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Extent {
    offset: Option<u64>,
    fingerprint: Fingerprint,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fingerprint {
    length: u64,
    digest: u64,
    #[serde(rename = "landmark")]
    name_line: NameLine,
}

/// An index is a heading and then slots, each of twelve little-endian words.
const ROW_WORDS: usize = 12;

fn index_path(pair: &Pair) -> PathBuf {
    files::path(&pair.folder, &format!("{}.index", pair.stem))
}

fn read_index(pair: &Pair) -> Result<Vec<Entry>, Diagnostic> {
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
pub(crate) fn extend_index(pair: &Pair, entries: &[Entry]) -> Result<(), Diagnostic> {
    let path = index_path(pair);
    let mut words = if path.exists() { Vec::new() } else { vec![0; ROW_WORDS] };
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

fn indexed_pairs(folder: &Path) -> Vec<Pair> {
    let indexes = folder::files(&files::folder(folder), &["index"]).unwrap_or_default();
    indexes.iter().map(|index| Pair::new(folder, &folder::stem(index))).collect()
}

/// Removes the index of each pair that is gone or has been written anew. One that stays is harmless.
pub(crate) fn remove_needless_indexes(folder: &Path) {
    for pair in indexed_pairs(folder) {
        let contents = Contents::read(pair.clone());
        if contents
            .is_ok_and(|contents| contents.is_sealed() || !contents.either(|scan| scan.length > 0))
        {
            drop(fs::remove_file(index_path(&pair)));
        }
    }
}

/// For an append: the text of a pair in which 0.1.0 has left kernels.
pub(crate) struct UnmarkedKernels {
    lines: Both<FxHashSet<u64>>,
    /// The entries of the index that the source still bears out.
    indexed: FxHashMap<NameDigest, Entry>,
}

impl UnmarkedKernels {
    pub fn read(contents: &Contents) -> Result<Option<Self>, Diagnostic> {
        let pair = &contents.pair;
        let has_banner = contents.either(|scan| scan.has_unmarked_kernels);
        if !has_banner && (contents.is_sealed() || !index_path(pair).exists()) {
            return Ok(None);
        }
        let mut lines: Both<FxHashSet<u64>> = Both::default();
        for side in Side::BOTH {
            Scan::read_with(pair, side, |_, line| {
                lines[side].insert(line_digest(line));
            })?;
        }
        let mut indexed = FxHashMap::default();
        for entry in read_index(pair)? {
            let Extent { offset, fingerprint } = entry.extents.source;
            let start = offset.unwrap_or_default().min(contents.kernels_of(Side::Source).length);
            let in_place = start..start.saturating_add(fingerprint.length);
            if lines.source.contains(&fingerprint.name_line.digest)
                || XxHash3_64::oneshot(&read_range(&pair.path(Side::Source), in_place)?)
                    == fingerprint.digest
            {
                indexed.insert(entry.key, entry);
            }
        }
        Ok(if has_banner || !indexed.is_empty() { Some(Self { lines, indexed }) } else { None })
    }

    pub fn presence(&self, name: &str, texts: &Both<Vec<u8>>) -> Presence {
        let digest = XxHash3_128::oneshot(name.as_bytes());
        if let Some(entry) =
            self.indexed.get(&NameDigest { low: digest as u64, high: (digest >> 64) as u64 | 1 })
        {
            let is_same =
                |side| XxHash3_64::oneshot(&texts[side]) == entry.extents[side].fingerprint.digest;
            let has_header = !self.lines.header.is_empty() || texts.header.trim_ascii().is_empty();
            let is_whole = is_same(Side::Source) && is_same(Side::Header) && has_header;
            return if is_whole { Presence::Same } else { Presence::Different };
        }
        let (mut found, mut missing, mut is_named) = (0, 0, false);
        for side in Side::BOTH {
            for line in lines_of(&texts[side]) {
                if self.lines[side].contains(&line_digest(line)) {
                    found += 1;
                    let mut words =
                        line.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
                    is_named |= words.any(|word| word == name.as_bytes());
                } else if !line.trim_ascii().starts_with(b"#") {
                    missing += 1;
                }
            }
        }
        // With an index, only a line with the name shows a kernel that the index has missed.
        match (missing, self.indexed.is_empty()) {
            (0, _) if is_named => Presence::Same,
            (0, true) if found > 0 => Presence::Same,
            (_, true) if is_named => Presence::Different,
            _ => Presence::Absent,
        }
    }
}

/// The length and digest of a file as the last merge of 0.1.0 wrote it.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct AsMerged {
    length: u64,
    digest: u64,
}

impl AsMerged {
    fn is_start_of(self, path: &Path) -> io::Result<bool> {
        let Some(file) = if_present(File::open(path))? else { return Ok(false) };
        let mut start = file.take(self.length);
        let (mut hasher, mut buffer) = (XxHash3_64::new(), vec![0; 1 << 16]);
        while let count @ 1.. = start.read(&mut buffer)? {
            hasher.write(&buffer[..count]);
        }
        Ok(hasher.finish() == self.digest)
    }
}

/// For a merge: the lines that 0.1.0 may have appended, and that the input has not shown so far.
#[derive(Default)]
pub(crate) struct UnmarkedLines {
    pending: FxHashSet<u64>,
    by_stem: BTreeMap<String, Vec<Line>>,
}

struct Line {
    side: Side,
    offset: u64,
    digest: u64,
}

impl UnmarkedLines {
    pub fn read(
        folder: &Path,
        as_merged: &BTreeMap<String, Both<AsMerged>>,
    ) -> Result<Self, Diagnostic> {
        let mut stems: BTreeSet<String> = as_merged.keys().cloned().collect();
        for pair in indexed_pairs(folder).into_iter().chain(Pair::shared_in(folder)?) {
            stems.insert(pair.stem);
        }
        let mut unmarked = Self::default();
        for stem in stems {
            let contents = Contents::read(Pair::new(folder, &stem))?;
            let has_banner = contents.either(|scan| scan.has_unmarked_kernels);
            if !has_banner && UnmarkedKernels::read(&contents)?.is_none() {
                continue;
            }
            let mut lines = Vec::new();
            for side in Side::BOTH {
                let path = contents.pair.path(side);
                let mut merged_length = 0;
                if let Some(merged) = as_merged.get(&stem)
                    && merged[side].is_start_of(&path).at(&path)?
                {
                    merged_length = merged[side].length;
                }
                Scan::read_with(&contents.pair, side, |offset, line| {
                    if offset >= merged_length {
                        lines.push(Line { side, offset, digest: line_digest(line) });
                    }
                })?;
            }
            unmarked.pending.extend(lines.iter().map(|line| line.digest));
            unmarked.by_stem.insert(stem, lines);
        }
        Ok(unmarked)
    }

    pub fn account_for(&mut self, texts: &Both<Vec<u8>>) {
        if !self.pending.is_empty() {
            for line in lines_of(&texts.source).chain(lines_of(&texts.header)) {
                self.pending.remove(&line_digest(line));
            }
        }
    }

    /// Whether 0.1.0 wrote the pair, so that what it holds is checked by [`Self::refuse_to_drop`].
    pub fn covers(&self, pair: &Pair) -> bool {
        self.by_stem.contains_key(&pair.stem)
    }

    pub fn refuse_to_drop(&self, pair: &Pair) -> Result<(), Diagnostic> {
        let lines = self.by_stem.get(&pair.stem).map_or(&[][..], Vec::as_slice);
        let lacking: Vec<&Line> =
            lines.iter().filter(|line| self.pending.contains(&line.digest)).collect();
        let Some(first) = lacking.first() else { return Ok(()) };
        let path = pair.path(first.side);
        let start = read_range(&path, first.offset..first.offset + 200)?;
        let text = lines_of(&start).next().unwrap_or_default();
        let message = format!(
            "the input lacks {} that rocm-gen 0.1.0 may have appended to this pair",
            counted(lacking.len(), "line")
        );
        let error = Diagnostic::error(message).at_line(
            &path,
            line_at(&path, first.offset).at(&path)?,
            text,
            0,
        );
        Err(error.help(format!("add those kernels to the input, or {DISCARD_HELP} to drop them")))
    }
}
