//! Constant expressions in declarations, with the enumerators, casts and `sizeof` in them.

use rocm_gen_parse::c::expression::{Integer, IntegerType, Scope};
use rocm_gen_parse::c::{Kind, Token, expression};

use super::cursor::{Findings, Parser};
use super::names::{Entity, Names};
use super::statement::Statement;
use crate::Value;
use crate::types::{Type, TypeKind};

impl<'a> Parser<'a, '_> {
    /// The value of `tokens`, if they are an integer constant.
    pub fn evaluate(&mut self, tokens: &[Token<'a>]) -> Option<Integer> {
        match expression::evaluate(tokens, self) {
            Ok(value) => Some(value),
            Err(fault) => {
                if fault.is_limit() {
                    self.findings.exceeded_limit = Some(fault.diagnostic(self.here().span()));
                }
                None
            }
        }
    }

    /// The value of `tokens`, if they are a constant that is not negative.
    pub fn count(&mut self, tokens: &[Token<'a>]) -> Option<u64> {
        self.evaluate(tokens)?.value.try_into().ok()
    }

    /// The type that all of `tokens` spell, if they start with one that is declared.
    pub fn known_type(&mut self, tokens: &[Token<'a>]) -> Option<Type<'a>> {
        let mut inner = self.within(tokens)?;
        let is_qualified = inner.is_at("::") || inner.is_ahead(1, "::");
        if !inner.starts_type(0) && !is_qualified {
            return None;
        }
        let ty = inner.type_name().ok()?;
        let is_unknown = is_qualified && matches!(ty.kind, TypeKind::Opaque(_));
        if inner.is_at_end() && !is_unknown { Some(ty) } else { None }
    }

    /// What all of `tokens` name.
    pub fn entity_named(&mut self, tokens: &[Token<'a>]) -> Option<Entity<'a>> {
        let mut inner = self.within(tokens)?;
        let name = inner.qualified_name().ok()?;
        if name.is_opaque || !inner.is_at_end() {
            return None;
        }
        self.names.entity(name.scope, name.last)
    }

    fn size_of(&mut self, operand: &[Token<'a>]) -> Option<u64> {
        if let [literal] = operand
            && literal.kind == Kind::String
            && literal.text.starts_with('"')
            && !literal.text.contains('\\')
        {
            return Some(literal.text.len() as u64 - 1);
        }
        let ty = self.operand_type(operand)?;
        Some(self.names.target.layout(ty).ok()?.size)
    }

    fn operand_type(&mut self, operand: &[Token<'a>]) -> Option<Type<'a>> {
        self.known_type(operand).or_else(|| self.type_of_expression(operand))
    }

    /// `offsetof(type, member)`, where the member may be `a.b`.
    fn offset_of(&mut self, operand: &[Token<'a>]) -> Option<u64> {
        let comma = operand.iter().rposition(|token| token.is(","))?;
        let mut ty = self.known_type(&operand[..comma])?;
        let mut bits = 0;
        for name in operand[comma + 1..].iter().filter(|token| !token.is(".")) {
            let TypeKind::Record(record) = ty.resolved().kind else { return None };
            let body = record.body()?;
            body.layout.ok()?;
            let member = body.members.iter().find(|member| member.name == Some(name.text))?;
            bits += member.offset;
            ty = member.ty;
        }
        Some(bits / 8)
    }
}

impl<'a> Scope<'a> for Parser<'a, '_> {
    fn long_bits(&self) -> u32 {
        8 * self.names.target.long_size as u32
    }

    fn is_char_signed(&self) -> bool {
        self.names.target.char_is_signed
    }

    fn constant(&mut self, name: &[Token<'a>]) -> Option<Integer> {
        match self.entity_named(name)? {
            Entity::Constant(value) => Some(value),
            _ => None,
        }
    }

    fn integer_type(&mut self, name: &[Token<'a>]) -> Option<IntegerType> {
        let ty = self.known_type(name)?;
        self.names.target.integer_type(ty)
    }

    fn measure(&mut self, operator: &str, operand: &[Token<'a>]) -> Option<Integer> {
        let bytes = match operator {
            "sizeof" => self.size_of(operand)?,
            "alignof" | "_Alignof" | "__alignof" | "__alignof__" => {
                let ty = self.operand_type(operand)?;
                self.names.target.layout(ty).ok()?.alignment
            }
            "__builtin_offsetof" => self.offset_of(operand)?,
            _ => return None,
        };
        Some(IntegerType::unsigned(8 * self.names.target.pointer_size as u32).wrap(bytes.into()))
    }
}

impl<'a> Names<'a> {
    /// The value of `tokens` in the global scope, if they are an integer constant.
    pub fn evaluate(&mut self, tokens: &[Token<'a>]) -> Option<Integer> {
        self.with_parser(tokens, |parser| parser.evaluate(tokens))
    }

    /// The same for a constant of any kind.
    pub fn value_of(&mut self, tokens: &[Token<'a>]) -> Option<Value<'a>> {
        self.with_parser(tokens, |parser| parser.value_of(tokens))
    }

    /// The type that `tokens` spell in the global scope. A tag needs no keyword.
    pub fn type_named(&mut self, tokens: &[Token<'a>]) -> Option<Type<'a>> {
        let spelt = self.with_parser(tokens, |parser| parser.known_type(tokens));
        match tokens {
            [name] if spelt.is_none() => self.tag(None, name.text),
            _ => spelt,
        }
    }

    fn with_parser<T>(
        &mut self,
        tokens: &[Token<'a>],
        read: impl FnOnce(&mut Parser<'a, '_>) -> Option<T>,
    ) -> Option<T> {
        if tokens.is_empty() {
            return None;
        }
        let (statement, mut findings) = (Statement::default(), Findings::default());
        read(&mut Parser {
            statement: &statement,
            tokens,
            position: 0,
            names: self,
            findings: &mut findings,
            depth: 0,
        })
    }
}
