//! Everything that some headers declare, as one compiler reads them in one language.

use super::expression::Integer;
use super::parser::{self, Names, SystemPrototypes};
use super::types::{Enum, Scopes, Signature, Type};
use super::{Arena, Files, Input, Language, Lexer, Macros, Preprocessor, Target, Token};
use crate::{Diagnostic, Diagnostics, Source};

/// A translation unit. What the C library, the compiler and the OS declare serves only for its types.
pub struct Unit<'a> {
    /// The language that it was read as.
    pub language: Language,
    /// Each function once, however often it is declared. Members of classes are not among them.
    pub functions: &'a [Function<'a>],
    /// What else it declares.
    pub declarations: Declarations<'a>,
    /// The macros in force at its end.
    pub macros: Macros<'a>,
    /// The files that were read or looked for.
    pub files: Files<'a>,
    /// The preprocessor's errors and warnings.
    pub diagnostics: Diagnostics,
    names: Names<'a>,
}

/// What the headers outside the system's declare, in order.
#[derive(Default)]
pub struct Declarations<'a> {
    /// While they are being read.
    pub(super) functions: Vec<Function<'a>>,
    /// Each variable that is declared `extern` and not defined.
    pub variables: Vec<Variable<'a>>,
    /// Each enum that is defined.
    pub enums: Vec<&'a Enum<'a>>,
    /// The declarations that could not be read.
    pub unreadable: Vec<Unreadable<'a>>,
    /// The classes, templates and operators for which a library would have C++ symbols.
    pub cxx_only: Vec<Mention<'a>>,
    /// Where a compiler would stop, though reading went on: mostly syntax of the other language.
    pub invalid: Vec<Fault<'a>>,
    /// The first use of each name that stands for a type and is not declared.
    pub unknown_types: Vec<Token<'a>>,
    /// The first use of each word that was passed over, since it can only be an undefined macro.
    pub unknown_macros: Vec<Token<'a>>,
    /// The structs and unions that a parameter list is the first to name.
    pub first_named_in_parameters: Vec<Type<'a>>,
}

/// A function that is declared outside any class.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    /// Its name, where it is first declared.
    pub name: Token<'a>,
    /// The namespaces around it.
    pub scopes: Scopes<'a>,
    /// Its type.
    pub signature: &'a Signature<'a>,
    /// What names its symbol.
    pub linkage: Linkage<'a>,
    /// Who has to provide its code.
    pub provider: Provider<'a>,
    /// Whether a watched macro stands in a declaration of it.
    pub is_marked: bool,
    /// Whether it is declared never to return.
    pub is_noreturn: bool,
    /// Whether each declaration of it stands under `#ifdef __cplusplus`.
    pub is_hidden_from_c: bool,
    /// Whether a header of the C library declares it too.
    pub is_in_c_library: bool,
}

/// A variable that a library has to define.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    /// Its name, where it is first declared.
    pub name: Token<'a>,
    /// The namespaces around it.
    pub scopes: Scopes<'a>,
    /// Its type.
    pub ty: Type<'a>,
    /// What names its symbol.
    pub linkage: Linkage<'a>,
    /// Whether a watched macro stands in a declaration of it.
    pub is_marked: bool,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
    /// Whether a header of the C library declares it too.
    pub is_in_c_library: bool,
}

/// What decides the symbol of a function or variable, besides its name and type.
#[derive(Clone, Copy, Debug)]
pub struct Linkage<'a> {
    /// C for `extern "C"`, and for everything in C.
    pub language: Language,
    /// The symbol that an asm label or `#pragma redefine_extname` gives it.
    pub label: Option<&'a str>,
    /// What a `.symver` directive then binds that symbol to.
    pub version: Option<VersionedSymbol<'a>>,
}

/// `symbol@version`.
#[derive(Clone, Copy, Debug)]
pub struct VersionedSymbol<'a> {
    /// The part before the `@`.
    pub symbol: &'a str,
    /// The part after it.
    pub version: &'a str,
}

/// Who has to provide a function's code.
#[derive(Clone, Copy)]
pub enum Provider<'a> {
    /// A library.
    Library,
    /// A library, for the calls that are not inlined. This is C99's `inline`.
    LibraryAndInline,
    /// The same, by GNU's `extern inline`. The definition is this one, which may be repeated.
    LibraryAndGnuInline(&'a InlineDefinition<'a>),
    /// No library, since each caller gets a copy. This is C++'s `inline`.
    EachCaller,
    /// No library: the function is static, hidden, for a GPU, or defined for each includer.
    Nobody,
}

