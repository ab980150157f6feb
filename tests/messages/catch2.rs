//! The messages of `rocm-gen catch2`, and of the YAML reader behind it.

use super::Transcript;
use crate::support::Project;

const GENERATE: &str = "rocm-gen catch2 configs amd linux gfx942 cases.hh";

fn with_definitions() -> Transcript {
    let transcript = Transcript::new(Project::new());
    transcript.write(
        "configs/definitions.yaml",
        r#"
        definitions:
          level_0: &level_0 {level: 0}
        features:
          managed_memory: The device can share memory with the host
          images: The device has texture units
        "#,
    );
    transcript
}

/// Generates from a configuration whose only group is `yaml`.
fn generate_group(transcript: &mut Transcript, yaml: &str) {
    transcript.write("configs/unit/memory.yaml", yaml);
    transcript.run(GENERATE);
}

#[test]
fn usage() {
    let mut transcript = Transcript::new(Project::example());
    transcript.run(GENERATE);
    transcript.run("rocm-gen catch2 configs amd linux");
    transcript.run("rocm-gen catch2 configs linux amd gfx942 cases.hh");
    transcript.run("rocm-gen catch2 configs nvidai linux gfx942 cases.hh");
    transcript.run("rocm-gen catch2 configs amd windwos gfx942 cases.hh");
    transcript.run("rocm-gen catch2 configs intel freebsd gxf942 cases.hh");
    transcript.run("rocm-gen catch2 configs amd linux '[gfx942]' cases.hh");
    transcript.run("rocm-gen catch2 configs amd linux cases.hh parameters.hh");
    transcript
        .run(&format!("{GENERATE} --categories configs/test_categories.yaml --format classic"));
    transcript.assert_snapshot("catch2_usage");
}

#[test]
fn files() {
    let mut transcript = with_definitions();
    transcript.run("rocm-gen catch2 absent amd linux gfx942 cases.hh");
    transcript.run("rocm-gen catch2 . amd linux gfx942 cases.hh");
    transcript.run(GENERATE);

    transcript.write("configs/empty.yaml", "");
    transcript.write("configs/listed.yaml", "- Unit_Listed");
    transcript.write("configs/renamed.yaml", "old_name: {Unit_Renamed: *level_0}");
    transcript.write("configs/short.yml", "short: {Unit_Short: *level_0}");
    transcript.write("configs/memory.yaml", "memory: {Unit_Copy: *level_0}");
    transcript.write("configs/unit/empty_unit.yaml", "");
    transcript.write("configs/unit/flat.yaml", "flat: [Unit_Flat]");
    generate_group(
        &mut transcript,
        r#"
        memory:
          Unit_Copy: *level_0
        Unit_Outdented: *level_0
        "#,
    );
    transcript.assert_snapshot("catch2_files");
}

