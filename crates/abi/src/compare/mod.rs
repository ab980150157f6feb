//! Finds every difference between two baselines, and has the rules judge each.

mod digest;
mod fields;
mod holders;
mod names;
mod records;
mod rules;
mod signatures;
mod successors;
mod values;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::words::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use self::rules::Finding;
pub(crate) use self::rules::Rule;
use self::successors::Successors;
use self::values::Enumerator;
use crate::baseline::type_ref::TypeRef;
use crate::baseline::{Baseline, Definition, Kind};
use crate::change::{Category, Change, Detail, Topic};
use crate::{Accepted, Comparison};

/// Finds what has changed from `old` to `new`. The user's breaks are yet to be [`Accepted::take`]n.
pub fn compare(
    old: &Baseline,
    new: &Baseline,
    accepted: &Accepted<'_>,
) -> Result<Comparison, Diagnostic> {
    let comparer = Comparer {
        old,
        new,
        successors: Successors::find(old, new),
        passed_by_value: old.passed_by_value(),
        growing: accepted.growing_structs(old, new)?,
        old_enumerators: values::enumerators(old),
        new_enumerators: values::enumerators(new),
        of_fixed_size: old.of_fixed_size(),
    };
    let mut changes = Changes::default();
    comparer.includes(&mut changes);
    comparer.functions(&mut changes);
    comparer.variables(&mut changes);
    comparer.types(&mut changes);
    comparer.constants(&mut changes);

    let is_unchanged = changes.0.is_empty() && (old == new || old.version != new.version);
    let (mut breaks, compatible): (Vec<_>, Vec<_>) =
        changes.0.into_iter().partition(Change::breaks);
    let users = LazyCell::new(|| old.users());
    for change in &mut breaks {
        change.digest = Some(comparer.digest(change));
        if change.category == Category::Type {
            let symbols = users.get(change.name.as_str()).into_iter().flatten();
            change.through = symbols.map(|&symbol| symbol.to_owned()).collect();
        }
    }
    Ok(Comparison { breaks, compatible, accepted: Vec::new(), is_unchanged })
}

/// The two baselines, and what is known of each as a whole.
struct Comparer<'b> {
    old: &'b Baseline,
    new: &'b Baseline,
    successors: Successors<'b>,
    /// By their old names, as are the structs that the user lets grow.
    passed_by_value: FxHashSet<&'b str>,
    of_fixed_size: FxHashSet<&'b str>,
    growing: FxHashSet<&'b str>,
    old_enumerators: FxHashMap<&'b str, Enumerator<'b>>,
    new_enumerators: FxHashMap<&'b str, Enumerator<'b>>,
}

/// The differences in one thing.
#[derive(Default)]
struct Details(Vec<Detail>);

impl Details {
    /// The one place where a difference can become harmless. It drops one that has nothing to show.
    fn judge(&mut self, detail: Detail, finding: Finding) {
        let rule = rules::harmless(finding);
        // Two types that differ only in the name of a parameter deep inside are spelt alike.
        if rule.is_none() || detail.old != detail.new {
            self.0.push(Detail { breaks: rule.is_none(), rule, ..detail });
        }
    }

    fn breaks(&mut self, detail: Detail) {
        self.judge(detail, Finding::Other);
    }

    /// Adds a break if the values differ.
    fn differ<T: PartialEq + ToString>(&mut self, what: &str, old: T, new: T) {
        if old != new {
            self.breaks(Detail::changed(what, old, new));
        }
    }
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn add(&mut self, category: Category, name: &str, Details(mut details): Details) {
        if !details.is_empty() {
            details.sort_by_key(|detail| !detail.breaks);
            let name = name.to_owned();
            self.0.push(Change {
                category,
                name,
                details,
                through: Vec::new(),
                digest: None,
                reason: None,
            });
        }
    }

    fn add_new(&mut self, category: Category, name: &str, what: &str, value: impl ToString) {
        let mut details = Details::default();
        details.judge(Detail::added(what, value).about(Topic::Presence), Finding::Added);
        self.add(category, name, details);
    }
}

