//! Looks at what a merge would overwrite or leave behind, so that it loses and doubles nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use indexmap::IndexSet;
use rocm_gen_output::Batch;
use rocm_gen_output::if_present;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics};

use crate::Error;
use crate::error::{At, DISCARD_HELP};
use crate::format::contents::Contents;
use crate::format::marker::Writer;
use crate::format::pair::{Pair, Side, is_shared_stem};
use crate::format::scan::read_range;
use crate::input::Findings;
use crate::state::inventory::{CopiedHeader, Inventory};
use crate::version1::UnmarkedLines;

/// Tensile's includes follow a licence of about 1,500 bytes.
const PREAMBLE_LENGTH: u64 = 8192;

/// The new state of a folder, beside the old.
pub(crate) struct Replacement<'r> {
    pub folder: &'r Path,
    /// The pairs that the merge writes.
    pub stems: &'r IndexSet<String>,
    pub findings: &'r Findings,
    pub earlier: &'r Inventory,
    pub unmarked: &'r UnmarkedLines,
    pub discards_appended: bool,
}

impl Replacement<'_> {
    /// Fails if anything would be lost. Else it adds the files to remove, and returns the inventory.
    pub fn check(
        &self,
        batch: &mut Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<Inventory, Error> {
        let mut inventory = Inventory::default();
        for stem in self.stems {
            let contents = Contents::read(Pair::new(self.folder, stem))?;
            diagnostics.recover(refuse_foreign_files(&contents));
            diagnostics.recover(self.refuse_to_drop_appended(&contents));
            inventory.pairs.insert(stem.clone());
        }

        let mut unplanned: BTreeSet<String> = self.earlier.pairs.clone();
        for pair in Pair::shared_in(self.folder)? {
            unplanned.insert(pair.stem);
        }
        unplanned.retain(|stem| !self.stems.contains(stem));
        let writes_shared_pairs = self.stems.iter().any(|stem| is_shared_stem(stem));
        for stem in unplanned {
            let mut contents = Contents::read(Pair::new(self.folder, &stem))?;
            if !self.is_superseded(&contents, writes_shared_pairs) {
                continue;
            }
            diagnostics.recover(self.refuse_to_drop_appended(&contents));
            if self.unmarked.covers(&contents.pair) || contents.is_untouched()? {
                for path in contents.pair.paths().into_iter().filter(|path| path.is_file()) {
                    batch.add_obsolete(path);
                }
            } else {
                diagnostics.push(self.kept(&contents));
                inventory.pairs.insert(stem);
            }
        }
        self.replace_static_headers(&mut inventory, batch, diagnostics)?;
        diagnostics.check()?;
        Ok(inventory)
    }

    /// Whether a pair that this merge does not write has to go.
    fn is_superseded(&self, contents: &Contents, writes_shared_pairs: bool) -> bool {
        if self.earlier.pairs.contains(&contents.pair.stem) {
            return true;
        }
        let kernels = contents.kernels();
        let is_stale = kernels.iter().any(|(_, writer)| *writer == Writer::Merge);
        let is_discarded = self.discards_appended && contents.either(|scan| scan.is_ours);
        let may_double = writes_shared_pairs && contents.either(|scan| scan.has_unmarked_kernels);
        is_stale || is_discarded || may_double || !self.doubled_by(contents).is_empty()
    }

    /// The kernels of an unplanned pair that the new shared pairs define too.
    fn doubled_by<'c>(&self, contents: &'c Contents) -> Vec<&'c str> {
        let mut doubled = Vec::new();
        if contents.pair.is_shared() && self.stems.iter().any(|stem| is_shared_stem(stem)) {
            for (name, _) in contents.kernels() {
                if self.findings.seen.has_in_shared_pair(name) {
                    doubled.push(name);
                }
            }
        }
        doubled
    }

    fn kept(&self, contents: &Contents) -> Diagnostic {
        let start = "this pair is no longer planned, but it has been changed";
        let doubled = self.doubled_by(contents);
        let diagnostic = if doubled.is_empty() {
            Diagnostic::warning(format!("{start}, so it is kept"))
        } else {
            Diagnostic::error(format!("{start}, and would define {} again", first_few(&doubled)))
        };
        diagnostic.in_file(&contents.pair.path(Side::Source)).help("remove it by hand")
    }

    fn refuse_to_drop_appended(&self, contents: &Contents) -> Result<(), Diagnostic> {
        if self.discards_appended {
            return Ok(());
        }
        let mut lacking = Vec::new();
        for (name, writer) in contents.kernels() {
            if writer == Writer::Append && !self.findings.seen.has(name) {
                lacking.push(name);
            }
        }
        if lacking.is_empty() {
            return self.unmarked.refuse_to_drop(&contents.pair);
        }
        let was = by_number(lacking.len(), "was", "were");
        let them = by_number(lacking.len(), "it", "them");
        let message =
            format!("{} {was} appended here, and the input lacks {them}", first_few(&lacking));
        let error = Diagnostic::error(message).in_file(&contents.pair.path(Side::Source));
        Err(error.help(format!("add {them} to the input, or {DISCARD_HELP} to drop {them}")))
    }

    /// Notes the static headers of this merge, and removes those that only an earlier one copied.
    fn replace_static_headers(
        &self,
        inventory: &mut Inventory,
        batch: &mut Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        for header in &self.findings.static_headers {
            inventory.headers.push(CopiedHeader::new(&header.name, &header.text));
        }
        let names: BTreeSet<&str> =
            self.findings.static_headers.iter().map(|header| header.name.as_str()).collect();
        for earlier in &self.earlier.headers {
            if names.contains(earlier.name.as_str()) {
                continue;
            }
            let path = self.folder.join(&earlier.name);
            let Some(text) = if_present(fs::read(&path)).at(&path)? else { continue };
            if CopiedHeader::new(&earlier.name, &text) == *earlier {
                batch.add_obsolete(path);
            } else {
                let message =
                    "this header has left the input, but it has been changed, so it is kept";
                diagnostics
                    .push(Diagnostic::warning(message).in_file(&path).help("remove it by hand"));
            }
        }
        Ok(())
    }
}

/// Fails unless the files are empty, or a kernel pair that rocm-gen or Tensile wrote.
fn refuse_foreign_files(contents: &Contents) -> Result<(), Diagnostic> {
    let pair = &contents.pair;
    let (source, header) = (contents.kernels_of(Side::Source), contents.kernels_of(Side::Header));
    // Static headers have no source, so only a header can be one of them beside a source of ours.
    if header.is_ours || (pair.is_shared() && (source.is_ours || contents.is_sealed())) {
        return Ok(());
    }
    let mentions = |side: Side, name: &str| -> Result<bool, Diagnostic> {
        let start = read_range(&pair.path(side), 0..PREAMBLE_LENGTH)?;
        Ok(memchr::memmem::find(&start, name.as_bytes()).is_some())
    };
    let is_tensiles = !source.is_ours
        && mentions(Side::Source, &pair.header_name())?
        && mentions(Side::Header, "KernelHeader.h")?;
    let foreign = if is_tensiles {
        return Ok(());
    } else if header.has_other_text {
        Side::Header
    } else if source.has_other_text && !source.is_ours {
        Side::Source
    } else {
        return Ok(());
    };
    let message =
        format!("the pair `{}` would replace this file, which is no kernel file", pair.stem);
    let error = Diagnostic::error(message).in_file(&pair.path(foreign));
    Err(error.help("rename the group or the kernel, or remove the file"))
}
