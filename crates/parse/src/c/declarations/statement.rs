//! Cuts the token stream into declarations, and takes out what is not type or name.

use crate::Diagnostic;
use crate::c::token::closing;
use crate::c::{Kind, Preprocessor, Token};
use crate::limits::{DECLARATION_DEPTH, STATEMENT_TOKENS};

/// The spelling of the one token that stands for a braced block.
pub(super) const BLOCK: &str = "{}";

/// One declaration, without its `;`, attributes and storage keywords.
#[derive(Default)]
pub(super) struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// What stood between the braces, if this defines an enum.
    pub enum_body: Option<Vec<Token<'a>>>,
    pub namespaces: Vec<&'a str>,
    pub has_c_linkage: bool,
    pub is_marked: bool,
    pub is_extern: bool,
    /// Static, inline or defined here: no library has to provide it.
    pub is_local: bool,
    pub is_typedef: bool,
    /// A template or an operator.
    pub is_cxx_only: bool,
    pub is_noreturn: bool,
    /// The symbol that an `asm` label gives it.
    pub label: Option<&'a str>,
    /// Whether it ended without its `;` or with a bracket open.
    pub is_cut_off: bool,
}

/// An `extern "..."` block or a namespace.
struct Scope<'a> {
    brace: Token<'a>,
    has_c_linkage: bool,
    outer_namespaces: usize,
}

pub(super) struct Statements<'a, 'p> {
    preprocessor: &'p mut Preprocessor<'a>,
    scopes: Vec<Scope<'a>>,
    current: Statement<'a>,
    has_block: bool,
}

impl<'a, 'p> Statements<'a, 'p> {
    pub fn new(preprocessor: &'p mut Preprocessor<'a>) -> Self {
        Self { preprocessor, scopes: Vec::new(), current: Statement::default(), has_block: false }
    }

