//! Builds what users install: a wheel, and a tarball that also has man pages and completions.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap_complete::Shell as Completion;
use rocm_gen::{Catch2, Command, OpenCl, Stub, Tensile, command_line};
use xshell::{Shell, cmd};

use crate::dependencies::Dependencies;
use crate::licences;
use crate::platform::Platform;

pub const DIST: &str = "target/dist";
const CMAKE_PACKAGE: &str = "share/cmake/RocmGen";

/// Builds the binaries as they are shipped (all, or the one named), and returns their folder.
pub fn build_binaries(
    shell: &Shell,
    platform: Platform,
    only: Option<&str>,
) -> anyhow::Result<PathBuf> {
    let shell = &shell.clone();
    let options = platform.prepare_build(shell)?;
    let only = only.map(|name| format!("--bin={name}"));
    cmd!(shell, "cargo build --package rocm-gen {options...} {only...}").run()?;
    Ok(shell.current_dir().join("target").join(platform.triple()).join("release"))
}

/// Builds the tarball and the wheel for this machine into `target/dist`, and returns the wheel.
pub fn build(shell: &Shell) -> anyhow::Result<PathBuf> {
    let binaries = build_binaries(shell, Platform::Host, None)?;
    let (rocm_gen, dist) = (binaries.join("rocm-gen"), shell.current_dir().join(DIST));
    shell.remove_path(&dist)?;

    let name = format!("rocm-gen-{}-{ARCH}-linux", env!("CARGO_PKG_VERSION"));
    let tree = dist.join(&name);
    fill_tree(shell, &tree, &binaries)?;
    cmd!(shell, "{rocm_gen} cmake --quiet --output {tree}/{CMAKE_PACKAGE}").run()?;
    let reproducibly = ["--sort=name", "--owner=0", "--group=0"];
    cmd!(shell, "tar {reproducibly...} -czf {dist}/{name}.tar.gz -C {dist} {name}").run()?;
    shell.remove_path(tree)?;
    build_wheel(shell, Platform::Host)
}

/// Builds one wheel into `target/dist`, and returns it.
pub fn build_wheel(shell: &Shell, platform: Platform) -> anyhow::Result<PathBuf> {
    let shell = &shell.clone();
    Dependencies::new(shell).provide_build_tools()?;
    shell.remove_path("target/wheel-data")?;
    let package = format!("target/wheel-data/data/{CMAKE_PACKAGE}");
    cmd!(shell, "cargo run --quiet --locked --bin rocm-gen -- cmake --quiet --output {package}")
        .run()?;
    add_documents(shell, platform, Path::new("target/wheel-data/data"))?;

    // Cargo links the five programs side by side, where maturin would link them in turn.
    build_binaries(shell, platform, None)?;
    let mut options = platform.prepare_build(shell)?;
    if platform != Platform::Windows {
        options.push("--compatibility=manylinux_2_28".to_owned());
    }
    let out = shell.create_temp_dir()?;
    let out = out.path();
    cmd!(
        shell,
        "maturin build --manifest-path crates/rocm-gen/Cargo.toml --out {out} {options...}"
    )
    .run()?;
    let built = shell.read_dir(out)?.pop().context("maturin made no wheel")?;
    let wheel = shell.create_dir(DIST)?.join(built.file_name().context("a wheel has a name")?);
    shell.copy_file(&built, &wheel)?;
    Ok(wheel)
}

/// Lays out the programs with their man pages and completions, as under `/usr/local`.
fn fill_tree(shell: &Shell, tree: &Path, binaries: &Path) -> anyhow::Result<()> {
    let programs = [
        command_line::<Command>("rocm-gen"),
        command_line::<Stub>("rocm-gen-stub"),
        command_line::<Catch2>("rocm-gen-catch2"),
        command_line::<OpenCl>("rocm-gen-opencl"),
        command_line::<Tensile>("rocm-gen-tensile"),
    ];
    let completions = [
        (Completion::Bash, "share/bash-completion/completions"),
        (Completion::Fish, "share/fish/vendor_completions.d"),
        (Completion::Zsh, "share/zsh/site-functions"),
    ];
    // The page of `rocm-gen stub` is named rocm-gen-stub.1, so it serves that binary too.
    clap_mangen::generate_to(programs[0].clone(), shell.create_dir(tree.join("share/man/man1"))?)?;
    for mut program in programs {
        let name = program.get_name().to_owned();
        shell.copy_file(binaries.join(&name), shell.create_dir(tree.join("bin"))?)?;
        for (kind, folder) in completions {
            clap_complete::generate_to(
                kind,
                &mut program,
                &name,
                shell.create_dir(tree.join(folder))?,
            )?;
        }
    }
    add_documents(shell, Platform::Host, tree)
}

/// Adds the manual with its example, and the licences.
fn add_documents(shell: &Shell, platform: Platform, prefix: &Path) -> anyhow::Result<()> {
    let folder = shell.create_dir(prefix.join("share/doc/rocm-gen"))?;
    let pages = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs"];
    // Only git knows the example's own files from those that a try has left there.
    for file in cmd!(shell, "git ls-files {pages...}").read()?.lines() {
        shell.write_file(folder.join(file), shell.read_binary_file(file)?)?;
    }
    licences::write(shell, platform, &folder)
}
