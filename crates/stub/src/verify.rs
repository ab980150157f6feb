//! Compares a built library with its header.

use rocm_gen_parse::Diagnostics;
use rustc_hash::FxHashSet;

use crate::library::c_symbol;
use crate::{Api, Library};

/// Reports each function that `library` fails to provide, and returns its undeclared exports.
pub fn verify<'l>(
    api: &Api<'_>,
    library: &'l Library,
    diagnostics: &mut Diagnostics,
) -> Vec<&'l str> {
    let path = library.path.display();
    let mut declared = FxHashSet::default();
    for overloads in api.functions.chunk_by(|left, right| left.name.is(right.name.text)) {
        let name = overloads[0].name.text;
        // Without a compiler, C++ overloads can be counted but not told apart.
        let mut mangled = library.mangled(name);
        for function in overloads {
            let (symbol, span) = (c_symbol(function), function.name.span());
            let is_exported_plainly = library.exports.contains_key(symbol);
            let found = if function.has_c_linkage && is_exported_plainly {
                Some(symbol)
            } else {
                mangled.next()
            };
            declared.extend(found);
            match found {
                Some(found) if function.has_c_linkage && !is_exported_plainly => {
                    let error = span.error(format!(
                        "`{name}` is exported by {path} with the C++-mangled name {found}"
                    ));
                    diagnostics.push(
                        error.help("make its definition's parameter types equal the header's"),
                    );
                }
                Some(_) => {}
                None if is_exported_plainly && overloads.len() == 1 => {
                    let error = span.error(format!(
                        "`{name}` has C++ linkage here, but {path} exports it as C"
                    ));
                    diagnostics.push(error.help("declare it `extern \"C\"`, or pass --extern-c"));
                }
                None => diagnostics.push(span.error(format!("`{name}` is missing from {path}"))),
            }
        }
    }
    let exports = library.exports.keys().map(String::as_str);
    exports.filter(|symbol| !declared.contains(symbol) && !api.settings.excludes(symbol)).collect()
}
