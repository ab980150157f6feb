//! Makes an append to two files one step, whenever the process is killed.
//!
//! The journal holds all that is about to be written. Then come the source and the header, and the
//! journal is removed. Whoever finds one completes the append if it had begun. Completing never has
//! to guess which text is ours to cut, as undoing would.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rocm_gen_output::if_present;
use rocm_gen_output::{Uninterrupted, detach_from_hard_links, while_in_use};
use rocm_gen_parse::{Diagnostic, Shown};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::files::{self, BUFFER_SIZE, JOURNAL, VERSION};
use crate::error::At;
use crate::format::marker::PREFIX;
use crate::format::pair::{Both, Pair, Side};
use crate::format::scan::{lacks_line_break, length_of, line_at, read_range};
use crate::kernel::check_stem;
use crate::version1;

/// A kill ends a write between two pages, and every page size is a multiple of this.
const PAGE: u64 = 4096;

/// The first line of the journal. The source's text follows it, and then the header's.
#[derive(Serialize, Deserialize)]
struct Heading {
    version: u64,
    stem: String,
    /// Where the texts go.
    offsets: Both<u64>,
    lengths: Both<u64>,
    /// A digest of the page before each offset, to notice a file that has been written anew.
    before: Option<Both<u64>>,
    /// Only a journal of version 1 lists its kernels.
    #[serde(skip_serializing_if = "Option::is_none")]
    entries: Option<serde_json::Value>,
}

struct Journal {
    pair: Pair,
    heading: Heading,
    /// Where the texts start in the journal.
    start: u64,
}

/// What a file has where the journal's text belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// It ends after this many bytes of the text.
    EndsAfter(u64),
    Whole,
    /// Another program's text, and none of ours.
    Overtaken,
    /// Another program has written it anew, or after a part of our text whose markers show that.
    Changed,
    /// Text that may be a part of ours, and then another program's.
    Doubtful {
        common: u64,
    },
}

