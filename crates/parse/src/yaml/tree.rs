//! Builds [`Node`]s from serde_yaml's callbacks: positions, merge keys, repeated keys and limits.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::copy::ShortCopy;
use super::{Entry, Node, Text, Value};
use crate::limits::{YAML_ALIASES, YAML_DEPTH, YAML_VALUES};
use crate::{Diagnostic, Diagnostics, Source, Span};

/// How the scalars start that are put around a file's own text.
pub(super) const PLACEHOLDER: &str = "rocm-gen-anchor";

/// The text of the null that stands for an alias with no anchor, which is reported already.
pub(super) const UNRESOLVED: &str = "unresolved";

/// Long text counts against the alias limit too, at this many bytes to the value.
const BYTES_PER_VALUE: usize = 64;

/// Up to this many keys, comparing them all is faster than hashing.
const FEW_KEYS: usize = 8;

pub(super) struct Builder<'a, 'b> {
    source: &'a Source,
    copy: &'b ShortCopy,
    shared: &'b [&'b Node<'a>],
    rewritten_scalars: &'b [usize],
    /// The scalar read last, which stands in for nodes whose position serde_yaml withholds.
    latest: Span<'a>,
    depth: usize,
    allowance: usize,
    failure: Option<Diagnostic>,
    diagnostics: &'b mut Diagnostics,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(
        source: &'a Source,
        copy: &'b ShortCopy,
        shared: &'b [&'b Node<'a>],
        rewritten_scalars: &'b [usize],
        diagnostics: &'b mut Diagnostics,
    ) -> Self {
        // A file has no more values of its own than it has bytes.
        let allowance = YAML_ALIASES.value + source.text().len().min(2 * YAML_VALUES.value);
        let latest = source.span(0, 0);
        Self {
            source,
            copy,
            shared,
            rewritten_scalars,
            latest,
            depth: 0,
            allowance,
            failure: None,
            diagnostics,
        }
    }

    /// The error that made the builder stop serde_yaml, if it did.
    pub fn into_failure(self) -> Option<Diagnostic> {
        self.failure
    }

    fn stop<E: de::Error>(&mut self, error: Diagnostic) -> E {
        self.failure = Some(error);
        E::custom("stopped")
    }

    fn spend<E: de::Error>(&mut self, values: usize) -> Result<(), E> {
        match self.allowance.checked_sub(values) {
            Some(left) => self.allowance = left,
            None => return Err(self.stop(self.latest.error(YAML_ALIASES.exceeded()))),
        }
        Ok(())
    }

    fn scalar<E: de::Error>(&mut self, value: Value<'a>) -> Result<Node<'a>, E> {
        let node = Node { value, span: self.latest };
        self.spend(weight(&node))?;
        Ok(node)
    }

    /// Reads the inside of a list or mapping.
    fn nested<E: de::Error>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Value<'a>, E>,
    ) -> Result<Node<'a>, E> {
        if self.depth == YAML_DEPTH.value {
            return Err(self.stop(self.latest.error(YAML_DEPTH.exceeded())));
        }
        self.spend(1)?;
        let span = self.latest;
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        Ok(Node { value, span })
    }

    fn entries<'de, M: MapAccess<'de>>(&mut self, mut map: M) -> Result<Vec<Entry<'a>>, M::Error> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let Some(key) = map.next_key_seed(&mut *self)? {
            let key = key.text("a key").map_err(|error| self.stop(error))?;
            let node = map.next_value_seed(&mut *self)?;
            if &*key == "<<" && !key.span.follows_quote() {
                merge(node, &mut merged).map_err(|error| self.stop(error))?;
            } else {
                entries.push(Entry { key, node });
            }
        }
        keep_last(&mut entries, |first, again| {
            let warning = again.span.warning(format!(
                "`{}` is given again; the one at {} is ignored",
                again.text, first.span
            ));
            self.diagnostics.push(warning.help("remove one of them"));
        });
        if merged.is_empty() {
            return Ok(entries);
        }
        merged.append(&mut entries);
        keep_last(&mut merged, |_, _| {});
        Ok(merged)
    }
}

