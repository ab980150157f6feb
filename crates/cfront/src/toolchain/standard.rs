//! The two languages, and their standards.

use crate::word_lists::{C_EDITIONS, CXX_EDITIONS, StandardVersion};

/// The language that a header is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C.
    C,
    /// C++.
    Cxx,
}

impl Language {
    /// `C` or `C++`.
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cxx => "C++",
        }
    }

    /// The one that this is not.
    pub fn other(self) -> Self {
        match self {
            Self::C => Self::Cxx,
            Self::Cxx => Self::C,
        }
    }

    pub(super) fn editions(self) -> &'static [StandardVersion] {
        match self {
            Self::C => C_EDITIONS,
            Self::Cxx => CXX_EDITIONS,
        }
    }
}

/// A value of `-std`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standard {
    pub(super) name: String,
    pub(super) language: Language,
    /// The value of `__cplusplus` or `__STDC_VERSION__`; 0 for C89, which has neither.
    pub(super) version: u32,
    pub(super) has_gnu_extensions: bool,
}

impl std::str::FromStr for Standard {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let year = ["gnu", "c", "iso9899:"].iter().find_map(|start| name.strip_prefix(start));
        for language in [Language::C, Language::Cxx] {
            for StandardVersion { spellings, version, .. } in language.editions() {
                if year.is_some_and(|year| spellings.contains(&year)) {
                    return Ok(Self {
                        name: name.to_owned(),
                        language,
                        version: *version,
                        has_gnu_extensions: name.starts_with("gnu"),
                    });
                }
            }
        }
        Err(format!("`{name}` is not a C or C++ standard, such as c11 or gnu++17"))
    }
}
