//! Repeated keys, of which the last counts. That may cancel a skip without anyone noticing.

use std::collections::BTreeSet;

use rocm_gen_parse::Diagnostics;
use rocm_gen_parse::yaml::{Entry, Node, Repeat, Value};

use crate::Purpose;

/// A target or feature that keeps some case from running.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Skip {
    /// The keys that lead to it.
    place: String,
    name: String,
}

pub(crate) fn report(repeats: &[Repeat<'_>], purpose: Purpose, diagnostics: &mut Diagnostics) {
    for repeat in repeats {
        let (mut ignored, mut kept) = (BTreeSet::new(), BTreeSet::new());
        collect(&repeat.ignored, "", false, &mut ignored);
        collect(&repeat.kept, "", false, &mut kept);
        let Some(cancelled) = ignored.difference(&kept).next() else {
            diagnostics.push(repeat.warning());
            continue;
        };
        let (key, first) = (&repeat.kept.key, repeat.ignored.key.span);
        let message = format!(
            "`{}` is given again, so the skip on `{}` at {first} is lost",
            key.text, cancelled.name
        );
        diagnostics.push(purpose.judge(key.span.warning(message).help("join the two into one")));
    }
}

fn collect(
    Entry { key, node }: &Entry<'_>,
    outer: &str,
    is_in_skip: bool,
    skips: &mut BTreeSet<Skip>,
) {
    match &*key.text {
        "reason" => {}
        // A target means the same under either field, and with or without a reason.
        "disabled" | "unsupported" | "targets" => collect_node(node, outer, true, skips),
        "only" | "requires" => collect_node(node, &format!("{outer}/{}", key.text), true, skips),
        other if !is_in_skip => collect_node(node, &format!("{outer}/{other}"), false, skips),
        _ => {}
    }
}

fn collect_node(node: &Node<'_>, place: &str, is_in_skip: bool, skips: &mut BTreeSet<Skip>) {
    for item in node.flattened() {
        match &item.value {
            Value::Map(entries) => {
                for entry in entries {
                    collect(entry, place, is_in_skip, skips);
                }
            }
            Value::Text(text) if is_in_skip => {
                skips.insert(Skip { place: place.to_owned(), name: text.to_lowercase() });
            }
            _ => {}
        }
    }
}
