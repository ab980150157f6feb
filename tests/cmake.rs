//! The CMake package, on the example project, under Ninja and Make.

use crate::support::{Project, dependency, words};

/// The example in a folder with a space in its name, configured and built once.
struct Build(Project);

const SOURCE: &str = "my project";

impl Build {
    fn new(generator: &str, edit: impl FnOnce(&Project)) -> Self {
        let project = Project::example();
        edit(&project);
        project.ok(&format!(
            "mkdir .all; mv * .all; mv .all '{SOURCE}'
             rocm-gen cmake --output prefix/share/cmake/RocmGen
             cmake -Werror=dev -S '{SOURCE}' -B 'my build' -G '{generator}' -DCMAKE_PREFIX_PATH=$PWD/prefix"
        ));
        let build = Self(project);
        build.after("true");
        build
    }

    /// Runs `edit` in the sources, and returns what the next build compiles. The one after must be
    /// idle.
    #[track_caller]
    fn after(&self, edit: &str) -> String {
        // File dates have a grain, and the edit has to be later than the last build.
        let log = self
            .0
            .ok(&format!("sleep 0.05; (cd '{SOURCE}'; {edit}); cmake --build 'my build' -j 2"));
        let second = self.0.ok("cmake --build 'my build'");
        assert!(
            ["Generating", "Merging", "Building", "Linking"]
                .iter()
                .all(|work| !second.contains(work)),
            "after `{edit}`:\n{second}"
        );
        let objects = log
            .lines()
            .filter(|line| line.contains("Building CXX"))
            .filter_map(|line| line.rsplit('/').next()?.strip_suffix(".o"));
        let mut sources: Vec<_> = objects.collect();
        sources.sort_unstable();
        sources.dedup();
        sources.join(" ")
    }

    #[track_caller]
    fn fails_after(&self, edit: &str, cause: &str) {
        self.0.ok(&format!("sleep 0.05; cd '{SOURCE}'; {edit}"));
        for _ in 0..2 {
            self.0.fails("cmake --build 'my build' >&2 || exit 1", &[cause]);
        }
    }
}

