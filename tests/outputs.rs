//! What every generating command promises about its output.

use rocm_gen_output::{Batch, Mode};

use crate::accidents::{self, is_killed_at, is_terminated_at};
use crate::support::{Project, finish, words};

/// Each tool on the example: its command, an output, an input, and an edit to that input.
#[rustfmt::skip]
pub const TOOLS: [(&str, &str, &str, [&str; 2]); 4] = [
    ("stub --header include/tiny/tiny.h --prefix tiny --status-type tinyStatus_t --return-value TINY_STATUS_NOT_SUPPORTED --mode stub --all --output out/stub.cpp",
     "out/stub.cpp", "include/tiny/tiny_types.h", ["INVALID_VALUE", "BAD_VALUE"]),
    ("catch2 configs amd linux gfx942 out/cases.hh out/parameters.hh", "out/cases.hh", "configs/unit/scale.yaml", ["[slow]", "[long]"]),
    ("opencl include/CL --output out/clext.h", "out/clext.h", "include/CL/cl.h", ["-30", "-31"]),
    ("tensile merge kernels.jsonl --output out", "out/Kernels.cpp", "kernels.jsonl", ["*= 3", "*= 4"]),
];

#[test]
fn output_is_touched_only_when_it_changes_and_check_writes_nothing() {
    for (arguments, output, input, [old, new]) in TOOLS {
        let (project, command) = (Project::example(), format!("rocm-gen {arguments}"));
        project.fails(&format!("{command} --check"), &[&format!("{output}: it is missing")]);
        assert!(!project.has("out"));
        assert_eq!(project.ok(&format!("{command} --quiet 2>&1")), "");
        let first = project.stamp(output);
        project.ok(&format!("{command}; {command} --check"));
        project.replace(input, old, new);
        project.fails(&format!("{command} --check"), &[&format!("{output}: it differs")]);
        assert_eq!(project.stamp(output), first);
        project.ok(&format!("{command}; {command} --check"));
        assert_ne!(project.stamp(output), first);
        project.fails(
            &format!("sed -i 's/$/\\r/' {output}; {command} --check"),
            &["only its line endings differ"],
        );
    }
}

#[test]
fn each_tool_has_its_own_binary_and_output_does_not_depend_on_the_place() {
    for (arguments, output, ..) in TOOLS {
        let projects = [Project::example(), Project::example()];
        projects[0].ok(&format!("rocm-gen {arguments}"));
        let absolute = arguments
            .replace(" include", " $PWD/include")
            .replace(" out", " $PWD/out")
            .replace(" configs", " $PWD/configs");
        projects[1].ok(&format!("rocm-gen-{absolute}"));
        assert_eq!(projects[0].read(output), projects[1].read(output));
        projects[0]
            .run(&format!("rocm-gen-{arguments} --no-such-option"))
            .exits(2, &["--no-such-option"]);
    }
}

#[test]
fn make_reruns_by_the_depfile_even_with_odd_names() {
    for (arguments, output, input, _) in TOOLS {
        let project = Project::example();
        let folder = "a b#c$d é";
        let arguments =
            ["include", "configs", "kernels"].iter().fold(arguments.to_owned(), |text, top| {
                text.replace(&format!(" {top}"), &format!(" '{folder}'/{top}"))
            });
        project.write("Makefile", format!("{output}:\n\ttrue\n-include deps.d\n"));
        project.ok(&format!("mkdir '{folder}'; mv include configs kernels.jsonl '{folder}'; find . -exec touch -d 2001-01-01 {{}} +"));
        project.ok(&format!("rocm-gen {arguments} --depfile deps.d; make -q"));
        project.fails(&format!("touch -d tomorrow '{folder}/{input}'; make -q"), &[]);
    }
    let project = Project::example();
    project.fails(
        "cp -R include/CL 'a\nb'; rocm-gen opencl 'a\nb' --depfile deps.d",
        &["a depfile cannot name"],
    );
}

#[test]
fn a_stamp_is_touched_on_every_run_and_is_the_depfiles_target() {
    let project = Project::example();
    let command = "rocm-gen opencl include/CL --stamp new/stamp --depfile deps.d";
    project.ok(&format!("{command}; touch -d 2001-01-01 new/stamp"));
    let old = project.stamp("new/stamp");
    project.ok(command);
    assert_ne!(project.stamp("new/stamp"), old);
    assert_eq!(
        words(&project.read("deps.d")),
        ["new/stamp:", "\\", "include/CL", "\\", "include/CL/cl.h"]
    );
}

const OPENCL: &str = "rocm-gen opencl include/CL --output";

