//! Merge keys and repeated keys.

use rustc_hash::FxHashMap;

use super::node::{Entry, Node, Text, Value};
use crate::Diagnostic;

/// The text of the null that stands for a value whose fault is reported already.
pub(super) const UNRESOLVED: &str = "unresolved";

/// Up to this many keys, comparing them all is faster than hashing.
const FEW_KEYS: usize = 8;

/// A key that is given again in one mapping.
#[derive(Debug)]
pub struct Repeat<'a> {
    /// The earlier entry, which has no effect.
    pub ignored: Entry<'a>,
    /// The one that takes its place.
    pub kept: Entry<'a>,
}

impl Repeat<'_> {
    /// The warning that says so.
    pub fn warning(&self) -> Diagnostic {
        let Text { text, span } = &self.kept.key;
        let first = self.ignored.key.span;
        let warning =
            span.warning(format!("`{text}` is given again; the one at {first} is ignored"));
        warning.help("join what the two hold, or remove one of them")
    }
}

/// The entries of one mapping, each key once, with its last value at its first position.
#[derive(Default)]
pub(super) struct Entries<'a> {
    list: Vec<Entry<'a>>,
    /// Filled once there are more than a few.
    positions: FxHashMap<std::borrow::Cow<'a, str>, usize>,
}

impl<'a> Entries<'a> {
    /// Adds an entry, and returns the one that it replaces.
    pub fn insert(&mut self, entry: Entry<'a>) -> Option<Entry<'a>> {
        let next = self.list.len();
        let position = if next < FEW_KEYS {
            self.list.iter().position(|earlier| *earlier.key == *entry.key).unwrap_or(next)
        } else {
            if self.positions.is_empty() {
                for (position, earlier) in self.list.iter().enumerate() {
                    self.positions.insert(earlier.key.text.clone(), position);
                }
            }
            *self.positions.entry(entry.key.text.clone()).or_insert(next)
        };
        if position == next {
            self.list.push(entry);
            return None;
        }
        Some(std::mem::replace(&mut self.list[position], entry))
    }

    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        match self.positions.get(key) {
            Some(&position) => self.list.get(position),
            None => self.list.iter().find(|entry| &*entry.key == key),
        }
    }

    /// Adds what a merge key brings. In a list, the earlier mappings win.
    pub fn merge(&mut self, node: Node<'a>) -> Result<(), Diagnostic> {
        match node.value {
            Value::Null(UNRESOLVED) => {}
            Value::Map(entries) => {
                for entry in entries {
                    self.insert(entry);
                }
            }
            Value::List(items) => {
                for item in items.into_iter().rev() {
                    self.merge(item)?;
                }
            }
            _ => {
                let error = node.span.error("`<<` must be given a mapping");
                return Err(error.help("an alias starts with `*`"));
            }
        }
        Ok(())
    }

    /// These entries, which have been merged in, and then a mapping's `own`, which win.
    pub fn finish_with(mut self, own: Self) -> Vec<Entry<'a>> {
        if self.list.is_empty() {
            return own.list;
        }
        for entry in own.list {
            self.insert(entry);
        }
        self.list
    }
}
