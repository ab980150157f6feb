//! Asks git for the files of one commit, and changes nothing.

use std::io;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use crate::limits::FILE_SIZE;
use crate::{Diagnostic, Shown, folder};

/// One commit of one repository.
pub(crate) struct Commit {
    /// The top of the work tree, with links followed.
    top: PathBuf,
    id: String,
    /// One process answers for all files, as starting one takes longer than reading a header.
    cat_file: Mutex<CatFile>,
}

struct CatFile {
    process: Child,
    answers: BufReader<ChildStdout>,
}

/// What a commit has at a path.
pub(crate) enum Stored {
    File(Vec<u8>),
    /// No file, though git tracks the path.
    Absent,
    /// Git knows nothing of the path.
    Untracked,
}

enum Object {
    Blob(Vec<u8>),
    Tree(Vec<u8>),
    /// A link to something that git does not have.
    LinkOut,
    Missing,
}

impl Commit {
    /// Finds `revision` in the repository that holds `folder`.
    pub fn open(revision: &str, folder: &Path) -> Result<Self, Diagnostic> {
        let top = output(folder, &["rev-parse", "--show-toplevel"]).map_err(|cause| {
            Diagnostic::error(format!("git cannot be asked about it: {cause}")).in_file(folder)
        })?;
        let top = folder::real_path(Path::new(&top));
        let commit = format!("{revision}^{{commit}}");
        let id = output(&top, &["rev-parse", "--verify", "--end-of-options", &commit]).map_err(
            |_| {
                Diagnostic::error(format!(
                    "the repository at {} has no revision `{revision}`",
                    top.shown()
                ))
                .help("a shallow clone may have to fetch it first")
            },
        )?;
        let mut process = git(&top, &["cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| Diagnostic::error(format!("cannot run git: {error}")))?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Self { top, id, cat_file: Mutex::new(CatFile { process, answers }) })
    }

    pub fn find(&self, path: &Path) -> Result<Stored, Diagnostic> {
        let ask =
            |name: String| self.ask(&name).map_err(|error| Diagnostic::unreadable(path, &error));
        // A link may be the commit's own, or one that a build has made to a tracked file.
        let real = folder::real_path(path);
        let as_named = std::path::absolute(path).unwrap_or_default();
        let mut names: Vec<String> =
            [&as_named, &real].into_iter().filter_map(|path| self.name_of(path)).collect();
        names.dedup();
        for name in &names {
            match ask(format!("{}:{name}", self.id))? {
                Object::Blob(bytes) => return Ok(Stored::File(bytes)),
                Object::Tree(_) => return Ok(Stored::Absent),
                Object::LinkOut | Object::Missing => {}
            }
        }
        let Some(name) = self.name_of(&real) else { return Ok(Stored::Untracked) };
        if let Some(submodule) = self.submodule_with(&real)? {
            return submodule.find(&real);
        }
        if real.is_file() && matches!(ask(format!(":0:{name}"))?, Object::Missing) {
            return Ok(Stored::Untracked);
        }
        Ok(Stored::Absent)
    }

    /// The files and links directly in `place`, in code-point order. `None` if it is no folder.
    pub fn file_names(&self, place: &Path) -> Result<Option<Vec<String>>, Diagnostic> {
        let Some(name) = self.name_of(&folder::real_path(place)) else { return Ok(None) };
        let answer = self.ask(&format!("{}:{name}", self.id));
        let Object::Tree(bytes) = answer.map_err(|error| Diagnostic::unreadable(place, &error))?
        else {
            return Ok(None);
        };
        // Each entry is a mode, a space, a name, a zero, and an ID in binary.
        let mut names = Vec::new();
        let mut rest = bytes.as_slice();
        while let Some(end) = memchr::memchr(0, rest) {
            if let Some(("100644" | "100755" | "120000", name)) =
                String::from_utf8_lossy(&rest[..end]).split_once(' ')
            {
                names.push(name.to_owned());
            }
            rest = rest.get(end + 1 + self.id.len() / 2..).unwrap_or_default();
        }
        Ok(Some(names))
    }

    /// `path` as git spells it, if it is in the work tree.
    fn name_of(&self, path: &Path) -> Option<String> {
        let parts: Vec<_> =
            path.strip_prefix(&self.top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        // Git would take `..` for a way out of the repository, and stop.
        if parts.iter().any(|part| part == "..") { None } else { Some(parts.join("/")) }
    }

    /// The commit that this one records for the submodule that holds `path`.
    fn submodule_with(&self, path: &Path) -> Result<Option<Self>, Diagnostic> {
        let below_top = path.ancestors().skip(1).take_while(|folder| *folder != self.top);
        let Some(folder) = below_top.filter(|folder| folder.join(".git").exists()).last() else {
            return Ok(None);
        };
        let name = format!("{}:{}", self.id, self.name_of(folder).unwrap_or_default());
        match output(&self.top, &["rev-parse", "--verify", &name]) {
            Ok(id) => Self::open(&id, folder).map(Some),
            Err(_) => Ok(None),
        }
    }

    fn ask(&self, name: &str) -> io::Result<Object> {
        if name.contains('\n') {
            return Err(io::Error::other("git cannot be asked for a name with a line break"));
        }
        let mut guard = self.cat_file.lock().expect("a panic ends the program");
        let CatFile { process, answers } = &mut *guard;
        process.stdin.as_mut().expect("it is piped").write_all(format!("{name}\n").as_bytes())?;
        let mut heading = String::new();
        answers.read_line(&mut heading)?;
        let mut words = heading.split_whitespace().rev();
        let size = match words.next() {
            Some("missing" | "submodule") => return Ok(Object::Missing),
            last => last.and_then(|size| size.parse::<usize>().ok()),
        };
        let size = size.ok_or_else(|| io::Error::other("git gives no answer"))?;
        let mut bytes = Vec::new();
        // A line break follows. Of a file that is too large, just enough is kept to tell so.
        let mut content = answers.take(size as u64 + 1);
        content.by_ref().take(size.min(FILE_SIZE.value + 4) as u64).read_to_end(&mut bytes)?;
        io::copy(&mut content, &mut io::sink())?;
        Ok(match words.next() {
            Some("blob") => Object::Blob(bytes),
            Some("tree") => Object::Tree(bytes),
            _ => Object::LinkOut,
        })
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        drop(self.process.wait());
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    // A hook sets these for the folder that it starts in.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command
}

/// What git prints, or else why it fails.
fn output(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let output =
        git(folder, arguments).stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    let text =
        |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
