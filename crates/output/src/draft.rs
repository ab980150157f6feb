//! One output file, compared with the old one while it is written.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rocm_gen_parse::Diagnostic;

use crate::commit::{Finished, Outcome, Stream};
use crate::place::Place;
use crate::temporary::Temporary;
use crate::{Mode, unwritable};

/// Small pieces are gathered up to this size, which saves system calls.
const BUFFER_SIZE: usize = 16 << 10;

/// An output file in the making. Nothing reaches the disk until it differs from the old file.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    destination: PathBuf,
    /// The folder in which the new content waits.
    staging: PathBuf,
    old: Option<Metadata>,
    /// Whether the old file has text that the new one does not start with.
    drops_text: bool,
    mode: Mode,
    state: State,
    /// The old file while comparing, then the temporary one; `None` while resting.
    handle: Option<File>,
    buffer: Vec<u8>,
}

#[derive(Debug)]
enum State {
    /// So far, the content is this many bytes of the old file.
    Matching(u64),
    Staging(Temporary),
    Stale(&'static str),
    Streaming(Stream),
}

impl Draft {
    pub(crate) fn new(path: &Path, place: Place, staging: PathBuf, mode: Mode) -> Self {
        let is_standard_output = matches!(place, Place::StandardOutput);
        let mut draft = Self {
            path: path.to_owned(),
            destination: path.to_owned(),
            staging,
            old: None,
            drops_text: false,
            mode,
            state: State::Matching(0),
            handle: None,
            buffer: Vec::new(),
        };
        match place {
            Place::File { destination, old } => {
                draft.destination = destination;
                draft.old = old;
            }
            _ if mode == Mode::Check => {
                draft.state = State::Stale("it is a stream, which has no text to compare")
            }
            _ => draft.state = State::Streaming(Stream { is_standard_output, content: Vec::new() }),
        }
        draft
    }

    /// Appends to the content.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        if self.buffer.len() + bytes.len() > BUFFER_SIZE {
            self.flush()?;
        }
        if bytes.len() > BUFFER_SIZE {
            return self.pass_on(bytes).map_err(|error| unwritable(&self.path, &error));
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    /// Gives up the file handle and the buffer until the next write, for runs with many files.
    pub fn rest(&mut self) -> Result<(), Diagnostic> {
        self.flush()?;
        self.handle = None;
        self.buffer = Vec::new();
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Finished, Diagnostic> {
        self.flush()?;
        if let State::Matching(length) = self.state
            && self.old.as_ref().is_none_or(|old| old.len() != length)
        {
            self.diverge(length, false).map_err(|error| unwritable(&self.path, &error))?;
        }
        let outcome = match self.state {
            State::Matching(_) => Outcome::Unchanged { content: None },
            State::Staging(temporary) => Outcome::Staged(temporary),
            State::Stale(reason) => Outcome::Stale(reason),
            State::Streaming(stream) => Outcome::Streamed(stream),
        };
        Ok(Finished {
            path: self.path,
            destination: self.destination,
            staging: self.staging,
            existed: self.old.is_some(),
            drops_text: self.drops_text,
            outcome,
        })
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let mut buffer = std::mem::take(&mut self.buffer);
        if !buffer.is_empty() {
            self.pass_on(&buffer).map_err(|error| unwritable(&self.path, &error))?;
            buffer.clear();
        }
        self.buffer = buffer;
        Ok(())
    }

    fn pass_on(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let State::Matching(length) = self.state {
            // The old file may end within these bytes.
            let old_rest = self.old.as_ref().map_or(0, |old| old.len() - length);
            let (overlap, beyond) = bytes.split_at(old_rest.min(bytes.len() as u64) as usize);
            if overlap.is_empty() || self.continues_old(length, overlap)? {
                let matched = length + overlap.len() as u64;
                self.state = State::Matching(matched);
                if beyond.is_empty() {
                    return Ok(());
                }
                self.diverge(matched, false)?;
                return self.pass_on(beyond);
            }
            let only_line_ends =
                self.mode == Mode::Check && length == 0 && self.equals_but_for_line_ends(bytes);
            self.diverge(length, only_line_ends)?;
        }
        match &mut self.state {
            State::Staging(temporary) => {
                let file = match self.handle.take() {
                    Some(file) => file,
                    None => OpenOptions::new().append(true).open(&**temporary)?,
                };
                self.handle.insert(file).write_all(bytes)?;
            }
            State::Streaming(stream) => stream.content.extend_from_slice(bytes),
            State::Matching(_) | State::Stale(_) => {}
        }
        Ok(())
    }

    /// Opens the old file at `offset`, and makes sure that it still is the one first seen.
    fn open_old(&self, offset: u64) -> io::Result<File> {
        let mut file = File::open(&self.destination)?;
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if self.old.as_ref().map(stamp) != Some(stamp(&file.metadata()?)) {
            return Err(io::Error::other(
                "another program changed it meanwhile; run the command again",
            ));
        }
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    fn continues_old(&mut self, offset: u64, bytes: &[u8]) -> io::Result<bool> {
        let file = match self.handle.take() {
            Some(file) => file,
            None => self.open_old(offset)?,
        };
        let file = self.handle.insert(file);
        let mut old = [0; 4 * BUFFER_SIZE];
        for new in bytes.chunks(old.len()) {
            file.read_exact(&mut old[..new.len()])?;
            if old[..new.len()] != *new {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn equals_but_for_line_ends(&self, content: &[u8]) -> bool {
        let is_kept = |byte: &&u8| **byte != b'\r';
        self.old.as_ref().is_some_and(|old| old.len() <= 2 * content.len() as u64)
            && fs::read(&self.destination)
                .is_ok_and(|old| old.iter().filter(is_kept).eq(content.iter().filter(is_kept)))
    }

    /// Leaves the old file after the `matched` bytes that the two have in common.
    fn diverge(&mut self, matched: u64, only_line_ends: bool) -> io::Result<()> {
        self.drops_text = self.old.as_ref().is_some_and(|old| old.len() > matched);
        if self.mode == Mode::Check {
            self.state = State::Stale(match self.old {
                None => "it is missing",
                Some(_) if only_line_ends => "only its line endings differ",
                Some(_) => "it differs",
            });
            return Ok(());
        }
        // Opened as any file is, it gets the usual permissions and not a temporary file's.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let (mut file, temporary) = Temporary::make(&self.staging, create)?;
        if matched > 0 && io::copy(&mut self.open_old(0)?.take(matched), &mut file)? != matched {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.state = State::Staging(temporary);
        self.handle = Some(file);
        Ok(())
    }
}
