//! `--mode abi`, and the verdicts of `stub diff`.

use super::c_api;
use crate::support::Outcome;
use crate::support::{Project, repository};

const WRITE: &str = "rocm-gen stub --mode abi --header inc/xy.h --output abi.yaml";
const DIFF: &str = "rocm-gen stub diff abi.yaml --header inc/xy.h";

/// Compares two versions of some declarations, in which `[[old|new]]` marks what differs.
fn diff(declarations: &str, options: &str) -> Outcome {
    let (mut old, mut new) = (String::new(), String::new());
    let mut rest = declarations;
    while let Some((same, change)) = rest.split_once("[[") {
        let (change, after) = change.split_once("]]").unwrap();
        let (before, now) = change.split_once('|').unwrap();
        old += &format!("{same}{before}");
        new += &format!("{same}{now}");
        rest = after;
    }
    let project = c_api(&format!("void xy_always(void);\n{old}{rest}"));
    project.ok(&format!("{WRITE}; mv abi.yaml old.yaml"));
    project
        .write("inc/xy.h", c_api(&format!("void xy_always(void);\n{new}{rest}")).read("inc/xy.h"));
    let from_header =
        project.run(&format!("rocm-gen stub diff old.yaml --header inc/xy.h {options}"));
    let from_file =
        project.run(&format!("{WRITE} -q; rocm-gen stub diff old.yaml abi.yaml {options}"));
    assert_eq!((&from_header.stdout, from_header.code), (&from_file.stdout, from_file.code));
    from_file
}

