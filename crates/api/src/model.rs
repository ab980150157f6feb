//! The finished model: the symbols that a library's callers ask for, and its own types and constants.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::types::{Enum, Scopes, Signature, Type};
use rocm_gen_cfront::{Declaration, Language, Provider, Target, Unreadable, Value};
use rocm_gen_parse::words::first_few;
use rocm_gen_parse::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Exclusions, Preset};

/// A C API, as its headers declare it under one configuration.
pub struct Api<'a> {
    /// The start of the names that generated code adds.
    pub name: String,
    /// What is known of it beyond its headers.
    pub preset: Option<&'static Preset>,
    /// The machine that it was read for.
    pub target: Target,
    /// The language whose types it has: C, unless the headers are not valid C.
    pub language: Language,
    /// Its functions and variables, sorted by name. Overloads keep the header's order.
    pub symbols: Vec<Symbol<'a>>,
    /// The typedefs, structs, unions and enums of its own headers, in order.
    pub types: Vec<Type<'a>>,
    /// The declarations there that may be types too, and could not be read.
    pub unreadable_types: Vec<Unreadable<'a>>,
    /// The constants of its own headers, sorted by name.
    pub constants: Vec<Constant<'a>>,
    /// How a source includes it.
    pub headers: Headers<'a>,
    /// What the options and the preset name in it.
    pub given: Given<'a>,
    /// The names that are left out on purpose.
    pub exclusions: Exclusions,
}

/// A function or a variable that the library has to define.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    /// What a program calls it.
    pub name: &'a str,
    /// Where it is first declared.
    pub place: Span<'a>,
    /// The namespaces around it.
    pub scopes: Scopes<'a>,
    /// Its type.
    pub ty: Type<'a>,
    /// What a linker calls it.
    pub link_name: LinkName<'a>,
    /// The mangled name that C++ callers ask for instead, where only C gives it C linkage.
    pub cxx_link_name: Option<&'a LinkName<'a>>,
    /// Whether the header has an inline definition too.
    pub provider: Provider<'a>,
    /// Whether the header has it exported even from a library that hides all else.
    pub says_exported: bool,
    /// Whether it is a function that is declared never to return.
    pub is_noreturn: bool,
    /// Whether it is a variable of which each thread has its own.
    pub is_thread_local: bool,
    /// Whether it is only another name for an earlier symbol, as an asm label can make it.
    pub is_alias: bool,
    /// Whether a real library may lack it, as only the preset counts it in.
    pub is_optional: bool,
    /// What a source in each language sees of it, once that has included the headers.
    pub declared: ByLanguage<Option<Declared<'a>>>,
}

/// A symbol in the words of one language.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    /// Its declaration there.
    pub declaration: &'a Declaration<'a>,
    /// The link name that a definition of that would get.
    pub defined_as: Option<&'a str>,
}

/// The name of a symbol in an object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkName<'a> {
    /// `None` for a C++ function with a type that cannot be mangled here.
    pub text: Option<&'a str>,
    /// The version that a `.symver` directive of the header asks for.
    pub version: Option<&'a str>,
    /// What a source defines. It is `text`, unless that directive renames it.
    pub defined_as: Option<&'a str>,
    /// C++ if the name is mangled by its type.
    pub linkage: Language,
}

/// One value for C, and one for C++.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByLanguage<T> {
    /// For C.
    pub c: T,
    /// For C++.
    pub cxx: T,
}

/// A macro that stands for a value, or a variable that has its value in the header.
#[derive(Clone, Copy, Debug)]
pub struct Constant<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its value.
    pub value: Value<'a>,
    /// Whether it only serves the header itself, as an include guard or a name for `__LINE__` does.
    pub is_incidental: bool,
}

/// The headers of an API, as a generated source and a build need to know them.
pub struct Headers<'a> {
    /// The first of them, which a message about the whole API names.
    pub main: &'a Path,
    /// The operand of each `#include` of them, with its quotes or brackets.
    pub includes: Vec<String>,
    /// The directives that have to come before those, or why that language cannot include them.
    pub preludes: ByLanguage<Result<String, Diagnostic>>,
    /// Whether C++ wraps them in `extern "C"`.
    pub is_wrapped: bool,
    /// What the preset declares after them.
    pub extra: Option<&'a str>,
    /// Each name that is a macro after them, in either language.
    pub macros: FxHashSet<&'a str>,
    /// The includes that were not found, so that any name may yet be declared.
    pub missing: Vec<String>,
    /// Whether they ask which processor they are compiled for.
    pub tests_processor: bool,
    /// The library's own headers that others include, but for those with only its version or export macro.
    pub own_included: Vec<&'a Path>,
    /// Every file that was read.
    pub files: Vec<&'a Path>,
    /// The paths at which a new file would be included.
    pub absent_files: Vec<PathBuf>,
}

