//! Folders that release 0.1.0 wrote. `released/README.md` says how each was made.

use super::{kernel, kernels_in, project, records};
use crate::support::{Project, repository};

const APPEND: &str = "rocm-gen tensile append in.jsonl --output out";
const MERGE: &str = "rocm-gen tensile merge in.jsonl --output out";

fn released(name: &str) -> Project {
    let project = project("");
    let folder = repository().join("tests/tensile/released").join(name);
    project.ok(&format!("cp -R '{}' out; mv out/state out/.rocm-gen", folder.display()));
    project
}

const ACCIDENTS: [&str; 4] = [
    "",
    "rm -r out/.rocm-gen",
    "sed -i 's/$/\\r/' out/Kernels.*",
    "sed -i '1a // moved' out/Kernels.*",
];

#[test]
fn an_append_doubles_none_of_their_kernels() {
    for accident in ACCIDENTS {
        let project = released("appended");
        project.ok(accident);
        let before = project.read("out/Kernels.cpp");
        project.write("in.jsonl", records("b h! late new"));
        project.ok(&format!("{APPEND}; rm -r out/.rocm-gen; {APPEND}"));
        assert_eq!(
            kernels_in(&project, "out/Kernels"),
            ["a", "b", "h", "late", "new"],
            "{accident}"
        );
        assert!(project.read("out/Kernels.cpp").starts_with(&before));
    }
}

#[test]
fn other_text_under_one_of_their_names_is_refused() {
    for accident in ACCIDENTS {
        let project = released("appended");
        project.ok(accident);
        project.write("in.jsonl", kernel("late", 1).to_string().replace("+= 1", "+= 2"));
        project.fails(APPEND, &["`late` is in out/Kernels.cpp already"]);
    }
}

#[test]
fn a_merge_drops_none_of_their_appended_kernels() {
    for accident in &ACCIDENTS[..3] {
        let project = released("appended");
        project.ok(accident);
        project.write("in.jsonl", records("a b h!"));
        project.fails(MERGE, &["// begin late", "--discard-appended"]);
        project.write("in.jsonl", records("a b h! late"));
        project.ok(&format!("{MERGE} --num-merged-files 2"));
        assert_eq!(
            project.ok("ls out/.rocm-gen; cat out/*.cpp | grep -c begin"),
            "lock\nmerged.json\n4\n"
        );
    }
}

#[test]
fn what_they_merged_may_leave_the_input() {
    let project = released("merged");
    project.write("in.jsonl", records("b c"));
    project.ok(MERGE);
    assert_eq!(project.ok("ls out"), "Kernels.cpp\nKernels.h\n");
    assert_eq!(kernels_in(&project, "out/Kernels"), ["b", "c"]);
}

#[test]
fn their_pending_journal_is_completed() {
    for name in ["killed", "killed-after-tensile"] {
        let project = released(name);
        project.write("in.jsonl", records("new"));
        project.ok(&format!("{APPEND}; rm -r out/.rocm-gen"));
        project.write("in.jsonl", records("late"));
        project.ok(APPEND);
        assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "late", "new"], "{name}");
    }
    let project = released("killed");
    project.write("in.jsonl", records("a"));
    project.fails(MERGE, &["// begin late"]);
}

#[test]
fn a_fragment_of_theirs_that_cannot_be_told_from_other_text_stops_the_call() {
    let project = released("killed");
    project.append("out/Kernels.cpp", "int theirs;\n");
    let before = project.read("out/Kernels.cpp");
    project.write("in.jsonl", records("a"));
    project.fails(APPEND, &["out/Kernels.cpp:10:", "may be either's", "out/.rocm-gen/journal"]);
    assert_eq!(project.read("out/Kernels.cpp"), before);
    project.ok(&format!("rm out/Kernels.*; {MERGE}"));
}
