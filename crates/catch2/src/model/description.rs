//! A build that is described in part, which stands for all the machines that it allows.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rocm_gen_parse::{Diagnostic, TargetId};

use super::gpus::{self, platform_of};
use super::target::{Doubt, GpuPattern, PLATFORMS};
use crate::{Case, Machine, Skip, Suite, Target};

/// The one word that a description may have and a rule may not.
const NO_ASAN: &str = "no_asan";

/// What is known of a build. The default knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub(crate) text: String,
    platform: Option<&'static str>,
    os: Option<&'static str>,
    /// The GPUs of each build. With none, the GPU may be any.
    gpu_lists: Vec<Vec<TargetId>>,
    runs_spirv: bool,
    has_asan: Option<bool>,
    other_names: Vec<String>,
    /// The declared features that its machines lack.
    pub missing_features: BTreeSet<String>,
}

/// Whether a case runs in the builds that a description allows.
#[derive(Debug)]
pub enum Verdict<'c> {
    /// It runs in all of them.
    Runs,
    /// It is skipped in some of them, for these reasons.
    Depends(Vec<Skip<'c>>),
    /// It is skipped in all of them.
    Skipped(Vec<Skip<'c>>),
}

impl Description {
    /// The builds that match all the targets in the list `text`.
    pub fn parse(text: &str, suite: &Suite<'_>) -> Result<Self, Diagnostic> {
        let gpus = &suite.declared.gpus;
        let mut description = Self { text: text.to_owned(), ..Self::default() };
        let mut is_possible = true;
        for word in text.split([',', ';']).map(str::trim) {
            if word.eq_ignore_ascii_case(NO_ASAN) {
                is_possible &= settle(&mut description.has_asan, Some(false));
                continue;
            }
            let target = Target::parse(word, gpus)?;
            if let Some(Doubt::Slip(warning)) = target.doubt(gpus) {
                return Err(warning.into_error());
            }
            is_possible &= settle(&mut description.platform, target.platform);
            is_possible &= settle(&mut description.os, target.os);
            description.runs_spirv |= target.needs_spirv;
            if target.needs_asan {
                is_possible &= settle(&mut description.has_asan, Some(true));
            } else if let Some(pattern) = target.gpu {
                is_possible &=
                    settle(&mut description.platform, Some(platform_of(&pattern.id.processor)));
                description.add_gpu(&pattern);
            } else if target.is_unknown {
                description.other_names.push(target.text);
            }
        }
        if !is_possible {
            let error = Diagnostic::error(format!("no build is all of `{text}`"));
            return Err(error.help("give --target once for each build"));
        }
        Ok(description)
    }

    /// A generic architecture is one build for all its members. A family is a build for any one.
    fn add_gpu(&mut self, pattern: &GpuPattern) {
        let size = if pattern.id.processor.ends_with('*') { 1 } else { pattern.members.len() };
        let mut earlier = std::mem::take(&mut self.gpu_lists);
        if earlier.is_empty() {
            earlier.push(Vec::new());
        }
        for list in earlier {
            for added in pattern.members.chunks(size) {
                self.gpu_lists.push([&list, added].concat());
            }
        }
    }

    /// Whether nothing is described.
    pub(crate) fn allows_all(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether a build may have code for several GPUs.
    pub(crate) fn allows_several_gpus(&self) -> bool {
        self.gpu_lists.is_empty() || self.gpu_lists.iter().any(|list| list.len() > 1)
    }

    /// Each machine that it allows. Here a GPU that is named may also run SPIR-V.
    pub(crate) fn machines(&self, cases: &[&Case<'_>]) -> Vec<Machine> {
        let mut machines = self.builds(cases).concat();
        if !self.gpu_lists.is_empty()
            && cases.iter().flat_map(|case| case.targets()).any(|target| target.needs_spirv)
        {
            vary(&mut machines, &[true], |machine, &runs_spirv| machine.runs_spirv = runs_spirv);
        }
        machines
    }

    /// Whether `case` runs there.
    pub fn verdict<'c>(&self, case: &'c Case<'c>) -> Verdict<'c> {
        let mut all = Vec::new();
        let mut runs_somewhere = false;
        for machines in self.builds(&[case]) {
            let mut skips = case.skips_in_build(&machines);
            runs_somewhere |= skips.is_empty();
            all.append(&mut skips);
        }
        if all.is_empty() {
            Verdict::Runs
        } else if runs_somewhere {
            Verdict::Depends(all)
        } else {
            Verdict::Skipped(all)
        }
    }

    /// The machines of each build that it allows. Builds that `cases` cannot tell apart count as one.
    fn builds(&self, cases: &[&Case<'_>]) -> Vec<Vec<Machine>> {
        let targets: Vec<&Target> = cases.iter().flat_map(|case| case.targets()).collect();
        let gpu_lists = self.gpu_lists_for(&targets);
        let mut builds = Vec::new();
        for machine in self.machines_without_gpu(&targets) {
            if self.gpu_lists.is_empty() {
                builds.push(vec![machine.clone()]);
            }
            for list in &gpu_lists {
                if list.iter().all(|gpu| platform_of(&gpu.processor) == machine.platform) {
                    let with_gpu =
                        |gpu: &TargetId| Machine { gpu: Some(gpu.clone()), ..machine.clone() };
                    builds.push(list.iter().map(with_gpu).collect());
                }
            }
        }
        builds
    }

    fn machines_without_gpu(&self, targets: &[&Target]) -> Vec<Machine> {
        let os = self.os.unwrap_or("linux");
        let mut machines = vec![Machine {
            platform: self.platform.unwrap_or(PLATFORMS[0]).to_owned(),
            os: os.to_owned(),
            takes_linux_skips: os == "wsl",
            gpu: None,
            runs_spirv: self.runs_spirv,
            has_asan: self.has_asan == Some(true),
            other_names: self.other_names.clone(),
            missing_features: self.missing_features.clone(),
        }];
        if targets.is_empty() {
            return machines;
        }
        if self.platform.is_none() {
            vary(&mut machines, &PLATFORMS[1..], |machine, name| {
                machine.platform = (*name).to_owned()
            });
        }
        if self.os.is_none() {
            let systems = [("windows", false), ("wsl", true), ("wsl", false)];
            vary(&mut machines, &systems, |machine, &(os, takes_linux_skips)| {
                machine.os = os.to_owned();
                machine.takes_linux_skips = takes_linux_skips;
            });
        }
        if self.has_asan.is_none() && targets.iter().any(|target| target.needs_asan) {
            vary(&mut machines, &[true], |machine, &has_asan| machine.has_asan = has_asan);
        }
        if self.gpu_lists.is_empty() && targets.iter().any(|target| target.needs_spirv) {
            vary(&mut machines, &[true], |machine, &runs_spirv| machine.runs_spirv = runs_spirv);
        }
        if self.allows_all() {
            let unknown: Vec<&&Target> =
                targets.iter().filter(|target| target.is_unknown).collect();
            vary(&mut machines, &unknown, |machine, target| {
                machine.other_names.push(target.text.clone())
            });
        }
        machines
    }

    /// The GPUs of each build. A GPU that no target names is like one that is not known.
    fn gpu_lists_for(&self, targets: &[&Target]) -> IndexSet<Vec<TargetId>> {
        let patterns = || targets.iter().filter_map(|target| target.gpu.as_ref());
        let mut lists = IndexSet::new();
        if self.gpu_lists.is_empty() {
            for member in patterns().flat_map(|pattern| &pattern.members) {
                lists.insert(vec![TargetId { sramecc: None, xnack: None, ..member.clone() }]);
            }
        } else {
            lists.extend(self.gpu_lists.clone());
        }
        let with_features: BTreeSet<&str> = patterns()
            .filter(|pattern| pattern.sets_features())
            .flat_map(|pattern| &pattern.members)
            .map(|member| member.processor.as_str())
            .collect();
        for list in lists.clone() {
            if list.iter().any(|gpu| with_features.contains(gpu.processor.as_str())) {
                let settings: Vec<Vec<TargetId>> =
                    list.iter().map(gpus::with_each_setting).collect();
                for index in 0..settings[0].len() {
                    lists.insert(settings.iter().map(|of_gpu| of_gpu[index].clone()).collect());
                }
            }
        }
        lists
    }
}

/// Fills in a part, and says whether that agrees with what was known of it.
fn settle<T: Copy + PartialEq>(known: &mut Option<T>, given: Option<T>) -> bool {
    given.is_none_or(|given| *known.get_or_insert(given) == given)
}

/// Adds a copy of each machine for each of `values`.
fn vary<T>(machines: &mut Vec<Machine>, values: &[T], set: impl Fn(&mut Machine, &T)) {
    let originals = machines.clone();
    for value in values {
        for mut machine in originals.clone() {
            set(&mut machine, value);
            machines.push(machine);
        }
    }
}
