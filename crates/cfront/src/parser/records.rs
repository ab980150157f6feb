//! Structs, unions and classes: their data members, and whether their layout can be known.

use std::sync::OnceLock;

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser, Stop};
use super::declarator::Naming;
use super::names::Entity;
use super::pragmas::Packing;
use super::specifiers::Specifiers;
use super::tags::Tag;
use super::undefined::is_macro_like;
use crate::toolchain::target::Family;
use crate::types::layout::{RecordRules, lay_out};
use crate::types::{Alignment, Member, Record, RecordBody, Type, TypeKind};
use crate::word_lists::keywords::Keyword;
use crate::{Cpu, Fault, Mention, System};

/// A record's body, as far as it has been read.
#[derive(Default)]
struct Body<'a> {
    members: Vec<Member<'a>>,
    /// Why the members do not tell the layout.
    doubt: Option<&'static str>,
    /// Whether a library would define some of its member functions.
    has_external_members: bool,
    has_own_copying: bool,
}

impl<'a> Parser<'a, '_> {
    /// Reads from `struct`, `union` or `class` to the end of its name or its body.
    pub fn record_specifier(&mut self, is_in_typedef: bool) -> Parsed<'a, Type<'a>> {
        let (keyword, start) = (self.here(), self.position);
        let passed_over = self.findings.passed_over;
        self.position += 1;
        let mut attributes = Attributes::default();
        let name = match self.tag(&mut attributes)? {
            Tag::Qualified(_) if self.is_at("{") || self.is_at(":") => return Err(Stop::CxxOnly),
            Tag::Qualified(ty) => return Ok(ty),
            Tag::Plain(name) => name,
        };
        let name_token = self.tokens[self.position - 1];
        let mut body = Body::default();
        if self.is_cxx() && self.is_at(":") {
            body.doubt = Some("a class has a base class");
            while !self.is_at("{") && !self.is_at_end() {
                self.position += 1;
            }
        }
        let has_body = self.is_at("{");
        let record = match self.known_tag(name, has_body || self.is_at(";")) {
            Some(Type { kind: TypeKind::Record(known), .. })
                if !has_body || known.body().is_none() =>
            {
                known
            }
            _ => {
                let tag_name = self.tag_name(name, keyword, has_body);
                let new = Record { name: tag_name, keyword: keyword.text, body: OnceLock::new() };
                let new = &*self.names.arena.keep(new);
                let ty = Type::new(TypeKind::Record(new));
                self.declare_tag(name, ty, has_body);
                if self.names.open_parameter_lists > 0 && !has_body && !self.statement.is_system {
                    self.findings.declarations.first_named_in_parameters.push(ty);
                }
                new
            }
        };
        let ty = Type { has_keyword: true, ..Type::new(TypeKind::Record(record)) };
        if !has_body {
            return Ok(ty);
        }

        record.name.defined_at.get_or_init(|| keyword);
        let packing = self.statement.packing_at(self.position);
        self.members(name, &mut body)?;
        // GCC goes by the packing at the end of the body, and Clang by that at its start.
        if packing == Packing::Unknown || packing != self.statement.packing_at(self.position - 1) {
            body.doubt = Some("a `#pragma` that bears on a struct is not understood");
        }
        self.attributes(&mut attributes)?;
        if self.findings.passed_over != passed_over || self.is_macro_after_body(is_in_typedef) {
            body.doubt = Some("an undefined macro stands in a struct");
        }
        if body.has_external_members && !self.statement.is_system {
            let is_marked = self.statement.is_marked(start..self.position);
            self.findings
                .declarations
                .cxx_only
                .push(Mention { names: vec![name_token], is_marked });
        }
        self.define_record(record, body, &attributes, packing);
        Ok(ty)
    }

    /// Whether the word after a body may be an undefined `PACKED`, and not a name.
    fn is_macro_after_body(&self, is_in_typedef: bool) -> bool {
        self.name(0).is_some_and(is_macro_like)
            && (self.is_macro_before_name()
                || (self.depth == 1 && !is_in_typedef && self.is_ahead(1, ";")))
    }

    fn define_record(
        &mut self,
        record: &Record<'a>,
        mut body: Body<'a>,
        attributes: &Attributes<'a>,
        packing: Packing,
    ) {
        let target = &self.names.target;
        let is_msvc = target.triple.system == System::WindowsMsvc;
        let rules = RecordRules {
            is_union: record.is_union(),
            is_packed: attributes.is_packed,
            alignment: attributes.alignment,
            packing: match packing {
                Packing::Bytes(bytes) => Some(bytes),
                _ => target.packing,
            },
            has_ms_bit_fields: is_msvc
                || attributes.has_ms_layout.unwrap_or(target.has_ms_bit_fields),
            empty_size: match (self.is_cxx(), is_msvc) {
                (true, _) => 1,
                (false, true) => 4,
                (false, false) => 0,
            },
        };
        let is_plain = |is_packed: bool, alignment| !is_packed && alignment == Alignment::Natural;
        let is_laid_out_plainly = packing == Packing::Default
            && attributes.has_ms_layout.is_none()
            && is_plain(attributes.is_packed, attributes.alignment)
            && body.members.iter().all(|member| is_plain(member.is_packed, member.alignment));
        let has_bit_fields = body.members.iter().any(|member| member.bits.is_some());
        let layout = match body.doubt {
            Some(reason) => Err(reason),
            None if attributes.has_other_byte_order => Err("a struct has the other byte order"),
            None if target.family == Family::Gcc
                && target.packing.is_some()
                && (!is_laid_out_plainly || has_bit_fields) =>
            {
                Err(
                    "GCC's -fpack-struct has rules of its own for bit-fields, pragmas and attributes",
                )
            }
            None if attributes.has_ms_layout.is_some() && target.triple.cpu != Cpu::X86_64 => {
                Err("compilers differ on `ms_struct` for this processor")
            }
            None => lay_out(target, &rules, &mut body.members),
        };
        let members = self.names.arena.keep_slice(&body.members);
        record.body.get_or_init(|| RecordBody {
            members,
            layout,
            has_own_copying: body.has_own_copying,
            is_laid_out_plainly,
            is_nested: self.depth > 1,
            is_system: self.statement.is_system,
        });
    }

    /// Reads from the `{` to the `}`. A member that cannot be read leaves the layout in doubt.
    fn members(&mut self, class: Option<&'a str>, body: &mut Body<'a>) -> Parsed<'a, ()> {
        let outer = self.names.current;
        if self.is_cxx() {
            self.names.current = self.names.inner_scope(class, false);
        }
        self.position += 1;
        while !self.is_at("}") && !self.is_at_end() {
            let start = self.position;
            let Err(stop) = self.member_declaration(class, body) else { continue };
            self.position = start;
            let skipped = self.skip_declaration();
            match stop {
                Stop::Limit(_) => return Err(stop),
                Stop::Unreadable(_) if self.is_cxx() && skipped.is_function => {}
                Stop::Unreadable(fault) => {
                    body.doubt = Some("a member of a struct cannot be read");
                    self.note_fault(fault);
                }
                Stop::CxxOnly => body.has_external_members |= skipped.needs_symbol,
            }
            let head = self.tokens[start..self.position].split(|token| token.is("{")).next();
            let count =
                |word: &str| head.into_iter().flatten().filter(|token| token.is(word)).count();
            if count("virtual") > 0 {
                body.doubt = Some("a class has virtual functions");
            }
            let is_copy_constructor =
                class.is_some_and(|class| count(class) > 1) && count("operator") == 0;
            body.has_own_copying |=
                (count("~") > 0 || is_copy_constructor) && count("default") == 0;
        }
        self.names.current = outer;
        self.expect("}", "a struct is not closed")
    }

    fn member_declaration(
        &mut self,
        class: Option<&'a str>,
        body: &mut Body<'a>,
    ) -> Parsed<'a, ()> {
        if self.take(";") {
            return Ok(());
        }
        if self.keyword(0) == Some(Keyword::Access) && self.is_ahead(1, ":") {
            self.position += 2;
            return Ok(());
        }
        let specifiers = self.specifiers()?;
        if specifiers.ty.is_none() {
            return match self.keyword(0) {
                Some(Keyword::Using) => self.using_declaration(),
                Some(Keyword::StaticAssert) => self.static_assertion(),
                _ if self.is_cxx() => Err(Stop::CxxOnly),
                _ => Err(self.unreadable("a member has no type")),
            };
        }
        let previous = self.tokens[self.position - 1].text;
        let is_constructor = Some(previous) == class && self.is_at("(") && !self.is_ahead(1, "*");
        if self.is_cxx() && is_constructor {
            return Err(Stop::CxxOnly);
        }
        if self.is_at(";") {
            self.anonymous_member(&specifiers, body);
        }
        while !self.is_at(";") {
            self.member(&specifiers, body)?;
            if !self.take(",") {
                break;
            }
        }
        self.expect(";", "a member does not end in `;`")
    }

    fn anonymous_member(&mut self, specifiers: &Specifiers<'a>, body: &mut Body<'a>) {
        let Some(ty) = specifiers.ty else { return };
        let is_member = match ty.resolved().kind {
            // Microsoft's extension takes a struct by its tag or typedef too.
            TypeKind::Record(_) if self.names.target.has_ms_members && !self.is_cxx() => true,
            TypeKind::Record(record) => record.name.for_linkage().is_none(),
            // An undefined macro that stands for some members.
            TypeKind::Opaque(_) => true,
            _ => false,
        };
        if is_member {
            let Attributes { is_packed, alignment, .. } = specifiers.attributes;
            body.members.push(Member {
                name: None,
                ty,
                bits: None,
                offset: 0,
                is_packed,
                alignment,
            });
        }
    }

    fn member(&mut self, specifiers: &Specifiers<'a>, body: &mut Body<'a>) -> Parsed<'a, ()> {
        let naming = if self.is_at(":") { Naming::Optional } else { Naming::Required };
        let mut declarator = self.declarator(specifiers, naming)?;
        if specifiers.is_typedef {
            return self.declare_typedef(&declarator);
        }
        if declarator.ty.as_function().is_some() {
            let fault = Fault { at: self.here(), reason: "a member function is C++'s alone" };
            return Err(if self.is_cxx() { Stop::CxxOnly } else { Stop::Unreadable(fault) });
        }
        let mut bits = None;
        if self.take(":") {
            let width = self.take_expression()?;
            bits = self.count(width);
            if bits.is_none() {
                body.doubt = Some("the width of a bit-field has no known value");
            }
            self.attributes(&mut declarator.attributes)?;
        }
        let name = declarator.name.map(|name| name.text);
        let mut initial_value = None;
        if self.is_cxx() && (self.take("=") || self.is_at("{")) {
            let expression = self.take_expression()?;
            initial_value = self.evaluate(expression);
        }
        if !specifiers.is_static {
            let Attributes { is_packed, alignment, .. } = declarator.attributes;
            body.members.push(Member {
                name,
                ty: declarator.ty,
                bits,
                offset: 0,
                is_packed,
                alignment,
            });
        } else if let (Some(name), Some(value)) = (name, initial_value) {
            self.names.declare(name, Entity::Constant(value));
        }
        Ok(())
    }
}