impl<'b> Comparer<'b> {
    /// Whatever a missing header declares has not been compared.
    fn includes(&self, changes: &mut Changes) {
        if !self.old.is_whole() {
            return;
        }
        if self.new.lacks_extern_c && !self.old.lacks_extern_c {
            let mut details = Details::default();
            details
                .breaks(Detail::fact("it is gone, so a library in C++ would export mangled names"));
            changes.add(Category::Include, "extern \"C\"", details);
        }
        if self.has_lost_all_marks() {
            let mut details = Details::default();
            details.breaks(Detail::fact("they are gone, so the library may hide every symbol"));
            changes.add(Category::Include, "export macros", details);
        }
        for name in self.new.missing_includes.difference(&self.old.missing_includes) {
            let mut details = Details::default();
            details.breaks(Detail::fact("not found, so what it declares is not compared"));
            changes.add(Category::Include, name, details);
        }
    }

    fn functions(&self, changes: &mut Changes) {
        for (symbol, old) in &self.old.functions {
            let mut details = Details::default();
            let new = self.new.functions.get(symbol);
            match (old, new) {
                (_, None) => details.breaks(Detail::removed("symbol", old).about(Topic::Presence)),
                (TypeRef::Function(old), Some(TypeRef::Function(new))) => {
                    self.signature(old, new, false, &mut details)
                }
                (_, Some(new)) => details.differ("type", old, new),
            }
            if new.is_some() {
                self.export_mark(symbol, &mut details);
            }
            changes.add(Category::Function, symbol, details);
        }
        for (symbol, new) in &self.new.functions {
            if self.old.functions.contains_key(symbol) {
                continue;
            }
            let name = self.new.source_names.get(symbol).unwrap_or(symbol);
            if self.old.is_whole()
                && self.old.functions.contains_key(name)
                && self.new.functions.get(name) == Some(new)
            {
                let mut details = Details::default();
                details.breaks(Detail::fact(format!(
                    "`{name}` has left `extern \"C\"`, so a library in C++ would export only this"
                )));
                changes.add(Category::Function, symbol, details);
            } else {
                changes.add_new(Category::Function, symbol, "symbol", new);
            }
        }
    }

    /// That has one cause, such as a changed macro or a flag for a static build.
    fn has_lost_all_marks(&self) -> bool {
        self.old.marked_exports.len() > 1 && self.new.marked_exports.is_empty()
    }

    fn export_mark(&self, symbol: &str, details: &mut Details) {
        let was_marked = self.old.marked_exports.contains(symbol);
        let is_marked = self.new.marked_exports.contains(symbol);
        if was_marked && !is_marked && !self.has_lost_all_marks() {
            details.breaks(Detail::fact(
                "it is no longer marked for export, so the library may hide it",
            ));
        } else if is_marked && !was_marked && self.old.is_whole() {
            details.judge(Detail::changed("marked for export", "no", "yes"), Finding::Added);
        }
    }

    fn variables(&self, changes: &mut Changes) {
        for (symbol, old) in &self.old.variables {
            let mut details = Details::default();
            match self.new.variables.get(symbol) {
                Some(new) => {
                    self.use_of_type(&old.ty, &new.ty, &mut details);
                    details.differ("const", old.is_const, new.is_const);
                    details.differ("thread-local", old.is_thread_local, new.is_thread_local);
                    self.export_mark(symbol, &mut details);
                }
                None => details.breaks(Detail::removed("symbol", &old.ty).about(Topic::Presence)),
            }
            changes.add(Category::Variable, symbol, details);
        }
        for (symbol, new) in &self.new.variables {
            if !self.old.variables.contains_key(symbol) {
                changes.add_new(Category::Variable, symbol, "symbol", &new.ty);
            }
        }
    }

    fn constants(&self, changes: &mut Changes) {
        for (name, old) in &self.old.constants {
            let mut details = Details::default();
            self.constant(name, old, &mut details);
            changes.add(Category::Constant, name, details);
        }
        for (name, new) in &self.new.constants {
            let mut details = Details::default();
            self.hidden_enumerator(name, new, &mut details);
            changes.add(Category::Constant, name, details);
            if self.is_new_constant(name, new) {
                changes.add_new(Category::Constant, name, "value", new);
            }
        }
    }

