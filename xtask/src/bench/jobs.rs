//! What is timed. Commands run in the work folder, and write to `out`.

use std::path::PathBuf;

use xshell::{Shell, cmd};

pub struct Places {
    pub program: PathBuf,
    pub inputs: PathBuf,
    pub originals: Option<PathBuf>,
    pub python: PathBuf,
    pub debian: PathBuf,
    /// GNU time, which measures memory.
    pub time: PathBuf,
    pub example: PathBuf,
}

impl Places {
    /// Gives each place a short name without spaces, by which the commands know it.
    pub fn link_into(&self, shell: &Shell) -> anyhow::Result<()> {
        let links = [
            ("rocm-gen", &self.program),
            ("in", &self.inputs),
            ("python", &self.python),
            ("debian", &self.debian),
            ("example", &self.example),
        ];
        for (name, target) in links {
            cmd!(shell, "ln -s {target} {name}").quiet().run()?;
        }
        if let Some(originals) = &self.originals {
            cmd!(shell, "ln -s {originals} originals").quiet().run()?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Job {
    pub name: &'static str,
    /// A shell script that runs once, first.
    pub setup: String,
    /// A shell script that runs before each round, and is not timed.
    pub before_each: &'static str,
    /// Words as a shell expands them; the shell itself is not timed.
    pub command: String,
    /// Whether it may exit 1, as a check does on real inputs.
    pub may_fail: bool,
    /// Its name and its command.
    pub baseline: Option<(&'static str, String)>,
}

impl Job {
    fn new(name: &'static str, arguments: &str) -> Self {
        Self::of_program(name, &format!("./rocm-gen {arguments}"))
    }

    fn of_program(name: &'static str, command: &str) -> Self {
        Self { name, command: command.to_owned(), ..Self::default() }
    }

    fn against(self, name: &'static str, command: &str) -> Self {
        Self { baseline: Some((name, command.to_owned())), ..self }
    }

    fn after(self, setup: &str) -> Self {
        Self { setup: setup.to_owned(), ..self }
    }

    /// The same command, when its output is there already.
    fn rerun(name: &'static str, arguments: &str) -> Self {
        let job = Self::new(name, &arguments.replace("out/", "kept/"));
        let setup = job.command.clone();
        job.after(&setup)
    }
}

const SMALL_STUB: &str = "--mode stub --header in/api/small.h --output out/stub.cpp";
const LARGE_STUB: &str = "--mode stub --header in/api/large.h --output out/stub.cpp";
const HIP_OPTIONS: &str = "-I debian/usr/include -D__HIP_PLATFORM_AMD__";
const HIP_HEADER: &str = "debian/usr/include/hip/hip_runtime_api.h";
const HIPSPARSE_HEADER: &str = "debian/usr/include/hipsparse/hipsparse.h";
const CATCH2: &str = "in/hip-tests amd linux gfx942 out/cases.hh out/parameters.hh";
const OPENCL: &str = "debian/usr/include/CL";
const MERGE: &str = "tensile merge in/kernels.jsonl --output out/kernels";

pub fn all(places: &Places) -> Vec<Job> {
    let mut jobs = with_targets();
    if places.originals.is_none() {
        for job in &mut jobs {
            job.baseline.take_if(|(_, command)| command.contains("originals/"));
        }
    }
    jobs.extend(reading());
    jobs.extend(building());
    jobs.extend(stub());
    jobs.extend(catch2());
    jobs.extend(tensile());
    jobs.extend(others());
    jobs
}

/// The jobs that replace a script or a standard program.
fn with_targets() -> Vec<Job> {
    let script = |name, arguments| format!("./python -B originals/{name} {arguments}");
    let stub = |name, arguments| {
        Job::new(name, &format!("stub {arguments}"))
            .against("generate_api_stub.py", &script("generate_api_stub.py", arguments))
    };
    let catch2 = || Job::new("catch2, both headers", &format!("catch2 {CATCH2}"));
    let parse_config = script("parse_config.py", CATCH2);
    vec![
        stub("stub, small header", SMALL_STUB),
        stub("stub, large header", LARGE_STUB),
        catch2().against("parse_config.py", &parse_config),
        catch2().against("the same with libyaml", &format!("env YAML_LOADER=c {parse_config}")),
        Job::new("opencl", &format!("opencl {OPENCL} --output out/clext.h"))
            .against("clext.py", &script("clext.py", OPENCL)),
        Job::new("tensile merge, records", MERGE).against(
            "merge_kernels.py",
            &script("merge_kernels.py", "in/kernels.jsonl out/kernels"),
        ),
        Job::new("tensile merge, folder", "tensile merge in/kernels --output out/kernels")
            .against("cat", "cat in/kernels/*.* in/kernels/Kernels/*"),
    ]
}

/// Reading ROCm's headers, beside the compiler that reads them for their callers.
fn reading() -> Vec<Job> {
    let mut jobs = Vec::new();
    for (name, header) in [
        ("stub list, HIP", "hip/hip_runtime_api.h"),
        ("stub list, hipSPARSE", "hipsparse/hipsparse.h"),
        ("stub list, rocSPARSE", "rocsparse/rocsparse.h"),
        ("stub list, rocRAND", "rocrand/rocrand.h"),
        ("stub list, HSA", "hsa/hsa.h"),
        ("stub list, comgr", "amd_comgr.h"),
        ("stub list, ROCm SMI", "rocm_smi/rocm_smi.h"),
    ] {
        let input = format!("{HIP_OPTIONS} debian/usr/include/{header}");
        let list = format!("stub list {HIP_OPTIONS} --header debian/usr/include/{header}");
        // C is the faster to compile, but rocRAND's header is not valid C.
        let language = if name.contains("rocRAND") { "-x c++" } else { "-x c -std=c2x" };
        let clang = format!("clang -fsyntax-only {language} {input}");
        jobs.push(Job::new(name, &list).against("clang -fsyntax-only", &clang));
    }
    jobs
}

/// What a build pays for a stub or a loader, beside compiling an empty source with its header.
fn building() -> Vec<Job> {
    const COMPILE: &str = "gcc -O2 -fPIC -c -o out/api.o";
    const LOADER: &str = "--mode loader --library libreal.so";
    const STUB: &str = "--mode stub --all --self-contained";
    let build = |name: &'static str, options: &str, header: &str| {
        let input = format!("{HIP_OPTIONS} --header {header}");
        let source = if name.contains("C++") { "out/api.cpp" } else { "out/api.c" };
        let script = format!(
            "./rocm-gen stub {options} {input} -o {source} && {COMPILE} {HIP_OPTIONS} {source}"
        );
        let header_alone = format!("{COMPILE} {HIP_OPTIONS} -include {header} -x c /dev/null");
        Job::of_program(name, &format!("sh -c '{script}'"))
            .against("the header alone", &header_alone)
    };
    let by_cmake = |name, target: &str| {
        let header_alone =
            format!("{COMPILE} {HIP_OPTIONS} -include {HIPSPARSE_HEADER} -x c /dev/null");
        let job = Job::of_program(name, &format!("ninja -C project/build {target}"));
        Job { before_each: "ninja -C project/build -t clean", ..job }
            .after(CONFIGURE_HIPSPARSE)
            .against("the header alone", &header_alone)
    };
    vec![
        by_cmake("build a loader by CMake, hipSPARSE", "loader"),
        by_cmake("build a stub by CMake, hipSPARSE", "stub"),
        build("build a loader, hipSPARSE", LOADER, HIPSPARSE_HEADER),
        build("build a loader in C++, hipSPARSE", LOADER, HIPSPARSE_HEADER),
        build("build a loader, large header", LOADER, "in/api/large.h"),
        build("build a loader, small header", LOADER, "in/api/small.h"),
        build("build a stub, hipSPARSE", STUB, HIPSPARSE_HEADER),
        build("build a stub, large header", STUB, "in/api/large.h"),
        build("build a stub, small header", STUB, "in/api/small.h"),
        Job::of_program("500 million calls through a loader", "calls/loaded")
            .after(BUILD_CALLERS)
            .against("linked directly", "calls/direct"),
    ]
}

/// A project in C and C++, with all of CMake's defaults.
const CONFIGURE_HIPSPARSE: &str = r#"./rocm-gen cmake --output project/package
    echo "cmake_minimum_required(VERSION 3.21)
        project(p C CXX)
        find_package(RocmGen REQUIRED)
        include_directories($PWD/debian/usr/include)
        rocm_gen_stub_library(stub API hipsparse ALL)
        rocm_gen_stub_library(loader API hipsparse LOADER libhipsparse.so.0)" > project/CMakeLists.txt
    cmake -G Ninja -S project -B project/build -DRocmGen_DIR=$PWD/project/package \
        -DRocmGen_EXECUTABLE=$PWD/rocm-gen"#;

/// One program that calls a function in a loop, linked directly and through a loader.
const BUILD_CALLERS: &str = r#"mkdir -p calls && cd calls
    echo 'int next(int n);' > api.h
    echo 'int next(int n) { return n + 1; }' > real.c
    echo 'int main(void) { int n = 0; while(n < 500000000) n = next(n); return 0; }' > main.c
    gcc -O2 -shared -fPIC real.c -o "$PWD/libreal.so"
    ../rocm-gen stub --header api.h --mode loader --library "$PWD/libreal.so" --returns int=-1 -o loader.c
    gcc -O2 -include api.h main.c "$PWD/libreal.so" -o direct
    gcc -O2 -include api.h main.c loader.c -ldl -o loaded"#;

fn stub() -> Vec<Job> {
    let large = |name, options| Job::new(name, &format!("stub {options} --header in/api/large.h"));
    let real = |name, options: &str, header| {
        Job::new(name, &format!("stub {options} --header {header} {HIP_OPTIONS}"))
    };
    let library = |name| format!("--library debian/usr/lib/*/{name}");
    let version_script =
        format!("--mode version-script -o out/map {}", library("libamdhip64.so.5"));
    let verify = format!("verify {}", library("libhipsparse.so.0"));
    vec![
        large("stub coverage, large header", "-o out/coverage.cpp"),
        large("stub loader, large header", "--mode loader --library real.so -o out/loader.cpp"),
        large("stub list --json, large header", "list --json"),
        real("stub strings, hip_runtime_api.h", "--mode strings -o out/names.h", HIP_HEADER),
        real("stub version-script, libamdhip64", &version_script, HIP_HEADER),
        real("stub verify, libhipsparse", &verify, HIPSPARSE_HEADER),
        real("stub diff, hip_runtime_api.h", "diff hip.yaml", HIP_HEADER).after(&format!(
            "./rocm-gen stub --mode abi -o hip.yaml --header {HIP_HEADER} {HIP_OPTIONS}"
        )),
        large("stub diff, large header", "diff large.yaml")
            .after("./rocm-gen stub --mode abi -o large.yaml --header in/api/large.h"),
        Job::rerun("stub, large header, unchanged", &format!("stub {LARGE_STUB}")),
    ]
}

fn catch2() -> Vec<Job> {
    /// A source for each group, with each of its tests and twenty lines of body.
    const WRITE_SOURCES: &str = r#"mkdir -p sources
        ./rocm-gen catch2 list in/hip-tests | awk 'NR > 1 {
            file = "sources/" $2 ".cc"
            print "HIP_TEST_CASE(" $1 ") {" > file
            for (n = 0; n < 20; n++)
                print "  HIP_CHECK(hipMemcpy(to, from, size * " n ", kind));  // copy" > file
            print "}" > file
        }'"#;
    let check = Job::new("catch2 check --sources", "catch2 check in/hip-tests --sources sources");
    let last_case = "$(./rocm-gen catch2 list in/hip-tests | awk 'END { print $1 }')";
    vec![
        Job::new(
            "catch2, tagged and split",
            &format!("catch2 {CATCH2} --format tagged --split out"),
        ),
        Job { may_fail: true, ..check }.after(WRITE_SOURCES),
        Job::new("catch2 list --json", "catch2 list in/hip-tests --json"),
        Job::new("catch2 diff", "catch2 diff in/hip-tests in/hip-tests --target amd_linux,gfx942"),
        Job::new("catch2 explain", &format!("catch2 explain in/hip-tests {last_case}")),
        Job::rerun("catch2, unchanged", &format!("catch2 {CATCH2}")),
    ]
}

fn tensile() -> Vec<Job> {
    /// A pair of 300 MB with Tensile's sizes of kernel and declaration, whatever the inputs' scale.
    const WRITE_LARGE_PAIR: &str = r#"awk 'BEGIN {
            for (n = 0; n < 1000; n++)
                body = body "  d[0] += a[1] * 2.0f; /* one step of the loop */\\n"
            for (n = 0; n < 6000; n++)
                printf "{\"name\":\"k%d\",\"src\":\"k%d() {\\n%s}\\n\",\"header\":\"%900s\"}\n", n, n, body, "k" n "();"
        }' | ./rocm-gen tensile merge - --output large"#;
    const NEXT_KERNEL: &str =
        r#"head -n 1 in/kernels.jsonl | sed "s/\"name\": *\"/&n$(date +%N)/" > one.jsonl"#;
    const WRITE_APPENDERS: &str = "split -n l/32 in/kernels.jsonl part.
        echo 'for p in part.*; do ./rocm-gen tensile append $p -o out & done; wait' > appenders.sh";
    let merge = |name, options| Job::new(name, &format!("{MERGE} {options}"));
    let append = "tensile append one.jsonl --kernel-file unused --output";
    let append_one = Job::new("tensile append, one kernel to 300 MB", &format!("{append} large"));
    vec![
        merge("tensile merge, 8 pairs by hash", "--num-merged-files 8 --assign hash"),
        merge("tensile merge, 8 pairs by size", "--num-merged-files 8 --assign size"),
        merge("tensile merge --no-merge-files", "--no-merge-files"),
        Job::rerun("tensile merge, unchanged", MERGE),
        Job { before_each: NEXT_KERNEL, ..append_one }
            .after(WRITE_LARGE_PAIR)
            .against("copying the pair", "cp large/Kernels.cpp large/Kernels.h out"),
        Job::new("tensile append, all records", "tensile append in/kernels.jsonl --output out"),
        Job::of_program("tensile append, the same by 32 processes", "sh appenders.sh")
            .after(WRITE_APPENDERS),
    ]
}

fn others() -> Vec<Job> {
    const WRITE_MANIFEST: &str = "echo 'jobs:
        stub: {command: stub, mode: stub, header: in/api/large.h, output: out/stub.cpp}
        tests: {command: catch2, configs: in/hip-tests, platform: amd, os: linux, arch: gfx942,
                header: out/cases.hh}
        opencl: {command: opencl, headers: debian/usr/include/CL, output: out/clext.h}
        kernels: {command: tensile merge, input: in/kernels.jsonl, output: out/kernels}
    ' > jobs.yaml";
    const WRITE_PROJECTS: &str = "./rocm-gen cmake --output package
        mkdir -p empty && head -n 2 example/CMakeLists.txt > empty/CMakeLists.txt";
    let package = "-DRocmGen_DIR=$PWD/package -DRocmGen_EXECUTABLE=$PWD/rocm-gen";
    let configure = |project| format!("cmake -G Ninja -B out/build {package} -S {project}");
    vec![
        Job::new("opencl lookup", &format!("opencl lookup -11 --headers {OPENCL}")),
        Job::new("run, four jobs", "run jobs.yaml").after(WRITE_MANIFEST),
        Job::of_program("CMake configure of the example", &configure("example"))
            .after(WRITE_PROJECTS)
            .against("an empty project", &configure("empty")),
    ]
}
