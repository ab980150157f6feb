//! From the headers to the model: read them in both languages, select the API, and resolve the options.

mod given;
mod headers;
mod languages;
mod left_out;
mod own;
mod ownership;
mod select;
mod symbols;

use rocm_gen_cfront::Arena;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};

use self::languages::{Reading, Readings};
use self::left_out::LeftOut;
use self::own::Own;
use self::ownership::{FileSet, add_own_headers};
use self::select::Criteria;
use crate::word_lists::PROCESSOR_MACROS;
use crate::{Api, Headers, Settings, Symbol, Wanted};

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
    for reading in &readings.valid {
        add_own_headers(&mut own_files, reading);
    }
    let main = &readings.valid[0].unit;
    let (target, language) = (*main.target(), main.language);
    let Own { types, unreadable_types, constants } = Own::gather(&mut readings.valid, &own_files)?;
    let headers = describe_headers(&settings, readings, &own_files, arena)?;
    let given = given::resolve(&settings, &mut readings.valid, &symbols, arena)
        .map_err(|error| error.in_file(headers.main))?;
    Ok(Api {
        name: settings.name(),
        preset: settings.preset,
        target,
        language,
        symbols,
        types,
        unreadable_types,
        constants,
        headers,
        given,
        exclusions: settings.exclusions,
    })
}

fn describe_headers<'a>(
    settings: &Settings,
    readings: &Readings<'a>,
    own_files: &FileSet,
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
        own_included: Vec::new(),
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
    for file in main.unit.files.inclusions.iter().filter_map(|inclusion| inclusion.found) {
        if own_files.contains(file) && !left_out::is_generated(file.path()) {
            described.own_included.push(file.path());
        }
    }
    described.own_included.sort_unstable();
    described.own_included.dedup();
    described.missing.sort_unstable();
    described.missing.dedup();
    Ok(described)
}
