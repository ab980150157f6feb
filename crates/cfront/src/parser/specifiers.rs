//! The start of a declaration: its storage class and the type that its declarators build on.

use rocm_gen_parse::c::{Kind, Token, spell};

use super::attributes::Attributes;
use super::cursor::{Parsed, Parser, Stop};
use super::names::{Entity, ScopeId};
use super::undefined::is_macro_like;
use crate::Language;
use crate::types::{Builtin, Qualifiers, Type, TypeKind};
use crate::word_lists::keywords::Keyword;

#[derive(Clone, Copy, Default)]
pub(super) struct Specifiers<'a> {
    /// `None` if what follows is not a plain declaration.
    pub ty: Option<Type<'a>>,
    pub attributes: Attributes<'a>,
    /// What an `extern "..."` says.
    pub linkage: Option<Language>,
    pub is_typedef: bool,
    pub is_extern: bool,
    pub is_static: bool,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_thread_local: bool,
    pub is_virtual: bool,
}

/// The words that make up a type, in any order.
#[derive(Default)]
struct TypeWords<'a> {
    named: Option<Type<'a>>,
    base: Option<Builtin>,
    longs: u8,
    is_short: bool,
    is_signed: Option<bool>,
    is_complex: bool,
    qualifiers: Qualifiers,
    /// Undeclared words in capitals, each of which may be the type or a macro.
    doubtful: Vec<Token<'a>>,
}

impl<'a> TypeWords<'a> {
    fn has_type(&self) -> bool {
        self.named.is_some() || self.has_keywords()
    }

    fn has_keywords(&self) -> bool {
        self.base.is_some() || self.longs > 0 || self.is_short || self.is_signed.is_some()
    }

    fn builtin(&self) -> Builtin {
        use Builtin::*;
        let (signed, unsigned) = match self.base {
            Some(Char) if self.is_signed.is_none() => return Char,
            Some(Char) => (SignedChar, UnsignedChar),
            Some(Double) if self.longs > 0 => return LongDouble,
            Some(Int128) => (Int128, UnsignedInt128),
            Some(BitInt(bits)) => (BitInt(bits), UnsignedBitInt(bits)),
            Some(LongLong) => (LongLong, UnsignedLongLong),
            Some(Int) | None if self.is_short => (Short, UnsignedShort),
            Some(Int) | None if self.longs == 1 => (Long, UnsignedLong),
            Some(Int) | None if self.longs > 1 => (LongLong, UnsignedLongLong),
            None if self.is_complex && self.is_signed.is_none() => return Double,
            Some(Int) | None => (Int, UnsignedInt),
            Some(other) => return other,
        };
        if self.is_signed == Some(false) { unsigned } else { signed }
    }

    fn to_type(&self) -> Option<Type<'a>> {
        let ty = match self.named {
            Some(named) => named,
            None if self.has_keywords() || self.is_complex => Type::builtin(self.builtin()),
            None => return None,
        };
        let ty = match ty.as_builtin() {
            Some(part) if self.is_complex => Type::new(TypeKind::Complex(part)),
            _ => ty,
        };
        Some(ty.qualified(self.qualifiers))
    }
}

/// A name that may have `::` and template arguments in it.
pub(super) struct QualifiedName<'a> {
    /// The scope before its last part, unless it has none.
    pub scope: Option<ScopeId>,
    pub last: &'a str,
    /// Whether it names a template's instance, or goes through an unknown scope.
    pub is_opaque: bool,
}

