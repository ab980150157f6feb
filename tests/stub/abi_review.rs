//! `stub diff` in a pull request: `--since`, `--accept` and `--exclude`.

use super::c_api;
use crate::support::{COMMIT, Project};

const SINCE: &str = "rocm-gen stub diff --since HEAD --header inc/xy.h";

fn committed(declarations: &str) -> Project {
    let project = c_api(declarations);
    project.ok(COMMIT);
    project
}

/// Writes the entries that the report prints to `known.yaml`, each with a reason.
fn accept_all(project: &Project) {
    let report = project.fails(SINCE, &[]).stdout;
    let entries: Vec<&str> = report.lines().filter(|line| line.starts_with("- {")).collect();
    project
        .write("known.yaml", entries.join("\n").replace("reason: \"\"", "reason: Nobody uses it"));
}

#[test]
fn the_included_headers_are_the_revisions_too() {
    let project =
        c_api("#include \"sub/types.h\"\n#include <size.h>\nxy_status xy_get(struct xy_info*);");
    project.write(
        "inc/sub/types.h",
        "#pragma once\nstruct xy_info { int count; };\n#define XY_FLAG 1",
    );
    project.write(".gitignore", "build");
    project.write("build/size.h", "#define XY_SIZE 1");
    project.ok(COMMIT);
    let since = format!("{SINCE} -Ibuild");
    assert_eq!(project.run(&since).exits(0, &[]).stdout, "The ABI is unchanged\n");

    // The folder is gone, and the generated header is the same for both sides.
    project.ok("git mv inc/sub/types.h inc/types.h; rm -rf inc/sub; echo '#define XY_SIZE 2' > build/size.h");
    project.replace("inc/xy.h", "sub/types.h", "types.h");
    assert_eq!(project.ok(&since), "The ABI is unchanged\n");
    project.replace("inc/types.h", "XY_FLAG 1", "XY_FLAG 2");
    let status = project.ok("git status --short");
    assert!(project.fails(&since, &["`HEAD`"]).stdout.contains("XY_FLAG: 1 -> 2"));
    assert_eq!(project.ok("git status --short"), status);
}

#[test]
fn a_header_is_found_through_links_and_in_submodules() {
    let project = c_api("#include <xy/flags.h>\n#include \"sub/more.h\"\nvoid xy_run(void);");
    project.write("src/flags.h", "#define XY_FLAG 1");
    project.write("inc/sub/more.h", "#define XY_MORE 1");
    project.write(".gitignore", "inc/xy");
    project.ok(&format!(
        "(cd inc/sub; {COMMIT}); {COMMIT}; mkdir inc/xy; ln -s ../../src/flags.h inc/xy/flags.h"
    ));
    project.ok(&format!("sed -i s/1/2/ src/flags.h inc/sub/more.h; cd inc/sub; {COMMIT}"));
    let report = project
        .fails("cd src; rocm-gen stub diff --since HEAD --header ../inc/xy.h -I../inc", &[])
        .stdout;
    assert!(report.contains("XY_FLAG: 1 -> 2") && report.contains("XY_MORE: 1 -> 2"), "{report}");
}

#[test]
fn a_header_is_never_compared_with_itself() {
    let project = committed("void xy_run(void);");
    project.fails(&SINCE.replace("HEAD", "v9"), &["no revision `v9`"]);
    project.write("made/rccl/rccl.h", "int ncclRun(void);");
    project.fails("rocm-gen stub diff --since HEAD --api rccl -Imade", &["git does not track it"]);
    project.fails(&format!("{SINCE} --header made/rccl/rccl.h"), &["git does not track it"]);
    project.warns(&format!("git add made; {SINCE} --header made/rccl/rccl.h"), &["counts as new"]);
    project
        .fails("rocm-gen stub diff --since HEAD --header made/rccl/rccl.h", &["has no such file"]);
    project.fails(
        &format!("rm -rf .git; GIT_CEILING_DIRECTORIES=$(dirname $PWD) {SINCE}"),
        &["git cannot be asked"],
    );
}

#[test]
fn what_cannot_be_read_from_the_revision_is_named() {
    let project = c_api("#include <xy_flags.h>\n#include \"config.h\"\nvoid xy_run(void);");
    project.write("inc/v1/xy_flags.h", "#define XY_FLAG 1");
    project.write("inc/v2/xy_flags.h", "#define XY_FLAG 2");
    project.ok(&format!("ln -s v1 inc/now; {COMMIT}; touch inc/config.h; ln -sfn v2 inc/now"));
    let outcome =
        project.fails(&format!("{SINCE} -Iinc/now"), &["git does not track `inc/config.h`"]);
    assert!(outcome.stdout.contains("XY_FLAG: 1 -> 2"));
    project.fails(
        &format!("git mv inc/v1 inc/v3; {SINCE} -Iinc/v3"),
        &["was read without `xy_flags.h`"],
    );
}

#[test]
fn an_entry_accepts_one_change_and_no_later_one() {
    let project = committed(
        "struct s { int a; }; struct t { struct s in; int b; }; void xy_f(struct t*); void xy_g(void);",
    );
    project.replace("inc/xy.h", "int a;", "int a, more;");
    project.replace("inc/xy.h", "void xy_g(void);", "");
    accept_all(&project);
    let accepting = format!("{SINCE} --accept known.yaml");
    assert!(project.ok(&accepting).contains("type struct s: Nobody uses it"));

    project.replace("inc/xy.h", "int a, more;", "int a; float more;");
    assert!(
        project
            .fails(&accepting, &["in another way"])
            .stdout
            .starts_with("Breaks:\n  type struct s")
    );
    project
        .fails(&format!("git checkout -q inc; {accepting}"), &["known.yaml:1", "matches nothing"]);
}

