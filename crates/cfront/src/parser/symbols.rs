//! Joins the declarations of each function and variable, and decides who has to define it.

use rocm_gen_parse::c::Token;

use super::cursor::Parser;
use super::declarator::Declarator;
use super::names::{Entity, Names, Origin};
use super::pragmas::Pragmas;
use super::specifiers::Specifiers;
use crate::{Declaration, InlineDefinition, Language, Linkage, Provider, System, VersionedSymbol};

/// Repeats are looked for among this many overloads, which keeps the search linear.
const MOST_OVERLOADS: usize = 256;

/// One declaration of a function or variable.
pub(super) struct Declared<'a, 'd> {
    pub name: Token<'a>,
    pub specifiers: &'d Specifiers<'a>,
    pub declarator: &'d Declarator<'a>,
    /// The linkage that it says, or else that of its block.
    pub language: Language,
    /// Whether no library can provide it: it is static, hidden, deleted or for a GPU.
    pub is_internal: bool,
    pub is_marked: bool,
    pub says_exported: bool,
    /// A function's body, or a variable's initial value.
    pub definition: Option<&'d [Token<'a>]>,
}

/// What all declarations of one function or variable have said so far.
struct History<'a> {
    declaration: &'a mut Declaration<'a>,
    next_overload: Option<usize>,
    is_internal: bool,
    is_defined: bool,
    says_inline: bool,
    /// Whether one is `extern`, or is not `inline`. In C99, that makes the definition external.
    has_external_declaration: bool,
    has_prototype: bool,
    is_gnu_inline: bool,
    is_always_inline: bool,
    /// Whether its definition is GNU's `extern inline`.
    is_gnu_extern: bool,
    /// Its definition, if a library may have to repeat that.
    repeatable: Option<&'a InlineDefinition<'a>>,
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    /// One for each of the unit's objects.
    histories: Vec<History<'a>>,
    /// The operands of each `.symver`: the name in C, and `symbol@version`.
    versioned: Vec<(&'a str, &'a str)>,
}

impl<'a> Symbols<'a> {
    pub fn declare(&mut self, parser: &mut Parser<'a, '_>, declared: &Declared<'a, '_>) {
        let name = declared.name.text;
        let earlier = match parser.names.declared_here(name) {
            Some(Entity::Object(_, origin)) => origin,
            _ => Origin::Other,
        };
        let origin = match earlier {
            Origin::Header(first) if parser.statement.is_system => {
                self.histories[first].declaration.is_in_c_library = true;
                earlier
            }
            _ if parser.statement.is_system => Origin::System,
            Origin::Header(first) => {
                let index = self.find_repeated(parser, first, declared).unwrap_or_else(|| {
                    let index = self.start_history(parser, declared);
                    self.histories[index].next_overload =
                        self.histories[first].next_overload.replace(index);
                    index
                });
                self.histories[index].add(declared, parser.names);
                earlier
            }
            Origin::System | Origin::Other => {
                let index = self.start_history(parser, declared);
                let may_overload = declared.language == Language::Cxx && declared.is_function();
                self.histories[index].declaration.is_in_c_library =
                    earlier == Origin::System && !may_overload;
                self.histories[index].add(declared, parser.names);
                Origin::Header(index)
            }
        };
        parser.names.declare(name, Entity::Object(declared.declarator.ty, origin));
    }

    fn start_history(&mut self, parser: &Parser<'a, '_>, declared: &Declared<'a, '_>) -> usize {
        self.histories.push(History {
            declaration: parser.names.arena.keep(Declaration {
                name: declared.name,
                scopes: parser.names.path(parser.names.current),
                ty: declared.declarator.ty,
                linkage: Linkage { language: declared.language, label: None, version: None },
                provider: Provider::Library,
                is_marked: false,
                says_exported: false,
                is_noreturn: false,
                is_thread_local: declared.specifiers.is_thread_local,
                is_kernel: declared.declarator.attributes.is_kernel,
                is_for_device: declared.declarator.attributes.is_for_device,
                is_in_c_library: false,
            }),
            next_overload: None,
            is_internal: false,
            is_defined: false,
            says_inline: false,
            has_external_declaration: false,
            has_prototype: false,
            is_gnu_inline: false,
            is_always_inline: false,
            is_gnu_extern: false,
            repeatable: None,
        });
        self.histories.len() - 1
    }

    /// Which of the overloads that start at `first` is declared again.
    fn find_repeated(
        &self,
        parser: &mut Parser<'a, '_>,
        first: usize,
        declared: &Declared<'a, '_>,
    ) -> Option<usize> {
        let Some(signature) = declared.declarator.ty.as_function() else { return Some(first) };
        let signature_of = |index: usize| self.histories[index].declaration.ty.as_function();
        if !parser.is_cxx() {
            let earlier = signature_of(first)?;
            if !earlier.has_empty_list
                && !signature.has_empty_list
                && !earlier.has_same_parameters(signature)
            {
                parser.note_invalid("an overloaded function is C++'s alone");
            }
            return Some(first);
        }
        let overloads =
            std::iter::successors(Some(first), |&index| self.histories[index].next_overload);
        overloads.take(MOST_OVERLOADS).find(|&index| {
            signature_of(index).is_some_and(|earlier| earlier.has_same_parameters(signature))
        })
    }

