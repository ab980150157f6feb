//! Which files to read, and how generated code names them in its includes.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::{Arena, SearchPath};
use rocm_gen_parse::{Diagnostic, Source, folder};

use super::Reading;
use crate::Settings;
use crate::presets::Preset;
use crate::request::check_include;

/// The headers that the user has `named`, or else the preset's, and then those that the preset adds.
pub(super) fn with_those_of_preset<'a>(
    named: &[&'a Source],
    settings: &Settings,
    search_path: &SearchPath,
    arena: &'a Arena,
) -> Result<Vec<&'a Source>, Diagnostic> {
    let mut headers = named.to_vec();
    let Some(preset) = settings.preset else { return Ok(headers) };
    if headers.is_empty() {
        headers.push(find_main_header(preset, search_path, arena)?);
    }
    for name in preset.more_headers {
        let beside =
            headers[0].path().with_file_name(name.split_once('/').map_or(*name, |(_, rest)| rest));
        if let Some(header) = arena.load(&beside)? {
            headers.push(header);
        } else if let Some(path) = search_path.locate(name) {
            headers.extend(arena.load(&path)?);
        }
    }
    Ok(headers)
}

fn find_main_header<'a>(
    preset: &Preset,
    search_path: &SearchPath,
    arena: &'a Arena,
) -> Result<&'a Source, Diagnostic> {
    // The folders come first, so that a release given by -I wins over the system's.
    for folder in &search_path.folders {
        for name in preset.header {
            if let Some(header) = arena.load(&folder.path.join(name))? {
                return Ok(header);
            }
        }
    }
    let error =
        Diagnostic::error(format!("`{}` is not on the include path", preset.header.join("` or `")));
    Err(error.help("add ROCm's include folder with -I, or name the file with --header"))
}

/// The operand of the `#include` for each header that no other includes, with its quotes or brackets.
pub(super) fn include_names(
    settings: &Settings,
    reading: &Reading<'_>,
) -> Result<Vec<String>, Diagnostic> {
    let search_path = &reading.toolchain.search_path;
    let mut headers = reading.unit.files.entered.clone();
    headers.retain(|header| reading.extra.is_none_or(|extra| extra.id() != header.id()));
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
    for name in &names {
        check_include(name)?;
    }
    Ok(names)
}

/// Which of the preset's spellings stands for `header`, if any does.
fn main_spelling(
    settings: &Settings,
    preset: &'static Preset,
    header: &Path,
    is_on_search_path: bool,
    search_path: &SearchPath,
) -> Option<&'static &'static str> {
    let real = header.canonicalize().ok();
    let leads_here = |name: &&&str| {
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
pub(super) fn real_folder(file: &Path) -> Option<PathBuf> {
    Some(folder::real_path(std::path::absolute(file).ok()?.parent()?))
}

/// `header` as seen from the real path `folder`, with `/` on every system.
fn path_below(header: &Path, folder: &Path) -> Option<String> {
    let relative = real_folder(header)?.strip_prefix(folder).ok()?.join(header.file_name()?);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
