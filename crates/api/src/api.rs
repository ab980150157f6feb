//! The checked model: the symbols that a library's callers ask for.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::{Arena, Fault, Function, Language, Target, Variable};
use rocm_gen_parse::words::first_few;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ownership::FileSet;
use crate::reading::Reading;
use crate::report::{
    LeftOut, {self},
};
use crate::request::check_include;
use crate::select::{Criteria, Selection};
use crate::{Settings, headers, mangle};

/// A C API, as its headers declare it under one configuration.
pub struct Api<'a> {
    pub settings: Settings,
    pub arena: &'a Arena,
    pub reading: Reading<'a>,
    /// One for each symbol, sorted by name. Overloads keep the header's order.
    pub functions: Vec<ApiFunction<'a>>,
    /// Sorted by name.
    pub variables: Vec<ApiVariable<'a>>,
    /// The library's headers: those that are named, and those that have a part of the API.
    pub files: FileSet,
    /// The start of the names that generated code adds.
    pub name: String,
    /// The operand of each `#include` of the headers, with its quotes or brackets.
    pub includes: Vec<String>,
}

/// A function's symbol.
#[derive(Clone, Copy)]
pub struct ApiFunction<'a> {
    pub declaration: &'a Function<'a>,
    /// `None` for a C++ function with a type that cannot be mangled here.
    pub symbol: Option<&'a str>,
    /// The language of the reading that has it.
    pub read_as: Language,
    /// Whether the other language's callers ask for the same function by another symbol.
    pub has_twin: bool,
    /// Whether it is only another name for the symbol of an earlier one.
    pub is_alias: bool,
}

/// A variable's symbol.
#[derive(Clone, Copy)]
pub struct ApiVariable<'a> {
    pub declaration: Variable<'a>,
    pub symbol: Option<&'a str>,
    pub read_as: Language,
}

impl<'a> ApiFunction<'a> {
    pub fn name(&self) -> &'a str {
        self.declaration.name.text
    }

    /// The symbol that a source defines, which a `.symver` directive may then rename.
    pub fn defined_symbol(&self) -> Option<&'a str> {
        match self.declaration.linkage.version {
            Some(_) => Some(self.declaration.linkage.label.unwrap_or(self.name())),
            None => self.symbol,
        }
    }

    pub fn has_c_linkage(&self) -> bool {
        self.declaration.linkage.language == Language::C
    }

    /// Whether it is the C one of two symbols for one function.
    pub fn is_c_twin(&self) -> bool {
        self.has_twin && self.read_as == Language::C
    }
}

impl<'a> Api<'a> {
    /// Reads the headers, and selects the API. `arena` keeps what is read.
    pub fn read(
        settings: Settings,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut api = Self::read_headers(settings, arena, diagnostics)?;
        api.select(diagnostics);
        diagnostics.check()?;
        Ok(api)
    }

    /// Reads the headers for their types; they need not declare any function.
    pub fn read_types(
        settings: Settings,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut api = Self::read_headers(settings, arena, diagnostics)?;
        // The functions serve only to tell the status type, so nothing about them is reported.
        api.select(&mut Diagnostics::default());
        Ok(api)
    }

    fn read_headers(
        mut settings: Settings,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut reading =
            Reading::new(&mut settings, arena).map_err(|error| diagnostics.fail(error))?;
        report::missing_includes(&reading.main, &settings, diagnostics);
        diagnostics.append(std::mem::take(&mut reading.main.diagnostics));
        diagnostics.check()?;

        let files = &reading.main.files;
        let mut entered = files.entered.clone();
        entered.retain(|header| reading.extra.is_none_or(|extra| !std::ptr::eq(*header, extra)));
        let includes = headers::include_names(&settings, &entered, &files.search_path);
        for include in &includes {
            check_include(include).map_err(|error| diagnostics.fail(error))?;
        }
        let name = settings.name();
        let (functions, variables, files) = (Vec::new(), Vec::new(), FileSet::default());
        Ok(Self { settings, arena, reading, functions, variables, files, name, includes })
    }

