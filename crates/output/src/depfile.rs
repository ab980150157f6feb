//! The Makefile rules from which Ninja, Make and CMake learn what an output was made from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::folder::real_path;

use crate::existing_ancestor;

/// Who reads a depfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepfileFormat {
    /// GNU Make, to which `=` and `%` are syntax.
    Make,
    /// Ninja and CMake, which know no escape for them.
    Ninja,
}

pub(crate) fn render(
    targets: &[&Path],
    inputs: &[PathBuf],
    format: DepfileFormat,
) -> Result<Vec<u8>, Diagnostic> {
    let mut rules = Vec::new();
    for target in targets {
        if !rules.is_empty() {
            rules.push(b' ');
        }
        rules.extend(escape(target, Position::Target, format)?);
    }
    rules.push(b':');

    let mut inputs: Vec<&PathBuf> = inputs.iter().collect();
    // Make takes `target: a=b` for a variable, but not `target: c a=b`.
    inputs.sort_by_key(|input| (has_make_syntax(input), *input));
    inputs.dedup();
    let program = std::env::current_exe();
    if format == DepfileFormat::Ninja
        && inputs.first().is_some_and(|first| bytes_of(first).contains(&b'='))
        && let Ok(program) = &program
    {
        inputs.insert(0, program);
    }
    for input in &inputs {
        rules.extend(b" \\\n  ");
        rules.extend(escape(input, Position::Prerequisite, format)?);
    }
    rules.push(b'\n');

    // Without a rule of its own, an input that has been removed would stop Make. Ninja needs none,
    // and CMake 3.22 would hand such rules on to it as further outputs.
    if format == DepfileFormat::Make {
        for input in inputs {
            rules.extend(escape(input, Position::Target, format)?);
            rules.extend(b":\n");
        }
    }
    Ok(rules)
}

/// The folders whose dates tell when a file appears at one of the `absent` paths.
///
/// A folder that the build itself writes to is left out, or the rule would never be up to date.
pub(crate) fn folders_to_watch(absent: &[PathBuf], targets: &[&Path]) -> BTreeSet<PathBuf> {
    let parents: BTreeSet<&Path> = absent.iter().filter_map(|path| path.parent()).collect();
    let mut folders = BTreeSet::new();
    for parent in parents {
        folders.insert(existing_ancestor(&parent.join("file")).to_owned());
    }
    if folders.is_empty() {
        return folders;
    }
    let written_to: BTreeSet<PathBuf> =
        targets.iter().filter_map(|target| target.parent()).map(real_path).collect();
    folders.retain(|folder| {
        let is_build_folder =
            ["CMakeFiles", "build.ninja"].iter().any(|name| folder.join(name).exists());
        !is_build_folder && !written_to.contains(&real_path(folder))
    });
    folders
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Target,
    Prerequisite,
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn has_make_syntax(path: &Path) -> bool {
    bytes_of(path).iter().any(|byte| b"=%".contains(byte))
}

/// Escapes as GCC does, which all readers know, and for Make also what only it knows.
fn escape(path: &Path, position: Position, format: DepfileFormat) -> Result<Vec<u8>, Diagnostic> {
    let bytes = bytes_of(path);
    // These would end the name or the rule.
    let is_unlistable = |byte: &u8| byte.is_ascii_control() || matches!(byte, b';' | b'|');
    if bytes.iter().any(is_unlistable) || (cfg!(unix) && bytes.ends_with(b"\\")) {
        return Err(Diagnostic::error(format!("a depfile cannot name {path:?}; rename it")));
    }
    let is_make = format == DepfileFormat::Make;
    let mut escaped = Vec::new();
    let mut backslashes = 0;
    for &byte in bytes {
        let byte = if cfg!(windows) && byte == b'\\' { b'/' } else { byte };
        match byte {
            b' ' | b'#' => {
                escaped.extend(std::iter::repeat_n(b'\\', backslashes + 1));
                escaped.push(byte);
            }
            b':' if cfg!(unix) => escaped.extend(b"\\:"),
            b'$' => escaped.extend(b"$$"),
            // Make looks for an assignment before it expands functions.
            b'=' if is_make => escaped.extend(b"$(strip =)"),
            b'%' if is_make && position == Position::Target => escaped.extend(b"\\%"),
            _ => escaped.push(byte),
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Ok(escaped)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn rules(target: &str, inputs: &[&str], format: DepfileFormat) -> String {
        let inputs: Vec<PathBuf> = inputs.iter().map(PathBuf::from).collect();
        String::from_utf8(render(&[Path::new(target)], &inputs, format).unwrap()).unwrap()
    }

    #[test]
    fn both_formats_escape_as_gcc_does() {
        for format in [DepfileFormat::Make, DepfileFormat::Ninja] {
            let rules = rules("a b", &["c#$:", "c#$:"], format);
            assert!(rules.starts_with("a\\ b: \\\n  c\\#$$\\:\n"), "{rules}");
        }
    }

    #[test]
    fn only_make_gets_empty_rules_and_its_own_syntax_escaped() {
        let inputs = ["a=b/5%", "plain"];
        assert_eq!(
            rules("out", &inputs, DepfileFormat::Make),
            "out: \\\n  plain \\\n  a$(strip =)b/5%\nplain:\na$(strip =)b/5\\%:\n"
        );
        assert_eq!(rules("out", &inputs, DepfileFormat::Ninja), "out: \\\n  plain \\\n  a=b/5%\n");
    }

    #[test]
    fn a_name_that_would_end_the_rule_is_refused() {
        for name in ["a\nb", "a;b", "a|b", "a\\"] {
            assert!(escape(Path::new(name), Position::Target, DepfileFormat::Make).is_err());
        }
    }
}
