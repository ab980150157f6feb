//! Development tasks: `cargo xtask --help`.
#![expect(clippy::print_stdout, reason = "these tasks report to a developer")]

mod apt;
mod bench;
mod ci;
mod dependencies;
mod dist;
mod emulated;
mod licences;
mod platform;
mod test;

use std::path::Path;

use anyhow::Context;
use clap::Parser;
use xshell::{Shell, cmd};

use self::platform::Platform;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run all tests, after getting what they need into target/
    Test {
        /// Run only the tests whose names hold one of these
        filters: Vec<String>,
    },
    /// Run the checks that are not tests: format, lints, docs, packaging and delivery
    Ci,
    /// Build for Windows and aarch64, and test those builds under Wine and qemu
    Platforms,
    /// Run all four tools on docs/example
    Gen {
        /// Write nothing, and fail if any output is stale
        #[arg(long)]
        check: bool,
    },
    /// Time every command, beside its baseline where it has one
    Bench(bench::Options),
    /// Build the wheel, the tarball and the archive of their sources into target/dist
    Dist {
        /// Also build the wheels for aarch64 Linux and for Windows
        #[arg(long)]
        all_targets: bool,
    },
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is in the workspace")?,
    );
    match task {
        Task::Test { filters } => test::run(&shell, &filters),
        Task::Platforms => emulated::run(&shell),
        Task::Ci => ci::run(&shell),
        Task::Gen { check } => generate(&shell, check),
        Task::Bench(options) => bench::run(&shell, &options),
        Task::Dist { all_targets } => {
            let wheel = dist::build(&shell)?;
            println!("Built {}, and a tarball beside it", wheel.display());
            let mut platforms = vec![Platform::Host];
            if all_targets {
                platforms.extend(Platform::FOREIGN);
                for platform in Platform::FOREIGN {
                    println!("Built {}", dist::build_wheel(&shell, platform)?.display());
                }
            }
            let dist = shell.current_dir().join(dist::DIST);
            println!("Built {}", licences::build_sources(&shell, &platforms, &dist)?.display());
            Ok(())
        }
    }
}

fn generate(shell: &Shell, check: bool) -> anyhow::Result<()> {
    let mut run =
        cmd!(shell, "cargo run --quiet --locked --bin rocm-gen -- run docs/example/rocm-gen.yaml");
    if check {
        run = run.arg("--check");
    }
    Ok(run.run()?)
}
