//! The types that C has by itself.

/// A type that keywords name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the C type of that name")]
pub enum Builtin {
    Void,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    /// `_BitInt` of so many bits.
    BitInt(u16),
    UnsignedBitInt(u16),
    Wchar,
    Char8,
    Char16,
    Char32,
    Float16,
    BFloat16,
    Float,
    Double,
    LongDouble,
    Float128,
    Decimal32,
    Decimal64,
    Decimal128,
    VaList,
    Nullptr,
}

impl Builtin {
    /// Whether it is an integer or character type. `bool` is not.
    pub fn is_integer(self) -> bool {
        !self.is_floating()
            && !matches!(self, Self::Void | Self::Bool | Self::VaList | Self::Nullptr)
    }

    /// Whether it is a floating-point type.
    pub fn is_floating(self) -> bool {
        matches!(
            self,
            Self::Decimal32
                | Self::Decimal64
                | Self::Decimal128
                | Self::BFloat16
                | Self::Float16
                | Self::Float
                | Self::Double
                | Self::LongDouble
                | Self::Float128
        )
    }
}
