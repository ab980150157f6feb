//! Adds kernels to one pair, under the folder's lock.

mod addition;
mod known;
pub(crate) mod pending;
mod separate;

use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::append::addition::Addition;
use crate::append::known::{ABSENT, Known, other_text};
use crate::format::contents::{Contents, Presence};
use crate::format::pair::{Both, Side};
use crate::input::Seen;
use crate::kernel::Label;
use crate::spool::Spool;
use crate::state::journal;
use crate::state::lock::Lock;
use crate::{Error, Kernel, Pair, Waiting};

/// The right to append to a pair. Dropping it releases the lock.
pub struct Appender {
    pair: Pair,
    lock: Lock,
}

impl Appender {
    /// Waits for the lock of the pair's folder, and finishes what a killed writer left there.
    pub fn lock(pair: Pair, waiting: &Waiting) -> Result<Self, Error> {
        let lock = Lock::acquire(&pair.folder, waiting)?;
        lock.recover()?;
        Ok(Self { pair, lock })
    }

    /// Appends those of `kernels` that the pair and its shards lack, all or none, and returns their
    /// number.
    ///
    /// A kernel that is there with other text is an error. Groups play no part.
    pub fn append(
        &mut self,
        kernels: &[Kernel],
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, Error> {
        let mut spool = Spool::new(&self.lock.temporary_folder());
        let mut seen = Seen::default();
        for kernel in kernels {
            let is_first = !seen.has(&kernel.label.name);
            if !kernel.is_blank()
                && diagnostics.recover(seen.add(&kernel.label)).is_some()
                && is_first
            {
                spool.push(kernel.clone())?;
            }
        }
        self.append_spooled(&mut spool, diagnostics)
    }

    /// The same for kernels with distinct names.
    pub(crate) fn append_spooled(
        &self,
        spool: &mut Spool,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize, Error> {
        let mut target = Known::read(self.pair.clone())?;
        let mut shards = Vec::new();
        if self.pair.is_shared() {
            for pair in Pair::shared_in(&self.pair.folder)? {
                if pair.stem != self.pair.stem {
                    shards.push(Known::read(pair)?);
                }
            }
        }
        let homes = find_homes(&target, &shards)?;

        let mut missing: Both<Vec<usize>> = Both::default();
        let mut appended = 0;
        for index in 0..spool.labels.len() {
            let mut holder = &mut target;
            let mut presence = holder.presence(spool, index)?;
            let home = homes.get(spool.labels[index].name.as_str());
            for (number, shard) in shards.iter_mut().enumerate() {
                if presence == ABSENT && (home == Some(&number) || shard.unmarked.is_some()) {
                    presence = shard.presence(spool, index)?;
                    holder = shard;
                }
            }
            let mut is_added = false;
            for side in Side::BOTH {
                match presence[side] {
                    Presence::Same => {}
                    Presence::Absent => {
                        missing[side].push(index);
                        is_added = true;
                    }
                    Presence::Different => {
                        diagnostics.push(other_text(
                            &spool.labels[index],
                            &holder.contents.pair,
                            side,
                        ));
                        break;
                    }
                }
            }
            appended += usize::from(is_added);
        }
        diagnostics.check()?;

        refuse_halves(&target.contents, &missing, &spool.labels)?;
        for shard in &shards {
            refuse_halves(&shard.contents, &Both::default(), &[])?;
        }
        self.write(&target, missing, spool)?;
        Ok(appended)
    }

    fn write(
        &self,
        target: &Known,
        missing: Both<Vec<usize>>,
        spool: &mut Spool,
    ) -> Result<(), Diagnostic> {
        let mut additions =
            Both::try_from_fn(|side| Addition::new(target, side, &missing[side], &spool.labels))?;
        if additions.source.length == 0 && additions.header.length == 0 {
            return Ok(());
        }
        // A pair with unmarked kernels gets no seal, since its header does not tell what it holds.
        if additions.source.roll == additions.header.roll && target.unmarked.is_none() {
            additions.source.add_seal();
        }
        let offsets = Both::from_fn(|side| additions[side].offset);
        let lengths = Both::from_fn(|side| additions[side].length);
        journal::append(&self.pair, offsets, lengths, |side, output| {
            additions[side].write(side, spool, output)
        })
    }
}

/// For each kernel of the other shards, the one that has it. Fails if two pairs have one.
fn find_homes(target: &Known, shards: &[Known]) -> Result<FxHashMap<String, usize>, Diagnostic> {
    let mut homes = FxHashMap::default();
    for (number, shard) in shards.iter().enumerate() {
        for (name, _) in shard.contents.kernels() {
            let other = match homes.insert(name.to_owned(), number) {
                Some(earlier) => &shards[earlier],
                None if target.contents.either(|scan| scan.kernels.contains_key(name)) => target,
                None => continue,
            };
            let other = other.contents.pair.path(Side::Source);
            let error =
                Diagnostic::error(format!("`{name}` is both here and in {}", other.shown()));
            let error = error.in_file(&shard.contents.pair.path(Side::Source));
            return Err(error.help("remove the pair that is stale, or merge the folder anew"));
        }
    }
    Ok(homes)
}

/// Fails if a kernel would still be in only one of the two files.
fn refuse_halves(
    contents: &Contents,
    added: &Both<Vec<usize>>,
    labels: &[Label],
) -> Result<(), Diagnostic> {
    for side in Side::BOTH {
        let mut lacking = contents.lacking_in(side);
        if !lacking.is_empty() {
            let added: FxHashSet<&str> =
                added[side].iter().map(|&index| labels[index].name.as_str()).collect();
            lacking.retain(|name| !added.contains(name));
        }
        if !lacking.is_empty() {
            let names = first_few(&lacking);
            let error = Diagnostic::error(format!(
                "it lacks {names}, which the other file of its pair has"
            ));
            let them = by_number(lacking.len(), "it", "them");
            let help = format!("append {them} to this pair again, or write the pair anew");
            return Err(error.in_file(&contents.pair.path(side)).help(help));
        }
    }
    Ok(())
}
