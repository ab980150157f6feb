//! Puts generated files on disk.
//!
//! A [`Batch`] gathers the files of one run. Each is compared with what is there as it is written,
//! so an unchanged file is never touched; the rest wait under temporary names until all are ready.

mod commit;
mod depfile;
mod draft;
mod place;
mod temporary;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use draft::Draft;
pub use place::{existing_ancestor, normalize};
pub use temporary::exit_cleanly;

use self::commit::{Finished, Outcome};

/// Whether a [`Batch`] writes its files or only looks at them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Replace the files that differ.
    Write,
    /// Write nothing, and fail if any file differs.
    Check,
}

/// Why files could not be put in place.
#[derive(Debug)]
pub enum Error {
    /// The file could not be written.
    Unwritable(PathBuf, io::Error),
    /// The file is one of the inputs.
    IsInput(PathBuf),
    /// The file is asked for twice.
    Repeated(PathBuf),
    /// A depfile cannot hold this path.
    Unlistable(PathBuf),
    /// These files fail a check, each for its reason.
    Stale(Vec<(PathBuf, &'static str)>),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unwritable(path, error) => {
                write!(formatter, "cannot write {}: {error}", path.display())
            }
            Self::IsInput(path) => {
                write!(formatter, "the output {} is also an input; choose another", path.display())
            }
            Self::Repeated(path) => {
                write!(formatter, "two outputs would be written to {}", path.display())
            }
            Self::Unlistable(path) => {
                write!(formatter, "a depfile cannot name {path:?}; rename it")
            }
            Self::Stale(files) => {
                formatter
                    .write_str("generated files are stale; run the command without --check")?;
                files.iter().try_for_each(|(path, reason)| {
                    write!(formatter, "\n  {}: {reason}", path.display())
                })
            }
        }
    }
}

impl std::error::Error for Error {}

/// What became of the files of a [`Batch`].
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The files that were new or had changed.
    pub written: Vec<PathBuf>,
    /// The files that were right already.
    pub unchanged: Vec<PathBuf>,
    /// Whether a file went to a stream, such as the standard output.
    pub used_stream: bool,
}

/// The files of one run. Dropped before [`Batch::commit`], it leaves the disk as it was.
#[derive(Debug)]
pub struct Batch {
    mode: Mode,
    inputs: Vec<PathBuf>,
    absent: Vec<PathBuf>,
    products: Vec<Finished>,
    records: Vec<Finished>,
}

impl Batch {
    /// An empty batch.
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
            inputs: Vec::new(),
            absent: Vec::new(),
            products: Vec::new(),
            records: Vec::new(),
        }
    }

    /// Whether this batch writes.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Notes files and folders that were read: the depfile lists them, and none may be replaced.
    pub fn depend_on(&mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.inputs.extend(inputs.into_iter().map(Into::into));
    }

    /// Notes paths at which a new file would change the output.
    pub fn depend_on_absence(&mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.absent.extend(paths.into_iter().map(Into::into));
    }

    /// Adds a file whose content is in memory. `-` is the standard output.
    pub fn add(&mut self, path: &Path, content: &[u8]) -> Result<(), Error> {
        self.products.push(Draft::whole(path, self.mode, content)?);
        Ok(())
    }

    /// Starts a file that is too large for memory. Hand it to [`Batch::add_draft`] when it is
    /// whole.
    pub fn draft(&self, path: &Path) -> Result<Draft, Error> {
        Draft::open(path, self.mode)
    }

    /// Adds a file that was written piece by piece.
    pub fn add_draft(&mut self, draft: Draft) -> Result<(), Error> {
        self.products.push(draft.finish()?);
        Ok(())
    }

    /// Makes a check fail on a file that a real run would remove.
    pub fn add_obsolete(&mut self, path: &Path) {
        let outcome = Outcome::Stale("it is no longer generated");
        self.products.push(Finished {
            path: path.to_owned(),
            destination: path.to_owned(),
            existed: true,
            outcome,
        });
    }

    /// Adds bookkeeping, which is written with the rest but is not checked, listed or reported.
    pub fn add_record(&mut self, path: &Path, content: &[u8]) -> Result<(), Error> {
        if self.mode == Mode::Write {
            self.records.push(Draft::whole(path, self.mode, content)?);
        }
        Ok(())
    }

    /// Adds a Makefile rule that makes `targets`, or else the files so far, depend on the inputs.
    pub fn add_depfile(&mut self, path: &Path, targets: &[PathBuf]) -> Result<(), Error> {
        let products =
            self.products.iter().map(|file| file.path.as_path()).filter(|_| targets.is_empty());
        let mut targets: Vec<_> = targets.iter().map(PathBuf::as_path).chain(products).collect();
        if targets.is_empty() {
            targets.push(path);
        }
        let mut inputs = self.inputs.clone();
        inputs.extend(depfile::folders_to_watch(&self.absent, &targets));
        self.add_record(path, &depfile::render(&targets, &inputs)?)
    }

    /// Moves the changed files into place or, in a check, fails if there are any.
    pub fn commit(self) -> Result<Report, Error> {
        self.refuse_clashes()?;
        let stale = self.products.iter().filter_map(|file| match file.outcome {
            Outcome::Stale(reason) => Some((file.path.clone(), reason)),
            _ => None,
        });
        let stale: Vec<_> = stale.collect();
        if !stale.is_empty() {
            return Err(Error::Stale(stale));
        }
        let mut report = Report::default();
        for file in &self.products {
            report.used_stream |= matches!(file.outcome, Outcome::Streamed(_));
            let is_unchanged = matches!(file.outcome, Outcome::Unchanged);
            if is_unchanged { &mut report.unchanged } else { &mut report.written }
                .push(file.path.clone());
        }
        commit::commit(self.products.into_iter().chain(self.records).collect())?;
        Ok(report)
    }

    fn refuse_clashes(&self) -> Result<(), Error> {
        let files = || {
            self.products
                .iter()
                .chain(&self.records)
                .filter(|file| !matches!(file.outcome, Outcome::Streamed(_)))
        };
        let mut destinations = HashSet::new();
        if let Some(file) = files().find(|file| !destinations.insert(normalize(&file.destination)))
        {
            return Err(Error::Repeated(file.path.clone()));
        }
        // Only a file about to be replaced can do harm, and mostly there is none.
        let replaced =
            files().filter(|file| file.existed && !matches!(file.outcome, Outcome::Unchanged));
        let mut replaced = replaced.peekable();
        if replaced.peek().is_none() {
            return Ok(());
        }
        let inputs: HashSet<_> =
            self.inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        match replaced
            .find(|file| file.destination.canonicalize().is_ok_and(|real| inputs.contains(&real)))
        {
            Some(file) => Err(Error::IsInput(file.path.clone())),
            None => Ok(()),
        }
    }
}
