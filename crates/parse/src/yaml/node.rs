//! The tree, and how to read it.

use std::borrow::Cow;

use crate::{Diagnostic, Span};

/// A value and where it was written. An alias is a copy of the node at its anchor.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// What it holds.
    pub value: Value<'a>,
    /// A scalar's text, the start of a list or mapping, or for an empty value its key.
    pub span: Span<'a>,
    /// Whether it is a scalar that is marked as text: in quotes, as a block, or by `!!str`.
    pub is_quoted: bool,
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
    pub fn flattened(&self) -> Vec<&Self> {
        let mut flat = Vec::new();
        for item in self.items() {
            match item.value {
                Value::List(_) => flat.extend(item.flattened()),
                _ => flat.push(item),
            }
        }
        flat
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
        match text.to_ascii_lowercase().as_str() {
            _ if self.is_quoted => None,
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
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
    let mut comments = Vec::new();
    if let Some((_, trailing)) = span.source.line(span.line()).split_once(" #") {
        comments.push(trailing.trim());
    } else {
        for number in (1..span.line()).rev() {
            let Some(comment) = span.source.line(number).trim().strip_prefix('#') else { break };
            comments.push(comment.trim());
        }
        comments.reverse();
    }
    if comments.is_empty() { None } else { Some(comments.join(" ")) }
}
