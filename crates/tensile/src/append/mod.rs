//! Adds kernels to one pair, under the folder's lock.

mod addition;
mod holder;
mod own_pairs;
pub(crate) mod pending;

use std::cell::LazyCell;
use std::path::Path;

use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::append::addition::{Addition, Missing};
use crate::append::holder::{ABSENT, Holder, other_text};
use crate::error::MERGE_HELP;
use crate::format::contents::{Contents, Presence};
use crate::format::marker::Writer;
use crate::format::pair::{Both, Side, is_shared_stem};
use crate::input::Seen;
use crate::kernel::{Label, OwnStems};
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
        append_to_pair(&self.pair, &mut spool, diagnostics)
    }
}

/// Appends kernels with distinct names. The caller holds the lock.
fn append_to_pair(
    pair: &Pair,
    spool: &mut Spool,
    diagnostics: &mut Diagnostics,
) -> Result<usize, Error> {
    let mut target = Holder::read(pair.clone())?;
    let mut shards = Vec::new();
    if pair.is_shared() {
        // A build has `Kernels` or the numbered pairs. A kernel in the other kind is not in that build.
        let is_of_layout =
            |stem: &str| is_shared_stem(stem) && (stem == "Kernels") == (pair.stem == "Kernels");
        refuse_other_layouts(&pair.folder, &spool.labels, is_of_layout)?;
        for shard in Pair::all_in(&pair.folder, |stem| is_of_layout(stem) && stem != pair.stem)? {
            shards.push(Holder::read(shard)?);
        }
    }
    let homes = find_homes(&target, &shards)?;

    let mut missing: Both<Vec<Missing>> = Both::default();
    let mut appended = 0;
    for index in 0..spool.labels.len() {
        let mut holder = &mut target;
        let mut presence = holder.presence(spool, index)?;
        let home = homes.get(spool.labels[index].name.as_str());
        for (number, shard) in shards.iter_mut().enumerate() {
            if presence == ABSENT && (home == Some(&number) || shard.old_pair.is_some()) {
                presence = shard.presence(spool, index)?;
                holder = shard;
            }
        }
        let writer = holder.contents.writer_of(&spool.labels[index].name).unwrap_or(Writer::Append);
        let mut is_added = false;
        for side in Side::BOTH {
            match presence[side] {
                Presence::Same => {}
                Presence::Absent => {
                    missing[side].push(Missing { index, writer });
                    is_added = true;
                }
                Presence::Different => {
                    diagnostics.push(other_text(&spool.labels[index], &holder.contents.pair, side));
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
    write(&target, missing, spool)?;
    Ok(appended)
}

fn write(
    target: &Holder,
    missing: Both<Vec<Missing>>,
    spool: &mut Spool,
) -> Result<(), Diagnostic> {
    let mut additions =
        Both::try_from_fn(|side| Addition::new(target, side, &missing[side], &spool.labels))?;
    if additions.source.length == 0 && additions.header.length == 0 {
        return Ok(());
    }
    // A pair with unmarked kernels gets no seal, since its header does not tell what it holds.
    if additions.source.roster == additions.header.roster && target.old_pair.is_none() {
        additions.source.add_seal();
    }
    let offsets = Both::from_fn(|side| additions[side].offset);
    let lengths = Both::from_fn(|side| additions[side].length);
    journal::append(&target.contents.pair, offsets, lengths, |side, output| {
        additions[side].write(side, spool, output)
    })
}

/// Fails if one of `kernels` is in a shared pair or in a pair of its own, and that is no `target`.
fn refuse_other_layouts(
    folder: &Path,
    kernels: &[Label],
    is_target: impl Fn(&str) -> bool,
) -> Result<(), Diagnostic> {
    let own_stems =
        LazyCell::new(|| OwnStems::of(kernels.iter().map(|kernel| kernel.name.as_str())));
    let by_name = LazyCell::new(|| {
        kernels.iter().map(|kernel| (kernel.name.as_str(), kernel)).collect::<FxHashMap<_, _>>()
    });
    for pair in Pair::all_in(folder, |stem| {
        !is_target(stem) && (is_shared_stem(stem) || own_stems.has(stem))
    })? {
        let contents = Contents::read(pair)?;
        if let Some(kernel) = contents.kernels().iter().find_map(|(name, _)| by_name.get(name)) {
            let path = contents.pair.path(Side::Source);
            let message = format!(
                "`{}` is in {} already, and would be defined twice",
                kernel.name,
                path.shown()
            );
            let help = "use the flags that wrote that pair, or remove the pair if it is from an older build";
            return Err(kernel.blame(Diagnostic::error(message).help(help)));
        }
    }
    Ok(())
}

/// For each kernel of the other shards, the one that has it. Fails if two pairs have one.
fn find_homes(target: &Holder, shards: &[Holder]) -> Result<FxHashMap<String, usize>, Diagnostic> {
    let mut homes = FxHashMap::default();
    for (number, shard) in shards.iter().enumerate() {
        for (name, writer) in shard.contents.kernels() {
            let other = match homes.insert(name.to_owned(), number) {
                _ if writer == Writer::MergeIntoEach => continue,
                Some(earlier) => &shards[earlier],
                None if target.contents.either(|scan| scan.kernels.contains_key(name)) => target,
                None => continue,
            };
            let other = other.contents.pair.path(Side::Source);
            let error =
                Diagnostic::error(format!("`{name}` is both here and in {}", other.shown()));
            let error = error.in_file(&shard.contents.pair.path(Side::Source));
            return Err(error.help(format!("remove the pair that is stale, or {MERGE_HELP}")));
        }
    }
    Ok(homes)
}

/// Fails if a kernel would still be in only one of the two files.
fn refuse_halves(
    contents: &Contents,
    added: &Both<Vec<Missing>>,
    labels: &[Label],
) -> Result<(), Diagnostic> {
    for side in Side::BOTH {
        let mut lacking = contents.lacking_in(side);
        if !lacking.is_empty() {
            let added: FxHashSet<&str> =
                added[side].iter().map(|kernel| labels[kernel.index].name.as_str()).collect();
            lacking.retain(|name| !added.contains(name));
        }
        if !lacking.is_empty() {
            let names = first_few(&lacking);
            let error = Diagnostic::error(format!(
                "it lacks {names}, which the other file of its pair has"
            ));
            let them = by_number(lacking.len(), "it", "them");
            let help = format!("append {them} to this pair again, or {MERGE_HELP}");
            return Err(error.in_file(&contents.pair.path(side)).help(help));
        }
    }
    Ok(())
}
