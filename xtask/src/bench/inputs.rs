//! Makes inputs with the size and shape of the real ones.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufWriter, Write as _};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::json;

const WORDS: [&str; 12] = [
    "tensor", "mode", "extent", "plan", "stream", "buffer", "copy", "event", "of", "a", "the",
    "each",
];

/// Fills `folder`, and returns it.
pub fn write(folder: &Path, scale: usize, seed: u64) -> anyhow::Result<PathBuf> {
    let rng = &mut Rng::with_seed(seed);
    for subfolder in ["api", "hip-tests/unit", "kernels/Kernels"] {
        fs::create_dir_all(folder.join(subfolder))?;
    }
    fs::write(folder.join("api/small.h"), header(40, rng)?)?;
    fs::write(folder.join("api/large.h"), header(1850 * scale, rng)?)?;
    test_configuration(&folder.join("hip-tests"), scale, rng)?;
    kernels(folder, scale, rng)?;
    Ok(folder.to_owned())
}

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

fn header(functions: usize, rng: &mut Rng) -> anyhow::Result<String> {
    let mut text = String::from("#pragma once\n#define HIPTENSOR_EXPORT\n");
    text += "typedef enum { HIPTENSOR_STATUS_SUCCESS, HIPTENSOR_STATUS_NOT_SUPPORTED } \
             hiptensorStatus_t;\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
    for function in 0..functions {
        for _ in 0..rng.usize(4..18) {
            writeln!(text, "//! {}", [(); 10].map(|()| word(rng)).join(" "))?;
        }
        let kinds = ["int", "const void*", "unsigned long", "double*", "const char* const*"];
        let parameters: Vec<_> = (0..rng.usize(1..16))
            .map(|index| format!("{} {}{index}", kinds[rng.usize(..kinds.len())], word(rng)))
            .collect();
        writeln!(
            text,
            "HIPTENSOR_EXPORT hiptensorStatus_t\n    hiptensorCall{function}({});\n",
            parameters.join(&format!(",\n{:24}", ""))
        )?;
    }
    Ok(text + "#ifdef __cplusplus\n}\n#endif\n")
}

fn test_configuration(folder: &Path, scale: usize, rng: &mut Rng) -> anyhow::Result<()> {
    let (mut anchors, mut options) =
        (String::from("---\ndefinitions:\n"), String::from("cmd_options:\n"));
    for level in 0..5 {
        writeln!(anchors, "  level_{level}: &level_{level}\n    level: {level}")?;
        writeln!(
            options,
            "  level_{level}:\n    memory_sizes: [1K, 8M]\n    block_sizes: [64]\n    iterations: \
             9"
        )?;
        writeln!(options, "    warmups: 1\n    max_memory: 2G\n    reduction_factor: 0.5")?;
    }
    fs::write(folder.join("definitions.yaml"), anchors + &options)?;
    let top_level = ["ABM", "multiproc", "performance", "perftests", "stress", "TypeQualifiers"]
        .map(str::to_owned);
    for path in (0..54).map(|group| format!("unit/group{group}")).chain(top_level) {
        let group = path.trim_start_matches("unit/");
        let mut text = format!("---\n{group}:\n");
        for case in 0..rng.usize(1..160) * scale {
            let (name, level) = (
                format!("Unit_{group}_{}_{}_Positive_{case}", word(rng), word(rng)),
                rng.usize(..5),
            );
            match rng.usize(..10) {
                0..3 => writeln!(text, "  {name}: *level_{level}")?,
                3 => writeln!(text, "  {name}:\n    level: {level}")?,
                4..8 => writeln!(
                    text,
                    "  {name}:\n    <<: *level_{level}\n    tags: [{}, {}]",
                    word(rng),
                    word(rng)
                )?,
                _ => writeln!(
                    text,
                    "  {name}:\n    <<: *level_{level}\n    # Fails now and then.\n    disabled: \
                     [amd_windows, gfx942]"
                )?,
            }
        }
        fs::write(folder.join(format!("{path}.yaml")), text)?;
    }
    Ok(())
}

fn kernels(folder: &Path, scale: usize, rng: &mut Rng) -> anyhow::Result<()> {
    let mut records = BufWriter::new(File::create(folder.join("kernels.jsonl"))?);
    fs::write(folder.join("kernels/KernelHeader.h"), "#pragma once\n")?;
    for index in 0..636 * scale {
        let is_main = index < 570 * scale;
        let (kind, place, macros, lines) = if is_main {
            ("kernel", "kernels", 50, rng.usize(500..1900))
        } else {
            ("helper", "kernels/Kernels", 0, 60)
        };
        let name = format!("Cijk_{}_{index}", rng.u32(..));
        let signature = format!("extern \"C\" __global__ void {name}(float* c, const float* b)");
        let (mut source, mut cleanup) = (String::new(), String::new());
        for number in 0..macros {
            writeln!(source, "#define DEPTH_{number} {}", rng.u8(..))?;
            writeln!(cleanup, "#undef DEPTH_{number}")?;
        }
        writeln!(source, "{signature} {{")?;
        for line in 0..lines {
            writeln!(
                source,
                "  c[{line}] -= b[{}] / {}.5f; // {} {}",
                rng.u16(..),
                rng.u8(..),
                word(rng),
                word(rng)
            )?;
        }
        source += "}\n";
        let (header, stem) = (format!("{signature};\n"), folder.join(place).join(&name));
        fs::write(stem.with_extension("cpp"), format!("#include \"{name}.h\"\n{source}"))?;
        fs::write(stem.with_extension("h"), &header)?;
        let record = json!({
            "name": name, "kind": kind, "src": source + &cleanup, "header": header,
            "group": null, "err": 0,
        });
        writeln!(records, "{record}")?;
    }
    Ok(records.flush()?)
}
