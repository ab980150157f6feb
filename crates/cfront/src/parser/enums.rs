//! Enums, with the value of each enumerator.

use std::sync::OnceLock;

use rocm_gen_parse::c::expression::Integer;

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser};
use super::names::{Entity, Origin};
use super::tags::Tag;
use crate::types::{Builtin, Enum, Enumerator, Type, TypeKind};

impl<'a> Parser<'a, '_> {
    /// Reads from `enum` to the end of its name or its body.
    pub fn enum_specifier(&mut self) -> Parsed<'a, Type<'a>> {
        let keyword = self.here();
        self.position += 1;
        let is_scoped = self.is_cxx() && (self.take("class") || self.take("struct"));
        let mut attributes = Attributes::default();
        if self.is_at("class")
            && self.name(1).is_some()
            && (self.is_ahead(2, "{") || self.is_ahead(2, ":"))
        {
            self.note_invalid("`enum class` is C++'s alone");
        }
        let name = match self.tag(&mut attributes)? {
            Tag::Qualified(ty) => return Ok(ty),
            Tag::Plain(name) => name,
        };
        let mut fixed = None;
        // A `:` with no type after it makes a bit-field.
        if self.is_at(":")
            && (self.starts_type(1) || self.name(1).is_some() || self.is_ahead(1, "::"))
        {
            self.position += 1;
            fixed = self.specifiers()?.ty;
        } else if is_scoped {
            fixed = Some(Type::builtin(Builtin::Int));
        }

        let has_body = self.is_at("{");
        let found = match self.known_tag(name, has_body || self.is_at(";")) {
            Some(Type { kind: TypeKind::Enum(known), .. })
                if !has_body || known.enumerators.get().is_none() =>
            {
                known
            }
            _ => {
                if self.is_cxx() && !has_body && fixed.is_none() {
                    self.note_invalid("only C can declare an enum without its members");
                }
                let new = &*self.names.arena.keep(Enum {
                    name: self.tag_name(name, keyword, has_body),
                    is_scoped,
                    enumerators: OnceLock::new(),
                    fixed: fixed.and_then(Type::as_builtin),
                    chosen: OnceLock::new(),
                });
                self.declare_tag(name, Type::new(TypeKind::Enum(new)), has_body);
                new
            }
        };
        if has_body {
            found.name.defined_at.get_or_init(|| keyword);
            self.enum_body(found, fixed, attributes)?;
        }
        Ok(Type { has_keyword: true, ..Type::new(TypeKind::Enum(found)) })
    }

    fn enum_body(
        &mut self,
        found: &'a Enum<'a>,
        fixed: Option<Type<'a>>,
        mut attributes: Attributes<'a>,
    ) -> Parsed<'a, ()> {
        let outer = self.names.current;
        if self.is_cxx() {
            self.names.current = self.names.inner_scope(found.name.tag, false);
        }
        let enumerators = self.enumerators(fixed);
        let inner = std::mem::replace(&mut self.names.current, outer);
        let enumerators = enumerators?;
        if inner != outer && !found.is_scoped {
            for enumerator in &enumerators {
                if let Some(entity) = self.names.entity(Some(inner), enumerator.name) {
                    self.names.declare_in(outer, enumerator.name, entity);
                }
            }
        }
        self.attributes(&mut attributes)?;

        let values: Option<Vec<i128>> = enumerators.iter().map(|member| member.value).collect();
        if let Some(values) = values
            && fixed.is_none()
            && attributes.resizing.is_none()
        {
            let least = values.iter().copied().min().unwrap_or(0);
            let greatest = values.iter().copied().max().unwrap_or(0);
            found
                .chosen
                .get_or_init(|| self.names.target.enum_type(least, greatest, attributes.is_packed));
        }
        found.enumerators.get_or_init(|| self.names.arena.keep_slice(&enumerators));

        Ok(())
    }

    /// Reads from the `{` to the `}`.
    fn enumerators(&mut self, fixed: Option<Type<'a>>) -> Parsed<'a, Vec<Enumerator<'a>>> {
        let fixed = fixed.and_then(|ty| self.names.target.integer_type(ty));
        let mut enumerators = Vec::new();
        let mut next = Some(0);
        self.position += 1;
        while !self.is_at("}") {
            let Some(name) = self.name(0) else {
                self.note_invalid("an enumerator has no name");
                return Err(self.unreadable("an enumerator has no name"));
            };
            self.position += 1;
            self.attributes(&mut Attributes::default())?;
            while self.name(0).is_some() {
                self.pass_over_macro()?;
            }
            if self.take("=") {
                let expression = self.take_expression()?;
                next = self.evaluate(expression).map(|constant| constant.value);
            }
            let constant = match fixed {
                Some(kind) => next.map(|value| kind.wrap(value)),
                None => next.and_then(Integer::enumerator),
            };
            let entity = match constant {
                Some(constant) => Entity::Constant(constant),
                None => Entity::Object(Type::builtin(Builtin::Int), Origin::Other),
            };
            self.names.declare(name.text, entity);
            let value = constant.map(|constant| constant.value);
            enumerators.push(Enumerator { name: name.text, value });
            next = value.map(|value| value + 1);
            if !self.take(",") {
                break;
            }
        }
        self.expect("}", "an enum is malformed")?;
        Ok(enumerators)
    }
}
