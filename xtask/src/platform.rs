//! The machines that rocm-gen is built for, and how Cargo builds for each.

use std::env::consts::ARCH;
use std::path::Path;

use anyhow::{Context, ensure};
use xshell::{Shell, cmd};

use crate::dependencies::{Dependencies, has_program};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    Host,
    Aarch64,
    Windows,
}

impl Platform {
    pub const FOREIGN: [Self; 2] = [Self::Windows, Self::Aarch64];

    pub fn triple(self) -> String {
        match self {
            Self::Host => format!("{ARCH}-unknown-linux-gnu"),
            Self::Aarch64 => "aarch64-unknown-linux-gnu".to_owned(),
            Self::Windows => "x86_64-pc-windows-gnu".to_owned(),
        }
    }

    pub fn linker(self) -> &'static str {
        match self {
            Self::Host => "cc",
            Self::Aarch64 => "aarch64-linux-gnu-gcc",
            Self::Windows => "x86_64-w64-mingw32-gcc",
        }
    }

    /// One archive from each of the system's packages that the programs are linked with statically.
    pub fn runtime_archives(self) -> [&'static str; 2] {
        [if self == Self::Windows { "libmingw32.a" } else { "libc.a" }, "libgcc.a"]
    }

    /// Sets up `shell` for a release build, and returns the options for Cargo or maturin.
    pub fn prepare_build(self, shell: &Shell) -> anyhow::Result<Vec<String>> {
        let (triple, linker) = (self.triple(), self.linker());
        ensure!(
            has_program(shell, linker),
            "building for {triple} needs {linker}; .ci/run names its package"
        );
        let mut options: Vec<String> =
            ["--locked", "--release", "--target-dir=target"].map(str::to_owned).into();
        options.push(format!("--target={triple}"));

        // Static, it runs on any Linux. A fixed address spares each run the relocation of all of it.
        let mut flags = match self {
            Self::Windows => Vec::new(),
            _ => vec![
                "-Ctarget-feature=+crt-static".to_owned(),
                "-Crelocation-model=static".to_owned(),
            ],
        };
        let installed = cmd!(shell, "rustc --print target-libdir --target {triple}").read()?;
        if !Path::new(&installed).exists() {
            let version = cmd!(shell, "rustc --version").read()?;
            let version = version.split(' ').nth(1).context("rustc names its version")?;
            let sources =
                Dependencies::new(shell).conda("rust-src", version)?.join("lib/rustlib/src/rust");
            // Both variables are internal to Cargo, which is why an installed target comes first.
            shell.set_var("RUSTC_BOOTSTRAP", "1");
            shell.set_var("__CARGO_TESTS_ONLY_SRC_ROOT", sources.join("library"));
            options.push("-Zbuild-std=std,panic_abort".to_owned());
            flags.push(format!("--remap-path-prefix={}=/rust", sources.display()));
        }
        // Messages of a panic would otherwise name the builder's home.
        if let Some(home) = shell.var_os("CARGO_HOME") {
            flags.push(format!("--remap-path-prefix={}=/cargo", home.display()));
        }
        let variable = format!("CARGO_TARGET_{}_LINKER", triple.replace('-', "_").to_uppercase());
        shell.set_var(variable, linker);
        shell.set_var("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        Ok(options)
    }
}
