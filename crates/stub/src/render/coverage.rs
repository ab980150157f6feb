//! The program whose link fails if any function of the API is undefined.

use super::frame;
use crate::Api;

/// Renders the coverage program.
pub fn coverage(api: &Api<'_>) -> String {
    let mut code = frame::open(
        api,
        "Linking this program fails unless every function of the API is defined.",
        &[],
    );
    frame::include_api(&mut code, api);
    code.push(
        "namespace
{
// Volatile, and read by main, so that no optimiser or linker may drop an entry.
// The casts choose among overloads.
void* volatile kPublicApiSymbols[] = {
",
    );
    for function in &api.functions {
        let (pointer, name) = (frame::pointer_type(function), function.name.text);
        writeln!(code, "    reinterpret_cast<void*>(static_cast<{pointer}>(&{name})),");
    }
    let (name, count) = (&api.settings.name, api.functions.len());
    write!(
        code,
        "}};
}}

void* const volatile* {name}_stub_api_coverage_symbols()
{{
    return kPublicApiSymbols;
}}

int main()
{{
    for(size_t index = 0; index != {count}; ++index)
    {{
        if({name}_stub_api_coverage_symbols()[index] == nullptr)
        {{
            return 1;
        }}
    }}
    return 0;
}}
"
    );
    code.finish()
}
