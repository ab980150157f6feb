//! Compares two versions of a struct or union.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Fields;
use super::rules::{Fate, Finding};
use super::{Comparer, Details, bytes, names};
use crate::baseline::{Definition, Kind, Member};
use crate::change::{Detail, Topic};

impl<'b> Comparer<'b> {
    pub(super) fn record(
        &self,
        name: &str,
        old: &'b Definition,
        new: &'b Definition,
        details: &mut Details,
    ) {
        let other_kind = Detail::changed("kind", old.kind.name(), new.kind.name());
        match (old.kind, new.kind) {
            _ if old.kind == new.kind => {}
            (Kind::Opaque, _) => return details.judge(other_kind, Finding::Added),
            (_, Kind::Opaque) => {
                let is_own = old.is_own || (!self.old.is_whole() && old.kind != Kind::System);
                return details.judge(other_kind, Finding::Hidden { is_own });
            }
            (Kind::System, _) | (_, Kind::System) => return details.breaks(other_kind),
            _ => details.judge(other_kind, Finding::Keyword),
        }
        if old.size != new.size {
            let larger = Finding::Larger {
                may_grow: self.growing.contains(name),
                is_size_relied_on: self.passed_by_value.contains(name)
                    || self.of_fixed_size.contains(name),
            };
            let detail =
                Detail::changed("size", bytes(old.size), bytes(new.size)).about(Topic::Extent);
            details.judge(detail, if new.size > old.size { larger } else { Finding::Other });
        }
        if old.alignment != new.alignment {
            details.breaks(
                Detail::changed("alignment", bytes(old.alignment), bytes(new.alignment))
                    .about(Topic::Extent),
            );
        }
        details.differ(
            "has a destructor or copy constructor",
            old.has_own_copying,
            new.has_own_copying,
        );
        if old.members != new.members {
            self.members(name, old, new, details);
        }
    }

    fn members(&self, name: &str, old: &'b Definition, new: &'b Definition, details: &mut Details) {
        let old_fields = LazyCell::new(|| Fields::new(self.old, name, old));
        let new_fields = LazyCell::new(|| Fields::new(self.new, name, new));
        let old_names: FxHashSet<&str> =
            old.members.iter().map(|member| member.name.as_str()).collect();
        let mut by_name: FxHashMap<&str, &Member> = FxHashMap::default();
        let mut added: BTreeMap<u128, Vec<&Member>> = BTreeMap::new();
        for member in &new.members {
            by_name.insert(&member.name, member);
            if !old_names.contains(member.name.as_str()) {
                added.entry(member.first_bit()).or_default().push(member);
            }
        }

        for (index, member) in old.members.iter().enumerate() {
            let was_reserved = names::is_reserved(name, member);
            let regrouped_or_lost = || {
                if !was_reserved && self.is_regrouped(index, &old_fields, &new_fields) {
                    Fate::Regrouped
                } else {
                    Fate::Lost
                }
            };
            if let Some(now) = by_name.get(member.name.as_str()) {
                self.kept_member(member, now, was_reserved, regrouped_or_lost, details);
                continue;
            }
            // A member that turns into a reserve is withdrawn, and not renamed.
            let in_its_place = added.entry(member.first_bit()).or_default();
            let renamed = in_its_place.iter().position(|now| {
                self.is_same_member(member, now) && names::is_reserved(name, now) == was_reserved
            });
            if let Some(now) = renamed.map(|index| in_its_place.remove(index)) {
                let detail = Detail::changed(
                    format!("name of the member at {}", place(member)),
                    &member.name,
                    &now.name,
                );
                details.judge(detail, Finding::Member { was_reserved, fate: Fate::Renamed });
            } else {
                let detail = Detail::removed(&member.name, describe(member));
                details.judge(detail, Finding::Member { was_reserved, fate: regrouped_or_lost() });
            }
        }
        for member in added.into_values().flatten() {
            details.judge(Detail::added(&member.name, describe(member)), Finding::Added);
        }

        let is_harmless_so_far =
            !details.0.is_empty() && details.0.iter().all(|detail| !detail.breaks);
        if is_harmless_so_far
            && self.passed_by_value.contains(name)
            && !self.has_same_scalars(&old_fields, &new_fields)
        {
            details.breaks(Detail::fact("it is passed by value, and its scalars differ"));
        }
    }

    /// Compares a member that has kept its name.
    fn kept_member(
        &self,
        old: &Member,
        new: &Member,
        was_reserved: bool,
        regrouped_or_lost: impl Fn() -> Fate,
        details: &mut Details,
    ) {
        let finding = |fate| Finding::Member { was_reserved, fate };
        let is_retyped = old.ty != new.ty || old.bits != new.bits;
        if is_retyped && was_reserved {
            return details.judge(
                Detail::changed(&old.name, describe(old), describe(new)),
                finding(Fate::Lost),
            );
        }
        if is_retyped && !self.callbacks(&old.name, &old.ty, &new.ty, details) {
            let is_either_a_record = [self.old.kind(&old.ty), self.new.kind(&new.ty)]
                .into_iter()
                .flatten()
                .any(Kind::is_record);
            let fate = if self.is_same_member(old, new) {
                Fate::Respelt
            } else if is_either_a_record && old.size == new.size {
                regrouped_or_lost()
            } else {
                Fate::Lost
            };
            details.judge(Detail::changed(&old.name, type_of(old), type_of(new)), finding(fate));
        }
        if old.first_bit() != new.first_bit() {
            let detail = Detail::changed(format!("offset of {}", old.name), place(old), place(new));
            details.judge(detail.about(Topic::Offset), finding(Fate::Lost));
        }
    }

    fn is_same_member(&self, old: &Member, new: &Member) -> bool {
        old.bits == new.bits && self.is_same(&old.ty, &new.ty)
    }
}

fn place(member: &Member) -> String {
    match member.bit {
        Some(bit) => format!("{} bit {bit}", member.offset),
        None => member.offset.to_string(),
    }
}

fn type_of(member: &Member) -> String {
    match member.bits {
        Some(bits) => format!("{}:{bits}", member.ty),
        None => member.ty.to_string(),
    }
}

fn describe(member: &Member) -> String {
    format!("{} at {}", type_of(member), place(member))
}
