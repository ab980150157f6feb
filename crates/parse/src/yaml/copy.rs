//! The copy of a file that serde_yaml reads, and the way back from it to the source.
//!
//! Words are cut to one letter, and comments to their `#`. serde_yaml's time grows with
//! every byte, and the builder takes every scalar's text from the source anyway.

use std::ops::Range;

use super::survey::Survey;

pub(super) struct ShortCopy {
    pub bytes: Vec<u8>,
    /// Where the file's own text lies in `bytes`.
    own: Range<usize>,
    /// For each cut, the offsets in `bytes` and in the source of what follows it.
    cuts: Vec<(usize, usize)>,
}

impl ShortCopy {
    /// `surroundings` go before and after the text.
    pub fn new(text: &str, survey: &Survey, surroundings: Option<[String; 2]>) -> Self {
        let masked = masked(text, survey, surroundings.is_some());
        let [prologue, epilogue] = surroundings.unwrap_or_default();
        let mut bytes = prologue.into_bytes();
        bytes.reserve(masked.len() + epilogue.len() + 1);
        let (start, mut copied) = (bytes.len(), 0);
        let mut cuts = Vec::with_capacity(survey.spare_text.len() + 1);
        cuts.push((start, 0));
        for spare in &survey.spare_text {
            bytes.extend_from_slice(&masked[copied..spare.start]);
            cuts.push((bytes.len(), spare.end));
            copied = spare.end;
        }
        bytes.extend_from_slice(&masked[copied..]);
        let own = start..bytes.len();
        bytes.extend((!text.ends_with('\n')).then_some(b'\n'));
        bytes.extend(epilogue.bytes());
        Self { bytes, own, cuts }
    }

    /// The offset in the source that is nearest to `offset` in the copy.
    pub fn nearest_in_source(&self, offset: usize) -> usize {
        let offset = offset.clamp(self.own.start, self.own.end);
        let (in_copy, in_source) =
            self.cuts[self.cuts.partition_point(|&(at, _)| at <= offset) - 1];
        in_source + offset - in_copy
    }

    /// Where in the source a slice of the copy comes from, unless it is part of the surroundings.
    pub fn origin(&self, slice: &str) -> Option<Range<usize>> {
        let start = slice.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr());
        self.own
            .contains(&start)
            .then(|| self.nearest_in_source(start)..self.nearest_in_source(start + slice.len()))
    }
}

/// `text` with what serde_yaml should not see overwritten, and no byte moved.
fn masked(text: &str, survey: &Survey, is_surrounded: bool) -> Vec<u8> {
    let mut masked = text.as_bytes().to_vec();
    for range in survey.markers.iter().filter(|_| is_surrounded).chain(&survey.tags) {
        // As blanks, a closing `...` could become part of a block scalar.
        let filler = if masked[range.start] == b'.' { b'#' } else { b' ' };
        masked[range.clone()].fill(filler);
    }
    // Starting with a letter, a scalar stays a string, whose offset leads to the text as typed.
    survey.typed_scalars.iter().for_each(|&start| masked[start] = b'x');
    // YAML 1.1 has Unicode line breaks, which no editor counts as such; they become spaces.
    for start in memchr::memchr2_iter(0xC2, 0xE2, text.as_bytes()) {
        match &mut masked[start..] {
            [0xC2, last @ 0x85, ..] => *last = 0xA0,
            [0xE2, 0x80, last @ (0xA8 | 0xA9), ..] => *last = 0x89,
            _ => {}
        }
    }
    masked
}
