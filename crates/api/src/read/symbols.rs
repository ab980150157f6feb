//! Joins what each language declares into one list of symbols.

use rocm_gen_cfront::{Arena, Declaration, Language};
use rocm_gen_parse::SourceId;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::languages::Reading;
use super::select::Criteria;
use crate::{ByLanguage, Declared, LinkName, Symbol, mangle};

/// The symbols so far, and two ways to find one again.
struct Gathered<'a> {
    arena: &'a Arena,
    symbols: Vec<Symbol<'a>>,
    by_link_name: FxHashMap<(&'a str, &'a str), usize>,
    by_place: FxHashMap<(&'a str, SourceId, u32), usize>,
}

/// The API's symbols, sorted by name. Of two readings, the first gives the types.
pub(super) fn gather<'a>(
    readings: &[Reading<'a>],
    criteria: &Criteria<'_>,
    arena: &'a Arena,
) -> Vec<Symbol<'a>> {
    let count = readings[0].unit.declarations.objects.len();
    let mut gathered = Gathered {
        arena,
        symbols: Vec::with_capacity(count),
        by_link_name: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher),
        by_place: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher),
    };
    for Reading { unit, .. } in readings {
        for &declaration in &unit.declarations.objects {
            let link_name = mangle::link_name(declaration, unit.target(), arena);
            gathered.add(declaration, link_name, unit.language, criteria.selects(declaration));
        }
    }
    let mut symbols = gathered.symbols;
    symbols.sort_by_cached_key(|symbol| symbol.name);
    let optional_prefixes =
        criteria.settings.preset.map_or(&[][..], |preset| preset.optional_prefixes);
    let mut defined = FxHashSet::with_capacity_and_hasher(count, FxBuildHasher);
    for symbol in &mut symbols {
        symbol.is_optional =
            readings[0].extra.is_some_and(|extra| extra.id() == symbol.place.source.id())
                || optional_prefixes.iter().any(|prefix| symbol.name.starts_with(prefix));
        symbol.is_alias = symbol.link_name.defined_as.is_some_and(|name| !defined.insert(name));
    }
    symbols
}

impl<'a> Gathered<'a> {
    /// A declaration that is not selected, such as an inline one, may still be that of a symbol.
    fn add(
        &mut self,
        declaration: &'a Declaration<'a>,
        link_name: LinkName<'a>,
        language: Language,
        is_selected: bool,
    ) {
        let name = declaration.name;
        let as_declared = Declared { declaration, defined_as: link_name.defined_as };
        let place = (name.text, name.source.id(), name.offset);
        if let Some(&index) =
            link_name.text.and_then(|text| self.by_link_name.get(&(name.text, text)))
        {
            self.symbols[index].declared.get_mut(language).get_or_insert(as_declared);
            return;
        }
        if let Some(&index) = self.by_place.get(&place)
            && self.symbols[index].link_name.linkage != link_name.linkage
        {
            let symbol = &mut self.symbols[index];
            *symbol.declared.get_mut(language) = Some(as_declared);
            if is_selected && link_name.linkage == Language::Cxx {
                symbol.cxx_link_name = Some(self.arena.keep(link_name));
            } else if is_selected {
                symbol.cxx_link_name =
                    Some(self.arena.keep(std::mem::replace(&mut symbol.link_name, link_name)));
            }
            return;
        }
        if !is_selected {
            return;
        }
        self.by_link_name
            .extend(link_name.text.map(|text| ((name.text, text), self.symbols.len())));
        self.by_place.insert(place, self.symbols.len());
        let mut declared = ByLanguage::default();
        *declared.get_mut(language) = Some(as_declared);
        self.symbols.push(Symbol {
            name: name.text,
            place: name.span(),
            scopes: declaration.scopes,
            ty: declaration.ty,
            link_name,
            cxx_link_name: None,
            provider: declaration.provider,
            says_exported: declaration.says_exported,
            is_noreturn: declaration.is_noreturn,
            is_thread_local: declaration.is_thread_local,
            is_alias: false,
            is_optional: false,
            declared,
        });
    }
}
