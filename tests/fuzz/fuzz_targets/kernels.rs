//! Records and per-kernel files end in kernels or a diagnostic.
#![no_main]

use std::fs;

use rocm_gen_output::{Batch, Mode};
use rocm_gen_parse::Diagnostics;
use rocm_gen_tensile::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("k.cpp");
    fs::write(&file, bytes).unwrap();
    fs::write(file.with_extension("h"), "").unwrap();
    for path in [&file, folder.path()] {
        let mut diagnostics = Diagnostics::default();
        let kernels = Input { path, keep_going: false, on_progress: &|_, _| {} }.read_all(
            &folder.path().join("out"),
            &mut Batch::new(Mode::Check),
            &mut diagnostics,
        );
        assert!(kernels.is_ok() || diagnostics.to_string().contains("error"));
    }
});
