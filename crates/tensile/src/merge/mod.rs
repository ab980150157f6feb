//! Writes all the pairs of a folder in one pass over the kernels, in bounded memory.

pub(crate) mod assign;
mod replaced;
pub(crate) mod writers;

use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode, Report};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use crate::format::pair::Side;
use crate::kernel::check_pair_stem;
use crate::merge::assign::{Assigner, Placement};
use crate::merge::replaced::Replacement;
use crate::merge::writers::Writers;
use crate::spool::Spool;
use crate::state::files;
use crate::state::inventory::Inventory;
use crate::state::lock::Lock;
use crate::version1::UnmarkedLines;
use crate::{Assignment, Error, Input, Layout, Pair, Waiting, version1};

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
    /// Whether appended kernels that the input lacks are dropped, and do not stop the merge.
    pub discards_appended: bool,
    /// How to wait for the folder's lock.
    pub waiting: &'m Waiting,
}

/// A merge whose files wait in a batch. It holds the folder's lock until it is dropped.
pub struct StagedMerge {
    /// The `.cpp` files, in order of first use.
    pub sources: Vec<PathBuf>,
    /// How many kernels they hold.
    pub kernels: usize,
    /// The files to write and to remove. More may be added.
    pub batch: Batch,
    folder: PathBuf,
    /// Declared last, so that it is dropped after the batch's temporary files. A check has none.
    lock: Option<Lock>,
}

impl Merge<'_> {
    /// Fails on options that are wrong whatever the input, and warns of one that is ignored.
    pub fn check_options(&self, diagnostics: &mut Diagnostics) -> Result<(), Diagnostic> {
        for stem in self.pairs {
            check_pair_stem(stem)?;
        }
        self.layout.check(diagnostics)
    }

    /// Takes the lock, reads `input`, and adds the pairs to `batch`.
    pub fn stage(
        &self,
        input: Input<'_>,
        batch: Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<StagedMerge, Error> {
        self.check_options(&mut Diagnostics::default())?;
        input.refuse_as_output(self.folder)?;
        let mut staged = StagedMerge {
            sources: Vec::new(),
            kernels: 0,
            batch,
            folder: self.folder.to_owned(),
            lock: None,
        };
        let mut spool_folder = std::env::temp_dir();
        if staged.batch.mode() == Mode::Write {
            let lock = staged.lock.insert(Lock::acquire(self.folder, self.waiting)?);
            if self.discards_appended {
                lock.recover_or_discard()?;
            } else {
                lock.recover()?;
            }
            lock.prepare(&mut staged.batch);
            spool_folder = lock.temporary_folder();
        }
        files::reserve(self.folder, &mut staged.batch);
        let earlier = Inventory::read(self.folder)?;
        let mut unmarked = UnmarkedLines::read(self.folder, &earlier.as_merged)?;

        let mut spool = Spool::new(&spool_folder);
        let mut assigner = Assigner::new(self.layout, self.assignment);
        let mut writers = Writers::new(self.folder, &mut staged.batch);
        let mut findings = input.read(diagnostics, |kernel| {
            staged.kernels += 1;
            unmarked.account_for(&kernel.texts);
            match assigner.at_once(&kernel.label) {
                Some(stem) => writers.add(stem, &kernel.label, &kernel.texts)?,
                None => spool.push(kernel)?,
            }
            Ok(())
        })?;
        for Placement { index, shard } in assigner.at_end(&spool.labels) {
            let texts = spool.texts(index)?;
            let label = &spool.labels[index];
            writers.add(assigner.stem(label, shard), label, &texts)?;
        }
        drop(spool);
        self.start_promised_pairs(&mut writers, diagnostics)?;
        let stems = writers.finish()?;
        if !findings.has_kernels {
            diagnostics.push(Diagnostic::warning("there is no kernel here").in_file(input.name()));
        }
        findings.add_to(&mut staged.batch, self.folder)?;

        let replacement = Replacement {
            folder: self.folder,
            stems: &stems,
            findings: &findings,
            earlier: &earlier,
            unmarked: &unmarked,
            discards_appended: self.discards_appended,
        };
        let inventory = replacement.check(&mut staged.batch, diagnostics)?;
        inventory.add_to(&mut staged.batch, self.folder)?;
        for stem in &stems {
            staged.sources.push(Pair::new(self.folder, stem).path(Side::Source));
        }
        Ok(staged)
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
        if self.pairs.is_empty() {
            return Ok(());
        }
        let promised: FxHashSet<&String> = self.pairs.iter().collect();
        for stem in writers.stems() {
            if !promised.contains(stem) {
                let message =
                    format!("the kernels need the pair `{stem}`, which the build does not expect");
                let help = "add it with --pair or, in CMake, to GROUPS";
                diagnostics.push(Diagnostic::error(message).help(help));
            }
        }
        diagnostics.check()?;
        for stem in self.pairs {
            writers.start(stem.clone())?;
        }
        Ok(())
    }
}

impl StagedMerge {
    /// Puts the files in place, removes those that are no longer planned, and unlocks.
    pub fn commit(self) -> Result<Report, Error> {
        let Some(lock) = &self.lock else { return Ok(self.batch.commit()?) };
        let report = lock.commit(self.batch)?;
        version1::remove_needless_indexes(&self.folder);
        Ok(report)
    }
}
