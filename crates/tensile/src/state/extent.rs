//! Where our texts lie in a pair, and how to find them again after another program has changed it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use memchr::{memchr, memmem, memrchr};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::index::Entry;
use crate::error::{At, if_present};
use crate::pair::{TAIL_LENGTH, Tail};
use crate::{Error, Pair};

/// Enough of a text to recognise it, and to search for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub length: u64,
    pub digest: u64,
    /// Where the text's most telling line starts in it, and that line's digest.
    pub landmark: [u64; 2],
}

impl Fingerprint {
    /// The landmark is the first line with the kernel's `name`, or with its start, or else the
    /// longest.
    pub fn of(text: &[u8], name: &[u8], name_start: &[u8]) -> Self {
        let longest_line =
            || text.split_inclusive(|&byte| byte == b'\n').max_by_key(|line| line.len());
        let within = memmem::find(text, name).or_else(|| memmem::find(text, name_start));
        let within = within
            .or_else(|| longest_line().map(|line| line.as_ptr().addr() - text.as_ptr().addr()))
            .unwrap_or(0);
        let start = memrchr(b'\n', &text[..within]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &text[within..]).map_or(text.len(), |length| within + length);
        Self {
            length: text.len() as u64,
            digest: XxHash3_64::oneshot(text),
            landmark: [start as u64, line_digest(&text[start..end])],
        }
    }
}

/// Blind to line ends, so that a text is still noticed after they have been converted.
fn line_digest(line: &[u8]) -> u64 {
    XxHash3_64::oneshot(line.trim_ascii_end())
}

/// A text, and its offset in the file if it is there.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub offset: Option<u64>,
    pub fingerprint: Fingerprint,
}

/// One file of a pair, open for reading. A missing file reads as an empty one.
pub(crate) struct PairFile {
    path: PathBuf,
    file: Option<File>,
    pub length: u64,
}

impl PairFile {
    pub fn open(path: PathBuf) -> Result<Self, Error> {
        let file = if_present(File::open(&path)).at(&path)?;
        let length = file
            .as_ref()
            .map_or(Ok(0), |file| file.metadata().map(|metadata| metadata.len()))
            .at(&path)?;
        Ok(Self { path, file, length })
    }

    /// Up to `length` bytes from `offset`.
    pub fn read(&mut self, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; length.min(self.length.saturating_sub(offset)) as usize];
        if let Some(file) = self.file.as_mut().filter(|_| !bytes.is_empty()) {
            file.seek(SeekFrom::Start(offset))
                .and_then(|_| file.read_exact(&mut bytes))
                .at(&self.path)?;
        }
        Ok(bytes)
    }

    /// The bytes before `end`.
    pub fn tail(&mut self, end: u64) -> Result<Tail, Error> {
        let start = end.saturating_sub(TAIL_LENGTH as u64);
        Ok(Tail { end, last: self.read(start, end - start)? })
    }

    fn holds(&mut self, offset: u64, fingerprint: &Fingerprint) -> Result<bool, Error> {
        Ok(XxHash3_64::oneshot(&self.read(offset, fingerprint.length)?) == fingerprint.digest)
    }

    /// The offsets of the lines that have one of the digests in `wanted`.
    fn find_lines(&mut self, wanted: &mut FxHashMap<u64, Vec<u64>>) -> io::Result<()> {
        let Some(file) = self.file.as_mut().filter(|_| !wanted.is_empty()) else { return Ok(()) };
        file.rewind()?;
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let (mut line, mut offset) = (Vec::new(), 0);
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some(offsets) = wanted.get_mut(&line_digest(&line)) {
                offsets.push(offset);
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(())
    }
}

/// Both files of a pair.
pub(crate) struct PairFiles(pub [PairFile; 2]);

impl PairFiles {
    pub fn open(pair: &Pair) -> Result<Self, Error> {
        let [source, header] = pair.paths().map(PairFile::open);
        Ok(Self([source?, header?]))
    }

    pub fn tails(&mut self) -> Result<[Tail; 2], Error> {
        let [source, header] = self.0.each_mut().map(|file| file.tail(file.length));
        Ok([source?, header?])
    }

    pub fn marks(&mut self) -> Result<[[u64; 2]; 2], Error> {
        Ok(self.tails()?.map(|tail| tail.mark()))
    }

    /// Whether each file still has the bytes with which it once ended.
    pub fn bear(&mut self, marks: [[u64; 2]; 2]) -> Result<bool, Error> {
        self.0
            .iter_mut()
            .zip(marks)
            .try_fold(true, |all, (file, mark)| Ok(all && file.tail(mark[0])?.mark() == mark))
    }

    /// Whether both of a kernel's texts are where `entry` says.
    pub fn hold(&mut self, entry: &Entry) -> Result<bool, Error> {
        self.0.iter_mut().zip(&entry.extents).try_fold(true, |all, (file, extent)| {
            match extent.offset {
                Some(offset) if all => file.holds(offset, &extent.fingerprint),
                _ => Ok(false),
            }
        })
    }
}

/// Brings the offsets up to date, and drops the entries of which nothing is left.
///
/// Returns how many kernels have become damaged: cut short, changed, or gone from one file only.
pub(crate) fn relocate(entries: &mut Vec<Entry>, files: &mut PairFiles) -> Result<usize, Error> {
    let was_whole: Vec<_> = entries
        .iter()
        .map(|entry| entry.extents.iter().all(|extent| extent.offset.is_some()))
        .collect();
    let mut has_trace = vec![false; entries.len()];
    for (side, file) in files.0.iter_mut().enumerate() {
        let mut moved = Vec::new();
        for (index, Entry { extents, .. }) in entries.iter().enumerate() {
            let Extent { offset, fingerprint } = &extents[side];
            if !offset.map_or(Ok(false), |offset| file.holds(offset, fingerprint))? {
                moved.push(index);
            }
        }
        let mut lines = moved
            .iter()
            .map(|&index| (entries[index].extents[side].fingerprint.landmark[1], Vec::new()))
            .collect();
        file.find_lines(&mut lines).at(&file.path)?;
        // Texts mostly move together, so in the file's order the last shift is the best first
        // guess.
        moved.sort_by_key(|&index| entries[index].extents[side].offset);
        let mut shift = 0;
        for index in moved {
            let Extent { offset, fingerprint } = &mut entries[index].extents[side];
            let [landmark_offset, landmark] = fingerprint.landmark;
            let old = offset.take().unwrap_or(0);
            has_trace[index] |= fingerprint.length > 0 && !lines[&landmark].is_empty();
            let starts =
                lines[&landmark].iter().filter_map(|line| line.checked_sub(landmark_offset));
            for start in std::iter::once(old.wrapping_add(shift)).chain(starts) {
                if file.holds(start, fingerprint)? {
                    (*offset, shift) = (Some(start), start.wrapping_sub(old));
                    break;
                }
            }
        }
    }
    let is_there = |extent: &Extent| extent.offset.is_some() && extent.fingerprint.length > 0;
    let is_damaged = |(index, entry): &(usize, &Entry)| {
        let is_whole = entry.extents.iter().all(|extent| extent.offset.is_some());
        was_whole[*index] && !is_whole && (has_trace[*index] || entry.extents.iter().any(is_there))
    };
    let damaged = entries.iter().enumerate().filter(is_damaged).count();
    entries.retain(|entry| entry.extents.iter().any(is_there));
    Ok(damaged)
}
