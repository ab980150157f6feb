//! The three things that are known by their names: version numbers, reserves and end markers.

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::baseline::Definition;
use crate::word_lists::{
    MARKER_FILLERS, MARKER_WORDS, RESERVE_FILLERS, RESERVE_WORDS, SELECTOR_WORDS, VERSION_PARTS,
    VERSION_WORDS,
};

/// From here up, a value only fixes the size of its enum or stands for "invalid".
const SIZE_FORCING: i128 = i32::MAX as i128;

/// Whether `name` ends in words about a version, and does not ask for one as `XY_INFO_VERSION` does.
pub(super) fn is_version_number(name: &str) -> bool {
    let words = words(name);
    let is_version_word = |word: &String| VERSION_WORDS.contains(&word.as_str());
    let Some(start) = words.iter().position(is_version_word) else { return false };
    let (before, after) = words.split_at(start);
    // The first word is the library's.
    !before.iter().skip(1).any(|word| SELECTOR_WORDS.contains(&word.as_str()))
        && after.iter().all(|word| is_version_word(word) || VERSION_PARTS.contains(&word.as_str()))
}

/// Whether a member only holds room. `reserved_bytes` and `num_unused` may well be data.
///
/// `is_prefix` says whether its first word may be passed over.
pub(super) fn is_reserved(name: &str, is_prefix: impl Fn(&str) -> bool) -> bool {
    let mut has_reserve_word = false;
    for (index, word) in words(name).iter().enumerate() {
        let letters = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if RESERVE_WORDS.contains(&letters) {
            has_reserve_word = true;
        } else if !(letters.is_empty()
            || RESERVE_FILLERS.contains(&letters)
            || (index == 0 && is_prefix(word)))
        {
            return false;
        }
    }
    has_reserve_word
}

/// The enumerators that only mark where the others end, and so are meant to move.
pub(super) fn end_markers<'d>(enum_name: &str, definition: &'d Definition) -> FxHashSet<&'d str> {
    let enumerators = &definition.enumerators;
    let mut names_per_value: FxHashMap<i128, usize> = FxHashMap::default();
    for &value in enumerators.values() {
        *names_per_value.entry(value).or_default() += 1;
    }
    let mut names_per_word: FxHashMap<String, usize> = FxHashMap::default();
    let mut words_of_choices = FxHashSet::default();
    for (name, value) in enumerators {
        for word in words(name) {
            if names_per_value[value] == 1 {
                words_of_choices.insert(word.clone());
            }
            *names_per_word.entry(word).or_default() += 1;
        }
    }
    let enum_words = if definition.is_anonymous {
        Vec::new()
    } else {
        words(enum_name.rsplit(' ').next().unwrap_or_default())
    };
    // `XY_INFO_THREAD_COUNT` counts threads, where `XY_INFO_COUNT` counts the enum.
    let is_about_the_enum = |word: &String| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        enum_words.iter().any(|own| own == word || own == singular)
            || MARKER_FILLERS.contains(&singular)
            || MARKER_WORDS.iter().any(|marker| marker.word == word)
            || (names_per_word[word] > 1 && 3 * names_per_word[word] > 2 * enumerators.len())
    };
    let greatest = enumerators.values().filter(|&&value| value < SIZE_FORCING).max();

    let mut markers = FxHashSet::default();
    for (name, value) in enumerators {
        let is_alias = names_per_value[value] > 1;
        if !is_alias && Some(value) != greatest {
            continue;
        }
        let words = words(name);
        for (index, word) in words.iter().enumerate() {
            let Some(marker) = MARKER_WORDS.iter().find(|marker| marker.word == word) else {
                continue;
            };
            let (before, after) = (&words[..index], &words[index + 1..]);
            // `xyNumTypes` stands apart from the others, so it may name them as it likes.
            let counts_them =
                word == "num" && index <= 1 && after.len() == 1 && names_per_word[word] == 1;
            let has_opposite =
                marker.opposites.iter().any(|opposite| words_of_choices.contains(*opposite));
            if (marker.may_end_a_range || before.iter().all(is_about_the_enum))
                && (counts_them || after.iter().all(is_about_the_enum))
                && (is_alias || !has_opposite)
            {
                markers.insert(name.as_str());
            }
        }
    }
    markers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_number_is_told_from_what_is_about_one() {
        for name in [
            "NCCL_MINOR",
            "XY_VERSION",
            "xyVersionPatch",
            "XY_VERSION_NUM",
            "XY_TABLE_STEP_VERSION",
            "ZLIB_VERNUM",
        ] {
            assert!(is_version_number(name), "{name}");
        }
        for name in [
            "XY_INFO_VERSION_MAJOR",
            "XY_MAX_VERSION_LENGTH",
            "Z_VERSION_ERROR",
            "CURL_VERSION_IPV6",
            "XY_ROW_MAJOR",
            "XY_BUILD",
        ] {
            assert!(!is_version_number(name), "{name}");
        }
    }

    #[test]
    fn a_member_is_reserved_if_its_name_says_nothing_else() {
        let is_prefix = |word: &str| word == "hip";
        for name in
            ["reserved", "_pad0", "reserved_2", "reservedForFutureUse", "__unused", "hipReserved"]
        {
            assert!(is_reserved(name, is_prefix), "{name}");
        }
        for name in ["reserved_memory", "padding_mode", "keypad", "num_unused", "bits", "hip"] {
            assert!(!is_reserved(name, is_prefix), "{name}");
        }
    }

    /// A name that starts with `=` has the value of the one before it.
    fn markers(enum_name: &str, names: &str) -> String {
        let (mut definition, mut value) = (Definition::default(), 0);
        for name in names.split(' ') {
            value += i128::from(!name.starts_with('='));
            definition.enumerators.insert(name.trim_start_matches('=').to_owned(), value);
        }
        let mut markers: Vec<&str> = end_markers(enum_name, &definition).into_iter().collect();
        markers.sort_unstable();
        markers.join(" ")
    }

    #[test]
    fn an_end_marker_is_about_its_enum() {
        assert_eq!(markers("xy_kind", "XY_A XY_B XY_KIND_COUNT"), "XY_KIND_COUNT");
        assert_eq!(markers("xyKind", "xySum xyProd xyNumTypes"), "xyNumTypes");
        assert_eq!(markers("CURLoption", "CURLOPT_URL CURLOPT_LASTENTRY"), "CURLOPT_LASTENTRY");
        assert_eq!(
            markers("xy_extension_t", "XY_A =XY_AMD_LAST_EXTENSION XY_B"),
            "XY_AMD_LAST_EXTENSION"
        );
        assert_eq!(
            markers("xy_info", "XY_INFO_A XY_INFO_LAST_ERROR =XY_INFO_LAST"),
            "XY_INFO_LAST"
        );
    }

    #[test]
    fn a_value_with_a_meaning_of_its_own_is_none() {
        for names in [
            "XY_INFO_NAME XY_INFO_THREAD_ID XY_INFO_THREAD_COUNT",
            "XY_INFO_MAX_WAVES XY_INFO_NAME XY_INFO_MAX_SIZE",
            "XY_INFO_NAME XY_INFO_NUM_CORES",
            "xySum xyMin xyMax",
            "XY_SEEK_SET XY_SEEK_END",
            "XY_PICK_FIRST XY_PICK_LAST",
            "XY_LAST XY_OTHER",
        ] {
            assert_eq!(markers("xy_info", names), "", "{names}");
        }
    }
}
