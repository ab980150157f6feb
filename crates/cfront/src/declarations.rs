//! The functions and variables that headers declare, and what could not be read of them.

use rocm_gen_parse::c::Token;

use super::Language;
use super::types::{Scopes, Signature, Type};

/// What the headers outside the system's declare, in order.
#[derive(Default)]
pub struct Declarations<'a> {
    /// Each function and variable outside any class, once however often it is declared.
    pub objects: Vec<&'a Declaration<'a>>,
    /// Each typedef, and each struct, union and enum that has a name or a body.
    pub types: Vec<Type<'a>>,
    /// Each constant variable that has its value in a header.
    pub constants: Vec<ConstantVariable<'a>>,
    /// The declarations that could not be read.
    pub unreadable: Vec<Unreadable<'a>>,
    /// The classes, templates and operators for which a library would have C++ symbols.
    pub cxx_only: Vec<Mention<'a>>,
    /// Where a compiler would stop, though reading went on: mostly syntax of the other language.
    pub invalid: Vec<Fault<'a>>,
    /// Each use of a name that stands for a type and is not declared.
    pub unknown_types: Vec<Token<'a>>,
    /// Each use of a word that was passed over, since it can only be an undefined macro.
    pub unknown_macros: Vec<Token<'a>>,
    /// The structs and unions that a parameter list is the first to name.
    pub first_named_in_parameters: Vec<Type<'a>>,
}

/// A function or a variable.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    /// Its name, where it is first declared.
    pub name: Token<'a>,
    /// The namespaces around it.
    pub scopes: Scopes<'a>,
    /// Its type.
    pub ty: Type<'a>,
    /// What names its symbol.
    pub linkage: Linkage<'a>,
    /// Who has to define it.
    pub provider: Provider<'a>,
    /// Whether a watched macro stands in a declaration of it.
    pub is_marked: bool,
    /// Whether an attribute, a pragma or an undefined export macro has a library export it.
    pub says_exported: bool,
    /// Whether it is a function that is declared never to return.
    pub is_noreturn: bool,
    /// Whether it is a variable of which each thread has its own.
    pub is_thread_local: bool,
    /// Whether it is `__global__`.
    pub is_kernel: bool,
    /// Whether it is `__device__`, which a definition would have to repeat.
    pub is_for_device: bool,
    /// Whether a header of the C library declares it too.
    pub is_in_c_library: bool,
}

/// A `static const` or a `constexpr`, which is compiled into each caller.
#[derive(Clone, Copy)]
pub struct ConstantVariable<'a> {
    /// Its name.
    pub name: Token<'a>,
    /// The namespaces around it.
    pub scopes: Scopes<'a>,
    /// Its value.
    pub value: Value<'a>,
}

/// What a constant stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// An integer, or a pointer that is cast from one.
    Integer(i128),
    /// A string, with its quotes.
    Text(&'a str),
    /// Anything else, such as a float or an initialiser, with a space between any two tokens.
    Expression(&'a str),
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

/// Who has to define a function or variable.
#[derive(Clone, Copy)]
pub enum Provider<'a> {
    /// A library.
    Library,
    /// A library, for the calls that are not inlined. This is C99's `inline`.
    LibraryAndInline(&'a InlineDefinition<'a>),
    /// The same, by GNU's `extern inline`. Unlike that, it may be defined again.
    LibraryAndGnuInline(&'a InlineDefinition<'a>),
    /// No library, since each caller gets a copy. This is C++'s `inline`.
    EachCaller,
    /// No library: it is static, hidden, for a GPU, or defined for each includer.
    Nobody,
}

impl Provider<'_> {
    /// Whether a library has to define it.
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
    /// Its first token.
    pub start: Token<'a>,
    /// Why it could not be read.
    pub fault: Fault<'a>,
    /// Whether it is a typedef, static or inline, and so has no symbol.
    pub is_local: bool,
    /// Whether it is a typedef, or else no function.
    pub may_be_type: bool,
    /// Its tokens, with a space between any two.
    pub text: &'a str,
}
