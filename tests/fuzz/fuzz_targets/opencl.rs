//! The reader of OpenCL headers ends in a table or a diagnostic.
#![no_main]

use std::path::Path;

use rocm_gen_opencl::{Table, lookup, render};
use rocm_gen_parse::{Diagnostics, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut diagnostics = Diagnostics::default();
    match Table::read(Path::new("CL"), &[Source::new("cl.h", text)], &mut diagnostics) {
        Ok(table) => {
            assert!(render(&table, &"cl".parse().unwrap()).contains("clGetErrorString"));
            drop(lookup::find(&table, text.lines().next().unwrap_or_default()));
        }
        Err(_) => assert!(diagnostics.to_string().contains("error")),
    }
});
