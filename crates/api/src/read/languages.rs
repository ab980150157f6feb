//! Reads the headers as C and as C++, side by side, and tells which of the two accept them.

use std::path::PathBuf;
use std::sync::Barrier;
use std::thread;

use rocm_gen_cfront::types::Builtin;
use rocm_gen_cfront::{Arena, Fault, Input, Language, Toolchain, Unit};
use rocm_gen_parse::c::Token;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};
use rustc_hash::FxHashSet;

use super::select::Criteria;
use super::{headers, left_out};
use crate::word_lists::STANDARD_TYPES;
use crate::{ByLanguage, Preset, Settings};

/// Makes AMD the platform, as HIP's CMake package would, unless the user has chosen one.
const HIP_PLATFORM: &str = "\
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__) \\
    && !defined(__HIP_PLATFORM_NVCC__)
#define __HIP_PLATFORM_AMD__
#endif
";

/// As much as a main thread has, which the limits on nesting count on.
const STACK_SIZE: usize = 8 << 20;

/// The headers as the callers in one language see them.
pub(super) struct Reading<'a> {
    pub unit: Unit<'a>,
    pub toolchain: Toolchain,
    /// The headers that were asked for, by the user or the preset.
    pub headers: Vec<&'a Source>,
    /// What the preset declares after them.
    pub extra: Option<&'a Source>,
    /// The standard headers that they take for granted.
    implied_includes: Vec<&'static str>,
}

/// The headers as all their callers see them.
pub(super) struct Readings<'a> {
    /// One or two. The first gives the API its types, and the other can only add symbols.
    pub valid: Vec<Reading<'a>>,
    pub preludes: ByLanguage<Result<String, Diagnostic>>,
    pub is_wrapped: bool,
    /// Where a new file would change either reading, valid or not.
    pub absent_files: Vec<PathBuf>,
}

/// Why a language has no reading.
enum NoReading {
    /// Its compiler cannot be asked.
    Toolchain(Diagnostic),
    /// The headers cannot be read to their end.
    Headers(Diagnostic),
}

/// What the readings in both languages share.
struct Reader<'r, 'a> {
    settings: &'r Settings,
    named: &'r [&'a Source],
    extra: Option<&'a Source>,
    arena: &'a Arena,
}

impl<'a> Readings<'a> {
    /// Also gives `settings` hipTensor's preset, if the headers turn out to be in its style.
    pub fn new(
        settings: &mut Settings,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut named = Vec::new();
        for path in &settings.request.headers {
            named.push(arena.read(path).map_err(|error| diagnostics.fail(error))?);
        }
        let declarations = settings.preset.and_then(|preset| preset.declarations);
        let extra = declarations.map(|text| arena.add_source(Source::new("<preset>", text)));
        let reader = Reader { settings, named: &named, extra, arena };
        let outcomes = reader.read_both().map_err(|error| diagnostics.fail(error))?;
        let mut readings = Self::judge(outcomes, settings, diagnostics)?;
        if readings.is_plain_c(settings) {
            readings.is_wrapped = true;
            reader.read_again_wrapped(&mut readings);
        } else if settings.request.prefers_cxx_types && readings.preludes.cxx.is_ok() {
            readings.valid.sort_by_key(|reading| reading.unit.language != Language::Cxx);
        }

        let is_marked = |reading: &Reading<'_>| {
            reading.unit.declarations.objects.iter().any(|object| object.is_marked)
        };
        if settings.may_be_hiptensor() && readings.valid.iter().any(is_marked) {
            settings.apply(Preset::hiptensor());
        }
        left_out::missing_includes(&readings.valid, settings, diagnostics);
        for reading in &mut readings.valid {
            diagnostics.append(std::mem::take(&mut reading.unit.diagnostics));
        }
        diagnostics.check()?;
        Ok(readings)
    }

    /// Keeps the readings of the languages in which the headers have callers.
    fn judge(
        outcomes: ByLanguage<Result<Reading<'a>, NoReading>>,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        check_language_of_build(&outcomes, settings.request.flags.language(), diagnostics)?;
        let prelude_of = |language: Language| match outcomes.get(language) {
            Ok(reading) => {
                reading.check_valid(outcomes.get(language.other()).as_ref().ok())?;
                Ok(reading.prelude(settings))
            }
            Err(NoReading::Toolchain(error) | NoReading::Headers(error)) => Err(error.clone()),
        };
        let mut preludes =
            ByLanguage { c: prelude_of(Language::C), cxx: prelude_of(Language::Cxx) };
        let is_valid_c = preludes.c.is_ok();

        let mut absent_files = Vec::new();
        for reading in [&outcomes.c, &outcomes.cxx].into_iter().flatten() {
            absent_files.extend_from_slice(&reading.unit.files.absent);
        }
        let valid = match (outcomes.c, outcomes.cxx) {
            (Ok(in_c), Ok(in_cxx)) if is_valid_c && in_cxx.may_have_callers() => vec![in_c, in_cxx],
            (Ok(in_c), _) if is_valid_c => vec![in_c],
            (_, Ok(in_cxx)) => {
                // Whatever is wrong with it is reported if it touches the API.
                preludes.cxx = Ok(in_cxx.prelude(settings));
                vec![in_cxx]
            }
            (_, Err(NoReading::Headers(error))) => return Err(diagnostics.fail(error)),
            (_, Err(NoReading::Toolchain(error))) => {
                return Err(diagnostics.fail(preludes.c.err().unwrap_or(error)));
            }
        };
        Ok(Self { valid, preludes, is_wrapped: settings.request.extern_c, absent_files })
    }

    /// Whether the headers are valid C and never say `extern "C"`, so that C++ callers have to.
    fn is_plain_c(&self, settings: &Settings) -> bool {
        let [in_c, in_cxx] = &self.valid[..] else { return false };
        // A header that takes `bool` for granted may as well be C++, and then gets both link names.
        if in_c.implied_includes.contains(&"stdbool.h") {
            return false;
        }
        let criteria = Criteria::new(settings, &self.valid);
        let mut names = FxHashSet::default();
        for object in
            in_cxx.unit.declarations.objects.iter().filter(|object| criteria.selects(object))
        {
            let is_overload = !names.insert(object.name.text);
            let is_for_cxx = in_c.unit.files.has_skipped_for_language(&object.name);
            if object.linkage.language == Language::C || is_overload || is_for_cxx {
                return false;
            }
        }
        in_c.unit.declarations.objects.iter().any(|object| criteria.selects(object))
    }
}

