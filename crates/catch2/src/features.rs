//! The file that says which of the declared features a machine has.

use rocm_gen_parse::yaml::{self, Anchors, Entry};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};

use crate::Suite;

/// The features that `source` says are absent. It must speak of exactly the declared ones.
pub fn missing_features(
    source: &Source,
    suite: &Suite<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<String>, Failed> {
    let root = yaml::load(source, &Anchors::default(), diagnostics)?;
    let no_mapping = || Diagnostic::error("there is no `features` mapping").in_file(source.path());
    let features =
        root.get("features").ok_or_else(no_mapping).map_err(|error| diagnostics.fail(error))?;
    let entries = features.entries("`features`").map_err(|error| diagnostics.fail(error))?;
    for name in suite.features.iter().filter(|name| features.get(name).is_none()) {
        let error = features.span.error(format!("the declared feature `{name}` is not listed"));
        diagnostics.push(error.help(format!("add `{name}: true` or `{name}: false`")));
    }
    let mut missing = Vec::new();
    for Entry { key, node } in entries {
        if !suite.features.iter().any(|name| *name == key.text) {
            let error = key
                .span
                .error(format!("the feature `{}` is not declared in definitions.yaml", key.text));
            diagnostics.push(error.suggest(key, suite.features.iter().map(String::as_str)));
        }
        match node.boolean() {
            Some(true) => {}
            Some(false) => missing.push(key.to_string()),
            None => diagnostics.push(
                node.span.error(format!("`{}` must be true or false, without quotes", key.text)),
            ),
        }
    }
    Ok(missing)
}