    fn types(&self, changes: &mut Changes) {
        let mut changed = BTreeMap::new();
        for (name, old) in &self.old.types {
            let mut details = Details::default();
            match self.successors.of(name) {
                Some(new_name) => self.named_type(name, new_name, &mut details),
                // Another library's type goes with its last use, and an anonymous one with its holder.
                None if !old.is_own => {}
                None => {
                    if !old.is_anonymous {
                        details.breaks(
                            Detail::removed("type", old.kind.name()).about(Topic::Presence),
                        );
                    }
                    self.enumerators(name, old, &Definition::default(), &mut details);
                }
            }
            if !details.0.is_empty() {
                changed.insert(name.as_str(), details);
            }
        }
        self.fold_holders(&mut changed);
        for (name, details) in changed {
            changes.add(Category::Type, name, details);
        }
        for (name, new) in &self.new.types {
            if self.old.is_whole() && new.is_own && self.successors.is_new(name) {
                changes.add_new(Category::Type, name, "type", new.kind.name());
            }
        }
    }

    fn named_type(&self, name: &'b str, new_name: &'b str, details: &mut Details) {
        let (old, new) = (&self.old.types[name], &self.new.types[new_name]);
        if name != new_name && !old.is_anonymous {
            details.judge(Detail::changed("name", name, new_name), Finding::Renamed);
        }
        if let Some(target) = old.target()
            && new.kind != Kind::Unknown
        {
            let itself = TypeRef::Named(new_name.to_owned());
            self.use_of_type(target, new.target().unwrap_or(&itself), details);
            // Only a typedef that sets an alignment has one.
            if new.kind == Kind::Typedef || old.alignment.is_some() {
                details.differ("alignment", bytes(old.alignment), bytes(new.alignment));
            }
            return;
        }
        if new.kind == Kind::Typedef && new.alignment.is_some() {
            details.differ("alignment", bytes(old.alignment), bytes(new.alignment));
        }
        match self.new.resolve_name(new_name) {
            Some(new_name) => self.definition(name, new_name, details),
            None => {
                let finding =
                    if old.kind == Kind::Unknown { Finding::Known } else { Finding::Other };
                details.judge(Detail::changed("type", old.kind.name(), spelling(new)), finding);
            }
        }
    }

    /// Compares two types of which neither is a typedef.
    fn definition(&self, name: &'b str, new_name: &'b str, details: &mut Details) {
        let (old, new) = (&self.old.types[name], &self.new.types[new_name]);
        let other_type = || {
            Detail::changed(
                "type",
                old.kind.name(),
                if name == new_name { new.kind.name() } else { new_name },
            )
        };
        match (old.kind, new.kind) {
            (Kind::Unknown, Kind::Unknown) => {
                if let (Some(old), Some(new)) = (&old.declared, &new.declared) {
                    details.differ("its layout is unknown, and its text", old, new);
                }
            }
            (Kind::Unknown, _) => details.judge(other_type(), Finding::Known),
            (Kind::Opaque, Kind::Unknown) => details.judge(other_type(), Finding::Added),
            (_, Kind::Unknown) => {
                let reason = new.reason.as_deref().unwrap_or("no reason is given");
                details.breaks(Detail::fact(format!("unknown in the new version: {reason}")));
            }
            _ if old.kind.is_record() && new.kind.is_record() => {
                self.record(name, old, new, details)
            }
            _ if old.size != new.size && old.kind == new.kind => {
                details.differ("size", bytes(old.size), bytes(new.size))
            }
            (Kind::Enum, Kind::Enum) => {}
            _ if old == new => {}
            _ => details.judge(
                other_type(),
                Finding::Type { is_same: self.is_same_scalar(name, new_name) },
            ),
        }
        if !old.enumerators.is_empty() && new.kind != Kind::Unknown {
            self.enumerators(name, old, new, details);
        }
    }
}

fn spelling(definition: &Definition) -> String {
    match definition.target() {
        Some(target) => target.to_string(),
        None => definition.kind.name().to_owned(),
    }
}

/// A size or an alignment.
fn bytes(count: Option<u64>) -> String {
    match count {
        Some(count) => counted(count as usize, "byte"),
        None => "natural".to_owned(),
    }
}
