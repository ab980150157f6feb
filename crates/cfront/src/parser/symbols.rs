//! Joins the declarations of each function and variable, and decides who has to define it.

use rocm_gen_parse::c::Token;

use super::cursor::Parser;
use super::declarator::Declarator;
use super::names::{Entity, Names, Origin};
use super::pragmas::Pragmas;
use super::specifiers::Specifiers;
use crate::types::Signature;
use crate::{
    Declarations, Function, InlineDefinition, Language, Linkage, Provider, System, Variable,
    VersionedSymbol,
};

/// Repeats are looked for among this many namesakes, which keeps the search linear.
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
    /// A function's body, or a variable's initial value.
    pub definition: Option<&'d [Token<'a>]>,
}

/// What all declarations of one function have said so far.
#[derive(Default)]
struct History<'a> {
    next_overload: Option<usize>,
    is_internal: bool,
    is_defined: bool,
    says_inline: bool,
    /// Whether one is `extern`, or is not `inline`. In C99, that makes the definition external.
    has_external_declaration: bool,
    has_prototype: bool,
    is_gnu_inline: bool,
    is_always_inline: bool,
    /// The definition, if it is GNU's `extern inline`.
    repeatable: Option<&'a InlineDefinition<'a>>,
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    /// One for each of the unit's functions.
    histories: Vec<History<'a>>,
    /// The indices of the unit's variables that turned out to be defined in the header.
    defined_variables: Vec<usize>,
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
        let origin = if parser.statement.is_system {
            note_system_declaration(&mut parser.findings.declarations, earlier)
        } else if let Some(signature) = declared.declarator.ty.as_function() {
            self.declare_function(parser, declared, signature, earlier)
        } else {
            self.declare_variable(parser, declared, earlier)
        };
        parser.names.declare(name, Entity::Object(declared.declarator.ty, origin));
    }

    fn declare_function(
        &mut self,
        parser: &mut Parser<'a, '_>,
        declared: &Declared<'a, '_>,
        signature: &'a Signature<'a>,
        earlier: Origin,
    ) -> Origin {
        let first = match earlier {
            Origin::Function(first) => Some(first),
            _ => None,
        };
        let index = match self.find_repeated(parser, first, signature) {
            Some(index) => index,
            None => {
                let index = self.histories.len();
                parser.findings.declarations.functions.push(Function {
                    name: declared.name,
                    scopes: parser.names.path(parser.names.current),
                    signature,
                    linkage: Linkage { language: declared.language, label: None, version: None },
                    provider: Provider::Library,
                    is_marked: false,
                    is_noreturn: false,
                    is_hidden_from_c: true,
                    is_in_c_library: earlier == Origin::System && declared.language == Language::C,
                });
                let next_overload =
                    first.and_then(|first| self.histories[first].next_overload.replace(index));
                self.histories.push(History { next_overload, ..History::default() });
                index
            }
        };

        let attributes = &declared.declarator.attributes;
        let function = &mut parser.findings.declarations.functions[index];
        function.is_hidden_from_c &= parser.statement.is_hidden_from_c;
        function.is_marked |= declared.is_marked;
        function.is_noreturn |= attributes.is_noreturn || signature.is_noreturn;
        function.linkage.label = function.linkage.label.or(attributes.label);
        if function.signature.has_empty_list && !signature.has_empty_list {
            function.signature = signature;
        }
        self.histories[index].add(declared, signature, parser.names);
        Origin::Function(first.unwrap_or(index))
    }

    /// Which of the overloads that start at `first` is declared again with `signature`.
    fn find_repeated(
        &self,
        parser: &mut Parser<'a, '_>,
        first: Option<usize>,
        signature: &Signature<'a>,
    ) -> Option<usize> {
        let functions = &parser.findings.declarations.functions;
        if !parser.is_cxx() {
            let earlier = functions[first?].signature;
            if !earlier.has_empty_list
                && !signature.has_empty_list
                && !earlier.has_same_parameters(signature)
            {
                parser.note_invalid("an overloaded function is C++'s alone");
            }
            return first;
        }
        let overloads = std::iter::successors(first, |&index| self.histories[index].next_overload);
        overloads
            .take(MOST_OVERLOADS)
            .find(|&index| functions[index].signature.has_same_parameters(signature))
    }

    fn declare_variable(
        &mut self,
        parser: &mut Parser<'a, '_>,
        declared: &Declared<'a, '_>,
        earlier: Origin,
    ) -> Origin {
        let Declared { specifiers, declarator, .. } = declared;
        let is_provided_here =
            declared.is_internal || declared.definition.is_some() || !specifiers.is_extern;
        let variables = &mut parser.findings.declarations.variables;
        if let Origin::Variable(index) = earlier {
            if is_provided_here {
                self.defined_variables.push(index);
            }
            variables[index].is_marked |= declared.is_marked;
            return earlier;
        }
        if is_provided_here {
            return Origin::Other;
        }
        variables.push(Variable {
            name: declared.name,
            scopes: parser.names.path(parser.names.current),
            ty: declarator.ty,
            linkage: Linkage {
                language: declared.language,
                label: declarator.attributes.label,
                version: None,
            },
            is_marked: declared.is_marked,
            is_thread_local: specifiers.is_thread_local,
            is_in_c_library: earlier == Origin::System,
        });
        Origin::Variable(variables.len() - 1)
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
    pub fn finish(
        mut self,
        declarations: &mut Declarations<'a>,
        pragmas: &Pragmas,
        names: &Names<'a>,
    ) {
        self.versioned.sort_unstable();
        for (function, history) in declarations.functions.iter_mut().zip(&self.histories) {
            function.provider = history.provider(names);
            self.rename(function.name.text, &mut function.linkage, pragmas, names);
        }
        for name in &names.skipped_system_names {
            if let Some(index) = names.function_index(name) {
                let function = &mut declarations.functions[index];
                function.is_in_c_library |= function.linkage.language == Language::C;
            } else if let Some(index) = names.variable_index(name) {
                declarations.variables[index].is_in_c_library = true;
            }
        }
        self.defined_variables.sort_unstable();
        let mut index = 0;
        declarations.variables.retain_mut(|variable| {
            self.rename(variable.name.text, &mut variable.linkage, pragmas, names);
            index += 1;
            self.defined_variables.binary_search(&(index - 1)).is_err()
        });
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

/// What a name is after a system header has declared it.
fn note_system_declaration(declarations: &mut Declarations<'_>, earlier: Origin) -> Origin {
    match earlier {
        Origin::Function(index) => declarations.functions[index].is_in_c_library = true,
        Origin::Variable(index) => declarations.variables[index].is_in_c_library = true,
        Origin::System | Origin::Other => return Origin::System,
    }
    earlier
}

impl<'a> History<'a> {
    fn add(
        &mut self,
        declared: &Declared<'a, '_>,
        signature: &'a Signature<'a>,
        names: &Names<'a>,
    ) {
        let Declared { specifiers, declarator, .. } = declared;
        let is_inline = specifiers.is_inline || specifiers.is_constexpr;
        self.is_internal |= declared.is_internal;
        self.says_inline |= is_inline;
        self.has_external_declaration |= specifiers.is_extern || !is_inline;
        self.is_gnu_inline |=
            is_inline && (declarator.attributes.is_gnu_inline || names.has_gnu_inline);
        self.is_always_inline |= declarator.attributes.is_always_inline;
        let Some(body) = declared.definition else {
            self.has_prototype |= !is_inline;
            return;
        };
        self.is_defined = true;
        if self.is_gnu_inline && (specifiers.is_extern || names.dialect.language == Language::Cxx) {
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
        } else if let Some(definition) = self.repeatable {
            Provider::LibraryAndGnuInline(definition)
        } else if !self.is_defined && (!self.says_inline || !is_copied) {
            Provider::Library
        } else if is_copied && self.says_inline {
            Provider::EachCaller
        } else if is_copied || self.is_gnu_inline || self.has_external_declaration {
            Provider::Nobody
        } else {
            Provider::LibraryAndInline
        }
    }
}
