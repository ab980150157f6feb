//! What is timed. Commands run in the work folder, and write to `out`.

use std::path::PathBuf;

use xshell::{Shell, cmd};

pub struct Places {
    pub program: PathBuf,
    pub inputs: PathBuf,
    pub originals: Option<PathBuf>,
    pub python: PathBuf,
    pub debian: PathBuf,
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
        let mut links = links
            .into_iter()
            .chain(self.originals.iter().map(|originals| ("originals", originals)));
        Ok(links
            .try_for_each(|(name, target)| cmd!(shell, "ln -s {target} {name}").quiet().run())?)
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
    /// Its name and its command.
    pub baseline: Option<(&'static str, String)>,
}

impl Job {
    fn new(name: &'static str, arguments: &str) -> Self {
        Self { name, command: format!("./rocm-gen {arguments}"), ..Self::default() }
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

const HIP: &str =
    "debian/usr/include/hip/hip_runtime_api.h -I debian/usr/include -D__HIP_PLATFORM_AMD__";
const SMALL_STUB: &str = "--mode stub --header in/api/small.h --output out/stub.cpp";
const LARGE_STUB: &str = "--mode stub --header in/api/large.h --output out/stub.cpp";
const CATCH2: &str = "in/hip-tests amd linux gfx942 out/cases.hh out/parameters.hh";
const OPENCL: &str = "debian/usr/include/CL";
const MERGE: &str = "tensile merge in/kernels.jsonl --output out/kernels";

/// A source for each group, with each of its tests and twenty lines of body.
const WRITE_SOURCES: &str = r#"mkdir -p sources && ./rocm-gen catch2 list in/hip-tests | awk 'NR > 1 {
    file = "sources/" $2 ".cc"; print "HIP_TEST_CASE(" $1 ") {" > file
    for (line = 0; line < 20; line++) print "  HIP_CHECK(hipMemcpy(to, from, size * " line ", kind));  // copy" > file
    print "}" > file }'"#;

/// A pair of 300 MB, whatever the inputs' scale.
const WRITE_LARGE_PAIR: &str = r#"awk 'BEGIN { for (line = 0; line < 1000; line++) body = body "  d[0] += a[1] * 2.0f; /* one step of the loop */\\n"
    for (n = 0; n < 6000; n++) printf "{\"name\":\"k%d\",\"src\":\"void k%d() {\\n%s}\\n\",\"header\":\"void k%d();\\n\"}\n", n, n, body, n }' |
    ./rocm-gen tensile merge - --output large"#;
const NEXT_KERNEL: &str =
    r#"head -n 1 in/kernels.jsonl | sed "s/\"name\": *\"/&n$(date +%N)/" > one.jsonl"#;

const MANIFEST: &str = "cat > jobs.yaml <<END
jobs:
  stub: {command: stub, mode: stub, header: in/api/large.h, output: out/stub.cpp}
  tests: {command: catch2, configs: in/hip-tests, platform: amd, os: linux, arch: gfx942, header: out/cases.hh}
  opencl: {command: opencl, headers: debian/usr/include/CL, output: out/clext.h}
  kernels: {command: tensile merge, input: in/kernels.jsonl, output: out/kernels}
END";

const CONFIGURE: &str =
    "cmake -G Ninja -B out/build -DRocmGen_DIR=$PWD/package -DRocmGen_EXECUTABLE=$PWD/rocm-gen -S";
const WRITE_PROJECTS: &str = "./rocm-gen cmake --output package && mkdir -p empty && head -n 2 example/CMakeLists.txt > empty/CMakeLists.txt";

pub fn all(places: &Places) -> Vec<Job> {
    let script = |job: Job, name: &'static str, command: &str| {
        if places.originals.is_some() { job.against(name, command) } else { job }
    };
    let stub = |name, arguments| {
        script(
            Job::new(name, &format!("stub {arguments}")),
            "generate_api_stub.py",
            &format!("./python -B originals/generate_api_stub.py {arguments}"),
        )
    };
    let catch2 = |name| Job::new(name, &format!("catch2 {CATCH2}"));
    let parse_config = format!("./python -B originals/parse_config.py {CATCH2}");
    let append = "tensile append one.jsonl --kernel-file unused --output";
    vec![
        stub("stub, small header", SMALL_STUB),
        stub("stub, large header", LARGE_STUB),
        Job::new("stub, hip_runtime_api.h", &format!("stub --mode stub --output out/stub.cpp --header {HIP}"))
            .against("clang++ -E", &format!("clang++ -E -x c++ -o out/hip.i {HIP}")),
        script(catch2("catch2, both headers"), "parse_config.py", &parse_config),
        script(catch2("catch2, both headers"), "the same with libyaml", &format!("env YAML_LOADER=c {parse_config}")),
        script(Job::new("opencl", &format!("opencl {OPENCL} --output out/clext.h")), "clext.py", &format!("./python -B originals/clext.py {OPENCL}")),
        script(Job::new("tensile merge, records", MERGE), "merge_kernels.py", "./python -B originals/merge_kernels.py in/kernels.jsonl out/kernels"),
        Job::new("tensile merge, folder", "tensile merge in/kernels --output out/kernels").against("cat", "cat in/kernels/*.* in/kernels/Kernels/*"),
        Job::new("stub coverage, large header", "stub --header in/api/large.h --output out/coverage.cpp"),
        Job::new("stub loader, large header", "stub --mode loader --library libreal.so --header in/api/large.h --output out/loader.cpp"),
        Job::new("stub strings, hip_runtime_api.h", &format!("stub --mode strings --output out/names.h --header {HIP}")),
        Job::new(
            "stub version-script, libamdhip64",
            &format!("stub --mode version-script --output out/hip.map --header {HIP} --library debian/usr/lib/*/libamdhip64.so.5"),
        ),
        Job::new("stub list --json, large header", "stub list --json --header in/api/large.h"),
        Job::new("stub verify, libhipsparse", &format!("stub verify --header {} --library debian/usr/lib/*/libhipsparse.so.0", HIP.replace("hip/hip_runtime_api", "hipsparse/hipsparse"))),
        Job::rerun("stub, large header, unchanged", &format!("stub {LARGE_STUB}")),
        Job::new("catch2, tagged and split", &format!("catch2 {CATCH2} --format tagged --split out/groups")),
        Job::new("catch2 check --sources", "catch2 check in/hip-tests --sources sources").after(WRITE_SOURCES),
        Job::new("catch2 list --json", "catch2 list in/hip-tests --json"),
        Job::new("catch2 explain", "catch2 explain in/hip-tests $(./rocm-gen catch2 list in/hip-tests 2>&- | awk 'END { print $1 }')"),
        Job::rerun("catch2, unchanged", &format!("catch2 {CATCH2}")),
        Job::new("opencl lookup", &format!("opencl lookup -11 --headers {OPENCL}")),
        Job::new("tensile merge, 8 pairs by hash", &format!("{MERGE} --num-merged-files 8 --assign hash")),
        Job::new("tensile merge, 8 pairs by size", &format!("{MERGE} --num-merged-files 8 --assign size")),
        Job::new("tensile merge --no-merge-files", &format!("{MERGE} --no-merge-files")),
        Job::rerun("tensile merge, unchanged", MERGE),
        Job { before_each: NEXT_KERNEL, ..Job::new("tensile append, one kernel to 300 MB", &format!("{append} large")) }
            .after(WRITE_LARGE_PAIR)
            .against("the same to a new pair", &format!("./rocm-gen {append} out")),
        Job::new("tensile append, all records", "tensile append in/kernels.jsonl --output out"),
        Job { command: "sh appenders.sh".to_owned(), ..Job::new("tensile append, the same by 32 processes", "") }
            .after("split -n l/32 in/kernels.jsonl part. && echo 'for part in part.*; do ./rocm-gen tensile append $part --output out & done; wait' > appenders.sh"),
        Job::new("run, four jobs", "run jobs.yaml").after(MANIFEST),
        Job { command: format!("{CONFIGURE} example"), ..Job::new("CMake configure of the example", "") }
            .after(WRITE_PROJECTS)
            .against("an empty project", &format!("{CONFIGURE} empty")),
    ]
}
