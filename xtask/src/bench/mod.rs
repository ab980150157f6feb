//! Times whole processes, each beside its baseline where it has one, and prints Markdown tables.

mod helpers;
mod inputs;
mod jobs;
mod rebuilds;
mod timing;

use std::path::PathBuf;

use clap::Args;
use xshell::Shell;

use self::jobs::Places;
use crate::dependencies::Dependencies;
use crate::dist;
use crate::platform::Platform;

#[derive(Args)]
pub struct Options {
    /// Run only the jobs whose names hold one of these
    filters: Vec<String>,
    /// The folder with the Python scripts; without it, their columns stay empty
    #[arg(long, value_name = "DIR")]
    originals: Option<PathBuf>,
    /// Use this folder's api/small.h, api/large.h, hip-tests/, kernels.jsonl and kernels/
    #[arg(long, value_name = "DIR", conflicts_with_all = ["scale", "seed"])]
    inputs: Option<PathBuf>,
    /// Make inputs of this many times the real size
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// The seed for the inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Time this program instead of a build like the shipped one
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// The Python to run the scripts with
    #[arg(long, default_value = "/usr/bin/python3")]
    python: PathBuf,
    /// How many times to run each job, at most
    #[arg(long, default_value_t = 41)]
    rounds: usize,
}

pub fn run(shell: &Shell, options: &Options) -> anyhow::Result<()> {
    let dependencies = Dependencies::new(shell);
    dependencies.provide_for_tests()?;
    dependencies.provide_debian_packages()?;
    let given = |path: &Option<PathBuf>| path.as_ref().map(std::path::absolute).transpose();
    let work = shell.current_dir().join("target/bench");
    shell.remove_path(&work)?;
    let places = Places {
        program: match given(&options.program)? {
            Some(program) => program,
            None => dist::build_binaries(shell, Platform::Host, Some("rocm-gen"))?.join("rocm-gen"),
        },
        inputs: match given(&options.inputs)? {
            Some(folder) => folder,
            None => inputs::write(&work.join("inputs"), options.scale, options.seed)?,
        },
        originals: given(&options.originals)?,
        python: options.python.clone(),
        debian: dependencies.debian_root(),
        time: dependencies.gnu_time()?,
        example: shell.current_dir().join("docs/example"),
    };
    let _in_work = shell.push_dir(shell.create_dir(&work)?);
    places.link_into(shell)?;
    let is_chosen = |name: &str| {
        options.filters.is_empty() || options.filters.iter().any(|filter| name.contains(filter))
    };

    println!(
        "| Job | Time | Peak memory | Baseline | Its time | Ratio |\n|---|--:|--:|---|--:|--:|"
    );
    for job in jobs::all(&places).iter().filter(|job| is_chosen(job.name)) {
        println!("{}", timing::measure(shell, job, &places, options.rounds)?);
    }
    if is_chosen("rebuilds") {
        rebuilds::report(shell)?;
    }
    if is_chosen("compiling helpers") {
        helpers::report(shell, options.seed)?;
    }
    Ok(shell.remove_path(&work)?)
}
