//! The Windows build, and what mingw builds from our output, under Wine.

use crate::docs::check_page;
use crate::stub::{c_api, layouts};
use crate::support::{Project, words};

const MINGW: &str = "x86_64-w64-mingw32-gcc";

fn record(name: &str, lines: usize) -> String {
    let body = "  x++;\\n".repeat(lines);
    format!(
        "{{\"name\": \"{name}\", \"src\": \"void {name}(int x) {{\\n{body}}}\\n\", \"header\": \"void {name}(int);\\n\"}}\n"
    )
}

/// The kernels that a file of a pair has, in order.
fn kernels(project: &Project, file: &str) -> Vec<String> {
    let text = project.read(file);
    let names = text.lines().filter_map(|line| line.strip_prefix("void ")?.split('(').next());
    names.map(str::to_owned).collect()
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn the_commands_of_the_manual_work() {
    // No git runs inside Wine.
    let can_run = |command: &str| !command.contains("--since");
    for page in ["catch2", "headers", "manifest", "migration", "opencl", "tensile"] {
        assert!(check_page(&format!("docs/{page}.md"), can_run) > 0);
    }
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn racing_and_killed_appenders_leave_each_kernel_once() {
    let project = Project::new();
    let mut expected = vec!["common".to_owned()];
    for writer in 0..8 {
        let names: Vec<String> = (0..20).map(|index| format!("k{writer}_{index}")).collect();
        let records: String = names.iter().map(|name| record(name, 20_000)).collect();
        project.write(&format!("{writer}.jsonl"), records + &record("common", 1));
        expected.extend(names);
    }
    let append = "rocm-gen tensile append $writer.jsonl --output out --kernel-file out/Kernels.cpp";
    // Each of the first four is killed as soon as it has begun to write.
    project.ok(&format!(
        "size() {{ stat -c %s out/Kernels.cpp 2>/dev/null || echo 0; }}
         for writer in 0 1 2 3; do
           before=$(size); {append} &
           while [ $(size) = $before ] && kill -0 $! 2>/dev/null; do :; done
           kill -9 $! 2>/dev/null || true; wait
         done
         for writer in 0 1 2 3 4 5 6 7; do {append} || touch failed & done; wait; test ! -e failed"
    ));
    let mut defined = kernels(&project, "out/Kernels.cpp");
    assert_eq!(defined, kernels(&project, "out/Kernels.h"));
    defined.sort();
    expected.sort();
    assert_eq!(defined, expected);
    assert_eq!(project.read("out/Kernels.cpp").matches("x++").count(), 160 * 20_000 + 1);
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn names_that_differ_only_in_case_are_refused() {
    let project = Project::with(&[("both.jsonl", &(record("Foo", 1) + &record("foo", 1)))]);
    project.fails("rocm-gen tensile merge both.jsonl --output a --no-merge-files", &["Foo", "foo"]);
    project.write("groups.jsonl", record("a", 1).replacen('{', "{\"group\": \"Foo\", ", 1));
    project.append("groups.jsonl", &record("b", 1).replacen('{', "{\"group\": \"foo\", ", 1));
    project.fails(
        "rocm-gen tensile merge groups.jsonl --output b --lazy-library-loading",
        &["Foo", "foo"],
    );

    let append = "rocm-gen tensile append - --output c --no-merge-files";
    project.ok(&format!("head -1 both.jsonl | {append}"));
    project.fails(&format!("tail -1 both.jsonl | {append}"), &["foo"]);
    assert_eq!(kernels(&project, "c/Foo.cpp"), ["Foo"]);
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn an_output_that_another_process_has_open_is_waited_for() {
    let project = Project::example();
    project.write("clext.h", "old");
    project.fixture(
        "hold.c",
        r#"
        #include <stdio.h>
        #include <windows.h>
        int main(void) { FILE* held = fopen("clext.h", "r"); fclose(fopen("held", "w")); Sleep(700); return !held; }
        "#,
    );
    project.ok(&format!(
        "{MINGW} hold.c -o hold.exe; wine hold.exe &
         until [ -e held ]; do sleep 0.01; done; rocm-gen opencl include/CL --output clext.h; wait $!"
    ));
    assert!(project.read("clext.h").contains("CL_SUCCESS"));
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn paths_and_flags_may_be_spelt_as_on_windows() {
    let project = Project::example();
    project.ok("rocm-gen opencl include/CL --output NUL; test ! -e NUL");
    let long = ["a", "b", "c"].map(|letter| letter.repeat(90)).join("\\");
    let listed = project.ok(&format!("rocm-gen tensile merge kernels.jsonl --output '{long}'"));
    assert_eq!(listed, format!("{}/Kernels.cpp\n", long.replace('\\', "/")));

    project.write("xy.h", "#include <more.h>\n#if XY_MORE\nvoid xy_more(void);\n#endif\n");
    project.write("other/more.h", "void xy_other(void);");
    project.write("flags.txt", "/Iother\r\n/DXY_MORE\r\n");
    let listed = project.ok("rocm-gen stub list --header xy.h --prefix xy_ --flags-file flags.txt");
    assert_eq!(words(&listed), ["xy_more", "xy_other"]);
    project.fails(r"CC='C:\no\cc.exe' rocm-gen opencl include/CL --self-test", &["C:/no/cc.exe"]);
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn records_are_laid_out_as_mingw_does() {
    layouts::check_generated("--target x86_64-windows-gnu", MINGW);
}

const DLL_PROJECT: &str = "
    cmake_minimum_required(VERSION 3.20)
    project(xy C CXX)
    find_package(RocmGen REQUIRED)
    # As MSVC does.
    add_link_options(-Wl,--exclude-all-symbols -static)
    rocm_gen_stub_library(some HEADER inc/xy.h)
    rocm_gen_stub_library(stub HEADER inc/xy.h ALL LANGUAGE C)
    rocm_gen_stub_library(mixed HEADER inc/xy.h ALL EXCLUDE xy_name SOURCES name.cpp)
    rocm_gen_stub_library(loader HEADER inc/xy.h LOADER real.dll)
    rocm_gen_stub_coverage(coverage LIBRARY mixed)
    foreach(library stub mixed loader)
      add_executable(with_${library} main.c)
      target_link_libraries(with_${library} ${library})
    endforeach()
    target_compile_definitions(with_loader PRIVATE ASK_WHY)
";

const DLL_USER: &str = r#"
    #include <stdio.h>
    #include <inc/xy.h>
    const char* xy_loader_error(void);
    int main(void) {
        printf("%d [%s]", xy_open(0), xy_name());
    #ifdef ASK_WHY
        if (xy_loader_error()) printf(" %s", xy_loader_error());
    #endif
    }
"#;

#[test]
#[ignore = "needs cargo xtask platforms"]
fn a_stub_and_a_loader_are_built_as_dlls_and_export_their_api() {
    let project =
        c_api("xy_status xy_open(int);\nconst char* xy_name(void);\nextern int xy_level;");
    project.fixture("CMakeLists.txt", DLL_PROJECT);
    project.fixture("main.c", DLL_USER);
    project.write("name.cpp", "#include <inc/xy.h>\nconst char* xy_name() { return \"by hand\"; }");
    project.write(
        "real.c",
        "int xy_open(int n) { return n; }\nconst char* xy_name(void) { return \"real\"; }",
    );
    // As in any cross build, the generator is the build machine's.
    let generator = env!("CARGO_BIN_EXE_rocm-gen");
    project.ok(&format!(
        "rocm-gen cmake --output package
         cmake -Werror=dev -G Ninja -B build -DRocmGen_DIR=$PWD/package -DRocmGen_EXECUTABLE='{generator}' \
           -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER={MINGW} -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++
         cmake --build build >&2
         {MINGW} -shared real.c -o real.dll"
    ));
    assert_eq!(project.ok("wine build/with_stub.exe"), "7 []");
    assert_eq!(project.ok("wine build/with_mixed.exe"), "7 [by hand]");
    let verify = "rocm-gen stub verify --header inc/xy.h --library";
    project.ok(&format!("{verify} build/libstub.dll; {verify} build/libmixed.dll"));
    project
        .fails(&format!("{verify} build/libsome.dll"), &["`xy_level` and `xy_name` are missing"]);

    // The DLL is in the current folder, where anyone may have put it.
    let absent = project.ok("wine build/with_loader.exe");
    assert!(absent.starts_with("7 [] real.dll") && absent.contains("not found"), "{absent}");
    assert_eq!(project.ok("mv real.dll build; wine build/with_loader.exe"), "0 [real]");
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn a_loader_finds_what_its_dll_needs_on_the_path_but_not_in_the_current_folder() {
    // windows.h has a function and a macro of these names.
    let project = c_api("xy_status xy_open(int near);\nvoid CloseWindow(void);");
    project.write("helper.c", "int helper(void) { return 0; }");
    project.write("real.c", "int helper(void);\nint xy_open(int n) { return helper(); }");
    project.fixture(
        "main.c",
        r#"
        #include <stdio.h>
        #include <xy.h>
        int xy_loader_open(const char*);
        int main(int count, char** words) { if(count > 1) xy_loader_open(words[1]); printf("%d", xy_open(1)); }
        "#,
    );
    project.ok(&format!(
        "mkdir app path here other; {MINGW} -shared helper.c -o helper.dll; {MINGW} -shared real.c helper.dll -o real.dll
         rocm-gen stub --header inc/xy.h --target x86_64-windows-gnu --mode loader --library real.dll -o loader.c
         {MINGW} -Wall -Wextra -Werror -Iinc main.c loader.c -o app/main.exe"
    ));
    for (real, helper, argument, result) in [
        ("app", "path", "", "0"),
        ("path", "path", "", "0"),
        ("path", "here", "", "7"),
        ("other", "other", "", "7"),
        ("other", "other", "../other/real.dll", "0"),
    ] {
        let printed = project.ok(&format!(
            "rm -f */*.dll; cp real.dll {real}; cp helper.dll {helper}
             export WINEPATH=\"Z:$PWD/path;.\"; cd here; wine ../app/main.exe {argument}"
        ));
        assert_eq!(printed, result, "{real} {helper} {argument}");
    }
}
