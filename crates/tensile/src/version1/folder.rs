//! What a merge would lose of a folder of version 1.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read};
use std::path::Path;

use rocm_gen_output::if_present;
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::words::counted;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use twox_hash::XxHash3_64;

use super::index::indexed_pairs;
use super::{OldPair, line_digest, lines_of};
use crate::error::{At, DISCARD_HELP};
use crate::format::contents::Contents;
use crate::format::pair::{Both, Pair, Side, is_shared_stem};
use crate::format::scan::{Scan, error_at};
use crate::kernel::check_pair_stem;
use crate::state::files;

#[derive(Default, Deserialize)]
struct Inventory {
    pairs: Vec<MergedPair>,
}

#[derive(Deserialize)]
struct MergedPair {
    stem: String,
    files: Both<AsMerged>,
}

/// The length and digest of a file as the last merge wrote it.
#[derive(Clone, Copy, Deserialize)]
struct AsMerged {
    length: u64,
    digest: u64,
}

impl AsMerged {
    fn is_start_of(self, path: &Path) -> io::Result<bool> {
        let Some(file) = if_present(File::open(path))? else { return Ok(false) };
        let mut start = file.take(self.length);
        let (mut hasher, mut buffer) = (XxHash3_64::new(), vec![0; 1 << 16]);
        while let count @ 1.. = start.read(&mut buffer)? {
            hasher.write(&buffer[..count]);
        }
        Ok(hasher.finish() == self.digest)
    }
}

/// The lines that version 1 may have appended, and that the input has not shown so far.
#[derive(Default)]
pub(crate) struct OldFolder {
    /// The stems of the pairs that its last merge wrote.
    pub merged_pairs: BTreeSet<String>,
    pending: FxHashSet<u64>,
    by_stem: BTreeMap<String, Vec<Line>>,
}

struct Line {
    side: Side,
    offset: u64,
    digest: u64,
}

impl OldFolder {
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = files::path(folder, files::MERGED);
        let json = if_present(fs::read(&path)).at(&path)?.unwrap_or_default();
        let inventory: Inventory = serde_json::from_slice(&json).unwrap_or_default();
        let mut as_merged = BTreeMap::new();
        for MergedPair { stem, files } in inventory.pairs {
            if check_pair_stem(&stem).is_ok() {
                as_merged.insert(stem, files);
            }
        }
        let mut stems: BTreeSet<String> = as_merged.keys().cloned().collect();
        let mut unmarked = Self { merged_pairs: stems.clone(), ..Self::default() };
        for pair in indexed_pairs(folder)?.into_iter().chain(Pair::all_in(folder, is_shared_stem)?)
        {
            stems.insert(pair.stem);
        }
        for stem in stems {
            let contents = Contents::read(Pair::new(folder, &stem))?;
            let has_banner = contents.either(|scan| scan.is_of_version_1);
            if !has_banner && OldPair::read(&contents)?.is_none() {
                continue;
            }
            let mut lines = Vec::new();
            for side in Side::BOTH {
                let path = contents.pair.path(side);
                let mut merged_length = 0;
                if let Some(merged) = as_merged.get(&stem)
                    && merged[side].is_start_of(&path).at(&path)?
                {
                    merged_length = merged[side].length;
                }
                Scan::read_with(&contents.pair, side, |offset, line| {
                    if offset >= merged_length {
                        lines.push(Line { side, offset, digest: line_digest(line) });
                    }
                })?;
            }
            unmarked.pending.extend(lines.iter().map(|line| line.digest));
            unmarked.by_stem.insert(stem, lines);
        }
        Ok(unmarked)
    }

    pub fn account_for(&mut self, texts: &Both<Vec<u8>>) {
        if !self.pending.is_empty() {
            for line in lines_of(&texts.source).chain(lines_of(&texts.header)) {
                self.pending.remove(&line_digest(line));
            }
        }
    }

    /// Whether version 1 wrote the pair, so that what it holds is checked by [`Self::refuse_to_drop`].
    pub fn covers(&self, pair: &Pair) -> bool {
        self.by_stem.contains_key(&pair.stem)
    }

    pub fn refuse_to_drop(&self, pair: &Pair) -> Result<(), Diagnostic> {
        let lines = self.by_stem.get(&pair.stem).map_or(&[][..], Vec::as_slice);
        let lacking: Vec<&Line> =
            lines.iter().filter(|line| self.pending.contains(&line.digest)).collect();
        let Some(first) = lacking.first() else { return Ok(()) };
        let message = format!(
            "the input lacks {} that rocm-gen 0.1.0 may have appended to this pair",
            counted(lacking.len(), "line")
        );
        let error = error_at(&pair.path(first.side), first.offset, message);
        Err(error.help(format!("add those kernels to the input, or {DISCARD_HELP} to drop them")))
    }
}
