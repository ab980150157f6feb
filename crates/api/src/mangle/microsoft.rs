//! C++ names as MSVC spells them for 64-bit Windows, for the types that C has too.

use rocm_gen_cfront::types::{Builtin, Qualifiers, Signature, TagName, Type, TypeKind};

/// A name or a parameter type is referred to by one digit, so only so many are remembered.
const MOST_REMEMBERED: usize = 10;

pub(super) fn function(name: &str, signature: &Signature<'_>) -> Option<String> {
    let mut mangler = Mangler::new(name);
    mangler.text += "Y";
    mangler.signature(signature)?;
    Some(mangler.text)
}

pub(super) fn variable(name: &str, ty: Type<'_>) -> Option<String> {
    let mut mangler = Mangler::new(name);
    mangler.text += "3";
    mangler.ty(ty)?;
    if ty.pointee().is_some() {
        mangler.text += "E";
    }
    mangler.text += qualifier_code(ty.pointee().unwrap_or(ty), ["A", "B", "C", "D"]);
    Some(mangler.text)
}

struct Mangler<'a> {
    text: String,
    names: Vec<String>,
    parameter_types: Vec<Type<'a>>,
}

impl<'a> Mangler<'a> {
    fn new(name: &str) -> Self {
        Self {
            text: format!("?{name}@@"),
            names: vec![name.to_owned()],
            parameter_types: Vec::new(),
        }
    }

    fn signature(&mut self, signature: &Signature<'a>) -> Option<()> {
        // The other conventions are one and the same on 64-bit Windows.
        self.text += if signature.convention.is_some_and(|name| name.contains("vectorcall")) {
            "Q"
        } else {
            "A"
        };
        let result = signature.result.resolved();
        let is_tagged = matches!(result.kind, TypeKind::Enum(_) | TypeKind::Record(_));
        if is_tagged || (result.is_const() && result.pointee().is_none()) {
            self.text += qualifier_code(result, ["?A", "?B", "?C", "?D"]);
        }
        self.ty(result)?;
        for parameter in signature.parameters {
            self.parameter(parameter.ty.resolved())?;
        }
        self.text += match (signature.is_variadic, signature.parameters.is_empty()) {
            (true, _) => "ZZ",
            (false, true) => "XZ",
            (false, false) => "@Z",
        };
        Some(())
    }

    fn parameter(&mut self, ty: Type<'a>) -> Option<()> {
        let is_repeat = |earlier: &Type<'a>| match (earlier.kind, ty.kind) {
            (TypeKind::Array(earlier), TypeKind::Array(array)) => {
                earlier.element.is_const() == array.element.is_const()
                    && earlier.element.is_same(array.element)
            }
            _ => earlier.qualifiers == ty.qualifiers && earlier.is_same(ty),
        };
        if let Some(index) = self.parameter_types.iter().position(is_repeat) {
            self.text += &index.to_string();
            return Some(());
        }
        let start = self.text.len();
        match ty.kind {
            TypeKind::Array(_) => {
                self.indirection("Q", Qualifiers::NONE, ty.pointee_as_parameter()?)?
            }
            TypeKind::Function(_) => self.indirection("P", Qualifiers::NONE, ty)?,
            _ => self.ty(ty)?,
        }
        if self.text.len() > start + 1 && self.parameter_types.len() < MOST_REMEMBERED {
            self.parameter_types.push(ty);
        }
        Some(())
    }

    fn ty(&mut self, ty: Type<'a>) -> Option<()> {
        let ty = ty.resolved();
        match ty.kind {
            TypeKind::Builtin(builtin) => self.text += builtin_code(builtin)?,
            TypeKind::Pointer(target) => {
                self.indirection(qualifier_code(ty, ["P", "Q", "R", "S"]), ty.qualifiers, *target)?
            }
            TypeKind::Reference(target) => self.indirection("A", ty.qualifiers, *target)?,
            TypeKind::RvalueReference(target) => self.indirection("$$Q", ty.qualifiers, *target)?,
            TypeKind::Enum(found) => self.name("W4", &found.name)?,
            TypeKind::Record(record) => match record.keyword {
                "union" => self.name("T", &record.name)?,
                "struct" => self.name("U", &record.name)?,
                _ => self.name("V", &record.name)?,
            },
            _ => return None,
        }
        Some(())
    }

    fn indirection(&mut self, code: &str, qualifiers: Qualifiers, target: Type<'a>) -> Option<()> {
        self.text += code;
        if let Some(signature) = target.as_function() {
            self.text += "6";
            return if signature.exceptions.is_some() { None } else { self.signature(signature) };
        }
        self.text += if qualifiers.has(Qualifiers::RESTRICT) { "EI" } else { "E" };
        self.text += qualifier_code(target, ["A", "B", "C", "D"]);
        self.ty(target)
    }

    fn name(&mut self, code: &str, name: &TagName<'_>) -> Option<()> {
        self.text += code;
        for part in [&name.for_linkage()?].into_iter().chain(name.scopes.iter().rev()) {
            if let Some(index) = self.names.iter().position(|known| known == part) {
                self.text += &index.to_string();
                continue;
            }
            self.text += &format!("{part}@");
            if self.names.len() < MOST_REMEMBERED {
                self.names.push((*part).to_owned());
            }
        }
        self.text += "@";
        Some(())
    }
}

/// The one of `codes` for no qualifier, `const`, `volatile` or both.
fn qualifier_code(ty: Type<'_>, codes: [&'static str; 4]) -> &'static str {
    let [plain, constant, volatile, both] = codes;
    let qualifiers = ty.resolved().qualifiers;
    match (qualifiers.has(Qualifiers::CONST), qualifiers.has(Qualifiers::VOLATILE)) {
        (false, false) => plain,
        (true, false) => constant,
        (false, true) => volatile,
        (true, true) => both,
    }
}

fn builtin_code(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::Void => "X",
        Builtin::Bool => "_N",
        Builtin::Char => "D",
        Builtin::SignedChar => "C",
        Builtin::UnsignedChar => "E",
        Builtin::Short => "F",
        Builtin::UnsignedShort => "G",
        Builtin::Int => "H",
        Builtin::UnsignedInt => "I",
        Builtin::Long => "J",
        Builtin::UnsignedLong => "K",
        Builtin::LongLong => "_J",
        Builtin::UnsignedLongLong => "_K",
        Builtin::Wchar => "_W",
        Builtin::Char8 => "_Q",
        Builtin::Char16 => "_S",
        Builtin::Char32 => "_U",
        Builtin::Float => "M",
        Builtin::Double => "N",
        Builtin::LongDouble => "O",
        Builtin::Nullptr => "$$T",
        _ => return None,
    })
}
