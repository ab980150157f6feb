//! Whether a pair of version 1 has a kernel that is to be appended.

use rocm_gen_parse::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::{XxHash3_64, XxHash3_128};

use super::index::{Entry, Extent, NameDigest, index_path, read_index};
use super::{AFTER_UNMARKED, line_digest, lines_of};
use crate::format::contents::{Contents, Presence};
use crate::format::pair::{Both, Side};
use crate::format::scan::{Scan, length_of, read_range};

/// The text of a pair in which version 1 has left kernels.
pub(crate) struct OldPair {
    lines: Both<FxHashSet<u64>>,
    /// The entries of the index that the source still bears out.
    indexed: FxHashMap<NameDigest, Entry>,
}

impl OldPair {
    pub fn read(contents: &Contents) -> Result<Option<Self>, Diagnostic> {
        let pair = &contents.pair;
        let has_banner = contents.either(|scan| scan.is_of_version_1);
        if !has_banner && (contents.is_sealed() || length_of(&index_path(pair))? == 0) {
            return Ok(None);
        }
        let mut lines: Both<FxHashSet<u64>> = Both::default();
        for side in Side::BOTH {
            Scan::read_with(pair, side, |_, line| {
                lines[side].insert(line_digest(line));
            })?;
        }
        let mut indexed = FxHashMap::default();
        for entry in read_index(pair)? {
            let Extent { offset, fingerprint } = entry.extents.source;
            let start = offset.unwrap_or_default().min(contents.kernels_of(Side::Source).length);
            let in_place = start..start.saturating_add(fingerprint.length);
            if lines.source.contains(&fingerprint.name_line.digest)
                || XxHash3_64::oneshot(&read_range(&pair.path(Side::Source), in_place)?)
                    == fingerprint.digest
            {
                indexed.insert(entry.key, entry);
            }
        }
        Ok(if has_banner || !indexed.is_empty() { Some(Self { lines, indexed }) } else { None })
    }

    /// What an append writes first, so that the file is still known if the index is lost.
    pub fn reminder(&self, file: &Scan) -> String {
        if file.is_of_version_1 { String::new() } else { format!("{AFTER_UNMARKED}\n") }
    }

    pub fn presence(&self, name: &str, texts: &Both<Vec<u8>>) -> Presence {
        let digest = XxHash3_128::oneshot(name.as_bytes());
        if let Some(entry) =
            self.indexed.get(&NameDigest { low: digest as u64, high: (digest >> 64) as u64 | 1 })
        {
            let is_same =
                |side| XxHash3_64::oneshot(&texts[side]) == entry.extents[side].fingerprint.digest;
            let has_header = !self.lines.header.is_empty() || texts.header.trim_ascii().is_empty();
            let is_whole = is_same(Side::Source) && is_same(Side::Header) && has_header;
            return if is_whole { Presence::Same } else { Presence::Different };
        }
        let (mut found, mut missing, mut is_named) = (0, 0, false);
        for side in Side::BOTH {
            for line in lines_of(&texts[side]) {
                if self.lines[side].contains(&line_digest(line)) {
                    found += 1;
                    let mut words =
                        line.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
                    is_named |= words.any(|word| word == name.as_bytes());
                } else if !line.trim_ascii().starts_with(b"#") {
                    missing += 1;
                }
            }
        }
        // With an index, only a line with the name shows a kernel that the index has missed.
        match (missing, self.indexed.is_empty()) {
            (0, _) if is_named => Presence::Same,
            (0, true) if found > 0 => Presence::Same,
            (_, true) if is_named => Presence::Different,
            _ => Presence::Absent,
        }
    }
}
