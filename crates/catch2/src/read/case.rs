//! Reads a case's fields, in every form that they are written in.

use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics};

use super::rule::{RuleReader, unknown_field};
use super::{number, tag};
use crate::model::case::Declared;
use crate::{Case, Purpose, RuleKind};

const FIELDS: [&str; 6] = ["level", "tags", "disabled", "unsupported", "only", "requires"];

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
            error.help("write its fields, as in `{level: 2}`, or an alias of an anchor in definitions.yaml")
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
        return Err(error.help("indent it below its case; an alias there then moves to a line of its own, as `<<: *alias`"));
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
