//! What preprocessing has shown about the files that it read.

use std::path::{Path, PathBuf};

use rocm_gen_parse::Source;

use super::includes::{Inclusion, SearchPath};

/// What reading has shown about the files.
#[derive(Debug, Default)]
pub struct Files<'a> {
    /// The folders that were searched.
    pub search_path: SearchPath,
    /// The headers of the [`Input`](super::Input) that no earlier one had included already.
    pub entered: Vec<&'a Source>,
    /// Each `#include` outside the system's headers that leads to no system header, in order.
    pub inclusions: Vec<Inclusion<'a>>,
    /// Every file that an include led to, in no particular order.
    pub present: Vec<&'a Path>,
    /// The paths at which a new file would be included.
    pub absent: Vec<PathBuf>,
    /// Whether a header of the C++ or the C library was not read, so that names may be unknown.
    pub has_skipped_library: bool,
    /// Whether a condition outside the system's headers tells C from C++, for more than linkage.
    pub vary_by_language: bool,
    /// The branches of conditionals that were not taken, outside the system's headers.
    pub skipped: Vec<SkippedBranch<'a>>,
}

/// A branch of a conditional that was not taken.
#[derive(Debug)]
pub struct SkippedBranch<'a> {
    /// The file that has it.
    pub source: &'a Source,
    /// From the end of its directive to the start of the one that ends it.
    pub text: &'a str,
    /// Whether a condition of its conditional tells C from C++.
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
}
