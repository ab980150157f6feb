//! Spells types and declarations as C or C++.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Builtin, Length, Qualifiers, Scopes, Signature, TagName, Type, TypeKind};
use crate::Language;

/// Most declarations are shorter.
const USUAL_LENGTH: usize = 256;

impl Builtin {
    /// Its keywords.
    pub fn spelling(self, language: Language) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::BitInt(bits) => return format!("_BitInt({bits})").into(),
            Self::UnsignedBitInt(bits) => return format!("unsigned _BitInt({bits})").into(),
            Self::Void => "void",
            Self::Bool if language == Language::C => "_Bool",
            Self::Bool => "bool",
            Self::Char => "char",
            Self::SignedChar => "signed char",
            Self::UnsignedChar => "unsigned char",
            Self::Short => "short",
            Self::UnsignedShort => "unsigned short",
            Self::Int => "int",
            Self::UnsignedInt => "unsigned int",
            Self::Long => "long",
            Self::UnsignedLong => "unsigned long",
            Self::LongLong => "long long",
            Self::UnsignedLongLong => "unsigned long long",
            Self::Int128 => "__int128",
            Self::UnsignedInt128 => "unsigned __int128",
            Self::Wchar => "wchar_t",
            Self::Char8 => "char8_t",
            Self::Char16 => "char16_t",
            Self::Char32 => "char32_t",
            Self::Float16 => "_Float16",
            Self::Float => "float",
            Self::Double => "double",
            Self::LongDouble => "long double",
            Self::Float128 => "__float128",
            Self::VaList => "__builtin_va_list",
            Self::BFloat16 => "__bf16",
            Self::Decimal32 => "_Decimal32",
            Self::Decimal64 => "_Decimal64",
            Self::Decimal128 => "_Decimal128",
            Self::Nullptr if language == Language::C => "__typeof__(nullptr)",
            Self::Nullptr => "decltype(nullptr)",
        })
    }
}

impl Type<'_> {
    /// The type by itself, as in a cast.
    pub fn spelling(self, language: Language) -> String {
        self.declaring("", language)
    }

    /// A declaration of `name` with this type, without its `;`.
    pub fn declaring(self, name: &str, language: Language) -> String {
        let mut text = String::with_capacity(USUAL_LENGTH);
        Printer::new(&mut text, language).declaration(self, name);
        text
    }
}

impl Signature<'_> {
    /// A declaration of the function `name`, without its `;`.
    pub fn declaring(&self, name: &str, language: Language) -> String {
        let mut text = String::with_capacity(USUAL_LENGTH);
        Printer::new(&mut text, language).function(self, name);
        text
    }

    /// The same with the parameters unnamed.
    pub fn declaring_unnamed(&self, name: &str, language: Language) -> String {
        let mut text = String::with_capacity(USUAL_LENGTH);
        let mut printer = Printer::new(&mut text, language);
        printer.names_parameters = false;
        printer.function(self, name);
        text
    }

    /// The type of a pointer to such a function, as in a cast.
    pub fn pointer_spelling(&self, language: Language) -> String {
        let mut text = String::with_capacity(USUAL_LENGTH);
        let mut printer = Printer::new(&mut text, language);
        printer.before_name(self.result);
        printer.word("(");
        printer.convention(self);
        printer.word("*)");
        printer.parameters(self);
        printer.after_name(self.result);
        text
    }
}

/// Appends declarations to a text. A declarator wraps its name, so each type has two halves.
pub(crate) struct Printer<'t> {
    text: &'t mut String,
    language: Language,
    pub names_parameters: bool,
}

impl<'t> Printer<'t> {
    pub fn new(text: &'t mut String, language: Language) -> Self {
        Self { text, language, names_parameters: true }
    }

    /// Declares `name`, which may be empty, as a `ty`.
    pub fn declaration(&mut self, ty: Type<'_>, name: &str) {
        self.before_name(ty);
        if let TypeKind::Function(signature) = ty.kind {
            self.convention(signature);
        }
        self.word(name);
        self.after_name(ty);
    }

    /// Declares the function `name`.
    pub fn function(&mut self, signature: &Signature<'_>, name: &str) {
        self.before_name(signature.result);
        self.convention(signature);
        self.word(name);
        self.parameters(signature);
        self.after_name(signature.result);
    }

    /// Appends a word, with a space before it unless it starts something or follows `(*`.
    #[inline]
    fn word(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        let before_stars = self.text.as_bytes().iter().rfind(|byte| !matches!(byte, b'*' | b'&'));
        if !matches!(before_stars, None | Some(b' ' | b'(' | b'\n')) {
            self.text.push(' ');
        }
        self.text.push_str(word);
    }

    fn qualifiers(&mut self, qualifiers: Qualifiers) {
        if qualifiers == Qualifiers::NONE {
            return;
        }
        for (qualifier, word) in [
            (Qualifiers::CONST, "const"),
            (Qualifiers::VOLATILE, "volatile"),
            (Qualifiers::RESTRICT, "__restrict"),
            (Qualifiers::ATOMIC, "_Atomic"),
        ] {
            if qualifiers.has(qualifier) {
                self.word(word);
            }
        }
    }

