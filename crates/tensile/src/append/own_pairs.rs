//! What an append does when files are not merged: each kernel gets a pair of its own.

use std::path::Path;

use rocm_gen_output::Batch;
use rocm_gen_parse::Diagnostics;
use rustc_hash::FxHashSet;

use super::refuse_other_layouts;
use crate::append::holder::{Holder, other_text};
use crate::format::contents::Presence;
use crate::format::marker::Writer;
use crate::format::pair::Side;
use crate::format::scan::length_of;
use crate::format::writer::FileWriter;
use crate::kernel::Label;
use crate::spool::Spool;
use crate::{Error, Pair};

/// Adds the files that are missing to `batch`, and returns for how many kernels it did.
///
/// A file that exists with other text is an error, and is never replaced.
pub(super) fn add_to(
    batch: &mut Batch,
    folder: &Path,
    spool: &mut Spool,
    diagnostics: &mut Diagnostics,
) -> Result<usize, Error> {
    let stems: FxHashSet<String> = spool.labels.iter().map(Label::own_stem).collect();
    refuse_other_layouts(folder, &spool.labels, |stem| stems.contains(stem))?;
    let mut written = 0;
    for index in 0..spool.labels.len() {
        let pair = Pair::new(folder, &spool.labels[index].own_stem());
        let mut holder = Holder::read(pair.clone())?;
        let presence = holder.presence(spool, index)?;
        let writer = holder.contents.writer_of(&spool.labels[index].name).unwrap_or(Writer::Append);
        let mut is_written = false;
        for side in Side::BOTH {
            let path = pair.path(side);
            if length_of(&path)? == 0 {
                let text = spool.text(index, side)?;
                let mut file = FileWriter::start(&pair, side, batch)?;
                file.add(writer, &spool.labels[index], &text)?;
                file.finish(batch)?;
                is_written = true;
            } else if presence[side] != Presence::Same {
                diagnostics.push(other_text(&spool.labels[index], &pair, side));
                break;
            }
        }
        written += usize::from(is_written);
    }
    diagnostics.check()?;
    Ok(written)
}
