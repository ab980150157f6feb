//! Real Catch2 programs, built from each format.

use super::{GENERATE, suite};
use crate::support::{dependency, words};

const SOURCE: &str = r#"#include <cstdio>
#include <catch2/catch_test_macros.hpp>
#include "cases.hh"
#define TAGS_OF(name, tags) tags
#define TAGS(...) TAGS_OF(__VA_ARGS__)
#define HIP_TEST_CASE(name) TEST_CASE(#name, TAGS(name)) { std::fputs(#name "\n", stderr); }
HIP_TEST_CASE(Quick) HIP_TEST_CASE(Slow) HIP_TEST_CASE(Broken) HIP_TEST_CASE(Newest)
"#;

fn check(options: &str, expectations: &[(&str, &str)]) {
    let project = suite(
        "Quick: {level: 0, tags: ['a \"b\"', g++]}\nSlow: {<<: *slow, disabled: [amd_wsl]}\n\
         Broken: {level: 0, disabled: [amd_linux]}\nNewest: {level: 2, only: gfx950}",
    );
    project.write("tests.cpp", SOURCE);
    let catch2 = dependency("catch2");
    project.ok(&format!(
        "{GENERATE} {options}
         c++ -std=c++17 -I {catch2}/include tests.cpp -L {catch2}/lib -Wl,-rpath,{catch2}/lib -lCatch2Main -lCatch2 -o tests"
    ));
    for (filter, expected) in expectations {
        let listed =
            project.ok(&format!("./tests --order decl --list-tests --verbosity quiet {filter}"));
        let ran = project.run(&format!("./tests --order decl {filter}")).exits(0, &[]).stderr;
        assert_eq!([words(&listed), words(&ran)], [words(expected), words(expected)], "{filter}");
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn classic_hides_skipped_cases_from_every_tag_filter() {
    check(
        "",
        &[
            ("", "Quick Slow"),
            ("[level_0]", "Quick"),
            ("[g]", "Quick Slow"),
            ("[g++]", "Quick"),
            ("~[slow]", "Quick"),
        ],
    );
}

#[test]
#[ignore = "needs cargo xtask test"]
fn tagged_lets_a_runner_choose() {
    let expectations = [
        ("[quick]", "Quick Broken"),
        ("[quick]~[disabled]", "Quick"),
        ("[disabled]", "Broken Newest"),
        ("[gfx942]~[disabled]~[exclude_amd_wsl]", "Quick"),
        ("[only_gfx950]", "Newest"),
    ];
    check("--format tagged --categories configs/test_categories.yaml", &expectations);
}
