//! The program whose link fails if any function of the API is undefined.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::Signature;

use super::opening;
use crate::References;
use crate::plan::heads::Block;
use crate::plan::references::Reference;

/// Renders the coverage program.
pub fn coverage(api: &Api<'_>, references: &References<'_>) -> String {
    let language = references.opening.language;
    let mut code = opening::banner(
        api,
        "Linking this program fails unless every function of the API is defined.",
    );
    opening::types(&mut code, api, &references.opening);
    let undeclared: Vec<_> =
        references.functions.iter().filter(|function| !function.head.is_declared).collect();
    opening::in_blocks(
        &mut code,
        &undeclared,
        |function| function.head.block,
        |code, _, Reference { head, signature }| {
            writeln!(
                code,
                "{}{};\n",
                signature.declaring(head.name, language),
                opening::label(head)
            );
        },
    );

    code.push(
        "typedef void (*rocm_gen_function)(void);

/* Volatile, and read by main, so that no optimiser or linker may drop an entry. */
static volatile rocm_gen_function kPublicApiSymbols[] = {
",
    );
    for function in &references.functions {
        writeln!(code, "    {},", address(function, language));
    }
    let (name, count) = (&api.name, references.functions.len());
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

fn address(Reference { head, signature }: &Reference<'_>, language: Language) -> String {
    let name = head.name;
    if language == Language::C {
        return format!("(rocm_gen_function)&{name}");
    }
    let namespace = if head.block == Block::PrivateNamespace { "rocm_gen::" } else { "" };
    // The cast chooses among overloads.
    let pointer = Signature { exceptions: None, ..*signature }.pointer_spelling(language);
    format!("reinterpret_cast<rocm_gen_function>(static_cast<{pointer}>(&{namespace}{name}))")
}
