//! The Ninja file that compiles a folder's pairs into code objects. Nothing here runs a compiler.

mod command;
mod plan;
mod render;

use std::path::{Component, Path, PathBuf};

use rocm_gen_output::Batch;
use rocm_gen_parse::folder::real_path;
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, TargetId};

use self::command::Compiler;
use crate::Pair;
use crate::format::scan::read_range;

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
        batch.add(&self.path, text.as_bytes())?;
        if batch.files_that_lose_text().contains(&*self.path)
            && read_range(&self.path, 0..render::BANNER.len() as u64)? != render::BANNER.as_bytes()
        {
            let error = Diagnostic::error(
                "the Ninja file would replace this one, which rocm-gen did not write",
            );
            return Err(error.in_file(&self.path).help("name another file with --ninja"));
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
