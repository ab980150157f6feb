//! What tells one break from any other change to the same thing.

use twox_hash::XxHash3_64;

use super::Comparer;
use crate::baseline::render::entry;
use crate::baseline::type_ref::TypeRef;
use crate::change::{Category, Change};

impl Comparer<'_> {
    /// Users store this. It is made of the baselines' entries, whose format stays, and not of the report's words.
    pub(super) fn digest(&self, change: &Change) -> String {
        let mut names = vec![change.name.as_str()];
        names.extend(change.details.iter().filter_map(|detail| detail.holder.as_deref()));
        names.sort_unstable();
        names.dedup();
        let mut text = String::new();
        for name in names {
            let new_name = if change.category == Category::Type {
                self.successors.of(name).unwrap_or(name)
            } else {
                name
            };
            text += &format!(
                "{}\n{}\n",
                entry(self.old, change.category, name),
                entry(self.new, change.category, new_name)
            );
            // A new type is compared with nothing, so a later change to it has to show here.
            for part in
                self.new_parts(change.category, new_name).into_iter().flat_map(TypeRef::names)
            {
                if self.successors.is_new(part) {
                    text += &entry(self.new, Category::Type, part);
                }
            }
        }
        format!("{:016x}", XxHash3_64::oneshot(text.as_bytes()))
    }

    fn new_parts(&self, category: Category, name: &str) -> Vec<&TypeRef> {
        match category {
            Category::Function => self.new.functions.get(name).into_iter().collect(),
            Category::Variable => {
                self.new.variables.get(name).into_iter().map(|variable| &variable.ty).collect()
            }
            Category::Type => {
                self.new.types.get(name).into_iter().flat_map(|found| found.parts()).collect()
            }
            Category::Constant | Category::Include => Vec::new(),
        }
    }
}
