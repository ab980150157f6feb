//! The Ninja file that compiles a folder's pairs into code objects. Nothing here runs a compiler.

mod command;
mod plan;
mod render;

use std::fs;
use std::path::{Component, Path, PathBuf};

use rocm_gen_output::{Batch, if_present};
use rocm_gen_parse::folder::real_path;
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, TargetId, seal};

use self::command::Compiler;
use crate::Pair;
use crate::error::At;

/// How to compile the pairs.
#[derive(Debug)]
pub struct Ninja {
    path: PathBuf,
    gpus: Vec<TargetId>,
    compiler: Compiler,
}

impl Ninja {
    /// Each of `architectures` may be a list. `command` is split into words as a shell would split it.
    pub fn new(path: &Path, architectures: &[String], command: &str) -> Result<Self, Diagnostic> {
        Ok(Self {
            path: path.to_owned(),
            gpus: plan::parse_gpus(architectures)?,
            compiler: Compiler::parse(command)?,
        })
    }

    pub(crate) fn add_to(
        &self,
        batch: &mut Batch,
        folder: &Path,
        pairs: &[Pair],
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        let code_objects = plan::code_objects(pairs, &self.gpus, diagnostics);
        let text = render::ninja_file(&self.compiler, &self.way_to(folder)?, &code_objects)?;
        let old = if_present(fs::read(&self.path)).at(&self.path)?.unwrap_or_default();
        let old = String::from_utf8_lossy(&old);
        if !old.is_empty() && !seal::is_intact("#", &old) {
            let error = Diagnostic::error(
                "the Ninja file would replace this one, which has text that rocm-gen did not write",
            );
            return Err(error
                .in_file(&self.path)
                .help("move it away, or name another file with --ninja"));
        }
        batch.add(&self.path, text.as_bytes())?;
        // The code object of a GPU or a group that is gone would be installed with the others.
        for stale in render::code_objects_in(&old).difference(&render::code_objects_in(&text)) {
            let path = self.path.with_file_name(stale);
            if path.try_exists().at(&path)? {
                batch.add_obsolete(path);
            }
        }
        Ok(())
    }

    /// `folder` from the Ninja file's own, so that a compiler cache hits from any build folder.
    fn way_to(&self, folder: &Path) -> Result<String, Diagnostic> {
        let (start, end) = (real_path(self.path.parent().unwrap_or(folder)), real_path(folder));
        let common = start
            .components()
            .zip(end.components())
            .take_while(|(left, right)| left == right)
            .count();
        let ups = start.components().skip(common).map(|_| Component::ParentDir);
        let names: Option<Vec<&str>> = ups
            .chain(end.components().skip(common))
            .map(|part| part.as_os_str().to_str())
            .collect();
        match names {
            Some(names) if common > 0 => Ok(names.iter().map(|name| format!("{name}/")).collect()),
            _ => Err(Diagnostic::error(format!(
                "no relative path leads from {} to the pairs",
                self.path.shown()
            ))
            .help("put the Ninja file into the output folder")),
        }
    }
}
