//! Real Catch2 programs that are installed, moved, and run with nothing else at hand.

use serde_json::Value;

use super::ctest::configure_with;
use super::suite;
use crate::support::{Project, dependency};

const CASES: &str = "
Everywhere: {level: 0, tags: ['a;b', 'x<y']}
NotOn90a: {level: 0, disabled: gfx90a}
Templated: {level: 2, disabled: gfx942}
";

const HARNESS: &str = r#"
#include <cstdio>
#include <catch2/catch_template_test_macros.hpp>
#include "cases.hh"
#define TAGS_OF(name, tags) tags
#define TAGS(...) TAGS_OF(__VA_ARGS__)
#define RUN(text) { std::FILE* log = std::fopen("ran", "a"); std::fputs(text "\n", log); std::fclose(log); SUCCEED(); }
#define HIP_TEST_CASE(name) TEST_CASE(#name, TAGS(name)) RUN(#name)
"#;

const ODD_NAMES: &str = r#"
#include "harness.h"
template<char> struct Letter {};
TEST_CASE("~open [, \"quoted\" & <ü> ${x} \\") RUN("Odd")
TEST_CASE("by hand", "[disabled]") RUN("Never")
TEST_CASE("exclude:x") {} TEST_CASE("-x") {} TEST_CASE("by*") {}
TEMPLATE_TEST_CASE("Templated", TAGS(Templated), int[2], Letter<';'>, Letter<']'>) RUN("Templated")
"#;

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(tests CXX)
find_package(RocmGen REQUIRED)
find_package(Catch2 REQUIRED)
enable_testing()
set(CMAKE_INSTALL_RPATH ${CMAKE_BUILD_RPATH})
rocm_gen_catch2(config CONFIGS configs PLATFORM amd OS linux ARCH gfx90a gfx942 HEADER cases.hh FORMAT tagged)
foreach(name plain odd)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE config Catch2::Catch2WithMain)
  rocm_gen_catch2_tests(${name} CONFIG config INSTALL share/tests DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 77 ENVIRONMENT "A=1;B=2")
endforeach()
"#;

/// The tests that `ctest` runs in `folder`, in the order of their names.
#[track_caller]
fn run(project: &Project, folder: &str, gpu: &str, options: &str) -> String {
    project.ok(&format!(
        "ROCM_GEN_GPU={gpu} ctest --test-dir '{folder}' {options} >&2; sort '{folder}/ran' | xargs; rm '{folder}/ran'"
    ))
}

fn check(catch2: &str, generator: &str) {
    let project = suite(CASES);
    project.write("harness.h", HARNESS);
    project.write(
        "plain.cpp",
        "#include \"harness.h\"\nHIP_TEST_CASE(Everywhere) HIP_TEST_CASE(NotOn90a)",
    );
    project.write("odd.cpp", ODD_NAMES);
    project.write("CMakeLists.txt", PROJECT);
    let configure = configure_with(catch2, "-DCMAKE_BUILD_TYPE=Debug")
        .replace("-G Ninja", &format!("-G '{generator}'"));
    project.ok(&format!(
        "rocm-gen cmake --output package; {configure}; cmake --build build --config Debug"
    ));
    assert_eq!(run(&project, "build", "gfx942", "-C Debug"), "Everywhere NotOn90a Odd\n");

    let moved = "moved [1] here";
    project.ok(&format!(
        "cmake --install build --config Debug --prefix prefix; mv prefix/share/tests '{moved}'; rm -r build configs package"
    ));
    assert_eq!(run(&project, moved, "gfx942", ""), "Everywhere NotOn90a Odd\n");
    assert_eq!(
        run(&project, moved, "gfx90a", ""),
        "Everywhere Odd Templated Templated Templated\n"
    );
    assert_eq!(run(&project, moved, "gfx942", "-L level_0 -LE disabled"), "Everywhere NotOn90a\n");
    let newest = dependency("cmake-newest/cmake/data/bin/ctest");
    assert!(
        project.ok(&format!("{newest} --test-dir '{moved}' -N 2>&1")).contains("Total Tests: 10")
    );

    let listing = project.ok(&format!(
        "ctest --test-dir '{moved}' -R Everywhere --show-only=json-v1 | sed -n '/^{{/,$p'"
    ));
    let listing: Value = serde_json::from_str(&listing).unwrap();
    let properties = listing["tests"][0]["properties"].to_string();
    for value in [r#""a;b""#, r#""x<y""#, r#"["A=1","B=2"]"#, "77"] {
        assert!(properties.contains(value), "{properties}");
    }

    project.write(&format!("{moved}/odd"), "#!/bin/sh\necho no libamdhip64 >&2; exit 127");
    let outcome = project.run(&format!("ctest --test-dir '{moved}' -L level_0"));
    assert!(outcome.code != Some(0) && outcome.stderr.contains("no libamdhip64"), "{outcome:?}");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_skips_travel_with_tests_of_hip_tests_catch2() {
    check("catch2", "Ninja");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_skips_travel_with_tests_of_the_newest_catch2() {
    check("catch2-newest", "Ninja Multi-Config");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_list_from_catch2s_own_discovery_may_have_any_brackets() {
    let project = suite(CASES);
    project.write(
        "CTestTestfile.cmake",
        "add_test(\"open [\" true)\nadd_test(\"Templated - int[2]\" true)\nadd_test(\"Templated - int[4]\" true)\n\
         set(all \"open [;Templated - int[2];Templated - int\u{2}4\u{3}\")\n\
         include(skips.cmake)\nrocm_gen_disable_tests(all \"\" \"\")\n",
    );
    project.ok("rocm-gen catch2 configs amd linux gfx942 cases.hh --ctest-skips skips.cmake");
    assert_eq!(project.ok("ROCM_GEN_GPU=gfx942 ctest -N").matches("(Disabled)").count(), 2);
}
