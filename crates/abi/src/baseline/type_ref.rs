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
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    /// Its calling convention, unless that is the target's usual one.
    pub convention: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    /// Empty if it has none. It is no part of the type's spelling.
    pub name: String,
    pub ty: TypeRef,
}

/// A type's name without its keyword.
pub(crate) fn last_word(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or(name)
}

impl TypeRef {
    /// Its name, if it is no more than that.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }

    /// Calls `visit` on itself and on each of its parts, outermost first.
    pub fn walk<'t>(&'t self, visit: &mut impl FnMut(&'t Self)) {
        visit(self);
        match self {
            Self::Named(_) => {}
            Self::Pointer(part) | Self::Array { element: part, .. } => part.walk(visit),
            Self::Function(function) => {
                function.result.walk(visit);
                for parameter in &function.parameters {
                    parameter.ty.walk(visit);
                }
            }
        }
    }

    /// Replaces each name in it by what `rename` makes of it.
    pub fn rename(&mut self, rename: &impl Fn(&str) -> String) {
        match self {
            Self::Named(name) => *name = rename(name),
            Self::Pointer(part) | Self::Array { element: part, .. } => part.rename(rename),
            Self::Function(function) => {
                function.result.rename(rename);
                for parameter in &mut function.parameters {
                    parameter.ty.rename(rename);
                }
            }
        }
    }

    /// The named types in it.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.walk(&mut |part| names.extend(part.name()));
        names
    }

    /// The function types in it, outermost first.
    pub fn functions(&self) -> Vec<&FunctionType> {
        let mut functions = Vec::new();
        self.walk(&mut |part| {
            if let Self::Function(function) = part {
                functions.push(&**function);
            }
        });
        functions
    }

    /// The names of the parameters of those functions; none, if no parameter has one.
    pub fn parameter_names(&self) -> Vec<&str> {
        let parameters = self.functions().into_iter().flat_map(|function| &function.parameters);
        let names: Vec<&str> = parameters.map(|parameter| parameter.name.as_str()).collect();
        if names.iter().all(|name| name.is_empty()) { Vec::new() } else { names }
    }

    /// Gives back what [`Self::parameter_names`] has listed.
    pub fn name_parameters(&mut self, names: Vec<String>) {
        self.take_names(&mut names.into_iter());
    }

    fn take_names(&mut self, names: &mut impl Iterator<Item = String>) {
        match self {
            Self::Named(_) => {}
            Self::Pointer(part) | Self::Array { element: part, .. } => part.take_names(names),
            Self::Function(function) => {
                for parameter in &mut function.parameters {
                    parameter.name = names.next().unwrap_or_default();
                }
                function.result.take_names(names);
                for parameter in &mut function.parameters {
                    parameter.ty.take_names(names);
                }
            }
        }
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
                let types = function.parameters.iter().map(|parameter| parameter.ty.to_string());
                let mut parameters: Vec<String> = types.collect();
                if function.is_variadic {
                    parameters.push("...".to_owned());
                }
                write!(formatter, "{}({})", function.result, parameters.join(", "))?;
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
                let ty = self.type_ref(depth)?;
                function.parameters.push(Parameter { name: String::new(), ty });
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
    fn the_names_of_parameters_read_back_too() {
        let mut ty = parse("a(b)*(c(d, e)*, f)").unwrap();
        let names = ["c", "f", "b", "", "e"];
        ty.name_parameters(names.map(str::to_owned).to_vec());
        assert_eq!(ty.parameter_names(), names);
        assert_eq!(ty.functions()[2].parameters[1].name, "e");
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
