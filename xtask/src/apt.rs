//! Runs `apt-get` with lists of its own, so that it needs no root and changes nothing on the machine.

use std::path::Path;

use xshell::{Shell, cmd};

/// The options for an `apt-get` that keeps its state in `work`, after getting the lists of packages.
pub fn private_options(
    shell: &Shell,
    work: &Path,
    more_settings: &[String],
) -> anyhow::Result<Vec<String>> {
    let lists = shell.create_dir(work.join("lists"))?;
    shell.create_dir(lists.join("partial"))?;
    let settings = [
        format!("Dir::State::Lists={}", lists.display()),
        format!("Dir::Cache={}", work.display()),
        "APT::Sandbox::User=root".to_owned(),
    ];
    let mut options = vec!["-qq".to_owned()];
    for setting in settings.iter().chain(more_settings) {
        options.extend(["-o".to_owned(), setting.clone()]);
    }
    // Any source may be out of reach, so long as the packages are found.
    shell.cmd("apt-get").args(&options).arg("update").ignore_status().run()?;
    Ok(options)
}

/// Downloads source packages, each given as `NAME=VERSION`, from the archives that this machine uses.
pub fn download_sources(shell: &Shell, packages: &[String], folder: &Path) -> anyhow::Result<()> {
    let work = shell.create_temp_dir()?;
    let line = "deb-src $(REPO_URI) $(RELEASE) main";
    let mut list = String::new();
    for origin in ["Origin: Debian", "Origin: Ubuntu"] {
        list += &cmd!(shell, "apt-get indextargets --format {line} {origin}").read()?;
        list += "\n";
    }
    let mut lines: Vec<&str> = list.lines().collect();
    lines.sort_unstable();
    lines.dedup();
    let list_file = work.path().join("sources.list");
    shell.write_file(&list_file, lines.join("\n") + "\n")?;
    let settings = [
        format!("Dir::Etc::SourceList={}", list_file.display()),
        "Dir::Etc::SourceParts=-".to_owned(),
    ];
    let options = &private_options(shell, work.path(), &settings)?;
    let _in_folder = shell.push_dir(folder);
    for package in packages {
        cmd!(shell, "apt-get {options...} source --download-only {package}").run()?;
    }
    Ok(())
}
