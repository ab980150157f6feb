//! Adds kernels to one pair, under the folder's lock.

use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashMap;

use crate::state::extent::{self, PairFiles};
use crate::state::index::{Entry, Index};
use crate::state::journal::Journal;
use crate::state::lock::Lock;
use crate::{Error, Kernel, Pair, Waiting};

/// The right to append to a pair. Dropping it releases the lock.
pub struct Appender {
    pair: Pair,
    _lock: Lock,
}

impl Appender {
    /// Waits for the lock of the pair's folder, and repairs what a killed writer left there.
    pub fn lock(pair: Pair, waiting: &Waiting) -> Result<Self, Error> {
        Ok(Self { _lock: Lock::acquire(&pair.folder, waiting)?, pair })
    }

    /// Appends those of `kernels` that the pair lacks, all or none, and returns their number.
    ///
    /// A kernel that is there with other text is an error. Groups play no part.
    pub fn append(
        &mut self,
        kernels: &[Kernel],
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, Error> {
        let mut known = Known::open(&self.pair, diagnostics)?;
        let mut journal = Journal::begin(&self.pair, &mut known.files)?;
        journal.reserve(kernels);
        let mut added = FxHashMap::default();
        for kernel in kernels.iter().filter(|kernel| !kernel.is_blank()) {
            let mut entry = Entry::new(&kernel.label);
            let earlier = match added.get(&entry.key) {
                Some(&earlier) => Some(earlier),
                None => known.find(&entry, diagnostics)?,
            };
            if let Some(earlier) = earlier {
                if earlier.extents[0].offset.is_some() && !earlier.has_same_texts(&entry) {
                    let [source, _] = self.pair.paths();
                    let error = Diagnostic::error(format!(
                        "`{}` is in {} already, with other text",
                        kernel.label.name,
                        source.display()
                    ));
                    diagnostics.push(
                        kernel.label.blame(error.help("rename the kernel, or write the pair anew")),
                    );
                    continue;
                }
                // Another program may have rewritten only one of the two files.
                for (extent, old) in entry.extents.iter_mut().zip(earlier.extents) {
                    extent.offset = old.offset.filter(|_| old.fingerprint == extent.fingerprint);
                }
            }
            if entry.extents.iter().any(|extent| extent.offset.is_none()) {
                added.insert(entry.key, journal.add(kernel, entry));
            }
        }
        diagnostics.check()?;
        drop(known);
        journal.commit()?;
        Ok(added.len())
    }
}

/// What the index says of the pair, believed only as far as the files bear it out.
struct Known<'k> {
    pair: &'k Pair,
    index: Index,
    files: PairFiles,
    has_rescanned: bool,
}

impl<'k> Known<'k> {
    fn open(pair: &'k Pair, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        let mut known = Self {
            pair,
            index: Index::open(pair)?,
            files: PairFiles::open(pair)?,
            has_rescanned: false,
        };
        if known.index.is_damaged() {
            let [source, _] = pair.paths();
            let warning = Diagnostic::warning(
                "the record of its kernels is damaged, so repeats cannot be skipped",
            );
            diagnostics.push(warning.in_file(&source).help("write the pair anew"));
        }
        if let Some(marks) = known.index.marks()
            && !known.files.bear(marks)?
        {
            known.rescan(diagnostics)?;
        }
        Ok(known)
    }

    fn find(
        &mut self,
        wanted: &Entry,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Entry>, Error> {
        match self.index.get(wanted.key)? {
            Some(entry) if !self.has_rescanned && !self.files.hold(&entry)? => {
                self.rescan(diagnostics)?;
                self.index.get(wanted.key)
            }
            found => Ok(found),
        }
    }

    /// After another program changed the pair, finds where each of our kernels now is, if anywhere.
    fn rescan(&mut self, diagnostics: &mut Diagnostics) -> Result<(), Error> {
        let mut entries = self.index.entries()?;
        let damaged = extent::relocate(&mut entries, &mut self.files)?;
        if damaged > 0 {
            let [source, _] = self.pair.paths();
            let message = format!(
                "{damaged} of the kernels written to this pair are now changed or there only in \
                 part, as after a power loss or an edit"
            );
            diagnostics
                .push(Diagnostic::warning(message).in_file(&source).help("write the pair anew"));
        }
        self.has_rescanned = true;
        self.index.replace(&entries, self.files.marks()?)
    }
}
