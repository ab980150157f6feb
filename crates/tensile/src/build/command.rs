//! The user's command for the compiler, made fit for all three steps.

use std::path::Path;

use rocm_gen_parse::Diagnostic;

/// The flags that each step sets for itself. With one for the device, a link writes nothing and succeeds.
const STEP_FLAGS: &[&str] =
    &["-xhip", "--cuda-device-only", "--offload-device-only", "--genco", "--no-gpu-bundle-output"];

/// A flag that cannot be part of the command.
struct Refused {
    starts: &'static [&'static str],
    reason: &'static str,
}

const REFUSED: &[Refused] = &[
    Refused {
        starts: &["--offload-arch", "--cuda-gpu-arch", "--amdgpu-target", "-mcpu"],
        reason: "the GPUs are named with --arch",
    },
    Refused {
        starts: &["-fgpu-rdc"],
        reason: "it moves the work into the link, which has one core",
    },
    Refused { starts: &["-gdwarf-5"], reason: "Clang cannot always assemble that; use -g" },
    Refused {
        starts: &["-include-pch"],
        reason: "Clang may then leave a kernel empty, with no error",
    },
    Refused {
        starts: &["-emit-obj", "-emit-llvm", "-MF", "-MT", "--output"],
        reason: "rocm-gen chooses what is written",
    },
];

/// The words of the command.
#[derive(Debug)]
pub(super) struct Compiler {
    /// For compiling and assembling.
    pub words: Vec<String>,
    /// What only the link gets.
    pub link_words: Vec<String>,
}

impl Compiler {
    pub fn parse(command: &str) -> Result<Self, Diagnostic> {
        // On Windows, a backslash is part of a path.
        let escaped = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let Some(given) = shlex::split(&escaped).filter(|words| !words.is_empty()) else {
            return Err(Diagnostic::error("the compiler's command is empty, or has an open quote"));
        };
        let mut compiler = Self { words: Vec::new(), link_words: Vec::new() };
        let mut given = given.into_iter().peekable();
        while let Some(word) = given.next() {
            if Path::new(&word).file_stem().is_some_and(|program| program == "hipcc") {
                return Err(Diagnostic::error(
                    "hipcc cannot link code objects, as it adds the host's libraries",
                )
                .help("name the Clang behind it, such as amdclang++"));
            }
            if let Some(reason) = objection(&word) {
                return Err(Diagnostic::error(format!(
                    "the compiler's command cannot have `{word}`, as {reason}"
                )));
            }
            if word == "-Xoffload-linker" {
                // The link is a plain one, which would pass over this flag.
                compiler.link_words.push("-Xlinker".to_owned());
                compiler.link_words.extend(given.next());
            } else if word == "-x" && given.next_if_eq("hip").is_some() {
                continue;
            } else if word == "-c" && given.peek().is_none_or(|next| next.starts_with('-')) {
                // With a value after it, it is a launcher's, as in `taskset -c 0`.
                continue;
            } else if !STEP_FLAGS.contains(&word.as_str()) {
                compiler.words.push(word);
            }
        }
        Ok(compiler)
    }
}

fn objection(word: &str) -> Option<&'static str> {
    if matches!(word, "-o" | "-S" | "-E") {
        return Some("rocm-gen chooses what is written");
    }
    let refused =
        REFUSED.iter().find(|refused| refused.starts.iter().any(|start| word.starts_with(start)));
    refused.map(|refused| refused.reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn upstreams_flags_are_sorted_into_the_steps() {
        let compiler = Compiler::parse(
            "taskset -c 0 cc -c --offload-device-only -x hip -O3 -Xoffload-linker --build-id '-DA=b c'",
        )
        .unwrap();
        assert_eq!(compiler.words, ["taskset", "-c", "0", "cc", "-O3", "-DA=b c"]);
        assert_eq!(compiler.link_words, ["-Xlinker", "--build-id"]);
    }
}
