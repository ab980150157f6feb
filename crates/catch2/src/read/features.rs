//! The file that says which of the declared features a machine has.

use std::collections::BTreeSet;
use std::path::Path;

use rocm_gen_parse::yaml::{self, Entry};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};

use crate::Suite;

/// The features that the file says are absent. It must speak of exactly the declared ones.
pub fn missing_features(
    path: &Path,
    suite: &Suite<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<BTreeSet<String>, Failed> {
    let source = Source::read(path).map_err(|error| diagnostics.fail(error))?;
    let root = yaml::load(&source, diagnostics)?;
    let Some(features) = root.get("features") else {
        return Err(
            diagnostics.fail(Diagnostic::error("there is no `features` mapping").in_file(path))
        );
    };
    let entries = features.entries("`features`").map_err(|error| diagnostics.fail(error))?;
    let declared = &suite.declared.features;
    let listed: BTreeSet<&str> = entries.iter().map(|entry| &*entry.key).collect();
    for name in declared {
        if !listed.contains(name.as_str()) {
            let error = features.span.error(format!("the declared feature `{name}` is not listed"));
            diagnostics.push(error.help(format!("add `{name}: true` or `{name}: false`")));
        }
    }
    let mut missing = BTreeSet::new();
    for Entry { key, node } in entries {
        let name = &*key.text;
        if !declared.contains(name) && !diagnostics.is_full() {
            let error =
                key.span.error(format!("the feature `{name}` is not declared in definitions.yaml"));
            diagnostics.push(error.suggest(name, declared.iter().map(String::as_str)));
        }
        match node.boolean() {
            Some(true) => {}
            Some(false) => {
                missing.insert(name.to_owned());
            }
            None => diagnostics
                .push(node.span.error(format!("`{name}` must be true or false, without quotes"))),
        }
    }
    Ok(missing)
}
