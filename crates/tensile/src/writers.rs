//! Files that are written from their start.

use std::collections::VecDeque;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rocm_gen_output::{Batch, Draft};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::limits::PAIRS;

use crate::kernel::Label;
use crate::marker::{Frame, Roll, Writer};
use crate::pair::{Both, Pair, Side};

/// More pairs than this are closed between writes, to stay clear of the limit on open files.
const MOST_OPEN_PAIRS: usize = 64;

pub(crate) fn refuse_too_many_pairs(count: usize) -> Result<(), Diagnostic> {
    if count > PAIRS.value { Err(Diagnostic::error(PAIRS.exceeded())) } else { Ok(()) }
}

pub(crate) struct FileWriter {
    side: Side,
    draft: Draft,
    length: u64,
    roll: Roll,
}

impl FileWriter {
    pub fn start(pair: &Pair, side: Side, batch: &mut Batch) -> Result<Self, Diagnostic> {
        let draft = batch.draft(&pair.path(side))?;
        let mut writer = Self { side, draft, length: 0, roll: Roll::default() };
        writer.write(pair.preamble(side).as_bytes())?;
        Ok(writer)
    }

    pub fn add(&mut self, writer: Writer, kernel: &Label, text: &[u8]) -> Result<(), Diagnostic> {
        let Frame { before, after } = Frame::new(writer, &kernel.name, kernel.texts[self.side]);
        self.roll.add(writer, &kernel.name);
        self.write(before.as_bytes())?;
        self.write(text)?;
        self.write(after.as_bytes())
    }

    pub fn finish(mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        if self.side == Side::Source {
            self.write(self.roll.seal(self.length).as_bytes())?;
        }
        batch.add_draft(self.draft)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.length += bytes.len() as u64;
        self.draft.write(bytes)
    }
}

/// The pairs of one merge, while they are being written.
pub(crate) struct Writers<'w> {
    folder: &'w Path,
    batch: &'w mut Batch,
    /// By stem, in order of first use.
    pairs: IndexMap<String, Both<FileWriter>>,
    /// The positions of those that may have open files, oldest first.
    open: VecDeque<usize>,
}

impl<'w> Writers<'w> {
    pub fn new(folder: &'w Path, batch: &'w mut Batch) -> Self {
        Self { folder, batch, pairs: IndexMap::new(), open: VecDeque::new() }
    }

    pub fn stems(&self) -> impl Iterator<Item = &String> {
        self.pairs.keys()
    }

    /// Makes sure that the pair exists, and returns its position.
    pub fn start(&mut self, stem: String) -> Result<usize, Diagnostic> {
        let position = match self.pairs.get_index_of(&stem) {
            Some(position) => position,
            None => {
                refuse_too_many_pairs(self.pairs.len() + 1)?;
                let pair = Pair::new(self.folder, &stem);
                let files = Both::try_from_fn(|side| FileWriter::start(&pair, side, self.batch))?;
                self.pairs.insert(stem, files);
                self.pairs.len() - 1
            }
        };
        if !self.open.contains(&position) {
            self.open.push_back(position);
        }
        if self.open.len() > MOST_OPEN_PAIRS
            && let Some(oldest) = self.open.pop_front()
        {
            for side in Side::BOTH {
                self.pairs[oldest][side].draft.rest()?;
            }
        }
        Ok(position)
    }

    pub fn add(
        &mut self,
        stem: String,
        kernel: &Label,
        texts: &Both<Vec<u8>>,
    ) -> Result<(), Diagnostic> {
        let position = self.start(stem)?;
        for side in Side::BOTH {
            self.pairs[position][side].add(Writer::Merge, kernel, &texts[side])?;
        }
        Ok(())
    }

    /// Hands every file to the batch, and returns the stems.
    pub fn finish(self) -> Result<IndexSet<String>, Diagnostic> {
        let mut stems = IndexSet::with_capacity(self.pairs.len());
        for (stem, Both { source, header }) in self.pairs {
            source.finish(self.batch)?;
            header.finish(self.batch)?;
            stems.insert(stem);
        }
        Ok(stems)
    }
}
