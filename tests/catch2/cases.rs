//! The header of cases, in both formats.

use super::{GENERATE, suite, tags};

const BUILD: &str = "amd linux gfx942";

#[test]
fn every_form_of_a_case_is_read() {
    let project = suite(
        "Alias: *level_0\nEmpty:\nChained:\n  <<: *slow\nOverridden:\n  tags: one\n  <<: *slow\nFirstWins:\n  <<: [*level_0, *slow]\n\
         Union:\n  level: [*level_2, *usual]\nQuoted: {level: '3', tags: }\n\
         AsTyped:\n  tags: [on, 010, 1.10, 0x1F, true, null, 1e3, g++]\nBlock:\n  level:\n  - 1\n  tags:\n    - \"a b\"",
    );
    let expected = [
        "Alias [level_0][g]",
        "Empty [level_2][g]",
        "Chained [slow][level_2][g]",
        "Overridden [one][level_2][g]",
        "FirstWins [slow][level_0][g]",
        "Union [level_0][level_1][level_2][g]",
        "Quoted [level_3][g]",
        "AsTyped [on][010][1.10][0x1F][true][null][1e3][g++][level_2][g]",
        "Block [a b][level_1][g]",
    ];
    assert_eq!(tags(&project, BUILD), expected);
}

#[test]
fn groups_are_discovered_in_their_order() {
    let project = suite("");
    let files = [
        "unit/device_x",
        "unit/deviceX",
        "unit/device",
        "unit/Z",
        "unit/g++",
        "unit/gcc",
        "stress",
        "Type",
        "ABM",
        "multi",
    ];
    for (index, path) in files.iter().enumerate() {
        project.write(
            &format!("configs/{path}.yaml"),
            format!("{}:\n  C{index}:\n", path.trim_start_matches("unit/")),
        );
    }
    let groups: Vec<_> = tags(&project, BUILD)
        .iter()
        .map(|case| case.rsplit('[').next().unwrap().replace(']', ""))
        .collect();
    assert_eq!(
        groups,
        ["Z", "device", "deviceX", "device_x", "g++", "gcc", "ABM", "multi", "stress", "Type"]
    );
}

#[test]
fn a_repeated_case_keeps_its_last_value_at_its_first_place() {
    let project = suite("A:\n  disabled: [amd_linux]\nB: *level_0\nA: *level_0");
    project
        .warns(GENERATE, &["unit/g.yaml:6:3", "the skip on `amd_linux` at configs/unit/g.yaml:3"]);
    assert_eq!(tags(&project, BUILD), ["A [level_0][g]", "B [level_0][g]"]);
}

#[test]
fn targets_match_the_builds_that_they_name() {
    #[rustfmt::skip]
    let rules = [
        ("disabled: amd_linux", "AMD Linux gfx942", "amd windows windows"),
        ("disabled: gfx90a", "amd linux gfx942;gfx90a", "amd linux gfx90"),
        ("disabled: [GFX942]", "amd linux gfx90a,gfx942:sramecc+:xnack-", "amd linux gfx950"),
        ("disabled: ['gfx942:xnack+']", "amd linux gfx942:sramecc+:xnack+", "amd linux gfx942:xnack-"),
        ("disabled: [nvidia]", "nvidia linux linux", "amd linux gfx942"),
        ("disabled: [windows]", "amd windows gfx1100", "amd linux gfx1100"),
        ("disabled: [gfx9*]", "amd linux gfx94X-dcgpu", "amd linux gfx110X"),
        ("disabled: [amd_wsl]", "amd wsl gfx1100", "amd linux gfx1100"),
        ("disabled: [linux_gfx942]", "amd linux gfx942", "amd windows gfx942"),
        ("disabled: [gfx11*]", "amd linux gfx1151", "amd linux gfx1200"),
        ("disabled: [asan]", "amd linux gfx942 --asan", "amd linux gfx942"),
        ("disabled: {targets: [amd_linux], reason: why}", "amd linux gfx942", "nvidia linux linux"),
        ("unsupported: {targets: gfx942}", "amd linux gfx942", "amd linux gfx950"),
        ("only: [gfx950, nvidia]", "amd linux gfx942", "amd linux gfx942;gfx950"),
    ];
    for (rule, skipping, running) in rules {
        let project = suite(&format!("A:\n  {rule}"));
        assert_eq!(
            [tags(&project, skipping), tags(&project, running)],
            [["A [.]"], ["A [level_2][g]"]],
            "{rule}"
        );
    }
}

