//! C's types, as declarations build them.

mod builtin;
pub(crate) mod layout;
mod print;

use std::sync::OnceLock;

use rocm_gen_parse::c::Token;

pub use self::builtin::Builtin;

/// A type with its qualifiers. It is small, and borrows its parts from the [`Arena`](super::Arena).
#[derive(Clone, Copy)]
pub struct Type<'a> {
    /// What kind of type it is.
    pub kind: TypeKind<'a>,
    /// Its `const` and the like. A typedef may hide more; see [`Type::resolved`].
    pub qualifiers: Qualifiers,
    /// Whether `struct`, `union` or `enum` was written before its name.
    pub(crate) has_keyword: bool,
    /// How deeply its parts nest, and how many they are. Limits on these bound every walk of it.
    pub(crate) depth: u16,
    pub(crate) parts: u32,
}

/// See [`Type`].
#[derive(Clone, Copy)]
pub enum TypeKind<'a> {
    /// `void`, or an arithmetic type.
    Builtin(Builtin),
    /// `_Complex` of that type.
    Complex(Builtin),
    /// A pointer to that type.
    Pointer(&'a Type<'a>),
    /// A C++ reference to that type.
    Reference(&'a Type<'a>),
    /// A C++ `&&` reference to that type.
    RvalueReference(&'a Type<'a>),
    /// An array.
    Array(&'a Array<'a>),
    /// A SIMD vector.
    Vector(&'a Vector<'a>),
    /// A function.
    Function(&'a Signature<'a>),
    /// Another name for a type.
    Typedef(&'a Typedef<'a>),
    /// An enum.
    Enum(&'a Enum<'a>),
    /// A struct, union or class.
    Record(&'a Record<'a>),
    /// A type of which only the spelling is known: one from a missing header, or a C++ template.
    Opaque(&'a &'a str),
}

/// What qualifies a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers(u8);

impl Qualifiers {
    /// No qualifier.
    pub const NONE: Self = Self(0);
    /// `const`.
    pub const CONST: Self = Self(1);
    /// `volatile`.
    pub const VOLATILE: Self = Self(2);
    /// `restrict`.
    pub const RESTRICT: Self = Self(4);
    /// `_Atomic`.
    pub const ATOMIC: Self = Self(8);

    /// Whether `qualifier` is among them.
    pub fn has(self, qualifier: Self) -> bool {
        self.0 & qualifier.0 != 0
    }

    /// These and `others`.
    pub fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

/// An array type.
pub struct Array<'a> {
    /// The type of its elements.
    pub element: Type<'a>,
    /// How many there are.
    pub length: Length<'a>,
}

/// What stands in an array's brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length<'a> {
    /// A constant.
    Known(u64),
    /// Nothing.
    Unbounded,
    /// An expression that has no value here, as written.
    Unknown(&'a str),
}

/// A type made by `vector_size` or `ext_vector_type`.
pub struct Vector<'a> {
    /// The type of its lanes.
    pub element: Type<'a>,
    /// How many there are.
    pub lanes: u64,
}

/// A function type.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    /// What it returns.
    pub result: Type<'a>,
    /// Its parameters, without any `...`.
    pub parameters: &'a [Parameter<'a>],
    /// Whether they end in `...`.
    pub is_variadic: bool,
    /// Whether it was written `()` and not `(void)`. In C, that leaves the parameters open.
    pub has_empty_list: bool,
    /// Its calling convention, as a keyword or as an attribute's name and arguments.
    pub convention: Option<&'a str>,
    /// Its `noexcept` or `throw()`, as written.
    pub exceptions: Option<&'a str>,
    /// Whether `noreturn` is part of the type, as it is behind a pointer.
    pub is_noreturn: bool,
}

/// A parameter of a function.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    /// Its name, if it has one.
    pub name: Option<&'a str>,
    /// Its type as declared: an array has not become a pointer.
    pub ty: Type<'a>,
}

