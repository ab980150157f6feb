//! `rocm-gen opencl`.

use crate::support::{Project, STRICT, dependency, json};

const CORE: &str = "#define CL_SUCCESS 0
#define CL_DEVICE_NOT_FOUND (-1)
#define CL_OUT_OF_RESOURCES ((cl_int)-0x5L) /* a cast */
#ifdef CL_VERSION_9_9
#  define CL_BUILD_PROGRAM_FAILURE \\
    (BASE - 1)
#endif
#define CL_INVALID_VALUE CODE(30)
#define CODE(n) (-(n))
#define CL_BASE_VALUE 10
#define BASE -CL_BASE_VALUE
#define CL_INVALID_DEVICE 0xFFFFFFDF
#define CL_BUILD_ERROR -2
#define CL_DBL_MIN_EXP -1021
#define CL_PARTITION_BY_NAMES_LIST_END_INTEL -1
#define CL_SOME_FLAG_INTEL (0xaa << 24)
#define CL_CYCLE CL_CYCLE
// #define CL_COMMENTED -90
#if 0
#define CL_SWITCHED_OFF -91
#endif
#define CL_DEVICE_TYPE 0x1000
#define CL_DEVICE_TYPE_DEFAULT (1 << 0)
#define CL_DEVICE_TYPE_CPU (1 << 1)
#define CL_DEVICE_TYPE_GPU (1u << 2)
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF
";

fn headers() -> Project {
    Project::with(&[
        ("include/CL/cl.h", CORE),
        (
            "include/CL/a_intel.h",
            "#define CL_INVALID_DX9_DEVICE_INTEL -1010\n#define CL_INVALID_OBJECT_AMD 0x403A\n",
        ),
        ("include/CL/b_khr.h", "#define CL_INVALID_DX9_MEDIA_ADAPTER_KHR -1010\n"),
        ("include/CL/cl.h.orig", "#define CL_STALE -92\n"),
    ])
}

fn codes(project: &Project, arguments: &str) -> Vec<(i64, String)> {
    let found = json(&project.ok(&format!("rocm-gen opencl lookup --json {arguments}")));
    found
        .iter()
        .map(|code| (code["value"].as_i64().unwrap(), code["name"].as_str().unwrap().to_owned()))
        .collect()
}

#[test]
fn exactly_the_error_codes_are_found_in_any_spelling() {
    let values: Vec<_> =
        codes(&headers(), "cl_ --headers include").into_iter().map(|(value, _)| value).collect();
    assert_eq!(values, [0, -1, -5, -11, -30, -33, -1010, 0x403A]);
    Project::with(&[("CL/empty.h", "#define CL_TRUE 1\n")])
        .fails("rocm-gen opencl CL", &["no OpenCL error code"]);
    Project::new().fails("rocm-gen opencl absent", &["absent"]);
}

const PROGRAM: &str = r#"#include "clext.h"
#include "clext.h"
const char* from_other_unit(void);
static int calls = 0;
static int failing(int a, int b) { ++calls; return a + b; }
int main(void) {
    char text[128];
    const uint64_t types[] = {2, 3, 0x46, 0xFFFFFFFF, 0};
    size_t index;
    printf("%s %s %s\n", clGetErrorString(-11), clGetErrorString(-9999), from_other_unit());
    printf("%s %s\n", clDeviceTypeGetString(4), clDeviceTypeGetString(3));
    puts(clFormatError(-9999, text, sizeof text));
    for(index = 0; index < 5; ++index) puts(clFormatDeviceType(types[index], text, sizeof text));
    puts(clFormatDeviceType(7, text, (size_t)(calls + 6)));
    return clCheckError(0) + clCheckError(-5) + CL_LOG_IF_ERROR(failing(-10, -1)) + CL_LOG_IF_ERROR(0) != -16 || calls != 1;
}
"#;

fn check_program(project: &Project, compile: &str) {
    project.write("main.c", PROGRAM);
    project.write("other.c", "#include \"clext.h\"\nconst char* from_other_unit(void) { return clGetErrorString(-1010); }\n");
    let outcome = project
        .run(&format!("{compile} -O2 -pedantic {STRICT} main.c other.c && ./a.out"))
        .exits(0, &[]);
    let expected = "CL_BUILD_PROGRAM_FAILURE CL_UNKNOWN_ERROR CL_INVALID_DX9_MEDIA_ADAPTER_KHR\nCL_DEVICE_TYPE_GPU CL_DEVICE_TYPE_UNKNOWN\n\
                    CL_UNKNOWN_ERROR (-9999)\nCPU\nCPU | DEFAULT\nCPU | GPU | 0x40\nALL\n0x0\nCPU |\n";
    assert_eq!(outcome.stdout, expected);
    let report = "main.c:15: failing(-10, -1) failed with CL_BUILD_PROGRAM_FAILURE: The program did not build";
    assert!(
        outcome.stderr.contains("CL_OUT_OF_RESOURCES\n") && outcome.stderr.contains(report),
        "{}",
        outcome.stderr
    );
}

#[test]
fn the_header_works_from_two_units() {
    let project = headers();
    project.ok("rocm-gen-opencl include/CL");
    check_program(&project, "cc -std=c99");
}

