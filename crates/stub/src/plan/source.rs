//! The finished plan of one source, in which every name, type and value is spelt for its language.

use rocm_gen_api::{Api, LinkName, Symbol, qualified};
use rocm_gen_cfront::types::{Array, Builtin, Enum, Length, Signature, Type, TypeKind};
use rocm_gen_cfront::{Arena, Language, Provider};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::is_identifier;

use super::behaviour::{Behaviour, Outcome, Reason};
use super::definitions::{Definition, Definitions, VariableDefinition};
use super::heads::{Head, Heads, Opening};
use super::name_tables::NameTable;
use super::status::{Origin, Status, Value, member_path};

/// A stub or a loader, ready to be written.
pub struct SourcePlan<'a> {
    pub(crate) opening: Opening<'a>,
    /// One for each link name, and for each older version of one.
    pub(crate) functions: Vec<Function<'a>>,
    pub(crate) variables: Vec<Variable<'a>>,
    pub(crate) name_tables: Vec<NameTable<'a>>,
    /// Whether an expression of the user's has names that the C library may have to declare.
    pub(crate) has_users_names: bool,
}

#[derive(Clone)]
pub(crate) struct Function<'a> {
    /// What the API calls it.
    pub name: &'a str,
    pub head: Head<'a>,
    pub signature: &'a Signature<'a>,
    pub link_name: &'a LinkName<'a>,
    /// The version that this source has to bind it to.
    pub version_to_bind: Option<&'a str>,
    pub is_noreturn: bool,
    pub body: Body<'a>,
    /// What it does, where each value's text is the one to write.
    pub behaviour: Behaviour<'a>,
    /// Which of the name tables its outcome uses.
    pub name_table: usize,
}

/// Where the body of a function comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Body<'a> {
    /// Its behaviour.
    Own,
    /// This body, which repeats the header's inline definition.
    Repeated(&'a str),
    /// The header's inline definition, which allows no second, so the compiler has to emit it.
    Emitted,
}

pub(crate) struct Variable<'a> {
    pub head: Head<'a>,
    pub ty: Type<'a>,
    pub is_thread_local: bool,
    /// Its value, if that is a status.
    pub failure: Option<&'a str>,
}

struct Writer<'p, 'a> {
    api: &'p Api<'a>,
    arena: &'a Arena,
    language: Language,
    heads: Heads<'p, 'a>,
    main_status: Option<Status<'a>>,
    name_tables: Vec<NameTable<'a>>,
}

impl<'a> SourcePlan<'a> {
    /// Does without the headers if that is possible, and either is preferred or is safer.
    pub fn new(
        api: &Api<'a>,
        definitions: &Definitions<'a>,
        language: Language,
        prefers_no_header: bool,
        arena: &'a Arena,
    ) -> Result<Self, Diagnostic> {
        let write = |prelude| {
            let heads = Heads::new(api, language, prelude, arena);
            let main_status = definitions.main_status;
            Writer { api, arena, language, heads, main_status, name_tables: Vec::new() }
                .write(definitions)
        };
        // A missing header makes valid text look invalid, and leaves types unknown.
        let step = match api.headers.missing.first() {
            Some(missing) => format!("first add the folder of `{missing}` with -I"),
            None if language == Language::C => "name the output .cpp".to_owned(),
            None => "name the output .c".to_owned(),
        };
        let prelude = match api.headers.preludes.get(language) {
            Ok(prelude) => prelude,
            Err(invalid) => {
                return write(None).map_err(|Symbol { name, .. }| {
                    let help = format!("`{name}` cannot be defined without the header, so {step}");
                    invalid.clone().help(help)
                });
            }
        };
        // The bodies of a C header's inline functions may not be valid C++, which reading cannot see.
        let is_risky = language == Language::Cxx && api.headers.is_wrapped;
        // A missing header may hold a macro that changes how a function is called.
        if (prefers_no_header || is_risky)
            && api.headers.missing.is_empty()
            && let Ok(source) = write(None)
        {
            return Ok(source);
        }
        write(Some(prelude)).map_err(|Symbol { name, place, .. }| {
            let error = place.error(format!(
                "only {} sees `{name}` with this link name, and no builtin types can stand for it",
                language.other().name()
            ));
            error.help(format!("{step}, or leave it out with --exclude"))
        })
    }
}