/// The namespaces and classes around a name, outermost first.
pub type Scopes<'a> = &'a [&'a str];

/// A `typedef` or `using` name.
pub struct Typedef<'a> {
    /// Its name.
    pub name: Token<'a>,
    /// What is around the name.
    pub scopes: Scopes<'a>,
    /// The type that it stands for.
    pub target: Type<'a>,
    /// Whether a header of the C library, the compiler or the OS has it.
    pub is_system: bool,
    /// The alignment that an attribute gives it.
    pub(crate) alignment: Alignment,
}

/// What `aligned` or `alignas` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alignment {
    #[default]
    Natural,
    Bytes(u64),
    Unknown,
}

/// What a struct, union or enum is called.
pub struct TagName<'a> {
    /// The name after its keyword.
    pub tag: Option<&'a str>,
    pub(crate) typedef: OnceLock<&'a str>,
    /// What is around the name.
    pub scopes: Scopes<'a>,
    pub(crate) declared_at: Token<'a>,
    pub(crate) defined_at: OnceLock<Token<'a>>,
}

impl<'a> TagName<'a> {
    /// The first typedef for it, which names it if it has no tag.
    pub fn typedef(&self) -> Option<&'a str> {
        self.typedef.get().copied()
    }

    /// Its keyword, where it is defined or else where it is first declared.
    pub fn place(&self) -> Token<'a> {
        *self.defined_at.get().unwrap_or(&self.declared_at)
    }

    /// The name by which C++ links it: its tag, else its typedef.
    pub fn for_linkage(&self) -> Option<&'a str> {
        self.tag.or(self.typedef())
    }
}

/// An enum.
pub struct Enum<'a> {
    /// Its name.
    pub name: TagName<'a>,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
    pub(crate) enumerators: OnceLock<&'a [Enumerator<'a>]>,
    /// The integer type that its declaration names, and else the one that its values need.
    pub(crate) fixed: Option<Builtin>,
    pub(crate) chosen: OnceLock<Option<Builtin>>,
}

/// A member of an enum.
#[derive(Clone, Copy, Debug)]
pub struct Enumerator<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its value, unless that depends on something unknown.
    pub value: Option<i128>,
}

impl<'a> Enum<'a> {
    /// Its members; none if it is only declared.
    pub fn enumerators(&self) -> &'a [Enumerator<'a>] {
        self.enumerators.get().copied().unwrap_or_default()
    }

    /// The integer type that holds it, if that is known.
    pub fn underlying(&self) -> Option<Builtin> {
        self.fixed.or_else(|| *self.chosen.get()?)
    }

    /// Whether `other` is this enum, perhaps as a reading in the other language has it.
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || match (self.enumerators().first(), other.enumerators().first()) {
                (Some(ours), Some(theirs)) => {
                    ours.name == theirs.name && self.name.for_linkage() == other.name.for_linkage()
                }
                _ => false,
            }
    }
}

/// A struct, union or class.
pub struct Record<'a> {
    /// Its name.
    pub name: TagName<'a>,
    /// `struct`, `union` or `class`.
    pub keyword: &'a str,
    pub(crate) body: OnceLock<RecordBody<'a>>,
}

impl<'a> Record<'a> {
    /// Its members and layout, unless it is only declared.
    pub fn body(&self) -> Option<&RecordBody<'a>> {
        self.body.get()
    }

    /// Whether it is a union.
    pub fn is_union(&self) -> bool {
        self.keyword == "union"
    }
}

/// The definition of a [`Record`].
pub struct RecordBody<'a> {
    /// Its data members.
    pub members: &'a [Member<'a>],
    /// Its size and alignment, or why they cannot be known.
    pub layout: Result<Layout, &'a str>,
    /// Whether it has its own destructor or copy constructor, and so is never passed in registers.
    pub has_own_copying: bool,
    /// Whether no attribute or pragma on it or on a member bears on its layout.
    pub is_laid_out_plainly: bool,
    /// Whether it is defined inside another declaration, such as that of a struct.
    pub is_nested: bool,
    /// Whether a header of the C library, the compiler or the OS has it.
    pub is_system: bool,
}

/// The room that a type takes, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// What `sizeof` gives.
    pub size: u64,
    /// What `alignof` gives.
    pub alignment: u64,
    /// The part of the alignment that attributes ask for, which MSVC keeps under any packing.
    pub(crate) required_alignment: u64,
}

