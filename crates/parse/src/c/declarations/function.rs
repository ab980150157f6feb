//! A function's signature, in pieces from which a definition can be spelt.

use super::Declarations;
use super::declarator::{
    Role, after_group, after_qualified_name, after_tagged_type, find_name, is_at, is_called,
    is_macro_like, role, split_at_commas,
};
use super::statement::Statement;
use crate::c::token::closing;
use crate::c::{Token, is_keyword, spell};

/// A function declared outside any class.
///
/// Its declarator reads `head convention name(parameter_list) exceptions tail`.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// Its name.
    pub name: Token<'a>,
    /// The return type, or its part before the name: `void (*` for a function pointer.
    pub head: String,
    /// The rest of the return type: `)(int)` for a function pointer, and mostly empty.
    pub tail: String,
    /// Its calling convention, or nothing.
    pub convention: &'a str,
    /// Its parameters as written, without default values and attributes.
    pub parameter_list: String,
    /// The parameters one by one, without any `...`.
    pub parameters: Vec<Parameter>,
    /// Its `noexcept` or `throw()`, or nothing.
    pub exceptions: String,
    /// The symbol that an `asm` label gives it.
    pub label: Option<&'a str>,
    /// The namespaces around it, joined by `::`.
    pub namespace: String,
    /// Whether it is `extern "C"`.
    pub has_c_linkage: bool,
    /// Whether a watched macro stands in its declaration.
    pub is_marked: bool,
    /// Whether it is static, inline, deleted or defined here, so that no library provides it.
    pub is_local: bool,
    /// Whether its parameters end in `...`.
    pub is_variadic: bool,
    /// Whether it is declared never to return.
    pub is_noreturn: bool,
}

/// A parameter, whose text [`Function::parts`] gives.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// In the parameter list: its start, its name's start and end, and its end.
    bounds: [u32; 4],
}

impl<'a> Function<'a> {
    /// The return type as one type name.
    pub fn return_type(&self) -> String {
        [self.head.as_str(), &self.tail].concat()
    }

    /// The text of `parameter` before its name, the name (empty if it has none), and the text after
    /// it.
    pub fn parts(&self, parameter: &Parameter) -> [&str; 3] {
        let bounds = parameter.bounds.map(|bound| bound as usize);
        std::array::from_fn(|part| &self.parameter_list[bounds[part]..bounds[part + 1]])
    }

    /// The type of each parameter without white space, which tells overloads apart.
    pub fn parameter_types(&self) -> impl Iterator<Item = String> {
        self.parameters.iter().map(|parameter| {
            let [before, _, after] = self.parts(parameter);
            before.split(' ').chain(after.split(' ')).collect()
        })
    }

    /// Reads the declarator whose name is at `name`; `None` if it declares data.
    pub(super) fn read(
        tokens: &[Token<'a>],
        name: usize,
        statement: &Statement<'a>,
        known: &Declarations<'a>,
    ) -> Result<Option<Self>, &'static str> {
        let is_wrapped = is_at(tokens, name + 1, ")") && is_wrapped_alone(&tokens[..name]);
        let open = name + 1 + usize::from(is_wrapped);
        if !is_at(tokens, open, "(") {
            let (before, after) = (&tokens[..name], &tokens[name + 1..]);
            if before.iter().chain(after).all(Token::is_word)
                && let Some(signature) =
                    before.iter().find_map(|word| known.function_types.get(word.text))
            {
                return Ok(Some(signature.clone().declared_as(tokens[name], statement)));
            }
            let hides_parameters =
                tokens.get(open).is_some_and(Token::is_word) && is_at(tokens, open + 2, "(");
            return if hides_parameters {
                Err("an undefined macro holds its parameters")
            } else {
                Ok(None)
            };
        }
        let close = closing(tokens, open).ok_or("its parameter list is not closed")?;
        if statement.is_cut_off {
            return Err("it does not end in `;`");
        }
        let (mut head, convention) = read_head(&tokens[..name], known)?;
        if is_wrapped {
            head.pop();
        }
        let mut function = Self {
            name: tokens[name],
            head: spell(&head),
            tail: String::new(),
            convention,
            parameter_list: String::with_capacity((close - open) * 5),
            parameters: Vec::with_capacity((close - open).div_ceil(4)),
            exceptions: String::new(),
            label: None,
            namespace: String::new(),
            has_c_linkage: false,
            is_marked: false,
            is_local: false,
            is_variadic: false,
            is_noreturn: false,
        }
        .declared_as(tokens[name], statement);
        split_at_commas(&tokens[open + 1..close])
            .try_for_each(|tokens| function.add_parameter(tokens, known))?;
        function.read_trailer(&tokens[close + 1..], known)?;
        Ok(Some(function))
    }

    /// This signature, with the name and the properties that `statement` gives it.
    fn declared_as(self, name: Token<'a>, statement: &Statement<'a>) -> Self {
        let &Statement { label, has_c_linkage, is_marked, is_local, is_noreturn, .. } = statement;
        let namespace = statement.namespaces.join("::");
        Self { name, label, namespace, has_c_linkage, is_marked, is_local, is_noreturn, ..self }
    }

