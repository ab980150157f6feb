//! Tells a misspelt word from one that is merely unknown.

/// The one of `known` that `word` is a slip of the keys away from, ignoring letter case.
pub fn intended<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let word = word.to_lowercase();
    let slips = |candidate: &'k str| {
        // Short words lie close together: `label` is not a try at `level`.
        let allowed = if candidate.len() <= 5 { 1 } else { 2 };
        if candidate.len().abs_diff(word.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        (distance <= allowed).then_some((distance, candidate))
    };
    known.into_iter().filter_map(slips).min_by_key(|&(distance, _)| distance).map(|(_, word)| word)
}
