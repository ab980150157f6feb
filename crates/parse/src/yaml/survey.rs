//! One quick pass over YAML text, for what serde_yaml hides or finds out too late.
//!
//! It does not show anchors or the text of a number, and it reads a whole file, in time quadratic
//! in the depth, before it checks that depth. Syntax errors are left to it.

use std::ops::Range;

use memchr::memchr;

use crate::limits::{YAML_DEPTH, YAML_VALUES};
use crate::{Diagnostic, Source};

#[derive(Default)]
pub(super) struct Survey {
    /// The name of each anchor.
    pub anchors: Vec<Range<usize>>,
    /// The name of each alias.
    pub aliases: Vec<Range<usize>>,
    /// Where each unquoted scalar starts that may read as a number, a boolean or null.
    pub typed_scalars: Vec<usize>,
    /// Where each quoted, folded or block scalar starts.
    pub rewritten_scalars: Vec<usize>,
    /// The rest of each word and comment after its first byte, which plays no part in the syntax.
    pub spare_text: Vec<Range<usize>>,
    /// Each type tag, with its `!`.
    pub tags: Vec<Range<usize>>,
    /// Directives, `---` and `...`.
    pub markers: Vec<Range<usize>>,
    pub root: Root,
}

/// How the root is written, which decides how entries can be put around it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Root {
    /// A block mapping with its keys in this column.
    Block(usize),
    /// A mapping in braces.
    Flow,
    #[default]
    Other,
}

pub(super) fn survey(source: &Source) -> Result<Survey, Diagnostic> {
    let mut scanner = Scanner {
        bytes: source.text().as_bytes(),
        position: 0,
        line_start: 0,
        flow_depth: 0,
        parent_column: None,
        node_start: None,
        values: 0,
        survey: Survey::default(),
    };
    while let Some(byte) = scanner.next_token() {
        let start = scanner.position;
        scanner.token(byte).map_err(|message| source.span(start, 1).error(message))?;
    }
    Ok(scanner.survey)
}

struct Scanner<'a> {
    bytes: &'a [u8],
    position: usize,
    line_start: usize,
    flow_depth: usize,
    /// The column of the latest key or `-`. Deeper lines after a scalar continue that scalar.
    parent_column: Option<usize>,
    /// Where the node on this line starts, which is a key if a `:` follows.
    node_start: Option<usize>,
    values: usize,
    survey: Survey,
}

