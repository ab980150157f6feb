//! The preprocessor and the parser end in a result or a diagnostic.
#![no_main]

use rocm_gen_cfront::{Arena, Flags, Input, Language, Toolchain, Unit};
use rocm_gen_parse::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // An include could name any file of this machine.
    if text.contains("incl") {
        return;
    }
    let (arena, flags, watched) = (Arena::default(), &Flags::default(), &["API".to_owned()]);
    let headers = &[arena.add_source(Source::new("fuzz.h", text))];
    for language in [Language::C, Language::Cxx] {
        let toolchain = &mut Toolchain::new(flags, language).unwrap();
        match Unit::read(Input { headers, watched, ..Input::default() }, toolchain, &arena) {
            Ok(unit) => {
                for object in &unit.declarations.objects {
                    let name = object.name.text;
                    assert!(object.ty.declaring(name, language).contains(name));
                    assert!(object.name.span().line() > 0);
                }
                drop(unit.diagnostics.to_string());
            }
            Err(error) => assert!(error.to_string().contains("error")),
        }
    }
});
