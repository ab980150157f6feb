//! `merge --ninja`, with Clang's AMDGPU target. No HIP is needed, and no GPU.

use super::spreading::{kernel_helpers, needed_helpers};
use super::{project, records};
use crate::support::{FIND_LLD, Project, words};

const CLANG: &str = "clang++ -nogpulib -nogpuinc -O2 -I$PWD/host";

fn gpu_project() -> Project {
    let project = project("");
    project.fixture(
        "host/KernelHeader.h",
        r#"
        #define __device__ __attribute__((device))
        #define __global__ __attribute__((global))
        extern "C" __global__ void in_every_pair() {}
        "#,
    );
    project.write("in.jsonl", needed_helpers() + &kernel_helpers(9).concat());
    project
}

/// Merges and builds, and returns how many sources were compiled.
fn build(project: &Project, options: &str) -> usize {
    let log = project.ok(&format!(
        "sleep 0.05
         rocm-gen tensile merge in.jsonl -qo out --spread-helpers --num-merged-files 3 --assign hash \
           --ninja out/build.ninja --arch 'gfx906;gfx90a:xnack-' --compiler \"{CLANG} {FIND_LLD} {options}\"
         ninja -C out"
    ));
    log.matches("Compiling").count()
}

fn kernels_of(project: &Project, code_object: &str) -> String {
    let symbols = format!("readelf --dyn-syms -W '{code_object}'");
    project.ok(&format!("{symbols} | sed -n 's/.* \\(.*\\)\\.kd$/\\1/p' | LC_ALL=C sort | xargs"))
}

const ALL_KERNELS: &str = "in_every_pair k0 k1 k2 k3 k4 k5 k6 k7 k8\n";

