//! The checked plan for a stub or a loader: what it defines, and what each definition does.

use rocm_gen_api::{Api, LinkName, Symbol};
use rocm_gen_cfront::types::{Type, TypeKind};
use rocm_gen_cfront::{Arena, Language, System};
use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};
use rustc_hash::FxHashMap;

use super::behaviour::{Behaviour, Outcome, Planner, Reason};
use super::status::{Status, Value};
use crate::Library;

/// What gets a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// The functions that return the status type, and those that `--returns` gives a value.
    StatusOnly,
    /// Every function and variable.
    All,
    /// Every function, for a loader to fall back on.
    Loader,
}

/// The functions and variables to define.
pub struct Definitions<'a> {
    pub(crate) functions: Vec<Definition<'a>>,
    pub(crate) variables: Vec<VariableDefinition<'a>>,
    /// The status type that `--status-type` names, or else that most functions return.
    pub(crate) main_status: Option<Status<'a>>,
}

/// One link name of a function.
pub(crate) struct Definition<'a> {
    pub symbol: &'a Symbol<'a>,
    pub link_name: &'a LinkName<'a>,
    pub behaviour: Behaviour<'a>,
    /// Whether its result is of the main status type.
    pub returns_status: bool,
    /// The versions that the real library keeps for programs that were linked earlier.
    pub older_versions: Vec<String>,
}

/// One link name of a variable.
pub(crate) struct VariableDefinition<'a> {
    pub symbol: &'a Symbol<'a>,
    pub link_name: &'a LinkName<'a>,
    /// The failing value, if it is a status.
    pub failure: Option<Value<'a>>,
}

impl Definition<'_> {
    /// Whether it is the one to count and to name, of the two that a function may have.
    pub fn is_primary_name(&self) -> bool {
        *self.link_name == self.symbol.link_name
    }
}

impl<'a> Definitions<'a> {
    /// Plans the definitions, and stops if any might report success.
    pub fn plan(
        api: &'a Api<'a>,
        coverage: Coverage,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let definitions = Self::select(api, coverage, arena, diagnostics)?;
        definitions.refuse_undecided(api, diagnostics);
        diagnostics.check()?;
        Ok(definitions)
    }

    /// The definitions that [`Self::plan`] gives, with what cannot be decided left open.
    pub fn select(
        api: &'a Api<'a>,
        coverage: Coverage,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut definitions = Self::draft(api, coverage, arena, diagnostics)?;
        definitions.functions.retain(|definition| !definition.symbol.is_alias);
        definitions.variables.retain(|definition| !definition.symbol.is_alias);
        match coverage {
            Coverage::StatusOnly => definitions.keep_status_functions(api, diagnostics),
            Coverage::Loader => definitions.keep_forwardable(api, diagnostics),
            Coverage::All => {}
        }
        Ok(definitions)
    }

    /// Plans every definition, and leaves open what cannot be decided.
    pub fn draft(
        api: &'a Api<'a>,
        coverage: Coverage,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let planner = Planner::new(api, coverage != Coverage::Loader, arena)
            .map_err(|error| diagnostics.fail(error))?;
        let main_status = planner.statuses.main;
        // A warning about a function that is not defined would only mislead.
        let mut unneeded = Diagnostics::default();
        let warnings = if coverage == Coverage::StatusOnly { &mut unneeded } else { diagnostics };
        let mut functions = Vec::with_capacity(api.symbols.len());
        for (symbol, signature) in api.functions() {
            let mut behaviour = planner.plan(symbol, signature, warnings);
            let status = planner.statuses.of(signature.result);
            // Without `--all`, naming a status is left to hand-written sources, or else it fails.
            if coverage == Coverage::StatusOnly
                && let Outcome::StoreStatusName { .. } = behaviour.outcome
                && let Some(Status { failure: Some(value), origin, .. }) = status
            {
                (behaviour.outcome, behaviour.reason) =
                    (Outcome::Return(value), Reason::Status(origin));
            }
            let returns_status =
                status.zip(main_status).is_some_and(|(status, main)| status.ty.is_same(main.ty));
            for link_name in symbol.link_names() {
                functions.push(Definition {
                    symbol,
                    link_name,
                    behaviour: behaviour.clone(),
                    returns_status,
                    older_versions: Vec::new(),
                });
            }
        }
        let mut variables = Vec::new();
        for symbol in api.symbols.iter().filter(|symbol| symbol.signature().is_none()) {
            let status =
                if symbol.ty.as_enum().is_some() { planner.statuses.of(symbol.ty) } else { None };
            let failure = status.and_then(|status| status.failure);
            variables.extend(symbol.link_names().map(|link_name| VariableDefinition {
                symbol,
                link_name,
                failure,
            }));
        }
        Ok(Self { functions, variables, main_status })
    }

    /// Adds the older versions that `library` has of these functions.
    pub fn add_older_versions(&mut self, library: &Library) {
        for Definition { link_name, older_versions, .. } in &mut self.functions {
            if let Some(export) = link_name.text.and_then(|text| library.exports.get(text)) {
                let own = link_name.version.or(export.version_for_stand_in());
                older_versions.extend(
                    export
                        .older_versions
                        .iter()
                        .filter(|older| Some(older.as_str()) != own)
                        .cloned(),
                );
            }
        }
    }

    /// How many functions are defined.
    pub fn count(&self) -> usize {
        self.functions.iter().filter(|definition| definition.is_primary_name()).count()
    }

