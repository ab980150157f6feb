//! Makes an append to two files and an index one step, whenever the process is killed.
//!
//! The journal holds all that is about to be written. Then come the source, the header and the
//! index, and the journal is removed. Whoever finds one completes the append if it had begun.
//! Completing never has to guess which text is ours to cut, as undoing would.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::VERSION;
use super::extent::{PairFile, PairFiles};
use super::index::{Entry, Index};
use crate::error::{At, if_present};
use crate::kernel::check_stem;
use crate::pair::{Tail, has_banner};
use crate::{Error, Kernel, Pair};

/// A kill ends a write between two pages, and every page size is a multiple of this.
const PAGE: u64 = 4096;
/// Another program's text may, by chance, go on as ours would have for this many bytes.
const COINCIDENCE: u64 = 64;

/// More than the banner and line breaks around one kernel.
const FRAMING: usize = 64;

/// The first line of the journal; the two texts follow it.
#[derive(Serialize, Deserialize)]
struct Heading {
    version: u64,
    stem: String,
    offsets: [u64; 2],
    lengths: [usize; 2],
    entries: Vec<Entry>,
}

/// One append, as it is put together and carried out.
pub(crate) struct Journal {
    pair: Pair,
    offsets: [u64; 2],
    texts: [Vec<u8>; 2],
    tails: [Tail; 2],
    entries: Vec<Entry>,
}

fn path(folder: &Path) -> PathBuf {
    super::path(folder, "journal")
}

impl Journal {
    pub fn begin(pair: &Pair, files: &mut PairFiles) -> Result<Self, Error> {
        let tails = files.tails()?;
        let offsets = tails.each_ref().map(|tail| tail.end);
        let mut journal = Self {
            pair: pair.clone(),
            offsets,
            texts: Default::default(),
            tails,
            entries: Vec::new(),
        };
        for (side, preamble) in
            pair.preambles().iter().enumerate().filter(|&(side, _)| offsets[side] == 0)
        {
            journal.push(side, preamble.as_bytes());
        }
        Ok(journal)
    }

    /// Makes room for `kernels`, so that a large call does not copy its text again and again.
    pub fn reserve(&mut self, kernels: &[Kernel]) {
        for (side, text) in self.texts.iter_mut().enumerate() {
            text.reserve(kernels.iter().map(|kernel| kernel.texts[side].len() + FRAMING).sum());
        }
    }

    fn push(&mut self, side: usize, bytes: &[u8]) {
        self.texts[side].extend(bytes);
        self.tails[side].advance(bytes);
    }

    /// Adds those of the kernel's texts that `entry` has no offset for, and returns it completed.
    pub fn add(&mut self, kernel: &Kernel, mut entry: Entry) -> Entry {
        for (side, extent) in
            entry.extents.iter_mut().enumerate().filter(|(_, extent)| extent.offset.is_none())
        {
            // On lines of its own, the text can be found again wherever it is moved.
            self.push(side, self.tails[side].missing_break());
            let pieces = self.tails[side].framed(kernel.label.kind, &kernel.texts[side]);
            extent.offset = Some(self.tails[side].text_offset(pieces));
            pieces.into_iter().for_each(|piece| self.push(side, piece));
            self.push(side, self.tails[side].missing_break());
        }
        self.entries.push(entry);
        entry
    }

    /// Carries the append out, or leaves both files as they were.
    pub fn commit(self) -> Result<(), Error> {
        if self.entries.is_empty() && self.texts.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let paths = self.pair.paths();
        let existed = paths.each_ref().map(|path| path.symlink_metadata().is_ok());
        self.save()?;
        let outcome = (0..2)
            .try_for_each(|side| append(&paths[side], &self.texts[side]))
            .and_then(|()| self.update_index());
        if outcome.is_err() {
            // Header first: a kill in between then leaves what a kill while writing would.
            for side in [1, 0] {
                self.roll_back(side, &paths[side], existed[side])?;
            }
        }
        self.discard().and(outcome)
    }

    fn save(&self) -> Result<(), Error> {
        let heading = Heading {
            version: VERSION,
            stem: self.pair.stem.clone(),
            offsets: self.offsets,
            lengths: self.texts.each_ref().map(Vec::len),
            entries: self.entries.clone(),
        };
        let heading = serde_json::to_vec(&heading).expect("the heading is plain data");
        super::replace(&path(&self.pair.folder), &[&heading, b"\n", &self.texts[0], &self.texts[1]])
            // The user's concern is the pair, not the journal.
            .map_err(|error| match error {
                Error::Io(_, cause) => Error::Io(self.pair.paths()[0].clone(), cause),
                other => other,
            })
    }

    fn discard(&self) -> Result<(), Error> {
        let path = path(&self.pair.folder);
        fs::remove_file(&path).at(&path)
    }

    fn update_index(&self) -> Result<(), Error> {
        Index::open(&self.pair)?.insert(&self.entries, PairFiles::open(&self.pair)?.marks()?)
    }

