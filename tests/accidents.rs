//! Kills a command, or makes one of its system calls fail, at a chosen step.

use crate::support::{Outcome, Project};

/// Builds the library that the other functions preload.
pub fn prepare(project: &Project) {
    project.write("accidents.c", include_str!("accidents.c"));
    project.ok("cc -shared -fPIC accidents.c -o accidents.so -ldl");
}

fn run(project: &Project, settings: &str, command: &str) -> Outcome {
    project.run(&format!("{settings} LD_PRELOAD=$PWD/accidents.so {command} || exit $?"))
}

/// Runs `command` until its `step`th change to a file. False if it ends before that.
#[track_caller]
pub fn is_killed_at(project: &Project, step: usize, command: &str) -> bool {
    let outcome = run(project, &format!("SIGNAL=9 SIGNAL_AT={step}"), command);
    assert!(matches!(outcome.code, Some(0 | 1 | 137)), "{outcome:?}");
    outcome.code == Some(137)
}

/// Sends SIGTERM at the `step`th change to a file. False if the command ends before that.
pub fn is_terminated_at(project: &Project, step: usize, command: &str) -> bool {
    run(project, &format!("SIGNAL=15 SIGNAL_AT={step}"), command).stderr.contains("accident")
}

/// The `step`th of the system calls in `calls` fails. `None` if the command makes fewer.
#[track_caller]
pub fn fail_at(project: &Project, calls: &str, step: usize, command: &str) -> Option<Outcome> {
    let outcome = run(project, &format!("FAIL='{calls}' FAIL_AT={step}"), command);
    assert!(matches!(outcome.code, Some(0 | 1)), "{outcome:?}");
    if outcome.stderr.contains("accident") { Some(outcome) } else { None }
}
