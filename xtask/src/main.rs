//! Development tasks: `cargo xtask --help`.
#![expect(clippy::print_stdout, reason = "these tasks report to a developer")]

mod bench;
mod ci;
mod dependencies;
mod dist;

use std::path::Path;

use anyhow::Context;
use clap::Parser;
use xshell::{Shell, cmd};

use self::dependencies::Dependencies;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run all tests, after getting what they need into target/
    Test {
        /// Run only the tests whose names hold one of these
        filters: Vec<String>,
    },
    /// Run the checks that are not tests: format, lints, docs, Windows, packaging and delivery
    Ci,
    /// Run all four tools on docs/example
    Gen {
        /// Write nothing, and fail if any output is stale
        #[arg(long)]
        check: bool,
    },
    /// Time every command, beside its baseline where it has one
    Bench(bench::Options),
    /// Build the wheel and the tarball into target/dist
    Dist,
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is in the workspace")?,
    );
    match task {
        Task::Test { filters } => {
            Dependencies::new(&shell).provide_for_tests()?;
            Ok(cmd!(
                shell,
                "cargo test --locked --workspace --no-fail-fast -- --include-ignored {filters...}"
            )
            .run()?)
        }
        Task::Ci => ci::run(&shell),
        Task::Gen { check } => generate(&shell, check),
        Task::Bench(options) => bench::run(&shell, &options),
        Task::Dist => dist::build(&shell).map(drop),
    }
}

fn generate(shell: &Shell, check: bool) -> anyhow::Result<()> {
    let check = check.then_some("--check");
    Ok(cmd!(
        shell,
        "cargo run --quiet --locked --bin rocm-gen -- run docs/example/rocm-gen.yaml {check...}"
    )
    .run()?)
}
