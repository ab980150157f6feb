//! Runs serde_yaml with the anchors of other files, and puts its errors at the true line.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeSeed;

use super::copy::ShortCopy;
use super::survey::{Root, survey};
use super::tree::{Builder, PLACEHOLDER, UNRESOLVED};
use super::{Node, Value};
use crate::limits::YAML_ALIASES;
use crate::{Diagnostic, Diagnostics, Failed, Source, Span};

/// Anchors that one file defines and others may use.
#[derive(Debug, Default)]
pub struct Anchors<'a>(FxHashMap<&'a str, (Span<'a>, Node<'a>)>);

/// Parses a file whose aliases may name the `shared` anchors as well as its own.
///
/// An alias with no anchor is reported and read as null, so that other faults are still found.
pub fn load<'a>(
    source: &'a Source,
    shared: &Anchors<'a>,
    diagnostics: &mut Diagnostics,
) -> Result<Node<'a>, Failed> {
    parse(source, shared, false, diagnostics).map(|(root, _)| root)
}

/// Parses a file, and also returns its anchors for other files to use.
pub fn load_with_anchors<'a>(
    source: &'a Source,
    diagnostics: &mut Diagnostics,
) -> Result<(Node<'a>, Anchors<'a>), Failed> {
    parse(source, &Anchors::default(), true, diagnostics)
}

type Names<'a> = Vec<(&'a str, Span<'a>)>;

/// With `exports`, the anchors that are returned are the file's own; otherwise there are none.
fn parse<'a>(
    source: &'a Source,
    shared: &Anchors<'a>,
    exports: bool,
    diagnostics: &mut Diagnostics,
) -> Result<(Node<'a>, Anchors<'a>), Failed> {
    let survey = survey(source).map_err(|error| diagnostics.fail(error))?;
    let names = |ranges: &[Range<usize>]| -> Names<'a> {
        let ranges = ranges.iter().filter(|range| !range.is_empty());
        ranges
            .map(|range| (&source.text()[range.clone()], source.span(range.start, range.len())))
            .collect()
    };
    let mut own = names(&survey.anchors);
    check_anchors_and_tags(&own, &names(&survey.tags), shared, diagnostics)?;
    let unresolved = Node { value: Value::Null(UNRESOLVED), span: source.span(0, 0) };
    let imports = imports(&names(&survey.aliases), &own, shared, &unresolved, diagnostics);
    own.retain(|_| exports);

    let surroundings = surroundings(survey.root, &imports, &own);
    let is_wrapped = surroundings.is_some();
    let copy = ShortCopy::new(source.text(), &survey, surroundings);
    let imported: Vec<_> = imports.iter().map(|&(_, node)| node).collect();
    let mut builder =
        Builder::new(source, &copy, &imported, &survey.rewritten_scalars, diagnostics);
    let outcome = (&mut builder).deserialize(serde_yaml::Deserializer::from_slice(&copy.bytes));
    let outcome = outcome.map_err(|error| {
        builder.into_failure().unwrap_or_else(|| syntax_error(source, &copy, &error))
    });
    let root = outcome.map_err(|error| diagnostics.fail(error))?;
    let (root, exported) = if is_wrapped { unwrap(root) } else { (root, None) };
    let exported = exported.as_ref().map_or(&[][..], Node::items).iter().cloned();
    let anchors = own.into_iter().zip(exported).map(|((name, span), node)| (name, (span, node)));
    Ok((root, Anchors(anchors.collect())))
}

