//! The Makefile rule from which Ninja, Make and CMake learn what an output was made from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{Error, existing_ancestor, normalize};

pub(crate) fn render(targets: &[&Path], inputs: &[PathBuf]) -> Result<Vec<u8>, Error> {
    let mut rule = Vec::new();
    for (index, target) in targets.iter().enumerate() {
        if index > 0 {
            rule.push(b' ');
        }
        escape(target, &mut rule)?;
    }
    rule.push(b':');
    for input in inputs.iter().collect::<BTreeSet<_>>() {
        rule.extend(b" \\\n  ");
        escape(input, &mut rule)?;
    }
    rule.push(b'\n');
    Ok(rule)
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
    let targets: Vec<PathBuf> = targets.iter().map(|target| normalize(target)).collect();
    folders.retain(|folder| {
        let is_build_folder =
            ["CMakeFiles", "build.ninja"].iter().any(|name| folder.join(name).exists());
        let normal = normalize(folder);
        !is_build_folder && !targets.iter().any(|target| target.parent() == Some(&normal))
    });
    folders
}

/// Escapes as GCC does, which is what the three readers have in common.
fn escape(path: &Path, rule: &mut Vec<u8>) -> Result<(), Error> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // These would end the name or the rule, and have no escape that all readers know.
    let is_unlistable = |byte: &u8| byte.is_ascii_control() || matches!(byte, b';' | b'|');
    if bytes.iter().any(is_unlistable) || (cfg!(unix) && bytes.ends_with(b"\\")) {
        return Err(Error::Unlistable(path.to_owned()));
    }
    let mut backslashes = 0;
    for &byte in bytes {
        let byte = if cfg!(windows) && byte == b'\\' { b'/' } else { byte };
        match byte {
            b' ' | b'#' => rule.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            b':' if cfg!(unix) => rule.push(b'\\'),
            b'$' => rule.push(b'$'),
            _ => {}
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
        rule.push(byte);
    }
    Ok(())
}
