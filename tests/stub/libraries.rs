//! Export lists, and the comparison with a built library.

use super::{XY, api};
use crate::support::{Project, words};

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
            .ends_with("has the whole API (3 functions)\n")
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
        ["XY_1", "XY_2", "XY_3", "xyA@@XY_1", "xyB@@XY_2", "xyC@@XY_3"]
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
