//! One build of a real Catch2 program, under `ctest` on several machines.

use super::suite;
use crate::support::{Project, dependency};

const CASES: &str = "
Everywhere: {level: 0, tags: [smoke]}
NotOn90a: {level: 0, disabled: gfx90a}
Templated: {level: 0, disabled: gfx942}
OnlyOn942: {level: 0, only: gfx942}
NotOnWsl: {level: 0, disabled: amd_wsl}
NotOnLinux: {level: 0, disabled: amd_linux}
NotWithXnack: {level: 0, disabled: 'gfx90a:xnack+'}
NotOn1151: {level: 0, disabled: gfx1151}
";

const SOURCE: &str = r#"
#include <catch2/catch_template_test_macros.hpp>
#include "cases.hh"
#define TAGS_OF(name, tags) tags
#define TAGS(...) TAGS_OF(__VA_ARGS__)
#define HIP_TEST_CASE(name) TEST_CASE(#name, TAGS(name)) { SUCCEED(); }
HIP_TEST_CASE(Everywhere) HIP_TEST_CASE(NotOn90a) HIP_TEST_CASE(OnlyOn942) HIP_TEST_CASE(NotOnWsl)
HIP_TEST_CASE(NotOnLinux) HIP_TEST_CASE(NotWithXnack) HIP_TEST_CASE(NotOn1151)
TEMPLATE_TEST_CASE("Templated", TAGS(Templated), int[2]) { SUCCEED(); }
"#;

const PROJECT: &str = r#"
cmake_minimum_required(VERSION 3.20)
project(tests CXX)
find_package(RocmGen REQUIRED)
find_package(Catch2 REQUIRED)
enable_testing()
rocm_gen_catch2(config CONFIGS configs PLATFORM amd OS linux ARCH ${GPU_TARGETS} HEADER cases.hh ${MORE})
add_executable(tests tests.cpp)
target_link_libraries(tests PRIVATE config Catch2::Catch2WithMain)
rocm_gen_catch2_tests(tests CONFIG config TEST_PREFIX "hip ")
rocm_gen_catch2_check(audit CONFIGS configs SOURCES more WARN_MISSING)
"#;

fn project() -> Project {
    let project = suite(CASES);
    project.write("tests.cpp", SOURCE);
    project.write("more/a.cc", "HIP_TEST_CASE(Missing)");
    project.write("CMakeLists.txt", PROJECT);
    project.ok("rocm-gen cmake --output package");
    project
}

fn configure(options: &str) -> String {
    configure_with("catch2", options)
}

pub(super) fn configure_with(catch2: &str, options: &str) -> String {
    // This build of Catch2 needs the C++ library that it came with.
    let catch2 = format!(
        "-DCMAKE_PREFIX_PATH={0} -DCMAKE_EXE_LINKER_FLAGS=-L{0}/lib -DCMAKE_BUILD_RPATH={0}/lib",
        dependency(catch2)
    );
    format!("cmake -Werror=dev -G Ninja -B build -DRocmGen_DIR=$PWD/package {catch2} {options}")
}

/// The cases that `ctest` does not run, with `setup` before it.
#[track_caller]
fn skipped(project: &Project, setup: &str) -> String {
    let log = project.ok(&format!("unset WSL_DISTRO_NAME ROCM_GEN_GPU; cd build; {setup} ctest"));
    let mut names = Vec::new();
    for line in log.lines().filter(|line| line.ends_with("(Disabled)")) {
        names.extend(line.split_once("hip").and_then(|(_, name)| name.split_whitespace().next()));
    }
    names.sort_unstable();
    names.join(" ")
}

#[test]
#[ignore = "needs cargo xtask test"]
fn one_build_runs_the_right_tests_on_each_machine() {
    let project = project();
    project.ok(&configure(
        "'-DGPU_TARGETS=gfx90a:xnack+;gfx90a:xnack-;gfx942;gfx11-generic' '-DMORE=FORMAT;tagged'",
    ));
    assert!(project.ok("cmake --build build").contains("`Missing` has no entry"));
    project.ok("rm -r configs package");
    project.write("tools/amdgpu-arch", "#!/bin/sh\necho gfx942; echo sm_86");
    project.write(
        "my rocm/bin/offload-arch",
        "#!/bin/sh\necho gfx942; [ \"$1\" != -a ] || echo gfx1151",
    );
    project.ok("chmod +x tools/* my*/bin/*");

    let any = "NotOn1151 NotOn90a NotOnLinux NotWithXnack OnlyOn942 Templated";
    let machines = [
        ("ROCM_GEN_GPU=gfx942", "NotOnLinux Templated"),
        ("ROCM_GEN_GPU=gfx90a", "NotOn90a NotOnLinux NotWithXnack OnlyOn942"),
        ("ROCM_GEN_GPU=gfx90a:xnack-:sramecc+", "NotOn90a NotOnLinux OnlyOn942"),
        ("ROCM_GEN_GPU=gfx1100", "NotOnLinux OnlyOn942"),
        ("ROCM_GEN_GPU=gfx942,GFX1151", "NotOn1151 NotOnLinux OnlyOn942 Templated"),
        ("ROCM_GEN_GPU='gfx1036 gfx942'", "NotOnLinux Templated"),
        ("ROCM_GEN_GPU=gfx1036", "NotOnLinux OnlyOn942"),
        ("ROCM_GEN_GPU=gfx942 WSL_DISTRO_NAME=Debian", "NotOnLinux NotOnWsl Templated"),
        ("ROCM_GEN_GPU=gfx942 HIP_TESTS_RUN_DISABLED=1", ""),
        ("ROCM_GEN_GPU=gfx942 HIP_TESTS_RUN_DISABLED=0", "NotOnLinux Templated"),
        ("ROCM_PATH=\"$PWD/../my rocm\"", "NotOn1151 NotOnLinux OnlyOn942 Templated"),
        ("PATH=$PWD/../tools:$PATH", "NotOnLinux Templated"),
        ("ROCM_GEN_GPU=gfx1460", any),
        ("ROCM_GEN_GPU=none", any),
    ];
    for (machine, expected) in machines {
        assert_eq!(skipped(&project, machine), expected, "{machine}");
    }
    for slip in ["gfx924", "gfx942:xnak+", "gfx942:xnack-:xnack+", "mi300"] {
        project.warns(&format!("cd build; ROCM_GEN_GPU=gfx942,{slip} ctest -N"), &[slip]);
    }
    assert!(project.ok("cd build; ctest -N -L smoke").contains("Total Tests: 1\n"));
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_classic_configuration_is_refused_and_no_architecture_is_needed() {
    let project = project();
    project.fails(&configure(""), &["has the classic format"]);
    project.ok(&configure("'-DMORE=CATEGORIES;configs/test_categories.yaml'"));
    project.ok("cmake --build build --target config_generate");
    assert!(project.read("build/rocm-gen/config/all/cases.hh").contains("[quick]"));
}