    fn roll_back(&self, side: usize, path: &Path, existed: bool) -> Result<(), Error> {
        match self.progress(side)? {
            Progress { is_at_end: true, .. } if !existed => {
                if_present(fs::remove_file(path)).map(drop).at(path)
            }
            // An append-mode handle cannot truncate on Windows.
            Progress { is_at_end: true, written: 1.. } => OpenOptions::new()
                .write(true)
                .open(path)
                .and_then(|file| file.set_len(self.offsets[side]))
                .at(path),
            _ => Ok(()),
        }
    }

    fn progress(&self, side: usize) -> Result<Progress, Error> {
        let (offset, text) = (self.offsets[side], &self.texts[side]);
        let mut file = PairFile::open(self.pair.paths()[side].clone())?;
        let found = file.read(offset, text.len() as u64)?;
        let common =
            found.iter().zip(text).take_while(|(found, ours)| found == ours).count() as u64;
        let is_at_end = offset + common == file.length;
        if is_at_end || common == text.len() as u64 {
            return Ok(Progress { written: common as usize, is_at_end });
        }
        // Another program's text follows, or this was never ours: kernels often start alike. It is
        // ours if it ends where a kill would have ended it, and has our banner or fills a page.
        let past_page = (offset + common) % PAGE;
        let torn = &text[..common.saturating_sub(past_page) as usize];
        let is_ours = if has_banner(torn) {
            past_page < COINCIDENCE
        } else {
            past_page == 0 && common >= PAGE
        };
        Ok(Progress { written: if is_ours { torn.len() } else { 0 }, is_at_end })
    }

    /// Writes what one file still lacks.
    fn complete(&mut self, side: usize) -> Result<(), Error> {
        let path = &self.pair.paths()[side];
        let Progress { mut written, is_at_end } = self.progress(side)?;
        if written < self.texts[side].len() && !is_at_end {
            // Another program has written since, so our text starts again after all of that.
            let old_offset = self.offsets[side];
            cut_out(path, old_offset, written as u64).at(path)?;
            self.offsets[side] = PairFile::open(path.clone())?.length;
            let offsets =
                self.entries.iter_mut().filter_map(|entry| entry.extents[side].offset.as_mut());
            offsets
                .filter(|offset| **offset >= old_offset)
                .for_each(|offset| *offset = *offset - old_offset + self.offsets[side]);
            self.save()?;
            written = 0;
        }
        append(path, &self.texts[side][written..])
    }
}

/// How much of a journal's text is in its file.
struct Progress {
    written: usize,
    /// Whether the file ends right after that.
    is_at_end: bool,
}

/// Completes or forgets the append whose journal lies in `folder`, if one does.
pub(super) fn recover(folder: &Path) -> Result<(), Error> {
    let path = path(folder);
    let Some(bytes) = if_present(fs::read(&path)).at(&path)? else { return Ok(()) };
    let (heading, texts) = bytes.split_at(memchr::memchr(b'\n', &bytes).map_or(0, |end| end + 1));
    let is_whole = |heading: &Heading| {
        heading.lengths[0].checked_add(heading.lengths[1]) == Some(texts.len())
            && check_stem("pair", &heading.stem).is_ok()
    };
    // Only a power loss damages a journal, and the next append notices what that did to the pair.
    if let Some(Heading { stem, offsets, lengths, entries, .. }) =
        super::parse_json(&path, heading)?.filter(is_whole)
    {
        let (source, header) = texts.split_at(lengths[0]);
        let texts = [source.to_vec(), header.to_vec()];
        let mut journal = Journal {
            pair: Pair::new(folder, &stem),
            offsets,
            texts,
            tails: Default::default(),
            entries,
        };
        let source = journal.progress(0)?;
        let has_begun = source.written > 0 || journal.texts[0].is_empty();
        if has_begun {
            (0..2).try_for_each(|side| journal.complete(side))?;
        }
        // If another program moved our text, the entries let a later search find it.
        if has_begun || !source.is_at_end {
            journal.update_index()?;
        }
    }
    fs::remove_file(&path).at(&path)
}

/// Opens the file after the lock is taken and closes it before, which is what NFS needs to show
/// each writer the true end.
fn append(path: &Path, text: &[u8]) -> Result<(), Error> {
    let write = |mut file: File| {
        let expected = file.metadata()?.len() + text.len() as u64;
        file.write_all(text)?;
        // NFS writes lazily, and reports a full disk only on closing, where Rust does not look.
        if file.metadata()?.len() < expected {
            Err(io::ErrorKind::WriteZero.into())
        } else {
            Ok(())
        }
    };
    OpenOptions::new().read(true).append(true).create(true).open(path).and_then(write).at(path)
}

/// Removes `length` bytes at `offset`, in one step.
fn cut_out(path: &Path, offset: u64, length: u64) -> io::Result<()> {
    if length == 0 {
        return Ok(());
    }
    let path = path.canonicalize()?;
    let mut old = File::open(&path)?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    io::copy(&mut Read::by_ref(&mut old).take(offset), &mut new)?;
    old.seek(SeekFrom::Start(offset + length))?;
    io::copy(&mut old, &mut new)?;
    new.as_file().set_permissions(old.metadata()?.permissions())?;
    drop(old);
    Ok(new.persist(path).map(drop)?)
}
