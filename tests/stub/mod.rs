//! `rocm-gen stub`.

mod forms;
mod libraries;
mod loader;
mod modes;
mod reading;
mod rocm;

use crate::support::Project;

/// The options that describe the API of [`api`].
const XY: &str = "--header xy.h --export-macro API --status-type st --return-value ST_UNSUPPORTED";

/// A project whose `xy.h` has `declarations` in its `extern "C"` block, from line 5.
fn api(declarations: &str) -> Project {
    let start = "#pragma once\n#define API __attribute__((visibility(\"default\")))\n\
                 typedef enum { ST_OK, ST_BAD, ST_UNSUPPORTED } st;\nextern \"C\" {\n";
    Project::with(&[("xy.h", &format!("{start}{declarations}\n}}\n"))])
}
