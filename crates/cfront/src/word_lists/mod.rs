//! What is known by name: flags, keywords, headers, and the macros and features of compilers.

pub(crate) mod flags;
pub(crate) mod headers;
pub(crate) mod keywords;

/// The macros that a compiler predefines.
pub(crate) const MACROS: &str = include_str!("macros.txt");

/// The attributes and builtins that GCC and clang-cl have.
pub(crate) const FEATURES: &str = include_str!("features.txt");

/// How the name of an export macro ends.
pub(crate) const EXPORT_MACRO_ENDINGS: &[&str] = &["_EXPORT", "_API"];

/// A name from macros.txt or features.txt.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub value: &'static str,
}

impl Entry {
    /// Reads `NAME=VALUE`, or `NAME`, whose value is 1.
    pub fn parse(text: &'static str) -> Self {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        Self { name, value }
    }
}

/// The entries of those sections of `list` whose headings have only words from `conditions`.
pub(crate) fn entries(list: &'static str, conditions: &[&str]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut is_wanted = false;
    for line in list.lines() {
        if let Some(heading) = line.strip_prefix('[') {
            let mut words = heading.trim_end_matches(']').split_whitespace();
            is_wanted = words.all(|word| conditions.contains(&word));
        } else if is_wanted && !line.is_empty() {
            entries.extend(line.split(',').map(|entry| Entry::parse(entry.trim_start())));
        }
    }
    entries
}

/// The operators by which an `#if` asks what the compiler can do. Each compiler has some of them.
#[rustfmt::skip]
pub(crate) const FEATURE_OPERATORS: &[&str] = &[
    "__has_attribute", "__has_c_attribute", "__has_cpp_attribute", "__has_builtin",
    "__has_feature", "__has_extension", "__has_warning", "__has_declspec_attribute",
    "__has_constexpr_builtin", "__is_identifier", "__building_module", "__is_target_arch",
    "__is_target_os", "__is_target_vendor", "__is_target_environment",
];

/// Those of them that GCC 12 has.
pub(crate) const GCC_FEATURE_OPERATORS: &[&str] =
    &["__has_attribute", "__has_c_attribute", "__has_cpp_attribute", "__has_builtin"];

/// What `#ifdef` finds in every compiler, though no `#define` has made it.
#[rustfmt::skip]
pub(crate) const ALWAYS_DEFINED: &[&str] = &[
    "__has_include", "__has_include_next", "__FILE__", "__LINE__", "__COUNTER__", "__DATE__",
    "__TIME__",
];

/// What the C library and the compilers' own headers ask, by operator. Asking it unbidden spares
/// most readings a second run of the compiler.
#[rustfmt::skip]
pub(crate) const USUAL_QUESTIONS: &[(&str, &[&str])] = &[
    ("__has_attribute", &[
        "__alloc_align__", "__alloc_size__", "__always_inline__", "__artificial__", "__const__",
        "__deprecated__", "__format__", "__format_arg__", "__indirect_return__", "__malloc__",
        "__nonnull__", "__noreturn__", "__nothrow__", "__pure__", "__returns_nonnull__",
        "__unused__", "__used__", "__warn_unused_result__", "deprecated", "ext_vector_type",
        "visibility",
    ]),
    ("__has_builtin", &["__builtin_expect", "__builtin_fclose"]),
    ("__has_extension", &[
        "__attribute_deprecated_with_message__", "attribute_deprecated_with_message",
        "c_generic_selections",
    ]),
    ("__has_feature", &["modules"]),
];

/// How the name of a builtin ends that is a variant of another, for another type or size.
#[rustfmt::skip]
pub(crate) const BUILTIN_VARIANTS: &[&str] = &[
    "", "f", "l", "ll", "imax", "q", "f16", "f32", "f64", "f128", "f32x", "f64x", "d32", "d64",
    "d128", "_1", "_2", "_4", "_8", "_16", "_unlocked",
];

/// What a compiler's program is called, between any target before it and any version after it.
#[rustfmt::skip]
pub(crate) const COMPILER_NAMES: &[&str] = &[
    "cc", "c++", "gcc", "g++", "clang", "clang++", "amdclang", "amdclang++", "hipcc", "cl", "icx",
    "icpx",
];

/// A value of `-std`, less its `c`, `gnu` or `iso9899:`.
pub(crate) struct StandardVersion {
    pub spellings: &'static [&'static str],
    /// Its word in the headings of [`MACROS`].
    pub heading: &'static str,
    /// The value of `__STDC_VERSION__` or `__cplusplus`; 0 for C89, which has neither.
    pub version: u32,
}

const fn edition(
    spellings: &'static [&str],
    heading: &'static str,
    version: u32,
) -> StandardVersion {
    StandardVersion { spellings, heading, version }
}

/// In order, as are those of C++.
pub(crate) const C_EDITIONS: &[StandardVersion] = &[
    edition(&["89", "90", "1990"], "c89", 0),
    edition(&["199409"], "c94", 199_409),
    edition(&["99", "9x", "1999"], "c99", 199_901),
    edition(&["11", "1x", "2011"], "c11", 201_112),
    edition(&["17", "18", "2017", "2018"], "c17", 201_710),
    edition(&["2x"], "c2x", 202_000),
    edition(&["23", "2024", "latest"], "c23", 202_311),
    edition(&["2y"], "c2y", 202_500),
];

pub(crate) const CXX_EDITIONS: &[StandardVersion] = &[
    edition(&["++98", "++03"], "c++98", 199_711),
    edition(&["++11", "++0x"], "c++11", 201_103),
    edition(&["++14", "++1y"], "c++14", 201_402),
    edition(&["++17", "++1z"], "c++17", 201_703),
    edition(&["++20", "++2a"], "c++20", 202_002),
    edition(&["++23", "++2b", "++23preview"], "c++23", 202_100),
    edition(&["++26", "++2c", "++latest"], "c++26", 202_400),
];
