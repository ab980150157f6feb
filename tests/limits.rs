//! Runaway input ends in an error that names its limit, within 1 GB of memory.

use crate::support::{Project, repository};

#[track_caller]
fn check(project: &Project, command: &str, limit: &str) {
    let stderr = project
        .fails(
            &format!("ulimit -v 1000000; rocm-gen {command}"),
            &[&format!("the {limit} limit of ")],
        )
        .stderr;
    let value: usize =
        stderr.split("limit of ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let manual =
        std::fs::read_to_string(repository().join("docs/limits.md")).unwrap().replace(',', "");
    let row =
        manual.lines().find(|row| row.starts_with(&format!("| {limit} |"))).unwrap_or_default();
    assert!(
        row.contains(&format!("| {value} ")),
        "docs/limits.md does not give {value} for {limit}"
    );
}

/// Macros of which the last, `M40`, expands to 2^40 copies of `first`.
fn doubling(first: &str) -> String {
    (1..=40).fold(format!("#define M0 {first}\n"), |text, level| {
        format!("{text}#define M{level} M{0} M{0}\n", level - 1)
    })
}

#[test]
fn headers() {
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(50_000), close.repeat(50_000));
    let cases = [
        ("include depth", "#include \"a.h\"\n".to_owned()),
        ("include count", "#include <stddef.h>\n".repeat(60_000)),
        ("included text", format!("/*{}*/\n#include \"a.h\"\n", " ".repeat(2 << 20))),
        ("macro expansion", doubling("") + "M40"),
        ("macro expansion", doubling("1 +") + "#if M40 1\n#endif"),
        (
            "macro expansion",
            format!(
                "#define JOIN(x) x##x\n#define F(x) JOIN(x)\n{}a{}",
                "F(".repeat(40),
                ")".repeat(40)
            ),
        ),
        (
            "macro expansion depth",
            format!("#define F(x) x\n{}{}", "F(".repeat(1000), ")".repeat(1000)),
        ),
        ("expression depth", format!("#if {}\n#endif", nested("(", ")"))),
        ("expression depth", format!("#if {}\n#endif", nested("-", "").replace('-', "- "))),
        ("expression depth", format!("enum e {{ a = {} }};", nested("1?", ":1"))),
        ("declaration depth", format!("int {};", nested("(", ")").replace('1', "xy"))),
        ("declaration depth", "namespace a {".repeat(1000)),
        ("declaration depth", format!("int {}xy;", "*".repeat(1000))),
        ("declaration depth", format!("{}int a;{}", "struct {".repeat(1000), "} a;".repeat(1000))),
        (
            "type size",
            (1..40).fold("typedef void f0();".to_owned(), |text, level| {
                format!("{text}typedef void f{level}(f{0}*, f{0}*);", level - 1)
            }),
        ),
        ("name length", format!("int xy_f(int {});", "x".repeat(5000))),
        (
            "macro expansion",
            format!(
                "#define LONG \"{}\"\n{}",
                "x".repeat(1 << 20),
                "int f() asm(LONG);\n".repeat(5000)
            ),
        ),
        (
            "declared types",
            format!("typedef void f({}int);\n{}", "int,".repeat(50_000), "f g;\n".repeat(5000)),
        ),
        ("declaration length", "a ".repeat(1_100_000)),
        ("declaration count", "a b();".repeat(1_100_000)),
        ("report", "#error again\n".repeat(20_000)),
    ];
    for (limit, text) in cases {
        check(&Project::with(&[("a.h", &text)]), "stub list --header a.h --prefix xy", limit);
    }
    check(
        &Project::with(&[("cl.h", &(doubling("1 +") + "#define CL_A M40"))]),
        "opencl .",
        "macro expansion",
    );
    check(
        &Project::with(&[("cl.h", &format!("#define CL_A {}", nested("(", ")")))]),
        "opencl .",
        "expression depth",
    );
}

