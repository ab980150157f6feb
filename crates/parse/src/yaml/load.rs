//! Builds the tree from the parser's events.

use std::borrow::Cow;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag};
use rustc_hash::FxHashMap;

use super::anchors::{Anchor, Anchors, Size};
use super::mappings::{Entries, Repeat, UNRESOLVED};
use super::node::{Entry, Node, Value};
use crate::limits::YAML_DEPTH;
use crate::{Diagnostic, Diagnostics, Failed, Source, Span};

/// Values are counted here, and added to the budget that threads share only this often.
const VALUES_PER_COUNT: usize = 4096;

/// One file.
#[derive(Debug)]
pub struct Document<'a> {
    /// All that it holds.
    pub root: Node<'a>,
    /// The keys that are given twice. Nothing has been said of them yet.
    pub repeats: Vec<Repeat<'a>>,
    /// Its own anchors.
    pub anchors: Anchors<'a>,
}

/// Parses a file that stands alone, and warns of repeated keys.
pub fn load<'a>(source: &'a Source, diagnostics: &mut Diagnostics) -> Result<Node<'a>, Failed> {
    let document = Document::load(source, &Anchors::default(), diagnostics)?;
    for repeat in &document.repeats {
        diagnostics.push(repeat.warning());
    }
    Ok(document.root)
}

impl<'a> Document<'a> {
    /// Parses a file whose aliases may name the `shared` anchors as well as its own.
    ///
    /// An alias with no anchor is reported and read as null, so that other faults are still found.
    pub fn load(
        source: &'a Source,
        shared: &Anchors<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let options = granit_parser::options! {
            emit_unresolved_aliases: true,
            emit_anchor_events: true,
            block_scalar_eof_without_line_feed: true,
        };
        let mut loader = Loader {
            source,
            parser: Parser::new_from_str_with_options(source.text(), options),
            shared,
            own: Anchors::default(),
            names: FxHashMap::default(),
            repeats: Vec::new(),
            written_values: 0,
            copied_values: 0,
            diagnostics,
        };
        match loader.stream() {
            Ok(root) => Ok(Self { root, repeats: loader.repeats, anchors: loader.own }),
            Err(error) => Err(diagnostics.fail(error)),
        }
    }
}

struct Loader<'a, 'l> {
    source: &'a Source,
    parser: Parser<'a, StrInput<'a>>,
    shared: &'l Anchors<'a>,
    own: Anchors<'a>,
    /// The names of this file's anchors, by the parser's numbers.
    names: FxHashMap<usize, Cow<'a, str>>,
    repeats: Vec<Repeat<'a>>,
    written_values: usize,
    copied_values: usize,
    diagnostics: &'l mut Diagnostics,
}

struct Placed<'a> {
    event: Event<'a>,
    span: Span<'a>,
    /// Where its type tag is, if it has one.
    tag_span: Option<Span<'a>>,
}