    fn add_parameter(
        &mut self,
        tokens: &[Token<'a>],
        known: &Declarations<'a>,
    ) -> Result<(), &'static str> {
        let tokens =
            &tokens[..tokens.iter().position(|token| token.is("=")).unwrap_or(tokens.len())];
        let list = &mut self.parameter_list;
        if !list.is_empty() {
            list.push_str(", ");
        }
        if let [only] = tokens
            && matches!(only.text, "void" | "...")
        {
            self.is_variadic = only.is("...");
            list.push_str(only.text);
            return Ok(());
        }
        let slot = find_name(tokens, false, known);
        let [first, others @ ..] = &tokens[..slot.index] else {
            return Err("a parameter has no type");
        };
        let start = list.len();
        list.push_str(first.text);
        others.iter().for_each(|token| token.append_to(list));
        let mut name = list.len()..list.len();
        let mut index = slot.index;
        if slot.is_named {
            tokens[index].append_to(list);
            name = list.len() - tokens[index].text.len()..list.len();
            index += 1;
        }
        while let Some(token) = tokens.get(index) {
            let is_macro = token.is_word() && !is_keyword(token.text);
            let next = match token.text {
                "(" | "[" => after_group(tokens, index),
                _ if is_macro && is_at(tokens, index + 1, "(") => after_group(tokens, index + 1),
                _ if token.is_word() || token.is(")") => index + 1,
                _ => return Err("a parameter is malformed"),
            };
            if !is_macro {
                tokens[index..next].iter().for_each(|token| token.append_to(list));
            }
            index = next;
        }
        self.parameters.push(Parameter {
            bounds: [start, name.start, name.end, list.len()].map(|bound| bound as u32),
        });
        Ok(())
    }

    /// Reads what follows the parameter list.
    fn read_trailer(
        &mut self,
        tokens: &[Token<'a>],
        known: &Declarations<'a>,
    ) -> Result<(), &'static str> {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let has_group = token.is_word() && is_at(tokens, index + 1, "(");
            let mut next = if has_group { after_group(tokens, index + 1) } else { index + 1 };
            match token.text {
                "noexcept" | "throw" if self.tail.is_empty() => {
                    self.exceptions = spell(&tokens[index..next])
                }
                ")" | "(" | "[" if self.head.contains('(') => {
                    if !token.is(")") {
                        next = after_group(tokens, index);
                    }
                    self.tail.push_str(&spell(&tokens[index..next]));
                }
                "noexcept" | "throw" => {}
                "->" => {
                    self.head = spell(&read_head(&tokens[next..], known)?.0);
                    break;
                }
                "=" => {
                    self.is_local = true;
                    break;
                }
                _ if token.is_word()
                    && role(token.text).is_none()
                    && !known.is_type(token.text)
                    && (is_macro_like(token) || next == tokens.len() && index == 0) =>
                {
                    self.is_noreturn |= token.text.contains("NORETURN");
                }
                _ => {
                    return Err("something other than an attribute follows its parameters; is a \
                                `;` missing?");
                }
            }
            index = next;
        }
        Ok(())
    }
}

/// Whether only macros stand between a `(` and the name that these tokens precede.
fn is_wrapped_alone(before_name: &[Token<'_>]) -> bool {
    before_name.iter().rfind(|token| !token.is_word()).is_some_and(|last| last.is("("))
}

/// The return type's tokens and the calling convention, without the undefined macros among them.
fn read_head<'a>(
    tokens: &[Token<'a>],
    known: &Declarations<'a>,
) -> Result<(Vec<Token<'a>>, &'a str), &'static str> {
    let (mut kept, mut convention) = (Vec::new(), "");
    // Words that could each be the type, with where each would go in `kept`.
    let mut candidates: Vec<(usize, &[Token<'a>])> = Vec::new();
    let (mut has_type, mut in_declarator) = (false, false);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let role = role(token.text);
        let is_name = role.is_none() && (token.is_word() || token.is("::"));
        let is_macro_call = is_name
            && is_at(tokens, index + 1, "(")
            && index + 2 < tokens.len()
            && is_called(tokens, index);
        let next = match role {
            Some(Role::Tag) => after_tagged_type(tokens, index),
            Some(Role::Computed) => after_group(tokens, index + 1),
            _ if is_macro_call => after_group(tokens, index + 1),
            _ if is_name => after_qualified_name(tokens, index),
            _ => index + 1,
        };
        if role == Some(Role::Convention) {
            convention = token.text;
        } else if !is_name {
            has_type |= matches!(role, Some(Role::Builtin | Role::Tag | Role::Computed));
            in_declarator |= role.is_none();
            kept.extend(&tokens[index..next]);
        } else if !is_macro_call && !in_declarator {
            candidates.push((kept.len(), &tokens[index..next]));
        }
        index = next;
    }
    if !has_type {
        let likelihood =
            |name: &[Token<'_>]| (known.is_type(name[0].text), !is_macro_like(&name[0]));
        let best = candidates
            .iter()
            .map(|(_, name)| likelihood(name))
            .max()
            .ok_or("it has no return type")?;
        candidates.retain(|(_, name)| likelihood(name) == best);
        let [(position, name)] = candidates[..] else {
            return Err("its return type cannot be told from the undefined macros around it");
        };
        kept.splice(position..position, name.iter().copied());
    }
    Ok((kept, convention))
}
