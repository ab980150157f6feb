//! The compiler, its flags and its target.

use super::{c_api, listed};
use crate::support::{Project, STRICT, compilers, words};

/// A header with `xy_all`, and a function for each condition.
fn conditional(conditions: &[(&str, &str)]) -> Project {
    let mut declarations = "xy_status xy_all(void);\n".to_owned();
    for (name, condition) in conditions {
        declarations += &format!("#if {condition}\nxy_status xy_{name}(void);\n#endif\n");
    }
    c_api(&declarations)
}

/// Writes a database of one command for `source`, and returns the options that choose it.
fn compiled_by(project: &Project, command: &str, source: &str) -> String {
    let entry = serde_json::json!([{
        "directory": project.path(""), "file": source, "command": format!("{command} -o a.o -c {source}"),
    }]);
    project.write("db.json", entry.to_string());
    format!("--compile-commands db.json --compiled-as {source}")
}

#[test]
fn the_command_is_that_of_the_output_itself() {
    let project = conditional(&[("extra", "defined EXTRA")]);
    let entries = serde_json::json!([
        {"directory": project.path(""), "file": "test_stub.c", "command": "cc -c test_stub.c"},
        {"directory": project.path("other"), "file": "stub.c", "command": "cc -c stub.c"},
        {"directory": project.path("other"), "file": "../stub.c", "arguments": ["cc", "-DEXTRA", "-c", "../stub.c"]},
    ]);
    project.write("db.json", entries.to_string());
    let stub = "rocm-gen stub --header inc/xy.h --mode stub --compile-commands db.json";
    project.ok(&format!("mkdir other; {stub} -o stub.c"));
    assert!(project.read("stub.c").contains("xy_extra"));
    project.fails(&format!("{stub} -o ub.c"), &["no command compiles ub.c", "--compiled-as"]);
}

