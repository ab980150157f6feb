//! What is known by name. The presets are in `presets/table.rs`.

/// The standard headers that an API may take for granted, each with the types that call for it.
#[rustfmt::skip]
pub(crate) const STANDARD_TYPES: &[(&str, &[&str])] = &[
    ("stddef.h", &["size_t", "ptrdiff_t", "wchar_t"]),
    ("stdio.h", &["FILE", "fpos_t", "off_t", "ssize_t"]),
    ("stdarg.h", &["va_list"]),
    ("stdbool.h", &["bool"]),
    ("time.h", &["time_t"]),
    ("stdint.h", &[
        "int8_t", "int16_t", "int32_t", "int64_t", "intptr_t", "intmax_t",
        "uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t", "uintmax_t",
    ]),
];

/// How the name of a header ends that a build generates, and that declares no part of an API.
pub(crate) const GENERATED_HEADERS: &[&str] = &["export", "exports", "version"];

/// How the macros start that tell one processor from another.
#[rustfmt::skip]
pub(crate) const PROCESSOR_MACROS: &[&str] = &[
    "__x86_64", "__amd64", "_M_X64", "_M_AMD64", "__SSE", "__AVX", "__MMX",
    "__aarch64", "__AARCH64", "__arm64", "_M_ARM64", "__ARM_",
    "__powerpc", "__ppc", "__PPC", "__riscv", "__loongarch", "__s390",
    "__CHAR_UNSIGNED__", "CHAR_MIN", "CHAR_MAX", "WCHAR_M", "__LDBL_", "LDBL_",
    "__SIZEOF_", "__FLT", "__BIGGEST_ALIGNMENT__", "__GCC_HAVE_", "__MINGW",
];
