//! The name after `struct`, `union`, `class` or `enum`, and the scope that it is declared in.

use std::sync::OnceLock;

use rocm_gen_parse::c::Token;

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser};
use super::names::ScopeId;
use super::undefined::is_macro_like;
use crate::types::{TagName, Type};

pub(super) enum Tag<'a> {
    /// One word, or none.
    Plain(Option<&'a str>),
    /// The type that a name with `::` or template arguments refers to.
    Qualified(Type<'a>),
}

impl<'a> Parser<'a, '_> {
    /// Reads the attributes and the name that follow the keyword.
    pub fn tag(&mut self, attributes: &mut Attributes<'a>) -> Parsed<'a, Tag<'a>> {
        self.attributes(attributes)?;
        while self.is_macro_before_tag() {
            self.pass_over_macro()?;
            self.attributes(attributes)?;
        }
        if self.is_cxx() && (self.is_at("::") || self.is_ahead(1, "::") || self.is_ahead(1, "<")) {
            return Ok(Tag::Qualified(self.qualified_type()?));
        }
        let name = self.name(0).map(|name| name.text);
        if name.is_some() {
            self.position += 1;
        } else if !self.is_at("{") && !self.is_at(":") {
            self.note_invalid("a tag is missing, or is a keyword");
            return Err(self.unreadable("a tag is missing, or is a keyword"));
        }
        if self.is_at("final") && (self.is_ahead(1, "{") || self.is_ahead(1, ":")) {
            self.position += 1;
        }
        Ok(Tag::Plain(name))
    }

    /// Whether the word here stands between the keyword and the tag of a definition.
    fn is_macro_before_tag(&self) -> bool {
        if !self.name(0).is_some_and(is_macro_like) {
            return false;
        }
        if self.is_ahead(1, "(") {
            let is_before_tag = |after| self.is_ahead(after, "{") || self.name(after).is_some();
            return self.after_group(1).is_some_and(is_before_tag);
        }
        let has_bases = self.is_ahead(2, ":") && self.peek(3).is_some_and(Token::is_word);
        self.name(1).is_some() && !self.is_ahead(1, "final") && (self.is_ahead(2, "{") || has_bases)
    }

    /// The type that has this tag already. A declaration looks only in its own scope.
    pub fn known_tag(&self, name: Option<&'a str>, is_declaration: bool) -> Option<Type<'a>> {
        if is_declaration {
            self.names.tag_declared_here(name?)
        } else {
            self.names.tag(None, name?)
        }
    }

    /// A tag that is merely mentioned belongs to the namespace, also inside a class.
    fn scope_of_tag(&self, has_body: bool) -> ScopeId {
        if has_body || self.is_at(";") { self.names.current } else { self.names.namespace() }
    }

    pub fn tag_name(
        &self,
        tag: Option<&'a str>,
        keyword: Token<'a>,
        has_body: bool,
    ) -> TagName<'a> {
        let scopes = self.names.path(self.scope_of_tag(has_body));
        TagName {
            tag,
            typedef: OnceLock::new(),
            scopes,
            declared_at: keyword,
            defined_at: OnceLock::new(),
        }
    }

    pub fn declare_tag(&mut self, name: Option<&'a str>, ty: Type<'a>, has_body: bool) {
        if !self.statement.is_system {
            self.findings.declarations.types.push(ty);
        }
        if let Some(name) = name {
            self.names.declare_tag(self.scope_of_tag(has_body), name, ty);
        }
    }
}
