//! The files of one run.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rocm_gen_parse::folder::real_path;
use rocm_gen_parse::{Diagnostic, Shown};

use crate::clashes::{self, Claim};
use crate::commit::{self, Finished, Obsolete, Outcome, Step};
use crate::depfile::{self, DepfileFormat};
use crate::place::{Place, RealFolders, existing_ancestor, locate};
use crate::temporary::clear_leftovers;
use crate::{Draft, LockFile, Mode, Uninterrupted, is_read_only, unwritable};

/// It exists beside the first output only while a run replaces several files.
const LOCK_NAME: &str = ".rocm-gen.lock";
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

/// What became of the files of a [`Batch`].
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The files that were new or had changed.
    pub written: Vec<PathBuf>,
    /// The files that were right already.
    pub unchanged: Vec<PathBuf>,
    /// The files that are no longer generated.
    pub removed: Vec<PathBuf>,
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
    obsolete: Vec<PathBuf>,
    reserved: Vec<PathBuf>,
    stamp: Option<PathBuf>,
    locked_folder: Option<LockedFolder>,
    real_folders: RealFolders,
}

/// A folder that the caller has locked, and where in it temporary files go.
#[derive(Debug)]
struct LockedFolder {
    real: PathBuf,
    staging: PathBuf,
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
            obsolete: Vec::new(),
            reserved: Vec::new(),
            stamp: None,
            locked_folder: None,
            real_folders: RealFolders::default(),
        }
    }

    /// Whether this batch writes.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Says that the caller holds a lock on `folder`, and has its new files wait in `staging`.
    pub fn use_locked_folder(&mut self, folder: &Path, staging: &Path) {
        let locked = LockedFolder { real: real_path(folder), staging: staging.to_owned() };
        self.locked_folder = Some(locked);
    }

    /// Notes files and folders that were read: the depfile lists them, and none may be replaced.
    pub fn depend_on(&mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.inputs.extend(inputs.into_iter().map(Into::into));
    }

    /// Notes paths at which a new file would change the output.
    pub fn depend_on_absence(&mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.absent.extend(paths.into_iter().map(Into::into));
    }

    /// Notes a file that the command keeps some other way, so that no output can take its place.
    pub fn reserve(&mut self, path: PathBuf) {
        self.reserved.push(path);
    }

    /// Lets the batch itself write the files that were reserved.
    pub fn cancel_reservations(&mut self) {
        self.reserved.clear();
    }

    /// Adds a file whose content is in memory. `-` is the standard output.
    pub fn add(&mut self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        let file = self.compare(path, content)?;
        self.products.push(file);
        Ok(())
    }

    /// Adds new content for a file of the user's own. It keeps its owner, and must not be read-only.
    pub fn add_edit(&mut self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        let file = self.compare(path, content)?;
        if let Outcome::Staged(temporary) = &file.outcome
            && file.existed
        {
            take_place_of(&file.destination, temporary)
                .map_err(|error| unwritable(path, &error))?;
        }
        self.products.push(file);
        Ok(())
    }

    /// Starts a file that is too large for memory. When it is whole, hand it to
    /// [`Batch::add_draft`].
    pub fn draft(&mut self, path: &Path) -> Result<Draft, Diagnostic> {
        let place = locate(path).map_err(|error| unwritable(path, &error))?;
        let staging = match &place {
            Place::File { destination, .. } => self.staging_for(destination),
            _ => PathBuf::new(),
        };
        Ok(Draft::new(path, place, staging, self.mode))
    }

    fn staging_for(&mut self, destination: &Path) -> PathBuf {
        match &self.locked_folder {
            // A link may lead to another file system, to which nothing can be renamed.
            Some(locked) if self.real_folders.real_path(destination).starts_with(&locked.real) => {
                locked.staging.clone()
            }
            _ => existing_ancestor(destination).to_owned(),
        }
    }

    /// Adds a file that was written piece by piece.
    pub fn add_draft(&mut self, draft: Draft) -> Result<(), Diagnostic> {
        self.products.push(draft.finish()?);
        Ok(())
    }

    /// Adds a file that an earlier run generated and this one removes. A check fails on it.
    pub fn add_obsolete(&mut self, path: PathBuf) {
        self.obsolete.push(path);
    }

    /// The files so far that would lose text: what is there is not how their new content starts.
    pub fn files_that_lose_text(&self) -> BTreeSet<&Path> {
        self.products
            .iter()
            .filter(|file| file.drops_text)
            .map(|file| file.path.as_path())
            .collect()
    }

    /// The files and folders that were read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Adds bookkeeping, which is written with the rest but is not checked, listed or reported.
    pub fn add_record(&mut self, path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
        if self.mode == Mode::Write {
            let file = self.compare(path, content)?;
            self.records.push(file);
        }
        Ok(())
    }

    /// Adds a file that is touched when all else is in place. It becomes the depfile's target.
    pub fn add_stamp(&mut self, path: &Path) {
        self.stamp = Some(path.to_owned());
    }

    /// Adds a rule that makes the stamp, else `targets`, else the files so far depend on the inputs.
    pub fn add_depfile(
        &mut self,
        path: &Path,
        format: DepfileFormat,
        targets: &[PathBuf],
    ) -> Result<(), Diagnostic> {
        let targets: Vec<&Path> = if let Some(stamp) = &self.stamp {
            vec![stamp]
        } else if !targets.is_empty() {
            targets.iter().map(PathBuf::as_path).collect()
        } else if !self.products.is_empty() {
            self.products.iter().map(|file| file.path.as_path()).collect()
        } else {
            vec![path]
        };
        let mut inputs = self.inputs.clone();
        inputs.extend(depfile::folders_to_watch(&self.absent, &targets));
        for input in &mut inputs {
            // To Make, `folder(1)` is a member of an archive, and `folder(1)/` is not.
            if input.as_os_str().as_encoded_bytes().ends_with(b")") && input.is_dir() {
                input.push("");
            }
        }
        let rules = depfile::render(&targets, &inputs, format)?;
        self.add_record(path, &rules)
    }

    /// Whether committing would replace or remove any file.
    pub fn has_changes(&self) -> bool {
        !self.obsolete.is_empty() || self.products.iter().chain(&self.records).any(Finished::is_new)
    }

    /// Fails if two outputs are one file, or one is an input. Committing does this too.
    ///
    /// It returns every path that the batch writes to or removes.
    pub fn refuse_clashes(&mut self) -> Result<Vec<Claim>, Diagnostic> {
        let mut claims = Vec::new();
        for path in &self.reserved {
            claims.push(Claim { path: path.clone(), real: real_path(path), is_overwritten: false });
        }
        for file in self.products.iter().chain(&self.records) {
            if !matches!(file.outcome, Outcome::Streamed(_)) {
                let real = self.real_folders.real_path(&file.destination);
                let is_overwritten = file.existed && file.is_new();
                claims.push(Claim { path: file.path.clone(), real, is_overwritten });
            }
        }
        if let Some(path) = &self.stamp {
            claims.push(Claim { path: path.clone(), real: real_path(path), is_overwritten: false });
        }
        clashes::refuse(&claims, self.stamp.as_deref(), &self.inputs, self.mode)?;
        clashes::spare_files_in_use(&mut self.obsolete, &claims, &self.inputs);
        for path in &self.obsolete {
            claims.push(Claim { path: path.clone(), real: real_path(path), is_overwritten: true });
        }
        Ok(claims)
    }

    /// Moves the changed files into place or, in a check, fails if there are any.
    pub fn commit(self) -> Result<Report, Diagnostic> {
        self.commit_after(|_| Ok(()))
    }

    /// The same, but first tells `record` the steps, so that they can be finished after a kill.
    pub fn commit_after(
        mut self,
        record: impl FnOnce(&[Step<'_>]) -> Result<(), Diagnostic>,
    ) -> Result<Report, Diagnostic> {
        self.refuse_clashes()?;
        if self.mode == Mode::Check {
            self.refuse_stale_files()?;
            return Ok(self.report());
        }
        let lock = self.lock()?;
        let outcome = self.replace_files(lock.is_some(), record);
        if let Some(lock) = lock {
            lock.remove();
        }
        outcome?;
        self.clear_leftovers();
        Ok(self.report())
    }

    /// A killed run has left its files in the nearest folder that existed then.
    fn clear_leftovers(&self) {
        let files = self.products.iter().chain(&self.records);
        for folder in folders_above(files.map(|file| file.destination.as_path())) {
            clear_leftovers(if folder.as_os_str().is_empty() { Path::new(".") } else { &folder });
        }
    }

    fn compare(&mut self, path: &Path, content: &[u8]) -> Result<Finished, Diagnostic> {
        let mut draft = self.draft(path)?;
        draft.write(content)?;
        let mut file = draft.finish()?;
        if let Outcome::Unchanged { content: kept } = &mut file.outcome {
            *kept = Some(content.to_vec());
        }
        Ok(file)
    }

    /// Keeps two runs from replacing their files at once, which could leave some of each.
    fn lock(&self) -> Result<Option<LockFile>, Diagnostic> {
        let mut files = self.products.iter().chain(&self.records);
        if files.clone().count() <= 1 || self.locked_folder.is_some() {
            return Ok(None);
        }
        let Some(first) = files.find(|file| !matches!(file.outcome, Outcome::Streamed(_))) else {
            return Ok(None);
        };
        let path = first.destination.with_file_name(LOCK_NAME);
        // One that a killed run has left goes with this run.
        if !self.has_changes() && !path.exists() {
            return Ok(None);
        }
        match LockFile::acquire(&path, LOCK_TIMEOUT, |_| {}) {
            Ok(lock) => Ok(Some(lock)),
            // No other run of this user's can change that output either.
            Err(error) if is_read_only(&error) => Ok(None),
            Err(error) => Err(unwritable(&first.path, &error)),
        }
    }

    fn replace_files(
        &mut self,
        has_locked: bool,
        record: impl FnOnce(&[Step<'_>]) -> Result<(), Diagnostic>,
    ) -> Result<Option<Uninterrupted>, Diagnostic> {
        if has_locked {
            let products = std::mem::take(&mut self.products);
            self.products = self.compare_again(products)?;
            let records = std::mem::take(&mut self.records);
            self.records = self.compare_again(records)?;
        }
        let obsolete = self.stage_obsolete_files();
        let files: Vec<&Finished> = self.products.iter().chain(&self.records).collect();
        let uninterrupted = commit::commit(&files, &obsolete, record)?;
        if let Some(stamp) = &self.stamp {
            touch(stamp).map_err(|error| unwritable(stamp, &error))?;
        }
        Ok(uninterrupted)
    }

    /// A backup goes where the next run looks for leftovers, which is not in a stale folder.
    fn stage_obsolete_files(&mut self) -> Vec<Obsolete> {
        if self.obsolete.is_empty() {
            return Vec::new();
        }
        let folders = folders_above(self.products.iter().map(|file| file.path.as_path()));
        let mut staged = Vec::new();
        for path in self.obsolete.clone() {
            let beside = match path.ancestors().skip(1).find(|folder| folders.contains(*folder)) {
                Some(folder) => folder.join(path.file_name().unwrap_or_default()),
                None => path.clone(),
            };
            staged.push(Obsolete { path, staging: self.staging_for(&beside) });
        }
        staged
    }

    /// Another run may have replaced a file between the first comparison and the locking.
    fn compare_again(&mut self, mut files: Vec<Finished>) -> Result<Vec<Finished>, Diagnostic> {
        for file in &mut files {
            if let Outcome::Unchanged { content: Some(content) } = &file.outcome {
                *file = self.compare(&file.path, content)?;
            }
        }
        Ok(files)
    }

    fn refuse_stale_files(&self) -> Result<(), Diagnostic> {
        let mut list = String::new();
        for file in &self.products {
            if let Outcome::Stale(reason) = file.outcome {
                list += &format!("\n{}: {reason}", file.path.shown());
            }
        }
        for path in &self.obsolete {
            list += &format!("\n{}: it is no longer generated", path.shown());
        }
        if list.is_empty() {
            return Ok(());
        }
        let advice = "generated files are stale; run the command without --check";
        Err(Diagnostic::error(format!("{advice}{list}")))
    }

    fn report(&self) -> Report {
        let mut report = Report { removed: self.obsolete.clone(), ..Report::default() };
        for file in &self.products {
            report.used_stream |= matches!(file.outcome, Outcome::Streamed(_));
            if file.is_new() {
                report.written.push(file.path.clone());
            } else {
                report.unchanged.push(file.path.clone());
            }
        }
        report
    }
}

impl AsMut<Self> for Batch {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

fn folders_above<'p>(files: impl Iterator<Item = &'p Path>) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for file in files {
        folders.extend(file.ancestors().skip(1));
    }
    folders.into_iter().map(Path::to_owned).collect()
}

fn take_place_of(old: &Path, temporary: &Path) -> io::Result<()> {
    let metadata = fs::metadata(old)?;
    // Root can open any file, and a rename needs no right to the file at all.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    fs::OpenOptions::new().append(true).open(old)?;
    give_owner(temporary, &metadata)
        .map_err(|_| io::Error::other("it is another user's, and would become yours"))
}

#[cfg(unix)]
fn give_owner(path: &Path, of: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};
    chown(path, Some(of.uid()), Some(of.gid()))
}

/// On Windows, a new file takes its rights from its folder.
#[cfg(not(unix))]
fn give_owner(_path: &Path, _of: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

fn touch(path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    file.set_modified(SystemTime::now())
}
