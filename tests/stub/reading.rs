//! Preprocessing and presets.

use super::{XY, api};
use crate::support::{Project, json, words};

#[test]
fn defines_and_undefines_apply_in_order() {
    let project = api(
        "#if LEVEL == 2\nAPI st xyTwo();\n#endif\n#ifndef __cplusplus\nAPI st xyC();\n#endif\nAPI st xyA();",
    );
    let list = |options: &str| project.ok(&format!("rocm-gen stub list {XY} {options}"));
    assert_eq!(words(&list("-ULEVEL -DLEVEL=2")), ["xyA", "xyTwo"]);
    assert_eq!(words(&list("-D LEVEL=2 -U LEVEL -U__cplusplus")), ["xyA", "xyC"]);
}

#[test]
fn includes_are_searched_as_a_compiler_would_but_standard_ones_are_not_entered() {
    let project = api(
        "#include <stdio.h>\n#include <vector>\n#include <part.h>\n#include \"sub/../first/part.h\"\n\
                       #define NAME <named.h>\n#if __has_include(NAME) && !__has_include(<absent.h>)\n#include NAME\n#endif",
    );
    project.write("first/part.h", "#pragma once\nAPI st xyFirst();\n#include_next <part.h>\n#ifdef SEEN\n#error twice\n#endif\n#define SEEN");
    project.write("second/part.h", "API st xySecond();");
    project.write("second/named.h", "API st xyNamed();");
    project.ok("mkdir sub; echo '#error entered' | tee first/stdio.h > first/vector");
    assert_eq!(
        words(&project.ok(&format!("rocm-gen stub list {XY} -Ifirst -I second"))),
        ["xyFirst", "xyNamed", "xySecond"]
    );
}

#[test]
fn a_missing_include_is_a_warning_if_it_may_hold_api() {
    let project = api(
        "#include \"xy-export.h\"\n#include <hip/hip_runtime.h>\n#include \"xy_more.h\"\nAPI st xyA();",
    );
    let stderr =
        project.warns(&format!("rocm-gen stub list {XY}"), &["xy.h:7:", "xy_more.h", "-I"]).stderr;
    assert_eq!(stderr.matches("warning").count(), 1);
}

#[test]
fn faults_in_directives_name_their_line() {
    for (text, cause) in [
        ("#error pick a platform", "pick a platform"),
        ("#if 1 +\n#endif", "incomplete"),
        ("#if 1 / 0\n#endif", "division by zero"),
        ("#ifdef X", "no `#endif`"),
        ("#endif", "no `#if`"),
        ("/* open", "never closed"),
        ("#inclde <a.h>", "unknown directive"),
        ("struct open {{", "never closed"),
    ] {
        api(text).fails(&format!("rocm-gen stub list {XY}"), &["xy.h:5:", cause]);
    }
}

#[test]
fn preprocessed_input_is_accepted() {
    let project = api("#include <stdint.h>\nAPI st xyA(uint32_t n);\nAPI st xyB();");
    project.write("all.cpp", "#include <iostream>\n#include <map>\n#include \"xy.h\"\n");
    let listed = project.ok(
        "c++ -E all.cpp > all.i; rocm-gen stub list --header all.i --export-macro API --prefix xy",
    );
    assert_eq!(words(&listed), ["xyA", "xyB"]);
}

#[test]
fn the_file_name_or_api_picks_a_preset_and_flags_override_it() {
    let header = "typedef enum { rocfft_status_success, rocfft_status_failure, other } rocfft_status;\n\
                  extern \"C\" ROCFFT_EXPORT rocfft_status rocfft_setup();";
    let project = Project::with(&[("rocfft.h", header), ("inc/lib/renamed.h", header)]);
    let stub = |options: &str| project.ok(&format!("rocm-gen stub --mode stub -o - {options}"));
    for text in [stub("--header rocfft.h"), stub("--header inc/lib/renamed.h --api rocfft")] {
        assert!(
            text.contains("#include <rocfft/rocfft.h>")
                && text.contains("return rocfft_status_failure;"),
            "{text}"
        );
    }
    let text = stub("--header rocfft.h --return-value other --include '<my/fft.h>'");
    assert!(text.contains("#include <my/fft.h>") && text.contains("return other;"), "{text}");
    assert!(
        stub("--header inc/lib/renamed.h --prefix rocfft_ --all -I inc")
            .contains("#include \"lib/renamed.h\"")
    );
    project
        .run("rocm-gen stub list --header rocfft.h --api rocft")
        .exits(2, &["did you mean `rocfft`"]);
    project.fails("rocm-gen stub list --header inc/lib/renamed.h", &["HIPTENSOR_EXPORT", "--api"]);
}

#[test]
fn a_wrong_description_is_an_error_and_not_a_stub_that_succeeds() {
    let project = api("API st xyA();");
    let stub = "rocm-gen stub --header xy.h --prefix xy --mode stub -o out.cpp";
    project.fails(stub, &["--status-type"]);
    project.fails(
        &format!("{stub} --all --status-type sst --return-value ST_BAD"),
        &["did you mean `st`"],
    );
    project.fails(
        &format!("{stub} --status-type st --return-value ST_BADD"),
        &["did you mean `ST_BAD`"],
    );
    project.fails(
        &format!("{stub} --status-type st --return-value ST_BAD --returns xyB=1"),
        &["`xyB`"],
    );
}

#[test]
fn a_plain_c_header_gets_c_symbols_with_extern_c() {
    let project = Project::with(&[("c.h", "int c_open(const char* name);\n")]);
    let stub = "rocm-gen stub --header c.h --prefix c_ --status-type int --return-value -1 --mode stub -qo stub.cpp";
    project.warns(stub, &["--extern-c"]);
    assert_eq!(
        project.ok(&format!("{stub} --extern-c; c++ -c stub.cpp; nm -j stub.o")),
        "c_open\n"
    );
}

#[test]
fn the_json_list_has_signatures_and_places() {
    let listed = json(
        &api("API const char* xyA(int n = 1, char*, ...);")
            .ok(&format!("rocm-gen stub list {XY} --json")),
    );
    let expected = serde_json::json!({
        "name": "xyA", "return_type": "const char*", "parameters": ["int n", "char*"], "variadic": true,
        "returns_status": false, "linkage": "C", "file": "xy.h", "line": 5,
    });
    assert_eq!(listed, [expected]);
}

#[test]
fn a_header_preprocessed_as_c_gives_c_functions() {
    let header =
        "#include <stdbool.h>\n#ifdef __cplusplus\nextern \"C\"\n#endif\nint c_set(bool on);\n";
    let project = Project::with(&[("c.h", header)]);
    let options =
        "--prefix c_ --status-type int --return-value 1 --include c.h --mode loader --library x";
    assert!(project.ok(&format!("cc -E c.h > c.i; rocm-gen stub --header c.i {options} -qo l.cpp; c++ -c l.cpp; nm -j l.o")).contains("c_set\n"));
}

#[test]
fn a_flags_file_gives_folders_and_macros() {
    let project = api("#include <more.h>\n#if A && !defined(B) && C\nAPI st xyA();\n#endif");
    project.write("build/inc/more.h", "API st xyMore();");
    project.write("build/flags", "-O2\n-DA\n-D\nB\n-UB\n-isystem\ninc\n");
    assert_eq!(
        words(&project.ok(&format!("rocm-gen stub list {XY} --flags-file build/flags -DC"))),
        ["xyA", "xyMore"]
    );
}
