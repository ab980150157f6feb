//! Decides which declarations are the API, and what is left out.

use rocm_gen_cfront::{Declaration, Language};
use rocm_gen_parse::c::Token;

use super::{FileSet, Reading, add_own_headers};
use crate::Settings;

/// The conditions that a function or variable of the API meets.
pub(super) struct Criteria<'s> {
    pub settings: &'s Settings,
    pub needs_macro: bool,
    pub needs_prefix: bool,
    /// The headers that are the library's.
    pub own: FileSet,
}

/// Why a declaration that needs a library is not part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rejection {
    LacksPrefix,
    LacksMacro,
    InOtherLibrary,
    InCLibrary,
    InCxxNamespace,
    IsKernel,
}

impl<'s> Criteria<'s> {
    pub fn new(settings: &'s Settings, readings: &[Reading<'_>]) -> Self {
        let needs_prefix = !settings.request.prefixes.is_empty();
        let mut is_any_marked = false;
        let mut own = FileSet::default();
        for reading in readings {
            is_any_marked |=
                reading.unit.declarations.objects.iter().any(|object| object.is_marked);
            // A preset's prefix tells its functions from those of the other APIs in its folder.
            if settings.preset.is_some() && settings.selects_by_name() {
                own.add_named(reading);
            } else {
                add_own_headers(&mut own, reading);
            }
        }
        // The output of `cc -E` has lost the macro, which leaves the prefix to go by.
        let needs_macro =
            !settings.request.export_macros.is_empty() && (is_any_marked || !needs_prefix);
        Self { settings, needs_macro, needs_prefix, own }
    }

    /// Why `name` is not selected by its spelling, its macro or its header.
    pub fn rejects(&self, name: &Token<'_>, is_marked: bool) -> Option<Rejection> {
        if self.needs_prefix && !self.settings.has_prefix(name.text) {
            Some(Rejection::LacksPrefix)
        } else if self.needs_macro && !is_marked {
            Some(Rejection::LacksMacro)
        } else if !self.settings.selects_by_name() && !self.own.contains(name.span().source) {
            Some(Rejection::InOtherLibrary)
        } else {
            None
        }
    }

    /// Whether `object` is part of the API.
    pub fn selects(&self, object: &Declaration<'_>) -> bool {
        self.is_candidate(object) && self.rejection(object).is_none()
    }

    /// Whether some library has to define `object`, and the user has not ruled it out.
    pub fn is_candidate(&self, object: &Declaration<'_>) -> bool {
        object.provider.is_library() && !self.settings.exclusions.has(object.name.text)
    }

    /// Why a candidate is not part of the API.
    pub fn rejection(&self, object: &Declaration<'_>) -> Option<Rejection> {
        if let Some(rejection) = self.rejects(&object.name, object.is_marked) {
            Some(rejection)
        } else if object.linkage.language == Language::Cxx && !object.scopes.is_empty() {
            Some(Rejection::InCxxNamespace)
        } else if object.is_kernel {
            Some(Rejection::IsKernel)
        } else if object.is_in_c_library && !self.settings.selects_by_name() {
            Some(Rejection::InCLibrary)
        } else {
            None
        }
    }
}
