//! What `stub diff` prints.

use rocm_gen_parse::c::Code;
use rocm_gen_parse::words::{counted, first_few};

use crate::Comparison;
use crate::baseline::MOST_USERS;
use crate::baseline::render::scalar;
use crate::change::{Category, Change, Detail, Topic};
use crate::compare::Rule;

/// The text is for a reader, and shows so many lines of one kind. The JSON has all.
const MOST_DETAILS: usize = 5;
const MOST_COMPATIBLE: usize = 20;
/// Of two values that are longer, it shows where they differ.
const LONGEST_VALUE: usize = 60;

/// Renders every change in full.
pub fn comparison_json(comparison: &Comparison) -> String {
    serde_json::to_string_pretty(comparison).expect("it has only strings and lists") + "\n"
}

/// Renders each break with its values, the other changes in brief, and the entries that would accept the breaks.
pub fn comparison(comparison: &Comparison) -> String {
    let Comparison { breaks, compatible, accepted, is_unchanged } = comparison;
    if *is_unchanged {
        return "The ABI is unchanged\n".to_owned();
    }
    let mut code = Code::default();
    code.push(match (breaks.is_empty(), accepted.is_empty()) {
        (false, _) => "Breaks:\n",
        (true, true) => "Nothing breaks\n",
        (true, false) => "Nothing breaks but what is accepted\n",
    });
    for change in breaks {
        write_break(&mut code, change);
    }

    let mut lines = Vec::new();
    for change in accepted {
        let reason: Vec<&str> = change.reason.iter().flat_map(|reason| reason.lines()).collect();
        lines.push(format!("{}: {}", subject(change), reason.join(" ")));
    }
    write_section(&mut code, "Accepted", &lines);
    write_section(
        &mut code,
        "Taken for harmless by their names",
        &by_name([breaks, accepted, compatible]),
    );
    write_section(&mut code, "Compatible", &in_brief(compatible));

    if !breaks.is_empty() {
        code.push(
            "\nTo accept a break, put its entry in a file for --accept, and give the reason:\n",
        );
    }
    for change in breaks {
        let (noun, name) = (change.category.noun(), scalar(&change.name));
        let digest = change.digest.as_deref().unwrap_or_default();
        writeln!(code, "- {{{noun}: {name}, change: \"{digest}\", reason: \"\"}}");
    }
    code.finish()
}

fn write_section(code: &mut Code, heading: &str, lines: &[String]) {
    if !lines.is_empty() {
        writeln!(code, "\n{heading}:\n  {}", lines.join("\n  "));
    }
}

fn subject(change: &Change) -> String {
    // The name that an anonymous struct is given says "type" already.
    format!("{} {}", change.category.noun(), change.name.trim_start_matches("type "))
}

fn write_break(code: &mut Code, change: &Change) {
    let (subject, first) = (subject(change), &change.details[0]);
    if first.topic == Topic::Presence {
        writeln!(code, "  {subject}: removed");
        return;
    }
    if change.category == Category::Constant {
        writeln!(code, "  {subject}: {}", values(first));
        return;
    }
    writeln!(code, "  {subject}");
    let (mut breaking, mut offsets, mut new_names, mut harmless) = (vec![], vec![], vec![], vec![]);
    let mut holders: Vec<&Detail> = Vec::new();
    for detail in &change.details {
        match detail.topic {
            _ if detail.holder.is_some() => {
                if detail.breaks && holders.last().is_none_or(|last| last.holder != detail.holder) {
                    holders.push(detail);
                }
            }
            _ if detail.rule == Some(Rule::Addition) => harmless.push(detail),
            _ if !detail.breaks => {}
            // A new member moves all that follow, which would crowd out the cause.
            Topic::Offset => offsets.push(detail),
            Topic::EnumeratorName => new_names.push(detail),
            _ => breaking.push(detail),
        }
    }
    write_details(code, &breaking, MOST_DETAILS, "that break");
    match new_names[..] {
        [] => {}
        [only] => {
            writeln!(
                code,
                "    an enumerator has a new name and keeps its value: {}",
                values(only)
            );
        }
        [first, ..] => {
            let count = new_names.len();
            writeln!(
                code,
                "    {count} enumerators have new names and keep their values, such as {}",
                values(first)
            );
        }
    }
    write_details(code, &offsets, 1, "offsets");
    write_details(code, &harmless, 2, "additions");
    write_details(code, &holders, MOST_DETAILS, "that hold it");
    if change.through.len() == MOST_USERS {
        writeln!(code, "    through `{}` and many more", change.through[..4].join("`, `"));
    } else if !change.through.is_empty() {
        writeln!(code, "    through {}", first_few(&change.through));
    }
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
    if detail.old.is_none() && detail.new.is_none() {
        what
    } else {
        format!("{what}: {}", values(detail))
    }
}

fn values(detail: &Detail) -> String {
    match (&detail.old, &detail.new) {
        (Some(old), Some(new)) => {
            let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
            format!("{} -> {}", excerpt(old, shared), excerpt(new, shared))
        }
        (Some(old), None) => format!("removed; it was {}", excerpt(old, 0)),
        (None, Some(new)) => format!("added, as {}", excerpt(new, 0)),
        (None, None) => String::new(),
    }
}

/// `text`, or if that is long, its part around the character at `place`.
fn excerpt(text: &str, place: usize) -> String {
    let length = text.chars().count();
    if length <= LONGEST_VALUE + 20 {
        return text.to_owned();
    }
    let start = place.saturating_sub(LONGEST_VALUE / 3);
    let part: String = text.chars().skip(start).take(LONGEST_VALUE).collect();
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}{part}{}", dots(start > 0), dots(start + LONGEST_VALUE < length))
}

/// Each use of a rule that goes by a name.
fn by_name(lists: [&Vec<Change>; 3]) -> Vec<String> {
    let mut lines = Vec::new();
    for change in lists.into_iter().flatten() {
        for detail in &change.details {
            if let Some(taken_for) = detail.rule.and_then(Rule::taken_for) {
                lines.push(format!("{}, {} ({taken_for})", subject(change), line(detail)));
            }
        }
    }
    lines
}

fn in_brief(changes: &[Change]) -> Vec<String> {
    let mut lines = Vec::new();
    for category in Category::ALL {
        let (mut added, mut grown, mut altered) = (vec![], vec![], vec![]);
        for change in changes.iter().filter(|change| change.category == category) {
            let mut details: Vec<&Detail> = change.details.iter().collect();
            details.retain(|detail| detail.rule.and_then(Rule::taken_for).is_none());
            let Some(first) = details.first() else { continue };
            if first.topic == Topic::Presence && first.old.is_none() {
                added.push(&change.name);
            } else if details.iter().all(|detail| detail.old.is_none()) {
                grown.push(&change.name);
            } else {
                let rule = first.rule.map_or("", Rule::name);
                let more = if details.len() > 1 {
                    format!("; and {} more", details.len() - 1)
                } else {
                    String::new()
                };
                altered.push(format!("{}, {} ({rule}){more}", subject(change), line(first)));
            }
        }
        for (names, verb) in [(added, "added"), (grown, "with new members")] {
            if !names.is_empty() {
                lines.push(format!(
                    "{} {verb}: {}",
                    counted(names.len(), category.noun()),
                    first_few(&names)
                ));
            }
        }
        if altered.len() > MOST_COMPATIBLE {
            let more = altered.split_off(MOST_COMPATIBLE).len();
            altered.push(format!("and {more} more, which --json lists"));
        }
        lines.append(&mut altered);
    }
    lines
}
