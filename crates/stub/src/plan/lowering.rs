//! Replaces the header's types by builtin ones that are passed alike, for a source without the header.

use rocm_gen_cfront::types::{
    Array, Builtin, Length, Parameter, Qualifiers, Record, Signature, Type, TypeKind,
};
use rocm_gen_cfront::{Arena, Language, Target};
use rocm_gen_parse::c::is_identifier;
use rustc_hash::FxHashMap;

use crate::word_lists::PORTABLE_TYPES;

pub(crate) struct Lowering<'a> {
    arena: &'a Arena,
    target: Target,
    language: Language,
    /// The definitions of the structs that stand for those passed by value, in order.
    pub structs: String,
    /// Whether a typedef of the system has been replaced that may differ between processors.
    pub uses_system_type: bool,
    /// What stands for each record. `None` if nothing can.
    lowered: FxHashMap<*const Record<'a>, Option<Type<'a>>>,
    /// How many records are being lowered inside one another.
    depth: usize,
    void_pointer: Type<'a>,
}

/// Structs nest no deeper in real headers, and deeper ones are left to the header.
const MOST_DEPTH: usize = 32;

impl<'a> Lowering<'a> {
    pub fn new(arena: &'a Arena, target: Target, language: Language) -> Self {
        let void_pointer = Type::new(TypeKind::Pointer(arena.keep(Type::builtin(Builtin::Void))));
        Self {
            arena,
            target,
            language,
            structs: String::new(),
            uses_system_type: false,
            lowered: FxHashMap::default(),
            depth: 0,
            void_pointer,
        }
    }

