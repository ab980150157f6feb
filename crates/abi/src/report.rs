//! What `stub diff` prints.

use rocm_gen_parse::c::Code;
use rocm_gen_parse::words::{counted, first_few};

use crate::Comparison;
use crate::compare::change::{Category, Change, Detail};

/// The text is for a reader, and shows so many lines of one kind. The JSON has all.
const MOST_DETAILS: usize = 5;
const MOST_COMPATIBLE: usize = 20;

/// Renders every change in full.
pub fn comparison_json(comparison: &Comparison) -> String {
    serde_json::to_string_pretty(comparison).expect("it has only strings and lists") + "\n"
}

/// Renders each break with its values, and then the compatible changes in brief.
pub fn comparison(comparison: &Comparison) -> String {
    if comparison.breaks.is_empty() && comparison.compatible.is_empty() {
        return "The ABI is unchanged\n".to_owned();
    }
    let mut code = Code::default();
    if comparison.breaks.is_empty() {
        code.push("Nothing breaks\n");
    } else {
        code.push("Breaks:\n");
    }
    for change in &comparison.breaks {
        write_break(&mut code, change);
    }
    if !comparison.compatible.is_empty() {
        code.push("\nCompatible:\n");
        write_compatible(&mut code, &comparison.compatible);
    }
    code.finish()
}

fn write_break(code: &mut Code, change: &Change) {
    let (category, name) = (noun(change.category), &change.name);
    if change.category != Category::Type && change.details[0].new.is_none() {
        writeln!(code, "  {category} {name}: removed");
        return;
    }
    writeln!(code, "  {category} {name}");
    // A new member moves all that follow, which would crowd out the cause.
    let is_offset =
        |detail: &&Detail| detail.what.starts_with("offset of ") && !is_of_holder(detail);
    let (offsets, others): (Vec<_>, Vec<_>) = change.details.iter().partition(is_offset);
    let (holders, others): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|detail| is_of_holder(detail));
    let (breaking, harmless): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|detail| detail.breaks);
    write_details(code, &breaking, MOST_DETAILS, "that break");
    write_details(code, &offsets, 1, "offsets");
    write_details(code, &harmless, 2, "compatible changes");
    write_details(code, &holders, MOST_DETAILS, "that hold it");
    if !change.through.is_empty() {
        writeln!(code, "    through {}", first_few(&change.through));
    }
}

fn is_of_holder(detail: &Detail) -> bool {
    detail.holder.is_some()
}

fn write_details(code: &mut Code, details: &[&Detail], most: usize, others: &str) {
    // One more line takes no more room than saying that there is one.
    let shown = if details.len() > most + 1 { most } else { details.len() };
    for (index, detail) in details[..shown].iter().enumerate() {
        let more = details.len() - shown;
        if index + 1 == shown && more > 0 {
            writeln!(code, "    {}; and {more} more {others}", line(detail));
        } else {
            writeln!(code, "    {}", line(detail));
        }
    }
}

fn line(detail: &Detail) -> String {
    let what = match &detail.holder {
        Some(holder) => format!("{} in {holder}, which holds it", detail.what),
        None => detail.what.clone(),
    };
    match (&detail.old, &detail.new) {
        (Some(old), Some(new)) => format!("{what}: {old} -> {new}"),
        (Some(old), None) => format!("{what}: removed; it was {old}"),
        (None, Some(new)) => format!("{what}: added, as {new}"),
        (None, None) => what,
    }
}

fn write_compatible(code: &mut Code, changes: &[Change]) {
    for category in [Category::Function, Category::Variable, Category::Type, Category::Constant] {
        let (mut added, mut removed, mut grown, mut lines) = (vec![], vec![], vec![], vec![]);
        for change in changes.iter().filter(|change| change.category == category) {
            let altered = change.details.iter().filter(|detail| detail.old.is_some()).count();
            let first = change.details.iter().find(|detail| detail.old.is_some());
            match first {
                None if category == Category::Type => grown.push(&change.name),
                None => added.push(&change.name),
                Some(first) if category == Category::Constant && first.new.is_none() => {
                    removed.push(&change.name);
                }
                Some(first) => {
                    let more = if altered > 1 {
                        format!("; and {} more", altered - 1)
                    } else {
                        String::new()
                    };
                    lines.push(format!(
                        "{} {}, {}{more}",
                        noun(category),
                        change.name,
                        line(first)
                    ));
                }
            }
        }
        for (names, verb) in [(added, "added"), (removed, "removed"), (grown, "with new members")] {
            if !names.is_empty() {
                let count = counted(names.len(), noun(category));
                writeln!(code, "  {count} {verb}: {}", first_few(&names));
            }
        }
        for line in lines.iter().take(MOST_COMPATIBLE) {
            writeln!(code, "  {line}");
        }
        if lines.len() > MOST_COMPATIBLE {
            writeln!(code, "  and {} more, which --json lists", lines.len() - MOST_COMPATIBLE);
        }
    }
}

fn noun(category: Category) -> &'static str {
    match category {
        Category::Function => "function",
        Category::Variable => "variable",
        Category::Type => "type",
        Category::Constant => "constant",
    }
}
