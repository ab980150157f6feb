//! The three things that are known by their names: version numbers, reserves and end markers.

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::baseline::type_ref::{TypeRef, last_word};
use crate::baseline::{Definition, Member};
use crate::word_lists::{
    MARKER_FILLERS, MARKER_WORDS, PLAIN_MARKERS, RESERVE_FILLERS, RESERVE_WORDS, SELECTOR_WORDS,
    VERSION_FIELDS, VERSION_PARTS, VERSION_WORDS, VERSIONED_THINGS,
};

/// From here up, a value only fixes the size of its enum or stands for "invalid".
const SIZE_FORCING: i128 = i32::MAX as i128;

/// Whether `name` ends in words about a version, and does not ask for one as `XY_INFO_VERSION` does.
///
/// `exists` says whether there is a constant of some name.
pub(super) fn is_version_number(name: &str, exists: impl Fn(&str) -> bool) -> bool {
    let words = words(name);
    let is_in = |list: &[&str], word: &String| list.contains(&word.as_str());
    let is_version_word = |word: &String| is_in(VERSION_WORDS, word) || is_in(VERSION_FIELDS, word);
    let Some(start) = words.iter().position(is_version_word) else { return false };
    let (before, after) = words.split_at(start);
    if !after.iter().all(|word| is_version_word(word) || is_in(VERSION_PARTS, word)) {
        return false;
    }
    // The first word is the library's.
    if before.len() <= 1 || is_in(VERSIONED_THINGS, &before[start - 1]) {
        return true;
    }
    // `XY_PRIMITIVE_PATCH` has no `XY_PRIMITIVE_MAJOR` beside it.
    let stem = name.get(..name.len().saturating_sub(words[start].len())).unwrap_or_default();
    let has_siblings = ["MAJOR", "MINOR"].iter().all(|field| exists(&format!("{stem}{field}")));
    (has_siblings || after.iter().any(|word| is_in(VERSION_WORDS, word)))
        && !before[1..].iter().any(|word| is_in(SELECTOR_WORDS, word))
}

/// Whether a member of `record` only holds room. `reserved_bytes` and `num_unused` may well be data.
pub(super) fn is_reserved(record: &str, member: &Member) -> bool {
    let name_words = words(&member.name);
    let letters: Vec<&str> = name_words
        .iter()
        .map(|word| word.trim_end_matches(|letter: char| letter.is_ascii_digit()))
        .collect();
    let says_nothing = |word: &&str| {
        word.is_empty() || RESERVE_WORDS.contains(word) || RESERVE_FILLERS.contains(word)
    };
    let [first, rest @ ..] = &letters[..] else { return false };
    if !letters.iter().any(|word| RESERVE_WORDS.contains(word)) || !rest.iter().all(says_nothing) {
        return false;
    }
    // `input_padding[2]` is data, where `hipReserved[32]` is not.
    let is_reserved_array =
        matches!(member.ty, TypeRef::Array { .. }) && rest.contains(&"reserved");
    says_nothing(first)
        || is_reserved_array
        || words(last_word(record)).first() == name_words.first()
}

/// What the names of an enum have in common.
struct EnumWords {
    of_type: Vec<String>,
    member_count: usize,
    members_per_word: FxHashMap<String, usize>,
    /// The words of the members that are the only name of their value.
    of_choices: FxHashSet<String>,
}

impl EnumWords {
    /// `XY_INFO_THREAD_COUNT` counts threads, where `XY_INFO_COUNT` counts the enum.
    fn is_about_the_enum(&self, word: &str) -> bool {
        let singular = word.strip_suffix('s').unwrap_or(word);
        let members = self.members_per_word[word];
        let is_in_most_members = members > 1 && members > self.member_count * 2 / 3;
        is_in_most_members
            || self.of_type.iter().any(|own| own == word || own == singular)
            || MARKER_FILLERS.contains(&singular)
            || MARKER_WORDS.iter().any(|marker| marker.word == word)
    }

