//! `rocm-gen tensile`.

mod append;
mod compiling;
mod crashes;
mod faults;
mod folders;
mod merge;
mod model;
mod released;
mod replacing;
mod spreading;

use serde_json::{Value, json};

use crate::support::Project;

/// A record whose texts start with `// begin NAME` and end with `// end NAME`.
fn kernel(name: &str, lines: usize) -> Value {
    let body = "    value += 1;\n".repeat(lines);
    json!({
        "name": name,
        "src": format!("// begin {name}\nint {name}() {{\n    int value = 0;\n{body}    return value;\n}}\n// end {name}\n"),
        "header": format!("// begin {name}\nint {name}();\n// end {name}\n"),
    })
}

fn with(mut record: Value, field: &str, value: impl Into<Value>) -> Value {
    record[field] = value.into();
    record
}

/// Records from words such as `a`, `b@group`, `h!` (a helper) and `s_` (a blank assembly kernel).
fn records(words: &str) -> String {
    let record = |word: &str| match word.split_once('@') {
        Some((name, group)) => with(record_for(name), "group", group),
        None => record_for(word),
    };
    words.split_whitespace().map(|word| format!("{}\n", record(word))).collect()
}

fn record_for(word: &str) -> Value {
    match word.strip_suffix('!') {
        Some(name) => with(kernel(name, 1), "kind", "helper"),
        None if word.ends_with('_') => with(kernel(word, 1), "src", " \n"),
        None => kernel(word, 1),
    }
}

fn project(words: &str) -> Project {
    let stand_ins = ["host/hip/hip_runtime.h", "host/hip/hip_ext.h", "host/KernelHeader.h"]
        .map(|path| (path, ""));
    let project = Project::with(&stand_ins);
    project.write("in.jsonl", records(words));
    project
}

/// The kernels in a pair, after checking that each is whole and that both files agree.
#[track_caller]
fn kernels_in(project: &Project, stem: &str) -> Vec<String> {
    let source = kernels_in_file(project, &format!("{stem}.cpp"));
    assert_eq!(source, kernels_in_file(project, &format!("{stem}.h")));
    source
}

#[track_caller]
fn kernels_in_file(project: &Project, path: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut open = None;
    let text = project.read(path);
    for line in text.lines() {
        if let Some(name) = line.strip_prefix("// begin ") {
            assert_eq!(open.replace(name), None, "a kernel is cut short in {path}");
        } else if let Some(name) = line.strip_prefix("// end ") {
            assert_eq!(open.take(), Some(name), "in {path}");
            names.push(name.to_owned());
        }
    }
    assert_eq!(open, None, "a kernel is cut short in {path}");
    names
}
