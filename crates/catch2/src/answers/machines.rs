//! The cases that one build skips on each machine that it may run on, for CTest to choose from.

use std::collections::{BTreeMap, BTreeSet};

use rocm_gen_parse::TargetId;

use crate::model::gpus::{self, platform_of};
use crate::{Build, Case, Listed, Machine, Suite, Target};

type Names<'s> = BTreeSet<&'s str>;

/// The skips of one build, worked out for every OS and GPU on which it may run.
#[derive(Debug)]
pub struct MachineSkips<'s> {
    /// How the names of the platform's GPUs start.
    pub(crate) gpu_prefix: &'static str,
    /// The processors that the build has code for.
    pub(crate) built: BTreeSet<String>,
    /// The cases that have the tag `disabled` for the whole build.
    pub(crate) tagged: Names<'s>,
    pub(crate) native: SystemSkips<'s>,
    /// Only a build for Linux can run there.
    pub(crate) under_wsl: Option<SystemSkips<'s>>,
}

#[derive(Debug)]
pub(crate) struct SystemSkips<'s> {
    /// Skipped whatever the GPU.
    pub always: Names<'s>,
    /// Skipped too where the GPU is not known: what any GPU of the build skips.
    pub without_gpu: Names<'s>,
    /// Skipped too on a GPU, by its processor, and by its target ID where that makes a difference.
    pub by_gpu: BTreeMap<String, Names<'s>>,
}

impl<'s> MachineSkips<'s> {
    /// Works them out.
    pub fn new(suite: &'s Suite<'_>, build: &Build) -> Self {
        let on = |os: &str| SystemSkips::new(suite, build, os);
        let (native, under_wsl) = match build.os.as_str() {
            "linux" | "wsl" => (on("linux"), Some(on("wsl"))),
            os => (on(os), None),
        };
        let built = if build.has_spirv() {
            native.by_gpu.keys().cloned().collect()
        } else {
            build.gpus(&suite.declared.gpus).into_iter().map(|gpu| gpu.processor).collect()
        };
        let gpu_prefix = if build.platform == "nvidia" { "sm_" } else { "gfx" };
        let machines = build.machines(suite);
        let mut tagged = Names::new();
        for Listed { case, .. } in suite.cases() {
            if !case.skips_in_build(&machines).is_empty() {
                tagged.insert(&case.name);
            }
        }
        Self { gpu_prefix, built, tagged, native, under_wsl }
    }
}

impl<'s> SystemSkips<'s> {
    fn new(suite: &'s Suite<'_>, build: &Build, os: &str) -> Self {
        let known = &suite.declared.gpus;
        let mut build = build.clone();
        build.os = os.to_owned();
        let machine = build.machine_without_gpu(known);
        let (mut by_architecture, mut others) = (Vec::new(), Vec::new());
        for Listed { case, .. } in suite.cases() {
            if case.targets().any(Target::depends_on_gpu) {
                by_architecture.push(case);
            } else {
                others.push(case);
            }
        }

        let built = build.gpus(known);
        let mut processors: BTreeSet<&str> = known.processors().collect();
        processors.extend(built.iter().map(|gpu| gpu.processor.as_str()));
        let mut features_matter = false;
        for pattern in
            by_architecture.iter().flat_map(|case| case.targets()).flat_map(|target| &target.gpu)
        {
            processors.extend(pattern.members.iter().map(|gpu| gpu.processor.as_str()));
            features_matter |= pattern.sets_features();
        }
        let is_nvidias = build.platform == "nvidia";
        processors
            .retain(|name| !name.ends_with('*') && (platform_of(name) == "nvidia") == is_nvidias);

        let skips_on = |gpu: &TargetId| {
            let mut machines = Vec::new();
            for gpu in as_built(gpu, &built) {
                machines.push(Machine { gpu: Some(gpu), ..machine.clone() });
            }
            if machines.is_empty() {
                machines.push(Machine {
                    gpu: Some(gpu.clone()),
                    runs_spirv: build.has_spirv(),
                    ..machine.clone()
                });
            }
            skipped_on_any(&by_architecture, machines)
        };
        let mut by_gpu = BTreeMap::new();
        for processor in processors {
            let plain = TargetId { processor: processor.to_owned(), sramecc: None, xnack: None };
            let names = skips_on(&plain);
            for gpu in if features_matter { gpus::with_each_setting(&plain) } else { Vec::new() } {
                let with_features = skips_on(&gpu);
                if with_features != names {
                    by_gpu.insert(gpu.to_string(), with_features);
                }
            }
            by_gpu.insert(plain.processor, names);
        }
        Self {
            without_gpu: skipped_on_any(&by_architecture, build.machines(suite)),
            always: skipped_on_any(&others, vec![machine]),
            by_gpu,
        }
    }
}

/// `gpu` with the features of each of the build's target IDs that it may run.
fn as_built(gpu: &TargetId, built: &[TargetId]) -> Vec<TargetId> {
    let agree = |own: Option<bool>, of_code: Option<bool>| {
        own.is_none() || of_code.is_none() || own == of_code
    };
    let mut ids = Vec::new();
    for code in built {
        if code.processor == gpu.processor
            && agree(gpu.sramecc, code.sramecc)
            && agree(gpu.xnack, code.xnack)
        {
            ids.push(TargetId {
                processor: gpu.processor.clone(),
                sramecc: gpu.sramecc.or(code.sramecc),
                xnack: gpu.xnack.or(code.xnack),
            });
        }
    }
    ids
}

fn skipped_on_any<'s>(cases: &[&'s Case<'s>], machines: Vec<Machine>) -> Names<'s> {
    let mut names = Names::new();
    for mut machine in machines {
        machine.takes_linux_skips = machine.os == "wsl";
        for case in cases {
            if !case.skips(&machine).is_empty() {
                names.insert(&case.name);
            }
        }
    }
    names
}
