//! `rocm-gen opencl`.

use std::env;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use rocm_gen_opencl::{BANNER, Prefix, Table, lookup};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostics, Source};

use super::stub::compiler_words;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Generate a header that names OpenCL's error codes and device types";

/// The options of `rocm-gen opencl`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  rocm-gen opencl include/CL --output build/clext.h")]
pub struct OpenCl {
    #[command(subcommand)]
    question: Option<Question>,
    /// The folder with cl.h, or its parent [default: the usual system and ROCm places]
    #[arg(value_name = "CLHEADERS")]
    headers: Option<PathBuf>,
    /// The header to write
    #[arg(long, short, value_name = "FILE", default_value = "clext.h")]
    output: PathBuf,
    /// How every name starts: `my` gives myGetErrorString and MY_CHECK
    #[arg(long, default_value = "cl")]
    prefix: Prefix,
    /// First compile and run the header with $CC, and fail if any name is wrong
    #[arg(long)]
    self_test: bool,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Debug, Subcommand)]
enum Question {
    /// Look up error codes
    #[command(after_help = "Example:
  rocm-gen opencl lookup -11 0xFFFFFFFB invalid --headers include/CL")]
    Lookup {
        /// A number, a name in any letter case, or part of a name
        #[arg(required = true, allow_negative_numbers = true)]
        query: Vec<String>,
        /// The folder with cl.h, or its parent [default: the usual system and ROCm places]
        #[arg(long, value_name = "DIR")]
        headers: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Task for OpenCl {
    fn run(&self, session: &mut Session) -> Result<(), Failure> {
        let Some(Question::Lookup { query, headers, json }) = &self.question else {
            return self.generate(session);
        };
        let (table, _) = read_table(headers.as_deref(), &mut session.diagnostics)?;
        let found = query
            .iter()
            .filter_map(|query| session.diagnostics.recover(lookup::find(&table, query)));
        let codes: Vec<_> = found.flatten().collect();
        session.stdout = if *json { lookup::json(&codes) } else { lookup::text(&codes) };
        Ok(())
    }

    fn outputs(&self) -> Vec<PathBuf> {
        self.writing.tracking.outputs(self.question.is_none().then_some(&self.output))
    }
}

impl OpenCl {
    fn generate(&self, session: &mut Session) -> Result<(), Failure> {
        let (table, inputs) = read_table(self.headers.as_deref(), &mut session.diagnostics)?;
        let header = rocm_gen_opencl::render(&table, &self.prefix);
        let mut contents = format!(
            "{}, {}",
            counted(table.errors.len(), "error code"),
            counted(table.device_types.len(), "device type")
        );
        if self.self_test {
            rocm_gen_opencl::self_test(&table, &self.prefix, &header, &compiler()?)?;
            contents += "; self-test passed";
        }
        let mut batch = self.writing.batch();
        batch.depend_on(inputs);
        batch.add(&self.output, header.as_bytes())?;
        self.writing.finish(batch, &contents, session)
    }
}

/// The table, and the folder and files that it comes from.
fn read_table(
    given: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Result<(Table, Vec<PathBuf>), Failure> {
    let given = given.map_or_else(rocm_gen_opencl::default_folder, |given| Ok(given.to_owned()))?;
    let (folder, files) = rocm_gen_opencl::find_headers(&given)?;
    let sources = files.iter().filter_map(|file| diagnostics.recover(Source::read(file)));
    let sources: Vec<_> = sources.filter(|source| !source.text().starts_with(BANNER)).collect();
    let table = Table::read(&folder, &sources, diagnostics)?;
    Ok((table, sources.iter().map(|source| source.path().to_owned()).chain([folder]).collect()))
}

fn compiler() -> Result<Vec<String>, Failure> {
    match env::var("CC") {
        Ok(command) if !command.trim().is_empty() => {
            compiler_words(&command).map_err(Failure::Usage)
        }
        _ => Ok(vec!["cc".to_owned()]),
    }
}
