//! Compares constants and enumerators. A name may go from one kind to the other, and keep its value.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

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
        let marked = if now.is_some() { self.new } else { self.old };
        let role = match old {
            _ if marked.incidental_macros.contains(name) => Role::Incidental,
            Constant::Text(_) => Role::String,
            Constant::Integer(_) | Constant::Expression(_) => Role::Constant,
        };
        let finding = Finding::Value { name, role, is_gone: now.is_none() };
        match &now {
            Some(now) if has_more_items(old, now) => {
                details.judge(Detail::changed("value", old, now), Finding::Added)
            }
            Some(now) => details.judge(Detail::changed("value", old, now), finding),
            None => details.judge(Detail::removed("value", old).about(Topic::Presence), finding),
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
                    details.judge(
                        Detail::changed(enumerator, before, now),
                        Finding::Type { is_same: true },
                    );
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
            let is_end_marker =
                old_markers.contains(enumerator) && new_markers.contains(enumerator);
            let role = Role::Enumerator { is_in_named_enum: !old.is_anonymous, is_end_marker };
            details
                .judge(detail, Finding::Value { name: enumerator, role, is_gone: now.is_none() });
        }
        for (enumerator, value) in added {
            if added_by_value[&value].contains(&enumerator) {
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

/// `1 << 31` and `0x80000000` are one value to a program, in an enum of four bytes.
fn has_same_bits(old: i128, new: i128, size: Option<u64>) -> bool {
    let unused_bits = 128 - 8 * size.unwrap_or(8).clamp(1, 16);
    (old ^ new) << unused_bits == 0
}

/// Whether an initialiser goes on after all that it had.
fn has_more_items(old: &Constant, new: &Constant) -> bool {
    let (Constant::Expression(old), Constant::Expression(new)) = (old, new) else { return false };
    old.strip_suffix('}')
        .and_then(|items| new.strip_prefix(items))
        .is_some_and(|rest| rest.starts_with(','))
}