    fn convention(&mut self, signature: &Signature<'_>) {
        match signature.convention {
            Some(keyword) if keyword.starts_with('_') => self.word(keyword),
            Some(attribute) => self.word(&format!("__attribute__(({attribute}))")),
            None => {}
        }
        if signature.is_noreturn {
            self.word("__attribute__((__noreturn__))");
        }
    }

    fn before_name(&mut self, ty: Type<'_>) {
        match ty.kind {
            TypeKind::Pointer(target) => self.indirection(*target, "*", ty.qualifiers),
            TypeKind::Reference(target) => self.indirection(*target, "&", ty.qualifiers),
            TypeKind::RvalueReference(target) => self.indirection(*target, "&&", ty.qualifiers),
            TypeKind::Array(array) => self.before_name(array.element.qualified(ty.qualifiers)),
            TypeKind::Function(signature) => self.before_name(signature.result),
            TypeKind::Vector(vector) => {
                let element = vector.element.unqualified().spelling(self.language);
                self.before_name(vector.element.qualified(ty.qualifiers));
                let size = format!("{} * sizeof({element})", vector.lanes);
                self.word(&format!("__attribute__((vector_size({size})))"));
            }
            _ => {
                self.qualifiers(ty.qualifiers);
                self.specifier(ty);
            }
        }
    }

    fn specifier(&mut self, ty: Type<'_>) {
        match ty.kind {
            TypeKind::Builtin(builtin) => self.word(&builtin.spelling(self.language)),
            TypeKind::Complex(builtin) => {
                self.word(&builtin.spelling(self.language));
                self.word("_Complex");
            }
            TypeKind::Typedef(typedef) => self.name(typedef.scopes, typedef.name.text),
            TypeKind::Enum(found) => self.tagged("enum", &found.name, ty.has_keyword),
            TypeKind::Record(record) => self.tagged(record.keyword, &record.name, ty.has_keyword),
            TypeKind::Opaque(spelling) => self.word(spelling),
            _ => {}
        }
    }

    fn tagged(&mut self, keyword: &str, name: &TagName<'_>, has_keyword: bool) {
        match (name.tag, name.typedef()) {
            (Some(tag), _) => {
                if has_keyword || self.language == Language::C {
                    self.word(keyword);
                }
                self.name(name.scopes, tag);
            }
            (None, Some(typedef)) => self.name(name.scopes, typedef),
            (None, None) => {
                self.word(keyword);
                self.word("{...}");
            }
        }
    }

    fn name(&mut self, scopes: Scopes<'_>, name: &str) {
        if scopes.is_empty() {
            self.word(name);
        } else {
            self.word(&format!("{}::{name}", scopes.join("::")));
        }
    }

    fn indirection(&mut self, target: Type<'_>, operator: &str, qualifiers: Qualifiers) {
        self.before_name(target);
        if needs_parentheses(target) {
            self.word("(");
        }
        if let TypeKind::Function(signature) = target.kind
            && (signature.convention.is_some() || signature.is_noreturn)
        {
            self.convention(signature);
            self.text.push(' ');
        }
        self.text.push_str(operator);
        self.qualifiers(qualifiers);
    }

    fn after_name(&mut self, ty: Type<'_>) {
        match ty.kind {
            TypeKind::Pointer(target)
            | TypeKind::Reference(target)
            | TypeKind::RvalueReference(target) => {
                if needs_parentheses(*target) {
                    self.text.push(')');
                }
                self.after_name(*target);
            }
            TypeKind::Array(array) => {
                self.text.push('[');
                match array.length {
                    Length::Known(count) => drop(write!(self.text, "{count}")),
                    Length::Unknown(expression) => self.text.push_str(expression),
                    Length::Unbounded => {}
                }
                self.text.push(']');
                self.after_name(array.element);
            }
            TypeKind::Function(signature) => {
                self.parameters(signature);
                self.after_name(signature.result);
            }
            _ => {}
        }
    }

    fn parameters(&mut self, signature: &Signature<'_>) {
        self.text.push('(');
        for (index, parameter) in signature.parameters.iter().enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            match parameter.name {
                Some(name) if self.names_parameters => self.declaration(parameter.ty, name),
                _ => self.declaration(parameter.ty, ""),
            }
        }
        match (signature.parameters.is_empty(), signature.is_variadic) {
            (false, true) => self.text.push_str(", ..."),
            (true, true) => self.text.push_str("..."),
            (true, false) if !signature.has_empty_list => self.text.push_str("void"),
            _ => {}
        }
        self.text.push(')');
        if let Some(exceptions) = signature.exceptions
            && self.language == Language::Cxx
        {
            self.word(exceptions);
        }
    }
}

/// Whether a `*` that points to `target` has to bind first.
fn needs_parentheses(target: Type<'_>) -> bool {
    matches!(target.kind, TypeKind::Array(_) | TypeKind::Function(_))
}
