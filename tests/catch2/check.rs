//! `check`.

use super::suite;
use crate::support::Project;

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
         /* HIP_TEST_CASE(Orphan) */\n#if 0\nHIP_TEST_CASE(Off)\n#endif\nauto s = \"HIP_TEST_CASE(Text)\";\n",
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

#[test]
fn a_slip_in_an_architecture_is_an_error_and_a_new_one_can_be_declared() {
    let project = suite("A: {level: 0, disabled: [gfx924]}");
    project.fails(CHECK, &["g.yaml:3:", "`gfx924`", "did you mean `gfx942`"]);
    project.warns(super::GENERATE, &["did you mean `gfx942`"]);

    let project = suite("A: {level: 0, disabled: [gfx1460]}");
    project.warns(CHECK, &["`gfx1460` is not known"]);
    project.append("configs/definitions.yaml", "architectures: {gfx1460: gfx14-generic}");
    project.ok(&format!("{CHECK} --strict"));
    assert_eq!(super::tags(&project, "amd linux gfx14-generic"), ["A [.]"]);
}

#[test]
fn a_target_that_can_never_match_gets_a_warning() {
    for target in ["gfx99*", "gfx1100:xnack+", "gfx11*:sramecc-"] {
        suite(&format!("A: {{level: 0, disabled: ['{target}']}}"))
            .warns(CHECK, &["can never match"]);
    }
}

#[test]
fn a_repeated_key_is_an_error_only_if_it_cancels_a_skip() {
    let cancelling = [
        "A: {level: 0, disabled: asan}\nA: *level_0",
        "A: {level: 0, disabled: asan, disabled: amd}",
        "A: {level: 0, only: {targets: amd, targets: nvidia}}",
        "A: {level: 0, requires: p2p}\nA: {level: 0, tags: p2p}",
    ];
    for cases in cancelling {
        suite(cases).fails(CHECK, &["is lost"]);
        suite(cases).warns(super::GENERATE, &["is lost"]);
    }
    let kept = "A: {level: 0, disabled: asan}\nA: {level: 2, unsupported: {targets: [amd, asan], reason: x}}";
    suite(kept).warns(CHECK, &["is given again"]);
}

#[test]
fn a_level_without_parameters_gets_one_warning() {
    let project = suite("A: *level_0\nB: {level: 9}\nC: {level: [0, 9]}");
    project.append("configs/definitions.yaml", "cmd_options: {level_0: {iterations: 1}}");
    let outcome = project.warns(CHECK, &["g.yaml:4:", "level 9", "`B` and 1 other case"]);
    assert_eq!(outcome.stderr.matches("warning").count(), 1);
}

#[test]
fn a_test_in_another_groups_folder_or_with_a_quoted_name_gets_a_warning() {
    let project = suite("A: *level_0\nWrapped: *level_0");
    project.write("configs/stress.yaml", "stress: {B: *level_0}");
    project.fixture(
        "src/unit/g/a.cc",
        r#"
        #define WRAP(name) TEST_CASE(#name, TAGS(name))
        WRAP(Wrapped) {}
        HIP_TEST_CASE(B) {}
        TEST_CASE("Quoted") {}
        "#,
    );
    project.write("src/stress/g/b.cc", "HIP_TEST_CASE(A) {}");
    let outcome =
        project.warns(&format!("{CHECK} --sources src"), &["a.cc:3:", "a.cc:4:", "b.cc:1:"]);
    assert_eq!(outcome.stderr.matches("warning").count(), 3);
}

fn with_new_test(group_file: impl AsRef<[u8]>) -> Project {
    let project = suite("");
    project.write("configs/unit/g.yaml", group_file);
    project.write("src/unit/g/a.cc", "HIP_TEST_CASE(New) {}");
    project
}

