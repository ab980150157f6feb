//! The stub, coverage and strings modes.

use super::{XY, api, c_api, run_c};
use crate::support::{Project, STRICT, compilers, words};

const TENSOR_HEADER: &str = r#"#pragma once
#include "internal/hiptensor-export.h"
#include "internal/hiptensor-version.h"
#include <stddef.h>
typedef enum { HIPTENSOR_STATUS_SUCCESS = 0, HIPTENSOR_STATUS_NOT_SUPPORTED = 15 } hiptensorStatus_t;
extern "C" {
#if !defined(HIPTENSOR_EXPORT)
#define HIPTENSOR_EXPORT
#endif
//! Not hiptensorGhost();
HIPTENSOR_EXPORT hiptensorStatus_t
    hiptensorPlan(const int   modes[],
                  const size_t count);
HIPTENSOR_EXPORT hiptensorStatus_t hiptensorFlush();
HIPTENSOR_EXPORT const char* hiptensorGetErrorString(const hiptensorStatus_t error);
HIPTENSOR_EXPORT int hiptensorGetHiprtVersion();
HIPTENSOR_EXPORT size_t hiptensorGetVersion();
}
"#;

/// Runs `stub` with the script's own options, before the generated includes exist.
fn hiptensor(options: &str) -> Project {
    let project = Project::with(&[("hiptensor/hiptensor.h", TENSOR_HEADER)]);
    let generate = "rocm-gen-stub --header hiptensor/hiptensor.h --output";
    let outcome = project
        .run(&format!("{generate} stub.cpp --mode stub {options}; {generate} coverage.cpp"))
        .exits(0, &[]);
    assert_eq!(outcome.stderr, "");
    project.write("hiptensor/internal/hiptensor-export.h", "");
    let version = "#define HIPTENSOR_MAJOR_VERSION 2\n#define HIPTENSOR_MINOR_VERSION 3\n#define HIPTENSOR_PATCH_VERSION 4\n";
    project.write("hiptensor/internal/hiptensor-version.h", version);
    project
}

#[test]
fn only_status_functions_are_defined_by_default() {
    let project = hiptensor("");
    assert!(
        project
            .read("stub.cpp")
            .contains("hiptensorStatus_t hiptensorPlan(const int modes[], const size_t count)\n")
    );
    for compiler in compilers() {
        assert_eq!(
            project.ok(&format!("{compiler} {STRICT} -I. -c stub.cpp; nm -j stub.o")),
            "hiptensorFlush\nhiptensorPlan\n"
        );
    }
}

#[test]
fn a_header_in_the_style_of_hiptensor_gets_its_preset_under_any_name() {
    let project = hiptensor("");
    project.ok("cp hiptensor/hiptensor.h hiptensor/api.h; rocm-gen stub --header hiptensor/api.h --mode stub --all -o api.cpp");
    assert!(project.read("api.cpp").contains("#include <hiptensor/hiptensor.h>"));
    assert!(project.read("api.cpp").contains("return -1;"));
}

#[test]
fn a_large_stub_shares_its_bodies_and_is_the_same_library() {
    let functions: String =
        (0..60).map(|index| format!("xy_status xy_{index}(int a{index}, double);\n")).collect();
    let project = c_api(&functions);
    for output in ["stub.c", "stub.cpp", "alone.c --self-contained", "alone.cpp --self-contained"] {
        let file = words(output)[0];
        project.ok(&format!("rocm-gen stub --header inc/xy.h --mode stub -o {output}"));
        assert_eq!(project.read(file).matches("return").count(), 2, "{file}");
        assert_eq!(project.read(file).contains("#include"), file.starts_with("stub"));
        for flags in ["-O2", "-O2 -flto", "-U__ELF__"] {
            let printed = run_c(
                &project,
                r#"printf("%d %d", xy_0(1, 2), xy_59(3, 4));"#,
                &format!("{flags} {file}"),
            );
            assert_eq!(printed, "7 7");
        }
    }
}

