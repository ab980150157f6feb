//! The header of parameters.

use super::{GENERATE, suite};
use crate::support::Project;

/// A configuration with two levels, on lines 16 and 17 of definitions.yaml.
fn with_levels(first: &str, second: &str) -> Project {
    let project = suite("A:");
    project.append(
        "configs/definitions.yaml",
        &format!("cmd_options:\n  level_0: {{{first}}}\n  level_1: {{{second}}}\n"),
    );
    project
}

#[test]
fn the_classic_header_has_the_tokens_of_the_script() {
    let level = "reduction_factor: 0.10, max_memory: 1g, warmups: 0x10, iterations: 1_000, block_sizes: [64], memory_sizes: [8, 1.5K]";
    let project = with_levels(level, &level.replace("0.10", "100"));
    let header = project.ok(&format!("{GENERATE} -"));
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    for expected in [
        "namespace TestParameters { inline const std::vector<size_t> level_0_memory_sizes = {8, 1536};
         inline const std::vector<int> level_0_block_sizes = {64}; inline const int level_0_iterations = 1000;
         inline const int level_0_warmups = 16; inline const size_t level_0_max_memory = 1073741824;
         inline const double level_0_reduction_factor = 0.1;",
        "level_1_reduction_factor = 100; struct LevelParameters { std::vector<size_t> memory_sizes;",
    ] {
        assert!(squeezed(&header).contains(&squeezed(expected)), "{header}");
    }
}

#[test]
fn known_and_new_keys_get_their_types_in_both_formats() {
    let project = with_levels(
        "memory_sizes: [1K, 1KB, 1 KiB, 1.5g, '7'], math_accuracy_iterations: 1, big: 1, ratio: 2, pool: 8, fast: no, names: [a, 'b\"'], none: []",
        "memory_sizes: 2M, math_accuracy_iterations: 4294967296, big: 5000000000, ratio: 0.5, pool: 1M, fast: true, names: c, none: []",
    );
    project.write(
        "main.cpp",
        r#"#include <iostream>
        #include <type_traits>
        #include "parameters.hh"
        template <class T, class Member> constexpr bool is(Member TestParameters::LevelParameters::*) { return std::is_same_v<T, Member>; }
        int main() {
            using Level = TestParameters::LevelParameters;
            static_assert(is<uint64_t>(&Level::math_accuracy_iterations) && is<int64_t>(&Level::big) && is<double>(&Level::ratio)
                && is<size_t>(&Level::pool) && is<bool>(&Level::fast) && is<std::vector<std::string>>(&Level::names));
            for(const auto& [name, level] : TestParameters::initializeLevelParameters()) {
                for(size_t size : level.memory_sizes) std::cout << size << ' ';
                std::cout << level.big << ' ' << level.ratio << ' ' << level.pool << ' ' << level.fast << ' ' << level.names.back() << '\n';
            }
        #ifdef TAGGED
            static_assert(TestParameters::level_0_memory_sizes.size() == 5 && TestCategories::standard_levels[0] == 0);
            return TestCategories::initializeTestCategories().size() != 3 || TestCategories::all_levels_levels.size() != 4;
        #endif
        }"#,
    );
    for (options, define) in
        [("", ""), ("--format tagged --categories configs/test_categories.yaml", "-DTAGGED")]
    {
        project.ok(&format!("{GENERATE} parameters.hh {options}"));
        let expected =
            "1024 1024 1024 1610612736 7 1 2 8 0 b\"\n2097152 5000000000 0.5 1048576 1 c\n";
        assert_eq!(project.build_and_run(&format!("{define} main.cpp")), expected);
    }
}

#[test]
fn faulty_parameters_write_neither_header() {
    for (second, cause) in [
        ("max_memory: 1K, fresh: 1", "lacks `iterations`"),
        ("iterations: 2147483648, max_memory: 1K, fresh: 1", "range"),
        ("iterations: 1.5, max_memory: 1K, fresh: 1", "whole number"),
        ("iterations: [1], max_memory: 1K, fresh: 1", "single value"),
        ("iterations: 1, max_memory: 1Q, fresh: 1", "not a size"),
        ("iterations: 1, max_memory: 99999999999G, fresh: 1", "range"),
        ("iterations: 1, max_memory: 1K, fresh: 1O", "whole number"),
    ] {
        let project = with_levels("iterations: 1, max_memory: 1K, fresh: 1", second);
        project.fails(&format!("{GENERATE} parameters.hh"), &["definitions.yaml:17:", cause]);
        assert!(!project.has("cases.hh") && !project.has("parameters.hh"));
    }
    suite("A:").fails(&format!("{GENERATE} parameters.hh"), &["no `cmd_options`"]);
}

#[test]
fn a_quoted_number_is_text_unless_its_key_has_a_type() {
    let project = with_levels("label: '3', iterations: '4'", "label: 5, iterations: 6");
    let header = project.ok(&format!("{GENERATE} -"));
    for expected in [
        r#"std::string level_0_label = "3";"#,
        r#"level_1_label = "5";"#,
        "int level_0_iterations = 4;",
    ] {
        assert!(header.contains(expected), "{header}");
    }
}
