//! The licences of all that is linked into the programs, and the sources that glibc's licence asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::apt;
use crate::platform::Platform;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How the names of a crate's licence files start.
const LICENCE_FILES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

/// Writes all the licences of the programs for `platform` into `folder`.
pub fn write(shell: &Shell, platform: Platform, folder: &Path) -> anyhow::Result<()> {
    let mut text = format!(
        "rocm-gen {VERSION} is under the MIT licence, in LICENSE. Its programs for {} also hold
Rust's standard library, whose licences are in RUST-LICENSES.html, and the code below.
",
        platform.triple()
    );
    if platform != Platform::Windows {
        text += &glibc_notice(&glibc_source(shell, platform)?);
        let licence = shell.read_file("/usr/share/common-licenses/LGPL-2.1")?;
        text += &section("The GNU Lesser General Public License", &licence);
    }
    for archive in platform.runtime_archives() {
        let package = debian_package_of(shell, platform, archive)?;
        let copyright = shell.read_file(format!("/usr/share/doc/{package}/copyright"))?;
        text += &section(&format!("{archive}, from the package {package}"), &copyright);
    }
    text += &licences_of_crates(shell, platform)?;
    shell.write_file(folder.join("THIRD-PARTY-LICENSES.txt"), text)?;
    shell.copy_file("LICENSE", folder)?;
    let rust = licences_of_rust(shell)
        .context("a release needs a Rust from rustup, which has its licences")?;
    Ok(shell.write_file(folder.join("RUST-LICENSES.html"), rust)?)
}

/// Rust's page for its library lacks the crates behind its backtraces, so those come from the page for all of Rust.
fn licences_of_rust(shell: &Shell) -> anyhow::Result<String> {
    const HEADING: &str = "<h3>📦 ";
    let pages = cmd!(shell, "rustc --print sysroot").read()? + "/share/doc/rust";
    let library = shell.read_file(format!("{pages}/COPYRIGHT-library.html"))?;
    let all = shell.read_file(format!("{pages}/COPYRIGHT.html"))?;
    let (start, end) = library.rsplit_once("</body>").context("the page has a body")?;
    let mut page = start.to_owned();
    for archive in shell.read_dir(cmd!(shell, "rustc --print target-libdir").read()?)? {
        let file_name = archive.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name
            .strip_suffix(".rlib")
            .and_then(|stem| stem.strip_prefix("lib")?.split('-').next());
        let Some(name) = name.filter(|name| !library.contains(&format!("{HEADING}{name}-"))) else {
            continue;
        };
        for entry in all.split(HEADING) {
            let version = entry.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
            if version.is_some_and(|version| version.starts_with(char::is_numeric)) {
                page += &format!("{HEADING}{entry}");
            }
        }
    }
    Ok(format!("{page}</body>{end}"))
}

fn section(title: &str, text: &str) -> String {
    format!("\n{}\n{title}\n\n{}\n", "=".repeat(80), text.trim_end())
}

fn glibc_notice(source: &str) -> String {
    let description = source.replace('=', "_") + ".dsc";
    let notice = format!(
        "The programs are linked statically with the GNU C Library ({source}), which is under the
GNU Lesser General Public License, version 2.1 or later. You may change that library, link the
programs with your version, and reverse engineer them to debug it.

All that this takes is in rocm-gen-{VERSION}-sources.tar.gz, which is published in the same place as
this package: the source of that glibc, of rocm-gen, and of each crate below. Unpack it. In its
folder glibc, `dpkg-source -x {description}` unpacks the library. In its folder rocm-gen, run:

    RUSTFLAGS='-C target-feature=+crt-static -L FOLDER_OF_YOUR_LIBC' \\
      cargo build --release --offline --target \"$(rustc --print host-tuple)\"

If you pass this package on, pass that archive on with it."
    );
    section("The GNU C Library", &notice)
}

