//! The messages of `rocm-gen run`.

use super::Transcript;
use crate::support::Project;

#[test]
fn running() {
    let mut transcript = Transcript::new(Project::example());
    transcript.run("rocm-gen run --check");
    transcript.run("rocm-gen run");
    transcript.run("rocm-gen run --check");
    transcript.run("rocm-gen run --quiet");
    transcript.run("rocm-gen run api-stub");
    transcript.run("rocm-gen run api-stbu");

    transcript.write(
        "mixed.yaml",
        r#"
        jobs:
          no-headers: {command: opencl, headers: absent, output: absent.h}
          misused: {command: stub, header: include/tiny/tiny.h, mode: loader, output: loader.cpp}
          appended:
            command: tensile append
            input: kernels.jsonl
            output: all
            kernel-file: all/Kernels.cpp
        "#,
    );
    transcript.run("rocm-gen run mixed.yaml");
    transcript.run("rocm-gen run mixed.yaml appended --check");
    transcript.assert_snapshot("manifest_running");
}

#[test]
fn root() {
    let mut transcript = Transcript::new(Project::new());
    transcript.run("rocm-gen run");
    transcript.run("touch empty.yaml && rocm-gen run empty.yaml");

    transcript.write("later.yaml", "version: 2");
    transcript.run("rocm-gen run later.yaml");

    transcript.write("list.yaml", "- command: opencl");
    transcript.run("rocm-gen run list.yaml");

    transcript.write(
        "keys.yaml",
        r#"
        version: [1]
        job:
          errors: {command: opencl}
        jobs: [errors]
        "#,
    );
    transcript.run("rocm-gen run keys.yaml");
    transcript.assert_snapshot("manifest_root");
}

#[test]
fn jobs() {
    let mut transcript = Transcript::new(Project::new());
    transcript.write(
        "commands.yaml",
        r#"
        jobs:
          scalar: opencl
          no-command: {output: clext.h}
          listed: {command: [tensile, merge]}
          misspelt: {command: tensile mrege}
          incomplete: {command: tensile}
          empty: {command: ""}
          nested: {command: run}
        "#,
    );
    transcript.run("rocm-gen run commands.yaml");

    transcript.write(
        "options.yaml",
        r#"
        jobs:
          misspelt: {command: opencl, ouptut: clext.h}
          lacking: {command: tensile merge, input: kernels.jsonl}
          lacking-several: {command: catch2, configs: configs, platform: amd, os: linux}
          switch: {command: opencl, self-test: always}
          several: {command: opencl, output: [a.h, b.h]}
          nested: {command: stub, header: a.h, output: a.cpp, prefix: [[a]]}
          choice: {command: stub, header: a.h, output: a.cpp, mode: lazy}
          conflict: {command: catch2 list, configs: configs, skipped: true, enabled: true}
        "#,
    );
    transcript.run("rocm-gen run options.yaml");

    transcript.write(
        "outputs.yaml",
        r#"
        jobs:
          first: {command: opencl, headers: CL, output: clext.h}
          second: {command: opencl, headers: CL, output: ./clext.h}
          over-manifest: {command: opencl, headers: CL, output: outputs.yaml}
          with-itself: {command: opencl, headers: CL, output: own.h, depfile: own.h}
        "#,
    );
    transcript.run("rocm-gen run outputs.yaml");
    transcript.assert_snapshot("manifest_jobs");
}
