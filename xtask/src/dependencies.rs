//! Gets what tests and tasks need from package registries into `target/deps`, without root.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use xshell::{Shell, cmd};

use crate::apt;

/// Debian 12's ROCm 5 and OpenCL headers, and the libraries to compare with them.
const DEBIAN: &str = "libamd-comgr-dev libamdhip64-5 libamdhip64-dev libhiprand-dev \
                      libhipsparse-dev libhipsparse0 libhsa-runtime-dev librocm-smi-dev \
                      libhiprand1 libhsa-runtime64-1 libhsakmt-dev libhsakmt1 librocrand1 \
                      librocm-smi64-1 librocrand-dev librocsparse-dev opencl-c-headers";
/// Small C libraries of many styles. Programs are run against the last three.
const DEBIAN_C_LIBRARIES: &str = "libbz2-dev libcap-dev libcurl4-openssl-dev libffi-dev \
                                  libgcrypt20-dev libgmp-dev libgpg-error-dev libjansson-dev \
                                  liblzma-dev libopus-dev libpopt-dev libexpat1-dev libexpat1 \
                                  libyaml-dev libyaml-0-2 zlib1g-dev zlib1g";
/// CMake is the version that ROCm's own build needs.
const PYTHON: &str = "cmake==3.25.2 maturin==1.17.3 ninja==1.13.2 py-rattler==0.30.0";
/// The oldest CMake that the package works with, Ubuntu 22.04's, and the newest.
const OTHER_CMAKES: [(&str, &str); 3] =
    [("oldest", "3.14.4.post1"), ("ubuntu", "3.22.6"), ("newest", "4.5.2")];

pub struct Dependencies<'s> {
    shell: &'s Shell,
    root: PathBuf,
}

impl<'s> Dependencies<'s> {
    pub fn new(shell: &'s Shell) -> Self {
        Self { shell, root: shell.current_dir().join("target/deps") }
    }

    /// Gets what conda-forge and PyPI have, and tells later commands where it is.
    pub fn provide_for_tests(&self) -> anyhow::Result<()> {
        self.conda("catch2", "3.8.1")?;
        self.conda_as("catch2-newest", "catch2", "3.16.0")?;
        self.conda("opencl-headers", "2025.06.13")?;
        self.gnu_time()?;
        for (name, version) in OTHER_CMAKES {
            self.pip(&format!("cmake-{name}"), &format!("cmake=={version}"))?;
        }
        self.provide_build_tools()?;
        if !has_program(self.shell, "clang++") {
            self.provide_clang()?;
        }
        self.shell.set_var("ROCM_GEN_TEST_DEPS", &self.root);
        Ok(())
    }

    /// Whether this is Debian 12, whose versions of the libraries the tests are written for.
    pub fn can_get_debian_packages(&self) -> bool {
        let release = self.shell.read_file("/etc/os-release").unwrap_or_default();
        release.contains("VERSION_CODENAME=bookworm")
            && has_program(self.shell, "apt-get")
            && has_program(self.shell, "dpkg-deb")
    }

    /// Unpacks the packages that only Debian has.
    pub fn provide_debian_packages(&self) -> anyhow::Result<()> {
        self.debian("debian", DEBIAN)?;
        self.debian("c-libraries", DEBIAN_C_LIBRARIES)?;
        // Only the tests with Debian's headers compare with these newer libraries.
        self.conda("hip-runtime-amd", "6.3.3")?;
        Ok(())
    }

    /// Puts CMake, Ninja and maturin on the path.
    pub fn provide_build_tools(&self) -> anyhow::Result<()> {
        let python = self.python()?;
        self.prepend_path(&python.join("bin"))?;
        self.prepend_path(&python.join("cmake/data/bin"))
    }

    /// Gets GNU time, and returns its path.
    pub fn gnu_time(&self) -> anyhow::Result<PathBuf> {
        Ok(self.conda("time", "1.9")?.join("bin/time"))
    }

    /// The root of Debian's unpacked packages.
    pub fn debian_root(&self) -> PathBuf {
        self.root.join("debian")
    }

    /// Installs a conda-forge package, and returns its prefix.
    pub fn conda(&self, name: &str, version: &str) -> anyhow::Result<PathBuf> {
        self.conda_as(name, name, version)
    }

