//! The sizes and signs of builtin types, and the rules of layout, as a compiler and its flags set them.

use rustc_hash::FxHashMap;

use super::triple::{Cpu, System, Triple};
use crate::word_lists::flags::Meaning;

/// What a compiler's macros and flags say of its types. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The machine.
    pub triple: Triple,
    /// The size of a pointer.
    pub pointer_size: u64,
    /// The size of `long`.
    pub long_size: u64,
    pub(crate) family: Family,
    pub(crate) long_double_size: u64,
    pub(crate) wchar_size: u64,
    pub(crate) wchar_is_signed: bool,
    pub(crate) char_is_signed: bool,
    pub(crate) has_short_enums: bool,
    /// Whether bit-fields are laid out by Microsoft's rules, which mingw follows too.
    pub(crate) has_ms_bit_fields: bool,
    /// Whether a struct may be an anonymous member by its tag or typedef, in C.
    pub(crate) has_ms_members: bool,
    /// The packing that `-fpack-struct` sets.
    pub(crate) packing: Option<u64>,
    /// Whether the rules by which it lays out a struct are known.
    pub(crate) has_known_layouts: bool,
}

/// Whose compiler it is. They differ in a few corners of layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Gcc,
    Clang,
    Msvc,
}

/// What the flags say of layouts, which no macro shows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LayoutOptions {
    has_short_enums: bool,
    has_ms_bit_fields: Option<bool>,
    has_ms_members: Option<bool>,
    packing: Option<u64>,
    is_unknown: bool,
}

impl LayoutOptions {
    pub fn apply(&mut self, meaning: Meaning, value: &str) -> Result<(), String> {
        match meaning {
            Meaning::ShortEnums(is_on) => self.has_short_enums = is_on,
            Meaning::MicrosoftBitFields(is_on) => self.has_ms_bit_fields = Some(is_on),
            Meaning::MicrosoftMembers(is_on) => self.has_ms_members = Some(is_on),
            Meaning::Packing => {
                self.packing = Some(match value.trim_start_matches('=') {
                    "" | "1" => 1,
                    "2" => 2,
                    "4" => 4,
                    "8" => 8,
                    "16" => 16,
                    _ => return Err(format!("structs cannot be packed to `{value}` bytes")),
                });
            }
            Meaning::OtherLayout => self.is_unknown = true,
            _ => {}
        }
        Ok(())
    }
}

impl Target {
    /// Reads it from the predefined macros, so that it holds for any compiler that is asked.
    pub(super) fn new(macros: &FxHashMap<&str, &str>, options: LayoutOptions) -> Self {
        let has = |name| macros.contains_key(name);
        let number = |name| macros.get(name).and_then(|value| value.parse::<u64>().ok());
        let pointer_size = number("__SIZEOF_POINTER__").unwrap_or(8);
        let cpu = if pointer_size != 8 || has("__AARCH64EB__") {
            Cpu::Other
        } else if has("__x86_64__") || has("_M_X64") {
            Cpu::X86_64
        } else if has("__aarch64__") || has("_M_ARM64") {
            Cpu::Aarch64
        } else {
            Cpu::Other
        };
        let system = if has("__linux__") {
            System::Linux
        } else if has("__MINGW32__") {
            System::WindowsGnu
        } else if has("_WIN32") {
            System::WindowsMsvc
        } else {
            System::Other
        };
        let family = if has("__clang__") {
            Family::Clang
        } else if has("__GNUC__") {
            Family::Gcc
        } else {
            Family::Msvc
        };
        let triple = Triple { cpu, system };
        Self {
            triple,
            pointer_size,
            long_size: number("__SIZEOF_LONG__").unwrap_or(pointer_size),
            family,
            long_double_size: number("__SIZEOF_LONG_DOUBLE__").unwrap_or(16),
            wchar_size: number("__SIZEOF_WCHAR_T__").unwrap_or(4),
            wchar_is_signed: !macros
                .get("__WCHAR_TYPE__")
                .is_some_and(|ty| ty.contains("unsigned")),
            char_is_signed: !has("__CHAR_UNSIGNED__"),
            has_short_enums: options.has_short_enums,
            has_ms_bit_fields: options.has_ms_bit_fields.unwrap_or(triple.is_windows()),
            // Clang has this by default only where it stands in for MSVC.
            has_ms_members: options.has_ms_members.unwrap_or(match family {
                Family::Gcc => triple.is_windows(),
                Family::Clang | Family::Msvc => system == System::WindowsMsvc,
            }),
            packing: options.packing,
            has_known_layouts: triple.is_known() && !options.is_unknown,
        }
    }
}
