//! Evaluates the condition of an `#if`: `defined`, the `__has_...` operators, then arithmetic.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::expression::{Condition, evaluate, is_reserved};
use rocm_gen_parse::c::{Expansion, Kind, Macros, Token, closing, spell};

use super::FileStack;
use crate::toolchain::features::FeatureTest;
use crate::word_lists::ALWAYS_DEFINED;
use crate::{HeaderName, Language};

impl<'a> FileStack<'a> {
    /// Whether the branch is taken that `directive` starts.
    pub fn holds(
        &mut self,
        directive: &Token<'a>,
        operands: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<bool, Diagnostic> {
        if !self.current.is_system {
            self.files.tested_names.extend(operands.iter().map(|operand| operand.text));
        }
        match (directive.text, operands) {
            ("else", _) => Ok(true),
            ("if" | "elif", _) => {
                let numeric = self.without_names(operands, macros)?;
                let value =
                    evaluate(&numeric, &mut Condition { is_char_signed: self.is_char_signed });
                Ok(value.map_err(|fault| fault.diagnostic(directive.span()))?.value != 0)
            }
            (_, [tested, ..]) if tested.is_word() => {
                Ok(self.is_defined(tested.text, macros) != directive.text.ends_with("ndef"))
            }
            _ => Err(directive.span().error(format!("`#{}` needs a macro name", directive.text))),
        }
    }

    fn is_defined(&self, name: &str, macros: &Macros<'a>) -> bool {
        macros.is_defined(name)
            || ALWAYS_DEFINED.contains(&name)
            || self.features.operator(name).is_some()
    }

    /// `condition` with a number in the place of each name and each call.
    fn without_names(
        &mut self,
        condition: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Vec<Token<'a>>, Diagnostic> {
        let expanded = self.expand(condition, macros)?;
        let has_true = self.dialect.language == Language::Cxx || self.dialect.is_c23;
        let mut numeric = Vec::with_capacity(expanded.len());
        let mut index = 0;
        while let Some(&token) = expanded.get(index) {
            index += 1;
            if !token.is_word() || (is_reserved(token.text) && (has_true || !token.is("true"))) {
                numeric.push(token);
            } else if expanded.get(index).is_some_and(|next| next.is("(")) {
                let close = closing(&expanded, index)
                    .ok_or_else(|| token.span().error("the `)` is missing"))?;
                numeric.push(self.call(token, &expanded[index + 1..close], macros)?);
                index = close + 1;
            } else {
                numeric.push(truth(token, false));
            }
        }
        Ok(numeric)
    }

    /// The value of `name(operand)`, where `name` is no macro.
    fn call(
        &mut self,
        name: Token<'a>,
        operand: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Token<'a>, Diagnostic> {
        if is_has_include(&name) {
            let Some(header) = HeaderName::computed(operand, macros)? else {
                return Ok(truth(name, false));
            };
            let found = self.find(&header, name.is("__has_include_next"))?;
            return Ok(truth(name, self.finder.compiler_has(&header.name, found)));
        }
        if let Some(operator) = self.features.operator(name.text) {
            let question = FeatureTest { operator, operand: spell(operand) };
            if let Some(answer) = self.features.answer(&question) {
                return Ok(name.replaced(Kind::Number, name.source.keep(answer)));
            }
            self.unanswered.entry(question).or_insert(name);
        } else if !self.current.is_system {
            self.report_unknown_call(&name);
        }
        Ok(truth(name, false))
    }

    fn report_unknown_call(&mut self, name: &Token<'a>) {
        let message =
            format!("`{}` is called like a macro, but no such macro is defined", name.text);
        // A skipped header may well define it; otherwise a compiler would stop too.
        let diagnostic = if self.finder.has_skipped_library || self.files.missing().next().is_some()
        {
            name.span().warning(message)
        } else {
            name.span().error(message)
        };
        self.diagnostics.push(diagnostic.help(
            "add the folder of its header with -I, or define it with its parameters: -D'NAME(x)=1'",
        ));
    }

    /// Expands macros, except in the operands of `defined` (which it settles) and `__has_include`.
    fn expand(
        &self,
        condition: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Vec<Token<'a>>, Diagnostic> {
        let mut expansion = Expansion::new(condition.iter());
        let mut tokens = Vec::new();
        while let Some(token) = expansion.next(macros)? {
            if token.is("defined") {
                let mut name = expansion.next_unexpanded(macros)?;
                if name.is_some_and(|open| open.is("(")) {
                    name = expansion.next_unexpanded(macros)?;
                    let close = expansion.next_unexpanded(macros)?;
                    if !close.is_some_and(|close| close.is(")")) {
                        name = None;
                    }
                }
                let name = name
                    .filter(Token::is_word)
                    .ok_or_else(|| token.span().error("`defined` needs one macro name"))?;
                tokens.push(truth(token, self.is_defined(name.text, macros)));
            } else if token.kind != Kind::Marker {
                tokens.push(token);
                while is_has_include(&token)
                    && !tokens.last().is_some_and(|last| last.is(")"))
                    && let Some(operand) = expansion.next_unexpanded(macros)?
                {
                    tokens.push(operand);
                }
            }
        }
        Ok(tokens)
    }
}

fn is_has_include(token: &Token<'_>) -> bool {
    matches!(token.text, "__has_include" | "__has_include_next")
}

fn truth(token: Token<'_>, value: bool) -> Token<'_> {
    token.replaced(Kind::Number, if value { "1" } else { "0" })
}
