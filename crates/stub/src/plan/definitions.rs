//! The checked plan for a stub or a loader: what it defines, and what each definition does.

use rocm_gen_api::{Api, ApiFunction, ApiVariable, Value};
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Type, TypeKind};
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};
use rustc_hash::FxHashMap;

use super::behaviour::{Behaviour, Outcome, Planner, Reason};
use super::status::Status;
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
    pub(crate) older_versions: Vec<OlderVersion<'a>>,
}

/// A version of a function that the real library keeps for programs that were linked earlier.
pub(crate) struct OlderVersion<'a> {
    /// The function's place among the definitions.
    pub definition: usize,
    pub version: String,
    /// The function's outcome, unless that uses a parameter, which this version may not have.
    pub outcome: Outcome<'a>,
}

pub(crate) struct Definition<'a> {
    pub function: ApiFunction<'a>,
    pub behaviour: Behaviour<'a>,
    /// Whether its result is of the main status type.
    pub returns_status: bool,
}

pub(crate) struct VariableDefinition<'a> {
    pub variable: ApiVariable<'a>,
    /// The failing value, if it is a status.
    pub failure: Option<Value<'a>>,
}

impl<'a> Definitions<'a> {
    /// Plans the definitions, and stops if any might report success.
    ///
    /// `returns` pairs the names of functions or types with expressions.
    pub fn plan(
        api: &mut Api<'a>,
        coverage: Coverage,
        returns: &[(String, String)],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let definitions = Self::select(api, coverage, returns, diagnostics)?;
        definitions.refuse_undecided(api, diagnostics);
        diagnostics.check()?;
        Ok(definitions)
    }

    /// The definitions that [`Self::plan`] gives, with what cannot be decided left open.
    pub fn select(
        api: &mut Api<'a>,
        coverage: Coverage,
        returns: &[(String, String)],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut definitions = Self::draft(api, coverage, returns, diagnostics)?;
        definitions.functions.retain(|definition| !definition.function.is_alias);
        match coverage {
            Coverage::StatusOnly => definitions.keep_status_functions(api, diagnostics),
            Coverage::Loader => definitions.keep_forwardable(api, diagnostics),
            Coverage::All => {}
        }
        Ok(definitions)
    }

    /// Plans every definition, and leaves open what cannot be decided.
    pub fn draft(
        api: &mut Api<'a>,
        coverage: Coverage,
        returns: &[(String, String)],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let planner = Planner::new(api, returns, coverage != Coverage::Loader)
            .map_err(|error| diagnostics.fail(error))?;
        let main_status = planner.statuses.main;
        let mut unneeded = Diagnostics::default();
        let mut functions = Vec::with_capacity(api.functions.len());
        for index in 0..api.functions.len() {
            let function = api.functions[index];
            // A warning about a function that is not defined would only mislead.
            let warnings =
                if coverage == Coverage::StatusOnly { &mut unneeded } else { &mut *diagnostics };
            let mut behaviour = planner.plan(api, &function, warnings);
            let status = planner.statuses.of(function.declaration.signature.result);
            // Without `--all`, naming a status is left to hand-written sources, or else it fails.
            if coverage == Coverage::StatusOnly
                && let Outcome::StoreStatusName { .. } = behaviour.outcome
                && let Some(&Status { failure: Some(value), authority, .. }) = status
            {
                (behaviour.outcome, behaviour.reason) =
                    (Outcome::Return(value), Reason::Status(authority));
            }
            let returns_status =
                status.zip(main_status).is_some_and(|(status, main)| status.ty.is_same(main.ty));
            functions.push(Definition { function, behaviour, returns_status });
        }
        let mut variables = Vec::new();
        for &variable in &api.variables {
            let ty = variable.declaration.ty;
            let status = if ty.as_enum().is_some() { planner.statuses.of(ty) } else { None };
            variables.push(VariableDefinition {
                variable,
                failure: status.and_then(|status| status.failure),
            });
        }
        Ok(Self { functions, variables, main_status, older_versions: Vec::new() })
    }

