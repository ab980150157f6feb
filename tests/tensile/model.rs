//! Random sequences of merges, appends, edits and accidents, against a model of what must be there.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{kernels_in_file, project, records};
use crate::accidents::{self, fail_at, is_killed_at};
use crate::support::{Project, words};

type Names = BTreeSet<String>;

/// The kernels that must be in the folder once. Those of a killed call may be there too.
#[derive(Clone, Default)]
struct Model {
    merged: Names,
    appended: Names,
    /// Words that another program has written into the folder.
    foreign: Names,
}

struct Run {
    project: Project,
    random: Rng,
    model: Model,
    /// The model at the time that the pairs were copied to `cache`.
    cached: Option<Model>,
    /// 0 stands for `--no-merge-files`.
    shards: usize,
    successes: usize,
}

fn layout_options(shards: usize) -> String {
    match shards {
        0 => "--no-merge-files".to_owned(),
        _ => format!("--num-merged-files {shards}"),
    }
}

fn append_command(shards: usize) -> String {
    let options = layout_options(shards);
    format!(
        "rocm-gen tensile append in.jsonl --output out {options} --kernel-file out/Kernels0.cpp"
    )
}

fn merge_command(shards: usize) -> String {
    format!("rocm-gen tensile merge in.jsonl --output out {}", layout_options(shards))
}

impl Run {
    fn write_some_kernels(&mut self) -> Names {
        let names: Names =
            (0..self.random.usize(1..5)).map(|_| format!("k{}", self.random.u8(..9))).collect();
        self.project.write("in.jsonl", records(&Vec::from_iter(names.clone()).join(" ")));
        names
    }

    /// Whether the command succeeded. If not, it must have said why.
    fn succeeds(&mut self, command: &str) -> bool {
        let outcome = self.project.run(command);
        if outcome.code == Some(0) {
            self.successes += 1;
            return true;
        }
        let message = outcome.exits(1, &["error", "help"]).stderr;
        self.check_foreign_text();
        if self.random.bool() {
            self.remove_named_pair(&message);
        }
        false
    }

    /// As a user would, who has saved what is of value in it.
    fn remove_named_pair(&mut self, message: &str) {
        let Some((stem, _)) = message.strip_prefix("out/").and_then(|rest| rest.split_once('.'))
        else {
            return;
        };
        let text = self.project.ok(&format!("cat out/{stem}.* || true; rm -f out/{stem}.*"));
        for names in [&mut self.model.merged, &mut self.model.appended, &mut self.model.foreign] {
            names.retain(|name| !text.contains(name.as_str()));
        }
    }

    fn append(&mut self) {
        let names = self.write_some_kernels();
        let shards = if self.random.u8(..5) == 0 { self.random.usize(..4) } else { self.shards };
        if self.succeeds(&append_command(shards)) {
            let sources = self.project.ok("cat out/*.cpp");
            for name in names {
                // A repeat stays what it was, and a killed call may have written it either way.
                if sources.contains(&format!("merged \"{name}\"")) {
                    self.model.merged.insert(name);
                } else {
                    self.model.appended.insert(name);
                }
            }
            self.check();
        }
    }

    fn merge(&mut self) {
        let names = self.write_some_kernels();
        let shards = self.random.usize(..4);
        let discards = self.random.u8(..3) == 0;
        let option = if discards { "--discard-appended" } else { "" };
        if self.succeeds(&format!("{} {option}", merge_command(shards))) {
            self.shards = shards;
            if discards {
                self.model.appended.clear();
            }
            self.model.appended.retain(|name| !names.contains(name));
            self.model.merged = names;
            self.check();
        }
    }

    fn have_accident(&mut self) {
        let names = self.write_some_kernels();
        let step = self.random.usize(1..14);
        let kind = self.random.u8(..3);
        if kind == 0 {
            is_killed_at(&self.project, step, &append_command(self.shards));
            return;
        } else if kind == 1 {
            is_killed_at(&self.project, step, &merge_command(self.shards));
        } else {
            fail_at(&self.project, "rename unlink", step, &merge_command(self.random.usize(..4)));
        }
        // If a merge takes effect, it removes the merged kernels that its input lacks, as asked.
        self.model.merged.retain(|name| names.contains(name));
        let taken_over: Names = self.model.appended.intersection(&names).cloned().collect();
        self.model.appended.retain(|name| !names.contains(name));
        self.model.merged.extend(taken_over);
    }

    fn edit_a_file(&mut self) {
        let listing = self.project.ok("ls out/*.cpp out/*.h || true");
        let Some(path) = self.random.choice(words(&listing)) else { return };
        if self.random.u8(..4) == 0 {
            // A formatter wraps long comments.
            self.project.ok(&format!(r"sed -i -E 's|^(// rocm-gen: .*) (\w+)|\1\n// \2|' {path}"));
            return;
        }
        let word = format!("theirs_{}", self.random.u32(..));
        let text = self.project.read(path);
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let line = format!("int {word};\n");
        lines.insert(self.random.usize(..=lines.len()), &line);
        self.project.write(path, lines.concat());
        self.model.foreign.insert(word);
    }

    fn step(&mut self) {
        let is_half_merged = self.project.has("out/.rocm-gen/renames");
        match self.random.u8(..14) {
            0..=3 => self.append(),
            4..=7 => self.merge(),
            8 | 9 => self.have_accident(),
            10 => self.edit_a_file(),
            11 => drop(self.project.ok("sed -i 's/\\r*$/\\r/' out/* || true")),
            _ if is_half_merged => {}
            12 => drop(self.project.ok("rm -rf out/.rocm-gen")),
            _ => self.use_cache(),
        }
        self.check_foreign_text();
    }

    fn use_cache(&mut self) {
        if let Some(model) = self.cached.take() {
            self.project.ok("rm -f out/*.*; mkdir -p out; cp -R cache/. out; rm -r cache");
            self.model = model;
        } else {
            self.project.ok("mkdir cache; cp out/*.* cache || true");
            self.cached = Some(self.model.clone());
        }
    }

    fn check_foreign_text(&self) {
        if !self.model.foreign.is_empty() {
            let text = self.project.ok("cat out/*.*");
            for word in &self.model.foreign {
                assert!(text.contains(word), "{word} is lost");
            }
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
fn every_acknowledged_kernel_is_there_once_and_no_foreign_text_is_lost() {
    let mut successes = 0;
    for seed in 0..12 {
        let project = project("");
        accidents::prepare(&project);
        let random = Rng::with_seed(seed);
        let mut run =
            Run { project, random, model: Model::default(), cached: None, shards: 1, successes: 0 };
        for _ in 0..80 {
            run.step();
        }
        successes += run.successes;
    }
    assert!(successes > 150, "only {successes} commands succeeded");
}