impl<'a> Writer<'_, 'a> {
    /// An error is the first symbol that cannot be written this way.
    fn write(mut self, definitions: &Definitions<'a>) -> Result<SourcePlan<'a>, &'a Symbol<'a>> {
        let mut functions = Vec::with_capacity(definitions.functions.len());
        let mut older_functions = Vec::new();
        let mut has_users_names = false;
        for definition in &definitions.functions {
            let function = self.function(definition).ok_or(definition.symbol)?;
            for version in &definition.older_versions {
                let older =
                    self.older_version(definition, &function, version, older_functions.len());
                older_functions.push(older.ok_or(definition.symbol)?);
            }
            functions.push(function);
            let Behaviour { outcome, reason, .. } = definition.behaviour;
            has_users_names |=
                matches!(reason, Reason::NamedByOption | Reason::Status(Origin::Returns))
                    && matches!(outcome, Outcome::Return(Value { literal: None, .. }));
        }
        functions.append(&mut older_functions);
        let mut variables = Vec::new();
        for definition in &definitions.variables {
            variables.push(self.variable(definition).ok_or(definition.symbol)?);
        }
        let (opening, name_tables) = (self.heads.into_opening(), self.name_tables);
        Ok(SourcePlan { opening, functions, variables, name_tables, has_users_names })
    }

    fn function(&mut self, definition: &Definition<'a>) -> Option<Function<'a>> {
        let Definition { symbol, link_name, behaviour, .. } = definition;
        let head = self.heads.head(symbol, link_name)?;
        let mut function = Function {
            name: symbol.name,
            head,
            signature: self.heads.signature(symbol, &behaviour.written_parameters())?,
            link_name,
            version_to_bind: if head.is_declared { None } else { link_name.version },
            is_noreturn: symbol.is_noreturn,
            body: Body::Own,
            behaviour: behaviour.clone(),
            name_table: 0,
        };
        let provider = self.heads.provider(symbol, link_name);
        if let Some(Provider::LibraryAndInline(_) | Provider::EachCaller) = provider {
            function.body = Body::Emitted;
        } else if let Outcome::Inline(inline) = behaviour.outcome {
            self.heads.own_type(symbol)?;
            function.body = Body::Repeated(inline.body);
            function.signature = self
                .arena
                .keep(Signature { exceptions: function.signature.exceptions, ..*inline.signature });
        }
        // Clang's C++ allows no second definition of an `extern inline`, but does another name for it.
        if self.language == Language::Cxx
            && matches!(provider, Some(Provider::LibraryAndGnuInline(_)))
        {
            function.head.name =
                self.arena.keep_text(&format!("rocm_gen_external_{}", symbol.name));
            function.head.label = link_name.defined_as;
        }
        self.spell_behaviour(function)
    }

    fn older_version(
        &mut self,
        definition: &Definition<'a>,
        current: &Function<'a>,
        version: &str,
        number: usize,
    ) -> Option<Function<'a>> {
        let name = self.arena.keep_text(&format!("rocm_gen_{}_older_{number}", self.api.name));
        let version = Some(self.arena.keep_text(version));
        let failure = if definition.returns_status {
            self.main_status.and_then(|main| main.failure)
        } else {
            None
        };
        let head =
            Head { has_own_types: current.head.has_own_types, ..self.heads.undeclared_head(name) };
        self.spell_behaviour(Function {
            head,
            signature: self.arena.keep(Signature { exceptions: None, ..*current.signature }),
            link_name: self.arena.keep(LinkName {
                version,
                defined_as: Some(name),
                ..*current.link_name
            }),
            version_to_bind: version,
            body: Body::Own,
            behaviour: definition.behaviour.without_parameters(failure),
            ..*current
        })
    }

    fn spell_behaviour(&mut self, mut function: Function<'a>) -> Option<Function<'a>> {
        let Function { head, signature, behaviour, .. } = &mut function;
        for store in &mut behaviour.stores {
            let target = signature.parameters.get(store.parameter)?.ty.pointee()?;
            store.value.text = self.spell(store.value, target, head)?;
        }
        let as_result = |value: &'a Value<'a>| -> Option<&'a Value<'a>> {
            let text = self.spell(*value, signature.result, head)?;
            Some(if text == value.text { value } else { self.arena.keep(Value { text, ..*value }) })
        };
        if let Some(value) = &mut behaviour.if_lacking {
            *value = as_result(value)?;
        }
        match &mut behaviour.outcome {
            Outcome::Return(value) => value.text = self.spell(*value, signature.result, head)?,
            Outcome::StoreStatusName { success, failure, .. } => {
                *success = as_result(success)?;
                *failure = as_result(failure)?;
            }
            Outcome::StructWith { member, value } => {
                let mut members = signature.result.members().iter();
                let found = members.find(|found| found.name == Some(member));
                value.text =
                    self.spell(*value, found.map_or(signature.result, |found| found.ty), head)?;
            }
            _ => {}
        }
        if let Outcome::StatusName(status) | Outcome::StoreStatusName { status, .. } =
            behaviour.outcome
        {
            let as_declared = signature.parameters.first()?.ty.as_enum();
            function.name_table = self.name_table(status, as_declared)?;
        }
        Some(function)
    }

    /// `value` as an expression of type `ty`, in the definition that has `head`.
    fn spell(&self, value: Value<'a>, ty: Type<'a>, head: &Head<'a>) -> Option<&'a str> {
        let as_enum = ty.as_enum();
        if let (Some(found), Some(member)) = (as_enum, value.member)
            && found.enumerators().get(member.index).is_some_and(|same| same.name == member.name)
        {
            return Some(member_path(found, member.name, self.arena));
        }
        let text = match value.literal {
            Some(literal) if !head.has_own_types || value.member.is_some() => literal,
            _ if self.heads.has_headers() => value.text,
            _ => return None,
        };
        let is_name =
            text.split("::").all(is_identifier) && !self.api.headers.macros.contains(text);
        // No integer becomes a pointer by itself, nor in C++ an enum.
        let is_string = text.starts_with('"') && ty.pointee().is_some_and(Type::is_const);
        let needs_cast = (as_enum.is_some() && !is_name) || (ty.pointee().is_some() && !is_string);
        if !needs_cast {
            return Some(text);
        }
        Some(
            self.arena
                .keep_text(&format!("({})({text})", ty.unqualified().spelling(self.language))),
        )
    }

    /// The number of the table for `status`, whose cases are names if the source has it `as_declared`.
    fn name_table(
        &mut self,
        status: &'a Enum<'a>,
        as_declared: Option<&'a Enum<'a>>,
    ) -> Option<usize> {
        if let Some(known) =
            self.name_tables.iter().position(|table| table.definition.is_same(status))
        {
            return Some(known);
        }
        let is_main = self
            .main_status
            .and_then(|main| main.ty.as_enum())
            .is_some_and(|main| main.is_same(status));
        self.name_tables.push(match as_declared {
            Some(declared) => NameTable::by_name(self.api, declared, is_main, self.arena),
            None => NameTable::by_value(self.api, status, is_main, self.arena)?,
        });
        Some(self.name_tables.len() - 1)
    }

    fn variable(&mut self, definition: &VariableDefinition<'a>) -> Option<Variable<'a>> {
        let VariableDefinition { symbol, link_name, failure } = definition;
        let mut head = self.heads.head(symbol, link_name)?;
        let mut ty = self.heads.variable_type(symbol)?;
        if head.is_declared {
            head.name = self.arena.keep_text(&qualified(symbol.scopes, symbol.name));
        }
        if let TypeKind::Array(&Array { element, length: Length::Unbounded }) = ty.resolved().kind {
            let array = self.arena.keep(Array { element, length: Length::Known(1) });
            ty = Type::new(TypeKind::Array(array)).qualified(ty.resolved().qualifiers);
        }
        if is_incomplete(ty) {
            // Callers can only take its address, so any storage serves.
            let name = self.arena.keep_text(&format!("rocm_gen_storage_{}", symbol.name));
            head = Head { name, label: link_name.defined_as, ..head };
            ty = Type::builtin(Builtin::LongDouble);
        }
        let failure = match failure {
            Some(value) => Some(self.spell(*value, ty, &head)?),
            None => None,
        };
        Some(Variable { head, ty, is_thread_local: symbol.is_thread_local, failure })
    }
}

fn is_incomplete(ty: Type<'_>) -> bool {
    match ty.resolved().kind {
        TypeKind::Record(record) => record.body().is_none(),
        TypeKind::Array(array) => is_incomplete(array.element),
        _ => ty.is_void(),
    }
}
