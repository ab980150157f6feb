//! What the commands of `rocm-gen catch2` share.

use clap::ValueEnum;
use rocm_gen_catch2::{Format, Suite};
use rocm_gen_parse::words::counted;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum FormatName {
    /// A skipped case is hidden, and has no other tag
    Classic,
    /// A skipped case keeps its tags, and gains `[disabled]`
    Tagged,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Classic => Self::Classic,
            FormatName::Tagged => Self::Tagged,
        }
    }
}

/// `4 cases in 2 groups`.
pub(super) fn contents(suite: &Suite<'_>) -> String {
    format!("{} in {}", counted(suite.case_count(), "case"), counted(suite.groups.len(), "group"))
}
