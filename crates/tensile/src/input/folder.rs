//! A folder of per-kernel files, as Tensile writes them when it does not merge.

use std::path::{Path, PathBuf};

use rocm_gen_output::if_present;
use rocm_gen_parse::source::read_bytes;
use rocm_gen_parse::{Diagnostic, folder};
use rustc_hash::FxHashSet;

use super::{Parsed, detach};
use crate::kernel::Origin;
use crate::{Kernel, Kind};

/// Pairs that one thread reads at a time.
const CHUNK_SIZE: usize = 8;

pub(super) struct KernelFile {
    source: PathBuf,
    kind: Kind,
}

#[derive(Default)]
pub(super) struct Listing {
    /// The main kernels by name, then the helpers.
    pub kernels: Vec<KernelFile>,
    pub static_headers: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Listing {
    pub fn read(top: &Path) -> Result<Self, Diagnostic> {
        let mut listing = Self::default();
        listing.add_folder(top, Kind::Kernel)?;
        let helpers = top.join("Kernels");
        let found = if_present(helpers.metadata())
            .map_err(|error| Diagnostic::unreadable(&helpers, &error))?;
        if found.is_some_and(|found| found.is_dir()) {
            listing.add_folder(&helpers, Kind::Helper)?;
        }
        Ok(listing)
    }

    fn add_folder(&mut self, place: &Path, kind: Kind) -> Result<(), Diagnostic> {
        let files = folder::files(place, &["cpp", "h", "hpp"])?;
        let is_source = |path: &Path| folder::has_extension(path, &["cpp"]);
        let stems: FxHashSet<_> =
            files.iter().filter(|path| is_source(path)).map(|path| path.file_stem()).collect();
        for path in &files {
            if is_source(path) {
                self.kernels.push(KernelFile { source: path.clone(), kind });
            } else if !folder::has_extension(path, &["h"]) || !stems.contains(&path.file_stem()) {
                self.static_headers.push(path.clone());
            }
        }
        self.folders.push(place.to_owned());
        Ok(())
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[KernelFile]> + Send {
        self.kernels.chunks(CHUNK_SIZE)
    }

    /// Every file and folder that was read.
    pub fn into_paths(mut self) -> Vec<PathBuf> {
        let mut paths = self.folders;
        paths.append(&mut self.static_headers);
        for KernelFile { source, .. } in self.kernels {
            paths.push(source.with_extension("h"));
            paths.push(source);
        }
        paths
    }
}

pub(super) fn load(files: &[KernelFile]) -> Parsed {
    let mut parsed = Parsed { amount: files.len() as u64, ..Parsed::default() };
    for KernelFile { source, kind } in files {
        if let Some(kernel) = parsed.diagnostics.recover(load_pair(source, *kind)) {
            parsed.kernels.push(kernel);
        }
    }
    parsed
}

fn load_pair(path: &Path, kind: Kind) -> Result<Kernel, Diagnostic> {
    let name = folder::stem(path);
    let mut source = read_bytes(path)?;
    let mut header = read_bytes(&path.with_extension("h"))
        .map_err(|error| error.help("each kernel's .cpp needs its .h beside it"))?;
    for text in [&mut source, &mut header] {
        if text.last().is_some_and(|&byte| byte != b'\n') {
            text.push(b'\n');
        }
    }
    detach::detach(&mut source, &name);
    let mut kernel =
        Kernel::new(name, kind, source, header).map_err(|error| error.in_file(path))?;
    kernel.label.origin = Some(Origin { path: path.into(), line: 1, excerpt: Vec::new() });
    Ok(kernel)
}
