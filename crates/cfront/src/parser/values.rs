//! What a macro or a constant variable stands for, in one spelling however it is written.

use rocm_gen_parse::c::expression::IntegerType;
use rocm_gen_parse::c::{Kind, Token, closing};

use super::cursor::Parser;
use super::names::Entity;
use crate::types::Type;
use crate::{ConstantVariable, Value};

impl<'a> Parser<'a, '_> {
    /// Records a constant variable. Later expressions may use an integer, as GCC and Clang allow in C too.
    pub fn declare_constant(&mut self, name: Token<'a>, ty: Type<'a>, initialiser: &[Token<'a>]) {
        let mut value = self.value_of(initialiser);
        if let Some(Value::Integer(number)) = value
            && let Some(kind) = self.names.target.integer_type(ty)
        {
            let integer = kind.wrap(number);
            self.names.declare(name.text, Entity::Constant(integer));
            value = Some(Value::Integer(integer.value));
        }
        if !self.statement.is_system {
            let value =
                value.unwrap_or_else(|| Value::Expression(self.plain_spelling(initialiser)));
            let scopes = self.names.path(self.names.current);
            self.findings.declarations.constants.push(ConstantVariable { name, scopes, value });
        }
    }

    /// The value of `tokens`, unless they are a type, an attribute, a statement or a mere name.
    pub fn value_of(&mut self, tokens: &[Token<'a>]) -> Option<Value<'a>> {
        if let Some(integer) = self.evaluate(tokens) {
            return Some(Value::Integer(integer.value));
        }
        let tokens = without_parentheses(tokens);
        if let Some(address) = self.address(tokens) {
            let pointer = IntegerType::signed(8 * self.names.target.pointer_size as u32);
            return Some(Value::Integer(pointer.wrap(address).value));
        }
        let first = tokens.first()?;
        let has = |kind: Kind| tokens.iter().any(|token| token.kind == kind);
        let has_mark = |mark: &str| tokens.iter().any(|token| token.is(mark));
        let is_keyword = self.names.dialect.keyword(first.text).is_some() && !first.is("sizeof");
        if is_keyword || first.is("[") || has_mark(";") {
            None
        } else if tokens.iter().all(|token| token.kind == Kind::String) {
            Some(Value::Text(self.plain_spelling(tokens)))
        } else if has(Kind::Number)
            || has_mark("{")
            || tokens.iter().any(|token| token.text.starts_with("__builtin_"))
        {
            Some(Value::Expression(self.plain_spelling(tokens)))
        } else {
            None
        }
    }

    /// The integer in `(xy_stream)2` or `reinterpret_cast<xy_stream>(2)`.
    fn address(&mut self, tokens: &[Token<'a>]) -> Option<i128> {
        let mut rest = tokens;
        // A cast to `void*` may stand inside the one to the handle.
        for _ in 0..2 {
            let (ty, operand) = match rest {
                [null] if null.is("nullptr") || null.is("__null") => return Some(0),
                [open, ..] if open.is("(") => {
                    let close = closing(rest, 0)?;
                    (&rest[1..close], &rest[close + 1..])
                }
                [cast, open, ..] if cast.text.ends_with("_cast") && open.is("<") => {
                    let close = rest.iter().position(|token| token.is(">"))?;
                    (&rest[2..close], &rest[close + 1..])
                }
                _ => return None,
            };
            self.known_type(ty)?.pointee()?;
            if let Some(integer) = self.evaluate(operand) {
                return Some(integer.value);
            }
            rest = without_parentheses(operand);
        }
        None
    }

    /// The tokens with each number in one notation, and each integer item of an initialiser evaluated.
    fn plain_spelling(&mut self, tokens: &[Token<'a>]) -> &'a str {
        let is_separator = |token: &Token<'_>| token.is("{") || token.is("}") || token.is(",");
        let mut words: Vec<String> = Vec::new();
        for piece in tokens.split_inclusive(is_separator) {
            let (item, separator) =
                piece.split_at(piece.len() - usize::from(piece.last().is_some_and(is_separator)));
            match (item, self.evaluate(item)) {
                (_, Some(integer)) => words.push(integer.value.to_string()),
                ([null], _) if null.is("NULL") => words.push("0".to_owned()),
                _ => words.extend(item.iter().map(|token| self.plain_token(token))),
            }
            if separator.first().is_some_and(|brace| brace.is("}")) {
                words.pop_if(|last| last == ",");
            }
            words.extend(separator.iter().map(|token| token.text.to_owned()));
        }
        self.names.arena.keep_text(&words.join(" "))
    }

    fn plain_token(&mut self, token: &Token<'a>) -> String {
        if token.kind != Kind::Number {
            return token.text.to_owned();
        }
        let integer = self.evaluate(&[*token]).map(|integer| integer.value.to_string());
        integer.or_else(|| plain_float(token.text)).unwrap_or_else(|| token.text.to_owned())
    }
}

fn without_parentheses<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    // Real macros have a few pairs, and each costs a search for its end.
    for _ in 0..8 {
        if tokens.first().is_some_and(|open| open.is("("))
            && closing(tokens, 0) == Some(tokens.len() - 1)
        {
            tokens = &tokens[1..tokens.len() - 1];
        }
    }
    tokens
}

fn plain_float(text: &str) -> Option<String> {
    Some(match text.strip_suffix(['f', 'F']) {
        Some(digits) => format!("{:?}f", digits.parse::<f32>().ok()?),
        None => format!("{:?}", text.parse::<f64>().ok()?),
    })
}
