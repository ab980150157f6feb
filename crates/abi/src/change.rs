//! What a comparison finds.

use serde::Serialize;

use crate::compare::Rule;

/// Every difference between two baselines.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub(crate) breaks: Vec<Change>,
    pub(crate) compatible: Vec<Change>,
    pub(crate) accepted: Vec<Change>,
    /// Whether the baselines are equal, as far as the old one goes.
    #[serde(skip)]
    pub(crate) is_unchanged: bool,
}

impl Comparison {
    /// How many causes there are for which an old program may break.
    pub fn break_count(&self) -> usize {
        self.breaks.len()
    }
}

/// All that has changed in one function, variable, type, constant or include.
#[derive(Debug, Serialize)]
pub(crate) struct Change {
    #[serde(rename = "kind")]
    pub category: Category,
    pub name: String,
    /// Those that break come first.
    pub details: Vec<Detail>,
    /// For a type that breaks, the first functions and variables by which a caller meets it.
    pub through: Vec<String>,
    /// For a break, what tells it from any other change to the same thing.
    #[serde(rename = "change", skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Why the user accepts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Change {
    pub fn breaks(&self) -> bool {
        self.details.iter().any(|detail| detail.breaks)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Category {
    Include,
    Function,
    Variable,
    Type,
    Constant,
}

impl Category {
    pub const ALL: [Self; 5] =
        [Self::Include, Self::Function, Self::Variable, Self::Type, Self::Constant];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Include => "include",
            Self::Function => "function",
            Self::Variable => "variable",
            Self::Type => "type",
            Self::Constant => "constant",
        }
    }
}

/// One value that differs. What is added has no old value, and what is removed no new one.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Detail {
    pub what: String,
    pub old: Option<String>,
    pub new: Option<String>,
    pub breaks: bool,
    /// The rule by which it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// The struct that it is about, where that has changed only because it holds the changed type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    #[serde(skip)]
    pub topic: Topic,
}

/// What a detail is about, where the report treats that in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    /// The thing as a whole comes or goes.
    Presence,
    /// The size or alignment of a struct.
    Extent,
    Offset,
    /// An enumerator has a new name, and keeps its value.
    EnumeratorName,
    Other,
}

/// Each of these makes a break, until a rule says otherwise.
impl Detail {
    fn new(what: impl ToString, old: Option<String>, new: Option<String>) -> Self {
        Self {
            what: what.to_string(),
            old,
            new,
            breaks: true,
            rule: None,
            holder: None,
            topic: Topic::Other,
        }
    }

    /// A difference that has no values.
    pub fn fact(what: impl ToString) -> Self {
        Self::new(what, None, None)
    }

    pub fn changed(what: impl ToString, old: impl ToString, new: impl ToString) -> Self {
        Self::new(what, Some(old.to_string()), Some(new.to_string()))
    }

    pub fn removed(what: impl ToString, old: impl ToString) -> Self {
        Self::new(what, Some(old.to_string()), None)
    }

    pub fn added(what: impl ToString, new: impl ToString) -> Self {
        Self::new(what, None, Some(new.to_string()))
    }

    pub fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }
}