#[test]
fn each_kind_of_break_is_named_at_its_cause() {
    let breaks = [
        ("f", "[[void f(void);|]]"),
        ("f", "[[void f(void);|static inline void f(void) {}]]"),
        ("f", "void f(int[[|, int]]);"),
        ("f", "void f(int[[|, ...]]);"),
        ("f", "void f([[int|long]]);"),
        ("f", "[[float|int]] f(void);"),
        ("f", "void f([[int|unsigned]]);"),
        ("f", "void f([[int|long]]*);"),
        ("f", "void f(int v[ [[4|8]] ]);"),
        ("f", "[[|__attribute__((ms_abi))]] void f(int);"),
        ("f", "[[__attribute__((visibility(\"default\")))|]] void f(void);"),
        ("f", "[[#pragma GCC visibility push(default)|]]\nvoid f(void);"),
        ("f", "[[XY_EXPORT|]] void f(void);"),
        ("f", "[[XY_EXPORT|XY_NO_EXPORT]] void f(void);"),
        (
            "export macros",
            "#define API [[__declspec(dllimport)|]]\nAPI void f(void); API void g(void);",
        ),
        ("v", "[[__declspec(dllimport)|]] extern int v;"),
        ("f", "void f(void)[[| __asm__(\"f2\")]];"),
        ("f", "struct a; struct b; void g(struct a*, struct b*); void f(struct [[a|b]]*);"),
        ("v", "extern [[int|long]] v;"),
        ("v", "extern int v[ [[2|3]] ];"),
        ("v", "extern [[|__thread]] int v;"),
        ("v", "extern [[|const]] int v;"),
        ("id", "typedef [[int|long]] id; void f(id); void g(id*);"),
        ("uuid", "typedef char uuid[ [[16|32]] ]; void f(uuid);"),
        ("hook", "typedef void (*hook)(int[[|, void*]]); struct s { hook h; }; void f(struct s*);"),
        ("struct s", "struct s { [[int a, b|int b, a]]; }; void f(struct s**);"),
        ("struct s", "struct s { [[int|float]] a; }; void f(struct s*);"),
        ("struct s", "struct s { int a : [[3|4]]; }; void f(struct s*);"),
        ("struct s", "struct s { int a[[, b|]]; long c; }; void f(struct s*);"),
        ("struct s", "struct s[[ { int a; }|]]; void f(struct s*);"),
        (
            "struct s",
            "struct s { long a, b; } [[|__attribute__((aligned(16)))]]; void f(struct s*);",
        ),
        ("struct s", "struct s { int a; [[|int b;]] int reserved[4]; }; void f(struct s*);"),
        ("struct s", "struct s { struct s* next; [[|int more;]] }; void f(void (*)(struct s*));"),
        (
            "struct s",
            "struct s { [[int|long]] a; }; struct t { struct s in[2]; int b; }; void f(struct t*);",
        ),
        ("union u", "union u { double a; [[|long b;]] }; void f(union u);"),
        ("e", "typedef enum { A, [[|N,]] B } e; void f(e);"),
        ("e", "typedef enum { A[[, B|]] } e; void f(e);"),
        ("e", "typedef enum { A[[|, B = 1L << 40]] } e; void f(e);"),
        ("e", "typedef enum { SUM, [[|MEAN,]] MIN = 9, MAX = [[10|11]] } e; void f(e);"),
        ("e", "typedef [[enum { A = 1 }|unsigned]] e; void f(e);[[|\n#define A 2]]"),
        ("enum of FLAG", "enum { FLAG = [[1|2]] };"),
        ("packet", "typedef struct { [[|long id;]] int kind; } packet;"),
        ("hook", "typedef [[void|int]] (*hook)(int);"),
        ("hook", "typedef void (*hook)([[int a, int b|int b, int a]]);"),
        (
            "struct table",
            "struct table { void (*copy)([[void* to, void* from|void* from, void* to]]); };",
        ),
        ("struct s", "[[struct s { int a; };|]]"),
        ("id", "[[typedef int id;|]]"),
        ("e", "[[typedef enum { A } e;|]]"),
        ("e", "typedef enum { A, [[OLD|NEW]] } e;"),
        ("e", "typedef enum { A, [[|B,]] E_VERSION_MAJOR } e;"),
        ("e", "typedef enum { E_MAX_WAVES, [[|E_ID,]] E_MAX_SIZE } e;"),
        ("e", "typedef enum { A[[, E_LAST|]] } e;"),
        ("FLAG", "#define FLAG [[1|2]]\n"),
        ("FLAG", "#define [[FLAG|OTHER]] 1\n"),
        ("XY_LAST", "#define XY_LAST [[1|2]]\n"),
        ("XY_INFO_VERSION", "#define XY_INFO_VERSION [[1|2]]\n"),
        ("XY_VERSION", "[[#define XY_VERSION 1|]]\n"),
        ("SCALE", "#define SCALE [[0.5f|0.25f]]\n"),
        ("START", "#define START { [[1, 2|2, 1]] }\n"),
        ("STREAM", "typedef struct s* stream;\n#define STREAM ((stream)[[2|3]])\n"),
        ("STAGE", "static const unsigned long long STAGE = 1ULL << [[32|33]];"),
        ("ID", "static const struct { int a[2]; } ID = {{1, [[2|3]]}};"),
        ("GNU_FLAG", "#ifdef __cplusplus\nconstexpr int GNU_FLAG = [[1|2]];\n#endif\n"),
        ("struct cxx", "#ifdef __cplusplus\nstruct cxx { [[int|long]] a; };\n#endif\n"),
        ("f", "void f([[void* to, void* from|void* from, void* to]]);"),
        ("f", "void f([[void|int]]*);"),
        ("f", "void f([[char|unsigned char]]*);"),
        ("f", "typedef void* handle; void f(handle[[|*]]);"),
        ("f", "#include <sys/time.h>\n#include <time.h>\nvoid f(struct [[timeval|timespec]]*);"),
        ("f", "[[void|double]] f(void);"),
        ("f", "[[int|void]] f(void);"),
        ("v", "extern [[const|]] int v;"),
        ("struct s", "struct s { char name[ [[7|8]] ]; long a; };"),
        ("struct s", "struct s { int a, [[b|reserved]]; };"),
        ("struct s", "struct s { int a; [[int num_unused|float b]]; };"),
        ("struct s", "struct s { [[struct { int x, y; } at|int y, x]]; };"),
        ("struct s", "struct a { long h; }; struct b { long h; }; struct s { struct [[a|b]] m; };"),
        ("struct s", "struct s { missing_t a; [[int|long]] b; };"),
        ("what cannot be read", "typedef int t [[1|2]];"),
        ("union u", "union u { long a; [[|int b;]] }; void f(union u);"),
        (
            "struct s",
            "struct s { [[int reserved|float a]]; }; struct t { struct s in; }; typedef void hook(struct t);",
        ),
        ("struct s", "struct s { float m[ [[3][4|4][3]] ]; };"),
        ("struct s", "struct s { char [[name[32], path[32] |id[16], file[48] ]]; };"),
        ("union u", "union u { [[int i; float f|float i; int f]]; };"),
        (
            "struct s",
            "struct s { int [[in_padding[2], out_padding[2] |out_padding[2], in_padding[2] ]]; };",
        ),
        ("s", "typedef struct { long a; } s __attribute__((aligned([[16|32]])));"),
        ("f", "void f(int [[src_pitch, int dst_pitch|dstPitch, int srcPitch]]);"),
        (
            "_Z1fv",
            "[[void f(void);|]]\n#ifdef __cplusplus\n}\n#endif\n[[|void f(void);]]\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
        ),
        ("A", "enum e { A };[[|\n#define A 7]]\n"),
        ("NAME", "#define NAME [[\"a\"|3]]\n"),
        ("e", "typedef enum { A, E_LAST = [[10|2]] } e;"),
        ("enum e", "enum class e { [[A, B|B, A]] };"),
        ("other.h", "[[|#include \"other.h\"]]\n"),
    ];
    for (cause, declarations) in breaks {
        let outcome = diff(declarations, "--json");
        let found: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let causes: Vec<_> =
            found["breaks"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        assert!(outcome.code == Some(1) && causes == [cause], "{declarations}\n{found:#}");
    }
}

#[test]
fn what_apis_do_on_purpose_is_no_break() {
    let changes = [
        "[[|void f(void); extern int v;]]",
        "void f([[int a|const int b]], [[char*|const char*]]);",
        "[[|typedef int id;]] void f([[int|id]], [[long|long long]]);",
        "void f([[int* v|int v[4] ]], [[void (*g)(int)|void g(int)]]);",
        "[[|XY_API]] void f(void); [[XY_API|__attribute__((visibility(\"default\")))]] void g(void);",
        "[[|XY_DEPRECATED(\"old\")]] XY_API void f(void); [[XY_API|]] void g(void) [[|XY_API]];",
        "[[void|int]] f(void); [[void|char*]] g(void);",
        "#include <stdint.h>\nvoid f([[uint32_t|unsigned]], int (*)([[int a|int b]]));",
        "struct [[old|new_name]] { struct [[old|new_name]]* next; }; typedef struct [[old|new_name]]* [[p|q]];",
        "typedef struct { int a; } [[one|uno]]; typedef struct { long b; } [[two|dos]];",
        "[[|typedef]] struct s { int a; } [[|s_t]];",
        "typedef enum { A } [[old|new_t]];",
        "struct s { [[union { int old; int kind; }|int kind]]; }; void f(struct s);",
        "union u { struct { int a : 8, b : 24; } [[fields|]]; int all; }; void f(union u);",
        "union u { struct [[fields_|]] { int a : 8, b : 24; } [[fields|]]; int all; };",
        "struct s { [[int v[2] |struct { int x, y; } v]]; };",
        "struct xy_s { int a; [[int xyReserved[4] |float b; int xyReserved[3] ]]; }; void f(struct xy_s*);",
        "typedef enum { A, [[OLD|NEW, OLD = NEW]] } e;",
        "typedef enum { A, [[OLD|NEW]] } e;[[|\n#define OLD NEW]]\n",
        "enum { [[|FIRST = 5,]] A = 1 };",
        "typedef enum { A, [[|B,]] E_LAST } e;\n#define E_LAST E_LAST\n",
        "#define NAME [[\"a\"|\"b\"]]\n#define SCALE [[0.5f|(5e-1F)]]\n#define HERE __LINE__\n",
        "[[|\n]]#define HERE __LINE__\n#define XY_MINOR [[1|2]]\n#define START { XY_MINOR[[|, 0]] }\n",
        "#include <stddef.h>\n#define START { [[1 << 1, 0|2, NULL,]] }\n",
        "#define STREAM [[((void*)2)|(void*)0x2]]\n",
        "[[#define FLAG 1|static const int FLAG = 1;]]\n",
        "[[|__attribute__((sysv_abi))]] void f(int);",
        "enum e { A }; void f([[int|enum e]]);",
        "struct s[[| { int a; }]]; void f(struct s*);",
        "typedef struct [[a|b]]* handle; void f(handle);",
        "typedef struct { int a; } [[old|new_t]]; void f([[old|new_t]]*);",
        "typedef struct { int a; } [[old|new_t; typedef new_t old]]; void f(old*);",
        "struct s { int [[mispelt|misspelt]]; }; void f(struct s*);",
        "struct s { int a; [[int reserved[4] |int b; int reserved[3] ]]; }; void f(struct s*);",
        "struct s { int a : 1, [[reserved : 31|b : 1, reserved : 30]]; }; void f(struct s*);",
        "struct s { [[int a;|union { int a; float b; };]] }; void f(struct s*);",
        "union u { long a; [[|int b;]] }; void f(union u*);",
        "typedef enum { A, [[|B,]] E_COUNT } e; void f(e);",
        "typedef enum { A, [[|B,]] E_LAST = [[A|B]], E_INVALID = 0xffffffff } e; void f(e);",
        "typedef enum { TOP = [[1 << 31|0x80000000]] } e; void f(e);",
        "[[enum { FLAG = 1 };|\n#define FLAG 1\n]]",
        "enum { XY_VERSION_MINOR = [[1|2]] };",
        "#define XY_VERSION [[1|2]]\n",
    ];
    for declarations in changes {
        let outcome = diff(declarations, "");
        assert_eq!(outcome.code, Some(0), "{declarations}\n{}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn an_unknown_layout_is_passed_over_only_if_the_baseline_has_it_so() {
    for declarations in [
        "struct s { missing_t a; }; void f(struct s*);",
        "void f(missing_t*);",
        "enum e { A = MISSING }; void f(void);",
    ] {
        let project = c_api(&format!("#include <missing.h>\n{declarations}"));
        project.warns(WRITE, &["is unknown, so `stub diff` cannot compare"]);
        project.warns(DIFF, &["is unknown, so `stub diff` cannot compare"]);
        project.write("there/missing.h", "typedef int missing_t;\n#define MISSING 1");
        project.ok(&format!("{DIFF} -Ithere; {WRITE} -Ithere"));
        assert!(project.fails(DIFF, &[]).stdout.contains("unknown in the new version"));
    }
}

#[test]
fn a_baseline_is_free_of_paths_and_of_order_and_keeps_its_target() {
    let one = c_api("#include <stdio.h>\nlong b(FILE*);\n#define XY_A 1\nvoid a(xy_status);");
    let other =
        c_api("#define XY_A (2 - 1)\n#include <stdio.h>\nvoid a(xy_status);\nlong b(FILE*);");
    one.ok(WRITE);
    other.ok("rocm-gen stub --mode abi --header $PWD/inc/xy.h --output abi.yaml");
    assert_eq!(one.read("abi.yaml"), other.read("abi.yaml"));
    one.ok(&format!("{WRITE} --check"));

    let windows = c_api("long f(void);");
    windows.ok(&format!("{WRITE} --target x86_64-windows-msvc; {DIFF}"));
    assert!(windows.read("abi.yaml").contains("{kind: signed, size: 4}"));
    windows.fails(&format!("{DIFF} --target aarch64-linux-gnu"), &["cannot be compared"]);
}

#[test]
fn a_baseline_reads_back_whatever_its_names_are() {
    let long = "x".repeat(2000);
    let project = c_api(&format!(
        "typedef enum {{ null, {long}_a }} no; struct {long} {{ int y; }}; no {long}_f(struct {long}*);
         static const char* const yes = \"\u{7f}\u{85}\u{2028}\u{ffff}\"; extern struct {{ struct {{ int a; }} on; }} one, two; void f(struct {{ int a; }}*, struct {{ long b; }}*);"
    ));
    project.ok(WRITE);
    assert_eq!(project.ok(DIFF), "The ABI is unchanged\n");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn ctest_fails_on_a_break_until_the_baseline_is_updated() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = c_api("struct s { char name[XY_LENGTH]; }; xy_status xy_f(struct s*);");
        project.fixture(
            "CMakeLists.txt",
            "
            cmake_minimum_required(VERSION 3.20)
            project(xy C)
            find_package(RocmGen REQUIRED)
            enable_testing()
            rocm_gen_stub_library(xy HEADER inc/xy.h DEFINITIONS XY_LENGTH=${LENGTH})
            rocm_gen_abi_check(xy_abi BASELINE abi.yaml LIBRARY xy::xy)
            rocm_gen_abi_check(alone BASELINE abi.yaml HEADER inc/xy.h DEFINITIONS XY_LENGTH=${LENGTH})
            ",
        );
        let configure =
            format!("cmake -Werror=dev -G '{generator}' -B build -DRocmGen_DIR=$PWD/package");
        let update = "cmake --build build --target xy_abi_update";
        let test = "ctest --test-dir build --output-on-failure >&2";
        project.ok(&format!("rocm-gen cmake -o package; {configure} -DLENGTH=8; {update}; {test}"));
        let failed = project.run(&format!("{configure} -DLENGTH=9; {test}"));
        failed.exits(8, &["char[8] -> char[9]", "2 tests failed"]);
        project.ok(&format!("{update}; cmake --build build; {test}"));
    }
}

#[test]
fn a_baseline_of_version_1_opens_and_its_header_passes() {
    let project = Project::new();
    project.ok(&format!("cp '{}/tests/stub/released'/* .", repository().display()));
    for (baseline, options) in [("as-cxx.yaml", ""), ("as-c.yaml", "-std=c11")] {
        let diff = format!("rocm-gen stub diff {baseline} {options} --header");
        assert_eq!(project.ok(&format!("{diff} xy.h")), "The ABI is unchanged\n");
        project.ok("sed 's/int count;/long count;/' xy.h > changed.h");
        assert!(project.fails(&format!("{diff} changed.h"), &[]).stdout.contains("count"));
    }
}

#[test]
fn the_types_are_those_of_c_where_the_header_is_valid_c() {
    let project = c_api("int xy_scale(const xy_complex* factor);");
    let types = "#ifdef __cplusplus\ntemplate <class T> struct xy_pair { T x, y; };\ntypedef xy_pair<float> xy_complex;\n\
                 #else\ntypedef struct { float x, y; } xy_complex;\n#endif\n";
    project.write("inc/xy.h", types.to_owned() + &project.read("inc/xy.h"));
    assert_eq!(project.run(&format!("{WRITE}; {DIFF}")).exits(0, &[]).stderr, "");
    project.replace("inc/xy.h", "float x, y", "double x, y");
    assert!(project.fails(DIFF, &[]).stdout.contains("xy_complex"));
}

#[test]
fn a_header_with_types_alone_has_a_baseline_and_an_empty_one_has_none() {
    let project = Project::with(&[(
        "inc/xy.h",
        "#ifndef XY_H\n#define XY_H 1\nstruct plugin { int version; };\n#endif",
    )]);
    project.ok(&format!("{WRITE}; sed -i s/XY_H/XY_PLUGIN_H/ inc/xy.h; {DIFF}"));
    let wrapped = c_api("void xy_run(void);");
    wrapped.fails(
        &format!("{WRITE}; sed -i '/^extern/d; /^}}/d' inc/xy.h; {DIFF}"),
        &["1 change may break"],
    );
    project.fails(&format!("sed -i s/int/long/ inc/xy.h; {DIFF}"), &["1 change may break"]);
    project.fails(&format!("sed -i /plugin/d inc/xy.h; {WRITE}"), &["declares no function"]);
}
