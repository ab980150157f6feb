//! The pairs of one merge, while they are being written.

use std::hash::Hasher;
use std::path::Path;

use indexmap::IndexMap;
use rocm_gen_output::{Batch, Draft};
use twox_hash::XxHash3_64;

use crate::kernel::Label;
use crate::pair::Tail;
use crate::state::index::{self, Entry};
use crate::state::inventory::Written;
use crate::{Error, Pair};

/// More pairs than this are closed between writes, to stay clear of the limit on open files.
const MOST_OPEN_PAIRS: usize = 64;

pub(crate) struct Writers<'w> {
    folder: &'w Path,
    batch: &'w mut Batch,
    /// By stem, in order of first use.
    pairs: IndexMap<String, PairWriter>,
    open: Vec<usize>,
}

struct PairWriter {
    files: [FileWriter; 2],
    entries: Vec<Entry>,
}

struct FileWriter {
    draft: Draft,
    tail: Tail,
    digest: XxHash3_64,
}

impl FileWriter {
    fn start(draft: Draft, preamble: &str) -> Result<Self, Error> {
        let mut writer = Self { draft, tail: Tail::default(), digest: XxHash3_64::new() };
        writer.write(preamble.as_bytes())?;
        Ok(writer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.tail.advance(bytes);
        self.digest.write(bytes);
        Ok(self.draft.write(bytes)?)
    }
}

impl<'w> Writers<'w> {
    pub fn new(folder: &'w Path, batch: &'w mut Batch) -> Self {
        Self { folder, batch, pairs: IndexMap::new(), open: Vec::new() }
    }

    pub fn stems(&self) -> impl Iterator<Item = &String> {
        self.pairs.keys()
    }

    /// Makes sure that the pair exists, and returns its position.
    pub fn start(&mut self, stem: String) -> Result<usize, Error> {
        let position = match self.pairs.get_index_of(&stem) {
            Some(position) => position,
            None => {
                let pair = Pair::new(self.folder, &stem);
                let (paths, preambles) = (pair.paths(), pair.preambles());
                let start = |side: usize| {
                    FileWriter::start(self.batch.draft(&paths[side])?, &preambles[side])
                };
                self.pairs
                    .insert_full(
                        stem,
                        PairWriter { files: [start(0)?, start(1)?], entries: Vec::new() },
                    )
                    .0
            }
        };
        if !self.open.contains(&position) {
            if self.open.len() == MOST_OPEN_PAIRS {
                let oldest = self.open.remove(0);
                self.pairs[oldest].files.iter_mut().try_for_each(|file| file.draft.rest())?;
            }
            self.open.push(position);
        }
        Ok(position)
    }

    pub fn add(&mut self, stem: String, kernel: &Label, texts: &[Vec<u8>; 2]) -> Result<(), Error> {
        let position = self.start(stem)?;
        let pair = &mut self.pairs[position];
        let mut entry = Entry::new(kernel);
        for ((file, text), extent) in pair.files.iter_mut().zip(texts).zip(&mut entry.extents) {
            let pieces = file.tail.framed(kernel.kind, text);
            extent.offset = Some(file.tail.text_offset(pieces));
            pieces.into_iter().try_for_each(|piece| file.write(piece))?;
        }
        pair.entries.push(entry);
        Ok(())
    }

    /// Hands every file to the batch; with `indexes`, also what a later append needs to know.
    pub fn finish(self, indexes: bool) -> Result<Vec<Written>, Error> {
        let mut written = Vec::with_capacity(self.pairs.len());
        for (stem, PairWriter { files, entries }) in self.pairs {
            if indexes {
                let table = index::encode(&entries, files.each_ref().map(|file| file.tail.mark()));
                self.batch.add_record(&index::path(&Pair::new(self.folder, &stem)), &table)?;
            }
            written.push(Written {
                stem,
                files: files.each_ref().map(|file| [file.tail.end, file.digest.finish()]),
            });
            files.into_iter().try_for_each(|file| self.batch.add_draft(file.draft))?;
        }
        Ok(written)
    }
}
