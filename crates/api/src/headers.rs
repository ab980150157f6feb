//! Which files to read, and how generated code names them in its includes.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::{Arena, SearchPath};
use rocm_gen_parse::{Diagnostic, Source, folder};

use crate::Settings;
use crate::presets::Preset;

/// Reads the headers that the user names, then those that the preset adds.
pub fn load<'a>(
    settings: &Settings,
    search_path: &SearchPath,
    arena: &'a Arena,
) -> Result<Vec<&'a Source>, Diagnostic> {
    let mut paths = settings.request.headers.clone();
    if let Some(preset) = settings.preset {
        if paths.is_empty() {
            paths.push(find_main_header(preset, search_path)?);
        }
        for name in &preset.more_headers {
            let beside =
                paths[0].with_file_name(name.split_once('/').map_or(&**name, |(_, rest)| rest));
            if beside.is_file() {
                paths.push(beside);
            } else {
                paths.extend(search_path.locate(name));
            }
        }
    }
    let mut headers = Vec::new();
    for path in &paths {
        headers.push(arena.add_source(Source::read(path)?));
    }
    Ok(headers)
}

fn find_main_header(preset: &Preset, search_path: &SearchPath) -> Result<PathBuf, Diagnostic> {
    // The folders come first, so that a release given by -I wins over the system's.
    for folder in &search_path.folders {
        for name in &preset.header {
            let path = folder.path.join(name);
            if path.is_file() {
                return Ok(path);
            }
        }
    }
    let error =
        Diagnostic::error(format!("`{}` is not on the include path", preset.header.join("` or `")));
    Err(error.help("add ROCm's include folder with -I, or name the file with --header"))
}

/// The operand of the `#include` for each of `headers`, with its quotes or brackets.
pub fn include_names(
    settings: &Settings,
    headers: &[&Source],
    search_path: &SearchPath,
) -> Vec<String> {
    let mut names = settings.request.includes.clone();
    let is_named =
        |header: &Source| settings.request.headers.iter().any(|path| path == header.path());
    for (index, header) in headers.iter().enumerate() {
        let path = header.path();
        if !settings.request.includes.is_empty() && (index == 0 || is_named(header)) {
            continue;
        }
        let below =
            search_path.folders.iter().find_map(|folder| path_below(path, &folder.real_path));
        let by_preset = match settings.preset {
            Some(preset) if index == 0 => {
                main_spelling(settings, preset, path, below.is_some(), search_path)
            }
            Some(preset) => preset.more_headers.iter().find(|name| path.ends_with(name)),
            None => None,
        };
        names.push(match by_preset {
            Some(name) => format!("<{name}>"),
            None => {
                let beside_first = || path_below(path, &real_folder(headers[0].path())?);
                format!("\"{}\"", below.or_else(beside_first).unwrap_or_else(|| folder::name(path)))
            }
        });
    }
    names
}

/// Which of the preset's spellings stands for `header`, if any does.
fn main_spelling(
    settings: &Settings,
    preset: &'static Preset,
    header: &Path,
    is_on_search_path: bool,
    search_path: &SearchPath,
) -> Option<&'static String> {
    let real = header.canonicalize().ok();
    let leads_here = |name: &&String| {
        search_path.locate(name).is_some_and(|found| found.canonicalize().ok() == real)
    };
    if let Some(name) = preset.header.iter().find(leads_here) {
        return Some(name);
    }
    // Under another name, the header stands for the preset's only if that is not to be found.
    let is_other_header = folder::name(header) != preset.file_name()
        && (settings.request.api.is_none()
            || preset.header.iter().any(|name| search_path.locate(name).is_some()));
    if is_on_search_path && is_other_header {
        return None;
    }
    preset.header.iter().find(|name| header.ends_with(name)).or(preset.header.last())
}

/// The folder that holds `file`, with links followed. The file itself may be a link to elsewhere.
pub fn real_folder(file: &Path) -> Option<PathBuf> {
    std::path::absolute(file).ok()?.parent()?.canonicalize().ok()
}

/// `header` as seen from the real path `folder`, with `/` on every system.
fn path_below(header: &Path, folder: &Path) -> Option<String> {
    let relative = real_folder(header)?.strip_prefix(folder).ok()?.join(header.file_name()?);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
