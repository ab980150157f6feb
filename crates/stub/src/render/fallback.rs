//! Definitions that end in a fallback, and the helpers that those call.

use rocm_gen_parse::c::Code;
use rocm_gen_parse::c::declarations::Function;

use super::frame::{self, Parameters};
use super::names;
use crate::Definitions;
use crate::fallback::Fallback;

/// The standard headers that the helpers need.
pub(super) const HEADERS: [&str; 2] = ["stdlib.h", "type_traits"];

/// The compiler picks each zero value, since only it sees through every typedef.
const ZERO: &str = "template <class T, class = void>
struct Zero
{
    static T value() { return T(); }
};

// Callers print strings unchecked, so those are empty and never null.
template <class T>
struct Zero<T*,
            typename std::enable_if<std::is_same<const T, const char>::value
                                    || std::is_same<T, const unsigned char>::value
                                    || std::is_same<T, const wchar_t>::value>::type>
{
    static T* value()
    {
        static T empty[1] = {};
        return empty;
    }
};

template <class T>
struct Zero<T&>
{
    static T& value() { abort(); }
};

";

/// Writes `extra` and the helpers that the fallbacks use, in a namespace of their own.
pub(super) fn helpers(code: &mut Code, definitions: &Definitions<'_>, extra: &str) {
    let uses = |is_wanted: fn(&Fallback<'_>) -> bool| {
        definitions.bodies.iter().any(|(_, fallback)| is_wanted(fallback))
    };
    let uses_zero = uses(|fallback| matches!(fallback, Fallback::Zero));
    let status = definitions.api.status_enum().filter(|_| uses(takes_status));
    if !uses_zero && status.is_none() && extra.is_empty() {
        return;
    }
    code.push("namespace\n{\nnamespace rocm_gen\n{\n");
    code.push(extra);
    if uses_zero {
        code.push(ZERO);
    }
    if let Some((status, status_type)) = status.zip(definitions.api.settings.status_type.as_deref())
    {
        names::function(code, definitions.api, "status_name", status_type, status);
    }
    code.push("} // namespace rocm_gen\n} // namespace\n\n");
}

fn takes_status(fallback: &Fallback<'_>) -> bool {
    matches!(fallback, Fallback::StatusName | Fallback::StoreStatusName(_))
}

/// Defines every function: first what `opening` writes, then the fallback.
pub(super) fn define_all(
    code: &mut Code,
    definitions: &Definitions<'_>,
    needs_names: bool,
    opening: impl Fn(&mut Code, &Function<'_>, &Parameters<'_>),
) {
    // Saying `extern "C"` again turns a signature that differs into an error, not an overload.
    for has_c_linkage in [true, false] {
        let mut bodies = definitions
            .bodies
            .iter()
            .filter(|(function, _)| function.has_c_linkage == has_c_linkage)
            .peekable();
        let has_block = has_c_linkage && bodies.peek().is_some();
        if has_block {
            code.push("extern \"C\" {\n\n");
        }
        for (function, fallback) in bodies {
            let parameters =
                if needs_names || !matches!(fallback, Fallback::Return(_) | Fallback::Abort) {
                    Parameters::renamed(function)
                } else {
                    Parameters::as_declared(function)
                };
            writeln!(code, "{}\n{{", frame::signature(function, &parameters));
            opening(code, function, &parameters);
            body(code, function, *fallback, &parameters);
            code.push("}\n\n");
        }
        if has_block {
            code.push("} // extern \"C\"\n");
        }
    }
}

fn body(
    code: &mut Code,
    function: &Function<'_>,
    fallback: Fallback<'_>,
    parameters: &Parameters<'_>,
) {
    match fallback {
        Fallback::Return(value) => writeln!(code, "    return {value};"),
        Fallback::Abort => code.push("    abort();\n"),
        Fallback::Zero => {
            writeln!(code, "    return rocm_gen::Zero<{}>::value();", function.return_type())
        }
        Fallback::StatusName => {
            writeln!(code, "    return rocm_gen::status_name({});", parameters.names[0])
        }
        Fallback::StoreStatusName(success) => {
            let (status, text) = (&parameters.names[0], &parameters.names[1]);
            writeln!(code, "    if({text} != nullptr)\n    {{");
            writeln!(code, "        *{text} = rocm_gen::status_name({status});\n    }}");
            writeln!(code, "    return decltype({status})::{success};");
        }
    }
}
