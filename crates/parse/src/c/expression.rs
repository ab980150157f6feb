//! Evaluates integer constant expressions, with C's types and conversions.

pub use super::integer::{Integer, IntegerType};
use super::token::closing;
use super::{Kind, Token};
use crate::limits::EXPRESSION_DEPTH;
use crate::{Diagnostic, Span};

/// What the names and literals in an expression mean.
pub trait Scope<'a> {
    /// The width of `int`; an `#if` computes in the widest type.
    const INT_BITS: u32 = 32;

    /// The width of `long`.
    fn long_bits(&self) -> u32;

    /// Whether plain `char` has a sign.
    fn is_char_signed(&self) -> bool;

    /// The value of a constant, whose name may have `::` in it.
    fn constant(&mut self, _name: &[Token<'a>]) -> Option<Integer> {
        None
    }

    /// The integer type that a name spells.
    fn integer_type(&mut self, _name: &[Token<'a>]) -> Option<IntegerType> {
        None
    }

    /// The value of `sizeof`, `alignof` or `offsetof`, given what is in its parentheses.
    fn measure(&mut self, _operator: &str, _operand: &[Token<'a>]) -> Option<Integer> {
        None
    }
}

/// The scope of an `#if`, which has no names left when it is evaluated.
pub struct Condition {
    /// Whether plain `char` has a sign.
    pub is_char_signed: bool,
}

impl Scope<'_> for Condition {
    const INT_BITS: u32 = 64;

    fn long_bits(&self) -> u32 {
        64
    }

    fn is_char_signed(&self) -> bool {
        self.is_char_signed
    }
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug)]
pub struct NoValue<'a> {
    token: Option<Token<'a>>,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Unexpected,
    NotAnInteger,
    DivisionByZero,
    TooDeep,
}

impl NoValue<'_> {
    /// Whether a limit stopped the evaluation, which callers must not pass over.
    pub fn is_limit(&self) -> bool {
        self.cause == Cause::TooDeep
    }

    /// The error to show; `whole` stands in for a token that is missing.
    pub fn diagnostic(&self, whole: Span<'_>) -> Diagnostic {
        let Some(token) = self.token else { return whole.error("the expression is incomplete") };
        token.span().error(match self.cause {
            Cause::Unexpected => format!("unexpected `{}` in a constant expression", token.text),
            Cause::NotAnInteger => format!("`{}` is not an integer constant", token.text),
            Cause::DivisionByZero => "division by zero".to_owned(),
            Cause::TooDeep => EXPRESSION_DEPTH.exceeded(),
        })
    }
}

/// Evaluates tokens whose macros are already expanded.
pub fn evaluate<'a>(
    tokens: &[Token<'a>],
    scope: &mut impl Scope<'a>,
) -> Result<Integer, NoValue<'a>> {
    let mut evaluator = Evaluator { tokens, scope, depth: 0, is_live: true };
    let value = evaluator.conditional()?;
    if evaluator.tokens.is_empty() { Ok(value) } else { Err(evaluator.fault(Cause::Unexpected)) }
}

struct Evaluator<'a, 't, S> {
    tokens: &'t [Token<'a>],
    scope: &'t mut S,
    depth: usize,
    /// False in an operand that `&&`, `||` or `?:` skips, where only the syntax matters.
    is_live: bool,
}

type Outcome<'a> = Result<Integer, NoValue<'a>>;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "*" | "/" | "%" => 10,
        "+" | "-" => 9,
        "<<" | ">>" => 8,
        "<" | "<=" | ">" | ">=" => 7,
        "==" | "!=" | "not_eq" => 6,
        "&" | "bitand" => 5,
        "^" | "xor" => 4,
        "|" | "bitor" => 3,
        "&&" | "and" => 2,
        "||" | "or" => 1,
        _ => return None,
    })
}

/// Whether C++ takes `word` as an operator or a literal.
pub fn is_reserved(word: &str) -> bool {
    precedence(word).is_some() || matches!(word, "not" | "compl" | "true" | "false")
}

