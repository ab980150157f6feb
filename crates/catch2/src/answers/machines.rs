//! The cases that one build skips on each machine that it may run on.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::gpus::{self, Gpus, SPIRV, has_shape_of_architecture};
use crate::{Build, Case, Listed, Suite};

/// The ways in which a GPU may be set up, as a sorted target ID spells them.
const FEATURE_SETS: [&str; 8] = [
    ":sramecc+",
    ":sramecc-",
    ":xnack+",
    ":xnack-",
    ":sramecc+:xnack+",
    ":sramecc+:xnack-",
    ":sramecc-:xnack+",
    ":sramecc-:xnack-",
];

type Names<'s> = BTreeSet<&'s str>;

/// The skips of one build, worked out for every OS and GPU on which it may run.
#[derive(Debug)]
pub struct MachineSkips<'s> {
    /// How the names of the platform's GPUs start.
    pub(crate) gpu_prefix: &'static str,
    /// The build's own OS first.
    pub(crate) systems: Vec<SystemSkips<'s>>,
}

#[derive(Debug)]
pub(crate) struct SystemSkips<'s> {
    pub os: String,
    /// Skipped whatever the GPU.
    pub always: Names<'s>,
    /// Skipped too where the GPU is not known: what any architecture of the build skips.
    pub without_gpu: Names<'s>,
    /// Skipped too on a GPU, by its processor, and by its target ID where that makes a difference.
    pub by_gpu: BTreeMap<String, Names<'s>>,
}

impl<'s> MachineSkips<'s> {
    /// `missing_features` are absent on every machine.
    pub fn new(suite: &'s Suite<'_>, build: &Build, missing_features: &BTreeSet<String>) -> Self {
        let own_os = build.os.clone().unwrap_or_default();
        let mut names = vec![own_os.clone()];
        // The same programs run on both.
        match own_os.as_str() {
            "linux" => names.push("wsl".to_owned()),
            "wsl" => names.push("linux".to_owned()),
            _ => {}
        }
        let gpu_prefix = if build.platform.as_deref() == Some("nvidia") { "sm_" } else { "gfx" };
        let mut systems = Vec::new();
        for os in names {
            let mut build = build.clone();
            build.os = Some(os.clone());
            let mut machine =
                Machine { build, gpus: &suite.declared.gpus, by_architecture: Vec::new() };
            let always = machine.sort_cases(suite, missing_features);
            let (without_gpu, by_gpu) =
                (machine.skips_without_gpu(), machine.skips_by_gpu(gpu_prefix));
            systems.push(SystemSkips { os, always, without_gpu, by_gpu });
        }
        Self { gpu_prefix, systems }
    }
}

/// A build on one OS.
struct Machine<'s> {
    build: Build,
    gpus: &'s Gpus,
    /// The cases that the GPU decides.
    by_architecture: Vec<&'s Case<'s>>,
}

impl<'s> Machine<'s> {
    /// Notes the cases that the GPU decides, and returns those that are skipped on any.
    fn sort_cases(
        &mut self,
        suite: &'s Suite<'_>,
        missing_features: &BTreeSet<String>,
    ) -> Names<'s> {
        let mut always = Names::new();
        for Listed { case, .. } in suite.cases() {
            let mut targets = case.rules.iter().flat_map(|rule| &rule.targets);
            let is_unfit =
                case.requires.iter().any(|feature| missing_features.contains(&*feature.text));
            if is_unfit || case.tags.iter().any(|tag| tag.eq_ignore_ascii_case("disabled")) {
                always.insert(&case.name);
            } else if targets.any(|target| target.architecture().is_some()) {
                self.by_architecture.push(case);
            } else if case.is_skipped(&self.build) {
                always.insert(&case.name);
            }
        }
        always
    }

    fn is_gpu(&self, id: &str) -> bool {
        has_shape_of_architecture(id) || self.gpus.is_declared(gpus::processor(id))
    }

    /// The skips where the code that runs is that of the architectures `running`.
    fn skips(&self, running: &[&str]) -> Names<'s> {
        // Other words in the list describe the build, and hold on every machine.
        let mut ids = self.build.architecture_ids();
        ids.retain(|id| !self.is_gpu(id));
        ids.extend(running);
        let build = self.build.with_architectures(&ids, self.gpus);
        let skipped = self.by_architecture.iter().filter(|case| case.is_skipped(&build));
        skipped.map(|case| &*case.name.text).collect()
    }

    fn skips_without_gpu(&self) -> Names<'s> {
        let mut ids = self.build.architecture_ids();
        ids.retain(|id| self.is_gpu(id));
        if ids.is_empty() {
            return self.skips(&[]);
        }
        let mut names = Names::new();
        for id in ids {
            names.extend(self.skips(&[id]));
            let generic = gpus::processor(id);
            for member in self.gpus.members(generic) {
                names.extend(self.skips(&[&id.replacen(generic, member, 1)]));
            }
        }
        names
    }

    fn skips_by_gpu(&self, prefix: &str) -> BTreeMap<String, Names<'s>> {
        let mut processors: BTreeSet<&str> = self.gpus.processors().collect();
        processors.extend(self.build.architecture_ids().into_iter().map(gpus::processor));
        let mut names_features = false;
        for rule in self.by_architecture.iter().flat_map(|case| &case.rules) {
            for id in rule.targets.iter().filter_map(|target| target.architecture()) {
                processors.insert(gpus::processor(id));
                names_features |= id.contains(':');
            }
        }
        processors.retain(|name| {
            name.starts_with(prefix) && !name.ends_with('*') && !name.ends_with("-generic")
        });

        let mut by_gpu = BTreeMap::new();
        for processor in processors {
            let plain = self.skips_on(processor);
            let feature_sets: &[&str] = if names_features { &FEATURE_SETS } else { &[] };
            for features in feature_sets {
                let id = format!("{processor}{features}");
                let names = self.skips_on(&id);
                if names != plain {
                    by_gpu.insert(id, names);
                }
            }
            by_gpu.insert(processor.to_owned(), plain);
        }
        by_gpu
    }

    /// A machine seldom tells its GPU's features, so those of each code object that fits it count.
    fn skips_on(&self, gpu: &str) -> Names<'s> {
        let processor = gpus::processor(gpu);
        let built = self.build.architecture_ids();
        let contradicts = |feature: &str| {
            let bare = feature.trim_end_matches(['+', '-']);
            gpus::features(gpu).any(|own| own.starts_with(bare) && own != feature)
        };
        let mut names = Names::new();
        let mut has_own_code = false;
        for id in &built {
            let name = gpus::processor(id);
            let is_for_gpu = name == processor || self.gpus.generic_of(processor) == Some(name);
            if is_for_gpu && !gpus::features(id).any(contradicts) {
                has_own_code = true;
                names.extend(self.skips(&[&id.replacen(name, gpu, 1)]));
            }
        }
        if has_own_code {
            names
        } else if built.contains(&SPIRV) {
            self.skips(&[gpu, SPIRV])
        } else {
            self.skips(&[gpu])
        }
    }
}