#[test]
fn a_compiler_gets_flags_of_any_spelling_and_writes_nothing() {
    let project = conditional(&[
        ("cxx20", "__cplusplus >= 202002L"),
        ("defined", "defined A && defined B && defined C"),
        ("fast", "defined __FAST_MATH__"),
        ("found", "__has_include(<more.h>) && __has_include(<prefixed.h>)"),
    ]);
    project.write("folder/more.h", "");
    project.write("root/sub/prefixed.h", "");
    project.write("response", "-Wp,-DB,-MD,deps.d @inner");
    project.write("inner", "-Xpreprocessor -DC");
    project.write("launch", "#!/bin/sh\nexec \"$@\"\n");
    project.ok("chmod +x launch");
    for compiler in compilers() {
        let flags = "--std=c++20 --define-macro=A @response @absent.modmap -ffast-math -Werror -Wall -fno-rtti \
                     --include-directory folder -iprefix root/ -iwithprefix sub -MD -MF a.d -save-temps --coverage";
        let options = compiled_by(&project, &format!("./launch {compiler} {flags}"), "a.cpp");
        let before = project.ok("find . | sort");
        assert_eq!(
            listed(&project, &options),
            ["xy_all", "xy_cxx20", "xy_defined", "xy_fast", "xy_found"]
        );
        assert_eq!(project.ok("find . | sort"), before);
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn clangs_own_flags_work() {
    let project =
        conditional(&[("forced", "defined FORCED"), ("short", "__SIZEOF_WCHAR_T__ == 2")]);
    project.write("pch.h", "#define FORCED");
    let flags = "-fprofile-instr-generate -fcoverage-mapping -Xclang -include-pch -Xclang absent.pch \
                 -Xclang -include -Xclang pch.h -Xclang -fwchar-type=short -stdlib=libstdc++";
    let options = compiled_by(&project, &format!("clang++ {flags}"), "a.cpp");
    assert_eq!(listed(&project, &options), ["xy_all", "xy_forced", "xy_short"]);
}

#[test]
fn the_flags_of_cl_and_clang_cl_are_read() {
    let project = conditional(&[
        ("clang", "defined __clang__"),
        ("debug", "defined _DEBUG && defined _DLL && defined _MSC_VER && A == 2"),
        ("found", "__has_include(<more.h>)"),
        ("new", "_MSVC_LANG >= 202002L"),
    ]);
    project.write("folder/more.h", "");
    let flags = "/nologo -TP /DA=2 /EHsc /Ob0 /Od /RTC1 -MDd -Zi /W4 -std:c++20 /FS /Fdx.pdb";
    let options =
        compiled_by(&project, &format!("C:/VC/cl.exe {flags} -external:Ifolder"), "a.cpp");
    assert_eq!(listed(&project, &options), ["xy_all", "xy_debug", "xy_found", "xy_new"]);
    let options = compiled_by(&project, "clang-cl -imsvcfolder /clang:-DA", "a.cpp");
    assert_eq!(listed(&project, &options), ["xy_all", "xy_clang", "xy_found"]);
    let options = compiled_by(&project, "cl /Zc:wchar_t-", "a.cpp");
    project.fails(
        &format!("rocm-gen stub list --header inc/xy.h {options}"),
        &["db.json", "`/Zc:wchar_t-`"],
    );
}

#[test]
fn without_a_compiler_a_flag_that_is_not_understood_is_an_error() {
    let project = conditional(&[]);
    for flag in ["-mavx2", "-ffast-math", "-fshort-wchar", "-m32", "-undef", "-iprefix\nx"] {
        project.write("flags", format!("-Wall\n-g\n-fPIC\n{flag}\n"));
        let named = flag.replace('\n', " ");
        project.fails(
            "rocm-gen stub list --header inc/xy.h --flags-file flags",
            &["flags: error", &named, "--compiler"],
        );
    }
    assert_eq!(listed(&project, "-stdlib=libc++ --flag=-Wall"), ["xy_all"]);
}

#[test]
fn a_compiler_that_lacks_cxx_is_still_asked_about_c() {
    let project = conditional(&[]);
    project.write("only-c", "#!/bin/sh\ncase \"$*\" in *.cpp) echo 'error: no cc1plus' >&2; exit 1;; esac\nexec cc \"$@\"\n");
    let list = "chmod +x only-c; rocm-gen stub list --header inc/xy.h --compiler ./only-c";
    assert_eq!(project.warns(list, &["no cc1plus", "only C++ callers"]).stdout, "xy_all\n");
    project.fails(&format!("{list} -std=c++17"), &["no cc1plus"]);
}

#[test]
fn feature_tests_are_answered_by_the_compiler() {
    let tests = [
        "__has_builtin(__builtin_no_such_thing)",
        "__has_builtin(__builtin_sinf)",
        "__has_builtin(__builtin_assume)",
        "__has_builtin(__builtin_speculation_safe_value)",
        "__has_builtin(__is_same)",
        "__has_attribute(retain)",
        "__has_attribute(__access__)",
        "__has_attribute(overloadable)",
        "__has_cpp_attribute(nodiscard) > 201603",
        "__has_cpp_attribute(gnu::cold)",
        "defined __has_feature",
        "defined __COUNTER__",
    ];
    let mut header = "#ifdef __cplusplus\nextern \"C\" {\nint xy_all(void);\n".to_owned();
    for (index, test) in tests.iter().enumerate() {
        header += &format!(
            "#if {test}\nint xy_{index}(void);\n#if __has_attribute(weak) && !__has_attribute(x{index})\nint xy_in_{index}(void);\n#endif\n#endif\n"
        );
    }
    let project = Project::with(&[("inc/xy.h", &(header + "}\n#endif\n"))]);
    for compiler in compilers() {
        let expected = project.ok(&format!(
            "{compiler} -E -P -xc++ inc/xy.h | grep -o 'xy_[a-z_0-9]*' | LC_ALL=C sort"
        ));
        assert_eq!(listed(&project, &format!("--compiler {compiler}")), words(&expected));
        if project.ok(&format!("{compiler} -dumpversion")) == "12\n" {
            assert_eq!(listed(&project, ""), words(&expected));
        }
    }
    let project = conditional(&[("pause", "__has_builtin(__builtin_ia32_pause)")]);
    project
        .fails("rocm-gen stub list --header inc/xy.h", &["xy.h:7:", "only a compiler can answer"]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_target_counts_beside_a_compiler_or_the_pair_is_refused() {
    let project = conditional(&[("windows", "defined _WIN32")]);
    assert_eq!(
        listed(&project, "--compiler clang --target x86_64-windows-gnu"),
        ["xy_all", "xy_windows"]
    );
    let list = "rocm-gen stub list --header inc/xy.h";
    project.fails(
        &format!("{list} --compiler gcc --target x86_64-windows-gnu"),
        &["`gcc`", "--target"],
    );
    project.fails(&format!("{list} --compiler cl --target x86_64-linux-gnu"), &["--target"]);
}

#[test]
fn the_sign_of_char_is_the_targets() {
    let project = conditional(&[("signed", r"'\xff' < 0")]);
    assert_eq!(listed(&project, "--target x86_64-linux-gnu"), ["xy_all", "xy_signed"]);
    assert_eq!(listed(&project, "--target aarch64-linux-gnu"), ["xy_all"]);
    assert_eq!(listed(&project, "--compiler 'cc -funsigned-char'"), ["xy_all"]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_source_without_the_header_compiles_only_where_its_types_hold() {
    let by_processor =
        "#ifdef __aarch64__\ntypedef long xy_size;\n#else\ntypedef int xy_size;\n#endif";
    for (types, holds_on_aarch64) in [
        ("#include <stdint.h>\ntypedef int64_t xy_size;", true),
        ("#include <stddef.h>\ntypedef wchar_t xy_size;", false),
        ("typedef long double xy_size;", false),
        (by_processor, false),
    ] {
        let project = c_api(&format!("{types}\nxy_size xy_count(void);"));
        let options =
            "--target x86_64-linux-gnu --mode stub --all --self-contained --returns xy_size=-1";
        project.ok(&format!("rocm-gen stub --header inc/xy.h {options} -o stub.c"));
        let compile =
            |target: &str| project.run(&format!("clang {STRICT} --target={target} -c stub.c"));
        compile("x86_64-linux-gnu").exits(0, &[]);
        compile("x86_64-windows-gnu").exits(1, &["has the types of x86_64-linux-gnu"]);
        compile("i686-linux-gnu").exits(1, &["x86_64_linux_gnu"]);
        assert_eq!(compile("aarch64-linux-gnu").code == Some(0), holds_on_aarch64, "{types}");
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_types_of_c23_are_read() {
    let project = Project::with(&[(
        "all.h",
        "enum xy_small : unsigned char { XY_A = 1'0 };
         struct xy_bits { char a; _BitInt(24) b; unsigned _BitInt(70) c; enum xy_small d; __typeof__(0b1) e; };
         [[nodiscard]] struct xy_bits xy_make(unsigned _BitInt(3) n);",
    )]);
    let reading = "--header all.h -std=c2x --compiler clang --target x86_64-linux-gnu";
    let compiler = "clang -std=c2x --target=x86_64-linux-gnu";
    assert_eq!(super::layouts::check(&project, reading, compiler), 1);
    for form in ["", "--self-contained"] {
        project.ok(&format!(
            "rocm-gen stub {reading} --mode stub --all {form} -o stub.c; {compiler} -c stub.c"
        ));
    }

    let newer = "constexpr int xy_n = 2; typedef typeof_unqual(const bool) xy_flag; typedef typeof(nullptr) xy_null;
                 struct xy_all { xy_flag a[xy_n]; alignas(16) xy_null b; _Decimal64 c; }; void xy_f(struct xy_all*, ...);";
    project.write("all.h", newer);
    let baseline = project
        .ok("rocm-gen stub --header all.h -std=c23 --target x86_64-linux-gnu --mode abi -o -");
    assert!(
        baseline.contains("kind: struct\n    size: 32\n    alignment: 16")
            && !baseline.contains("unknown"),
        "{baseline}"
    );
}

#[test]
fn a_macro_in_pragma_pack_means_what_it_does_to_the_compiler() {
    let header = r#"
        #define PACKING 1
        #pragma pack(push, PACKING)
        struct a { char c; int i; };
        #pragma pack(pop)
        #pragma pack(PACKING)
        struct b { char c; int i; };
        #pragma pack()
        _Pragma("pack(push, label, PACKING)")
        struct c { char c; int i; };
        void use(struct a*, struct b*, struct c*);
        "#;
    let project = Project::with(&[("all.h", header)]);
    for compiler in compilers() {
        let reading = format!("--header all.h --compiler {compiler}");
        assert_eq!(super::layouts::check(&project, &reading, &format!("{compiler} -xc")), 3);
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn has_include_finds_just_what_the_compiler_finds() {
    let headers = ["arm_neon.h", "immintrin.h", "intrin.h", "windows.h", "stddef.h", "vector"];
    let mut declarations = String::new();
    for (index, header) in headers.iter().chain(&["tr1/memory"]).enumerate() {
        declarations += &format!("#if __has_include(<{header}>)\nvoid xy_{index}(void);\n#endif\n");
    }
    let project = c_api(&declarations);
    let by_compiler = project.ok("g++ -E -P -x c++ inc/xy.h | grep -o 'xy_[0-9]'");
    assert_eq!(listed(&project, "--compiler g++"), words(&by_compiler));
    assert_eq!(listed(&project, "--target aarch64-linux-gnu"), ["xy_0", "xy_4", "xy_5"]);
}

#[test]
fn flags_take_effect_in_the_compilers_order() {
    let project =
        conditional(&[("a", "defined A"), ("b", "defined B"), ("new", "__cplusplus > 201703L")]);
    project.write("macros.h", "#define B\nvoid xy_dropped(void);");
    for compiler in ["cc ", ""] {
        let flags = format!("--compiler='{compiler}-Wp,-DA -UA -imacros macros.h -std=c++20'");
        let options = format!("{flags} --std c11 --prefix xy_");
        assert_eq!(listed(&project, &options), ["xy_a", "xy_all", "xy_b", "xy_new"]);
    }
}

#[test]
fn a_layout_flag_counts_that_a_wrapper_adds() {
    let project = c_api("xy_status xy_all(void);");
    for compiler in compilers() {
        project.write("wrapper", format!("#!/bin/sh\nexec {compiler} -fshort-enums \"$@\"\n"));
        project.ok("chmod +x wrapper; rocm-gen stub --header inc/xy.h --compiler ./wrapper --mode abi -o abi.yaml");
        assert!(project.read("abi.yaml").contains("kind: enum\n    size: 1\n"));
    }
}

#[test]
fn clang_cl_has_its_own_answers_or_none() {
    let project = conditional(&[
        ("fast", "defined __OPTIMIZE__"),
        ("imports", "__has_declspec_attribute(dllimport)"),
        ("old", "_MSC_VER == 1910"),
    ]);
    let options = "--compiler 'clang-cl /O2 -fms-compatibility-version=19.10'";
    assert_eq!(listed(&project, options), ["xy_all", "xy_fast", "xy_imports", "xy_old"]);
    conditional(&[("rare", "__has_feature(rare)")])
        .fails(&format!("rocm-gen stub list --header inc/xy.h {options}"), &["only a compiler"]);
}

#[test]
fn an_error_in_a_cxx_build_stops_the_run() {
    let project = c_api("void xy_all(void);\n#ifdef __cplusplus\n#error configure first\n#endif");
    let options = compiled_by(&project, "c++", "a.cpp");
    project.fails(&format!("rocm-gen stub list --header inc/xy.h {options}"), &["configure first"]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_kernel_is_left_out_aloud_and_a_function_for_both_sides_is_defined() {
    let project = c_api(
        "__attribute__((global)) void xy_kernel(int*);\n__attribute__((host, device)) xy_status xy_both(int);",
    );
    let compiler = "clang -x hip --cuda-host-only -nogpuinc -nogpulib";
    let stub =
        format!("rocm-gen stub --header inc/xy.h --compiler '{compiler}' --mode stub -o stub.cpp");
    project.warns(&stub, &["`xy_kernel` is left out"]);
    assert_eq!(project.ok(&format!("{compiler} -Iinc -c stub.cpp; nm -gj stub.o")), "xy_both\n");
}

#[test]
fn a_command_may_start_with_a_variable() {
    let project = conditional(&[("extra", "defined EXTRA")]);
    let options = compiled_by(&project, "TMPDIR=/tmp cc -DEXTRA", "a.c");
    assert_eq!(listed(&project, &options), ["xy_all", "xy_extra"]);
}

#[test]
fn a_layout_by_rules_that_are_not_modelled_is_unknown() {
    for (declaration, option) in [
        ("struct s { char a; _Alignas(8) char b; };", "--flag=-fpack-struct"),
        ("struct s { char a; int : 0; char b; };", "--flag=-fpack-struct=2"),
        (
            "struct __attribute__((ms_struct)) s { char a : 2; int b : 3; };",
            "--target aarch64-linux-gnu",
        ),
    ] {
        let write = format!("rocm-gen stub --header inc/xy.h {option} --mode abi -o abi.yaml");
        c_api(&format!("{declaration} void xy_f(struct s*);"))
            .warns(&write, &["`struct s` is unknown"]);
    }
}
