//! The differences between two configurations, for a pull request and for scripts.

use indexmap::{IndexMap, IndexSet};
use rocm_gen_parse::c::Code;
use serde_json::{Value, json};

use super::report::{cause, rule_json, skips};
use crate::answers::diff::{Difference, Edited};
use crate::answers::switches::Switch;
use crate::{Changes, Listed};

/// A list for each kind of change. It reads well as Markdown too.
pub fn changes(changes: &Changes<'_>) -> String {
    let mut text = Code::default();
    for (heading, cases) in [("Added", &changes.added), ("Removed", &changes.removed)] {
        if !cases.is_empty() {
            writeln!(text, "{heading}:");
            for Listed { group, case } in cases {
                let skips = skips(case);
                let separator = if skips.is_empty() { "" } else { "; " };
                writeln!(text, "- {} ({}{separator}{skips})", case.name.text, group.name);
            }
            text.push("\n");
        }
    }
    switches(&mut text, "Stop", "", &changes.stopped);
    switches(&mut text, "Start", "was ", &changes.started);
    if !changes.edited.is_empty() {
        text.push("Changed:\n");
        for Edited { listed: Listed { group, case }, differences } in &changes.edited {
            let differences: Vec<String> = differences.iter().map(difference).collect();
            writeln!(text, "- {} ({}): {}", case.name.text, group.name, differences.join("; "));
        }
        text.push("\n");
    }
    if !changes.settings.is_empty() {
        text.push("Changed settings:\n");
        for setting in &changes.settings {
            writeln!(text, "- {}", difference(setting));
        }
    }
    match text.as_str().trim_end() {
        "" => "The same tests run.\n".to_owned(),
        lists => format!("{lists}\n"),
    }
}

fn difference(Difference { field, old, new }: &Difference) -> String {
    format!("{field} {old} -> {new}")
}

fn switches(text: &mut Code, verb: &str, tense: &str, switches: &[Switch<'_>]) {
    let mut by_target: IndexMap<&str, Vec<&Switch<'_>>> = IndexMap::new();
    for switch in switches {
        by_target.entry(&switch.target).or_default().push(switch);
    }
    for (target, switches) in by_target {
        writeln!(text, "{verb} running on {target}:");
        for Switch { listed, skips, .. } in switches {
            let causes: IndexSet<String> =
                skips.iter().map(|skip| format!("{tense}{}", cause(*skip))).collect();
            let causes = Vec::from_iter(causes).join("; ");
            writeln!(text, "- {} ({}): {causes}", listed.case.name.text, listed.group.name);
        }
        text.push("\n");
    }
}

/// A JSON object with a list for each kind of change.
pub fn changes_json(changes: &Changes<'_>) -> String {
    let case = |Listed { group, case }: &Listed<'_>| {
        let skips: Value = case.rules.iter().map(rule_json).collect();
        json!({"name": &*case.name, "group": group.name, "skips": skips})
    };
    let switch = |Switch { listed, target, skips }: &Switch<'_>| {
        let reasons: IndexSet<String> =
            skips.iter().filter_map(|skip| skip.rule()?.explanation()).collect();
        let reasons = Vec::from_iter(reasons);
        json!({"name": &*listed.case.name, "group": listed.group.name, "target": target, "reasons": reasons})
    };
    let difference = |Difference { field, old, new }: &Difference| json!({"field": field, "old": old, "new": new});
    let edited = |Edited { listed, differences }: &Edited<'_>| {
        let fields: Value = differences.iter().map(difference).collect();
        json!({"name": &*listed.case.name, "group": listed.group.name, "fields": fields})
    };
    let object = json!({
        "added": changes.added.iter().map(case).collect::<Value>(),
        "removed": changes.removed.iter().map(case).collect::<Value>(),
        "stopped": changes.stopped.iter().map(switch).collect::<Value>(),
        "started": changes.started.iter().map(switch).collect::<Value>(),
        "changed": changes.edited.iter().map(edited).collect::<Value>(),
        "settings": changes.settings.iter().map(difference).collect::<Value>(),
    });
    format!("{object:#}\n")
}