/// Fails if symbols of the language that the build compiles would be lost, and warns for the other.
fn check_language_of_build(
    outcomes: &ByLanguage<Result<Reading<'_>, NoReading>>,
    of_build: Option<Language>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Failed> {
    let is_any_read = outcomes.c.is_ok() || outcomes.cxx.is_ok();
    let first = of_build.unwrap_or(Language::C);
    for language in [first, first.other()] {
        let Err(NoReading::Toolchain(error)) = outcomes.get(language) else { continue };
        if !is_any_read || of_build == Some(language) {
            return Err(diagnostics.fail(error.clone()));
        }
        let loss = format!("so what only {} callers ask for is left out", language.name());
        diagnostics.push(error.clone().into_warning().help(loss));
    }
    // A header that stops C, on the other hand, is simply one for C++.
    if of_build == Some(Language::Cxx)
        && let Ok(in_cxx) = &outcomes.cxx
        && let Some(error) = in_cxx.unit.diagnostics.first_error()
    {
        return Err(diagnostics.fail(error.clone()));
    }
    Ok(())
}

impl<'a> Reader<'_, 'a> {
    fn read_both(&self) -> Result<ByLanguage<Result<Reading<'a>, NoReading>>, Diagnostic> {
        // Linux queues a new thread behind its parent, but wakes a waiting one on a core that is idle.
        let started = Barrier::new(2);
        thread::scope(|scope| {
            let in_c = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, || {
                    started.wait();
                    self.read(Language::C)
                })
                .map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
            started.wait();
            let cxx = self.read(Language::Cxx);
            Ok(ByLanguage { c: in_c.join().expect("a panic ends the program"), cxx })
        })
    }

    fn read(&self, language: Language) -> Result<Reading<'a>, NoReading> {
        let toolchain =
            Toolchain::new(&self.settings.request.flags, language).map_err(NoReading::Toolchain)?;
        self.read_with(toolchain, self.settings.request.extern_c).map_err(NoReading::Headers)
    }

    fn read_again_wrapped(&self, readings: &mut Readings<'a>) {
        let Some(unwrapped) = readings.valid.pop() else { return };
        match self.read_with(unwrapped.toolchain, true) {
            Ok(wrapped) => readings.valid.push(wrapped),
            Err(error) => readings.preludes.cxx = Err(error),
        }
    }

    /// Reads the headers, and again after any standard headers that they take for granted.
    fn read_with(
        &self,
        mut toolchain: Toolchain,
        is_extern_c: bool,
    ) -> Result<Reading<'a>, Diagnostic> {
        let headers = headers::with_those_of_preset(
            self.named,
            self.settings,
            &toolchain.search_path,
            self.arena,
        )?;
        let sources: Vec<&Source> = headers.iter().copied().chain(self.extra).collect();
        let watched = self.settings.watched_macros();
        let mut read = |granted: &[&str]| {
            let mut prelude = prelude(self.settings, granted);
            if is_extern_c && toolchain.language() == Language::Cxx {
                prelude += "#define restrict __restrict\n";
            }
            let input =
                Input { headers: &sources, prelude: &prelude, is_extern_c, watched: &watched };
            Unit::read(input, &mut toolchain, self.arena)
        };
        let mut unit = read(&[])?;
        let mut granted = Vec::new();
        for name in &unit.declarations.unknown_types {
            let found = STANDARD_TYPES.iter().find(|(_, types)| types.contains(&name.text));
            if let Some(&(header, _)) = found
                && !granted.contains(&header)
            {
                granted.push(header);
            }
        }
        if !granted.is_empty() {
            unit = read(&granted)?;
        }
        Ok(Reading { unit, toolchain, headers, extra: self.extra, implied_includes: granted })
    }
}

