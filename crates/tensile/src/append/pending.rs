//! An append from an [`Input`]. Reading comes first, so that a slow producer never holds the lock.

use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode, existing_ancestor};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use super::separate;
use crate::format::pair::Side;
use crate::spool::Spool;
use crate::state::files;
use crate::{Appender, Error, Input, Pair, Waiting};

/// Where an append puts its kernels.
#[derive(Clone, Debug)]
pub enum AppendTarget {
    /// At the end of one pair.
    Pair(Pair),
    /// Each into a pair of its own, below this folder.
    OwnPairs(PathBuf),
}

/// Kernels that have been read, and not yet written.
pub struct PendingAppend {
    /// The `.cpp` files that will hold them.
    pub sources: Vec<PathBuf>,
    /// The other files to write.
    pub batch: Batch,
    target: AppendTarget,
    spool: Spool,
}

impl AppendTarget {
    fn folder(&self) -> &Path {
        match self {
            Self::Pair(pair) => &pair.folder,
            Self::OwnPairs(folder) => folder,
        }
    }

    /// Reads all of `input`, in bounded memory.
    pub fn read(
        self,
        input: Input<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result<PendingAppend, Error> {
        let folder = self.folder();
        input.refuse_as_output(folder)?;
        let mut spool = Spool::new(existing_ancestor(&files::folder(folder)));
        let mut findings = input.read(diagnostics, |kernel| Ok(spool.push(kernel)?))?;
        if spool.labels.iter().any(|label| label.group.is_some()) {
            let warning = Diagnostic::warning("`append` ignores groups");
            diagnostics.push(warning.help("use `merge` to give each group its pair"));
            spool.drop_repeats();
        }

        let mut pairs = Vec::new();
        match &self {
            Self::Pair(pair) => pairs.push(pair.clone()),
            Self::OwnPairs(_) => {
                crate::merge::writers::refuse_too_many_pairs(spool.labels.len())?;
                for label in &spool.labels {
                    pairs.push(Pair::new(folder, &label.own_stem()));
                }
            }
        }
        let sources = pairs.iter().map(|pair| pair.path(Side::Source)).collect();
        let stems: FxHashSet<String> = pairs.iter().map(|pair| pair.stem.to_lowercase()).collect();
        for shard in Pair::shared_in(folder)? {
            if !stems.contains(&shard.stem.to_lowercase()) {
                pairs.push(shard);
            }
        }

        let mut batch = Batch::new(Mode::Write);
        for path in pairs.iter().flat_map(Pair::paths) {
            batch.reserve(path);
        }
        files::reserve(folder, &mut batch);
        findings.add_to(&mut batch, folder)?;
        Ok(PendingAppend { sources, batch, target: self, spool })
    }
}

impl PendingAppend {
    /// How many kernels were read.
    pub fn kernels(&self) -> usize {
        self.spool.labels.len()
    }

    /// Takes the lock, writes the kernels that are not there yet, and returns their number.
    pub fn commit(
        mut self,
        waiting: &Waiting,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, Error> {
        self.batch.refuse_clashes()?;
        let appended = match self.target {
            AppendTarget::Pair(pair) => {
                Appender::lock(pair, waiting)?.append_spooled(&mut self.spool, diagnostics)?
            }
            AppendTarget::OwnPairs(folder) => {
                separate::write(&folder, &mut self.spool, waiting, diagnostics)?
            }
        };
        self.batch.commit()?;
        Ok(appended)
    }
}
