//! Joins what the user asks for with the conventions of a known API.

use std::path::{Path, PathBuf};

use regex::Regex;
use rocm_gen_parse::c::{self, to_identifier};
use rocm_gen_parse::{Diagnostic, folder};

use crate::presets::Preset;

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
    pub(crate) status_type: Option<String>,
    /// The start of the names that generated code adds.
    pub(crate) name: String,
    /// The operand of the `#include`, with its quotes or brackets.
    pub(crate) include: String,
    /// Functions that look like API and are not.
    internal: Vec<&'static str>,
}

impl Settings {
    /// Picks the preset, and lets the request override it.
    pub fn resolve(mut request: Request) -> Result<Self, Diagnostic> {
        let file_name = folder::name(&request.header);
        let known = match &request.api {
            Some(name) => Some(named(name)?),
            None => Preset::all().find(|preset| preset.header().1 == file_name),
        };
        let selects = !request.export_macros.is_empty() || !request.prefixes.is_empty();
        let preset = known.or(Preset::all().next().filter(|_| !selects)).unwrap_or_default();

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
            None => preset
                .value("include")
                .map_or_else(|| format!("\"{file_name}\""), |include| format!("<{include}>")),
        };
        check_include(&include)?;

        for (given, key) in
            [(&mut request.export_macros, "export-macro"), (&mut request.prefixes, "prefix")]
        {
            if given.is_empty() {
                given.extend(preset.values(key).map(str::to_owned));
            }
        }
        let name = match request.prefixes.first().map(|prefix| prefix.trim_end_matches('_')) {
            _ if !preset.name.is_empty() => preset.name.to_owned(),
            Some(prefix) if !prefix.is_empty() => to_identifier(prefix),
            _ => to_identifier(&folder::stem(&request.header)),
        };
        let preprocessor = c::Options {
            include_folders: request.include_folders.clone(),
            macros: request.macros.clone(),
            watched: request.export_macros.clone(),
        };
        let status_type =
            request.status_type.as_deref().or(preset.value("status-type")).map(str::to_owned);
        let internal = preset.values("internal").collect();
        Ok(Self { request, preset, preprocessor, status_type, name, include, internal })
    }

    pub(crate) fn return_value(&self) -> Option<&str> {
        self.request.return_value.as_deref().or(self.preset.value("return-value"))
    }

    pub(crate) fn has_prefix(&self, name: &str) -> bool {
        self.request.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }

    pub(crate) fn excludes(&self, name: &str) -> bool {
        self.internal.contains(&name)
            || self.request.exclude.iter().any(|pattern| pattern.is_match(name))
    }

    /// Whether `include` lies in the folder of another known library.
    pub(crate) fn is_foreign(&self, include: &str) -> bool {
        let Some((top, _)) = include.split_once('/') else { return false };
        let is_own = self.preset.header().0 == Some(top)
            || self.request.header.parent().is_some_and(|own| own.ends_with(top));
        !is_own && Preset::all().any(|preset| preset.header().0 == Some(top))
    }
}

fn named(name: &str) -> Result<Preset, Diagnostic> {
    Preset::all().find(|preset| preset.answers_to(name)).ok_or_else(|| {
        let names: Vec<_> = Preset::all().map(|preset| preset.name).collect();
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
