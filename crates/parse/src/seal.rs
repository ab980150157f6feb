//! A last line by which a generated file shows that nobody has edited it.

/// The seal for the text `before` it, as a comment that starts with `comment`.
pub fn line(comment: &str, before: &str) -> String {
    format!("{comment} rocm-gen: seal {:016x}\n", twox_hash::XxHash3_64::oneshot(before.as_bytes()))
}

/// Whether `text` ends in its seal. Its line ends may have been converted.
pub fn is_intact(comment: &str, text: &str) -> bool {
    let text = text.replace('\r', "");
    let (before, last_line) = text.split_at(text.trim_end().rfind('\n').map_or(0, |end| end + 1));
    last_line == line(comment, before)
}