#[test]
fn fix_adds_missing_entries_and_keeps_every_other_byte() {
    let edits = [
        ("g:\n    A: *slow # note", "g:\n    A: *slow # note\n    New: *level_2\n"),
        ("\u{FEFF}g:\r\n  A: *slow\r\n\r\n", "\u{FEFF}g:\r\n  A: *slow\r\n\r\n  New: *level_2\r\n"),
        ("---\ng:\n...\n", "---\ng:\n  New: *level_2\n...\n"),
        ("g:\n  A: *slow\nother: 1\n", "g:\n  A: *slow\n  New: *level_2\nother: 1\n"),
        ("g: {A: *slow}", "g: {New: *level_2, A: *slow}"),
        ("# Licence\n", "# Licence\ng:\n  New: *level_2\n"),
    ];
    for (before, after) in edits {
        let project = with_new_test(before);
        project.ok(&format!("{CHECK} --sources src --warn-missing"));
        assert!(project.ok(&format!("{CHECK} --sources src --fix")).starts_with("Added 1 case to"));
        assert_eq!(project.read("configs/unit/g.yaml"), after);
        project.ok(&format!("{CHECK} --sources src"));
    }
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let project = with_new_test(utf16("\u{FEFF}g:\n"));
    project.ok(&format!("{CHECK} --sources src/unit/g --fix"));
    assert_eq!(
        std::fs::read(project.path("configs/unit/g.yaml")).unwrap(),
        utf16("\u{FEFF}g:\n  New: *level_2\n")
    );
}

#[test]
fn fix_leaves_what_it_cannot_place() {
    let project = with_new_test("g: ~\n");
    project.write("src/elsewhere.cc", "HIP_TEST_CASE(Stray) {}");
    project.fails(
        &format!("{CHECK} --sources src --fix"),
        &["`New` has no entry", "`Stray` has no entry"],
    );
    assert_eq!(project.read("configs/unit/g.yaml"), "g: ~\n");
}

#[test]
fn a_case_that_is_only_for_targets_that_no_build_has_fails_the_check() {
    for only in ["mi300", "[gfx1460, 'gfx1100:xnack+']"] {
        let project = suite(&format!("A: {{level: 0, only: {only}}}"));
        project.fails(CHECK, &["g.yaml:3:", "`A` can run nowhere"]);
    }
    suite("A: {level: 0, only: [mi300, gfx942]}").warns(CHECK, &["mi300"]);
}

#[test]
fn fix_starts_the_file_of_a_new_folder() {
    for root in ["src", "src/unit", "src/unit/c++"] {
        let project = suite("");
        project.write("src/unit/c++/deep/a.cc", "HIP_TEST_CASE(A) {} HIP_TEST_CASE(B) {}");
        project.ok(&format!("{CHECK} --sources {root} --fix; {CHECK} --sources src --strict"));
        assert_eq!(
            project.read("configs/unit/c++.yaml"),
            "---\nc++:\n  A: *level_2\n  B: *level_2\n"
        );
    }
    let project = suite("");
    project.write("src/unit/fresh/a.cc", "HIP_TEST_CASE(A) {}");
    project.write("configs/unit/fresh.yml", "fresh: {A: {disabled: amd}}");
    project.fails(&format!("{CHECK} --sources src --fix"), &["only *.yaml files are read"]);
    assert!(!project.has("configs/unit/fresh.yaml"));
}

#[test]
fn fix_stops_at_an_entry_that_is_only_misplaced() {
    for file in [
        "g:\n  A: *slow\nNew: {disabled: amd}\n",
        "g:\n  A:\n    level: 0\n    New: {disabled: amd}\n",
        "other:\n  New: {disabled: amd}\n",
        "g:\n  New: {disabled: amd}\ng:\n  A: *slow\n",
        "g:\n  NEW: {level: 0, disabled: amd}\n",
    ] {
        let project = with_new_test(file);
        project.fails(
            &format!("{CHECK} --sources src --fix --warn-missing"),
            &["the entry of `New` is here"],
        );
        assert_eq!(project.read("configs/unit/g.yaml"), file);
    }
}

#[test]
fn fix_keeps_a_files_owner_and_mode_and_refuses_a_read_only_one() {
    let project = with_new_test("g:\n");
    let (file, fix) = ("configs/unit/g.yaml", format!("{CHECK} --sources src --fix"));
    project.fails(&format!("chmod 444 {file}; {fix}"), &[file, "read-only"]);
    assert_eq!(project.read(file), "g:\n");

    // Only root can give a file away.
    let status = format!("stat -c '%u %g %a' {file}");
    let before = project.ok(&format!("chmod 640 {file}; chown 1234:5678 {file} || true; {status}"));
    assert_eq!(project.ok(&format!("{fix} --quiet; grep -q New {file}; {status}")), before);
}

#[test]
fn names_that_catch2_cannot_tell_apart_fail_the_check_if_one_has_a_skip() {
    suite("Copy2D: *level_0\nCopy2d: {level: 0, disabled: amd}")
        .fails(CHECK, &["only in letter case"]);
}
