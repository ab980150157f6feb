//! Random sequences of merges, appends and accidents, against a model of what the folder must hold.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{build_killer, is_killed_at, kernels_in_file, project, records};
use crate::support::{Project, words};

type Names = BTreeSet<String>;

/// The kernels that must be in the folder once. Those of a killed call may be there too.
#[derive(Clone, Default)]
struct Model {
    merged: Names,
    appended: Names,
}

struct Run {
    project: Project,
    random: Rng,
    model: Model,
    /// The model at the time that the pairs were copied to `cache`.
    cached: Option<Model>,
    shards: usize,
    successes: usize,
}

impl Run {
    fn write_some_kernels(&mut self) -> Names {
        let names: Names =
            (0..self.random.usize(1..5)).map(|_| format!("k{}", self.random.u8(..9))).collect();
        self.project.write("in.jsonl", records(&Vec::from_iter(names.clone()).join(" ")));
        names
    }

    fn append_command(&self) -> String {
        let options = format!("--num-merged-files {} --kernel-file out/Kernels0.cpp", self.shards);
        format!("rocm-gen tensile append in.jsonl --output out {options}")
    }

    fn merge_command(shards: usize) -> String {
        format!("rocm-gen tensile merge in.jsonl --output out --num-merged-files {shards}")
    }

    /// Whether the command succeeded. If not, it must have said why.
    fn succeeds(&mut self, command: &str) -> bool {
        let outcome = self.project.run(command);
        if outcome.code != Some(0) {
            outcome.exits(1, &["error", "help"]);
            return false;
        }
        self.successes += 1;
        true
    }

    fn append(&mut self) {
        let names = self.write_some_kernels();
        if self.succeeds(&self.append_command()) {
            for name in names {
                // A repeat stays what it was, and a killed call may have written it either way.
                let is_merged =
                    self.project.ok("cat out/*.cpp").contains(&format!("merged \"{name}\""));
                if is_merged {
                    self.model.merged.insert(name)
                } else {
                    self.model.appended.insert(name)
                };
            }
            self.check();
        }
    }

    fn merge(&mut self) {
        let names = self.write_some_kernels();
        let shards = self.random.usize(1..4);
        let discards = self.random.u8(..3) == 0;
        let option = if discards { "--discard-appended" } else { "" };
        if self.succeeds(&format!("{} {option}", Self::merge_command(shards))) {
            self.shards = shards;
            if discards {
                self.model.appended.clear();
            }
            self.model.appended.retain(|name| !names.contains(name));
            self.model.merged = names;
            self.check();
        }
    }

    fn kill(&mut self) {
        let names = self.write_some_kernels();
        let step = self.random.usize(1..14);
        if self.random.bool() {
            is_killed_at(&self.project, step, &self.append_command());
            return;
        }
        is_killed_at(&self.project, step, &Self::merge_command(self.shards));
        // If it takes effect, it removes the merged kernels that its input lacks, as asked.
        self.model.merged.retain(|name| names.contains(name));
        let taken_over: Names = self.model.appended.intersection(&names).cloned().collect();
        self.model.appended.retain(|name| !names.contains(name));
        self.model.merged.extend(taken_over);
    }

    fn step(&mut self) {
        match self.random.u8(..12) {
            0..=3 => self.append(),
            4..=6 => self.merge(),
            7 | 8 => self.kill(),
            9 if !self.project.has("out/.rocm-gen/renames") => {
                drop(self.project.ok("rm -rf out/.rocm-gen"))
            }
            10 => drop(self.project.ok("sed -i 's/\\r*$/\\r/' out/Kernels* || true")),
            _ => self.use_cache(),
        }
    }

    fn use_cache(&mut self) {
        if self.project.has("out/.rocm-gen/renames") {
            return;
        }
        if let Some(model) = self.cached.take() {
            self.project.ok("rm -f out/Kernels*; mkdir -p out; cp -R cache/. out; rm -r cache");
            self.model = model;
        } else {
            self.project.ok("mkdir cache; cp out/Kernels* cache || true");
            self.cached = Some(self.model.clone());
        }
    }

    fn check(&self) {
        for extension in ["cpp", "h"] {
            let mut found = Names::new();
            for path in words(&self.project.ok(&format!("ls out/*.{extension}"))) {
                for name in kernels_in_file(&self.project, path) {
                    assert!(found.insert(name.clone()), "{name} is there twice");
                }
            }
            for name in self.model.merged.iter().chain(&self.model.appended) {
                assert!(found.contains(name), "{name} is lost");
            }
        }
    }
}

#[test]
fn every_acknowledged_kernel_is_there_once_or_the_command_has_refused() {
    for seed in 0..8 {
        let project = project("");
        build_killer(&project);
        let random = Rng::with_seed(seed);
        let mut run =
            Run { project, random, model: Model::default(), cached: None, shards: 1, successes: 0 };
        for _ in 0..80 {
            run.step();
        }
        assert!(run.successes > 10, "only {} commands succeeded", run.successes);
    }
}
