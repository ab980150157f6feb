//! `rocm-gen cmake`.

use std::path::PathBuf;

use clap::Args;

use crate::writing::Writing;
use crate::{Failure, Session, Task};

macro_rules! package_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../cmake/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &package_files!(
    "RocmGenConfig.cmake",
    "RocmGenConfigVersion.cmake",
    "RocmGenRule.cmake",
    "RocmGenFlags.cmake",
    "RocmGenStub.cmake",
    "RocmGenAbi.cmake",
    "RocmGenCatch2.cmake",
    "RocmGenOpenCL.cmake",
    "RocmGenTensile.cmake"
);

pub(super) const ABOUT: &str = "Write the CMake package, for `find_package(RocmGen)`";

/// The options of `rocm-gen cmake`.
#[derive(Args, Debug)]
#[command(about = ABOUT)]
#[command(after_help = "Example:\n  rocm-gen cmake --output build/share/cmake/RocmGen")]
pub struct CMake {
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    writing: Writing,
}

impl Task for CMake {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let mut batch = self.writing.batch();
        for (name, text) in FILES {
            batch.add(
                &self.output.join(name),
                text.replace("@VERSION@", env!("CARGO_PKG_VERSION")).as_bytes(),
            )?;
        }
        self.writing.finish(batch, "the CMake package", session)
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.writing.tracking.outputs([&self.output])
    }
}
