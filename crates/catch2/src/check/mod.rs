//! Checks of upkeep, which generation does not need: levels, reasons, and agreement with the
//! sources.

pub(crate) mod fix;
mod group_folders;
mod missing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regex::Regex;
use rocm_gen_parse::Diagnostics;
use rocm_gen_parse::words::{counted, first_few};
use rustc_hash::{FxHashMap, FxHashSet};

use self::fix::Edit;
use crate::check::group_folders::GroupFolders;
use crate::read::parameters::levels_of;
use crate::read::sources::{self, Test};
use crate::{Case, Category, Files, Listed, Parameters, RuleKind, Suite};

/// Looking for a near name among thousands is slow, and the first few tell the story.
const MOST_SUGGESTIONS: usize = 20;

/// What to check besides the configuration itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checks<'c> {
    /// Each skip needs a reason in which this finds a match.
    pub reason_pattern: Option<&'c Regex>,
    /// The folder of the tests' sources.
    pub sources: Option<&'c Path>,
    /// Whether a test with no entry gets only a warning.
    pub warns_of_missing: bool,
    /// Whether such a test gets an entry, where its group can be told.
    pub adds_missing: bool,
}

/// What a check has read, and what it would change.
#[derive(Debug, Default)]
pub struct Checked {
    /// The files and folders that were read.
    pub inputs: Vec<PathBuf>,
    /// The group files with their missing entries added.
    pub edits: Vec<Edit>,
}

impl Checks<'_> {
    /// Reports all that is wrong with `suite`.
    pub fn run(&self, files: &Files, suite: &Suite<'_>, diagnostics: &mut Diagnostics) -> Checked {
        let mut checked = Checked { inputs: files.inputs(), edits: Vec::new() };
        check_levels(suite, diagnostics);
        check_only(suite, diagnostics);
        check_letter_case(suite, diagnostics);
        if let Some(pattern) = self.reason_pattern {
            check_reasons(suite, pattern, diagnostics);
        }
        let categories = files.categories_path();
        if categories.exists() {
            drop(Category::read_all(&categories, diagnostics));
            checked.inputs.push(categories);
        }
        // With a file unread, its every test would seem to lack an entry.
        if let Some(root) = self.sources
            && suite.is_whole()
        {
            let sources = sources::read(root, diagnostics);
            for source in &sources {
                let below_root =
                    source.path().ancestors().take_while(|path| path.starts_with(root));
                checked.inputs.extend(below_root.map(Path::to_owned));
            }
            if !sources.is_empty() {
                let tests = sources::tests(&sources, diagnostics);
                checked.edits = self.compare(files, suite, root, &tests, diagnostics);
            }
        }
        checked
    }

    fn compare(
        &self,
        files: &Files,
        suite: &Suite<'_>,
        root: &Path,
        tests: &[Test<'_>],
        diagnostics: &mut Diagnostics,
    ) -> Vec<Edit> {
        let folders = GroupFolders::new(suite, root);
        let entries: FxHashMap<&str, Listed<'_>> =
            suite.cases().map(|listed| (&*listed.case.name.text, listed)).collect();
        let mut written = FxHashSet::default();
        let mut missing = Vec::new();
        for test in tests {
            let Test { name, span, .. } = *test;
            if test.is_quoted {
                let warning = span.warning(format!(
                    "the test `{name}` has a quoted name, so it gets no level and no skip"
                ));
                diagnostics.push(warning.help("write HIP_TEST_CASE(Name), and give it an entry"));
                continue;
            }
            let is_first = written.insert(name);
            let Some(Listed { group, .. }) = entries.get(name) else {
                if is_first {
                    missing.push(test);
                }
                continue;
            };
            if let Some(owner) = folders.group_of(span.source.path())
                && owner.name != group.name
            {
                let message = format!(
                    "`{name}` has its entry in the group `{}`, but its source in the folder of `{}`",
                    group.name, owner.name
                );
                diagnostics.push(span.warning(message).help("move the test or its entry"));
            }
        }

        let mut edits = Vec::new();
        if self.adds_missing {
            edits = missing::add_entries(files, suite, &folders, tests, &mut missing, diagnostics);
        }
        let mut unused: Vec<&Case<'_>> = suite.cases().map(|listed| listed.case).collect();
        unused.retain(|case| !written.contains(&*case.name.text));
        for (index, Test { name, span, .. }) in missing.into_iter().enumerate() {
            let mut finding = span.warning(format!("the test `{name}` has no entry"));
            if index < MOST_SUGGESTIONS {
                finding = finding.suggest(name, unused.iter().map(|case| &*case.name.text));
            }
            finding = finding.help(if self.adds_missing {
                "it cannot be added for you; add it to its group's YAML file"
            } else {
                "add it to its group's YAML file, or pass --fix"
            });
            diagnostics.push(if self.warns_of_missing { finding } else { finding.into_error() });
        }
        for Case { name, .. } in unused {
            let warning = name.span.warning(format!("no source has the test `{}`", name.text));
            diagnostics.push(warning.help(
                "if the test is gone, remove the entry; if not, write it as HIP_TEST_CASE(Name)",
            ));
        }
        edits
    }
}