    /// `signature` with each pointer as `void*`, but for its result and the parameters in `written`.
    pub fn signature(
        &mut self,
        signature: &Signature<'a>,
        written: &[usize],
    ) -> Option<Signature<'a>> {
        let mut parameters = Vec::with_capacity(signature.parameters.len());
        for (index, &Parameter { name, ty }) in signature.parameters.iter().enumerate() {
            let ty = match ty.pointee_as_parameter() {
                Some(target) if written.contains(&index) => {
                    self.value(target)?;
                    self.typed_pointer(ty)
                }
                Some(_) => self.void_pointer,
                None => self.value(ty)?,
            };
            parameters.push(Parameter { name, ty });
        }
        Some(Signature {
            result: match signature.result.pointee() {
                Some(_) => self.typed_pointer(signature.result),
                None => self.value(signature.result)?,
            },
            parameters: self.arena.keep_slice(&parameters),
            exceptions: None,
            has_empty_list: false,
            ..*signature
        })
    }

    /// The type of a variable that can stand for one of type `ty`.
    pub fn variable(&mut self, ty: Type<'a>) -> Option<Type<'a>> {
        let lowered = match ty.resolved().kind {
            TypeKind::Pointer(_) => self.typed_pointer(ty),
            TypeKind::Array(&Array { element, length: Length::Unbounded }) => {
                let array = Array { element: self.value(element)?, length: Length::Unbounded };
                Type::new(TypeKind::Array(self.arena.keep(array)))
            }
            // Callers can only take its address, so any storage serves.
            TypeKind::Record(record) if record.body().is_none() => self.void_pointer,
            _ if self.target.layout(ty) != self.target.layout(ty.resolved()) => return None,
            _ => self.value(ty)?,
        };
        Some(if ty.is_const() { lowered.qualified(Qualifiers::CONST) } else { lowered })
    }

    /// A type with the size, the alignment and the passing of `ty`, if one can be written.
    fn value(&mut self, ty: Type<'a>) -> Option<Type<'a>> {
        let resolved = ty.resolved();
        if let Some(typedef) = ty.typedefs().find(|typedef| typedef.is_system)
            && ty.pointee().is_none()
        {
            self.uses_system_type |= !PORTABLE_TYPES.contains(&typedef.name.text);
        }
        self.uses_system_type |= matches!(
            resolved.kind,
            TypeKind::Builtin(Builtin::LongDouble) | TypeKind::Complex(Builtin::LongDouble)
        );
        let lowered = match resolved.kind {
            TypeKind::Builtin(Builtin::Nullptr)
            | TypeKind::Pointer(_)
            | TypeKind::Reference(_)
            | TypeKind::RvalueReference(_) => self.void_pointer,
            // These are keywords of C++ alone.
            TypeKind::Builtin(
                Builtin::Wchar | Builtin::Char8 | Builtin::Char16 | Builtin::Char32,
            ) if self.language == Language::C => {
                let size = self.target.layout(resolved).ok()?.size;
                Type::builtin(
                    self.target
                        .integer_of_size(size, self.target.integer_type(resolved)?.is_signed())?,
                )
            }
            TypeKind::Builtin(_) | TypeKind::Complex(_) => return Some(Type::new(resolved.kind)),
            TypeKind::Enum(found) => Type::builtin(found.underlying()?),
            TypeKind::Array(&Array { element, length: length @ Length::Known(1..) }) => {
                let element = self.value(element)?;
                Type::new(TypeKind::Array(self.arena.keep(Array { element, length })))
            }
            TypeKind::Record(record) => self.record(record)?,
            _ => return None,
        };
        Some(lowered)
    }

    /// A pointer that keeps its target's type where that is a number or another such pointer.
    fn typed_pointer(&mut self, pointer: Type<'a>) -> Type<'a> {
        let Some(target) = pointer.pointee() else { return self.void_pointer };
        let lowered = match target.resolved().kind {
            TypeKind::Pointer(_) => Some(self.typed_pointer(target)),
            TypeKind::Builtin(_) | TypeKind::Enum(_) => self.value(target),
            _ => None,
        };
        match lowered {
            Some(lowered) => {
                let target = lowered.qualified(target.resolved().qualifiers);
                Type::new(TypeKind::Pointer(self.arena.keep(target)))
            }
            None => self.void_pointer,
        }
    }

    fn record(&mut self, record: &'a Record<'a>) -> Option<Type<'a>> {
        if let Some(&known) = self.lowered.get(&std::ptr::from_ref(record)) {
            return known;
        }
        self.depth += 1;
        let members = if self.depth < MOST_DEPTH { self.members(record) } else { None };
        self.depth -= 1;
        let mut lowered = None;
        if let Some(members) = members {
            let keyword = if record.is_union() { "union" } else { "struct" };
            let name = format!("{keyword} rocm_gen_record_{}", self.lowered.len());
            self.structs += &format!("{name}\n{{\n{members}}};\n\n");
            lowered =
                Some(Type::new(TypeKind::Opaque(self.arena.keep(self.arena.keep_text(&name)))));
        }
        self.lowered.insert(record, lowered);
        lowered
    }

    /// The lines of the members, if they lie where they would without any attribute or pragma.
    fn members(&mut self, record: &'a Record<'a>) -> Option<String> {
        let body =
            record.body().filter(|body| !body.has_own_copying && !body.members.is_empty())?;
        if !body.is_laid_out_plainly {
            return None;
        }
        body.layout.ok()?;
        self.uses_system_type |= body.is_system;
        let mut text = String::new();
        for (index, member) in body.members.iter().enumerate() {
            let natural = self.target.layout(member.ty.resolved().unqualified());
            if self.target.layout(member.ty) != natural {
                return None;
            }
            let name = match member.name {
                Some(name) if is_identifier(name) => name.to_owned(),
                None if member.bits.is_some() => String::new(),
                _ => format!("rocm_gen_member_{index}"),
            };
            let declaration = self.value(member.ty)?.declaring(&name, self.language);
            let width = member.bits.map(|bits| format!(" : {bits}")).unwrap_or_default();
            text += &format!("    {declaration}{width};\n");
        }
        Some(text)
    }
}
