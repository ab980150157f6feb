//! The options by which a command fits into a build.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rocm_gen_output::{Batch, DepfileFormat, Mode, Report};
use rocm_gen_parse::words::counted;
use rocm_gen_parse::{Diagnostic, Shown};

use crate::{Failure, Session};

#[derive(Args, Debug)]
#[command(next_help_heading = "Build integration")]
pub(crate) struct Writing {
    /// Write nothing, and fail if any output is stale
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    pub tracking: Tracking,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Build integration")]
pub(crate) struct Tracking {
    /// Write a Makefile rule that lists the files and folders read
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Who reads the depfile [default: make if Make runs the command, else ninja]
    #[arg(long, value_enum, value_name = "READER")]
    depfile_format: Option<DepfileReader>,
    /// Touch FILE after every successful run, and make it the depfile's target
    #[arg(long, value_name = "FILE")]
    stamp: Option<PathBuf>,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DepfileReader {
    Make,
    Ninja,
}

impl Tracking {
    /// `outputs`, and the files that these options add.
    pub fn outputs<'p>(&'p self, outputs: impl IntoIterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        outputs.into_iter().chain(&self.depfile).chain(&self.stamp).cloned().collect()
    }

    /// Commits `batch`, and then says `summary`.
    pub fn commit(
        &self,
        batch: Batch,
        summary: String,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let summary = if self.quiet { String::new() } else { summary };
        session.write(batch, move |batch, session| {
            batch.commit()?;
            session.stdout += &summary;
            Ok(())
        })
    }

    /// Adds the stamp and the depfile. `targets` are outputs that are written some other way.
    pub fn add_to(&self, batch: &mut Batch, targets: &[PathBuf]) -> Result<(), Diagnostic> {
        if let Some(stamp) = &self.stamp {
            batch.add_stamp(stamp);
        }
        let Some(depfile) = &self.depfile else { return Ok(()) };
        let format = match self.depfile_format {
            Some(DepfileReader::Make) => DepfileFormat::Make,
            Some(DepfileReader::Ninja) => DepfileFormat::Ninja,
            None if std::env::var_os("MAKELEVEL").is_some() => DepfileFormat::Make,
            None => DepfileFormat::Ninja,
        };
        batch.add_depfile(depfile, format, targets)
    }
}

impl Writing {
    pub fn batch(&self) -> Batch {
        Batch::new(if self.check { Mode::Check } else { Mode::Write })
    }

    /// Puts the files in place, and says so in a line that ends with what they hold.
    pub fn finish(
        &self,
        mut batch: Batch,
        contents: &str,
        session: &mut Session,
    ) -> Result<(), Failure> {
        self.tracking.add_to(&mut batch, &[])?;
        let (is_quiet, contents) = (self.tracking.quiet, contents.to_owned());
        session.write(batch, move |batch, session| {
            let report = batch.commit()?;
            // The line must not end up in the generated text.
            if !is_quiet && !report.used_stream {
                session.stdout += &format!("{}\n", describe(&report, &contents));
            }
            Ok(())
        })
    }
}

/// Such as `Generated a.h (4 cases); removed 1 file`.
pub(crate) fn describe(report: &Report, contents: &str) -> String {
    let Report { written, unchanged, removed, .. } = report;
    let mut line = if written.is_empty() {
        format!("Up to date: {}", list(unchanged))
    } else if unchanged.is_empty() {
        format!("Generated {}", list(written))
    } else {
        format!("Generated {}; {} up to date", list(written), counted(unchanged.len(), "file"))
    };
    line += &format!(" ({contents})");
    if !removed.is_empty() {
        line += &format!("; removed {}", counted(removed.len(), "file"));
    }
    line
}

fn list(paths: &[PathBuf]) -> String {
    match paths {
        [only] => only.shown(),
        [first, second] => format!("{} and {}", first.shown(), second.shown()),
        _ => counted(paths.len(), "file"),
    }
}