fn check_rebuilds(generator: &str) {
    let build = Build::new(generator, |_| {});
    let project = &build.0;
    assert_eq!(
        project.ok("'my build/demo'"),
        "tiny 10200: TINY_STATUS_NOT_SUPPORTED\nOpenCL -11: CL_BUILD_PROGRAM_FAILURE\nkernel: 42\n"
    );
    assert_eq!(
        project.ok("find 'my build' -name '*_stub.cpp'"),
        "my build/rocm-gen/tiny_stub.cpp\n"
    );
    let installed = project.ok("cmake --install 'my build' --prefix $PWD/installed >&2; cd installed; find . ! -type d | LC_ALL=C sort");
    assert_eq!(
        words(&installed),
        ["./include/tiny/tiny-export.h", "./lib/libtiny.so", "./lib/libtiny.so.1"]
    );

    assert_eq!(build.after("echo '# note' >> configs/unit/scale.yaml; echo '// note' >> include/CL/cl.h; echo >> kernels.jsonl"), "");
    assert_eq!(build.after("sed -i s/slow/long/ configs/unit/scale.yaml"), "scale.cc");
    assert!(project.ok("'my build/scale_tests'").contains("[long]"));
    assert_eq!(words(&build.after("sed -i 's/\\*= 3/*= 5/' kernels.jsonl")).len(), 1);

    let all_cases = "my build/rocm-gen/test_config/all/test_config.hh";
    assert_eq!(
        build.after(
            "echo 'extra: {Extra: }' > configs/extra.yaml; touch -d 2001-01-01 configs/extra.yaml"
        ),
        ""
    );
    assert!(project.read(all_cases).contains("Extra"));
    build.after("rm configs/extra.yaml");
    assert!(!project.read(all_cases).contains("Extra"));
    assert_eq!(
        build.after(
            "echo '#define CL_NEW -99' > include/CL/new.h; touch -d 2001-01-01 include/CL/new.h"
        ),
        "demo.cpp"
    );
    assert_eq!(build.after("rm include/CL/new.h"), "demo.cpp");

    let exports = || project.ok("nm -Dj --defined-only 'my build/libtiny.so'");
    let declare = |name: &str| {
        format!("echo 'extern \"C\" TINY_EXPORT tinyStatus_t {name}();' >> include/tiny/more.h")
    };
    build.after(&format!(
        "{}; echo '#include \"more.h\"' >> include/tiny/tiny.h",
        declare("tinyFirst")
    ));
    build.after(&declare("tinySecond"));
    assert!(exports().contains("tinyFirst") && exports().contains("tinySecond"));
    build.after("rm include/tiny/more.h; sed -i '$d' include/tiny/tiny.h");
    assert!(!exports().contains("tinyFirst"));
    build.after(r#"printf '#if __has_include("more.h")\n#include "more.h"\n#endif\n' >> include/tiny/tiny.h"#);
    build.after(&declare("tinyOptional"));
    assert!(exports().contains("tinyOptional"));

    build.fails_after(
        "echo '  Bad: {disable: asan}' >> configs/unit/scale.yaml",
        "did you mean `disabled`",
    );
    build.fails_after(
        "sed -i '$d' configs/unit/scale.yaml; echo > src/tiny_version.cpp",
        "tinyGetVersion",
    );
}

#[test]
#[ignore = "needs cargo xtask test"]
fn ninja_rebuilds_exactly_what_changed() {
    check_rebuilds("Ninja");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn make_rebuilds_exactly_what_changed() {
    check_rebuilds("Unix Makefiles");
}

/// A device build: the real library, a coverage check with no stub library, a loader, and kernels
/// that the build itself generates.
const DEVICE_BUILD: &str = r#"cmake_minimum_required(VERSION 3.14)
project(device LANGUAGES CXX)
find_package(RocmGen 0.1 REQUIRED)
add_library(platform INTERFACE)
target_include_directories(platform INTERFACE include host)
target_compile_definitions(platform INTERFACE HAS_PLATFORM)
set(api HEADER ${CMAKE_CURRENT_SOURCE_DIR}/include/tiny/tiny.h INCLUDE tiny/tiny.h PREFIX tiny LINK_LIBRARIES platform
  STATUS_TYPE tinyStatus_t RETURN_VALUE TINY_STATUS_NOT_SUPPORTED)
add_library(real SHARED src/tiny_version.cpp)
target_link_libraries(real platform)
rocm_gen_stub_coverage(coverage ${api} ALL TARGET real EXPORT_HEADER tiny/tiny-export.h)
rocm_gen_stub_library(loader ${api} LOADER $<TARGET_FILE:real> ALIAS tiny::loader)
add_subdirectory(generated_kernels)
rocm_gen_opencl(opencl_errors HEADERS include)
add_executable(demo src/demo.cpp)
target_link_libraries(demo PRIVATE tiny::loader opencl_errors kernels)
"#;

const GENERATED_KERNELS: &str = "add_custom_command(OUTPUT made.jsonl DEPENDS ../kernels.jsonl
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/kernels.jsonl made.jsonl VERBATIM)
rocm_gen_tensile(kernels INPUT ${CMAKE_CURRENT_BINARY_DIR}/made.jsonl NUM_MERGED_FILES 5)
";

#[test]
#[ignore = "needs cargo xtask test"]
fn a_device_build_has_a_loader_a_lone_coverage_check_and_generated_kernels() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let build = Build::new(generator, |project| {
            project.write("CMakeLists.txt", DEVICE_BUILD);
            project.write("generated_kernels/CMakeLists.txt", GENERATED_KERNELS);
            project.append(
                "include/tiny/tiny.h",
                "#ifndef HAS_PLATFORM\n#error no platform\n#endif\n",
            );
        });
        assert!(
            build
                .0
                .ok("'my build/coverage'; 'my build/demo'")
                .starts_with("tiny 10200: TINY_STATUS_NOT_SUPPORTED")
        );
        assert_eq!(build.after("sed -i 's/\\*= 2/*= 4/' kernels.jsonl"), "Kernels0.cpp");
        assert!(build.0.ok("'my build/demo'").ends_with("kernel: 84\n"));
    }
}

const SETTINGS_ADDED_LATER: &str = r#"cmake_minimum_required(VERSION 3.14)
project(later LANGUAGES C CXX)
find_package(RocmGen REQUIRED)
add_compile_definitions(BY_FOLDER)
rocm_gen_stub_library(tiny HEADER include/tiny/tiny.h EXPORT_MACRO TINY_EXPORT LINK_LIBRARIES later
  EXPORT_HEADER ${PROJECT_BINARY_DIR}/include/tiny/tiny-export.h ALL EXCLUDE Version DEFINITIONS -DBY_KEYWORD
  STATUS_TYPE tinyStatus_t RETURN_VALUE TINY_STATUS_NOT_SUPPORTED)
