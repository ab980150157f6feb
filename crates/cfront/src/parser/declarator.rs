//! Declarators: the pointers, arrays and parameter lists around a name.

use rocm_gen_parse::c::{Token, spell};

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser, Stop};
use super::specifiers::Specifiers;
use super::undefined::is_macro_like;
use crate::Fault;
use crate::types::{Array, Length, Parameter, Qualifiers, Signature, Type, TypeKind};
use crate::word_lists::keywords::Keyword;

/// One name of a declaration, with all that is said of it.
pub(super) struct Declarator<'a> {
    pub name: Option<Token<'a>>,
    pub ty: Type<'a>,
    pub attributes: Attributes<'a>,
}

/// Whether a declarator has a name. Where it need not, `(` may open a parameter list instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    Optional,
}

impl<'a> Parser<'a, '_> {
    /// Reads a declarator, and the attributes and the asm label after it.
    pub fn declarator(
        &mut self,
        specifiers: &Specifiers<'a>,
        naming: Naming,
    ) -> Parsed<'a, Declarator<'a>> {
        let Some(mut ty) = specifiers.ty else { return Err(self.unreadable("it has no type")) };
        let mut attributes = specifiers.attributes;
        if let Some(resizing) = attributes.resizing.take() {
            ty = self.resize(ty, resizing)?;
        }
        let mut declarator = Declarator { name: None, ty, attributes };
        self.pointers_and_rest(&mut declarator, naming)?;
        if self.peek(0).is_some_and(|next| next.is_word() || next.is("[")) {
            self.trailer(&mut declarator)?;
        }

        let attributes = &declarator.attributes;
        if let Some(resizing) = attributes.resizing {
            declarator.ty = self.resize(declarator.ty, resizing)?;
        }
        // `noreturn` belongs to a function, but to the type of a pointer to one.
        let is_noreturn = attributes.is_noreturn && declarator.ty.as_function().is_none();
        if attributes.convention.is_some() || is_noreturn {
            let of_type = Attributes { is_noreturn, ..*attributes };
            declarator.ty = self.with_call_attributes(declarator.ty, &of_type);
        }
        Ok(declarator)
    }

    fn pointers_and_rest(
        &mut self,
        declarator: &mut Declarator<'a>,
        naming: Naming,
    ) -> Parsed<'a, ()> {
        while self.pointer_part(declarator)? {}
        if self.is_at("(") && (naming == Naming::Required || self.opens_inner_declarator()) {
            // What follows the parentheses binds first, so it is read first.
            let inside = self.position + 1;
            self.take_group()?;
            declarator.ty = self.suffixes(declarator.ty, &mut declarator.attributes)?;
            let end = std::mem::replace(&mut self.position, inside);
            self.nested(|parser| parser.pointers_and_rest(declarator, naming))?;
            self.attributes(&mut declarator.attributes)?;
            self.expect(")", "a declarator is malformed")?;
            self.position = end;
            return Ok(());
        }
        self.declarator_name(declarator)?;
        declarator.ty = self.suffixes(declarator.ty, &mut declarator.attributes)?;
        Ok(())
    }

    /// Takes a `*` or `&`, or what may stand among them. False if none is next.
    fn pointer_part(&mut self, declarator: &mut Declarator<'a>) -> Parsed<'a, bool> {
        let Some(token) = self.peek(0) else { return Ok(false) };
        let arena = self.names.arena;
        if token.is("*") {
            declarator.ty = self.derive(TypeKind::Pointer(arena.keep(declarator.ty)))?;
            self.position += 1;
            return Ok(true);
        }
        if self.is_cxx() && (token.is("&") || token.is("&&")) {
            let target = arena.keep(declarator.ty);
            let kind = if token.is("&") {
                TypeKind::Reference(target)
            } else {
                TypeKind::RvalueReference(target)
            };
            declarator.ty = self.derive(kind)?;
            self.position += 1;
            return Ok(true);
        }
        match self.keyword(0) {
            Some(Keyword::Qualifier(qualifier)) => {
                declarator.ty = declarator.ty.qualified(qualifier);
                self.take_keyword();
            }
            Some(Keyword::Ignored) if token.text.starts_with('_') => self.position += 1,
            Some(Keyword::Convention | Keyword::Attribute) => {
                self.attribute_among_pointers(declarator)?
            }
            None if self.is_at_bracket_attribute() => self.attribute(&mut declarator.attributes)?,
            None if token.is_word() && self.is_macro_before_name() => self.pass_over_macro()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn attribute_among_pointers(&mut self, declarator: &mut Declarator<'a>) -> Parsed<'a, ()> {
        let mut attributes = declarator.attributes;
        // In `void (__stdcall *f(int))(char)`, it is about the function that is pointed to.
        let is_for_target = matches!(declarator.ty.kind, TypeKind::Function(_));
        if is_for_target {
            attributes = Attributes::default();
        }
        if self.keyword(0) == Some(Keyword::Convention) {
            self.note_convention(&mut attributes);
            self.position += 1;
        } else {
            self.attribute(&mut attributes)?;
        }
        if is_for_target {
            declarator.ty = self.with_call_attributes(declarator.ty, &attributes);
        } else {
            declarator.attributes = attributes;
        }
        Ok(())
    }

    /// Whether the `(` here groups a declarator, and does not start a parameter list.
    fn opens_inner_declarator(&self) -> bool {
        let Some(next) = self.peek(1) else { return false };
        match self.keyword(1) {
            Some(keyword) => matches!(keyword, Keyword::Convention | Keyword::Attribute),
            None if next.is_word() => {
                let is_name = [")", "(", "["].iter().any(|after| self.is_ahead(2, after));
                !self.starts_type(1) && (is_name || (is_macro_like(next) && self.is_ahead(2, "*")))
            }
            None => matches!(next.text, "*" | "&" | "&&" | "("),
        }
    }

    fn declarator_name(&mut self, declarator: &mut Declarator<'a>) -> Parsed<'a, ()> {
        let Some(token) = self.peek(0) else { return Ok(()) };
        if !token.is_word() {
            let starts_cxx_name = self.is_cxx() && (token.is("::") || token.is("~"));
            return if starts_cxx_name { Err(Stop::CxxOnly) } else { Ok(()) };
        }
        match self.keyword(0) {
            None if self.is_cxx() && (self.is_ahead(1, "::") || self.is_ahead(1, "<")) => {
                Err(Stop::CxxOnly)
            }
            None => {
                declarator.name = Some(*token);
                self.position += 1;
                Ok(())
            }
            Some(Keyword::Asm) => Ok(()),
            Some(Keyword::Operator) if !self.is_at_end_of_name(1) => Err(Stop::CxxOnly),
            Some(_) => {
                let reason = "a keyword stands where a name should";
                self.note_invalid(reason);
                Err(self.unreadable(reason))
            }
        }
    }

    /// Whether what stands `ahead` would end a name in C, and is no operator of C++.
    fn is_at_end_of_name(&self, ahead: usize) -> bool {
        self.is_ahead(ahead, ";")
            || self.is_ahead(ahead, ")")
            || (self.is_ahead(ahead, ",") && !self.is_ahead(ahead + 1, "("))
    }

    /// Reads any `[...]` and `(...)`, which make an array of `ty` or a function that returns it.
    fn suffixes(&mut self, ty: Type<'a>, attributes: &mut Attributes<'a>) -> Parsed<'a, Type<'a>> {
        if self.is_at("(") {
            return self.nested(|parser| parser.function_suffix(ty, attributes));
        }
        if !self.is_at("[") {
            return Ok(ty);
        }
        if self.is_at_bracket_attribute() {
            self.attributes(attributes)?;
            return self.suffixes(ty, attributes);
        }
        let length = self.array_length()?;
        let element = self.nested(|parser| parser.suffixes(ty, attributes))?;
        self.derive(TypeKind::Array(self.names.arena.keep(Array { element, length })))
    }

    fn array_length(&mut self) -> Parsed<'a, Length<'a>> {
        let bracket = self.here();
        let written = self.take_group()?;
        let mut bound = written;
        while let [first, rest @ ..] = bound
            && matches!(
                self.names.dialect.keyword(first.text),
                Some(Keyword::Static | Keyword::Qualifier(_))
            )
        {
            bound = rest;
        }
        let is_parameter = |word: &Token<'a>| {
            word.is_word()
                && self.names.open_parameters.iter().any(|open| open.name == Some(word.text))
        };
        let is_star = matches!(bound, [only] if only.is("*"));
        let is_variable = is_star || bound.iter().any(is_parameter);
        if self.is_cxx() && (is_variable || bound.len() < written.len()) {
            self.note_fault(Fault { at: bracket, reason: "this kind of array is C's alone" });
        }
        if bound.is_empty() {
            return Ok(Length::Unbounded);
        }
        // A definition may not say `[*]`, and any length agrees with that.
        if is_star {
            return Ok(Length::Unknown("1"));
        }
        Ok(match self.count(bound) {
            Some(count) if !is_variable => Length::Known(count),
            _ => Length::Unknown(self.names.arena.keep_text(&spell(bound))),
        })
    }

    fn function_suffix(
        &mut self,
        result: Type<'a>,
        attributes: &mut Attributes<'a>,
    ) -> Parsed<'a, Type<'a>> {
        self.position += 1;
        let mut signature = Signature {
            result,
            parameters: &[],
            is_variadic: false,
            has_empty_list: self.is_at(")") && !self.names.dialect.is_c23,
            convention: None,
            exceptions: None,
            is_noreturn: false,
        };
        let first = self.names.open_parameters.len();
        self.names.open_parameter_lists += 1;
        let outcome = self.parameters(&mut signature);
        self.names.open_parameter_lists -= 1;
        match self.names.open_parameters[first..] {
            [Parameter { name: None, ty }] if ty.is_void() => {}
            ref parameters => signature.parameters = self.names.arena.keep_slice(parameters),
        }
        self.names.open_parameters.truncate(first);
        outcome?;
        self.after_parameters(&mut signature, attributes)?;
        self.derive(TypeKind::Function(self.names.arena.keep(signature)))
    }

    /// Reads parameters into the open ones, up to and with the `)`.
    fn parameters(&mut self, signature: &mut Signature<'a>) -> Parsed<'a, ()> {
        while !self.is_at(")") && !self.is_at("...") {
            let specifiers = self.specifiers()?;
            if specifiers.ty.is_none() {
                return Err(self.unreadable("a parameter has no type"));
            }
            let Declarator { name, ty, .. } = self.declarator(&specifiers, Naming::Optional)?;
            self.names.open_parameters.push(Parameter { name: name.map(|name| name.text), ty });
            if self.is_at("=") {
                if !self.is_cxx() {
                    self.note_invalid("a default argument is C++'s alone");
                }
                self.take_expression()?;
            }
            if !self.take(",") {
                break;
            }
        }
        signature.is_variadic = self.take("...");
        self.expect(")", "its parameter list is malformed or not closed")
    }

    fn after_parameters(
        &mut self,
        signature: &mut Signature<'a>,
        attributes: &mut Attributes<'a>,
    ) -> Parsed<'a, ()> {
        while !self.is_at(";") {
            match self.keyword(0) {
                Some(Keyword::Attribute) => self.attribute(attributes)?,
                Some(Keyword::Exceptions) => {
                    let start = self.position;
                    self.position += 1;
                    if self.is_at("(") {
                        self.take_group()?;
                    }
                    let text = spell(&self.tokens[start..self.position]);
                    signature.exceptions = Some(self.names.arena.keep_text(&text));
                }
                // Only a member function can have these.
                Some(Keyword::Qualifier(Qualifiers::CONST)) if self.is_cxx() && self.depth > 1 => {
                    self.position += 1
                }
                None if self.is_at_bracket_attribute() => self.attribute(attributes)?,
                None if self.is_cxx() && self.take("->") => signature.result = self.type_name()?,
                _ => break,
            }
        }
        Ok(())
    }

    /// Reads what may stand between a declarator and its `,`, `;` or `=`.
    fn trailer(&mut self, declarator: &mut Declarator<'a>) -> Parsed<'a, ()> {
        loop {
            self.attributes(&mut declarator.attributes)?;
            if self.keyword(0) == Some(Keyword::Asm) {
                declarator.attributes.label = Some(self.asm_text()?);
            } else if self.is_macro_after_declarator() {
                let takes_list = self.is_ahead(1, "(") && self.is_ahead(2, "(");
                if takes_list && declarator.ty.as_function().is_none() {
                    return Err(self.unreadable("an undefined macro holds its parameters"));
                }
                declarator.attributes.is_noreturn |= self.here().text.contains("NORETURN");
                self.pass_over_macro()?;
            } else {
                return Ok(());
            }
        }
    }

    /// Reads a type as a cast would name it.
    pub fn type_name(&mut self) -> Parsed<'a, Type<'a>> {
        let specifiers = self.specifiers()?;
        Ok(self.declarator(&specifiers, Naming::Optional)?.ty)
    }
}
