//! `explain`, `list` and `diff`.

use super::suite;
use crate::support::{Project, json, words};

fn mixed() -> Project {
    let project = suite(
        "A: *slow\nB:\n  level: 0\n  # TICKET-1 hangs\n  disabled: [amd_windows, gfx11*]\n  unsupported: {targets: nvidia, reason: no such API}\n\
         C: {level: 1, only: gfx950}",
    );
    project
        .write("configs/stress.yaml", "stress:\n  D: {level: 0, disabled: windows, tags: Slow}\n");
    project
}

#[test]
fn explain_says_where_and_why() {
    let text = mixed().ok("rocm-gen catch2 explain configs B");
    for part in [
        "configs/unit/g.yaml:4",
        "levels:   0",
        "on amd_windows, gfx11*",
        "comment: TICKET-1 hangs",
        "reason: no such API",
    ] {
        assert!(text.contains(part), "{text}");
    }
    for printed in ["B - unsigned int", "  7 - B - A (Failed)"] {
        assert_eq!(mixed().ok(&format!("rocm-gen catch2 explain configs '{printed}'")), text);
    }
    mixed().fails("rocm-gen catch2 explain configs b", &["did you mean `B`"]);
}

#[test]
fn list_filters_and_counts() {
    let project = mixed();
    for (options, expected) in [
        ("", "A B C D"),
        ("--group stress", "D"),
        ("--level 0,1", "B C D"),
        ("--tag slow", "A D"),
        ("--tag '[stress]'", "D"),
        ("--target nvidia_linux --target amd_windows", "B D"),
        ("--skipped", "B C D"),
        ("--enabled", "A"),
        ("--category quick", "B D"),
        ("--category standard --group g", "B C"),
        ("--reason TICKET-1", "B"),
        ("--reason TICKET-1 --target nvidia", ""),
        ("--target amd_windows", "B D"),
        ("--target gfx1100", "B C"),
        ("--target amd_linux,gfx950 --enabled", "A B C D"),
    ] {
        let cases = json(&project.ok(&format!("rocm-gen catch2 list configs --json {options}")));
        assert_eq!(
            cases.iter().map(|case| case["name"].as_str().unwrap()).collect::<Vec<_>>(),
            words(expected),
            "{options}"
        );
    }
    let table = project.ok("rocm-gen catch2 list configs --group stress");
    assert_eq!(
        words(&table),
        words("CASE GROUP LEVELS TAGS SKIPS D stress 0 Slow disabled:windows")
    );
    let summary = project.ok("rocm-gen catch2 list configs --summary --level 0");
    assert!(words(&summary).starts_with(&words(
        "GROUP TARGET SKIPPED g amd_windows 1 g gfx11* 1 g nvidia 1 stress windows 1 2 of 2"
    )));
}

fn changed() -> Project {
    let project = suite(
        "Same: {disabled: asan}\nGone:\nWider: {disabled: gfx1100}\nFixed: {disabled: {targets: amd_windows, reason: T-1}}\nNarrow:",
    );
    project.ok("cp -R configs old");
    project.fixture(
        "configs/unit/g.yaml",
        "
        g:
          Same: {unsupported: asan}
          Wider: {disabled: [{targets: gfx110*, reason: T-2}, {targets: gfx12-generic, reason: T-3}]}
          Fixed:
          Narrow: {only: amd}
          New: {disabled: nvidia}
        ",
    );
    project
}

#[test]
fn diff_tells_what_stops_and_starts_running() {
    let expected = "
        Added:
        - New (g; disabled:nvidia)

        Removed:
        - Gone (g)

        Stop running on gfx1101:
        - Wider (g): disabled: T-2

        Stop running on gfx1102:
        - Wider (g): disabled: T-2

        Stop running on gfx1103:
        - Wider (g): disabled: T-2

        Stop running on gfx12-generic:
        - Wider (g): disabled: T-3

        Stop running on all other targets:
        - Narrow (g): only: no reason is given

        Start running on amd_windows:
        - Fixed (g): was disabled: T-1
        ";
    assert_eq!(changed().ok("rocm-gen catch2 diff old configs"), unindent::unindent(expected));
    assert_eq!(changed().ok("rocm-gen catch2 diff old old"), "The same tests run.\n");
}

#[test]
fn diff_compares_on_the_builds_that_are_asked_for() {
    let answer = changed().ok("rocm-gen catch2 diff old configs --json --target amd_linux,gfx1201 --target amd_linux,gfx1100");
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    let stopped = serde_json::json!([{"name": "Wider", "group": "g", "target": "amd_linux,gfx1201", "reasons": ["T-3"]}]);
    assert_eq!(answer["stopped"], stopped);
    assert_eq!(answer["started"], serde_json::json!([]));
}
