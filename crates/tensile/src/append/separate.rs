//! What an append does when files are not merged: each kernel gets a pair of its own.

use std::path::Path;

use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::Diagnostics;

use crate::append::known::{Known, other_text};
use crate::format::contents::Presence;
use crate::format::marker::Writer;
use crate::format::pair::Side;
use crate::format::writer::FileWriter;
use crate::spool::Spool;
use crate::state::lock::Lock;
use crate::{Error, Pair, Waiting};

/// Writes the files that are missing, all or none, and returns for how many kernels it did.
///
/// A file that exists with other text is an error, and is never replaced.
pub(crate) fn write(
    folder: &Path,
    spool: &mut Spool,
    waiting: &Waiting,
    diagnostics: &mut Diagnostics,
) -> Result<usize, Error> {
    let lock = Lock::acquire(folder, waiting)?;
    lock.recover()?;
    let mut batch = Batch::new(Mode::Write);
    lock.prepare(&mut batch);
    let mut written = 0;
    for index in 0..spool.labels.len() {
        let pair = Pair::new(folder, &spool.labels[index].own_stem());
        let presence = Known::read(pair.clone())?.presence(spool, index)?;
        let mut is_written = false;
        for side in Side::BOTH {
            if !pair.path(side).exists() {
                let text = spool.text(index, side)?;
                let mut file = FileWriter::start(&pair, side, &mut batch)?;
                file.add(Writer::Append, &spool.labels[index], &text)?;
                file.finish(&mut batch)?;
                is_written = true;
            } else if presence[side] != Presence::Same {
                diagnostics.push(other_text(&spool.labels[index], &pair, side));
                break;
            }
        }
        written += usize::from(is_written);
    }
    diagnostics.check()?;
    lock.commit(batch)?;
    Ok(written)
}
