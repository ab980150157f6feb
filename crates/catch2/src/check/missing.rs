//! Decides where `--fix` puts the entry of each test that has none.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Regex;
use rocm_gen_parse::{Diagnostics, Failed, folder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fix::{self, Edit};
use super::group_folders::GroupFolders;
use crate::sources::Test;
use crate::{Files, Suite};

/// Adds entries for those of the `missing` tests whose group can be told, and leaves the others.
pub(super) fn add_entries<'t>(
    files: &Files,
    suite: &Suite<'_>,
    folders: &GroupFolders<'_>,
    tests: &[Test<'t>],
    missing: &mut Vec<&Test<'t>>,
    diagnostics: &mut Diagnostics,
) -> Vec<Edit> {
    if missing.is_empty() {
        return Vec::new();
    }
    if refuse_misplaced_entries(files, missing, diagnostics).is_err() {
        missing.clear();
        return Vec::new();
    }
    let mut edits = Vec::new();
    let mut added = FxHashSet::default();
    for (name, cases) in by_group(suite, folders, tests, missing) {
        let edit = match folders.groups.get(name.as_str()) {
            Some(group) => diagnostics.recover(fix::add_cases(suite, group, &cases)).flatten(),
            None => fix::start_group(suite, &files.configs.join("unit"), &name, &cases),
        };
        if let Some(edit) = edit {
            edits.push(edit);
            added.extend(cases);
        }
    }
    missing.retain(|test| !added.contains(test.name));
    edits
}

fn by_group<'t>(
    suite: &Suite<'_>,
    folders: &GroupFolders<'_>,
    tests: &[Test<'t>],
    missing: &[&Test<'t>],
) -> BTreeMap<String, Vec<&'t str>> {
    let group_names: FxHashMap<&str, &str> =
        suite.cases().map(|listed| (&*listed.case.name.text, listed.group.name.as_str())).collect();
    // Outside any group's folder, a file's other tests tell, if they agree.
    let mut by_file: FxHashMap<&Path, FxHashSet<&str>> = FxHashMap::default();
    for test in tests {
        if let Some(group) = group_names.get(test.name) {
            by_file.entry(test.span.source.path()).or_default().insert(group);
        }
    }
    let mut by_group: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for test in missing {
        let path = test.span.source.path();
        let group =
            match (folders.group_of(path), by_file.get(path), folders.unit_folder_of(path)) {
                (Some(group), ..) => Some(group.name.clone()),
                (None, Some(groups), _) if groups.len() == 1 => {
                    groups.iter().next().map(|name| (*name).to_owned())
                }
                (None, _, Some(new_group)) => Some(new_group),
                (None, _, None) => Some(folder::stem(path))
                    .filter(|stem| folders.groups.contains_key(stem.as_str())),
            };
        if let Some(group) = group {
            by_group.entry(group).or_default().push(test.name);
        }
    }
    by_group
}

/// A second entry would lack the skips of the first, and hide the mistake.
///
/// The text is searched, since such an entry may be no key at all, but part of a reason.
fn refuse_misplaced_entries(
    files: &Files,
    missing: &[&Test<'_>],
    diagnostics: &mut Diagnostics,
) -> Result<(), Failed> {
    let names: FxHashMap<String, &str> =
        missing.iter().map(|test| (test.name.to_ascii_lowercase(), test.name)).collect();
    let key = Regex::new(r#"(?m)(?:^|[{,])[ \t-]*["']?([A-Za-z0-9_]+)["']?[ \t]*:"#)
        .expect("the pattern is valid");
    let mut outcome = Ok(());
    for source in files.groups.iter().map(|file| &file.source).chain([&files.definitions]) {
        for found in key.captures_iter(source.text()).filter_map(|parts| parts.get(1)) {
            if let Some(name) = names.get(&found.as_str().to_ascii_lowercase()) {
                let message = format!(
                    "the entry of `{name}` is here, where it does not count, so --fix adds nothing"
                );
                let help =
                    "spell it as the test does, and put it directly below the key of its group";
                outcome = Err(diagnostics
                    .fail(source.span(found.start(), found.len()).error(message).help(help)));
            }
        }
    }
    outcome
}