#[test]
fn a_new_file_gets_the_usual_permissions_and_an_old_one_keeps_its_own() {
    let project = Project::example();
    assert_eq!(project.ok(&format!("umask 027; {OPENCL} a/b/c.h -q; stat -c %a a/b/c.h")), "640\n");
    assert_eq!(
        project.ok(&format!(
            "chmod 604 a/b/c.h; {OPENCL} a/b/c.h -q --prefix my; stat -c %a a/b/c.h; ls -A a/b"
        )),
        "604\nc.h\n"
    );
}

#[test]
fn links_and_streams_are_written_through_and_never_replaced() {
    let project = Project::example();
    project.ok(&format!("{OPENCL} plain.h"));
    let header = project.read("plain.h");
    project.ok(&format!("mkdir real links; ln -s ../real/c.h links/c.h; {OPENCL} links/c.h --prefix old; {OPENCL} links/c.h; test -L links/c.h"));
    assert_eq!(project.read("real/c.h"), header);
    assert_eq!(project.ok(&format!("{OPENCL} /dev/stdout")), header);
    assert_eq!(
        project.ok(&format!("{{ echo first; {OPENCL} /dev/stdout; echo last; }} > log; cat log")),
        format!("first\n{header}last\n")
    );
    assert_eq!(
        project.ok(&format!("mkfifo pipe; {OPENCL} pipe & cat pipe; wait; test -p pipe")),
        header
    );
}

