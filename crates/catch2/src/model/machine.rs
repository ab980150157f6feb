//! The one answer to whether a case runs on a machine. Every command and every output rests on it.

use std::collections::BTreeSet;

use rocm_gen_parse::TargetId;

use crate::{Case, Rule, RuleKind, Target};

/// All that decides which cases run: a machine with one GPU, and the build that it runs.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub(crate) platform: String,
    pub(crate) os: String,
    /// Under WSL, what is disabled on Linux is disabled too. Only a header for the OS `wsl` differs.
    pub(crate) takes_linux_skips: bool,
    /// `None` if it is not known.
    pub(crate) gpu: Option<TargetId>,
    /// Whether the GPU's code comes from SPIR-V.
    pub(crate) runs_spirv: bool,
    pub(crate) has_asan: bool,
    /// The words of the build's ARCH that name no architecture.
    pub(crate) other_names: Vec<String>,
    pub(crate) missing_features: BTreeSet<String>,
}

/// A reason why a case does not run.
#[derive(Clone, Copy, Debug)]
pub enum Skip<'c> {
    /// A `disabled` or an `unsupported` names the machine.
    Named {
        /// That field.
        rule: &'c Rule<'c>,
        /// The target that matches.
        target: &'c Target,
    },
    /// The case has this `only`, and no `only` names the machine.
    NotAllowed(&'c Rule<'c>),
    /// The machine lacks this feature.
    Lacks(&'c str),
    /// The case has the tag `disabled` among its own.
    Tagged,
}

impl Machine {
    /// Whether `text` is one of its names, or two of them joined by `_`.
    pub(crate) fn is_called(&self, text: &str) -> bool {
        let is_name = |word: &str| {
            word == self.platform
                || word == self.os
                || self.other_names.iter().any(|name| name == word)
        };
        is_name(text)
            || text
                .match_indices('_')
                .any(|(at, _)| is_name(&text[..at]) && is_name(&text[at + 1..]))
    }
}

impl<'c> Skip<'c> {
    /// The field that it comes from, if that has targets.
    pub fn rule(self) -> Option<&'c Rule<'c>> {
        match self {
            Self::Named { rule, .. } | Self::NotAllowed(rule) => Some(rule),
            Self::Lacks(_) | Self::Tagged => None,
        }
    }

    pub(crate) fn is_from_only(&self) -> bool {
        matches!(self, Self::NotAllowed(_))
    }
}

impl Case<'_> {
    /// Every reason why the case does not run on `machine`. With none, it runs.
    pub fn skips(&self, machine: &Machine) -> Vec<Skip<'_>> {
        let mut skips = Vec::new();
        if self.is_tagged_disabled() {
            skips.push(Skip::Tagged);
        }
        let mut only = Vec::new();
        let mut is_allowed = false;
        for rule in &self.rules {
            if rule.kind == RuleKind::Only {
                is_allowed |=
                    rule.targets.iter().any(|target| target.matches(machine, &machine.os));
                only.push(Skip::NotAllowed(rule));
                continue;
            }
            for target in &rule.targets {
                if target.matches(machine, &machine.os)
                    || (machine.takes_linux_skips && target.matches(machine, "linux"))
                {
                    skips.push(Skip::Named { rule, target });
                }
            }
        }
        if !is_allowed {
            skips.append(&mut only);
        }
        for feature in &self.requires {
            if machine.missing_features.contains(&*feature.text) {
                skips.push(Skip::Lacks(feature));
            }
        }
        skips
    }

    /// The one answer of a build for several GPUs, which are its `machines`.
    ///
    /// A skip on any of them counts. But an `only` that names one of them lets the case run.
    pub fn skips_in_build(&self, machines: &[Machine]) -> Vec<Skip<'_>> {
        let mut all = Vec::new();
        let mut is_allowed = false;
        for machine in machines {
            let mut skips = self.skips(machine);
            is_allowed |= !skips.iter().any(Skip::is_from_only);
            all.append(&mut skips);
        }
        if is_allowed {
            all.retain(|skip| !skip.is_from_only());
        }
        all
    }

    pub(crate) fn is_tagged_disabled(&self) -> bool {
        self.tags.iter().any(|tag| tag.eq_ignore_ascii_case("disabled"))
    }
}
