//! The words that mean something in a declaration.

use crate::Language;
use crate::toolchain::Dialect;
use crate::types::{Builtin, Qualifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    /// A word that is a type by itself, though `int`, `char` and `double` may be modified.
    Base(Builtin),
    Short,
    Long,
    Signed,
    Unsigned,
    Complex,
    BitInt,
    Qualifier(Qualifiers),
    Record,
    Enum,
    Typeof,
    Typename,
    Auto,
    Typedef,
    Extern,
    Static,
    Inline,
    Constexpr,
    ThreadLocal,
    Virtual,
    Noreturn,
    /// `__attribute__`, `__declspec` or `alignas`.
    Attribute,
    Convention,
    Asm,
    /// `noexcept` or `throw`.
    Exceptions,
    /// A word that changes nothing in a symbol, a call or a layout.
    Ignored,
    Namespace,
    Using,
    Template,
    Friend,
    Operator,
    StaticAssert,
    Access,
    /// Any other word that cannot be a name.
    Reserved,
}

impl Dialect {
    pub fn keyword(self, word: &str) -> Option<Keyword> {
        if word.starts_with('_') {
            return self.extension(word);
        }
        let is_cxx = self.language == Language::Cxx;
        Some(match word {
            "void" => Keyword::Base(Builtin::Void),
            "char" => Keyword::Base(Builtin::Char),
            "int" => Keyword::Base(Builtin::Int),
            "float" => Keyword::Base(Builtin::Float),
            "double" => Keyword::Base(Builtin::Double),
            "short" => Keyword::Short,
            "long" => Keyword::Long,
            "signed" => Keyword::Signed,
            "unsigned" => Keyword::Unsigned,
            "const" => Keyword::Qualifier(Qualifiers::CONST),
            "volatile" => Keyword::Qualifier(Qualifiers::VOLATILE),
            "restrict" => Keyword::Qualifier(Qualifiers::RESTRICT),
            "struct" | "union" => Keyword::Record,
            "enum" => Keyword::Enum,
            "typeof" => Keyword::Typeof,
            "auto" => Keyword::Auto,
            "typedef" => Keyword::Typedef,
            "extern" => Keyword::Extern,
            "static" => Keyword::Static,
            "inline" => Keyword::Inline,
            "register" => Keyword::Ignored,
            "asm" => Keyword::Asm,
            "sizeof" | "return" => Keyword::Reserved,
            _ if !is_cxx && !self.is_c23 => return None,
            "bool" => Keyword::Base(Builtin::Bool),
            "typeof_unqual" if !is_cxx => Keyword::Typeof,
            "constexpr" => Keyword::Constexpr,
            "thread_local" => Keyword::ThreadLocal,
            "alignas" => Keyword::Attribute,
            "static_assert" => Keyword::StaticAssert,
            "true" | "false" | "nullptr" | "alignof" => Keyword::Reserved,
            _ if !is_cxx => return None,
            "wchar_t" => Keyword::Base(Builtin::Wchar),
            "char8_t" if self.has_char8 => Keyword::Base(Builtin::Char8),
            "char16_t" => Keyword::Base(Builtin::Char16),
            "char32_t" => Keyword::Base(Builtin::Char32),
            "class" => Keyword::Record,
            "decltype" => Keyword::Typeof,
            "typename" => Keyword::Typename,
            "consteval" => Keyword::Constexpr,
            "virtual" => Keyword::Virtual,
            "noexcept" | "throw" => Keyword::Exceptions,
            "explicit" | "mutable" | "constinit" => Keyword::Ignored,
            "namespace" => Keyword::Namespace,
            "using" => Keyword::Using,
            "template" => Keyword::Template,
            "friend" => Keyword::Friend,
            "operator" => Keyword::Operator,
            "public" | "protected" | "private" => Keyword::Access,
            "new" | "delete" | "this" | "try" | "catch" | "export" | "typeid" | "and" | "or"
            | "not" | "xor" | "compl" | "bitand" | "bitor" => Keyword::Reserved,
            _ => return None,
        })
    }

    fn extension(self, word: &str) -> Option<Keyword> {
        Some(match word {
            "__attribute__" | "__attribute" | "__declspec" | "_Alignas" => Keyword::Attribute,
            "__restrict" | "__restrict__" => Keyword::Qualifier(Qualifiers::RESTRICT),
            "__const" | "__const__" => Keyword::Qualifier(Qualifiers::CONST),
            "__volatile" | "__volatile__" => Keyword::Qualifier(Qualifiers::VOLATILE),
            "_Atomic" => Keyword::Qualifier(Qualifiers::ATOMIC),
            "_Bool" => Keyword::Base(Builtin::Bool),
            "__int128" => Keyword::Base(Builtin::Int128),
            "_BitInt" | "_ExtInt" => Keyword::BitInt,
            "_Decimal32" => Keyword::Base(Builtin::Decimal32),
            "_Decimal64" => Keyword::Base(Builtin::Decimal64),
            "_Decimal128" => Keyword::Base(Builtin::Decimal128),
            "__bf16" => Keyword::Base(Builtin::BFloat16),
            "_Float16" => Keyword::Base(Builtin::Float16),
            "__float128" => Keyword::Base(Builtin::Float128),
            "__builtin_va_list" => Keyword::Base(Builtin::VaList),
            "__int8" if self.has_ms_integers => Keyword::Base(Builtin::Char),
            "__int16" if self.has_ms_integers => Keyword::Short,
            "__int32" if self.has_ms_integers => Keyword::Base(Builtin::Int),
            "__int64" if self.has_ms_integers => Keyword::Base(Builtin::LongLong),
            "__signed" | "__signed__" => Keyword::Signed,
            "_Complex" | "__complex" | "__complex__" => Keyword::Complex,
            "__typeof" | "__typeof__" | "__typeof_unqual" | "__typeof_unqual__" | "__decltype" => {
                Keyword::Typeof
            }
            "__inline" | "__inline__" | "__forceinline" => Keyword::Inline,
            "__thread" | "_Thread_local" => Keyword::ThreadLocal,
            "_Noreturn" => Keyword::Noreturn,
            "__asm" | "__asm__" => Keyword::Asm,
            "_Static_assert" => Keyword::StaticAssert,
            "__cdecl" | "__stdcall" | "__fastcall" | "__vectorcall" | "__thiscall" => {
                Keyword::Convention
            }
            "__extension__" | "_Nonnull" | "_Nullable" | "_Null_unspecified" | "__unaligned"
            | "__ptr64" | "__w64" => Keyword::Ignored,
            _ => return None,
        })
    }
}

/// Whether `word` is a keyword of C that g++ does not know.
pub(crate) fn is_c_only(word: &str) -> bool {
    matches!(
        word,
        "restrict"
            | "_Bool"
            | "_Atomic"
            | "_Alignas"
            | "_Noreturn"
            | "_Static_assert"
            | "_Thread_local"
            | "_Decimal32"
            | "_Decimal64"
            | "_Decimal128"
    )
}
