//! `explain`, `list` and `diff`.

use super::suite;
use crate::support::{COMMIT, Project, json, words};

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
        ("--target nvidia_linux --target amd_windows", "B C D"),
        ("--skipped", "B C D"),
        ("--enabled", "A"),
        ("--category quick", "B D"),
        ("--category standard --group g", "B C"),
        ("--reason TICKET-1", "B"),
        ("--reason TICKET-1 --target nvidia", ""),
        ("--target amd_windows", "B D"),
        ("--target gfx1100", "B C"),
        ("--target 'gfx9*'", ""),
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

/// What `diff` says when the fields of the case `A` change.
fn diff_of(old: &str, new: &str, options: &str) -> String {
    let project = suite(&format!("A: {{{old}}}"));
    project.ok("cp -R configs old");
    project.write("configs/unit/g.yaml", format!("g: {{A: {{{new}}}}}"));
    project.ok(&format!("rocm-gen catch2 diff old configs {options}"))
}

#[test]
fn diff_names_the_machines_and_the_fields_that_change() {
    for (old, new, options, expected) in [
        ("only: amd", "only: amd_linux", "", "Stop running on amd, other than amd_linux:"),
        ("only: [gfx90a, gfx942]", "only: gfx942", "", "Stop running on gfx90a:"),
        ("", "disabled: gfx942", "--target amd_linux", "Stop running on amd_linux with gfx942:"),
        ("", "disabled: 'gfx942:xnack+'", "--target gfx942", "on gfx942 with gfx942:xnack+:"),
        ("disabled: asan", "", "--target amd_linux", "Start running on amd_linux with asan:"),
        ("", "disabled: amd_linux", "--target amd_wsl", "Stop running on amd_wsl:"),
        ("", "tags: disabled", "", "Stop running on every target:"),
        ("tags: disabled", "tags: disabled, disabled: amd", "", "Stop running on amd:"),
        (
            "only: gfx942",
            "only: gfx942, disabled: gfx90a",
            "",
            "on gfx90a, only with a header for several GPUs:",
        ),
        (
            "disabled: [linux, wsl]",
            "disabled: linux",
            "",
            "on wsl, only with a header for the OS wsl:",
        ),
        (
            "",
            "disabled: amdgcnspirv",
            "--target gfx942",
            "Stop running on gfx942 with amdgcnspirv:",
        ),
        (
            "level: 0",
            "level: 2",
            "",
            "categories [quick, standard, all-levels] -> [all-levels]; level [0] -> [2]",
        ),
        ("", "requires: p2p", "", "- A (g): requires [] -> [p2p]"),
        ("tags: [a, b]", "tags: [b, a]", "", "The same tests run."),
        ("disabled: amd", "disabled: [amd, gfx942]", "", "The same tests run."),
        ("", "disabled: asan", "--target amd_linux,no_asan", "The same tests run."),
    ] {
        let answer = diff_of(old, new, options);
        assert!(answer.contains(expected), "{old} -> {new}: {answer}");
    }
}

#[test]
fn diff_since_a_revision_sees_files_come_and_go_and_settings_change() {
    let project = suite("A: *level_0");
    project.write("configs/stress.yaml", "stress: {Gone: }");
    project.append("configs/definitions.yaml", "cmd_options: {level_0: {iterations: 1}}");
    project.ok(COMMIT);
    assert_eq!(
        project.ok("cd configs/unit; rocm-gen catch2 diff --since HEAD .."),
        "The same tests run.\n"
    );

    project.ok("rm configs/stress.yaml; echo 'h: {New: }' > configs/unit/h.yaml");
    project.replace("configs/definitions.yaml", "iterations: 1", "iterations: '1'");
    project.replace("configs/test_categories.yaml", "test_levels: [0]", "test_levels: [1]");
    let expected = "
        Added:
        - New (h)

        Removed:
        - Gone (stress)

        Changed settings:
        - cmd_options.level_0.iterations 1 -> \"1\"
        - test_categories.quick.test_levels [0] -> [1]
        ";
    assert_eq!(
        project.ok("rocm-gen catch2 diff --since HEAD configs"),
        unindent::unindent(expected)
    );
    project.fails("rocm-gen catch2 diff --since absent configs", &["no revision `absent`"]);
    project
        .fails("cp -R configs copy; rocm-gen catch2 diff --since HEAD copy", &["no such folder"]);
}

#[test]
fn explain_gives_the_answer_for_each_target() {
    let text = mixed().ok("rocm-gen catch2 explain configs B --target amd_linux --target gfx1100 --target amd_linux,gfx942");
    let answers = "It runs on only some machines of amd_linux.\n- disabled: TICKET-1 hangs\n\
                   It is skipped on gfx1100.\n- disabled: TICKET-1 hangs\nIt runs on amd_linux,gfx942.\n";
    assert!(text.ends_with(answers), "{text}");
}
