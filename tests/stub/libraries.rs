//! Export lists, and the comparison with a built library.

use super::{XY, api, c_api};
use crate::support::{FIND_LLD, Project, words};

fn library(source: &str, link_options: &str) -> Project {
    let project = api("API st xyA(int n);\nAPI st xyB(int n);\nAPI st xyC(int n);");
    project.write("real.cpp", format!("#include \"xy.h\"\n{source}"));
    project.write("real.map", "XY_1 { global: xyA; local: *; };\nXY_2 { global: xyB; extra; } XY_1;\nXY_3 { global: other; };");
    project.ok(&format!("c++ -shared -fPIC real.cpp {link_options} -o libreal.so"));
    project
}

const A_AND_B: &str = "st xyA(int) { return ST_OK; }\nst xyB(int) { return ST_OK; }\nextern \"C\" { void extra() {} void other() {} }\n";

#[test]
fn verify_names_missing_and_mangled_functions_and_lists_the_undeclared() {
    let verify = format!("rocm-gen stub verify {XY} --library libreal.so");
    let project = library(
        "st xyA(int) { return ST_OK; }\nst xyB(long) { return ST_OK; }\nextern \"C\" void extra() {}",
        "",
    );
    let outcome = project.fails(
        &verify,
        &["`xyB` is exported by libreal.so with the C++-mangled name _Z3xyBl", "`xyC` is missing"],
    );
    assert_eq!(outcome.stdout, "undeclared export: extra\n");
    assert!(!outcome.stderr.contains("xyA"));
    assert!(
        library(&format!("{A_AND_B}st xyC(int) {{ return ST_OK; }}"), "")
            .ok(&verify)
            .starts_with("libreal.so has the whole API (3 functions)\n")
    );
    project.fails(
        &format!("rocm-gen stub verify {XY} --library xy.h"),
        &["xy.h: error: not an ELF or PE"],
    );
}

#[test]
fn a_version_script_hides_all_else_and_carries_the_real_versions() {
    let project = library(A_AND_B, "-Wl,--version-script=real.map");
    project.write("helper.cpp", "extern \"C\" void helper() {}");
    let exports = |options: &str| {
        project.ok(&format!(
            "rocm-gen stub {XY} --mode stub -qo stub.cpp; rocm-gen stub {XY} --mode version-script {options} -qo stub.map
             c++ -shared -fPIC stub.cpp helper.cpp -Wl,--version-script=stub.map -o libstub.so
             nm -Dj --defined-only libstub.so | LC_ALL=C sort"
        ))
    };
    assert_eq!(words(&exports("")), ["xyA", "xyB", "xyC"]);
    assert_eq!(
        words(&exports("--library libreal.so")),
        ["XY_1", "XY_2", "XY_3", "xyA@@XY_1", "xyB@@XY_2"]
    );
}