/// Adds the entries that a merge key brings; those of an earlier list item come later, and so win.
fn merge<'a>(node: Node<'a>, merged: &mut Vec<Entry<'a>>) -> Result<(), Diagnostic> {
    match node.value {
        Value::Null(UNRESOLVED) => {}
        Value::Map(entries) if merged.is_empty() => *merged = entries,
        Value::Map(entries) => merged.extend(entries),
        Value::List(items) => items.into_iter().rev().try_for_each(|item| merge(item, merged))?,
        _ => {
            return Err(node
                .span
                .error("`<<` must be given a mapping")
                .help("an alias starts with `*`"));
        }
    }
    Ok(())
}

/// Leaves each key once, with its last value at its first position.
fn keep_last<'a>(entries: &mut Vec<Entry<'a>>, mut on_repeat: impl FnMut(&Text<'a>, &Text<'a>)) {
    let mut repeats = Vec::new();
    let capacity = if entries.len() > FEW_KEYS { entries.len() } else { 0 };
    let mut positions = FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher);
    for (index, entry) in entries.iter().enumerate() {
        let first = match capacity {
            0 => entries.iter().position(|earlier| *earlier.key == *entry.key).unwrap_or(index),
            _ => *positions.entry(&*entry.key).or_insert(index),
        };
        if first != index {
            repeats.push((first, index));
        }
    }
    if repeats.is_empty() {
        return;
    }
    let mut is_kept = vec![true; entries.len()];
    for (first, again) in repeats {
        on_repeat(&entries[first].key, &entries[again].key);
        entries.swap(first, again);
        is_kept[again] = false;
    }
    let mut is_kept = is_kept.into_iter();
    entries.retain(|_| is_kept.next() == Some(true));
}

/// What a copy of `node` costs against the alias limit.
fn weight(node: &Node<'_>) -> usize {
    1 + match &node.value {
        Value::Null(_) => 0,
        Value::Text(text) => text.len() / BYTES_PER_VALUE,
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => entries
            .iter()
            .map(|entry| 1 + entry.key.len() / BYTES_PER_VALUE + weight(&entry.node))
            .sum(),
    }
}

impl<'a, 'de> DeserializeSeed<'de> for &mut Builder<'a, '_> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a, 'de> Visitor<'de> for &mut Builder<'a, '_> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text, a list or a mapping")
    }

    fn visit_borrowed_str<E: de::Error>(self, masked: &'de str) -> Result<Node<'a>, E> {
        let own = self
            .copy
            .origin(masked)
            .and_then(|range| Some((range.start, self.source.text().get(range)?)));
        let Some((start, text)) = own else {
            let index =
                masked.strip_prefix(PLACEHOLDER).and_then(|index| index.parse::<usize>().ok());
            let Some(node) = index.and_then(|index| self.shared.get(index)) else {
                return self.scalar(Value::Text(Cow::Owned(masked.to_owned())));
            };
            self.spend(weight(node))?;
            return Ok(Node::clone(node));
        };
        self.latest = self.source.span(start, text.len());
        let is_null =
            matches!(text, "~" | "null" | "Null" | "NULL") && !self.latest.follows_quote();
        self.scalar(if is_null { Value::Null(text) } else { Value::Text(Cow::Borrowed(text)) })
    }

    /// Text with escapes or line breaks: the next such scalar that the survey saw.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node<'a>, E> {
        let passed = self.rewritten_scalars.partition_point(|&start| start < self.latest.end());
        if let Some(&start) = self.rewritten_scalars.get(passed) {
            self.latest = self.source.span(start, 1);
        }
        self.scalar(Value::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.scalar(Value::Null(""))
    }

    fn visit_none<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.visit_unit()
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut sequence: S) -> Result<Node<'a>, S::Error> {
        self.nested(|builder| {
            let items =
                std::iter::from_fn(|| sequence.next_element_seed(&mut *builder).transpose());
            Ok(Value::List(items.collect::<Result<_, _>>()?))
        })
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Node<'a>, M::Error> {
        self.nested(|builder| builder.entries(map).map(Value::Map))
    }
}
