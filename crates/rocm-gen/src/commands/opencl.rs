//! `rocm-gen opencl`.

use std::env;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use rocm_gen_cfront::compiler_words;
use rocm_gen_opencl::{Headers, Prefix, Table, lookup};
use rocm_gen_parse::words::counted;

use crate::help::brief;
use crate::writing::Writing;
use crate::{Failure, Session, Task};

pub(super) const ABOUT: &str = "Write a header that names OpenCL's errors and device types";

/// The options of `rocm-gen opencl`.
#[derive(Debug, Parser)]
#[command(about = ABOUT)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  rocm-gen opencl include/CL --output build/clext.h")]
#[command(mut_args(brief(&["headers", "output", "prefix", "self_test"])))]
pub struct OpenCl {
    #[command(subcommand)]
    subcommand: Option<OpenClCommand>,
    /// The folder with cl.h, or its parent [default: the usual system and ROCm places]
    #[arg(value_name = "CLHEADERS")]
    headers: Option<PathBuf>,
    /// The header to write
    #[arg(long, short, value_name = "FILE", default_value = "clext.h")]
    output: PathBuf,
    /// How every name starts: `my` gives myGetErrorString and MY_LOG_IF_ERROR
    #[arg(long, default_value = "cl")]
    prefix: Prefix,
    /// First compile and run the header with $CC, and fail if any name is wrong
    #[arg(long)]
    self_test: bool,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Debug, Subcommand)]
enum OpenClCommand {
    /// Look up error codes
    #[command(after_help = "Example:
  rocm-gen opencl lookup -11 0xFFFFFFFB invalid --headers include/CL")]
    Lookup {
        /// A number, a name in any letter case, or words of a name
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
        let Some(OpenClCommand::Lookup { query, headers, json }) = &self.subcommand else {
            return self.generate(session);
        };
        let diagnostics = &mut session.diagnostics;
        let headers = Headers::read(headers.as_deref(), diagnostics)?;
        let table = Table::read(&headers.folder, &headers.sources, diagnostics)?;
        let mut codes = Vec::new();
        for query in query {
            codes.extend(diagnostics.recover(lookup::find(&table, query)).unwrap_or_default());
        }
        session.stdout = if *json { lookup::json(&codes) } else { lookup::text(&codes) };
        Ok(())
    }

    fn outputs(&self) -> Vec<PathBuf> {
        match self.subcommand {
            Some(_) => Vec::new(),
            None => self.writing.tracking.outputs([&self.output]),
        }
    }
}

/// `-0x1e` in decimal, since clap knows only that as a number and not as options.
pub(crate) fn respell_negative_code(argument: &str) -> Option<String> {
    let digits = argument.strip_prefix("-0x").or(argument.strip_prefix("-0X"))?;
    Some(format!("-{}", u64::from_str_radix(digits, 16).ok()?))
}

impl OpenCl {
    fn generate(&self, session: &mut Session) -> Result<(), Failure> {
        let headers = Headers::read(self.headers.as_deref(), &mut session.diagnostics)?;
        let table = Table::read(&headers.folder, &headers.sources, &mut session.diagnostics)?;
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
        batch.depend_on(headers.inputs());
        batch.add(&self.output, header.as_bytes())?;
        self.writing.finish(batch, &contents, session)
    }
}

fn compiler() -> Result<Vec<String>, Failure> {
    match env::var("CC") {
        Ok(command) if !command.trim().is_empty() => {
            compiler_words(&command).map_err(Failure::Usage)
        }
        _ => Ok(vec!["cc".to_owned()]),
    }
}
