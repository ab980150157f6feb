//! Compares the uses of types, and the signatures of functions and callbacks.
//!
//! A named type that both sides use is compared once, by itself, so that a change shows at its cause.

use rocm_gen_api::words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::Finding;
use super::{Comparer, Details};
use crate::baseline::type_ref::{FunctionType, Parameter, TypeRef};
use crate::baseline::{Definition, Kind};
use crate::change::Detail;

impl<'b> Comparer<'b> {
    /// Compares the types of a variable or a typedef.
    pub(super) fn use_of_type(&self, old: &TypeRef, new: &TypeRef, details: &mut Details) {
        if old != new && !self.callbacks("", old, new, details) {
            details.judge(
                Detail::changed("type", old, new),
                Finding::Type { is_same: self.is_same(old, new) },
            );
        }
    }

    /// If both are callbacks that are written out, compares their parts. `holder` is what has them.
    pub(super) fn callbacks(
        &self,
        holder: &str,
        old: &TypeRef,
        new: &TypeRef,
        details: &mut Details,
    ) -> bool {
        match (old, new) {
            (TypeRef::Pointer(old), TypeRef::Pointer(new)) => {
                self.callbacks(holder, old, new, details)
            }
            (TypeRef::Function(old), TypeRef::Function(new)) => {
                let start = details.0.len();
                self.signature(old, new, true, details);
                if !holder.is_empty() {
                    for detail in &mut details.0[start..] {
                        detail.what += &format!(" of {holder}");
                    }
                }
                true
            }
            _ => false,
        }
    }

    pub(super) fn signature(
        &self,
        old: &FunctionType,
        new: &FunctionType,
        is_callback: bool,
        details: &mut Details,
    ) {
        let FunctionType { result, parameters, is_variadic, convention } = old;
        if *result != new.result {
            let is_small_integer = |found: &Definition| {
                (found.kind.is_integer() || matches!(found.kind, Kind::Bool | Kind::Enum))
                    && found.size <= Some(8)
            };
            let now = self.new.resolve(&new.result);
            let finding = Finding::Result {
                is_same: self.is_same(result, &new.result),
                is_callback,
                was_void: self.old.kind(result) == Some(Kind::Void),
                is_integer_or_pointer: matches!(now, TypeRef::Pointer(_))
                    || self.new.definition(now).is_some_and(is_small_integer),
            };
            details.judge(Detail::changed("result", result, &new.result), finding);
        }
        if parameters.len() != new.parameters.len() {
            self.other_parameters(parameters, &new.parameters, details);
        } else if *parameters != new.parameters {
            self.parameters(parameters, &new.parameters, details);
        }
        details.differ("variadic", is_variadic, &new.is_variadic);
        let (usual, now) = ("usual", new.convention.as_deref());
        details.differ(
            "calling convention",
            convention.as_deref().unwrap_or(usual),
            now.unwrap_or(usual),
        );
    }

