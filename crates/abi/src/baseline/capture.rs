//! Takes the baseline of an API from its headers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rocm_gen_api::{Api, LinkName, Symbol, qualified};
use rocm_gen_cfront::types::{
    Builtin, Enum, Length, Record, Signature, TagName, Type, TypeKind, Typedef,
};
use rocm_gen_cfront::{Language, Target, Value, types};
use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use super::type_ref::{FunctionType, Parameter, TypeRef, plain_name};
use super::{Constant, Definition, Kind, Member, VERSION, Variable};
use crate::Baseline;

impl Baseline {
    /// All that `api` declares, and the other types that this leads to.
    pub fn of(api: &Api<'_>) -> Result<Self, Diagnostic> {
        if !api.target.triple.is_known() {
            let error = api.error("the layouts of the compiler's target are not known");
            return Err(error.help("choose x86-64 or aarch64 Linux, or Windows, with --target"));
        }
        let mut baseline = Self {
            version: VERSION,
            target: api.target.triple,
            functions: BTreeMap::new(),
            variables: BTreeMap::new(),
            source_names: BTreeMap::new(),
            marked_exports: BTreeSet::new(),
            types: BTreeMap::new(),
            constants: BTreeMap::new(),
            incidental_macros: BTreeSet::new(),
            lacks_extern_c: api.headers.is_wrapped,
            missing_includes: api.headers.missing.iter().cloned().collect(),
        };
        // Of two types with one name, the first that is met counts, so the API's language goes first.
        let mut types = Types::new(api.target);
        let (first, added): (Vec<&Symbol<'_>>, Vec<&Symbol<'_>>) =
            api.symbols.iter().partition(|symbol| symbol.declared.get(api.language).is_some());
        for symbol in first {
            baseline.add_symbol(symbol, &mut types);
        }
        let mut own = Vec::new();
        // The typedef that names a record may align it, so it has to be met first.
        let (typedefs, tags): (Vec<Type<'_>>, Vec<Type<'_>>) =
            api.types.iter().partition(|ty| matches!(ty.kind, TypeKind::Typedef(_)));
        for ty in typedefs.into_iter().chain(tags) {
            // A record without a name is there for what has its type, and takes its name from that.
            if !matches!(ty.kind, TypeKind::Record(record) if record.name.for_linkage().is_none()) {
                own.push(types.type_ref(ty, ""));
                types.define_records();
            }
        }
        // No name can be trusted in what cannot be read, so it is all one entry.
        if let Some(first) = api.unreadable_types.first() {
            let texts: Vec<&str> =
                api.unreadable_types.iter().map(|unreadable| unreadable.text).collect();
            let definition =
                Definition { declared: Some(texts.join(" ")), ..unknown(first.fault.reason) };
            own.push(types.add("what cannot be read".to_owned(), definition));
        }
        for symbol in added {
            baseline.add_symbol(symbol, &mut types);
        }
        baseline.types = types.definitions;
        for name in own.iter().filter_map(TypeRef::name) {
            baseline.types.entry(name.to_owned()).and_modify(|own| own.is_own = true);
        }

        for constant in &api.constants {
            let value = match constant.value {
                Value::Integer(value) => Constant::Integer(value),
                Value::Expression(text) => Constant::Expression(text.to_owned()),
                Value::Text(text) => Constant::Text(text.to_owned()),
            };
            baseline.constants.insert(constant.name.to_owned(), value);
            if constant.is_incidental {
                baseline.incidental_macros.insert(constant.name.to_owned());
            }
        }
        baseline.exclude(|name| api.exclusions.has(name));
        let has_constants = baseline.constants.len() > baseline.incidental_macros.len();
        if api.symbols.is_empty() && baseline.types.is_empty() && !has_constants {
            let error = api.error("it declares no function, variable, type or constant");
            return Err(error.help("pass the -I and -D options that it is compiled with"));
        }
        Ok(baseline)
    }

