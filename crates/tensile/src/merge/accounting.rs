//! The one rule for what a merge may replace or remove: a file of which every line is accounted for.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::words::{by_number, first_few};

use crate::error::DISCARD_HELP;
use crate::format::marker::Writer;
use crate::format::pair::{Pair, Side};
use crate::format::scan::{Scan, error_at};
use crate::format::tensile;
use crate::input::Seen;
use crate::version1::OldFolder;

const SAVE_HELP: &str = "move the file away if you need its text, or else remove it";

/// What it takes to account for a file.
pub(super) struct Accounting<'a> {
    /// The kernels of the input.
    pub seen: &'a Seen,
    pub old_folder: &'a OldFolder,
    pub discards_appended: bool,
}

/// Who wrote a stretch of text that has no markers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    /// Tensile or version 1, which wrote the file from its start.
    Generator,
    /// Tensile, after rocm-gen.
    AppendingTensile,
    Unknown,
}

/// One file of a pair, as it is now.
pub(super) struct OldFile<'p> {
    pub pair: &'p Pair,
    pub side: Side,
    pub scan: Scan,
}

impl<'p> OldFile<'p> {
    pub fn read(pair: &'p Pair, side: Side) -> Result<Self, Diagnostic> {
        Ok(Self { pair, side, scan: Scan::read(pair, side)? })
    }
}

impl Accounting<'_> {
    /// The error for the first text in `file` that no generator has written, if there is any.
    pub fn unknown_text(&self, file: &OldFile<'_>) -> Result<Option<Diagnostic>, Diagnostic> {
        let (path, scan) = (file.pair.path(file.side), &file.scan);
        if let Some(damage) = &scan.damage {
            return Ok(Some(damage.clone().help(SAVE_HELP)));
        }
        for stretch in &scan.other_text {
            if self.author(file, stretch.start)? != Author::Unknown {
                continue;
            }
            let message = match scan.first_marker {
                None => format!(
                    "this is no kernel file, and the merge would lose it, as it has the name of the pair `{}`",
                    file.pair.stem
                ),
                Some(_) => {
                    "the merge would lose this text, which rocm-gen did not write".to_owned()
                }
            };
            return Ok(Some(error_at(&path, stretch.start, message).help(SAVE_HELP)));
        }
        for (name, marked) in &scan.kernels {
            if marked.digest_in(&path, name)? != marked.digest {
                let message =
                    format!("the merge would lose an edit that was made to `{name}` here");
                return Ok(Some(error_at(&path, marked.text.start, message).help(SAVE_HELP)));
            }
        }
        Ok(None)
    }

    /// Fails if `file` has appended kernels that may not go.
    pub fn refuse_to_drop_appended(&self, file: &OldFile<'_>) -> Result<(), Diagnostic> {
        if self.discards_appended {
            return Ok(());
        }
        let path = file.pair.path(file.side);
        let mut lacking = Vec::new();
        for (name, marked) in &file.scan.kernels {
            if marked.writer == Writer::Append && !self.seen.has(name) {
                lacking.push(&**name);
            }
        }
        if !lacking.is_empty() {
            let was = by_number(lacking.len(), "was", "were");
            let them = by_number(lacking.len(), "it", "them");
            let message =
                format!("{} {was} appended here, and the input lacks {them}", first_few(&lacking));
            let help = format!("add {them} to the input, or {DISCARD_HELP} to drop {them}");
            return Err(Diagnostic::error(message).in_file(&path).help(help));
        }
        for stretch in &file.scan.other_text {
            if self.author(file, stretch.start)? == Author::AppendingTensile {
                let message =
                    "Tensile has appended kernels here, which the merge would drop".to_owned();
                return Err(error_at(&path, stretch.start, message)
                    .help(format!("{DISCARD_HELP} to drop them")));
            }
        }
        self.old_folder.refuse_to_drop(file.pair)
    }

    fn author(
        &self,
        OldFile { pair, side, scan }: &OldFile<'_>,
        offset: u64,
    ) -> Result<Author, Diagnostic> {
        let is_before_markers = scan.first_marker.is_none_or(|first| offset < first);
        Ok(
            if is_before_markers
                && (self.old_folder.covers(pair) || tensile::wrote_start(pair, *side)?)
            {
                Author::Generator
            } else if !is_before_markers && tensile::appended_at(pair, *side, offset)? {
                Author::AppendingTensile
            } else {
                Author::Unknown
            },
        )
    }
}
