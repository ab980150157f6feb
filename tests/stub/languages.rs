//! The symbols that C and C++ callers ask for.

use super::{c_api, listed, run_c};
use crate::support::{Project, STRICT, compilers, words};

const STUB: &str = "rocm-gen stub --header inc/xy.h --mode stub --all";

/// A header that never says `extern "C"`.
fn plain_c(declarations: &str) -> Project {
    let status = "typedef enum { XY_OK, XY_NOT_SUPPORTED = 7 } xy_status;";
    Project::with(&[("inc/xy.h", &format!("{status}\n{}", unindent::unindent(declarations)))])
}

/// The symbols of the stub in `source`, which each compiler must accept.
#[track_caller]
fn defined(project: &Project, source: &str) -> Vec<String> {
    project.ok(&format!("{STUB} -o {source}"));
    let language = if source.ends_with(".c") { "-x c" } else { "" };
    let mut lists = Vec::new();
    for compiler in compilers() {
        lists.push(project.ok(&format!("{compiler} {STRICT} -Iinc {language} -c {source} -o stub.o; nm -gj --defined-only stub.o | LC_ALL=C sort")));
    }
    assert!(lists.iter().all(|list| *list == lists[0]), "{lists:?}");
    words(&lists[0]).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_plain_c_header_gives_c_symbols_in_either_language() {
    let project = plain_c("xy_status xy_open(const char* name);\nextern const int xy_limit;");
    assert_eq!(defined(&project, "stub.c"), ["xy_limit", "xy_open"]);
    assert_eq!(defined(&project, "stub.cpp"), ["xy_limit", "xy_open"]);
}

#[test]
fn syntax_that_only_c_has_is_read() {
    for declaration in [
        "xy_status xy_a(char* restrict text, char* restrict* end);",
        "xy_status xy_a(_Bool flag);",
        "xy_status xy_a(int n, int rows[*][*]);",
        "xy_status xy_a(int n, const int values[static n], int rows[n][n]);",
        "xy_status xy_a(int class, int new, void (*delete)(void* this));",
        "struct xy_list { struct xy_list* new; int private, template; };\nxy_status xy_a(struct xy_list list);",
        "typedef enum { false, true } bool;\nxy_status xy_a(bool flag);",
        "_Static_assert(1, \"\");\n_Noreturn void xy_a(_Atomic(int)* counter);",
        "xy_status xy_a(struct xy_first_named_here* handle);",
    ] {
        for project in [plain_c(declaration), c_api(declaration)] {
            assert_eq!(listed(&project, ""), ["xy_a"], "{declaration}");
            assert_eq!(defined(&project, "stub.c"), ["xy_a"], "{declaration}");
            assert_eq!(defined(&project, "stub.cpp"), ["xy_a"], "{declaration}");
        }
    }
}

#[test]
fn a_header_for_c_alone_that_cxx_would_need_asks_for_a_c_output() {
    let project = plain_c(
        "struct __attribute__((packed)) xy_pair { char new; int b; };\nstruct xy_pair xy_a(void);",
    );
    project
        .fails(&format!("{STUB} -o stub.cpp"), &["xy.h:2:", "not valid C++", "name the output .c"]);
    assert_eq!(defined(&project, "stub.c"), ["xy_a"]);
}

#[test]
fn a_header_that_only_seems_to_be_for_cxx_asks_for_its_missing_include() {
    let project = c_api(
        "#include <base.h>\n#if !defined(__cplusplus) && !defined(HAS_BOOL)\n#error no bool\n#endif\n\
         xy_status xy_a(base_size size);",
    );
    project.write("other/base.h", "#define HAS_BOOL\ntypedef long base_size;");
    project.fails(&format!("{STUB} -o stub.c"), &["first add the folder of `base.h` with -I"]);
    project.ok(&format!("{STUB} -o stub.c -I other; cc -c -I inc -I other stub.c"));
}

#[test]
fn a_header_for_cxx_alone_keeps_its_symbols_in_either_language() {
    let project = plain_c("xy_status xy_a(int n = 0);");
    assert_eq!(defined(&project, "stub.cpp"), ["_Z4xy_ai"]);
    assert_eq!(defined(&project, "stub.c"), ["_Z4xy_ai"]);
    assert_eq!(
        project.ok(&format!("{STUB} --extern-c -qo stub.cpp; c++ -Iinc -c stub.cpp; nm -j stub.o")),
        "xy_a\n"
    );
    project.append(
        "inc/xy.h",
        "\nstruct xy_guard { int n; ~xy_guard() {} };\nxy_status xy_b(xy_guard guard);",
    );
    project.fails(&format!("{STUB} -o stub.c"), &["xy.h:2:", "not valid C", "`xy_b`", ".cpp"]);
}

#[test]
fn what_only_cxx_callers_see_is_defined_in_either_language() {
    let declarations = r"
        #include <sys/types.h>
        xy_status xy_open(void);
        #ifdef _GNU_SOURCE
        typedef struct { xy_status status; off64_t size; } xy_large;
        xy_large xy_open64(off64_t offset, xy_status* status);
        extern const int xy_limit64;
        #endif
        #ifndef __cplusplus
        typedef xy_status xy_call(int);
        xy_call xy_c_only;
        #endif
        ";
    for project in [plain_c(declarations), c_api(declarations)] {
        for source in ["stub.c", "stub.cpp"] {
            assert_eq!(
                defined(&project, source),
                ["xy_c_only", "xy_limit64", "xy_open", "xy_open64"]
            );
            let statements = r#"xy_status s = XY_OK; xy_large l = xy_open64(1, &s); printf("%d %d %d", l.status, s, xy_c_only(1));"#;
            assert_eq!(run_c(&project, statements, "-D_GNU_SOURCE stub.o"), "7 7 7");
        }
    }
}

#[test]
fn a_status_is_spelt_as_each_language_has_it() {
    let header = r#"
        #ifdef __cplusplus
        enum class xy_status : short { XY_OK, XY_FAILED = 3 };
        extern "C" {
        #else
        enum xy_status_e { XY_OK, XY_FAILED = 3 };
        typedef enum xy_status_e xy_status;
        #endif
        xy_status xy_a(void);
        #ifdef __cplusplus
        }
        #endif
        "#;
    let project = Project::new();
    project.fixture("inc/xy.h", header);
    for source in ["stub.c", "stub.cpp"] {
        assert_eq!(defined(&project, source), ["xy_a"]);
        assert_eq!(run_c(&project, r#"printf("%d", (short)xy_a());"#, "stub.o"), "3");
    }
}

#[test]
fn a_declaration_that_one_language_alone_sees_and_that_cannot_be_read_is_an_error() {
    for condition in ["ifdef", "ifndef"] {
        let project = c_api(&format!(
            "xy_status xy_a(void);\n#{condition} __cplusplus\nxy_status xy_b(int) 1;\n#endif"
        ));
        project.fails("rocm-gen stub list --header inc/xy.h", &["xy.h:8:", "cannot be read"]);
    }
}

#[test]
fn where_the_languages_ask_for_different_symbols_both_are_defined() {
    let project = c_api("xy_status xy_a(void);");
    project.append(
        "inc/xy.h",
        "xy_status xy_late(int);\n#ifdef __cplusplus\ninline xy_status xy_split() { return xy_a(); }\n#else\nxy_status xy_split(void);\n#endif\n",
    );
    assert_eq!(listed(&project, ""), ["xy_a", "xy_late", "xy_split"]);
    assert_eq!(defined(&project, "stub.cpp"), ["_Z7xy_latei", "xy_a", "xy_late", "xy_split"]);
    assert_eq!(run_c(&project, r#"printf("%d %d", xy_late(1), xy_split());"#, "stub.cpp"), "7 7");
    assert_eq!(defined(&project, "stub.c"), ["_Z7xy_latei", "xy_a", "xy_late", "xy_split"]);
}

#[test]
fn an_inline_function_that_the_library_exports_gets_its_definition() {
    let declarations = r"
        xy_status xy_a(void);
        inline int xy_c99(int n) { return 2 * n + xy_a(); }
        extern __inline__ __attribute__((__gnu_inline__)) int xy_gnu(int n) { return 3 * n + xy_a(); }
        static inline int xy_static(void) { return 1; }
        ";
    for project in [plain_c(declarations), c_api(declarations)] {
        assert_eq!(listed(&project, ""), ["xy_a", "xy_c99", "xy_gnu"]);
        for source in ["stub.c", "stub.cpp"] {
            assert_eq!(defined(&project, source), ["xy_a", "xy_c99", "xy_gnu"]);
            assert_eq!(
                run_c(&project, r#"printf("%d %d", xy_c99(1), xy_gnu(1));"#, source),
                "9 10"
            );
        }
    }
}

#[test]
fn labels_and_renames_give_the_symbol_once() {
    let project = c_api(
        r#"
        #pragma redefine_extname xy_old xy_new
        xy_status xy_old(void);
        xy_status xy_open(long offset) __asm__("" "xy_open64");
        xy_status xy_open64(long offset);
        extern int xy_level __asm__("xy_level_2");
        "#,
    );
    for source in ["stub.c", "stub.cpp"] {
        assert_eq!(defined(&project, source), ["xy_level_2", "xy_new", "xy_open64"]);
    }
    assert!(
        project
            .ok("rocm-gen stub --header inc/xy.h --mode def -o -")
            .ends_with("    xy_level_2 DATA\n    xy_new\n    xy_open64\n")
    );
}

#[test]
fn a_type_from_a_header_that_is_not_generated_yet_stays_a_name() {
    let project = c_api(
        "#include \"xy_version.h\"\nXY_API xy_status xy_a(const xy_made* made, XY_SIZE size);",
    );
    project.ok(&format!("{STUB} -o stub.c"));
    project.write(
        "inc/xy_version.h",
        "#define XY_API\ntypedef struct made xy_made;\ntypedef int XY_SIZE;",
    );
    assert_eq!(run_c(&project, r#"printf("%d", xy_a(0, 1));"#, "stub.c"), "7");
}

#[test]
fn the_coverage_program_can_be_c() {
    let project = plain_c("xy_status xy_a(int class);\nxy_status xy_b(void);");
    for source in ["coverage.c", "coverage.cpp"] {
        project.ok(&format!(
            "rocm-gen stub --header inc/xy.h -o {source}; {STUB} --exclude xy_b -o stub.c"
        ));
        project.fails(&format!("cc {STRICT} -Iinc -O2 -flto {source} stub.c"), &["xy_b"]);
        project.ok(&format!(
            "{STUB} -o stub.c; cc {STRICT} -Iinc -O2 -flto {source} stub.c && ./a.out"
        ));
    }
}

#[test]
fn a_function_that_a_plain_header_has_for_cxx_alone_keeps_its_cxx_symbol() {
    let project = plain_c("void xy_a(int);\n#ifdef __cplusplus\nvoid xy_b(int& value);\n#endif");
    assert_eq!(defined(&project, "stub.cpp"), ["_Z4xy_ai", "_Z4xy_bRi", "xy_a"]);
}
