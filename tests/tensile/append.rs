//! `append`: the pair that it picks, repeats, other writers, and the lock.

use std::thread;
use std::time::Duration;

use rocm_gen_parse::Diagnostics;
use rocm_gen_tensile::{Appender, Error, Kernel, Kind, Pair, Waiting};

use super::{kernel, kernels_in, project, records};
use crate::support::Project;

const APPEND: &str = "rocm-gen tensile append in.jsonl --output out";

fn append(project: &Project, words: &str) -> String {
    project.write("in.jsonl", records(words));
    project.run(&format!("{APPEND} --kernel-file unused")).exits(0, &[]).stderr
}

#[test]
fn the_pair_is_picked_by_tensiles_rules() {
    #[rustfmt::skip]
    let cases = [
        ("--num-merged-files 0", "out/Kernels"),
        ("--lazy-library-loading", "out/Kernels"),
        ("--kernel-file other.cpp", "out/Kernels"),
        ("--num-merged-files 2 --lazy-library-loading --kernel-file a_kernel", "a_kernel"),
        ("--num-merged-files 2 --kernel-file my.cpp.d/first.cpp --kernel-file second.cpp", "my.cpp.d/first"),
        ("--no-merge-files --num-merged-files 3 --kernel-file first.cpp", "out/Kernels/h"),
    ];
    for (options, stem) in cases {
        let project = project("h!");
        for _ in 0..2 {
            assert_eq!(project.ok(&format!("{APPEND} {options}")), format!("{stem}.cpp\n"));
        }
        assert_eq!(kernels_in(&project, stem), ["h"]);
    }
}

#[test]
fn tensiles_errors_and_warnings_are_kept() {
    let project = project("a");
    project.run(&format!("{APPEND} --no-merge-files --lazy-library-loading")).exits(2, &["lazy"]);
    project.run(&format!("{APPEND} --num-merged-files 3")).exits(2, &["--kernel-file"]);
    project.run("rocm-gen tensile append in.jsonl --output ''").exits(2, &["--output"]);
    project.run(&format!("{APPEND} --check")).exits(2, &["--check"]);
    assert!(!project.has("out"));
    project.warns(APPEND, &["without any kernel files"]);
    project.warns(
        &format!("rm -r out; {APPEND} --no-merge-files --num-merged-files 3 --kernel-file x"),
        &["ignored"],
    );
}

#[test]
fn a_kernel_file_that_is_no_source_is_refused() {
    let project = project("a");
    project
        .run(&format!("{APPEND} --num-merged-files 2 --kernel-file out/Kernels0.h"))
        .exits(2, &["no .cpp file"]);
}

#[test]
fn a_kernel_is_not_added_again_under_other_flags() {
    let layouts = ["", "--no-merge-files"];
    for (first, second) in layouts.into_iter().zip(layouts.into_iter().rev()) {
        for command in ["merge", "append"] {
            let project = project("a h!");
            project.ok(&format!("rocm-gen tensile {command} in.jsonl --output out {first}"));
            project.fails(&format!("{APPEND} {second}"), &["would be defined twice"]);
            project.ok(&format!("rocm-gen tensile merge in.jsonl --output out {second}"));
            assert_eq!(
                project.ok("grep -rh --include='*.cpp' '// begin' out | sort"),
                "// begin a\n// begin h\n"
            );
        }
    }
}

#[test]
fn a_cached_copy_behind_a_hard_link_stays_as_it_is() {
    let project = project("");
    append(&project, "a");
    project.ok("mkdir cache; ln out/Kernels.* cache");
    append(&project, "b");
    assert_eq!(kernels_in(&project, "cache/Kernels"), ["a"]);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b"]);
}

#[test]
fn a_repair_leaves_merged_kernels_merged() {
    for (options, lost) in [("", "Kernels.h"), ("", "Kernels.cpp"), ("--no-merge-files", "b.h")] {
        let project = project("a b");
        let merge = format!("rocm-gen tensile merge in.jsonl --output out {options}");
        project.ok(&format!("{merge}; rm out/{lost}; {APPEND} {options}"));
        project.write("in.jsonl", records("a"));
        project.ok(&format!("{merge}; ! grep -r 'begin b' out"));
    }
}

