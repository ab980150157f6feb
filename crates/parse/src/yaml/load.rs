//! Prepares text for serde_yaml, runs it, and puts its errors at the true line.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::de::DeserializeSeed;

use super::survey::{Survey, survey};
use super::tree::{Builder, PLACEHOLDER};
use super::{Node, Value};
use crate::limits::YAML_ALIASES;
use crate::{Diagnostic, Diagnostics, Failed, Source, Span};

/// Anchors that one file defines and others may use.
#[derive(Debug, Default)]
pub struct Anchors<'a>(FxHashMap<&'a str, (Span<'a>, Node<'a>)>);

/// Parses a file whose aliases may name the `shared` anchors as well as its own.
pub fn load<'a>(
    source: &'a Source,
    shared: &Anchors<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Node<'a>, Failed> {
    let survey = checked_survey(source, shared, diagnostics)?;
    parse(source, &survey, shared, "", diagnostics).map_err(|error| diagnostics.fail(error))
}

/// Parses a file, and also returns its anchors for other files to use.
pub fn load_with_anchors<'a>(
    source: &'a Source,
    diagnostics: &mut Diagnostics,
) -> Result<(Node<'a>, Anchors<'a>), Failed> {
    let none = Anchors::default();
    let survey = checked_survey(source, &none, diagnostics)?;
    let names = survey
        .anchors
        .iter()
        .map(|name| (&source.text()[name.clone()], source.span(name.start, name.len())));
    // serde_yaml does not show anchors, so a last entry lists an alias of each.
    let mut epilogue = String::new();
    if let Some(column) = survey.root_column {
        let aliases: Vec<_> = names.clone().map(|(name, _)| format!("*{name} ")).collect();
        epilogue = format!("\n{:column$}{PLACEHOLDER}s: [{}]\n", "", aliases.join(","));
    }
    let mut root = parse(source, &survey, &none, &epilogue, diagnostics)
        .map_err(|error| diagnostics.fail(error))?;
    let nodes = match &mut root.value {
        Value::Map(entries) if !epilogue.is_empty() => {
            entries.pop().map(|entry| entry.node.items().to_vec())
        }
        _ => None,
    };
    let anchors =
        names.zip(nodes.unwrap_or_default()).map(|((name, span), node)| (name, (span, node)));
    Ok((root, Anchors(anchors.collect())))
}

/// Surveys the text, and refuses anchors that are defined twice or never.
fn checked_survey(
    source: &Source,
    shared: &Anchors<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Survey, Failed> {
    let survey = survey(source).map_err(|error| diagnostics.fail(error))?;
    let mut outcome = Ok(());
    let mut own = FxHashMap::default();
    for range in survey.anchors.iter().filter(|range| !range.is_empty()) {
        let (name, span) = (&source.text()[range.clone()], source.span(range.start, range.len()));
        // serde_yaml would give later aliases the value of another anchor altogether.
        if let Some(first) = own.insert(name, span).or(shared.0.get(name).map(|(span, _)| *span)) {
            let error = span.error(format!("the anchor `{name}` is already defined at {first}"));
            outcome = Err(diagnostics.fail(error.help("give one of them another name")));
        }
    }
    for range in survey.aliases.iter().filter(|range| !range.is_empty()) {
        let name = &source.text()[range.clone()];
        if !shared.0.contains_key(name) && !own.contains_key(name) && !diagnostics.is_full() {
            let error =
                source.span(range.start, range.len()).error(format!("no anchor is named `{name}`"));
            let mut known: Vec<_> = shared.0.keys().chain(own.keys()).copied().take(256).collect();
            known.sort_unstable();
            outcome = Err(diagnostics.fail(error.suggest(name, known)));
        }
    }
    outcome.map(|()| survey)
}

fn parse<'a>(
    source: &'a Source,
    survey: &Survey,
    shared: &Anchors<'a>,
    epilogue: &str,
    diagnostics: &mut Diagnostics,
) -> Result<Node<'a>, Diagnostic> {
    // A first entry defines each shared anchor as a placeholder, which the builder swaps back.
    let mut prologue = String::new();
    let mut shared_nodes = Vec::new();
    if let Some(column) = survey.root_column.filter(|_| !shared.0.is_empty()) {
        prologue = format!("{:column$}{PLACEHOLDER}: [", "");
        for (name, (_, node)) in &shared.0 {
            write!(prologue, "&{name} {PLACEHOLDER}{},", shared_nodes.len())
                .expect("a String takes any text");
            shared_nodes.push(node);
        }
        prologue.push_str("]\n");
    }
    let mut input = [&prologue, source.text(), epilogue].concat().into_bytes();
    let own = &mut input[prologue.len()..];
    if survey.root_column.is_some() {
        survey.markers.iter().for_each(|marker| own[marker.clone()].fill(b' '));
    }
    // Starting with a letter, a scalar stays a string, whose offset leads to the text as typed.
    survey.typed_scalars.iter().for_each(|&start| own[start] = b'x');

    let mut builder = Builder::new(
        source,
        &input,
        prologue.len(),
        &shared_nodes,
        &survey.rewritten_scalars,
        diagnostics,
    );
    let outcome = (&mut builder).deserialize(serde_yaml::Deserializer::from_slice(&input));
    outcome.map_err(|error| {
        builder.into_failure().unwrap_or_else(|| syntax_error(source, prologue.len(), &error))
    })
}

fn syntax_error(source: &Source, prologue: usize, error: &serde_yaml::Error) -> Diagnostic {
    let text = error.to_string();
    if text.contains("repetition limit") {
        return Diagnostic::error(YAML_ALIASES.exceeded()).in_file(source.path());
    }
    // Its positions count the prologue, so they are cut out of the message.
    let clauses = text.split(", ").map(|clause| clause.split(" at line ").next().unwrap_or(clause));
    let message = clauses.collect::<Vec<_>>().join(", ");
    // A character that YAML forbids is reported by its offset alone.
    let (message, offset) = match message.split_once(" at position ") {
        Some((message, offset)) => (message, offset.parse().ok()),
        None => (message.as_str(), error.location().map(|location| location.index())),
    };
    let diagnostic = Diagnostic::error(format!("invalid YAML: {message}"));
    let Some(offset) = offset else { return diagnostic.in_file(source.path()) };
    let offset = offset.saturating_sub(prologue).min(source.text().trim_end().len());
    let help = match source.text().as_bytes().get(offset) {
        Some(b'\t') => "indent with spaces, not tabs",
        _ => {
            "check the indentation and brackets here and on the line before; quote text that has `: ` in it"
        }
    };
    diagnostic.at(source.span(offset, 1)).help(help)
}
