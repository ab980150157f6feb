//! Compares two baselines by their structure.
//!
//! Each pair of named types is compared once, by itself, and remembers what uses it. So a change is
//! reported at its cause, and the functions that lead there are found by walking back.

pub(crate) mod change;
pub(crate) mod enums;
mod records;
mod registers;

use rocm_gen_parse::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use self::change::{Category, Change, Detail, changed_bytes};
use super::baseline::{Baseline, Definition, Kind, Variable};
use crate::Comparison;
use crate::baseline::type_ref::{FunctionType, TypeRef};

/// Finds what has changed from `old` to `new`.
pub fn compare(old: &Baseline, new: &Baseline) -> Result<Comparison, Diagnostic> {
    if old.target != new.target {
        let error = Diagnostic::error(format!(
            "the baseline is for {}, and cannot be compared with one for {}",
            old.target, new.target
        ));
        return Err(error.help("keep a baseline for each target"));
    }
    let mut values_now: FxHashMap<&str, i128> = FxHashMap::default();
    let enumerators = new.types.values().flat_map(|definition| &definition.enumerators);
    for (name, &value) in new.constants.iter().chain(enumerators) {
        values_now.insert(name, value);
    }
    let mut comparer = Comparer {
        old,
        new,
        values_now,
        pairs: Vec::new(),
        indices: FxHashMap::default(),
        compared: 0,
        user: User::Nothing,
        last_met: None,
        found: Comparison::default(),
    };
    comparer.functions();
    comparer.variables();
    comparer.compare_pairs();
    comparer.unreached_enums();
    comparer.compare_pairs();
    comparer.report_pairs();
    comparer.constants();
    Ok(comparer.found)
}

struct Comparer<'b> {
    old: &'b Baseline,
    new: &'b Baseline,
    values_now: FxHashMap<&'b str, i128>,
    pairs: Vec<Pair<'b>>,
    indices: FxHashMap<(&'b str, &'b str), usize>,
    /// How many of the pairs have been compared.
    compared: usize,
    /// What is being compared, and the last pair that it was seen to use.
    user: User<'b>,
    last_met: Option<usize>,
    found: Comparison,
}

/// An old type, and the new one that stands in its place.
#[derive(Default)]
struct Pair<'b> {
    old_name: &'b str,
    new_name: &'b str,
    users: Vec<User<'b>>,
    details: Vec<Detail>,
    /// The pair whose change of size is all that has happened to this one.
    follows: Option<usize>,
    is_passed_by_value: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum User<'b> {
    Nothing,
    Symbol(&'b str),
    Pair(usize),
}

impl<'b> Comparer<'b> {
    fn report(&mut self, category: Category, name: &str, details: Vec<Detail>) {
        self.found.add(Change { category, name: name.to_owned(), details, through: Vec::new() });
    }

    fn functions(&mut self) {
        for (symbol, old) in &self.old.functions {
            self.user = User::Symbol(symbol);
            let details = match (old, self.new.functions.get(symbol)) {
                (_, None) => vec![Detail::removed("symbol", old)],
                (TypeRef::Function(old), Some(TypeRef::Function(new))) => self.signature(old, new),
                (_, Some(new)) => vec![Detail::changed("type", old, new)],
            };
            self.report(Category::Function, symbol, details);
        }
        for (symbol, new) in &self.new.functions {
            if !self.old.functions.contains_key(symbol) {
                self.report(Category::Function, symbol, vec![Detail::added("symbol", new)]);
            }
        }
    }

    fn variables(&mut self) {
        for (symbol, old) in &self.old.variables {
            self.user = User::Symbol(symbol);
            let details = match self.new.variables.get(symbol) {
                Some(new) => self.variable(old, new),
                None => vec![Detail::removed("symbol", &old.ty)],
            };
            self.report(Category::Variable, symbol, details);
        }
        for (symbol, new) in &self.new.variables {
            if !self.old.variables.contains_key(symbol) {
                self.report(Category::Variable, symbol, vec![Detail::added("symbol", &new.ty)]);
            }
        }
    }

    fn variable(&mut self, old: &'b Variable, new: &'b Variable) -> Vec<Detail> {
        let mut details = Vec::new();
        if !self.is_compatible(&old.ty, &new.ty) {
            details.push(Detail::changed("type", &old.ty, &new.ty));
        }
        if old.is_thread_local != new.is_thread_local {
            details.push(Detail::changed("thread-local", old.is_thread_local, new.is_thread_local));
        }
        if new.is_const && !old.is_const {
            details.push(Detail::changed("const", false, true));
        }
        details
    }

