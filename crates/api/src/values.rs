//! The values and types that options name.

use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Enum, Enumerator, Type};

use crate::Api;

/// A C expression that a stub returns or stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<'a> {
    pub text: &'a str,
    /// The same without any name from the headers, if it can be written so.
    pub without_headers: Option<&'a str>,
}

impl<'a> Api<'a> {
    /// The expression `text`, in which `parameters` are the names that keep their meaning anywhere.
    pub fn value(&mut self, text: &str, parameters: &[&str]) -> Value<'a> {
        let unit = &mut self.reading.main;
        let tokens = unit.expand(text).unwrap_or_default();
        let uses_parameter = tokens.iter().any(|token| parameters.contains(&token.text));
        let is_self_contained = !tokens.is_empty()
            && tokens.iter().all(|token| !token.is_word() || parameters.contains(&token.text));
        let without_headers = match unit.constant(text) {
            Some(constant) if !uses_parameter => Some(integer_literal(constant.value)),
            _ if is_self_contained => {
                Some(tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" "))
            }
            _ => None,
        };
        Value {
            text: self.arena.keep_text(text),
            without_headers: without_headers.map(|text| self.arena.keep_text(&text)),
        }
    }

    pub fn member_value(&self, found: &Enum<'a>, member: Enumerator<'a>) -> Value<'a> {
        let mut path = found.name.scopes.to_vec();
        if found.is_scoped {
            path.extend(found.name.tag);
        }
        path.push(member.name);
        let without_headers =
            member.value.map(|value| self.arena.keep_text(&integer_literal(value)));
        Value { text: self.arena.keep_text(&path.join("::")), without_headers }
    }

    /// The type that the user calls `name`. One that no header declares counts if a function has it.
    pub fn type_named(&mut self, name: &str) -> Option<Type<'a>> {
        if let Some(declared) = self.reading.main.type_named(name) {
            return Some(declared);
        }
        let results = self.functions.iter().map(|function| function.declaration.signature.result);
        results.map(Type::unqualified).find(|result| result.spelling(Language::Cxx) == name.trim())
    }

    /// The result type of each function, as a user would write it.
    pub fn result_type_names(&self) -> Vec<String> {
        let results = self.functions.iter().map(|function| function.declaration.signature.result);
        results.map(|result| result.unqualified().spelling(Language::Cxx)).collect()
    }
}

fn integer_literal(value: i128) -> String {
    if value > i64::MAX.into() {
        format!("{value}U")
    } else if value == i64::MIN.into() {
        format!("({} - 1)", value + 1)
    } else {
        value.to_string()
    }
}
