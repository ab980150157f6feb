//! Builds the replacement for one macro call: arguments, `#`, `##` and `__VA_OPT__`.

use std::ops::Range;

use super::macros::{Macro, Macros};
use super::token::closing;
use super::{Kind, Lexer, Token};
use crate::Diagnostic;

/// Made-up text counts against the expansion limit too, at this many bytes to the token.
const BYTES_PER_TOKEN: usize = 16;

/// What a token counts against that limit. A long one may be copied wherever it is used.
fn weight(token: &Token<'_>) -> usize {
    /// Few real tokens are longer.
    const FREE_BYTES: usize = 64;
    1 + token.text.len().saturating_sub(FREE_BYTES) / BYTES_PER_TOKEN
}

/// The arguments of a call, one after another.
#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Where each ends among the tokens.
    pub ends: Vec<usize>,
}

impl Arguments<'_> {
    pub fn with_room_for(count: usize) -> Self {
        const USUAL_TOKEN_COUNT: usize = 16;
        Self {
            tokens: Vec::with_capacity(USUAL_TOKEN_COUNT),
            ends: Vec::with_capacity(count.min(USUAL_TOKEN_COUNT)),
        }
    }
}

pub(super) struct Call<'a, 'c> {
    name: Token<'a>,
    definition: &'c Macro<'a>,
    arguments: &'c Arguments<'a>,
    /// Each argument is expanded once at most, and only if it is used that way.
    expanded: Vec<Option<Vec<Token<'a>>>>,
    depth: usize,
    output: Vec<Token<'a>>,
}

impl<'a, 'c> Call<'a, 'c> {
    pub fn new(
        name: Token<'a>,
        definition: &'c Macro<'a>,
        arguments: &'c Arguments<'a>,
        depth: usize,
    ) -> Self {
        let output = Vec::with_capacity(definition.body.len() + arguments.tokens.len());
        Self { name, definition, arguments, expanded: Vec::new(), depth, output }
    }

    pub fn substitute(mut self, macros: &mut Macros<'a>) -> Result<Vec<Token<'a>>, Diagnostic> {
        macros.spend(1, &self.name)?;
        self.append_all(0..self.definition.body.len(), false, macros)?;
        if let Some(first) = self.output.first_mut() {
            first.space_before = self.name.space_before;
        }
        Ok(self.output)
    }

    fn append_all(
        &mut self,
        mut places: Range<usize>,
        in_option: bool,
        macros: &mut Macros<'a>,
    ) -> Result<(), Diagnostic> {
        // Where the left operand of a `##` starts in the output; it may be empty.
        let mut left = self.output.len();
        let mut is_pasted = false;
        let body = &self.definition.body[..places.end];
        while let Some(place) = places.next() {
            let (token, next) = (&body[place], body.get(place + 1));
            if token.is("##") {
                is_pasted = true;
                continue;
            }
            let start = self.output.len();
            if !is_pasted {
                left = start;
            }
            if let Some(index) = self.parameter(place) {
                let follows_comma = start > left && self.output[start - 1].is(",");
                if is_pasted && follows_comma && self.is_variable(index) {
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma with them.
                    is_pasted = false;
                    if index == self.arguments.ends.len() {
                        self.output.pop();
                    }
                    self.append_argument(index, true, macros)?;
                } else {
                    let as_written = is_pasted || next.is_some_and(|next| next.is("##"));
                    self.append_argument(index, as_written, macros)?;
                }
            } else if token.is("#")
                && next.is_some()
                && let Some(index) = self.parameter(place + 1)
            {
                places.next();
                let text = self.keep(&stringize(self.written(index)), macros)?;
                self.output.push(self.name.replaced(Kind::String, text));
            } else if token.is("__VA_OPT__")
                && self.definition.is_variadic
                && !in_option
                && next.is_some_and(|next| next.is("("))
                && let Some(close) = closing(body, place + 1)
            {
                if self.has_variable_arguments(macros)? {
                    self.append_all(place + 2..close, true, macros)?;
                }
                places.start = close + 1;
            } else {
                self.output.push(Token {
                    source: self.name.source,
                    offset: self.name.offset,
                    ..*token
                });
            }
            let added = self.output.get(start..).unwrap_or_default();
            macros.spend(added.iter().map(weight).sum::<usize>().max(1), &self.name)?;
            if let Some(first) = self.output.get_mut(start) {
                first.space_before = token.space_before;
                if is_pasted && start > left {
                    self.paste(start, macros)?;
                }
            }
            is_pasted = false;
        }
        Ok(())
    }

    /// Which parameter the token at `place` in the body is.
    fn parameter(&self, place: usize) -> Option<usize> {
        *self.definition.parameter_uses.get(place)?
    }

    fn is_variable(&self, index: usize) -> bool {
        self.definition.is_variadic && index + 1 == self.parameter_count()
    }

    fn parameter_count(&self) -> usize {
        self.definition.parameter_count.unwrap_or(0)
    }

    fn has_variable_arguments(&mut self, macros: &mut Macros<'a>) -> Result<bool, Diagnostic> {
        let start = self.output.len();
        self.append_argument(self.parameter_count() - 1, false, macros)?;
        let count = self.output.drain(start..).count();
        macros.spend(count, &self.name)?;
        Ok(count > 0)
    }

    fn written(&self, index: usize) -> &'c [Token<'a>] {
        let Arguments { tokens, ends } = self.arguments;
        let Some(&end) = ends.get(index) else { return &[] };
        &tokens[if index == 0 { 0 } else { ends[index - 1] }..end]
    }

    fn append_argument(
        &mut self,
        index: usize,
        as_written: bool,
        macros: &mut Macros<'a>,
    ) -> Result<(), Diagnostic> {
        let written = self.written(index);
        if as_written
            || written.iter().all(|token| !token.is_word() || macros.leaves_alone(token.text))
        {
            self.output.extend(written);
            return Ok(());
        }
        self.expanded.resize(self.arguments.ends.len(), None);
        let expanded = match &mut self.expanded[index] {
            Some(expanded) => expanded,
            unexpanded => unexpanded.insert(macros.expand_at_depth(written, self.depth + 1)?),
        };
        self.output.extend_from_slice(expanded);
        Ok(())
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, right: usize, macros: &mut Macros<'a>) -> Result<(), Diagnostic> {
        let text = [self.output[right - 1].text, self.output[right].text].concat();
        let text = self.keep(&text, macros)?;
        // What makes no single token stays two, as it does with MSVC.
        if let Some(lexeme) = Lexer::new(text.as_bytes()).next()
            && lexeme.range.len() == text.len()
        {
            self.output.remove(right);
            self.output[right - 1] = self.output[right - 1].replaced(lexeme.kind, text);
        }
        Ok(())
    }

    fn keep(&self, text: &str, macros: &mut Macros<'a>) -> Result<&'a str, Diagnostic> {
        macros.spend(1 + text.len() / BYTES_PER_TOKEN, &self.name)?;
        Ok(self.name.source.keep(text))
    }
}

fn stringize(tokens: &[Token<'_>]) -> String {
    let mut text = String::from('"');
    for token in tokens.iter().filter(|token| token.kind != Kind::Marker) {
        if token.space_before && text.len() > 1 {
            text.push(' ');
        }
        match token.kind {
            Kind::String | Kind::Character => {
                text.push_str(&token.text.replace('\\', "\\\\").replace('"', "\\\""));
            }
            _ => text.push_str(token.text),
        }
    }
    text + "\""
}
