//! Compares constants and enumerators. A name may go from one kind to the other, and keep its value.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Finding, Role};
use super::{Comparer, Details, names};
use crate::Baseline;
use crate::baseline::{Constant, Definition};
use crate::change::{Detail, Topic};

/// Where an enumerator is, and its value.
#[derive(Clone, Copy)]
pub(super) struct Enumerator<'b> {
    holder: &'b str,
    value: i128,
}

pub(super) fn enumerators(baseline: &Baseline) -> FxHashMap<&str, Enumerator<'_>> {
    let mut enumerators = FxHashMap::default();
    for (holder, definition) in &baseline.types {
        for (name, &value) in &definition.enumerators {
            enumerators.insert(name.as_str(), Enumerator { holder, value });
        }
    }
    enumerators
}

impl Comparer<'_> {
    pub(super) fn constant(&self, name: &str, old: &Constant, details: &mut Details) {
        let as_enumerator = |enumerators: &FxHashMap<&str, Enumerator<'_>>| {
            enumerators.get(name).map(|enumerator| Constant::Integer(enumerator.value))
        };
        let now = self.new.constants.get(name).cloned().or(as_enumerator(&self.new_enumerators));
        // `#define XY_A XY_A` only tells `#ifdef` of an enumerator, which is compared with its enum.
        let mirrors_enumerator = as_enumerator(&self.old_enumerators).as_ref() == Some(old)
            && now == as_enumerator(&self.new_enumerators);
        if now.as_ref() == Some(old) || mirrors_enumerator {
            return;
        }
        let is_string = |value: &Constant| matches!(value, Constant::Text(_));
        // Version 1 does not say which macros are incidental.
        let was_incidental =
            self.old.incidental_macros.contains(name) || (!self.old.is_whole() && now.is_some());
        let role = if was_incidental && (now.is_none() || self.new.incidental_macros.contains(name))
        {
            Role::Incidental
        } else if is_string(old) && now.as_ref().is_none_or(is_string) {
            Role::String
        } else {
            self.version_or_other(name)
        };
        let finding = Finding::Value { role, is_gone: now.is_none() };
        match &now {
            Some(now) if self.keeps_its_items(old, now) => {
                details.judge(Detail::changed("value", old, now), Finding::MoreItems)
            }
            Some(now) => details.judge(Detail::changed("value", old, now), finding),
            None => details.judge(Detail::removed("value", old).about(Topic::Presence), finding),
        }
    }

    /// Whether an initialiser starts with all that it had. The size of a growing struct grows with it.
    fn keeps_its_items(&self, old: &Constant, new: &Constant) -> bool {
        let (Constant::Expression(old), Constant::Expression(new)) = (old, new) else {
            return false;
        };
        let Some(items) = old.strip_suffix(" }") else { return false };
        let mut new_words = new.split(' ');
        for old_word in items.split(' ') {
            let new_word = new_words.next().unwrap_or_default();
            if old_word != new_word && !self.are_sizes_of_growing_struct(old_word, new_word) {
                return false;
            }
        }
        matches!(new_words.next(), Some("," | "}"))
    }

    fn are_sizes_of_growing_struct(&self, old: &str, new: &str) -> bool {
        let (Ok(old), Ok(new)) = (old.parse(), new.parse()) else { return false };
        self.growing.iter().any(|&name| {
            let successor = self.successors.of(name).map(|name| &self.new.types[name]);
            self.old.types[name].size == Some(old)
                && successor.is_some_and(|now| now.size == Some(new))
        })
    }

    fn version_or_other(&self, name: &str) -> Role {
        let exists = |name: &str| {
            self.old.constants.contains_key(name) || self.old_enumerators.contains_key(name)
        };
        if !names::is_version_number(name, exists) {
            Role::Other
        } else if name.to_lowercase().ends_with("tweak") {
            Role::Tweak
        } else {
            Role::Version
        }
    }

    /// Reports a new macro that gives the name of an enumerator another value.
    pub(super) fn hidden_enumerator(&self, name: &str, value: &Constant, details: &mut Details) {
        if let Some(hidden) = self.new_enumerators.get(name)
            && self.old_enumerators.contains_key(name)
            && !self.old.constants.contains_key(name)
            && self.old.is_whole()
        {
            details.differ("value", &Constant::Integer(hidden.value), value);
        }
    }

    /// Whether the new baseline's constant `name` was not there in any form.
    pub(super) fn is_new_constant(&self, name: &str, value: &Constant) -> bool {
        // Version 1 has only the macros that stand for integers, so it cannot tell.
        let could_tell = self.old.is_whole() || !self.new.is_whole();
        let mirrors_enumerator = self
            .new_enumerators
            .get(name)
            .is_some_and(|found| Constant::Integer(found.value) == *value);
        could_tell
            && !mirrors_enumerator
            && !self.old.constants.contains_key(name)
            && !self.old_enumerators.contains_key(name)
    }

    /// Compares the enumerators of an old enum with those of `new`, which has none if it is no enum.
    pub(super) fn enumerators(
        &self,
        name: &str,
        old: &Definition,
        new: &Definition,
        details: &mut Details,
    ) {
        if old.enumerators == new.enumerators {
            return;
        }
        let old_markers = LazyCell::new(|| names::end_markers(name, old));
        let new_markers = LazyCell::new(|| names::end_markers(name, new));
        let mut added = new.by_value();
        added.retain(|(enumerator, _)| !old.enumerators.contains_key(*enumerator));
        let mut added_by_value: FxHashMap<i128, Vec<&str>> = FxHashMap::default();
        for &(enumerator, value) in added.iter().rev() {
            added_by_value.entry(value).or_default().push(enumerator);
        }

        for (enumerator, before) in old.by_value() {
            let now = match new.enumerators.get(enumerator) {
                Some(&value) => Some(Constant::Integer(value)),
                None => self.value_elsewhere(enumerator),
            };
            let detail = match &now {
                Some(Constant::Integer(now)) if *now == before => continue,
                Some(Constant::Integer(now))
                    if old.size == new.size && has_same_bits(before, *now, old.size) =>
                {
                    details.judge(Detail::changed(enumerator, before, now), Finding::SameBits);
                    continue;
                }
                Some(now) => Detail::changed(enumerator, before, now),
                None => match added_by_value.get_mut(&before).and_then(Vec::pop) {
                    Some(new_name) => {
                        Detail::changed(format!("name of {before}"), enumerator, new_name)
                            .about(Topic::EnumeratorName)
                    }
                    None => Detail::removed(enumerator, before),
                },
            };
            let has_moved_up = matches!(now, Some(Constant::Integer(now)) if now > before);
            let role = if has_moved_up
                && old_markers.contains(enumerator)
                && new_markers.contains(enumerator)
            {
                Role::EndMarker
            } else if old.is_anonymous {
                self.version_or_other(enumerator)
            } else {
                Role::Other
            };
            details.judge(detail, Finding::Value { role, is_gone: now.is_none() });
        }
        let not_renamings: FxHashSet<&str> = added_by_value.into_values().flatten().collect();
        for (enumerator, value) in added {
            if not_renamings.contains(enumerator) {
                details.judge(Detail::added(enumerator, value), Finding::Added);
            }
        }
    }

    /// The value of a name that has left its enum, if it is a constant now or has joined another enum.
    fn value_elsewhere(&self, name: &str) -> Option<Constant> {
        if let Some(constant) = self.new.constants.get(name) {
            return Some(constant.clone());
        }
        let Enumerator { holder, value } = *self.new_enumerators.get(name)?;
        // Two scoped enums may each have a member of this name.
        let was_there =
            self.old.types.get(holder).is_some_and(|old| old.enumerators.contains_key(name));
        if was_there { None } else { Some(Constant::Integer(value)) }
    }
}

fn has_same_bits(old: i128, new: i128, size: Option<u64>) -> bool {
    let unused_bits = 128 - 8 * size.unwrap_or(8).clamp(1, 16);
    (old ^ new) << unused_bits == 0
}
