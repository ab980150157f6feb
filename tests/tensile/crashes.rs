//! `append` and `merge`, when the disk fills, the process is killed, or the power fails.

use super::{kernel, kernels_in, project, records};
use crate::accidents::{self, is_killed_at};
use crate::support::{Project, words};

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

#[test]
fn after_a_kill_at_any_point_of_an_append_the_next_call_repairs_the_pair() {
    let project = project("");
    accidents::prepare(&project);
    project.write("first.jsonl", records("a"));
    project.write("in.jsonl", kernel("big", 20_000).to_string());
    for before in ["", "rocm-gen tensile merge first.jsonl --output out"] {
        let mut kept_journals = 0;
        for step in 1.. {
            project.ok(&format!("rm -rf out; {before}"));
            if !is_killed_at(&project, step, APPEND) {
                break;
            }
            kept_journals += usize::from(project.has(JOURNAL));
            project.ok("rocm-gen tensile append first.jsonl --output out");
            assert!(kernels_in(&project, "out/Kernels").contains(&"a".to_owned()));
            project.ok(APPEND);
            let mut names = kernels_in(&project, "out/Kernels");
            names.sort();
            assert_eq!(names, ["a", "big"], "step {step}");
        }
        assert!(kept_journals > 3, "only {kept_journals} kills fell inside a write");
    }
}

#[test]
fn after_a_kill_at_any_point_of_a_merge_the_folder_is_the_old_one_or_the_new() {
    let project = project("c b a d@new");
    accidents::prepare(&project);
    project.write("old.jsonl", records("a b d@old"));
    project.write("next.jsonl", records("a"));
    let merge = "rocm-gen tensile merge in.jsonl --output out --num-merged-files 2";
    let mut outcomes = Vec::new();
    for step in 1.. {
        project.ok("rm -rf out; rocm-gen tensile merge old.jsonl --output out");
        if !is_killed_at(&project, step, merge) {
            break;
        }
        project.ok("rocm-gen tensile append next.jsonl --output out --num-merged-files 2 --kernel-file out/more.cpp; rm out/more.*");
        assert_eq!(words(&project.ok("ls -A out/.rocm-gen")), ["lock", "merged.json"]);
        let mut outcome = Vec::new();
        for stem in words(&project.ok("cd out; LC_ALL=C ls -A | sed -n 's/.cpp$//p'")) {
            outcome
                .push(format!("{stem}:{}", kernels_in(&project, &format!("out/{stem}")).join(",")));
        }
        assert_eq!(words(&project.ok("ls -A out")).len(), 1 + 2 * outcome.len());
        outcomes.push(outcome.join(" "));
    }
    outcomes.dedup();
    assert_eq!(outcomes, ["Kernels:a,b old:d", "Kernels0:c,a Kernels1:b new:d"]);
}

/// A pair with `a`, and an append of `big` that was killed once `is_far_enough` held for the source.
fn killed_append(is_far_enough: fn(&str) -> bool) -> Project {
    let project = project("");
    accidents::prepare(&project);
    project.write("first.jsonl", records("a"));
    project.write("in.jsonl", kernel("big", 20_000).to_string());
    for step in 1.. {
        project.ok("rm -rf out; rocm-gen tensile merge first.jsonl --output out");
        assert!(is_killed_at(&project, step, APPEND));
        if is_far_enough(&project.read("out/Kernels.cpp")) {
            break;
        }
    }
    project.write("in.jsonl", records("b"));
    project
}

fn is_torn(source: &str) -> bool {
    source.contains("begin big")
}

#[test]
fn a_fragment_that_another_program_has_written_after_is_never_cut() {
    let project = killed_append(is_torn);
    project.append("out/Kernels.cpp", "int theirs;\n");
    let before = project.read("out/Kernels.cpp");
    for _ in 0..2 {
        project.fails(APPEND, &["out/Kernels.cpp:13:", "`big` is cut short"]);
    }
    assert_eq!(project.read("out/Kernels.cpp"), before);
    let merge = "rocm-gen tensile merge in.jsonl --output out --discard-appended";
    project.fails(merge, &["`big` is cut short", "remove it"]);
    project.ok(&format!("rm out/Kernels.cpp; {merge}"));
    assert_eq!(kernels_in(&project, "out/Kernels"), ["b"]);
}

#[test]
fn a_pair_that_tensile_has_rewritten_voids_the_journal() {
    let project = killed_append(is_torn);
    let theirs = "// rewritten by Tensile\n".repeat(1000);
    project.write("out/Kernels.cpp", &theirs);
    project.write("out/Kernels.h", &theirs);
    project.ok(APPEND);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["b"]);
    assert!(project.read("out/Kernels.cpp").starts_with(&theirs));
}

#[test]
fn a_header_that_another_program_has_added_to_is_completed_after_that() {
    let project =
        killed_append(|source| source.contains("end big") && source.matches("seal").count() == 2);
    // The kill has torn the header's first write, which a kill just before it would not have.
    project
        .ok("sed -i '/appended/,$d' out/Kernels.h; printf 'extern int theirs;' >> out/Kernels.h");
    project.ok(APPEND);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "big", "b"]);
    assert!(project.read("out/Kernels.h").contains("\nextern int theirs;\n"));
}

#[test]
fn what_a_power_loss_took_is_noticed() {
    let project = project("a b");
    project.ok(&format!("{APPEND}; truncate -s -100 out/Kernels.cpp"));
    project.fails(APPEND, &["`b` is cut short"]);
    // A merge loses nothing of a file that is only the start of the new one.
    let merge = "rocm-gen tensile merge in.jsonl --output out";
    project.ok(&format!("rm out/Kernels.cpp; {merge}; truncate -s -100 out/Kernels.*; {merge}"));
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b"]);
}
