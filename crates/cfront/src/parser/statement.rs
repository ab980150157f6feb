//! Cuts the token stream into statements, so that the parser can look ahead and start afresh.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::{Kind, Token};
use rocm_gen_parse::limits::{NAME_LENGTH, STATEMENT_TOKENS};

use super::pragmas::{Packing, Pragmas};
use crate::Preprocessor;

/// Whole declarations, mostly one. It ends at a `;`, a function's body, or either end of a scope.
#[derive(Default)]
pub(super) struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// For each watched macro, the index of the token after it.
    pub marks: Vec<usize>,
    /// The packing from each of these indices on.
    pub packings: Vec<(usize, Packing)>,
    /// Whether it is in a header of the C library, the compiler or the OS.
    pub is_system: bool,
}

impl<'a> Statement<'a> {
    /// Replaces this statement by the next. False at the end of the input.
    pub fn read_next(
        &mut self,
        preprocessor: &mut Preprocessor<'a>,
        pragmas: &mut Pragmas,
    ) -> Result<bool, Diagnostic> {
        self.tokens.clear();
        self.marks.clear();
        self.packings.clear();
        self.packings.push((0, pragmas.packing));
        let mut depth = 0_usize;
        let mut outer_brace = 0;
        loop {
            preprocessor.take_plain_tokens(&mut self.tokens);
            let Some(token) = preprocessor.next_token()? else { break };
            match token.kind {
                Kind::Marker => self.marks.push(self.tokens.len()),
                Kind::Pragma => self.apply(token.text, pragmas),

                _ if self.tokens.len() == STATEMENT_TOKENS.value => {
                    return Err(token.span().error(STATEMENT_TOKENS.exceeded()));
                }
                _ => self.tokens.push(token),
            }
            let has_ended = match token.mark {
                b';' => depth == 0,
                b'{' if depth == 0 => {
                    depth = 1;
                    outer_brace = self.tokens.len() - 1;
                    opens_scope(&self.tokens[..outer_brace])
                }
                b'{' => {
                    depth += 1;
                    false
                }
                b'}' if depth == 0 => true,
                b'}' => {
                    depth -= 1;
                    depth == 0 && is_function_head(&self.tokens[..outer_brace])
                }
                _ => false,
            };
            if has_ended {
                self.refuse_long_names()?;
                self.is_system = preprocessor.is_in_system_header();

                return Ok(true);
            }
        }
        if depth > 0 {
            return Err(unclosed(&self.tokens[outer_brace]));
        }
        self.is_system = false;
        Ok(!self.tokens.is_empty())
    }

    /// A name is written once for each function that uses it, so a long one would multiply.
    fn refuse_long_names(&self) -> Result<(), Diagnostic> {
        match self
            .tokens
            .iter()
            .find(|token| token.text.len() > NAME_LENGTH.value && token.is_word())
        {
            Some(name) => Err(name.span().error(NAME_LENGTH.exceeded())),
            None => Ok(()),
        }
    }

    fn apply(&mut self, pragma: &str, pragmas: &mut Pragmas) {
        pragmas.apply(pragma);
        self.packings.push((self.tokens.len(), pragmas.packing));
    }

    /// The packing in force at a token.
    pub fn packing_at(&self, index: usize) -> Packing {
        let count = self.packings.partition_point(|(start, _)| *start <= index);
        self.packings[..count].last().map_or(Packing::Default, |(_, packing)| *packing)
    }

    /// Whether a watched macro stands among these tokens.
    pub fn is_marked(&self, tokens: std::ops::Range<usize>) -> bool {
        let first = self.marks.partition_point(|mark| *mark < tokens.start);
        self.marks.get(first).is_some_and(|mark| tokens.contains(mark))
    }
}

pub(super) fn unclosed(brace: &Token<'_>) -> Diagnostic {
    brace.span().error("this `{` is never closed")
}

/// No head of a namespace or a function is longer, and looking back no further keeps this linear.
const LONGEST_HEAD: usize = 4096;

/// The tokens since the last block.
fn head<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let length = tokens.iter().rev().take(LONGEST_HEAD).take_while(|token| !token.is("}")).count();
    &tokens[tokens.len() - length..]
}

/// Whether a `{` after these tokens opens a namespace or a linkage block.
fn opens_scope(before: &[Token<'_>]) -> bool {
    match before {
        [.., keyword, language] if keyword.is("extern") => language.kind == Kind::String,
        _ => {
            let is_keyword =
                |pair: &[Token<'_>]| pair[0].is("namespace") && pair[1].kind != Kind::Punctuation;
            before.last().is_some_and(|last| last.is("namespace"))
                || head(before).windows(2).any(is_keyword)
        }
    }
}

/// Whether a `{` after these tokens surely opens a function's body. A wrong no does no harm.
fn is_function_head(before: &[Token<'_>]) -> bool {
    let starts_other_block =
        |token: &Token<'_>| matches!(token.text, "struct" | "union" | "enum" | "class" | "=");
    before.last().is_some_and(|last| last.is(")")) && !head(before).iter().any(starts_other_block)
}
