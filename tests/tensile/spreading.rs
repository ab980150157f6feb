//! `merge --spread-helpers`.

use serde_json::json;

use super::project;
use crate::support::{Project, words};

const MERGE: &str = "rocm-gen tensile merge in.jsonl --output out --spread-helpers";

fn helper(name: &str, header: &str, source: &str) -> String {
    format!("{}\n", json!({"kind": "helper", "name": name, "header": header, "src": source}))
}

/// Two helpers that the others need, in an order that matters.
pub(super) fn needed_helpers() -> String {
    helper("Zoo", "enum class Activation { none, relu };\n", "// nothing\n")
        + &helper(
            "Apply",
            "__device__ inline int apply(Activation a, int x) { return a == Activation::relu ? x : 1; }\n",
            "",
        )
}

/// The kernels `k0` and so on. Each third is defined in its header.
pub(super) fn kernel_helpers(count: usize) -> Vec<String> {
    let mut helpers = Vec::new();
    for number in 0..count {
        let name = format!("k{number}");
        let head = format!("extern \"C\" __global__ void {name}(int* out)");
        let definition = format!("{head} {{ *out = apply(Activation::relu, {number}); }}\n");
        helpers.push(match number % 3 {
            0 => helper(&name, &definition, ""),
            _ => helper(&name, &format!("{head};\n"), &definition),
        });
    }
    helpers
}

fn project_with(helpers: &[String]) -> Project {
    let project = project("");
    project.write("host/KernelHeader.h", "#define __device__\n#define __global__\n");
    project.write("in.jsonl", needed_helpers() + &helpers.concat());
    project
}

#[test]
fn each_pair_compiles_and_each_kernel_is_defined_once() {
    for assignment in ["round-robin", "hash", "size"] {
        let project = project_with(&kernel_helpers(12));
        let sources = project.ok(&format!("{MERGE} --num-merged-files 3 --assign {assignment}"));
        assert_eq!(words(&sources).len(), 3);
        project.ok("c++ -Ihost -fPIC -c out/*.cpp; c++ -shared Kernels?.o -o all.so");
        assert_eq!(project.ok("nm -Dj --defined-only all.so | grep -c '^k'"), "12\n");
        project.ok("for object in Kernels?.o; do nm $object | grep -q ' T k'; done");
    }
}

#[test]
fn the_files_do_not_depend_on_the_order_of_the_helpers_with_kernels() {
    for assignment in ["round-robin", "hash", "size"] {
        let mut helpers = kernel_helpers(12);
        let merge = format!("{MERGE} --num-merged-files 3 --assign {assignment}; cat out/*");
        let forward = project_with(&helpers).ok(&merge);
        helpers.reverse();
        assert_eq!(project_with(&helpers).ok(&merge), forward);
    }
}

#[test]
fn a_function_beside_a_kernel_reaches_the_other_pairs() {
    let lender = helper(
        "lender",
        "__device__ inline int lent() { return 1; }\n",
        "__global__ void lender(int* out) { *out = lent(); }\n",
    );
    let borrower =
        helper("borrower", "", "__global__ void borrower(int* out) { *out = lent(); }\n");
    let project = project_with(&[lender, borrower]);
    project.ok(&format!("{MERGE} --num-merged-files 2; c++ -Ihost -fPIC -shared out/*.cpp"));
    project.ok("grep -L 'void lender' out/*.cpp | xargs grep -q borrower");
}

#[test]
fn a_spread_folder_can_be_merged_again_and_appended_to() {
    let mut helpers = kernel_helpers(6);
    helpers.push(helper("split", "inline void lent() {}\n", "__global__ void split() {}\n"));
    let project = project_with(&helpers);
    project.ok(&format!("{MERGE} --num-merged-files 3; cp -R out first"));
    project.ok("rocm-gen tensile append in.jsonl -o out --num-merged-files 3 --kernel-file out/Kernels1.cpp");
    project.fails(
        "sed s/lent/other/ in.jsonl | rocm-gen tensile append - -o out --num-merged-files 3 --kernel-file out/Kernels1.cpp",
        &["`split` is in", "with other text"],
    );
    project.ok("diff -x .rocm-gen first out; rocm-gen tensile merge in.jsonl --output out");
    assert_eq!(words(&project.ok("ls out")), ["Kernels.cpp", "Kernels.h"]);
}

#[test]
fn a_macro_that_would_mean_something_else_stops_the_merge() {
    let definer = helper("definer", "#define WIDE 1\n", "__global__ void definer() {}\n");
    let tester = helper("tester", "", "#if WIDE\n#endif\n__global__ void tester() {}\n");
    let first = helper("first", "#define WIDE 1\n", "");
    let second = helper("second", "#undef WIDE\n#define WIDE 2\n", "");
    let merge = format!("{MERGE} --num-merged-files 2");
    project_with(&[definer, tester.clone()])
        .fails(&merge, &["`tester` tests the macro `WIDE` of `definer`"]);
    project_with(&[first.clone(), tester.clone(), second])
        .fails(&merge, &["`second` changes the macro `WIDE`"]);
    project_with(&[first, tester]).ok(&merge);
}

#[test]
fn a_kernel_that_two_helpers_define_stops_the_merge() {
    let mut helpers = kernel_helpers(4);
    helpers.push(helper("twin", "", "extern \"C\" __global__ void k3(int*) {}\n"));
    let project = project_with(&helpers);
    let cause = "`twin` defines the kernel `k3`, which `k3` has defined already";
    project.fails(&format!("{MERGE} --num-merged-files 2"), &["in.jsonl:7:", cause]);
    assert!(!project.has("out"));
}

#[test]
fn a_macro_for_a_kernels_name_is_no_second_definition() {
    let named = |name: &str| {
        let source =
            format!("#define NAME {name}\nextern \"C\" __global__ void NAME() {{}}\n#undef NAME\n");
        helper(name, "", &source)
    };
    let project = project_with(&[named("one"), named("two")]);
    project.ok(&format!("{MERGE} --num-merged-files 2; c++ -Ihost -fPIC -shared out/*.cpp"));
}
