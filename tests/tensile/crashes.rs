//! `append`, when the disk fills, the process is killed, or the power fails.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::{kernel, kernels_in, project, records};
use crate::support::Project;

const APPEND: &str = "rocm-gen tensile append in.jsonl --output out";
const JOURNAL: &str = "out/.rocm-gen/journal";

#[test]
fn a_failed_write_rolls_both_files_back() {
    for full in ["out/Kernels.cpp", "out/Kernels.h"] {
        let project = project("a");
        project.ok(APPEND);
        // Whether the shell counts in blocks of 512 or 1024 bytes, the limit falls inside the new
        // text.
        let limit: usize = project
            .ok("ulimit -f 400; trap '' XFSZ; head -c 999999 /dev/zero > probe || wc -c < probe")
            .trim()
            .parse()
            .unwrap();
        project.append(full, &"\n".repeat(limit - project.read(full).len() - 20));
        let read = || ["out/Kernels.cpp", "out/Kernels.h"].map(|path| project.read(path));
        let before = read();
        project.write("in.jsonl", records("b c"));
        project.fails(&format!("ulimit -f 400; {APPEND}"), &[full]);
        assert_eq!(read(), before);
        project.ok(APPEND);
        assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b", "c"]);
    }
}

/// Starts an append, and returns once it has written its journal or ended.
fn start_writing(project: &Project, name: &str, lines: usize) -> Child {
    project.write("in.jsonl", kernel(name, lines).to_string());
    let mut command = project.command("rocm-gen");
    let mut child = command
        .args(APPEND.split(' ').skip(1))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !project.has(JOURNAL) && child.try_wait().unwrap().is_none() {}
    child
}

#[test]
fn after_a_kill_at_any_point_the_next_call_repairs_the_pair() {
    let project = project("");
    project.write("nothing.jsonl", "");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut expected, mut interrupted) = (Vec::new(), 0);
    for round in 0..300 {
        let name = format!("k{round}");
        let mut child = start_writing(&project, &name, 20_000);
        let pause = Duration::from_micros(random.u64(..400));
        let start = std::time::Instant::now();
        while start.elapsed() < pause {}
        child.kill().unwrap();
        let has_finished = child.wait().unwrap().success();
        interrupted += usize::from(project.has(JOURNAL));

        project.ok("rocm-gen tensile append nothing.jsonl --output out");
        let found = kernels_in(&project, "out/Kernels");
        assert!(
            found.starts_with(&expected)
                && found.len() >= expected.len() + usize::from(has_finished),
            "round {round}"
        );
        expected.push(name);
        project.ok(APPEND);
        assert_eq!(kernels_in(&project, "out/Kernels"), expected);
        if round % 5 == 4 {
            expected.clear();
            fs::remove_dir_all(project.path("out")).unwrap();
        }
    }
    assert!(interrupted > 10, "only {interrupted} kills fell inside a write");
}

/// A pair with `a`, and a source in which a kill has cut the kernel `big` short.
fn torn_pair() -> Project {
    let is_torn = |project: &Project| {
        project.read("out/Kernels.cpp").contains("begin big")
            && !project.read("out/Kernels.cpp").contains("end big")
    };
    let attempt = |_| {
        let project = project("a");
        project.ok(APPEND);
        let length = || fs::metadata(project.path("out/Kernels.cpp")).unwrap().len();
        let before = length();
        let mut child = start_writing(&project, "big", 1_500_000);
        while length() == before {}
        child.kill().unwrap();
        child.wait().unwrap();
        project
    };
    (0..50).map(attempt).find(is_torn).expect("one of the kills falls inside the write")
}

#[test]
fn repair_keeps_what_another_program_wrote_after_the_kill() {
    let project = torn_pair();
    project.append("out/Kernels.cpp", "int theirs;\n");
    project.append("out/Kernels.h", "extern int theirs;\n");
    project.write("in.jsonl", records("b"));
    project.ok(APPEND);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "big", "b"]);
    assert!(project.read("out/Kernels.cpp").contains("// end a\nint theirs;\n// begin big\n"));

    let project = torn_pair();
    let theirs = "// rewritten by Tensile\n".repeat(1000);
    ["out/Kernels.cpp", "out/Kernels.h"].iter().for_each(|path| project.write(path, &theirs));
    project.write("in.jsonl", records("a"));
    project.ok(APPEND);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a"]);
    assert!(project.read("out/Kernels.cpp").starts_with(&theirs));
}

#[test]
fn a_power_loss_is_noticed_and_what_it_took_is_not_skipped() {
    let project = project("a b");
    project.ok(&format!("{APPEND}; truncate -s -30 out/Kernels.cpp"));
    project.warns(APPEND, &["only in part", "power loss"]);
    assert!(project.read("out/Kernels.cpp").ends_with(kernel("b", 1)["src"].as_str().unwrap()));
    project.warns(&format!("truncate -s 10 out/.rocm-gen/Kernels.index; {APPEND}"), &["damaged"]);
}

/// The journal is written by hand, as a kill just before the first write leaves it.
#[test]
fn another_programs_kernel_that_starts_like_ours_is_not_cut() {
    let project = project("a");
    let (start, shared) = ("\n".repeat(3600), "#define SHARED 1\n".repeat(30));
    let (ours, theirs) = (format!("{shared}int ours;\n"), format!("{start}{shared}long theirs;\n"));
    let heading = serde_json::json!({"version": 1, "stem": "Kernels", "offsets": [3600, 0], "lengths": [ours.len(), 0], "entries": []});
    project.write(JOURNAL, format!("{heading}\n{ours}"));
    project.write("out/Kernels.cpp", &theirs);
    project.ok(APPEND);
    assert!(project.read("out/Kernels.cpp").starts_with(&format!("{theirs}// begin a")));
}