#[test]
fn a_repeat_is_skipped_and_other_text_is_an_error() {
    let project = project("a b");
    project.ok("rocm-gen tensile merge in.jsonl --output out");
    assert_eq!(append(&project, "b c"), "");
    let before = project.stamp("out/Kernels.cpp");
    append(&project, "a c");
    project.write("in.jsonl", format!("{}\n{}\n", kernel("d", 1), kernel("c", 2)));
    project.fails(APPEND, &["in.jsonl:2:", "`c` is in out/Kernels.cpp already"]);
    assert_eq!(project.stamp("out/Kernels.cpp"), before);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b", "c"]);
    project.ok("c++ -Ihost -c out/Kernels.cpp");
}

#[test]
fn another_programs_text_is_kept_and_its_changes_are_followed() {
    let project = project("");
    let each_file = |script: &str| {
        project.ok(&format!("for file in out/Kernels.cpp out/Kernels.h; do {script}; done"))
    };
    let rewrite = "mkdir -p out; printf '// theirs' > $file";
    each_file(rewrite);
    append(&project, "a b");
    // Rewritten from scratch, the pair has lost our kernels.
    each_file(rewrite);
    assert_eq!(append(&project, "b c"), "");
    assert_eq!(kernels_in(&project, "out/Kernels"), ["b", "c"]);
    // Text before and after moves them, but they are still there.
    each_file("sed -i '1i // on top' $file; echo '// below' >> $file");
    assert_eq!(append(&project, "c b d"), "");
    assert_eq!(kernels_in(&project, "out/Kernels"), ["b", "c", "d"]);
    // An edit that keeps the length and the date.
    each_file("cp -p $file copy; sed 's/ b(/ x(/' copy > $file; touch -r copy $file");
    project.write("in.jsonl", records("b"));
    project.fails(APPEND, &["`b` is in out/Kernels.cpp already, with other text"]);
    assert!(
        project.read("out/Kernels.cpp").starts_with("// on top\n// theirs\n")
            && project.read("out/Kernels.h").contains("// below\n")
    );
}

#[test]
fn after_losing_one_file_only_a_call_that_makes_it_whole_succeeds() {
    for lost in ["out/Kernels.h", "out/Kernels.cpp"] {
        let project = project("");
        append(&project, "a b");
        project.write("in.jsonl", records("a c"));
        project.fails(&format!("rm {lost}; {APPEND}"), &[lost, "it lacks `b`"]);
        append(&project, "a b");
        assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b"]);
    }
}

#[test]
fn the_pair_alone_tells_what_it_holds() {
    let changes = [
        "rm -r out/.rocm-gen",
        "sed -i 's/$/\\r/' out/Kernels.*",
        "sed -i '1s/^/\\xEF\\xBB\\xBF/' out/Kernels.*",
        "cp out/Kernels.* .; rm -r out; rocm-gen tensile append other.jsonl -o out; cp Kernels.* out",
    ];
    for change in changes {
        let project = project("");
        project.write("other.jsonl", records("c"));
        append(&project, "a b");
        project.ok(change);
        assert_eq!(append(&project, "b c"), "");
        assert_eq!(kernels_in(&project, "out/Kernels"), ["a", "b", "c"], "{change}");
    }
}

#[test]
fn text_that_imitates_a_marker_stays_text() {
    let project = project("b");
    project.ok("rocm-gen tensile merge in.jsonl --output other");
    let markers = project.ok("grep rocm-gen: other/Kernels.cpp");
    let imitation = serde_json::json!({"name": "a", "src": markers, "header": markers});
    for line_end in ["", "\\r"] {
        project.write("in.jsonl", imitation.to_string());
        project
            .ok(&format!("rm -rf out; {APPEND}; sed -i 's/$/{line_end}/' out/Kernels.*; {APPEND}"));
        append(&project, "b");
        assert_eq!(kernels_in(&project, "out/Kernels"), ["b"]);
    }
}