    /// The next statement that has any tokens.
    pub fn next(&mut self) -> Result<Option<&Statement<'a>>, Diagnostic> {
        loop {
            let has_more = self.read()?;
            if !self.current.tokens.is_empty() {
                return Ok(Some(&self.current));
            } else if !has_more {
                return self.scopes.last().map_or(Ok(None), |scope| Err(unclosed(&scope.brace)));
            }
        }
    }

    fn restart(&mut self) {
        let mut tokens = std::mem::take(&mut self.current.tokens);
        let mut namespaces = std::mem::take(&mut self.current.namespaces);
        tokens.clear();
        namespaces.truncate(self.scopes.last().map_or(0, |scope| scope.outer_namespaces));
        let has_c_linkage = self.scopes.last().is_some_and(|scope| scope.has_c_linkage);
        self.current = Statement { tokens, namespaces, has_c_linkage, ..Statement::default() };
        self.has_block = false;
    }

    /// Reads one statement into `current`; false at the end of the input.
    fn read(&mut self) -> Result<bool, Diagnostic> {
        self.restart();
        let mut depth = 0_usize;
        while let Some(token) = self.preprocessor.next_token()? {
            match token.kind {
                Kind::Marker => {
                    self.current.is_marked = true;
                    continue;
                }
                Kind::Identifier if self.absorb(&token, depth)? => continue,
                Kind::String
                    if depth == 0
                        && self.current.is_extern
                        && self.current.tokens.last().is_none_or(|last| !last.is("=")) =>
                {
                    self.current.has_c_linkage = token.is("\"C\"");
                    continue;
                }
                Kind::Punctuation => match token.mark {
                    b'[' if self.current.tokens.pop_if(|last| last.is("[")).is_some() => {
                        depth = depth.saturating_sub(1);
                        self.skip_attribute(2, depth)?;
                        continue;
                    }
                    b'(' | b'[' if depth == DECLARATION_DEPTH.value => {
                        return Err(token.span().error(DECLARATION_DEPTH.exceeded()));
                    }
                    b'(' | b'[' => depth += 1,
                    b')' | b']' => depth = depth.saturating_sub(1),
                    b';' => {
                        self.current.is_cut_off = depth > 0;
                        return Ok(true);
                    }
                    b'{' if self.open_brace(token, depth)? => return Ok(true),
                    b'{' => continue,
                    b'}' => {
                        self.scopes
                            .pop()
                            .ok_or_else(|| token.span().error("this `}` closes nothing"))?;
                        self.current.is_cut_off = true;
                        return Ok(true);
                    }
                    _ => {}
                },
                _ => {}
            }
            push(&mut self.current.tokens, token)?;
        }
        self.current.is_cut_off = true;
        Ok(false)
    }

    /// Notes what a keyword says; true if that leaves nothing of it for the token list.
    fn absorb(&mut self, word: &Token<'a>, depth: usize) -> Result<bool, Diagnostic> {
        let statement = &mut self.current;
        match word.text {
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "_Pragma"
            | "__pragma" => {
                self.skip_attribute(0, depth)?;
            }
            "asm" | "__asm" | "__asm__" => {
                let pieces = self.skip_attribute(0, depth)?;
                self.current.label = Some(word.source.keep(pieces));
            }
            "__extension__" | "register" | "restrict" => {}
            // From `cc -E`, which reads a header as C.
            "_Bool" => push(&mut statement.tokens, word.replaced(Kind::Identifier, "bool"))?,
            _ if depth > 0 => return Ok(false),
            "extern" => statement.is_extern = true,
            "typedef" => statement.is_typedef = true,
            "_Noreturn" => statement.is_noreturn = true,
            "thread_local" | "__thread" => {}
            "static" | "inline" | "__inline" | "__inline__" | "__forceinline" | "constexpr" => {
                statement.is_local = true
            }
            "template" | "operator" => {
                statement.is_cxx_only = true;
                return Ok(false);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Skips until `open` brackets, or else the next pair, are closed. Returns the strings inside.
    fn skip_attribute(&mut self, mut open: usize, depth: usize) -> Result<String, Diagnostic> {
        let mut strings = String::new();
        while let Some(token) = self.preprocessor.next_token()? {
            match token.text {
                "(" | "[" => open += 1,
                ")" | "]" => open = open.saturating_sub(1),
                "noreturn" | "__noreturn__" => self.current.is_noreturn |= depth == 0,
                ";" => {
                    return Err(token.span().error("an attribute before this `;` is not closed"));
                }
                _ if token.kind == Kind::String => strings.push_str(token.text.trim_matches('"')),
                _ => {}
            }
            if open == 0 {
                break;
            }
        }
        Ok(strings)
    }

    /// Handles a `{`; true if the statement ends with it.
    fn open_brace(&mut self, brace: Token<'a>, depth: usize) -> Result<bool, Diagnostic> {
        let is_first = depth == 0 && !std::mem::replace(&mut self.has_block, true);
        if is_first && self.enter_scope(brace)? {
            return Ok(true);
        }
        let statement = &self.current;
        let follows_parenthesis = statement.tokens.last().is_some_and(|last| last.is(")"));
        let is_body =
            if is_first { is_function_head(statement) } else { depth == 0 && follows_parenthesis };
        let is_enum = is_first && !is_body && statement.tokens.iter().any(|token| token.is("enum"));
        let mut body = Vec::new();
        let mut open = 1_usize;
        loop {
            let token = self.preprocessor.next_token()?.ok_or_else(|| unclosed(&brace))?;
            open = open + usize::from(token.is("{")) - usize::from(token.is("}"));
            if open == 0 {
                break;
            } else if is_enum && token.kind != Kind::Marker {
                push(&mut body, token)?;
            }
        }
        if is_enum {
            self.current.enum_body = Some(body);
        }
        if is_body {
            self.current.is_local = true;
        } else {
            push(&mut self.current.tokens, brace.replaced(Kind::Punctuation, BLOCK))?;
        }
        Ok(is_body)
    }

    /// Opens a namespace or a linkage block, if that is what the `{` starts.
    fn enter_scope(&mut self, brace: Token<'a>) -> Result<bool, Diagnostic> {
        let statement = &mut self.current;
        if let Some(keyword) = statement.tokens.iter().position(|token| token.is("namespace")) {
            let name = statement.tokens.drain(keyword..).skip(1).enumerate();
            let parts = name.take_while(|(index, token)| (index % 2 == 1) == token.is("::"));
            statement.namespaces.extend(parts.step_by(2).map(|(_, part)| part.text));
        } else if !statement.is_extern
            || !statement.tokens.iter().all(super::declarator::is_macro_like)
        {
            return Ok(false);
        }
        if self.scopes.len().max(statement.namespaces.len()) >= DECLARATION_DEPTH.value {
            return Err(brace.span().error(DECLARATION_DEPTH.exceeded()));
        }
        let (has_c_linkage, outer_namespaces) =
            (statement.has_c_linkage, statement.namespaces.len());
        self.scopes.push(Scope { brace, has_c_linkage, outer_namespaces });
        // Whatever came before the keyword is a declaration that lacks its `;`.
        (statement.is_extern, statement.is_cut_off) = (false, true);
        Ok(true)
    }
}

/// Whether a `{` after these tokens opens a function's body, which needs no `;`.
///
/// A wrong yes only loses a typedef name, but a wrong no would swallow the next declaration.
fn is_function_head(statement: &Statement<'_>) -> bool {
    let tokens = &statement.tokens;
    if statement.is_cxx_only || tokens.first().is_none_or(|first| first.is(",")) {
        return true;
    }
    let Some(open) = tokens.iter().position(|token| matches!(token.text, "(" | "=")) else {
        return false;
    };
    let is_tagged_after = |close: usize| tokens[close..].iter().any(|token| token.is("enum"));
    !statement.is_typedef
        && tokens[open].is("(")
        && (tokens.last().is_some_and(|last| last.is(")"))
            || !closing(tokens, open).is_some_and(is_tagged_after))
}

#[inline]
fn push<'a>(tokens: &mut Vec<Token<'a>>, token: Token<'a>) -> Result<(), Diagnostic> {
    if tokens.len() == STATEMENT_TOKENS.value {
        return Err(token.span().error(STATEMENT_TOKENS.exceeded()));
    }
    tokens.push(token);
    Ok(())
}

fn unclosed(brace: &Token<'_>) -> Diagnostic {
    brace.span().error("this `{` is never closed")
}
