//! Splits C and C++ text into preprocessing tokens.
//!
//! It works on bytes and leaves continued lines in place, so that positions are those of the file.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr3, memmem};

/// The class of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or keyword.
    Identifier,
    /// A preprocessing number.
    Number,
    /// A string literal, with its prefix and quotes.
    String,
    /// A character literal, with its prefix and quotes.
    Character,
    /// An operator, a bracket, or anything that fits no other class.
    Punctuation,
    /// An empty token that the preprocessor leaves where a watched macro stood.
    Marker,
    /// A `#pragma` that changes what declarations mean, with all its operands as its text.
    Pragma,
}

/// A token as it lies in the bytes.
#[derive(Clone, Debug)]
pub struct Lexeme {
    /// Its class.
    pub kind: Kind,
    /// Its bytes, with any line continuations inside it.
    pub range: Range<usize>,
    /// Whether it is a `#` that comes first on its line.
    pub opens_directive: bool,
    pub(super) space_before: bool,
    pub(super) is_continued: bool,
}

/// An iterator over the [`Lexeme`]s of some text.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    position: usize,
    at_line_start: bool,
    space_before: bool,
    is_continued: bool,
    unclosed: Option<usize>,
}

/// Bytes that may stand in an identifier; compilers take `$` and all that is not ASCII.
static WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            matches!(byte as u8, b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'$' | 0x80..);
        byte += 1;
    }
    table
};

pub(super) fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[usize::from(byte)]
}

/// The length of the line continuation that `bytes` starts with, if it does.
pub(super) fn continuation(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    // Compilers forgive blanks after the backslash.
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    if rest.get(blanks) == Some(&b'\n') { Some(blanks + 2) } else { None }
}

