//! The symbol that a compiler gives a function or a variable in the global namespace.

mod itanium;
mod microsoft;

pub use itanium::prefix as itanium_prefix;
use rocm_gen_cfront::{Arena, Function, Language, System, Target, Variable};

/// `None` if it has C++ linkage and a type that is beyond these rules, such as a template.
pub fn function_symbol<'a>(
    function: &Function<'a>,
    target: &Target,
    arena: &'a Arena,
) -> Option<&'a str> {
    if let Some(versioned) = function.linkage.version {
        return Some(versioned.symbol);
    }
    if function.linkage.label.is_some() {
        return function.linkage.label;
    }
    let name = function.name.text;
    let mangled = match (function.linkage.language, target.triple.system) {
        (Language::C, _) => return Some(name),
        (Language::Cxx, System::WindowsMsvc) => microsoft::function(name, function.signature)?,
        (Language::Cxx, _) => itanium::function(name, function.signature, target.triple)?,
    };
    Some(arena.keep_text(&mangled))
}

pub fn variable_symbol<'a>(
    variable: &Variable<'a>,
    target: &Target,
    arena: &'a Arena,
) -> Option<&'a str> {
    let name = variable.name.text;
    if variable.linkage.language == Language::Cxx && target.triple.system == System::WindowsMsvc {
        return Some(arena.keep_text(&microsoft::variable(name, variable.ty)?));
    }
    Some(variable.linkage.label.unwrap_or(name))
}
