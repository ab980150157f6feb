//! The pairs that the last merge wrote, so that the next can remove those it no longer plans.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::{VERSION, index};
use crate::error::{At, if_present};
use crate::kernel::check_pair_stem;
use crate::{Error, Pair};

#[derive(Serialize, Deserialize)]
struct Inventory {
    version: u64,
    pairs: Vec<Written>,
}

/// A pair as a merge wrote it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Written {
    pub stem: String,
    /// The length and digest of each file.
    pub files: [[u64; 2]; 2],
}

/// Pairs that are no longer planned, and that nobody has changed.
pub(crate) struct Leftovers(Vec<Pair>);

/// Adds the new inventory to `batch`, and sorts out the pairs that only the old one has.
pub(crate) fn update(
    folder: &Path,
    mut pairs: Vec<Written>,
    batch: &mut Batch,
    diagnostics: &mut Diagnostics,
) -> Result<Leftovers, Error> {
    let path = super::path(folder, "merged.json");
    let text = if_present(fs::read(&path)).at(&path)?.unwrap_or_default();
    let mut earlier = super::parse_json(&path, &text)?
        .map_or_else(Vec::new, |inventory: Inventory| inventory.pairs);
    let planned: FxHashSet<_> = pairs.iter().map(|pair| &pair.stem).collect();
    earlier.retain(|Written { stem, .. }| !planned.contains(stem) && check_pair_stem(stem).is_ok());
    let mut leftovers = Vec::new();
    for written in earlier {
        let pair = Pair::new(folder, &written.stem);
        let paths = pair.paths();
        let [source, header] =
            [0, 1].map(|side| is_as_written(&paths[side], written.files[side]).at(&paths[side]));
        let states = [source?, header?];
        if states.contains(&Some(false)) {
            let warning = Diagnostic::warning(
                "this pair is no longer planned, but it has been changed, so it is kept",
            );
            diagnostics.push(warning.in_file(&paths[0]).help("remove it by hand"));
            pairs.push(written);
        } else if batch.mode() == Mode::Write {
            leftovers.push(pair);
        } else {
            let present = paths.iter().zip(states).filter(|(_, state)| state.is_some());
            present.for_each(|(path, _)| batch.add_obsolete(path));
        }
    }
    let text = serde_json::to_vec(&Inventory { version: VERSION, pairs })
        .expect("the inventory is plain data");
    batch.add_record(&path, &text)?;
    Ok(Leftovers(leftovers))
}

/// `None` if the file is gone.
fn is_as_written(path: &Path, [length, digest]: [u64; 2]) -> io::Result<Option<bool>> {
    let Some(metadata) = if_present(path.symlink_metadata())? else { return Ok(None) };
    if !metadata.is_file() || metadata.len() != length {
        return Ok(Some(false));
    }
    let (mut file, mut hasher) = (File::open(path)?, XxHash3_64::new());
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.write(&buffer[..count]);
    }
    Ok(Some(hasher.finish() == digest))
}

impl Leftovers {
    pub fn remove(self) -> Result<Vec<PathBuf>, Error> {
        let mut removed = Vec::new();
        for pair in self.0 {
            for path in pair.paths() {
                removed.extend(if_present(fs::remove_file(&path)).at(&path)?.map(|()| path));
            }
            let index = index::path(&pair);
            if_present(fs::remove_file(&index)).at(&index)?;
        }
        Ok(removed)
    }
}