#[test]
fn yaml() {
    let mut transcript = with_definitions();
    let groups = [
        r#"
        memory:
          Unit_Copy:
            tags: [slow
          Unit_Fill: *level_0
        "#,
        &r#"
        memory:
        <tab>Unit_Copy: *level_0
        "#
        .replace("<tab>", "\t"),
        r#"
        memory:
          Unit_Copy: *level_0
        ---
        memory:
          Unit_Fill: *level_0
        "#,
        r#"
        memory:
          Unit_Copy: &level_0 {level: 1}
          Unit_Fill:
            tags: [!mayfail]
        "#,
        r#"
        memory:
          Unit_Copy: *levle_0
        "#,
        r#"
        memory:
          Unit_Copy:
            <<: level_0
        "#,
        r#"
        memory:
          Unit_Copy: *level_0
          Unit_Copy: {level: 1}
        "#,
    ];
    for group in groups {
        generate_group(&mut transcript, group);
    }
    transcript.run(r"printf 'm\000e\000' > configs/unit/memory.yaml");
    transcript.run(GENERATE);
    transcript.assert_snapshot("catch2_yaml");
}

#[test]
fn cases() {
    let mut transcript = with_definitions();
    generate_group(
        &mut transcript,
        r#"
        memory:
          Unit-Copy: *level_0
          level: 2
          Unit_Fields:
            levle: 1
            owner: runtime
            <: *level_0
          Unit_Levels:
            level: [high, -1, 010, {number: 1}]
          Unit_Feature:
            requires: [managed_memroy]
        "#,
    );
    generate_group(
        &mut transcript,
        r##"
        memory:
          Unit_Comma:
            tags: slow, flaky
          Unit_Tags:
            tags: ["", "#12", "!mayfial", "[slow]"]
        "##,
    );
    transcript.run(r"printf 'memory: {Unit_Latin1: {tags: caf\351}}' > configs/unit/memory.yaml");
    transcript.run(GENERATE);
    transcript.assert_snapshot("catch2_cases");
}

#[test]
fn skips() {
    let mut transcript = with_definitions();
    generate_group(
        &mut transcript,
        r#"
        memory:
          Unit_NoTargets:
            disabled: {reason: It hangs}
          Unit_Fields:
            unsupported: {targets: [amd], raeson: It hangs, ticket: 12}
          Unit_Nowhere:
            only: []
          Unit_Targets:
            disabled:
              - amd_linux amd_windows
              - gfx942?
              - amd_win
              - linux_amd
              - amd_gfx942
              - gfx11xx
              - gfx
              - true
              - intel
        "#,
    );
    transcript.assert_snapshot("catch2_skips");
}

#[test]
fn parameters() {
    let mut transcript = with_definitions();
    transcript.write("configs/unit/memory.yaml", "memory: {Unit_Copy: {level: 0}}");
    let generate_both = format!("{GENERATE} parameters.hh");
    transcript.run(&generate_both);

    let definitions = [
        "cmd_options: [level_0]",
        r#"
        cmd_options:
          level_0:
            memory_sizes: [1K, huge]
            block_sizes: [1.5, 4294967296]
            iterations: [1, 2]
            reduction_factor: half
            verbose: true
          level_1:
            memory_sizes: [1K]
            block_sizes: [64]
            reduction_factor: 0.5
            verbose: sometimes
        "#,
        r#"
        cmd_options:
          level-0:
            errno: 1
            iteratoins: 10
        "#,
        r#"
        cmd_options:
          quick: {run_count: 1, count: 1}
          quick_run: {run_count: 2, count: 2}
        "#,
    ];
    for yaml in definitions {
        transcript.write("configs/definitions.yaml", yaml);
        transcript.run(&generate_both);
    }
    transcript.assert_snapshot("catch2_parameters");
}

#[test]
fn categories_and_features() {
    let mut transcript = with_definitions();
    transcript.write("configs/unit/memory.yaml", "memory: {Unit_Copy: *level_0}");
    transcript.write("other.yaml", "other: {}");
    transcript.write(
        "categories.yaml",
        r#"
        test_categories:
          pre-merge: {test_levels: [0]}
          pre_merge: {test_levels: [1]}
          nightly: {test_level: [2]}
          weekly: [2]
        "#,
    );
    transcript.run(&format!("{GENERATE} --format tagged --categories other.yaml"));
    transcript.run(&format!("{GENERATE} --format tagged --categories categories.yaml"));

    transcript.write(
        "features.yaml",
        r#"
        features:
          managed_memroy: true
          images: "false"
        "#,
    );
    transcript.run(&format!("{GENERATE} --features-file absent.yaml"));
    transcript.run(&format!("{GENERATE} --features-file other.yaml"));
    transcript.run(&format!("{GENERATE} --features-file features.yaml"));
    transcript.assert_snapshot("catch2_categories_and_features");
}

#[test]
fn check() {
    let mut transcript = with_definitions();
    transcript.write(
        "configs/unit/memory.yaml",
        r#"
        memory:
          Unit_Copy:
            level: 0
            disabled: [amd_windows]
          Unit_Fill:
            level: 0
            unsupported: {targets: [nvidia], reason: It hangs}
        "#,
    );
    transcript.write("partial/memory.cc", "HIP_TEST_CASE(Unit_Copy) {}");
    transcript.write(
        "misspelt/memory.cc",
        r#"
        HIP_TEST_CASE(Unit_Copy) {}
        HIP_TEST_CASE(Unit_Filll) {}
        "#,
    );
    transcript.run("rocm-gen catch2 check configs");
    transcript.run("rocm-gen catch2 check configs --require-reason='BUG-[0-9]+'");
    transcript.run("rocm-gen catch2 check configs --sources absent");
    transcript.run("rocm-gen catch2 check configs --sources configs");
    transcript.run("rocm-gen catch2 check configs --sources misspelt");
    transcript.run("rocm-gen catch2 check configs --sources partial");
    transcript.run("rocm-gen catch2 check configs --sources partial --strict");

    transcript.write("configs/unit/stream.yaml", "stream: {Unit_Wait: {tags: [slow]}}");
    transcript.run("rocm-gen catch2 check configs");
    transcript.assert_snapshot("catch2_check");
}

#[test]
fn questions() {
    let mut transcript = Transcript::new(Project::example());
    transcript.run("rocm-gen catch2 explain configs Unit_tinyScale_Large");
    transcript.run("rocm-gen catch2 explain configs Unit_tinyScale_Lrage");
    transcript.run("rocm-gen catch2 list configs");
    transcript.run("rocm-gen catch2 list configs --summary");
    transcript.run("rocm-gen catch2 list configs --group scael");
    transcript.run("rocm-gen catch2 list configs --target amd_widnows");
    transcript.run("rocm-gen catch2 list configs --target amd,nvidia");
    transcript.assert_snapshot("catch2_questions");
}

#[test]
fn reviewing() {
    let mut transcript = with_definitions();
    transcript.write(
        "configs/unit/memory.yaml",
        r#"
        memory:
          Unit_Slip: {level: 0, disabled: [gfx924, gfx1460, gfx99*, gfx1100:xnack+]}
          Unit_Twice: {level: 0, disabled: amd_linux}
          Unit_Twice: {level: 7}
        "#,
    );
    transcript.project.append(
        "configs/definitions.yaml",
        "cmd_options: {level_0: {warmups: 1}}\narchitectures: [gfx 1]",
    );
    transcript.write("configs/stress.yaml", "stress:");
    transcript.write(
        "tests/stress/a.cc",
        r#"
        HIP_TEST_CASE(Unit_Slip) {}
        HIP_TEST_CASE(Unit_New) {}
        TEST_CASE("Unit_Twice") {}
        "#,
    );
    transcript.run("rocm-gen catch2 check configs --sources tests --fix");
    transcript.assert_snapshot("catch2_reviewing");
}