/// A data member of a [`Record`].
#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// Its name. An anonymous struct or union, or a bit-field that only pads, has none.
    pub name: Option<&'a str>,
    /// Its type.
    pub ty: Type<'a>,
    /// Its width, if it is a bit-field.
    pub bits: Option<u64>,
    /// Where it starts, in bits; 0 if the record's layout is not known.
    pub offset: u64,
    pub(crate) is_packed: bool,
    pub(crate) alignment: Alignment,
}

/// What a type counts by itself: one, and more for long names, since those take room to print.
fn own_parts(kind: TypeKind<'_>) -> u32 {
    const BYTES_PER_PART: usize = 32;
    let length = |name: Option<&str>| name.map_or(0, str::len);
    let bytes = match kind {
        TypeKind::Typedef(typedef) => typedef.name.text.len(),
        TypeKind::Enum(Enum { name, .. }) | TypeKind::Record(Record { name, .. }) => {
            length(name.tag)
        }
        TypeKind::Opaque(&text) | TypeKind::Array(&Array { length: Length::Unknown(text), .. }) => {
            text.len()
        }
        TypeKind::Function(signature) => {
            signature.parameters.iter().map(|parameter| length(parameter.name)).sum()
        }
        _ => 0,
    };
    u32::try_from(1 + bytes / BYTES_PER_PART).unwrap_or(u32::MAX)
}

