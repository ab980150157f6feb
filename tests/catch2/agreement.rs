//! Seeded rules on seeded machines. The header, CTest, `list` and `diff` have to give one answer.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;

use super::{suite, tags};
use crate::support::{Project, words};

type Names = BTreeSet<String>;

const CASES: usize = 150;
const TARGETS: &str = "amd nvidia linux windows wsl amd_linux amd_windows amd_wsl nvidia_linux asan \
    gfx90a gfx942 gfx1100 gfx1154 gfx1170 gfx11* gfx9* gfx11-generic gfx11-7-generic sm_86 \
    gfx942:xnack+ gfx942:xnack- gfx90a:sramecc+:xnack- linux_gfx942 windows_gfx11* wsl_gfx1100";
/// Each is set up in full, as far as the targets above can tell.
const GPUS: &str = "gfx90a:sramecc+:xnack- gfx90a:sramecc-:xnack+ gfx942:sramecc+:xnack+ \
    gfx942:sramecc+:xnack- gfx1100 gfx1154 gfx1170 gfx1201 sm_86";

fn draw_fields(random: &mut Rng) -> Vec<String> {
    let mut fields = Vec::new();
    for (field, one_in) in [("disabled", 2), ("unsupported", 5), ("only", 3)] {
        let count = random.usize(1..4);
        let targets = random.choose_multiple(words(TARGETS), count).join("', '");
        fields.push(if random.u8(..one_in) == 0 {
            format!("{field}: ['{targets}'],")
        } else {
            String::new()
        });
    }
    fields.push(if random.u8(..20) == 0 { "tags: disabled,".to_owned() } else { String::new() });
    fields
}

/// The configurations `old` and `configs`, which differ in one field of each case.
fn draw_configurations(random: &mut Rng) -> Project {
    let (mut old, mut new) = (String::new(), String::new());
    for number in 0..CASES {
        let mut fields = draw_fields(random);
        old += &format!("  C{number}: {{{} level: 0}}\n", fields.concat());
        let changed = random.usize(..fields.len());
        fields[changed] = draw_fields(random).swap_remove(changed);
        new += &format!("  C{number}: {{{} level: 0}}\n", fields.concat());
    }
    let project = suite("");
    project.ok("cp -R configs old");
    project.write("old/unit/g.yaml", format!("g:\n{old}"));
    project.write("configs/unit/g.yaml", format!("g:\n{new}"));
    let names: Vec<String> = (0..CASES).map(|number| format!("C{number}")).collect();
    let tests = format!(
        "set(all {})\nforeach(name ${{all}})\nadd_test(${{name}} true)\nendforeach()\n\
         include(skips.cmake)\nrocm_gen_disable_tests(all \"\" \"\")\n",
        names.join(" ")
    );
    project.write("CTestTestfile.cmake", tests);
    project
}

struct Machine {
    platform: &'static str,
    os: &'static str,
    gpu: &'static str,
    has_asan: bool,
}

impl Machine {
    fn draw(random: &mut Rng) -> Self {
        let gpu = random.choice(words(GPUS)).unwrap();
        Self {
            platform: if gpu.starts_with("gfx") { "amd" } else { "nvidia" },
            os: random.choice(["linux", "windows", "wsl"]).unwrap(),
            gpu,
            has_asan: random.bool(),
        }
    }

    fn as_target(&self) -> String {
        let asan = if self.has_asan { "asan" } else { "no_asan" };
        format!("{}_{},{},{asan}", self.platform, self.os, self.gpu)
    }

    fn build(&self, os: &str, architectures: &str) -> String {
        let asan = if self.has_asan { "--asan" } else { "" };
        format!("{} {os} {architectures} --format tagged {asan}", self.platform)
    }

    fn skipped_by_header(&self, project: &Project) -> Names {
        let cases = tags(project, &self.build(self.os, self.gpu));
        let skipped = cases.iter().filter(|case| case.contains("[disabled]"));
        skipped.map(|case| words(case)[0].to_owned()).collect()
    }

    /// The build is for more GPUs than this one, and WSL runs that for Linux.
    fn skipped_by_ctest(&self, project: &Project, configs: &str) -> Names {
        let (os, wsl) =
            if self.os == "wsl" { ("linux", "WSL_DISTRO_NAME=Debian") } else { (self.os, "") };
        let build = self.build(os, "gfx90a,gfx942,gfx11-generic,sm_86");
        let listing = project.ok(&format!(
            "rocm-gen catch2 {configs} {build} cases.hh -q --ctest-skips skips.cmake
             unset WSL_DISTRO_NAME; {wsl} ROCM_GEN_GPU={} ctest -N",
            self.gpu
        ));
        let disabled = listing.lines().filter_map(|line| line.strip_suffix(" (Disabled)"));
        disabled.map(|line| words(line).pop().unwrap().to_owned()).collect()
    }
}

fn names(cases: &Value) -> Names {
    cases.as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_header_ctest_list_and_diff_agree() {
    let mut switches = 0;
    for seed in 0..3 {
        let random = &mut Rng::with_seed(seed);
        let project = draw_configurations(random);
        let ask = |command: &str| -> Value {
            serde_json::from_str(&project.ok(&format!("rocm-gen catch2 {command} --json"))).unwrap()
        };
        let on_all = ask("diff old configs");
        // The classic header ignores this tag, so `diff` reports what else changes behind it.
        let tagged =
            &names(&ask("list old --tag disabled")) | &names(&ask("list configs --tag disabled"));
        for _ in 0..12 {
            let machine = Machine::draw(random);
            let target = machine.as_target();
            let (before, after) = (
                machine.skipped_by_ctest(&project, "old"),
                machine.skipped_by_ctest(&project, "configs"),
            );
            assert_eq!(names(&ask(&format!("list configs --target {target}"))), after, "{target}");
            // A header for the OS `wsl` lacks the skips of Linux.
            let by_header = machine.skipped_by_header(&project);
            assert!(
                by_header == after || (machine.os == "wsl" && by_header.is_subset(&after)),
                "{target}"
            );

            let on_this = ask(&format!("diff old configs --target {target}"));
            let on_its_os = ask(&format!("diff old configs --target {}", machine.os));
            for (kind, expected) in [("stopped", &after - &before), ("started", &before - &after)] {
                assert!(expected.is_subset(&names(&on_this[kind])), "{kind} on {target}");
                assert_eq!(
                    &names(&on_this[kind]) - &tagged,
                    &expected - &tagged,
                    "{kind} on {target}"
                );
                assert!(expected.is_subset(&names(&on_its_os[kind])), "{kind} on {target}");
                assert!(expected.is_subset(&names(&on_all[kind])), "{kind} on {target}");
                switches += expected.len();
            }
        }
    }
    assert!(switches > 500, "only {switches} cases have switched");
}