#[test]
fn an_output_that_is_an_input_or_unwritable_is_refused_by_name() {
    let project = Project::example();
    let original = project.read("include/CL/cl.h");
    project.fails(
        &format!("ln -s include/CL/cl.h link.h; {OPENCL} link.h"),
        &["link.h is also an input"],
    );
    assert_eq!(project.read("include/CL/cl.h"), original);
    project.fails(&format!("{OPENCL} kernels.jsonl/c.h"), &["cannot write kernels.jsonl/c.h"]);
    project.fails(&format!("{OPENCL} include"), &["cannot write include"]);
    project.fails(&format!("{OPENCL} /dev/full"), &["cannot write /dev/full"]);
    project.fails("rocm-gen catch2 configs amd linux gfx942 same.hh ./same.hh", &["two outputs"]);
    project.fails(
        "rocm-gen catch2 configs amd linux gfx942 first.hh kernels.jsonl/second.hh",
        &["second.hh"],
    );
    assert!(!project.has("first.hh"));
    project.ok(&format!("{OPENCL} include/CL/clext.h; {OPENCL} include/CL/clext.h --prefix my"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::example();
    for arguments in [
        "completions bash",
        "catch2 list configs",
        "opencl include/CL -o -",
        "tensile append kernels.jsonl -o out",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = project
            .command("rocm-gen")
            .args(words(arguments))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn();
        assert_eq!(finish(child.unwrap()).code(), Some(0), "{arguments}");
    }
}

#[test]
fn if_one_file_cannot_be_put_in_place_the_others_are_put_back() {
    let project = Project::with(&[("old", "old")]);
    let mut batch = Batch::new(Mode::Write);
    for name in ["old", "new", "blocked"] {
        batch.add(&project.path(name), b"new").unwrap();
    }
    project.ok("mkdir blocked");
    assert!(batch.commit().unwrap_err().to_string().contains("blocked"));
    assert_eq!(project.ok("ls -A; cat old"), "blocked\nold\nold");
}

/// Runs `build` after each of an edit and a removal below a folder with Make's syntax in its name.
fn follows_the_inputs_in_odd_folders(build: &str, file: &str, rule: &str) {
    for folder in ["arch=gfx942", "feature%2Fx", "a [b] (c)"] {
        let project = Project::example();
        let command = format!(
            "rocm-gen catch2 '{folder}' amd linux gfx942 o.hh --depfile o.d --stamp o.stamp"
        );
        project.write(file, rule.replace("COMMAND", &command));
        project.ok(&format!("mv configs '{folder}'; {build}"));
        assert!(!project.ok(build).contains("o.hh"), "{folder}");

        project.ok("sleep 0.05");
        project.replace(&format!("{folder}/unit/scale.yaml"), "[slow]", "[long]");
        project.ok(build);
        assert!(project.read("o.hh").contains("[long]"), "{folder}");
        project.ok(&format!("sleep 0.05; rm '{folder}/unit/scale.yaml'; {build}"));
        assert!(!project.read("o.hh").contains("[long]"), "{folder}");
    }
}

#[test]
fn make_follows_the_inputs_in_odd_folders() {
    follows_the_inputs_in_odd_folders("make", "Makefile", "o.stamp:\n\tCOMMAND\n-include o.d\n");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn ninja_follows_the_inputs_in_odd_folders() {
    let rules = "rule generate\n  command = COMMAND\n  depfile = o.d\nbuild o.stamp: generate\n";
    follows_the_inputs_in_odd_folders("ninja", "build.ninja", rules);
}

#[test]
fn no_two_of_the_outputs_the_depfile_and_the_stamp_are_one_file() {
    let project = Project::example();
    project.ok("mkdir real; ln -s real link; ln -s real/new/a.hh dangling");
    let catch2 = "rocm-gen catch2 configs amd linux gfx942 real/new/a.hh";
    for second in
        ["link/new/a.hh", "dangling", "--stamp link/new/../new/a.hh", "--depfile dangling"]
    {
        project.fails(&format!("{catch2} {second}"), &["two outputs"]);
    }
    project.fails(&format!("{catch2} --stamp same --depfile same"), &["two outputs"]);
    project.fails(&format!("{catch2} --stamp configs/definitions.yaml"), &["also an input"]);
    for file in ["Kernels.h", ".rocm-gen/lock"] {
        for command in ["append", "merge"] {
            let command =
                format!("rocm-gen tensile {command} kernels.jsonl -o out --depfile out/{file}");
            project.fails(&command, &["two outputs"]);
        }
    }
    assert!(!project.has("real/new") && !project.has("out"));
}

#[test]
fn a_run_that_overlaps_another_leaves_no_mix_of_the_two() {
    let project = Project::with(&[("first", "ours"), ("second", "old")]);
    let (first, second) = (project.path("first"), project.path("second"));
    let stage = |content: &[u8]| {
        let mut batch = Batch::new(Mode::Write);
        batch.add(&first, content).unwrap();
        batch.add(&second, content).unwrap();
        batch
    };
    let ours = stage(b"ours");
    stage(b"theirs").commit().unwrap();
    ours.commit().unwrap();
    assert_eq!(project.ok("ls -A; cat first second"), "first\nsecond\noursours");
}

#[test]
fn a_check_of_a_manifest_writes_nothing() {
    let project = Project::example();
    project.fixture(
        "jobs.yaml",
        "
        jobs:
          audit: {command: catch2 check, configs: configs, stamp: audit.stamp, depfile: audit.d}
          kernels: {command: tensile merge, input: kernels.jsonl, output: out, stamp: out.stamp}
          more: {command: tensile append, input: kernels.jsonl, output: more}
        ",
    );
    let before = project.ok("find . | sort");
    project.fails("rocm-gen run jobs.yaml --check", &["out/Kernels.cpp: it is missing"]);
    assert_eq!(project.ok("find . | sort"), before);
}

const SPLIT: &str =
    "rocm-gen catch2 configs amd linux gfx942 out/cases.hh out/parameters.hh --split out/groups";

/// The example, with the outputs for its configuration in `old` and for a changed one in `new`.
fn with_old_and_new_outputs() -> Project {
    let project = Project::example();
    accidents::prepare(&project);
    project.ok(&format!(
        "{SPLIT}; mv out old
         rm configs/unit/handle.yaml; sed -i s/slow/long/ configs/unit/scale.yaml
         {SPLIT}; mv out new"
    ));
    project
}

#[test]
fn a_terminated_run_leaves_all_outputs_old_or_all_new() {
    let project = with_old_and_new_outputs();
    for step in 1.. {
        project.ok("rm -rf out; cp -R old out");
        if !is_terminated_at(&project, step, SPLIT) {
            return assert!(step > 4);
        }
        project.ok("find out -empty -type d -delete; diff -r old out || diff -r new out");
    }
}

#[test]
fn the_next_run_clears_the_temporary_files_of_a_killed_one() {
    let project = with_old_and_new_outputs();
    for step in 1.. {
        project.ok("rm -rf out; cp -R old out");
        if !is_killed_at(&project, step, SPLIT) {
            return assert!(step > 4);
        }
        project.ok(&format!("{SPLIT}; find out -empty -type d -delete; diff -r new out"));
    }
}

#[test]
fn the_temporary_files_of_a_live_run_are_left_alone() {
    let project = Project::example();
    let mut live = Batch::new(Mode::Write);
    live.add(&project.path("out/live.h"), b"// live\n").unwrap();
    project.ok(SPLIT);
    live.commit().unwrap();
    assert_eq!(project.read("out/live.h"), "// live\n");
}

#[test]
fn a_stale_output_that_has_been_edited_is_kept() {
    let project = with_old_and_new_outputs();
    project.ok(
        "cp -R old out; find out/groups -path '*handle*' -type f | xargs sed -i '$a #define MINE'",
    );
    project.warns(SPLIT, &["handle"]);
    project.ok("grep -rq MINE out/groups");
}
