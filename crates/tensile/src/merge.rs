//! Writes all the pairs of a folder in one pass over the kernels, in bounded memory.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode, existing_ancestor};
use rocm_gen_parse::{Diagnostic, Diagnostics};

use crate::assign::Assigner;
use crate::error::At;
use crate::kernel::check_pair_stem;
use crate::state::inventory::{self, Leftovers};
use crate::state::lock::Lock;
use crate::writers::Writers;
use crate::{Assignment, Error, Input, Layout, Pair, Waiting};

/// Kernels that wait for the end of the input go to a temporary file beyond this many bytes.
const WAITING_IN_MEMORY: usize = 4 << 20;

/// What a merge is to do.
pub struct Merge<'m> {
    /// The output folder.
    pub folder: &'m Path,
    /// How kernels are spread over pairs.
    pub layout: Layout,
    /// How the shared pairs are filled.
    pub assignment: Assignment,
    /// If not empty, the stems of exactly the pairs to write, for a build that must know
    /// beforehand.
    pub pairs: &'m [String],
    /// How to wait for the folder's lock.
    pub waiting: &'m Waiting,
}

/// A merge whose files wait in a batch. It holds the folder's lock until it is dropped.
pub struct Merged {
    /// The `.cpp` files, in order of first use.
    pub sources: Vec<PathBuf>,
    /// How many kernels they hold.
    pub kernels: usize,
    leftovers: Leftovers,
    _lock: Option<Lock>,
}

impl Merge<'_> {
    /// Reads `input`, and adds the pairs to `batch`. Commit that, then call [`Merged::finish`].
    pub fn stage(
        &self,
        input: Input<'_>,
        batch: &mut Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<Merged, Error> {
        for stem in self.pairs {
            diagnostics.recover(check_pair_stem(stem));
        }
        diagnostics.check()?;
        // With nothing there to compare with, the lock can wait, and a failed run leaves no trace.
        let writes = batch.mode() == Mode::Write;
        let has_files = self.folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        let lock = || Lock::acquire(self.folder, self.waiting);
        let early_lock = (writes && has_files).then(lock).transpose()?;

        let spool_folder = if writes {
            existing_ancestor(&self.folder.join("_")).to_owned()
        } else {
            std::env::temp_dir()
        };
        let mut spool = tempfile::spooled_tempfile_in(WAITING_IN_MEMORY, &spool_folder);
        let (mut waiting, mut offsets, mut spooled) = (Vec::new(), Vec::new(), 0);
        let mut assigner = Assigner::new(self.layout, self.assignment);
        let mut writers = Writers::new(self.folder, batch);
        let mut kernels = 0;
        let input_path = input.path;
        let extras = input.for_each(self.folder, diagnostics, |kernel| {
            kernels += 1;
            if let Some(stem) = assigner.at_once(&kernel.label) {
                return writers.add(stem, &kernel.label, &kernel.texts);
            }
            offsets.push(spooled);
            spooled += kernel.texts.iter().map(|text| text.len() as u64).sum::<u64>();
            waiting.push(kernel.label);
            kernel.texts.iter().try_for_each(|text| spool.write_all(text)).at(self.folder)
        })?;

        let mut texts = [Vec::new(), Vec::new()];
        for (index, stem) in assigner.at_end(&waiting) {
            spool.seek(SeekFrom::Start(offsets[index])).at(&spool_folder)?;
            for (text, fingerprint) in texts.iter_mut().zip(&waiting[index].fingerprints) {
                text.resize(fingerprint.length as usize, 0);
                spool.read_exact(text).at(&spool_folder)?;
            }
            writers.add(stem, &waiting[index], &texts)?;
        }
        self.start_promised_pairs(&mut writers, diagnostics)?;
        let written = writers.finish(self.layout.merges)?;
        if extras.is_empty {
            diagnostics.push(Diagnostic::warning("there is no kernel here").in_file(input_path));
        }
        extras.add_to(batch, self.folder, diagnostics)?;

        let lock = if writes && !has_files { Some(lock()?) } else { early_lock };
        let sources = written
            .iter()
            .map(|pair| Pair::new(self.folder, &pair.stem).paths())
            .map(|[source, _]| source)
            .collect();
        let leftovers = inventory::update(self.folder, written, batch, diagnostics)?;
        Ok(Merged { sources, kernels, leftovers, _lock: lock })
    }

    /// Adds the pairs that exist even when empty, and refuses any that was not promised.
    fn start_promised_pairs(
        &self,
        writers: &mut Writers<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        if self.layout.is_lazy || (self.layout.merges && writers.stems().next().is_none()) {
            writers.start(self.layout.shard_stem(0))?;
        }
        for stem in
            writers.stems().filter(|stem| !self.pairs.is_empty() && !self.pairs.contains(stem))
        {
            let error = Diagnostic::error(format!(
                "the kernels need the pair `{stem}`, which the build does not expect"
            ));
            diagnostics.push(error.help("add it with --pair or, in CMake, to GROUPS"));
        }
        diagnostics.check()?;
        self.pairs.iter().try_for_each(|stem| writers.start(stem.clone()).map(drop))
    }
}

impl Merged {
    /// Removes the pairs that an earlier merge wrote and this one did not, and returns their files.
    pub fn finish(self) -> Result<Vec<PathBuf>, Error> {
        self.leftovers.remove()
    }
}
