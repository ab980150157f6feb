//! The header with each level's parameters, and with the categories.

use rocm_gen_parse::c::{Code, Quoted, to_identifier};

use super::banner::BANNER;
use crate::read::parameters::{Key, Level, Scalar};
use crate::{Category, Format, Parameters};

/// Renders the parameter header. Only the tagged format has categories.
pub fn parameter_header(
    parameters: &Parameters,
    format: Format,
    categories: &[Category],
) -> String {
    let Parameters { keys, levels } = parameters;
    let mut code = Code::default();
    code.push(BANNER);
    code.push(
        "#pragma once

#include <vector>
#include <cstddef>
#include <string>
#include <map>
",
    );
    if format == Format::Tagged {
        code.push("#include <array>\n");
    }
    if format == Format::Tagged
        || keys.iter().any(|key| matches!(key.scalar, Scalar::Int64 | Scalar::Uint64))
    {
        code.push("#include <cstdint>\n");
    }
    code.push("\nnamespace TestParameters {\n\n");
    for level in levels {
        for (key, literals) in keys.iter().zip(&level.literals) {
            constant(&mut code, format, level, key, literals);
        }
        code.push("\n");
    }
    level_struct(&mut code, keys);
    level_map(&mut code, format, parameters);
    code.push("} // namespace TestParameters\n");
    if format == Format::Tagged {
        category_namespace(&mut code, categories);
    }
    code.finish()
}

fn level_struct(code: &mut Code, keys: &[Key]) {
    code.push("struct LevelParameters {\n");
    for key in keys {
        let initializer = match key.scalar {
            _ if key.is_list => "",
            Scalar::String => "",
            Scalar::Bool => " = false",
            Scalar::Double => " = 0.0",
            _ => " = 0",
        };
        writeln!(code, "    {} {}{initializer};", member_type(key), key.name);
    }
    code.push("};\n\n");
}

/// The function that gives each level's constants by its name.
fn level_map(code: &mut Code, format: Format, parameters: &Parameters) {
    code.push(
        "inline std::map<std::string, LevelParameters> initializeLevelParameters() {
    std::map<std::string, LevelParameters> params;
",
    );
    for Level { name: level, .. } in &parameters.levels {
        let mut members = Vec::new();
        for key in &parameters.keys {
            let mut value = format!("{level}_{}", key.name);
            if key.is_list && format == Format::Tagged {
                value = vector_from(&member_type(key), &value);
            }
            members.push(format!("        {value}"));
        }
        writeln!(code, "    params[\"{level}\"] = {{\n{}\n    }};", members.join(",\n"));
    }
    code.push("    return params;\n}\n\n");
}

fn member_type(key: &Key) -> String {
    let scalar = key.scalar.cxx_name();
    if key.is_list { format!("std::vector<{scalar}>") } else { scalar.to_owned() }
}

fn vector_from(vector_type: &str, array: &str) -> String {
    format!("{vector_type}({array}.begin(), {array}.end())")
}

fn constant(code: &mut Code, format: Format, level: &Level, key: &Key, literals: &[String]) {
    // A `std::string` cannot be `constexpr`.
    let scalar = if key.scalar == Scalar::String { "char const*" } else { key.scalar.cxx_name() };
    let declared = match format {
        Format::Classic => format!("const {}", member_type(key)),
        Format::Tagged if key.is_list => {
            format!("constexpr std::array<{scalar}, {}>", literals.len())
        }
        Format::Tagged => format!("constexpr {scalar}"),
    };
    let values = match key.scalar {
        // Two bare literals would be taken for the ends of one string.
        Scalar::String if key.is_list && format == Format::Classic => literals
            .iter()
            .map(|literal| format!("std::string({literal})"))
            .collect::<Vec<_>>()
            .join(", "),
        _ => literals.join(", "),
    };
    let (open, close) = if key.is_list { ("{", "}") } else { ("", "") };
    writeln!(code, "inline {declared} {}_{} = {open}{values}{close};", level.name, key.name);
}

fn category_namespace(code: &mut Code, categories: &[Category]) {
    let array_of = |category: &Category| format!("{}_levels", to_identifier(&category.name));
    code.push("\nnamespace TestCategories {\n\n");
    for category in categories {
        let levels: Vec<_> = category.levels.iter().map(u32::to_string).collect();
        writeln!(
            code,
            "inline constexpr std::array<int, {}> {} = {{{}}};",
            levels.len(),
            array_of(category),
            levels.join(", ")
        );
    }
    code.push("\ninline std::map<std::string, std::vector<int>> initializeTestCategories() {\n");
    code.push("    std::map<std::string, std::vector<int>> categories;\n");
    for category in categories {
        writeln!(
            code,
            "    categories[{}] = {};",
            Quoted(&category.name),
            vector_from("std::vector<int>", &array_of(category))
        );
    }
    code.push("    return categories;\n}\n\n} // namespace TestCategories\n");
}
