//! Runs the tests that need no other machine.

use anyhow::ensure;
use xshell::{Shell, cmd};

use crate::dependencies::Dependencies;

/// The modules that read libraries which only Debian 12 packages in those versions.
const DEBIAN_ONLY: [&str; 2] = ["stub::c_libraries::", "stub::rocm::"];

pub fn run(shell: &Shell, filters: &[String]) -> anyhow::Result<()> {
    let dependencies = Dependencies::new(shell);
    dependencies.provide_for_tests()?;
    let mut left_out = vec!["--skip=platforms::".to_owned()];
    let mut skipped = String::new();
    if dependencies.can_get_debian_packages() {
        dependencies.provide_debian_packages()?;
    } else {
        ensure!(
            shell.var_os("CI").is_none(),
            "CI may skip no test, and some need Debian 12 with apt-get"
        );
        left_out.extend(DEBIAN_ONLY.map(|module| format!("--skip={module}")));
        skipped = cmd!(
            shell,
            "cargo test --locked --workspace --test binaries -- --list {DEBIAN_ONLY...}"
        )
        .read()?;
    }
    let outcome = cmd!(shell, "cargo test --locked --workspace --no-fail-fast")
        // Without capturing, the cause of a failure stands beside its name, also in a log that is cut.
        .args(["--", "--include-ignored", "--no-capture"])
        .args(left_out)
        .args(filters)
        .run();
    for name in skipped.lines().filter_map(|line| line.strip_suffix(": test")) {
        println!("skipped {name}: it needs Debian 12's packages");
    }
    Ok(outcome?)
}
