//! The name of each value of an enum, for an error-string function and for `--mode strings`.

use rocm_gen_api::{Api, NamedEnum, integer_literal};
use rocm_gen_cfront::types::{Enum, Type};
use rocm_gen_cfront::{Arena, Language};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::to_identifier;
use rustc_hash::FxHashSet;

use super::status::{Statuses, member_path};

/// The first name of each value of an enum.
pub(crate) struct NameTable<'a> {
    pub definition: &'a Enum<'a>,
    pub cases: Vec<Case<'a>>,
    /// What it calls any other value.
    pub unknown: &'static str,
}

pub(crate) struct Case<'a> {
    /// An expression.
    pub value: &'a str,
    pub name: &'a str,
    /// False if only the compiler knows the value, and so whether it repeats another.
    pub is_distinct: bool,
}

impl<'a> NameTable<'a> {
    /// A table whose values are the enumerators themselves.
    pub fn by_name(
        api: &Api<'a>,
        definition: &'a Enum<'a>,
        is_main_status: bool,
        arena: &'a Arena,
    ) -> Self {
        let mut seen = FxHashSet::default();
        let mut cases = Vec::new();
        for member in definition.enumerators() {
            if member.value.is_none_or(|value| seen.insert(value)) {
                let value = member_path(definition, member.name, arena);
                cases.push(Case { value, name: member.name, is_distinct: member.value.is_some() });
            }
        }
        let by_preset = api.preset.and_then(|preset| preset.unknown_status);
        let unknown = if is_main_status { by_preset } else { None };
        Self { definition, cases, unknown: unknown.unwrap_or("unknown") }
    }

    /// A table whose values are numbers, if all are known.
    pub fn by_value(
        api: &Api<'a>,
        definition: &'a Enum<'a>,
        is_main_status: bool,
        arena: &'a Arena,
    ) -> Option<Self> {
        let mut table = Self::by_name(api, definition, is_main_status, arena);
        let mut members = definition.enumerators().iter();
        for case in &mut table.cases {
            let number = members.find(|member| member.name == case.name)?.value?;
            case.value = arena.keep_text(&integer_literal(number));
        }
        Some(table)
    }
}

/// The enums that `--mode strings` gives names to.
pub struct EnumNames<'a>(pub(crate) Vec<NameFunction<'a>>);

pub(crate) struct NameFunction<'a> {
    /// What its name starts with.
    pub stem: String,
    pub parameter_type: Type<'a>,
    pub table: NameTable<'a>,
}

impl<'a> EnumNames<'a> {
    /// For the enums that the options name, or else for the API's status enum.
    pub fn plan(api: &Api<'a>, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let status =
            Statuses::new(api, arena).ok().and_then(|statuses| statuses.main).map(|main| main.ty);
        let mut enums = api.given.enums.clone();
        if enums.is_empty() {
            let Some((ty, definition)) = status.and_then(|ty| Some((ty, ty.as_enum()?))) else {
                return Err(api
                    .error("no enum is chosen")
                    .help("name one with --enum or --status-type"));
            };
            let name = ty.spelling(Language::Cxx).trim_start_matches("enum ").to_owned();
            enums.push(NamedEnum { name, ty, definition });
        }
        let mut functions: Vec<NameFunction<'a>> = Vec::new();
        for NamedEnum { name, ty, definition } in enums {
            let stem = to_identifier(&name);
            if functions.iter().all(|earlier| earlier.stem != stem) {
                let is_status = status.is_some_and(|status| status.is_same(ty));
                let table = NameTable::by_name(api, definition, is_status, arena);
                functions.push(NameFunction { stem, parameter_type: ty, table });
            }
        }
        Ok(Self(functions))
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}
