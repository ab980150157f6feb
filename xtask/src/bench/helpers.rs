//! Times the compiling of Tensile's helpers by our Ninja file, against compiling them as one file.
//!
//! The helpers are made up, in the three sorts that hipBLASLt has. They need Clang, but no HIP.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::time::Instant;

use anyhow::Context;
use fastrand::Rng;
use serde_json::{Value, json};
use xshell::{Shell, cmd};

use super::timing::script;

/// Rust brings an lld, which Clang may lack.
const CLANG: &str = "clang++ -nogpulib -nogpuinc -O3 -I$PWD/hip \
                     -B$(rustc --print target-libdir)/../bin/gcc-ld";
const HELPERS_WITH_KERNELS: usize = 62;

pub fn report(shell: &Shell, seed: u64) -> anyhow::Result<()> {
    shell.write_file("hip/hip/hip_runtime.h", "")?;
    shell.write_file("hip/hip/hip_ext.h", "")?;
    shell.write_file("hip/KernelHeader.h", "#define __global__ __attribute__((global))\n")?;
    let mut helpers = make_helpers(&mut Rng::with_seed(seed))?;
    write_records(shell, &helpers)?;

    script(shell, "rm -rf out; ./rocm-gen tensile merge helpers.jsonl -o out")?;
    let flags = "-x hip --cuda-device-only --no-gpu-bundle-output --offload-arch=gfx90a";
    let one_file = seconds(shell, &format!("{CLANG} {flags} -c out/Kernels.cpp -o out/one.hsaco"))?;
    println!("\n| Compiling helpers | Time | Ratio |\n|---|--:|--:|");
    let row = |name: &str, time: f64| println!("| {name} | {time:.2} s | {:.1} |", one_file / time);
    row("One file", one_file);

    for pairs in [8, 32] {
        script(shell, &format!("rm -rf out; {}; ninja -C out -j 1", merge(pairs, "size")))?;
        row(&format!("{pairs} pairs by size: the longest, and the link"), critical_path(shell)?);
    }
    script(shell, &format!("rm -rf out; {}", merge(8, "size")))?;
    row("8 pairs by size, on all cores", seconds(shell, "ninja -C out")?);

    script(shell, &format!("rm -rf out; {}; ninja -C out", merge(32, "hash")))?;
    let edited = helpers.last_mut().context("there are helpers")?;
    edited["src"] = format!("{}// edited\n", edited["src"].as_str().unwrap_or_default()).into();
    write_records(shell, &helpers)?;
    script(shell, &merge(32, "hash"))?;
    row("32 pairs by hash, after one helper has changed", seconds(shell, "ninja -C out")?);
    Ok(())
}

fn merge(pairs: usize, assignment: &str) -> String {
    format!(
        "./rocm-gen tensile merge helpers.jsonl -o out --spread-helpers --num-merged-files {pairs} \
         --assign {assignment} --ninja out/build.ninja --arch gfx90a --compiler \"{CLANG}\""
    )
}

fn seconds(shell: &Shell, command: &str) -> anyhow::Result<f64> {
    let start = Instant::now();
    script(shell, command)?;
    Ok(start.elapsed().as_secs_f64())
}

/// What the last build would take with a core for each pair, by Ninja's log.
fn critical_path(shell: &Shell) -> anyhow::Result<f64> {
    let log = cmd!(shell, "tail -n +2 out/objects/.ninja_log").quiet().read()?;
    let mut link = 0.0;
    let mut pairs: BTreeMap<&str, f64> = BTreeMap::new();
    for line in log.lines() {
        let [start, end, _, output, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            anyhow::bail!("Ninja's log has the line {line:?}");
        };
        let time = (end.parse::<f64>()? - start.parse::<f64>()?) / 1e3;
        match output.rsplit_once('.') {
            Some((stem, "s" | "o")) => *pairs.entry(stem).or_default() += time,
            _ => link = time,
        }
    }
    Ok(pairs.into_values().fold(0.0, f64::max) + link)
}

fn write_records(shell: &Shell, helpers: &[Value]) -> anyhow::Result<()> {
    let lines: String = helpers.iter().map(|helper| format!("{helper}\n")).collect();
    Ok(shell.write_file("helpers.jsonl", lines)?)
}

fn make_helpers(rng: &mut Rng) -> anyhow::Result<Vec<Value>> {
    let record = |name: &str, header: &str, source: &str| json!({"kind": "helper", "name": name, "header": header, "src": source});
    let mut helpers = vec![
        record("Modes", "enum class Mode { plain, clipped };\n", ""),
        record(
            "Clip",
            "__attribute__((device)) inline float clip(float x, Mode mode) {\n\
             return mode == Mode::clipped && x < 0 ? 0 : x;\n}\n",
            "",
        ),
    ];
    for number in 0..HELPERS_WITH_KERNELS {
        let (name, statements) = (format!("Post{number}"), rng.usize(10..90));
        let (mut declarations, mut definitions) = (String::new(), String::new());
        for kernel in 0..8 {
            let head = format!(
                "extern \"C\" __global__ void {name}_{kernel}(float* d, const float* w, Mode mode)"
            );
            writeln!(declarations, "{head};")?;
            writeln!(definitions, "{head} {{")?;
            for index in 0..statements {
                let (first, second) = (rng.u8(..), rng.u8(..));
                writeln!(definitions, "  d[{index}] = clip(w[{first}] / w[{second}], mode);")?;
            }
            definitions += "}\n";
        }
        // Two define their kernels in the header.
        helpers.push(match number {
            0 | 1 => record(&name, &definitions, ""),
            _ => record(&name, &declarations, &definitions),
        });
    }
    Ok(helpers)
}
