//! The messages of `rocm-gen tensile`.

use rocm_gen_tensile::{Appender, Pair, Waiting};

use super::Transcript;
use crate::support::Project;

const MERGE: &str = "rocm-gen tensile merge kernels.jsonl -o out";
const APPEND: &str = "rocm-gen tensile append kernels.jsonl -o out --kernel-file out/Kernels.cpp";

fn with_kernels() -> Transcript {
    let transcript = Transcript::new(Project::new());
    transcript.write(
        "kernels.jsonl",
        r#"
        {"name": "gemm", "src": "void gemm() {}", "header": "void gemm();"}
        {"name": "scale", "src": "void scale() {}", "header": "void scale();"}
        "#,
    );
    transcript
}

#[test]
fn usage() {
    let mut transcript = with_kernels();
    transcript.run(&format!("{MERGE} --no-merge-files --lazy-library-loading"));
    transcript.run(&format!("{MERGE} --no-merge-files --num-merged-files 2"));
    transcript.run(&format!("{MERGE} --lock-timeout soon"));
    transcript.run(&format!("{MERGE} --assign random"));
    transcript.run(&format!("{MERGE} --pair Other"));
    transcript.run(&format!("{MERGE} --pair Kernels --pair ../Other"));

    let append = "rocm-gen tensile append kernels.jsonl";
    transcript.run(&format!("{append} -o ''"));
    transcript.run(&format!("{append} -o all"));
    transcript.run(&format!("{append} -o all --num-merged-files 2"));
    transcript.run(&format!("{append} -o all --num-merged-files 2 --kernel-file KernelHeader.cpp"));
    transcript.assert_snapshot("tensile_usage");
}

#[test]
fn compiling() {
    let mut transcript = with_kernels();
    let merge = format!("{MERGE} --ninja out/build.ninja");
    transcript.run(&format!("{merge} --arch mi300 --compiler clang++"));
    transcript.run(&format!("{merge} --arch gfx942:sramecc+,gfx942:sramecc- --compiler clang++"));
    transcript.run(&format!("{merge} --arch gfx942 --compiler /opt/rocm/bin/hipcc"));
    transcript.run(&format!("{merge} --arch gfx942 --compiler 'clang++ --offload-arch=gfx906'"));
    transcript.run(&format!("{MERGE} --spread-helpers --no-merge-files"));
    transcript.write("out/build.ninja", "# CMake's own");
    transcript.run(&format!("{merge} --arch gfx942 --compiler clang++"));
    transcript.assert_snapshot("tensile_compiling");
}