fn prelude(settings: &Settings, standard_headers: &[&str]) -> String {
    let mut text = String::new();
    if settings.uses_hip {
        text += HIP_PLATFORM;
    }
    for header in standard_headers {
        text += &format!("#include <{header}>\n");
    }
    text
}

impl<'a> Reading<'a> {
    /// What makes a compiler see the headers as they were read.
    fn prelude(&self, settings: &Settings) -> String {
        let declarations = &self.unit.declarations;
        let mut standard_headers = self.implied_includes.clone();
        // Some functions are declared only after <stdarg.h>, of which GCC's <stdio.h> takes a part.
        let signatures = declarations.objects.iter().filter_map(|object| object.ty.as_function());
        let mut parameters = signatures.flat_map(|signature| signature.parameters);
        if self.unit.macros.is_defined("va_start")
            && !standard_headers.contains(&"stdarg.h")
            && parameters.any(|parameter| parameter.ty.as_builtin() == Some(Builtin::VaList))
        {
            standard_headers.push("stdarg.h");
        }
        let mut text = prelude(settings, &standard_headers);
        // In C, such a type would be another one in the definition than in the declaration.
        if self.unit.language == Language::C {
            for record in &declarations.first_named_in_parameters {
                text += &format!("{};\n", record.spelling(Language::C));
            }
        }
        text
    }

    /// False if a compiler would surely stop, and not only our parser.
    fn may_have_callers(&self) -> bool {
        self.unit.diagnostics.check().is_ok() && self.unit.declarations.invalid.is_empty()
    }

    /// A language does not accept the headers if it has an error where the other one has none.
    fn check_valid(&self, other: Option<&Self>) -> Result<(), Diagnostic> {
        if let Some(error) = self.unit.diagnostics.first_error() {
            return Err(error.clone());
        }
        let place = |token: Token<'_>| (token.source.id(), token.offset);
        let mut shared = FxHashSet::default();
        if let Some(other) = other {
            shared.extend(other.unit.declarations.invalid.iter().map(|fault| place(fault.at)));
            shared.extend(other.parse_errors().iter().map(|fault| place(fault.at)));
        }
        let mut faults = self.unit.declarations.invalid.clone();
        let is_read_by_other =
            |fault: &Fault<'_>| other.is_some_and(|other| other.unit.files.has_read(&fault.at));
        faults.extend(self.parse_errors().into_iter().filter(is_read_by_other));
        match faults.iter().find(|fault| !shared.contains(&place(fault.at))) {
            Some(Fault { at, reason }) => {
                let language = self.unit.language.name();
                Err(at.span().error(format!("the header is not valid {language}: {reason}")))
            }
            None => Ok(()),
        }
    }

    /// What could not be read or found. That may be the language's fault, or a missing header's.
    fn parse_errors(&self) -> Vec<Fault<'a>> {
        let Unit { declarations, files, language, .. } = &self.unit;
        let mut faults = Vec::new();
        for missing in files.missing() {
            faults.push(Fault { at: missing.directive, reason: "this header is not found" });
        }
        for unreadable in &declarations.unreadable {
            faults.push(Fault { at: unreadable.start, reason: unreadable.fault.reason });
        }
        // Any name may come from the C++ library, which is not read.
        if *language == Language::C || !files.has_skipped_library {
            for &at in declarations.unknown_types.iter().chain(&declarations.unknown_macros) {
                faults.push(Fault { at, reason: "this name is not declared" });
            }
        }
        faults
    }
}
