//! The header with one macro for each case, which expands to its name and its tags.

use rocm_gen_parse::c::{Code, Quoted};
use rocm_gen_parse::seal;

use super::banner::{BANNER, group_banner};
use crate::{Build, Case, Category, Format, Group, Machine, RuleKind, Skip};

/// Everything that decides a case's tags, other than the case.
#[derive(Clone, Copy, Debug)]
pub struct CaseHeader<'h> {
    /// The layout.
    pub format: Format,
    /// What is being built for.
    pub build: &'h Build,
    /// The machines of that build.
    pub machines: &'h [Machine],
    /// The categories to tag cases with.
    pub categories: &'h [Category],
}

impl CaseHeader<'_> {
    /// Renders the header for all `groups`.
    pub fn render(&self, groups: &[Group<'_>]) -> String {
        let mut code = Code::default();
        code.push(BANNER);
        for group in groups {
            self.define_cases(&mut code, group);
        }
        code.finish()
    }

    /// Renders the header for one group alone.
    pub fn render_group(&self, group: &Group<'_>) -> String {
        let mut code = Code::default();
        code.push(&group_banner(&group.name));
        self.define_cases(&mut code, group);
        code.push(&seal::line("//", code.as_str()));
        code.finish()
    }

    fn define_cases(&self, code: &mut Code, group: &Group<'_>) {
        let architectures = self.build.architecture_tags();
        let mut tags = Code::default();
        for case in &group.cases {
            tags.clear();
            self.write_tags(&mut tags, group, case, &architectures);
            let name = &*case.name;
            writeln!(code, r#"#define {name} "{name}", {}"#, Quoted(tags.as_str()));
        }
    }

    fn write_tags(
        &self,
        tags: &mut Code,
        group: &Group<'_>,
        case: &Case<'_>,
        architectures: &[&str],
    ) {
        // A tag `disabled` of its own is written with the others, as the script does.
        let skips = case.skips_in_build(self.machines);
        let is_skipped = skips.iter().any(|skip| !matches!(skip, Skip::Tagged));
        let is_tagged = self.format == Format::Tagged;
        if is_skipped && !is_tagged {
            // With any other tag, a filter for that tag would run the hidden case.
            tags.push("[.]");
            return;
        }
        for tag in &case.tags {
            write!(tags, "[{}]", tag.text);
        }
        if is_tagged {
            for feature in &case.requires {
                write!(tags, "[requires_{}]", feature.text);
            }
        }
        let levels = case.levels(self.format);
        for level in levels {
            write!(tags, "[level_{level}]");
        }
        for category in self.categories {
            if category.includes(levels) {
                write!(tags, "[{}]", category.name);
            }
        }
        write!(tags, "[{}]", group.name);
        if !is_tagged {
            return;
        }
        if is_skipped {
            tags.push("[disabled]");
        }
        for architecture in architectures {
            write!(tags, "[{architecture}]");
        }
        for rule in &case.rules {
            let prefix = if rule.kind == RuleKind::Only { "only" } else { "exclude" };
            for target in &rule.targets {
                write!(tags, "[{prefix}_{}]", target.text);
            }
        }
        for feature in &case.requires {
            if self.build.missing_features.contains(&*feature.text) {
                write!(tags, "[missing_{}]", feature.text);
            }
        }
    }
}