fn leading_spaces(bytes: &[u8; 8]) -> usize {
    (u64::from_le_bytes(*bytes) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8
}

/// `bytes` without the line continuation that it ends with, if it does.
fn before_continuation(bytes: &[u8]) -> Option<&[u8]> {
    let line = bytes.strip_suffix(b"\n")?;
    let last = line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    if line[last] == b'\\' { Some(&line[..last]) } else { None }
}

impl<'a> Lexer<'a> {
    /// Starts at the beginning of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            position: 0,
            at_line_start: true,
            space_before: false,
            is_continued: false,
            unclosed: None,
        }
    }

    /// The bytes of a lexeme from this lexer.
    pub fn text(&self, lexeme: &Lexeme) -> &'a [u8] {
        &self.bytes[lexeme.range.clone()]
    }

    /// The offset of the first byte that has not been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Where a comment or raw string began that the text ended in.
    pub fn unclosed(&self) -> Option<usize> {
        self.unclosed
    }

    /// The next lexeme, unless the line ends first.
    pub fn next_in_line(&mut self) -> Option<Lexeme> {
        self.skip_blanks::<false>();
        self.bytes.get(self.position).filter(|&&byte| byte != b'\n')?;
        Some(self.lexeme())
    }

    /// The next lexeme, unless it starts with a `#`.
    #[inline]
    pub fn next_in_code(&mut self) -> Option<Lexeme> {
        self.skip_blanks::<true>();
        match self.bytes.get(self.position) {
            None | Some(b'#') => None,
            Some(_) => Some(self.lexeme()),
        }
    }

    /// Skips what is left of the line, and returns the offset at which the next one starts.
    pub fn finish_line(&mut self) -> usize {
        while self.next_in_line().is_some() {}
        self.bytes.len().min(self.position + 1)
    }

    /// Reads the `"name"` or `<name>` of an include, in which `\` and `//` mean nothing.
    pub fn header_name(&mut self) -> Option<Range<usize>> {
        self.skip_blanks::<false>();
        let start = self.position;
        let close = match self.bytes.get(start)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let end = start + 1 + memchr::memchr2(close, b'\n', &self.bytes[start + 1..])?;
        if self.bytes[end] != close {
            return None;
        }
        self.position = end + 1;
        Some(start..end + 1)
    }

    /// Skips to the next `#` that opens a directive, and returns it.
    ///
    /// Only comments and literals can hide a `#`, so the text between them is not split.
    pub fn next_directive(&mut self) -> Option<Lexeme> {
        loop {
            let hash = self.position + memchr(b'#', &self.bytes[self.position..])?;
            while self.position <= hash {
                let ahead = &self.bytes[self.position..hash];
                let stop = memchr3(b'/', b'"', b'\'', ahead).unwrap_or(ahead.len());
                let target = self.position + stop;
                self.jump_towards(target);
                while self.position <= target {
                    self.skip_blanks::<true>();
                    if self.position > target {
                        break;
                    }
                    let lexeme = self.lexeme();
                    if lexeme.opens_directive {
                        return Some(lexeme);
                    }
                }
            }
        }
    }

    /// Moves over text without comments or literals, to the last word before `target`.
    ///
    /// From there, ordinary lexing sees any literal prefix, and whether a line has begun.
    fn jump_towards(&mut self, target: usize) {
        let skipped = &self.bytes[self.position..target];
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'\\' | 0x0B);
        let Some(last) = skipped.iter().rposition(|byte| !is_blank(byte)) else { return };
        let start =
            skipped[..last].iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1);
        // After a continuation, the word began on the line before.
        if before_continuation(&skipped[..start]).is_none() {
            self.position += start;
        }
    }

    #[inline]
    fn skip_blanks<const ACROSS_LINES: bool>(&mut self) {
        while let Some(&byte) = self.bytes.get(self.position) {
            match byte {
                // Aligned parameters make long runs of spaces common, so they go eight at a time.
                b' ' => {
                    self.position +=
                        self.bytes[self.position..].first_chunk().map_or(1, leading_spaces)
                }
                b'\t' | b'\r' | 0x0B | 0x0C => self.position += 1,
                b'\n' if ACROSS_LINES => {
                    self.position += 1;
                    self.at_line_start = true;
                }
                b'/' if self.skip_comment() => {}
                b'\\' => match continuation(&self.bytes[self.position..]) {
                    Some(length) => {
                        self.position += length;
                        continue;
                    }
                    None => return,
                },
                _ => return,
            }
            self.space_before = true;
        }
    }

    fn skip_comment(&mut self) -> bool {
        let (second, body) = self.byte_from(self.position + 1);
        let rest = &self.bytes[body..];
        let length = match second {
            b'/' => {
                memchr_iter(b'\n', rest).find(|&end| before_continuation(&rest[..=end]).is_none())
            }
            b'*' => {
                let closes = |&slash: &usize| {
                    let joined = std::iter::successors(Some(&rest[..slash]), |text| {
                        before_continuation(text)
                    });
                    joined.last().is_some_and(|text| text.ends_with(b"*"))
                };
                let slash = memchr_iter(b'/', rest).find(closes);
                if slash.is_none() {
                    self.unclosed = Some(self.position);
                }
                slash.map(|slash| slash + 1)
            }
            _ => return false,
        };
        self.position = body + length.unwrap_or(rest.len());
        true
    }

    /// The byte at `offset`, past any continuations, and the offset after it. NUL at the end.
    #[inline]
    fn byte_from(&self, mut offset: usize) -> (u8, usize) {
        loop {
            match self.bytes.get(offset) {
                None => return (0, self.bytes.len()),
                Some(b'\\') => match continuation(&self.bytes[offset..]) {
                    Some(length) => offset += length,
                    None => return (b'\\', offset + 1),
                },
                Some(&byte) => return (byte, offset + 1),
            }
        }
    }

    /// Takes the next byte if `wanted` accepts it.
    #[inline]
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (byte, next) = self.byte_from(self.position);
        if byte == 0 || !wanted(byte) {
            return None;
        }
        self.is_continued |= next > self.position + 1;
        self.position = next;
        Some(byte)
    }

    fn take_any(&mut self, bytes: &[u8]) -> bool {
        self.take(|byte| bytes.contains(&byte)).is_some()
    }

    #[inline]
    fn lexeme(&mut self) -> Lexeme {
        let start = self.position;
        let first = self.bytes[start];
        self.position += 1;
        self.is_continued = false;
        let kind = match first {
            b'0'..=b'9' => self.number(),
            _ if is_word_byte(first) => self.word(start),
            b'(' | b')' | b',' | b';' => Kind::Punctuation,
            b'"' | b'\'' => self.quoted(first),
            b'.' if self.byte_from(self.position).0.is_ascii_digit() => self.number(),
            _ => self.operator(first),
        };
        let at_line_start = std::mem::take(&mut self.at_line_start);
        Lexeme {
            kind,
            range: start..self.position,
            opens_directive: at_line_start && first == b'#' && self.position == start + 1,
            space_before: std::mem::take(&mut self.space_before),
            is_continued: self.is_continued,
        }
    }

    #[inline]
    fn word(&mut self, start: usize) -> Kind {
        let rest = &self.bytes[self.position..];
        self.position += rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len());
        if !matches!(self.bytes.get(self.position), Some(b'\\' | b'"' | b'\'')) {
            return Kind::Identifier;
        }
        while self.take(is_word_byte).is_some() {}
        match &self.bytes[start..self.position] {
            b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if self.take_any(b"\"") => self.raw_string(start),
            b"L" | b"u" | b"U" | b"u8" => match self.take(|byte| matches!(byte, b'"' | b'\'')) {
                Some(quote) => self.quoted(quote),
                None => Kind::Identifier,
            },
            _ => Kind::Identifier,
        }
    }

    fn number(&mut self) -> Kind {
        loop {
            while self.bytes.get(self.position).is_some_and(u8::is_ascii_digit) {
                self.position += 1;
            }
            match self.take(|byte| is_word_byte(byte) || byte == b'.') {
                Some(b'e' | b'E' | b'p' | b'P') => drop(self.take_any(b"+-")),
                Some(_) => {}
                None => match self.bytes[self.position..] {
                    [b'\'', digit, ..] if digit.is_ascii_alphanumeric() => self.position += 2,
                    _ => return Kind::Number,
                },
            }
        }
    }

    fn quoted(&mut self, quote: u8) -> Kind {
        let in_line = |byte| byte != b'\n';
        while let Some(byte) = self.take(in_line) {
            if byte == quote {
                return if quote == b'"' { Kind::String } else { Kind::Character };
            } else if byte == b'\\' {
                self.take(in_line);
            }
        }
        // Prose under `#if 0` or after `#error` may have a lone quote.
        Kind::Punctuation
    }

    fn raw_string(&mut self, start: usize) -> Kind {
        const LONGEST_DELIMITER: usize = 16;
        let rest = &self.bytes[self.position..];
        let Some(open) = rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')
        else {
            return self.quoted(b'"');
        };
        let close = [b")", &rest[..open], b"\""].concat();
        match memmem::find(&rest[open..], &close) {
            Some(end) => self.position += open + end + close.len(),
            None => (self.unclosed, self.position) = (Some(start), self.bytes.len()),
        }
        Kind::String
    }

    fn operator(&mut self, first: u8) -> Kind {
        match first {
            b'<' | b'>' => {
                self.take_any(&[first]);
                self.take_any(b"=");
            }
            b'+' | b'&' | b'|' => drop(self.take_any(&[first, b'='])),
            b'-' => drop(self.take_any(b"-=>")),
            b'*' | b'/' | b'%' | b'^' | b'=' | b'!' => drop(self.take_any(b"=")),
            b'#' | b':' => drop(self.take_any(&[first])),
            b'.' if self.bytes[self.position..].starts_with(b"..") => self.position += 2,
            _ => {}
        }
        Kind::Punctuation
    }
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    #[inline]
    fn next(&mut self) -> Option<Lexeme> {
        self.skip_blanks::<true>();
        if self.position < self.bytes.len() { Some(self.lexeme()) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        Lexer::new(text.as_bytes()).map(|lexeme| &text[lexeme.range]).collect()
    }

    #[test]
    fn the_longest_token_is_taken() {
        assert_eq!(split("a+++b<<=1e+3 ...->"), ["a", "++", "+", "b", "<<=", "1e+3", "...", "->"]);
        assert_eq!(split("1'000 'x'"), ["1'000", "'x'"]);
    }

    #[test]
    fn comments_and_literals_hide_each_other() {
        assert_eq!(split(r#"a /* " */ "/*\"" // b"#), ["a", r#""/*\"""#]);
        assert_eq!(split(r#"R"x(a)" b)x" c"#), [r#"R"x(a)" b)x""#, "c"]);
    }

    #[test]
    fn a_backslash_continues_a_word_and_a_comment() {
        assert_eq!(split("ab\\\r\nc // d \\\n e\n f"), ["ab\\\r\nc", "f"]);
    }

    #[test]
    fn only_the_first_token_of_a_line_opens_a_directive() {
        let text = "a # b\n\"#\" /*\n#*/ c\n /**/ # if";
        let first = Lexer::new(text.as_bytes()).next_directive().unwrap();
        assert_eq!(first.range.start, text.rfind('#').unwrap());
    }
}