#[test]
fn a_kernel_is_in_one_shard_only_but_may_be_in_any_group() {
    let project = project("a b c@group");
    project.ok("rocm-gen tensile merge in.jsonl --output out --num-merged-files 2");
    let append = format!("{APPEND} --num-merged-files 2 --kernel-file out/Kernels0.cpp");
    project.ok(&append);
    assert_eq!(kernels_in(&project, "out/Kernels0"), ["a", "c"]);
    project.write("in.jsonl", kernel("b", 2).to_string());
    project.fails(&append, &["`b` is in out/Kernels1.cpp already"]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn more_records_go_in_than_fit_in_memory() {
    let project = Project::with(&[("one.json", &format!("{}\n", kernel("NAME", 6000)))]);
    let size = project.ok(
        r#"awk '{ for(n = 0; n < 2500; n++) { line = $0; gsub("NAME", "k" n, line); print line } }' one.json |
        (ulimit -v 220000; rocm-gen tensile append - --output out --quiet)
        wc -c < out/Kernels.cpp"#,
    );
    assert!(size.trim().parse::<usize>().unwrap() > 220_000 * 1024);
}

#[test]
fn thirty_two_processes_land_each_kernel_once_and_in_one_order() {
    let project = project("");
    for process in 0..32 {
        for call in 0..4 {
            let lines = [
                kernel(&format!("own_{process}_{call}"), 700),
                kernel(&format!("shared_{}", (process + call) % 9), 300),
            ];
            project
                .write(&format!("parts/{process}/{call}"), format!("{}\n{}\n", lines[0], lines[1]));
        }
    }
    let worker =
        "for part in $0/*; do rocm-gen tensile append $part --output out || exit 255; done";
    project.ok(&format!("ls -d parts/* | xargs -P 32 -n 1 sh -c '{worker}'"));
    let mut names = kernels_in(&project, "out/Kernels");
    assert_eq!(names.len(), 32 * 4 + 9);
    names.sort();
    names.dedup();
    assert_eq!(names.len(), 32 * 4 + 9);
    project.ok("c++ -Ihost -fsyntax-only out/Kernels.cpp");
}

#[test]
fn threads_share_a_pair_through_the_library() {
    let project = project("");
    let pair = Pair::new(&project.path("out"), "Kernels");
    let append_all = || {
        let append_one = |index| {
            let record = kernel(&format!("k{index}"), 20);
            let [name, source, header] =
                ["name", "src", "header"].map(|field| record[field].as_str().unwrap());
            let kernel = Kernel::new(name, Kind::Kernel, source, header).unwrap();
            Appender::lock(pair.clone(), &Waiting::default())
                .unwrap()
                .append(&[kernel], &mut Diagnostics::default())
                .unwrap()
        };
        (0..50).map(append_one).sum::<usize>()
    };
    let appended: usize = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(append_all)).map(|thread| thread.join().unwrap())
    })
    .iter()
    .sum();
    assert_eq!((appended, kernels_in(&project, "out/Kernels").len()), (50, 50));
}

#[test]
fn a_wait_for_the_lock_is_announced_and_ends() {
    let project = project("a");
    let pair = Pair::new(&project.path("out"), "Kernels");
    let guard = Appender::lock(pair.clone(), &Waiting::default()).unwrap();
    project.fails(
        &format!("{APPEND} --lock-timeout 1.5"),
        &["Waiting for the lock out/.rocm-gen/lock", "timed out"],
    );
    project
        .fails("rocm-gen tensile merge in.jsonl --output out --lock-timeout 0.1", &["timed out"]);
    let impatient = Waiting { timeout: Duration::ZERO, ..Waiting::default() };
    assert!(matches!(Appender::lock(pair, &impatient), Err(Error::LockTimeout(..))));
    drop(guard);
    project.ok(&format!("{APPEND} --lock-timeout 0"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_append_does_not_read_the_kernels_that_are_there() {
    let project = project("");
    let large: Vec<_> =
        (0..200).map(|index| kernel(&format!("k{index}"), 5000).to_string()).collect();
    project.write("in.jsonl", large.join("\n"));
    project.write("one.jsonl", records("added"));
    project.ok("rocm-gen tensile merge in.jsonl --output out");
    // A shell's counters take in those of the children that it has waited for.
    let counters = project.ok("rocm-gen tensile append one.jsonl --output out -q 2>&-; grep -h '^[rw]char' /proc/$$/io; true");
    let traffic: usize = counters.lines().map(|line| line[7..].parse::<usize>().unwrap()).sum();
    assert!(traffic < project.read("out/Kernels.cpp").len() / 100, "{traffic}");
}

#[test]
fn state_of_a_later_format_is_refused() {
    let project = project("a");
    project.write("out/.rocm-gen/merged.json", "{\"version\": 3}");
    project.fails("rocm-gen tensile merge in.jsonl --output out", &["format version 3"]);
}

#[test]
fn a_kernel_in_a_stale_pair_is_not_taken_for_one_of_this_build() {
    let numbered = format!("{APPEND} --num-merged-files 2 --kernel-file out/Kernels0.cpp");
    for (first, second) in [(APPEND, numbered.as_str()), (&numbered, APPEND)] {
        let project = project("h!");
        project.ok(first);
        project.fails(second, &["would be defined twice", "remove the pair"]);
    }
}
