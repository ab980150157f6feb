//! The loader, against a library that is present, absent, or lacks a symbol.

use super::{XY, api, c_api, run_c};
use crate::support::{Project, STRICT, compilers, words};

const MAIN: &str = r#"#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>
#include "xy.h"
extern "C" const char* xy_loader_error();
int main() {
    std::atomic<int> total(0), failures(0);
    std::vector<std::thread> threads;
    for(int thread = 0; thread < 16; ++thread)
        threads.emplace_back([&] {
            for(int call = 0; call < 100; ++call) {
                int sum = 0;
                failures += xyAdd(2, 3, &sum) == ST_UNSUPPORTED;
                total += sum;
            }
        });
    for(auto& thread : threads) thread.join();
    const st newer = xyNewer();
    const char* why = xy_loader_error();
    std::printf("%d %d %d [%s] %s", total.load(), failures.load(), newer, xyName(), why ? why : "fine");
}"#;

/// Its constructor calls its own API, which the loader's definitions interpose.
const REAL: &str = r#"#include "xy.h"
st xyAdd(int a, int b, int* sum) { *sum = a + b; return ST_OK; }
const char* xyName() { return "real"; }
static const char* at_start = xyName();
#ifndef OLD
st xyNewer() { return ST_BAD; }
#endif"#;

/// Builds the loader as the library `name`, and a program against it.
fn build(compiler: &str, name: &str, libraries: &str) -> Project {
    let project =
        api("API st xyAdd(int, int b, int*);\nAPI st xyNewer();\nAPI const char* xyName();");
    project.write("main.cpp", MAIN);
    project.write("real.cpp", REAL);
    project.ok(&format!(
        "rocm-gen stub {XY} --mode loader {libraries} -o loader.cpp
         {compiler} -std=c++11 -pedantic {STRICT} -shared -fPIC loader.cpp -ldl -o {name}
         {compiler} -pthread main.cpp -L. -l:{name} -o main"
    ));
    project
}

/// Each compiler, for jumps and for wrappers.
fn with_both_methods() -> Vec<String> {
    let both = |compiler: &&str| [compiler.to_string(), format!("{compiler} -DROCM_GEN_PORTABLE")];
    compilers().iter().flat_map(both).collect()
}

const RUN: &str = "LD_LIBRARY_PATH=. ./main";

#[test]
fn calls_are_forwarded_or_fail_with_a_reason() {
    for compiler in with_both_methods() {
        let project =
            build(&compiler, "libloader.so", "--library libnewest.so --library libreal.so");
        let absent = project.ok(RUN);
        assert!(absent.starts_with("0 1600 2 [] libnewest.so: cannot open"), "{absent}");
        assert_eq!(
            project.ok(&format!("c++ -shared -fPIC real.cpp -o libreal.so; {RUN}")),
            "8000 0 1 [real] fine"
        );
        let lacking = project.ok(&format!("c++ -DOLD -shared -fPIC real.cpp -o libreal.so; {RUN}"));
        assert_eq!(lacking, "8000 0 2 [real] xyNewer is not in the library");
    }
}

#[test]
fn a_loader_never_resolves_to_itself() {
    let project = build("c++", "libreal.so", "--library libreal.so");
    assert_eq!(project.ok(RUN), "0 1600 2 [] libreal.so: it leads back to the loader itself");
}

