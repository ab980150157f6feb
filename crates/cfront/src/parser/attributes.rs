//! The attributes that change a symbol, a call or a layout. All others are passed over.

use rocm_gen_parse::c::{Kind, Token, closing, spell};

use super::cursor::{Parsed, Parser};
use super::pragmas::is_hiding;
use crate::types::{Alignment, Signature, Type, TypeKind, Vector};
use crate::word_lists::keywords::Keyword;

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a> {
    pub is_noreturn: bool,
    pub is_packed: bool,
    pub is_gnu_inline: bool,
    pub is_always_inline: bool,
    /// Whether `alias` or the like defines it in the header.
    pub is_alias: bool,
    pub is_for_device: bool,
    pub is_for_host: bool,
    pub is_kernel: bool,
    /// What `visibility`, `dllexport` or `dllimport` says.
    pub is_hidden: Option<bool>,
    /// What `ms_struct` or `gcc_struct` says.
    pub has_ms_layout: Option<bool>,
    pub has_other_byte_order: bool,
    pub alignment: Alignment,
    pub convention: Option<&'a str>,
    /// The symbol that an asm label gives.
    pub label: Option<&'a str>,
    pub resizing: Option<Resizing<'a>>,
}

/// An attribute that makes another type of the one that it is on.
#[derive(Clone, Copy)]
pub(super) enum Resizing<'a> {
    VectorOfBytes(Option<u64>),
    VectorOfLanes(Option<u64>),
    Mode(&'a str),
}

/// What `aligned` with no number gives, on each target whose layouts are known.
const DEFAULT_ALIGNMENT: u64 = 16;

/// No compiler aligns to more.
const LARGEST_ALIGNMENT: u64 = 1 << 28;

