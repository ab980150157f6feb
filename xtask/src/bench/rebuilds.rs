//! Counts what a small edit makes a build recompile.

use std::collections::BTreeSet;
use std::path::Path;

use xshell::{Shell, cmd};

use super::timing::script;

pub fn report(shell: &Shell) -> anyhow::Result<()> {
    println!("\n| Edit | Option | To recompile |\n|---|---|--:|");
    script(shell, "rm -rf out && cp -RL in/hip-tests edited")?;
    let generate = "./rocm-gen catch2 edited amd linux gfx942 out/cases.hh --split out/groups";
    let edit = r"printf '\n  Unit_Added:\n    level: 1\n' >> $(ls edited/unit/*.yaml | head -n 1)";
    let (changed, all) = changed_files(shell, generate, edit, "out/groups", "*.hh")?;
    println!("| A case added to one group | none | all {all} groups |");
    println!("| | `--split` | {changed} of {all} groups |");

    for (index, assignment) in ["round-robin", "hash", "size"].into_iter().enumerate() {
        script(shell, "rm -rf out && tail -n +2 in/kernels.jsonl > edited.jsonl")?;
        let merge = format!(
            "./rocm-gen tensile merge edited.jsonl -o out --num-merged-files 16 --assign {assignment}"
        );
        let (changed, all) =
            changed_files(shell, &merge, "cp in/kernels.jsonl edited.jsonl", "out", "*.cpp")?;
        let edit = if index == 0 { "A kernel added in front" } else { "" };
        println!("| {edit} | `--assign {assignment}` | {changed} of {all} pairs |");
    }
    Ok(())
}

/// How many of the files named `pattern` are touched when `generate` runs again after `edit`, and
/// of how many.
fn changed_files(
    shell: &Shell,
    generate: &str,
    edit: &str,
    folder: impl AsRef<Path>,
    pattern: &str,
) -> anyhow::Result<(usize, usize)> {
    let (folder, format) = (folder.as_ref(), "%p %i %T@\n");
    let stamps = || -> anyhow::Result<BTreeSet<String>> {
        script(shell, generate)?;
        Ok(cmd!(shell, "find {folder} -name {pattern} -printf {format}")
            .read()?
            .lines()
            .map(str::to_owned)
            .collect())
    };
    let before = stamps()?;
    script(shell, edit)?;
    let after = stamps()?;
    Ok((after.difference(&before).count(), after.len()))
}
