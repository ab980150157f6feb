//! Tells from the C++ reading whether C callers could ask for other symbols.
//!
//! Mostly they cannot, which spares reading the headers a second time.

use rocm_gen_cfront::{Language, Provider, SkippedBranch, Unit};
use rocm_gen_parse::c::{AllBranches, Kind, Piece, is_keyword};

use crate::select::Criteria;

pub fn may_differ<'a>(in_cxx: &Unit<'a>, criteria: &Criteria<'_>) -> bool {
    let declarations = &in_cxx.declarations;
    if in_cxx.diagnostics.check().is_err()
        || !declarations.unreadable.is_empty()
        || !declarations.invalid.is_empty()
    {
        return true;
    }
    let mut api_files = criteria.own.clone();
    for function in in_cxx.functions {
        if criteria.rejects(&function.name, function.is_marked).is_some() {
            continue;
        }
        api_files.insert(function.name.span().source);
        let is_linked_otherwise = match function.provider {
            Provider::EachCaller => true,
            Provider::Nobody => false,
            _ => function.linkage.language == Language::Cxx,
        };
        if is_linked_otherwise && !function.is_hidden_from_c {
            return true;
        }
    }
    for variable in &declarations.variables {
        if variable.linkage.language == Language::Cxx
            && criteria.rejects(&variable.name, variable.is_marked).is_none()
        {
            return true;
        }
    }
    // Whatever else C alone could see is in a branch that C++ has skipped.
    let mut skipped =
        in_cxx.files.skipped.iter().filter(|branch| api_files.contains(branch.source));
    in_cxx.files.vary_by_language && skipped.any(|branch| may_declare_more(branch, in_cxx))
}

/// Whether `branch` has anything but what the C++ reading has declared for a library anyway.
fn may_declare_more<'a>(branch: &SkippedBranch<'a>, in_cxx: &Unit<'a>) -> bool {
    let mut pieces = AllBranches::new(branch.text.as_bytes());
    let mut tokens: Vec<(&'a str, Kind)> = Vec::new();
    for piece in &mut pieces {
        match piece {
            // A macro that renames or declares a function in C alone is defined under such a test.
            Piece::Directive(directive) if branch.tests_language => {
                if matches!(directive.name, b"include" | b"define") {
                    return true;
                }
            }
            Piece::Directive(_) => {}
            Piece::Code(lexeme) => tokens.push((&branch.text[lexeme.range], lexeme.kind)),
        }
    }
    tokens.windows(3).any(|window| match *window {
        [("extern", _), _, _] => branch.tests_language,
        // A macro that takes a string is an attribute.
        [(name, Kind::Identifier), ("(", _), (_, first)]
            if first != Kind::String && !is_keyword(name) =>
        {
            in_cxx.function_named(name).is_none_or(|function| {
                function.linkage.language == Language::Cxx || !function.provider.is_library()
            })
        }
        _ => false,
    })
}
