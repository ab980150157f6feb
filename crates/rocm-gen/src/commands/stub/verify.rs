//! `rocm-gen stub verify`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rocm_gen_cfront::Arena;
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Shown, Source};
use rocm_gen_stub::{Library, render};

use super::reading::{Reading, read_api};
use crate::help::brief;
use crate::{Failure, Session};

#[derive(Args, Debug)]
#[command(group(ArgGroup::new("subject").required(true).multiple(true)))]
#[command(after_help = "Example:
  rocm-gen stub verify --header include/tiny/tiny.h --library build/libtiny.so")]
#[command(mut_args(brief(&["library", "exports", "header", "api"])))]
pub(super) struct Verify {
    /// The ELF or PE library, or the static archive
    #[arg(long, value_name = "PATH", group = "subject")]
    library: Option<PathBuf>,
    /// A version script or a .def file
    #[arg(long, value_name = "FILE", group = "subject")]
    exports: Option<PathBuf>,
    /// Print only warnings and errors
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Verify {
    pub fn run(&self, arena: &Arena, session: &mut Session) -> Result<(), Failure> {
        let diagnostics = &mut session.diagnostics;
        let api = read_api(self.reading.request(None)?, arena, diagnostics)?;
        if let Some(path) = &self.exports {
            rocm_gen_stub::verify_exports(&api, &Source::read(path)?, diagnostics)?;
        }
        let mut undeclared = String::new();
        if let Some(path) = &self.library {
            let library = Library::read(path)?;
            undeclared =
                render::undeclared_exports(&rocm_gen_stub::verify(&api, &library, diagnostics));
        }
        if self.quiet {
            return Ok(diagnostics.check()?);
        }
        if diagnostics.check().is_ok() {
            let count = counted(api.functions().count(), "function");
            for path in self.exports.iter().chain(&self.library) {
                session.stdout += &format!("{} has the whole API ({count})\n", path.shown());
            }
        }
        session.stdout += &undeclared;
        Ok(diagnostics.check()?)
    }
}