    fn add_symbol<'a>(&mut self, symbol: &Symbol<'a>, types: &mut Types<'a>) {
        for link_name in symbol.link_names() {
            let key = versioned(symbol, link_name);
            if key != symbol.name {
                self.source_names.insert(key.clone(), symbol.name.to_owned());
            }
            if symbol.says_exported {
                self.marked_exports.insert(key.clone());
            }
            if let Some(signature) = symbol.signature() {
                self.functions.insert(key, types.function(signature, symbol.name));
            } else {
                let variable = Variable {
                    ty: types.type_ref(symbol.ty, symbol.name),
                    is_const: symbol.ty.is_const(),
                    is_thread_local: symbol.is_thread_local,
                    parameters: Vec::new(),
                };
                self.variables.insert(key, variable);
            }
        }
        types.define_records();
    }
}

fn versioned(symbol: &Symbol<'_>, link_name: &LinkName<'_>) -> String {
    let text = link_name.text.unwrap_or(symbol.name);
    match link_name.version {
        Some(version) => format!("{text}@{version}"),
        None => text.to_owned(),
    }
}

/// The types that have been reached.
struct Types<'a> {
    target: Target,
    definitions: BTreeMap<String, Definition>,
    /// The names that have been made up for records without one.
    made_up_names: FxHashMap<*const Record<'a>, String>,
    made_up_counts: FxHashMap<String, usize>,
    /// Records wait here, since a chain of pointers between them may be of any length.
    undefined: VecDeque<NamedRecord<'a>>,
}

struct NamedRecord<'a> {
    name: String,
    record: &'a Record<'a>,
    /// The record, or the typedef that names it and may align it.
    ty: Type<'a>,
}

impl<'a> Types<'a> {
    fn new(target: Target) -> Self {
        Self {
            target,
            definitions: BTreeMap::new(),
            made_up_names: FxHashMap::default(),
            made_up_counts: FxHashMap::default(),
            undefined: VecDeque::new(),
        }
    }

    /// `user` is what has this type, and lends its name to a record that has none.
    fn type_ref(&mut self, ty: Type<'a>, user: &str) -> TypeRef {
        match ty.kind {
            TypeKind::Builtin(builtin) => self.add_sized(
                plain_name(&builtin.spelling(Language::Cxx)),
                self.kind_of(builtin),
                ty,
            ),
            TypeKind::Complex(part) => self.add_sized(
                format!("_Complex {}", part.spelling(Language::Cxx)),
                Kind::Complex,
                ty,
            ),
            TypeKind::Pointer(target)
            | TypeKind::Reference(target)
            | TypeKind::RvalueReference(target) => {
                TypeRef::Pointer(Box::new(self.type_ref(*target, user)))
            }
            TypeKind::Array(array) => {
                let element = Box::new(self.type_ref(array.element, user));
                match array.length {
                    Length::Known(length) => TypeRef::Array { element, length: Some(length) },
                    Length::Unbounded => TypeRef::Array { element, length: None },
                    Length::Unknown(length) => self.add(
                        plain_name(&format!("array of {length} {element}")),
                        unknown("the length of an array has no known value"),
                    ),
                }
            }
            TypeKind::Vector(vector) => {
                let lane = self.type_ref(vector.element.resolved(), user);
                let name = plain_name(&format!("vector of {} {lane}", vector.lanes));
                self.add(name, Definition { ty: Some(lane), ..self.sized(Kind::Vector, ty) })
            }
            TypeKind::Function(signature) => self.function(signature, user),
            TypeKind::Typedef(typedef) => self.add_typedef(typedef, ty),
            TypeKind::Enum(found) => self.add_enum(found),
            TypeKind::Record(record) => self.add_record(record, ty, user),
            TypeKind::Opaque(name) => self.add(
                plain_name(name),
                unknown("it is a C++ template, or no header that was read declares it"),
            ),
        }
    }

    fn function(&mut self, signature: &Signature<'a>, user: &str) -> TypeRef {
        let mut parameters = Vec::new();
        for parameter in signature.parameters {
            let ty = match parameter.ty.kind {
                // The length of `int values[count]` is another parameter.
                TypeKind::Array(array) if matches!(array.length, Length::Unknown(_)) => {
                    TypeRef::Pointer(Box::new(self.type_ref(array.element, user)))
                }
                _ => self.type_ref(parameter.ty, user),
            };
            parameters.push(Parameter { name: parameter.name.unwrap_or_default().to_owned(), ty });
        }
        TypeRef::Function(Box::new(FunctionType {
            result: self.type_ref(signature.result, user),
            parameters,
            is_variadic: signature.is_variadic,
            convention: signature.convention.and_then(|written| self.unusual_convention(written)),
        }))
    }

