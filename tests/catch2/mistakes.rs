//! What generation refuses, and what it only warns of.

use super::{GENERATE, suite, tags};

#[test]
fn a_mistake_fails_at_its_true_line_with_a_suggestion() {
    #[rustfmt::skip]
    let mistakes = [
        ("disable: [asan]", "did you mean `disabled`"),
        ("disabled: [amd_linx]", "did you mean `amd_linux`"),
        ("disabled: [amd_windows. amd_linux]", "[amd_windows, amd_linux]"),
        ("disabled: [linux_amd]", "did you mean `amd_linux`"),
        ("disabled: [gxf942]", "did you mean `gfx942`"),
        ("disabled: [gfx9422]", "did you mean `gfx942`?"),
        ("disabled: [linux_gfx110]", "did you mean `gfx1"),
        ("disabled: [{targets: asan}, {reason: why}]", "has no `targets`"),
        ("tags: &own [*own]", "inside its own anchor"),
        ("disabled: [gfx94X]", "did you mean `gfx94*`"),
        ("disabled: [linx_gfx942]", "did you mean `linux_gfx942`"),
        ("disabled: {target: [asan]}", "did you mean `targets`"),
        ("disabled: {reason: why}", "has no `targets`"),
        ("only: []", "would never run"),
        ("requires: [p2q]", "did you mean `p2p`"),
        ("level: two", "not a level"),
        ("level: -1", "not a level"),
        ("level: 010", "octal"),
        ("tags: ['']", "empty tag"),
        ("tags: ['a]b']", "cannot hold ']'"),
        ("tags: [{a: b}]", "single value"),
        ("tags: a, b", "the list `[a, b]`"),
        ("<: *level_0", "did you mean `<<`"),
        ("disabled: true", "name the targets"),
        ("disabled: [amd_win]", "did you mean `amd_windows`"),
        ("disabled: [amd_linux_gfx942]", "did you mean `linux_gfx942`"),
        ("tags: [_x]", "letter or digit"),
        ("tags: ['!mayfale']", "did you mean `!mayfail`"),
        ("tags: [!mayfail]", "write \"!mayfail\""),
        ("tags: [\"a\\nb\"]", "cannot hold"),
        ("<<: *level_7", "no anchor is named `level_7`"),
        ("<<: level_2", "alias starts with `*`"),
        ("level: &level_2 1", "already defined at configs/definitions.yaml:5"),
        ("tags: a: b", "invalid YAML"),
    ];
    for (field, advice) in mistakes {
        let project = suite(&format!("A:\n  {field}"));
        project.fails(GENERATE, &["configs/unit/g.yaml:4:", field, advice]);
        assert!(!project.has("cases.hh"));
    }
}

#[test]
fn all_mistakes_come_in_one_run_and_the_old_header_stays() {
    let project = suite("A: *level_0");
    project.ok(GENERATE);
    let old = project.stamp("cases.hh");
    project.append(
        "configs/unit/g.yaml",
        "  Not-A-Name:\n  int:\n  B: level_0\n  E: *absent\n  disabled:\n",
    );
    project.write("configs/stress.yaml", "# Licence\n---\nstress:\n  A: *level_2\n");
    project.write("configs/stray.yaml", "other:\n  C:\n");
    project.write("configs/unit/broken.yaml", "broken:\n  D: [\n");
    let places = [
        "g.yaml:4:",
        "g.yaml:5:",
        "g.yaml:6:",
        "g.yaml:7:",
        "g.yaml:8:",
        "stress.yaml:4:",
        "at configs/unit/g.yaml:3",
        "stray.yaml:1:",
        "broken.yaml:2:",
    ];
    project.fails(GENERATE, &places);
    assert_eq!(project.stamp("cases.hh"), old);
}

#[test]
fn what_is_merely_unknown_is_a_warning() {
    let project = suite(
        "A:\n  tracker: R&D &level_2 *x\n  disabled: [freebsd, tsan] # &level_0\n  tags: ['!mayfail', .hidden]",
    );
    project.write("configs/unit/renamed.yaml", "old_name:\n  B:\n");
    project.write("configs/unit/short.yml", "short:\n  C:\n");
    project.warns(
        GENERATE,
        &["g.yaml:4:", "`tracker`", "`freebsd`", "`tsan`", "renamed.yaml:1:", "short.yml"],
    );
    assert_eq!(tags(&project, "amd linux gfx942"), ["A [!mayfail][.hidden][level_2][g]"]);
    assert_eq!(tags(&project, "amd freebsd gfx942"), ["A [.]"]);
}

#[test]
fn a_features_file_must_speak_of_exactly_the_declared_features() {
    let project = suite("A:");
    project.write("machine.yaml", "features:\n  p2p: 1\n  other: true\n");
    project.fails(
        &format!("{GENERATE} --features-file machine.yaml"),
        &["`images` is not listed", "machine.yaml:2:", "machine.yaml:3:"],
    );
}

#[test]
fn a_wrong_command_line_is_bad_usage() {
    let project = suite("A:");
    project
        .run("rocm-gen catch2 configs linux amd gfx942 cases.hh")
        .exits(2, &["PLATFORM OS ARCH"]);
    project.warns("rocm-gen catch2 configs amd linux gxf942 cases.hh", &["did you mean `gfx942`"]);
    project
        .run("rocm-gen catch2 configs amd linx gfx942 cases.hh")
        .exits(2, &["did you mean `linux`"]);
    project.run("rocm-gen catch2 configs amd linux 'gfx]' cases.hh").exits(2, &["']'"]);
    project
        .run(&format!("{GENERATE} --categories configs/test_categories.yaml --format classic"))
        .exits(2, &["tagged format"]);
    project.fails("rocm-gen catch2 . amd linux gfx942 cases.hh", &["definitions.yaml"]);
}

#[test]
fn an_argument_that_an_empty_variable_drops_overwrites_nothing() {
    let project = suite("A:");
    for first in ["cases.hh", "build/cases", "cases"] {
        project.ok("echo old | tee cases parameters.hh");
        let command = format!("rocm-gen catch2 configs amd linux $EMPTY {first} parameters.hh");
        project.run(&command).exits(2, &["ARCH", "empty variable"]);
        assert_eq!(project.read("parameters.hh"), "old\n");
    }
    assert_eq!(project.ok("rocm-gen catch2 configs amd linux '' cases.hh -q 2>&1"), "");
}
