//! YAML as a tree whose scalars are text as typed, and whose nodes know their place.
//!
//! serde_yaml parses, and nothing outside this module knows that. Merge keys are resolved, and a
//! repeated key keeps its last value at its first position, as in PyYAML.

mod copy;
mod load;
mod survey;
mod tree;

use std::borrow::Cow;

pub use load::{Anchors, load, load_with_anchors};

use crate::{Diagnostic, Span};

/// A value and where it was written. An alias is a copy of the node at its anchor.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// What it holds.
    pub value: Value<'a>,
    /// A scalar's text, or else the last text before the value, which is mostly its key.
    pub span: Span<'a>,
}

/// The kinds of [`Node`].
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// Nothing, `~` or `null`.
    Null(&'a str),
    /// Any other scalar, with no guess at its type: `on`, `010` and `1.10` stay as they are.
    Text(Cow<'a, str>),
    /// A sequence.
    List(Vec<Node<'a>>),
    /// A mapping, whose keys are distinct.
    Map(Vec<Entry<'a>>),
}

/// A key of a mapping, and its value.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The key.
    pub key: Text<'a>,
    /// The value.
    pub node: Node<'a>,
}

/// A scalar's text and place.
#[derive(Clone, Debug)]
pub struct Text<'a> {
    /// The text, without quotes and escapes.
    pub text: Cow<'a, str>,
    /// Where it was written.
    pub span: Span<'a>,
}

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<'a> Node<'a> {
    /// Whether it holds nothing.
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null(_))
    }

    /// The entries of a mapping; null has none. `what` names the node in the error.
    pub fn entries(&self, what: &str) -> Result<&[Entry<'a>], Diagnostic> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null(_) => Ok(&[]),
            _ => Err(self.mismatch(what, "a mapping")),
        }
    }

    /// The value of `key`, if this is a mapping that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().find(|entry| &*entry.key == key).map(|entry| &entry.node)
    }

    /// The items of a list. Null has none, and any other value is a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null(_) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The same, with each list among the items replaced by its own.
    pub fn flattened(&self) -> impl Iterator<Item = &Self> {
        let (mut items, mut outer) = (self.items().iter(), Vec::new());
        std::iter::from_fn(move || {
            loop {
                match items.next() {
                    Some(Self { value: Value::List(inner), .. }) => {
                        outer.push(std::mem::replace(&mut items, inner.iter()))
                    }
                    Some(item) => return Some(item),
                    None => items = outer.pop()?,
                }
            }
        })
    }

    /// A scalar as typed, even if that is `null`. `what` names the node in the error.
    pub fn text(&self, what: &str) -> Result<Text<'a>, Diagnostic> {
        match &self.value {
            Value::Text(text) => Ok(Text { text: text.clone(), span: self.span }),
            Value::Null(text) => Ok(Text { text: Cow::Borrowed(text), span: self.span }),
            _ => Err(self.mismatch(what, "a single value")),
        }
    }

    /// The value of a boolean, in the spellings of YAML 1.1.
    pub fn boolean(&self) -> Option<bool> {
        let Value::Text(text) = &self.value else { return None };
        let is_any = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        let (is_true, is_false) = (is_any(["true", "yes", "on"]), is_any(["false", "no", "off"]));
        (!self.span.follows_quote() && (is_true || is_false)).then_some(is_true)
    }

    fn mismatch(&self, what: &str, expected: &str) -> Diagnostic {
        let found = match &self.value {
            Value::Null(_) | Value::Text(_) => "a single value",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        };
        self.span.error(format!("{what} must be {expected}, but is {found}"))
    }
}

/// The comment at the end of `span`'s line, or else the comment lines right above it, as one line.
pub fn comment_near(span: Span<'_>) -> Option<String> {
    let lines: Vec<_> = span.source.text().lines().take(span.line()).collect();
    let (own, above) = lines.split_last()?;
    let mut comments: Vec<_> = match own.split_once(" #") {
        Some((_, trailing)) => vec![trailing.trim()],
        None => above
            .iter()
            .rev()
            .map_while(|line| Some(line.trim().strip_prefix('#')?.trim()))
            .collect(),
    };
    comments.reverse();
    (!comments.is_empty()).then(|| comments.join(" "))
}
