//! Finds macro calls in a stream of tokens, and rescans what replaces them.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::vec;

use super::macros::{Macro, Macros};
use super::substitute::{Arguments, Call};
use super::{Kind, Token};
use crate::Diagnostic;
use crate::limits::MACRO_DEPTH;
use crate::words::counted;

/// Where unexpanded tokens come from. Directives among them change the macros.
pub trait Feed<'a> {
    /// The next token, or `None` at the end.
    fn pull(&mut self, macros: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic>;
}

impl<'a> Feed<'a> for std::slice::Iter<'_, Token<'a>> {
    fn pull(&mut self, _: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic> {
        Ok(self.next().copied())
    }
}

/// The rest of a macro's replacement. The macro does not expand again while this lives.
struct Replacement<'a> {
    tokens: vec::IntoIter<Token<'a>>,
    definition: Arc<Macro<'a>>,
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        self.definition.is_expanding.store(false, Relaxed);
    }
}

/// The expansion of one feed.
pub struct Expansion<'a, F> {
    /// Where its tokens come from.
    pub feed: F,
    replacements: Vec<Replacement<'a>>,
    peeked: Option<Token<'a>>,
    /// How many macro arguments this expansion is inside.
    depth: usize,
}

impl<'a> Macros<'a> {
    /// `tokens` with every macro in them expanded.
    pub fn expand(&mut self, tokens: &[Token<'a>]) -> Result<Vec<Token<'a>>, Diagnostic> {
        self.expand_at_depth(tokens, 0)
    }

    /// What the macro `name` expands to. Most are plain numbers, which are lent and not copied.
    pub fn expansion_of(&mut self, name: Token<'a>) -> Result<Cow<'_, [Token<'a>]>, Diagnostic> {
        let is_final = |token: &Token<'_>| !token.is_word() && !token.is("##");
        if self
            .get(name.text)
            .is_some_and(|found| found.parameter_count.is_none() && found.body.iter().all(is_final))
        {
            return Ok(Cow::Borrowed(self.body(name.text)));
        }
        self.expand(&[name]).map(Cow::Owned)
    }

    pub(super) fn expand_at_depth(
        &mut self,
        tokens: &[Token<'a>],
        depth: usize,
    ) -> Result<Vec<Token<'a>>, Diagnostic> {
        let mut expansion = Expansion { depth, ..Expansion::new(tokens.iter()) };
        let mut expanded = Vec::with_capacity(tokens.len());
        while let Some(token) = expansion.next(self)? {
            expanded.push(token);
        }
        Ok(expanded)
    }
}

impl<'a, F: Feed<'a>> Expansion<'a, F> {
    /// Starts at the next token of `feed`.
    pub fn new(feed: F) -> Self {
        Self { feed, replacements: Vec::new(), peeked: None, depth: 0 }
    }

    /// The next token that is not a macro call.
    #[inline]
    pub fn next(&mut self, macros: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic> {
        loop {
            let Some(token) = self.next_as_it_stands(macros)? else { return Ok(None) };
            if !token.is_word() || token.is_final {
                return Ok(Some(token));
            }
            let is_watched = macros.is_watched(token.text);
            if let Some(definition) = macros.get(token.text) {
                if definition.is_expanding.load(Relaxed) {
                    return Ok(Some(Token { is_final: true, ..token }));
                }
                if !self.replace(token, Arc::clone(definition), macros)? {
                    return Ok(Some(token));
                }
            } else if !is_watched {
                return Ok(Some(if token.text.starts_with("__") {
                    builtin(token, macros)
                } else {
                    token
                }));
            }
            if is_watched {
                return Ok(Some(token.replaced(Kind::Marker, "")));
            }
        }
    }

    /// Drops the replacements that are used up, and tells whether the next token is the feed's.
    pub fn is_idle(&mut self) -> bool {
        while self.replacements.pop_if(|replacement| replacement.tokens.len() == 0).is_some() {}
        self.peeked.is_none() && self.replacements.is_empty()
    }

    /// Makes `token`, which [`Self::next_unexpanded`] has just given, the next one again.
    pub fn put_back(&mut self, token: Token<'a>) {
        self.peeked = Some(token);
    }

    /// The next token, even if it names a macro.
    pub fn next_unexpanded(
        &mut self,
        macros: &mut Macros<'a>,
    ) -> Result<Option<Token<'a>>, Diagnostic> {
        let mut next = self.next_as_it_stands(macros)?;
        // The macro's expansion may have ended by the time that this token is looked at again.
        if let Some(token) = &mut next
            && token.is_word()
            && !self.replacements.is_empty()
            && let Some(definition) = macros.get(token.text)
        {
            token.is_final |= definition.is_expanding.load(Relaxed);
        }
        Ok(next)
    }

    #[inline]
    fn next_as_it_stands(
        &mut self,
        macros: &mut Macros<'a>,
    ) -> Result<Option<Token<'a>>, Diagnostic> {
        if self.peeked.is_some() {
            return Ok(self.peeked.take());
        }
        while let Some(replacement) = self.replacements.last_mut() {
            if let Some(token) = replacement.tokens.next() {
                return Ok(Some(token));
            }
            self.replacements.pop();
        }
        self.feed.pull(macros)
    }

    /// Queues the replacement for `name`, unless it is a function-like macro that is not called.
    fn replace(
        &mut self,
        name: Token<'a>,
        definition: Arc<Macro<'a>>,
        macros: &mut Macros<'a>,
    ) -> Result<bool, Diagnostic> {
        if self.depth > MACRO_DEPTH.value {
            return Err(name.span().error(MACRO_DEPTH.exceeded()));
        }
        let mut arguments = Arguments::default();
        if let Some(count) = definition.parameter_count {
            self.peeked = self.next_unexpanded(macros)?;
            if self.peeked.take_if(|next| next.is("(")).is_none() {
                return Ok(false);
            }
            arguments = self.arguments(&name, count, definition.is_variadic, macros)?;
        }
        let tokens = Call::new(name, &definition, &arguments, self.depth).substitute(macros)?;
        definition.is_expanding.store(true, Relaxed);
        self.replacements.push(Replacement { tokens: tokens.into_iter(), definition });
        Ok(true)
    }

    /// Reads a call's arguments, from after its `(`. Omitted variable arguments have no entry.
    fn arguments(
        &mut self,
        name: &Token<'a>,
        count: usize,
        is_variadic: bool,
        macros: &mut Macros<'a>,
    ) -> Result<Arguments<'a>, Diagnostic> {
        let mut arguments = Arguments::with_room_for(count);
        let mut depth = 0_usize;
        loop {
            let Some(token) = self.next_unexpanded(macros)? else {
                return Err(name.span().error(format!("this call of `{}` has no `)`", name.text)));
            };
            macros.spend(1, name)?;
            match token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(is_variadic && arguments.ends.len() + 1 == count) => {
                    arguments.ends.push(arguments.tokens.len());
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            arguments.tokens.push(token);
        }
        if count > 0 || !arguments.ends.is_empty() || !arguments.tokens.is_empty() {
            arguments.ends.push(arguments.tokens.len());
        }
        let given = arguments.ends.len();
        if given != count && !(is_variadic && given + 1 == count) {
            let expected = counted(count, "argument");
            let message = format!("`{}` takes {expected}, not {given}", name.text);
            return Err(name.span().error(message));
        }
        Ok(arguments)
    }
}

/// The value of `token` if it is a macro that changes by itself, or else the token.
#[cold]
fn builtin<'a>(token: Token<'a>, macros: &mut Macros<'a>) -> Token<'a> {
    let value = match token.text {
        "__LINE__" => token.span().line(),
        "__COUNTER__" => {
            macros.counter += 1;
            macros.counter - 1
        }
        _ => return token,
    };
    token.replaced(Kind::Number, token.source.keep(&value.to_string()))
}