#[test]
#[ignore = "needs cargo xtask test"]
fn each_gpu_gets_one_code_object_with_all_the_kernels() {
    let project = gpu_project();
    // These are among upstream's flags. With the first, a link would write nothing.
    assert_eq!(build(&project, "--cuda-device-only -x hip -g -Xoffload-linker --build-id"), 6);
    let names = ["Kernels.so-000-gfx906.hsaco", "Kernels.so-000-gfx90a-xnack-.hsaco"];
    assert_eq!(words(&project.ok("LC_ALL=C ls out/library")), names);
    for (name, target) in names.into_iter().zip(["--gfx906", "--gfx90a:xnack-"]) {
        assert_eq!(kernels_of(&project, &format!("out/library/{name}")), ALL_KERNELS);
        project.ok(&format!("grep -aq -e amdhsa{target} out/library/{name}"));
        project.ok(&format!("readelf -SW out/library/{name} | grep -q build-id"));
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn exactly_what_changed_is_compiled_again() {
    let project = gpu_project();
    assert_eq!(build(&project, ""), 6);
    assert_eq!(build(&project, ""), 0);
    project.replace("in.jsonl", "relu, 4)", "relu, 40)");
    assert_eq!(build(&project, ""), 2);
    project.append("host/hip/hip_ext.h", "// edited\n");
    assert_eq!(build(&project, ""), 6);
    assert_eq!(build(&project, "-DOTHER"), 6);
    project.ok("sed -i /k8/d in.jsonl");
    assert_eq!(build(&project, "-DOTHER"), 2);
    assert!(!kernels_of(&project, "out/library/Kernels.so-000-gfx906.hsaco").contains("k8"));
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_group_is_a_code_object_of_its_own_whatever_the_folders_are_called() {
    let project = gpu_project();
    let kernel = r#""src": "extern \"C\" __global__ void gemm() {}", "header": """#;
    let group = "TensileLibrary_Type_SS_fallback";
    project.append("in.jsonl", &format!(r#"{{"name": "gemm", "group": "{group}", {kernel}}}"#));
    let ninja = "ninja -C 'my ninja' -f k.ninja";
    project.ok(&format!(
        "rocm-gen tensile merge in.jsonl -o 'a b$c#d' --lazy-library-loading \
           --ninja 'my ninja/k.ninja' --arch gfx906 --compiler \"{CLANG} {FIND_LLD}\"; {ninja}"
    ));
    let library = "a b$c#d/library";
    let of_group = kernels_of(&project, &format!("{library}/{group}_gfx906.hsaco"));
    assert_eq!(of_group, "gemm in_every_pair\n");
    assert_eq!(
        kernels_of(&project, &format!("{library}/Kernels.so-000-gfx906.hsaco")),
        ALL_KERNELS
    );
    assert!(project.ok(ninja).contains("no work to do"));
}

#[test]
#[ignore = "needs cargo xtask test"]
fn cmake_builds_the_code_objects() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let project = gpu_project();
        project.fixture(
            "CMakeLists.txt",
            r#"
            cmake_minimum_required(VERSION 3.14)
            project(kernels NONE)
            find_package(RocmGen REQUIRED)
            rocm_gen_tensile(helpers INPUT in.jsonl NUM_MERGED_FILES 3 ASSIGN hash SPREAD_HELPERS
              ARCH gfx906 gfx908 COMPILER ${CLANG} "-DTEXT='a b'")
            install(DIRECTORY ${helpers_LIBRARY_DIR} DESTINATION lib)
            "#,
        );
        project.ok(&format!(
            "rocm-gen cmake --output package
             cmake -Werror=dev -S . -B build -G '{generator}' -DRocmGen_DIR=$PWD/package \
               \"-DCLANG=$(echo {CLANG} {FIND_LLD} | tr ' ' ';')\""
        ));
        let compiles =
            || project.ok("sleep 0.05; cmake --build build").matches("Compiling").count();
        assert_eq!([compiles(), compiles()], [6, 0]);
        project.replace("in.jsonl", "relu, 4)", "relu, 40)");
        assert_eq!([compiles(), compiles()], [2, 0]);
        project.ok("cmake --install build --prefix installed");
        let installed = "installed/lib/library/Kernels.so-000-gfx908.hsaco";
        assert_eq!(kernels_of(&project, installed), ALL_KERNELS);
    }
}

#[test]
fn a_manifest_writes_the_same_ninja_file() {
    let project = project("");
    project.write("in.jsonl", records("a h!"));
    project.fixture(
        "rocm-gen.yaml",
        "
        jobs:
          kernels:
            command: tensile merge
            input: in.jsonl
            output: out
            spread-helpers: true
            ninja: out/build.ninja
            arch: [gfx906, gfx942]
            compiler: ccache amdclang++ -O3
        ",
    );
    project.ok("cd host; rocm-gen run ../rocm-gen.yaml");
    project.ok("rocm-gen tensile merge in.jsonl -o out --spread-helpers --check \
                  --ninja out/build.ninja --arch gfx906,gfx942 --compiler 'ccache amdclang++ -O3'");
}

#[test]
fn the_ninja_file_leaves_out_no_kernel_keeps_no_stale_code_object_and_loses_no_edit() {
    let project = project("a b");
    let merge = "rocm-gen tensile merge in.jsonl -o 'my $out' --num-merged-files 2 --ninja k.ninja --compiler cc";
    project.ok(&format!("{merge} --arch gfx906,gfx908"));
    for name in ["Kernels.so-000-gfx906.hsaco", "Kernels.so-000-gfx908.hsaco", "Theirs.hsaco"] {
        project.write(&format!("my $out/library/{name}"), "code");
    }
    let left = project.ok(&format!("{merge} -q --arch gfx906; ls my*/library"));
    assert_eq!(words(&left), ["Kernels.so-000-gfx906.hsaco", "Theirs.hsaco"]);

    project.write("late.jsonl", records("late"));
    project.ok("rocm-gen tensile append late.jsonl -o 'my $out'");
    project.fails(&format!("{merge} --arch gfx906"), &["`late` was appended"]);
    project.append("k.ninja", "build mine: phony\n");
    project
        .fails(&format!("{merge} --arch gfx906 --discard-appended"), &["k.ninja", "did not write"]);
}
