//! Finds the name in a declaration, among types, brackets and undefined macros.

use super::Declarations;
use super::statement::BLOCK;
use crate::c::token::closing;
use crate::c::{Token, is_keyword};

/// The part that a keyword plays in a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Builtin,
    Qualifier,
    Convention,
    /// `struct` and its like, which a tag follows.
    Tag,
    /// `decltype` and its like, which parentheses follow.
    Computed,
}

#[rustfmt::skip]
#[inline]
pub(super) fn role(word: &str) -> Option<Role> {
    Some(match word {
        "void" | "bool"  | "char" | "char16_t" | "char32_t" | "wchar_t" | "short" | "int"
        | "long" | "signed" | "unsigned" | "float" | "double" | "auto" | "__int64" | "__int128"
        | "_Complex" | "__complex__" => Role::Builtin,
        "const" | "volatile" | "__restrict" | "__restrict__" | "_Nonnull"
        | "_Nullable" => Role::Qualifier,
        "__cdecl" | "__stdcall" | "__fastcall" | "__vectorcall" => Role::Convention,
        "struct" | "class" | "union" | "enum" | "typename" => Role::Tag,
        "decltype" | "typeof" | "__typeof" | "__typeof__" => Role::Computed,
        _ => return None,
    })
}

/// Whether a word is spelt as macros are: in capitals, or in the compiler's reserved style.
pub(super) fn is_macro_like(token: &Token<'_>) -> bool {
    let is_reserved = matches!(token.text.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]);
    token.is_word() && (is_reserved || !token.text.bytes().any(|byte| byte.is_ascii_lowercase()))
}