    fn constants(&mut self) {
        for (name, old) in &self.old.constants {
            let detail = match self.values_now.get(name.as_str()) {
                Some(new) if new == old => continue,
                Some(new) => Detail::changed("value", old, new),
                None => Detail::removed("value", old),
            };
            self.report(Category::Constant, name, vec![detail.harmless()]);
        }
        for (name, new) in &self.new.constants {
            if !self.old.constants.contains_key(name) {
                self.report(Category::Constant, name, vec![Detail::added("value", new)]);
            }
        }
    }

    /// Pairs each enum that no function leads to with its namesake, or by its enumerators.
    fn unreached_enums(&mut self) {
        // Where an integer has taken an enum's place, its enumerators have not been compared yet.
        let mut reached = FxHashSet::default();
        for pair in &self.pairs {
            if matches!(self.new.types[pair.new_name].kind, Kind::Enum | Kind::Unknown) {
                reached.insert(pair.old_name);
            }
        }
        let mut holders: FxHashMap<&str, &str> = FxHashMap::default();
        for (name, definition) in &self.new.types {
            holders.extend(definition.enumerators.keys().map(|key| (key.as_str(), name.as_str())));
        }
        self.user = User::Nothing;
        for (name, old) in &self.old.types {
            if !matches!(old.kind, Kind::Enum | Kind::Unknown) || reached.contains(name.as_str()) {
                continue;
            }
            let new_name = match self.new.types.get(name) {
                Some(new) if matches!(new.kind, Kind::Enum | Kind::Unknown) => Some(name.as_str()),
                _ => old.enumerators.keys().find_map(|key| holders.get(key.as_str()).copied()),
            };
            if let Some(new_name) = new_name {
                self.meet(name, new_name);
                continue;
            }
            // Its values may live on as macros. If not, what took them is gone, and that is the break.
            let gone = Definition { size: old.size, ..Definition::default() };
            let mut details = enums::compare(name, old, &gone, &self.values_now);
            for detail in &mut details {
                detail.breaks &= detail.new.is_some();
            }
            self.report(Category::Type, name, details);
        }
    }

    fn signature(&mut self, old: &'b FunctionType, new: &'b FunctionType) -> Vec<Detail> {
        let mut details = Vec::new();
        if !self.is_compatible_value(&old.result, &new.result) {
            details.push(Detail::changed("result", &old.result, &new.result));
        }
        if old.parameters.len() != new.parameters.len() || old.is_variadic != new.is_variadic {
            details.push(Detail::changed("parameters", old.parameter_list(), new.parameter_list()));
        } else {
            for (index, (old, new)) in old.parameters.iter().zip(&new.parameters).enumerate() {
                if !self.is_compatible_parameter(old, new) {
                    details.push(Detail::changed(format!("parameter {}", index + 1), old, new));
                }
            }
        }
        if old.convention != new.convention {
            let name =
                |function: &'b FunctionType| function.convention.as_deref().unwrap_or("usual");
            details.push(Detail::changed("calling convention", name(old), name(new)));
        }
        details
    }

