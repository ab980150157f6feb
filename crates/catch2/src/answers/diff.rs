//! What a change to a configuration does to the tests that run.

use std::collections::{BTreeMap, BTreeSet};

use rocm_gen_parse::yaml::{Node, Value};
use rustc_hash::FxHashMap;

use super::switches::{Comparison, Switch};
use crate::{Case, Category, Description, Format, Listed, Suite};

/// One side of a comparison.
#[derive(Clone, Copy, Debug)]
pub struct Version<'v> {
    /// Its cases and definitions.
    pub suite: &'v Suite<'v>,
    /// Its categories.
    pub categories: &'v [Category],
}

/// The differences between two configurations. With none, the same tests run in the same way.
#[derive(Debug, Default)]
pub struct Changes<'c> {
    pub(crate) added: Vec<Listed<'c>>,
    pub(crate) removed: Vec<Listed<'c>>,
    pub(crate) stopped: Vec<Switch<'c>>,
    pub(crate) started: Vec<Switch<'c>>,
    pub(crate) edited: Vec<Edited<'c>>,
    /// The changes to `cmd_options`, `architectures` and the categories.
    pub(crate) settings: Vec<Difference>,
}

/// A case with another group, or other levels, tags or features.
#[derive(Debug)]
pub(crate) struct Edited<'c> {
    pub listed: Listed<'c>,
    pub differences: Vec<Difference>,
}

#[derive(Debug)]
pub(crate) struct Difference {
    pub field: String,
    pub old: String,
    pub new: String,
}

/// The values of some fields as YAML, by the fields' names.
type Fields = BTreeMap<String, String>;

impl<'c> Changes<'c> {
    /// Compares on every machine that one of `builds` allows.
    pub fn between(old: Version<'c>, new: Version<'c>, builds: &[Description]) -> Self {
        let mut before: FxHashMap<&str, Listed<'_>> =
            old.suite.cases().map(|listed| (&*listed.case.name.text, listed)).collect();
        let mut changes =
            Self { settings: differences(&settings(old), &settings(new)), ..Self::default() };
        for listed in new.suite.cases() {
            let Some(was) = before.remove(&*listed.case.name.text) else {
                changes.added.push(listed);
                continue;
            };
            if !has_same_fields(was, listed) {
                let differences = differences(&fields(was, old), &fields(listed, new));
                if !differences.is_empty() {
                    changes.edited.push(Edited { listed, differences });
                }
            }
            if !has_same_skips(was.case, listed.case) {
                for build in builds {
                    let (before, after) = (was.case, listed.case);
                    let machines = &build.machines(&[before, after]);
                    changes.stopped.extend(
                        Comparison { running: before, skipped: after, build, machines }
                            .switches(listed),
                    );
                    changes.started.extend(
                        Comparison { running: after, skipped: before, build, machines }
                            .switches(listed),
                    );
                }
            }
        }
        changes.removed = old
            .suite
            .cases()
            .filter(|listed| before.contains_key(&*listed.case.name.text))
            .collect();
        changes
    }
}

/// Most cases are written as they were, and need no closer look.
fn has_same_fields(old: Listed<'_>, new: Listed<'_>) -> bool {
    old.group.name == new.group.name
        && old.case.given_levels == new.case.given_levels
        && old.case.tag_names() == new.case.tag_names()
        && old.case.feature_names() == new.case.feature_names()
}

fn has_same_skips(old: &Case<'_>, new: &Case<'_>) -> bool {
    let (old_rules, new_rules) = (old.rules.iter(), new.rules.iter());
    old_rules
        .map(|rule| (rule.kind, &rule.targets))
        .eq(new_rules.map(|rule| (rule.kind, &rule.targets)))
        && old.is_tagged_disabled() == new.is_tagged_disabled()
}

/// All that a filter can pick a case by, and the features that it needs.
fn fields(Listed { group, case }: Listed<'_>, version: Version<'_>) -> Fields {
    let mut categories = Vec::new();
    for category in version.categories {
        if category.includes(case.levels(Format::Tagged)) {
            categories.push(&category.name);
        }
    }
    Fields::from([
        ("group".to_owned(), group.name.clone()),
        ("level".to_owned(), list(&case.given_levels)),
        ("categories".to_owned(), list(categories)),
        ("tags".to_owned(), list(BTreeSet::from_iter(case.tag_names()))),
        ("requires".to_owned(), list(BTreeSet::from_iter(case.feature_names()))),
    ])
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("[{}]", items.join(", "))
}

fn settings(version: Version<'_>) -> Fields {
    let mut fields = Fields::new();
    for name in ["architectures", "cmd_options"] {
        if let Some(node) = version.suite.definitions.get(name) {
            add_values(name, node, &mut fields);
        }
    }
    for Category { name, levels } in version.categories {
        fields.insert(format!("test_categories.{name}.test_levels"), list(levels));
    }
    fields
}

fn add_values(field: &str, node: &Node<'_>, fields: &mut Fields) {
    let Value::Map(entries) = &node.value else {
        fields.insert(field.to_owned(), spelling(node));
        return;
    };
    for entry in entries {
        add_values(&format!("{field}.{}", entry.key.text), &entry.node, fields);
    }
}

/// Quotes and brackets count, since they decide a parameter's type.
fn spelling(node: &Node<'_>) -> String {
    match &node.value {
        Value::Text(text) if node.is_quoted => format!("{text:?}"),
        Value::Text(text) => text.to_string(),
        Value::List(items) => list(items.iter().map(spelling)),
        Value::Null(_) | Value::Map(_) => node.span.text().to_owned(),
    }
}

fn differences(old: &Fields, new: &Fields) -> Vec<Difference> {
    let mut differences = Vec::new();
    for field in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let values = |fields: &Fields| fields.get(field).map_or("none", String::as_str).to_owned();
        let (old, new) = (values(old), values(new));
        if old != new {
            differences.push(Difference { field: field.clone(), old, new });
        }
    }
    differences
}
