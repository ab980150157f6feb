//! The preprocessor and the parser end in a result or a diagnostic.
#![no_main]

use rocm_gen_parse::Source;
use rocm_gen_cfront::{Arena, Compiler, Flags, Input, Language, Unit};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // An include could name any file of this machine.
    if text.contains("incl") {
        return;
    }
    let (arena, flags, watched) = (Arena::default(), &Flags::default(), &["API".to_owned()]);
    let headers = &[arena.add_source(Source::new("fuzz.h", text))];
    for language in [Language::C, Language::Cxx] {
        let compiler = &Compiler::new(flags, language).unwrap();
        match Unit::read(Input { headers, prelude: "", flags, compiler, watched }, false, &arena) {
            Ok(unit) => {
                for function in unit.functions {
                    let name = function.name.text;
                    assert!(function.signature.declaring(name, language).contains(name));
                    assert!(function.name.span().line() > 0);
                }
                drop(unit.diagnostics.to_string());
            }
            Err(error) => assert!(error.to_string().contains("error")),
        }
    }
});
