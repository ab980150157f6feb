//! One test case: its fields in every form they are written in, and whether a build skips it.

use indexmap::IndexSet;
use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Span};

use crate::gpus::Gpus;
use crate::rule::{RuleReader, unknown_field};
use crate::{Build, Purpose, Rule, RuleKind, number, tag};

const FIELDS: [&str; 6] = ["level", "tags", "disabled", "unsupported", "only", "requires"];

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
    pub(crate) fn parse(
        entry: &Entry<'a>,
        declared: &Declared,
        purpose: Purpose,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        diagnostics.recover(check_name(&entry.key));
        let mut case = Self {
            name: entry.key.clone(),
            given_levels: Vec::new(),
            level_span: entry.key.span,
            tags: Vec::new(),
            rules: Vec::new(),
            requires: Vec::new(),
        };
        let fields = entry.node.entries("a case").map_err(|error| {
            error.help("write an alias such as `*level_2`, or indent its fields below it")
        });
        for field in diagnostics.recover(fields).unwrap_or_default() {
            let Entry { key, node } = field;
            match &*key.text {
                "level" => {
                    case.given_levels = number::levels(node, diagnostics);
                    case.level_span = node.span;
                }
                "tags" => case.tags = read_tags(node, diagnostics),
                "requires" => {
                    for item in node.flattened() {
                        case.requires.extend(diagnostics.recover(read_feature(item, declared)));
                    }
                }
                "<" | "<<<" | ">>" => {
                    diagnostics.push(key.span.error("unknown field").help("did you mean `<<`?"))
                }
                name => match RuleKind::of_field(name) {
                    Some(kind) => {
                        RuleReader { kind, gpus: &declared.gpus, purpose, diagnostics }
                            .read(field, &mut case.rules);
                    }
                    None => diagnostics.push(unknown_field(key, &FIELDS)),
                },
            }
        }
        case.rules.sort_by_key(|rule| rule.kind);
        case
    }

    /// Its levels, or the format's default.
    pub fn levels(&self, format: Format) -> &[u32] {
        match format {
            _ if !self.given_levels.is_empty() => &self.given_levels,
            Format::Classic => &[2],
            Format::Tagged => &[0, 1, 2],
        }
    }

    /// Whether a rule is sure to skip it in `build`.
    pub fn is_skipped(&self, build: &Build) -> bool {
        !self.skipping_rules(build).is_empty()
    }

    /// The rules that are sure to skip it in `build`.
    pub(crate) fn skipping_rules(&self, build: &Build) -> Vec<&Rule<'a>> {
        let (mut skipping, mut only) = (Vec::new(), Vec::new());
        let mut may_be_allowed = false;
        for rule in &self.rules {
            let mut matches = rule.targets.iter().map(|target| build.matches(target));
            if rule.kind == RuleKind::Only {
                may_be_allowed |= matches.any(|matched| matched != Some(false));
                only.push(rule);
            } else if matches.any(|matched| matched == Some(true)) {
                skipping.push(rule);
            }
        }
        if !may_be_allowed {
            skipping.append(&mut only);
        }
        skipping
    }
}

fn check_name(name: &Text<'_>) -> Result<(), Diagnostic> {
    let Text { text, span } = name;
    if !is_identifier(text) {
        let error = span.error(format!("`{text}` cannot be a macro's name"));
        return Err(
            error.help("use letters, digits and `_`, with no digit first and no C++ keyword")
        );
    }
    if FIELDS.contains(&&**text) {
        let error = span.error(format!("`{text}` is a field, but stands where a case belongs"));
        return Err(error.help("indent it below its case"));
    }
    Ok(())
}

fn read_tags<'a>(node: &Node<'a>, diagnostics: &mut Diagnostics) -> Vec<Text<'a>> {
    let mut tags = Vec::new();
    if let Value::Text(text) = &node.value
        && text.contains(',')
    {
        let error = node.span.error("this would be one tag with a comma in it");
        diagnostics.push(error.help(format!("did you mean the list `[{text}]`?")));
        return tags;
    }
    for item in node.flattened() {
        if let Some(text) = diagnostics.recover(item.text("a tag"))
            && diagnostics.recover(tag::check(&text)).is_some()
        {
            tags.push(text);
        }
    }
    tags
}

fn read_feature<'a>(item: &Node<'a>, declared: &Declared) -> Result<Text<'a>, Diagnostic> {
    let feature = item.text("a feature")?;
    if !declared.features.contains(&*feature.text) {
        let error = feature.span.error(format!("the feature `{}` is not declared", feature.text));
        let error = error.suggest(&feature, declared.features.iter().map(String::as_str));
        return Err(error.help("features are declared in definitions.yaml"));
    }
    tag::check_characters(&feature).map_err(|error| error.at(feature.span))?;
    Ok(feature)
}
