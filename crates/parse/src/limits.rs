//! The bounds that turn runaway input into an error. `docs/limits.md` lists them for users.

/// An upper bound on some measure of the input.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    name: &'static str,
    /// The largest amount that is accepted.
    pub value: usize,
    unit: &'static str,
}

impl Limit {
    const fn new(name: &'static str, value: usize, unit: &'static str) -> Self {
        Self { name, value, unit }
    }

    /// The message for input that goes past this limit.
    pub fn exceeded(self) -> String {
        format!("the input exceeds the {} limit of {} {}", self.name, self.value, self.unit)
    }
}

/// The size of one input file.
pub const FILE_SIZE: Limit = Limit::new("file size", 64 << 20, "bytes");
/// The size of all the YAML files, sources or headers of one folder.
pub const FOLDER_TEXT: Limit = Limit::new("folder size", 256 << 20, "bytes");
/// The size of one line of a JSON Lines file.
pub const RECORD_SIZE: Limit = Limit::new("record size", 64 << 20, "bytes");
/// What one run remembers of its kernels: each name and group, and a fixed amount for the rest.
pub const KERNEL_LIST: Limit = Limit::new("kernel list", 128 << 20, "bytes");
/// The pairs of kernel files that one run writes.
pub const PAIRS: Limit = Limit::new("pair count", 100_000, "pairs");
/// The length of the name of a kernel, or of anything in a header.
pub const NAME_LENGTH: Limit = Limit::new("name length", 4096, "bytes");
/// Errors, or warnings, reported in one run.
pub const DIAGNOSTICS: Limit = Limit::new("report", 10_000, "messages");
/// Lists and mappings inside one another.
pub const YAML_DEPTH: Limit = Limit::new("YAML depth", 64, "levels");
/// Values written in YAML files that share anchors.
pub const YAML_VALUES: Limit = Limit::new("YAML size", 2_000_000, "values");
/// Values that aliases add to those files.
pub const YAML_ALIASES: Limit = Limit::new("YAML alias expansion", 2_000_000, "values");
/// Headers that include one another.
pub const INCLUDE_DEPTH: Limit = Limit::new("include depth", 200, "levels");
/// `#include` lines followed in one run.
pub const INCLUDE_COUNT: Limit = Limit::new("include count", 50_000, "includes");
/// Header text read in one run, repeats included.
pub const INCLUDED_TEXT: Limit = Limit::new("included text", 128 << 20, "bytes");
/// Feature tests that are reached only once the compiler has answered others.
pub const FEATURE_TEST_DEPTH: Limit = Limit::new("feature test depth", 64, "levels");
/// Tokens that macros hold, take as arguments and produce in one run.
pub const MACRO_TOKENS: Limit = Limit::new("macro expansion", 5_000_000, "tokens");
/// Macro calls inside the arguments of other macro calls.
pub const MACRO_DEPTH: Limit = Limit::new("macro expansion depth", 200, "levels");
/// Operators and parentheses inside one another.
pub const EXPRESSION_DEPTH: Limit = Limit::new("expression depth", 256, "levels");
/// Brackets inside one another in a declaration, and scopes around it.
pub const DECLARATION_DEPTH: Limit = Limit::new("declaration depth", 256, "levels");
/// The pointers, arrays, parameters and so on that one type is made of, typedefs spelt out.
pub const TYPE_SIZE: Limit = Limit::new("type size", 100_000, "parts");
/// The same, summed over all functions and variables.
pub const DECLARED_TYPES: Limit = Limit::new("declared types", 5_000_000, "parts");
/// The length of one declaration or directive.
pub const STATEMENT_TOKENS: Limit = Limit::new("declaration length", 1_000_000, "tokens");
/// Declarations read in one run.
pub const DECLARATIONS: Limit = Limit::new("declaration count", 1_000_000, "declarations");
