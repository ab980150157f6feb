//! The API as a list, for people and scripts.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Signature, Type};
use rocm_gen_parse::Shown;
use rocm_gen_parse::c::{Code, Token};
use serde::Serialize;

use crate::Definitions;
use crate::plan::behaviour::{Behaviour, Outcome, Reason};
use crate::plan::definitions::Definition;
use crate::plan::status::Authority;

/// One name a line, for the functions and the variables.
pub fn names(api: &Api<'_>) -> String {
    let functions = api.functions.iter().filter(|function| !function.is_c_twin());
    let mut names: Vec<&str> = functions.map(|function| function.name()).collect();
    names.extend(api.variables.iter().map(|variable| variable.declaration.name.text));
    names.sort_unstable();
    names.iter().flat_map(|name| [name, "\n"]).collect()
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    kind: &'static str,
    symbols: Vec<&'a str>,
    linkage: &'static str,
    #[serde(flatten)]
    details: Details<'a>,
    file: String,
    line: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Function {
        return_type: String,
        parameters: Vec<String>,
        variadic: bool,
        returns_status: bool,
        does: String,
        why: &'a str,
    },
    Variable {
        r#type: String,
    },
}

impl<'a> Entry<'a> {
    fn new(
        name: &Token<'a>,
        symbol: Option<&'a str>,
        linkage: Language,
        details: Details<'a>,
    ) -> Self {
        let span = name.span();
        Self {
            name: name.text,
            kind: if matches!(details, Details::Function { .. }) { "function" } else { "variable" },
            symbols: symbol.into_iter().collect(),
            linkage: if linkage == Language::C { "C" } else { "C++" },
            details,
            file: span.source.path().shown(),
            line: span.line(),
        }
    }
}

/// A JSON array with an object for each function and variable, and what a stub makes of it.
pub fn json(definitions: &Definitions<'_>) -> String {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for Definition { function, behaviour, returns_status } in &definitions.functions {
        if function.is_c_twin()
            && let Some(twin) = entries.last_mut()
        {
            twin.symbols.extend(function.symbol);
            continue;
        }
        let (declaration, language) = (&function.declaration, function.read_as);
        let signature = declaration.signature;
        let parameters = signature.parameters.iter();
        let details = Details::Function {
            return_type: signature.result.spelling(language),
            parameters: parameters
                .map(|parameter| {
                    parameter.ty.declaring(parameter.name.unwrap_or_default(), language)
                })
                .collect(),
            variadic: signature.is_variadic,
            returns_status: *returns_status,
            does: describe(behaviour, signature),
            why: explain(behaviour),
        };
        entries.push(Entry::new(
            &declaration.name,
            function.symbol,
            declaration.linkage.language,
            details,
        ));
    }
    for variable in definitions.variables.iter().map(|definition| &definition.variable) {
        let declaration = &variable.declaration;
        let details = Details::Variable { r#type: declaration.ty.spelling(variable.read_as) };
        entries.push(Entry::new(
            &declaration.name,
            variable.symbol,
            declaration.linkage.language,
            details,
        ));
    }
    entries.sort_by_key(|entry| entry.name);
    serde_json::to_string_pretty(&entries).expect("the entries hold only text and numbers") + "\n"
}

fn describe(behaviour: &Behaviour<'_>, signature: &Signature<'_>) -> String {
    if let Some(ty) = behaviour.undecided {
        return format!("needs --returns '{}=VALUE'", ty.unqualified().spelling(Language::Cxx));
    }
    let mut text = Code::default();
    for store in &behaviour.stores {
        match signature.parameters[store.parameter].name {
            Some(name) => write!(text, "stores {} through {name}; ", store.value.text),
            None => {
                write!(text, "stores {} through argument{}; ", store.value.text, store.parameter)
            }
        }
    }
    match behaviour.outcome {
        Outcome::Return(value) => write!(text, "returns {}", value.text),
        Outcome::Zero => text.push(describe_zero(signature.result)),
        Outcome::StructWith { member, value } => {
            write!(text, "returns a struct whose {member} is {}", value.text)
        }
        Outcome::EmptyString => text.push("returns an empty string"),
        Outcome::AllocatedString => text.push("returns an empty string that the caller may free"),
        Outcome::StatusName(_) => text.push("returns the name of the status"),
        Outcome::StoreStatusName { success, .. } => {
            write!(text, "stores the name of the status; returns {}", success.text)
        }
        Outcome::Inline => text.push("runs the header's definition"),
        Outcome::Abort => text.push("aborts"),
    }
    text.finish()
}

fn describe_zero(result: Type<'_>) -> &'static str {
    if result.is_void() {
        "returns nothing"
    } else if result.pointee().is_some() {
        "returns a null pointer"
    } else {
        "returns zero"
    }
}

fn explain(behaviour: &Behaviour<'_>) -> &'static str {
    match behaviour.reason {
        _ if behaviour.undecided.is_some() => "zero may mean success",
        Reason::NamedByOption => "--returns names the function",
        Reason::Status(Authority::Returns) => "--returns names its result type",
        Reason::Status(Authority::ReturnValue) => {
            "it returns the status type, and --return-value gives the value"
        }
        Reason::Status(Authority::Preset) => {
            "it returns the status type, and the preset gives the value"
        }
        Reason::Status(Authority::Inferred) => {
            "it returns a status enum, in which that member plainly fails"
        }
        Reason::Preset => "the preset says what the real library does without a GPU",
        Reason::NeverReturns => "it is declared never to return",
        Reason::DefinedInline => "the header defines it inline",
        Reason::NamesAStatus => "it has the shape of an error-string function",
        Reason::ResultType => "its result is no status",
    }
}

/// The first few of a library's undeclared exports, and a count of the rest.
pub fn undeclared_exports(symbols: &[&str]) -> String {
    const SHOWN: usize = 20;
    let (mangled, plain): (Vec<&str>, Vec<&str>) =
        symbols.iter().partition(|symbol| symbol.starts_with("_Z") || symbol.starts_with('?'));
    let mut text = Code::default();
    for symbol in plain.iter().chain(&mangled).take(SHOWN) {
        writeln!(text, "undeclared export: {symbol}");
    }
    if symbols.len() > SHOWN {
        let (rest, of_cxx) = (symbols.len() - SHOWN, mangled.len().min(symbols.len() - SHOWN));
        writeln!(
            text,
            "and {rest} more undeclared exports, of which {of_cxx} are C++; --exclude leaves out the known ones"
        );
    }
    text.finish()
}