#[test]
fn a_def_file_lists_the_api() {
    let text =
        api("API st xyB();\nAPI int xyA();").ok(&format!("rocm-gen stub {XY} --mode def -o -"));
    assert!(text.ends_with("\nEXPORTS\n    xyA\n    xyB\n"), "{text}");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn verify_reads_a_windows_library() {
    let project = api("API st xyA(int n);\nAPI st xyB(int n);\nAPI st xyC(int n);");
    project.write("real.c", "int xyA(int n) { return n; }\nint xyB(int n) { return n; }\n");
    project.ok(&format!(
        "rocm-gen stub {XY} --exclude xyC --mode def -o real.def
         clang --target=x86_64-w64-mingw32 -c real.c -o real.obj
         ld -m i386pep --dll -e 0 real.obj real.def -o real.dll"
    ));
    let outcome = project
        .fails(&format!("rocm-gen stub verify {XY} --library real.dll"), &["`xyC` is missing"]);
    assert_eq!(outcome.stderr.matches("error").count(), 1);
}

/// A library in which `xy_open` has an older version too, and `xy_gone` only an older one.
fn versioned_library() -> Project {
    let project = c_api("xy_status xy_open(void);\nxy_status xy_gone(void);\nint xy_count(void);");
    project.write("real.map", "XY_1 { global: xy_*; local: *; };\nXY_2 { global: xy_open; } XY_1;");
    project.fixture(
        "real.c",
        r#"
        int open_1(void) { return 1; }
        int open_2(void) { return 2; }
        int gone(void) { return 3; }
        int xy_count = 4;
        __asm__(".symver open_1, xy_open@XY_1");
        __asm__(".symver open_2, xy_open@@XY_2");
        __asm__(".symver gone, xy_gone@XY_1");
        "#,
    );
    project
        .ok("cc -shared -fPIC real.c -Wl,--version-script=real.map,-soname,libxy.so -o libreal.so");
    project
}

#[test]
fn a_stand_in_serves_programs_that_ask_for_older_versions() {
    let project = versioned_library();
    project.fixture(
        "old.c",
        r#"
        #include <stdio.h>
        int xy_open(void);
        __asm__(".symver xy_open, xy_open@XY_1");
        int main(void) { printf("%d", xy_open()); }
        "#,
    );
    let reading = "--header inc/xy.h --status-type xy_status --versions-from libreal.so";
    project.ok(&format!(
        "cc old.c libreal.so -o old; rocm-gen stub {reading} --mode version-script -o xy.map"
    ));
    let modes =
        [("stub", "7"), ("stub --self-contained", "7"), ("loader --library $PWD/libreal.so", "1")];
    for (mode, expected) in modes {
        project.ok(&format!("rocm-gen stub {reading} --mode {mode} -o made.c"));
        for linking in
            ["-O0", "-O2 -flto", &format!("-fuse-ld=lld {FIND_LLD} -Wl,--no-undefined-version")]
        {
            project.ok(&format!(
                "cc {linking} -Iinc -shared -fPIC made.c -Wl,--version-script=xy.map -o libxy.so"
            ));
            assert_eq!(project.ok("LD_LIBRARY_PATH=. ./old"), expected, "{mode} {linking}");
            let symbols = project
                .ok("nm -Dj --defined-only libxy.so | grep -e xy_open -e rocm_gen | LC_ALL=C sort");
            assert_eq!(words(&symbols), ["xy_open@@XY_2", "xy_open@XY_1"], "{mode} {linking}");
        }
    }
}

#[test]
fn verify_counts_only_what_a_new_program_could_link_to() {
    versioned_library().fails(
        "rocm-gen stub verify --header inc/xy.h --library libreal.so",
        &[
            "`xy_count` is data",
            "`xy_gone` is in libreal.so only for programs that were linked earlier",
        ],
    );
}

#[test]
fn verify_reads_archives_also_for_lto() {
    let project = c_api("xy_status xy_open(void);\nextern int xy_level;");
    project.ok("rocm-gen stub --header inc/xy.h --mode stub --all -o stub.c");
    let verify = "rocm-gen stub verify --header inc/xy.h --library libxy.a";
    for flags in ["", "-flto"] {
        project.ok(&format!(
            "rm -f libxy.a; gcc {flags} -Iinc -c stub.c; gcc-ar rcs libxy.a stub.o; {verify}"
        ));
    }
    project.replace("inc/xy.h", "xy_open", "xy_close");
    project.fails(verify, &["`xy_close` is missing"]);
}

#[test]
fn verify_sums_up_undeclared_exports() {
    let project = c_api("xy_status xy_open(void);");
    let others: String = (0..3000).map(|index| format!("int other_{index};\n")).collect();
    project.write("real.c", others + "int xy_open(void) { return 0; }");
    let printed = project.ok("cc -shared -fPIC real.c -o libxy.so; rocm-gen stub verify --header inc/xy.h --library libxy.so");
    assert!(printed.lines().count() < 30 && printed.contains("and 2980 more"), "{printed}");
}

#[test]
fn a_stand_in_has_nothing_that_the_real_library_lacks_and_names_what_it_lacks_itself() {
    let project =
        super::c_api("xy_status xy_a(void);\nxy_status xy_newer(void);\nextern int xy_level;");
    project.write("real.c", "int xy_a(void) { return 0; } int xy_tune(void) { return 0; }");
    project.ok("cc -shared real.c -o libreal.so");
    let generate = "rocm-gen stub --header inc/xy.h --versions-from libreal.so";
    project.warns(&format!("{generate} --mode stub --all -o stub.c"), &["lacks `xy_tune`"]);
    assert_eq!(project.ok("cc -Iinc -c stub.c; nm -gj stub.o"), "xy_a\n");
    let covered =
        project.run(&format!("{generate} --exclude tune -o main.c; cc -Iinc main.c stub.o"));
    assert_eq!(covered.exits(0, &[]).stderr, "");
}

#[test]
fn a_preset_has_the_functions_of_its_other_headers_and_prefixes() {
    for (api, main, other, name) in [
        ("hipfft", "hipfft/hipfft.h", "hipfft/hipfftXt.h", "hipfftXtExec"),
        ("hipblaslt", "hipblaslt/hipblaslt.h", "hipblaslt/hipblaslt-ext-op.h", "hipblasltExtAMax"),
        ("rccl", "rccl/rccl.h", "rccl/rccl.h", "mscclRunAlgo"),
    ] {
        let project =
            crate::support::Project::with(&[(main, ""), (other, &format!("void {name}(void);"))]);
        assert_eq!(project.ok(&format!("rocm-gen stub list --api {api} -I.")), format!("{name}\n"));
    }
}