    fn conda_as(&self, folder: &str, name: &str, version: &str) -> anyhow::Result<PathBuf> {
        let python = self.python()?;
        self.once(folder, version, |prefix| {
            let install =
                cmd!(self.shell, "python3 xtask/conda_install.py {prefix} {name} {version}");
            Ok(install
                .env("PYTHONPATH", python)
                .env("RATTLER_CACHE_DIR", self.root.join("conda-cache"))
                .run()?)
        })
    }

    fn python(&self) -> anyhow::Result<PathBuf> {
        self.pip("python", PYTHON)
    }

    fn pip(&self, name: &str, packages: &str) -> anyhow::Result<PathBuf> {
        self.once(name, packages, |folder| {
            let packages = packages.split_whitespace();
            Ok(cmd!(self.shell, "python3 -m pip install --quiet --target {folder} {packages...}")
                .env("PIP_ROOT_USER_ACTION", "ignore")
                .run()?)
        })
    }

    fn debian(&self, name: &str, packages: &str) -> anyhow::Result<PathBuf> {
        let shell = self.shell;
        self.once(name, packages, |folder| {
            let work = shell.create_temp_dir()?;
            let options = apt::private_options(shell, work.path(), &[])?;
            let downloads = shell.create_dir(work.path().join("downloads"))?;
            let _in_downloads = shell.push_dir(&downloads);
            let packages = packages.split_whitespace();
            cmd!(shell, "apt-get {options...} download {packages...}")
                .run()
                .context("the tests need Debian 12's packages")?;
            for package in shell.read_dir(&downloads)? {
                cmd!(shell, "dpkg-deb --extract {package} {folder}").quiet().run()?;
            }
            Ok(())
        })
    }

    fn provide_clang(&self) -> anyhow::Result<()> {
        let root = self.conda("clangxx", "19.1.7")?;
        let wrappers = root.join("wrappers");
        // Left alone, it would use conda's C library, where the other compiler uses the system's.
        let machine = cmd!(self.shell, "cc -dumpmachine").quiet().read()?;
        let gcc = PathBuf::from(cmd!(self.shell, "cc -print-libgcc-file-name").quiet().read()?);
        let gcc = gcc.parent().context("libgcc is in a folder")?.display();
        // It comes without the plug-in by which GNU ld does LTO, so that is left to Rust's lld.
        let rust = cmd!(self.shell, "rustc --print target-libdir").quiet().read()?;
        for name in ["clang", "clang++"] {
            let script = format!(
                r#"#!/bin/sh
case "$*" in *-flto*) lld='-fuse-ld=lld -B{rust}/../bin/gcc-ld' ;; esac
exec "$(dirname "$0")/../bin/{name}" --no-default-config --target={machine} --sysroot=/ \
  --start-no-unused-arguments --gcc-install-dir='{gcc}' $lld --end-no-unused-arguments "$@"
"#
            );
            self.shell.write_file(wrappers.join(name), script)?;
        }
        cmd!(self.shell, "chmod -R +x {wrappers}").quiet().run()?;
        self.prepend_path(&wrappers)
    }

    /// Fills the folder `name`, unless an earlier run has filled it from the same `recipe`.
    fn once(
        &self,
        name: &str,
        recipe: &str,
        fill: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<PathBuf> {
        let (folder, stamp) = (self.root.join(name), self.root.join(format!("{name}.done")));
        if self.shell.read_file(&stamp).ok().as_deref() != Some(recipe) {
            self.shell.remove_path(&folder)?;
            fill(&self.shell.create_dir(&folder)?)?;
            self.shell.write_file(stamp, recipe)?;
        }
        Ok(folder)
    }

    fn prepend_path(&self, folder: &Path) -> anyhow::Result<()> {
        self.shell.set_var("PATH", path_with(self.shell, folder)?);
        Ok(())
    }
}

/// Whether `name` is on the shell's `PATH`.
pub fn has_program(shell: &Shell, name: &str) -> bool {
    let path = shell.var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(name).is_file())
}

/// The shell's `PATH` with `folder` in front.
pub fn path_with(shell: &Shell, folder: &Path) -> anyhow::Result<std::ffi::OsString> {
    let old = shell.var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(std::iter::once(folder.to_owned()).chain(env::split_paths(&old)))?)
}