    fn select(&mut self, diagnostics: &mut Diagnostics) {
        let named: Vec<_> =
            self.reading.headers.iter().copied().chain(self.reading.extra).collect();
        let units: Vec<_> = self.reading.units().collect();
        let criteria = Criteria::new(&self.settings, &named, &units);
        let mut main = criteria.select(&self.reading.main);
        let mut other = self.reading.c_view.as_ref().map(|in_c| criteria.select(in_c));
        // A library whose header is valid C and never says `extern "C"` is written in C.
        if main.lacks_extern_c()
            && let Some(in_c) = other.take_if(|in_c| !in_c.functions.is_empty())
        {
            let mut in_cxx = std::mem::replace(&mut main, in_c);
            let places: FxHashMap<_, _> = main
                .functions
                .iter()
                .map(|function| (function.name.text, function.name.span()))
                .collect();
            in_cxx.functions.retain(|function| {
                !places
                    .get(function.name.text)
                    .is_some_and(|place| place.is_same_place(function.name.span()))
            });
            other = Some(in_cxx);
            self.reading.prefer_c();
        }

        let main_language = self.reading.main.language;
        let other_language = if main_language == Language::C { Language::Cxx } else { Language::C };
        let mut symbols = Symbols {
            target: self.reading.main.target(),
            arena: self.arena,
            functions: Vec::new(),
            variables: Vec::new(),
        };
        symbols.add(&main, main_language);
        if let Some(other) = &other {
            symbols.add(other, other_language);
        }
        (self.functions, self.variables) = symbols.into_sorted();

        self.files.add_named(&named, &self.reading.main);
        let function_names = self.functions.iter().map(|function| &function.declaration.name);
        for name in
            function_names.chain(self.variables.iter().map(|variable| &variable.declaration.name))
        {
            self.files.insert(name.span().source);
        }
        let left_out = LeftOut { criteria: &criteria, api_files: &self.files };
        left_out.rejected(main.rejected, diagnostics);
        left_out.cxx_only(&self.reading.main, diagnostics);
        if !self.settings.demands_c() {
            left_out.unknown_types(&self.reading.main, diagnostics);
        }
        left_out.unreadable(&self.reading.main, diagnostics);
        if self.functions.is_empty() && self.variables.is_empty() && diagnostics.check().is_ok() {
            diagnostics.push(report::nothing_found(&criteria, self.main_header()));
        }
        self.check_language(diagnostics);
    }

    fn check_language(&self, diagnostics: &mut Diagnostics) {
        let main = &self.reading.main;
        if self.settings.demands_c() {
            let mut fault = main.declarations.invalid.first().copied();
            if fault.is_none()
                && main.files.is_complete()
                && let Some(&at) = main.declarations.unknown_types.first()
            {
                fault = Some(Fault { at, reason: "this type is not declared" });
            }
            if let Some(fault) = fault {
                let error =
                    fault.at.span().error(format!("the header is not valid C: {}", fault.reason));
                diagnostics.push(
                    error.help("write C++ instead: name the output .cpp, and pass no C standard"),
                );
            }
        } else if let Some(first) = self.functions.first()
            && !self.functions.iter().any(ApiFunction::has_c_linkage)
        {
            let message =
                "the header is C++ and no function is `extern \"C\"`, so all get C++ symbol names";
            let warning = first.declaration.name.span().warning(message);
            diagnostics.push(warning.help("if the library is written in C, pass --extern-c"));
        }
    }

    /// Fails if a function's symbol is not known, since an export list would then lack it.
    pub fn check_symbols(&self) -> Result<(), Diagnostic> {
        let unknown: Vec<_> =
            self.functions.iter().filter(|function| function.symbol.is_none()).collect();
        let Some(first) = unknown.first() else { return Ok(()) };
        let names: Vec<&str> = unknown.iter().map(|function| function.name()).collect();
        let error = first.declaration.name.span().error(format!(
            "the C++ symbol of {} depends on a type that is not known here",
            first_few(&names)
        ));
        Err(error.help("export it by an attribute instead, and say so with --exclude"))
    }

