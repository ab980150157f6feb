//! The checked model of a whole configuration: its groups, cases and features.

use rocm_gen_parse::yaml::{Anchors, Node};

use crate::Case;
use crate::model::case::Declared;
use crate::read::files::GroupFile;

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
}
