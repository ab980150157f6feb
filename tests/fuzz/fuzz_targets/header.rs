//! The preprocessor and the declaration reader end in a result or a diagnostic.
#![no_main]

use rocm_gen_parse::Source;
use rocm_gen_parse::c::declarations::Declarations;
use rocm_gen_parse::c::{Headers, Options, Preprocessor};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // An include could name any file of this machine.
    if text.contains("incl") {
        return;
    }
    let (source, headers) = (Source::new("fuzz.h", text), Headers::default());
    let options = Options { watched: vec!["API".to_owned()], ..Options::default() };
    let mut preprocessor = Preprocessor::new(&source, &options, &headers);
    match Declarations::read(&mut preprocessor, &[]) {
        Ok(declarations) => {
            for function in &declarations.functions {
                assert_eq!(function.parameter_types().count(), function.parameters.len());
                assert!(function.name.span().line() > 0);
            }
        }
        Err(error) => assert!(error.to_string().contains("error")),
    }
    drop(preprocessor.diagnostics().to_string());
});
