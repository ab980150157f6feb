//! A file of a pair that is written from its start.

use rocm_gen_output::{Batch, Draft};
use rocm_gen_parse::Diagnostic;

use super::marker::{Frame, Roster, Writer};
use super::pair::{Pair, Side};
use crate::kernel::Label;

pub(crate) struct FileWriter {
    side: Side,
    pub draft: Draft,
    length: u64,
    roster: Roster,
}

impl FileWriter {
    pub fn start(pair: &Pair, side: Side, batch: &mut Batch) -> Result<Self, Diagnostic> {
        let draft = batch.draft(&pair.path(side))?;
        let mut writer = Self { side, draft, length: 0, roster: Roster::default() };
        writer.write(pair.preamble(side).as_bytes())?;
        Ok(writer)
    }

    pub fn add(&mut self, writer: Writer, kernel: &Label, text: &[u8]) -> Result<(), Diagnostic> {
        let Frame { before, after } = Frame::new(writer, &kernel.name, kernel.texts[self.side]);
        self.roster.add(writer, &kernel.name);
        self.write(before.as_bytes())?;
        self.write(text)?;
        self.write(after.as_bytes())
    }

    pub fn finish(mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        if self.side == Side::Source {
            self.write(self.roster.seal(self.length).as_bytes())?;
        }
        batch.add_draft(self.draft)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.length += bytes.len() as u64;
        self.draft.write(bytes)
    }
}
