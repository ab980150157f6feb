//! The differences between two configurations, for a pull request and for scripts.

use indexmap::IndexMap;
use rocm_gen_parse::c::Code;
use serde_json::{Value, json};

use super::report::{rule_json, skips};
use crate::answers::diff::Switch;
use crate::{Changes, Listed};

/// A list for each kind of change. It reads well as Markdown too.
pub fn changes(changes: &Changes<'_>) -> String {
    let mut text = Code::default();
    for (heading, cases) in [("Added", &changes.added), ("Removed", &changes.removed)] {
        if !cases.is_empty() {
            writeln!(text, "{heading}:");
            for Listed { group, case } in cases {
                let separator = if case.rules.is_empty() { "" } else { "; " };
                writeln!(text, "- {} ({}{separator}{})", case.name.text, group.name, skips(case));
            }
            text.push("\n");
        }
    }
    switches(&mut text, "Stop", "", &changes.stopped);
    switches(&mut text, "Start", "was ", &changes.started);
    match text.as_str().trim_end() {
        "" => "The same tests run.\n".to_owned(),
        lists => format!("{lists}\n"),
    }
}

fn switches(text: &mut Code, verb: &str, tense: &str, switches: &[Switch<'_>]) {
    let mut by_target: IndexMap<&str, Vec<&Switch<'_>>> = IndexMap::new();
    for switch in switches {
        by_target.entry(&switch.target).or_default().push(switch);
    }
    for (target, switches) in by_target {
        writeln!(text, "{verb} running on {target}:");
        for Switch { listed, rules, .. } in switches {
            let mut causes = Vec::new();
            for rule in rules {
                let reason = rule.explanation().unwrap_or_else(|| "no reason is given".to_owned());
                causes.push(format!("{tense}{}: {}", rule.kind.field(), reason.replace('\n', " ")));
            }
            writeln!(
                text,
                "- {} ({}): {}",
                listed.case.name.text,
                listed.group.name,
                causes.join("; ")
            );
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
    let switch = |Switch { listed, target, rules }: &Switch<'_>| {
        let reasons: Vec<String> = rules.iter().filter_map(|rule| rule.explanation()).collect();
        json!({"name": &*listed.case.name, "group": listed.group.name, "target": target, "reasons": reasons})
    };
    let object = json!({
        "added": changes.added.iter().map(case).collect::<Value>(),
        "removed": changes.removed.iter().map(case).collect::<Value>(),
        "stopped": changes.stopped.iter().map(switch).collect::<Value>(),
        "started": changes.started.iter().map(switch).collect::<Value>(),
    });
    format!("{object:#}\n")
}