    fn keep_status_functions(&mut self, api: &Api<'a>, diagnostics: &mut Diagnostics) {
        self.functions.retain(|definition| definition.behaviour.is_always_defined);
        if self.functions.is_empty() && self.main_status.is_none() {
            let error = api.error("the API's status type is not known");
            let help = "name it with --status-type and --return-value, or define every function with --all";
            diagnostics.push(error.help(help));
        }
        self.leave_out_variables(
            "only --all defines variables",
            "pass --all, or write the definitions by hand",
            diagnostics,
        );
    }

    fn keep_forwardable(&mut self, api: &Api<'a>, diagnostics: &mut Diagnostics) {
        let reason = "a loader's definition would override the real library's";
        self.leave_out_variables(
            reason,
            "programs that use one have to link the real library",
            diagnostics,
        );
        let has_jumps = api.target.triple.is_known() && !api.target.triple.is_windows();
        let no_symbol = |definition: &Definition<'a>| definition.link_name.text.is_none();
        self.leave_out_functions(
            no_symbol,
            "a C++ type of a parameter is not known here",
            diagnostics,
        );
        // A loader's names go through C's preprocessor, and MSVC knows each function by one name.
        let is_msvc = api.target.triple.system == System::WindowsMsvc;
        self.functions.retain(|definition| !is_msvc || definition.is_primary_name());
        self.leave_out_functions(
            |definition| !is_msvc && !definition.link_name.defined_as.is_some_and(is_identifier),
            "its asm label is no identifier",
            diagnostics,
        );
        if !has_jumps {
            let is_variadic = |definition: &Definition<'a>| {
                definition.symbol.signature().is_some_and(|signature| signature.is_variadic)
            };
            self.leave_out_functions(
                is_variadic,
                "variable arguments cannot be forwarded on this target",
                diagnostics,
            );
        }
        if self.functions.is_empty() {
            diagnostics.push(api.error("no function can be forwarded"));
        }
    }

    fn leave_out_functions(
        &mut self,
        is_left_out: impl Fn(&Definition<'a>) -> bool,
        reason: &str,
        diagnostics: &mut Diagnostics,
    ) {
        let left_out: Vec<_> =
            self.functions.extract_if(.., |definition| is_left_out(definition)).collect();
        let Some(first) = left_out.first() else { return };
        let names: Vec<&str> = left_out.iter().map(|definition| definition.symbol.name).collect();
        let message = format!("the loader leaves {} undefined, as {reason}", first_few(&names));
        let warning = first.symbol.place.warning(message);
        diagnostics.push(warning.help("write the definitions by hand, and say so with --exclude"));
    }

    fn leave_out_variables(&mut self, reason: &str, help: &str, diagnostics: &mut Diagnostics) {
        let mut variables = std::mem::take(&mut self.variables);
        // No header declares what a preset adds, so no program misses it.
        variables.retain(|definition| !definition.symbol.is_optional);
        let Some(first) = variables.first() else { return };
        let names: Vec<&str> = variables.iter().map(|definition| definition.symbol.name).collect();
        let (noun, verb) =
            (by_number(names.len(), "variable", "variables"), by_number(names.len(), "is", "are"));
        let message = format!("the {noun} {} {verb} not defined, as {reason}", first_few(&names));
        diagnostics.push(first.symbol.place.warning(message).help(help));
    }

    /// Stops, with one line for each type in which a function might report success.
    fn refuse_undecided(&self, api: &Api<'a>, diagnostics: &mut Diagnostics) {
        let mut by_type: FxHashMap<String, Undecided<'a>> = FxHashMap::default();
        for definition in &self.functions {
            if let Some(ty) = definition.behaviour.undecided
                && definition.is_primary_name()
            {
                let name = ty.unqualified().spelling(Language::Cxx);
                let entry = by_type.entry(name.clone()).or_insert(Undecided {
                    name,
                    ty,
                    functions: Vec::new(),
                });
                entry.functions.push(definition.symbol.name);
            }
        }
        if by_type.is_empty() {
            return;
        }
        let mut types: Vec<Undecided<'a>> = by_type.into_values().collect();
        types.sort_by(|left, right| {
            right.functions.len().cmp(&left.functions.len()).then(left.name.cmp(&right.name))
        });
        let mut error: Diagnostic =
            api.error("a stub cannot return zero, which may mean success, and the header names no failing value");
        for undecided in &types {
            error = error.help(undecided.advice());
        }
        if types
            .iter()
            .any(|undecided| undecided.ty.as_enum().is_none() && undecided.ty.pointee().is_none())
            && api.given.status_type.is_none()
        {
            error = error.help("or name the type that reports failure with --status-type, and its failing value with --return-value; all other integer results are then zero");
        }
        diagnostics.push(error);
    }
}

struct Undecided<'a> {
    name: String,
    ty: Type<'a>,
    functions: Vec<&'a str>,
}

impl Undecided<'_> {
    fn advice(&self) -> String {
        let Self { name, functions, .. } = self;
        let option = if name.contains([' ', '<', '*', '(']) {
            format!("'{name}=VALUE'")
        } else {
            format!("{name}=VALUE")
        };
        let remark = match self.ty.resolved().kind {
            TypeKind::Enum(_) => "; no member of it plainly fails",
            TypeKind::Opaque(_) => "; no header declares it",
            TypeKind::Pointer(_) => "; a null pointer to an error says that there is none",
            _ => "",
        };
        format!("pass --returns {option} for {}{remark}", first_few(functions))
    }
}
