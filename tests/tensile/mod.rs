//! `rocm-gen tensile`.

mod append;
mod crashes;
mod folders;
mod merge;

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
    let [source, header] = ["cpp", "h"].map(|extension| {
        let text = project.read(&format!("{stem}.{extension}"));
        let marks: Vec<_> = text
            .lines()
            .filter(|line| line.contains("// begin ") || line.contains("// end "))
            .collect();
        let name = |pair: &[&str]| {
            let name = pair[0]
                .strip_prefix("// begin ")
                .unwrap_or_else(|| panic!("{pair:?} in {stem}.{extension}"));
            assert_eq!(pair.get(1).copied(), Some(format!("// end {name}").as_str()));
            name.to_owned()
        };
        marks.chunks(2).map(name).collect::<Vec<_>>()
    });
    assert_eq!(source, header);
    source
}
