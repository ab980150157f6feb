//! Resolves the types and values that the options and the preset name, while the macros are at hand.

use rocm_gen_cfront::types::{Type, TypeKind};
use rocm_gen_cfront::{Arena, Language};
use rocm_gen_parse::Diagnostic;

use super::languages::Reading;
use crate::{
    Expression, Given, NamedEnum, PresetAnswer, Returns, Settings, Symbol, TypeResult,
    integer_literal,
};

struct Resolver<'r, 'a> {
    readings: &'r mut [Reading<'a>],
    symbols: &'r [Symbol<'a>],
    arena: &'a Arena,
}

pub(super) fn resolve<'a>(
    settings: &Settings,
    readings: &mut [Reading<'a>],
    symbols: &[Symbol<'a>],
    arena: &'a Arena,
) -> Result<Given<'a>, Diagnostic> {
    let mut resolver = Resolver { readings, symbols, arena };
    let mut given = Given::default();
    let request = &settings.request;
    if let Some(preset) = settings.preset {
        given.status_type = preset.status_type.and_then(|name| resolver.type_named(name));
        given.preset_return_value = preset.return_value.map(|text| resolver.expression(text, &[]));
        for function in preset.functions {
            let mut stores = Vec::new();
            for store in function.stores {
                stores.push((store.parameter, resolver.expression(store.value, &[])));
            }
            // It must not succeed without its value, as it would where the version header is missing.
            if stores.iter().all(|(_, value)| value.literal.is_some()) {
                let returns = function.returns.map(|text| resolver.expression(text, &[]));
                given
                    .preset_answers
                    .insert(function.name, PresetAnswer { returns, stores, body: function.body });
            }
        }
    }
    if let Some(name) = &request.status_type {
        let unknown = |resolver: &Resolver<'_, 'a>| {
            let error = Diagnostic::error(format!("no type is named `{name}`"));
            error.suggest(name, resolver.result_type_names().iter().map(String::as_str))
        };
        given.status_type = Some(resolver.type_named(name).ok_or_else(|| unknown(&resolver))?);
    }
    given.return_value = request.return_value.as_ref().map(|text| resolver.expression(text, &[]));
    for returns in &request.returns {
        resolver.add_result(returns, &mut given)?;
    }
    for name in &request.enums {
        given.enums.push(resolver.enum_named(name)?);
    }
    Ok(given)
}

impl<'a> Resolver<'_, 'a> {
    fn add_result(&mut self, returns: &Returns, given: &mut Given<'a>) -> Result<(), Diagnostic> {
        let Returns { name, expression } = returns;
        let found = self.symbols.binary_search_by(|symbol| symbol.name.cmp(name));
        if let Ok(index) = found
            && let Some(signature) = self.symbols[index].signature()
        {
            // Only these mean the same without the headers.
            let numbers =
                signature.parameters.iter().filter(|parameter| parameter.ty.as_builtin().is_some());
            let parameters: Vec<&str> = numbers.filter_map(|parameter| parameter.name).collect();
            given
                .function_results
                .insert(self.symbols[index].name, self.expression(expression, &parameters));
        } else if let Some(ty) = self.type_named(name) {
            given.type_results.push(TypeResult { ty, value: self.expression(expression, &[]) });
        } else {
            let message =
                format!("--returns names `{name}`, which is no function of the API and no type");
            let types = self.result_type_names();
            let functions = self.symbols.iter().map(|symbol| symbol.name);
            return Err(Diagnostic::error(message)
                .suggest(name, types.iter().map(String::as_str).chain(functions)));
        }
        Ok(())
    }

    /// The expression `text`, in which `parameters` are the names that keep their meaning anywhere.
    fn expression(&mut self, text: &str, parameters: &[&str]) -> Expression<'a> {
        let mut literal = None;
        for Reading { unit, .. } in self.readings.iter_mut() {
            let tokens = unit.expand(text).unwrap_or_default();
            let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
            let uses_parameter = words.iter().any(|word| parameters.contains(word));
            let is_self_contained =
                tokens.iter().all(|token| !token.is_word() || parameters.contains(&token.text));
            literal = match unit.constant(text) {
                Some(constant) if !uses_parameter => Some(integer_literal(constant.value)),
                _ if is_self_contained && !words.is_empty() => Some(words.join(" ")),
                _ => continue,
            };
            break;
        }
        let literal = literal.map(|literal| self.arena.keep_text(&literal));
        Expression { text: self.arena.keep_text(text), literal }
    }

    /// The type that the user calls `name`. One that no header declares counts if a function has it.
    fn type_named(&mut self, name: &str) -> Option<Type<'a>> {
        let declared = self.readings.iter_mut().find_map(|reading| reading.unit.type_named(name));
        declared.or_else(|| {
            self.result_types().find(|result| result.spelling(Language::Cxx) == name.trim())
        })
    }

    fn result_types(&self) -> impl Iterator<Item = Type<'a>> {
        self.symbols.iter().filter_map(|symbol| Some(symbol.signature()?.result.unqualified()))
    }

    /// The result type of each function, as a user would write it.
    fn result_type_names(&self) -> Vec<String> {
        self.result_types().map(|result| result.spelling(Language::Cxx)).collect()
    }

    fn enum_named(&mut self, written: &str) -> Result<NamedEnum<'a>, Diagnostic> {
        let name = written.trim().trim_start_matches("enum ");
        if let Some(ty) = self.type_named(name).or_else(|| self.type_named(written))
            && let Some(definition) = ty.as_enum()
        {
            return Ok(NamedEnum { name: name.to_owned(), ty, definition });
        }
        let mut known = Vec::new();
        for ty in &self.readings[0].unit.declarations.types {
            if let TypeKind::Enum(found) = ty.kind {
                known.extend(found.name.tag.into_iter().chain(found.name.typedef()));
            }
        }
        Err(Diagnostic::error(format!("no enum is named `{name}`")).suggest(name, known))
    }
}
