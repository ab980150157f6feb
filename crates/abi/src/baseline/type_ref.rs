//! A use of a type, as a baseline spells it.
//!
//! Unlike in C, every part follows what it is made of: `void(int)*` points to a function.

use std::fmt;

use rocm_gen_parse::limits::DECLARATION_DEPTH;
use serde::{Deserialize, Deserializer};

use super::parsed_text;

/// The characters that build types, and so stand in no name.
const PUNCTUATION: [char; 8] = ['*', '[', ']', '(', ')', ',', '{', '}'];

/// A type without its qualifiers, which no call depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TypeRef {
    /// An entry of the baseline's `types`.
    Named(String),
    Pointer(Box<TypeRef>),
    Array {
        element: Box<TypeRef>,
        length: Option<u64>,
    },
    Function(Box<FunctionType>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FunctionType {
    pub result: TypeRef,
    pub parameters: Vec<TypeRef>,
    pub is_variadic: bool,
    /// Its calling convention, unless that is the target's usual one.
    pub convention: Option<String>,
}

impl FunctionType {
    /// Its parameters, in their brackets.
    pub fn parameter_list(&self) -> String {
        let mut parameters: Vec<String> = self.parameters.iter().map(TypeRef::to_string).collect();
        if self.is_variadic {
            parameters.push("...".to_owned());
        }
        format!("({})", parameters.join(", "))
    }
}

/// `text` as a name, which it may not be if it spells a template or an expression.
pub(crate) fn plain_name(text: &str) -> String {
    text.replace(PUNCTUATION, "_").trim().to_owned()
}

impl fmt::Display for TypeRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => formatter.write_str(name),
            Self::Pointer(target) => write!(formatter, "{target}*"),
            Self::Array { .. } => {
                // The lengths of an array of arrays keep C's order, outermost first.
                let (mut inner, mut brackets) = (self, String::new());
                while let Self::Array { element, length } = inner {
                    match length {
                        Some(length) => brackets += &format!("[{length}]"),
                        None => brackets += "[]",
                    }
                    inner = element;
                }
                write!(formatter, "{inner}{brackets}")
            }
            Self::Function(function) => {
                write!(formatter, "{}{}", function.result, function.parameter_list())?;
                match &function.convention {
                    Some(convention) => write!(formatter, "{{{convention}}}"),
                    None => Ok(()),
                }
            }
        }
    }
}

impl<'de> Deserialize<'de> for TypeRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed_text::deserialize(deserializer)
    }
}

impl std::str::FromStr for TypeRef {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut reader = Reader { rest: text };
        match reader.type_ref(0) {
            Some(ty) if reader.rest.is_empty() => Ok(ty),
            _ => Err(format!("`{text:.80}` is not a type")),
        }
    }
}

struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn take(&mut self, start: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(start) else { return false };
        self.rest = rest;
        true
    }

    /// The text up to the next punctuation.
    fn word(&mut self) -> &'t str {
        let end = self.rest.find(PUNCTUATION).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word.trim()
    }

    fn type_ref(&mut self, mut depth: usize) -> Option<TypeRef> {
        let name = self.word();
        if name.is_empty() {
            return None;
        }
        let mut ty = TypeRef::Named(name.to_owned());
        while depth <= DECLARATION_DEPTH.value {
            depth += 1;
            if self.take("*") {
                ty = TypeRef::Pointer(Box::new(ty));
            } else if self.take("(") {
                ty = TypeRef::Function(Box::new(self.function(ty, depth)?));
            } else if self.rest.starts_with('[') {
                for length in self.lengths()?.into_iter().rev() {
                    ty = TypeRef::Array { element: Box::new(ty), length };
                    depth += 1;
                }
            } else {
                return Some(ty);
            }
        }
        None
    }

    fn lengths(&mut self) -> Option<Vec<Option<u64>>> {
        let mut lengths = Vec::new();
        while self.take("[") {
            lengths.push(match self.word() {
                "" => None,
                digits => Some(digits.parse().ok()?),
            });
            if !self.take("]") || lengths.len() > DECLARATION_DEPTH.value {
                return None;
            }
        }
        Some(lengths)
    }

    /// Reads what follows the `(`.
    fn function(&mut self, result: TypeRef, depth: usize) -> Option<FunctionType> {
        let mut function =
            FunctionType { result, parameters: Vec::new(), is_variadic: false, convention: None };
        while !self.take(")") {
            if function.is_variadic || (!function.parameters.is_empty() && !self.take(",")) {
                return None;
            }
            if self.take("...") {
                function.is_variadic = true;
            } else {
                function.parameters.push(self.type_ref(depth)?);
            }
        }
        if self.take("{") {
            function.convention = Some(self.word().to_owned());
            if !self.take("}") {
                return None;
            }
        }
        Some(function)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<TypeRef, String> {
        text.parse()
    }

    #[test]
    fn a_type_reads_back_as_it_is_written() {
        for text in ["unsigned int", "a**[2][]", "void()", "int(...)", "a(b(c)*, d, ...){ms_abi}*"]
        {
            assert_eq!(parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn the_first_length_is_the_outermost() {
        assert!(matches!(parse("int[2][3]"), Ok(TypeRef::Array { length: Some(2), .. })));
    }

    #[test]
    fn a_malformed_or_endless_type_is_refused() {
        let deep = format!("a{}", "*".repeat(100_000));
        for text in ["", "*", "a(b", "a(b,)", "a[x]", "a[1", "a(..., b)", "a* b", &deep] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