pub(super) fn is_at(tokens: &[Token<'_>], index: usize, text: &str) -> bool {
    tokens.get(index).is_some_and(|token| token.is(text))
}

/// The index after the group that opens at `open`, or the end if it is not closed.
pub(super) fn after_group(tokens: &[Token<'_>], open: usize) -> usize {
    closing(tokens, open).map_or(tokens.len(), |close| close + 1)
}

/// The index after the name at `start`, with its scopes and template arguments.
pub(super) fn after_qualified_name(tokens: &[Token<'_>], start: usize) -> usize {
    let mut index = start + usize::from(is_at(tokens, start, "::"));
    while tokens.get(index).is_some_and(Token::is_word) {
        index += 1;
        if is_at(tokens, index, "<") {
            index = after_template_arguments(tokens, index);
        }
        if !is_at(tokens, index, "::") {
            break;
        }
        index += 1;
    }
    index
}

fn after_template_arguments(tokens: &[Token<'_>], mut index: usize) -> usize {
    let mut depth = 0_usize;
    while let Some(token) = tokens.get(index) {
        match token.text {
            "(" => index = after_group(tokens, index) - 1,
            "<" => depth += 1,
            ">" | ">>" => depth = depth.saturating_sub(token.text.len()),
            _ => {}
        }
        index += 1;
        if depth == 0 {
            break;
        }
    }
    index
}

/// The index after `struct Tag`, and after its bases and body if it is being defined.
pub(super) fn after_tagged_type(tokens: &[Token<'_>], keyword: usize) -> usize {
    let head = tokens[keyword..].iter().take(64);
    let block = head
        .take_while(|token| !matches!(token.text, "=" | "*" | "["))
        .position(|token| token.is(BLOCK));
    block.map_or_else(|| after_qualified_name(tokens, keyword + 1), |block| keyword + block + 1)
}

/// The pieces between the commas that no bracket or template argument list encloses.
pub(super) fn split_at_commas<'a, 't>(
    tokens: &'t [Token<'a>],
) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = tokens.get(start..).filter(|rest| !rest.is_empty())?;
        let (mut index, mut in_value) = (0, false);
        while let Some(token) = rest.get(index).filter(|token| !token.is(",")) {
            // After `=`, a `<` more likely compares.
            in_value |= token.is("=");
            index = match token.mark {
                b'(' | b'[' | b'{' => after_group(rest, index),
                b'<' if !in_value => after_template_arguments(rest, index),
                _ => index + 1,
            };
        }
        start += index + 1;
        Some(&rest[..index])
    })
}

/// Whether the `(` at `open` wraps a name, as in `(*name)(int)`, and is no parameter list.
pub(super) fn opens_declarator(tokens: &[Token<'_>], open: usize) -> bool {
    match &tokens[open + 1..] {
        [first, ..] if matches!(first.text, "*" | "&" | "^") => true,
        [first, ..] if first.is_word() && role(first.text) != Some(Role::Builtin) => {
            tokens.get(after_group(tokens, open)).is_some_and(|next| matches!(next.text, "(" | "["))
        }
        _ => false,
    }
}

/// Whether the word at `index` is followed by arguments or parameters.
pub(super) fn is_called(tokens: &[Token<'_>], index: usize) -> bool {
    is_at(tokens, index + 1, "(") && !opens_declarator(tokens, index + 1)
}

/// Where a declaration's name is, or would go.
pub(super) struct Slot {
    pub index: usize,
    pub is_named: bool,
}

/// Finds the name in one declarator. `has_type` says that the type came before these tokens.
pub(super) fn find_name(
    tokens: &[Token<'_>],
    mut has_type: bool,
    known: &Declarations<'_>,
) -> Slot {
    let mut name: Option<usize> = None;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let mut next = index + 1;
        match token.is_word().then(|| role(token.text)).flatten() {
            Some(Role::Qualifier | Role::Convention) => {}
            Some(Role::Builtin) => (has_type, name) = (true, None),
            Some(Role::Tag) => {
                (has_type, name, next) = (true, None, after_tagged_type(tokens, index))
            }
            Some(Role::Computed) => {
                (has_type, name, next) = (true, None, after_group(tokens, next))
            }
            None if token.is_word() && is_called(tokens, index) => {
                let after = after_group(tokens, index + 1);
                let has_proper_name = name.is_some_and(|name| !is_macro_like(&tokens[name]));
                let is_annotation =
                    is_macro_like(token) && (has_proper_name || precedes_name(tokens, after));
                if has_type && !is_annotation && could_be_parameters(&tokens[index + 2..after]) {
                    return Slot { index, is_named: true };
                } else if has_type && after == tokens.len() {
                    break;
                }
                next = after;
            }
            None if token.is_word() || token.is("::") => {
                next = after_qualified_name(tokens, index);
                if !has_type || next > index + 1 || is_annotated_type(tokens, index, known) {
                    (has_type, name) = (true, None);
                } else if name.is_none_or(|earlier| is_better_name(token, &tokens[earlier])) {
                    name = Some(index);
                }
            }
            None if matches!(token.text, "*" | "&" | "&&" | "^") => name = None,
            None if token.is("(") && opens_declarator(tokens, index) => name = None,
            None => break,
        }
        index = next;
    }
    Slot { index: name.unwrap_or(index), is_named: name.is_some() }
}

/// Whether the word at `index` is the type in `IN handle_t`, where `IN` was taken for it.
fn is_annotated_type(tokens: &[Token<'_>], index: usize, known: &Declarations<'_>) -> bool {
    index > 0
        && is_macro_like(&tokens[index - 1])
        && !known.is_type(tokens[index - 1].text)
        && known.is_type(tokens[index].text)
}

/// Of two words that could be the name, the other is a macro: as in `RESTRICT A` or `n UNUSED`.
fn is_better_name(later: &Token<'_>, earlier: &Token<'_>) -> bool {
    !is_macro_like(later) || (is_macro_like(earlier) && later.text.len() <= earlier.text.len())
}

fn precedes_name(tokens: &[Token<'_>], index: usize) -> bool {
    tokens.get(index).is_some_and(|token| {
        token.is_word()
            && !is_macro_like(token)
            && (role(token.text).is_some() || !is_keyword(token.text))
    })
}

/// Whether what follows a `(` could start a parameter list.
fn could_be_parameters(inside: &[Token<'_>]) -> bool {
    inside.first().is_none_or(|first| first.is_word() || matches!(first.text, ")" | "..." | "::"))
}
