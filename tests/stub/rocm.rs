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

/// The functions whose answers differ between a real library with no GPU and its stand-in.
fn other_answers(api: &str, header: &str, folder: &str, library: &str) -> Vec<String> {
    let project = Project::new();
    project.write("main.cpp", include_str!("no_gpu.cpp"));
    let real = dependency(&format!("hip-runtime-amd/lib/{library}"));
    project.ok(&format!(
        "echo '#include <{header}>' | cc -E -P -D__HIP_PLATFORM_AMD__ -I{folder} - | grep -v 'wchar_t;\\|typedef.* _Float' > declarations.h
         rocm-gen stub list --api {api} -I{folder} | grep -owFf - declarations.h | sort -u | sed 's/.*/CALL(&)/' > functions.h
         c++ -w -fpermissive -std=c++17 main.cpp -ldl -o main
         rocm-gen stub --api {api} -I{folder} --mode stub --all -o stub.c; cc -shared -fPIC -I{folder} stub.c -o stub.so"
    ));
    let (of_real, of_stub) =
        (project.ok(&format!("./main {real}")), project.ok("./main ./stub.so"));
    assert!(of_real.lines().count() > 200, "{of_real}");
    let differing = of_real.lines().filter(|line| !of_stub.lines().any(|other| other == *line));
    let mut names: Vec<String> =
        differing.map(|line| line.split('(').next().unwrap().to_owned()).collect();
    names.sort();
    names.dedup();
    names
}

#[test]
#[ignore = "needs cargo xtask test"]
fn with_no_gpu_the_stand_ins_answer_as_the_real_libraries_do() {
    if std::path::Path::new("/dev/kfd").exists() {
        return;
    }
    let debian = dependency("debian/usr/include");
    // The stand-in also stores a failure in its second status, which the real one leaves unset.
    assert_eq!(
        other_answers("amdhip64", "hip/hip_runtime_api.h", &debian, "libamdhip64.so"),
        ["hipGraphExecUpdate"]
    );

    let conda = dependency("hip-runtime-amd/include");
    let expected = [
        // It needs no runtime, and so succeeds.
        "hsa_amd_enable_logging",
        // These look at their arguments before they ask whether the runtime has started.
        "hsa_amd_memory_async_copy",
        "hsa_amd_memory_async_copy_on_engine",
        "hsa_amd_memory_async_copy_rect",
        "hsa_amd_memory_copy_engine_status",
        "hsa_amd_vmem_import_shareable_handle",
    ];
    assert_eq!(
        other_answers("hsa-runtime64", "hsa/hsa_ext_amd.h", &conda, "libhsa-runtime64.so"),
        expected
    );
}

#[test]
#[ignore = "needs cargo xtask test"]
fn each_preset_has_all_that_its_real_library_exports() {
    let (debian, conda) = (dependency("debian/usr"), dependency("hip-runtime-amd"));
    // The last column has the exports that no installed header declares.
    for (api, root, library, internal) in [
        ("amd_comgr", &conda, "libamd_comgr.so.2", "^$"),
        ("amdhip64", &debian, "libamdhip64.so.5", "^$"),
        ("hiprand", &debian, "libhiprand.so.1", "^to_"),
        ("hipsparse", &debian, "libhipsparse.so.0", "^$"),
        ("hsa-runtime64", &conda, "libhsa-runtime64.so.1", "^$"),
        ("hsa-runtime64", &debian, "libhsa-runtime64.so.1", "^$"),
        ("hsakmt", &debian, "libhsakmt.so.1", "^$"),
        ("rocm_smi", &debian, "librocm_smi64.so.1", "^$"),
        ("rocrand", &debian, "librocrand.so.1", "^$"),
    ] {
        let outcome = Project::new().run(&format!(
            "rocm-gen stub --api {api} -I{root}/include --exclude '{internal}' --mode version-script -o a.map \
               --versions-from $(find {root}/lib -name {library})"
        ));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{api}");
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn verify_does_not_demand_what_a_preset_adds() {
    let root = dependency("hip-runtime-amd");
    Project::new().ok(&format!("rocm-gen stub verify --api hsa-runtime64 -I{root}/include --library {root}/lib/libhsa-runtime64.so"));
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_managed_variable_has_storage_in_a_stub_and_in_a_loader() {
    let project = Project::new();
    project.fixture(
        "main.c",
        r#"
        #include <stdio.h>
        void __hipRegisterManagedVar(void*, void**, const void*, const char*, size_t, unsigned);
        int hipRuntimeGetVersion(int*);
        int main(void) {
            static const int first = 5;
            int *variable = 0, version = 0;
            __hipRegisterManagedVar(0, (void**)&variable, &first, "n", sizeof first, 256);
            const int error = hipRuntimeGetVersion(&version);
            printf("%d %d %d %d", ++*variable, (int)((size_t)variable % 256), error, version / 100000);
        }
        "#,
    );
    for mode in ["stub --all", "loader --library absent"] {
        let generate =
            format!("rocm-gen stub --api amdhip64 {} --mode {mode} -qo made.c", options());
        assert_eq!(
            project.ok(&format!("{generate}; cc {} main.c made.c -ldl; ./a.out", options())),
            "6 0 0 502"
        );
    }
}
