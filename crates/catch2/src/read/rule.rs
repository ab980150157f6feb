//! Reads the fields that keep a case from running in some builds.

use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Span, spelling};

use crate::model::gpus::Gpus;
use crate::model::target::Doubt;
use crate::{Rule, RuleKind, Target};

const FIELDS: [&str; 2] = ["targets", "reason"];

/// What a configuration is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To generate from it or search it. A likely mistake that has a meaning gets a warning.
    Use,
    /// To check it. Such a mistake is an error.
    Check,
}

impl Purpose {
    pub(crate) fn judge(self, warning: Diagnostic) -> Diagnostic {
        if self == Self::Check { warning.into_error() } else { warning }
    }
}

/// Reads one field, which may make several rules.
pub(crate) struct RuleReader<'r> {
    pub kind: RuleKind,
    pub gpus: &'r Gpus,
    pub purpose: Purpose,
    pub diagnostics: &'r mut Diagnostics,
}

impl RuleReader<'_> {
    /// The field has targets, mappings of `targets` and `reason`, or a list of either.
    pub fn read<'a>(&mut self, field: &Entry<'a>, rules: &mut Vec<Rule<'a>>) {
        let mut plain =
            Rule { kind: self.kind, span: field.key.span, targets: Vec::new(), reason: None };
        let items = field.node.flattened();
        if items.is_empty() {
            self.refuse_empty_only(field.key.span);
        }
        let first = rules.len();
        for item in items {
            if let Value::Map(entries) = &item.value {
                let is_in_list = matches!(field.node.value, Value::List(_));
                let span = if is_in_list { item.span } else { field.key.span };
                rules.extend(self.read_mapping(entries, span));
            } else {
                plain.targets.extend(self.read_target(item));
            }
        }
        if !plain.targets.is_empty() {
            rules.insert(first, plain);
        }
    }

    fn read_mapping<'a>(&mut self, entries: &[Entry<'a>], span: Span<'a>) -> Option<Rule<'a>> {
        let mut rule = Rule { kind: self.kind, span, targets: Vec::new(), reason: None };
        let mut list = None;
        for Entry { key, node } in entries {
            match &*key.text {
                "targets" => list = Some(node.flattened()),
                "reason" if node.is_null() => {}
                "reason" => {
                    let reason = self.diagnostics.recover(node.text("a reason"));
                    rule.reason = reason.filter(|reason| !reason.trim().is_empty());
                }
                _ => self.diagnostics.push(unknown_field(key, &FIELDS)),
            }
        }
        let Some(list) = list else {
            let error = span.error(format!("`{}` has no `targets`", self.kind.field()));
            self.diagnostics.push(error.help("write `targets: [...]` beside `reason`"));
            return None;
        };
        if list.is_empty() {
            self.refuse_empty_only(span);
        }
        for item in list {
            rule.targets.extend(self.read_target(item));
        }
        if rule.targets.is_empty() { None } else { Some(rule) }
    }

    fn read_target(&mut self, item: &Node<'_>) -> Option<Target> {
        let text = self.diagnostics.recover(item.text("a target"))?;
        let target = Target::parse(&text, self.gpus).map_err(|error| error.at(text.span));
        let target = self.diagnostics.recover(target)?;
        match target.doubt(self.gpus) {
            Some(Doubt::Slip(warning)) => {
                self.diagnostics.push(self.purpose.judge(warning.at(text.span)))
            }
            Some(Doubt::Other(warning)) => self.diagnostics.push(warning.at(text.span)),
            None => {}
        }
        Some(target)
    }

    fn refuse_empty_only(&mut self, span: Span<'_>) {
        if self.kind == RuleKind::Only {
            let error = span.error("`only` names no target, so the case would never run");
            self.diagnostics.push(error.help("name one, or remove the field"));
        }
    }
}

/// A misspelt field changes the result, so it is an error; any other only gets a warning.
pub(crate) fn unknown_field(key: &Text<'_>, known: &[&str]) -> Diagnostic {
    let Text { text, span } = key;
    match spelling::intended(text, known.iter().copied()) {
        Some(intended) => span
            .error(format!("unknown field `{text}`"))
            .help(format!("did you mean `{intended}`?")),
        None => {
            let warning = span.warning(format!("the field `{text}` is not known, and is ignored"));
            warning.help(format!("the fields are {}", known.join(", ")))
        }
    }
}
