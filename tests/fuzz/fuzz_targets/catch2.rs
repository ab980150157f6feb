//! Cases, targets, parameters and the source scan end in a result or a diagnostic.
#![no_main]

use std::fs;

use rocm_gen_catch2::render::{CaseHeader, parameter_header};
use rocm_gen_catch2::{Build, Files, Format, Parameters, Purpose, Suite, sources};
use rocm_gen_parse::{Diagnostics, Failed, Source};

fn generate(text: &str, diagnostics: &mut Diagnostics) -> Result<String, Failed> {
    let folder = tempfile::tempdir().unwrap();
    let (definitions, group) = text.split_once("===\n").unwrap_or(("", text));
    fs::write(folder.path().join("definitions.yaml"), definitions).unwrap();
    fs::write(folder.path().join("g.yaml"), group).unwrap();
    let files = Files::read(folder.path(), &[], diagnostics)?;
    let suite = Suite::parse(&files, Purpose::Check, diagnostics)?;
    let build = &Build::new("amd", "linux", "gfx942:xnack+", false).unwrap();
    let cases = CaseHeader {
        format: Format::Tagged,
        build,
        categories: &[],
        machines: &build.machines(&suite),
    }
    .render(&suite.groups);
    Ok(cases + &parameter_header(&Parameters::parse(&suite, diagnostics)?, Format::Tagged, &[]))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut diagnostics = Diagnostics::default();
    assert!(generate(text, &mut diagnostics).is_ok() || diagnostics.to_string().contains("error"));
    sources::tests(&[Source::new("a.cc", text)], &mut diagnostics);
});
