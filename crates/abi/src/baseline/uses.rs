//! Which types the symbols of a baseline lead to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::type_ref::{TypeRef, last_word};
use super::{Baseline, Definition};

/// Every symbol may reach every type, so only this many are remembered for each.
pub(crate) const MOST_USERS: usize = 100;

impl Baseline {
    fn symbols(&self) -> impl Iterator<Item = (&String, &TypeRef)> {
        let variables = self.variables.iter().map(|(symbol, variable)| (symbol, &variable.ty));
        self.functions.iter().chain(variables)
    }

    /// Every use of a type, by a symbol or by another type.
    pub(super) fn uses(&self) -> impl Iterator<Item = &TypeRef> {
        self.symbols().map(|(_, ty)| ty).chain(self.types.values().flat_map(Definition::parts))
    }

    /// For each type that a symbol reaches, the first of those that do.
    pub(crate) fn users(&self) -> FxHashMap<&str, Vec<&str>> {
        let mut parts: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for (name, definition) in &self.types {
            parts.insert(name, definition.parts().flat_map(TypeRef::names).collect());
        }
        let mut users: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for (symbol, ty) in self.symbols() {
            let mut open = ty.names();
            while let Some(name) = open.pop() {
                let known = users.entry(name).or_default();
                // If its list is full, so are those of its parts.
                if known.len() < MOST_USERS && known.last() != Some(&symbol.as_str()) {
                    known.push(symbol);
                    open.extend(&parts[name]);
                }
            }
        }
        users
    }

    /// The types that `roots` are, or lead to.
    pub(crate) fn reached_from<'b>(&'b self, mut roots: Vec<&'b str>) -> FxHashSet<&'b str> {
        let mut reached = FxHashSet::default();
        while let Some(name) = roots.pop() {
            if reached.insert(name) {
                roots.extend(self.types[name].parts().flat_map(TypeRef::names));
            }
        }
        reached
    }

    /// The types that the symbols name.
    pub(crate) fn types_of_symbols(&self) -> Vec<&str> {
        self.symbols().flat_map(|(_, ty)| ty.names()).collect()
    }

    /// The types that a function or a callback takes or returns by value, and those inside them.
    pub(crate) fn passed_by_value(&self) -> FxHashSet<&str> {
        let mut open = Vec::new();
        for ty in self.uses() {
            for function in ty.functions() {
                open.push(&function.result);
                for parameter in &function.parameters {
                    // An array is passed as a pointer.
                    if self.resolve(&parameter.ty).name().is_some() {
                        open.push(&parameter.ty);
                    }
                }
            }
        }
        self.held_by_value(open)
    }

    /// The types whose size programs rely on though they pass no value: those of variables and of elements.
    pub(crate) fn of_fixed_size(&self) -> FxHashSet<&str> {
        let mut open: Vec<&TypeRef> =
            self.variables.values().map(|variable| &variable.ty).collect();
        for ty in self.uses() {
            ty.walk(&mut |part| {
                if let TypeRef::Array { element, .. } = part {
                    open.push(element);
                }
            });
        }
        self.held_by_value(open)
    }

    fn held_by_value<'b>(&'b self, mut open: Vec<&'b TypeRef>) -> FxHashSet<&'b str> {
        let mut passed = FxHashSet::default();
        while let Some(ty) = open.pop() {
            match ty {
                TypeRef::Array { element, .. } => open.push(element),
                TypeRef::Named(name) if passed.insert(name.as_str()) => {
                    open.extend(self.types[name].parts());
                }
                _ => {}
            }
        }
        passed
    }

    /// Drops whatever has an excluded name. A type stays for as long as anything else leads to it.
    pub fn exclude(&mut self, is_excluded: impl Fn(&str) -> bool) {
        let source_names = &self.source_names;
        let is_kept = |symbol: &String| !is_excluded(source_names.get(symbol).unwrap_or(symbol));
        self.functions.retain(|symbol, _| is_kept(symbol));
        self.variables.retain(|symbol, _| is_kept(symbol));
        self.marked_exports.retain(is_kept);
        self.source_names.retain(|_, name| !is_excluded(name));
        self.constants.retain(|name, _| !is_excluded(name));
        self.incidental_macros.retain(|name| !is_excluded(name));
        for definition in self.types.values_mut() {
            definition.enumerators.retain(|name, _| !is_excluded(name));
        }

        let mut roots = self.types_of_symbols();
        for (name, definition) in &self.types {
            // A tag follows its keyword, and the name of an anonymous enum ends in an enumerator.
            let has_more = definition.is_anonymous && !definition.enumerators.is_empty();
            if definition.is_own && (has_more || !is_excluded(last_word(name))) {
                roots.push(name);
            }
        }
        let reached: FxHashSet<String> =
            self.reached_from(roots).into_iter().map(str::to_owned).collect();
        self.types.retain(|name, _| reached.contains(name));
    }
}
