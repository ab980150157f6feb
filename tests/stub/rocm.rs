//! Debian's ROCm headers and libraries.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{Project, dependency, words};

fn options() -> String {
    format!("-I {} -D__HIP_PLATFORM_AMD__", dependency("debian/usr/include"))
}

fn reading(header: &str) -> String {
    format!("--header {} {}", dependency(&format!("debian/usr/include/{header}")), options())
}

/// Gathers, by symbol, the global functions in Clang's syntax tree, and which of them it has
/// defined.
fn gather(node: &Value, declared: &mut BTreeMap<String, String>, defined: &mut BTreeSet<String>) {
    for child in node["inner"].as_array().into_iter().flatten() {
        if child["kind"] == "LinkageSpecDecl" {
            gather(child, declared, defined);
        } else if let (Some("FunctionDecl"), Some(symbol)) =
            (child["kind"].as_str(), child["mangledName"].as_str())
        {
            declared.insert(symbol.to_owned(), child["name"].as_str().unwrap().to_owned());
            if child["inner"]
                .as_array()
                .into_iter()
                .flatten()
                .any(|part| part["kind"] == "CompoundStmt")
            {
                defined.insert(symbol.to_owned());
            }
        }
    }
}

fn check_header(header: &str, prefix: &str, count: usize) {
    let (project, reading) = (Project::new(), reading(header));
    let dump = format!(
        "echo '#include <{header}>' | clang++ -std=c++17 -w {} -fsyntax-only -Xclang -ast-dump=json -x c++ -",
        options()
    );
    // Nothing deeper than a function's body matters, and the whole tree is very large.
    let tree = project.ok(&format!("{dump} | grep -v '^ \\{{22\\}}'"));
    let (mut declared, mut defined) = (BTreeMap::new(), BTreeSet::new());
    gather(&serde_json::from_str(&tree).unwrap(), &mut declared, &mut defined);
    declared.retain(|symbol, name| name.starts_with(prefix) && !defined.contains(symbol));
    let mut expected: Vec<_> = declared.into_values().collect();
    expected.sort();

    let listed = project.run(&format!("rocm-gen stub list {reading}")).exits(0, &[]);
    assert_eq!(listed.stderr, "");
    assert_eq!(words(&listed.stdout), expected);
    assert_eq!(expected.len(), count);
    project.ok(&format!("rocm-gen stub {reading} --mode stub --all -o stub.cpp; rocm-gen stub {reading} -o coverage.cpp"));
    project.build_and_run(&format!("{} stub.cpp coverage.cpp", options()));
}

macro_rules! headers {
    ($($name:ident: $header:literal, $prefix:literal, $count:literal;)*) => {$(
        #[test]
        #[ignore = "needs cargo xtask test"]
        fn $name() {
            check_header($header, $prefix, $count);
        }
    )*};
}

headers! {
    rocsparse: "rocsparse/rocsparse.h", "rocsparse_", 550;
    hipsparse: "hipsparse/hipsparse.h", "hipsparse", 523;
    hiprand: "hiprand/hiprand.h", "hiprand", 24;
    rocrand: "rocrand/rocrand.h", "rocrand_", 24;
    hip: "hip/hip_runtime_api.h", "hip", 381;
    hiprtc: "hip/hiprtc.h", "hiprtc", 11;
    rocm_smi: "rocm_smi/rocm_smi.h", "rsmi_", 93;
    hsa: "hsa/hsa.h", "hsa_", 159;
    hsa_ext_amd: "hsa/hsa_ext_amd.h", "hsa_amd_", 46;
    amd_comgr: "amd_comgr.h", "amd_comgr_", 56;
}

#[test]
#[ignore = "needs cargo xtask test"]
fn verify_judges_the_real_libraries() {
    let project = Project::new();
    let verify = |header, library| {
        format!(
            "rocm-gen stub verify {} --library {}/{library}",
            reading(header),
            dependency("debian/usr/lib")
        )
    };
    project.ok(&verify("hipsparse/hipsparse.h", "*/libhipsparse.so.0"));
    let lacking = [
        "hipLaunchHostFunc",
        "hipTexRefGetMipMappedArray",
        "hipGraphKernelNodeGetAttribute",
        "hipGraphKernelNodeSetAttribute",
    ];
    let hip = project.fails(&verify("hip/hip_runtime_api.h", "*/libamdhip64.so.5"), &lacking);
    let smi = project.fails(
        &verify("rocm_smi/rocm_smi.h", "librocm_smi64.so.1"),
        &["`rsmi_dev_sku_get`", "C++-mangled"],
    );
    assert_eq!([hip, smi].map(|outcome| outcome.stderr.matches(": error: ").count()), [4, 1]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_program_linked_against_the_real_hip_starts_against_the_stub() {
    let manual =
        std::fs::read_to_string(crate::support::repository().join("docs/stub.md")).unwrap();
    let main = "#include <cstdio>\n#include \"hip_entry_points.h\"\n\
                int main() { int count; __hipRegisterFatBinary(nullptr); std::puts(hipGetErrorName(hipGetDeviceCount(&count))); }";
    let project = Project::with(&[
        ("main.cpp", main),
        ("hip_entry_points.h", crate::docs::blocks(&manual, "cpp").last().unwrap()),
    ]);
    let (options, real) = (options(), dependency("debian/usr/lib/*/libamdhip64.so.5"));
    let reading = format!(
        "--header hip_entry_points.h --api hip --prefix hip,__hip --include hip_entry_points.h {options}"
    );
    let outcome = project.run(&format!(
        "c++ {options} main.cpp {real} -Wl,--allow-shlib-undefined -o main 2> link.log
         rocm-gen stub {reading} --mode stub --all -qo stub.cpp
         rocm-gen stub {reading} --mode version-script --library {real} -qo stub.map
         c++ {options} -shared -fPIC stub.cpp -Wl,--version-script=stub.map,-soname,libamdhip64.so.5 -o libamdhip64.so.5
         LD_BIND_NOW=1 LD_LIBRARY_PATH=. ./main"
    ));
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("hipErrorNotSupported\n", ""));
}
