//! The part of a loader for x86-64 and aarch64 ELF: one jump for each function, through a table.
//!
//! A jump forwards any signature exactly, and costs the compiler almost nothing.

use rocm_gen_cfront::types::{Parameter, Signature};
use rocm_gen_parse::c::{Code, Quoted};
use rustc_hash::FxHashMap;

use super::bodies::{Bodies, ignores_parameters, without_parameters};
use super::source;
use crate::plan::behaviour::Behaviour;
use crate::{Definitions, Form};

/// One entry of the loader's table.
pub(super) struct Entry<'d, 'a> {
    /// The symbol that the loader defines.
    pub defined: String,
    /// The symbol and version that it looks up.
    pub symbol: &'a str,
    pub version: Option<&'d str>,
    /// Whether the loader has to bind `defined` to that version itself.
    pub needs_symver: bool,
    pub signature: Signature<'a>,
    pub behaviour: std::borrow::Cow<'d, Behaviour<'a>>,
}

/// An entry for each function, in order, and then one for each older version.
pub(super) fn entries<'d, 'a>(
    bodies: &Bodies<'_, 'a>,
    definitions: &'d Definitions<'a>,
    form: &Form<'a>,
) -> Vec<Entry<'d, 'a>> {
    let mut entries = Vec::with_capacity(definitions.functions.len());
    for (index, definition) in definitions.functions.iter().enumerate() {
        let function = &definition.function;
        let version = function.declaration.linkage.version.map(|named| named.version);
        entries.push(Entry {
            defined: function.defined_symbol().unwrap_or_default().to_owned(),
            symbol: function.symbol.unwrap_or_default(),
            version,
            needs_symver: version.is_some() && !bodies.has_headers,
            signature: match &form.lowered {
                Some(lowered) => lowered.signatures[index],
                None => *function.declaration.signature,
            },
            behaviour: std::borrow::Cow::Borrowed(&definition.behaviour),
        });
    }
    for (index, older) in definitions.older_versions.iter().enumerate() {
        let current = &entries[older.definition];
        let behaviour = Behaviour {
            stores: Vec::new(),
            outcome: older.outcome,
            ..current.behaviour.clone().into_owned()
        };
        entries.push(Entry {
            defined: format!("rocm_gen_{}_older_{index}", bodies.api.name),
            version: Some(&older.version),
            needs_symver: true,
            behaviour: std::borrow::Cow::Owned(behaviour),
            ..*current
        });
    }
    entries
}

/// Defines each distinct fallback, and returns the number of each entry's.
pub(super) fn fallbacks<'a>(
    code: &mut Code,
    bodies: &Bodies<'_, 'a>,
    entries: &[Entry<'_, 'a>],
) -> Vec<usize> {
    let mut numbers = Vec::with_capacity(entries.len());
    let mut by_text: FxHashMap<String, usize> = FxHashMap::default();
    for entry in entries {
        // The caller removes the arguments, so a fallback need not declare those that it ignores.
        let signature = if ignores_parameters(&entry.behaviour) {
            without_parameters(entry.signature)
        } else {
            source::with_names(
                Signature { exceptions: None, ..entry.signature },
                bodies.api,
                bodies.language,
            )
        };
        let statements = bodies.statements(&entry.behaviour, &signature);
        let next = by_text.len();
        let number =
            *by_text.entry(signature.declaring("", bodies.language) + &statements).or_insert(next);
        if number == next {
            let head = signature.declaring(&format!("rocm_gen_fallback_{number}"), bodies.language);
            writeln!(code, "static {head}\n{{\n{statements}}}\n");
        }
        numbers.push(number);
    }
    numbers
}

/// Defines each entry's symbol as a jump.
pub(super) fn define<'a>(code: &mut Code, bodies: &Bodies<'_, 'a>, entries: &[Entry<'_, 'a>]) {
    writeln!(code, "{}", include_str!("loader_jumps.h"));
    code.push("__asm__(ROCM_GEN_BEGIN_JUMPS\n");
    for (index, entry) in entries.iter().enumerate() {
        writeln!(code, "    {}", Quoted(&format!("rocm_gen_jump {index}, {}\n", entry.defined)));
    }
    code.push("    ROCM_GEN_END_JUMPS);\n\n");
    for entry in entries {
        if let Some(version) = entry.version
            && entry.needs_symver
        {
            writeln!(code, "__asm__(\".symver {}, {}@{version}\");", entry.defined, entry.symbol);
        }
    }
    code.push("#if !defined(__clang__)\n");
    list_for_lto(code, bodies, entries);
    code.push("#endif\n");
}

fn list_for_lto<'a>(code: &mut Code, bodies: &Bodies<'_, 'a>, entries: &[Entry<'_, 'a>]) {
    let prefix = format!("rocm_gen_{}", bodies.api.name);
    let mut by_type: FxHashMap<String, usize> = FxHashMap::default();
    for (index, entry) in entries.iter().enumerate() {
        // LTO warns unless the type agrees with the callers'.
        let signature = without_names(entry.signature, bodies);
        let next = by_type.len();
        let number = *by_type.entry(signature.declaring("", bodies.language)).or_insert(next);
        let ty = format!("rocm_gen_type_{number}");
        if number == next {
            writeln!(code, "typedef {};", signature.declaring(&ty, bodies.language));
        }
        let symbol = Quoted(&entry.defined);
        writeln!(
            code,
            r#"ROCM_GEN_LIST({index}, {symbol}, {ty}, "{prefix}_reference_{index}", "{prefix}_jump_{index}")"#
        );
    }
}

fn without_names<'a>(signature: Signature<'a>, bodies: &Bodies<'_, 'a>) -> Signature<'a> {
    let signature = Signature { exceptions: None, ..signature };
    // The length of an array may name a parameter.
    if bodies.has_headers {
        return source::with_names(signature, bodies.api, bodies.language);
    }
    let parameters: Vec<_> = signature
        .parameters
        .iter()
        .map(|parameter| Parameter { name: None, ty: parameter.ty })
        .collect();
    Signature { parameters: bodies.api.arena.keep_slice(&parameters), ..signature }
}