#[test]
fn a_missing_function_fails_the_coverage_link_under_any_optimisation() {
    let project = hiptensor("--all --exclude 'GetVersion$'");
    project.write(
        "special.cpp",
        "#include <hiptensor/hiptensor.h>\nsize_t hiptensorGetVersion() { return 1; }\n",
    );
    for compiler in compilers() {
        for options in
            ["-O0", "-O2 -flto", "-O2 -ffunction-sections -fdata-sections -Wl,--gc-sections"]
        {
            let link = format!("{compiler} {STRICT} {options} -I. coverage.cpp stub.cpp");
            project.fails(&link, &["hiptensorGetVersion"]);
            project.ok(&format!("{link} special.cpp && ./a.out"));
        }
    }
}

#[test]
fn the_hiptensor_preset_needs_no_hand_written_file() {
    let project = hiptensor("--all");
    project.write(
        "main.cpp",
        r#"#include <cstdio>
        #include <hiptensor/hiptensor.h>
        int main() {
            std::printf("%s %s %d %zu", hiptensorGetErrorString(hiptensorFlush()),
                hiptensorGetErrorString(hiptensorStatus_t(7)), hiptensorGetHiprtVersion(), hiptensorGetVersion());
        }"#,
    );
    assert_eq!(
        project.build_and_run("main.cpp stub.cpp"),
        "HIPTENSOR_STATUS_NOT_SUPPORTED HIPTENSOR_STATUS_UNKNOWN -1 2003004"
    );
}

#[test]
fn all_gives_each_kind_of_function_a_safe_result() {
    let project = api(
        "typedef const char* text; struct pair { int a, b; };\nAPI text xyName(); API char* xyBuffer(); API void* xyPointer();\n\
         API pair xyPair(); API double xyVersion(); API void xyLog(const char*, ...); API const char* xyString(st);\n\
         API st xyDescribe(st status, const char** out); API void xyDie() __attribute__((noreturn));",
    );
    project.write(
        "main.cpp",
        r#"#include <cstdio>
        #include "xy.h"
        int main(int count, char**) {
            if(count > 1) xyDie();
            const char* described = nullptr;
            const st status = xyDescribe(ST_BAD, &described);
            xyLog("%d", 1);
            std::printf("[%s] %d %d %d %g %s %d %s", xyName(), !xyBuffer(), !xyPointer(), xyPair().b, xyVersion(),
                xyString(ST_UNSUPPORTED), status, described);
        }"#,
    );
    project.ok(&format!(
        "rocm-gen stub {XY} --mode stub --all --announce --returns 'xyVersion=1 + .5' -o stub.cpp"
    ));
    assert_eq!(project.build_and_run("main.cpp stub.cpp"), "[] 1 1 0 1.5 ST_UNSUPPORTED 0 ST_BAD");
    assert_eq!(
        project.run("./program").stderr,
        "xy: xyDescribe was called, but this library is only a stub\n"
    );
    assert_eq!(project.ok("./program die || echo $?"), "134\n");
}

#[test]
fn strings_name_each_value_once_in_c_and_cxx() {
    let header = "#define BIT(n) (1 << (n))\n#define NODISCARD\n\
                  typedef enum NODISCARD status { OK, OOM = 2, ALLOC = OOM, NEXT, BIG = BIT(4) | 1, SIZED = sizeof(int) * 8 } status_t;\n\
                  enum colour { RED = -1, GREEN, };\n";
    let main = "#include <stdio.h>\n#include \"names.h\"\n#include \"names.h\"\nint main(void) {\n\
                printf(\"%s %s %s %s %s %s\", status_t_to_name(ALLOC), status_t_to_name(NEXT), status_t_to_name((status_t)17),\n\
                status_t_to_name(SIZED), status_t_to_name((status_t)1), colour_to_name(GREEN)); return 0; }\n";
    let project = Project::with(&[("e.h", header), ("main.c", main)]);
    let strings = "rocm-gen stub --header e.h --prefix e --mode strings -o names.h";
    project.ok(&format!("{strings} --enum status_t --enum colour"));
    let expected = "OOM NEXT BIG SIZED unknown GREEN";
    assert_eq!(project.build_and_run("-x c++ main.c"), expected);
    assert_eq!(project.ok(&format!("cc -std=c99 -pedantic {STRICT} main.c && ./a.out")), expected);
    assert!(!project.read("names.h").contains("ALLOC"));
    project.fails(&format!("{strings} --enum color"), &["did you mean `colour`"]);
}
