//! `rocm-gen run`.

use crate::support::{Project, repository};

#[test]
fn paths_are_relative_to_the_manifest_and_the_committed_output_is_current() {
    let project = Project::example();
    project.ok("mkdir elsewhere; cd elsewhere; rocm-gen run ../rocm-gen.yaml; test -z \"$(ls)\"");
    project.ok(&format!(
        "diff -r -x .rocm-gen generated '{}/docs/example/generated'",
        repository().display()
    ));
    project.build_and_run("-Iinclude generated/tiny_stub.cpp generated/tiny_coverage.cpp");

    project.write(
        "sub/jobs.yml",
        "jobs:\n  default-output: {command: opencl, headers: ../include/CL}\n",
    );
    project.ok("rocm-gen run sub/jobs.yml; test -f sub/clext.h");
}

#[test]
fn names_choose_jobs_and_check_names_every_stale_file() {
    let project = Project::example();
    assert_eq!(
        project.ok("rocm-gen run opencl-errors kernels --quiet; ls generated"),
        "clext.h\nkernels\n"
    );
    project.fails(
        "rocm-gen run --check",
        &["tiny_stub.cpp", "test_config.hh", "3 jobs failed: api-stub, api-coverage, test-headers"],
    );
    assert!(!project.has("generated/tiny_stub.cpp"));
    project.ok("rocm-gen run; rocm-gen run rocm-gen.yaml --check");
    project.run("rocm-gen run kernel").exits(2, &["did you mean `kernels`"]);
}

#[test]
fn every_failed_job_is_reported_and_the_others_run() {
    let project = Project::example();
    project.fails(
        "rm kernels.jsonl include/CL/cl.h; rocm-gen run",
        &["kernels.jsonl", "no OpenCL error code", "2 jobs failed"],
    );
    assert!(project.has("generated/tiny_stub.cpp"));
}

#[test]
fn mistakes_are_reported_at_their_lines_before_any_job_runs() {
    let manifest = "jobs:
  fine: {command: opencl, headers: include/CL}
  a: {command: opencl, ouput: x.h}
  b: {command: stubb}
  c: {command: tensile}
  d: {command: stub, output: x.cpp}
  e: {command: stub, header: x.h, output: x.cpp, mode: stab}
  f: {command: opencl, self-test: maybe}
  g: {command: opencl, output: [a.h, b.h]}
  h: {output: x.h}
  i: {command: run}
";
    let project = Project::example();
    project.write("rocm-gen.yaml", manifest);
    let causes = [
        "did you mean `output`",
        "did you mean `stub`",
        "merge, append",
        "not provided: --header",
        "'stab'",
        "true or false",
        "single value",
    ];
    let stderr = project.fails("rocm-gen run", &causes).stderr;
    for line in 3..=11 {
        assert!(stderr.contains(&format!("rocm-gen.yaml:{line}:")), "{line}");
    }
    assert!(!project.has("clext.h"));

    project.write(
        "rocm-gen.yaml",
        "jobs:\n  a: {command: opencl, output: x/../a.h}\n  b: {command: opencl, output: ./a.h}\n",
    );
    project.fails("rocm-gen run", &["rocm-gen.yaml:3:", "`a` and `b` both write"]);
    project.write("rocm-gen.yaml", "jobs:\n  a: {command: opencl, output: k/Kernels.h}\n  b: {command: tensile merge, input: x, output: k}\n");
    project.fails("rocm-gen run", &["both write k/Kernels.h"]);
    project.write("rocm-gen.yaml", "version: 2\n");
    project.fails("rocm-gen run", &["version 1, not 2"]);
}

#[test]
fn checks_and_appends_can_be_jobs_too() {
    let project = Project::example();
    let manifest = "jobs:\n  lint: {command: catch2 check, configs: configs, sources: tests, require-reason: true}\n  \
                    add: {command: tensile append, input: kernels.jsonl, output: out}\n";
    project.write("rocm-gen.yaml", manifest);
    assert!(
        project.ok("rocm-gen run --check").starts_with("lint: Checked 4 cases")
            && !project.has("out")
    );
    project.ok("rocm-gen run; test -f out/Kernels.cpp");
    project.replace("rocm-gen.yaml", "true", "SWDEV");
    project.fails("rocm-gen run lint", &["does not match `SWDEV`"]);
}

#[test]
fn no_job_overwrites_a_file_that_another_finds_only_by_running() {
    let reader = "{command: stub, header: include/tiny/tiny.h, prefix: tiny, mode: stub, output: out/stub.cpp}";
    let merger = "{command: tensile merge, input: grouped.jsonl, output: out}";
    for (other, output, cause) in [
        (reader, "include/tiny/tiny_types.h", "another job's input"),
        (merger, "out/Group.h", "both write"),
    ] {
        let project = Project::example();
        project.write(
            "grouped.jsonl",
            r#"{"name": "k", "group": "Group", "src": "int k;", "header": ""}"#,
        );
        let writer = format!("{{command: opencl, headers: include/CL, output: {output}}}");
        project.write("rocm-gen.yaml", format!("jobs:\n  other: {other}\n  writer: {writer}\n"));
        let before = project.read("include/tiny/tiny_types.h");
        project.fails("rocm-gen run", &[output, cause]);
        assert_eq!(project.read("include/tiny/tiny_types.h"), before);
        assert!(!project.has("out/stub.cpp") && !project.has("out/Group.h"));
    }
}