    /// Whether `words[index]` makes a marker of a member that is an alias, or else the greatest.
    fn marks_the_end(&self, words: &[String], index: usize, is_alias: bool) -> bool {
        let Some(marker) = MARKER_WORDS.iter().find(|marker| marker.word == words[index]) else {
            return false;
        };
        let all_about_the_enum =
            |words: &[String]| words.iter().all(|word| self.is_about_the_enum(word));
        // The first word is the library's.
        let (before, after) = (words.get(1..index).unwrap_or_default(), &words[index + 1..]);
        // `xyNumTypes` stands apart from the others, so it may name them as it likes.
        let counts_them = marker.word == "num"
            && before.is_empty()
            && after.len() == 1
            && self.members_per_word["num"] == 1;
        let ends_a_range = marker.word == "last" && is_alias;
        let is_a_choice = !is_alias
            && marker.opposites.iter().any(|opposite| self.of_choices.contains(*opposite));
        (ends_a_range || all_about_the_enum(before))
            && (counts_them || all_about_the_enum(after))
            && !is_a_choice
    }
}

/// The enumerators that only mark where the others end, and so are meant to move.
pub(super) fn end_markers<'d>(enum_name: &str, definition: &'d Definition) -> FxHashSet<&'d str> {
    let enumerators = &definition.enumerators;
    let mut names_per_value: FxHashMap<i128, usize> = FxHashMap::default();
    for &value in enumerators.values() {
        *names_per_value.entry(value).or_default() += 1;
    }
    let mut common = EnumWords {
        of_type: if definition.is_anonymous { Vec::new() } else { words(last_word(enum_name)) },
        member_count: enumerators.len(),
        members_per_word: FxHashMap::default(),
        of_choices: FxHashSet::default(),
    };
    for (name, value) in enumerators {
        for word in words(name) {
            if names_per_value[value] == 1 {
                common.of_choices.insert(word.clone());
            }
            *common.members_per_word.entry(word).or_default() += 1;
        }
    }
    let greatest = enumerators.values().filter(|&&value| value < SIZE_FORCING).max();

    let mut markers = FxHashSet::default();
    for (name, value) in enumerators {
        let (words, is_alias) = (words(name), names_per_value[value] > 1);
        let is_at_an_end = is_alias || Some(value) == greatest;
        let is_plain_marker =
            words.last().is_some_and(|last| PLAIN_MARKERS.contains(&last.as_str()));
        if is_plain_marker
            || (is_at_an_end
                && (0..words.len()).any(|index| common.marks_the_end(&words, index, is_alias)))
        {
            markers.insert(name.as_str());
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
            "XY_SMI_PATCH",
            "VK_HEADER_VERSION_COMPLETE",
            "VK_EXT_FLAGS_SPEC_VERSION",
        ] {
            assert!(is_version_number(name, |other| other.starts_with("XY_SMI_")), "{name}");
        }
        for name in [
            "XY_INFO_VERSION_MAJOR",
            "XY_MAX_VERSION_LENGTH",
            "Z_VERSION_ERROR",
            "CURL_VERSION_IPV6",
            "XY_ROW_MAJOR",
            "XY_BUILD",
            "XY_HTTP_PATCH",
        ] {
            assert!(!is_version_number(name, |other| other.starts_with("XY_SMI_")), "{name}");
        }
    }

    #[test]
    fn a_member_is_reserved_if_its_name_says_nothing_else() {
        let is_reserve = |declaration: &str| {
            let (ty, name) = declaration.split_once(' ').unwrap();
            let member =
                serde_yaml::from_str(&format!("{{name: {name}, type: '{ty}', offset: 0}}"))
                    .unwrap();
            is_reserved("struct xy_info", &member)
        };
        for member in [
            "int reserved_2",
            "int _pad0",
            "int reservedForFutureUse",
            "int xy_unused",
            "int[4] hipReserved",
        ] {
            assert!(is_reserve(member), "{member}");
        }
        for member in [
            "int reserved_memory",
            "int keypad",
            "int bytes_reserved",
            "int bits",
            "int[2] input_padding",
        ] {
            assert!(!is_reserve(member), "{member}");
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
        assert_eq!(
            markers("CURLoption", "CURLOPT_URL CURLOPT_LASTENTRY CURLOPT_BLOB"),
            "CURLOPT_LASTENTRY"
        );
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
            "XY_CHANNELS_FIRST XY_NONE XY_PLANAR XY_CHANNELS_LAST",
            "XY_LAST XY_OTHER",
        ] {
            assert_eq!(markers("xy_info", names), "", "{names}");
        }
    }
}
