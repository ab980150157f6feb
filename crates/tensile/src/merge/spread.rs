//! Divides a helper into what every shared pair needs, and what exactly one may have.

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use super::definitions::{self, Defines, Definitions};
use crate::kernel::{Kernel, Kind, Label, repeated_header_name};

/// For each kernel so far, the helper that defines it.
pub(super) type Definers = FxHashMap<String, String>;

/// The helper as one part, or as two if its header has functions that other helpers may call.
pub(super) fn parts_of(
    mut helper: Kernel,
    definers: &mut Definers,
) -> Result<Vec<Kernel>, Diagnostic> {
    let header = definitions::of(&helper.texts.header);
    let source = definitions::of(&helper.texts.source);
    refuse_second_definition(&helper.label, &header, &source, definers)?;
    if header.most.max(source.most) != Defines::Kernels {
        helper.label.is_for_each_pair = true;
        return Ok(vec![helper]);
    }
    let size = time_to_compile(&helper.texts.source) + time_to_compile(&helper.texts.header);
    if header.most != Defines::InlineFunctions {
        helper.label.size = size;
        return Ok(vec![helper]);
    }
    let name = helper.label.name;
    let mut shared =
        Kernel::new(repeated_header_name(&name), Kind::Helper, "", helper.texts.header)?;
    shared.label.is_for_each_pair = true;
    let mut own = Kernel::new(name, Kind::Helper, helper.texts.source, "")?;
    own.label.size = size;
    Ok(vec![shared, own])
}

/// In one file, the compiler would say this. The link has to allow it, for the static headers' sake.
fn refuse_second_definition(
    helper: &Label,
    header: &Definitions<'_>,
    source: &Definitions<'_>,
    definers: &mut Definers,
) -> Result<(), Diagnostic> {
    for &kernel in header.kernels.iter().chain(&source.kernels) {
        if header.macros.contains(&kernel.as_bytes()) || source.macros.contains(&kernel.as_bytes())
        {
            continue;
        }
        let name = &helper.name;
        if let Some(first) = definers.insert(kernel.to_owned(), name.clone()) {
            let message = format!(
                "`{name}` defines the kernel `{kernel}`, which `{first}` has defined already"
            );
            let error = Diagnostic::error(message).help("rename one of the kernels, or drop it");
            return Err(helper.blame(error));
        }
    }
    Ok(())
}

/// In bytes. Among hipBLASLt's helpers, the time for a byte varies fourfold, and this by half.
fn time_to_compile(text: &[u8]) -> u64 {
    const BYTES_FOR_A_STATEMENT: usize = 200;
    (text.len() + BYTES_FOR_A_STATEMENT * memchr::memchr_iter(b';', text).count()) as u64
}
