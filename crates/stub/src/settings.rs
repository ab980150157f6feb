//! Joins what the user asks for with the conventions of a known API.

use std::path::{Path, PathBuf};

use regex::Regex;
use rocm_gen_parse::c::{self, to_identifier};
use rocm_gen_parse::{Diagnostic, folder};

use crate::presets::{self, Preset};

/// What the user says about an API. Whatever is left out comes from its preset.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The header that declares the API.
    pub header: PathBuf,
    /// The preset to use, instead of the one that the header's file name picks.
    pub api: Option<String>,
    /// The folders to search for includes.
    pub include_folders: Vec<PathBuf>,
    /// Macros to define or undefine first.
    pub macros: Vec<c::MacroOption>,
    /// Macros that mark the API's functions.
    pub export_macros: Vec<String>,
    /// How the names of the API's functions start.
    pub prefixes: Vec<String>,
    /// The type that reports success or failure.
    pub status_type: Option<String>,
    /// The status that a stub returns.
    pub return_value: Option<String>,
    /// How generated code includes the header.
    pub include: Option<String>,
    /// Patterns for names to leave out.
    pub exclude: Vec<Regex>,
    /// Whether the header is plain C, with no `extern "C"` of its own.
    pub extern_c: bool,
}

/// A [`Request`] with its gaps filled.
#[derive(Debug)]
pub struct Settings {
    pub(crate) request: Request,
    pub(crate) preset: Preset,
    pub(crate) preprocessor: c::Options,
    /// The start of the names that generated code adds.
    pub(crate) name: String,
    /// The operand of the `#include`, with its quotes or brackets.
    pub(crate) include: String,
    /// The folders of other libraries, whose headers hold none of this API.
    pub(crate) foreign_folders: Vec<String>,
}

impl Settings {
    /// Picks the preset, and lets the request override it.
    pub fn resolve(mut request: Request) -> Result<Self, Diagnostic> {
        let presets = presets::all();
        let file_name = folder::name(&request.header);
        let known = match &request.api {
            Some(name) => Some(named(&presets, name)?),
            None => presets.iter().find(|preset| preset.file_name() == file_name),
        };
        let selects = !request.export_macros.is_empty() || !request.prefixes.is_empty();
        let preset = known.or(presets.first().filter(|_| !selects)).cloned().unwrap_or_default();

        let below_folder = || {
            request.include_folders.iter().find_map(|folder| path_below(&request.header, folder))
        };
        let include = match request
            .include
            .clone()
            .or_else(|| known.is_none().then(below_folder).flatten())
        {
            Some(include) if include.starts_with(['<', '"']) => include,
            Some(include) => format!("\"{include}\""),
            None if preset.include.is_empty() => format!("\"{file_name}\""),
            None => format!("<{}>", preset.include),
        };
        check_include(&include)?;

        if request.export_macros.is_empty() {
            request.export_macros.clone_from(&preset.export_macros);
        }
        if request.prefixes.is_empty() {
            request.prefixes.clone_from(&preset.prefixes);
        }
        let name = match request.prefixes.first().map(|prefix| prefix.trim_end_matches('_')) {
            _ if !preset.name.is_empty() => preset.name.clone(),
            Some(prefix) if !prefix.is_empty() => to_identifier(prefix),
            _ => to_identifier(&folder::stem(&request.header)),
        };
        let folder_of = |preset: &Preset| Some(preset.include.split_once('/')?.0.to_owned());
        let own_folder = folder_of(&preset)
            .unwrap_or_else(|| folder::name(request.header.parent().unwrap_or(Path::new(""))));
        let foreign_folders =
            presets.iter().filter_map(folder_of).filter(|folder| *folder != own_folder).collect();
        let preprocessor = c::Options {
            include_folders: request.include_folders.clone(),
            macros: request.macros.clone(),
            watched: request.export_macros.clone(),
        };
        Ok(Self { request, preset, preprocessor, name, include, foreign_folders })
    }

    pub(crate) fn status_type(&self) -> Option<&str> {
        self.request.status_type.as_deref().or(self.preset.status_type.as_deref())
    }

    pub(crate) fn return_value(&self) -> Option<&str> {
        self.request.return_value.as_deref().or(self.preset.return_value.as_deref())
    }

    pub(crate) fn has_prefix(&self, name: &str) -> bool {
        self.request.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }

    pub(crate) fn excludes(&self, name: &str) -> bool {
        self.preset.internal.iter().any(|internal| internal == name)
            || self.request.exclude.iter().any(|pattern| pattern.is_match(name))
    }
}

fn named<'p>(presets: &'p [Preset], name: &str) -> Result<&'p Preset, Diagnostic> {
    presets.iter().find(|preset| preset.answers_to(name)).ok_or_else(|| {
        let names: Vec<_> = presets.iter().map(|preset| preset.name.as_str()).collect();
        let error = Diagnostic::error(format!("no preset is named `{name}`"));
        error
            .suggest(name, names.iter().copied())
            .help(format!("the presets are {}", names.join(", ")))
    })
}

/// `header` as seen from `folder`, with `/` on every system.
fn path_below(header: &Path, folder: &Path) -> Option<String> {
    // The header itself may be a link to elsewhere; it is included by the link's name.
    let parent = std::path::absolute(header).ok()?.parent()?.canonicalize().ok()?;
    let relative = parent.strip_prefix(folder.canonicalize().ok()?).ok()?.join(header.file_name()?);
    Some(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

/// An `#include` has no escapes, so a name that would end it early cannot be written.
fn check_include(include: &str) -> Result<(), Diagnostic> {
    let close = if include.starts_with('<') { '>' } else { '"' };
    let name = include[1..].strip_suffix(close).unwrap_or_default();
    if name.is_empty() || name.contains(close) || name.contains(char::is_control) {
        let error = Diagnostic::error(format!("an #include cannot name the header as {include:?}"));
        return Err(error.help("give another name with --include"));
    }
    Ok(())
}
