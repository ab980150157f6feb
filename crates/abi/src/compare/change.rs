//! What a comparison finds.

use serde::Serialize;

/// Every difference between two baselines that bears on a program.
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub(crate) breaks: Vec<Change>,
    pub(crate) compatible: Vec<Change>,
}

impl Comparison {
    /// How many causes there are for which an old program may break.
    pub fn break_count(&self) -> usize {
        self.breaks.len()
    }

    pub(super) fn add(&mut self, mut change: Change) {
        change.details.sort_by_key(|detail| !detail.breaks);
        match change.details.first() {
            Some(detail) if detail.breaks => self.breaks.push(change),
            Some(_) => self.compatible.push(change),
            None => {}
        }
    }
}

/// All that has changed in one function, variable, type or constant.
#[derive(Debug, Serialize)]
pub(crate) struct Change {
    #[serde(rename = "kind")]
    pub category: Category,
    pub name: String,
    /// Those that break come first.
    pub details: Vec<Detail>,
    /// For a type that breaks, the functions and variables by which a caller meets it.
    pub through: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Category {
    Function,
    Variable,
    Type,
    Constant,
}

/// One value that differs. What is added has no old value, and what is removed no new one.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Detail {
    pub what: String,
    pub old: Option<String>,
    pub new: Option<String>,
    pub breaks: bool,
    /// The struct that it is about, where that has changed only because it holds the changed type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
}

impl Detail {
    /// A reason to fail that has no values.
    pub fn fault(what: impl ToString) -> Self {
        Self { what: what.to_string(), old: None, new: None, breaks: true, holder: None }
    }

    pub fn changed(what: impl ToString, old: impl ToString, new: impl ToString) -> Self {
        Self { old: Some(old.to_string()), new: Some(new.to_string()), ..Self::fault(what) }
    }

    pub fn removed(what: impl ToString, old: impl ToString) -> Self {
        Self { old: Some(old.to_string()), ..Self::fault(what) }
    }

    pub fn added(what: impl ToString, new: impl ToString) -> Self {
        Self { new: Some(new.to_string()), breaks: false, ..Self::fault(what) }
    }

    pub fn harmless(self) -> Self {
        Self { breaks: false, ..self }
    }
}

/// The detail for a size or an alignment, if it differs.
pub(super) fn changed_bytes(what: &str, old: Option<u64>, new: Option<u64>) -> Option<Detail> {
    let bytes = |count: Option<u64>| match count {
        Some(count) => rocm_gen_parse::words::counted(count as usize, "byte"),
        None => "natural".to_owned(),
    };
    if old == new { None } else { Some(Detail::changed(what, bytes(old), bytes(new))) }
}