/// Adds to both files what `fill` writes for each, or leaves them as they were.
pub(crate) fn append(
    pair: &Pair,
    offsets: Both<u64>,
    lengths: Both<u64>,
    mut fill: impl FnMut(Side, &mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let _uninterrupted = Uninterrupted::begin();
    let existed = Both::try_from_fn(|side| {
        let path = pair.path(side);
        if_present(path.symlink_metadata()).at(&path).map(|found| found.is_some())
    })?;
    let before = Both::try_from_fn(|side| digest_before(&pair.path(side), offsets[side]))?;
    let stem = pair.stem.clone();
    let heading =
        Heading { version: VERSION, stem, offsets, lengths, before: Some(before), entries: None };
    let mut journal = Journal { pair: pair.clone(), heading, start: 0 };
    journal.save(|output| {
        fill(Side::Source, output)?;
        fill(Side::Header, output)
    })?;

    let outcome =
        journal.write_rest(Side::Source, 0).and_then(|()| journal.write_rest(Side::Header, 0));
    if outcome.is_err() {
        // Header first: a kill in between then leaves what a kill while writing would.
        for side in [Side::Header, Side::Source] {
            journal.roll_back(side, existed[side])?;
        }
    }
    discard(&pair.folder).and(outcome)
}

/// Completes or forgets the append whose journal lies in `folder`, if one does.
pub(super) fn recover(folder: &Path) -> Result<(), Diagnostic> {
    if !path(folder).try_exists().at(&path(folder))? {
        return Ok(());
    }
    // Only a power loss damages a journal, and the markers show what that did to the pair.
    if let Some(mut journal) = Journal::read(folder)? {
        journal.complete()?;
    }
    discard(folder)
}

fn discard(folder: &Path) -> Result<(), Diagnostic> {
    let path = path(folder);
    if_present(while_in_use(|| fs::remove_file(&path))).at(&path)?;
    Ok(())
}

fn path(folder: &Path) -> PathBuf {
    files::path(folder, JOURNAL)
}

fn digest_before(path: &Path, offset: u64) -> Result<u64, Diagnostic> {
    Ok(XxHash3_64::oneshot(&read_range(path, offset.saturating_sub(PAGE)..offset)?))
}

impl Journal {
    fn read(folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let path = path(folder);
        let mut line = Vec::new();
        BufReader::new(File::open(&path).at(&path)?).read_until(b'\n', &mut line).at(&path)?;
        files::version(&path, &line)?;
        let Ok(heading) = serde_json::from_slice::<Heading>(&line) else { return Ok(None) };
        let start = line.len() as u64;
        let end =
            start.saturating_add(heading.lengths.source).saturating_add(heading.lengths.header);
        if end != length_of(&path)? || check_stem("pair", &heading.stem).is_err() {
            return Ok(None);
        }
        Ok(Some(Self { pair: Pair::new(folder, &heading.stem), heading, start }))
    }

    fn save(
        &mut self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let line = serde_json::to_string(&self.heading).expect("the heading is plain data") + "\n";
        self.start = line.len() as u64;
        let saved = files::replace(&path(&self.pair.folder), |output| {
            output.write_all(line.as_bytes())?;
            fill(output)
        });
        // The user's concern is the pair, not the journal.
        saved.at(&self.pair.path(Side::Source))
    }

    /// The text for one file, without its first `skipped` bytes.
    fn text(&self, side: Side, skipped: u64) -> io::Result<BufReader<io::Take<File>>> {
        let lengths = self.heading.lengths;
        let start = if side == Side::Header { self.start + lengths.source } else { self.start };
        let mut file = File::open(path(&self.pair.folder))?;
        file.seek(SeekFrom::Start(start + skipped))?;
        Ok(BufReader::with_capacity(BUFFER_SIZE, file.take(lengths[side] - skipped)))
    }

    /// Opens the file after the lock is taken and closes it before, which is what NFS needs to show
    /// each writer the true end.
    fn write_rest(&self, side: Side, written: u64) -> Result<(), Diagnostic> {
        let path = self.pair.path(side);
        let mut file = open_to_append(&path)?;
        let old_length = file.metadata().at(&path)?.len();
        let count = io::copy(&mut self.text(side, written).at(&path)?, &mut file).at(&path)?;
        // NFS writes lazily, and reports a full disk only on closing, where Rust does not look.
        if file.metadata().at(&path)?.len() < old_length + count {
            return Err(io::ErrorKind::WriteZero.into()).at(&path);
        }
        Ok(())
    }

    fn roll_back(&self, side: Side, existed: bool) -> Result<(), Diagnostic> {
        let path = self.pair.path(side);
        let (offset, length) = (self.heading.offsets[side], length_of(&path)?);
        if length != offset + self.common_length(side).at(&path)? {
            return Ok(());
        }
        if !existed {
            if_present(fs::remove_file(&path)).at(&path)?;
        } else if length > offset {
            // An append-mode handle cannot truncate on Windows.
            OpenOptions::new().write(true).open(&path).at(&path)?.set_len(offset).at(&path)?;
        }
        Ok(())
    }

    /// How many bytes of the text the file has at their place.
    fn common_length(&self, side: Side) -> io::Result<u64> {
        let Some(mut file) = if_present(File::open(self.pair.path(side)))? else { return Ok(0) };
        file.seek(SeekFrom::Start(self.heading.offsets[side]))?;
        let mut found = BufReader::with_capacity(BUFFER_SIZE, file);
        let mut ours = self.text(side, 0)?;
        let mut common = 0;
        loop {
            let pairs = found.fill_buf()?.iter().zip(ours.fill_buf()?);
            let count = pairs.take_while(|(found, ours)| found == ours).count();
            if count == 0 {
                return Ok(common);
            }
            found.consume(count);
            ours.consume(count);
            common += count as u64;
        }
    }

    fn progress(&self, side: Side) -> Result<Progress, Diagnostic> {
        let path = self.pair.path(side);
        let (offset, length) = (self.heading.offsets[side], length_of(&path)?);
        if length < offset {
            return Ok(Progress::Changed);
        }
        if let Some(before) = self.heading.before
            && before[side] != digest_before(&path, offset)?
        {
            return Ok(Progress::Changed);
        }
        let common = self.common_length(side).at(&path)?;
        // Any program's text may start with a line break and a comment.
        let is_telling = common > PREFIX.len() as u64;
        let may_be_torn = (offset + common) / PAGE > offset / PAGE;
        Ok(if common == self.heading.lengths[side] {
            Progress::Whole
        } else if offset + common == length {
            Progress::EndsAfter(common)
        } else if is_telling && self.heading.version > 1 {
            Progress::Changed
        } else if is_telling || may_be_torn {
            Progress::Doubtful { common }
        } else {
            Progress::Overtaken
        })
    }

    fn complete(&mut self) -> Result<(), Diagnostic> {
        let progress = Both::try_from_fn(|side| self.progress(side))?;
        for side in Side::BOTH {
            if let Progress::Doubtful { common } = progress[side] {
                return Err(self.doubt(side, common)?);
            }
        }
        if let Some(entries) = &self.heading.entries {
            version1::keep_journal_entries(&self.pair, entries)?;
        }
        match progress.source {
            Progress::EndsAfter(written @ 1..) => self.write_rest(Side::Source, written)?,
            Progress::Whole => {}
            _ => return Ok(()),
        }
        match progress.header {
            Progress::EndsAfter(written) => self.write_rest(Side::Header, written),
            Progress::Overtaken => {
                self.move_to_end_of_header()?;
                self.write_rest(Side::Header, 0)
            }
            _ => Ok(()),
        }
    }

    /// Saves the journal anew, with the header's text to go after all that is there now.
    fn move_to_end_of_header(&mut self) -> Result<(), Diagnostic> {
        let header = self.pair.path(Side::Header);
        if lacks_line_break(&header, length_of(&header)?)? {
            open_to_append(&header)?.write_all(b"\n").at(&header)?;
        }
        let offset = length_of(&header)?;
        self.heading.offsets.header = offset;
        if let Some(before) = &mut self.heading.before {
            before.header = digest_before(&header, offset)?;
        }
        let texts = Both::try_from_fn(|side| self.text(side, 0).at(&header))?;
        self.save(|output| io::copy(&mut texts.source.chain(texts.header), output).map(drop))
    }

    fn doubt(&self, side: Side, common: u64) -> Result<Diagnostic, Diagnostic> {
        let file = self.pair.path(side);
        let offset = self.heading.offsets[side];
        let last_line = line_at(&file, offset + common).at(&file)?;
        let message = format!(
            "an append was killed here, and another program has written since; the text up to line \
             {last_line} may be either's"
        );
        let error =
            Diagnostic::error(message).at_line(&file, line_at(&file, offset).at(&file)?, b"", 0);
        let journal = path(&self.pair.folder);
        let error = error
            .help(format!("remove any kernel that is cut short, and then {}", journal.shown()));
        Ok(error.help("or remove the pair, and write it anew"))
    }
}

fn open_to_append(path: &Path) -> Result<File, Diagnostic> {
    detach_from_hard_links(path).at(path)?;
    while_in_use(|| OpenOptions::new().read(true).append(true).create(true).open(path)).at(path)
}