impl<'a> Loader<'a, '_> {
    fn next(&mut self) -> Result<Placed<'a>, Diagnostic> {
        let (event, span) = match self.parser.next_event() {
            Some(Ok(next)) => next,
            Some(Err(error)) => return Err(syntax_error(self.source, &error)),
            None => return Err(Diagnostic::error("invalid YAML").in_file(self.source.path())),
        };
        let place = |span: granit_parser::Span| {
            let range = span.byte_range().unwrap_or_default();
            self.source.span(range.start, range.len())
        };
        Ok(Placed { event, span: place(span), tag_span: span.tag_span().map(place) })
    }

    fn stream(&mut self) -> Result<Node<'a>, Diagnostic> {
        let start = self.source.span(0, 0);
        let mut root = Node { value: Value::Null(""), span: start, is_quoted: false };
        let mut document = start;
        loop {
            let next = self.next()?;
            match next.event {
                Event::StreamEnd { .. } => break,
                Event::DocumentStart { .. } => document = next.span,
                Event::StreamStart { .. } | Event::DocumentEnd { .. } => {}
                _ => {
                    let node = self.node(next, start, 0)?;
                    if root.is_null() {
                        root = node;
                    } else if !node.is_null() {
                        let message =
                            "a second YAML document starts here, but a file may hold only one";
                        return Err(document.error(message).help(
                            "remove this line, and join the keys that are then given twice",
                        ));
                    }
                }
            }
        }
        self.count(root.span)?;
        Ok(root)
    }

    /// Reads the node that `first` starts. An empty one is placed at `owner`.
    fn node(
        &mut self,
        first: Placed<'a>,
        owner: Span<'a>,
        depth: usize,
    ) -> Result<Node<'a>, Diagnostic> {
        let Placed { event, mut span, tag_span } = first;
        if depth > YAML_DEPTH.value {
            return Err(span.error(YAML_DEPTH.exceeded()));
        }
        self.written_values += 1;
        if self.written_values + self.copied_values >= VALUES_PER_COUNT {
            self.count(span)?;
        }
        let tag = event.tag().map(Tag::original).unwrap_or_default();
        // The standard tags, which start with `!!`, say little when every scalar is text.
        let is_tag_refused = !tag.is_empty() && !tag.starts_with("!!");
        if is_tag_refused {
            let error =
                tag_span.unwrap_or(span).error(format!("`{tag}` is read as a YAML type tag"));
            self.diagnostics.push(error.help(format!("to have it as text, write \"{tag}\"")));
        }
        let mut is_quoted = tag == "!!str";
        let anchor = match event.anchor_id() {
            Some(_) => Some(self.next()?),
            None => None,
        };
        let value = match event {
            Event::Alias { anchor_id, .. } => {
                let name = self.names.get(&anchor_id).cloned();
                // The name is known only once its node has ended.
                let name = name.ok_or_else(|| span.error("this alias is inside its own anchor"))?;
                return self.copy(&name, span, depth);
            }
            Event::UnresolvedAlias { name, .. } => return self.copy(&name, span, depth),
            Event::SequenceStart { .. } => self.list(span, depth)?,
            Event::MappingStart { .. } => self.mapping(span, depth)?,
            Event::Scalar { value, style, .. } => {
                is_quoted |= !matches!(style, ScalarStyle::Plain { .. });
                if span.text().is_empty() && !is_quoted {
                    span = owner;
                    Value::Null(if is_tag_refused { UNRESOLVED } else { "" })
                } else {
                    scalar(value, is_quoted)
                }
            }
            _ => return Err(span.error("invalid YAML: a value is missing")),
        };
        let node = Node { value, span, is_quoted };
        if let Some(Placed { event: Event::Anchor { anchor_id, name, .. }, span, .. }) = anchor {
            self.define(&name, span, &node)?;
            self.names.insert(anchor_id, name);
        }
        Ok(node)
    }

    fn list(&mut self, span: Span<'a>, depth: usize) -> Result<Value<'a>, Diagnostic> {
        let mut items = Vec::new();
        loop {
            let next = self.next()?;
            if matches!(next.event, Event::SequenceEnd { .. }) {
                return Ok(Value::List(items));
            }
            items.push(self.node(next, span, depth + 1)?);
        }
    }

    fn mapping(&mut self, span: Span<'a>, depth: usize) -> Result<Value<'a>, Diagnostic> {
        let (mut own, mut merged) = (Entries::default(), Entries::default());
        loop {
            let next = self.next()?;
            if matches!(next.event, Event::MappingEnd { .. }) {
                return Ok(Value::Map(merged.finish_with(own)));
            }
            let key_node = self.node(next, span, depth + 1)?;
            let key = key_node.text("a key")?;
            let next = self.next()?;
            let node = self.node(next, key.span, depth + 1)?;
            if &*key == "<<" && !key_node.is_quoted {
                merged.merge(node)?;
            } else if let Some(ignored) = own.insert(Entry { key, node })
                && let Some(kept) = own.get(&ignored.key)
            {
                self.copied_values += Size::of(&kept.node).values;
                self.repeats.push(Repeat { kept: kept.clone(), ignored });
            }
        }
    }

    fn define(&mut self, name: &str, span: Span<'a>, node: &Node<'a>) -> Result<(), Diagnostic> {
        // Parsers disagree on what later aliases would mean.
        if let Some(first) = self.own.by_name.get(name).or(self.shared.by_name.get(name)) {
            let error =
                span.error(format!("the anchor `{name}` is already defined at {}", first.span));
            self.diagnostics.push(error.help("give one of them another name"));
        }
        let size = Size::of(node);
        self.copied_values += size.values;
        self.count(span)?;
        self.own.by_name.insert(name.to_owned(), Anchor { span, node: node.clone(), size });
        Ok(())
    }

    fn copy(&mut self, name: &str, span: Span<'a>, depth: usize) -> Result<Node<'a>, Diagnostic> {
        let Some(anchor) = self.own.by_name.get(name).or(self.shared.by_name.get(name)) else {
            self.report_unresolved(name, span);
            return Ok(Node { value: Value::Null(UNRESOLVED), span, is_quoted: false });
        };
        if depth + anchor.size.depth > YAML_DEPTH.value {
            return Err(span.error(YAML_DEPTH.exceeded()));
        }
        self.copied_values += anchor.size.values;
        Ok(anchor.node.clone())
    }

    fn report_unresolved(&mut self, name: &str, span: Span<'a>) {
        /// More would make each suggestion slow.
        const MOST_CANDIDATES: usize = 256;
        if self.diagnostics.is_full() {
            return;
        }
        let names = self.shared.by_name.keys().chain(self.own.by_name.keys());
        let mut known: Vec<&str> = names.map(String::as_str).take(MOST_CANDIDATES).collect();
        known.sort_unstable();
        self.diagnostics
            .push(span.error(format!("no anchor is named `{name}`")).suggest(name, known));
    }

    fn count(&mut self, span: Span<'a>) -> Result<(), Diagnostic> {
        let written = std::mem::take(&mut self.written_values);
        let copied = std::mem::take(&mut self.copied_values);
        self.shared.spend(written, copied).map_err(|limit| span.error(limit.exceeded()))
    }
}

fn scalar(text: Cow<'_, str>, is_quoted: bool) -> Value<'_> {
    for null in ["~", "null", "Null", "NULL"] {
        if text == null && !is_quoted {
            return Value::Null(null);
        }
    }
    Value::Text(text)
}

fn syntax_error(source: &Source, error: &ScanError) -> Diagnostic {
    let offset = error.marker().byte_offset().unwrap_or(0).min(source.text().trim_end().len());
    let span = source.span(offset, 1);
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return span.error(YAML_DEPTH.exceeded());
    }
    let line = source.line(span.line());
    let help = if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if line.starts_with("<<<<<<<") {
        "resolve this conflict of a merge"
    } else {
        "check the indentation and brackets here and on the line before; quote text that has `: ` in it"
    };
    span.error(format!("invalid YAML: {}", error.info())).help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tree in flow style, with quoted scalars in quotes.
    fn spell(node: &Node<'_>) -> String {
        match &node.value {
            Value::Null(_) => "~".to_owned(),
            Value::Text(text) if node.is_quoted => format!("{text:?}"),
            Value::Text(text) => text.to_string(),
            Value::List(items) => {
                format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(" "))
            }
            Value::Map(entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|entry| format!("{}:{}", entry.key.text, spell(&entry.node)))
                    .collect();
                format!("{{{}}}", entries.join(" "))
            }
        }
    }

    fn read(text: &str) -> String {
        spell(&load(&Source::new("a.yaml", text), &mut Diagnostics::default()).unwrap())
    }

    #[test]
    fn scalars_stay_as_typed() {
        assert_eq!(
            read("[010, on, '3', !!str 4, null, 'null', '']"),
            r#"[010 on "3" "4" ~ "null" ""]"#
        );
        assert_eq!(read("a:\nb: |\n  c"), r#"{a:~ b:"c"}"#);
    }

    #[test]
    fn own_keys_win_over_merged_ones_and_earlier_mappings_over_later() {
        let text = "[&x {a: 1, b: 1}, &y {a: 2, c: 2}, {b: 3, <<: [*x, *y]}]";
        assert!(read(text).ends_with("{a:1 c:2 b:3}]"));
    }

    #[test]
    fn a_repeated_key_has_its_last_value_at_its_first_position() {
        assert_eq!(read("{a: 1, b: 2, a: 3}"), "{a:3 b:2}");
        assert_eq!(
            read("{a, b, c, d, e, f, g, h, i, j, b: 1}"),
            "{a:~ b:1 c:~ d:~ e:~ f:~ g:~ h:~ i:~ j:~}"
        );
    }

    #[test]
    fn each_node_stands_at_its_own_line() {
        let source = Source::new("a.yaml", "é:\n  - \"x\\ty\"\n  - {}\n  - [z]\nb:\n");
        let root = load(&source, &mut Diagnostics::default()).unwrap();
        let lines: Vec<_> =
            root.get("é").unwrap().items().iter().map(|item| item.span.line()).collect();
        assert_eq!(lines, [2, 3, 4]);
        assert_eq!(root.get("b").unwrap().span.line(), 5);
    }
}
