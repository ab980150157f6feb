//! The fields that keep a case from running in some builds.

use rocm_gen_parse::Span;
use rocm_gen_parse::yaml::{self, Text};

use crate::Target;

/// Some targets of one field, with their reason.
#[derive(Debug)]
pub struct Rule<'a> {
    /// Which field it is.
    pub kind: RuleKind,
    /// Where it is written.
    pub span: Span<'a>,
    /// The targets that it names; never none.
    pub targets: Vec<Target>,
    /// Why, if a reason is given.
    pub reason: Option<Text<'a>>,
}

/// The kinds of [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RuleKind {
    /// Skipped on its targets for now.
    Disabled,
    /// Skipped on its targets for good.
    Unsupported,
    /// Skipped everywhere but on its targets.
    Only,
}

impl RuleKind {
    pub(crate) fn of_field(name: &str) -> Option<Self> {
        [Self::Disabled, Self::Unsupported, Self::Only]
            .into_iter()
            .find(|kind| kind.field() == name)
    }

    /// The name of the field.
    pub fn field(self) -> &'static str {
        match self {
            Self::Disabled => "disabled",
            Self::Unsupported => "unsupported",
            Self::Only => "only",
        }
    }
}

impl Rule<'_> {
    /// Its reason, or else the comment that stands for one in older files.
    pub fn explanation(&self) -> Option<String> {
        match &self.reason {
            Some(reason) => Some(reason.trim().to_owned()),
            None => yaml::comment_near(self.span),
        }
    }
}
