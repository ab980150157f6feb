//! All that a compiler and its flags decide before a header is read.
//!
//! A compiler that is named is asked. Otherwise the answers are GCC 12's, or for MSVC its own, and
//! each flag has to be one whose meaning is known.

mod asked;
mod assumed;
pub(crate) mod commands;
pub(crate) mod features;
pub(crate) mod flags;
pub(crate) mod search_path;
pub(crate) mod standard;
pub(crate) mod target;
pub(crate) mod triple;

use std::path::PathBuf;

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use self::asked::Probe;
use self::features::{FeatureTest, Features};
use self::flags::{Compiler, Flags};
use self::search_path::SearchPath;
use self::standard::Language;
use self::target::{Family, LayoutOptions, Target};

/// A compiler with its flags, for one language.
#[derive(Debug)]
pub struct Toolchain {
    /// The sizes and signs of its types.
    pub target: Target,
    /// Where it looks for includes.
    pub search_path: SearchPath,
    pub(crate) dialect: Dialect,
    /// Directives that define its own macros, and then those of its flags.
    pub(crate) predefined: String,
    /// The headers that it includes by itself.
    pub(crate) implicit_includes: Vec<PathBuf>,
    pub(crate) macro_files: Vec<PathBuf>,
    pub(crate) forced_includes: Vec<PathBuf>,
    pub(crate) features: Features,
    /// How to ask it more, unless it is assumed.
    probe: Option<Probe>,
}

/// What decides how text is parsed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub language: Language,
    /// C23 took `bool`, `true` and a few more from C++.
    pub is_c23: bool,
    pub has_char8: bool,
    pub has_ms_integers: bool,
    /// Whether `inline` means what it did in GNU C89.
    pub has_gnu_inline: bool,
    /// GCC takes a macro in `#pragma pack` for a label, where the others expand it.
    pub expands_pack: bool,
}

/// What a compiler says of itself, or is taken to.
struct Description<'d> {
    /// The value of each macro that it defines before any `-D`.
    macros: FxHashMap<&'d str, &'d str>,
    predefined: String,
    search_path: SearchPath,
    implicit_includes: Vec<PathBuf>,
    features: Features,
    layout: LayoutOptions,
}

impl Toolchain {
    /// Describes the compiler that `flags` are for, as it compiles `language`.
    pub fn new(flags: &Flags, language: Language) -> Result<Self, Diagnostic> {
        match &flags.compiler {
            Compiler::Asked(command) => asked::describe(command, flags, language),
            _ => assumed::describe(flags, language),
        }
    }

    /// The language that it compiles.
    pub fn language(&self) -> Language {
        self.dialect.language
    }

    /// Whether its folders are a real compiler's, so that a header in none of them does not exist.
    pub(crate) fn is_asked(&self) -> bool {
        self.probe.is_some()
    }

    fn from_description(description: Description<'_>, flags: &Flags, language: Language) -> Self {
        let macros = &description.macros;
        let target = Target::new(macros, description.layout);
        let c_version =
            macros.get("__STDC_VERSION__").map(|text| text.trim_end_matches('L').parse());
        let dialect = Dialect {
            language,
            is_c23: matches!(c_version, Some(Ok(202_000_u32..))),
            has_char8: macros.contains_key("__cpp_char8_t"),
            has_ms_integers: target.triple.is_windows(),
            has_gnu_inline: language == Language::C && macros.contains_key("__GNUC_GNU_INLINE__"),
            expands_pack: target.family != Family::Gcc,
        };
        Self {
            target,
            search_path: description.search_path,
            dialect,
            predefined: description.predefined,
            implicit_includes: description.implicit_includes,
            macro_files: flags.macro_files.clone(),
            forced_includes: flags.forced_includes.clone(),
            features: description.features,
            probe: None,
        }
    }

    /// Asks the compiler what a reading has found no answer to.
    pub(crate) fn ask(&mut self, questions: &[FeatureTest]) -> Result<(), Diagnostic> {
        match &self.probe {
            Some(probe) => self.features.add_answers(questions, &probe.run(questions)?.text),
            None => Err(Diagnostic::error("only a compiler can answer this test")
                .help("name a GCC or a Clang with --compiler")),
        }
    }
}
