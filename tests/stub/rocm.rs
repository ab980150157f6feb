//! Debian's ROCm headers and libraries.

use super::{clang, layouts};
use crate::support::{Project, dependency, words};

fn options() -> String {
    format!("-I {} -D__HIP_PLATFORM_AMD__", dependency("debian/usr/include"))
}

fn reading(header: &str) -> String {
    format!("--header {} {}", dependency(&format!("debian/usr/include/{header}")), options())
}

fn check_header(header: &str, prefix: &str, count: usize) {
    let (project, reading) = (Project::new(), reading(header));
    let symbols =
        clang::external_symbols(&project, header, &format!("-x c++ -std=c++17 {}", options()));
    let mut expected: Vec<_> = symbols.into_iter().map(|symbol| symbol.name).collect();
    expected.retain(|name| name.starts_with(prefix));
    expected.sort();

    let listed = project.run(&format!("rocm-gen stub list {reading}")).exits(0, &[]);
    assert_eq!(listed.stderr, "");
    assert_eq!(words(&listed.stdout), expected);
    assert_eq!(expected.len(), count);
    project.ok(&format!("rocm-gen stub {reading} --mode stub --all -o stub.cpp; rocm-gen stub {reading} -o coverage.cpp"));
    project.build_and_run(&format!("{} stub.cpp coverage.cpp", options()));
    check_layouts(header);
    let diff = format!(
        "rocm-gen stub {reading} --mode abi -q -o abi.yaml; rocm-gen stub diff abi.yaml {reading}"
    );
    assert_eq!(project.ok(&diff), "The ABI is unchanged\n");
}

/// Compares the layout of each struct that `header` defines, whether a function reaches it or not.
fn check_layouts(header: &str) {
    let project = Project::new();
    let names = clang::type_names(&project, header, &format!("-x c++ -std=c++17 {}", options()));
    let mut all = format!("#include <{header}>\nextern \"C\" {{\n");
    for (index, name) in names.iter().enumerate() {
        all += &format!("void all_types_{index}({name}*);\n");
    }
    project.write("all.h", all + "}\n");
    let reading = format!("--header all.h --prefix all_types {}", options());
    let checked = layouts::check(
        &project,
        &reading,
        &format!("clang++ -x c++ -fno-access-control {}", options()),
    );
    assert!(checked > 0 || header.contains("rtc"), "{header} has no struct");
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
    assert_eq!([hip, smi].map(|outcome| outcome.stderr.matches(": error: ").count()), [1, 1]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_program_linked_against_the_real_hip_starts_against_the_stub() {
    let project = Project::new();
    project.fixture(
        "main.cpp",
        r#"
        #include <cstdio>
        #include <hip/hip_runtime_api.h>
        extern "C" void** __hipRegisterFatBinary(const void*);
        int main() {
            int count = 42;
            __hipRegisterFatBinary(nullptr);
            const hipError_t error = hipGetDeviceCount(&count);
            std::printf("%s %d", hipGetErrorName(error), count);
        }
        "#,
    );
    let (options, real) = (options(), dependency("debian/usr/lib/*/libamdhip64.so.5"));
    let folder = dependency("debian/usr/include");
    let outcome = project.run(&format!(
        "c++ {options} main.cpp {real} -Wl,--allow-shlib-undefined -o main 2> link.log
         rocm-gen stub --api amdhip64 -I {folder} --mode stub --all -qo stub.cpp
         rocm-gen stub --api amdhip64 -I {folder} --mode version-script --library {real} -qo stub.map
         c++ -I {folder} -shared -fPIC stub.cpp -Wl,--version-script=stub.map,-soname,libamdhip64.so.5 -o libamdhip64.so.5
         LD_BIND_NOW=1 LD_LIBRARY_PATH=. ./main"
    ));
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("hipErrorNoDevice 0", ""));

    // Only a deprecated C++ helper of the real library is not there.
    let lacking = project.ok(&format!("nm -Dj --defined-only libamdhip64.so.5 > ours; nm -Dj --defined-only {real} | grep -vxFf ours"));
    assert!(words(&lacking).iter().all(|symbol| symbol.starts_with("_ZN8hip_impl")), "{lacking}");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_stub_of_hip_converts_half_floats_truly() {
    let project = Project::new();
    project.fixture(
        "main.c",
        r#"
        #include <stdio.h>
        #include <string.h>
        float __gnu_h2f_ieee(unsigned short);
        unsigned short __gnu_f2h_ieee(float);
        int main(void) {
            int wrong = 0;
            for(unsigned long long pattern = 0; pattern >> 32 == 0; pattern += 0x7ff) {
                union { unsigned bits; float value; } wide = {pattern};
                union { _Float16 value; unsigned short bits; } half = {wide.value};
                if(wide.value == wide.value)
                    wrong += __gnu_f2h_ieee(wide.value) != half.bits || __gnu_h2f_ieee(half.bits) != half.value;
            }
            printf("%d", wrong);
        }
        "#,
    );
    let printed = project.ok(&format!(
        "rocm-gen stub --api amdhip64 {0} --mode stub --all -qo stub.c; gcc -O2 {0} main.c stub.c && ./a.out",
        options()
    ));
    assert_eq!(printed, "0");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_preset_finds_all_the_headers_of_its_library() {
    let listed =
        Project::new().ok(&format!("rocm-gen stub list --api hsa-runtime64 {}", options()));
    for name in
        ["hsa_init", "hsa_amd_memory_lock", "hsa_ext_image_create", "hsa_ext_program_create"]
    {
        assert!(words(&listed).contains(&name), "{name}");
    }
}