impl Provider<'_> {
    /// Whether a library has to define the function.
    pub fn is_library(self) -> bool {
        !matches!(self, Self::EachCaller | Self::Nobody)
    }
}

/// The definition of an inline function.
pub struct InlineDefinition<'a> {
    /// Its type, with the parameter names that the body uses.
    pub signature: &'a Signature<'a>,
    /// Its body, preprocessed, with its braces.
    pub body: &'a str,
}

/// A declaration that is not part of the model.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    /// Its name or, where that is not known, every word that might be.
    pub names: Vec<Token<'a>>,
    /// Whether a watched macro stands in it.
    pub is_marked: bool,
}

/// Something that is wrong at one token.
#[derive(Clone, Copy, Debug)]
pub struct Fault<'a> {
    /// The token.
    pub at: Token<'a>,
    /// What is wrong.
    pub reason: &'static str,
}

/// A declaration that could not be read.
#[derive(Clone, Debug)]
pub struct Unreadable<'a> {
    /// What it may declare.
    pub mention: Mention<'a>,
    /// Why it could not be read.
    pub fault: Fault<'a>,
    /// Whether it is a typedef, static or inline, and so has no symbol.
    pub is_local: bool,
}

impl<'a> Unit<'a> {
    /// Reads the headers to their end. An error is one that reading cannot go on from.
    ///
    /// With `is_extern_c`, C++ takes the headers as if they stood in an `extern "C"` block.
    pub fn read(
        input: Input<'_, 'a>,
        is_extern_c: bool,
        arena: &'a Arena,
    ) -> Result<Self, Diagnostic> {
        let unit = Self::parse(input, is_extern_c, SystemPrototypes::Skip, arena)?;
        if unit.names.needs_system_prototypes {
            return Self::parse(input, is_extern_c, SystemPrototypes::Parse, arena);
        }
        Ok(unit)
    }

    fn parse(
        input: Input<'_, 'a>,
        is_extern_c: bool,
        prototypes: SystemPrototypes,
        arena: &'a Arena,
    ) -> Result<Self, Diagnostic> {
        let language = input.compiler.language;
        let mut preprocessor = Preprocessor::new(input, arena)?;
        let mut names = Names::new(arena, language, &preprocessor);
        let linkage = if is_extern_c { Language::C } else { language };
        let mut declarations = parser::read(&mut preprocessor, &mut names, linkage, prototypes)?;
        let preprocessed = preprocessor.finish();
        Ok(Self {
            language,
            functions: arena.keep_slice(&std::mem::take(&mut declarations.functions)),
            declarations,
            macros: preprocessed.macros,
            files: preprocessed.files,
            diagnostics: preprocessed.diagnostics,
            names,
        })
    }

    /// The machine that it was read for.
    pub fn target(&self) -> &Target {
        &self.names.target
    }

    /// The function `name` in the global namespace, or the first of its overloads.
    pub fn function_named(&self, name: &'a str) -> Option<&Function<'a>> {
        self.functions.get(self.names.function_index(name)?)
    }

    /// The type that `text` would name after the headers. A tag needs no keyword, even in C.
    pub fn type_named(&mut self, text: &str) -> Option<Type<'a>> {
        let tokens = self.expand(text)?;
        self.names.type_named(&tokens)
    }

    /// The value that `text` would have after the headers, if it is an integer constant.
    pub fn constant(&mut self, text: &str) -> Option<Integer> {
        let tokens = self.expand(text)?;
        self.names.evaluate(&tokens)
    }

    /// The value of the macro `name`, if it is an integer constant.
    pub fn macro_value(&mut self, name: Token<'a>) -> Option<Integer> {
        let tokens = self.macros.expand(&[name]).ok()?;
        self.names.evaluate(&tokens)
    }

    /// `text` as tokens, with the macros expanded that are in force after the headers.
    pub fn expand(&mut self, text: &str) -> Option<Vec<Token<'a>>> {
        let source = self.names.arena.add_source(Source::new("<option>", text));
        let lexemes = Lexer::new(source.text().as_bytes());
        let tokens: Vec<_> = lexemes.map(|lexeme| Token::new(source, &lexeme)).collect();
        self.macros.expand(&tokens).ok()
    }
}