rocm_gen_stub_coverage(coverage LIBRARY tiny::tiny)
target_sources(tiny PRIVATE src/tiny_version.cpp)
target_include_directories(tiny PRIVATE host)
add_library(later INTERFACE)
target_compile_definitions(later INTERFACE $<$<COMPILE_LANGUAGE:CXX>:BY_LANGUAGE> $<$<CONFIG:Release>:BY_CONFIG>)
target_compile_options(later INTERFACE -DBY_OPTION)
"#;

#[test]
#[ignore = "needs cargo xtask test"]
fn the_header_is_read_with_the_flags_that_it_is_compiled_with() {
    for generator in ["Unix Makefiles", "Ninja Multi-Config"] {
        let build = Build::new(generator, |project| {
            project.write("CMakeLists.txt", SETTINGS_ADDED_LATER);
            project.write("host/more.h", "#if BY_FOLDER && BY_KEYWORD && BY_LANGUAGE && BY_OPTION\nextern \"C\" TINY_DEPRECATED_EXPORT int tinyMore();\n#endif\n");
            project.append("include/tiny/tiny.h", "#include <more.h>\n");
        });
        assert!(build.0.ok("find . -name libtiny.so -exec nm -Dj {} +").contains("tinyMore"));
    }
}

/// A project with the given body, and a header whose functions each depend on one condition.
fn conditional_project(languages: &str, body: &str) -> Project {
    let project = Project::new();
    let start = format!(
        "cmake_minimum_required(VERSION 3.14)\nproject(p {languages})\nfind_package(RocmGen REQUIRED)\n"
    );
    project.write("p/CMakeLists.txt", start + &unindent::unindent(body));
    let mut header = "#ifdef __cplusplus\nextern \"C\" {\n#endif\ntypedef enum { XY_OK, XY_FAILED } xy_status;\nxy_status xy_a(void);\n".to_owned();
    for (name, condition) in [
        ("arm", "defined __aarch64__"),
        ("beta", "defined BETA"),
        ("clang", "defined __clang__"),
        ("new", "__cplusplus >= 202002L"),
        ("own", "defined xy_EXPORTS"),
        ("release", "defined NDEBUG && defined __OPTIMIZE__"),
    ] {
        header += &format!("#if {condition}\nxy_status xy_{name}(void);\n#endif\n");
    }
    project.write("p/inc/xy.h", header + "#if __has_include(<pick.h>)\n#include <pick.h>\n#endif\n#ifdef __cplusplus\n}\n#endif\n");
    project
}

/// Has the C library overwrite freed memory, so that a CMake which reads it crashes on every run.
const SPOIL_FREED_MEMORY: &str =
    "GLIBC_TUNABLES=glibc.malloc.perturb=165:glibc.malloc.tcache_count=0";

fn configure(project: &Project, options: &str) {
    project.ok(&format!("rocm-gen cmake --output package; {SPOIL_FREED_MEMORY} cmake -Werror=dev -S p -B b -DRocmGen_DIR=$PWD/package {options}"));
}

/// Builds the project, and returns the API that `library` defines.
#[track_caller]
fn built_api(project: &Project, library: &str) -> String {
    let symbols = project.ok(&format!("sleep 0.05; cmake --build b >&2; readelf -sW b/{library} | grep -o ' xy_[a-z_]*$' | sort -u"));
    words(&symbols).join(" ")
}

