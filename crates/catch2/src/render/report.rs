//! Answers about cases, for people and for scripts.

use std::collections::{BTreeMap, BTreeSet};

use rocm_gen_parse::c::Code;
use rocm_gen_parse::yaml::{self, Text};
use serde_json::{Value, json};

use crate::{Case, Format, Group, Rule, RuleKind};

type Listed<'l> = (&'l Group<'l>, &'l Case<'l>);

fn words<'t>(texts: &'t [Text<'_>]) -> Vec<&'t str> {
    texts.iter().map(|text| &*text.text).collect()
}

fn targets<'r>(rule: &'r Rule<'_>) -> Vec<&'r str> {
    rule.targets.iter().map(|target| target.text.as_str()).collect()
}

fn numbers(levels: &[u32], separator: &str) -> String {
    levels.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

/// Where a case is defined, its levels and tags, and where and why it is skipped.
pub fn explain(group: &Group<'_>, case: &Case<'_>) -> String {
    let mut text = Code::default();
    writeln!(
        text,
        "{}\n  group:    {}\n  defined:  {}",
        case.name.text, group.name, case.name.span
    );
    let [classic, tagged] =
        [Format::Classic, Format::Tagged].map(|format| numbers(case.levels(format), ", "));
    if case.given_levels.is_empty() {
        writeln!(
            text,
            "  levels:   none given, so {classic} in the classic format and {tagged} in the \
             tagged one"
        );
    } else {
        writeln!(text, "  levels:   {classic}");
    }
    writeln!(
        text,
        "  tags:     {}",
        if case.tags.is_empty() { "none".to_owned() } else { words(&case.tags).join(", ") }
    );
    if !case.requires.is_empty() {
        writeln!(text, "  requires: {}", words(&case.requires).join(", "));
    }
    if case.rules.is_empty() {
        text.push("  skipped:  on no target\n");
    }
    for rule in &case.rules {
        let place = if rule.kind == RuleKind::Only { "except on" } else { "on" };
        writeln!(
            text,
            "  skipped:  {place} {} (`{}` at {})",
            targets(rule).join(", "),
            rule.kind.field(),
            rule.span
        );
        match (&rule.reason, yaml::comment_near(rule.span)) {
            (Some(reason), _) => writeln!(text, "            reason: {}", reason.trim()),
            (None, Some(comment)) => writeln!(text, "            comment: {comment}"),
            (None, None) => text.push("            no reason is given\n"),
        }
    }
    text.finish()
}

/// A table with a row for each case.
pub fn table(cases: &[Listed<'_>], format: Format) -> String {
    let row = |(group, case): &Listed<'_>| {
        let skips = case
            .rules
            .iter()
            .map(|rule| format!("{}:{}", rule.kind.field(), targets(rule).join(",")));
        let skips = skips.collect::<Vec<_>>().join(" ");
        [
            case.name.to_string(),
            group.name.clone(),
            numbers(case.levels(format), ","),
            words(&case.tags).join(","),
            skips,
        ]
    };
    columns(["CASE", "GROUP", "LEVELS", "TAGS", "SKIPS"], cases.iter().map(row))
}

/// A JSON array with an object for each case.
pub fn json(cases: &[Listed<'_>], format: Format) -> String {
    let skip = |rule: &Rule<'_>| {
        let reason = rule.reason.as_deref();
        json!({"kind": rule.kind.field(), "targets": targets(rule), "reason": reason})
    };
    let objects = cases.iter().map(|(group, case)| {
        json!({
            "name": &*case.name,
            "group": group.name,
            "file": case.name.span.source.path().to_string_lossy(),
            "line": case.name.span.line(),
            "levels": case.levels(format),
            "tags": words(&case.tags),
            "requires": words(&case.requires),
            "skips": case.rules.iter().map(skip).collect::<Value>(),
        })
    });
    json_lines(objects)
}

/// How many cases each group skips on each target.
fn skip_counts<'l>(cases: &[Listed<'l>]) -> BTreeMap<(&'l str, String), usize> {
    let mut counts = BTreeMap::new();
    for (group, case) in cases {
        let places = case.rules.iter().flat_map(|rule| match rule.kind {
            RuleKind::Only => vec![format!("all but {}", targets(rule).join(","))],
            _ => rule.targets.iter().map(|target| target.text.clone()).collect(),
        });
        for place in places.collect::<BTreeSet<_>>() {
            *counts.entry((group.name.as_str(), place)).or_default() += 1;
        }
    }
    counts
}

/// A table of skips by group and target, and their total.
pub fn summary(cases: &[Listed<'_>]) -> String {
    let rows = skip_counts(cases)
        .into_iter()
        .map(|((group, target), count)| [group.to_owned(), target, count.to_string()]);
    let skipped = cases.iter().filter(|(_, case)| !case.rules.is_empty()).count();
    format!(
        "{}{skipped} of {} cases are skipped on some target\n",
        columns(["GROUP", "TARGET", "SKIPPED"], rows),
        cases.len()
    )
}

/// A JSON array of skips by group and target.
pub fn summary_json(cases: &[Listed<'_>]) -> String {
    json_lines(skip_counts(cases).into_iter().map(
        |((group, target), count)| json!({"group": group, "target": target, "skipped": count}),
    ))
}

/// An array with one object a line, which `grep` can use as well as `jq`.
fn json_lines(objects: impl Iterator<Item = Value>) -> String {
    let lines: Vec<_> = objects.map(|object| format!("\n  {object}")).collect();
    format!("[{}\n]\n", lines.join(","))
}

fn columns<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    /// One very long cell should not push every row apart.
    const WIDEST: usize = 80;
    let rows: Vec<_> = std::iter::once(heading.map(str::to_owned)).chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].len().min(WIDEST)).max().unwrap_or(0)
    });
    let mut table = Code::default();
    for row in &rows {
        for (column, cell) in row.iter().enumerate() {
            let cell = if cell.is_empty() { "-" } else { cell };
            if column + 1 == N {
                writeln!(table, "{cell}")
            } else {
                write!(table, "{cell:0$}  ", widths[column])
            }
        }
    }
    table.finish()
}
