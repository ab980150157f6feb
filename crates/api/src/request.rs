//! What the user says about an API, and how a preset fills the gaps.

use std::path::PathBuf;

use regex::Regex;
use rocm_gen_cfront::Flags;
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
    /// Macros that mark the API's functions.
    pub export_macros: Vec<String>,
    /// How the names of the API's functions start.
    pub prefixes: Vec<String>,
    /// The type that reports success or failure.
    pub status_type: Option<String>,
    /// The status that a stub returns.
    pub return_value: Option<String>,
    /// The results of some functions.
    pub returns: Vec<Returns>,
    /// The enums to give names to.
    pub enums: Vec<String>,
    /// How generated code includes the headers.
    pub includes: Vec<String>,
    /// Patterns for names to leave out.
    pub exclude: Vec<Regex>,
    /// Whether C++ callers wrap the headers in `extern "C"`.
    pub extern_c: bool,
    /// What the API has to have.
    pub wanted: Wanted,
    /// Whether C++ gives the types where both languages accept the headers, as in a baseline of version 1.
    pub prefers_cxx_types: bool,
}

/// What an API is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    /// Its symbols, of which it has to have one.
    #[default]
    Symbols,
    /// Its types, so that nothing about its symbols is reported.
    Types,
    /// All that it declares, which may be types alone.
    Everything,
}

/// `--returns NAME=EXPR`.
#[derive(Clone, Debug)]
pub struct Returns {
    /// A function, or a type that functions return.
    pub name: String,
    /// A C expression.
    pub expression: String,
}

impl std::str::FromStr for Returns {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some((name, expression)) if !expression.trim().is_empty() => {
                Ok(Self { name: name.trim().to_owned(), expression: expression.to_owned() })
            }
            _ => Err("expected NAME=EXPR"),
        }
    }
}

/// The names that `--exclude` or the preset leaves out.
#[derive(Debug)]
pub struct Exclusions {
    patterns: Vec<Regex>,
    not_exported: &'static [&'static str],
}

impl Exclusions {
    /// Whether `name` is among them.
    pub fn has(&self, name: &str) -> bool {
        self.not_exported.contains(&name)
            || self.patterns.iter().any(|pattern| pattern.is_match(name))
    }
}

/// A [`Request`] that has been checked, with its preset.
#[derive(Debug)]
pub struct Settings {
    pub(crate) request: Request,
    pub(crate) preset: Option<&'static Preset>,
    pub(crate) exclusions: Exclusions,
    /// Whether the headers are read with HIP's platform macro.
    pub(crate) uses_hip: bool,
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
        let exclusions = Exclusions { patterns: request.exclude.clone(), not_exported: &[] };
        let uses_hip = preset.is_some_and(|preset| preset.uses_hip);
        let mut settings = Self { request, preset: None, exclusions, uses_hip };
        if let Some(preset) = preset {
            settings.apply(preset);
        }
        Ok(settings)
    }

    pub(crate) fn apply(&mut self, preset: &'static Preset) {
        self.preset = Some(preset);
        self.exclusions.not_exported = preset.not_exported;
        if self.request.export_macros.is_empty() {
            self.request.export_macros.extend(preset.export_macro.map(str::to_owned));
        }
        if self.request.prefixes.is_empty() {
            self.request.prefixes.extend(preset.prefixes.iter().copied().map(str::to_owned));
        }
    }

    /// Whether a macro or a prefix says what the API is. If not, the headers' owner does.
    pub(crate) fn selects_by_name(&self) -> bool {
        !self.request.export_macros.is_empty() || !self.request.prefixes.is_empty()
    }

    /// Whether nothing says what the API is, so that hipTensor's macro would pick its preset.
    pub(crate) fn may_be_hiptensor(&self) -> bool {
        self.preset.is_none() && !self.selects_by_name()
    }

    /// The macros whose uses have to be seen.
    pub(crate) fn watched_macros(&self) -> Vec<String> {
        if self.may_be_hiptensor() {
            return Preset::hiptensor().export_macro.into_iter().map(str::to_owned).collect();
        }
        self.request.export_macros.clone()
    }

    /// The start of the names that generated code adds.
    pub(crate) fn name(&self) -> String {
        if let Some(preset) = self.preset {
            return to_identifier(preset.name);
        }
        match self.request.prefixes.first().map(|prefix| prefix.trim_end_matches('_')) {
            Some(prefix) if !prefix.is_empty() => to_identifier(prefix),
            _ => to_identifier(&folder::stem(&self.request.headers[0])),
        }
    }

    pub(crate) fn has_prefix(&self, name: &str) -> bool {
        self.request.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }
}

/// An `#include` has no escapes, so a name that would end it early cannot be written.
pub(crate) fn check_include(include: &str) -> Result<(), Diagnostic> {
    let close = if include.starts_with('<') { '>' } else { '"' };
    let name = include[1..].strip_suffix(close).unwrap_or_default();
    if name.is_empty() || name.contains(close) || name.contains(char::is_control) {
        let error = Diagnostic::error(format!("an #include cannot name the header as {include:?}"));
        return Err(error.help("give another name with --include"));
    }
    Ok(())
}
