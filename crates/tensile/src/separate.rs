//! What an append does when files are not merged: each kernel gets a pair of its own.

use std::fs;
use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::FxHashSet;

use crate::error::{At, if_present};
use crate::pair::Tail;
use crate::state::lock::Lock;
use crate::{Error, Kernel, Pair, Waiting};

/// Writes a pair for each kernel, all or none, and returns the `.cpp` files.
///
/// A file that exists with other text is an error, and is never replaced.
pub fn write_separately(
    folder: &Path,
    kernels: &[Kernel],
    waiting: &Waiting,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<PathBuf>, Error> {
    let _lock = Lock::acquire(folder, waiting)?;
    let mut batch = Batch::new(Mode::Write);
    let (mut sources, mut stems) = (Vec::new(), FxHashSet::default());
    for Kernel { label, texts } in
        kernels.iter().filter(|kernel| !kernel.is_blank() && stems.insert(kernel.label.own_stem()))
    {
        let pair = Pair::new(folder, &label.own_stem());
        for ((path, preamble), text) in pair.paths().iter().zip(pair.preambles()).zip(texts) {
            let content =
                [preamble.as_bytes(), &Tail::default().framed(label.kind, text).concat()].concat();
            match if_present(fs::read(path)).at(path)? {
                None => batch.add(path, &content)?,
                Some(old) if old == content => {}
                Some(_) => {
                    let error = Diagnostic::error(format!(
                        "`{}` is in {} already, with other text",
                        label.name,
                        path.display()
                    ));
                    diagnostics
                        .push(label.blame(error.help("rename the kernel, or remove its pair")));
                }
            }
        }
        let [source, _] = pair.paths();
        sources.push(source);
    }
    diagnostics.check()?;
    batch.commit()?;
    Ok(sources)
}
