//! Finds error codes by number or by name, and spells what is found.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::Code;
use serde_json::{Value, json};

use crate::{Constant, Table};

/// The codes that `query` means: a number, a name in any letter case, or else words of a name.
pub fn find<'t>(table: &'t Table, query: &str) -> Result<Vec<&'t Constant>, Diagnostic> {
    let wanted = query.trim().to_uppercase();
    let error = Diagnostic::error(format!("no error code in these headers matches `{query}`"));
    let with_value = |value: i128| table.errors.iter().find(|code| code.value == value);
    if let Some(value) = number(&wanted) {
        return match (with_value(value), with_value(-value)) {
            (Some(code), _) => Ok(vec![code]),
            (None, Some(negated)) => {
                Err(error.help(format!("did you mean {}, {}?", negated.value, negated.name)))
            }
            (None, None) => Err(error),
        };
    }
    let words: Vec<&str> = wanted.split([' ', '\t', '-']).filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    let is_whole_name = |name: &str| {
        name == joined || (words.len() > 1 && name.strip_prefix("CL_") == Some(&joined))
    };
    let mut found = with_name(table, is_whole_name);
    if found.is_empty() {
        found = with_name(table, |name| words.iter().all(|word| name.contains(word)));
    }
    if found.is_empty() {
        return Err(error.suggest(&joined, table.errors.iter().flat_map(names)));
    }
    Ok(found)
}

fn with_name(table: &Table, is_wanted: impl Fn(&str) -> bool) -> Vec<&Constant> {
    table.errors.iter().filter(|code| names(code).any(&is_wanted)).collect()
}

fn names(code: &Constant) -> impl Iterator<Item = &str> {
    std::iter::once(&code.name).chain(&code.aliases).map(String::as_str)
}

/// Logs often print a code unsigned, in 32 or 64 bits, and in hexadecimal with or without `0x`.
fn number(text: &str) -> Option<i128> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let bits = if let Some(hexadecimal) = digits.strip_prefix("0X") {
        u64::from_str_radix(hexadecimal, 16).ok()?
    } else if let Ok(decimal) = digits.parse() {
        decimal
    } else if digits.starts_with("FFFF") || digits.contains(|char: char| char.is_ascii_digit()) {
        u64::from_str_radix(digits, 16).ok()?
    } else {
        return None;
    };
    let value: i128 = match u32::try_from(bits) {
        Ok(bits) => bits.cast_signed().into(),
        Err(_) => bits.cast_signed().into(),
    };
    Some(if text.starts_with('-') { -value } else { value })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_logs_print_it() {
        for text in ["-30", "-0X1E", "FFFFFFE2", "0XFFFFFFE2", "4294967266", "FFFFFFFFFFFFFFE2"] {
            assert_eq!(number(text), Some(-30), "{text}");
        }
        assert_eq!(number("40D4"), Some(0x40D4));
        assert_eq!(number("BAD"), None);
    }
}
