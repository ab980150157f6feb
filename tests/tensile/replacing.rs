//! What `merge` finds in its folder: appended kernels, other files, and other writers.

use std::io::Write;
use std::process::Stdio;

use super::{kernels_in, project, records};
use crate::support::{Project, finish, wait_until, words};

const MERGE: &str = "rocm-gen tensile merge in.jsonl --output out";
const APPEND: &str = "rocm-gen tensile append late.jsonl --output out";

fn with_appended_kernel() -> Project {
    let project = project("a");
    project.write("late.jsonl", records("late!"));
    project.ok(&format!("{MERGE}; {APPEND}"));
    project
}

#[test]
fn appended_kernels_are_dropped_only_on_request() {
    for options in ["", "--num-merged-files 2", "--no-merge-files", "--check"] {
        for loss in ["", "rm -r out/.rocm-gen", "rm out/Kernels.h", "rm out/Kernels.cpp"] {
            let project = with_appended_kernel();
            project.ok(loss);
            project.fails(
                &format!("{MERGE} {options}"),
                &["`late` was appended", "--discard-appended"],
            );
            project.ok("grep -q late out/Kernels.*");
        }
    }
    let project = with_appended_kernel();
    project.ok(&format!("{MERGE} --discard-appended --num-merged-files 2"));
    assert_eq!(words(&project.ok("ls out")), ["Kernels0.cpp", "Kernels0.h"]);
    assert_eq!(kernels_in(&project, "out/Kernels0"), ["a"]);
}

#[test]
fn an_appended_kernel_that_the_input_has_becomes_a_merged_one() {
    let project = with_appended_kernel();
    project.ok("cat in.jsonl late.jsonl | rocm-gen tensile merge - --output out");
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "late"]);
    project.ok(MERGE);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a"]);
}

#[test]
fn a_pair_that_only_append_writes_is_left_alone() {
    let project = project("a@group");
    project.write("late.jsonl", records("late!"));
    project.ok(&format!("{MERGE}; {APPEND}; {MERGE}"));
    assert_eq!(kernels_in(&project, "out/Kernels"), ["late"]);
}

#[test]
fn without_the_state_a_stale_shard_is_still_removed() {
    let project = project("a b");
    project.ok(&format!("{MERGE} --num-merged-files 2; rm -r out/.rocm-gen; {MERGE}"));
    assert_eq!(words(&project.ok("ls out")), ["Kernels.cpp", "Kernels.h"]);
}

#[test]
fn tensiles_pairs_are_replaced_and_other_files_never() {
    let project = project("a@Types");
    for (header, source) in
        [("struct Types;\n", ""), ("", "int mine;\n"), ("int f();\n", "#include \"Types.h\"\n")]
    {
        project.write("out/Types.h", header);
        project.write("out/Types.cpp", source);
        project.fails(MERGE, &["out/Types.", "no kernel file"]);
        assert_eq!(project.ok("cat out/Types.h out/Types.cpp"), format!("{header}{source}"));
    }
    project.write(
        "out/Types.h",
        "/* Licence */\n#pragma once\n#include \"KernelHeader.h\"\nint f();\n",
    );
    project.write("out/Types.cpp", "/* Licence */\n#include \"/build/out/Types.h\"\nint f() {}\n");
    project.ok(MERGE);
    assert_eq!(kernels_in(&project, "out/Types"), ["a"]);
}

#[test]
fn a_merge_into_a_new_folder_holds_the_lock_from_the_start() {
    let project = project("");
    project.write("late.jsonl", records("late"));
    let mut merge = project.command("rocm-gen");
    let mut merge =
        merge.args(words("tensile merge - -q -o out")).stdin(Stdio::piped()).spawn().unwrap();
    wait_until(|| {
        project.has("out/.rocm-gen/lock")
            && project.run("flock -n out/.rocm-gen/lock true").code == Some(1)
    });
    project.fails(&format!("{APPEND} --lock-timeout 0"), &["timed out"]);
    merge.stdin.take().unwrap().write_all(records("a").as_bytes()).unwrap();
    assert!(finish(merge).success());
    project.ok(APPEND);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "late"]);
}

#[test]
fn appenders_survive_failing_merges_that_remove_the_new_folder() {
    let project = project("");
    for number in 0..8 {
        project.write(&format!("{number}.jsonl"), records(&format!("k{number}")));
    }
    for _ in 0..10 {
        project.ok("rm -rf out
            for n in 0 1 2 3 4 5 6 7; do
                rocm-gen tensile merge absent.jsonl --output out &
                rocm-gen tensile append $n.jsonl --output out &
            done; wait");
        assert_eq!(kernels_in(&project, "out/Kernels").len(), 8);
    }
}

#[test]
fn an_up_to_date_merge_works_on_a_read_only_folder() {
    for loss in ["", "rm -r out/.rocm-gen"] {
        let project = project("a h!");
        // Root may write anywhere, so it runs a copy of the program as another user.
        let merge = "$(test $(id -u) = 0 && echo setpriv --reuid 65534) ./copy tensile merge in.jsonl --output out";
        project.ok(&format!(
            "{MERGE}\n{loss}\ncp $(command -v rocm-gen) copy; chmod a+rx .; chmod -R a-w out"
        ));
        assert_eq!(project.ok(merge), "out/Kernels.cpp\n");
        project.write("in.jsonl", records("b"));
        project.fails(merge, &["out/Kernels.cpp"]);
        project.ok("chmod -R u+w out");
    }
}
