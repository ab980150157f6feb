//! The symbol that a compiler gives a function or a variable in the global namespace.

mod itanium;
mod microsoft;

pub use itanium::prefix as itanium_prefix;
use rocm_gen_cfront::{Arena, Declaration, Language, Linkage, System, Target};

use crate::LinkName;

/// Its text is `None` if it has C++ linkage and a type that is beyond these rules, such as a template.
pub(crate) fn link_name<'a>(
    declaration: &Declaration<'a>,
    target: &Target,
    arena: &'a Arena,
) -> LinkName<'a> {
    let Linkage { language, label, version } = declaration.linkage;
    let name = declaration.name.text;
    let keep = |mangled: Option<String>| mangled.map(|text| arena.keep_text(&text));
    let defined_as = match (language, target.triple.system, declaration.ty.as_function()) {
        _ if label.is_some() => label,
        (Language::C, ..) => Some(name),
        // Most of a header's C++ is inline, and mangling that would be in vain.
        _ if !declaration.provider.is_library() || !declaration.scopes.is_empty() => None,
        (_, System::WindowsMsvc, Some(signature)) => keep(microsoft::function(name, signature)),
        (_, System::WindowsMsvc, None) => keep(microsoft::variable(name, declaration.ty)),
        (_, _, Some(signature)) => keep(itanium::function(name, signature, target.triple)),
        (_, _, None) => Some(name),
    };
    LinkName {
        text: version.map(|versioned| versioned.symbol).or(defined_as),
        version: version.map(|versioned| versioned.version),
        defined_as,
        linkage: language,
    }
}
