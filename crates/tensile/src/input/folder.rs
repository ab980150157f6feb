//! A folder of per-kernel files, as Tensile writes them when it does not merge.

use std::path::{Path, PathBuf};

use rocm_gen_parse::source::read_bytes;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, folder};
use rustc_hash::FxHashSet;

use super::{Extras, Parsed, detach};
use crate::kernel::Origin;
use crate::{Kernel, Kind};

/// Pairs that one thread reads at a time.
const CHUNK_SIZE: usize = 8;

pub(super) struct Listing {
    /// The main kernels' sources by name, then the helpers'.
    pub pairs: Vec<(PathBuf, Kind)>,
    static_headers: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Listing {
    pub fn read(top: &Path, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        let mut listing =
            Self { pairs: Vec::new(), static_headers: Vec::new(), folders: Vec::new() };
        for (place, kind) in [(top.to_owned(), Kind::Kernel), (top.join("Kernels"), Kind::Helper)] {
            if !place.is_dir() {
                continue;
            }
            let files = folder::files(&place, &["cpp", "h", "hpp"])
                .map_err(|error| diagnostics.fail(error))?;
            let (sources, mut headers): (Vec<_>, Vec<_>) =
                files.into_iter().partition(|path| folder::has_extension(path, &["cpp"]));
            let stems: FxHashSet<_> = sources.iter().map(|source| source.file_stem()).collect();
            headers.retain(|header| {
                !folder::has_extension(header, &["h"]) || !stems.contains(&header.file_stem())
            });
            listing.static_headers.append(&mut headers);
            listing.pairs.extend(sources.into_iter().map(|source| (source, kind)));
            listing.folders.push(place);
        }
        Ok(listing)
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[(PathBuf, Kind)]> + Send {
        self.pairs.chunks(CHUNK_SIZE)
    }

    pub fn into_extras(self) -> Extras {
        let kernel_files =
            self.pairs.into_iter().flat_map(|(source, _)| [source.with_extension("h"), source]);
        let inputs =
            kernel_files.chain(self.static_headers.iter().cloned()).chain(self.folders).collect();
        Extras { inputs, static_headers: self.static_headers, ..Extras::default() }
    }
}

pub(super) fn load(pairs: &[(PathBuf, Kind)]) -> Parsed {
    let mut diagnostics = Diagnostics::default();
    let kernels = pairs
        .iter()
        .filter_map(|(path, kind)| diagnostics.recover(load_pair(path, *kind)))
        .collect();
    Parsed { kernels, diagnostics, amount: pairs.len() as u64 }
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
