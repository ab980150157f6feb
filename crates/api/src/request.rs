//! What the user says about an API, and how a preset fills the gaps.

use std::path::PathBuf;

use regex::Regex;
use rocm_gen_cfront::{Flags, Language, Triple};
use rocm_gen_parse::c::to_identifier;
use rocm_gen_parse::{Diagnostic, folder};

use crate::presets::Preset;

/// What the user says about an API. Whatever is left out comes from its preset, or is inferred.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The headers that declare the API. With `api`, there need be none.
    pub headers: Vec<PathBuf>,
    /// The preset to use, instead of the one that the first header's file name picks.
    pub api: Option<String>,
    /// How the headers are compiled.
    pub flags: Flags,
    /// The language of the source to write, if its name tells.
    pub output_language: Option<Language>,
    /// Macros that mark the API's functions.
    pub export_macros: Vec<String>,
    /// How the names of the API's functions start.
    pub prefixes: Vec<String>,
    /// The type that reports success or failure.
    pub status_type: Option<String>,
    /// The status that a stub returns.
    pub return_value: Option<String>,
    /// How generated code includes the headers.
    pub includes: Vec<String>,
    /// Patterns for names to leave out.
    pub exclude: Vec<Regex>,
    /// Whether C++ callers wrap the headers in `extern "C"`.
    pub extern_c: bool,
}

/// A [`Request`] that has been checked, with its preset.
#[derive(Debug)]
pub struct Settings {
    pub request: Request,
    pub preset: Option<&'static Preset>,
}

impl Settings {
    /// Picks the preset. An error is one of usage.
    pub fn resolve(mut request: Request) -> Result<Self, Diagnostic> {
        let preset = match (&request.api, request.headers.first()) {
            (Some(name), _) => Some(Preset::named(name)?),
            (None, Some(header)) => Preset::for_header(&folder::name(header)),
            (None, None) => {
                return Err(Diagnostic::error("name a --header, or a preset with --api"));
            }
        };
        for include in &mut request.includes {
            if !include.starts_with(['<', '"']) {
                *include = format!("\"{include}\"");
            }
            check_include(include)?;
        }
        let mut settings = Self { request, preset: None };
        if let Some(preset) = preset {
            settings.apply(preset);
        }
        Ok(settings)
    }

    /// Reads the headers for `target`, unless an option or a compiler says for which.
    pub fn default_to_target(&mut self, target: Triple) {
        let flags = &mut self.request.flags;
        if flags.target.is_none() && flags.compiler.is_empty() && target != Triple::host() {
            flags.target = Some(target);
        }
    }

    pub fn apply(&mut self, preset: &'static Preset) {
        self.preset = Some(preset);
        if self.request.export_macros.is_empty() {
            self.request.export_macros.extend(preset.export_macro.clone());
        }
        if self.request.prefixes.is_empty() {
            self.request.prefixes.clone_from(&preset.prefixes);
        }
    }

    /// Whether a macro or a prefix says what the API is. If not, the headers' owner does.
    pub fn selects_by_name(&self) -> bool {
        !self.request.export_macros.is_empty() || !self.request.prefixes.is_empty()
    }

    /// Whether the headers have to be read as C.
    pub fn demands_c(&self) -> bool {
        self.request.output_language == Some(Language::C)
            || self.request.flags.language() == Some(Language::C)
    }

    /// The language of generated sources.
    pub fn output_language(&self) -> Language {
        self.request.output_language.or(self.request.flags.language()).unwrap_or(Language::Cxx)
    }

    /// The start of the names that generated code adds.
    pub fn name(&self) -> String {
        if let Some(preset) = self.preset {
            return to_identifier(&preset.name);
        }
        match self.request.prefixes.first().map(|prefix| prefix.trim_end_matches('_')) {
            Some(prefix) if !prefix.is_empty() => to_identifier(prefix),
            _ => to_identifier(&folder::stem(&self.request.headers[0])),
        }
    }

    pub fn has_prefix(&self, name: &str) -> bool {
        self.request.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.preset
            .is_some_and(|preset| preset.not_exported.iter().any(|internal| internal == name))
            || self.request.exclude.iter().any(|pattern| pattern.is_match(name))
    }
}

/// An `#include` has no escapes, so a name that would end it early cannot be written.
pub fn check_include(include: &str) -> Result<(), Diagnostic> {
    let close = if include.starts_with('<') { '>' } else { '"' };
    let name = include[1..].strip_suffix(close).unwrap_or_default();
    if name.is_empty() || name.contains(close) || name.contains(char::is_control) {
        let error = Diagnostic::error(format!("an #include cannot name the header as {include:?}"));
        return Err(error.help("give another name with --include"));
    }
    Ok(())
}
