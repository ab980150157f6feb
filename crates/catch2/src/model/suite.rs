//! The checked model of a whole configuration: its groups, cases and features.

use rocm_gen_parse::yaml::{Anchors, Node};
use rocm_gen_parse::{Diagnostic, Diagnostics};

use crate::model::case::Declared;
use crate::read::files::GroupFile;
use crate::{Build, Case};

/// Every test case of a configuration.
#[derive(Debug)]
pub struct Suite<'a> {
    /// The groups, in the order of the output.
    pub groups: Vec<Group<'a>>,
    pub(crate) declared: Declared,
    pub(crate) definitions: Node<'a>,
    pub(crate) anchors: Anchors<'a>,
}

/// The cases of one file.
#[derive(Debug)]
pub struct Group<'a> {
    /// The file's name without `.yaml`.
    pub name: String,
    /// The cases, in the file's order.
    pub cases: Vec<Case<'a>>,
    pub(crate) file: &'a GroupFile,
    pub(crate) is_parsed: bool,
}

/// A case with its group.
#[derive(Clone, Copy, Debug)]
pub struct Listed<'l> {
    /// The group.
    pub group: &'l Group<'l>,
    /// The case.
    pub case: &'l Case<'l>,
}

impl<'a> Suite<'a> {
    /// Each case with its group, in the order of the output.
    pub fn cases(&self) -> impl Iterator<Item = Listed<'_>> {
        self.groups
            .iter()
            .flat_map(|group| group.cases.iter().map(move |case| Listed { group, case }))
    }

    /// Whether every group file was valid YAML.
    pub(crate) fn is_whole(&self) -> bool {
        self.groups.iter().all(|group| group.is_parsed)
    }

    /// How many cases there are.
    pub fn case_count(&self) -> usize {
        self.groups.iter().map(|group| group.cases.len()).sum()
    }

    /// `build`, with what this configuration declares of its GPUs. Names still unknown get a warning.
    pub fn complete(&self, build: &Build, diagnostics: &mut Diagnostics) -> Build {
        build.report_unknown_names(&self.declared.gpus, diagnostics);
        build.with_architectures(&build.architecture_ids(), &self.declared.gpus)
    }

    /// The builds that match all the targets in the list `description`, with the rest left open.
    pub fn build_described_by(&self, description: &str) -> Result<Build, Diagnostic> {
        Build::described_by(description, &self.declared.gpus)
    }
}