/// serde_yaml neither takes anchors nor shows them, so two lists go around the file's own text: one
/// defines a placeholder for each anchor from outside, and one has an alias of each to export.
fn surroundings(
    root: Root,
    imports: &[(&str, &Node<'_>)],
    exports: &Names<'_>,
) -> Option<[String; 2]> {
    let definition = |(index, (name, _))| format!("&{name} {PLACEHOLDER}{index},");
    let definitions: String = imports.iter().copied().enumerate().map(definition).collect();
    let aliases: String = exports.iter().map(|(name, _)| format!("*{name} ,")).collect();
    match root {
        _ if imports.is_empty() && exports.is_empty() => None,
        Root::Block(column) => Some([
            format!("{:column$}{PLACEHOLDER}-in: [{definitions}]\n", ""),
            format!("{:column$}{PLACEHOLDER}-out: [{aliases}]\n", ""),
        ]),
        Root::Flow => Some([format!("[[{definitions}],\n"), format!(",[{aliases}]]")]),
        Root::Other => None,
    }
}

/// The file's own root, and the list of what it exports.
fn unwrap(mut root: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    match &mut root.value {
        Value::Map(entries) => {
            let added = entries.extract_if(.., |entry| {
                matches!(entry.key.strip_prefix(PLACEHOLDER), Some("-in" | "-out"))
            });
            let exported = added.last().map(|entry| entry.node);
            (root, exported)
        }
        Value::List(items) => {
            let exported = items.pop();
            (items.pop().unwrap_or(root), exported)
        }
        _ => (root, None),
    }
}

/// Refuses an anchor that is defined twice, and a type tag that is more likely text.
fn check_anchors_and_tags(
    own: &Names<'_>,
    tags: &Names<'_>,
    shared: &Anchors<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Failed> {
    let mut outcome = Ok(());
    let mut seen = FxHashMap::default();
    for &(name, span) in own {
        // serde_yaml would give later aliases the value of another anchor altogether.
        if let Some(first) = seen.insert(name, span).or(shared.0.get(name).map(|(span, _)| *span)) {
            let error = span.error(format!("the anchor `{name}` is already defined at {first}"));
            outcome = Err(diagnostics.fail(error.help("give one of them another name")));
        }
    }
    // The standard ones, such as `!!str`, say nothing that matters when every scalar is text.
    for (tag, span) in tags.iter().filter(|(tag, _)| !tag.starts_with("!!")) {
        let error = span.error(format!("`{tag}` is read as a YAML type tag"));
        outcome = Err(diagnostics.fail(error.help(format!("to have it as text, write \"{tag}\""))));
    }
    outcome
}

/// The anchors that `aliases` need from outside the file, each once.
fn imports<'a, 'n>(
    aliases: &Names<'a>,
    own: &Names<'a>,
    shared: &'n Anchors<'a>,
    unresolved: &'n Node<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<(&'a str, &'n Node<'a>)> {
    /// More would make each suggestion slow.
    const MOST_CANDIDATES: usize = 256;
    let own: FxHashSet<_> = own.iter().map(|&(name, _)| name).collect();
    let (mut seen, mut imports) = (FxHashSet::default(), Vec::new());
    for &(name, span) in aliases.iter().filter(|(name, _)| !own.contains(name)) {
        let node = shared.0.get(name).map(|(_, node)| node);
        if node.is_none() && !diagnostics.is_full() {
            let mut known: Vec<_> =
                shared.0.keys().chain(&own).copied().take(MOST_CANDIDATES).collect();
            known.sort_unstable();
            diagnostics
                .push(span.error(format!("no anchor is named `{name}`")).suggest(name, known));
        }
        imports.extend(seen.insert(name).then_some((name, node.unwrap_or(unresolved))));
    }
    imports
}

fn syntax_error(source: &Source, copy: &ShortCopy, error: &serde_yaml::Error) -> Diagnostic {
    let text = error.to_string();
    if text.contains("repetition limit") {
        return Diagnostic::error(YAML_ALIASES.exceeded()).in_file(source.path());
    }
    // Its positions are those of the copy, so they are cut out of the message.
    let clauses = text.split(", ").map(|clause| clause.split(" at line ").next().unwrap_or(clause));
    let message = clauses.collect::<Vec<_>>().join(", ");
    // A character that YAML forbids is reported by its offset alone.
    let (message, offset) = match message.split_once(" at position ") {
        Some((message, offset)) => (message, offset.parse().ok()),
        None => (message.as_str(), error.location().map(|location| location.index())),
    };
    let diagnostic = Diagnostic::error(format!("invalid YAML: {message}"));
    let Some(offset) = offset else { return diagnostic.in_file(source.path()) };
    let offset = copy.nearest_in_source(offset).min(source.text().trim_end().len());
    let help = match source.text().as_bytes().get(offset) {
        Some(b'\t') => "indent with spaces, not tabs",
        _ => {
            "check the indentation and brackets here and on the line before; quote text that has \
             `: ` in it"
        }
    };
    diagnostic.at(source.span(offset, 1)).help(help)
}