    /// 64-bit targets ignore the conventions of 32-bit x86.
    fn unusual_convention(&self, written: &str) -> Option<String> {
        let name = written.trim_matches('_');
        let own = if self.target.triple.is_windows() { "ms_abi" } else { "sysv_abi" };
        let is_usual = ["cdecl", "stdcall", "fastcall", "thiscall", own].contains(&name);
        if is_usual { None } else { Some(plain_name(name)) }
    }

    fn kind_of(&self, builtin: Builtin) -> Kind {
        match builtin {
            Builtin::Void => Kind::Void,
            Builtin::Bool => Kind::Bool,
            Builtin::VaList => Kind::VaList,
            _ if builtin.is_floating() => Kind::Float,
            _ if self.target.is_signed(builtin) => Kind::Signed,
            _ => Kind::Unsigned,
        }
    }

    fn add(&mut self, name: String, definition: Definition) -> TypeRef {
        self.definitions.entry(name.clone()).or_insert(definition);
        TypeRef::Named(name)
    }

    fn add_sized(&mut self, name: String, kind: Kind, ty: Type<'a>) -> TypeRef {
        self.add(name, self.sized(kind, ty))
    }

    fn sized(&self, kind: Kind, ty: Type<'a>) -> Definition {
        match self.target.layout(ty) {
            Ok(layout) => Definition { kind, size: Some(layout.size), ..Definition::default() },
            Err(_) if kind == Kind::Void => Definition { kind, ..Definition::default() },
            Err(reason) => unknown(reason),
        }
    }

    fn add_typedef(&mut self, typedef: &'a Typedef<'a>, ty: Type<'a>) -> TypeRef {
        let name = scoped(typedef.scopes, typedef.name.text);
        if self.definitions.contains_key(&name) {
            return TypeRef::Named(name);
        }
        // The C library's inner names, such as `__uint32_t`, differ from one system to the next.
        let mut target = typedef.target;
        while let TypeKind::Typedef(inner) = target.kind
            && inner.name.text.starts_with("__")
        {
            target = inner.target;
        }
        if let TypeKind::Record(record) = target.kind
            && record.name.typedef() == Some(typedef.name.text)
        {
            return self.add_record(record, ty, &name);
        }
        let mut definition = Definition { kind: Kind::Typedef, ..Definition::default() };
        if let (Ok(own), Ok(inner)) = (self.target.layout(ty), self.target.layout(target))
            && own.alignment != inner.alignment
        {
            definition.alignment = Some(own.alignment);
        }
        match self.type_ref(target, &name) {
            TypeRef::Named(inner) if inner == name => TypeRef::Named(name),
            inner => self.add(name, Definition { ty: Some(inner), ..definition }),
        }
    }

    fn add_enum(&mut self, found: &'a Enum<'a>) -> TypeRef {
        let first = found.enumerators().first().map_or("nothing", |enumerator| enumerator.name);
        let name = given_name("enum", &found.name).unwrap_or_else(|| format!("enum of {first}"));
        if self.definitions.contains_key(&name) {
            return TypeRef::Named(name);
        }
        let mut definition = self.sized(Kind::Enum, Type::new(TypeKind::Enum(found)));
        let mut declared = Vec::new();
        for enumerator in found.enumerators() {
            match enumerator.value {
                Some(value) => {
                    definition.enumerators.insert(enumerator.name.to_owned(), value);
                    declared.push(format!("{} = {value}", enumerator.name));
                }
                None => declared.push(enumerator.name.to_owned()),
            }
        }
        if definition.enumerators.len() < declared.len() {
            let (declared, enumerators) = (Some(declared.join(", ")), definition.enumerators);
            definition =
                Definition { declared, enumerators, ..unknown("an enumerator has no known value") };
        }
        definition.is_anonymous = found.name.for_linkage().is_none();
        self.add(name, definition)
    }

    fn add_record(&mut self, record: &'a Record<'a>, ty: Type<'a>, user: &str) -> TypeRef {
        // C++ may declare as a class what it defines as a struct.
        let keyword = if record.is_union() { "union" } else { "struct" };
        let name = match given_name(keyword, &record.name) {
            Some(name) => name,
            None => self.made_up_name(record, user),
        };
        if !self.definitions.contains_key(&name) {
            self.undefined.push_back(NamedRecord { name: name.clone(), record, ty });
        }
        self.add(name, Definition::default())
    }

