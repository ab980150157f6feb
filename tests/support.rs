//! A scratch folder in which to run commands as a user would.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, fs};

pub const STRICT: &str = "-Wall -Wextra -Werror";

/// Commits all that is in the current folder, in a new repository if need be.
pub const COMMIT: &str =
    "git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm Step";

/// Lets a compiler find the lld that comes with Rust, since the system may have none.
pub const FIND_LLD: &str = "-B$(rustc --print target-libdir)/../bin/gcc-ld";

/// No script of a test takes longer, in seconds. One that does exits with 124.
const DEADLINE: &str = "200";

/// Waits until `condition` holds, and fails the test if it never does.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Waits for a process to end, and kills it if it does not.
#[track_caller]
pub fn finish(mut child: Child) -> ExitStatus {
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap()
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A path below the folder that `cargo xtask test` fills.
pub fn dependency(path: &str) -> String {
    format!(
        "{}/{path}",
        env::var("ROCM_GEN_TEST_DEPS").expect("run this test with `cargo xtask test`")
    )
}

/// The system's C++ compiler or, under `cargo xtask test`, both GCC and Clang.
pub fn compilers() -> &'static [&'static str] {
    if env::var_os("ROCM_GEN_TEST_DEPS").is_some() { &["g++", "clang++"] } else { &["c++"] }
}

pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A copy of `docs/example`, without its generated files.
    pub fn example() -> Self {
        let project = Self::new();
        project.ok(&format!(
            "cp -R '{}/docs/example/.' . && rm -rf generated build",
            repository().display()
        ));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a fixture, without the indentation that it has in the test.
    pub fn fixture(&self, path: &str, indented: &str) {
        self.write(path, unindent::unindent(indented));
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new));
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// Changes whenever the file is written or replaced.
    pub fn stamp(&self, path: &str) -> (u64, i64, i64) {
        let metadata = fs::metadata(self.path(path)).unwrap();
        (metadata.ino(), metadata.mtime(), metadata.mtime_nsec())
    }

    /// A program to run here, with the binaries under test first on the path.
    ///
    /// `cargo xtask platforms` puts those of another machine in their place.
    pub fn command(&self, program: &str) -> Command {
        let binaries = match env::var_os("ROCM_GEN_TEST_PROGRAMS") {
            Some(folder) => PathBuf::from(folder),
            None => Path::new(env!("CARGO_BIN_EXE_rocm-gen")).with_file_name(""),
        };
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("MAKELEVEL")
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()));
        command
    }

    /// Runs a shell script, which stops at its first failure.
    pub fn run(&self, script: &str) -> Outcome {
        let output =
            self.command("timeout").args([DEADLINE, "sh", "-ec", script]).output().unwrap();
        Outcome {
            script: script.to_owned(),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Runs a script that must succeed, and returns what it printed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        self.run(script).exits(0, &[]).stdout
    }

    /// Runs a script that must exit with 1, and say all of `words` on stderr.
    #[track_caller]
    pub fn fails(&self, script: &str, words: &[&str]) -> Outcome {
        self.run(script).exits(1, words)
    }

    /// Runs a script that must succeed, and say all of `words` on stderr.
    #[track_caller]
    pub fn warns(&self, script: &str, words: &[&str]) -> Outcome {
        self.run(script).exits(0, &[&["warning"], words].concat())
    }

    /// Builds `inputs` warning-free with each compiler, runs the program, and returns what it
    /// printed.
    #[track_caller]
    pub fn build_and_run(&self, inputs: &str) -> String {
        let run = |compiler| {
            self.ok(&format!("{compiler} -std=c++17 {STRICT} -I. {inputs} -o program && ./program"))
        };
        let mut outputs: Vec<_> = compilers().iter().map(run).collect();
        outputs.dedup();
        assert_eq!(outputs.len(), 1, "the compilers disagree: {outputs:?}");
        outputs.remove(0)
    }
}

#[derive(Debug)]
pub struct Outcome {
    script: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32, words: &[&str]) -> Self {
        let Self { script, stdout, stderr, .. } = &self;
        let missing: Vec<_> = words.iter().filter(|word| !stderr.contains(**word)).collect();
        assert!(
            self.code == Some(code) && missing.is_empty(),
            "`{script}` ended with {:?}, not {code}, or did not say {missing:?}\n{stdout:.3000}\n{stderr:.3000}",
            self.code
        );
        self
    }
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

pub fn json(text: &str) -> Vec<serde_json::Value> {
    serde_json::from_str(text).unwrap()
}
