//! What a change to a configuration does to the tests that run.

use indexmap::IndexMap;
use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use crate::model::gpus::{self, Gpus};
use crate::{Build, Case, Listed, Rule, RuleKind, Suite};

/// What stands for the builds that an `only` does not name.
const ELSEWHERE: &str = "all other targets";

/// The differences between two configurations.
#[derive(Debug, Default)]
pub struct Changes<'c> {
    pub(crate) added: Vec<Listed<'c>>,
    pub(crate) removed: Vec<Listed<'c>>,
    pub(crate) stopped: Vec<Switch<'c>>,
    pub(crate) started: Vec<Switch<'c>>,
}

/// A case that stops or starts running on one target.
#[derive(Debug)]
pub(crate) struct Switch<'c> {
    pub listed: Listed<'c>,
    pub target: String,
    /// The rules that skip it there now, or that did.
    pub rules: Vec<&'c Rule<'c>>,
}

/// A build to compare on. One with a family or a generic architecture is compared by its members.
struct Probe {
    label: String,
    members: Vec<Member>,
}

struct Member {
    label: String,
    build: Build,
}

impl Probe {
    fn new(label: &str, build: Build, gpus: &Gpus) -> Self {
        let mut members = Vec::new();
        if let [id] = build.architecture_ids()[..] {
            let family = gpus::processor(id);
            for processor in gpus.members(family) {
                let build = build.with_architectures(&[id.replacen(family, processor, 1)], gpus);
                members.push(Member {
                    label: label.to_lowercase().replacen(family, processor, 1),
                    build,
                });
            }
        }
        if members.is_empty() {
            members.push(Member { label: label.to_owned(), build });
        }
        Self { label: label.to_owned(), members }
    }

    /// Where `running` runs and `skipped` does not, which are the two versions of a case.
    fn switches<'c>(
        &self,
        listed: Listed<'c>,
        running: &Case<'_>,
        skipped: &'c Case<'c>,
    ) -> Vec<Switch<'c>> {
        let mut switches = Vec::new();
        for Member { label, build } in &self.members {
            let rules = skipped.skipping_rules(build);
            if !rules.is_empty() && !running.is_skipped(build) {
                switches.push(Switch { listed, target: label.clone(), rules });
            }
        }
        let has_same_rules = |switch: &Switch<'c>| {
            let first = switches[0].rules.iter().map(|rule| std::ptr::from_ref(*rule));
            first.eq(switch.rules.iter().map(|rule| std::ptr::from_ref(*rule)))
        };
        if switches.len() == self.members.len() && switches.iter().all(has_same_rules) {
            switches.truncate(1);
            switches[0].target = self.label.clone();
        }
        switches
    }
}

impl<'c> Changes<'c> {
    /// Compares on the builds that `targets` describe or, with none, on each target that a case names.
    pub fn between(
        old: &'c Suite<'_>,
        new: &'c Suite<'_>,
        targets: &[String],
    ) -> Result<Self, Diagnostic> {
        let gpus = &new.declared.gpus;
        let mut chosen = Vec::new();
        for target in targets {
            chosen.push(Probe::new(target, new.build_described_by(target)?, gpus));
        }
        let mut before: FxHashMap<&str, &Case<'_>> =
            old.cases().map(|listed| (&*listed.case.name.text, listed.case)).collect();
        let mut changes = Self::default();
        for listed in new.cases() {
            match before.remove(&*listed.case.name.text) {
                None => changes.added.push(listed),
                Some(old_case) if chosen.is_empty() => {
                    changes.compare(
                        listed,
                        old_case,
                        &named_targets([old_case, listed.case], gpus),
                    );
                    changes.compare_only(listed, old_case);
                }
                Some(old_case) => changes.compare(listed, old_case, &chosen),
            }
        }
        changes.removed =
            old.cases().filter(|listed| before.contains_key(&*listed.case.name.text)).collect();
        Ok(changes)
    }

    fn compare(&mut self, listed: Listed<'c>, old: &'c Case<'c>, probes: &[Probe]) {
        for probe in probes {
            self.stopped.extend(probe.switches(listed, old, listed.case));
            self.started.extend(probe.switches(listed, listed.case, old));
        }
    }

    fn compare_only(&mut self, listed: Listed<'c>, old: &'c Case<'c>) {
        let only = |case: &'c Case<'c>| -> Vec<&'c Rule<'c>> {
            case.rules.iter().filter(|rule| rule.kind == RuleKind::Only).collect()
        };
        let (before, after) = (only(old), only(listed.case));
        let target = ELSEWHERE.to_owned();
        match (before.is_empty(), after.is_empty()) {
            (true, false) => self.stopped.push(Switch { listed, target, rules: after }),
            (false, true) => self.started.push(Switch { listed, target, rules: before }),
            _ => {}
        }
    }
}

fn named_targets(versions: [&Case<'_>; 2], gpus: &Gpus) -> Vec<Probe> {
    let mut targets = IndexMap::new();
    for rule in versions.iter().flat_map(|case| &case.rules) {
        for target in &rule.targets {
            targets.insert(target.text.as_str(), target);
        }
    }
    let mut probes = Vec::new();
    for (text, target) in targets {
        let mut build = Build::default();
        build.narrow_to(target, gpus);
        probes.push(Probe::new(text, build, gpus));
    }
    probes
}
