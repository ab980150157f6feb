//! The messages of `stub diff` and `stub verify --exports`, and the text of a baseline.

use super::Transcript;
use crate::support::Project;

const WRITE: &str = "rocm-gen stub --header xy.h --mode abi --target x86_64-linux-gnu -o abi.yaml";

fn with_header() -> Transcript {
    let transcript = Transcript::new(Project::new());
    transcript.write(
        "xy.h",
        "
        #define XY_MAX 32
        typedef enum { XY_OK, XY_FAILED, XY_STATUS_LAST = XY_FAILED } xy_status;
        typedef struct { unsigned count : 6; unsigned long values[XY_MAX]; } xy_table;
        typedef struct { xy_table table; int id; } xy_device;
        typedef void (*xy_hook)(int);
        typedef struct xy_context* xy_handle;
        extern const char* const xy_name;
        xy_status xy_read(xy_handle handle, xy_table* table);
        xy_status xy_find(xy_device* device, xy_hook hook);
        xy_status xy_close(xy_handle handle);
        ",
    );
    transcript
}

#[test]
fn comparing() {
    let mut transcript = with_header();
    transcript.run(&format!("{WRITE}; cat abi.yaml"));
    transcript.run("rocm-gen stub diff abi.yaml --header xy.h");
    transcript.project.replace(
        "xy.h",
        "XY_STATUS_LAST = XY_FAILED",
        "XY_BUSY, XY_STATUS_LAST = XY_BUSY",
    );
    transcript.run("rocm-gen stub diff abi.yaml --header xy.h");
    transcript.project.replace("xy.h", "XY_MAX 32", "XY_MAX 33");
    transcript.run("rocm-gen stub diff abi.yaml --header xy.h --json");
    transcript.project.replace("xy.h", "xy_close", "xy_destroy");
    transcript.project.replace("xy.h", "(int)", "(int, void*)");
    transcript.run("rocm-gen stub diff abi.yaml --header xy.h");
    transcript.assert_snapshot("abi_comparing");
}

#[test]
fn reviewing() {
    let mut transcript = with_header();
    transcript.project.append("xy.h", "#define XY_MINOR 1\ntypedef enum { ON, OFF } xy_mode;\nvoid xy_copy(void* to, void* from, int size);");
    transcript.run(WRITE);
    for (old, new) in [
        ("MINOR 1", "MINOR 2"),
        ("ON, OFF", "XY_ON, XY_OFF"),
        ("int size", "long offset, int size"),
        ("int id;", "int id; long more;"),
    ] {
        transcript.project.replace("xy.h", old, new);
    }
    let diff = "rocm-gen stub diff abi.yaml --header xy.h";
    transcript.run(diff);
    transcript.run(&format!(
        "{diff} 2>&1 | grep '^- .*xy_[cm]' > known.yaml; {diff} --accept known.yaml"
    ));
    transcript.project.replace("known.yaml", "\"\"", "It is new in this release");
    transcript
        .project
        .append("known.yaml", "- {grows: xy_device, reason: Only the library makes one}\n");
    transcript.run(&format!("{diff} --accept known.yaml"));
    for entry in [
        "{grows: xy_devise, reason: a}",
        "{typ: a}",
        "{type: a, reason: b}",
        "{type: a, change: b, reason: c}",
    ] {
        transcript.run(&format!(
            "(cat known.yaml; echo '- {entry}') > bad.yaml; {diff} --accept bad.yaml > /dev/null"
        ));
    }
    transcript.assert_snapshot("abi_reviewing");
}

#[test]
fn bad_baselines() {
    let mut transcript = with_header();
    transcript.run(WRITE);
    let edits = [
        "s/^version: 2/version: 3\\nmore: 1/",
        "s/^target: .*/target: vax/",
        "s/  xy_close.*/&\\n&/",
        "s/(xy_handle)/(xy_handle/",
        "s/(xy_handle)/(xy_handel)/",
        "s/void(int)/xy_hook/",
        "s/^variables:/<<<<<<< HEAD/",
        "/^variables:/,$d",
    ];
    for edit in edits {
        transcript.run(&format!(
            "sed '{edit}' abi.yaml > bad.yaml; rocm-gen stub diff bad.yaml abi.yaml"
        ));
    }
    transcript.run("rocm-gen stub diff abi.yaml");
    transcript.run("rocm-gen stub diff abi.yaml --header xy.h --target aarch64-linux-gnu");
    transcript.assert_snapshot("abi_bad_baselines");
}

#[test]
fn export_lists() {
    let mut transcript = with_header();
    transcript.write("good.map", "{ global: xy_*; local: *; };");
    transcript.write("short.map", "XY_1 {\nglobal: xy_r*; xy_clsoe;\nlocal: *;\n};");
    transcript.write("broken.map", "XY_1 {\nglobal: xy_read xy_close;\n};");
    transcript
        .write("xy.def", "LIBRARY xy\nEXPORTS\nxy_read @1\nxy_name\nxy_close PRIVATE ; old\n");
    for file in ["good.map", "short.map", "broken.map", "xy.def"] {
        transcript.run(&format!("rocm-gen stub verify --header xy.h --exports {file}"));
    }
    transcript.assert_snapshot("abi_export_lists");
}