impl<'a> Type<'a> {
    /// An unqualified type.
    pub fn new(kind: TypeKind<'a>) -> Self {
        let (mut depth, mut parts) = (0, own_parts(kind));
        let mut add = |part: &Type<'a>| {
            depth = part.depth.max(depth);
            parts = parts.saturating_add(part.parts);
        };
        match kind {
            TypeKind::Pointer(target)
            | TypeKind::Reference(target)
            | TypeKind::RvalueReference(target) => add(target),
            TypeKind::Array(Array { element, .. }) | TypeKind::Vector(Vector { element, .. }) => {
                add(element);
            }
            TypeKind::Typedef(typedef) => add(&typedef.target),
            TypeKind::Function(signature) => {
                add(&signature.result);
                for parameter in signature.parameters {
                    add(&parameter.ty);
                }
            }
            _ => {}
        }
        Self {
            kind,
            qualifiers: Qualifiers::NONE,
            has_keyword: false,
            depth: depth.saturating_add(1),
            parts,
        }
    }

    /// The type that some keywords name.
    pub fn builtin(builtin: Builtin) -> Self {
        Self::new(TypeKind::Builtin(builtin))
    }

    /// This type with more qualifiers.
    pub fn qualified(self, qualifiers: Qualifiers) -> Self {
        Self { qualifiers: self.qualifiers.with(qualifiers), ..self }
    }

    /// This type without the qualifiers that are written on it.
    pub fn unqualified(self) -> Self {
        Self { qualifiers: Qualifiers::NONE, ..self }
    }

    /// What is behind any typedefs, with all their qualifiers.
    pub fn resolved(mut self) -> Self {
        while let TypeKind::Typedef(typedef) = self.kind {
            self = typedef.target.qualified(self.qualifiers);
        }
        self
    }

    /// The typedefs by which this type is reached, outermost first.
    pub fn typedefs(self) -> impl Iterator<Item = &'a Typedef<'a>> {
        let as_typedef = |ty: Type<'a>| match ty.kind {
            TypeKind::Typedef(typedef) => Some(typedef),
            _ => None,
        };
        std::iter::successors(as_typedef(self), move |typedef| as_typedef(typedef.target))
    }

    /// The builtin type that it resolves to.
    pub fn as_builtin(self) -> Option<Builtin> {
        match self.resolved().kind {
            TypeKind::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// The enum that it resolves to.
    pub fn as_enum(self) -> Option<&'a Enum<'a>> {
        match self.resolved().kind {
            TypeKind::Enum(found) => Some(found),
            _ => None,
        }
    }

    /// The function type that it resolves to.
    pub fn as_function(self) -> Option<&'a Signature<'a>> {
        match self.resolved().kind {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// What it points to, if it resolves to a pointer.
    pub fn pointee(self) -> Option<Type<'a>> {
        match self.resolved().kind {
            TypeKind::Pointer(target) => Some(*target),
            _ => None,
        }
    }

    /// What a parameter of this type points to: an array or a function is passed as a pointer.
    pub fn pointee_as_parameter(self) -> Option<Type<'a>> {
        let resolved = self.resolved();
        match resolved.kind {
            TypeKind::Pointer(target) => Some(*target),
            TypeKind::Array(array) => Some(array.element.qualified(resolved.qualifiers)),
            TypeKind::Function(_) => Some(resolved),
            _ => None,
        }
    }

    /// The members of the struct or union that it resolves to.
    pub fn members(self) -> &'a [Member<'a>] {
        match self.resolved().kind {
            TypeKind::Record(record) => record.body().map_or(&[], |body| body.members),
            _ => &[],
        }
    }

    /// Whether it resolves to `void`.
    pub fn is_void(self) -> bool {
        self.as_builtin() == Some(Builtin::Void)
    }

    /// Whether it is `const`, perhaps through a typedef. An array is if its elements are.
    pub fn is_const(self) -> bool {
        let resolved = self.resolved();
        match resolved.kind {
            TypeKind::Array(array) if array.element.is_const() => true,
            _ => resolved.qualifiers.has(Qualifiers::CONST),
        }
    }

    /// Whether the two are one type, however each is spelt, apart from their outermost qualifiers.
    pub fn is_same(self, other: Self) -> bool {
        let is_same_part = |ours: Self, theirs: Self| {
            ours.resolved().qualifiers == theirs.resolved().qualifiers && ours.is_same(theirs)
        };
        match (self.resolved().kind, other.resolved().kind) {
            (TypeKind::Builtin(ours), TypeKind::Builtin(theirs))
            | (TypeKind::Complex(ours), TypeKind::Complex(theirs)) => ours == theirs,
            (TypeKind::Pointer(ours), TypeKind::Pointer(theirs))
            | (TypeKind::Reference(ours), TypeKind::Reference(theirs))
            | (TypeKind::RvalueReference(ours), TypeKind::RvalueReference(theirs)) => {
                is_same_part(*ours, *theirs)
            }
            (TypeKind::Array(ours), TypeKind::Array(theirs)) => {
                ours.length == theirs.length && is_same_part(ours.element, theirs.element)
            }
            (TypeKind::Vector(ours), TypeKind::Vector(theirs)) => {
                ours.lanes == theirs.lanes && ours.element.is_same(theirs.element)
            }
            (TypeKind::Function(ours), TypeKind::Function(theirs)) => {
                ours.result.is_same(theirs.result) && ours.has_same_parameters(theirs)
            }
            (TypeKind::Enum(ours), TypeKind::Enum(theirs)) => ours.is_same(theirs),
            (TypeKind::Record(ours), TypeKind::Record(theirs)) => {
                std::ptr::eq(ours, theirs)
                    || (ours.name.for_linkage().is_some()
                        && ours.name.for_linkage() == theirs.name.for_linkage()
                        && ours.name.scopes == theirs.name.scopes)
            }
            (TypeKind::Opaque(ours), TypeKind::Opaque(theirs)) => ours == theirs,
            _ => false,
        }
    }
}

impl<'a> Signature<'a> {
    /// The type of a function that returns the same, and takes nothing.
    pub fn without_parameters(self) -> Self {
        let result = self.result.unqualified();
        Self {
            result,
            parameters: &[],
            is_variadic: false,
            has_empty_list: false,
            exceptions: None,
            ..self
        }
    }

    /// Whether the two take the same parameters, and so are not overloads.
    pub fn has_same_parameters(&self, other: &Self) -> bool {
        let is_same = |(ours, theirs): (&Parameter<'a>, &Parameter<'a>)| match (
            ours.ty.pointee_as_parameter(),
            theirs.ty.pointee_as_parameter(),
        ) {
            (Some(ours), Some(theirs)) => {
                ours.is_const() == theirs.is_const() && ours.is_same(theirs)
            }
            _ => ours.ty.is_same(theirs.ty),
        };
        self.is_variadic == other.is_variadic
            && self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(other.parameters).all(is_same)
    }
}
