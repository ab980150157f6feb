//! Picks cases out of a suite.

use regex::Regex;
use rocm_gen_parse::Diagnostic;

use crate::{Case, Category, Description, Format, Listed, Suite, Verdict};

/// The conditions that a listed case meets. An empty list or `None` lets every case through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The builds for which `is_skipped` and `reason` are judged.
    pub builds: Vec<Description>,
    /// Whether the case is sure to be skipped in one of those or, if they are left open, in any build.
    pub is_skipped: Option<bool>,
    /// This finds a match in the reason of such a skip.
    pub reason: Option<Regex>,
    /// It is in one of these groups.
    pub groups: Vec<String>,
    /// It has one of these levels.
    pub levels: Vec<u32>,
    /// It is in one of these categories.
    pub categories: Vec<Category>,
    /// It has all of these tags, among its own and its group's.
    pub tags: Vec<String>,
    /// The format whose default level applies.
    pub format: Format,
}

impl Filter {
    fn passes(&self, listed: Listed<'_>) -> bool {
        let levels = listed.case.levels(self.format);
        let is_in_group = self.groups.is_empty() || self.groups.contains(&listed.group.name);
        let has_level =
            self.levels.is_empty() || levels.iter().any(|level| self.levels.contains(level));
        let is_in_category = self.categories.is_empty()
            || self.categories.iter().any(|category| category.includes(levels));
        let has_tags = self.tags.iter().all(|wanted| has_tag(listed, wanted));
        is_in_group && has_level && is_in_category && has_tags && self.passes_skips(listed.case)
    }

    fn passes_skips(&self, case: &Case<'_>) -> bool {
        if self.is_skipped.is_none() && self.reason.is_none() {
            return true;
        }
        let mut skips = Vec::new();
        for build in &self.builds {
            match build.verdict(case) {
                Verdict::Skipped(reasons) => skips.extend(reasons),
                Verdict::Depends(reasons) if build.allows_all() => skips.extend(reasons),
                Verdict::Depends(_) | Verdict::Runs => {}
            }
        }
        if self.is_skipped == Some(skips.is_empty()) {
            return false;
        }
        let Some(pattern) = &self.reason else { return true };
        skips
            .iter()
            .filter_map(|skip| skip.rule()?.explanation())
            .any(|reason| pattern.is_match(&reason))
    }
}

fn has_tag(Listed { group, case }: Listed<'_>, wanted: &str) -> bool {
    let wanted = wanted.trim_matches(['[', ']']);
    group.name.eq_ignore_ascii_case(wanted)
        || case.tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted))
}

impl Category {
    /// Those of `all` that have one of `names`.
    pub fn select(all: &[Self], names: &[String]) -> Result<Vec<Self>, Diagnostic> {
        let mut selected = Vec::new();
        for name in names {
            let Some(category) =
                all.iter().find(|category| category.name.eq_ignore_ascii_case(name))
            else {
                let known: Vec<&str> = all.iter().map(|category| category.name.as_str()).collect();
                let error = Diagnostic::error(format!("no category is named `{name}`"));
                return Err(error.help(format!("the categories are {}", known.join(", "))));
            };
            selected.push(category.clone());
        }
        Ok(selected)
    }
}

impl Suite<'_> {
    /// The cases that pass `filter`, in the order of the output.
    pub fn select(&self, filter: &Filter) -> Result<Vec<Listed<'_>>, Diagnostic> {
        let known: Vec<&str> = self.groups.iter().map(|group| group.name.as_str()).collect();
        for name in &filter.groups {
            if !known.contains(&name.as_str()) {
                return Err(
                    Diagnostic::error(format!("no group is named `{name}`")).suggest(name, known)
                );
            }
        }
        Ok(self.cases().filter(|listed| filter.passes(*listed)).collect())
    }

    /// The case called `name`, which may be as CTest prints it: `7 - Unit_Copy - float (Failed)`.
    pub fn find(&self, name: &str) -> Result<Listed<'_>, Diagnostic> {
        for word in name.split(|char: char| !char.is_ascii_alphanumeric() && char != '_') {
            if let Some(listed) = self.cases().find(|listed| &*listed.case.name == word) {
                return Ok(listed);
            }
        }
        let error = Diagnostic::error(format!("no case is named `{name}`"));
        let start = name.split(" - ").next().unwrap_or(name);
        Err(error.suggest(start, self.cases().map(|listed| &*listed.case.name)))
    }
}
