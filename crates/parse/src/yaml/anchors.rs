//! What the files of one run share: anchors, and the budget for their size.

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::node::{Node, Value};
use crate::Span;
use crate::limits::{Limit, YAML_ALIASES, YAML_VALUES};

/// Long text counts against the alias limit too, at this many bytes to the value.
const BYTES_PER_VALUE: usize = 32;

/// Anchors that one file defines and others may use.
#[derive(Debug, Default)]
pub struct Anchors<'a> {
    pub(super) by_name: FxHashMap<String, Anchor<'a>>,
    written_values: AtomicUsize,
    copied_values: AtomicUsize,
}

#[derive(Debug)]
pub(super) struct Anchor<'a> {
    pub span: Span<'a>,
    pub node: Node<'a>,
    pub size: Size,
}

/// What a copy of a node adds to a tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub values: usize,
    pub depth: usize,
}

impl Size {
    pub fn of(node: &Node<'_>) -> Self {
        let mut size = Self { values: 1, depth: 0 };
        match &node.value {
            Value::Null(_) => {}
            Value::Text(text) => size.values += text.len() / BYTES_PER_VALUE,
            Value::List(items) => {
                for item in items {
                    size.add_part(Self::of(item));
                }
            }
            Value::Map(entries) => {
                for entry in entries {
                    size.values += 1 + entry.key.len() / BYTES_PER_VALUE;
                    size.add_part(Self::of(&entry.node));
                }
            }
        }
        size
    }

    fn add_part(&mut self, part: Self) {
        self.values += part.values;
        self.depth = self.depth.max(part.depth + 1);
    }
}

impl<'a> Anchors<'a> {
    /// The node that has the anchor `name`.
    pub fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.by_name.get(name).map(|anchor| &anchor.node)
    }

    /// Whether the files that share these have gone past a limit together.
    pub fn is_exhausted(&self) -> bool {
        self.spend(0, 0).is_err()
    }

    pub(super) fn spend(&self, written: usize, copied: usize) -> Result<(), Limit> {
        if self.written_values.fetch_add(written, Ordering::Relaxed) + written > YAML_VALUES.value {
            return Err(YAML_VALUES);
        }
        if self.copied_values.fetch_add(copied, Ordering::Relaxed) + copied > YAML_ALIASES.value {
            return Err(YAML_ALIASES);
        }
        Ok(())
    }
}
