//! The checks that are not tests.

use std::path::Path;

use anyhow::ensure;
use xshell::{Shell, cmd};

use crate::dependencies::{Dependencies, path_with};

pub fn run(shell: &Shell) -> anyhow::Result<()> {
    for manifest in ["Cargo.toml", "tests/fuzz/Cargo.toml"] {
        cmd!(shell, "cargo fmt --manifest-path {manifest} --all --check").run()?;
        cmd!(shell, "cargo clippy --manifest-path {manifest} --locked --workspace --all-targets")
            .args(["--target-dir", "target", "--", "-D", "warnings"])
            .run()?;
    }
    cmd!(shell, "cargo doc --locked --workspace --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    crate::generate(shell, true)?;
    check_packages(shell)?;
    check_delivery(shell)
}

fn check_packages(shell: &Shell) -> anyhow::Result<()> {
    // Cargo takes a crate of one version never to change, so it must not meet an earlier run's.
    // It caches them by this folder's name, and xshell's temporary folders have the same names each time.
    let fresh = tempfile::tempdir()?;
    let fresh = fresh.path();
    Ok(cmd!(shell, "cargo package --quiet --locked --allow-dirty --target-dir {fresh}")
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
        .run()?)
}

/// Installs rocm-gen outside the checkout, in both ways that users do, and builds the example with
/// each.
fn check_delivery(shell: &Shell) -> anyhow::Result<()> {
    let wheel = crate::dist::build(shell)?;
    Dependencies::new(shell).provide_build_tools()?;
    let outside = shell.create_temp_dir()?;

    let venv = outside.path().join("venv");
    cmd!(shell, "python3 -m venv {venv}").run()?;
    cmd!(shell, "{venv}/bin/pip install --quiet --no-index {wheel}").run()?;
    build_example(shell, &venv)?;
    let licences = shell.read_file(venv.join("share/doc/rocm-gen/THIRD-PARTY-LICENSES.txt"))?;
    for part in ["GNU LESSER GENERAL PUBLIC LICENSE", "\nclap v", "\nmemchr v"] {
        ensure!(licences.contains(part), "the wheel's licences lack {part:?}");
    }

    let (prefix, checkout) = (outside.path().join("cargo"), shell.current_dir());
    let install = cmd!(
        shell,
        "cargo install --quiet --locked --debug --git file://{checkout} rocm-gen --root {prefix}"
    );
    install.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").run()?;
    cmd!(shell, "{prefix}/bin/rocm-gen cmake --output {prefix}/share/cmake/RocmGen").run()?;
    build_example(shell, &prefix)
}

fn build_example(shell: &Shell, prefix: &Path) -> anyhow::Result<()> {
    for tool in ["stub", "catch2", "opencl", "tensile"] {
        cmd!(shell, "{prefix}/bin/rocm-gen-{tool} --version").run()?;
    }
    let (source, build) = (prefix.join("example"), prefix.join("build"));
    cmd!(shell, "cp -R docs/example {source}").run()?;
    cmd!(shell, "cmake -S {source} -B {build} -G Ninja")
        .env("PATH", path_with(shell, &prefix.join("bin"))?)
        .run()?;
    cmd!(shell, "cmake --build {build}").run()?;
    let output = cmd!(shell, "{build}/demo").read()?;
    ensure!(output.contains("TINY_STATUS_NOT_SUPPORTED"), "the example printed {output}");
    Ok(())
}
