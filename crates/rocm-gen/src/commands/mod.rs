//! The commands. Each module declares its options, and joins them to a library.

mod catch2;
mod cmake;
mod completions;
mod opencl;
mod run;
mod stub;
mod tensile;

use std::path::PathBuf;

pub use catch2::Catch2;
use clap::Parser;
pub use opencl::OpenCl;
pub(crate) use opencl::respell_negative_code;
pub use stub::Stub;
pub(crate) use stub::respell_compiler_flag;
pub use tensile::Tensile;

use crate::{Failure, Session, Task};

/// Code generators for ROCm's build
#[derive(Debug, Parser)]
// Declaring only the chosen command's options takes a tenth off a small run.
#[command(defer = true, after_help = "Example:\n  rocm-gen run rocm-gen.yaml")]
#[expect(missing_docs, reason = "each command has its own description")]
#[expect(clippy::large_enum_variant, reason = "there is one for each process or job")]
pub enum Command {
    #[command(about = stub::ABOUT)]
    Stub(Stub),
    #[command(about = catch2::ABOUT)]
    Catch2(Catch2),
    #[command(about = opencl::ABOUT)]
    Opencl(OpenCl),
    #[command(about = tensile::ABOUT)]
    Tensile(Tensile),
    #[command(about = run::ABOUT)]
    Run(run::Run),
    #[command(about = cmake::ABOUT)]
    Cmake(cmake::CMake),
    #[command(about = completions::ABOUT)]
    Completions(completions::Completions),
}

impl Task for Command {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        match self {
            Self::Stub(stub) => stub.run(session),
            Self::Catch2(catch2) => catch2.run(session),
            Self::Opencl(opencl) => opencl.run(session),
            Self::Tensile(tensile) => tensile.run(session),
            Self::Run(run) => run.run::<Self>(session),
            Self::Cmake(cmake) => cmake.run(session),
            Self::Completions(completions) => {
                session.stdout = completions.script(crate::command_line::<Self>("rocm-gen"));
                Ok(())
            }
        }
    }

    fn outputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Stub(stub) => stub.outputs(),
            Self::Catch2(catch2) => catch2.outputs(),
            Self::Opencl(opencl) => opencl.outputs(),
            Self::Tensile(tensile) => tensile.outputs(),
            Self::Cmake(cmake) => cmake.outputs(),
            Self::Run(_) | Self::Completions(_) => Vec::new(),
        }
    }

    fn locked_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Tensile(tensile) => tensile.locked_folder(),
            _ => None,
        }
    }
}