    fn made_up_name(&mut self, record: &'a Record<'a>, user: &str) -> String {
        if let Some(name) = self.made_up_names.get(&std::ptr::from_ref(record)) {
            return name.clone();
        }
        let mut name = format!("type of {}", user.trim_start_matches("type of "));
        let count = self.made_up_counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            name += &format!(" #{count}");
        }
        self.made_up_names.insert(record, name.clone());
        name
    }

    fn define_records(&mut self) {
        while let Some(named) = self.undefined.pop_front() {
            let mut definition = self.record_definition(&named);
            let is_nested = named.record.body().is_some_and(|body| body.is_nested);
            let name = &named.record.name;
            definition.is_anonymous = name.typedef().is_none() && (name.tag.is_none() || is_nested);
            self.definitions.insert(named.name, definition);
        }
    }

    fn record_definition(&mut self, named: &NamedRecord<'a>) -> Definition {
        let Some(body) = named.record.body() else {
            return Definition { kind: Kind::Opaque, ..Definition::default() };
        };
        let layout = match self.target.layout(named.ty.unqualified()) {
            Ok(layout) => layout,
            Err(reason) => {
                let declared = Some(spell_members(body.members));
                return Definition { declared, ..unknown(reason) };
            }
        };
        let mut definition = Definition {
            kind: if named.record.is_union() { Kind::Union } else { Kind::Struct },
            size: Some(layout.size),
            alignment: Some(layout.alignment),
            has_own_copying: body.has_own_copying,
            ..Definition::default()
        };
        if body.is_system {
            definition.kind = Kind::System;
        } else {
            self.add_members(&named.name, body.members, 0, &mut definition.members);
        }
        definition
    }

    fn add_members(
        &mut self,
        holder: &str,
        members: &[types::Member<'a>],
        first_bit: u64,
        captured: &mut Vec<Member>,
    ) {
        for member in members {
            let offset = first_bit + member.offset;
            let name = match (member.name, member.ty.resolved().kind) {
                (Some(name), _) => name,
                (None, TypeKind::Record(inner)) => match (inner.name.for_linkage(), inner.body()) {
                    (Some(name), _) => name,
                    (None, Some(body)) => {
                        self.add_members(holder, body.members, offset, captured);
                        continue;
                    }
                    (None, None) => continue,
                },
                // A bit-field that only pads.
                (None, _) => continue,
            };
            let size = self.target.layout(member.ty).map(|layout| layout.size);
            captured.push(Member {
                name: name.to_owned(),
                ty: self.type_ref(member.ty, &format!("{holder}.{name}")),
                offset: offset / 8,
                size: if member.bits.is_some() { None } else { Some(size.unwrap_or(0)) },
                bit: member.bits.and(Some((offset % 8) as u8)),
                bits: member.bits,
                parameters: Vec::new(),
            });
        }
    }
}

fn spell_members(members: &[types::Member<'_>]) -> String {
    let mut spelt = Vec::new();
    for member in members {
        let mut text = match member.ty.kind {
            TypeKind::Record(record) if record.name.for_linkage().is_none() => {
                format!("{} {{ {} }}", record.keyword, spell_members(member.ty.members()))
            }
            _ => member.ty.spelling(Language::Cxx),
        };
        text += &format!(" {}", member.name.unwrap_or_default());
        if let Some(bits) = member.bits {
            text += &format!(" : {bits}");
        }
        spelt.push(text);
    }
    spelt.join("; ")
}

fn unknown(reason: &str) -> Definition {
    Definition { kind: Kind::Unknown, reason: Some(reason.to_owned()), ..Definition::default() }
}

/// The name that callers know a type by: its first typedef, else its tag.
fn given_name(keyword: &str, name: &TagName<'_>) -> Option<String> {
    match name.typedef() {
        Some(typedef) => Some(scoped(name.scopes, typedef)),
        None => Some(format!("{keyword} {}", scoped(name.scopes, name.tag?))),
    }
}

fn scoped(scopes: &[&str], name: &str) -> String {
    plain_name(&qualified(scopes, name))
}
