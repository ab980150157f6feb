//! Writes all the pairs of a folder in one pass over the kernels, in bounded memory.

mod accounting;
pub(crate) mod assign;
mod definitions;
mod macros;
mod replacing;
mod spread;
pub(crate) mod writers;

use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode, Report};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use crate::format::pair::{Side, is_shared_stem};
use crate::kernel::check_pair_stem;
use crate::merge::accounting::Accounting;
use crate::merge::assign::{Assigner, Placement};
use crate::merge::macros::Macros;
use crate::merge::replacing::Replacement;
use crate::merge::writers::Writers;
use crate::spool::Spool;
use crate::state::files;
use crate::state::inventory::Inventory;
use crate::state::lock::Lock;
use crate::version1::OldFolder;
use crate::{Assignment, Error, Input, Kind, Layout, Ninja, Pair, Waiting, version1};

/// What a merge is to do.
pub struct Merge<'m> {
    /// The output folder.
    pub folder: &'m Path,
    /// How kernels are spread over pairs.
    pub layout: Layout,
    /// How the shared pairs are filled.
    pub assignment: Assignment,
    /// Whether helpers are shared among those pairs too, and do not all go to the first.
    pub spreads_helpers: bool,
    /// The Ninja file that compiles the pairs, if one is wanted.
    pub ninja: Option<&'m Ninja>,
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
        if self.spreads_helpers && !self.layout.merges {
            return Err(Diagnostic::error("spreading helpers needs merged files")
                .help("drop --no-merge-files"));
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
            lock.prepare(&mut staged.batch);
            spool_folder = lock.temporary_folder();
        }
        files::reserve(self.folder, &mut staged.batch);
        let mut earlier = Inventory::read(self.folder, files::MERGED)?;
        let mut old_folder = OldFolder::read(self.folder)?;
        earlier.pairs.append(&mut old_folder.merged_pairs);

        let mut spool = Spool::new(&spool_folder);
        let mut assigner = Assigner::new(self.layout, self.assignment, self.spreads_helpers);
        let mut macros = Macros::default();
        let mut definers = spread::Definers::default();
        let mut writers = Writers::new(self.folder, &mut staged.batch);
        let mut findings = input.read(diagnostics, |kernel| {
            staged.kernels += 1;
            old_folder.account_for(&kernel.texts);
            match assigner.at_once(&kernel.label) {
                Some(stem) => writers.add(stem, &kernel.label, &kernel.texts)?,
                None if self.spreads_helpers && kernel.label.kind == Kind::Helper => {
                    for part in spread::parts_of(kernel, &mut definers)? {
                        macros.add(&part);
                        spool.push(part)?;
                    }
                }
                None => spool.push(kernel)?,
            }
            Ok(())
        })?;
        if self.layout.shard_count() > 1 {
            macros.refuse_dependence()?;
        }
        self.write_waiting(spool, assigner, &mut writers, diagnostics)?;
        let stems = writers.finish()?;
        if !findings.has_kernels {
            diagnostics.push(Diagnostic::warning("there is no kernel here").in_file(input.name()));
        }
        findings.add_to(&mut staged.batch, self.folder)?;

        let replacement = Replacement {
            folder: self.folder,
            stems: &stems,
            static_headers: &findings.static_headers,
            earlier: &earlier,
            has_ninja_file: self.ninja.is_some(),
            accounting: Accounting {
                seen: &findings.seen,
                old_folder: &old_folder,
                discards_appended: self.discards_appended,
            },
        };
        let inventory = replacement.plan(&mut staged.batch, diagnostics)?;
        inventory.add_to(&mut staged.batch, self.folder, files::MERGED)?;
        let pairs: Vec<Pair> = stems.iter().map(|stem| Pair::new(self.folder, stem)).collect();
        if let Some(ninja) = self.ninja {
            ninja.add_to(&mut staged.batch, self.folder, &pairs, diagnostics)?;
        }
        staged.sources = pairs.iter().map(|pair| pair.path(Side::Source)).collect();
        Ok(staged)
    }

    /// Writes the kernels that have waited for the end of the input.
    fn write_waiting(
        &self,
        mut spool: Spool,
        mut assigner: Assigner,
        writers: &mut Writers<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        if assigner.fills_all_shards(&spool.labels) {
            for shard in 0..self.layout.shard_count() {
                writers.start(self.layout.shard_stem(shard))?;
            }
        }
        let placements = assigner.at_end(&spool.labels);
        for &Placement { index, shard } in &placements {
            writers.start(assigner.stem(&spool.labels[index], shard))?;
        }
        let for_each_pair: Vec<usize> =
            (0..spool.labels.len()).filter(|&index| spool.labels[index].is_for_each_pair).collect();
        let lacks_place =
            !for_each_pair.is_empty() && !writers.stems().any(|stem| is_shared_stem(stem));
        if self.layout.is_lazy
            || lacks_place
            || (self.layout.merges && writers.stems().next().is_none())
        {
            writers.start(self.layout.shard_stem(0))?;
        }
        self.start_promised_pairs(writers, diagnostics)?;

        // What others need comes before them.
        let shared_stems: Vec<String> =
            writers.stems().filter(|stem| is_shared_stem(stem)).cloned().collect();
        for index in for_each_pair {
            let texts = spool.texts(index)?;
            for stem in &shared_stems {
                writers.add(stem.clone(), &spool.labels[index], &texts)?;
            }
        }
        for Placement { index, shard } in placements {
            let texts = spool.texts(index)?;
            let label = &spool.labels[index];
            writers.add(assigner.stem(label, shard), label, &texts)?;
        }
        Ok(())
    }

    /// Adds the pairs that were promised, and refuses any other.
    fn start_promised_pairs(
        &self,
        writers: &mut Writers<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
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

impl AsMut<Batch> for StagedMerge {
    fn as_mut(&mut self) -> &mut Batch {
        &mut self.batch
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
