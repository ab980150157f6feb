//! The functions that the coverage program refers to.

use rocm_gen_api::Api;
use rocm_gen_cfront::types::{Builtin, Signature, Type};
use rocm_gen_cfront::{Arena, Language, Provider};
use rocm_gen_parse::Diagnostic;

use super::heads::{Head, Heads, Opening};

/// A coverage program, ready to be written.
pub struct References<'a> {
    pub(crate) opening: Opening<'a>,
    pub(crate) functions: Vec<Reference<'a>>,
}

pub(crate) struct Reference<'a> {
    pub head: Head<'a>,
    pub signature: Signature<'a>,
}

impl<'a> References<'a> {
    /// Refers to each function of `api` from a source in `language`.
    pub fn plan(api: &Api<'a>, language: Language, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let mut prelude = api.headers.preludes.get(language).as_deref().ok();
        // The bodies of a C header's inline functions may not be valid C++.
        if language == Language::Cxx && api.language == Language::C && api.headers.is_wrapped {
            prelude = None;
        }
        let mut heads = Heads::new(api, language, prelude, arena);
        let mut functions = Vec::new();
        for (symbol, declared_signature) in api.functions() {
            // A hand-written source is in one language, so it cannot be asked for the names of both.
            let link_name = match symbol.cxx_link_name {
                Some(mangled) if language == Language::Cxx => mangled,
                _ => &symbol.link_name,
            };
            let Some(head) = heads.head(symbol, link_name) else {
                let error =
                    symbol.place.error(format!("a C source cannot refer to `{}`", symbol.name));
                return Err(error.help("name the output .cpp"));
            };
            if !head.is_declared
                && (symbol.is_alias || matches!(symbol.provider, Provider::LibraryAndInline(_)))
            {
                continue;
            }
            // Only the address is taken, so any type serves, though LTO warns of one that differs.
            let any_type = Signature {
                result: Type::builtin(Builtin::Void),
                ..declared_signature.without_parameters()
            };
            let signature = match heads.own_type(symbol).and_then(Type::as_function) {
                Some(declared) if head.is_declared => *declared,
                _ => heads.signature(symbol, &[]).copied().unwrap_or(any_type),
            };
            functions.push(Reference { head, signature });
        }
        Ok(Self { opening: heads.into_opening(), functions })
    }
}
