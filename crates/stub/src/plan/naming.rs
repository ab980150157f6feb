//! Reads from an enum's names whether it reports success, and which of its members plainly fails.

use rocm_gen_api::words;
use rocm_gen_cfront::types::Enumerator;

use crate::word_lists::{
    BOOLEANS, CAUSE_ENDINGS, CAUSES, COMMANDS, ERROR_OBJECTS, FAILURE_ENDINGS, FAILURES, MARKERS,
    NO_STATUS_PARAMETERS, NO_SUCCESS, NOT_FATAL, NOT_FINAL, PARAMETER_SUFFIXES, POINTER_SUFFIXES,
    QUESTIONS, SINGULAR_ENDINGS, STATUS_PARAMETERS, STATUS_TYPES, SUCCESS, TYPE_SUFFIXES,
};

fn ends_with(words: &[String], endings: &[&[&str]]) -> bool {
    endings.iter().any(|ending| {
        words.len() >= ending.len() && words[words.len() - ending.len()..] == **ending
    })
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// Whether an enumerator of this name says that all went well.
pub(crate) fn means_success(name: &str) -> bool {
    let words = words(name);
    ends_with(&words, SUCCESS) && !ends_with(&words, NO_SUCCESS)
}

/// Whether a type of this name is for reporting failure.
pub(crate) fn names_a_status_type(name: &str) -> bool {
    let words = words(name);
    let last = words.iter().rfind(|word| !TYPE_SUFFIXES.contains(&word.as_str()));
    last.is_some_and(|last| {
        STATUS_TYPES
            .iter()
            .any(|ending| last == ending || (ending.len() > 3 && last.ends_with(ending)))
    })
}

/// Whether a type of this name describes a failure, as `xy_error_t` and `XyStatusPtr` do.
pub(crate) fn names_an_error_object(name: &str) -> bool {
    let is_suffix = |word: &str| TYPE_SUFFIXES.contains(&word) || POINTER_SUFFIXES.contains(&word);
    let last = words(name).into_iter().rfind(|word| !is_suffix(word));
    // In `GError` and `LLVMErrorRef`, capitals hide where the word starts.
    last.is_some_and(|last| {
        ERROR_OBJECTS.iter().any(|word| last == *word || (word.len() > 4 && last.ends_with(word)))
    })
}

/// Whether a type of this name is a library's own `bool`.
pub(crate) fn names_a_truth_value(name: &str) -> bool {
    words(name).iter().any(|word| BOOLEANS.iter().any(|ending| word.ends_with(ending)))
}

/// Whether a function of this name answers yes or no.
pub(crate) fn names_a_question(name: &str) -> bool {
    let words = words(name);
    let asking = words.iter().position(|word| QUESTIONS.contains(&word.as_str()));
    asking.is_some_and(|place| place + 1 < words.len() && !has_any(&words[..place], COMMANDS))
}

/// Whether a function of this name asks if something has failed.
pub(crate) fn asks_for_a_failure(name: &str) -> bool {
    match words(name).as_slice() {
        [.., asking, subject] => {
            QUESTIONS.contains(&asking.as_str()) && FAILURES.contains(&subject.as_str())
        }
        _ => false,
    }
}

/// Whether a parameter of this name is for reporting failure.
pub(crate) fn names_a_status_parameter(name: &str) -> bool {
    let words = words(name);
    let last = words.iter().rfind(|word| !PARAMETER_SUFFIXES.contains(&word.as_str()));
    last.is_some_and(|last| STATUS_PARAMETERS.contains(&last.as_str()))
        && !has_any(&words, NO_STATUS_PARAMETERS)
}

/// Whether a parameter of this name is an array, which may be empty or an input.
pub(crate) fn names_several(name: &str) -> bool {
    name.ends_with('s')
        && name.len() > 2
        && !SINGULAR_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// How well a failure suits a stub; the lower the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Where errors are negative, callers test the sign.
    is_not_negative: bool,
    is_zero: bool,
    /// Whether it says that a caller may go on.
    is_not_fatal: bool,
    /// Whether it names a cause, as `MATRIX_TYPE_NOT_SUPPORTED` does beside `NOT_SUPPORTED`.
    is_specific: bool,
    /// Its place in [`FAILURE_ENDINGS`].
    kind: usize,
    word_count: usize,
}

fn names_a_cause_of_failure(words: &[String]) -> bool {
    has_any(words, CAUSES) || ends_with(words, CAUSE_ENDINGS)
}

/// The rank of `member`, if it plainly fails. `common` are the words that say nothing of it.
fn rank(member: &Enumerator<'_>, common: &[String]) -> Option<Rank> {
    let words = words(member.name);
    let is_marker = words.last().is_some_and(|last| MARKERS.contains(&last.as_str()));
    if is_marker || has_any(&words, NOT_FINAL) {
        return None;
    }
    let mut rank = Rank {
        is_not_negative: member.value.is_none_or(|value| value >= 0),
        is_zero: member.value == Some(0),
        is_not_fatal: has_any(&words, NOT_FATAL)
            || words
                .windows(2)
                .any(|pair| matches!(&*pair[0], "non" | "not") && pair[1] == "fatal"),
        is_specific: true,
        kind: FAILURE_ENDINGS.len(),
        word_count: words.len(),
    };
    let is_fatal = has_any(&words, &["fatal"]) && !rank.is_not_fatal;
    for (kind, endings) in FAILURE_ENDINGS.iter().enumerate() {
        if is_fatal && endings.contains(&&["fatal"][..]) {
            return Some(Rank { kind, is_specific: false, ..rank });
        }
        if let Some(ending) = endings.iter().find(|ending| ends_with(&words, &[ending])) {
            let says_nothing =
                |word: &String| common.contains(word) || word == "error" || word == "err";
            rank.is_specific = !words[..words.len() - ending.len()].iter().all(says_nothing);
            return Some(Rank { kind, ..rank });
        }
    }
    if names_a_cause_of_failure(&words) { Some(rank) } else { None }
}

/// The place of the member that best says "this cannot be done here", if any plainly fails.
pub(crate) fn failing_member(members: &[Enumerator<'_>]) -> Option<usize> {
    let successes: Vec<_> = members.iter().filter(|member| means_success(member.name)).collect();
    let common = words(successes.first().copied().or(members.first())?.name);
    let mut best = None;
    for (index, member) in members.iter().enumerate() {
        let is_success = |success: &&Enumerator<'_>| {
            success.name == member.name || (member.value.is_some() && success.value == member.value)
        };
        if !successes.iter().any(is_success)
            && let Some(rank) = rank(member, &common)
            && best.is_none_or(|(best_rank, _)| rank < best_rank)
        {
            best = Some((rank, index));
        }
    }
    best.map(|(_, index)| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failing(members: &[(&'static str, i128)]) -> Option<&'static str> {
        let members: Vec<_> =
            members.iter().map(|&(name, value)| Enumerator { name, value: Some(value) }).collect();
        Some(members[failing_member(&members)?].name)
    }

    #[test]
    fn the_widest_not_supported_wins() {
        let members = [
            ("XY_OK", 0),
            ("XY_ERROR", 1),
            ("XY_MATRIX_TYPE_NOT_SUPPORTED", 2),
            ("XY_NOT_SUPPORTED", 3),
        ];
        assert_eq!(failing(&members), Some("XY_NOT_SUPPORTED"));
    }

    #[test]
    fn a_general_failure_wins_over_one_that_names_a_cause() {
        let members = [("XY_OK", 0), ("XY_JPEG_NOT_SUPPORTED", 1), ("XY_ERROR_NOT_IMPLEMENTED", 2)];
        assert_eq!(failing(&members), Some("XY_ERROR_NOT_IMPLEMENTED"));
    }

    #[test]
    fn a_fatal_member_wins_over_one_that_is_not() {
        for other in ["XY_ERROR", "XY_NONFATAL_ERROR", "XY_ERROR_NON_FATAL", "XY_RECOVERABLE_ERROR"]
        {
            assert_eq!(
                failing(&[("XY_OK", 0), (other, 1), ("XY_FATAL_ERROR", 2)]),
                Some("XY_FATAL_ERROR")
            );
        }
        assert_eq!(
            failing(&[("XY_OK", 0), ("XY_ERROR", 1), ("XY_FATAL_IO_ERROR", 2)]),
            Some("XY_FATAL_IO_ERROR")
        );
        assert_eq!(
            failing(&[("XY_OK", 0), ("XY_ERROR_NON_FATAL", 1), ("XY_BAD_FILE", 2)]),
            Some("XY_BAD_FILE")
        );
    }

    #[test]
    fn another_name_for_success_never_fails() {
        assert_eq!(
            failing(&[("XY_NO_ERROR", 0), ("XY_ERROR", 0), ("XY_BAD_SIZE", 4)]),
            Some("XY_BAD_SIZE")
        );
        assert_eq!(failing(&[("XY_ERROR_NONE", 0), ("XY_ERROR_LAST", 1)]), None);
    }

    #[test]
    fn a_request_to_call_again_is_no_failure() {
        assert_eq!(
            failing(&[
                ("XY_CALL_PERFORM", -1),
                ("XY_OK", 0),
                ("XY_ERROR_AGAIN", 1),
                ("XY_BUSY", 2)
            ]),
            None
        );
    }

    #[test]
    fn a_negative_failure_wins_where_there_is_one() {
        assert_eq!(
            failing(&[("XY_ERROR_IO", -2), ("XY_OK", 0), ("XY_UNSUPPORTED", 1)]),
            Some("XY_ERROR_IO")
        );
    }

    #[test]
    fn a_question_is_told_from_a_command() {
        for name in ["xy_is_open", "xyHasFeature", "g_str_has_prefix"] {
            assert!(names_a_question(name), "{name}");
        }
        for name in ["can_do_start", "xy_set_is_blocking", "xy_send_as_is"] {
            assert!(!names_a_question(name), "{name}");
        }
    }

    #[test]
    fn status_parameters_are_told_by_their_last_word() {
        for name in ["errcode_ret", "pErrorCode", "xy_err", "out_status"] {
            assert!(names_a_status_parameter(name), "{name}");
        }
        for name in ["error_rate", "error_cnt", "errUChars", "n_status", "standard_error"] {
            assert!(!names_a_status_parameter(name), "{name}");
        }
    }

    #[test]
    fn status_types_are_told_by_their_last_word() {
        for name in ["hipError_t", "CURLMcode", "lzma_ret", "VkResult", "HSAKMT_STATUS"] {
            assert!(names_a_status_type(name), "{name}");
        }
        for name in ["xy_status_kind", "secret_t", "xy_mode"] {
            assert!(!names_a_status_type(name), "{name}");
        }
    }
}
