//! Reads the headers in each language that their callers may use.

use rocm_gen_cfront::types::Builtin;
use rocm_gen_cfront::{Arena, Compiler, Fault, Input, Language, SearchPath, Unit};
use rocm_gen_parse::c::Token;
use rocm_gen_parse::{Diagnostic, Source};

use crate::presets::Preset;
use crate::select::Criteria;
use crate::{Settings, c_callers, headers};

/// Makes AMD the platform, as HIP's CMake package would, unless the user has chosen one.
const HIP_PLATFORM: &str = "\
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__) \\
    && !defined(__HIP_PLATFORM_NVCC__)
#define __HIP_PLATFORM_AMD__
#endif
";

/// The headers as their callers see them.
pub struct Reading<'a> {
    /// The reading that the API comes from.
    pub main: Unit<'a>,
    /// The headers as C, where `main` is C++ and C callers may ask for other symbols.
    pub c_view: Option<Unit<'a>>,
    /// The headers as C++, where that was tried and `main` is C.
    pub cxx_view: Option<Unit<'a>>,
    /// The headers that were asked for, by the user or the preset.
    pub headers: Vec<&'a Source>,
    /// What the preset declares after them.
    pub extra: Option<&'a Source>,
    /// The directives that have to come before them.
    pub prelude: String,
}

struct Reader<'a> {
    arena: &'a Arena,
    sources: Vec<&'a Source>,
    watched: Vec<String>,
    prelude: String,
}

impl<'a> Reading<'a> {
    /// Also gives `settings` hipTensor's preset, if the headers turn out to be in its style.
    pub fn new(settings: &mut Settings, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let flags = &settings.request.flags.clone();
        let language = if settings.demands_c() { Language::C } else { Language::Cxx };
        let compiler = Compiler::new(flags, language)?;
        let headers = headers::load(settings, &SearchPath::new(flags, &compiler), arena)?;
        let declarations = settings.preset.and_then(|preset| preset.declarations);
        let extra =
            declarations.map(|extra| arena.add_source(Source::new("<preset>", extra.text())));

        let sources = headers.iter().copied().chain(extra).collect();
        let mut reader = Reader::new(settings, arena, sources);
        let main = reader.read(&compiler, settings)?;
        let is_any_marked = main.functions.iter().any(|function| function.is_marked);
        if settings.preset.is_none() && !settings.selects_by_name() && is_any_marked {
            settings.apply(Preset::hiptensor());
        }
        let may_differ_in_c = language == Language::Cxx
            && c_callers::may_differ(&main, &Criteria::new(settings, &reader.sources, &[&main]));
        let mut reading =
            Self { main, c_view: None, cxx_view: None, headers, extra, prelude: String::new() };
        if may_differ_in_c {
            // A header that cannot be read to its end as C simply has no C callers.
            let in_c = Compiler::new(flags, Language::C)
                .and_then(|compiler| reader.read(&compiler, settings));
            if let Ok(in_c) = in_c
                && is_valid(&in_c, &reading.main)
            {
                reading.add_c_view(in_c);
            }
        }
        reading.prelude = reader.prelude;
        reading.complete_prelude();
        Ok(reading)
    }

    /// Adds what makes a compiler see the headers as they were read.
    fn complete_prelude(&mut self) {
        let declarations = &self.main.declarations;
        // Some functions are declared only after <stdarg.h>, of which GCC's <stdio.h> takes a part.
        let mut parameters =
            self.main.functions.iter().flat_map(|function| function.signature.parameters);
        if self.main.macros.is_defined("va_start")
            && !self.prelude.contains("stdarg.h")
            && parameters.any(|parameter| parameter.ty.as_builtin() == Some(Builtin::VaList))
        {
            self.prelude += "#include <stdarg.h>\n";
        }
        // In C, such a type would be another one in the definition than in the declaration.
        if self.main.language == Language::C {
            for record in &declarations.first_named_in_parameters {
                self.prelude += &format!("{};\n", record.spelling(Language::C));
            }
        }
    }

    fn add_c_view(&mut self, in_c: Unit<'a>) {
        if is_valid(&self.main, &in_c) {
            self.c_view = Some(in_c);
        } else {
            self.cxx_view = Some(std::mem::replace(&mut self.main, in_c));
        }
    }

    /// Makes C the main language, for a header that turns out to be written for C alone.
    pub fn prefer_c(&mut self) {
        if let Some(in_c) = self.c_view.take() {
            self.cxx_view = Some(std::mem::replace(&mut self.main, in_c));
        }
    }

