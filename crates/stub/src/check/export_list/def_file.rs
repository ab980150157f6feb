//! Module-definition files, as Windows' linkers read them.

use rocm_gen_parse::{Diagnostic, Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declared, ExportList};

const STATEMENTS: [&str; 10] = [
    "DESCRIPTION",
    "EXPORTS",
    "HEAPSIZE",
    "IMPORTS",
    "LIBRARY",
    "NAME",
    "SECTIONS",
    "STACKSIZE",
    "STUB",
    "VERSION",
];

pub(super) struct DefFile<'s> {
    exports: FxHashMap<&'s str, Export<'s>>,
}

struct Export<'s> {
    name: Span<'s>,
    is_data: bool,
    /// Whether it is kept out of the import library.
    is_private: bool,
}

/// Whether `source` starts as one. Its name does not tell: ROCR's version script is `hsacore.so.def`.
pub(super) fn is_one(source: &Source) -> bool {
    let code = source.text().lines().map(|line| line.split(';').next().unwrap_or_default());
    let mut words = code.flat_map(str::split_whitespace);
    words.next().is_some_and(|first| STATEMENTS.contains(&first))
        && !words.next().is_some_and(|second| second.starts_with('{'))
}

impl<'s> DefFile<'s> {
    pub fn parse(source: &'s Source) -> Result<Self, Diagnostic> {
        let mut exports = FxHashMap::default();
        let (mut has_exports, mut is_in_exports) = (false, false);
        let mut line_start = 0;
        for whole_line in source.text().split_inclusive('\n') {
            let line = whole_line.split(';').next().unwrap_or_default();
            let mut words =
                line.split([' ', '\t', '\r', '\n', '=', '"']).filter(|word| !word.is_empty());
            let mut first = words.next();
            let mut searched_from = 0;
            if let Some(statement) = first
                && STATEMENTS.contains(&statement)
            {
                is_in_exports = statement == "EXPORTS";
                has_exports |= is_in_exports;
                searched_from = line.find(statement).unwrap_or(0) + statement.len();
                first = words.next();
            }
            if let Some(name) = first
                && is_in_exports
            {
                let offset = searched_from + line[searched_from..].find(name).unwrap_or(0);
                let attributes: Vec<&str> = words.collect();
                let export = Export {
                    name: source.span(line_start + offset, name.len()),
                    is_data: attributes.contains(&"DATA") || attributes.contains(&"CONSTANT"),
                    is_private: attributes.contains(&"PRIVATE"),
                };
                exports.insert(name, export);
            }
            line_start += whole_line.len();
        }
        if !has_exports {
            return Err(
                Diagnostic::error("a .def file needs a line `EXPORTS`").in_file(source.path())
            );
        }
        Ok(Self { exports })
    }
}

impl<'s> ExportList<'s> for DefFile<'s> {
    fn problem(&self, declared: &Declared<'_>) -> Option<&'static str> {
        match self.exports.get(declared.symbol) {
            None => Some("missing from"),
            Some(export) if export.is_private => Some("marked PRIVATE in"),
            Some(export) if export.is_data && !declared.is_data => Some("code, but marked DATA in"),
            Some(export) if !export.is_data && declared.is_data => {
                Some("data, but not marked DATA in")
            }
            Some(_) => None,
        }
    }

    fn idle_entries(&self, declared: &[Declared<'_>]) -> Vec<Span<'s>> {
        let symbols: FxHashSet<&str> = declared.iter().map(|one| one.symbol).collect();
        let mut idle: Vec<Span<'s>> = self.exports.values().map(|export| export.name).collect();
        idle.retain(|name| !symbols.contains(name.text()));
        idle.sort_by_cached_key(|name| name.line());
        idle
    }
}
