//! Reads the markers of one file, and passes over the kernels' texts between them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use rocm_gen_output::if_present;
use rocm_gen_parse::Diagnostic;
use rustc_hash::FxBuildHasher;

use crate::error::At;
use crate::format::marker::{self, Marker, PREFIX, Roster, Writer, closes};
use crate::format::pair::{Both, Pair, Side};
use crate::version1;

/// A header is read whole. In a source, the markers lie far apart.
const BUFFER_SIZES: Both<usize> = Both { source: 4 << 10, header: 64 << 10 };

/// The bytes that one of Tensile's kernels has in a header, by which room is made for them all.
const USUAL_DECLARATION: u64 = 900;
const MOST_RESERVED: u64 = 100_000;
const MOST_RESERVED_BYTES: u64 = 1 << 20;

/// A kernel's text in one file.
pub(crate) struct Marked {
    pub writer: Writer,
    pub digest: u64,
    pub text: Range<u64>,
}

impl Marked {
    /// The digest of the text that is there now.
    pub fn digest_in(&self, path: &Path, name: &str) -> Result<u64, Diagnostic> {
        Ok(marker::digest(name, &read_range(path, self.text.clone())?))
    }
}

/// What one file holds. A missing file is an empty one.
#[derive(Default)]
pub(crate) struct Scan {
    pub kernels: IndexMap<Box<str>, Marked, FxBuildHasher>,
    pub roster: Roster,
    pub length: u64,
    /// Where the first line stands that rocm-gen has written, if there is one.
    pub first_marker: Option<u64>,
    /// Each stretch of lines, besides the preamble, that belongs to no marked kernel.
    pub other_text: Vec<Range<u64>>,
    /// Whether a line shows that such text has kernels of version 1.
    pub is_of_version_1: bool,
    /// Why the markers do not add up, if they do not.
    pub damage: Option<Diagnostic>,
}

impl Scan {
    pub fn read(pair: &Pair, side: Side) -> Result<Self, Diagnostic> {
        Self::read_with(pair, side, |_, _| {})
    }

    /// Also hands on each line of other text, with its offset.
    pub fn read_with(
        pair: &Pair,
        side: Side,
        on_other_line: impl FnMut(u64, &[u8]),
    ) -> Result<Self, Diagnostic> {
        let path = pair.path(side);
        let Some(file) = if_present(File::open(&path)).at(&path)? else {
            return Ok(Self::default());
        };
        let mut scan = Self { length: file.metadata().at(&path)?.len(), ..Self::default() };
        if side == Side::Header {
            scan.kernels.reserve((scan.length / USUAL_DECLARATION).min(MOST_RESERVED) as usize);
        }
        let reader = BufReader::with_capacity(BUFFER_SIZES[side], file);
        let scanner =
            Scanner { path: &path, lines: Lines { reader, offset: 0 }, end_line: Vec::new(), scan };
        scanner.run(&pair.preamble(side), on_other_line).at(&path)
    }
}

struct Lines {
    reader: BufReader<File>,
    offset: u64,
}

impl Lines {
    /// Replaces `line` by the next. False at the end of the file.
    fn read(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        self.offset += self.reader.read_until(b'\n', line)? as u64;
        Ok(!line.is_empty())
    }

    fn go_to(&mut self, offset: u64) -> io::Result<()> {
        self.reader.seek_relative(offset as i64 - self.offset as i64)?;
        self.offset = offset;
        Ok(())
    }
}

struct Scanner<'s> {
    path: &'s Path,
    lines: Lines,
    /// Room for the line after each kernel.
    end_line: Vec<u8>,
    scan: Scan,
}

