//! `rocm-gen stub`.

mod abi;
mod abi_edits;
mod abi_review;
mod c_libraries;
mod clang;
mod export_lists;
mod failing;
mod forms;
mod generated;
mod languages;
pub mod layouts;
mod libraries;
mod loader;
mod modes;
mod option_mixes;
mod ownership;
mod reading;
mod rocm;
mod steering;
mod toolchain;

use crate::support::{Project, STRICT, words};

/// The options that describe the API of [`api`].
const XY: &str = "--header xy.h --export-macro API --status-type st --return-value ST_UNSUPPORTED";

/// A project whose `xy.h`, for C++ alone, has `declarations` in its `extern "C"` block, from line 5.
fn api(declarations: &str) -> Project {
    let start = "#pragma once\n#define API __attribute__((visibility(\"default\")))\n\
                 typedef enum { ST_OK, ST_BAD, ST_UNSUPPORTED } st;\nextern \"C\" {\n";
    Project::with(&[("xy.h", &format!("{start}{declarations}\n}}\n"))])
}

/// A project whose `inc/xy.h`, for C and C++, has `xy_status` and then `declarations`.
pub fn c_api(declarations: &str) -> Project {
    let declarations = unindent::unindent(declarations);
    let header = format!(
        r#"#pragma once
#ifdef __cplusplus
extern "C" {{
#endif
typedef enum {{ XY_OK, XY_NOT_SUPPORTED = 7 }} xy_status;
{declarations}
#ifdef __cplusplus
}}
#endif
"#
    );
    Project::with(&[("inc/xy.h", &header)])
}

/// What `stub list` prints for `inc/xy.h`, which must be without a warning.
#[track_caller]
fn listed(project: &Project, options: &str) -> Vec<String> {
    let outcome =
        project.run(&format!("rocm-gen stub list --header inc/xy.h {options}")).exits(0, &[]);
    assert_eq!(outcome.stderr, "");
    words(&outcome.stdout).into_iter().map(str::to_owned).collect()
}

/// Runs `statements` in a C program that includes `xy.h`, and returns what it prints.
///
/// `inputs` are built into it, by a C compiler's driver and so with no C++ runtime.
#[track_caller]
fn run_c(project: &Project, statements: &str, inputs: &str) -> String {
    let includes = "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <xy.h>";
    project.write("main.c", format!("{includes}\nint main(void) {{ {statements} }}\n"));
    project.ok(&format!("cc {STRICT} -Iinc main.c {inputs} -ldl -o main; LD_LIBRARY_PATH=. ./main"))
}