#[test]
fn records() {
    let mut transcript = Transcript::new(Project::new());
    transcript.run("rocm-gen tensile merge absent.jsonl -o out");
    transcript.run("true | rocm-gen tensile merge - -o out");
    transcript.run("echo gemm | rocm-gen tensile merge - -o out");
    transcript.run(r"printf '{\000}\000' | rocm-gen tensile merge - -o out");

    transcript.write(
        "malformed.jsonl",
        r#"
        ["gemm", "void gemm() {}"]
        {"name": "cut", "src": "void cut(
        {"src": "int a;", "header": ""}
        {"name": "b", "header": ""}
        {"name": "c", "src": "int c;", "header": null}
        {"name": 4, "src": "int d;", "header": ""}
        {"name": "e", "src": 5, "header": ""}
        {"name": "f", "src": "int f;", "haeder": ""}
        {"name": "g", "src": "int g;", "header": "", "kind": "main"}
        {"name": "h", "src": "int h;", "header": "", "err": "none"}
        {"name": "i", "src": "int i;", "header": ""},
        "#,
    );
    transcript.run("rocm-gen tensile merge malformed.jsonl -o out");

    transcript.write(
        "names.jsonl",
        r#"
        {"name": "", "src": "int a;", "header": ""}
        {"name": "../b", "src": "int b;", "header": ""}
        {"name": "c\"", "src": "int c;", "header": ""}
        {"name": "KernelHeader", "src": "int d;", "header": ""}
        {"name": "e", "group": "x/y", "src": "int e;", "header": ""}
        {"name": "twice", "src": "int first;", "header": ""}
        {"name": "twice", "src": "int second;", "header": ""}
        "#,
    );
    transcript.run("rocm-gen tensile merge names.jsonl -o out");

    transcript.write(
        "failed.jsonl",
        r#"
        {"name": "gemm", "err": -2}
        {"name": "scale", "src": "int scale;", "header": "", "author": "Tensile"}
        "#,
    );
    transcript.run("rocm-gen tensile merge failed.jsonl -o out");
    transcript.run("rocm-gen tensile merge failed.jsonl -o out --keep-going");
    transcript.assert_snapshot("tensile_records");
}

#[test]
fn folders() {
    let mut transcript = Transcript::new(Project::new());
    transcript.run("mkdir kernels && rocm-gen tensile merge kernels -o out");
    transcript.write("kernels/gemm.cpp", "void gemm() {}");
    transcript.run("rocm-gen tensile merge kernels -o out");
    transcript.write("kernels/gemm.h", "void gemm();");
    transcript.run("rocm-gen tensile merge kernels -o out");
    transcript.run("rocm-gen tensile merge kernels -o kernels");
    transcript.write("kernels/Kernels/gemm.cpp", "void helper() {}");
    transcript.write("kernels/Kernels/gemm.h", "void helper();");
    transcript.run("rocm-gen tensile merge kernels -o out");
    transcript.assert_snapshot("tensile_folders");
}

#[test]
fn merging_again() {
    let mut transcript = with_kernels();
    transcript.run(&format!("{MERGE} --num-merged-files 2"));
    transcript.run(&format!("{MERGE} --check"));
    transcript.run("echo '// edited' >> out/Kernels1.cpp");
    transcript.run(MERGE);
    transcript.run("mv out/Kernels1.cpp saved.cpp");
    transcript.run(MERGE);
    transcript.write(
        "late.jsonl",
        r#"{"name": "late", "group": "Types", "src": "int late;", "header": ""}"#,
    );
    transcript.run(&APPEND.replace("kernels.jsonl", "late.jsonl"));
    transcript.run(MERGE);
    transcript.write("out/Types.h", "struct Types;");
    transcript.run("rocm-gen tensile merge late.jsonl -o out");
    transcript.run(r#"echo '{"version": 3}' > out/.rocm-gen/merged.json"#);
    transcript.run(MERGE);
    transcript.assert_snapshot("tensile_merging_again");
}

#[test]
fn appending() {
    let mut transcript = with_kernels();
    transcript.write(
        "changed.jsonl",
        r#"{"name": "gemm", "group": "lazy", "src": "int gemm;", "header": ""}"#,
    );
    let append_changed = APPEND.replace("kernels.jsonl", "changed.jsonl");
    transcript.run(APPEND);
    transcript.run(&append_changed);
    transcript.run(&format!("{APPEND} --no-merge-files"));
    transcript.run(&format!("rm -r out; {APPEND} --no-merge-files"));
    transcript.run(&format!("{append_changed} --no-merge-files"));

    transcript.run(&format!("rm -r out; {APPEND}"));
    transcript.project.replace("out/Kernels.cpp", "void scale() {}", "void scale() { return; }");
    transcript.run(APPEND);
    transcript.run("sed -i '/return/,$d' out/Kernels.cpp");
    transcript.run(APPEND);
    transcript.run("rm out/Kernels.cpp");
    transcript.run(&APPEND.replace("kernels.jsonl", "/dev/null"));
    transcript.run("mkdir out/Kernels.cpp");
    transcript.run(APPEND);
    transcript.assert_snapshot("tensile_appending");
}

#[test]
fn waiting_for_the_lock() {
    let mut transcript = with_kernels();
    let pair = Pair::new(&transcript.project.path("out"), "Kernels");
    let _holder = Appender::lock(pair, &Waiting::default()).unwrap();
    transcript.run(&format!("{MERGE} --lock-timeout 0"));
    // The wait is announced after a second; the rest is room for a busy machine.
    transcript.run(&format!("{APPEND} --lock-timeout 3"));
    transcript.assert_snapshot("tensile_waiting_for_the_lock");
}

/// Only a terminal gets the closing summary, and util-linux's `script` provides one.
#[test]
#[cfg(target_os = "linux")]
fn summaries() {
    let mut transcript = with_kernels();
    let two_pairs = format!("{MERGE} --num-merged-files 2");
    for command in [APPEND, APPEND, &two_pairs, &two_pairs, MERGE] {
        // A dumb terminal gets no progress bar, which would appear on a busy machine.
        transcript.run(&format!("TERM=dumb SHELL=/bin/sh script -qec '{command}' /dev/null"));
    }
    transcript.assert_snapshot("tensile_summaries");
}
