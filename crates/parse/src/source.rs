//! Input files as text, and positions in them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fmt, io};

use bumpalo::Bump;
use thread_local::ThreadLocal;

use crate::limits::{FILE_SIZE, FOLDER_TEXT};
use crate::{Diagnostic, Shown, folder};

/// Lets a caller add a few lines to a file's bytes without moving them.
const SPARE_ROOM: usize = 2048;

/// Every file that has been read since [`list_reads`] began.
static READS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

/// Runs `work`, and lists the files that any thread reads meanwhile. No command can forget one.
pub fn list_reads<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    let reads = || READS.lock().unwrap_or_else(PoisonError::into_inner);
    *reads() = Some(Vec::new());
    let outcome = work();
    (outcome, reads().take().unwrap_or_default())
}

/// Decodes a stream that starts with a byte-order mark to UTF-8; any other passes unchanged.
pub fn decode(reader: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// Reads a whole file through [`decode`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error: io::Error| Diagnostic::unreadable(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    if let Some(reads) = &mut *READS.lock().unwrap_or_else(PoisonError::into_inner) {
        reads.push(path.to_owned());
    }
    let metadata = file.metadata().map_err(unreadable)?;
    text_bytes(path, file, if metadata.is_file() { metadata.len() } else { 0 })
}

fn text_bytes(path: &Path, file: impl Read, size: u64) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error: io::Error| Diagnostic::unreadable(path, &error);
    let too_large = || Diagnostic::error(FILE_SIZE.exceeded()).in_file(path);
    if size > FILE_SIZE.value as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + SPARE_ROOM);
    // Pipes and devices report no size, so the read is bounded too.
    decode(file).take(FILE_SIZE.value as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > FILE_SIZE.value {
        return Err(too_large());
    }
    match memchr::memchr(0, &bytes) {
        None => Ok(bytes),
        Some(offset) => {
            let line = memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1;
            Err(Diagnostic::not_text().at_line(path, line, b"", 0))
        }
    }
}

/// Fails if the files, which are to be in memory all at once, are too large together.
pub fn refuse_too_much_text(paths: &[PathBuf]) -> Result<(), Diagnostic> {
    let mut total = 0;
    for path in paths {
        // A file that is too large by itself gets its own error.
        total += path.metadata().map_or(0, |metadata| metadata.len()).min(FILE_SIZE.value as u64);
        if total > FOLDER_TEXT.value as u64 {
            return Err(Diagnostic::error(FOLDER_TEXT.exceeded()).in_file(path));
        }
    }
    Ok(())
}

/// The text of one input.
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    derived: ThreadLocal<Bump>,
}

/// Tells one [`Source`] from all others that are in memory with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(usize);

impl Source {
    /// Its identity.
    pub fn id(&self) -> SourceId {
        SourceId(std::ptr::from_ref(self).addr())
    }

    /// Wraps text that is already in memory; `path` names it in messages.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            derived: ThreadLocal::new(),
        }
    }

    /// Reads a file. A byte that is not UTF-8 becomes U+FFFD, which is harmless in a comment.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self::from_bytes(path, read_bytes(path)?))
    }

    /// The same for the contents that the file at `path` once had.
    pub(crate) fn decode(path: &Path, contents: &[u8]) -> Result<Self, Diagnostic> {
        Ok(Self::from_bytes(path, text_bytes(path, contents, contents.len() as u64)?))
    }

    fn from_bytes(path: &Path, mut bytes: Vec<u8>) -> Self {
        // To compilers and to YAML, a carriage return by itself ends a line too.
        let returns: Vec<usize> = memchr::memchr_iter(b'\r', &bytes).collect();
        for offset in returns {
            if bytes.get(offset + 1) != Some(&b'\n') {
                bytes[offset] = b'\n';
            }
        }
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self::new(path, text)
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether both were read from one file, by whatever paths.
    pub fn is_same_file(&self, other: &Self) -> bool {
        if self.path == other.path {
            return true;
        }
        // Comparing the text first spares most calls to the system.
        self.text == other.text && folder::real_path(&self.path) == folder::real_path(&other.path)
    }

    /// The line with this number, from 1, and its line break.
    pub fn line(&self, number: usize) -> &str {
        let starts = self.line_starts();
        let end = starts.get(number).map_or(self.text.len(), |&next| next as usize);
        &self.text[starts[number - 1] as usize..end]
    }

    /// The `len` bytes at offset `start`.
    pub fn span(&self, start: usize, len: usize) -> Span<'_> {
        Span { source: self, start: start as u32, len: len as u32 }
    }

    /// Gives text made from this source, such as a pasted token, the source's lifetime.
    pub fn keep(&self, text: &str) -> &str {
        self.derived.get_or_default().alloc_str(text)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|offset| offset as u32 + 1)).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

/// A stretch of a [`Source`]. It displays as `path:line`.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    /// The file that holds it.
    pub source: &'a Source,
    start: u32,
    len: u32,
}

impl<'a> Span<'a> {
    /// The line number, from 1.
    pub fn line(self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.start)
    }

    /// An error at this place.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self)
    }

    /// A warning at this place.
    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self)
    }

    /// Whether both start at one place.
    pub fn is_same_place(self, other: Span<'_>) -> bool {
        self.start == other.start && self.source.path == other.source.path
    }

    /// The text that it covers.
    pub fn text(self) -> &'a str {
        self.source
            .text
            .get(self.start as usize..(self.start + self.len) as usize)
            .unwrap_or_default()
    }

    /// How many bytes of its line come before it.
    pub fn column(self) -> usize {
        self.within_line().1.start
    }

    /// The text of the span's line, and the span's bytes within it.
    pub(crate) fn within_line(self) -> (&'a [u8], std::ops::Range<usize>) {
        let line = self.line();
        let column = (self.start - self.source.line_starts()[line - 1]) as usize;
        (self.source.line(line).as_bytes(), column..column + self.len as usize)
    }
}

impl fmt::Display for Span<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.source.path.shown(), self.line())
    }
}
