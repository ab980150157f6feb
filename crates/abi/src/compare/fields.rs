//! A record seen as its bytes: each member, and each part of one, at its offset.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Comparer, names};
use crate::Baseline;
use crate::baseline::type_ref::TypeRef;
use crate::baseline::{Definition, Kind};

/// A longer array counts as one scalar, and so does all that is left once a record has so many parts.
const LONGEST_ARRAY: u64 = 256;
const MOST_PARTS: usize = 4096;

struct Field<'b> {
    /// Empty for an element of an array.
    name: &'b str,
    ty: &'b TypeRef,
    first_bit: u128,
    size: Option<u64>,
    bits: Option<u64>,
    is_reserved: bool,
    is_in_array: bool,
    /// The fields that it is made of; none for a scalar.
    parts: Range<usize>,
}

/// The members come first, in their order.
pub(super) struct Fields<'b> {
    fields: Vec<Field<'b>>,
    by_place: FxHashMap<u128, Vec<usize>>,
    places_by_name: FxHashMap<&'b str, Vec<u128>>,
}

impl<'b> Fields<'b> {
    pub fn new(baseline: &'b Baseline, name: &str, record: &'b Definition) -> Self {
        let add_members = |fields: &mut Vec<Field<'b>>,
                           record: &'b Definition,
                           start: u128,
                           is_reserved: bool,
                           is_in_array: bool| {
            for member in &record.members {
                fields.push(Field {
                    name: &member.name,
                    ty: &member.ty,
                    first_bit: start + member.first_bit(),
                    size: member.size,
                    bits: member.bits,
                    is_reserved: is_reserved || names::is_reserved(name, member),
                    is_in_array,
                    parts: 0..0,
                });
            }
        };
        let mut fields = Vec::new();
        add_members(&mut fields, record, 0, false, false);
        let mut next = 0;
        while next < fields.len() && fields.len() < record.members.len() + MOST_PARTS {
            let Field { ty, first_bit, size, is_reserved, is_in_array, .. } = fields[next];
            let start = fields.len();
            match baseline.resolve(ty) {
                TypeRef::Array { element, length: Some(length @ 1..=LONGEST_ARRAY) } => {
                    let size = size.unwrap_or(0) / length;
                    for index in 0..*length {
                        let first_bit = first_bit + 8 * u128::from(index * size);
                        let size = Some(size);
                        fields.push(Field {
                            name: "",
                            ty: element,
                            first_bit,
                            size,
                            bits: None,
                            is_reserved,
                            is_in_array: true,
                            parts: 0..0,
                        });
                    }
                }
                TypeRef::Named(inner) => add_members(
                    &mut fields,
                    &baseline.types[inner],
                    first_bit,
                    is_reserved,
                    is_in_array,
                ),
                _ => {}
            }
            fields[next].parts = start..fields.len();
            next += 1;
        }

        let mut by_place: FxHashMap<u128, Vec<usize>> = FxHashMap::default();
        let mut places_by_name: FxHashMap<&str, Vec<u128>> = FxHashMap::default();
        for (index, field) in fields.iter().enumerate() {
            by_place.entry(field.first_bit).or_default().push(index);
            places_by_name.entry(field.name).or_default().push(field.first_bit);
        }
        Self { fields, by_place, places_by_name }
    }

    /// The fields that start where `other` does, and are as wide if it is a bit-field.
    fn beside(&self, other: &Field<'_>) -> impl Iterator<Item = &Field<'b>> {
        let indices = self.by_place.get(&other.first_bit).into_iter().flatten();
        indices.map(|&index| &self.fields[index]).filter(|field| field.bits == other.bits)
    }

    /// Whether a field has the name of `other`, but none where that is.
    fn has_elsewhere(&self, other: &Field<'_>) -> bool {
        let places = self.places_by_name.get(other.name);
        !other.name.is_empty() && places.is_some_and(|places| !places.contains(&other.first_bit))
    }

    fn scalars(&self) -> impl Iterator<Item = &Field<'b>> {
        self.fields.iter().filter(|field| field.parts.is_empty())
    }
}

impl Comparer<'_> {
    /// Whether a program still finds each scalar of the old member `index` where it looks for it.
    pub(super) fn is_regrouped(&self, index: usize, old: &Fields<'_>, new: &Fields<'_>) -> bool {
        let mut open = vec![index];
        while let Some(index) = open.pop() {
            let field = &old.fields[index];
            // Where one array is cut up into others, each index means something else.
            let is_counterpart = |now: &Field<'_>| {
                let may_be_reshaped = field.is_in_array && now.is_in_array;
                let is_retired = now.is_reserved && !field.is_reserved;
                !may_be_reshaped
                    && !is_retired
                    && !old.has_elsewhere(now)
                    && self.is_same(field.ty, now.ty)
            };
            if new.beside(field).any(is_counterpart) {
                continue;
            }
            if field.parts.is_empty()
                || new.beside(field).any(|now| self.is_other_struct(field, now))
            {
                return false;
            }
            open.extend(field.parts.clone());
        }
        true
    }

    /// Whether one struct has taken the place of another, as a signal might that of an agent.
    fn is_other_struct(&self, old: &Field<'_>, new: &Field<'_>) -> bool {
        let is_named_record = |found: &Definition| {
            matches!(found.kind, Kind::Struct | Kind::Union) && !found.is_anonymous
        };
        let Some(name) = self.new.resolve(new.ty).name() else { return false };
        let now = &self.new.types[name];
        old.size == new.size
            && self.old.definition(self.old.resolve(old.ty)).is_some_and(is_named_record)
            && is_named_record(now)
            && !(now.is_own && self.successors.is_new(name))
    }

    /// Whether both have the same scalars at the same offsets, and so travel in the same registers.
    pub(super) fn has_same_scalars(&self, old: &Fields<'_>, new: &Fields<'_>) -> bool {
        let is_kept =
            |before: &Field<'_>| new.beside(before).any(|now| self.is_same(before.ty, now.ty));
        let was_there =
            |now: &Field<'_>| old.beside(now).any(|before| self.is_same(before.ty, now.ty));
        old.scalars().all(is_kept) && new.scalars().all(was_there)
    }
}
