//! How a source names and types each symbol: as the headers declare it, or else by itself.
//!
//! This is the one place that knows of both ways. A symbol stands by itself, with builtin types,
//! where the source does without the headers, or where its language does not see that symbol.

use rocm_gen_api::{Api, LinkName, Symbol};
use rocm_gen_cfront::types::{Parameter, Signature, Type};
use rocm_gen_cfront::{Arena, Language, Provider, System};
use rocm_gen_parse::c::{is_identifier, is_keyword};

use super::lowering::Lowering;

/// What a source needs before its first definition.
pub(crate) struct Opening<'a> {
    pub language: Language,
    /// The directives that come before the headers, if it includes those.
    pub prelude: Option<&'a str>,
    /// Present if any symbol stands by itself.
    pub builtin_types: Option<BuiltinTypes>,
}

/// What stands for the headers' types.
pub(crate) struct BuiltinTypes {
    /// The definitions of the structs that are passed by value.
    pub structs: String,
    /// Whether another processor, or the other kind of compiler on Windows, might have other types.
    pub is_for_one_triple: bool,
}

/// How one symbol is named.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub name: &'a str,
    /// The asm label that gives it its link name, if `name` does not.
    pub label: Option<&'a str>,
    pub block: Block,
    /// Whether the headers declare it, and so say how it is exported.
    pub is_declared: bool,
    /// Whether its type has the names of the headers, so that its values may too.
    pub has_own_types: bool,
}

/// Where in a source a symbol is defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    /// Saying `extern "C"` again makes a signature that differs an error, and not an overload.
    ExternC,
    /// Outside any block: everything in C, and C++ functions.
    Global,
    /// With C linkage in a namespace, where no name of the headers is in the way.
    PrivateNamespace,
}

/// Writes the heads of one source.
pub(super) struct Heads<'p, 'a> {
    api: &'p Api<'a>,
    arena: &'a Arena,
    language: Language,
    prelude: Option<&'a str>,
    lowering: Lowering<'a>,
    /// How many symbols stand by themselves.
    undeclared_count: usize,
    has_mangled_names: bool,
}

impl<'p, 'a> Heads<'p, 'a> {
    /// For a source that includes the headers after `prelude`, or that has none and does without.
    pub fn new(
        api: &'p Api<'a>,
        language: Language,
        prelude: Option<&str>,
        arena: &'a Arena,
    ) -> Self {
        Self {
            api,
            arena,
            language,
            prelude: prelude.map(|text| arena.keep_text(text)),
            lowering: Lowering::new(arena, api.target, language),
            undeclared_count: 0,
            has_mangled_names: false,
        }
    }

    pub fn has_headers(&self) -> bool {
        self.prelude.is_some()
    }

    /// Who defines `symbol` in the eyes of this source, if it sees a declaration of that link name.
    pub fn provider(&self, symbol: &Symbol<'a>, link_name: &LinkName<'a>) -> Option<Provider<'a>> {
        let declared = symbol.declared.get(self.language).as_ref()?;
        let provider = declared.declaration.provider;
        let is_seen = self.has_headers()
            && declared.defined_as == link_name.defined_as
            && !declared.declaration.is_for_device;
        if is_seen && !matches!(provider, Provider::Nobody) { Some(provider) } else { None }
    }

    /// The type of `symbol` in the words of the headers, if this source has those.
    pub fn own_type(&self, symbol: &Symbol<'a>) -> Option<Type<'a>> {
        let declared = symbol.declared.get(self.language).as_ref()?;
        if self.has_headers() { Some(declared.declaration.ty) } else { None }
    }

    /// `None` if this source cannot give `symbol` that link name.
    pub fn head(&mut self, symbol: &Symbol<'a>, link_name: &LinkName<'a>) -> Option<Head<'a>> {
        let has_own_types = self.own_type(symbol).is_some();
        if self.provider(symbol, link_name).is_some() {
            let is_c_function = link_name.linkage == Language::C && symbol.signature().is_some();
            let block = if self.language == Language::Cxx && is_c_function {
                Block::ExternC
            } else {
                Block::Global
            };
            return Some(Head {
                name: symbol.name,
                label: None,
                block,
                is_declared: true,
                has_own_types,
            });
        }
        self.has_mangled_names |= link_name.linkage == Language::Cxx;
        let mut head = Head { has_own_types, ..self.undeclared_head(link_name.defined_as?) };
        // MSVC has no labels. Elsewhere one keeps clear of whatever the headers mean by the name.
        let has_labels = self.api.target.triple.system != System::WindowsMsvc;
        if has_labels && (self.has_headers() || !is_identifier(head.name)) {
            head.label = Some(head.name);
            head.name = self.arena.keep_text(&format!("rocm_gen_symbol_{}", self.undeclared_count));
        }
        if is_identifier(head.name) { Some(head) } else { None }
    }

    /// The head of a symbol that the headers do not declare, and whose link name is `name`.
    pub fn undeclared_head(&mut self, name: &'a str) -> Head<'a> {
        self.undeclared_count += 1;
        let block = match self.language {
            Language::C => Block::Global,
            Language::Cxx if self.has_headers() => Block::PrivateNamespace,
            Language::Cxx => Block::ExternC,
        };
        Head { name, label: None, block, is_declared: false, has_own_types: false }
    }

    /// The type of the function `symbol`, with a usable name for each parameter.
    ///
    /// `written` are the parameters that it writes through. `None` if no builtin types can stand for it.
    pub fn signature(
        &mut self,
        symbol: &Symbol<'a>,
        written: &[usize],
    ) -> Option<&'a Signature<'a>> {
        let own_type = self.own_type(symbol);
        let signature = match own_type {
            Some(ty) => ty.as_function()?,
            None => self.arena.keep(self.lowering.signature(symbol.signature()?, written)?),
        };
        let is_usable = |parameter: &Parameter<'a>| match parameter.name {
            Some(name) if self.has_headers() && self.api.headers.macros.contains(name) => false,
            // Only a name from the C reading can be a keyword of C++.
            Some(name) => own_type.is_some() || self.language == Language::C || !is_keyword(name),
            None => false,
        };
        if signature.parameters.iter().all(is_usable) {
            return Some(signature);
        }
        let mut parameters = signature.parameters.to_vec();
        for (index, parameter) in parameters.iter_mut().enumerate() {
            if !is_usable(parameter) {
                parameter.name = Some(self.arena.keep_text(&format!("argument{index}")));
            }
        }
        Some(
            self.arena
                .keep(Signature { parameters: self.arena.keep_slice(&parameters), ..*signature }),
        )
    }

    /// The type of the variable `symbol`. `None` if no builtin type can stand for it.
    pub fn variable_type(&mut self, symbol: &Symbol<'a>) -> Option<Type<'a>> {
        self.own_type(symbol).or_else(|| self.lowering.variable(symbol.ty))
    }

    pub fn into_opening(self) -> Opening<'a> {
        let is_for_one_triple = self.api.headers.tests_processor
            || self.has_mangled_names
            || self.lowering.uses_system_type;
        let builtin_types = BuiltinTypes { structs: self.lowering.structs, is_for_one_triple };
        Opening {
            language: self.language,
            prelude: self.prelude,
            builtin_types: if self.undeclared_count > 0 { Some(builtin_types) } else { None },
        }
    }
}
