//! System calls that fail. No error may be read as "there is no such file".

use super::{kernels_in, project, records};
use crate::accidents::{self, fail_at};
use crate::support::{Project, words};

const ALL_CALLS: &str = "open read stat write rename unlink";
const MERGE: &str = "rocm-gen tensile merge in.jsonl --output out";
const APPEND: &str = "rocm-gen tensile append late.jsonl --output out";

/// Runs `command` on what `setup` leaves, with each of its system calls failing in turn.
fn with_each_failure(setup: &str, command: &str, check: impl Fn(&Project, bool)) {
    let project = project("a b c");
    project.write("late.jsonl", records("late"));
    accidents::prepare(&project);
    project.ok(&format!("{setup}; mv out before"));
    for step in 1.. {
        project.ok("rm -rf out; cp -a before out");
        let Some(outcome) = fail_at(&project, ALL_CALLS, step, command) else {
            return assert!(step > 10, "only {step} calls were seen");
        };
        check(&project, outcome.code == Some(0));
    }
}

#[test]
fn no_failure_lets_a_merge_drop_what_it_must_keep() {
    for addition in [APPEND, "echo 'int theirs;' >> out/Kernels.cpp"] {
        for options in ["", "--num-merged-files 2"] {
            let (setup, merge) = (format!("{MERGE}; {addition}"), format!("{MERGE} {options}"));
            with_each_failure(&setup, &merge, |project, has_succeeded| {
                assert!(!has_succeeded);
                project.ok("diff -x .rocm-gen before out");
            });
        }
    }
}

#[test]
fn a_merge_that_fails_leaves_no_mix_and_the_next_removes_the_stale_pairs() {
    let setup = format!("{MERGE} --num-merged-files 2");
    with_each_failure(&setup, MERGE, |project, has_succeeded| {
        if !has_succeeded {
            project.ok(&format!("diff -x .rocm-gen before out || {MERGE} --check; {MERGE}"));
        }
        assert_eq!(words(&project.ok("ls out")), ["Kernels.cpp", "Kernels.h"]);
        assert_eq!(kernels_in(project, "out/Kernels"), ["a", "b", "c"]);
    });
}

#[test]
fn no_failure_lets_an_append_lose_or_double_a_kernel() {
    for setup in [MERGE.to_owned(), format!("{MERGE}; {APPEND}")] {
        with_each_failure(&setup, APPEND, |project, has_succeeded| {
            if !has_succeeded {
                project.ok(APPEND);
            }
            assert_eq!(kernels_in(project, "out/Kernels"), ["a", "b", "c", "late"]);
        });
    }
}
