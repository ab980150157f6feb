//! The files that a command has written, so that a later one knows what it may replace or remove.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rocm_gen_output::Batch;
use rocm_gen_output::if_present;
use rocm_gen_parse::Diagnostic;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::files::{self, VERSION};
use crate::error::At;
use crate::kernel::check_pair_stem;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inventory {
    version: u64,
    /// The stems of the pairs.
    pub pairs: BTreeSet<String>,
    pub headers: Vec<CopiedHeader>,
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

impl Inventory {
    /// One that is missing, damaged or of another version is empty.
    pub fn read(folder: &Path, name: &str) -> Result<Self, Diagnostic> {
        let path = files::path(folder, name);
        let json = if_present(fs::read(&path)).at(&path)?.unwrap_or_default();
        files::version(&path, &json)?;
        let mut inventory: Self = serde_json::from_slice(&json).unwrap_or_default();
        inventory.pairs.retain(|stem| check_pair_stem(stem).is_ok());
        inventory.headers.retain(|header| files::is_below(Path::new(&header.name)));
        Ok(inventory)
    }

    pub fn add_to(
        mut self,
        batch: &mut Batch,
        folder: &Path,
        name: &str,
    ) -> Result<(), Diagnostic> {
        self.version = VERSION;
        let json = serde_json::to_vec(&self).expect("the inventory is plain data");
        match batch.add_record(&files::path(folder, name), &json) {
            // A folder that is up to date may be read-only, and have been copied without its state.
            Err(_) if !batch.has_changes() => Ok(()),
            outcome => outcome,
        }
    }
}
