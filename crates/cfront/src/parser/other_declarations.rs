//! The declarations that give no symbol: typedefs, `using`, assertions, and what is skipped whole.

use rocm_gen_parse::c::spell;

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser};
use super::declarator::Declarator;
use super::names::Entity;
use crate::types::{Enum, Record, TypeKind, Typedef};
use crate::word_lists::keywords::Keyword;

/// What is known of a declaration that was skipped.
#[derive(Default)]
pub(super) struct Skipped {
    /// Whether it has a parameter list.
    pub is_function: bool,
    /// Whether it is a function that is not defined here.
    pub needs_symbol: bool,
    /// Whether it is a typedef, static or inline.
    pub is_local: bool,
}

impl<'a> Parser<'a, '_> {
    pub fn declare_typedef(&mut self, declarator: &Declarator<'a>) -> Parsed<'a, ()> {
        let Some(name) = declarator.name else {
            return Err(self.unreadable("a typedef has no name"));
        };
        if let TypeKind::Enum(Enum { name: tag, .. }) | TypeKind::Record(Record { name: tag, .. }) =
            declarator.ty.kind
        {
            tag.typedef.get_or_init(|| name.text);
        }
        let typedef = self.names.arena.keep(Typedef {
            name,
            scopes: self.names.path(self.names.current),
            target: declarator.ty,
            is_system: self.statement.is_system,
            alignment: declarator.attributes.alignment,
        });
        let ty = self.derive(TypeKind::Typedef(typedef))?;
        self.names.declare(name.text, Entity::Type(ty));
        if !self.statement.is_system {
            self.findings.declarations.types.push(ty);
        }
        Ok(())
    }

    /// Reads `using namespace a;`, `using a = b;` or `using a::b;`.
    pub fn using_declaration(&mut self) -> Parsed<'a, ()> {
        self.position += 1;
        if self.take("namespace") {
            let name = self.qualified_name()?;
            if let Some(namespace) = self.names.scope(name.scope, name.last) {
                self.names.use_namespace(namespace);
            }
        } else if let Some(name) = self.name(0)
            && !self.is_ahead(1, "::")
        {
            self.position += 1;
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            self.expect("=", "a `using` is malformed")?;
            let ty = self.type_name()?;
            self.declare_typedef(&Declarator { name: Some(*name), ty, attributes })?;
        } else {
            let start = self.position;
            let name = self.qualified_name()?;
            let entity = match self.names.entity(name.scope, name.last) {
                Some(entity) if !name.is_opaque => entity,
                _ => Entity::Type(self.opaque(&spell(&self.tokens[start..self.position]))),
            };
            if self.names.declared_here(name.last).is_none()
                && !matches!(entity, Entity::Object(..))
            {
                self.names.declare(name.last, entity);
            }
        }
        self.expect(";", "a `using` does not end in `;`")
    }

    pub fn static_assertion(&mut self) -> Parsed<'a, ()> {
        self.take_keyword();
        self.take_group()?;
        self.expect(";", "an assertion does not end in `;`")
    }

    /// Moves past the declaration that starts here, but not past either end of a scope.
    pub fn skip_declaration(&mut self) -> Skipped {
        let start = self.position;
        let mut skipped = Skipped::default();
        let mut is_defined = false;
        while let Some(token) = self.peek(0) {
            match self.keyword(0) {
                Some(Keyword::Typedef | Keyword::Inline | Keyword::Constexpr | Keyword::Friend) => {
                    skipped.is_local = true
                }
                Some(Keyword::Static) if self.depth == 0 => skipped.is_local = true,
                Some(Keyword::Template) if self.is_ahead(1, "<") => {
                    self.position += 1;
                    drop(self.take_angle_brackets());
                    continue;
                }
                Some(Keyword::Attribute | Keyword::Typeof) => {
                    self.position += self.after_group(1).unwrap_or(1);
                    continue;
                }
                _ => {}
            }
            match token.mark {
                b'}' if self.position > start => break,
                b';' => {
                    self.position += 1;
                    break;
                }
                b'=' => is_defined |= skipped.is_function,
                b'(' => skipped.is_function = true,
                b'{' => is_defined = true,
                _ => {}
            }
            let is_group = matches!(token.mark, b'(' | b'[' | b'{');
            self.position += if is_group { self.after_group(0).unwrap_or(1) } else { 1 };
            // A function's body needs no `;`, though a constructor's initialisers look like one.
            let goes_on =
                self.peek(0).is_some_and(|next| matches!(next.mark, b';' | b',' | b'{' | b'('));
            if token.is("{") && skipped.is_function && !goes_on {
                break;
            }
        }
        skipped.needs_symbol = skipped.is_function && !is_defined && !skipped.is_local;
        skipped
    }
}
