//! One test case.

use indexmap::IndexSet;
use rocm_gen_parse::yaml::Text;
use rocm_gen_parse::{Diagnostic, Span};

use crate::model::gpus::Gpus;
use crate::{Rule, RuleKind, Target};

/// The two layouts of the generated headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A skipped case is hidden with `[.]`, and has no other tag.
    #[default]
    Classic,
    /// A skipped case keeps its tags, and gains `[disabled]`.
    Tagged,
}

impl Format {
    /// The format that was `asked` for, or else the one that the other options need.
    ///
    /// `needs_tags` is the first option given that works only with the tagged format.
    pub fn choose(asked: Option<Self>, needs_tags: Option<&str>) -> Result<Self, Diagnostic> {
        match (asked, needs_tags) {
            (Some(Self::Classic), Some(option)) => {
                Err(Diagnostic::error(format!("{option} needs the tagged format"))
                    .help("drop --format classic"))
            }
            (Some(format), _) => Ok(format),
            (None, Some(_)) => Ok(Self::Tagged),
            (None, None) => Ok(Self::Classic),
        }
    }
}

/// What definitions.yaml declares for the cases to use.
#[derive(Debug)]
pub(crate) struct Declared {
    /// The names that `requires` may use.
    pub features: IndexSet<String>,
    pub gpus: Gpus,
}

/// A test case.
#[derive(Debug)]
pub struct Case<'a> {
    /// Its name, which becomes a macro.
    pub name: Text<'a>,
    /// The levels that it is given, ascending; see [`Case::levels`].
    pub(crate) given_levels: Vec<u32>,
    /// Where those are written.
    pub(crate) level_span: Span<'a>,
    /// Its own tags, as typed.
    pub tags: Vec<Text<'a>>,
    /// `disabled`, then `unsupported`, then `only`.
    pub rules: Vec<Rule<'a>>,
    /// The device features that it needs.
    pub requires: Vec<Text<'a>>,
}

impl<'a> Case<'a> {
    /// Its levels, or the format's default.
    pub fn levels(&self, format: Format) -> &[u32] {
        match format {
            _ if !self.given_levels.is_empty() => &self.given_levels,
            Format::Classic => &[2],
            Format::Tagged => &[0, 1, 2],
        }
    }

    pub(crate) fn tag_names(&self) -> Vec<&str> {
        self.tags.iter().map(|tag| &*tag.text).collect()
    }

    pub(crate) fn feature_names(&self) -> Vec<&str> {
        self.requires.iter().map(|feature| &*feature.text).collect()
    }

    /// The targets of all its rules.
    pub(crate) fn targets(&self) -> impl Iterator<Item = &Target> {
        self.rules.iter().flat_map(|rule| &rule.targets)
    }

    /// The targets of its `only` rules.
    pub(crate) fn only_targets(&self) -> impl Iterator<Item = &Target> {
        self.rules.iter().filter(|rule| rule.kind == RuleKind::Only).flat_map(|rule| &rule.targets)
    }
}