/// The types and values that the options and the preset name, as the headers resolve them.
#[derive(Default)]
pub struct Given<'a> {
    /// `--status-type`, else the preset's.
    pub status_type: Option<Type<'a>>,
    /// `--return-value`.
    pub return_value: Option<Expression<'a>>,
    /// The same from the preset.
    pub preset_return_value: Option<Expression<'a>>,
    /// What `--returns` gives each function that it names.
    pub function_results: FxHashMap<&'a str, Expression<'a>>,
    /// What it gives each type that it names, in order.
    pub type_results: Vec<TypeResult<'a>>,
    /// What the preset says of each function that it names.
    pub preset_answers: FxHashMap<&'a str, PresetAnswer<'a>>,
    /// `--enum`.
    pub enums: Vec<NamedEnum<'a>>,
}

/// What one function of the real library does on a machine with no GPU.
pub struct PresetAnswer<'a> {
    /// Its result, unless that is the usual failure.
    pub returns: Option<Expression<'a>>,
    /// What it stores through each of these parameters, which are counted from 0.
    pub stores: Vec<(usize, Expression<'a>)>,
    /// Statements that do its real work, with `<stdlib.h>` and `<string.h>`.
    pub body: Option<&'a str>,
}

/// A C expression that a stub may return or store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expression<'a> {
    /// As it was given.
    pub text: &'a str,
    /// The same without any name from the headers, if it can be written so.
    pub literal: Option<&'a str>,
}

/// The result for each function that returns one type.
#[derive(Clone, Copy)]
pub struct TypeResult<'a> {
    /// The type.
    pub ty: Type<'a>,
    /// The result.
    pub value: Expression<'a>,
}

/// An enum, by the name that an option gives it.
#[derive(Clone)]
pub struct NamedEnum<'a> {
    /// That name, without the keyword.
    pub name: String,
    /// The type that it names, which may be a typedef.
    pub ty: Type<'a>,
    /// The enum behind that.
    pub definition: &'a Enum<'a>,
}

impl<T> ByLanguage<T> {
    /// The value for `language`.
    pub fn get(&self, language: Language) -> &T {
        if language == Language::C { &self.c } else { &self.cxx }
    }

    pub(crate) fn get_mut(&mut self, language: Language) -> &mut T {
        if language == Language::C { &mut self.c } else { &mut self.cxx }
    }
}

impl<'a> Symbol<'a> {
    /// Its type, if it is a function.
    pub fn signature(&self) -> Option<&'a Signature<'a>> {
        self.ty.as_function()
    }

    /// Its one or two link names. A library that is written in one language has only one of two.
    pub fn link_names(&self) -> impl Iterator<Item = &LinkName<'a>> {
        self.cxx_link_name.into_iter().chain([&self.link_name])
    }
}

impl<'a> Api<'a> {
    /// Its functions, each with its type.
    pub fn functions(&self) -> impl Iterator<Item = (&Symbol<'a>, &'a Signature<'a>)> {
        self.symbols.iter().filter_map(|symbol| Some((symbol, symbol.signature()?)))
    }

    /// An error about the API as a whole.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(self.headers.main)
    }

    /// Fails if a link name is not known, since an export list would then lack it.
    pub fn check_link_names(&self) -> Result<(), Diagnostic> {
        let is_unknown = |symbol: &&Symbol<'_>| symbol.link_names().any(|name| name.text.is_none());
        let unknown: Vec<_> = self.symbols.iter().filter(is_unknown).collect();
        let Some(first) = unknown.first() else { return Ok(()) };
        let names: Vec<&str> = unknown.iter().map(|symbol| symbol.name).collect();
        let error = first.place.error(format!(
            "the C++ symbol of {} depends on a type that is not known here",
            first_few(&names)
        ));
        Err(error.help("export it by an attribute instead, and say so with --exclude"))
    }
}

/// `value` as C spells it.
pub fn integer_literal(value: i128) -> String {
    if value > i64::MAX.into() {
        format!("{value}U")
    } else if value == i64::MIN.into() {
        format!("({} - 1)", value + 1)
    } else {
        value.to_string()
    }
}
