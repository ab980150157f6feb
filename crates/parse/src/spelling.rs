//! Tells a misspelt word from one that is merely unknown.

/// Comparing takes the square of the length, and nobody types more than this.
const LONGEST_WORD: usize = 256;

/// The one of `known` that `word` is a slip of the keys away from, ignoring letter case.
pub fn intended<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let word = word.to_lowercase();
    let mut best = None;
    let mut fewest_slips = usize::MAX;
    for candidate in known {
        // Short words lie close together: `label` is not a try at `level`.
        let allowed = if candidate.len() <= 5 { 1 } else { 2 };
        if candidate.len().abs_diff(word.len()) > allowed || word.len() > LONGEST_WORD {
            continue;
        }
        let slips = strsim::osa_distance(&word, &candidate.to_lowercase());
        if slips <= allowed && slips < fewest_slips {
            best = Some(candidate);
            fewest_slips = slips;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_word_may_have_more_slips() {
        assert_eq!(intended("DISBALE", ["level", "disabled"]), Some("disabled"));
        assert_eq!(intended("levle", ["level"]), Some("level"));
        assert_eq!(intended("label", ["level"]), None);
    }
}