    /// Adds the older versions that `library` has of these functions.
    pub fn add_older_versions(&mut self, library: &Library) {
        let failure = self.main_status.and_then(|status| status.failure);
        for (index, Definition { function, behaviour, returns_status }) in
            self.functions.iter().enumerate()
        {
            let Some(export) = function.symbol.and_then(|symbol| library.exports.get(symbol))
            else {
                continue;
            };
            let outcome = match (behaviour.outcome, failure) {
                (Outcome::StoreStatusName { .. } | Outcome::Inline, Some(value))
                    if *returns_status =>
                {
                    Outcome::Return(value)
                }
                (Outcome::StoreStatusName { .. } | Outcome::Inline, _) => Outcome::Abort,
                (Outcome::StatusName(_), _) => Outcome::EmptyString,
                (outcome, _) => outcome,
            };
            let named = function.declaration.linkage.version.map(|named| named.version);
            for version in &export.older_versions {
                if Some(version.as_str()) != named.or(export.version_for_stand_in()) {
                    self.older_versions.push(OlderVersion {
                        definition: index,
                        version: version.clone(),
                        outcome,
                    });
                }
            }
        }
    }

    /// How many functions are defined.
    pub fn count(&self) -> usize {
        self.functions.iter().filter(|definition| !definition.function.is_c_twin()).count()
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
        let has_jumps = api.target().triple.is_known() && !api.target().triple.is_windows();
        let no_symbol = |function: &ApiFunction<'a>| function.symbol.is_none();
        self.leave_out_functions(
            no_symbol,
            "a C++ type of a parameter is not known here",
            diagnostics,
        );
        if !has_jumps {
            let is_variadic =
                |function: &ApiFunction<'a>| function.declaration.signature.is_variadic;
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
        is_left_out: impl Fn(&ApiFunction<'a>) -> bool,
        reason: &str,
        diagnostics: &mut Diagnostics,
    ) {
        let left_out: Vec<_> =
            self.functions.extract_if(.., |definition| is_left_out(&definition.function)).collect();
        let Some(first) = left_out.first() else { return };
        let names: Vec<&str> =
            left_out.iter().map(|definition| definition.function.name()).collect();
        let message = format!("the loader leaves {} undefined, as {reason}", first_few(&names));
        let warning = first.function.declaration.name.span().warning(message);
        diagnostics.push(warning.help("write the definitions by hand, and say so with --exclude"));
    }

    fn leave_out_variables(&mut self, reason: &str, help: &str, diagnostics: &mut Diagnostics) {
        let variables = std::mem::take(&mut self.variables);
        let Some(first) = variables.first() else { return };
        let names: Vec<&str> =
            variables.iter().map(|definition| definition.variable.declaration.name.text).collect();
        let (noun, verb) =
            (by_number(names.len(), "variable", "variables"), by_number(names.len(), "is", "are"));
        let message = format!("the {noun} {} {verb} not defined, as {reason}", first_few(&names));
        diagnostics.push(first.variable.declaration.name.span().warning(message).help(help));
    }

    /// Stops, with one line for each type in which a function might report success.
    fn refuse_undecided(&self, api: &Api<'a>, diagnostics: &mut Diagnostics) {
        let mut by_type: FxHashMap<String, Undecided<'a>> = FxHashMap::default();
        for Definition { function, behaviour, .. } in &self.functions {
            if let Some(ty) = behaviour.undecided
                && !function.is_c_twin()
            {
                let name = ty.unqualified().spelling(Language::Cxx);
                let entry = by_type.entry(name.clone()).or_insert(Undecided {
                    name,
                    ty,
                    functions: Vec::new(),
                });
                entry.functions.push(function.name());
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
            api.error("zero may mean success, and the header does not say what failure is");
        for undecided in &types {
            error = error.help(undecided.advice());
        }
        if types.iter().any(|undecided| undecided.ty.as_enum().is_none())
            && api.settings.request.status_type.is_none()
        {
            error = error.help("or name the type that reports failure with --status-type, and other integers are zero");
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
            _ => "",
        };
        format!("pass --returns {option} for {}{remark}", first_few(functions))
    }
}