#[test]
fn yaml() {
    let list = |item: &str, count| vec![item; count].join(",");
    let deep_bomb: String = (1..30)
        .map(|level| format!("a{level}: &a{level} [{}]\n", list(&format!("*a{}", level - 1), 9)))
        .collect();
    let cases = [
        ("YAML depth", format!("a: {}", "[".repeat(1_000_000))),
        ("YAML depth", format!("a:\n{}b", "- ".repeat(100_000))),
        ("YAML depth", format!("a: &a {}{}\nb: {0}*a{1}", "[".repeat(40), "]".repeat(40))),
        ("YAML size", format!("a: [{}]", list("a", 2_100_000))),
        ("YAML alias expansion", format!("a0: &a0 x\n{deep_bomb}")),
        ("YAML alias expansion", format!("a: &a [{}]\nb: [{}]", list("x", 3000), list("*a", 3000))),
        (
            "YAML alias expansion",
            format!("a: &a \"\\t{}\"\nb: [{}]", "x".repeat(1 << 20), list("*a", 3000)),
        ),
    ];
    for (limit, text) in cases {
        let project = Project::with(&[
            ("rocm-gen.yaml", &text),
            ("configs/definitions.yaml", ""),
            ("configs/unit/a.yaml", &text),
        ]);
        check(&project, "run", limit);
        check(&project, "catch2 check configs", limit);
    }
    let shared = format!("big: &big [{}]", list("x", 3000));
    let project = Project::with(&[
        ("definitions.yaml", &shared),
        ("g.yaml", &format!("g: [{}]", list("*big", 3000))),
    ]);
    check(&project, "catch2 check .", "YAML alias expansion");
    project.ok("rm g.yaml");
    // Each of these files is far below the limit.
    for number in 0..200 {
        project.write(
            &format!("g{number}.yaml"),
            format!("g{number}: {{A{number}: {{tags: [{}]}}}}", list("*big", 100)),
        );
    }
    check(&project, "catch2 list .", "YAML alias expansion");
}

#[test]
fn sizes() {
    let project = Project::new();
    project.ok("truncate -s 5G huge.h; mkdir in; ln huge.h in/a.cpp");
    check(&project, "stub list --header huge.h", "file size");
    check(&project, "stub list --header /dev/zero", "file size");
    check(&project, "tensile merge in --output out", "file size");
    project.ok("mkdir many; for n in 1 2 3 4 5; do truncate -s 60M many/$n.h many/$n.yaml; done; touch many/definitions.yaml");
    check(&project, "opencl many", "folder size");
    check(&project, "catch2 check many", "folder size");
    check(&project, "tensile merge - --output out < /dev/zero", "record size");
}

/// Writes `in.jsonl`, with each record's name and group made from its number.
fn write_kernels(project: &Project, count: usize, fields: impl Fn(usize) -> String) {
    let mut records = String::new();
    for number in 0..count {
        records += &format!("{{{}, \"src\": \";\", \"header\": \"\"}}\n", fields(number));
    }
    project.write("in.jsonl", records);
}

#[test]
fn kernels() {
    let project = Project::new();
    let merge = "tensile merge in.jsonl --output out --assign hash";
    write_kernels(&project, 1, |_| format!(r#""name": "{}""#, "k".repeat(5000)));
    check(&project, merge, "name length");
    write_kernels(&project, 40_000, |number| format!(r#""name": "{number:04000}""#));
    check(&project, merge, "kernel list");
    write_kernels(&project, 100_001, |number| format!(r#""name": "k{number}""#));
    check(&project, "tensile append in.jsonl --output out --no-merge-files", "pair count");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_million_small_kernels_fit() {
    let project = Project::new();
    write_kernels(&project, 1_000_000, |number| format!(r#""name": "k{number}""#));
    project.ok("ulimit -v 1000000
        rocm-gen tensile merge in.jsonl --output merged --assign hash --num-merged-files 4
        rocm-gen tensile append in.jsonl --output appended --kernel-file unused");
    assert_eq!(project.ok("cat merged/*.cpp appended/*.cpp | grep -c '^;'"), "2000000\n");
}