impl<'a, S: Scope<'a>> Evaluator<'a, '_, S> {
    fn fault(&self, cause: Cause) -> NoValue<'a> {
        NoValue { token: self.tokens.first().copied(), cause }
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.tokens.first().is_some_and(|token| token.is(text));
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expect(&mut self, text: &str) -> Result<(), NoValue<'a>> {
        if self.take(text) { Ok(()) } else { Err(self.fault(Cause::Unexpected)) }
    }

    fn truth(value: bool) -> Integer {
        IntegerType::signed(S::INT_BITS).wrap(value.into())
    }

    /// Reads an operand that is one level deeper, and only evaluated if `is_live`.
    fn nested(
        &mut self,
        is_live: bool,
        read: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        if self.depth == EXPRESSION_DEPTH.value {
            return Err(self.fault(Cause::TooDeep));
        }
        let was_live = self.is_live;
        (self.depth, self.is_live) = (self.depth + 1, was_live && is_live);
        let operand = read(self)?;
        (self.depth, self.is_live) = (self.depth - 1, was_live);
        Ok(operand.kind.promoted(S::INT_BITS).wrap(operand.value))
    }

    fn conditional(&mut self) -> Outcome<'a> {
        let condition = self.binary(1)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let holds = condition.value != 0;
        let then = self.nested(holds, Self::conditional)?;
        self.expect(":")?;
        let otherwise = self.nested(!holds, Self::conditional)?;
        Ok(then.kind.common(otherwise.kind).wrap(if holds { then.value } else { otherwise.value }))
    }

    fn binary(&mut self, weakest: u8) -> Outcome<'a> {
        let mut left = self.unary()?;
        while let [operator, rest @ ..] = self.tokens
            && let Some(level) = precedence(operator.text).filter(|&level| level >= weakest)
        {
            self.tokens = rest;
            let is_needed = match operator.text {
                "&&" | "and" => left.value != 0,
                "||" | "or" => left.value == 0,
                _ => true,
            };
            let right = self.nested(is_needed, |this| this.binary(level + 1))?;
            left = self.apply(operator, left, right)?;
        }
        Ok(left)
    }

    fn apply(&self, operator: &Token<'a>, left: Integer, right: Integer) -> Outcome<'a> {
        let promoted = left.kind.promoted(S::INT_BITS);
        if let "<<" | ">>" = operator.text {
            // Counts out of range are undefined; these are the results of GCC's preprocessor.
            let count = right.value.unsigned_abs().min(promoted.bits().into()) as u32;
            let goes_left = operator.is("<<") == (right.value >= 0);
            return Ok(promoted.wrap(if goes_left {
                left.value << count
            } else {
                left.value >> count
            }));
        }
        let kind = promoted.common(right.kind);
        let (left, right) = (kind.wrap(left.value).value, kind.wrap(right.value).value);
        Ok(match operator.text {
            "/" | "%" if right == 0 && self.is_live => {
                return Err(NoValue { token: Some(*operator), cause: Cause::DivisionByZero });
            }
            "/" => kind.wrap(left.checked_div(right).unwrap_or(0)),
            "%" => kind.wrap(left.checked_rem(right).unwrap_or(0)),
            "*" => kind.wrap(left.wrapping_mul(right)),
            "+" => kind.wrap(left + right),
            "-" => kind.wrap(left - right),
            "&" | "bitand" => kind.wrap(left & right),
            "^" | "xor" => kind.wrap(left ^ right),
            "|" | "bitor" => kind.wrap(left | right),
            "<" => Self::truth(left < right),
            "<=" => Self::truth(left <= right),
            ">" => Self::truth(left > right),
            ">=" => Self::truth(left >= right),
            "==" => Self::truth(left == right),
            "!=" | "not_eq" => Self::truth(left != right),
            "&&" | "and" => Self::truth(left != 0 && right != 0),
            _ => Self::truth(left != 0 || right != 0),
        })
    }

    fn unary(&mut self) -> Outcome<'a> {
        let [token, rest @ ..] = self.tokens else { return Err(self.fault(Cause::Unexpected)) };
        self.tokens = rest;
        if let Some(kind) = self.cast(token) {
            return Ok(kind.wrap(self.nested(true, Self::unary)?.value));
        }
        match token.text {
            "(" => {
                let value = self.nested(true, Self::conditional)?;
                self.expect(")").map(|()| value)
            }
            "+" | "__extension__" => self.nested(true, Self::unary),
            "-" => self.nested(true, Self::unary).map(|operand| operand.kind.wrap(-operand.value)),
            "~" | "compl" => {
                self.nested(true, Self::unary).map(|operand| operand.kind.wrap(!operand.value))
            }
            "!" | "not" => {
                self.nested(true, Self::unary).map(|operand| Self::truth(operand.value == 0))
            }
            "true" | "false" => Ok(Self::truth(token.is("true"))),
            _ => self.primary(token),
        }
    }

    /// Takes the rest of `(T)`, `static_cast<T>` or the `T` of `T(x)`, if `first` starts one.
    fn cast(&mut self, first: &Token<'a>) -> Option<IntegerType> {
        let (skipped, close) = match first.text {
            "(" => (0, ")"),
            "static_cast" if self.tokens.first()?.is("<") => (1, ">"),
            _ if first.is_word() && self.tokens.first()?.is("(") => {
                return self.scope.integer_type(&[*first]);
            }
            _ => return None,
        };
        let inside = &self.tokens[skipped..];
        let length = inside.iter().take_while(|token| token.is_word() || token.is("::")).count();
        if length == 0 || !inside.get(length)?.is(close) {
            return None;
        }
        let kind = self.scope.integer_type(&inside[..length])?;
        self.tokens = &inside[length + 1..];
        Some(kind)
    }

    fn primary(&mut self, token: &Token<'a>) -> Outcome<'a> {
        let value = match token.kind {
            Kind::Number => Integer::from_number(token.text, S::INT_BITS, self.scope.long_bits()),
            Kind::Character => Integer::from_character(token.text, self.scope.is_char_signed()),
            _ if token.is_word() || token.is("::") => match self.named_value(token) {
                None if !self.is_live => Some(Self::truth(false)),
                value => value,
            },
            _ => return Err(NoValue { token: Some(*token), cause: Cause::Unexpected }),
        };
        value.ok_or(NoValue { token: Some(*token), cause: Cause::NotAnInteger })
    }

    /// Takes the rest of a constant's name, or of a call such as `sizeof(T)`.
    fn named_value(&mut self, first: &Token<'a>) -> Option<Integer> {
        if self.tokens.first().is_some_and(|next| next.is("(")) {
            let close = closing(self.tokens, 0)?;
            let operand = &self.tokens[1..close];
            self.tokens = &self.tokens[close + 1..];
            return self.scope.measure(first.text, operand);
        }
        let mut name = vec![*first];
        while let [next, rest @ ..] = self.tokens
            && (next.is("::") || (next.is_word() && name[name.len() - 1].is("::")))
        {
            name.push(*next);
            self.tokens = rest;
        }
        self.scope.constant(&name)
    }
}