    /// Every reading that was kept.
    pub fn units(&self) -> impl Iterator<Item = &Unit<'a>> {
        [Some(&self.main), self.c_view.as_ref(), self.cxx_view.as_ref()].into_iter().flatten()
    }

    /// Why a C++ source cannot include the headers.
    pub fn fault_in_cxx(&self) -> Option<Fault<'a>> {
        first_fault(self.cxx_view.as_ref()?, &self.main)
    }
}

impl<'a> Reader<'a> {
    fn new(settings: &Settings, arena: &'a Arena, sources: Vec<&'a Source>) -> Self {
        let mut watched = settings.request.export_macros.clone();
        if settings.preset.is_none() && !settings.selects_by_name() {
            watched.extend(Preset::hiptensor().export_macro.clone());
        }
        let mut prelude = String::new();
        if settings.preset.is_some_and(|preset| preset.uses_hip) {
            prelude += HIP_PLATFORM;
        }
        Self { arena, sources, watched, prelude }
    }

    /// Reads the headers, and again after any standard headers that they take for granted.
    fn read(&mut self, compiler: &Compiler, settings: &Settings) -> Result<Unit<'a>, Diagnostic> {
        let unit = self.read_once(compiler, settings)?;
        let length = self.prelude.len();
        for name in &unit.declarations.unknown_types {
            // A header that takes `bool` for granted is C++, unless the user says otherwise.
            if let Some(header) = standard_header_of(name.text)
                && (name.text != "bool" || settings.demands_c())
                && !self.prelude.contains(header)
            {
                self.prelude += &format!("#include <{header}>\n");
            }
        }
        if self.prelude.len() == length { Ok(unit) } else { self.read_once(compiler, settings) }
    }

    fn read_once(&self, compiler: &Compiler, settings: &Settings) -> Result<Unit<'a>, Diagnostic> {
        let request = &settings.request;
        let mut prelude = self.prelude.clone();
        if request.extern_c {
            prelude += "#define restrict __restrict\n";
        }
        let input = Input {
            headers: &self.sources,
            prelude: &prelude,
            flags: &request.flags,
            compiler,
            watched: &self.watched,
        };
        Unit::read(input, request.extern_c, self.arena)
    }
}

fn standard_header_of(type_name: &str) -> Option<&'static str> {
    Some(match type_name {
        "size_t" | "ptrdiff_t" | "wchar_t" => "stddef.h",
        "FILE" | "fpos_t" | "off_t" | "ssize_t" => "stdio.h",
        "va_list" => "stdarg.h",
        "bool" => "stdbool.h",
        "time_t" => "time.h",
        "int8_t" | "int16_t" | "int32_t" | "int64_t" | "intptr_t" | "intmax_t" | "uint8_t"
        | "uint16_t" | "uint32_t" | "uint64_t" | "uintptr_t" | "uintmax_t" => "stdint.h",
        _ => return None,
    })
}

/// Whether a compiler would accept `unit`, but for what `other`, in the other language, lacks too.
fn is_valid<'a>(unit: &Unit<'a>, other: &Unit<'a>) -> bool {
    let is_missing_in_both =
        |name: &str| other.files.missing().any(|missing| missing.header.name == name);
    unit.diagnostics.check().is_ok()
        && first_fault(unit, other).is_none()
        && unit.files.missing().all(|missing| {
            missing.header.name.ends_with(".h") || is_missing_in_both(&missing.header.name)
        })
}

fn first_fault<'a>(unit: &Unit<'a>, other: &Unit<'a>) -> Option<Fault<'a>> {
    let declarations = &unit.declarations;
    if let Some(unreadable) = declarations.unreadable.first() {
        return Some(unreadable.fault);
    }
    if let Some(&fault) = declarations.invalid.first() {
        return Some(fault);
    }
    // Any name may come from the C++ library, which is not read.
    if unit.language == Language::Cxx && unit.files.has_skipped_library {
        return None;
    }
    let in_both: rustc_hash::FxHashSet<&str> = unknown_names(other).map(|name| name.text).collect();
    let at = *unknown_names(unit).find(|name| !in_both.contains(name.text))?;
    Some(Fault { at, reason: "this name is not declared" })
}

fn unknown_names<'u, 'a>(unit: &'u Unit<'a>) -> impl Iterator<Item = &'u Token<'a>> {
    unit.declarations.unknown_types.iter().chain(&unit.declarations.unknown_macros)
}
