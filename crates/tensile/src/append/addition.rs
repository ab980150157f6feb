//! The text that one append adds to one file.

use std::io::{self, Write};

use rocm_gen_parse::Diagnostic;

use crate::append::holder::Holder;
use crate::format::marker::{Frame, Roster, Writer};
use crate::format::pair::Side;
use crate::format::scan::{lacks_line_break, length_of};
use crate::kernel::Label;
use crate::spool::Spool;

/// A kernel that a file lacks.
#[derive(Clone, Copy)]
pub(crate) struct Missing {
    /// Its place in the spool.
    pub index: usize,
    /// What its marker says. One that the other file has already stays what it is there.
    pub writer: Writer,
}

pub(crate) struct Addition<'a> {
    /// The file's length before.
    pub offset: u64,
    opening: String,
    kernels: &'a [Missing],
    closing: String,
    pub length: u64,
    /// The file's kernels afterwards.
    pub roster: Roster,
}

impl<'a> Addition<'a> {
    pub fn new(
        target: &Holder,
        side: Side,
        kernels: &'a [Missing],
        labels: &[Label],
    ) -> Result<Self, Diagnostic> {
        let pair = &target.contents.pair;
        let path = pair.path(side);
        let offset = length_of(&path)?;
        let mut opening = String::new();
        if offset == 0 {
            opening = pair.preamble(side);
        } else if !kernels.is_empty() && lacks_line_break(&path, offset)? {
            opening.push('\n');
        }
        let scan = target.contents.kernels_of(side);
        if let Some(old_pair) = &target.old_pair
            && !kernels.is_empty()
        {
            opening += &old_pair.reminder(scan);
        }
        let mut length = opening.len() as u64;
        let mut roster = scan.roster;
        for &Missing { index, writer } in kernels {
            let Label { name, texts, .. } = &labels[index];
            let Frame { before, after } = Frame::new(writer, name, texts[side]);
            length += before.len() as u64 + texts[side].length + after.len() as u64;
            roster.add(writer, name);
        }
        Ok(Self { offset, opening, kernels, closing: String::new(), length, roster })
    }

    pub fn add_seal(&mut self) {
        if self.length > 0 {
            self.closing = self.roster.seal(self.offset + self.length);
            self.length += self.closing.len() as u64;
        }
    }

    pub fn write(&self, side: Side, spool: &mut Spool, output: &mut dyn Write) -> io::Result<()> {
        output.write_all(self.opening.as_bytes())?;
        for &Missing { index, writer } in self.kernels {
            let text = spool.text(index, side).map_err(io::Error::other)?;
            let Label { name, texts, .. } = &spool.labels[index];
            let Frame { before, after } = Frame::new(writer, name, texts[side]);
            output.write_all(before.as_bytes())?;
            output.write_all(&text)?;
            output.write_all(after.as_bytes())?;
        }
        output.write_all(self.closing.as_bytes())
    }
}
