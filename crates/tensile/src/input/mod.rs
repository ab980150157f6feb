//! Reads kernels from JSON Lines or from a folder, on several cores but in order.

mod detach;
mod folder;
mod pipeline;
mod records;

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rocm_gen_output::Batch;
use rocm_gen_parse::source::read_bytes;
use rocm_gen_parse::{Diagnostic, Diagnostics};
use rustc_hash::{FxHashMap, FxHashSet};

use self::folder::Listing;
use crate::kernel::Origin;
use crate::{Error, Kernel};

/// Where kernels come from, and how to take them.
pub struct Input<'i> {
    /// A JSON Lines file, a folder of per-kernel files, or `-` for the standard input.
    pub path: &'i Path,
    /// Whether a record that reports an error is dropped with a warning, and does not stop the
    /// run.
    pub keep_going: bool,
    /// Told the bytes or files done so far, and their total if that is known.
    pub on_progress: &'i (dyn Fn(u64, Option<u64>) + Sync),
}

/// What else reading found.
#[derive(Default)]
pub(crate) struct Extras {
    inputs: Vec<PathBuf>,
    /// The headers that lie beside per-kernel files.
    static_headers: Vec<PathBuf>,
    /// Whether there was no kernel at all, not even a blank one.
    pub is_empty: bool,
}

impl Extras {
    /// Notes the inputs, and copies the static headers to `output`.
    pub fn add_to(
        self,
        batch: &mut Batch,
        output: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        for header in &self.static_headers {
            let text = read_bytes(header).map_err(|error| diagnostics.fail(error))?;
            batch.add(&output.join(header.file_name().unwrap_or_default()), &text)?;
        }
        batch.depend_on(self.inputs);
        Ok(())
    }
}

/// The kernels of one stretch of the input.
#[derive(Default)]
struct Parsed {
    kernels: Vec<Kernel>,
    diagnostics: Diagnostics,
    /// Its share of the progress.
    amount: u64,
}

impl Input<'_> {
    /// All the kernels, in memory and each once. What else the folder `output` needs goes to
    /// `batch`.
    pub fn read_all(
        self,
        output: &Path,
        batch: &mut Batch,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Kernel>, Error> {
        let mut kernels = Vec::new();
        let keep = |kernel| {
            kernels.push(kernel);
            Ok(())
        };
        self.for_each(output, diagnostics, keep)?.add_to(batch, output, diagnostics)?;
        Ok(kernels)
    }

    /// Hands on each kernel that has a source and is no repeat. After a fault, it only reads on for
    /// more.
    pub(crate) fn for_each(
        self,
        output: &Path,
        diagnostics: &mut Diagnostics,
        mut take: impl FnMut(Kernel) -> Result<(), Error> + Send,
    ) -> Result<Extras, Error> {
        let mut seen = Seen::default();
        let (mut done, mut is_empty) = (0, true);
        let mut consume = |parsed: Parsed, total: Option<u64>, diagnostics: &mut Diagnostics| {
            diagnostics.append(parsed.diagnostics);
            is_empty &= parsed.kernels.is_empty();
            for kernel in parsed.kernels.into_iter().filter(|kernel| !kernel.is_blank()) {
                if diagnostics.recover(seen.is_new(&kernel)) == Some(true)
                    && diagnostics.check().is_ok()
                {
                    take(kernel)?;
                }
            }
            done += parsed.amount;
            (self.on_progress)(done, total);
            if diagnostics.is_full() { Err(Error::Input) } else { Ok(()) }
        };
        let mut extras = if !self.is_standard_input() && self.path.is_dir() {
            if same_file::is_same_file(self.path, output).unwrap_or(false) {
                return Err(rocm_gen_output::Error::IsInput(output.to_owned()).into());
            }
            let listing = Listing::read(self.path, diagnostics)?;
            let total = Some(listing.pairs.len() as u64);
            pipeline::run(listing.chunks(), folder::load, |parsed| {
                consume(parsed, total, diagnostics)
            })?;
            listing.into_extras()
        } else {
            let (reader, total, name) = self
                .open()
                .map_err(|error| diagnostics.fail(Diagnostic::unreadable(self.path, &error)))?;
            let chunks = records::Chunks::new(reader, name);
            pipeline::run(
                chunks,
                |chunk| records::parse(chunk, self.keep_going),
                |parsed| consume(parsed, total, diagnostics),
            )?;
            Extras {
                inputs: total.map(|_| self.path.to_owned()).into_iter().collect(),
                ..Extras::default()
            }
        };
        diagnostics.check()?;
        extras.is_empty = is_empty;
        Ok(extras)
    }

    fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// The stream, its length if it is a regular file, and its name in messages.
    fn open(&self) -> io::Result<(Box<dyn Read + Send>, Option<u64>, &Path)> {
        if self.is_standard_input() {
            return Ok((Box::new(io::stdin()), None, Path::new("<stdin>")));
        }
        let file = File::open(self.path)?;
        let length = Some(file.metadata()?)
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        Ok((Box::new(file), length, self.path))
    }
}

/// The kernels read so far, by name.
#[derive(Default)]
struct Seen {
    texts: FxHashMap<String, ([u64; 2], Option<Origin>)>,
    /// Each group is a code object of its own, so one kernel may be in several.
    places: FxHashSet<(String, Option<String>)>,
}

impl Seen {
    fn is_new(&mut self, Kernel { label, .. }: &Kernel) -> Result<bool, Diagnostic> {
        let digests = label.fingerprints.map(|fingerprint| fingerprint.digest);
        match self.texts.entry(label.name.clone()) {
            Entry::Vacant(vacant) => drop(vacant.insert((digests, label.origin.clone()))),
            Entry::Occupied(first) if first.get().0 == digests => {}
            Entry::Occupied(first) => {
                let place =
                    first.get().1.as_ref().map(|origin| {
                        format!(" than at {}:{}", origin.path.display(), origin.line)
                    });
                let error = Diagnostic::error(format!(
                    "`{}` has other text here{}",
                    label.name,
                    place.unwrap_or_default()
                ));
                return Err(label.blame(error.help("give each kernel a name of its own")));
            }
        }
        Ok(self.places.insert((label.name.clone(), label.group.clone())))
    }
}