#[test]
fn the_tagged_format_keeps_all_tags_in_order() {
    let project = suite(
        "A:\n  level: [1]\n  tags: [P0]\n  requires: [p2p]\n  unsupported: [gfx11*]\n  disabled: [amd_linux, asan]\n\
         B:\n  requires: [images, p2p]\n  only: [gfx942]\nC:",
    );
    project.write("machine.yaml", "features: {p2p: true, images: false}");
    let options =
        "--format tagged --categories configs/test_categories.yaml --features-file machine.yaml";
    let usual = "[level_0][level_1][level_2][quick][standard][all-levels][g]";
    let expected = [
        "A [P0][requires_p2p][level_1][standard][all-levels][g][disabled][gfx942][exclude_amd_linux][exclude_asan][exclude_gfx11*]".to_owned(),
        format!("B [requires_images][requires_p2p]{usual}[disabled][gfx942][only_gfx942][missing_images]"),
        format!("C {usual}[gfx942]"),
    ];
    assert_eq!(tags(&project, &format!("{BUILD} {options}")), expected);
    assert_eq!(
        tags(&suite("A: *level_0"), "amd linux gfx90a;gfx942:xnack+ --format tagged"),
        ["A [level_0][g][gfx90a][gfx942][gfx942:xnack+]"]
    );
}

#[test]
fn tags_stay_text() {
    let project = suite(r#"A: {tags: ['say "hi"', 'back\', 'what??/', 'café */']}"#);
    project.write(
        "main.cpp",
        "#include <cstdio>\n#include \"cases.hh\"\nint main() { std::printf(\"%s %s\", A); }",
    );
    project.ok(GENERATE);
    assert_eq!(
        project.build_and_run("main.cpp"),
        r#"A [say "hi"][back\][what??/][café */][level_2][g]"#
    );
}

#[test]
fn with_split_an_edit_touches_one_group() {
    let project = suite("A: *level_0");
    project.write("configs/other.yaml", "other:\n  B: *level_0\n");
    let generate = format!("{GENERATE} --split groups");
    project.ok(&generate);
    let stamps = || ["groups/g/cases.hh", "groups/other/cases.hh"].map(|path| project.stamp(path));
    let before = stamps();
    project.append("configs/unit/g.yaml", "  C: *level_2\n");
    project.ok(&generate);
    assert!(stamps()[0] != before[0] && stamps()[1] == before[1]);
    let group = project.read("groups/g/cases.hh");
    assert!(
        group.contains("#define A ")
            && group.contains("#define C ")
            && !group.contains("#define B ")
    );
}

#[test]
fn anchors_work_from_and_in_files_written_in_braces() {
    let project = suite("");
    project.write(
        "configs/definitions.yaml",
        "{definitions: {one: &one {level: !!int 1}, both: &both [amd_linux, asan]}}",
    );
    project.write(
        "configs/unit/g.yaml",
        "--- # braces\n{g: {A: *one, B: {disabled: [*both, gfx90a]}}}",
    );
    assert_eq!(tags(&project, BUILD), ["A [level_1][g]", "B [.]"]);
}

#[test]
fn each_target_may_have_its_own_reason() {
    let project = suite(
        "A: {disabled: [amd_wsl, {targets: gfx90a, reason: T-1}], only: [{targets: gfx90a}, {targets: gfx942}]}",
    );
    assert_eq!(tags(&project, "amd linux gfx942"), ["A [level_2][g]"]);
    for build in ["amd linux gfx90a", "amd wsl gfx942", "amd linux gfx950"] {
        assert_eq!(tags(&project, build), ["A [.]"], "{build}");
    }
}

#[test]
fn the_header_of_a_removed_group_is_removed_and_no_other() {
    let project = suite("A:");
    project.write("configs/gone.yaml", "gone: {B: }");
    let generate = "rocm-gen catch2 configs amd linux gfx942 out/cases.hh --split out";
    project.ok(&format!("{generate}; rocm-gen catch2 configs amd linux gfx90a out/gfx90a/cases.hh; rm configs/gone.yaml"));
    project
        .fails(&format!("{generate} --check"), &["out/gone/cases.hh: it is no longer generated"]);
    project.ok(generate);
    assert!(!project.has("out/gone/cases.hh") && project.has("out/gfx90a/cases.hh"));
}
