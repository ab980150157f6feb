//! Preprocessing and presets.

use super::{XY, api, c_api, listed};
use crate::support::{Project, compilers, json, words};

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
fn includes_are_searched_as_a_compiler_would() {
    let project = api(
        "#include <stdio.h>\n#include <vector>\n#include <part.h>\n#include \"sub/../first/part.h\"\n\
                       #define NAME <named.h>\n#if __has_include(NAME) && !__has_include(<absent.h>)\n#include NAME\n#endif",
    );
    project.write("first/part.h", "#pragma once\nAPI st xyFirst();\n#include_next <part.h>\n#ifdef SEEN\n#error twice\n#endif\n#define SEEN");
    project.write("second/part.h", "API st xySecond();");
    project.write("second/named.h", "API st xyNamed();");
    project.ok("mkdir sub");
    assert_eq!(
        words(&project.ok(&format!("rocm-gen stub list {XY} -Ifirst -I second"))),
        ["xyFirst", "xyNamed", "xySecond"]
    );
}

#[test]
fn a_missing_include_is_a_warning_if_it_may_hold_api() {
    let project = api(
        "#include \"xy-export.h\"\n#include <rocjpeg/rocjpeg.h>\n#include \"xy_more.h\"\nAPI st xyA();",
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
}

#[test]
fn a_wrong_description_is_an_error_and_not_a_stub_that_succeeds() {
    let project = api("API st xyA();");
    let stub = "rocm-gen stub --header xy.h --prefix xy --mode stub -o out.cpp";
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
fn the_json_list_has_signatures_and_places() {
    let listed = json(
        &api("API const char* xyA(int n = 1, char*, ...);")
            .ok(&format!("rocm-gen stub list {XY} --json")),
    );
    let expected = serde_json::json!({
        "name": "xyA", "return_type": "const char*", "parameters": ["int n", "char*"], "variadic": true,
        "returns_status": false, "linkage": "C", "file": "xy.h", "line": 5, "kind": "function",
        "symbols": ["xyA"], "does": "returns an empty string", "why": "its result is no status",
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

#[test]
fn the_macros_and_types_of_the_c_library_are_seen() {
    let project = c_api(
        r"
        #include <signal.h>
        #include <sys/stat.h>
        #include <unistd.h>
        #if defined SIGUSR1 && _POSIX_VERSION >= 200112L
        xy_status xy_posix(struct stat status, pid_t process);
        #endif
        ",
    );
    assert_eq!(listed(&project, ""), ["xy_posix"]);
}

#[test]
fn without_a_c_library_the_standard_types_are_still_known() {
    let project = c_api(
        r"
        #include <inttypes.h>
        #include <stdio.h>
        #if INT64_MAX > INT_MAX
        xy_status xy_write(FILE* file, uint64_t offset, size_t size);
        #endif
        ",
    );
    project.write("flags", "-nostdinc");
    assert_eq!(listed(&project, "--flags-file flags"), ["xy_write"]);
    assert_eq!(listed(&project, "--target x86_64-pc-windows-msvc"), ["xy_write"]);
}

#[test]
fn a_header_may_take_the_standard_ones_for_granted() {
    let project = c_api("xy_status xy_write(FILE* file, size_t size, uint8_t byte);");
    assert_eq!(listed(&project, ""), ["xy_write"]);
    project.ok("rocm-gen stub --header inc/xy.h --mode stub -o stub.c; cc -Iinc -c stub.c");
}

#[test]
fn own_headers_may_have_the_names_of_standard_ones() {
    let project = c_api("#include <memory.h>\n#include <net/link.h>\nint xy_top(void);");
    project.write("inc/memory.h", "int xy_memory(void);");
    project.write("inc/net/link.h", "int xy_net(void);");
    assert_eq!(listed(&project, "-Iinc"), ["xy_memory", "xy_net", "xy_top"]);
}

#[test]
fn folders_are_searched_in_the_order_of_gcc() {
    let project = c_api("#include <pick.h>\n#include \"quoted.h\"");
    for folder in ["quote", "plain", "system", "after"] {
        project.write(&format!("{folder}/pick.h"), format!("int xy_angle_{folder}(void);"));
        project.write(&format!("{folder}/quoted.h"), format!("int xy_quoted_{folder}(void);"));
    }
    let found = |flags: &str| listed(&project, &format!("--prefix xy_ {flags}"));
    assert_eq!(
        found("-idirafter after -isystem system -Iplain -iquote quote"),
        ["xy_angle_plain", "xy_quoted_quote"]
    );
    assert_eq!(found("-idirafter after -isystem system"), ["xy_angle_system", "xy_quoted_system"]);
    // A folder that is also a system folder keeps that later place.
    assert_eq!(found("-Isystem -Iplain -isystem system"), ["xy_angle_plain", "xy_quoted_plain"]);
}

#[test]
fn flags_that_define_macros_are_honoured() {
    let project = c_api(
        r"
        #ifdef XY_FORCED
        int xy_forced(void);
        #endif
        #ifdef __OPTIMIZE__
        int xy_fast(void);
        #endif
        #if __cplusplus >= 202002L
        int xy_new(void);
        #endif
        int xy_always(void);
        ",
    );
    project.write("forced.h", "#define XY_FORCED");
    project.write("flags", "-include\nforced.h\n-O2\n-std=c++20\n");
    let all = ["xy_always", "xy_fast", "xy_forced", "xy_new"];
    assert_eq!(listed(&project, "--flags-file flags"), all);
    assert_eq!(listed(&project, "-include forced.h -O2 -std=c++20"), all);
    assert_eq!(listed(&project, "-O0"), ["xy_always"]);
    project.fails("rocm-gen stub list --header inc/xy.h -include absent.h", &["absent.h"]);
}

#[test]
fn a_compiler_that_is_named_gives_its_own_macros() {
    let project = c_api(
        r"
        #include <stdio.h>
        #ifdef __clang__
        int xy_clang(FILE*);
        #endif
        #ifdef __AVX2__
        int xy_avx2(void);
        #endif
        ",
    );
    project.write("flags", "-mavx2");
    for compiler in compilers() {
        let is_clang = project.ok(&format!("{compiler} --version")).contains("clang");
        let expected = if is_clang { &["xy_avx2", "xy_clang"][..] } else { &["xy_avx2"] };
        assert_eq!(
            listed(&project, &format!("--compiler {compiler} --flags-file flags")),
            expected
        );
    }
    project.fails(
        "rocm-gen stub list --header inc/xy.h --compiler absent-cc",
        &["cannot ask `absent-cc`"],
    );
}

#[test]
fn a_header_that_is_reached_by_two_paths_is_read_once() {
    let project = c_api("#include \"part.h\"\n#include \"../inc/part.h\"");
    project.write(
        "inc/part.h",
        "#pragma once\n#ifdef SEEN\n#error twice\n#endif\n#define SEEN\nint xy_part(void);",
    );
    assert_eq!(listed(&project, "--header ./inc/part.h"), ["xy_part"]);
}

#[test]
fn leaving_out_a_declaration_that_lacks_its_semicolon_keeps_the_next() {
    let project = c_api(
        "API int xy_a(void)\nAPI int xy_b(void);\nAPI int xy_c(void)\ntypedef int xy_t;\n\
         API xy_t xy_d(void); static odd words int xy_e(void);",
    );
    project.fails("rocm-gen stub list --header inc/xy.h", &["is a `;` missing?"]);
    for selection in ["--prefix xy_", "--export-macro API"] {
        let list = format!("rocm-gen stub list --header inc/xy.h {selection} --exclude 'xy_[ac]'");
        assert_eq!(words(&project.ok(&list)), ["xy_b", "xy_d"]);
    }
}