fn is_flow_indicator(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

impl Scanner<'_> {
    fn is_blank_at(&self, offset: usize) -> bool {
        self.bytes.get(offset).is_none_or(u8::is_ascii_whitespace)
    }

    fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.bytes[from..]).map_or(self.bytes.len(), |length| from + length)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.position +=
            self.bytes[self.position..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    /// Skips blanks and comments, and returns the byte after them.
    fn next_token(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.position)? {
                b' ' | b'\t' => self.position += 1,
                b'\n' | b'\r' => {
                    self.position += 1;
                    (self.line_start, self.node_start) = (self.position, None);
                }
                b'#' => {
                    let start = self.position + 1;
                    self.position = self.line_end(start);
                    self.survey.spare_text.push(start..self.position);
                }
                byte => return Some(byte),
            }
        }
    }

    fn token(&mut self, byte: u8) -> Result<(), String> {
        let start = self.position;
        if start == self.line_start && self.marker()? {
            return Ok(());
        }
        let stands_alone = self.is_blank_at(start + 1);
        self.position += 1;
        match byte {
            b']' | b'}' => self.flow_depth = self.flow_depth.saturating_sub(1),
            b',' => {}
            b':' | b'?' if self.flow_depth > 0 => {}
            b'-' | b':' | b'?' if stands_alone => {
                let column = self
                    .node_start
                    .take()
                    .filter(|_| byte == b':')
                    .unwrap_or(start)
                    .saturating_sub(self.line_start);
                if byte == b':' && self.parent_column.is_none() {
                    self.survey.root = Root::Block(column);
                }
                self.parent_column = Some(column);
                self.values += usize::from(byte != b':');
            }
            _ => {
                self.node_start.get_or_insert(start);
                self.values += 1;
                self.node(byte, start);
            }
        }
        if self.flow_depth > YAML_DEPTH.value {
            return Err(YAML_DEPTH.exceeded());
        }
        if self.values > YAML_VALUES.value { Err(YAML_VALUES.exceeded()) } else { Ok(()) }
    }

    /// Takes a directive or a document marker, if the line starts with one.
    fn marker(&mut self) -> Result<bool, String> {
        let (start, rest) = (self.position, &self.bytes[self.position..]);
        let is_marker = |marker: &[u8]| rest.starts_with(marker) && self.is_blank_at(start + 3);
        self.position = match rest[0] {
            b'%' if self.values == 0 => self.line_end(start),
            b'-' if is_marker(b"---") && self.values > 0 => {
                return Err(
                    "a second YAML document starts here, but a file may hold only one".into()
                );
            }
            b'-' | b'.' if is_marker(b"---") || is_marker(b"...") => start + 3,
            _ => return Ok(false),
        };
        self.survey.markers.push(start..self.position);
        Ok(true)
    }

    fn node(&mut self, first: u8, start: usize) {
        match first {
            b'[' | b'{' => {
                self.flow_depth += 1;
                if first == b'{' && self.values == 1 {
                    self.survey.root = Root::Flow;
                }
            }
            b'&' | b'*' => {
                self.skip_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
                let names =
                    if first == b'&' { &mut self.survey.anchors } else { &mut self.survey.aliases };
                names.push(start + 1..self.position);
            }
            b'!' => {
                self.skip_while(|byte| !byte.is_ascii_whitespace() && !is_flow_indicator(byte));
                self.survey.tags.push(start..self.position);
            }
            b'"' | b'\'' => {
                self.survey.rewritten_scalars.push(start);
                self.quoted(first);
            }
            b'|' | b'>' => {
                self.survey.rewritten_scalars.push(start);
                self.position = self.line_end(start);
                self.continuation_lines(true);
            }
            _ => {
                self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
                let word = start + 1..self.position;
                if self.plain() {
                    return self.survey.rewritten_scalars.push(start);
                }
                if first.is_ascii_digit() || b"+-.~tTfFnN".contains(&first) {
                    self.survey.typed_scalars.push(start);
                }
                if first.is_ascii_alphanumeric() && !word.is_empty() {
                    self.survey.spare_text.push(word);
                }
            }
        }
    }

    fn quoted(&mut self, quote: u8) {
        while let Some(&byte) = self.bytes.get(self.position) {
            let doubles_quote = byte == b'\'' && self.bytes.get(self.position + 1) == Some(&b'\'');
            let is_escape = if quote == b'"' { byte == b'\\' } else { doubles_quote };
            self.position = self.bytes.len().min(self.position + 1 + usize::from(is_escape));
            if byte == quote && !is_escape {
                return;
            }
        }
    }

    /// Skips the rest of an unquoted scalar; true if it goes on over more than one line.
    fn plain(&mut self) -> bool {
        let in_flow = self.flow_depth > 0;
        let (mut has_break, mut is_folded) = (false, false);
        loop {
            let before = self.position;
            self.skip_while(|byte| {
                byte > b':' && !matches!(byte, b'[' | b']' | b'{' | b'}') || byte.is_ascii_digit()
            });
            is_folded |= has_break && self.position > before;
            let Some(&byte) = self.bytes.get(self.position) else { return is_folded };
            match byte {
                b':' if self.is_blank_at(self.position + 1) => return is_folded,
                b'#' if self.is_blank_at(self.position - 1) => return is_folded,
                b'\n' if !in_flow => return self.continuation_lines(false),
                _ if in_flow && is_flow_indicator(byte) => return is_folded,
                b'\n' => has_break = true,
                _ => is_folded |= has_break && !byte.is_ascii_whitespace(),
            }
            self.position += 1;
        }
    }

    /// From the end of a line, skips the lines that continue its scalar; true if there are any.
    fn continuation_lines(&mut self, is_block: bool) -> bool {
        let mut found = false;
        while self.position < self.bytes.len() {
            let end = self.line_end(self.position + 1);
            let line = &self.bytes[self.position + 1..end];
            if let Some(indent) = line.iter().position(|byte| !byte.is_ascii_whitespace()) {
                let is_deeper = self.parent_column.is_none_or(|parent| indent > parent);
                if !is_deeper || (!is_block && line[indent] == b'#') {
                    break;
                }
                found = true;
            }
            self.position = end;
        }
        found
    }
}
