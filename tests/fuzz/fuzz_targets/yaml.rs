//! The loader never panics, and what it reads has the shape and strings that serde_yaml alone gives.
#![no_main]

use rocm_gen_parse::yaml::{self, Anchors, Node, Value};
use rocm_gen_parse::{Diagnostics, Source};
use serde_yaml::Value as Plain;

fn compare(ours: &Node<'_>, plain: &Plain) {
    match (&ours.value, plain) {
        (Value::Text(text), Plain::String(expected)) => assert_eq!(text, expected),
        (Value::Text(_), Plain::Bool(_) | Plain::Number(_)) | (Value::Null(_), Plain::Null) => {}
        (Value::List(items), Plain::Sequence(expected)) => {
            assert_eq!(items.len(), expected.len());
            items.iter().zip(expected).for_each(|(item, expected)| compare(item, expected));
        }
        (Value::Map(entries), Plain::Mapping(expected)) => {
            assert_eq!(entries.len(), expected.len());
            for (entry, (key, value)) in entries.iter().zip(expected) {
                assert!(key.as_str().is_none_or(|key| key == &*entry.key));
                compare(&entry.node, value);
            }
        }
        _ => panic!("{ours:?} is not {plain:?}"),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A last block scalar gets its line break even if the file lacks one.
    // Reading a file turns a lone carriage return into a line break.
    let text = &format!("{}\n", text.replace('\r', "\r\n"));
    let (source, definitions) =
        (Source::new("fuzz.yaml", text), Source::new("definitions.yaml", "a: &shared [1]"));
    let diagnostics = &mut Diagnostics::default();
    let (_, shared) = yaml::load_with_anchors(&definitions, diagnostics).unwrap();
    let plain = yaml::load(&source, &Anchors::default(), diagnostics);
    let others = [
        yaml::load(&source, &shared, diagnostics),
        yaml::load_with_anchors(&source, diagnostics).map(|(root, _)| root),
    ];
    drop(diagnostics.to_string());
    // Merge keys, type tags, Unicode breaks and repeated keys are where the two differ on purpose.
    if plain.is_ok()
        && !text.contains(['<', '!', '\u{85}', '\u{2028}', '\u{2029}'])
        && !diagnostics.has_warnings()
        && !text.contains("rocm-gen-anchor")
        && let Ok(expected) = serde_yaml::from_str(text)
    {
        plain.iter().chain(others.iter().flatten()).for_each(|root| compare(root, &expected));
    }
});
