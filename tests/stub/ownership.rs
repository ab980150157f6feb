//! Which headers are the library's, when nothing but `--header` says what the API is.

use super::{c_api, listed};
use crate::support::{Project, words};

#[test]
fn the_c_library_is_never_part_of_it() {
    let project = c_api(
        "#include <stdio.h>\n#include <stdlib.h>\nint xy_open(FILE*);\nint other_name(void);\nextern int xy_level;",
    );
    assert_eq!(listed(&project, ""), ["other_name", "xy_level", "xy_open"]);
    assert_eq!(listed(&project, "--prefix f,xy_,other_"), ["other_name", "xy_level", "xy_open"]);
}

#[test]
fn a_function_of_the_c_library_that_the_header_repeats_is_left_out() {
    let project = c_api("#include <stdlib.h>\nint atoi(const char*);\nint xy_open(void);");
    let outcome =
        project.warns("rocm-gen stub list --header inc/xy.h -std=c11", &["`atoi` is left out"]);
    assert_eq!(outcome.stdout, "xy_open\n");
}

#[test]
fn an_umbrella_brings_its_folder_and_names_what_it_leaves_out() {
    let project = Project::with(&[
        (
            "inc/xy/xy.h",
            "#include <dep/dep.h>\n#include <xy/part.h>\n#include <xy/made.h>\nint xy_all(void);",
        ),
        ("inc/xy/part.h", "#include \"deep/more.h\"\nint part_one(void);"),
        ("inc/xy/deep/more.h", "int more(void);"),
        ("build/xy/made.h", "int made(void);"),
        ("inc/dep/dep.h", "int dep_init(void);"),
    ]);
    let list = "rocm-gen stub list --header inc/xy/xy.h -Iinc -Ibuild";
    let outcome = project.warns(list, &["inc/dep/dep.h", "`dep_init`", "--header"]);
    assert_eq!(words(&outcome.stdout), ["made", "more", "part_one", "xy_all"]);
    let outcome = project.run(&format!("{list} --header inc/dep/dep.h")).exits(0, &[]);
    assert_eq!((words(&outcome.stdout).len(), outcome.stderr.as_str()), (5, ""));
}

#[test]
fn in_a_folder_that_libraries_share_a_header_needs_a_sign() {
    let includes = "#include \"quoted.h\"\n#include <angled.h>\n#include <xy_named.h>\n#include <alike.h>\n#include <back.h>";
    for (folder, expected) in [
        ("include", "back named quoted xy_alike xy_top"),
        ("usr/include", "back named xy_alike xy_top"),
    ] {
        let project = Project::new();
        for (name, text) in [
            ("xy.h", format!("#pragma once\n{includes}\nint xy_top(void);").as_str()),
            ("quoted.h", "int quoted(void);"),
            ("angled.h", "int angled(void);"),
            ("xy_named.h", "int named(void);"),
            ("alike.h", "int xy_alike(void);"),
            ("back.h", "#pragma once\n#include <xy.h>\nint back(void);"),
        ] {
            project.write(&format!("{folder}/{name}"), text);
        }
        let outcome = project
            .warns(&format!("rocm-gen stub list --header {folder}/xy.h -I{folder}"), &["angled.h"]);
        assert_eq!(words(&outcome.stdout).join(" "), expected);
    }
}

#[test]
fn several_headers_give_one_stub() {
    let project = c_api("xy_status xy_a(void);");
    project.write("inc/extra.h", "#include \"xy.h\"\nxy_status extra(void);");
    project.write("inc/unguarded.h", "struct once { int a; };\nxy_status unguarded(void);");
    project.append("inc/xy.h", "#include \"unguarded.h\"\n");
    let headers = "--header inc/xy.h --header inc/extra.h --header inc/unguarded.h";
    let symbols = project.ok(&format!(
        "rocm-gen stub {headers} --mode stub -qo stub.c; cc -Iinc -c stub.c; LC_ALL=C nm -j stub.o"
    ));
    assert_eq!(words(&symbols), ["_Z5extrav", "_Z9unguardedv", "extra", "unguarded", "xy_a"]);
}

#[test]
fn a_preset_needs_no_header_and_follows_one_that_has_moved() {
    let header = "typedef enum { AMD_COMGR_STATUS_SUCCESS, AMD_COMGR_STATUS_ERROR } amd_comgr_status_t;\namd_comgr_status_t amd_comgr_go(void);";
    let project = Project::with(&[("5/amd_comgr.h", header), ("6/amd_comgr/amd_comgr.h", header)]);
    for release in ["5", "6"] {
        project.ok(&format!("rocm-gen stub --api amd_comgr -I{release} --mode stub -o stub.c; cc -I{release} -c stub.c"));
    }
    project.write("flags", "-nostdinc");
    project.fails(
        "rocm-gen stub list --api amd_comgr --flags-file flags",
        &["is not on the include path"],
    );
}

#[test]
fn one_cause_gives_one_message() {
    let unmarked: String = (0..300)
        .map(|index| format!("xy_status xy_{index}(void);\nxy_status legacy_{index}(void);\n"))
        .collect();
    let project = c_api(&format!("#define API\nAPI xy_status xy_a(void);\n{unmarked}"));
    let outcome = project.warns(
        "rocm-gen stub list --header inc/xy.h --prefix xy_ --export-macro API",
        &["`legacy_0`", "`xy_0`", "296 more"],
    );
    assert_eq!(outcome.stderr.matches("warning").count(), 2);
}
