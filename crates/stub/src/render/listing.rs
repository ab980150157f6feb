//! The API as a list, for people and scripts.

use serde_json::{Value, json};

use crate::Api;

/// One name a line.
pub fn names(api: &Api<'_>) -> String {
    api.functions.iter().flat_map(|function| [function.name.text, "\n"]).collect()
}

/// A JSON array with an object for each function.
pub fn json(api: &Api<'_>) -> String {
    let functions = api.functions.iter().map(|function| {
        let span = function.name.span();
        let parameters =
            function.parameters.iter().map(|parameter| function.parts(parameter).concat());
        json!({
            "name": function.name.text,
            "return_type": function.return_type(),
            "parameters": parameters.collect::<Vec<_>>(),
            "variadic": function.is_variadic,
            "returns_status": api.returns_status(function),
            "linkage": if function.has_c_linkage { "C" } else { "C++" },
            "file": span.source.path().to_string_lossy(),
            "line": span.line(),
        })
    });
    format!("{:#}\n", functions.collect::<Value>())
}
