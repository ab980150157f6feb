//! What a change to a configuration does to the tests that run.

use std::collections::{BTreeMap, BTreeSet};

use rocm_gen_parse::yaml::{Node, Text, Value};
use rustc_hash::FxHashMap;

use super::switches::{self, Switch};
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
    /// The changes to `cmd_options` and to the categories.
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
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// The values of some fields, by the fields' names.
type Fields = BTreeMap<String, Vec<String>>;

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
                    changes.stopped.extend(switches::find(listed, was.case, listed.case, build));
                    changes.started.extend(switches::find(listed, listed.case, was.case, build));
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

fn words<'t>(texts: &'t [Text<'_>]) -> impl Iterator<Item = &'t str> {
    texts.iter().map(|text| &*text.text)
}

/// Most cases are written as they were, and need no closer look.
fn has_same_fields(old: Listed<'_>, new: Listed<'_>) -> bool {
    old.group.name == new.group.name
        && old.case.given_levels == new.case.given_levels
        && words(&old.case.tags).eq(words(&new.case.tags))
        && words(&old.case.requires).eq(words(&new.case.requires))
}

fn has_same_skips(old: &Case<'_>, new: &Case<'_>) -> bool {
    let (old_rules, new_rules) = (old.rules.iter(), new.rules.iter());
    old_rules
        .map(|rule| (rule.kind, &rule.targets))
        .eq(new_rules.map(|rule| (rule.kind, &rule.targets)))
        && words(&old.tags).eq(words(&new.tags))
}

/// All that a filter can pick a case by, and the features that it needs.
fn fields(Listed { group, case }: Listed<'_>, version: Version<'_>) -> Fields {
    let sorted = |texts| BTreeSet::from_iter(words(texts)).into_iter().map(str::to_owned).collect();
    let mut categories = Vec::new();
    for category in version.categories {
        if category.includes(case.levels(Format::Tagged)) {
            categories.push(category.name.clone());
        }
    }
    Fields::from([
        ("group".to_owned(), vec![group.name.clone()]),
        ("level".to_owned(), case.given_levels.iter().map(u32::to_string).collect()),
        ("categories".to_owned(), categories),
        ("tags".to_owned(), sorted(&case.tags)),
        ("requires".to_owned(), sorted(&case.requires)),
    ])
}

fn settings(version: Version<'_>) -> Fields {
    let mut fields = Fields::new();
    if let Some(options) = version.suite.definitions.get("cmd_options") {
        add_values("cmd_options", options, &mut fields);
    }
    for Category { name, levels } in version.categories {
        let field = format!("test_categories.{name}.test_levels");
        fields.insert(field, levels.iter().map(u32::to_string).collect());
    }
    fields
}

fn add_values(field: &str, node: &Node<'_>, fields: &mut Fields) {
    match &node.value {
        Value::Null(_) => {}
        Value::Text(text) => fields.entry(field.to_owned()).or_default().push(text.to_string()),
        Value::List(items) => {
            for item in items {
                add_values(field, item, fields);
            }
        }
        Value::Map(entries) => {
            for entry in entries {
                add_values(&format!("{field}.{}", entry.key.text), &entry.node, fields);
            }
        }
    }
}

fn differences(old: &Fields, new: &Fields) -> Vec<Difference> {
    let mut differences = Vec::new();
    for field in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        let values = |fields: &Fields| fields.get(field).cloned().unwrap_or_default();
        let (old, new) = (values(old), values(new));
        if old != new {
            differences.push(Difference { field: field.clone(), old, new });
        }
    }
    differences
}
