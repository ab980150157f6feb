//! Named sets of levels, from test_categories.yaml.

use std::path::Path;

use rocm_gen_parse::c::to_identifier;
use rocm_gen_parse::yaml::{self, Entry};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, spelling};
use rustc_hash::FxHashMap;

use crate::read::number;
use crate::read::rule::unknown_field;
use crate::read::tag;

/// A category, which takes in every case that shares a level with it.
#[derive(Clone, Debug)]
pub struct Category {
    pub(crate) name: String,
    /// Ascending, and never empty.
    pub(crate) levels: Vec<u32>,
}

impl Category {
    /// Reads the categories that have levels, in the file's order.
    pub fn read_all(path: &Path, diagnostics: &mut Diagnostics) -> Result<Vec<Self>, Failed> {
        let source = Source::read(path).map_err(|error| diagnostics.fail(error))?;
        Self::parse_all(&source, diagnostics)
    }

    /// The same, from the file's text.
    pub fn parse_all(source: &Source, diagnostics: &mut Diagnostics) -> Result<Vec<Self>, Failed> {
        let path = source.path();
        let root = yaml::load(source, diagnostics)?;
        let entries = match root.get("test_categories") {
            Some(node) => node.entries("`test_categories`"),
            None => Err(Diagnostic::error("there is no `test_categories` mapping").in_file(path)),
        };
        let mut categories = Vec::new();
        let mut identifiers = FxHashMap::default();
        for Entry { key: name, node } in entries.map_err(|error| diagnostics.fail(error))? {
            let mut levels = Vec::new();
            for field in diagnostics.recover(node.entries("a category")).unwrap_or_default() {
                if &*field.key == "test_levels" {
                    levels = number::levels(&field.node, diagnostics);
                } else if spelling::intended(&field.key, ["test_levels"]).is_some() {
                    diagnostics.push(unknown_field(&field.key, &["test_levels"]));
                }
            }
            if levels.is_empty() {
                continue;
            }
            diagnostics.recover(tag::check(name));
            if let Some(first) = identifiers.insert(to_identifier(name), name) {
                let error = name
                    .span
                    .error(format!("`{}` and `{}` give the same C++ name", first.text, name.text));
                diagnostics.push(error.help("rename one"));
            }
            categories.push(Self { name: name.to_string(), levels });
        }
        Ok(categories)
    }

    /// Whether it takes in a case with these ascending `levels`.
    pub(crate) fn includes(&self, levels: &[u32]) -> bool {
        levels.iter().any(|level| self.levels.binary_search(level).is_ok())
    }
}
