//! How a loader finds its library, and how a program steers it.

use super::{c_api, run_c};
use crate::support::{Project, STRICT, compilers};

const CONTROLS: &str = "int xy_loader_open(const char*); int xy_loader_has(const char*); const char* xy_loader_error(void);";

/// A loader for `libraries`, and `real.c`, whose `xy_a` returns `VALUE`.
fn with_loader(libraries: &str) -> Project {
    let project = c_api("xy_status xy_a(void);\nxy_status xy_new(void);");
    project.write("real.c", "int xy_a(void) { return VALUE; }");
    project.write(
        "main.c",
        "#include <stdio.h>\n#include <xy.h>\nint main(void) { printf(\"%d\", xy_a()); }",
    );
    project.ok(&format!("rocm-gen stub --header inc/xy.h --mode loader {libraries} -o loader.c"));
    project
}

fn library(path: &str, value: u8) -> String {
    format!(
        "mkdir -p $(dirname {path}); cc -shared -fPIC -DVALUE={value} real.c -Wl,-soname,libreal.so -o {path}"
    )
}

#[test]
fn a_program_chooses_the_library_also_after_a_failure() {
    let project = with_loader("--library libreal.so");
    project.ok(&format!("{}; {}", library("one/real.so", 1), library("two/real.so", 2)));
    let statements = format!(
        r#"{CONTROLS}
        printf("%d", xy_a());
        printf(" %d", xy_loader_has("xy_a"));
        printf(" %d", xy_loader_open(0));
        printf(" %d", xy_loader_open("./absent.so"));
        printf(" [%.11s]", xy_loader_error());
        printf(" %d", xy_loader_open("one/real.so"));
        printf(" %d", xy_loader_error() == 0);
        printf(" %d %d%d%d", xy_a(), xy_loader_has("xy_a"), xy_loader_has("xy_new"), xy_loader_has("puts"));
        printf(" %d%d", xy_loader_open(0), xy_loader_open("one/real.so"));
        printf(" %d", xy_loader_open("two/real.so"));
        printf(" %d [%s]", xy_a(), xy_loader_error());"#
    );
    for method in ["", "-DROCM_GEN_PORTABLE"] {
        assert_eq!(
            run_c(&project, &statements, &format!("{method} loader.c")),
            "7 0 0 0 [./absent.so] 1 1 1 100 11 0 1 [two/real.so: another library is open already]"
        );
    }
}

#[test]
fn it_finds_what_direct_linking_finds() {
    let project = with_loader("--library libreal.so");
    project.ok(&format!("{}; {}", library("lib/libreal.so", 1), library("other/libreal.so", 2)));
    project.ok("cc -shared -fPIC loader.c -ldl -Wl,-soname,libloader.so -o lib/libloader.so");
    for flags in
        ["--enable-new-dtags", "--disable-new-dtags", "--enable-new-dtags -fsanitize=address"]
    {
        let mut printed = Vec::new();
        for way in ["lib/libreal.so", "loader.c", "lib/libloader.so"] {
            printed.push(project.ok(&format!(
                "cc -Iinc main.c {way} -ldl -Wl,-rpath,'$ORIGIN/lib',{flags}
                 run='setarch -R ./a.out'; $run; LD_LIBRARY_PATH=other $run"
            )));
        }
        let direct = if flags.contains("disable") { "11" } else { "12" };
        assert_eq!(printed, [direct; 3], "{flags}");
    }
}

#[test]
fn a_shared_loader_with_a_runpath_still_follows_the_programs_rpath() {
    let project = with_loader("--library libreal.so");
    project.ok(&library("lib/libreal.so", 1));
    let printed = project.ok(
        "cc -shared -fPIC loader.c -ldl -Wl,-rpath,/absent,--enable-new-dtags -o lib/libloader.so
         cc -Iinc main.c -Llib -lloader -Wl,-rpath,$PWD/lib,--disable-new-dtags; ./a.out",
    );
    assert_eq!(printed, "1");
}

#[test]
fn a_library_without_the_api_is_refused() {
    let project = with_loader("--library libreal.so");
    project.ok(&library("libreal.so", 1));
    let statements = format!(
        r#"{CONTROLS} printf("%d%d", xy_loader_open(""), xy_loader_has(0));
        printf("%d", xy_loader_open("libm.so.6")); printf(" %s ", xy_loader_error()); printf("%d", xy_a());"#
    );
    assert_eq!(
        run_c(&project, &statements, "loader.c"),
        "000 libm.so.6: it has neither xy_a nor any other function of the API 1"
    );
}

