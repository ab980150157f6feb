//! Finds error codes by number or by name, and spells what is found.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::Code;
use serde_json::{Value, json};

use crate::{Constant, Table};

/// The codes that `query` means: a number, a name in any letter case, or else part of a name.
pub fn find<'t>(table: &'t Table, query: &str) -> Result<Vec<&'t Constant>, Diagnostic> {
    let wanted = query.trim().to_uppercase();
    let with_name = |matches: &dyn Fn(&str) -> bool| -> Vec<_> {
        table.errors.iter().filter(|code| names(code).any(matches)).collect()
    };
    let found = match number(&wanted) {
        Some(value) => table.errors.iter().filter(|code| code.value == value).collect(),
        None => Some(with_name(&|name| name == wanted))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| with_name(&|name| name.contains(&wanted))),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    let error = Diagnostic::error(format!("no error code in these headers matches `{query}`"));
    Err(
        match number(&wanted)
            .and_then(|value| table.errors.iter().find(|code| code.value == -value))
        {
            Some(negated) => {
                error.help(format!("did you mean {}, {}?", negated.value, negated.name))
            }
            None => error.suggest(&wanted, table.errors.iter().flat_map(names)),
        },
    )
}

fn names(code: &Constant) -> impl Iterator<Item = &str> {
    std::iter::once(&code.name).chain(&code.aliases).map(String::as_str)
}

/// Logs often print a code unsigned, in 32 or 64 bits.
fn number(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = match digits.strip_prefix("0X") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    let magnitude = magnitude.ok()?;
    let signed =
        u32::try_from(magnitude).map_or(magnitude.cast_signed(), |bits| bits.cast_signed().into());
    Some(sign * i128::from(signed))
}

/// A few lines for each code.
pub fn text(codes: &[&Constant]) -> String {
    let mut text = Code::default();
    for code in codes {
        writeln!(text, "{} {} ({})", code.value, code.name, code.header);
        if !code.aliases.is_empty() {
            writeln!(text, "    also named {}", code.aliases.join(", "));
        }
        if let Some(description) = code.description() {
            writeln!(text, "    {description}");
        }
    }
    text.finish()
}

/// A JSON array with an object for each code.
pub fn json(codes: &[&Constant]) -> String {
    let objects = codes.iter().map(|code| {
        json!({
            "value": code.value,
            "name": code.name,
            "aliases": code.aliases,
            "header": code.header,
            "description": code.description(),
        })
    });
    format!("{:#}\n", objects.collect::<Value>())
}
