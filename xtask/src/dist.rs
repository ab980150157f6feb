//! Builds what users install: a wheel, and a tarball that also has man pages and completions.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap_complete::Shell as Completion;
use rocm_gen::{Catch2, Command, OpenCl, Stub, Tensile, command_line};
use xshell::{Shell, cmd};

use crate::dependencies::Dependencies;

const CMAKE_PACKAGE: &str = "share/cmake/RocmGen";

/// Makes later builds static, so that they run on any Linux and start fastest. Returns the target.
fn link_statically(shell: &Shell) -> String {
    let target = format!("{ARCH}-unknown-linux-gnu");
    let variable = format!("CARGO_TARGET_{}_RUSTFLAGS", target.replace('-', "_").to_uppercase());
    // A fixed address spares each run the relocation of the whole program.
    shell.set_var(variable, "-C target-feature=+crt-static -C relocation-model=static");
    target
}

/// Builds the binaries as they are shipped (all, or the one named), and returns their folder.
pub fn build_binaries(shell: &Shell, only: Option<&str>) -> anyhow::Result<PathBuf> {
    let shell = &shell.clone();
    let (target, only) = (link_statically(shell), only.map(|name| format!("--bin={name}")));
    cmd!(shell, "cargo build --locked --release --package rocm-gen {only...}")
        .args(["--target", &target, "--target-dir", "target"])
        .run()?;
    Ok(shell.current_dir().join("target").join(target).join("release"))
}

/// Builds both into `target/dist`, and returns the wheel.
pub fn build(shell: &Shell) -> anyhow::Result<PathBuf> {
    let shell = &shell.clone();
    Dependencies::new(shell).provide_build_tools()?;
    let binaries = build_binaries(shell, None)?;
    let (rocm_gen, dist) = (binaries.join("rocm-gen"), shell.current_dir().join("target/dist"));
    shell.remove_path(&dist)?;

    let name = format!("rocm-gen-{}-{ARCH}-linux", env!("CARGO_PKG_VERSION"));
    let tree = dist.join(&name);
    fill_tree(shell, &tree, &binaries)?;
    cmd!(shell, "{rocm_gen} cmake --quiet --output {tree}/{CMAKE_PACKAGE}").run()?;
    let reproducibly = ["--sort=name", "--owner=0", "--group=0"];
    cmd!(shell, "tar {reproducibly...} -czf {dist}/{name}.tar.gz -C {dist} {name}").run()?;
    shell.remove_path(tree)?;

    shell.remove_path("target/wheel-data")?;
    cmd!(shell, "{rocm_gen} cmake --quiet --output target/wheel-data/data/{CMAKE_PACKAGE}")
        .run()?;
    shell.copy_file("LICENSE", shell.create_dir("target/wheel-data/data/share/doc/rocm-gen")?)?;
    let target = link_statically(shell);
    cmd!(shell, "maturin build --locked --release --compatibility manylinux_2_28 --out {dist}")
        .args(["--manifest-path", "crates/rocm-gen/Cargo.toml"])
        .args(["--target", &target, "--target-dir", "target"])
        .run()?;

    let files = shell.read_dir(&dist)?;
    files.iter().for_each(|file| println!("Built {}", file.display()));
    files
        .into_iter()
        .find(|file| file.extension().is_some_and(|extension| extension == "whl"))
        .context("maturin made no wheel")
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
    let documents = shell.create_dir(tree.join("share/doc/rocm-gen"))?;
    Ok(["README.md", "CHANGELOG.md", "LICENSE"]
        .into_iter()
        .try_for_each(|file| shell.copy_file(file, &documents))?)
}
