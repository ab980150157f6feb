//! Kernels that wait for the end of the input, with their texts on disk once they are many.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashSet;
use tempfile::SpooledTempFile;

use crate::Kernel;
use crate::error::At;
use crate::format::pair::{Both, Side};
use crate::kernel::Label;

const BYTES_IN_MEMORY: usize = 4 << 20;

pub(crate) struct Spool {
    pub labels: Vec<Label>,
    /// Where each kernel's source starts. Its header follows.
    offsets: Vec<u64>,
    length: u64,
    /// It has no name, so that not even a kill leaves it behind.
    file: SpooledTempFile,
    folder: PathBuf,
}

impl Spool {
    pub fn new(folder: &Path) -> Self {
        Self {
            labels: Vec::new(),
            offsets: Vec::new(),
            length: 0,
            file: tempfile::spooled_tempfile_in(BYTES_IN_MEMORY, folder),
            folder: folder.to_owned(),
        }
    }

    /// Adds a kernel. All are added before any is read.
    pub fn push(&mut self, Kernel { mut label, texts }: Kernel) -> Result<(), Diagnostic> {
        self.offsets.push(self.length);
        for side in Side::BOTH {
            self.file.write_all(&texts[side]).at(&self.folder)?;
            self.length += texts[side].len() as u64;
        }
        // The file and line are enough for a message, and cost less to keep.
        if let Some(origin) = &mut label.origin {
            origin.excerpt = Vec::new();
        }
        self.labels.push(label);
        Ok(())
    }

    /// Keeps only the first kernel of each name, where groups have let in several.
    pub fn drop_repeats(&mut self) {
        let mut names = FxHashSet::default();
        let labels = std::mem::take(&mut self.labels);
        for (label, offset) in labels.into_iter().zip(std::mem::take(&mut self.offsets)) {
            if names.insert(label.name.clone()) {
                self.labels.push(label);
                self.offsets.push(offset);
            }
        }
    }

    pub fn text(&mut self, index: usize, side: Side) -> Result<Vec<u8>, Diagnostic> {
        let texts = &self.labels[index].texts;
        let skipped = if side == Side::Header { texts.source.length } else { 0 };
        let mut text = vec![0; texts[side].length as usize];
        self.file.seek(SeekFrom::Start(self.offsets[index] + skipped)).at(&self.folder)?;
        self.file.read_exact(&mut text).at(&self.folder)?;
        Ok(text)
    }

    pub fn texts(&mut self, index: usize) -> Result<Both<Vec<u8>>, Diagnostic> {
        Both::try_from_fn(|side| self.text(index, side))
    }
}
