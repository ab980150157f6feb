//! Tokens with their text and the place to blame for them.

use super::lexer::{continuation, is_word_byte};
use super::{Kind, Lexeme, Lexer};
use crate::limits::STATEMENT_TOKENS;
use crate::{Diagnostic, Source, Span};

/// A preprocessing token.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Its spelling, with continued lines joined.
    pub text: &'a str,
    /// Its class.
    pub kind: Kind,
    /// Its byte if it is one punctuation mark, else 0. Scans for brackets read no text by it.
    pub mark: u8,
    pub(super) space_before: bool,
    /// It named a macro inside that macro's own expansion, so it never expands.
    pub(super) is_final: bool,
    /// The file that it is blamed on.
    pub source: &'a Source,
    /// Its place in that file, in bytes.
    pub offset: u32,
}

impl<'a> Token<'a> {
    /// The token for a lexeme of `source`'s text.
    #[inline]
    pub fn new(source: &'a Source, lexeme: &Lexeme) -> Self {
        let text = &source.text()[lexeme.range.clone()];
        Self {
            text: if lexeme.is_continued { source.keep(&join_lines(text)) } else { text },
            kind: lexeme.kind,
            mark: mark(lexeme.kind, text),
            space_before: lexeme.space_before,
            is_final: false,
            source,
            offset: lexeme.range.start as u32,
        }
    }

    /// The tokens up to the end of the line that `lexer` is on.
    pub fn rest_of_line(
        source: &'a Source,
        lexer: &mut Lexer<'_>,
    ) -> Result<Vec<Self>, Diagnostic> {
        // Most directives have a single operand.
        let mut tokens = Vec::with_capacity(1);
        while let Some(lexeme) = lexer.next_in_line() {
            let token = Self::new(source, &lexeme);
            if tokens.len() == STATEMENT_TOKENS.value {
                return Err(token.span().error(STATEMENT_TOKENS.exceeded()));
            }
            tokens.push(token);
        }
        Ok(tokens)
    }

    /// Where it was written; for a token from a macro's body, where the macro was used.
    pub fn span(&self) -> Span<'a> {
        self.source.span(self.offset as usize, self.text.len())
    }

    /// Whether it is spelt `text`.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        match text.as_bytes() {
            &[only] if !is_word_byte(only) => self.mark == only,
            _ => self.text == text,
        }
    }

    /// Whether it is a name or keyword.
    #[inline]
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Identifier
    }

    /// Another token in this one's place.
    pub fn replaced(self, kind: Kind, text: &'a str) -> Self {
        Self { text, kind, mark: mark(kind, text), is_final: false, ..self }
    }

    /// Appends the token to `text`, with a space where it had or needs one.
    #[inline]
    pub(super) fn append_to(&self, text: &mut String) {
        if let Some(&last) = text.as_bytes().last()
            && let Some(&first) = self.text.as_bytes().first()
            && (self.space_before || (is_word_byte(last) && is_word_byte(first)))
        {
            text.push(' ');
        }
        text.push_str(self.text);
    }
}

/// The tokens as one line of text.
pub fn spell(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        token.append_to(&mut text);
    }
    text
}

#[inline]
fn mark(kind: Kind, text: &str) -> u8 {
    match (kind, text.as_bytes()) {
        (Kind::Punctuation, &[only]) => only,
        _ => 0,
    }
}

fn join_lines(mut text: &str) -> String {
    let mut joined = String::new();
    while let Some(backslash) = text.find('\\') {
        let length = continuation(&text.as_bytes()[backslash..]);
        joined.push_str(&text[..backslash + usize::from(length.is_none())]);
        text = &text[backslash + length.unwrap_or(1)..];
    }
    joined + text
}

/// The index of the bracket that closes the one at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        match token.mark {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 {
            return Some(index);
        }
    }
    None
}
