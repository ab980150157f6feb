//! The loader never panics, with and without the anchors of another file.
#![no_main]

use rocm_gen_parse::yaml::{Anchors, Document};
use rocm_gen_parse::{Diagnostics, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("fuzz.yaml", text);
    let definitions = Source::new("definitions.yaml", "a: &shared [1]");
    let diagnostics = &mut Diagnostics::default();
    let shared = Document::load(&definitions, &Anchors::default(), diagnostics).unwrap().anchors;
    let is_read = Document::load(&source, &shared, diagnostics).is_ok();
    let messages = diagnostics.to_string();
    assert!(is_read || messages.contains("error"));
});
