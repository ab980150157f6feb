//! The header with one macro for each case, which expands to its name and its tags.

use rocm_gen_parse::c::{Code, Quoted};

use super::BANNER;
use crate::{Build, Case, Category, Format, Group, RuleKind};

/// Everything that decides a case's tags, other than the case.
#[derive(Clone, Copy, Debug)]
pub struct CaseHeader<'h> {
    /// The layout.
    pub format: Format,
    /// What is being built for.
    pub build: &'h Build,
    /// The categories to tag cases with.
    pub categories: &'h [Category],
    /// The features that the machine lacks.
    pub missing_features: &'h [String],
}

impl CaseHeader<'_> {
    /// Renders the header for `groups`.
    pub fn render(&self, groups: &[Group<'_>]) -> String {
        let architectures = self.build.architecture_tags();
        let mut code = Code::default();
        code.push(BANNER);
        let mut tags = Code::default();
        for group in groups {
            for case in &group.cases {
                tags.clear();
                self.write_tags(&mut tags, group, case, &architectures);
                let name = &*case.name;
                ["#define ", name, " \"", name, "\", "]
                    .into_iter()
                    .for_each(|part| code.push(part));
                writeln!(code, "{}", Quoted(tags.as_str()));
            }
        }
        code.finish()
    }

    fn write_tags(
        &self,
        tags: &mut Code,
        group: &Group<'_>,
        case: &Case<'_>,
        architectures: &[&str],
    ) {
        let missing = || {
            case.requires.iter().filter(|feature| {
                self.missing_features.iter().any(|missing| *missing == feature.text)
            })
        };
        let is_skipped = case.is_skipped(self.build) || missing().next().is_some();
        let is_tagged = self.format == Format::Tagged;
        if is_skipped && !is_tagged {
            // With any other tag, a filter for that tag would run the hidden case.
            return tags.push("[.]");
        }
        let add = |tags: &mut Code, prefix: &str, name: &str| {
            ["[", prefix, name, "]"].into_iter().for_each(|part| tags.push(part))
        };
        let levels = case.levels(self.format);
        case.tags.iter().for_each(|tag| add(tags, "", tag));
        case.requires
            .iter()
            .filter(|_| is_tagged)
            .for_each(|feature| add(tags, "requires_", feature));
        levels.iter().for_each(|level| write!(tags, "[level_{level}]"));
        for category in self
            .categories
            .iter()
            .filter(|category| category.levels.iter().any(|level| levels.contains(level)))
        {
            add(tags, "", &category.name);
        }
        add(tags, "", &group.name);
        if !is_tagged {
            return;
        }
        if is_skipped {
            tags.push("[disabled]");
        }
        architectures.iter().for_each(|architecture| add(tags, "", architecture));
        for rule in &case.rules {
            let prefix = if rule.kind == RuleKind::Only { "only_" } else { "exclude_" };
            rule.targets.iter().for_each(|target| add(tags, prefix, &target.text));
        }
        missing().for_each(|feature| add(tags, "missing_", feature));
    }
}
