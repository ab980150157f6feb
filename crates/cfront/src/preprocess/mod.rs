//! Hands on the tokens that a compiler would parse, from a list of headers and what they include.

mod condition;
mod directives;
pub(crate) mod files;
pub(crate) mod includes;
mod open_file;

use std::collections::BTreeMap;

use rocm_gen_parse::c::{Expansion, Lexer, Macros, Token};
use rocm_gen_parse::limits::STATEMENT_TOKENS;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};

use self::directives::{FileStack, Queued};
use super::{Arena, Files};
use crate::Toolchain;
use crate::toolchain::features::FeatureTest;
use crate::word_lists::headers::BUILT_IN_TYPES;

/// What to read, and how.
#[derive(Clone, Copy, Default)]
pub struct Input<'i, 'a> {
    /// The headers, in the order in which a source would include them.
    pub headers: &'i [&'a Source],
    /// Directives to read before them, such as includes that they take for granted.
    pub prelude: &'i str,
    /// Whether C++ takes them as if they stood in an `extern "C"` block.
    pub is_extern_c: bool,
    /// Macros that leave a [`Kind::Marker`](rocm_gen_parse::c::Kind::Marker) where they are used, defined or not.
    pub watched: &'i [String],
}

/// All that is left when the last token has been taken.
pub struct Preprocessed<'a> {
    /// The macros in force at the end.
    pub macros: Macros<'a>,
    /// The files that were read or looked for.
    pub files: Files<'a>,
    /// The problems that reading went on from.
    pub diagnostics: Diagnostics,
    pub(crate) unanswered: BTreeMap<FeatureTest, Token<'a>>,
}

/// A stream of preprocessed tokens. Includes that do not exist are skipped.
pub struct Preprocessor<'a> {
    expansion: Expansion<'a, FileStack<'a>>,
    macros: Macros<'a>,
}

impl<'a> Preprocessor<'a> {
    /// Starts at the top of the first header.
    pub fn new(input: Input<'_, 'a>, toolchain: &Toolchain, arena: &'a Arena) -> Self {
        /// About as many as a compiler and a few headers of the C library define.
        const USUAL_MACRO_COUNT: usize = 800;
        let mut macros = Macros::with_capacity(USUAL_MACRO_COUNT);
        macros.watch(input.watched);
        let text = |name: &str, text: &str| arena.add_source(Source::new(name, text));
        let mut files =
            FileStack::new(text("<command line>", &toolchain.predefined), toolchain, arena);
        let queued = &mut files.queued;
        queued.push(Queued::BuiltIn(text("<built-in>", BUILT_IN_TYPES)));
        queued.extend(toolchain.implicit_includes.iter().cloned().map(Queued::Implicit));
        queued.extend(toolchain.macro_files.iter().cloned().map(Queued::MacrosOnly));
        queued.extend(toolchain.forced_includes.iter().cloned().map(Queued::Forced));
        queued.push(Queued::Directives(text("<prelude>", input.prelude)));
        queued.extend(input.headers.iter().map(|header| Queued::Header(header)));
        queued.reverse();
        Self { expansion: Expansion::new(files), macros }
    }

    /// The next token. An error is one that reading cannot go on from.
    #[inline]
    pub fn next_token(&mut self) -> Result<Option<Token<'a>>, Diagnostic> {
        loop {
            match self.expansion.next(&mut self.macros)? {
                Some(operator) if matches!(operator.text, "_Pragma" | "__pragma") => {
                    let operands = self.operands_of_pragma(operator)?;
                    let pragma =
                        self.expansion.feed.pragma(operator, &operands, &mut self.macros)?;
                    if pragma.is_some() {
                        return Ok(pragma);
                    }
                }
                token => return Ok(token),
            }
        }
    }

    /// Takes the parentheses after `_Pragma` or `__pragma`, and returns what `#pragma` would have.
    fn operands_of_pragma(&mut self, operator: Token<'a>) -> Result<Vec<Token<'a>>, Diagnostic> {
        let mut tokens = Vec::new();
        let mut depth = 0_usize;
        while let Some(token) = self.expansion.next(&mut self.macros)? {
            if token.is("(") {
                depth += 1;
            } else if token.is(")") {
                depth = depth.saturating_sub(1);
            }
            if depth == 0 || tokens.len() == STATEMENT_TOKENS.value {
                break;
            }
            tokens.push(token);
        }
        let [_, string] = tokens[..] else { return Ok(tokens.into_iter().skip(1).collect()) };
        let text = string.text.trim_matches('"').replace("\\\"", "\"");
        let source =
            self.expansion.feed.finder.arena.add_source(Source::new(operator.source.path(), text));
        Token::rest_of_line(source, &mut Lexer::new(source.text().as_bytes()))
    }

    /// Appends the tokens that come next, up to a macro, a directive, a brace or a `;`.
    ///
    /// Those are most of a header, and need none of the steps that [`Self::next_token`] takes.
    pub(crate) fn take_plain_tokens(&mut self, tokens: &mut Vec<Token<'a>>) {
        if !self.expansion.is_idle() {
            return;
        }
        let file = &mut self.expansion.feed.current;
        while tokens.len() < STATEMENT_TOKENS.value
            && let Some(lexeme) = file.lexer.next_in_code()
        {
            file.is_at_top = false;
            let token = Token::new(file.source, &lexeme);
            if matches!(token.mark, b'{' | b'}' | b';')
                || (token.is_word() && !self.macros.leaves_alone(token.text))
            {
                self.expansion.put_back(token);
                return;
            }
            tokens.push(token);
        }
    }

    /// Whether the latest token came from a header of the C library, the compiler or the OS.
    pub(crate) fn is_in_system_header(&self) -> bool {
        self.expansion.feed.current.is_system
    }

    /// Ends the reading.
    pub fn finish(self) -> Preprocessed<'a> {
        let FileStack { finder, mut files, diagnostics, unanswered, .. } = self.expansion.feed;
        files.absent = finder.absent;
        files.has_skipped_library = finder.has_skipped_library;
        Preprocessed { macros: self.macros, files, diagnostics, unanswered }
    }
}
