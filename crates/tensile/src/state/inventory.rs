//! The files that the last merge wrote, so that the next can remove those it no longer plans.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rocm_gen_output::Batch;
use rocm_gen_output::if_present;
use rocm_gen_parse::Diagnostic;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::files::{self, INVENTORY, VERSION};
use crate::error::At;
use crate::format::pair::Both;
use crate::kernel::check_pair_stem;
use crate::version1::AsMerged;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inventory {
    version: u64,
    /// The stems of the pairs.
    pub pairs: BTreeSet<String>,
    pub headers: Vec<CopiedHeader>,
    /// What version 1 knew of each pair.
    #[serde(skip)]
    pub as_merged: BTreeMap<String, Both<AsMerged>>,
}

/// A static header, which has no markers to tell whether it is as it was copied.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CopiedHeader {
    pub name: String,
    digest: u64,
}

impl CopiedHeader {
    pub fn new(name: &str, text: &[u8]) -> Self {
        Self { name: name.to_owned(), digest: XxHash3_64::oneshot(text) }
    }
}

#[derive(Default, Deserialize)]
struct InventoryOfVersion1 {
    pairs: Vec<PairOfVersion1>,
}

#[derive(Deserialize)]
struct PairOfVersion1 {
    stem: String,
    files: Both<AsMerged>,
}

impl Inventory {
    /// One that is missing or damaged is empty.
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let path = files::path(folder, INVENTORY);
        let json = if_present(fs::read(&path)).at(&path)?.unwrap_or_default();
        let mut inventory = Self::default();
        if files::version(&path, &json)? == Some(1) {
            let old: InventoryOfVersion1 = serde_json::from_slice(&json).unwrap_or_default();
            for PairOfVersion1 { stem, files } in old.pairs {
                inventory.pairs.insert(stem.clone());
                inventory.as_merged.insert(stem, files);
            }
        } else {
            inventory = serde_json::from_slice(&json).unwrap_or_default();
        }
        inventory.pairs.retain(|stem| check_pair_stem(stem).is_ok());
        inventory.as_merged.retain(|stem, _| inventory.pairs.contains(stem));
        inventory.headers.retain(|header| files::is_below(Path::new(&header.name)));
        Ok(inventory)
    }

    pub fn add_to(mut self, batch: &mut Batch, folder: &Path) -> Result<(), Diagnostic> {
        self.version = VERSION;
        let json = serde_json::to_vec(&self).expect("the inventory is plain data");
        match batch.add_record(&files::path(folder, INVENTORY), &json) {
            // A folder that is up to date may be read-only, and have been copied without its state.
            Err(_) if !batch.has_changes() => Ok(()),
            outcome => outcome,
        }
    }
}
