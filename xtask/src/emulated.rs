//! Tests the wheels for other machines: Windows under Wine, and aarch64 under qemu.
//!
//! Each gets a folder of scripts that stand in for rocm-gen and the compilers, so that the tests
//! which run on this machine run unchanged.

use std::path::{Path, PathBuf};

use xshell::{Shell, cmd};

use crate::dependencies::Dependencies;
use crate::dist;
use crate::platform::Platform;

const PROGRAMS: [&str; 5] =
    ["rocm-gen", "rocm-gen-stub", "rocm-gen-catch2", "rocm-gen-opencl", "rocm-gen-tensile"];

pub fn run(shell: &Shell) -> anyhow::Result<()> {
    Dependencies::new(shell).provide_for_tests()?;
    test_windows(&shell.clone())?;
    test_aarch64(&shell.clone())
}

fn test_windows(shell: &Shell) -> anyhow::Result<()> {
    let folder = install(shell, Platform::Windows)?;
    for name in PROGRAMS {
        let program = folder.join(format!("{name}.exe"));
        write_script(
            shell,
            &folder.join(name),
            &format!("exec wine '{}' \"$@\"", program.display()),
        )?;
    }
    // Rust's standard library needs this DLL, which Wine has only from version 9.
    let dll = folder.join("bcryptprimitives.dll");
    cmd!(shell, "x86_64-w64-mingw32-gcc -shared tests/platforms/process_prng.c -o {dll}").run()?;
    shell.set_var("WINEPREFIX", shell.current_dir().join("target/platforms/wine"));
    shell.set_var("WINEDEBUG", "-all");
    // Wine's own processes would otherwise start within a test, and hold its pipes open.
    cmd!(shell, "wineboot --init").ignore_stdout().ignore_stderr().run()?;
    cmd!(shell, "wineserver --wait").run()?;
    cmd!(shell, "wineserver --persistent").ignore_stdout().ignore_stderr().run()?;
    cmd!(shell, "wineboot").ignore_stdout().ignore_stderr().run()?;
    let outcome = test(shell, &folder, &["platforms::example", "platforms::windows::"]);
    cmd!(shell, "wineserver --kill").run()?;
    outcome
}

fn test_aarch64(shell: &Shell) -> anyhow::Result<()> {
    let folder = install(shell, Platform::Aarch64)?;
    for name in PROGRAMS {
        let program = folder.join(format!("{name}.elf"));
        std::fs::rename(folder.join(name), &program)?;
        cmd!(shell, "chmod +x {program}").quiet().run()?;
        write_script(
            shell,
            &folder.join(name),
            &format!("exec qemu-aarch64 '{}' \"$@\"", program.display()),
        )?;
    }
    let compile = shell.current_dir().join("tests/platforms/compile_for_qemu.sh");
    let clang = cmd!(shell, "sh -c 'command -v clang++'").read()?;
    let compilers = [
        ("cc", "aarch64-linux-gnu-gcc".to_owned()),
        ("gcc", "aarch64-linux-gnu-gcc".to_owned()),
        ("c++", "aarch64-linux-gnu-g++".to_owned()),
        ("g++", "aarch64-linux-gnu-g++".to_owned()),
        ("clang++", format!("'{clang}' --target=aarch64-linux-gnu")),
    ];
    for (name, compiler) in compilers {
        write_script(
            shell,
            &folder.join(name),
            &format!("exec sh '{}' {compiler} \"$@\"", compile.display()),
        )?;
    }
    for tool in ["gcc-ar", "nm"] {
        write_script(shell, &folder.join(tool), &format!("exec aarch64-linux-gnu-{tool} \"$@\""))?;
    }
    // ThreadSanitizer does not run under qemu, and AVX is x86's.
    let not_for_qemu = ["--skip=many_threads_meet_no_race", "--skip=wide_vectors"];
    let tests =
        ["platforms::example", "platforms::aarch64", "docs::the_commands", "stub::loader::"];
    test(shell, &folder, &[&tests[..], &not_for_qemu].concat())
}

/// Builds the wheel, and returns a folder that has its programs.
fn install(shell: &Shell, platform: Platform) -> anyhow::Result<PathBuf> {
    let wheel = dist::build_wheel(shell, platform)?;
    let folder = shell.current_dir().join("target/platforms").join(platform.triple());
    shell.remove_path(&folder)?;
    cmd!(shell, "python3 -m zipfile --extract {wheel} {folder}").run()?;
    Ok(folder.join(format!("rocm_gen-{}.data/scripts", env!("CARGO_PKG_VERSION"))))
}

fn write_script(shell: &Shell, path: &Path, command: &str) -> anyhow::Result<()> {
    shell.write_file(path, format!("#!/bin/sh\n{command}\n"))?;
    Ok(cmd!(shell, "chmod +x {path}").quiet().run()?)
}

fn test(shell: &Shell, programs: &Path, filters: &[&str]) -> anyhow::Result<()> {
    Ok(cmd!(
        shell,
        "cargo test --locked --workspace --test binaries -- --include-ignored {filters...}"
    )
    .env("ROCM_GEN_TEST_PROGRAMS", programs)
    .run()?)
}
