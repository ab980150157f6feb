//! From the headers to the model: read them in both languages, select the API, and resolve the options.

mod given;
mod headers;
mod languages;
mod left_out;
mod ownership;
mod select;
mod symbols;

use rocm_gen_cfront::Arena;
use rocm_gen_cfront::types::{Type, TypeKind};
use rocm_gen_parse::limits::MACRO_TOKENS;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};

use self::languages::{Reading, Readings};
use self::left_out::LeftOut;
use self::ownership::{FileSet, add_own_headers};
use self::select::Criteria;
use crate::word_lists::PROCESSOR_MACROS;
use crate::{Api, Constant, Headers, Settings, Symbol, Wanted};

impl<'a> Api<'a> {
    /// Reads the headers, and selects the API. `arena` keeps what is read.
    pub fn read(
        mut settings: Settings,
        arena: &'a Arena,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut readings = Readings::new(&mut settings, arena, diagnostics)?;
        let criteria = Criteria::new(&settings, &readings.valid);
        let symbols = symbols::gather(&readings.valid, &criteria, arena);

        let mut api_files = FileSet::default();
        for symbol in &symbols {
            api_files.insert(symbol.place.source);
        }
        if settings.request.wanted != Wanted::Types {
            LeftOut { criteria: &criteria, api_files: &api_files }.report(
                &readings.valid,
                &symbols,
                diagnostics,
            );
        }
        diagnostics.check()?;
        finish(settings, &mut readings, symbols, api_files, arena)
            .map_err(|error| diagnostics.fail(error))
    }
}

fn finish<'a>(
    settings: Settings,
    readings: &mut Readings<'a>,
    symbols: Vec<Symbol<'a>>,
    mut own_files: FileSet,
    arena: &'a Arena,
) -> Result<Api<'a>, Diagnostic> {
    let main = &mut readings.valid[0];
    add_own_headers(&mut own_files, main);
    let (target, language) = (*main.unit.target(), main.unit.language);
    let types = own_types(main, &own_files, &settings);
    let constants = own_constants(main, &own_files, &settings)?;
    let headers = describe_headers(&settings, readings, arena)?;
    let given = given::resolve(&settings, &mut readings.valid, &symbols, arena)
        .map_err(|error| error.in_file(headers.main))?;
    Ok(Api {
        name: settings.name(),
        preset: settings.preset,
        target,
        language,
        symbols,
        types,
        constants,
        headers,
        given,
        exclusions: settings.exclusions,
    })
}

fn own_types<'a>(reading: &Reading<'a>, own_files: &FileSet, settings: &Settings) -> Vec<Type<'a>> {
    let mut types = Vec::new();
    for &ty in &reading.unit.declarations.types {
        let (name, place) = match ty.kind {
            TypeKind::Typedef(typedef) => (Some(typedef.name.text), typedef.name),
            TypeKind::Enum(found) => (found.name.for_linkage(), found.name.place()),
            TypeKind::Record(record) => (record.name.for_linkage(), record.name.place()),
            _ => continue,
        };
        if own_files.contains(place.source)
            && !name.is_some_and(|name| settings.exclusions.has(name))
        {
            types.push(ty);
        }
    }
    types
}

fn own_constants<'a>(
    reading: &mut Reading<'a>,
    own_files: &FileSet,
    settings: &Settings,
) -> Result<Vec<Constant<'a>>, Diagnostic> {
    let mut names: Vec<_> = reading.unit.macros.object_like().collect();
    names.retain(|name| own_files.contains(name.source) && !settings.exclusions.has(name.text));
    names.sort_unstable_by_key(|name| name.text);
    let mut constants = Vec::new();
    for name in names {
        if let Some(integer) = reading.unit.macro_value(name) {
            constants.push(Constant { name: name.text, value: integer.value });
        } else if reading.unit.macros.is_exhausted() {
            return Err(name.span().error(MACRO_TOKENS.exceeded()));
        }
    }
    Ok(constants)
}

fn describe_headers<'a>(
    settings: &Settings,
    readings: &Readings<'a>,
    arena: &'a Arena,
) -> Result<Headers<'a>, Diagnostic> {
    let main = &readings.valid[0];
    let mut files = arena.loaded_files();
    files.extend(main.headers.iter().map(|header| header.path()));
    let mut described = Headers {
        main: main.headers[0].path(),
        includes: headers::include_names(settings, main)?,
        preludes: readings.preludes.clone(),
        is_wrapped: readings.is_wrapped,
        extra: main.extra.map(|extra| extra.text()),
        macros: Default::default(),
        missing: Vec::new(),
        tests_processor: false,
        files,
        absent_files: readings.absent_files.clone(),
    };
    let is_about_processor =
        |name: &&str| PROCESSOR_MACROS.iter().any(|start| name.starts_with(start));
    for Reading { unit, .. } in &readings.valid {
        described.macros.extend(unit.macros.names());
        described.missing.extend(unit.files.missing().map(|missing| missing.header.name.clone()));
        described.tests_processor |= unit.files.tested_names.iter().any(is_about_processor);
    }
    described.missing.sort_unstable();
    described.missing.dedup();
    Ok(described)
}
