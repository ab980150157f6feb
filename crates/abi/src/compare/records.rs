//! Compares two versions of a struct or union.

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Detail, changed_bytes};
use super::{Definition, Kind};
use crate::baseline::Member;
use crate::baseline::type_ref::TypeRef;

/// Compares the types of two members. The named types in them are compared by themselves.
pub(super) trait MemberTypes<'b> {
    fn are_compatible(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool;

    /// Notes that the types which were compared last differ in size.
    fn note_resized(&mut self);
}

/// The differences between two records.
#[derive(Default)]
pub(super) struct Differences {
    /// What has been done to the record itself.
    pub own: Vec<Detail>,
    /// Its size, alignment and offsets, which also change if a type that it holds does.
    pub layout: Vec<Detail>,
}

pub(super) fn compare<'b>(
    old: &'b Definition,
    new: &'b Definition,
    types: &mut impl MemberTypes<'b>,
) -> Differences {
    let mut differences = Differences::default();
    match (old.kind, new.kind) {
        // Callers hold nothing but pointers. Whether `FILE` is opaque depends on the C library.
        (Kind::Opaque, _) | (Kind::System, Kind::Opaque) => return differences,
        (_, Kind::Opaque) => {
            differences.own.push(Detail::changed("kind", old.kind.name(), "opaque"));
            return differences;
        }
        _ => {}
    }
    differences.layout.extend(changed_bytes("size", old.size, new.size));
    if let Some(detail) = changed_bytes("alignment", old.alignment, new.alignment) {
        differences.layout.push(detail);
    }
    if old.has_own_copying != new.has_own_copying {
        let what = "has a destructor or copy constructor";
        differences.own.push(Detail::changed(what, old.has_own_copying, new.has_own_copying));
    }
    if old.kind != Kind::System && new.kind != Kind::System {
        compare_members(&old.members, &new.members, types, &mut differences);
    }
    differences
}

fn compare_members<'b>(
    old: &'b [Member],
    new: &'b [Member],
    types: &mut impl MemberTypes<'b>,
    differences: &mut Differences,
) {
    let old_names: FxHashSet<&str> = old.iter().map(|member| member.name.as_str()).collect();
    let mut by_name: FxHashMap<&str, &Member> = FxHashMap::default();
    let mut added_by_place: FxHashMap<String, Vec<&Member>> = FxHashMap::default();
    for member in new {
        by_name.insert(&member.name, member);
        if !old_names.contains(member.name.as_str()) {
            added_by_place.entry(place(member)).or_default().push(member);
        }
    }

    let mut new_names_of_old = FxHashSet::default();
    // No caller reads a reserved member, so the library may do as it likes with its bytes.
    for member in old.iter().filter(|member| !is_reserved(&member.name)) {
        let name = &member.name;
        if let Some(now) = by_name.get(name.as_str()) {
            compare_member(member, now, types, differences);
            continue;
        }
        let in_its_place = added_by_place.get(&place(member)).into_iter().flatten();
        let mut alike =
            in_its_place.filter(|now| now.bits == member.bits && now.size == member.size);
        match alike.find(|now| types.are_compatible(&member.ty, &now.ty)) {
            Some(now) => {
                new_names_of_old.insert(&now.name);
                let what = format!("name of the member at {}", place(member));
                differences.own.push(Detail::changed(what, name, &now.name).harmless());
            }
            None => differences.own.push(Detail::removed(name, describe(member))),
        }
    }
    for member in new {
        let is_old =
            old_names.contains(member.name.as_str()) || new_names_of_old.contains(&member.name);
        if !is_old && !is_reserved(&member.name) {
            differences.own.push(Detail::added(&member.name, describe(member)));
        }
    }
}

fn compare_member<'b>(
    old: &'b Member,
    new: &'b Member,
    types: &mut impl MemberTypes<'b>,
    differences: &mut Differences,
) {
    if old.bits != new.bits || !types.are_compatible(&old.ty, &new.ty) {
        differences.own.push(Detail::changed(&old.name, type_of(old), type_of(new)));
    } else if old.size != new.size {
        types.note_resized();
    }
    if old.offset != new.offset || old.bit != new.bit {
        let what = format!("offset of {}", old.name);
        differences.layout.push(Detail::changed(what, place(old), place(new)));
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

/// Whether a member only holds room. `reserved_bytes` and `num_unused` may well be data.
fn is_reserved(name: &str) -> bool {
    const MARKS: [&str; 7] = ["reserved", "rsvd", "unused", "spare", "future", "pad", "padding"];
    const FILLERS: [&str; 6] = ["for", "use", "field", "fields", "bits", "internal"];
    let mut has_mark = false;
    for word in words(name) {
        let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if MARKS.contains(&word) {
            has_mark = true;
        } else if !word.is_empty() && !FILLERS.contains(&word) {
            return false;
        }
    }
    has_mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_is_reserved_if_its_name_says_nothing_else() {
        for name in ["reserved", "_pad0", "reserved_2", "reservedForFutureUse", "__unused"] {
            assert!(is_reserved(name), "{name}");
        }
        for name in ["reserved_memory", "padding_mode", "keypad", "num_unused", "bits"] {
            assert!(!is_reserved(name), "{name}");
        }
    }
}
