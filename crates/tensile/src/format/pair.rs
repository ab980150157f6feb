//! A `.cpp` file with its `.h`.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::{Index, IndexMut};
use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, folder};
use serde::{Deserialize, Serialize};

use crate::error::At;
use crate::format::marker::BANNER;

/// Where each helper has its own pair if files are not merged.
pub(crate) const HELPERS_FOLDER: &str = "Kernels/";

/// One of the two files of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Header,
}

impl Side {
    /// In the order in which they are written.
    pub const BOTH: [Self; 2] = [Self::Source, Self::Header];
}

/// Something for each file of a pair. Its JSON may also be a list of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Both<T> {
    pub source: T,
    pub header: T,
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self { source: make(Side::Source), header: make(Side::Header) }
    }

    pub fn try_from_fn<E>(mut make: impl FnMut(Side) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self { source: make(Side::Source)?, header: make(Side::Header)? })
    }
}

impl<T> Index<Side> for Both<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Source => &self.source,
            Side::Header => &self.header,
        }
    }
}

impl<T> IndexMut<Side> for Both<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Source => &mut self.source,
            Side::Header => &mut self.header,
        }
    }
}

/// The paths of a source and its header.
#[derive(Clone, Debug)]
pub struct Pair {
    pub(crate) folder: PathBuf,
    pub(crate) stem: String,
}

impl Pair {
    /// `folder/stem.cpp` and `folder/stem.h`.
    pub fn new(folder: &Path, stem: &str) -> Self {
        Self { folder: folder.to_owned(), stem: stem.to_owned() }
    }

    /// The pairs of which `folder` or its `Kernels/` has a file, and whose stems are `wanted`.
    pub(crate) fn all_in(
        folder: &Path,
        mut wanted: impl FnMut(&str) -> bool,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut stems = BTreeSet::new();
        for prefix in ["", HELPERS_FOLDER] {
            let listed = Path::new(".").join(folder).join(prefix);
            let entries = match fs::read_dir(&listed) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
                {
                    continue;
                }
                entries => entries.at(&folder.join(prefix))?,
            };
            for entry in entries {
                let name = PathBuf::from(entry.at(folder)?.file_name());
                let stem = format!("{prefix}{}", folder::stem(&name));
                if folder::has_extension(&name, &["cpp", "h"]) && wanted(&stem) {
                    stems.insert(stem);
                }
            }
        }
        Ok(stems.iter().map(|stem| Self::new(folder, stem)).collect())
    }

    /// The folder that holds it.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The source, then the header.
    pub fn paths(&self) -> [PathBuf; 2] {
        Side::BOTH.map(|side| self.path(side))
    }

    pub(crate) fn path(&self, side: Side) -> PathBuf {
        let extension = if side == Side::Source { "cpp" } else { "h" };
        self.folder.join(format!("{}.{extension}", self.stem))
    }

    /// Whether it is `Kernels` or one of its shards, which together are one code object.
    pub(crate) fn is_shared(&self) -> bool {
        is_shared_stem(&self.stem)
    }

    /// The header's name. The include is relative, so the text is the same in any build folder.
    pub(crate) fn header_name(&self) -> String {
        format!("{}.h", self.stem.rsplit('/').next().unwrap_or_default())
    }

    /// How a file starts.
    pub(crate) fn preamble(&self, side: Side) -> String {
        match side {
            Side::Source => format!("{BANNER}\n#include \"{}\"\n", self.header_name()),
            Side::Header => format!(
                r#"{BANNER}
#pragma once
#include <hip/hip_runtime.h>
#include <hip/hip_ext.h>

#include "KernelHeader.h"

"#
            ),
        }
    }
}

pub(crate) fn is_shared_stem(stem: &str) -> bool {
    match stem.strip_prefix("Kernels") {
        Some(number) => number.bytes().all(|byte| byte.is_ascii_digit()),
        None => false,
    }
}
