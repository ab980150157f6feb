//! `merge`, from records.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{kernel, kernels_in, project, records, with};
use crate::support::{Project, dependency, finish, wait_until, words};

const MERGE: &str = "rocm-gen tensile merge in.jsonl --output out";

/// Each printed pair, as `STEM:KERNEL,KERNEL`.
fn plan(project: &Project, options: &str) -> String {
    let describe = |path: &str| {
        let stem = path.strip_suffix(".cpp").unwrap();
        format!("{}:{}", stem.strip_prefix("out/").unwrap(), kernels_in(project, stem).join(","))
    };
    project.ok(&format!("{MERGE} {options}")).lines().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn kernels_go_to_the_pairs_that_tensile_picks() {
    #[rustfmt::skip]
    let cases = [
        ("h! a s_ b", "", "Kernels:a,b,h"),
        ("", "", "Kernels:"),
        ("s_", "--num-merged-files 3", "Kernels0:"),
        ("a b", "--num-merged-files 0", "Kernels:a,b"),
        ("a b@g c", "--merge-files", "Kernels:a,c g:b"),
        ("a b@g c s_@x d h!", "--num-merged-files 2", "Kernels0:a,c,h g:b Kernels1:d"),
        ("a b", "--num-merged-files 4", "Kernels0:a Kernels1:b"),
        ("a b@g c h!", "--no-merge-files", "a:a g:b c:c Kernels/h:h"),
        ("a@x b@y c@z", "--no-merge-files", "x:a y:b z:c"),
        ("a@x b@y c@z", "--lazy-library-loading", "x:a y:b z:c Kernels:"),
        ("s_ t_ u_ a b c", "--lazy-library-loading", "Kernels:a,b,c"),
        ("a@x b@y h!", "--lazy-library-loading --num-merged-files 2", "x:a y:b Kernels0:h"),
        ("a@x h!", "", "x:a Kernels:h"),
        ("a b b c a@g", "", "Kernels:a,b,c g:a"),
        ("a b", "--no-merge-files --merge-files", "Kernels:a,b"),
        ("a", "--num-merged-files 2 --pair Kernels0 --pair Kernels1", "Kernels0:a Kernels1:"),
    ];
    for (input, options, expected) in cases {
        assert_eq!(plan(&project(input), options), expected, "{input} {options}");
    }
    project("a").warns(&format!("{MERGE} --no-merge-files --num-merged-files 2"), &["ignored"]);
    project("a")
        .run(&format!("{MERGE} --no-merge-files --lazy-library-loading"))
        .exits(2, &["lazy"]);
    project("a@g").fails(&format!("{MERGE} --pair Kernels"), &["`g`"]);
}

#[test]
fn merged_pairs_compile_wherever_they_are_moved() {
    let project = project("a b c h!");
    project.write("main.cpp", "#include \"moved/Kernels0.h\"\n#include \"moved/Kernels1.h\"\nint main() { return a() + b() + c() + h() - 4; }");
    project.ok("rocm-gen-tensile merge - --output $PWD/my.cpp.d/out --num-merged-files 2 < in.jsonl; mv my.cpp.d/out moved");
    assert_eq!(project.build_and_run("-Ihost main.cpp moved/*.cpp"), "");
}

#[test]
fn no_kernel_swallows_the_start_of_the_next() {
    let project = project("");
    let sources =
        ["int a = 1; // note", "int b = 2;\n#define OPEN \\", "int c = 3;", "#define D 4"];
    for (index, source) in sources.iter().enumerate() {
        let record = json!({"name": format!("k{index}"), "src": source, "header": ""});
        project.append("in.jsonl", &format!("{record}\n"));
    }
    project.write(
        "main.cpp",
        "#include \"out/Kernels.cpp\"\nint main() { return a + b + c + D - 10; }",
    );
    project.ok(MERGE);
    project.build_and_run("-Ihost main.cpp");
}

#[test]
fn a_new_body_leaves_the_header_alone() {
    let project = project("a");
    project.ok(MERGE);
    let before = project.stamp("out/Kernels.h");
    project.write("in.jsonl", kernel("a", 2).to_string());
    project.ok(MERGE);
    assert_eq!(project.stamp("out/Kernels.h"), before);
}

#[test]
fn long_names_are_shortened_as_tensile_does_and_only_once() {
    let project = project(&format!("{} {}", "k".repeat(64), "k".repeat(65)));
    let digest = project.ok(&format!(
        "printf {} | sha256sum | cut -c-64 | tr a-f A-F | basenc -d --base16 | base64 | tr +/ _-",
        "k".repeat(17)
    ));
    let short = format!("{}{}", "k".repeat(48), digest.trim());
    assert_eq!(
        project.ok(&format!("{MERGE} --no-merge-files")),
        format!("out/{}.cpp\nout/{short}.cpp\n", "k".repeat(64))
    );
    assert!(
        project
            .ok("rocm-gen tensile merge out --output again --no-merge-files")
            .contains(&format!("again/{short}.cpp"))
    );
}

#[test]
fn by_hash_order_does_not_matter_and_a_new_kernel_changes_one_pair() {
    let mut names: Vec<_> = (0..40).map(|index| format!("k{index}")).collect();
    let project = project(&names.join(" "));
    let merge = format!("{MERGE} --num-merged-files 4 --assign hash");
    let stamps = || project.ok(&merge).lines().map(|path| project.stamp(path)).collect::<Vec<_>>();
    let before = stamps();
    names.reverse();
    names.insert(7, "added".to_owned());
    project.write("in.jsonl", records(&names.join(" ")));
    assert_eq!(stamps().iter().zip(&before).filter(|(new, old)| new == old).count(), 3);
}

#[test]
fn by_size_the_pairs_are_balanced() {
    let project = project("");
    let sizes = [("a", 100), ("b", 600), ("c", 200), ("d", 300)];
    project.write(
        "in.jsonl",
        sizes.map(|(name, lines)| format!("{}\n", kernel(name, lines))).concat(),
    );
    assert_eq!(plan(&project, "--num-merged-files 2 --assign size"), "Kernels0:b Kernels1:a,c,d");
}

#[test]
fn bad_records_are_all_reported_and_nothing_is_written() {
    let project = project("a");
    let bad = [
        (with(kernel("failed", 1), "err", -2).to_string(), "error -2"),
        (kernel("a", 2).to_string(), "`a` has other text here than at in.jsonl:1"),
        (with(kernel("b", 1), "name", "../b").to_string(), "outside"),
        (with(kernel("c", 1), "group", "/tmp/c").to_string(), "outside"),
        (with(kernel("d", 1), "group", "x\"\n#error").to_string(), "#include"),
        (with(kernel("e", 1), "grup", "x").to_string(), "did you mean `group`"),
        (with(kernel("f", 1), "kind", "aux").to_string(), "`helper`"),
        (json!({"name": "g", "src": "x"}).to_string(), "`header`"),
        ("{\"name\": ".to_owned(), "invalid record"),
    ];
    for (line, _) in &bad {
        project.append("in.jsonl", &format!("{line}\n"));
    }
    let outcome = project.fails(MERGE, &bad.each_ref().map(|(_, cause)| *cause));
    for line in 2..=10 {
        assert!(outcome.stderr.contains(&format!("in.jsonl:{line}:")), "{line}");
    }
    assert_eq!(words(&project.ok("ls -A")), ["host", "in.jsonl"]);
}

#[test]
fn keep_going_drops_failed_kernels_and_helpers() {
    let project = project("a");
    project.append(
        "in.jsonl",
        &format!(
            "{}\n{}\n",
            with(kernel("b", 1), "err", -2),
            with(with(kernel("h", 1), "err", "1"), "kind", "helper")
        ),
    );
    project.append("in.jsonl", "{\"name\": \"textless\", \"err\": 1, \"src\": null}");
    project.warns(&format!("{MERGE} --keep-going"), &["in.jsonl:2:", "`b`", "`h`"]);
    assert_eq!(kernels_in(&project, "out/Kernels"), ["a"]);
}

#[test]
fn only_untouched_pairs_of_an_earlier_merge_are_removed() {
    let project = project("a@kept b@edited c@gone");
    project.ok(&format!("{MERGE}; touch out/foreign.cpp out/foreign.h"));
    project.append("out/edited.h", "// mine\n");
    project.write("in.jsonl", records("a@kept"));
    project.fails(&format!("{MERGE} --check"), &["out/gone.cpp: it is no longer generated"]);
    project.warns(MERGE, &["out/edited.h"]);
    assert_eq!(
        words(&project.ok("ls out")),
        ["edited.cpp", "edited.h", "foreign.cpp", "foreign.h", "kept.cpp", "kept.h"]
    );
}

#[test]
fn many_pairs_need_few_open_files() {
    let names: Vec<_> = (0..900).map(|index| format!("k{index}@g{}", index % 300)).collect();
    let project = project(&names.join(" "));
    for _ in 0..2 {
        assert_eq!(project.ok(&format!("ulimit -n 200; {MERGE}")).lines().count(), 300);
    }
    assert_eq!(kernels_in(&project, "out/g299"), ["k299", "k599", "k899"]);
}

#[test]
fn a_terminal_gets_progress_and_a_summary_and_a_log_gets_neither() {
    let project = project("a");
    project
        .write("slow.sh", "{ cat in.jsonl; sleep 0.5; } | rocm-gen tensile merge - --output out");
    let terminal = project.ok("TERM=xterm script -qec 'stty cols 80; sh slow.sh' /dev/null");
    assert!(
        terminal.contains("Reading kernels") && terminal.contains("(1 kernel in 1 pair)"),
        "{terminal}"
    );
    assert_eq!(project.ok("sh slow.sh 2>&1"), "out/Kernels.cpp\n");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn memory_stays_small_at_ten_times_the_real_size() {
    let project = Project::with(&[("one.json", &format!("{}\n", kernel("NAME", 3200)))]);
    for assignment in ["round-robin", "size"] {
        let measured = project.ok(&format!(
            "awk '{{ for(n = 0; n < 6300; n++) {{ line = $0; gsub(\"NAME\", \"k\" n, line); print line }} }}' one.json |
             {} -f %M -o peak rocm-gen tensile merge - --output out --num-merged-files 8 --assign {assignment} --quiet
             cat peak; cat out/*.cpp | wc -c",
            dependency("time/bin/time")
        ));
        let [kilobytes, bytes] =
            [0, 1].map(|index| words(&measured)[index].parse::<usize>().unwrap());
        assert!(kilobytes < 64_000 && bytes > 320_000_000, "{measured}");
    }
}

#[test]
fn an_interrupted_merge_leaves_no_temporary_file() {
    let project = Project::with(&[(
        "in.jsonl",
        &format!("{}\n{}\n", kernel("a", 40_000), kernel("b", 40_000)),
    )]);
    let mut merge = project
        .command("rocm-gen")
        .args(["tensile", "merge", "-", "-o", "out"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = merge.stdin.take().unwrap();
    input.write_all(project.read("in.jsonl").as_bytes()).unwrap();
    let state = || project.ok("ls -A out/.rocm-gen || true");
    wait_until(|| state().contains(".rocm-gen-"));
    project.ok(&format!("kill {}", merge.id()));
    finish(merge);
    assert_eq!(state(), "lock\n");
    assert_eq!(project.ok("ls -A out"), ".rocm-gen\n");
}