    /// An array or a function is passed as a pointer.
    fn is_compatible_parameter(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool {
        use TypeRef::{Array, Function, Pointer};
        match (self.old.resolve(old), self.new.resolve(new)) {
            _ if old == new => self.is_compatible_value(old, new),
            (Array { element: old, .. }, Pointer(new))
            | (Pointer(old), Array { element: new, .. }) => self.is_compatible_pointee(old, new),
            (old @ Function(_), Pointer(new)) => self.is_compatible_pointee(old, new),
            (Pointer(old), new @ Function(_)) => self.is_compatible_pointee(old, new),
            _ => self.is_compatible_value(old, new),
        }
    }

    fn is_compatible_value(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool {
        let is_compatible = self.is_compatible(old, new);
        if let (TypeRef::Named(old), TypeRef::Named(new)) =
            (self.old.resolve(old), self.new.resolve(new))
            && is_compatible
            && self.old.types[old].kind.is_record()
            && self.new.types[new].kind.is_record()
        {
            let index = self.meet(old, new);
            self.pairs[index].is_passed_by_value = true;
        }
        is_compatible
    }

    fn is_compatible_pointee(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool {
        let is_byte = |baseline: &Baseline, ty| {
            let definition = baseline.definition(baseline.resolve(ty));
            definition.is_some_and(|found| found.kind.is_integer() && found.size == Some(1))
        };
        let is_either_void =
            self.old.kind(old) == Some(Kind::Void) || self.new.kind(new) == Some(Kind::Void);
        is_either_void
            || (is_byte(self.old, old) && is_byte(self.new, new))
            || self.is_compatible(old, new)
    }

    /// Whether `new` can stand for `old`, apart from changes inside the named types of both.
    fn is_compatible(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool {
        use TypeRef::{Array, Function, Named, Pointer};
        if let (Named(old), Named(new)) = (old, new)
            && old == new
        {
            self.meet(old, new);
            return true;
        }
        match (self.old.resolve(old), self.new.resolve(new)) {
            _ if self.old.kind(old) == Some(Kind::Unknown) => true,
            (Named(old), Named(new)) => self.is_compatible_name(old, new),
            (Pointer(old), Pointer(new)) => self.is_compatible_pointee(old, new),
            (Array { element: old, length: before }, Array { element: new, length: now }) => {
                self.is_compatible(old, new) && (before == now || before.is_none() || now.is_none())
            }
            (Function(old), Function(new)) => self.signature(old, new).is_empty(),
            _ => false,
        }
    }

    /// The same for two types that are no typedefs.
    fn is_compatible_name(&mut self, old_name: &'b str, new_name: &'b str) -> bool {
        let (old, new) = (&self.old.types[old_name], &self.new.types[new_name]);
        let are_enums = old.kind == Kind::Enum && new.kind == Kind::Enum;
        let is_unknown = old.kind == Kind::Unknown || new.kind == Kind::Unknown;
        if is_unknown || are_enums || (old.kind.is_record() && new.kind.is_record()) {
            if old_name != new_name && self.is_another_type(old_name, new_name) {
                return false;
            }
            self.meet(old_name, new_name);
            return true;
        }
        match (old.kind, new.kind) {
            _ if old.size != new.size => false,
            (Kind::Enum, other) | (other, Kind::Enum) => other.is_integer(),
            // `long double` and `__float128` have one size, and two formats.
            (Kind::Float, Kind::Float) if old.size == Some(16) => old_name == new_name,
            (Kind::Vector, Kind::Vector) => match (&old.ty, &new.ty) {
                (Some(old), Some(new)) => self.is_compatible(old, new),
                _ => false,
            },
            (old, new) => old == new,
        }
    }

    /// Whether the new name is not just a new name, or a new version, of the old type.
    fn is_another_type(&self, old_name: &str, new_name: &str) -> bool {
        let is_distinct_in = |baseline: &Baseline| {
            let is_own_type = |name| {
                baseline
                    .types
                    .get(name)
                    .is_some_and(|found: &Definition| found.kind != Kind::Typedef)
            };
            is_own_type(old_name) && is_own_type(new_name)
        };
        let is_handle = self.old.types[old_name].kind == Kind::Opaque;
        is_distinct_in(self.new) && (is_handle || is_distinct_in(self.old))
    }

    /// Notes that what is being compared uses this pair.
    fn meet(&mut self, old_name: &'b str, new_name: &'b str) -> usize {
        let index = *self.indices.entry((old_name, new_name)).or_insert(self.pairs.len());
        if index == self.pairs.len() {
            self.pairs.push(Pair { old_name, new_name, ..Pair::default() });
        }
        let users = &mut self.pairs[index].users;
        if users.last() != Some(&self.user) {
            users.push(self.user);
        }
        self.last_met = Some(index);
        index
    }

    fn compare_pairs(&mut self) {
        while self.compared < self.pairs.len() {
            let index = self.compared;
            self.compared += 1;
            self.user = User::Pair(index);
            self.pairs[index].details = self.pair_details(index);
        }
    }

    fn pair_details(&mut self, index: usize) -> Vec<Detail> {
        let Pair { old_name, new_name, .. } = self.pairs[index];
        let (old, new) = (&self.old.types[old_name], &self.new.types[new_name]);
        let cannot_compare = |definition: &Definition, version: &str| {
            let reason = definition.reason.as_deref().unwrap_or("no reason is given");
            vec![Detail::fault(format!("unknown in the {version} version: {reason}"))]
        };
        match (old.kind, new.kind) {
            (Kind::Opaque, Kind::Unknown) | (Kind::Unknown, _) => Vec::new(),
            (_, Kind::Unknown) => cannot_compare(new, "new"),
            (Kind::Typedef, _) | (_, Kind::Typedef) => self.typedef_details(index),
            (Kind::Enum, Kind::Enum) => enums::compare(old_name, old, new, &self.values_now),
            _ if old.kind.is_record() && new.kind.is_record() => {
                let mut differences = records::compare(old, new, self);
                if !differences.own.is_empty() {
                    self.pairs[index].follows = None;
                }
                differences.layout.append(&mut differences.own);
                differences.layout
            }
            _ if self.is_compatible_name(old_name, new_name) => Vec::new(),
            _ => match changed_bytes("size", old.size, new.size) {
                Some(size) if old.kind == new.kind => vec![size],
                _ => vec![Detail::changed("kind", old.kind.name(), new.kind.name())],
            },
        }
    }

    /// For one name that is a typedef in at least one version.
    fn typedef_details(&mut self, index: usize) -> Vec<Detail> {
        let name = self.pairs[index].old_name;
        let (old, new) = (&self.old.types[name], &self.new.types[name]);
        let target = |definition: &'b Definition| match definition.kind {
            Kind::Typedef => definition.ty.as_ref(),
            _ => None,
        };
        let spelling = |definition: &'b Definition| match target(definition) {
            Some(ty) => ty.to_string(),
            None => definition.kind.name().to_owned(),
        };
        self.last_met = None;
        let is_compatible = match (target(old), target(new)) {
            (Some(old), Some(new)) => self.is_compatible(old, new),
            (Some(old), None) => match self.old.resolve(old) {
                TypeRef::Named(old_name) => self.is_compatible_name(old_name, name),
                _ => false,
            },
            (None, new) => match new.map(|new| self.new.resolve(new)) {
                Some(TypeRef::Named(new_name)) => self.is_compatible_name(name, new_name),
                _ => false,
            },
        };
        let mut details = Vec::new();
        if !is_compatible {
            details.push(Detail::changed("type", spelling(old), spelling(new)));
        }
        if old.kind == new.kind {
            details.extend(changed_bytes("alignment", old.alignment, new.alignment));
        }
        if details.is_empty() {
            self.pairs[index].follows = self.last_met;
        }
        details
    }

    fn report_pairs(&mut self) {
        for index in 0..self.pairs.len() {
            self.check_registers(index);
        }
        for index in 0..self.pairs.len() {
            self.fold_into_cause(index);
        }
        let mut order: Vec<usize> = (0..self.pairs.len()).collect();
        order.sort_by_key(|&index| self.pairs[index].old_name);
        for index in order {
            let details = std::mem::take(&mut self.pairs[index].details);
            let breaks = details.iter().any(|detail| detail.breaks);
            let through = if breaks { self.symbols_that_reach(index) } else { Vec::new() };
            let name = self.pairs[index].old_name.to_owned();
            self.found.add(Change { category: Category::Type, name, details, through });
        }
    }

    fn check_registers(&mut self, index: usize) {
        let pair = &mut self.pairs[index];
        if !pair.is_passed_by_value || pair.details.iter().any(|detail| detail.breaks) {
            return;
        }
        let old = registers::of(self.old, &TypeRef::Named(pair.old_name.to_owned()));
        let new = registers::of(self.new, &TypeRef::Named(pair.new_name.to_owned()));
        if let (Some(old), Some(new)) = (old, new)
            && old != new
        {
            pair.details.push(Detail::changed("registers that pass it by value", old, new));
        }
    }

    /// Makes a struct that has only grown with a type inside it one line of that type's change.
    fn fold_into_cause(&mut self, index: usize) {
        if self.pairs[index].details.is_empty() {
            return;
        }
        let mut cause = index;
        // Only a baseline that was edited by hand could lead round in a circle.
        for _ in 0..self.pairs.len() {
            let Some(inner) = self.pairs[cause].follows else { break };
            cause = inner;
        }
        if cause == index || !self.pairs[cause].details.iter().any(|detail| detail.breaks) {
            return;
        }
        let holder = &mut self.pairs[index];
        let mut first = std::mem::take(&mut holder.details).swap_remove(0);
        first.holder = Some(holder.old_name.to_owned());
        self.pairs[cause].details.push(first);
    }

    fn symbols_that_reach(&self, index: usize) -> Vec<String> {
        let mut symbols = Vec::new();
        let mut seen = FxHashSet::from_iter([index]);
        let mut open = vec![index];
        while let Some(pair) = open.pop() {
            for &user in &self.pairs[pair].users {
                match user {
                    User::Symbol(symbol) => symbols.push(symbol.to_owned()),
                    User::Pair(outer) if seen.insert(outer) => open.push(outer),
                    _ => {}
                }
            }
        }
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }
}

impl<'b> records::MemberTypes<'b> for Comparer<'b> {
    fn are_compatible(&mut self, old: &'b TypeRef, new: &'b TypeRef) -> bool {
        self.last_met = None;
        self.is_compatible(old, new)
    }

    fn note_resized(&mut self) {
        if let User::Pair(index) = self.user {
            let holder = &mut self.pairs[index];
            holder.follows = holder.follows.or(self.last_met);
        }
    }
}
