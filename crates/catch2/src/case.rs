//! One test case: its fields in every form they are written in, and whether a build skips it.

use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Span, spelling};

use crate::{Build, Target, number, tag};

const FIELDS: [&str; 6] = ["level", "tags", "disabled", "unsupported", "only", "requires"];
const RULE_FIELDS: [&str; 2] = ["targets", "reason"];

/// The two layouts of the generated headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A skipped case is hidden with `[.]`, and has no other tag.
    #[default]
    Classic,
    /// A skipped case keeps its tags, and gains `[disabled]`.
    Tagged,
}

/// A test case.
#[derive(Debug)]
pub struct Case<'a> {
    /// Its name, which becomes a macro.
    pub name: Text<'a>,
    /// The levels that it is given, ascending; see [`Case::levels`].
    pub(crate) given_levels: Vec<u32>,
    /// Its own tags, as typed.
    pub tags: Vec<Text<'a>>,
    /// `disabled`, then `unsupported`, then `only`.
    pub rules: Vec<Rule<'a>>,
    /// The device features that it needs.
    pub requires: Vec<Text<'a>>,
}

/// A field that keeps a case from running in some builds.
#[derive(Debug)]
pub struct Rule<'a> {
    /// Which field it is.
    pub kind: RuleKind,
    /// Where the field is written.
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
    /// The name of the field.
    pub fn field(self) -> &'static str {
        match self {
            Self::Disabled => "disabled",
            Self::Unsupported => "unsupported",
            Self::Only => "only",
        }
    }
}

impl<'a> Case<'a> {
    pub(crate) fn parse(
        entry: &Entry<'a>,
        features: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let name = entry.key.clone();
        if !is_identifier(&name) {
            let error = name.span.error(format!("`{}` cannot be a macro's name", name.text));
            diagnostics.push(
                error.help("use letters, digits and `_`, with no digit first and no C++ keyword"),
            );
        }
        if FIELDS.contains(&&*name.text) {
            let error = name
                .span
                .error(format!("`{}` is a field, but stands where a case belongs", name.text));
            diagnostics.push(error.help("indent it below its case"));
        }
        let mut case = Self {
            name,
            given_levels: Vec::new(),
            tags: Vec::new(),
            rules: Vec::new(),
            requires: Vec::new(),
        };
        let fields = entry.node.entries("a case").map_err(|error| {
            error.help("write an alias such as `*level_2`, or indent its fields below it")
        });
        for field @ Entry { key, node } in diagnostics.recover(fields).unwrap_or_default() {
            match &*key.text {
                "level" => number::levels(node, &mut case.given_levels, diagnostics),
                "tags"
                    if let Value::Text(text) = &node.value
                        && text.contains(',') =>
                {
                    diagnostics.push(
                        node.span
                            .error("this would be one tag with a comma in it")
                            .help(format!("did you mean the list `[{text}]`?")),
                    );
                }
                "<" | "<<<" | ">>" => {
                    diagnostics.push(key.span.error("unknown field").help("did you mean `<<`?"))
                }
                "tags" => {
                    case.tags = each_text(node, "a tag", diagnostics, |text, _| {
                        tag::check(&text).map(|()| text)
                    })
                }
                "requires" => {
                    case.requires = each_text(node, "a feature", diagnostics, |text, _| {
                        declared(text, features)
                    })
                }
                "disabled" => {
                    case.rules.extend(Rule::parse(RuleKind::Disabled, field, diagnostics))
                }
                "unsupported" => {
                    case.rules.extend(Rule::parse(RuleKind::Unsupported, field, diagnostics))
                }
                "only" => case.rules.extend(Rule::parse(RuleKind::Only, field, diagnostics)),
                _ => diagnostics.push(unknown_field(key, &FIELDS)),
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
        self.rules.iter().any(|rule| rule.skips(build))
    }
}

impl<'a> Rule<'a> {
    fn parse(kind: RuleKind, field: &Entry<'a>, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (span, name) = (field.key.span, kind.field());
        let (mut list, mut reason) = (Some(&field.node), None);
        if let Value::Map(entries) = &field.node.value {
            list = None;
            for Entry { key, node } in entries {
                match &*key.text {
                    "targets" => list = Some(node),
                    "reason" if node.is_null() => {}
                    "reason" => reason = diagnostics.recover(node.text("a reason")),
                    _ => diagnostics.push(unknown_field(key, &RULE_FIELDS)),
                }
            }
        }
        let Some(list) = list else {
            diagnostics.push(
                span.error(format!("`{name}` has no `targets`"))
                    .help("write `targets: [...]` beside `reason`"),
            );
            return None;
        };
        if kind == RuleKind::Only && list.items().is_empty() {
            diagnostics.push(
                span.error("`only` names no target, so the case would never run")
                    .help("name one, or remove the field"),
            );
        }
        let targets = each_text(list, "a target", diagnostics, |text, diagnostics| {
            let target = Target::parse(&text).map_err(|error| error.at(text.span))?;
            if !target.is_known() {
                let warning = text.span.warning(format!("the target `{}` is not known", text.text));
                diagnostics
                    .push(warning.help("it matches only a build that is given this very name"));
            }
            Ok(target)
        });
        let reason = reason.filter(|reason| !reason.trim().is_empty());
        (!targets.is_empty()).then_some(Self { kind, span, targets, reason })
    }

    fn skips(&self, build: &Build) -> bool {
        let mut matches = self.targets.iter().map(|target| target.matches(build));
        match self.kind {
            RuleKind::Only => matches.all(|matched| matched == Some(false)),
            _ => matches.any(|matched| matched == Some(true)),
        }
    }
}

/// Reads a scalar or a list of them, which may hold aliases of lists, and reports each that `read`
/// refuses.
fn each_text<'a, T>(
    node: &Node<'a>,
    what: &str,
    diagnostics: &mut Diagnostics,
    read: impl Fn(Text<'a>, &mut Diagnostics) -> Result<T, Diagnostic>,
) -> Vec<T> {
    let read_item = |item: &Node<'a>| {
        let outcome = item.text(what).and_then(|text| read(text, diagnostics));
        diagnostics.recover(outcome)
    };
    node.flattened().filter_map(read_item).collect()
}

fn declared<'a>(feature: Text<'a>, features: &[String]) -> Result<Text<'a>, Diagnostic> {
    if !features.iter().any(|known| *known == feature.text) {
        let error = feature.span.error(format!("the feature `{}` is not declared", feature.text));
        return Err(error
            .suggest(&feature, features.iter().map(String::as_str))
            .help("features are declared in definitions.yaml"));
    }
    tag::check_characters(&feature).map_err(|error| error.at(feature.span))?;
    Ok(feature)
}

/// A misspelt field changes the result, so it is an error; any other only gets a warning.
pub(crate) fn unknown_field(key: &Text<'_>, known: &[&str]) -> Diagnostic {
    match spelling::intended(key, known.iter().copied()) {
        Some(intended) => key
            .span
            .error(format!("unknown field `{}`", key.text))
            .help(format!("did you mean `{intended}`?")),
        None => key
            .span
            .warning(format!("the field `{}` is not known, and is ignored", key.text))
            .help(format!("the fields are {}", known.join(", "))),
    }
}