/// The package from which the linker for `platform` takes `archive`.
fn debian_package_of(shell: &Shell, platform: Platform, archive: &str) -> anyhow::Result<String> {
    let linker = platform.linker();
    let path = fs::canonicalize(cmd!(shell, "{linker} -print-file-name={archive}").read()?)?;
    let answer = cmd!(shell, "dpkg-query --search {path}")
        .read()
        .context("a release needs Debian or Ubuntu, whose packages say what is linked in")?;
    Ok(answer.split(':').next().unwrap_or_default().to_owned())
}

/// The source package of the glibc for `platform`, as `glibc=VERSION`.
fn glibc_source(shell: &Shell, platform: Platform) -> anyhow::Result<String> {
    let package = debian_package_of(shell, platform, "libc.a")?;
    // A cross compiler's package is built from another that only fetches glibc.
    let fields = "${Built-Using}, ${source:Package} (= ${source:Version}),";
    let sources = cmd!(shell, "dpkg-query --show --showformat={fields} {package}").read()?;
    let version = sources
        .split(',')
        .find_map(|source| source.trim().strip_prefix("glibc (= ")?.strip_suffix(')'));
    Ok(format!("glibc={}", version.with_context(|| format!("{package} is not built from glibc"))?))
}

fn licences_of_crates(shell: &Shell, platform: Platform) -> anyhow::Result<String> {
    let triple = platform.triple();
    let tree = cmd!(shell, "cargo tree --locked --package rocm-gen --target {triple}")
        .args(["--edges", "normal,no-proc-macro", "--prefix", "none"])
        .read()?;
    let linked: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata =
        cmd!(shell, "cargo metadata --locked --format-version 1 --filter-platform {triple}")
            .read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut text = String::new();
    let mut by_repository: BTreeMap<&str, String> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("Cargo lists its packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        // Our own crates are listed with their paths, and so do not match.
        let title = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(title.as_str()) {
            continue;
        }
        let mut licences = String::new();
        // Tables from Unicode have a licence of their own, further down.
        for entry in
            WalkDir::new(Path::new(field("manifest_path")).with_file_name("")).sort_by_file_name()
        {
            let path = entry?.into_path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
                licences += &format!("{}\n\n", shell.read_file(path)?.trim_end());
            }
        }
        // A crate that is only a part of another has its licence files there.
        let repository = field("repository");
        if licences.is_empty() {
            let whole = by_repository.get(repository);
            licences = format!(
                "See {}.",
                whole.with_context(|| format!("the crate {title} has no licence file"))?
            );
        } else if !repository.is_empty() {
            by_repository.insert(repository, title.clone());
        }
        text += &section(&format!("{title} ({})", field("license")), &licences);
    }
    Ok(text)
}

/// Builds the archive by which users can link the programs with another glibc, and returns it.
pub fn build_sources(
    shell: &Shell,
    platforms: &[Platform],
    dist: &Path,
) -> anyhow::Result<PathBuf> {
    let name = format!("rocm-gen-{VERSION}-sources");
    let work = shell.create_temp_dir()?;
    let (work, tree) = (work.path(), work.path().join(&name));
    let own = shell.create_dir(tree.join("rocm-gen"))?;
    // The files as they are, which is how the programs were built.
    let files =
        cmd!(shell, "git ls-files -z --cached --others --exclude-standard").output()?.stdout;
    cmd!(shell, "xargs -0 cp --parents --target-directory {own}").stdin(files).run()?;
    {
        let _in_own = shell.push_dir(&own);
        let settings =
            cmd!(shell, "cargo vendor --locked --respect-source-config").ignore_stderr().read()?;
        shell.write_file(
            ".cargo/config.toml",
            shell.read_file(".cargo/config.toml")? + "\n" + &settings,
        )?;
    }
    let mut packages = Vec::new();
    for &platform in platforms.iter().filter(|&&platform| platform != Platform::Windows) {
        packages.push(glibc_source(shell, platform)?);
    }
    apt::download_sources(shell, &packages, &shell.create_dir(tree.join("glibc"))?)?;
    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(shell, "tar --sort=name --owner=0 --group=0 -czf {archive} -C {work} {name}").run()?;
    Ok(archive)
}
