//! Decides which declarations are the API, and what is left out.

use rocm_gen_cfront::{Function, Language, Unit, Variable};
use rocm_gen_parse::Source;
use rocm_gen_parse::c::Token;

use crate::Settings;
use crate::ownership::{FileSet, add_own_headers};

/// The conditions that a function or variable of the API meets.
pub struct Criteria<'s> {
    pub settings: &'s Settings,
    pub needs_macro: bool,
    pub needs_prefix: bool,
    /// The headers that are the library's.
    pub own: FileSet,
}

/// Why a declaration that needs a library is not part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rejection {
    LacksPrefix,
    LacksMacro,
    InOtherLibrary,
    InCLibrary,
    InCxxNamespace,
}

/// What one reading gives.
#[derive(Default)]
pub struct Selection<'a> {
    pub functions: Vec<&'a Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub rejected: Vec<(Rejection, Token<'a>)>,
}

impl<'s> Criteria<'s> {
    /// The criteria for the readings `units` of the headers `named`.
    pub fn new(settings: &'s Settings, named: &[&Source], units: &[&Unit<'_>]) -> Self {
        let needs_prefix = !settings.request.prefixes.is_empty();
        let is_any_marked = units[0].functions.iter().any(|function| function.is_marked);
        // The output of `cc -E` has lost the macro, which leaves the prefix to go by.
        let needs_macro =
            !settings.request.export_macros.is_empty() && (is_any_marked || !needs_prefix);
        let mut own = FileSet::default();
        for unit in units {
            // A preset's prefix tells its functions from those of the other APIs in its folder.
            if settings.preset.is_some() && settings.selects_by_name() {
                own.add_named(named, unit);
            } else {
                add_own_headers(&mut own, named, unit);
            }
        }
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

    pub fn select<'a>(&self, unit: &Unit<'a>) -> Selection<'a> {
        let mut selection = Selection::default();
        for function in unit.functions {
            if !function.provider.is_library() || self.settings.excludes(function.name.text) {
                continue;
            }
            let is_in_namespace =
                function.linkage.language == Language::Cxx && !function.scopes.is_empty();
            match self.judge(
                &function.name,
                function.is_marked,
                is_in_namespace,
                function.is_in_c_library,
            ) {
                Some(rejection) => selection.rejected.push((rejection, function.name)),
                None => selection.functions.push(function),
            }
        }
        for variable in &unit.declarations.variables {
            if self.settings.excludes(variable.name.text) {
                continue;
            }
            let is_in_namespace =
                variable.linkage.language == Language::Cxx && !variable.scopes.is_empty();
            match self.judge(
                &variable.name,
                variable.is_marked,
                is_in_namespace,
                variable.is_in_c_library,
            ) {
                Some(rejection) => selection.rejected.push((rejection, variable.name)),
                None => selection.variables.push(*variable),
            }
        }
        selection
    }

    fn judge(
        &self,
        name: &Token<'_>,
        is_marked: bool,
        is_in_namespace: bool,
        is_in_c_library: bool,
    ) -> Option<Rejection> {
        if let Some(rejection) = self.rejects(name, is_marked) {
            Some(rejection)
        } else if is_in_namespace {
            Some(Rejection::InCxxNamespace)
        } else if is_in_c_library && !self.settings.selects_by_name() {
            Some(Rejection::InCLibrary)
        } else {
            None
        }
    }
}

impl Selection<'_> {
    /// Whether the C++ that this was selected from never says `extern "C"`.
    pub fn lacks_extern_c(&self) -> bool {
        self.functions.iter().all(|function| function.linkage.language == Language::Cxx)
            && self.variables.iter().all(|variable| variable.linkage.language == Language::Cxx)
    }
}
