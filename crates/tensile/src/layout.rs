//! Tensile's flags for how kernels are spread over files, and the pair that they pick for
//! appending.

use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, folder};

use crate::kernel::check_stem;
use crate::{AppendTarget, Pair};

/// How kernels are spread over pairs.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Whether kernels share pairs; otherwise each has its own.
    pub merges: bool,
    /// How many shared pairs there are; 0 means 1.
    pub shards: usize,
    /// Whether the library loads its groups lazily, which makes the first shared pair always
    /// exist.
    pub is_lazy: bool,
}

impl Layout {
    /// Fails on flags that contradict each other, and warns of one that is ignored.
    pub fn check(self, diagnostics: &mut Diagnostics) -> Result<(), Diagnostic> {
        if self.is_lazy && !self.merges {
            return Err(
                Diagnostic::error("lazy loading needs merged files").help("drop --no-merge-files")
            );
        }
        if !self.merges && self.shards > 1 {
            let message = format!(
                "files are not merged, so the number of merged files, {}, is ignored",
                self.shards
            );
            diagnostics.push(Diagnostic::warning(message));
        }
        Ok(())
    }

    /// Where to append, given the kernel files written so far.
    pub fn append_target(
        self,
        output: &Path,
        kernel_files: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Result<AppendTarget, Diagnostic> {
        if output.as_os_str().is_empty() {
            return Err(Diagnostic::error("the output path is empty"));
        }
        if kernel_files.is_empty() {
            diagnostics.push(
                Diagnostic::warning("appending without any kernel files")
                    .help("list those written so far with --kernel-file"),
            );
            if self.shards > 1 {
                let error = Diagnostic::error(format!(
                    "there are {} merged files, but no kernel file to append to",
                    self.shards
                ));
                return Err(error.help("name at least one with --kernel-file"));
            }
        }
        self.check(diagnostics)?;
        if !self.merges {
            return Ok(AppendTarget::OwnPairs(output.to_owned()));
        }
        if let Some(first) = kernel_files.first()
            && self.shards > 1
        {
            let name = folder::name(first);
            if first.extension().is_some_and(|extension| extension != "cpp") {
                let error =
                    Diagnostic::error(format!("the kernel file {} is no .cpp file", first.shown()));
                return Err(error.help("name the source of a pair with --kernel-file"));
            }
            let stem = name.strip_suffix(".cpp").unwrap_or(&name);
            check_stem("kernel file", stem)?;
            return Ok(AppendTarget::Pair(Pair::new(first.parent().unwrap_or(output), stem)));
        }
        Ok(AppendTarget::Pair(Pair::new(output, "Kernels")))
    }

    /// The pairs in `folder` that kernels without a group may go to.
    pub fn shared_pairs(self, folder: &Path) -> Vec<Pair> {
        let mut pairs = Vec::new();
        if self.merges {
            for shard in 0..self.shard_count() {
                pairs.push(Pair::new(folder, &self.shard_stem(shard)));
            }
        }
        pairs
    }

    pub(crate) fn shard_count(self) -> usize {
        self.shards.max(1)
    }

    pub(crate) fn shard_stem(self, shard: usize) -> String {
        if self.shards > 1 { format!("Kernels{shard}") } else { "Kernels".to_owned() }
    }
}