/// Catch2 picks tests without regard to letter case, so running one of two such cases runs both.
fn check_letter_case(suite: &Suite<'_>, diagnostics: &mut Diagnostics) {
    let mut by_name: FxHashMap<String, &Case<'_>> = FxHashMap::default();
    for Listed { case, .. } in suite.cases() {
        if let Some(first) = by_name.insert(case.name.to_ascii_lowercase(), case)
            && first.name.text != case.name.text
            && !(first.rules.is_empty() && case.rules.is_empty())
        {
            let message = format!(
                "`{}` and `{}` differ only in letter case, so Catch2 cannot skip one of them",
                first.name.text, case.name.text
            );
            diagnostics.push(case.name.span.error(message).help("rename one"));
        }
    }
}

/// Reports each case that is only for targets which no build has.
fn check_only(suite: &Suite<'_>, diagnostics: &mut Diagnostics) {
    for Listed { case, .. } in suite.cases() {
        if let Some(first) = case.rules.iter().find(|rule| rule.kind == RuleKind::Only)
            && case.only_targets().all(|target| target.doubt(&suite.declared.gpus).is_some())
        {
            let names: Vec<&str> = case.only_targets().map(|target| target.text.as_str()).collect();
            let message = format!(
                "`{}` can run nowhere, as it is only for {}",
                case.name.text,
                first_few(&names)
            );
            let help = "name a GPU as Clang does, such as gfx942, or declare it under `architectures` in definitions.yaml";
            diagnostics.push(first.span.error(message).help(help));
        }
    }
}

fn check_levels(suite: &Suite<'_>, diagnostics: &mut Diagnostics) {
    let mut users: BTreeMap<u32, Vec<&Case<'_>>> = BTreeMap::new();
    for Listed { case, .. } in suite.cases() {
        if case.given_levels.is_empty() {
            let error = case.name.span.error(format!("`{}` has no level", case.name.text));
            diagnostics.push(error.help("give it `level:`, or merge an anchor that has one"));
        }
        for &level in &case.given_levels {
            users.entry(level).or_default().push(case);
        }
    }
    if levels_of(suite).is_ok_and(|levels| levels.is_empty()) {
        return;
    }
    let Ok(parameters) = Parameters::parse(suite, diagnostics) else { return };
    let with_parameters: FxHashSet<&str> =
        parameters.levels.iter().map(|level| level.name.as_str()).collect();
    for (level, cases) in users {
        if !with_parameters.contains(format!("level_{level}").as_str()) {
            let first = cases[0];
            let mut message =
                format!("level {level} has no parameters, but is given to `{}`", first.name.text);
            if cases.len() > 1 {
                message += &format!(" and {}", counted(cases.len() - 1, "other case"));
            }
            let help = format!("add `level_{level}` to `cmd_options` in definitions.yaml");
            diagnostics.push(first.level_span.warning(message).help(help));
        }
    }
}

/// Reports each skip that has no reason, or one in which `pattern` finds nothing.
fn check_reasons(suite: &Suite<'_>, pattern: &Regex, diagnostics: &mut Diagnostics) {
    for Listed { case, .. } in suite.cases() {
        for rule in case.rules.iter().filter(|rule| rule.kind != RuleKind::Only) {
            let (name, field) = (&case.name.text, rule.kind.field());
            match &rule.reason {
                None => {
                    let error = rule.span.error(format!("`{name}` is {field} without a reason"));
                    diagnostics.push(
                        error.help(format!("write `{field}: {{targets: [...], reason: \"...\"}}`")),
                    );
                }
                Some(reason) if !pattern.is_match(reason) => {
                    let message =
                        format!("the reason why `{name}` is {field} does not match `{pattern}`");
                    diagnostics.push(reason.span.error(message));
                }
                Some(_) => {}
            }
        }
    }
}