impl<'a> Parser<'a, '_> {
    pub fn specifiers(&mut self) -> Parsed<'a, Specifiers<'a>> {
        let mut specifiers = Specifiers::default();
        let mut words = TypeWords::default();
        while let Some(token) = self.peek(0) {
            let goes_on = match self.keyword(0) {
                Some(keyword) => self.keyword_specifier(keyword, &mut specifiers, &mut words)?,
                None if token.is_word() || token.is("::") => self.name_specifier(&mut words)?,
                None if self.is_at_bracket_attribute() => {
                    self.attribute(&mut specifiers.attributes)?;
                    true
                }
                None => false,
            };
            if !goes_on {
                break;
            }
        }
        self.settle_doubtful_words(&mut words)?;
        specifiers.ty = words.to_type();
        Ok(specifiers)
    }

    /// Takes a keyword, and returns false if it is not a specifier.
    fn keyword_specifier(
        &mut self,
        keyword: Keyword,
        specifiers: &mut Specifiers<'a>,
        words: &mut TypeWords<'a>,
    ) -> Parsed<'a, bool> {
        let is_modifier =
            matches!(keyword, Keyword::Short | Keyword::Long | Keyword::Signed | Keyword::Unsigned);
        let is_second_type = match keyword {
            Keyword::Base(_) | Keyword::BitInt => words.named.is_some() || words.base.is_some(),
            Keyword::Record | Keyword::Enum | Keyword::Typeof => words.has_type(),
            _ => is_modifier && words.named.is_some(),
        };
        if is_second_type || (words.has_type() && self.is_keyword_used_as_name(keyword)) {
            return Ok(false);
        }
        match keyword {
            Keyword::Base(builtin) => words.base = Some(builtin),
            Keyword::BitInt => {
                self.take_keyword();
                let width = self.take_group()?;
                let bits = self.count(width).and_then(|bits| u16::try_from(bits).ok());
                let bits = bits.ok_or_else(|| {
                    self.unreadable("the width of a `_BitInt` has no known value")
                })?;
                words.base = Some(Builtin::BitInt(bits));
                return Ok(true);
            }
            Keyword::Short => words.is_short = true,
            Keyword::Long => words.longs = words.longs.saturating_add(1),
            Keyword::Signed => words.is_signed = Some(true),
            Keyword::Unsigned => words.is_signed = Some(false),
            Keyword::Complex => words.is_complex = true,
            Keyword::Qualifier(Qualifiers::ATOMIC)
                if self.is_ahead(1, "(") && !words.has_type() =>
            {
                words.named = Some(self.type_in_parentheses()?.qualified(Qualifiers::ATOMIC));
                return Ok(true);
            }
            Keyword::Qualifier(qualifier) => words.qualifiers = words.qualifiers.with(qualifier),
            Keyword::Auto if self.is_cxx() => words.named = Some(self.opaque("auto")),
            Keyword::Auto | Keyword::Typename | Keyword::Ignored => {}
            Keyword::Typedef => specifiers.is_typedef = true,
            Keyword::Static => specifiers.is_static = true,
            Keyword::Inline => specifiers.is_inline = true,
            Keyword::Constexpr => specifiers.is_constexpr = true,
            Keyword::ThreadLocal => specifiers.is_thread_local = true,
            Keyword::Virtual => specifiers.is_virtual = true,
            Keyword::Noreturn => specifiers.attributes.is_noreturn = true,
            Keyword::Convention => self.note_convention(&mut specifiers.attributes),
            Keyword::Extern => {
                specifiers.is_extern = true;
                if self.peek(1).is_some_and(|next| next.kind == Kind::String) {
                    if !self.is_cxx() {
                        self.note_invalid("a linkage specification is C++'s alone");
                    }
                    self.position += 1;
                    let is_c = self.is_at("\"C\"");
                    specifiers.linkage = Some(if is_c { Language::C } else { Language::Cxx });
                }
            }
            Keyword::Attribute => {
                self.attribute(&mut specifiers.attributes)?;
                return Ok(true);
            }
            Keyword::Record | Keyword::Enum | Keyword::Typeof => {
                words.named = Some(self.nested(|parser| match keyword {
                    Keyword::Record => parser.record_specifier(specifiers.is_typedef),
                    Keyword::Enum => parser.enum_specifier(),
                    _ => parser.type_in_parentheses(),
                })?);
                return Ok(true);
            }
            _ => return Ok(false),
        }
        self.take_keyword();
        Ok(true)
    }

    /// Whether a keyword of C++ stands where C would have a name, as in `int virtual;`.
    fn is_keyword_used_as_name(&self, keyword: Keyword) -> bool {
        matches!(keyword, Keyword::Virtual | Keyword::Typename | Keyword::Ignored)
            && !self.here().text.starts_with('_')
            && self
                .peek(1)
                .is_some_and(|next| matches!(next.mark, b';' | b',' | b')' | b'[' | b':'))
    }

    pub fn note_convention(&self, attributes: &mut Attributes<'a>) {
        // It is the default everywhere.
        if !self.is_at("__cdecl") {
            attributes.convention = Some(self.here().text);
        }
    }

    /// Takes a name that is a type or a macro, and returns false if it starts the declarator.
    fn name_specifier(&mut self, words: &mut TypeWords<'a>) -> Parsed<'a, bool> {
        let word = self.here();
        if words.has_type() {
            if !word.is_word() || !self.is_macro_before_name() {
                return Ok(false);
            }
            self.pass_over_macro()?;
        } else if self.is_cxx()
            && (word.is("::") || self.is_ahead(1, "::") || self.is_ahead(1, "<"))
        {
            words.named = Some(self.qualified_type()?);
        } else if let Some(ty) = self.names.type_of_name(None, word.text) {
            words.named = Some(ty);
            self.position += 1;
        } else if self.is_leading_macro_call() {
            self.pass_over_macro()?;
        } else if !word.is_word() || self.is_declarator_name(words) {
            return Ok(false);
        } else {
            if is_macro_like(&word) {
                words.doubtful.push(word);
            } else {
                words.named = Some(self.undeclared_type(word));
            }
            self.position += 1;
        }
        Ok(true)
    }

    /// Whether the undeclared word here is what is being declared, though no type has come.
    fn is_declarator_name(&self, words: &TypeWords<'a>) -> bool {
        if self.is_ahead(1, "(") {
            let is_grouping = self.is_ahead(2, "*")
                || self.after_group(1).is_some_and(|after| self.is_ahead(after, "("));
            return !is_grouping;
        }
        let ends_here =
            !self.peek(1).is_some_and(|next| next.is_word() || next.is("*") || next.is("&"));
        ends_here && (words.is_complex || !words.doubtful.is_empty())
    }

    /// Takes the doubtful words for macros if there is a type, and a lone one for the type if not.
    fn settle_doubtful_words(&mut self, words: &mut TypeWords<'a>) -> Parsed<'a, ()> {
        if words.doubtful.is_empty() {
            return Ok(());
        }
        let starts_other =
            self.is_at_end() || self.is_at("}") || self.is_at("{") || self.keyword(0).is_some();
        if words.has_type() || starts_other {
            for word in std::mem::take(&mut words.doubtful) {
                self.note_undefined_macro(word);
            }
            return Ok(());
        }
        let [only] = words.doubtful[..] else {
            return Err(
                self.unreadable("its type cannot be told from the undefined macros around it")
            );
        };
        words.named = Some(self.undeclared_type(only));
        Ok(())
    }

    /// Moves past a name such as `a::b<c>::d`.
    pub fn qualified_name(&mut self) -> Parsed<'a, QualifiedName<'a>> {
        let mut name = QualifiedName { scope: None, last: "", is_opaque: false };
        if self.take("::") {
            name.scope = Some(ScopeId::GLOBAL);
        }
        loop {
            self.take("template");
            let Some(part) = self.name(0) else { return Err(Stop::CxxOnly) };
            // `T::T` is a constructor.
            if part.text == name.last {
                return Err(Stop::CxxOnly);
            }
            name.last = part.text;
            self.position += 1;
            if self.is_at("<") {
                self.take_angle_brackets()?;
                name.is_opaque = true;
            }
            if !self.take("::") {
                return Ok(name);
            }
            name.scope = self.names.scope(name.scope, name.last);
            name.is_opaque |= name.scope.is_none();
        }
    }

    pub fn qualified_type(&mut self) -> Parsed<'a, Type<'a>> {
        let start = self.position;
        let name = self.qualified_name()?;
        match self.names.type_of_name(name.scope, name.last) {
            Some(ty) if !name.is_opaque => Ok(ty),
            _ => Ok(self.opaque(&spell(&self.tokens[start..self.position]))),
        }
    }

    /// Moves past `typeof(...)`, `decltype(...)` or `_Atomic(...)`.
    fn type_in_parentheses(&mut self) -> Parsed<'a, Type<'a>> {
        let start = self.position;
        let drops_qualifiers = self.here().text.contains("unqual");
        self.take_keyword();
        let operand = self.take_group()?;
        let mut ty = self.known_type(operand).or_else(|| self.type_of_expression(operand));
        if drops_qualifiers {
            ty = ty.map(|ty| ty.resolved().unqualified());
        }
        Ok(ty.unwrap_or_else(|| self.opaque(&spell(&self.tokens[start..self.position]))))
    }

    /// The type of a name, of its address or target, or of a constant.
    pub fn type_of_expression(&mut self, tokens: &[Token<'a>]) -> Option<Type<'a>> {
        let mut inner = self.within(tokens)?;
        match tokens {
            [only] if only.is("nullptr") => Some(Type::builtin(Builtin::Nullptr)),
            [operator, operand @ ..] if operator.is("*") => {
                inner.type_of_expression(operand)?.pointee_as_parameter()
            }
            [operator, operand @ ..] if operator.is("&") => {
                let target = inner.type_of_expression(operand)?;
                inner.derive(TypeKind::Pointer(inner.names.arena.keep(target))).ok()
            }
            [open, operand @ .., _]
                if open.is("(") && inner.after_group(0) == Some(tokens.len()) =>
            {
                inner.type_of_expression(operand)
            }
            _ => match inner.entity_named(tokens) {
                Some(Entity::Object(ty, _)) => Some(ty),

                _ => {
                    let kind = inner.evaluate(tokens)?.kind;
                    let size = u64::from(kind.bits() / 8);
                    Some(Type::builtin(inner.names.target.integer_of_size(size, kind.is_signed())?))
                }
            },
        }
    }
}