    /// How many functions it has, each overload counted.
    pub fn function_count(&self) -> usize {
        self.functions.iter().filter(|function| !function.is_c_twin()).count()
    }

    /// The headers and every file that they include.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let included = self.reading.units().flat_map(|unit| unit.files.present.iter().copied());
        self.reading.headers.iter().map(|header| header.path()).chain(included)
    }

    /// The paths at which a new file would be included.
    pub fn absent_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.reading.units().flat_map(|unit| &unit.files.absent)
    }

    pub fn target(&self) -> &Target {
        self.reading.main.target()
    }

    pub fn main_header(&self) -> &'a Path {
        self.reading.headers[0].path()
    }

    /// Whether `name` is a macro after the headers, in either language.
    pub fn is_macro(&self, name: &str) -> bool {
        self.reading.units().any(|unit| unit.macros.is_defined(name))
    }

    /// Whether an include was not found, so that any name may yet be declared.
    pub fn has_missing_includes(&self) -> bool {
        self.reading.main.files.missing().next().is_some()
    }

    /// An error about the API as a whole.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(self.main_header())
    }
}

/// Gathers the symbols of one or two readings, each once.
struct Symbols<'a, 't> {
    target: &'t Target,
    arena: &'a Arena,
    functions: Vec<ApiFunction<'a>>,
    variables: Vec<ApiVariable<'a>>,
}

impl<'a> Symbols<'a, '_> {
    fn add(&mut self, selection: &Selection<'a>, read_as: Language) {
        for &declaration in &selection.functions {
            let symbol = mangle::function_symbol(declaration, self.target, self.arena);
            self.functions.push(ApiFunction {
                declaration,
                symbol,
                read_as,
                has_twin: false,
                is_alias: false,
            });
        }
        for &declaration in &selection.variables {
            let symbol = mangle::variable_symbol(&declaration, self.target, self.arena);
            self.variables.push(ApiVariable { declaration, symbol, read_as });
        }
    }

    fn into_sorted(mut self) -> (Vec<ApiFunction<'a>>, Vec<ApiVariable<'a>>) {
        self.variables.sort_by_key(|variable| variable.declaration.name.text);
        self.variables.dedup_by_key(|variable| variable.declaration.name.text);

        self.functions.sort_by_cached_key(ApiFunction::name);
        let mut functions: Vec<ApiFunction<'a>> = Vec::with_capacity(self.functions.len());
        for namesakes in self.functions.chunk_by(|left, right| left.name() == right.name()) {
            let first = functions.len();
            for function in namesakes {
                add_unless_repeated(&mut functions, first, *function);
            }
        }
        // An asm label can give two names one symbol, which may be defined only once.
        if functions.iter().any(|function| function.declaration.linkage.label.is_some()) {
            let mut symbols = FxHashSet::default();
            for function in &mut functions {
                function.is_alias =
                    function.defined_symbol().is_some_and(|symbol| !symbols.insert(symbol));
            }
        }
        (functions, self.variables)
    }
}

/// Adds `function`, unless one of its namesakes, which start at `first`, has its symbol.
fn add_unless_repeated<'a>(
    functions: &mut Vec<ApiFunction<'a>>,
    first: usize,
    mut function: ApiFunction<'a>,
) {
    // Two C++ functions that are read as one language are overloads.
    if function.has_c_linkage() {
        let namesakes = &mut functions[first..];
        if namesakes.iter().any(|other| other.symbol == function.symbol) {
            return;
        }
        let place = function.declaration.name.span();
        for other in namesakes {
            if other.read_as != function.read_as
                && other.declaration.name.span().is_same_place(place)
            {
                other.has_twin = true;
                function.has_twin = true;
            }
        }
    }
    functions.push(function);
}
