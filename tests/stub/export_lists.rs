//! `stub verify --exports`, and import libraries.

use super::c_api;
use crate::support::Project;

#[test]
fn the_export_lists_that_are_generated_pass_as_kept_by_hand() {
    let project = c_api("xy_status xy_a(void); void xy_b(void); extern int xy_v;");
    for (mode, file) in [("version-script", "xy.map"), ("def", "xy.def")] {
        project.ok(&format!("rocm-gen stub --header inc/xy.h --mode {mode} -o {file}"));
        let verify =
            project.run(&format!("rocm-gen stub verify --header inc/xy.h --exports {file}"));
        assert_eq!(verify.exits(0, &[]).stderr, "");
    }
}

#[test]
fn a_version_script_passes_just_when_the_linker_exports_the_api() {
    let project = c_api("void xy_read(void); void xy_close(void);");
    project.write("xy.c", "void xy_read(void) {} void xy_close(void) {}");
    let scripts = [
        "{ global: xy_read; local: *; };",
        "{ global: xy_read; };",
        "{ global: xy_*; local: xy_close; };",
        "{ global: xy_*; local: xy_c*; };",
        "{ global: *; local: xy_c*; };",
        "A { xy_rea?; }; B { global: xy_[a-c]*; local: *; } A;",
        "{ global: \"xy_*\"; local: *; };",
        "{ global: extern \"C\" { xy_read; xy_close }; local: *; };",
    ];
    for script in scripts {
        project.write("xy.map", script);
        project.ok("cc -shared xy.c -Wl,--version-script=xy.map -o libxy.so");
        let verify =
            |option| project.run(&format!("rocm-gen stub verify --header inc/xy.h {option}")).code;
        assert_eq!(verify("--exports xy.map"), verify("--library libxy.so"), "{script}");
    }
}

#[test]
fn a_version_script_that_the_linker_refuses_is_refused() {
    let project = c_api("void xy_read(void);");
    project.write("xy.c", "void xy_read(void) {}");
    for script in [
        "{ local: *; global: xy_*; };",
        "{ xy_*; local: *; };",
        "A { xy_*; } B;",
        "A { xy_*; }; A { };",
        "{ xy_*; }; A { };",
    ] {
        project.write("xy.map", script);
        project.fails("cc -shared xy.c -Wl,--version-script=xy.map", &[]);
        project.fails("rocm-gen stub verify --header inc/xy.h --exports xy.map", &["xy.map:1"]);
    }
}

#[test]
fn cxx_entries_count_as_they_do_for_the_linker() {
    let declarations = "struct xy_s; void xy_f(const char*, unsigned long, xy_s&, void (*)(int, ...), int (*)[3], decltype(nullptr), float _Complex)";
    let project = Project::with(&[
        ("xy.h", &format!("{declarations};")),
        ("xy.cpp", &format!("{declarations} {{}}")),
    ]);
    let exact = "\"xy_f(char const*, unsigned long, xy_s&, void (*)(int, ...), int (*) [3], decltype(nullptr), float _Complex)\"";
    let mut verdicts = Vec::new();
    for entry in [exact, "\"xy_f(int)\"", "xy_f", "\"xy_f\"", "xy_f*", "xy_?", "*xy_s*", "_Z*"] {
        project.write("xy.map", format!("{{ global: extern \"C++\" {{ {entry}; }}; local: *; }};"));
        project.ok("c++ -shared xy.cpp -Wl,--version-script=xy.map -o libxy.so");
        let verify =
            |option| project.run(&format!("rocm-gen stub verify --header xy.h {option}")).code;
        verdicts.push(verify("--library libxy.so"));
        assert_eq!(Some(&verify("--exports xy.map")), verdicts.last(), "{entry}");
    }
    assert_eq!(verdicts[..2], [Some(0), Some(1)]);
}

#[test]
fn the_kind_of_list_is_told_by_its_content() {
    let project = c_api("void xy_run(void);");
    project.write("xy.so.def", "# EXPORTS\nVERSION\n{ global: xy_run; local: *; };");
    project.write("xy.txt", "; { a comment }\nLIBRARY xy\nEXPORTS xy_run");
    for file in ["xy.so.def", "xy.txt"] {
        project.ok(&format!("rocm-gen stub verify --header inc/xy.h --exports {file}"));
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn an_import_library_tells_functions_from_data() {
    let project = c_api("void xy_run(void); extern int xy_count;");
    project.write("xy.c", "void xy_run(void) {} int xy_count; void xy_more(void) {}");
    project.ok("x86_64-w64-mingw32-gcc -shared xy.c -o xy.dll -Wl,--out-implib,libxy.dll.a");
    let verify = "rocm-gen stub verify --header inc/xy.h --target x86_64-windows-gnu --library";
    let of_dll = project.ok(&format!("{verify} xy.dll"));
    assert!(
        of_dll.starts_with("xy.dll has the whole API") && of_dll.contains("xy_more"),
        "{of_dll}"
    );
    assert_eq!(
        project.ok(&format!("{verify} libxy.dll.a")),
        of_dll.replace("xy.dll", "libxy.dll.a")
    );
    project.replace("inc/xy.h", "extern int xy_count", "int xy_count(void)");
    project.fails(&format!("{verify} libxy.dll.a"), &["`xy_count` is data"]);
}
