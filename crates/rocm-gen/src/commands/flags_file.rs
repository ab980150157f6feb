//! The `-I`, `-D` and `-U` options in a file of compiler flags, one to a line.

use std::path::{Path, PathBuf};

use rocm_gen_parse::c::MacroOption;
use rocm_gen_parse::{Diagnostic, Source};

/// Adds the options in `path` to the two lists. Other flags are passed over.
pub(super) fn read(
    path: &Path,
    folders: &mut Vec<PathBuf>,
    macros: &mut Vec<MacroOption>,
) -> Result<(), Diagnostic> {
    let source = Source::read(path)?;
    let mut lines = source.text().lines().map(str::trim);
    while let Some(line) = lines.next() {
        let split = |flag: &'static str| line.strip_prefix(flag).map(|value| (flag, value));
        let Some((flag, value)) = ["-I", "-isystem", "-D", "-U"].into_iter().find_map(split) else {
            continue;
        };
        let value = if value.is_empty() { lines.next().unwrap_or_default() } else { value };
        match flag {
            "-D" => macros.push(MacroOption::Define(value.to_owned())),
            "-U" => macros.push(MacroOption::Undefine(value.to_owned())),
            _ => folders.push(path.with_file_name("").join(value)),
        }
    }
    Ok(())
}
