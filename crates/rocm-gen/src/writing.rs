//! The options by which a command fits into a build.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use clap::Args;
use rocm_gen_output::{Batch, Mode, Report};

use crate::Session;
use crate::session::counted;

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
    /// Touch FILE after every successful run, and make it the depfile's target
    #[arg(long, value_name = "FILE")]
    stamp: Option<PathBuf>,
    /// Print only warnings and errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl Tracking {
    /// `outputs`, and the files that these options add.
    pub fn outputs<'p>(&'p self, outputs: impl IntoIterator<Item = &'p PathBuf>) -> Vec<PathBuf> {
        outputs.into_iter().chain(&self.depfile).chain(&self.stamp).cloned().collect()
    }

    /// Puts the files in place. `targets` are outputs that were written some other way.
    pub fn commit(&self, mut batch: Batch, targets: &[PathBuf]) -> anyhow::Result<Report> {
        if let Some(depfile) = &self.depfile {
            batch.add_depfile(
                depfile,
                if self.stamp.is_some() { self.stamp.as_slice() } else { targets },
            )?;
        }
        let stamp = self.stamp.as_ref().filter(|_| batch.mode() == Mode::Write);
        let report = batch.commit()?;
        if let Some(stamp) = stamp {
            touch(stamp).with_context(|| format!("cannot write {}", stamp.display()))?;
        }
        Ok(report)
    }
}

impl Writing {
    pub fn batch(&self) -> Batch {
        Batch::new(if self.check { Mode::Check } else { Mode::Write })
    }

    /// Puts the files in place, and says so in a line that ends with what they hold.
    pub fn finish(
        &self,
        batch: Batch,
        contents: &str,
        session: &mut Session,
    ) -> anyhow::Result<()> {
        let report = self.tracking.commit(batch, &[])?;
        // The line must not end up in the generated text.
        if !self.tracking.quiet && !report.used_stream {
            session.stdout += &format!("{} ({contents})\n", describe(&report));
        }
        Ok(())
    }
}

pub(crate) fn describe(report: &Report) -> String {
    let list = |paths: &[PathBuf]| match paths {
        [only] => only.display().to_string(),
        [first, second] => format!("{} and {}", first.display(), second.display()),
        _ => counted(paths.len(), "file"),
    };
    match (report.written.as_slice(), report.unchanged.as_slice()) {
        ([], unchanged) => format!("Up to date: {}", list(unchanged)),
        (written, []) => format!("Generated {}", list(written)),
        (written, unchanged) => {
            format!("Generated {}; {} up to date", list(written), counted(unchanged.len(), "file"))
        }
    }
}

fn touch(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?
        .set_modified(SystemTime::now())
}
