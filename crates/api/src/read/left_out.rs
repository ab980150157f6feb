//! Says what is left out of the API, in one message for each cause.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::{Inclusion, Language, Mention, Unit, Unreadable};
use rocm_gen_parse::c::Token;
use rocm_gen_parse::words::{by_number, first_few};
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, folder};
use rustc_hash::FxHashSet;

use super::select::Rejection;
use super::{Criteria, FileSet, Reading};
use crate::presets::Preset;
use crate::word_lists::GENERATED_HEADERS;
use crate::{Settings, Symbol, Wanted};

/// Warns of the includes that are not found and may hold a part of the API.
pub(super) fn missing_includes(
    readings: &[Reading<'_>],
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) {
    let mut seen = FxHashSet::default();
    let missing: Vec<&Inclusion<'_>> = readings
        .iter()
        .flat_map(|reading| reading.unit.files.missing())
        .filter(|missing| {
            may_hold_api(&missing.header.name, settings) && seen.insert(&missing.header.name)
        })
        .collect();
    let Some(first) = missing.first() else { return };
    let names: Vec<&str> = missing.iter().map(|missing| missing.header.name.as_str()).collect();
    let rest = by_number(
        names.len(),
        "is not found, so whatever it declares",
        "are not found, so whatever they declare",
    );
    let mut warning =
        first.directive.span().warning(format!("{} {rest} is left out", first_few(&names)));
    match missing.iter().find_map(|missing| folder_above_with(missing)) {
        Some(folder) => {
            warning = warning.help(format!("add -I {}", folder.shown()));
            // It is the library's own, and a change to it would pass as no change.
            if settings.request.wanted == Wanted::Everything {
                warning = warning.into_error();
            }
        }
        None => {
            warning = warning.help(by_number(
                names.len(),
                "add its folder with -I",
                "add their folders with -I",
            ))
        }
    }
    diagnostics.push(warning);
}

/// The folder at or just above the including header in which the include would be found.
fn folder_above_with(missing: &Inclusion<'_>) -> Option<PathBuf> {
    const LEVELS: usize = 3;
    let includer = folder::real_path(missing.directive.source.path());
    let mut folders = includer.ancestors().skip(1).take(LEVELS);
    let found = folders.find(|folder| {
        // A header may pass on to another of its own name.
        let candidate = folder.join(&missing.header.name);
        candidate != includer && candidate.is_file()
    })?;
    Some(found.to_owned())
}

/// Whether its name is that of an export or a version header.
pub(super) fn is_generated(header: &Path) -> bool {
    let stem = folder::stem(header).to_lowercase();
    GENERATED_HEADERS.iter().any(|ending| stem.ends_with(ending))
}

/// Export and version headers are absent at configure time, and other ROCm libraries' may be.
fn may_hold_api(include: &str, settings: &Settings) -> bool {
    if is_generated(Path::new(include)) {
        return false;
    }
    let Some((top, _)) = include.split_once('/') else { return true };
    let is_own = settings.preset.is_some_and(|preset| preset.is_in_folder(top))
        || settings
            .request
            .headers
            .iter()
            .filter_map(|header| header.parent())
            .any(|own| own.ends_with(top));
    is_own || !Preset::all().iter().any(|preset| preset.is_in_folder(top))
}

/// The option takes a regular expression, so the bare name would leave out longer names too.
fn how_to_exclude(name: &str) -> String {
    format!("if it is no part of the API, pass --exclude '^{name}$'")
}

/// Reports what a reader of the library's headers would expect in the API, and is not there.
pub(super) struct LeftOut<'r> {
    pub criteria: &'r Criteria<'r>,
    /// The headers that have a part of the API.
    pub api_files: &'r FileSet,
}

