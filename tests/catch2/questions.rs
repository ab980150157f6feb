//! `check`, `explain` and `list`.

use super::suite;
use crate::support::{Project, json, words};

const CHECK: &str = "rocm-gen catch2 check configs";

#[test]
fn check_wants_levels_and_on_request_reasons() {
    suite("A: *level_0\nB:").fails(CHECK, &["g.yaml:4:", "`B` has no level"]);
    let project = suite(
        "A: {level: 0, disabled: [asan]}\nB: {level: 0, unsupported: {targets: asan, reason: flaky}}\nC: {level: 0, note: x}",
    );
    project.warns(CHECK, &["`note`"]);
    project.fails(&format!("{CHECK} --strict"), &["--strict"]);
    assert!(
        !project
            .fails(&format!("{CHECK} --require-reason"), &["`A` is disabled without a reason"])
            .stderr
            .contains("`B`")
    );
    project.fails(
        &format!(r"{CHECK} --require-reason='SWDEV-\d+'"),
        &["`A`", "why `B` is unsupported"],
    );
}

#[test]
fn check_compares_the_entries_with_the_sources() {
    let project =
        suite("Plain: *level_0\nTemplated: *level_0\nUnit_sin_Pasted: *level_0\nOrphan: *level_0");
    project.write("src/math.hh", "#define NAME(f) Unit_##f##_Pasted\n#define MATH_TEST(f) HIP_TEST_CASE(NAME(f)) {}\n#define HIP_TEST_CASE(n) TEST_CASE(#n)");
    project.write(
        "src/any/folder/a.cc",
        "HIP_TEST_CASE(Plain) {}\nHIP_TEMPLATE_TEST_CASE(\n  Templated, int) {}\nMATH_TEST(sin)\n// HIP_TEST_CASE(Comment)\n\
         /* HIP_TEST_CASE(Orphan) */\n#if 0\nHIP_TEST_CASE(Off)\n#endif\nauto s = \"HIP_TEST_CASE(Text)\";\nTEST_CASE(\"quoted\") {}\n",
    );
    let check = format!("{CHECK} --sources src");
    assert_eq!(
        project.warns(&check, &["g.yaml:6:", "`Orphan`"]).stderr.matches("warning").count(),
        1
    );
    assert!(
        project
            .ok(&format!("{check} --stamp checked --depfile deps.d; test -f checked; cat deps.d"))
            .contains("src/math.hh")
    );
    project.write("src/b.cpp", "#ifdef _WIN32\nHIP_TEST_CASE(Orphon) {}\n#endif\n");
    project.fails(&check, &["b.cpp:2:", "`Orphon` has no entry", "did you mean `Orphan`"]);
    project.fails(&format!("{CHECK} --sources absent"), &["absent"]);
}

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