#[test]
#[ignore = "needs cargo xtask test"]
fn each_target_reads_the_header_with_its_own_compiler_and_flags() {
    let project = conditional_project(
        "CXX",
        r"
        rocm_gen_stub_library(xy HEADER inc/xy.h)
        rocm_gen_stub_library(two HEADER inc/xy.h)
        rocm_gen_stub_coverage(coverage LIBRARY xy)
        set_target_properties(xy PROPERTIES CXX_STANDARD 20)
        set_target_properties(two PROPERTIES COMPILE_FLAGS -DBETA)
        ",
    );
    configure(&project, "-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=clang++");
    assert_eq!(built_api(&project, "libxy.so"), "xy_a xy_clang xy_new xy_own xy_release");
    assert_eq!(built_api(&project, "libtwo.so"), "xy_a xy_beta xy_clang xy_release");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_cross_compiler_of_a_c_project_is_asked() {
    let project = conditional_project("C", "rocm_gen_stub_library(xy HEADER inc/xy.h STATIC)");
    configure(
        &project,
        "-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    );
    assert_eq!(built_api(&project, "libxy.a"), "xy_a xy_arm xy_clang");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_new_header_that_shadows_another_is_noticed() {
    for generator in ["Ninja", "'Unix Makefiles'"] {
        let project = conditional_project(
            "C",
            r"
            rocm_gen_stub_library(two HEADER inc/xy.h PREFIX xy_)
            target_include_directories(two SYSTEM PRIVATE system)
            target_include_directories(two PRIVATE first second)
            ",
        );
        project.write("p/system/pick.h", "xy_status xy_system(void);");
        configure(&project, &format!("-G {generator} -DCMAKE_C_COMPILER=gcc"));
        assert_eq!(built_api(&project, "libtwo.so"), "xy_a xy_system");
        for folder in ["second", "first"] {
            project.ok(&format!("sleep 0.05; mkdir p/{folder}; echo 'xy_status xy_{folder}(void);' > p/{folder}/pick.h"));
            assert_eq!(built_api(&project, "libtwo.so"), format!("xy_a xy_{folder}"));
        }
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_static_loader_is_private_and_survives_lto() {
    let project = conditional_project(
        "C",
        r"
        cmake_policy(SET CMP0069 NEW)
        set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
        rocm_gen_stub_library(two HEADER inc/xy.h STATIC LOADER libreal.so)
        add_library(plugin SHARED plugin.c)
        target_link_libraries(plugin PRIVATE two)
        target_link_options(plugin PRIVATE LINKER:--no-undefined)
        ",
    );
    project.write("p/plugin.c", "#include <inc/xy.h>\nint plugin(void) { return xy_a(); }");
    configure(&project, "-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=gcc");
    assert_eq!(project.ok("cmake --build b >&2; nm -Dj --defined-only b/libplugin.so"), "plugin\n");
}

fn configure_small(project: &Project, body: &str, options: &str) -> String {
    let start = "cmake_minimum_required(VERSION 3.20)\nproject(xy C)";
    project.write("CMakeLists.txt", format!("{start}\n{body}\n"));
    project.ok("rocm-gen cmake --output package; rm -rf build");
    format!("cmake -Werror=dev -G Ninja -B build -DCMAKE_PREFIX_PATH=$PWD/package {options}")
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_version_range_has_an_upper_end() {
    let (project, own) = (Project::new(), env!("CARGO_PKG_VERSION"));
    let ranges = [
        (format!("0.0.1...{own}"), 0),
        (format!("0.0.1...<{own}"), 1),
        ("0.0.1...0.0.2".to_owned(), 1),
    ];
    for (range, code) in ranges {
        let configure =
            configure_small(&project, &format!("find_package(RocmGen {range} REQUIRED)"), "");
        project.run(&configure).exits(code, &[]);
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_nested_export_header_is_found_and_installed_with_the_other_headers() {
    for export_header in
        ["amd/xy/detail/export.h", "${CMAKE_BINARY_DIR}/include/amd/xy/detail/export.h"]
    {
        for included_as in ["<amd/xy/detail/export.h>", "\"detail/export.h\""] {
            let header = format!(
                "#include {included_as}\ntypedef enum {{ XY_OK, XY_FAILED }} st;\nXY_EXPORT st xy_f(void);"
            );
            let project = Project::with(&[("include/amd/xy/xy.h", &header)]);
            project.write("finding/CMakeLists.txt", "find_package(RocmGen REQUIRED)");
            let body = format!(
                "add_subdirectory(finding)
                 rocm_gen_stub_library(xy HEADER include/amd/xy/xy.h EXPORT_HEADER {export_header} EXPORT xy)
                 install(EXPORT xy DESTINATION share)"
            );
            let configure =
                configure_small(&project, &body, "-DCMAKE_INSTALL_INCLUDEDIR:STRING=headers/v1");
            project.ok(&format!(
                "{configure}; cmake --build build >&2; cmake --install build --prefix $PWD/usr"
            ));
            assert!(project.has("usr/headers/v1/amd/xy/detail/export.h"));
            assert!(project.read("usr/share/xy.cmake").contains("}/headers/v1\""));
        }
    }
}

/// Builds a stub and a loader with one release of CMake, also after a header has been edited.
fn check_release(name: &str, options: &str) {
    let cmake = dependency(&format!("cmake-{name}/cmake/data/bin/cmake"));
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = conditional_project(
            "C CXX",
            r"
            rocm_gen_stub_library(xy HEADER inc/xy.h ALL EXPORT_HEADER xy/export.h)
            rocm_gen_stub_library(two HEADER inc/xy.h LOADER libxy.so LANGUAGE C DEFINITIONS BETA)
            rocm_gen_stub_coverage(coverage LIBRARY xy)
            rocm_gen_abi_check(abi BASELINE abi.yaml LIBRARY xy)
            ",
        );
        project.write("launch", "#!/bin/sh\nexec \"$@\"\n");
        project.ok(&format!(
            "chmod +x launch; rocm-gen cmake --output package
             CXX=\"$PWD/launch g++\" '{cmake}' -Werror=dev -S p -B b -G '{generator}' -DRocmGen_DIR=$PWD/package {options}"
        ));
        let built_api = |library: &str| {
            let build = format!("sleep 0.05; '{cmake}' --build b >&2");
            words(
                &project
                    .ok(&format!("{build}; nm -Dj --defined-only b/{library} | grep -v loader")),
            )
            .join(" ")
        };
        assert_eq!(built_api("libxy.so"), "xy_a xy_own");
        assert_eq!(built_api("libtwo.so"), "xy_a xy_beta");
        project.replace("p/inc/xy.h", "xy_a(", "xy_b(");
        assert_eq!(built_api("libxy.so"), "xy_b xy_own");
        let idle = project.ok(&format!("'{cmake}' --build b"));
        assert!(!idle.contains("Generating") && !idle.contains("Building"), "{idle}");
        project.ok(&format!("'{cmake}' --build b --target abi_update; grep xy_b p/abi.yaml"));
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_oldest_cmake_works() {
    check_release("oldest", "");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_cmake_of_ubuntu_22_04_works() {
    check_release("ubuntu", "");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_newest_cmake_works_with_short_object_folders() {
    check_release("newest", "-DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn one_run_of_ninja_gives_each_configuration_its_own_api() {
    let project = conditional_project(
        "C",
        "rocm_gen_stub_library(two HEADER inc/xy.h)\nrocm_gen_stub_coverage(coverage LIBRARY two)",
    );
    configure(
        &project,
        "-G 'Ninja Multi-Config' -DCMAKE_C_COMPILER=gcc -DCMAKE_CROSS_CONFIGS=all -DCMAKE_DEFAULT_CONFIGS=all",
    );
    assert_eq!(built_api(&project, "Release/libtwo.so"), "xy_a xy_release");
    assert_eq!(built_api(&project, "Debug/libtwo.so"), "xy_a");
    assert!(project.ok("cmake --build b").contains("no work to do"));
    project.ok("sleep 0.05; sed -i s/xy_a/xy_b/ p/inc/xy.h");
    assert_eq!(built_api(&project, "Release/libtwo.so"), "xy_b xy_release");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_configuration_that_is_not_built_is_not_read() {
    let project = conditional_project("C", "rocm_gen_stub_library(two HEADER inc/xy.h)");
    project.append("p/inc/xy.h", "#ifdef NDEBUG\n#error only for debugging\n#endif\n");
    configure(&project, "-G 'Ninja Multi-Config' -DCMAKE_C_COMPILER=gcc -DCMAKE_CROSS_CONFIGS=all");
    assert_eq!(built_api(&project, "Debug/libtwo.so"), "xy_a");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_program_finds_a_header_that_is_directly_in_an_include_folder() {
    let project = conditional_project(
        "C",
        r"
        rocm_gen_stub_library(two HEADER inc/xy.h)
        add_executable(main main.c)
        target_link_libraries(main PRIVATE two)
        ",
    );
    project.write("p/main.c", "#include <xy.h>\nint main(void) { return xy_a() != XY_FAILED; }");
    configure(&project, "-G Ninja");
    project.ok("cmake --build b; b/main");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_newest_cmake_has_no_warning_about_installed_tests() {
    let (project, cmake) = (Project::example(), dependency("cmake-newest/cmake/data/bin/cmake"));
    let outcome = project.run(&format!(
        "rocm-gen cmake --output package
         '{cmake}' -S gpu_tests -B b -DRocmGen_DIR=$PWD/package -DCMAKE_PREFIX_PATH='{}'",
        dependency("catch2")
    ));
    assert_eq!(outcome.exits(0, &[]).stderr, "");
}
