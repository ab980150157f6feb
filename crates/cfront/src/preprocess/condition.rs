//! Evaluates the condition of an `#if`: `defined`, the `__has_...` operators, then arithmetic.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::expression::{Widest, evaluate, is_reserved};
use rocm_gen_parse::c::{Expansion, Kind, Macros, Token, closing, is_feature_test};

use crate::toolchain::feature_tests;

/// What a condition needs to ask of the preprocessor.
pub(crate) trait Surroundings<'a> {
    /// Whether the header that `operand` names could be included.
    fn has_include(
        &mut self,
        operand: &[Token<'a>],
        is_next: bool,
        macros: &mut Macros<'a>,
    ) -> Result<bool, Diagnostic>;

    /// Reports a call of something that is not a macro, which then counts as 0.
    fn unknown_call(&mut self, name: &Token<'a>);
}

pub(crate) fn holds<'a>(
    directive: &Token<'a>,
    condition: &[Token<'a>],
    macros: &mut Macros<'a>,
    surroundings: &mut impl Surroundings<'a>,
) -> Result<bool, Diagnostic> {
    let expanded = expand(condition, macros)?;
    let mut numeric = Vec::with_capacity(expanded.len());
    let mut index = 0;
    while let Some(&token) = expanded.get(index) {
        index += 1;
        if !token.is_word() || (is_reserved(token.text) && !is_name_in_c(&token, macros)) {
            numeric.push(token);
            continue;
        }
        let mut value = false;
        if expanded.get(index).is_some_and(|next| next.is("(")) {
            let close = closing(&expanded, index)
                .ok_or_else(|| token.span().error("the `)` is missing"))?;
            let operand = &expanded[index + 1..close];
            if is_has_include(&token) {
                value = surroundings.has_include(operand, token.text.ends_with("next"), macros)?;
            } else if is_feature_test(token.text, macros.is_clang()) {
                value = feature_tests::holds(token.text, operand, macros);
            } else {
                surroundings.unknown_call(&token);
            }
            index = close + 1;
        }
        numeric.push(truth(token, value));
    }
    let value =
        evaluate(&numeric, &mut Widest).map_err(|fault| fault.diagnostic(directive.span()))?;
    Ok(value.value != 0)
}

/// Before C23, `true` is 0 in a condition unless a macro says otherwise.
fn is_name_in_c(token: &Token<'_>, macros: &Macros<'_>) -> bool {
    macros.is_c && token.is("true") && macros.number("__STDC_VERSION__") < Some(202_311)
}

fn is_has_include(token: &Token<'_>) -> bool {
    matches!(token.text, "__has_include" | "__has_include_next")
}

fn truth(token: Token<'_>, value: bool) -> Token<'_> {
    token.replaced(Kind::Number, if value { "1" } else { "0" })
}

/// Expands macros, except in the operands of `defined` (which it settles) and `__has_include`.
fn expand<'a>(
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
            tokens.push(truth(token, macros.is_defined(name.text)));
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
