//! The program whose link fails if any function of the API is undefined.

use rocm_gen_api::{Api, ApiFunction};
use rocm_gen_cfront::types::Signature;
use rocm_gen_cfront::{Language, Provider};
use rocm_gen_parse::c::{Code, Quoted};

use super::source;
use crate::plan::lowering::Lowering;

/// Renders the coverage program.
pub fn coverage(api: &Api<'_>) -> String {
    let language = api.settings.output_language();
    let mut code = source::open(
        api,
        "Linking this program fails unless every function of the API is defined.",
    );
    // A hand-written source is in one language, so it cannot be asked for the symbols of both.
    let is_wanted = |function: &&ApiFunction<'_>| function.read_as == api.reading.main.language;
    let functions: Vec<&ApiFunction<'_>> = api.functions.iter().filter(is_wanted).collect();
    let addresses = if api.reading.main.language == language {
        source::include_api(&mut code, api, language);
        functions.iter().map(|function| address(function, language)).collect()
    } else {
        declare_for_cxx(&mut code, api, &functions)
    };

    code.push(
        "typedef void (*rocm_gen_function)(void);

/* Volatile, and read by main, so that no optimiser or linker may drop an entry. */
static volatile rocm_gen_function kPublicApiSymbols[] = {
",
    );
    for address in &addresses {
        match language {
            Language::C => writeln!(code, "    (rocm_gen_function){address},"),
            Language::Cxx => writeln!(code, "    reinterpret_cast<rocm_gen_function>({address}),"),
        }
    }
    let (name, count) = (&api.name, addresses.len());
    write!(
        code,
        "    0,
}};

const volatile rocm_gen_function* {name}_stub_api_coverage_symbols(void)
{{
    return kPublicApiSymbols;
}}

int main(void)
{{
    int index = 0;
    while({name}_stub_api_coverage_symbols()[index])
        ++index;
    return index == {count} ? 0 : 1;
}}
"
    );
    code.finish()
}

fn address(function: &ApiFunction<'_>, language: Language) -> String {
    if language == Language::C {
        return format!("&{}", function.name());
    }
    // The cast chooses among overloads.
    let signature = Signature { exceptions: None, ..*function.declaration.signature };
    format!("static_cast<{}>(&{})", signature.pointer_spelling(language), function.name())
}

/// Declares the functions of a C header that C++ may not be able to include.
fn declare_for_cxx<'a>(
    code: &mut Code,
    api: &Api<'a>,
    functions: &[&ApiFunction<'a>],
) -> Vec<String> {
    let mut lowering = Lowering::new(api.arena, *api.target(), Language::Cxx);
    let mut declarations = Code::default();
    let mut addresses = Vec::new();
    for function in functions {
        let symbol = function.symbol.unwrap_or_default();
        if function.is_alias || matches!(function.declaration.provider, Provider::LibraryAndInline)
        {
            continue;
        }
        let is_plain = rocm_gen_parse::c::is_identifier(symbol);
        let name = if is_plain {
            symbol.to_owned()
        } else {
            format!("rocm_gen_function_{}", addresses.len())
        };
        // Only the address is taken, but LTO warns of a type that differs.
        match lowering.signature(function.declaration.signature, &[]) {
            Some(signature) => declarations.push(
                &source::with_names(signature, api, Language::Cxx).declaring(&name, Language::Cxx),
            ),
            None => write!(declarations, "void {name}(void)"),
        }
        if !is_plain {
            write!(declarations, " __asm__({})", Quoted(symbol));
        }
        declarations.push(";\n");
        addresses.push(format!("&{name}"));
    }
    writeln!(code, "{}extern \"C\" {{\n{}}}\n", lowering.structs, declarations.as_str());
    addresses
}