impl Scanner<'_> {
    fn run(
        mut self,
        preamble: &str,
        mut on_other_line: impl FnMut(u64, &[u8]),
    ) -> io::Result<Scan> {
        let mut line = Vec::new();
        let mut is_in_other_text = false;
        loop {
            let offset = self.lines.offset;
            if !self.lines.read(&mut line)? {
                return Ok(self.scan);
            }
            let text = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
            if version1::is_its_line(text) {
                self.scan.is_of_version_1 = true;
            } else if text.starts_with(PREFIX.as_bytes()) {
                self.scan.first_marker.get_or_insert(offset);
                is_in_other_text = false;
                self.take_marker(text, offset)?;
            } else if offset == 0 && text.contains(&0) {
                self.note_damage(offset, "the file is binary or UTF-16".to_owned())?;
            } else if !text.is_empty() && !is_line_of(preamble, text) {
                match self.scan.other_text.last_mut() {
                    Some(stretch) if is_in_other_text => stretch.end = self.lines.offset,
                    _ => self.scan.other_text.push(offset..self.lines.offset),
                }
                is_in_other_text = true;
                on_other_line(offset, &line);
            }
        }
    }

    fn take_marker(&mut self, line: &[u8], offset: u64) -> io::Result<()> {
        match Marker::parse(line) {
            Some(Marker::Begin { writer, name, length, digest }) => {
                let start = self.lines.offset;
                // Past a kernel with no end, each search for one could read the rest of the file.
                let end = match self.scan.damage {
                    None => self.skip_text(line, length)?,
                    Some(_) => None,
                };
                if end.is_none() {
                    self.note_damage(offset, format!("`{name}` is cut short"))?;
                    self.lines.go_to(start)?;
                }
                self.scan.roster.add(writer, name);
                let marked = Marked { writer, digest, text: start..end.unwrap_or(start) };
                if self.scan.kernels.insert(name.into(), marked).is_some() {
                    self.note_damage(offset, format!("`{name}` is there twice"))?;
                }
            }
            Some(Marker::Banner | Marker::Seal { .. }) => {}
            Some(Marker::End { .. }) => {
                self.note_damage(offset, "a kernel ends here that has no start".to_owned())?;
            }
            None => self.note_damage(offset, "this line is cut short or changed".to_owned())?,
        }
        Ok(())
    }

    /// Moves past the line that closes the text, and returns where the text ends.
    fn skip_text(&mut self, begin: &[u8], length: u64) -> io::Result<Option<u64>> {
        let start = self.lines.offset;
        let line = &mut self.end_line;
        let expected = start.saturating_add(length).min(self.scan.length);
        self.lines.go_to(expected)?;
        if self.lines.read(line)? && closes(begin, line) {
            return Ok(Some(expected));
        }
        // The text has been edited, or its line ends converted.
        self.lines.go_to(start)?;
        loop {
            let offset = self.lines.offset;
            if !self.lines.read(line)? {
                return Ok(None);
            }
            if closes(begin, line) {
                return Ok(Some(offset));
            }
        }
    }

    fn note_damage(&mut self, offset: u64, cause: String) -> io::Result<()> {
        if self.scan.damage.is_none() {
            let error = Diagnostic::error(format!("the pair is damaged: {cause}"));
            self.scan.damage = Some(error.at_line(self.path, line_at(self.path, offset)?, b"", 0));
        }
        Ok(())
    }
}

fn is_line_of(preamble: &str, line: &[u8]) -> bool {
    line.starts_with(b"#") && preamble.lines().any(|own| own.as_bytes() == line)
}

/// The number of the line in which `offset` lies.
pub(crate) fn line_at(path: &Path, offset: u64) -> io::Result<usize> {
    let mut reader = BufReader::new(File::open(path)?.take(offset));
    let mut line = 1;
    loop {
        let bytes = reader.fill_buf()?;
        let length = bytes.len();
        if length == 0 {
            return Ok(line);
        }
        line += memchr::memchr_iter(b'\n', bytes).count();
        reader.consume(length);
    }
}

/// `message`, with the line of `path` in which `offset` lies.
pub(crate) fn error_at(path: &Path, offset: u64, message: String) -> Diagnostic {
    let located = || -> Result<Diagnostic, Diagnostic> {
        let start = read_range(path, offset..offset + 200)?;
        let text = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        Ok(Diagnostic::error(message).at_line(path, line_at(path, offset).at(path)?, text, 0))
    };
    located().unwrap_or_else(|unreadable| unreadable)
}

/// As much of `range` as the file has.
pub(crate) fn read_range(path: &Path, range: Range<u64>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    if let Some(mut file) = if_present(File::open(path)).at(path)? {
        file.seek(SeekFrom::Start(range.start)).at(path)?;
        let length = range.end - range.start;
        bytes.reserve(length.min(MOST_RESERVED_BYTES) as usize);
        file.take(length).read_to_end(&mut bytes).at(path)?;
    }
    Ok(bytes)
}

/// A missing file has the length 0.
pub(crate) fn length_of(path: &Path) -> Result<u64, Diagnostic> {
    Ok(if_present(path.metadata()).at(path)?.map_or(0, |metadata| metadata.len()))
}

/// Whether text that is added to the file would go on with its last line.
pub(crate) fn lacks_line_break(path: &Path, length: u64) -> Result<bool, Diagnostic> {
    Ok(length > 0 && read_range(path, length - 1..length)? != b"\n")
}
