//! Splits identifiers into words, and joins names into messages.

/// The words of `identifier` in small letters: `hipErrorNoDevice` and `HIP_ERROR_NO_DEVICE` are alike.
pub(crate) fn words(identifier: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for letter in identifier.chars() {
        let starts_word = previous == '_' || (letter.is_uppercase() && !previous.is_uppercase());
        previous = letter;
        match words.last_mut() {
            _ if letter == '_' => {}
            Some(word) if !starts_word => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_lowercase().to_string()),
        }
    }
    words
}

/// The first few of `names` and how many more there are, so that one cause is one message.
pub(crate) fn first_few<S: AsRef<str>>(names: &[S]) -> String {
    // One more name takes no more room than saying that there is one.
    let shown = if names.len() > 5 { 4 } else { names.len() };
    let quoted: Vec<String> =
        names.iter().take(shown).map(|name| format!("`{}`", name.as_ref())).collect();
    match quoted.split_last() {
        _ if names.len() > shown => {
            format!("{} and {} more", quoted.join(", "), names.len() - shown)
        }
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

/// `one` if `count` is 1, and else `many`.
pub(crate) fn by_number<'t>(count: usize, one: &'t str, many: &'t str) -> &'t str {
    if count == 1 { one } else { many }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_style_gives_the_same_words() {
        assert_eq!(words("hipErrorNoDevice"), ["hip", "error", "no", "device"]);
        assert_eq!(words("__HIP_ERROR_NO_DEVICE"), ["hip", "error", "no", "device"]);
        assert_eq!(words("sqlite3_open"), ["sqlite3", "open"]);
    }

    #[test]
    fn a_long_list_is_cut_short() {
        assert_eq!(first_few(&["a"]), "`a`");
        assert_eq!(first_few(&["a", "b", "c"]), "`a`, `b` and `c`");
        assert_eq!(first_few(&["a", "b", "c", "d", "e", "f"]), "`a`, `b`, `c`, `d` and 2 more");
    }
}