#[test]
fn an_entry_that_was_written_earlier_still_matches() {
    let project = committed("struct s { int a; }; void xy_f(struct s*);");
    project.replace("inc/xy.h", "int a;", "long a;");
    project.write(
        "known.yaml",
        "- type: struct s\n  change: 36d59a8edd5ac823\n  reason: It was never released.",
    );
    project.ok(&format!("{SINCE} --accept known.yaml"));
}

#[test]
fn a_struct_may_grow_only_at_its_end_and_behind_a_pointer() {
    for (rest, edit, breaks) in [
        ("", "long size; int a; long more;", false),
        ("\n#define XY_CONFIG {sizeof(config), 1}\n", "long size; int a; long more;", false),
        ("\n#define XY_CONFIG {(unsigned)sizeof(config)}\n", "long size; int a; long more;", false),
        ("\n#define XY_ROOM {sizeof(config) * 2}\n", "long size; int a; long more;", true),
        ("", "long size; long more; int a;", true),
        ("", "long size;", true),
        ("void xy_g(config);", "long size; int a; long more;", true),
        ("extern config xy_default;", "long size; int a; long more;", true),
        ("void xy_g(config all[]);", "long size; int a; long more;", true),
        ("struct holder { config in; int after; };", "long size; int a; long more;", true),
    ] {
        let project = committed(&format!(
            "typedef struct {{ long size; int a; }} config; void xy_f(config*); {rest}"
        ));
        project.replace("inc/xy.h", "long size; int a;", edit);
        project.write("known.yaml", "- {grows: config, reason: It starts with its size.}");
        let outcome = project.run(&format!("{SINCE} --accept known.yaml"));
        assert_eq!(
            (outcome.code, outcome.stdout.starts_with("Breaks")),
            (Some(breaks.into()), breaks),
            "{edit} {rest}"
        );
    }
}

#[test]
fn what_is_excluded_is_left_out_on_both_sides() {
    let project = c_api(
        "#define XY_BETA_LIMIT 1\nstruct xy_beta_info { int a; }; enum xy_mode { XY_ON, XY_BETA_MODE = 1 };
         void xy_run(void); void xy_beta(struct xy_beta_info*) __asm__(\"other\");",
    );
    let write = "rocm-gen stub -q --header inc/xy.h --mode abi -o";
    project.ok(&format!("{write} old.yaml; sed -i 's/ 1/ 2/; s/int a/long a/; s/void xy_beta.*//' inc/xy.h; {write} new.yaml"));
    for new in ["new.yaml", "--header inc/xy.h"] {
        let diff = format!("rocm-gen stub diff old.yaml {new}");
        project.fails(&diff, &["4 changes"]);
        assert_eq!(project.ok(&format!("{diff} --exclude '(?i)beta'")), "The ABI is unchanged\n");
    }
}

#[test]
fn the_report_grows_with_the_input() {
    let mut header = String::new();
    let (mut members, mut functions) = (String::new(), String::new());
    for index in 0..2000 {
        header += &format!("struct s{index} {{ short a; }};\n");
        members += &format!("struct s{index}* m{index};\n");
        functions += &format!("void xy_f{index}(struct context*);\n");
    }
    let project = committed(&format!("{header}struct context {{ {members} }};\n{functions}"));
    let report =
        project.fails(&format!("sed -i s/short/long/ inc/xy.h; {SINCE} --json"), &["2000 changes"]);
    assert!(report.stdout.len() < 2000 * 4000);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn ctest_compares_with_a_revision_and_accepts() {
    let project = committed("void xy_f(int);");
    project.fixture(
        "CMakeLists.txt",
        "
        cmake_minimum_required(VERSION 3.20)
        project(xy C)
        find_package(RocmGen REQUIRED)
        enable_testing()
        rocm_gen_abi_check(xy_abi SINCE HEAD ACCEPT known.yaml HEADER inc/xy.h)
        ",
    );
    let test = "ctest --test-dir build --output-on-failure >&2";
    project.ok(&format!("touch known.yaml; rocm-gen cmake -o package; cmake -B build -DRocmGen_DIR=$PWD/package; {test}"));
    project.replace("inc/xy.h", "(int)", "(long)");
    project.run(test).exits(8, &["int -> long"]);
    accept_all(&project);
    project.ok(test);
}

#[test]
fn a_header_of_the_library_that_is_not_found_stops_the_check() {
    let project = Project::with(&[
        ("repo/include/xy.h", "#include <xy/work.h>\nint xy_run(struct xy_work*);\n"),
        ("repo/include/xy/work.h", "struct xy_work { int a; };\n"),
    ]);
    project.ok(&format!("cd repo; {COMMIT}"));
    project.replace("repo/include/xy/work.h", "int a;", "long a;");
    let diff = "cd repo; rocm-gen stub diff --since HEAD --header include/xy.h";
    project.fails(diff, &["`xy/work.h` is not found", "add -I /", "repo/include\n"]);
    // The first folder lies outside the repository.
    project.fails(&format!("{diff} -I .. -I include"), &["may break"]);
}