#[test]
fn a_constructor_that_calls_its_own_api_reaches_the_library_that_is_being_opened() {
    let project = with_loader("--library libreal.so");
    project.ok(&library("usual/libreal.so", 1));
    project.write(
        "chosen.c",
        "static int seen; int xy_a(void) { return 2; } int xy_new(void) { return seen; }
         __attribute__((constructor)) static void start(void) { seen = xy_a(); }",
    );
    project.write(
        "main.c",
        format!(
            r#"#include <stdio.h>
            #include <xy.h>
            {CONTROLS}
            int main(int count, char** words) {{
                if(count > 1) xy_a();
                printf("%d", xy_loader_open("./chosen.so")); printf("%d ", xy_new()); }}"#
        ),
    );
    let printed = project
        .ok("cc -shared -fPIC chosen.c -o chosen.so; cc -Iinc -rdynamic main.c loader.c -ldl
                              LD_LIBRARY_PATH=usual ./a.out; ./a.out after-a-failure");
    assert_eq!(printed, "12 12 ");
}

#[test]
fn opening_fails_once_kernels_have_been_registered_without_the_library() {
    let project = c_api("xy_status xy_a(void);\nvoid** __hipRegisterFatBinary(const void*);");
    project.write("real.c", "int xy_a(void) { return VALUE; }");
    project.ok(&library("lib/libreal.so", 1));
    project.ok("rocm-gen stub --header inc/xy.h --mode loader --library libreal.so -o loader.c");
    let statements = format!(
        r#"{CONTROLS} __hipRegisterFatBinary(0); printf("%d ", xy_loader_open("lib/libreal.so")); puts(xy_loader_error());"#
    );
    assert_eq!(
        run_c(&project, &statements, "loader.c"),
        "0 lib/libreal.so: it is too late, as __hipRegisterFatBinary was called without the library\n"
    );
}

#[test]
fn a_function_that_an_older_hip_lacks_is_not_supported() {
    let project = Project::new();
    project.write(
        "hip/hip_runtime_api.h",
        "typedef enum { hipSuccess, hipErrorNoDevice = 100, hipErrorNotSupported = 801 } hipError_t;
         hipError_t hipInit(unsigned); hipError_t hipNew(void);",
    );
    project.write("real.c", "int hipInit(void) { return VALUE; }");
    project.write(
        "main.c",
        "#include <stdio.h>\nint hipNew(void); int main(void) { printf(\"%d \", hipNew()); }",
    );
    project.ok(&library("libreal.so", 0));
    let printed = project
        .ok("rocm-gen stub -q --api hip -I . --mode loader --library libreal.so -o loader.c
                              cc main.c loader.c -ldl; ./a.out; LD_LIBRARY_PATH=. ./a.out");
    assert_eq!(printed, "100 801 ");
}

#[test]
fn its_error_has_the_reason_for_each_name() {
    let project = with_loader("--library libreal.so.2 --library libreal.so.1");
    project.ok("cc -shared -DVALUE=0 real.c -o libhelper.so
                cc -shared -DVALUE=0 real.c -L. -Wl,--no-as-needed -lhelper -o libreal.so.2; rm libhelper.so");
    let error = run_c(&project, &format!("{CONTROLS} puts(xy_loader_error());"), "loader.c");
    assert!(error.starts_with("libreal.so.2: libhelper.so: cannot open"), "{error}");
    assert!(error.contains("; libreal.so.1: cannot open"), "{error}");
}

#[test]
fn its_libraries_are_in_a_note_that_survives_linking() {
    let project = with_loader("--library /opt/libreal.so.2 --library 'a\"b.so'");
    for compiler in compilers() {
        let note = project.ok(&format!(
            "{compiler} -x c -O2 -Iinc main.c loader.c -ldl -Wl,--gc-sections -s
             readelf -nW a.out | grep -q 'FDO.*0x407c0c0a'
             objcopy -O binary -j .note.dlopen a.out note; tail -c +17 note | tr -d '\\0'"
        ));
        let note: serde_json::Value = serde_json::from_str(&note).unwrap();
        assert_eq!(note[0]["soname"], serde_json::json!(["libreal.so.2", "a\"b.so"]));
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn it_builds_with_either_syntax_of_assembly() {
    let project = with_loader("--library libreal.so");
    project.ok(&library("libreal.so", 3));
    for compiler in compilers() {
        for flags in ["-masm=intel -O0", "-masm=intel -O2", "-masm=att -O2"] {
            let build = format!("{compiler} -x c {STRICT} {flags} -Iinc main.c loader.c -ldl");
            assert_eq!(project.ok(&format!("{build}; LD_LIBRARY_PATH=. ./a.out")), "3");
        }
    }
}

#[test]
fn the_apis_part_comes_first_and_has_three_lines_for_each_function() {
    let parts = |count: usize, options: &str| {
        let declare = |index| {
            format!("xy_status xy_f{index}(char (*rows)[{index} + 1], xy_status* status);\n")
        };
        let project = c_api(&(0..count).map(declare).collect::<String>());
        project.ok(&format!("rocm-gen stub --header inc/xy.h --mode loader {options} -o loader.c"));
        let text = project.read("loader.c");
        let (own, common) = text.split_once("the same for every API").unwrap();
        (own.lines().count(), common.to_owned())
    };
    let (few, many) = (parts(10, "--library a"), parts(110, "--library b --private --prefix xy_f"));
    assert!(many.0 - few.0 <= 300 && few.1 == many.1);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_program_starts_without_a_library_that_the_link_adds() {
    let project = with_loader("--library libreal.so");
    project.ok(&library("libreal.so", 0));
    project.fixture(
        "CMakeLists.txt",
        "
        cmake_minimum_required(VERSION 3.20)
        project(p C)
        find_package(RocmGen REQUIRED)
        include_directories(inc)
        set(runtime ${CMAKE_SOURCE_DIR}/libreal.so)
        rocm_gen_stub_library(stub HEADER inc/xy.h LINK_LIBRARIES ${runtime})
        rocm_gen_stub_library(static HEADER inc/xy.h LOADER libreal.so STATIC)
        rocm_gen_stub_library(shared HEADER inc/xy.h LOADER libreal.so)
        foreach(library stub static shared)
          add_executable(with_${library} main.c)
          target_link_libraries(with_${library} ${library} ${runtime})
        endforeach()
        ",
    );
    project.ok("rocm-gen cmake -o package; cmake -B b -DRocmGen_DIR=$PWD/package -DCMAKE_C_COMPILER=clang; cmake --build b");
    let run_all = "b/with_stub; b/with_static; b/with_shared";
    assert_eq!(project.ok(&format!("export LD_LIBRARY_PATH=.; {run_all}")), "700");
    assert_eq!(project.ok(&format!("rm libreal.so; {run_all}")), "777");
}
