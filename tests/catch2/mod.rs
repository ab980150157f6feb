//! `rocm-gen catch2`.

mod agreement;
mod cases;
mod check;
mod ctest;
mod installed;
mod mistakes;
mod parameters;
mod program;
mod searching;

use crate::support::Project;

const DEFINITIONS: &str = "---
definitions:
  level_0: &level_0
    level: 0
  level_2: &level_2
    level: 2
  usual: &usual
    level: [0, 1, 2]
  slow: &slow
    <<: *level_2
    tags: [slow]
features:
  p2p: Two devices
  images: Textures
";

const CATEGORIES: &str = "test_categories:
  quick: {test_levels: [0]}
  standard: {test_levels: [1, 0], description: unused}
  all-levels: {test_levels: [0, 1, 2, 3]}
  empty: {test_levels: []}
";

const GENERATE: &str = "rocm-gen catch2 configs amd linux gfx942 cases.hh";

/// A configuration whose group `g` has `cases`, from line 3.
fn suite(cases: &str) -> Project {
    let indented: String = cases.lines().map(|line| format!("  {line}\n")).collect();
    let group = format!("---\ng:\n{indented}");
    Project::with(&[
        ("configs/definitions.yaml", DEFINITIONS),
        ("configs/test_categories.yaml", CATEGORIES),
        ("configs/unit/g.yaml", &group),
    ])
}

/// Each case as `NAME TAGS`, for the build `PLATFORM OS ARCH [OPTIONS]`.
fn tags(project: &Project, build: &str) -> Vec<String> {
    let build: Vec<_> = build.splitn(4, ' ').collect();
    let header = project.ok(&format!(
        "rocm-gen catch2 configs {} {} '{}' - {}",
        build[0],
        build[1],
        build[2],
        build.get(3).unwrap_or(&"")
    ));
    let case = |line: &str| {
        let (name, values) = line.strip_prefix("#define ")?.split_once(' ')?;
        Some(format!(
            "{name} {}",
            values.strip_prefix(&format!("\"{name}\", \"")).unwrap().strip_suffix('"').unwrap()
        ))
    };
    header.lines().filter_map(case).collect()
}
