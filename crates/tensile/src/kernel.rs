//! One kernel: its texts, and the names that it may have.

use std::borrow::Cow;
use std::path::{Component, Path};
use std::sync::Arc;

use base64::Engine;
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::limits::NAME_LENGTH;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use crate::format::marker::Summary;
use crate::format::pair::{Both, HELPERS_FOLDER};

/// Tensile's bound on a file's stem, and how much of a longer name it keeps.
const LONGEST_STEM: usize = 64;
const KEPT: usize = 48;
const SHORTENED_LENGTH: usize = 92;

/// Tensile's two kinds of kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A main kernel.
    #[default]
    Kernel,
    /// A small auxiliary kernel, which follows the main ones.
    Helper,
}

/// A kernel's source and header, under a name that is safe as a file name.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(crate) label: Label,
    pub(crate) texts: Both<Vec<u8>>,
}

/// All of a kernel but its texts.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub name: String,
    pub kind: Kind,
    pub group: Option<String>,
    pub texts: Both<Summary>,
    pub origin: Option<Origin>,
    /// What it counts when pairs are filled evenly.
    pub size: u64,
    /// Whether it is a helper that others need, and that a merge repeats in every shared pair.
    pub is_for_each_pair: bool,
}

/// Where a kernel was read.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub path: Arc<Path>,
    pub line: usize,
    pub excerpt: Vec<u8>,
}

impl Origin {
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at_line(&self.path, self.line, &self.excerpt, 0)
    }
}

impl Kernel {
    /// Fails if `name` could lead outside a folder.
    pub fn new(
        name: impl Into<String>,
        kind: Kind,
        source: impl Into<Vec<u8>>,
        header: impl Into<Vec<u8>>,
    ) -> Result<Self, Diagnostic> {
        let name = name.into();
        check_stem("name", &name)?;
        let texts = Both { source: source.into(), header: header.into() };
        let summaries = Both::from_fn(|side| Summary::of(&name, &texts[side]));
        Ok(Self {
            label: Label {
                name,
                kind,
                group: None,
                texts: summaries,
                origin: None,
                size: summaries.source.length,
                is_for_each_pair: false,
            },
            texts,
        })
    }

    /// Sends a main kernel to the pair `group` in a merge. Fails if that could lead outside a
    /// folder.
    pub fn in_group(mut self, group: String) -> Result<Self, Diagnostic> {
        check_stem("group", &group)?;
        if self.label.kind == Kind::Kernel {
            self.label.group = Some(group);
        }
        Ok(self)
    }

    /// Whether it belongs to a group.
    pub fn has_group(&self) -> bool {
        self.label.group.is_some()
    }

    /// Whether it is an assembly kernel, which has no source and so no place in a pair.
    pub(crate) fn is_blank(&self) -> bool {
        self.label.kind == Kind::Kernel && self.texts.source.trim_ascii_start().is_empty()
    }
}

/// The name under which a merge repeats the header of the helper `name` in every shared pair.
pub(crate) fn repeated_header_name(name: &str) -> String {
    format!("{name} (header)")
}

impl Label {
    /// Points `diagnostic` at the kernel's record, if it has one.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        match &self.origin {
            Some(origin) => origin.blame(diagnostic),
            None => diagnostic,
        }
    }

    /// The stem of the kernel's own pair, below the output folder.
    pub fn own_stem(&self) -> String {
        /// What file systems allow, less an extension.
        const LONGEST_POSSIBLE: usize = 250;
        match self.kind {
            Kind::Kernel => shorten(&self.name).into_owned(),
            // A helper includes its header by its full name, which Tensile does not shorten.
            Kind::Helper if self.name.len() <= LONGEST_POSSIBLE => {
                format!("{HELPERS_FOLDER}{}", self.name)
            }
            Kind::Helper => format!("{HELPERS_FOLDER}{}", shorten(&self.name)),
        }
    }
}

/// Tells the pairs that some kernels would have to themselves, as main kernels or as helpers.
pub(crate) struct OwnStems<'n>(FxHashSet<Cow<'n, str>>);

impl<'n> OwnStems<'n> {
    pub fn of(names: impl Iterator<Item = &'n str>) -> Self {
        Self(names.flat_map(|name| [Cow::Borrowed(name), shorten(name)]).collect())
    }

    pub fn has(&self, stem: &str) -> bool {
        self.0.contains(stem.strip_prefix(HELPERS_FOLDER).unwrap_or(stem))
    }
}

/// A long name's start, then a digest of the rest. A name that is shortened already stays.
pub(crate) fn shorten(name: &str) -> Cow<'_, str> {
    let length = name.chars().count();
    if length <= LONGEST_STEM || (length == SHORTENED_LENGTH && name.ends_with('=')) {
        return Cow::Borrowed(name);
    }
    let (start, rest) =
        name.split_at(name.char_indices().nth(KEPT).map_or(0, |(offset, _)| offset));
    let digest = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(rest));
    Cow::Owned(start.to_owned() + &digest.replace('+', "_").replace('/', "-"))
}

/// Checks the stem of a pair below the output folder, which may be a helper's.
pub(crate) fn check_pair_stem(stem: &str) -> Result<(), Diagnostic> {
    check_stem("pair", stem.strip_prefix(HELPERS_FOLDER).unwrap_or(stem))
}

/// A stem becomes a file name and the operand of an `#include`, which has no escapes.
pub(crate) fn check_stem(what: &str, stem: &str) -> Result<(), Diagnostic> {
    if stem.len() > NAME_LENGTH.value {
        return Err(Diagnostic::error(NAME_LENGTH.exceeded()));
    }
    let is_one_name = Path::new(stem).components().eq([Component::Normal(stem.as_ref())]);
    let problem = if stem.trim().is_empty() {
        "is empty"
    } else if !is_one_name || stem.contains('\\') || (cfg!(windows) && stem.contains(':')) {
        "is a path, and could lead outside the output folder"
    } else if stem.contains(|char: char| char == '"' || char.is_control()) {
        "cannot stand in an #include"
    } else if cfg!(windows) && is_windows_device(stem) {
        "is a device to Windows"
    } else if stem == "KernelHeader" {
        "would replace the header that every pair includes"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("the {what} {stem:?} {problem}"))
        .help("choose another name, one that a file could have"))
}

/// Whether Windows takes a file with this stem for a device, whatever its extension.
fn is_windows_device(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = matches!(
        name.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    is_port || matches!(name.as_str(), "CON" | "PRN" | "AUX" | "NUL")
}
