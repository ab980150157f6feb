//! Answers about cases, for people and for scripts.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rocm_gen_parse::Shown;
use rocm_gen_parse::c::Code;
use rocm_gen_parse::yaml;
use serde_json::{Value, json};

use crate::{Case, Description, Format, Listed, Rule, RuleKind, Skip, Verdict};

fn targets<'r>(rule: &'r Rule<'_>) -> Vec<&'r str> {
    rule.targets.iter().map(|target| target.text.as_str()).collect()
}

fn numbers(levels: &[u32], separator: &str) -> String {
    levels.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

/// Where a case is defined, its levels and tags, and where and why it is skipped.
pub fn explain(Listed { group, case }: Listed<'_>, builds: &[Description]) -> String {
    let mut text = Code::default();
    writeln!(
        text,
        "{}\n  group:    {}\n  defined:  {}",
        case.name.text, group.name, case.name.span
    );
    let classic = numbers(case.levels(Format::Classic), ", ");
    let tagged = numbers(case.levels(Format::Tagged), ", ");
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
        if case.tags.is_empty() { "none".to_owned() } else { case.tag_names().join(", ") }
    );
    if !case.requires.is_empty() {
        writeln!(text, "  requires: {}", case.feature_names().join(", "));
    }
    if case.rules.is_empty() && !case.is_tagged_disabled() {
        text.push("  skipped:  on no target\n");
    }
    if case.is_tagged_disabled() {
        writeln!(text, "  skipped:  on every target ({})", cause(Skip::Tagged));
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
    for build in builds {
        let (answer, skips) = match build.verdict(case) {
            Verdict::Runs => ("It runs on", Vec::new()),
            Verdict::Depends(skips) => ("It runs on only some machines of", skips),
            Verdict::Skipped(skips) => ("It is skipped on", skips),
        };
        writeln!(text, "{answer} {}.", build.text);
        for cause in IndexSet::<String>::from_iter(skips.into_iter().map(cause)) {
            writeln!(text, "- {cause}");
        }
    }
    text.finish()
}

/// Such as `disabled: TINY-12`.
pub(super) fn cause(skip: Skip<'_>) -> String {
    match skip {
        Skip::Named { rule, .. } | Skip::NotAllowed(rule) => {
            let reason = rule.explanation().unwrap_or_else(|| "no reason is given".to_owned());
            format!("{}: {}", rule.kind.field(), reason.replace('\n', " "))
        }
        Skip::Lacks(feature) => format!("without the feature `{feature}`"),
        Skip::Tagged => "tagged `disabled`".to_owned(),
    }
}

/// The rules of a case on one line, without their reasons.
pub(super) fn skips(case: &Case<'_>) -> String {
    let mut skips = Vec::new();
    for rule in &case.rules {
        skips.push(format!("{}:{}", rule.kind.field(), targets(rule).join(",")));
    }
    if case.is_tagged_disabled() {
        skips.push("tag:disabled".to_owned());
    }
    skips.join(" ")
}

pub(super) fn rule_json(rule: &Rule<'_>) -> Value {
    json!({"kind": rule.kind.field(), "targets": targets(rule), "reason": rule.reason.as_deref()})
}

/// A table with a row for each case.
pub fn table(cases: &[Listed<'_>], format: Format) -> String {
    let mut rows = Vec::new();
    for Listed { group, case } in cases {
        let levels = numbers(case.levels(format), ",");
        rows.push(vec![
            case.name.to_string(),
            group.name.clone(),
            levels,
            case.tag_names().join(","),
            skips(case),
        ]);
    }
    columns("CASE GROUP LEVELS TAGS SKIPS", rows)
}

/// A JSON array with an object for each case.
pub fn json(cases: &[Listed<'_>], format: Format) -> String {
    json_lines(cases.iter().map(|Listed { group, case }| {
        json!({
            "name": &*case.name,
            "group": group.name,
            "file": case.name.span.source.path().shown(),
            "line": case.name.span.line(),
            "levels": case.levels(format),
            "tags": case.tag_names(),
            "requires": case.feature_names(),
            "skips": case.rules.iter().map(rule_json).collect::<Value>(),
        })
    }))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'l> {
    group: &'l str,
    target: String,
}

/// How many cases each group skips on each target.
fn skip_counts<'l>(cases: &[Listed<'l>]) -> BTreeMap<Place<'l>, usize> {
    let mut counts = BTreeMap::new();
    for Listed { group, case } in cases {
        let mut skipped_on = BTreeSet::new();
        let mut only = Vec::new();
        for rule in &case.rules {
            match rule.kind {
                RuleKind::Only => only.extend(targets(rule)),
                _ => skipped_on.extend(targets(rule).into_iter().map(str::to_owned)),
            }
        }
        if case.is_tagged_disabled() {
            skipped_on.insert("all".to_owned());
        }
        if !only.is_empty() {
            skipped_on.insert(format!("all but {}", only.join(",")));
        }
        for target in skipped_on {
            *counts.entry(Place { group: &group.name, target }).or_default() += 1;
        }
    }
    counts
}

/// A table of skips by group and target, and their total.
pub fn summary(cases: &[Listed<'_>], builds: &[Description]) -> String {
    let mut rows = Vec::new();
    for (Place { group, target }, count) in skip_counts(cases) {
        rows.push(vec![group.to_owned(), target, count.to_string()]);
    }
    let table = columns("GROUP TARGET SKIPPED", rows);
    let always_runs =
        |case| builds.iter().all(|build| matches!(build.verdict(case), Verdict::Runs));
    let skipped = cases.iter().filter(|listed| !always_runs(listed.case)).count();
    format!("{table}{skipped} of {} cases are skipped on some target\n", cases.len())
}

/// A JSON array of skips by group and target.
pub fn summary_json(cases: &[Listed<'_>]) -> String {
    let counts = skip_counts(cases).into_iter();
    json_lines(counts.map(
        |(place, count)| json!({"group": place.group, "target": place.target, "skipped": count}),
    ))
}

/// An array with one object a line, which `grep` can use as well as `jq`.
fn json_lines(objects: impl Iterator<Item = Value>) -> String {
    let lines: Vec<_> = objects.map(|object| format!("\n  {object}")).collect();
    format!("[{}\n]\n", lines.join(","))
}

fn columns(headings: &str, mut rows: Vec<Vec<String>>) -> String {
    /// One very long cell should not push every row apart.
    const WIDEST: usize = 80;
    rows.insert(0, headings.split(' ').map(str::to_owned).collect());
    let mut widths = vec![0; rows[0].len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.len().clamp(*width, WIDEST);
        }
    }
    let mut table = Code::default();
    for row in &rows {
        for (column, cell) in row.iter().enumerate() {
            let cell = if cell.is_empty() { "-" } else { cell };
            if column + 1 == row.len() {
                writeln!(table, "{cell}");
            } else {
                write!(table, "{cell:width$}  ", width = widths[column]);
            }
        }
    }
    table.finish()
}