#[test]
fn a_prefix_renames_everything() {
    let project = headers();
    project.write("main.cpp", "#include \"clext.h\"\n#include \"my.h\"\nint main() { puts(myGetErrorString(-1)); return MY_LOG_IF_ERROR(0); }");
    project.ok(
        "rocm-gen opencl include; rocm-gen opencl include --prefix my --output my.h --self-test",
    );
    assert_eq!(project.build_and_run("main.cpp"), "CL_DEVICE_NOT_FOUND\n");
    project.run("rocm-gen opencl include --prefix 'a b'").exits(2, &["identifier"]);
}

#[test]
fn the_self_test_checks_the_answers_and_generation_needs_no_compiler() {
    let project = headers();
    project.write("wrong.h", "#include <stdio.h>\n#define puts(name) puts(\"WRONG\")\n");
    project.fails(
        "CC=\"cc -include $PWD/wrong.h\" rocm-gen opencl include --self-test",
        &["gave `WRONG`, not `CL_SUCCESS`"],
    );
    project.fails("CC=absent rocm-gen opencl include --self-test", &["cannot run absent", "$CC"]);
    assert!(!project.has("clext.h"));
    project.ok("CC=absent rocm-gen opencl include");
}

#[test]
fn lookup_takes_numbers_and_names() {
    let project = headers();
    for query in [
        "-11",
        "0xFFFFFFF5",
        "0xfffffffffffffff5",
        "4294967285",
        "cl_build_program_failure",
        "Build_Prog",
    ] {
        assert_eq!(
            codes(&project, &format!("{query} --headers include")),
            [(-11, "CL_BUILD_PROGRAM_FAILURE".to_owned())]
        );
    }
    let text = project.ok("ROCM_PATH=$PWD rocm-gen opencl lookup dx9_device");
    assert!(text.starts_with("-1010 CL_INVALID_DX9_MEDIA_ADAPTER_KHR (b_khr.h)\n    also named CL_INVALID_DX9_DEVICE_INTEL\n    The DirectX"));
    assert!(
        project
            .fails("rocm-gen opencl lookup 11 -5 --headers include", &["did you mean -11"])
            .stdout
            .contains("CL_OUT_OF_RESOURCES")
    );
}

#[test]
#[ignore = "needs cargo xtask test"]
fn khronos_codes_have_the_compilers_values_and_descriptions() {
    let (project, include) = (Project::new(), dependency("opencl-headers/include"));
    let codes =
        json(&project.ok(&format!("rocm-gen opencl lookup cl_ --json --headers {include}")));
    assert_eq!(codes.len(), 100);
    let mut assertions = String::new();
    for code in &codes {
        let name = code["name"].as_str().unwrap();
        assert_eq!(
            code["description"].is_string(),
            code["header"] == "cl.h" || name.ends_with("_KHR"),
            "{name}"
        );
        for name in code["aliases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|alias| alias.as_str().unwrap())
            .chain([name])
        {
            assertions += &format!("_Static_assert({name} == {}, \"\");\n", code["value"]);
        }
    }
    project.write("assertions.c", assertions);
    // The Direct3D and VA headers cannot be included here, so the compiler gets the definitions
    // alone.
    project.ok(&format!("cat {include}/CL/*.h | grep '^#define CL_.*[^\\\\]$' | cat - assertions.c | cc -w -fsyntax-only -x c -"));
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_header_is_warning_free_in_every_language_alone_and_after_opencl_h() {
    let (project, include) = (Project::new(), dependency("opencl-headers/include"));
    project.ok(&format!("rocm-gen opencl {include}/CL"));
    for compiler in [
        "gcc -std=c99",
        "gcc -std=c11",
        "g++ -x c++ -std=c++17",
        "clang -std=c99",
        "clang -std=c11",
        "clang++ -x c++ -std=c++17",
    ] {
        check_program(&project, compiler);
        check_program(
            &project,
            &format!(
                "{compiler} -isystem {include} -DCL_TARGET_OPENCL_VERSION=300 -include CL/opencl.h"
            ),
        );
    }
}

#[test]
fn a_programs_own_check_macro_is_left_to_it_and_an_unknown_code_keeps_its_number() {
    let project = headers();
    project.fixture(
        "main.c",
        r#"
        #include "clext.h"
        #ifndef CL_CHECK
        #define CL_CHECK(code) if(clCheckError(code) != 0) return 3
        #endif
        int main(void) { CL_CHECK(-9999); return 0; }
        "#,
    );
    project.run("rocm-gen opencl include; cc main.c; ./a.out").exits(3, &["(-9999)"]);
}

#[test]
fn the_header_is_clean_under_the_strictest_warnings_of_cxx() {
    let project = headers();
    project.write("main.cpp", "#include \"clext.h\"\nint main() { return CL_LOG_IF_ERROR(0); }");
    project.ok("rocm-gen opencl include");
    project.build_and_run(
        "-Wold-style-cast -Wzero-as-null-pointer-constant -Wconversion -Wshadow main.cpp",
    );
}

#[test]
fn lookup_takes_what_logs_and_people_say() {
    let project = headers();
    for query in ["fffffff5", "-0xb", "'build program failure'", "'failure build'"] {
        let answer = project.ok(&format!("rocm-gen opencl lookup {query} --headers include"));
        assert!(answer.starts_with("-11 CL_BUILD_PROGRAM_FAILURE"), "{query}: {answer}");
    }
}
