//! Finds the machines on which one version of a case runs and the other does not, and names them.

use indexmap::IndexMap;

use crate::{Case, Description, Listed, Machine, RuleKind, Skip, Target};

/// A case that stops or starts running on some machines.
#[derive(Debug)]
pub(crate) struct Switch<'c> {
    pub listed: Listed<'c>,
    /// A name for those machines.
    pub target: String,
    /// Why it is skipped there now, or why it was.
    pub skips: Vec<Skip<'c>>,
}

struct Comparison<'c, 'm> {
    running: &'m Case<'m>,
    skipped: &'c Case<'c>,
    /// All that are compared on.
    machines: &'m [Machine],
    /// Those on which `running` runs and `skipped` does not.
    switched: Vec<&'m Machine>,
}

/// Where `running` runs and `skipped` does not, among the machines that `build` allows.
pub(super) fn find<'c>(
    listed: Listed<'c>,
    running: &Case<'_>,
    skipped: &'c Case<'c>,
    build: &Description,
) -> Vec<Switch<'c>> {
    let machines = build.builds(&[running, skipped]).concat();
    let is_skipped = |machine: &Machine| !skipped.skips(machine).is_empty();
    let switched = machines
        .iter()
        .filter(|machine| is_skipped(machine) && running.skips(machine).is_empty())
        .collect();
    let comparison = Comparison { running, skipped, machines: &machines, switched };
    let is_skipped_on_all = machines.iter().all(is_skipped);

    let mut by_name: IndexMap<String, Vec<Skip<'c>>> = IndexMap::new();
    for machine in &comparison.switched {
        for skip in skipped.skips(machine) {
            let name = match (build.text.as_str(), is_skipped_on_all) {
                ("", _) => comparison.name(skip, machine),
                (given, true) => given.to_owned(),
                (given, false) => format!("{given} with {}", comparison.name(skip, machine)),
            };
            by_name.entry(name).or_default().push(skip);
        }
    }
    by_name.into_iter().map(|(target, skips)| Switch { listed, target, skips }).collect()
}

impl Comparison<'_, '_> {
    /// A name for the machines that have switched for the same reason as `machine`.
    fn name(&self, skip: Skip<'_>, machine: &Machine) -> String {
        match skip {
            Skip::Named { target, .. } => self.name_by_target(target, machine),
            Skip::NotAllowed(_) => self.name_by_only(machine),
            Skip::Lacks(_) | Skip::Tagged(_) | Skip::Hidden(_) => "every target".to_owned(),
        }
    }

    /// If only some members of a family have switched, each is named.
    fn name_by_target(&self, target: &Target, machine: &Machine) -> String {
        let (Some(pattern), Some(gpu)) = (&target.gpu, &machine.gpu) else {
            return target.text.clone();
        };
        let has_switched = |processor: &str| {
            self.switched
                .iter()
                .flat_map(|machine| &machine.gpu)
                .any(|gpu| gpu.processor == processor)
        };
        if pattern.members.iter().all(|member| has_switched(&member.processor)) {
            target.text.clone()
        } else {
            target.text.replacen(&pattern.id.processor, &gpu.processor, 1)
        }
    }

    fn name_by_only(&self, machine: &Machine) -> String {
        let names = |target: &Target, machine: &Machine| target.matches(machine, &machine.os);
        let Some(target) = only(self.running).find(|target| names(target, machine)) else {
            return "all other targets".to_owned();
        };
        let name = self.name_by_target(target, machine);
        let is_kept =
            |machine: &Machine| names(target, machine) && self.skipped.skips(machine).is_empty();
        if name != target.text || !self.machines.iter().any(is_kept) {
            return name;
        }
        let kept: Vec<&str> = only(self.skipped).map(|target| target.text.as_str()).collect();
        format!("{name}, other than {}", kept.join(" and "))
    }
}

fn only<'c>(case: &'c Case<'_>) -> impl Iterator<Item = &'c Target> {
    case.rules.iter().filter(|rule| rule.kind == RuleKind::Only).flat_map(|rule| &rule.targets)
}
