//! Reads kernels from JSON Lines or from a folder, on several cores but in order.

mod detach;
mod folder;
mod pipeline;
mod records;
mod seen;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rocm_gen_output::{Batch, output_is_input};
use rocm_gen_parse::source::read_bytes;
use rocm_gen_parse::{Diagnostic, Diagnostics};

use self::folder::Listing;
pub(crate) use self::seen::Seen;
use crate::static_headers::StaticHeader;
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

/// What reading found besides the kernels' texts.
#[derive(Default)]
pub(crate) struct Findings {
    pub seen: Seen,
    /// The headers that lie beside per-kernel files.
    pub static_headers: Vec<StaticHeader>,
    inputs: Vec<PathBuf>,
    /// Whether there was any kernel, even a blank one.
    pub has_kernels: bool,
}

impl Findings {
    /// Notes the inputs, and copies the static headers to `output`.
    pub fn add_to(&mut self, batch: &mut Batch, output: &Path) -> Result<(), Diagnostic> {
        for header in &self.static_headers {
            batch.add(&output.join(&header.name), &header.text)?;
        }
        batch.depend_on(self.inputs.drain(..));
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
    /// The input as messages name it.
    pub(crate) fn name(&self) -> &Path {
        if self.is_standard_input() { Path::new("<stdin>") } else { self.path }
    }

    /// Fails if the input is the folder `output` itself.
    pub(crate) fn refuse_as_output(&self, output: &Path) -> Result<(), Diagnostic> {
        if self.is_folder() && same_file::is_same_file(self.path, output).unwrap_or(false) {
            return Err(output_is_input(output));
        }
        Ok(())
    }

    /// Hands on each kernel that has a source and is no repeat. After a fault, it only reads on for
    /// more.
    pub(crate) fn read(
        &self,
        diagnostics: &mut Diagnostics,
        mut take: impl FnMut(Kernel) -> Result<(), Error> + Send,
    ) -> Result<Findings, Error> {
        let mut findings = Findings::default();
        let mut done = 0;
        let mut consume = |parsed: Parsed, total: Option<u64>, diagnostics: &mut Diagnostics| {
            diagnostics.append(parsed.diagnostics);
            for kernel in parsed.kernels {
                findings.has_kernels = true;
                if kernel.is_blank() {
                    continue;
                }
                findings.seen.refuse_too_many(&kernel.label)?;
                let is_new = diagnostics.recover(findings.seen.add(&kernel.label));
                if is_new == Some(true) && diagnostics.check().is_ok() {
                    take(kernel)?;
                }
            }
            done += parsed.amount;
            (self.on_progress)(done, total);
            if diagnostics.is_full() { Err(Error::Input) } else { Ok(()) }
        };
        if self.is_folder() {
            let listing = Listing::read(self.path)?;
            let total = Some(listing.kernels.len() as u64);
            pipeline::run(listing.chunks(), folder::load, |parsed| {
                consume(parsed, total, diagnostics)
            })?;
            for path in &listing.static_headers {
                let name = rocm_gen_parse::folder::name(path);
                findings.static_headers.push(StaticHeader { name, text: read_bytes(path)? });
            }
            findings.inputs = listing.into_paths();
        } else {
            let Stream { reader, length } =
                self.open().map_err(|error| Diagnostic::unreadable(self.path, &error))?;
            pipeline::run(
                records::Chunks::new(reader, self.name()),
                |chunk| records::parse(chunk, self.keep_going),
                |parsed| consume(parsed, length, diagnostics),
            )?;
            if length.is_some() {
                findings.inputs.push(self.path.to_owned());
            }
        }
        diagnostics.check()?;
        Ok(findings)
    }

    fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    fn is_folder(&self) -> bool {
        !self.is_standard_input() && self.path.is_dir()
    }

    fn open(&self) -> io::Result<Stream> {
        if self.is_standard_input() {
            return Ok(Stream { reader: Box::new(io::stdin()), length: None });
        }
        let file = File::open(self.path)?;
        let metadata = file.metadata()?;
        let length = if metadata.is_file() { Some(metadata.len()) } else { None };
        Ok(Stream { reader: Box::new(file), length })
    }
}

struct Stream {
    reader: Box<dyn Read + Send>,
    /// Known if it is a regular file.
    length: Option<u64>,
}
