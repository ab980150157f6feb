//! The headers that lie beside per-kernel files, and are copied to the output.

use std::fs;
use std::path::Path;

use rocm_gen_output::{Batch, if_present};
use rocm_gen_parse::{Diagnostic, Diagnostics};

use crate::error::At;
use crate::format::tensile::STATIC_HEADERS;
use crate::state::files;
use crate::state::inventory::{CopiedHeader, Inventory};

pub(crate) struct StaticHeader {
    pub name: String,
    pub text: Vec<u8>,
}

impl StaticHeader {
    pub fn as_copied(&self) -> CopiedHeader {
        CopiedHeader::new(&self.name, &self.text)
    }

    /// Fails unless the file that this one would replace in `folder` is known to be a copy.
    pub fn refuse_to_lose_text(&self, folder: &Path) -> Result<(), Diagnostic> {
        let path = folder.join(&self.name);
        let Some(old) = if_present(fs::read(&path)).at(&path)? else { return Ok(()) };
        if STATIC_HEADERS.contains(&self.name.as_str())
            || with_plain_line_ends(&self.text).starts_with(&with_plain_line_ends(&old))
        {
            return Ok(());
        }
        for name in [files::MERGED, files::APPENDED] {
            let copies = Inventory::read(folder, name)?.headers;
            if copies.iter().any(|copy| copy.name == self.name && is_as_copied(copy, &old)) {
                return Ok(());
            }
        }
        let error = Diagnostic::error(
            "the input's header would replace this file, which is no copy that rocm-gen made",
        );
        Err(error.in_file(&path).help("move the file away, or rename the header in the input"))
    }
}

/// Removes a header that has left the input, unless it has been changed since it was copied.
pub(crate) fn remove_stale(
    copy: &CopiedHeader,
    folder: &Path,
    batch: &mut Batch,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let path = folder.join(&copy.name);
    let Some(text) = if_present(fs::read(&path)).at(&path)? else { return Ok(()) };
    if is_as_copied(copy, &text) {
        batch.add_obsolete(path);
    } else {
        let message = "this header has left the input, but it has been changed, so it is kept";
        diagnostics.push(Diagnostic::warning(message).in_file(&path).help("remove it by hand"));
    }
    Ok(())
}

fn is_as_copied(copy: &CopiedHeader, text: &[u8]) -> bool {
    *copy == CopiedHeader::new(&copy.name, text)
        || *copy == CopiedHeader::new(&copy.name, &with_plain_line_ends(text))
}

fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|&byte| byte != b'\r').collect()
}
