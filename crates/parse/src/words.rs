//! Counts and lists, as messages give them.

/// The first few of `names` and how many more there are, so that one cause is one message.
pub fn first_few<S: AsRef<str>>(names: &[S]) -> String {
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
pub fn by_number<'t>(count: usize, one: &'t str, many: &'t str) -> &'t str {
    if count == 1 { one } else { many }
}

/// `1 case` or `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", by_number(count, "", "s"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_short() {
        assert_eq!(first_few(&["a"]), "`a`");
        assert_eq!(first_few(&["a", "b", "c"]), "`a`, `b` and `c`");
        assert_eq!(first_few(&["a", "b", "c", "d", "e", "f"]), "`a`, `b`, `c`, `d` and 2 more");
    }
}