#[test]
fn the_library_name_stays_text() {
    let project = build("c++", "libloader.so", r#"--library 'a"b\c??/%s.so'"#);
    assert!(project.ok(RUN).contains(r#"a"b\c??/%s.so: cannot open"#));
    project
        .run(&format!("rocm-gen stub {XY} --mode loader -o loader.cpp"))
        .exits(2, &["--library"]);
}

#[test]
fn many_threads_meet_no_race() {
    for compiler in ["g++ -fsanitize=thread", "g++ -fsanitize=thread -DROCM_GEN_PORTABLE"] {
        let project = build(compiler, "libloader.so", "--library libreal.so");
        // ThreadSanitizer does not start where addresses are randomised too widely.
        let run = "LD_LIBRARY_PATH=. setarch $(uname -m) -R ./main";
        assert!(project.ok(run).starts_with("0 1600 2 []"));
        for (flags, expected) in [
            ("", "8000 0 1 [real] fine"),
            ("-DOLD", "8000 0 2 [real] xyNewer is not in the library"),
        ] {
            assert_eq!(
                project
                    .ok(&format!("{compiler} {flags} -shared -fPIC real.cpp -o libreal.so; {run}")),
                expected
            );
        }
    }
}

/// A C API with its real library, and the loader for that in `loader.c`.
fn c_loader(declarations: &str, real: &str, options: &str) -> Project {
    let project = c_api(declarations);
    project.write("real.c", format!("#include <xy.h>\n{}", unindent::unindent(real)));
    project.ok(&format!(
        "cc -Iinc -shared -fPIC real.c -o libreal.so
         rocm-gen stub --header inc/xy.h --status-type xy_status --mode loader --library libreal.so {options} -o loader.c"
    ));
    project
}

#[test]
fn every_kind_of_argument_survives_the_first_call() {
    let project = c_loader(
        r"
        typedef struct { long a, b, c; } xy_large;
        typedef struct { float x; int y; } xy_small;
        xy_status xy_print(const char* format, ...);
        xy_large xy_mix(xy_small small, xy_large large, long double wide, int, int, int, int, int, int last);
        #ifdef __x86_64__
        #define XY_OTHER_CONVENTION __attribute__((ms_abi))
        #else
        #define XY_OTHER_CONVENTION __attribute__((aarch64_vector_pcs))
        #endif
        XY_OTHER_CONVENTION double xy_windows(int a, double b, int c, double d, int e);
        ",
        r"
        #include <stdarg.h>
        #include <stdio.h>
        xy_status xy_print(const char* format, ...) { va_list rest; va_start(rest, format); vprintf(format, rest); return XY_OK; }
        xy_large xy_mix(xy_small s, xy_large l, long double w, int a, int b, int c, int d, int e, int last) {
            return (xy_large){s.x + s.y, l.c + w, a + b + c + d + e + last};
        }
        XY_OTHER_CONVENTION double xy_windows(int a, double b, int c, double d, int e) { return a - b + c * d - e; }
        ",
        "",
    );
    let calls = r#"
        xy_large mixed = xy_mix((xy_small){1, 2}, (xy_large){3, 4, 5}, 6, 1, 2, 3, 4, 5, 6);
        printf(" %ld %ld %ld %g", mixed.a, mixed.b, mixed.c, xy_windows(9, 4, 2, 1.5, 1));
        printf(" %d", xy_print(" %d %g %g %s", 1, 2.5, 3.5, "c"));"#;
    assert_eq!(run_c(&project, calls, "loader.c"), " 3 11 21 7 1 2.5 3.5 c 0");
    project.ok("rm libreal.so");
    assert_eq!(run_c(&project, calls, "loader.c"), " 0 0 0 0 7");
}

#[test]
fn wide_vectors_survive_the_first_call() {
    if !std::arch::is_x86_feature_detected!("avx") {
        return;
    }
    let project = c_api(
        "typedef double xy_four __attribute__((vector_size(32)));\ndouble xy_last(xy_four values);",
    );
    // The constructor clears the upper halves, as any AVX code in it might.
    project.fixture(
        "real.c",
        r#"
        #include <xy.h>
        __attribute__((constructor)) static void start(void) { __asm__("vzeroall"); }
        double xy_last(xy_four values) { return values[3]; }
        "#,
    );
    project.ok("cc -mavx -Iinc -shared -fPIC real.c -o libreal.so; rocm-gen stub --header inc/xy.h --mode loader --library libreal.so -o loader.c");
    assert_eq!(
        run_c(&project, r#"printf("%g", xy_last((xy_four){1, 2, 3, 4}));"#, "-mavx loader.c"),
        "4"
    );
}

#[test]
fn the_symbol_and_version_that_the_header_names_are_forwarded() {
    let project = c_api(
        r#"
        int xy_labelled(void) __asm__("xy_other");
        int xy_pinned(void);
        __asm__(".symver xy_pinned, xy_pinned@XY_1");
        "#,
    );
    project
        .write("real.map", "XY_1 { global: xy_*; local: *; };\nXY_2 { global: xy_pinned; } XY_1;");
    project.fixture(
        "real.c",
        r#"
        int xy_other(void) { return 5; }
        int first(void) { return 1; }
        int second(void) { return 2; }
        __asm__(".symver first, xy_pinned@XY_1\n.symver second, xy_pinned@@XY_2");
        "#,
    );
    project.ok("cc -shared -fPIC real.c -Wl,--version-script=real.map -o libreal.so
                rocm-gen stub --header inc/xy.h --mode loader --library libreal.so --returns int=-1 -o loader.c");
    for method in ["", "-DROCM_GEN_PORTABLE"] {
        assert_eq!(
            run_c(
                &project,
                r#"printf("%d %d", xy_labelled(), xy_pinned());"#,
                &format!("{method} loader.c")
            ),
            "5 1"
        );
    }
}

#[test]
fn a_static_loader_survives_lto() {
    for private in ["", "--private"] {
        let project = c_loader(
            "xy_status xy_a(int);\nint xy_b(xy_status);",
            "xy_status xy_a(int n) { return n; }",
            private,
        );
        project
            .write("main.c", "#include <xy.h>\nint main(void) { return xy_a(0) + xy_b(XY_OK); }");
        for source in ["loader.c", "loader.cpp"] {
            project.ok(&format!(
                "rocm-gen stub --header inc/xy.h --status-type xy_status --mode loader --library libreal.so {private} -o {source}
                 gcc -O2 -flto {STRICT} -c {source}; rm -f libxy.a; gcc-ar rcs libxy.a loader.o
                 gcc -O2 -flto=1 -flto-partition=max {STRICT} -Iinc main.c libxy.a -ldl; LD_LIBRARY_PATH=. ./a.out"
            ));
        }
        project.ok(&format!("g++ -O2 -flto {STRICT} -Iinc -x c++ main.c loader.cpp -ldl"));
    }
}

#[test]
fn errno_is_left_alone() {
    let project = c_loader(
        "xy_status xy_a(void);",
        "xy_status xy_a(void) { return XY_OK; }",
        "--library libabsent.so",
    );
    let calls = r#"errno = 1234; xy_a(); printf("%d", errno);"#;
    assert_eq!(run_c(&project, calls, "loader.c"), "1234");
    project.ok("rm libreal.so");
    assert_eq!(run_c(&project, calls, "loader.c"), "1234");
}

#[test]
fn a_library_with_a_symbol_that_nothing_defines_is_opened() {
    let real = "int absent(void);\nint unused(void) { return absent(); }\nxy_status xy_a(void) { return XY_OK; }";
    let project = c_loader("xy_status xy_a(void);", real, "");
    project.ok("cc -Iinc -shared -fPIC real.c -Wl,-z,lazy -o libreal.so");
    assert_eq!(run_c(&project, r#"printf("%d", xy_a());"#, "loader.c"), "0");
}

#[test]
fn the_next_name_is_tried_after_one_that_leads_back() {
    let project = c_loader("xy_status xy_a(void);", "xy_status xy_a(void) { return XY_OK; }", "");
    project.ok("rocm-gen stub --header inc/xy.h --mode loader --library libxy.so --library libreal.so -o loader.c
                cc -shared -fPIC loader.c -ldl -o libxy.so");
    assert_eq!(run_c(&project, r#"printf("%d", xy_a());"#, "-L. -lxy"), "0");
}

#[test]
fn a_loader_exports_its_api_unless_it_is_private() {
    let declarations = r#"__attribute__((visibility("default"))) xy_status xy_a(void);"#;
    for (option, expected) in [
        ("", &["xy_a", "xy_loader_error", "xy_loader_has", "xy_loader_open"][..]),
        ("--private", &[]),
    ] {
        let project = c_loader(declarations, "", option);
        project.ok("rocm-gen stub --header inc/xy.h --mode version-script -o xy.map");
        for flags in [
            "",
            "-fvisibility=hidden",
            "-Wl,--version-script=xy.map",
            "-O2 -flto",
            "-DROCM_GEN_PORTABLE -fvisibility=hidden",
        ] {
            let symbols = project.ok(&format!("cc {flags} -Iinc -shared -fPIC loader.c -o libxy.so; nm -Dj --defined-only libxy.so"));
            assert_eq!(words(&symbols), expected, "{option} {flags}");
        }
    }
}

#[test]
fn a_fallback_may_use_the_parameters() {
    let project = c_api(
        "#define XY_GRAIN 8\ntypedef struct { int size; } xy_box;\nint xy_round(int size);\nint xy_size(const xy_box* box);",
    );
    project.ok("rocm-gen stub --header inc/xy.h --mode loader --library x --returns 'xy_round=size + XY_GRAIN' --returns 'xy_size=box->size' -o loader.c");
    assert_eq!(
        run_c(&project, r#"printf("%d %d", xy_round(3), xy_size(&(xy_box){5}));"#, "loader.c"),
        "11 5"
    );
}

#[test]
fn a_loader_defines_no_variable() {
    let project = c_api("xy_status xy_a(void);\nextern int xy_level, xy_flags;");
    let outcome = project.warns(
        "rocm-gen stub --header inc/xy.h --mode loader --library x -o loader.c",
        &["`xy_flags` and `xy_level`"],
    );
    assert_eq!(outcome.stderr.matches("warning").count(), 1);
    assert!(!project.ok("cc -c loader.c; nm loader.o").contains("xy_level"));
}
