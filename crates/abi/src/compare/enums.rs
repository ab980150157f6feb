//! Compares two versions of an enum.

use std::collections::BTreeMap;

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Definition;
use super::change::{Detail, changed_bytes};

/// From here up, a value only fixes the size of its enum or stands for "invalid".
const SIZE_FORCING: i128 = i32::MAX as i128;

/// `values_now` has the value of every enumerator and constant of the new version.
pub(super) fn compare(
    name: &str,
    old: &Definition,
    new: &Definition,
    values_now: &FxHashMap<&str, i128>,
) -> Vec<Detail> {
    let mut details: Vec<Detail> = changed_bytes("size", old.size, new.size).into_iter().collect();
    if old.enumerators == new.enumerators {
        return details;
    }
    let added: Vec<_> = by_value(new)
        .into_iter()
        .filter(|(name, _)| !old.enumerators.contains_key(*name))
        .collect();
    // A value lives on under a new name, or under another that it had already.
    let mut living: FxHashSet<i128> = FxHashSet::default();
    for (name, &value) in &new.enumerators {
        if old.enumerators.get(name).is_none_or(|&before| before == value) {
            living.insert(value);
        }
    }
    let bounds = bounds(name, &old.enumerators);

    for (enumerator, before) in by_value(old) {
        let now = new.enumerators.get(enumerator).or(values_now.get(enumerator));
        let mut detail = match now {
            Some(&now) if has_same_bits(before, now, old.size) => continue,
            Some(now) => Detail::changed(enumerator, before, now),
            None if living.contains(&before) => Detail::removed(enumerator, before).harmless(),
            None => Detail::removed(enumerator, before),
        };
        if bounds.contains(enumerator) {
            detail = detail.harmless();
        }
        details.push(detail);
    }
    details.extend(added.into_iter().map(|(name, value)| Detail::added(name, value)));
    details
}

/// `1 << 31` and `0x80000000` are one value to a program, in an enum of four bytes.
fn has_same_bits(old: i128, new: i128, size: Option<u64>) -> bool {
    let unused_bits = 128 - 8 * size.unwrap_or(8).clamp(1, 16);
    (old ^ new) << unused_bits == 0
}

/// The enumerators of `definition`, in the order of their values.
pub(crate) fn by_value(definition: &Definition) -> Vec<(&str, i128)> {
    let mut enumerators: Vec<_> =
        definition.enumerators.iter().map(|(name, &value)| (name.as_str(), value)).collect();
    enumerators.sort_by_key(|&(_, value)| value);
    enumerators
}

/// The enumerators that only mark where the others end, and so are meant to move.
fn bounds<'e>(enum_name: &str, enumerators: &'e BTreeMap<String, i128>) -> FxHashSet<&'e str> {
    let mut names_per_value: FxHashMap<i128, usize> = FxHashMap::default();
    let mut names_per_word: FxHashMap<String, usize> = FxHashMap::default();
    for (name, &value) in enumerators {
        *names_per_value.entry(value).or_default() += 1;
        for word in words(name) {
            *names_per_word.entry(word).or_default() += 1;
        }
    }
    let enum_words = words(enum_name);
    let is_common = |word: &String| enum_words.contains(word) || names_per_word[word] > 1;
    let greatest = enumerators.values().filter(|&&value| value < SIZE_FORCING).max();

    let mut bounds = FxHashSet::default();
    for (name, value) in enumerators {
        let is_alias = names_per_value[value] > 1;
        let is_at_end = is_alias || Some(value) == greatest;
        let words = words(name);
        for (index, word) in words.iter().enumerate() {
            // `XY_INFO_THREAD_COUNT` counts threads, where `XY_INFO_COUNT` counts the enum.
            let is_about_the_enum = words[..index].iter().all(is_common);
            let is_bound = match word.as_str() {
                "last" => is_at_end,
                "end" => is_alias,
                "count" | "num" => is_at_end && is_about_the_enum,
                "max" => is_at_end && is_about_the_enum && !names_per_word.contains_key("min"),
                _ => false,
            };
            if is_bound {
                bounds.insert(name.as_str());
            }
        }
    }
    bounds
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_is_a_bound(enum_name: &str, names: &str) -> bool {
        let names: Vec<&str> = names.split(' ').collect();
        let numbered = names.iter().map(|&name| name.to_owned()).zip(0..).collect();
        bounds(enum_name, &numbered).contains(names[names.len() - 1])
    }

    #[test]
    fn a_count_of_the_enum_is_a_bound() {
        assert!(last_is_a_bound("xy_kind", "XY_A XY_B XY_KIND_COUNT"));
        assert!(last_is_a_bound("xyOp", "xySum xyProd xyNumOps"));
        assert!(last_is_a_bound("xy_kind", "XY_A XY_LAST"));
    }

    #[test]
    fn a_value_with_a_meaning_of_its_own_is_none() {
        assert!(!last_is_a_bound("xy_info", "XY_INFO_NAME XY_INFO_THREAD_COUNT"));
        assert!(!last_is_a_bound("xyOp", "xySum xyMin xyMax"));
        assert!(!last_is_a_bound("xy_seek", "XY_SEEK_SET XY_SEEK_END"));
    }
}