    fn parameters(&self, old: &[Parameter], new: &[Parameter], details: &mut Details) {
        // `src_pitch` is `srcPitch`.
        let plain_name = |parameter: &Parameter| words(&parameter.name).concat();
        let places: FxHashMap<String, usize> = new.iter().map(plain_name).zip(0..).collect();
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            if old.name != new.name && self.old.is_whole() {
                match places.get(&plain_name(old)) {
                    Some(place) if !old.name.is_empty() && plain_name(old) != plain_name(new) => {
                        details.differ(
                            &format!("place of parameter {}", old.name),
                            index + 1,
                            place + 1,
                        );
                    }
                    _ => {
                        let name = |parameter: &Parameter| {
                            if parameter.name.is_empty() {
                                "none".to_owned()
                            } else {
                                parameter.name.clone()
                            }
                        };
                        let what = format!("name of parameter {}", index + 1);
                        details
                            .judge(Detail::changed(what, name(old), name(new)), Finding::Renamed);
                    }
                }
            }
            let what = label(index, old);
            if old.ty != new.ty && !self.callbacks(&what, &old.ty, &new.ty, details) {
                let is_same = self.is_same_parameter(&old.ty, &new.ty);
                details.judge(Detail::changed(what, &old.ty, &new.ty), Finding::Type { is_same });
            }
        }
    }

    /// Names the parameters that have come or gone, between those that start and end both lists.
    fn other_parameters(&self, old: &[Parameter], new: &[Parameter], details: &mut Details) {
        let old_names: FxHashSet<&str> =
            old.iter().map(|parameter| parameter.name.as_str()).collect();
        let new_names: FxHashSet<&str> =
            new.iter().map(|parameter| parameter.name.as_str()).collect();
        let is_kept = |(old, new): &(&Parameter, &Parameter)| {
            let stands_elsewhere =
                |name: &str, names: &FxHashSet<&str>| !name.is_empty() && names.contains(name);
            let has_moved =
                stands_elsewhere(&old.name, &new_names) || stands_elsewhere(&new.name, &old_names);
            (old.name == new.name || !has_moved) && self.is_same_parameter(&old.ty, &new.ty)
        };
        let start = old.iter().zip(new).take_while(is_kept).count();
        let end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_kept).count();
        for (index, parameter) in old.iter().enumerate().take(old.len() - end).skip(start) {
            details.breaks(Detail::removed(label(index, parameter), &parameter.ty));
        }
        for (index, parameter) in new.iter().enumerate().take(new.len() - end).skip(start) {
            details.breaks(Detail::added(label(index, parameter), &parameter.ty));
        }
    }

    /// An array or a function is passed as a pointer.
    fn is_same_parameter(&self, old: &TypeRef, new: &TypeRef) -> bool {
        use TypeRef::{Array, Function, Pointer};
        match (self.old.resolve(old), self.new.resolve(new)) {
            _ if self.is_same(old, new) => true,
            (Array { element: old, .. }, Pointer(new) | Array { element: new, length: None })
            | (Pointer(old), Array { element: new, .. }) => self.is_same(old, new),
            (old @ Function(_), Pointer(new)) => self.is_same(old, new),
            (Pointer(old), new @ Function(_)) => self.is_same(old, new),
            _ => false,
        }
    }

    /// Whether the two are one type, apart from any change inside the named types that both use.
    pub(super) fn is_same(&self, old: &TypeRef, new: &TypeRef) -> bool {
        use TypeRef::{Array, Function, Named, Pointer};
        if let (Named(old), Named(new)) = (old, new)
            && self.successors.of(old) == Some(new)
        {
            return true;
        }
        match (self.old.resolve(old), self.new.resolve(new)) {
            // Version 1 has C++'s templates where C has structs.
            _ if !self.old.is_whole() && self.old.kind(old) == Some(Kind::Unknown) => true,
            (Named(old), Named(new)) => {
                self.successors.of(old).and_then(|name| self.new.resolve_name(name)) == Some(new)
                    || self.is_same_scalar(old, new)
            }
            (Pointer(old), Pointer(new)) => self.is_same(old, new),
            (Array { element: old, length: before }, Array { element: new, length: now }) => {
                (before.is_none() || before.unwrap_or(0) == now.unwrap_or(0))
                    && self.is_same(old, new)
            }
            (Function(old), Function(new)) => {
                let mut details = Details::default();
                self.signature(old, new, true, &mut details);
                details.0.iter().all(|detail| !detail.breaks)
            }
            _ => false,
        }
    }

    /// Whether two builtin types, or an enum and an integer, hold the same values in the same bits.
    pub(super) fn is_same_scalar(&self, old_name: &str, new_name: &str) -> bool {
        let (old, new) = (&self.old.types[old_name], &self.new.types[new_name]);
        match (old.kind, new.kind) {
            _ if old.size != new.size => false,
            (Kind::Enum, other) | (other, Kind::Enum) => other.is_integer(),
            _ if old.kind != new.kind => false,
            (Kind::Void | Kind::Bool | Kind::Signed | Kind::Unsigned | Kind::VaList, _) => true,
            // Other sizes have several formats, such as those of `long double` and `__float128`.
            (Kind::Float, _) => matches!(old.size, Some(4 | 8)) || old_name == new_name,
            (Kind::Complex, _) => matches!(old.size, Some(8 | 16)) || old_name == new_name,
            (Kind::Vector, _) => match (&old.ty, &new.ty) {
                (Some(old), Some(new)) => self.is_same(old, new),
                _ => false,
            },
            _ => false,
        }
    }
}

fn label(index: usize, parameter: &Parameter) -> String {
    match parameter.name.as_str() {
        "" => format!("parameter {}", index + 1),
        name => format!("parameter {} ({name})", index + 1),
    }
}
