//! Finds the new type that stands for each old one: its namesake, or else what it was renamed to.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Baseline;
use crate::baseline::type_ref::TypeRef;
use crate::baseline::{Definition, Kind};

pub(super) struct Successors<'b> {
    old: &'b Baseline,
    new: &'b Baseline,
    /// The new name of each type whose old name is gone. No two have the same.
    new_names: FxHashMap<&'b str, &'b str>,
    taken: FxHashSet<&'b str>,
    /// The old types whose parts have yet to be paired with those of their successors.
    open: Vec<&'b str>,
}

impl<'b> Successors<'b> {
    pub fn find(old: &'b Baseline, new: &'b Baseline) -> Self {
        let mut successors = Self {
            old,
            new,
            new_names: FxHashMap::default(),
            taken: FxHashSet::default(),
            open: Vec::new(),
        };
        if old.types.keys().any(|name| successors.of(name).is_none()) {
            successors.pair_by_use();
            successors.pair_by_enumerators();
            successors.pair_by_shape();
        }
        successors
    }

    /// The name in the new baseline of the type that the old one calls `name`.
    pub fn of(&self, name: &str) -> Option<&'b str> {
        match self.new.types.get_key_value(name) {
            Some((same, _)) => Some(same),
            None => self.new_names.get(name).copied(),
        }
    }

    /// Whether a type of the new baseline stands for none of the old.
    pub fn is_new(&self, name: &str) -> bool {
        !self.old.types.contains_key(name) && !self.taken.contains(name)
    }

    /// A type is renamed if a new name stands where it stood.
    fn pair_by_use(&mut self) {
        for (symbol, old) in &self.old.functions {
            if let Some(new) = self.new.functions.get(symbol) {
                self.walk(old, new);
            }
        }
        for (symbol, old) in &self.old.variables {
            if let Some(new) = self.new.variables.get(symbol) {
                self.walk(&old.ty, &new.ty);
            }
        }
        self.open.extend(self.old.types.keys().map(String::as_str));
        self.walk_open_types();
    }

    fn pair_by_enumerators(&mut self) {
        let mut holders: FxHashMap<&str, &str> = FxHashMap::default();
        for (name, definition) in &self.new.types {
            holders.extend(definition.enumerators.keys().map(|key| (key.as_str(), name.as_str())));
        }
        for (name, definition) in &self.old.types {
            if let Some(holder) =
                definition.enumerators.keys().find_map(|key| holders.get(key.as_str()))
            {
                self.pair(name, holder);
            }
        }
    }

    /// No symbol shows where an unused type has gone. It is renamed if just one new type has its contents.
    fn pair_by_shape(&mut self) {
        let used = self.old.reached_from(self.old.types_of_symbols());
        // Typedefs come last, since they may name what has been renamed.
        for wants_typedefs in [false, true] {
            let is_due = |definition: &Definition| {
                definition.is_own && (definition.kind == Kind::Typedef) == wants_typedefs
            };
            let mut by_shape: BTreeMap<String, Candidates<'b>> = BTreeMap::new();
            for (name, definition) in &self.old.types {
                if is_due(definition) && !used.contains(name.as_str()) && self.of(name).is_none() {
                    let in_new_words = |name: &str| self.of(name).unwrap_or(name).to_owned();
                    by_shape.entry(shape(definition, in_new_words)).or_default().gone.push(name);
                }
            }
            for (name, definition) in &self.new.types {
                if is_due(definition) && self.is_new(name) {
                    by_shape.entry(shape(definition, str::to_owned)).or_default().new.push(name);
                }
            }
            for Candidates { gone, new } in by_shape.into_values() {
                if let ([old_name], [new_name]) = (&gone[..], &new[..]) {
                    self.pair(old_name, new_name);
                }
            }
            self.walk_open_types();
        }
    }

    /// Takes `new_name` for the new name of `old_name`, if it can be.
    fn pair(&mut self, old_name: &'b str, new_name: &'b str) -> bool {
        let (old, new) = (&self.old.types[old_name], &self.new.types[new_name]);
        if self.of(old_name).is_some()
            || !(old.kind == new.kind || (old.kind.is_record() && new.kind.is_record()))
        {
            return false;
        }
        // A struct is called by its first typedef, so it may have had the new name all along.
        let was_alias = self.old.resolve_name(new_name) == Some(old_name);
        let is_renaming =
            self.is_new(new_name) && may_be_renamed(self.old, old) && may_be_renamed(self.new, new);
        if was_alias || is_renaming {
            self.new_names.insert(old_name, new_name);
            self.taken.insert(new_name);
            self.open.push(old_name);
        }
        was_alias || is_renaming
    }

    fn walk_open_types(&mut self) {
        while let Some(old_name) = self.open.pop() {
            let Some(new_name) = self.of(old_name) else { continue };
            let (old, new) = (&self.old.types[old_name], &self.new.types[new_name]);
            match (old.target(), new.target()) {
                (Some(old), Some(new)) => self.walk(old, new),
                (Some(old), None) => {
                    if let Some(old_name) = self.old.resolve(old).name() {
                        self.pair(old_name, new_name);
                    }
                }
                (None, _) => {
                    let Some(new_name) = self.new.resolve_name(new_name) else { continue };
                    self.taken.insert(new_name);
                    self.walk_members(old, &self.new.types[new_name]);
                }
            }
        }
    }

    fn walk_members(&mut self, old: &'b Definition, new: &'b Definition) {
        let by_name: FxHashMap<&str, &TypeRef> =
            new.members.iter().map(|member| (member.name.as_str(), &member.ty)).collect();
        let by_place: FxHashMap<u128, &TypeRef> =
            new.members.iter().rev().map(|member| (member.first_bit(), &member.ty)).collect();
        for member in &old.members {
            if let Some(ty) =
                by_name.get(member.name.as_str()).or(by_place.get(&member.first_bit()))
            {
                self.walk(&member.ty, ty);
            }
        }
    }

    /// Pairs the names that stand in the same places of two types.
    fn walk(&mut self, old: &'b TypeRef, new: &'b TypeRef) {
        use TypeRef::{Array, Function, Named, Pointer};
        if let (Named(old), Named(new)) = (old, new)
            && (self.of(old) == Some(new) || self.pair(old, new))
        {
            return;
        }
        match (self.old.resolve(old), self.new.resolve(new)) {
            (Named(old), Named(new)) => {
                self.pair(old, new);
            }
            (
                Pointer(old) | Array { element: old, .. },
                Pointer(new) | Array { element: new, .. },
            ) => {
                self.walk(old, new);
            }
            (Function(old), Function(new)) => {
                self.walk(&old.result, &new.result);
                if old.parameters.len() == new.parameters.len() {
                    for (old, new) in old.parameters.iter().zip(&new.parameters) {
                        self.walk(&old.ty, &new.ty);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The names of the types that have one shape.
#[derive(Default)]
struct Candidates<'b> {
    gone: Vec<&'b str>,
    new: Vec<&'b str>,
}

/// What stays of a definition if it is renamed. `rename` gives the new name of each type in a typedef.
fn shape(definition: &Definition, rename: impl Fn(&str) -> String) -> String {
    let mut shape =
        format!("{} {:?} {:?}", definition.kind.name(), definition.size, definition.declared);
    for member in &definition.members {
        shape += &format!(" {} {}", member.name, member.offset);
    }
    for name in definition.enumerators.keys() {
        shape += &format!(" {name}");
    }
    if let Some(mut ty) = definition.ty.clone() {
        ty.rename(&rename);
        shape += &format!(" {ty} {:?}", ty.parameter_names());
    }
    shape
}

/// Another library's type is in a baseline only while it is used, so its going is no renaming.
fn may_be_renamed(baseline: &Baseline, definition: &Definition) -> bool {
    let may_be_own = !baseline.is_whole()
        && matches!(definition.kind, Kind::Struct | Kind::Union | Kind::Opaque);
    definition.is_own || definition.is_anonymous || may_be_own
}
