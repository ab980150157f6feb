//! Finds the machines on which one version of a case runs and the other does not, and names them.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::{Case, Description, Listed, Machine, Skip, Target};

/// A case that stops or starts running on some machines.
#[derive(Debug)]
pub(crate) struct Switch<'c> {
    pub listed: Listed<'c>,
    /// A name for those machines.
    pub target: String,
    /// Why it is skipped there now, or why it was.
    pub skips: Vec<Skip<'c>>,
}

/// Two versions of a case, on all the machines that a description allows.
pub(super) struct Comparison<'c, 'm> {
    pub running: &'m Case<'m>,
    pub skipped: &'c Case<'c>,
    pub build: &'m Description,
    pub machines: &'m [Machine],
}

/// A machine on which `running` runs and `skipped` does not.
struct Switched<'c, 'm> {
    machine: &'m Machine,
    skips: Vec<Skip<'c>>,
    /// What to add to its name, if that is so only with a header that is made in some way.
    condition: &'static str,
}

impl<'c, 'm> Comparison<'c, 'm> {
    /// Where `running` runs and `skipped` does not.
    pub fn switches(&self, listed: Listed<'c>) -> Vec<Switch<'c>> {
        let mut switched = self.switched_machines();
        switched.sort_by_key(|switched| switched.condition);
        let processors = switched
            .iter()
            .flat_map(|switched| &switched.machine.gpu)
            .map(|gpu| gpu.processor.as_str())
            .collect();
        let is_skipped_on_all =
            self.machines.iter().all(|machine| !self.skips_of(self.skipped, machine).is_empty());

        let mut by_name: IndexMap<String, Vec<Skip<'c>>> = IndexMap::new();
        for Switched { machine, skips, condition } in &switched {
            for &skip in skips {
                let mut name = if self.build.allows_all() {
                    self.name(skip, machine, &processors)
                } else if is_skipped_on_all {
                    self.build.text.clone()
                } else {
                    format!("{} with {}", self.build.text, self.name(skip, machine, &processors))
                };
                if !by_name.contains_key(&name) {
                    name += condition;
                }
                by_name.entry(name).or_default().push(skip);
            }
        }
        by_name.into_iter().map(|(target, skips)| Switch { listed, target, skips }).collect()
    }

    /// A tag that `running` has would hide all else, though the classic format ignores that tag.
    fn skips_of<'s>(&self, case: &'s Case<'s>, machine: &Machine) -> Vec<Skip<'s>> {
        let mut skips = case.skips(machine);
        if self.running.is_tagged_disabled() {
            skips.retain(|skip| !matches!(skip, Skip::Tagged));
        }
        skips
    }

    fn switched_machines(&self) -> Vec<Switched<'c, 'm>> {
        // In a header for several GPUs, one that `only` names lets the case run on the others too.
        let may_borrow = self.build.allows_several_gpus()
            && self.running.only_targets().any(Target::depends_on_gpu);
        let mut switched = Vec::new();
        for machine in self.machines {
            let mut skips = self.skips_of(self.skipped, machine);
            if skips.is_empty() {
                continue;
            }
            let before = self.skips_of(self.running, machine);
            if before.is_empty() {
                let is_of_wsl_header = machine.os == "wsl" && !machine.takes_linux_skips;
                let condition =
                    if is_of_wsl_header { ", only with a header for the OS wsl" } else { "" };
                switched.push(Switched { machine, skips, condition });
            } else if may_borrow && before.iter().all(Skip::is_from_only) {
                skips.retain(
                    |skip| matches!(skip, Skip::Named { target, .. } if target.depends_on_gpu()),
                );
                switched.push(Switched {
                    machine,
                    skips,
                    condition: ", only with a header for several GPUs",
                });
            }
        }
        switched.retain(|switched| !switched.skips.is_empty());
        switched
    }

    /// A name for the machines that have switched for the same reason as `machine`.
    fn name(&self, skip: Skip<'_>, machine: &Machine, switched: &BTreeSet<&str>) -> String {
        match skip {
            Skip::Named { target, .. } => name_by_target(target, machine, switched),
            Skip::NotAllowed(_) => self.name_by_only(machine, switched),
            Skip::Lacks(_) | Skip::Tagged => "every target".to_owned(),
        }
    }

    fn name_by_only(&self, machine: &Machine, switched: &BTreeSet<&str>) -> String {
        let names = |target: &Target, machine: &Machine| target.matches(machine, &machine.os);
        let Some(target) = self.running.only_targets().find(|target| names(target, machine)) else {
            return "all other targets".to_owned();
        };
        let name = name_by_target(target, machine, switched);
        let is_kept = |machine: &Machine| {
            names(target, machine) && self.skips_of(self.skipped, machine).is_empty()
        };
        if name != target.text || !self.machines.iter().any(is_kept) {
            return name;
        }
        let kept: Vec<&str> =
            self.skipped.only_targets().map(|target| target.text.as_str()).collect();
        format!("{name}, other than {}", kept.join(" and "))
    }
}

/// If only some members of a family are among the `switched` processors, each is named.
fn name_by_target(target: &Target, machine: &Machine, switched: &BTreeSet<&str>) -> String {
    match (&target.gpu, &machine.gpu) {
        (Some(pattern), Some(gpu))
            if !pattern
                .members
                .iter()
                .all(|member| switched.contains(member.processor.as_str())) =>
        {
            target.text.replacen(&pattern.id.processor, &gpu.processor, 1)
        }
        _ => target.text.clone(),
    }
}
