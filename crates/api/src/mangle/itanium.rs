//! C++ names by the Itanium ABI, which GCC and Clang use, for the types that C has too.

use rocm_gen_cfront::types::{Builtin, Length, Qualifiers, Signature, TagName, Type, TypeKind};
use rocm_gen_cfront::{Cpu, Triple};

/// How the symbol of a global function starts; its parameter types follow.
pub fn prefix(name: &str) -> String {
    format!("_Z{}{name}", name.len())
}

pub(super) fn function(name: &str, signature: &Signature<'_>, triple: Triple) -> Option<String> {
    let mut mangler = Mangler { triple, seen: Vec::new() };
    Some(prefix(name) + &mangler.parameters(signature)?.short)
}

/// A part of a name.
#[derive(Default)]
struct Part {
    /// Spelt out, which tells whether it has come before.
    full: String,
    /// With each repeat replaced by a reference.
    short: String,
}

impl Part {
    fn plain(text: &str) -> Self {
        Self { full: text.to_owned(), short: text.to_owned() }
    }

    fn followed_by(mut self, next: &Self) -> Self {
        self.full += &next.full;
        self.short += &next.short;
        self
    }
}

struct Mangler {
    triple: Triple,
    /// The parts that can be referred to, in order.
    seen: Vec<String>,
}

impl Mangler {
    /// `part`, or a reference if it has come before.
    fn remember(&mut self, part: Part) -> Part {
        match self.seen.iter().position(|seen| *seen == part.full) {
            Some(index) => Part { short: reference(index), full: part.full },
            None => {
                self.seen.push(part.full.clone());
                part
            }
        }
    }

    fn wrap(&mut self, code: &str, inner: &Part) -> Part {
        self.remember(Part::plain(code).followed_by(inner))
    }

    fn parameters(&mut self, signature: &Signature<'_>) -> Option<Part> {
        let mut list = Part::default();
        for parameter in signature.parameters {
            let part = match parameter.ty.pointee_as_parameter() {
                Some(target) => {
                    let target = self.ty(target)?;
                    self.wrap("P", &target)
                }
                None if parameter.ty.as_builtin() == Some(Builtin::VaList) => self.va_list(),
                None => self.ty(parameter.ty.resolved().unqualified())?,
            };
            list = list.followed_by(&part);
        }
        if signature.is_variadic {
            list = list.followed_by(&Part::plain("z"));
        }
        Some(if list.full.is_empty() { Part::plain("v") } else { list })
    }

    fn va_list(&mut self) -> Part {
        if self.triple.is_windows() {
            self.wrap("P", &Part::plain("c"))
        } else if self.triple.cpu == Cpu::Aarch64 {
            self.remember(Part::plain("St9__va_list"))
        } else {
            let tag = self.remember(Part::plain("13__va_list_tag"));
            self.wrap("P", &tag)
        }
    }

    fn ty(&mut self, ty: Type<'_>) -> Option<Part> {
        let ty = ty.resolved();
        if let TypeKind::Array(array) = ty.kind {
            let element = self.ty(array.element.qualified(ty.qualifiers))?;
            return match array.length {
                Length::Known(count) => Some(self.wrap(&format!("A{count}_"), &element)),
                Length::Unbounded => Some(self.wrap("A_", &element)),
                Length::Unknown(_) => None,
            };
        }
        let unqualified = self.unqualified(ty)?;
        let mut qualifiers = String::new();
        for (qualifier, code) in
            [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')]
        {
            if ty.qualifiers.has(qualifier) {
                qualifiers.push(code);
            }
        }
        Some(if qualifiers.is_empty() { unqualified } else { self.wrap(&qualifiers, &unqualified) })
    }

    fn unqualified(&mut self, ty: Type<'_>) -> Option<Part> {
        let (code, inner) = match ty.kind {
            TypeKind::Builtin(builtin) => return Some(Part::plain(builtin_code(builtin)?)),
            TypeKind::Enum(found) => return self.name(&found.name),
            TypeKind::Record(record) => return self.name(&record.name),
            TypeKind::Function(signature) => return self.function_type(signature),
            TypeKind::Complex(part) => ("C".to_owned(), Type::builtin(part)),
            TypeKind::Pointer(target) => ("P".to_owned(), *target),
            TypeKind::Reference(target) => ("R".to_owned(), *target),
            TypeKind::RvalueReference(target) => ("O".to_owned(), *target),
            TypeKind::Vector(vector) => (format!("Dv{}_", vector.lanes), vector.element),
            TypeKind::Array(_) | TypeKind::Typedef(_) | TypeKind::Opaque(_) => return None,
        };
        let inner = self.ty(inner)?;
        Some(self.wrap(&code, &inner))
    }

    fn function_type(&mut self, signature: &Signature<'_>) -> Option<Part> {
        // GCC and Clang spell these differently, and by the language standard.
        if signature.convention.is_some() || signature.exceptions.is_some() || signature.is_noreturn
        {
            return None;
        }
        let inside = self.ty(signature.result)?.followed_by(&self.parameters(signature)?);
        Some(self.wrap("F", &inside.followed_by(&Part::plain("E"))))
    }

    fn name(&mut self, name: &TagName<'_>) -> Option<Part> {
        let mut path = Part::default();
        let mut is_reference = false;
        for part in name.scopes.iter().chain([&name.for_linkage()?]) {
            let count = self.seen.len();
            path = self.remember(path.followed_by(&Part::plain(&format!("{}{part}", part.len()))));
            is_reference = self.seen.len() == count;
        }
        if !name.scopes.is_empty() && !is_reference {
            path.short = format!("N{}E", path.short);
        }
        Some(path)
    }
}

/// `S_`, `S0_`, `S1_` and so on, in base 36.
fn reference(index: usize) -> String {
    let Some(mut number) = index.checked_sub(1) else { return "S_".to_owned() };
    let mut digits = String::new();
    loop {
        digits.insert(0, char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]));
        number /= 36;
        if number == 0 {
            return format!("S{digits}_");
        }
    }
}

fn builtin_code(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Void => "v",
        Builtin::Bool => "b",
        Builtin::Char => "c",
        Builtin::SignedChar => "a",
        Builtin::UnsignedChar => "h",
        Builtin::Short => "s",
        Builtin::UnsignedShort => "t",
        Builtin::Int => "i",
        Builtin::UnsignedInt => "j",
        Builtin::Long => "l",
        Builtin::UnsignedLong => "m",
        Builtin::LongLong => "x",
        Builtin::UnsignedLongLong => "y",
        Builtin::Int128 => "n",
        Builtin::UnsignedInt128 => "o",
        Builtin::Wchar => "w",
        Builtin::Char8 => "Du",
        Builtin::Char16 => "Ds",
        Builtin::Char32 => "Di",
        Builtin::Float16 => "DF16_",
        Builtin::Float => "f",
        Builtin::Double => "d",
        Builtin::LongDouble => "e",
        Builtin::Float128 => "g",
        Builtin::Nullptr => "Dn",
        Builtin::Decimal32
        | Builtin::Decimal64
        | Builtin::Decimal128
        | Builtin::BFloat16
        | Builtin::BitInt(_)
        | Builtin::UnsignedBitInt(_)
        | Builtin::VaList => return None,
    })
}