impl<'a> Parser<'a, '_> {
    #[inline]
    pub fn is_at_bracket_attribute(&self) -> bool {
        self.is_at("[") && self.is_ahead(1, "[")
    }

    /// Moves past any attributes.
    pub fn attributes(&mut self, attributes: &mut Attributes<'a>) -> Parsed<'a, ()> {
        while self.is_at_bracket_attribute() || self.keyword(0) == Some(Keyword::Attribute) {
            self.attribute(attributes)?;
        }
        Ok(())
    }

    /// Moves past one `[[...]]`, `__attribute__((...))`, `__declspec(...)` or `alignas(...)`.
    pub fn attribute(&mut self, attributes: &mut Attributes<'a>) -> Parsed<'a, ()> {
        let first = self.here();
        if first.is_word() {
            self.take_keyword();
        }
        let mut list = self.take_group()?;
        if matches!(first.text, "alignas" | "_Alignas") {
            self.apply_attribute("aligned", list, attributes);
            return Ok(());
        }
        while let Some((name, rest)) = list.split_first() {
            list = rest;
            if !name.is_word() {
                continue;
            }
            let mut arguments = &rest[..0];
            if rest.first().is_some_and(|next| next.is("("))
                && let Some(close) = closing(rest, 0)
            {
                arguments = &rest[1..close];
                list = &rest[close + 1..];
            }
            self.apply_attribute(name.text.trim_matches('_'), arguments, attributes);
        }
        Ok(())
    }

    fn apply_attribute(&mut self, name: &'a str, arguments: &[Token<'a>], to: &mut Attributes<'a>) {
        let word = arguments.first().map_or("", |first| first.text.trim_matches(['"', '_']));
        match name {
            "noreturn" | "Noreturn" => to.is_noreturn = true,
            "packed" => to.is_packed = true,
            "gnu_inline" => to.is_gnu_inline = true,
            "always_inline" => to.is_always_inline = true,
            "alias" | "weakref" | "ifunc" | "selectany" => to.is_alias = true,
            "global" => to.is_kernel = true,
            "device" | "constant" | "shared" => to.is_for_device = true,
            "host" => to.is_for_host = true,
            "visibility" => to.is_hidden = Some(is_hiding(word)),
            "dllexport" | "dllimport" => to.is_hidden = Some(false),
            "ms_struct" => to.has_ms_layout = Some(true),
            "gcc_struct" => to.has_ms_layout = Some(false),
            "scalar_storage_order" => to.has_other_byte_order = word == "big-endian",
            "aligned" | "align" => to.alignment = to.alignment.max(self.alignment(arguments)),
            "vector_size" => to.resizing = Some(Resizing::VectorOfBytes(self.count(arguments))),
            "ext_vector_type" | "neon_vector_type" => {
                to.resizing = Some(Resizing::VectorOfLanes(self.count(arguments)));
            }
            "mode" => to.resizing = Some(Resizing::Mode(word)),
            "ms_abi" | "sysv_abi" | "stdcall" | "fastcall" | "thiscall" | "vectorcall"
            | "regcall" | "preserve_most" | "preserve_all" | "aarch64_vector_pcs" => {
                to.convention = Some(name)
            }
            "regparm" | "pcs" => {
                let text = format!("{name}({})", spell(arguments));
                to.convention = Some(self.names.arena.keep_text(&text));
            }
            _ => {}
        }
    }

    fn alignment(&mut self, arguments: &[Token<'a>]) -> Alignment {
        if arguments.is_empty() {
            return Alignment::Bytes(DEFAULT_ALIGNMENT);
        }
        let bytes = match self.known_type(arguments) {
            Some(ty) => self.names.target.layout(ty).ok().map(|layout| layout.alignment),
            None => self.count(arguments),
        };
        match bytes {
            Some(0) => Alignment::Natural,
            Some(bytes) if bytes.is_power_of_two() && bytes <= LARGEST_ALIGNMENT => {
                Alignment::Bytes(bytes)
            }
            _ => Alignment::Unknown,
        }
    }

    /// Moves past `asm("...")`, and returns the text of its strings.
    pub fn asm_text(&mut self) -> Parsed<'a, &'a str> {
        self.position += 1;
        while self.keyword(0).is_some() {
            self.position += 1;
        }
        let mut text = String::new();
        for token in self.take_group()? {
            if token.kind == Kind::String {
                text += token.text.trim_matches('"');
            }
        }
        Ok(self.names.arena.keep_text(&text))
    }

    /// `ty` as `vector_size` or `mode` makes it.
    pub fn resize(&self, ty: Type<'a>, resizing: Resizing<'a>) -> Parsed<'a, Type<'a>> {
        let target = &self.names.target;
        let element = ty.unqualified();
        let lanes = match resizing {
            Resizing::VectorOfLanes(lanes) => lanes,
            Resizing::VectorOfBytes(bytes) => match (bytes, target.layout(element)) {
                (Some(bytes), Ok(layout)) => bytes.checked_div(layout.size),
                _ => None,
            },
            Resizing::Mode(mode) => {
                let size = match mode {
                    "QI" | "byte" => 1,
                    "HI" => 2,
                    "SI" => 4,
                    "DI" => 8,
                    "TI" => 16,
                    "word" | "pointer" => target.pointer_size,
                    _ => 0,
                };
                let is_signed = target.integer_type(ty).is_some_and(|kind| kind.is_signed());
                if let Some(builtin) = target.integer_of_size(size, is_signed) {
                    return Ok(Type::builtin(builtin).qualified(ty.qualifiers));
                }
                None
            }
        };
        match lanes {
            Some(lanes) if ty.as_builtin().is_some() => {
                let vector = self.names.arena.keep(Vector { element, lanes });
                Ok(self.derive(TypeKind::Vector(vector))?.qualified(ty.qualifiers))
            }
            _ => Ok(self.opaque(&ty.spelling(self.names.dialect.language))),
        }
    }

    /// `ty` with a calling convention or `noreturn` on the function that it is or points to.
    pub fn with_call_attributes(&self, ty: Type<'a>, attributes: &Attributes<'a>) -> Type<'a> {
        let arena = self.names.arena;
        let kind = match ty.kind {
            TypeKind::Function(signature) => TypeKind::Function(arena.keep(Signature {
                convention: attributes.convention.or(signature.convention),
                is_noreturn: attributes.is_noreturn || signature.is_noreturn,
                ..*signature
            })),
            TypeKind::Pointer(target) => {
                TypeKind::Pointer(arena.keep(self.with_call_attributes(*target, attributes)))
            }
            TypeKind::Typedef(_) if ty.as_function().is_some() => {
                return self.with_call_attributes(ty.resolved(), attributes);
            }
            other => other,
        };
        Type { kind, ..ty }
    }
}
