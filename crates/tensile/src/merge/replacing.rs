//! Looks at what a merge would overwrite or leave behind, so that it loses and doubles nothing.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rocm_gen_output::Batch;
use rocm_gen_parse::words::first_few;
use rocm_gen_parse::{Diagnostic, Diagnostics};

use super::accounting::{Accounting, OldFile};
use crate::Error;
use crate::error::At;
use crate::format::marker::Writer;
use crate::format::pair::{Pair, Side, is_shared_stem};
use crate::format::tensile;
use crate::kernel::OwnStems;
use crate::state::inventory::Inventory;
use crate::static_headers::{self, StaticHeader};

/// The new state of a folder, beside the old.
pub(super) struct Replacement<'r> {
    pub folder: &'r Path,
    /// The pairs that the merge writes.
    pub stems: &'r IndexSet<String>,
    pub static_headers: &'r [StaticHeader],
    pub earlier: &'r Inventory,
    pub accounting: Accounting<'r>,
    /// Whether a Ninja file links the shared pairs. It would leave out one that is not planned.
    pub has_ninja_file: bool,
}

/// What becomes of a pair that the merge does not write.
enum Fate {
    /// It is only `append`'s, or another program's.
    Stays,
    /// It is stale, but somebody has changed this file of it.
    StaysEdited(PathBuf),
    Goes,
}

impl Replacement<'_> {
    /// Fails if anything would be lost. Else it adds the files to remove, and returns the inventory.
    pub fn plan(
        &self,
        batch: &mut Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<Inventory, Error> {
        let mut inventory = Inventory::default();
        let losing_text = batch.files_that_lose_text();
        for stem in self.stems {
            let pair = Pair::new(self.folder, stem);
            for side in Side::BOTH {
                if losing_text.contains(&*pair.path(side))
                    && diagnostics.recover(self.refuse_to_replace(&pair, side)).is_none()
                {
                    break;
                }
            }
            inventory.pairs.insert(stem.clone());
        }
        for header in self.static_headers {
            diagnostics.recover(header.refuse_to_lose_text(self.folder));
            inventory.headers.push(header.as_copied());
        }

        let own_stems = LazyCell::new(|| OwnStems::of(self.accounting.seen.names()));
        let may_double = |stem: &str| is_shared_stem(stem) || own_stems.has(stem);
        let mut unplanned: BTreeSet<String> = self.earlier.pairs.clone();
        unplanned.retain(|stem| !self.stems.contains(stem));
        for pair in
            Pair::all_in(self.folder, |stem| !self.stems.contains(stem) && may_double(stem))?
        {
            unplanned.insert(pair.stem);
        }
        for stem in unplanned {
            let pair = Pair::new(self.folder, &stem);
            match diagnostics.recover(self.fate_of(&pair, may_double(&stem))) {
                None | Some(Fate::Stays) => {}
                Some(Fate::StaysEdited(path)) => {
                    let message =
                        "this pair is no longer planned, but it has been changed, so it is kept";
                    diagnostics.push(
                        Diagnostic::warning(message).in_file(&path).help("remove it by hand"),
                    );
                    inventory.pairs.insert(stem);
                }
                Some(Fate::Goes) => {
                    for path in pair.paths() {
                        if path.try_exists().at(&path)? {
                            batch.add_obsolete(path);
                        }
                    }
                }
            }
        }

        for copy in &self.earlier.headers {
            if !self.static_headers.iter().any(|header| header.name == copy.name) {
                static_headers::remove_stale(copy, self.folder, batch, diagnostics)?;
            }
        }
        diagnostics.check()?;
        Ok(inventory)
    }

    fn refuse_to_replace(&self, pair: &Pair, side: Side) -> Result<(), Diagnostic> {
        let file = OldFile::read(pair, side)?;
        match self.accounting.unknown_text(&file)? {
            Some(error) => Err(error),
            None => self.accounting.refuse_to_drop_appended(&file),
        }
    }

    fn fate_of(&self, pair: &Pair, may_double: bool) -> Result<Fate, Diagnostic> {
        let files = [OldFile::read(pair, Side::Source)?, OldFile::read(pair, Side::Header)?];
        let conflict = if may_double { self.conflict(&files)? } else { None };
        let is_stale = self.earlier.pairs.contains(&pair.stem)
            || files.iter().any(|file| self.is_of_a_merge(file));
        if conflict.is_none() && !is_stale {
            return Ok(Fate::Stays);
        }
        let with_reason = |error: Diagnostic| match &conflict {
            Some(reason) => error.help(format!("the merge has to remove this pair, as {reason}")),
            None => error,
        };
        for file in &files {
            match self.accounting.unknown_text(file)? {
                Some(error) if conflict.is_some() => return Err(with_reason(error)),
                Some(_) => return Ok(Fate::StaysEdited(pair.path(file.side))),
                None => {}
            }
        }
        for file in &files {
            self.accounting.refuse_to_drop_appended(file).map_err(with_reason)?;
        }
        Ok(Fate::Goes)
    }

    /// Why a shared pair, or a kernel's own, cannot stay beside the new ones.
    fn conflict(&self, files: &[OldFile<'_>]) -> Result<Option<String>, Diagnostic> {
        for OldFile { pair, side, scan } in files {
            if self.has_ninja_file && pair.is_shared() {
                return Ok(Some("the Ninja file would not compile it".to_owned()));
            }
            let mut doubled: Vec<&str> = scan.kernels.keys().map(|name| &**name).collect();
            doubled.retain(|name| self.accounting.seen.has(name));
            if !doubled.is_empty() {
                return Ok(Some(format!("it would define {} again", first_few(&doubled))));
            }
            let has_unmarked_text = !scan.other_text.is_empty() || scan.damage.is_some();
            if has_unmarked_text && (pair.is_shared() || tensile::wrote_start(pair, *side)?) {
                return Ok(Some("it may define a kernel of the input again".to_owned()));
            }
        }
        Ok(None)
    }

    /// Whether the file is ours, and is not there only for appended kernels that stay.
    fn is_of_a_merge(&self, OldFile { scan, .. }: &OldFile<'_>) -> bool {
        let has_merged = scan.kernels.values().any(|marked| marked.writer != Writer::Append);
        scan.first_marker.is_some()
            && (has_merged || scan.kernels.is_empty() || self.accounting.discards_appended)
    }
}
