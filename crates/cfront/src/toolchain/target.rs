//! The sizes and signs of builtin types, as a compiler and its flags set them.

use rocm_gen_parse::c::Macros;

use crate::{Cpu, Flags, System, Triple};

/// What the compiler's macros and flags say of its types. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The machine.
    pub triple: Triple,
    pub(crate) pointer_size: u64,
    pub(crate) long_size: u64,
    pub(crate) long_double_size: u64,
    pub(crate) wchar_size: u64,
    pub(crate) wchar_is_signed: bool,
    pub(crate) char_is_signed: bool,
    pub(crate) has_short_enums: bool,
    /// Whether bit-fields are laid out by Microsoft's rules, which mingw follows too.
    pub(crate) has_ms_bit_fields: bool,
    /// The packing that `-fpack-struct` sets.
    pub(crate) packing: Option<u64>,
    /// The alignment that `aligned` with no number gives.
    pub(crate) largest_alignment: u64,
}

impl Target {
    /// Reads it from the predefined macros, so that it holds for any compiler that is asked.
    pub(crate) fn new(macros: &Macros<'_>, flags: &Flags) -> Self {
        let has = |name| macros.is_defined(name);
        let number = |name| macros.number(name);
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
        let triple = Triple { cpu, system };
        let wchar_size = number("__SIZEOF_WCHAR_T__").unwrap_or(4);
        let packing = flags
            .last("-fpack-struct")
            .map(|value| value.trim_start_matches('=').parse().unwrap_or(1));
        let is_gnu_by_flag = flags.last("-mno-ms-bitfields").is_some();
        let is_ms_by_flag = flags.last("-mms-bitfields").is_some();
        Self {
            triple,
            pointer_size,
            long_size: number("__SIZEOF_LONG__").unwrap_or(pointer_size),
            long_double_size: number("__SIZEOF_LONG_DOUBLE__").unwrap_or(16),
            wchar_size,
            wchar_is_signed: wchar_size == 4 && cpu != Cpu::Aarch64,
            char_is_signed: !has("__CHAR_UNSIGNED__"),
            has_short_enums: flags.enables("short-enums"),
            has_ms_bit_fields: is_ms_by_flag || (triple.is_windows() && !is_gnu_by_flag),
            packing,
            largest_alignment: 16,
        }
    }
}
