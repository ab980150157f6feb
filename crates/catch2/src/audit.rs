//! Checks of upkeep, which generation does not need: levels, reasons, and agreement with the
//! sources.

use regex::Regex;
use rocm_gen_parse::Diagnostics;
use rocm_gen_parse::yaml::Text;
use rustc_hash::FxHashSet;

use crate::{RuleKind, Suite};

/// Reports each case that relies on the default level.
pub fn levels(suite: &Suite<'_>, diagnostics: &mut Diagnostics) {
    for (_, case) in suite.cases().filter(|(_, case)| case.given_levels.is_empty()) {
        let error = case.name.span.error(format!("`{}` has no level", case.name.text));
        diagnostics.push(error.help("give it `level:`, or merge an anchor that has one"));
    }
}

/// Reports each skip that has no reason, or one in which `pattern` finds nothing.
pub fn reasons(suite: &Suite<'_>, pattern: &Regex, diagnostics: &mut Diagnostics) {
    for (_, case) in suite.cases() {
        for rule in case.rules.iter().filter(|rule| rule.kind != RuleKind::Only) {
            let (name, field) = (&case.name.text, rule.kind.field());
            match &rule.reason {
                None => {
                    let error = rule.span.error(format!("`{name}` is {field} without a reason"));
                    diagnostics.push(
                        error.help(format!("write `{field}: {{targets: [...], reason: \"...\"}}`")),
                    );
                }
                Some(reason) if !pattern.is_match(reason) => {
                    diagnostics.push(reason.span.error(format!(
                        "the reason why `{name}` is {field} does not match `{pattern}`"
                    )));
                }
                Some(_) => {}
            }
        }
    }
}

/// Reports tests that have no entry as errors, and entries that have no test as warnings.
pub fn against_sources(suite: &Suite<'_>, tests: &[Text<'_>], diagnostics: &mut Diagnostics) {
    /// Looking for a near name among thousands is slow, and the first few tell the story.
    const MOST_SUGGESTIONS: usize = 20;
    let entries: FxHashSet<_> = suite.cases().map(|(_, case)| &*case.name.text).collect();
    let written: FxHashSet<_> = tests.iter().map(|test| &*test.text).collect();
    let unused: Vec<_> = suite
        .cases()
        .map(|(_, case)| &case.name)
        .filter(|name| !written.contains(&*name.text))
        .collect();
    for (index, test) in tests.iter().filter(|test| !entries.contains(&*test.text)).enumerate() {
        let near = unused.iter().map(|name| &*name.text).take_while(|_| index < MOST_SUGGESTIONS);
        let error = test.span.error(format!("the test `{}` has no entry", test.text));
        diagnostics.push(error.suggest(test, near).help("add it to its group's YAML file"));
    }
    for name in unused {
        diagnostics.push(
            name.span
                .warning(format!("no source has the test `{}`", name.text))
                .help("remove the entry"),
        );
    }
}
