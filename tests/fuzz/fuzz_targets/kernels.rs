//! Records, per-kernel files and the pair that is there end in kernels or a diagnostic.
#![no_main]

use std::fs;

use rocm_gen_parse::Diagnostics;
use rocm_gen_tensile::{AppendTarget, Error, Input, Pair, Waiting};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (input, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = input.path().join("k.cpp");
    fs::write(&file, bytes).unwrap();
    fs::write(file.with_extension("h"), "").unwrap();
    fs::write(output.path().join("Kernels.cpp"), bytes).unwrap();
    for path in [&file, input.path()] {
        let mut diagnostics = Diagnostics::default();
        let target = AppendTarget::Pair(Pair::new(output.path(), "Kernels"));
        let input = Input { path, keep_going: false, on_progress: &|_, _| {} };
        let outcome = match target.read(input, &Waiting::default(), &mut diagnostics) {
            Ok(pending) => pending.commit(&mut diagnostics),
            Err(error) => Err(error),
        };
        assert!(!matches!(outcome, Err(Error::Input)) || diagnostics.check().is_err());
    }
});
