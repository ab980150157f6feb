//! The API as a list, for people and scripts.

use rocm_gen_api::{Api, Symbol};
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Parameter, Signature, Type};
use rocm_gen_parse::Shown;
use rocm_gen_parse::c::Code;
use serde::Serialize;

use crate::Definitions;
use crate::plan::behaviour::{Behaviour, Outcome, Reason};
use crate::plan::definitions::Definition;
use crate::plan::status::Origin;

/// One name a line, for the functions and the variables.
pub fn names(api: &Api<'_>) -> String {
    api.symbols.iter().flat_map(|symbol| [symbol.name, "\n"]).collect()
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
    fn new(symbol: &Symbol<'a>, details: Details<'a>) -> Self {
        Self {
            name: symbol.name,
            kind: if matches!(details, Details::Function { .. }) { "function" } else { "variable" },
            symbols: symbol.link_names().filter_map(|link_name| link_name.text).collect(),
            linkage: symbol.cxx_link_name.unwrap_or(&symbol.link_name).linkage.name(),
            details,
            file: symbol.place.source.path().shown(),
            line: symbol.place.line(),
        }
    }
}

/// A JSON array with an object for each function and variable, and what a stub makes of it.
pub fn json(api: &Api<'_>, definitions: &Definitions<'_>) -> String {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for definition in definitions.functions.iter().filter(|definition| definition.is_primary_name())
    {
        let Definition { symbol, behaviour, returns_status, .. } = definition;
        let Some(signature) = symbol.signature() else { continue };
        let declare = |parameter: &Parameter<'_>| {
            parameter.ty.declaring(parameter.name.unwrap_or_default(), api.language)
        };
        let details = Details::Function {
            return_type: signature.result.spelling(api.language),
            parameters: signature.parameters.iter().map(declare).collect(),
            variadic: signature.is_variadic,
            returns_status: *returns_status,
            does: describe(behaviour, signature),
            why: explain(behaviour),
        };
        entries.push(Entry::new(symbol, details));
    }
    for symbol in api.symbols.iter().filter(|symbol| symbol.signature().is_none()) {
        entries.push(Entry::new(
            symbol,
            Details::Variable { r#type: symbol.ty.spelling(api.language) },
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
    if behaviour.sets_errno {
        text.push("sets errno; ");
    }
    match behaviour.outcome {
        Outcome::Return(value) => write!(text, "returns {}", value.text),
        Outcome::Zero => text.push(describe_zero(signature.result)),
        Outcome::StructWith { member, value } => {
            write!(text, "returns a struct whose {member} is {}", value.text)
        }
        Outcome::EmptyString => text.push("returns an empty string"),
        Outcome::Run(_) => text.push("does the real library's work"),
        Outcome::StatusName(_) => text.push("returns the name of the status"),
        Outcome::StoreStatusName { success, failure, .. } => {
            write!(
                text,
                "stores the name of the status; returns {}, or {} if it has none",
                success.text, failure.text
            )
        }
        Outcome::Inline(_) => text.push("runs the header's definition"),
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
        Reason::Status(Origin::Returns) => "--returns names its result type",
        Reason::Status(Origin::ReturnValue) => {
            "it returns the status type, and --return-value gives the value"
        }
        Reason::Status(Origin::Preset) => {
            "it returns the status type, and the preset gives the value"
        }
        Reason::Status(Origin::Inferred) => {
            "it returns a status enum, in which that member plainly fails"
        }
        Reason::Status(Origin::Negative) => "the API fails by negative integers",
        Reason::AsksAQuestion => "its name asks a question, and the answer is no",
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
