//! The pairs of one merge, while they are being written.

use std::collections::VecDeque;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use rocm_gen_output::Batch;
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::limits::PAIRS;

use crate::format::marker::Writer;
use crate::format::pair::{Both, Pair, Side};
use crate::format::writer::FileWriter;
use crate::kernel::Label;

/// More pairs than this are closed between writes, to stay clear of the limit on open files.
const MOST_OPEN_PAIRS: usize = 64;

pub(crate) fn refuse_too_many_pairs(count: usize) -> Result<(), Diagnostic> {
    if count > PAIRS.value { Err(Diagnostic::error(PAIRS.exceeded())) } else { Ok(()) }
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
        let writer = if kernel.is_for_each_pair { Writer::MergeIntoEach } else { Writer::Merge };
        for side in Side::BOTH {
            self.pairs[position][side].add(writer, kernel, &texts[side])?;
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