impl LeftOut<'_> {
    pub fn report(
        &self,
        readings: &[Reading<'_>],
        symbols: &[Symbol<'_>],
        diagnostics: &mut Diagnostics,
    ) {
        let main = &readings[0].unit;
        self.rejected(readings, symbols, diagnostics);
        for reading in readings {
            self.cxx_only(&reading.unit, diagnostics);
        }
        self.unknown_types(main, diagnostics);
        self.unreadable(readings, diagnostics);
        let needs_symbol = self.criteria.settings.request.wanted == Wanted::Symbols;
        let is_mangled = |symbol: &Symbol<'_>| symbol.link_name.linkage == Language::Cxx;
        match symbols.iter().find(|symbol| symbol.signature().is_some()) {
            Some(first) if symbols.iter().all(is_mangled) => {
                let message = "the header is C++ and no function is `extern \"C\"`, so all get C++ symbol names";
                diagnostics.push(
                    first
                        .place
                        .warning(message)
                        .help("if the library is written in C, pass --extern-c"),
                );
            }
            None if symbols.is_empty() && needs_symbol && diagnostics.check().is_ok() => {
                diagnostics.push(nothing_found(self.criteria, readings[0].headers[0].path()));
            }
            _ => {}
        }
    }

    fn is_in_own_header(&self, name: &Token<'_>) -> bool {
        let file = name.span().source;
        self.api_files.contains(file) || self.criteria.own.contains(file)
    }

    fn rejected(
        &self,
        readings: &[Reading<'_>],
        symbols: &[Symbol<'_>],
        diagnostics: &mut Diagnostics,
    ) {
        let mut rejected = Vec::new();
        let mut seen = FxHashSet::default();
        for object in readings.iter().flat_map(|reading| &reading.unit.declarations.objects) {
            if let Some(rejection) = self.criteria.rejection(object)
                && self.criteria.is_candidate(object)
                && (!object.scopes.is_empty()
                    || symbols
                        .binary_search_by_key(&object.name.text, |symbol| symbol.name)
                        .is_err())
                && seen.insert(object.name.text)
            {
                rejected.push((rejection, object.name));
            }
        }
        let other_prefixes =
            self.criteria.settings.preset.map_or(&[][..], |preset| preset.other_prefixes);
        rejected.retain(|(rejection, name)| {
            let is_expected = match rejection {
                Rejection::LacksPrefix | Rejection::LacksMacro => self.is_in_own_header(name),
                _ => true,
            };
            is_expected && !other_prefixes.iter().any(|prefix| name.text.starts_with(prefix))
        });
        rejected.sort_by_key(|(rejection, _)| *rejection);
        for group in rejected.chunk_by(|(left, _), (right, _)| left == right) {
            let (rejection, _) = group[0];
            let names: Vec<Token<'_>> = group.iter().map(|(_, name)| *name).collect();
            diagnostics.push(self.warning(rejection, &names));
        }
    }

    fn warning(&self, rejection: Rejection, names: &[Token<'_>]) -> Diagnostic {
        let request = &self.criteria.settings.request;
        let number = |one, many| by_number(names.len(), one, many);
        let (reason, help) = match rejection {
            Rejection::InOtherLibrary => return other_libraries(names),
            Rejection::LacksPrefix => (
                format!(
                    "{} not start with {}",
                    number("it does", "they do"),
                    request.prefixes.join(" or ")
                ),
                Some("add a --prefix"),
            ),
            Rejection::LacksMacro => (
                format!(
                    "{} {}",
                    number("it lacks", "they lack"),
                    request.export_macros.join(" or ")
                ),
                Some("add the macro, or select by --prefix alone"),
            ),
            Rejection::InCLibrary => (
                format!("the C library declares {} too", number("it", "them")),
                Some("select by --prefix what replaces the C library's"),
            ),
            Rejection::IsKernel => (
                format!(
                    "{} `__global__`, and only a GPU's compiler can define a kernel",
                    number("it is", "they are")
                ),
                None,
            ),
            Rejection::InCxxNamespace => (
                format!(
                    "{} C++ in a namespace, and no part of a C API",
                    number("it is", "they are")
                ),
                None,
            ),
        };
        let texts: Vec<&str> = names.iter().map(|name| name.text).collect();
        let message =
            format!("{} {} left out, as {reason}", first_few(&texts), number("is", "are"));
        let mut warning = names[0].span().warning(message);
        if let Some(help) = help {
            warning = warning.help(help);
        }
        warning.help(how_to_exclude(texts[0]))
    }

    /// The name by which `mention` would be taken for a part of the API.
    fn api_name<'a>(&self, mention: &Mention<'a>) -> Option<Token<'a>> {
        let settings = self.criteria.settings;
        let prefixed = mention.names.iter().find(|name| settings.has_prefix(name.text));
        let name = *prefixed.or(mention.names.first())?;
        let resembles_api =
            (mention.is_marked || prefixed.is_some()) && self.is_in_own_header(&name);
        let is_api = resembles_api || self.criteria.rejects(&name, mention.is_marked).is_none();
        let is_excluded = mention.names.iter().any(|name| settings.exclusions.has(name.text));
        if is_api && !is_excluded { Some(name) } else { None }
    }

    fn cxx_only(&self, unit: &Unit<'_>, diagnostics: &mut Diagnostics) {
        let names: Vec<Token<'_>> = unit
            .declarations
            .cxx_only
            .iter()
            .filter_map(|mention| self.api_name(mention))
            .collect();
        let Some(first) = names.first() else { return };
        let mut texts: Vec<&str> = names.iter().map(|name| name.text).collect();
        texts.dedup();
        let message = format!(
            "classes, templates and operators are no part of a C API, and are left out: {}",
            first_few(&texts)
        );
        diagnostics.push(first.span().warning(message).help(how_to_exclude(first.text)));
    }

    fn unreadable(&self, readings: &[Reading<'_>], diagnostics: &mut Diagnostics) {
        let is_api = |unreadable: &&Unreadable<'_>| {
            !unreadable.is_local && self.api_name(&unreadable.mention).is_some()
        };
        let main = &readings[0].unit;
        let mut unreadable: Vec<&Unreadable<'_>> =
            main.declarations.unreadable.iter().filter(is_api).collect();
        for other in &readings[1..] {
            let others = other.unit.declarations.unreadable.iter().filter(is_api);
            unreadable.extend(others.filter(|unreadable| !main.files.has_read(&unreadable.start)));
        }
        let mut reasons: Vec<&str> = Vec::new();
        for Unreadable { fault, .. } in &unreadable {
            if !reasons.contains(&fault.reason) {
                reasons.push(fault.reason);
            }
        }
        for reason in reasons {
            let alike: Vec<_> =
                unreadable.extract_if(.., |other| other.fault.reason == reason).collect();
            let name = self.api_name(&alike[0].mention).unwrap_or(alike[0].fault.at);
            let mut error =
                name.span().error(format!("this looks like API but cannot be read: {reason}"));
            if alike.len() > 1 {
                let places: Vec<String> = alike[1..]
                    .iter()
                    .map(|other| other.mention.names[0].span().to_string())
                    .collect();
                error = error.help(format!("the same goes for {}", first_few(&places)));
            }
            error = error.help("if it uses macros, define them with -D or -I");
            diagnostics.push(error.help(how_to_exclude(name.text)));
        }
    }

    /// Warns of undeclared types, unless a header that was not read may well declare them.
    fn unknown_types(&self, unit: &Unit<'_>, diagnostics: &mut Diagnostics) {
        if !unit.files.is_complete() {
            return;
        }
        let mut names = unit.declarations.unknown_types.clone();
        let mut seen = FxHashSet::default();
        names.retain(|name| self.api_files.contains(name.source) && seen.insert(name.text));
        let Some(first) = names.first() else { return };
        let texts: Vec<&str> = names.iter().map(|name| name.text).collect();
        let rest = by_number(
            texts.len(),
            "is used as a type, but no header declares it",
            "are used as types, but no header declares them",
        );
        let warning = first.span().warning(format!("{} {rest}", first_few(&texts)));
        diagnostics.push(warning.help("name the header that has to come first with -include"));
    }
}

fn other_libraries(names: &[Token<'_>]) -> Diagnostic {
    let mut seen = FileSet::default();
    let mut headers = Vec::new();
    for file in names.iter().map(|name| name.span().source) {
        if seen.insert(file) {
            headers.push(file.path().shown());
        }
    }
    let rest = by_number(
        headers.len(),
        "is taken for another library's header, so what it declares",
        "are taken for other libraries' headers, so what they declare",
    );
    let texts: Vec<&str> = names.iter().map(|name| name.text).collect();
    Diagnostic::warning(format!(
        "{} {rest} is left out: {}",
        first_few(&headers),
        first_few(&texts)
    ))
    .help("add a header of this library with another --header, or select by --prefix")
}

fn nothing_found(criteria: &Criteria<'_>, header: &Path) -> Diagnostic {
    let request = &criteria.settings.request;
    let mut conditions = Vec::new();
    if !request.export_macros.is_empty() {
        conditions.push(format!("is marked {}", request.export_macros.join(" or ")));
    }
    if criteria.needs_prefix {
        conditions.push(format!("starts with {}", request.prefixes.join(" or ")));
    }
    if conditions.is_empty() {
        conditions.push("a library would have to define".to_owned());
    }
    Diagnostic::error(format!("found no function that {}", conditions.join(" and ")))
        .in_file(header)
        .help("describe the API with --api, --export-macro or --prefix, and pass the -I and -D options that it is compiled with")
}
