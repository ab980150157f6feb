//! Gathers the types and constants of the library's own headers.

use rocm_gen_cfront::types::{Type, TypeKind};
use rocm_gen_cfront::{Unit, Unreadable, Value};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::Token;
use rocm_gen_parse::limits::MACRO_TOKENS;
use rustc_hash::FxHashSet;

use super::languages::Reading;
use super::ownership::FileSet;
use crate::{Constant, qualified};

#[derive(Default)]
pub(super) struct Own<'a> {
    pub types: Vec<Type<'a>>,
    pub unreadable_types: Vec<Unreadable<'a>>,
    pub constants: Vec<Constant<'a>>,
}

impl<'a> Own<'a> {
    /// The first reading gives all that it has. The other adds from the text that the first has skipped.
    pub fn gather(readings: &mut [Reading<'a>], files: &FileSet) -> Result<Self, Diagnostic> {
        let mut own = Self::default();
        let (main, others) = readings.split_first_mut().expect("one reading is valid");
        let is_own = |place: &Token<'_>| files.contains(place.source);
        own.add(&mut main.unit, is_own, true)?;
        for other in others {
            let is_added = |place: &Token<'_>| is_own(place) && !main.unit.files.has_read(place);
            own.add(&mut other.unit, is_added, false)?;
        }
        let mut names = FxHashSet::default();
        own.constants.retain(|constant| names.insert(constant.name));
        own.constants.sort_unstable_by_key(|constant| constant.name);
        Ok(own)
    }

    /// What a C header has for C++ alone inside namespaces and classes is no part of its C API.
    fn add(
        &mut self,
        unit: &mut Unit<'a>,
        is_wanted: impl Fn(&Token<'_>) -> bool,
        is_main: bool,
    ) -> Result<(), Diagnostic> {
        for &ty in &unit.declarations.types {
            let (place, scopes) = match ty.kind {
                TypeKind::Typedef(typedef) => (typedef.name, typedef.scopes),
                TypeKind::Enum(found) => (found.name.place(), found.name.scopes),
                TypeKind::Record(record) => (record.name.place(), record.name.scopes),
                _ => continue,
            };
            if is_wanted(&place) && (is_main || scopes.is_empty()) {
                self.types.push(ty);
            }
        }
        for unreadable in &unit.declarations.unreadable {
            if is_main && unreadable.may_be_type && is_wanted(&unreadable.start) {
                self.unreadable_types.push(unreadable.clone());
            }
        }

        let macros: Vec<Token<'a>> = unit.macros.object_like().filter(&is_wanted).collect();
        for name in macros {
            if let Some(value) = unit.macro_value(name) {
                let is_guard = value == Value::Integer(1) && unit.files.guards.contains(name.text);
                let mut body = unit.macros.body(name.text).iter();
                let is_place = body.any(|token| token.is("__LINE__") || token.is("__COUNTER__"));
                let is_incidental = is_guard || is_place;
                self.constants.push(Constant { name: name.text, value, is_incidental });
            } else if unit.macros.is_exhausted() {
                return Err(name.span().error(MACRO_TOKENS.exceeded()));
            }
        }
        for variable in &unit.declarations.constants {
            if is_wanted(&variable.name) && (is_main || variable.scopes.is_empty()) {
                let name =
                    variable.name.source.keep(&qualified(variable.scopes, variable.name.text));
                self.constants.push(Constant { name, value: variable.value, is_incidental: false });
            }
        }
        Ok(())
    }
}
