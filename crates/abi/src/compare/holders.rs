//! Makes a struct that has only grown with a type inside it a part of that type's change.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Comparer, Details};
use crate::baseline::type_ref::TypeRef;
use crate::change::Topic;

impl<'b> Comparer<'b> {
    /// Follows each chain of holders down to its cause, which `causes` remembers for the whole chain.
    pub(super) fn fold_holders(&self, changes: &mut BTreeMap<&'b str, Details>) {
        let mut causes: FxHashMap<&str, &str> = FxHashMap::default();
        for &name in changes.keys() {
            let mut chain = vec![name];
            // Only a baseline that was edited by hand could lead round in a circle.
            while let Some(&last) = chain.last()
                && chain.len() <= self.old.types.len()
                && !causes.contains_key(last)
                && let Some(inner) = self.resized_part(last, changes.get(last))
            {
                chain.push(inner);
            }
            let last = chain[chain.len() - 1];
            let cause = causes.get(last).copied().unwrap_or(last);
            causes.extend(chain.into_iter().map(|link| (link, cause)));
        }
        let names: Vec<&str> = changes.keys().copied().collect();
        for name in names {
            let cause = causes[name];
            let cause_breaks =
                changes.get(cause).is_some_and(|found| found.0.iter().any(|detail| detail.breaks));
            if cause != name
                && cause_breaks
                && let Some(Details(mut details)) = changes.remove(name)
            {
                for detail in &mut details {
                    detail.holder = Some(name.to_owned());
                }
                changes.entry(cause).or_default().0.append(&mut details);
            }
        }
    }

    /// The type inside `name` whose new size explains all of its `details`.
    fn resized_part(&self, name: &str, details: Option<&Details>) -> Option<&'b str> {
        let (old, new) = (&self.old.types[name], &self.new.types[self.successors.of(name)?]);
        let details = details.map_or(&[][..], |details| &details.0);
        if details.iter().any(|detail| !matches!(detail.topic, Topic::Extent | Topic::Offset)) {
            return None;
        }
        let mut part = old.target();
        for (before, now) in old.members.iter().zip(&new.members) {
            if before.name != now.name {
                return None;
            }
            if before.size != now.size {
                part = part.or(Some(&before.ty));
            }
        }
        while let Some(TypeRef::Array { element, .. }) = part {
            part = Some(element);
        }
        part?.name()
    }
}
