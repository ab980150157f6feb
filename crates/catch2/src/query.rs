//! Picks cases out of a suite.

use rocm_gen_parse::Diagnostic;

use crate::{Build, Case, Format, Group, Suite};

/// The conditions that a listed case meets. An empty list or `None` lets every case through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The builds for which `is_skipped` is judged.
    pub builds: Vec<Build>,
    /// Whether the case is skipped in one of those or, if there are none, in any build.
    pub is_skipped: Option<bool>,
    /// It is in one of these groups.
    pub groups: Vec<String>,
    /// It has one of these levels.
    pub levels: Vec<u32>,
    /// It has all of these tags, among its own and its group's.
    pub tags: Vec<String>,
    /// The format whose default level applies.
    pub format: Format,
}

impl<'a> Suite<'a> {
    /// The cases that pass `filter`, in the order of the output.
    pub fn select(&self, filter: &Filter) -> Result<Vec<(&Group<'a>, &Case<'a>)>, Diagnostic> {
        let group_names = || self.groups.iter().map(|group| group.name.as_str());
        if let Some(unknown) =
            filter.groups.iter().find(|name| !group_names().any(|known| known == *name))
        {
            return Err(Diagnostic::error(format!("no group is named `{unknown}`"))
                .suggest(unknown, group_names()));
        }
        let is_skipped = |case: &Case<'_>| match filter.builds.as_slice() {
            [] => !case.rules.is_empty(),
            builds => builds.iter().any(|build| case.is_skipped(build)),
        };
        let has_tag = |group: &Group<'_>, case: &Case<'_>, wanted: &str| {
            let mut tags = case.tags.iter().map(|tag| &*tag.text).chain([group.name.as_str()]);
            tags.any(|tag| tag.eq_ignore_ascii_case(wanted.trim_matches(['[', ']'])))
        };
        let passes = |(group, case): &(&Group<'a>, &Case<'a>)| {
            (filter.groups.is_empty() || filter.groups.contains(&group.name))
                && (filter.levels.is_empty()
                    || case.levels(filter.format).iter().any(|level| filter.levels.contains(level)))
                && filter.tags.iter().all(|wanted| has_tag(group, case, wanted))
                && filter.is_skipped.is_none_or(|wanted| is_skipped(case) == wanted)
        };
        Ok(self.cases().filter(passes).collect())
    }

    /// The case called `name`.
    pub fn find(&self, name: &str) -> Result<(&Group<'a>, &Case<'a>), Diagnostic> {
        self.cases().find(|(_, case)| &*case.name == name).ok_or_else(|| {
            let error = Diagnostic::error(format!("no case is named `{name}`"));
            error.suggest(name, self.cases().map(|(_, case)| &*case.name))
        })
    }
}
