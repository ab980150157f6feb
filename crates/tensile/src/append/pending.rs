//! An append from an [`Input`]. Reading comes first, so that a slow producer never holds the lock.

use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode, existing_ancestor};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use super::{append_to_pair, own_pairs};
use crate::error::MERGE_HELP;
use crate::format::pair::{Side, is_shared_stem};
use crate::spool::Spool;
use crate::state::files;
use crate::state::inventory::Inventory;
use crate::state::lock::Lock;
use crate::static_headers::StaticHeader;
use crate::{Error, Input, Pair, Waiting};

/// Where an append puts its kernels.
#[derive(Clone, Debug)]
pub enum AppendTarget {
    /// At the end of one pair.
    Pair(Pair),
    /// Each into a pair of its own, below this folder.
    OwnPairs(PathBuf),
}

/// Kernels that have been read, and not yet written. It holds the folder's lock until it is dropped.
pub struct PendingAppend {
    /// The `.cpp` files that will hold them.
    pub sources: Vec<PathBuf>,
    /// The other files to write.
    pub batch: Batch,
    target: AppendTarget,
    spool: Spool,
    /// Declared last, so that it is dropped after the batch's temporary files.
    lock: Lock,
}

impl AppendTarget {
    /// The folder whose lock it takes.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Pair(pair) => &pair.folder,
            Self::OwnPairs(folder) => folder,
        }
    }

    /// Reads all of `input`, in bounded memory, and then takes the lock.
    pub fn read(
        self,
        input: Input<'_>,
        waiting: &Waiting,
        diagnostics: &mut Diagnostics,
    ) -> Result<PendingAppend, Error> {
        let folder = self.folder();
        input.refuse_as_output(folder)?;
        let mut spool = Spool::new(existing_ancestor(&files::folder(folder)));
        let mut findings = input.read(diagnostics, |kernel| Ok(spool.push(kernel)?))?;
        if spool.labels.iter().any(|label| label.group.is_some()) {
            let warning = Diagnostic::warning("`append` ignores groups");
            diagnostics.push(warning.help(format!("to give each group its pair, {MERGE_HELP}")));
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
        pairs.extend(Pair::all_in(folder, |stem| {
            is_shared_stem(stem) && !stems.contains(&stem.to_lowercase())
        })?);

        let lock = Lock::acquire(folder, waiting)?;
        let mut batch = Batch::new(Mode::Write);
        lock.prepare(&mut batch);
        for path in pairs.iter().flat_map(Pair::paths) {
            batch.reserve(path);
        }
        files::reserve(folder, &mut batch);
        findings.add_to(&mut batch, folder)?;
        note_copies(&findings.static_headers, folder, &mut batch)?;
        Ok(PendingAppend { sources, batch, target: self, spool, lock })
    }
}

/// Fails if a header would replace text that is no copy. Else the inventory learns of the new copies.
fn note_copies(
    headers: &[StaticHeader],
    folder: &Path,
    batch: &mut Batch,
) -> Result<(), Diagnostic> {
    if headers.is_empty() {
        return Ok(());
    }
    let mut inventory = Inventory::read(folder, files::APPENDED)?;
    for header in headers {
        header.refuse_to_lose_text(folder)?;
        inventory.headers.retain(|copy| copy.name != header.name);
        inventory.headers.push(header.as_copied());
    }
    inventory.add_to(batch, folder, files::APPENDED)
}

impl AsMut<Batch> for PendingAppend {
    fn as_mut(&mut self) -> &mut Batch {
        &mut self.batch
    }
}

impl PendingAppend {
    /// How many kernels were read.
    pub fn kernels(&self) -> usize {
        self.spool.labels.len()
    }

    /// Writes the kernels that are not there yet, unlocks, and returns their number.
    pub fn commit(mut self, diagnostics: &mut Diagnostics) -> Result<usize, Error> {
        self.batch.refuse_clashes()?;
        let appended = match &self.target {
            AppendTarget::Pair(pair) => append_to_pair(pair, &mut self.spool, diagnostics)?,
            AppendTarget::OwnPairs(folder) => {
                self.batch.cancel_reservations();
                own_pairs::add_to(&mut self.batch, folder, &mut self.spool, diagnostics)?
            }
        };
        self.lock.commit(self.batch)?;
        Ok(appended)
    }
}
