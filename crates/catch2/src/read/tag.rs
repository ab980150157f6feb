//! Catch2's rules for tags. One bad tag stops the whole test program as it starts.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::yaml::Text;

const SPECIAL: [&str; 6] =
    [".", "!throws", "!mayfail", "!shouldfail", "!nonportable", "!benchmark"];

/// Checks text that becomes a whole tag.
pub(crate) fn check(tag: &Text<'_>) -> Result<(), Diagnostic> {
    check_whole(tag).map_err(|error| error.at(tag.span))
}

pub(crate) fn check_whole(tag: &str) -> Result<(), Diagnostic> {
    check_characters(tag)?;
    // `[.name]` is short for `[.][name]`.
    let name = tag.strip_prefix('.').filter(|rest| !rest.is_empty()).unwrap_or(tag);
    if name.starts_with(|first: char| first.is_ascii_alphanumeric()) || SPECIAL.contains(&name) {
        return Ok(());
    }
    let error = match name {
        "" => Diagnostic::error("Catch2 refuses an empty tag"),
        _ => Diagnostic::error(format!("Catch2 refuses the tag `{tag}`"))
            .suggest(name, SPECIAL.into_iter().skip(1)),
    };
    Err(error.help("start it with an ASCII letter or digit"))
}

/// Checks text that becomes part of a tag.
pub(crate) fn check_characters(text: &str) -> Result<(), Diagnostic> {
    let is_refused =
        |char: &char| matches!(*char, '[' | ']' | char::REPLACEMENT_CHARACTER) || char.is_control();
    match text.chars().find(is_refused) {
        None => Ok(()),
        Some(char::REPLACEMENT_CHARACTER) => {
            Err(Diagnostic::error("this tag is not valid UTF-8").help("save the file as UTF-8"))
        }
        Some(char) => Err(Diagnostic::error(format!("a Catch2 tag cannot hold {char:?}"))
            .help("leave it out; the brackets are added for you")),
    }
}