    /// Notes the `.symver` directives in the text of an `asm` at file scope.
    pub fn add_assembly(&mut self, text: &'a str) {
        for directive in text.split(".symver").skip(1) {
            let mut words = directive.split([' ', ',', ';', '\\']).filter(|word| !word.is_empty());
            if let (Some(name), Some(versioned)) = (words.next(), words.next()) {
                self.versioned.push((name, versioned));
            }
        }
    }

    /// Settles what only the end of the input can tell.
    pub fn finish(mut self, pragmas: &Pragmas, names: &Names<'a>) -> Vec<&'a Declaration<'a>> {
        self.versioned.sort_unstable();
        let mut objects = Vec::with_capacity(self.histories.len());
        for history in std::mem::take(&mut self.histories) {
            let provider = history.provider(names);
            let declaration = history.declaration;
            declaration.provider = provider;
            self.rename(declaration.name.text, &mut declaration.linkage, pragmas, names);
            objects.push(&*declaration);
        }
        objects
    }

    fn rename(
        &self,
        name: &'a str,
        linkage: &mut Linkage<'a>,
        pragmas: &Pragmas,
        names: &Names<'a>,
    ) {
        if linkage.language == Language::C
            && linkage.label.is_none()
            && let Some(symbol) = pragmas.renames.get(name)
        {
            linkage.label = Some(names.arena.keep_text(symbol));
        }
        let symbol = linkage.label.unwrap_or(name);
        if let Ok(found) = self.versioned.binary_search_by_key(&symbol, |(name, _)| name)
            && let Some((symbol, version)) = self.versioned[found].1.split_once('@')
        {
            let version = version.trim_start_matches('@');
            linkage.version = Some(VersionedSymbol { symbol, version });
        }
    }
}

impl Declared<'_, '_> {
    fn is_function(&self) -> bool {
        self.declarator.ty.as_function().is_some()
    }
}

impl<'a> History<'a> {
    fn add(&mut self, declared: &Declared<'a, '_>, names: &Names<'a>) {
        let Declared { specifiers, declarator, .. } = declared;
        let declaration = &mut *self.declaration;
        declaration.is_marked |= declared.is_marked;
        declaration.says_exported |= declared.says_exported;
        declaration.linkage.label = declaration.linkage.label.or(declarator.attributes.label);
        let Some(signature) = declarator.ty.as_function() else {
            self.is_internal |=
                declared.is_internal || declared.definition.is_some() || !specifiers.is_extern;
            return;
        };
        declaration.is_noreturn |= declarator.attributes.is_noreturn || signature.is_noreturn;
        let is_open = declaration.ty.as_function().is_some_and(|earlier| earlier.has_empty_list);
        if is_open && !signature.has_empty_list {
            declaration.ty = declarator.ty;
        }
        let is_inline = specifiers.is_inline || specifiers.is_constexpr;
        self.is_internal |= declared.is_internal;
        self.says_inline |= is_inline;
        self.has_external_declaration |= specifiers.is_extern || !is_inline;
        self.is_gnu_inline |=
            is_inline && (declarator.attributes.is_gnu_inline || names.dialect.has_gnu_inline);
        self.is_always_inline |= declarator.attributes.is_always_inline;
        let Some(body) = declared.definition else {
            self.has_prototype |= !is_inline;
            return;
        };
        self.is_defined = true;
        self.is_gnu_extern =
            self.is_gnu_inline && (specifiers.is_extern || names.dialect.language == Language::Cxx);
        let is_c99_inline = is_inline && !self.is_internal && names.dialect.language == Language::C;
        if self.is_gnu_extern || is_c99_inline {
            let words: Vec<&str> = body.iter().map(|token| token.text).collect();
            let body = names.arena.keep_text(&format!("{{ {} }}", words.join(" ")));
            self.repeatable = Some(names.arena.keep(InlineDefinition { signature, body }));
        }
    }

    fn provider(&self, names: &Names<'a>) -> Provider<'a> {
        // In C++, and in MSVC's C, each caller gets a copy of an inline function.
        let is_copied = names.dialect.language == Language::Cxx
            || names.target.triple.system == System::WindowsMsvc;
        let is_only_inlined = self.is_always_inline && !self.has_prototype;
        if self.is_internal || (self.is_defined && is_only_inlined) {
            Provider::Nobody
        } else if let Some(definition) = self.repeatable
            && self.is_gnu_extern
        {
            Provider::LibraryAndGnuInline(definition)
        } else if !self.is_defined && (!self.says_inline || !is_copied) {
            Provider::Library
        } else if is_copied && self.says_inline {
            Provider::EachCaller
        } else if is_copied || self.is_gnu_inline || self.has_external_declaration {
            Provider::Nobody
        } else {
            self.repeatable.map_or(Provider::Nobody, Provider::LibraryAndInline)
        }
    }
}
