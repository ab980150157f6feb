//! Compares two versions of a struct or union.

use std::cell::LazyCell;

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Fields;
use super::rules::{Fate, Finding};
use super::{Comparer, Details, bytes, names};
use crate::baseline::type_ref::TypeRef;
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
        let is_passed_by_value = self.passed_by_value.contains(name);
        if old.size != new.size {
            let larger =
                Finding::Larger { may_grow: self.growing.contains(name), is_passed_by_value };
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
        let old_fields = LazyCell::new(|| Fields::new(self, self.old, name, old));
        let new_fields = LazyCell::new(|| Fields::new(self, self.new, name, new));
        let old_names: FxHashSet<&str> =
            old.members.iter().map(|member| member.name.as_str()).collect();
        let mut by_name: FxHashMap<&str, &Member> = FxHashMap::default();
        let mut added_by_place: FxHashMap<u128, Vec<&Member>> = FxHashMap::default();
        for member in &new.members {
            by_name.insert(&member.name, member);
            if !old_names.contains(member.name.as_str()) {
                added_by_place.entry(member.first_bit()).or_default().push(member);
            }
        }

        let mut new_names = FxHashSet::default();
        for (index, member) in old.members.iter().enumerate() {
            let was_reserved = self.is_reserved(name, member);
            let finding = |fate| Finding::Member { was_reserved, fate };
            let is_same =
                |now: &Member| member.bits == now.bits && self.is_same(&member.ty, &now.ty);
            let regrouped_or_lost = || {
                if self.is_regrouped(index, &old_fields, &new_fields) {
                    Fate::Regrouped
                } else {
                    Fate::Lost
                }
            };
            if let Some(&now) = by_name.get(member.name.as_str()) {
                let is_retyped = member.ty != now.ty || member.bits != now.bits;
                if is_retyped && was_reserved {
                    details.judge(
                        Detail::changed(&member.name, describe(member), describe(now)),
                        finding(Fate::Lost),
                    );
                    continue;
                }
                if is_retyped && !self.callbacks(&member.name, &member.ty, &now.ty, details) {
                    let fate = if is_same(now) {
                        Fate::Respelt
                    } else if member.size == now.size {
                        regrouped_or_lost()
                    } else {
                        Fate::Lost
                    };
                    details.judge(
                        Detail::changed(&member.name, type_of(member), type_of(now)),
                        finding(fate),
                    );
                }
                if member.first_bit() != now.first_bit() {
                    let detail = Detail::changed(
                        format!("offset of {}", member.name),
                        place(member),
                        place(now),
                    );
                    details.judge(detail.about(Topic::Offset), finding(Fate::Lost));
                }
                continue;
            }
            // A member that turns into a reserve is withdrawn, and not renamed.
            let is_new_name = |now: &&&Member| {
                !new_names.contains(&now.name)
                    && is_same(now)
                    && self.is_reserved(name, now) == was_reserved
            };
            match added_by_place.get(&member.first_bit()).into_iter().flatten().find(is_new_name) {
                Some(now) => {
                    new_names.insert(&now.name);
                    let what = format!("name of the member at {}", place(member));
                    details.judge(
                        Detail::changed(what, &member.name, &now.name),
                        finding(Fate::Renamed),
                    );
                }
                None => details.judge(
                    Detail::removed(&member.name, describe(member)),
                    finding(regrouped_or_lost()),
                ),
            }
        }
        for member in &new.members {
            if !old_names.contains(member.name.as_str()) && !new_names.contains(&member.name) {
                details.judge(Detail::added(&member.name, describe(member)), Finding::Added);
            }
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

    /// A reserve may have the library's prefix, or any if it is an array.
    pub(super) fn is_reserved(&self, record: &str, member: &Member) -> bool {
        names::is_reserved(&member.name, |word| {
            let record_words = words(record.rsplit(' ').next().unwrap_or(record));
            matches!(member.ty, TypeRef::Array { .. })
                || record_words.first().is_some_and(|first| first == word)
                || self.prefix.as_deref() == Some(word)
        })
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
