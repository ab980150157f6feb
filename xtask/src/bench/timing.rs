//! Runs a job and its baseline in turn, and takes medians.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::ensure;
use xshell::{Shell, cmd};

use super::jobs::{Job, Places};

/// A slow job stops after this long, once it has had the fewest rounds.
const PATIENCE: Duration = Duration::from_secs(6);
const FEWEST_ROUNDS: usize = 5;

/// One row of the table.
pub fn measure(shell: &Shell, job: &Job, places: &Places, rounds: usize) -> anyhow::Result<String> {
    script(shell, &job.setup)?;
    let ours = words(shell, &job.command)?;
    let baseline = job.baseline.as_ref().map(|(_, command)| words(shell, command)).transpose()?;

    // The run that measures memory also warms the caches.
    script(shell, job.before_each)?;
    let time = [
        places.time.display().to_string(),
        "--quiet".into(),
        "--format=%M".into(),
        "--output=memory".into(),
    ];
    run(shell, &[&time[..], &ours].concat(), !job.may_fail)?;
    let kilobytes: f64 = shell.read_file("memory")?.trim().parse()?;

    let (mut times, mut baseline_times) = (Vec::new(), Vec::new());
    let start = Instant::now();
    while times.len() < rounds && (times.len() < FEWEST_ROUNDS || start.elapsed() < PATIENCE) {
        script(shell, job.before_each)?;
        times.push(run(shell, &ours, !job.may_fail)?);
        // clext.py fails on current headers, after it has done its work.
        baseline_times.extend(
            baseline.as_ref().map(|words| run(shell, words, job.name != "opencl")).transpose()?,
        );
    }
    let ratios = times.iter().zip(&baseline_times).map(|(ours, theirs)| theirs / ours).collect();
    let comparison = match &job.baseline {
        Some((name, _)) => {
            format!("{name} | {:.1} ms | {:.2}", median(baseline_times), median(ratios))
        }
        None => "| |".to_owned(),
    };
    Ok(format!(
        "| {} | {:.1} ms | {:.0} MB | {comparison} |",
        job.name,
        median(times),
        kilobytes / 1024.0
    ))
}

pub fn script(shell: &Shell, text: &str) -> anyhow::Result<()> {
    if !text.is_empty() {
        cmd!(shell, "sh -ec {text}").quiet().ignore_stdout().ignore_stderr().run()?;
    }
    Ok(())
}

fn words(shell: &Shell, command: &str) -> anyhow::Result<Vec<String>> {
    let print = format!("printf '%s\\n' {command}");
    Ok(cmd!(shell, "sh -c {print}").read()?.lines().map(str::to_owned).collect())
}

/// Runs a command into an empty output folder, and returns the milliseconds it took.
fn run(shell: &Shell, words: &[String], must_succeed: bool) -> anyhow::Result<f64> {
    shell.remove_path("out")?;
    let out = shell.create_dir("out")?;
    // With a full path, starting the process needs no search and no fork.
    let find = format!("command -v {}", words[0]);
    let program = shell.current_dir().join(cmd!(shell, "sh -c {find}").read()?);
    let mut command = Command::new(program);
    command
        .args(&words[1..])
        .current_dir(shell.current_dir())
        .env("PATH", shell.var("PATH")?)
        .env_remove("LD_LIBRARY_PATH");
    command.stdout(File::create(out.join("stdout"))?).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status()?;
    let elapsed = start.elapsed();
    ensure!(status.success() || !must_succeed, "`{}` ended with {status}", words.join(" "));
    Ok(elapsed.as_secs_f64() * 1e3)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
