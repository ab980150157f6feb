//! Splits identifiers into words, and joins names to their namespaces.

/// `name` as C++ spells it from outside `scopes`.
pub fn qualified(scopes: &[&str], name: &str) -> String {
    [scopes, &[name]].concat().join("::")
}

/// The words of `identifier` in small letters: `hipErrorNoDevice` and `HIP_ERROR_NO_DEVICE` are alike.
pub fn words(identifier: &str) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_style_gives_the_same_words() {
        assert_eq!(words("hipErrorNoDevice"), ["hip", "error", "no", "device"]);
        assert_eq!(words("__HIP_ERROR_NO_DEVICE"), ["hip", "error", "no", "device"]);
        assert_eq!(words("sqlite3_open"), ["sqlite3", "open"]);
    }
}
