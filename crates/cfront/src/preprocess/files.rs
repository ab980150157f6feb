//! What preprocessing has shown about the files that it read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rocm_gen_parse::c::Token;
use rocm_gen_parse::{Source, SourceId};
use rustc_hash::FxHashSet;

use super::includes::Inclusion;

/// What reading has shown about the files.
#[derive(Debug, Default)]
pub struct Files<'a> {
    /// The headers of the [`Input`](super::Input) that no earlier one had included already.
    pub entered: Vec<&'a Source>,
    /// Each `#include` outside the system's headers that leads to no system header, in order.
    pub inclusions: Vec<Inclusion<'a>>,
    /// The paths at which a new file would be included.
    pub absent: Vec<PathBuf>,
    /// Whether a header of the C++ or the C library was not read, so that names may be unknown.
    pub has_skipped_library: bool,
    /// The names in the conditions outside the system's headers.
    pub tested_names: FxHashSet<&'a str>,
    /// The macros that guard a file against being read twice.
    pub guards: FxHashSet<&'a str>,
    pub(super) opened: FxHashSet<SourceId>,
    /// Each branch that was not taken there, by its file and start.
    pub(super) skipped: BTreeMap<(SourceId, u32), SkippedBranch>,
}

#[derive(Debug)]
pub(super) struct SkippedBranch {
    pub end: u32,
    /// Whether `__cplusplus` has had a say in that.
    pub tests_language: bool,
}

impl<'a> Files<'a> {
    /// Whether every include was read, so that a name which is not declared is a mistake.
    pub fn is_complete(&self) -> bool {
        !self.has_skipped_library && self.missing().next().is_none()
    }

    /// The includes that were skipped because no such file exists.
    pub fn missing(&self) -> impl Iterator<Item = &Inclusion<'a>> {
        self.inclusions.iter().filter(|inclusion| inclusion.found.is_none())
    }

    /// Whether this reading has passed the place of a token from another one.
    pub fn has_read(&self, token: &Token<'_>) -> bool {
        self.opened.contains(&token.source.id()) && self.skipped_branch_at(token).is_none()
    }

    /// Whether it has left out that place because of its language.
    pub fn has_skipped_for_language(&self, token: &Token<'_>) -> bool {
        self.skipped_branch_at(token).is_some_and(|branch| branch.tests_language)
    }

    fn skipped_branch_at(&self, token: &Token<'_>) -> Option<&SkippedBranch> {
        let file = token.source.id();
        let (_, last) = self.skipped.range((file, 0)..=(file, token.offset)).next_back()?;
        if token.offset < last.end { Some(last) } else { None }
    }
}
