//! The declarations outside any class: one after another, in namespaces and linkage blocks.

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::Token;
use rocm_gen_parse::limits::{DECLARATION_DEPTH, DECLARATIONS, DECLARED_TYPES};

use super::attributes::Attributes;
use super::cursor::{Findings, Parsed, Parser, Stop};
use super::declarator::Naming;
use super::names::{Names, ScopeId};
use super::pragmas::Pragmas;
use super::specifiers::Specifiers;
use super::statement::{Statement, unclosed};
use super::symbols::{Declared, Symbols};
use super::undefined::is_export_macro;
use crate::types::Type;
use crate::word_lists::keywords::Keyword;
use crate::{Declarations, Fault, Language, Mention, Preprocessor, Unreadable};

const NOT_ENDED: &str = "something unexpected follows its name or parameters; is a `;` missing?";

/// An `extern "..."` block or a namespace that is open.
struct Block<'a> {
    brace: Token<'a>,
    linkage: Language,
    /// Whether it is in a namespace with no name, so that nothing in it is exported.
    is_anonymous: bool,
    outer_scope: ScopeId,
}

struct FileScope<'a> {
    /// The linkage outside all blocks.
    linkage: Language,
    blocks: Vec<Block<'a>>,
    pragmas: Pragmas,
    symbols: Symbols<'a>,
    count: usize,
    /// The sizes of the types of all functions and variables so far.
    type_parts: usize,
}

/// Reads all that the preprocessor gives. An error is one that reading cannot go on from.
pub(crate) fn read<'a>(
    preprocessor: &mut Preprocessor<'a>,
    names: &mut Names<'a>,
    linkage: Language,
) -> Result<Declarations<'a>, Diagnostic> {
    let mut file = FileScope {
        linkage,
        blocks: Vec::new(),
        pragmas: Pragmas::default(),
        symbols: Symbols::default(),
        count: 0,
        type_parts: 0,
    };
    let (mut statement, mut findings) = (Statement::default(), Findings::default());
    while statement.read_next(preprocessor, &mut file.pragmas)? {
        let tokens = statement.tokens.as_slice();
        let mut parser = Parser {
            statement: &statement,
            tokens,
            position: 0,
            names,
            findings: &mut findings,
            depth: 0,
        };
        while !parser.is_at_end() {
            file.declaration_or_skip(&mut parser)?;
        }
        if let Some(error) = findings.exceeded_limit {
            return Err(error);
        }
    }
    if let Some(block) = file.blocks.last() {
        return Err(unclosed(&block.brace));
    }
    findings.declarations.objects = file.symbols.finish(&file.pragmas, names);
    Ok(findings.declarations)
}

impl<'a> FileScope<'a> {
    fn declaration_or_skip(&mut self, parser: &mut Parser<'a, '_>) -> Result<(), Diagnostic> {
        let (start, scope) = (parser.position, parser.names.current);
        if parser.is_at("}") {
            let block = self
                .blocks
                .pop()
                .ok_or_else(|| parser.here().span().error("this `}` closes nothing"))?;
            parser.names.current = block.outer_scope;
            parser.position += 1;
            return Ok(());
        }
        let stop = match self.declaration(parser) {
            Ok(()) => return Ok(()),
            Err(Stop::Limit(error)) => return Err(error),
            Err(stop) => stop,
        };
        // The next declaration must not be lost with this one, if the user leaves this one out.
        let statement = parser.tokens;
        if let Stop::Unreadable(Fault { reason: NOT_ENDED, .. }) = stop
            && let Some(next) = start_of_next(parser, start)
        {
            parser.tokens = &statement[..next];
        }
        (parser.position, parser.names.current) = (start, scope);
        let skipped = parser.skip_declaration();
        parser.tokens = statement;
        let tokens = &parser.tokens[start..parser.position];
        // The block's own `}` will come, whatever is wrong with its head.
        if tokens.last().is_some_and(|last| last.is("{")) {
            self.open_block(parser, None, scope).map_err(|_| unclosed(&parser.here()))?;
        }
        if parser.statement.is_system {
            return Ok(());
        }
        self.count_declaration(parser)?;
        let mention = mention(parser, start);
        let declarations = &mut parser.findings.declarations;
        match stop {
            Stop::Unreadable(fault) => {
                let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
                declarations.unreadable.push(Unreadable {
                    mention,
                    start: tokens[0],
                    fault,
                    is_local: skipped.is_local,
                    may_be_type: !skipped.is_function || words.contains(&"typedef"),
                    text: parser.names.arena.keep_text(&words.join(" ")),
                });
            }
            _ if skipped.needs_symbol => declarations.cxx_only.push(mention),
            _ => {}
        }
        Ok(())
    }

    fn count_declaration(&mut self, parser: &Parser<'a, '_>) -> Result<(), Diagnostic> {
        self.count += 1;
        if self.count > DECLARATIONS.value {
            return Err(parser.here().span().error(DECLARATIONS.exceeded()));
        }
        Ok(())
    }

    fn declaration(&mut self, parser: &mut Parser<'a, '_>) -> Parsed<'a, ()> {
        let start = parser.position;
        let earlier_macros = parser.findings.declarations.unknown_macros.len();
        let specifiers = parser.specifiers()?;
        if specifiers.ty.is_none() {
            return self.declaration_without_type(parser, &specifiers);
        }
        if parser.take(";") {
            return Ok(());
        }
        loop {
            self.count_declaration(parser).map_err(Stop::Limit)?;
            let has_body = self.init_declarator(parser, &specifiers, start, earlier_macros)?;
            if has_body || parser.take(";") {
                return Ok(());
            }
            parser.expect(",", NOT_ENDED)?;
        }
    }

    fn declaration_without_type(
        &mut self,
        parser: &mut Parser<'a, '_>,
        specifiers: &Specifiers<'a>,
    ) -> Parsed<'a, ()> {
        match parser.keyword(0) {
            Some(Keyword::Namespace) => self.namespace(parser, specifiers.is_inline),
            Some(Keyword::Using) => parser.using_declaration(),
            Some(Keyword::StaticAssert) => parser.static_assertion(),
            Some(Keyword::Template | Keyword::Operator) => Err(Stop::CxxOnly),
            Some(Keyword::Asm) => {
                self.symbols.add_assembly(parser.asm_text()?);
                parser.expect(";", "an `asm` does not end in `;`")
            }
            None if specifiers.linkage.is_some() && parser.take("{") => {
                self.open_block(parser, specifiers.linkage, parser.names.current)
            }
            None if parser.is_at_end() || parser.is_at("}") || parser.take(";") => Ok(()),
            _ => Err(parser.unreadable("it has no return type")),
        }
    }

    /// Reads one declarator and its body or initial value. True if it ends in a function's body.
    fn init_declarator(
        &mut self,
        parser: &mut Parser<'a, '_>,
        specifiers: &Specifiers<'a>,
        start: usize,
        earlier_macros: usize,
    ) -> Parsed<'a, bool> {
        let declarator = parser.declarator(specifiers, Naming::Required)?;
        if specifiers.is_typedef {
            parser.declare_typedef(&declarator)?;
            return Ok(false);
        }
        let Some(name) = declarator.name else { return Err(parser.unreadable("it has no name")) };
        self.type_parts += declarator.ty.parts as usize;
        if self.type_parts > DECLARED_TYPES.value {
            return Err(Stop::Limit(name.span().error(DECLARED_TYPES.exceeded())));
        }
        let is_marked = parser.statement.is_marked(start..parser.position + 1);
        let is_function = declarator.ty.as_function().is_some();
        let has_body = is_function && parser.is_at("{");
        let mut definition = None;
        if has_body {
            definition = Some(parser.take_group()?);
        } else if parser.take("=") || parser.is_at("{") {
            definition = Some(parser.take_expression()?);
        } else if !parser.is_at(";") && !parser.is_at(",") {
            // The caller reports it, and half a declaration must not count.
            return Ok(false);
        }

        let passed_over = &parser.findings.declarations.unknown_macros[earlier_macros..];
        let declared = Declared {
            name,
            specifiers,
            declarator: &declarator,
            language: specifiers.linkage.unwrap_or(self.current_linkage()),
            is_internal: specifiers.is_static || self.is_unexported(&declarator.attributes),
            is_marked,
            says_exported: self.is_hidden(&declarator.attributes) == Some(false)
                || passed_over.iter().any(is_export_macro),
            definition,
        };
        self.symbols.declare(parser, &declared);
        if let Some(initialiser) = definition
            && !is_function
            && (specifiers.is_constexpr
                || declarator.ty.is_const()
                || declarator.ty.pointee().is_some_and(Type::is_const))
        {
            parser.declare_constant(name, declarator.ty, initialiser);
        }
        Ok(has_body)
    }

    fn current_linkage(&self) -> Language {
        self.blocks.last().map_or(self.linkage, |block| block.linkage)
    }

    fn is_in_anonymous_namespace(&self) -> bool {
        self.blocks.last().is_some_and(|block| block.is_anonymous)
    }

    /// What its own attributes say, or else a pragma.
    fn is_hidden(&self, attributes: &Attributes<'a>) -> Option<bool> {
        attributes.is_hidden.or(self.pragmas.hides())
    }

    fn is_unexported(&self, attributes: &Attributes<'a>) -> bool {
        self.is_hidden(attributes) == Some(true)
            || attributes.is_alias
            || (attributes.is_for_device && !attributes.is_for_host)
            || self.is_in_anonymous_namespace()
    }

    /// Reads `namespace a::b {` or `namespace a = b;`.
    fn namespace(&mut self, parser: &mut Parser<'a, '_>, is_inline: bool) -> Parsed<'a, ()> {
        parser.position += 1;
        if parser.is_ahead(1, "=") {
            return Err(Stop::CxxOnly);
        }
        let outer_scope = parser.names.current;
        parser.attributes(&mut Attributes::default())?;
        let mut is_anonymous = true;
        while let Some(name) = parser.name(0) {
            is_anonymous = false;
            let inner = parser.names.inner_scope(Some(name.text), true);
            if parser.names.path(inner).len() > DECLARATION_DEPTH.value {
                return Err(Stop::Limit(name.span().error(DECLARATION_DEPTH.exceeded())));
            }
            if is_inline {
                parser.names.use_namespace(inner);
            }
            parser.names.current = inner;
            parser.position += 1;
            if !parser.take("::") {
                break;
            }
        }
        // Attributes, or undefined macros for them, may stand before the `{` that ends the statement.
        parser.position = parser.tokens.len() - 1;
        parser.expect("{", "a namespace is malformed")?;
        self.open_block(parser, None, outer_scope)?;
        if let Some(block) = self.blocks.last_mut() {
            block.is_anonymous |= is_anonymous;
        }
        Ok(())
    }

    /// Opens the block whose `{` ends the statement.
    fn open_block(
        &mut self,
        parser: &Parser<'a, '_>,
        linkage: Option<Language>,
        outer_scope: ScopeId,
    ) -> Parsed<'a, ()> {
        let brace = parser.here();
        if self.blocks.len() == DECLARATION_DEPTH.value {
            return Err(Stop::Limit(brace.span().error(DECLARATION_DEPTH.exceeded())));
        }
        let linkage = linkage.unwrap_or(self.current_linkage());
        self.blocks.push(Block {
            brace,
            linkage,
            is_anonymous: self.is_in_anonymous_namespace(),
            outer_scope,
        });
        Ok(())
    }
}

/// Where the next declaration starts, if the parser has run into it on a line after a function's `)`.
fn start_of_next(parser: &Parser<'_, '_>, start: usize) -> Option<usize> {
    if parser.keyword(0).is_none() && !parser.starts_type(0) {
        return None;
    }
    let line = parser.here().span().line();
    let read = &parser.tokens[start..parser.position];
    let last = read.iter().rposition(|token| token.span().line() != line)?;
    if read[last].is(")") { Some(start + last + 1) } else { None }
}

/// The words that could be the name of the declaration that has been skipped since `start`.
fn mention<'a>(parser: &Parser<'a, '_>, start: usize) -> Mention<'a> {
    /// A name comes early, and a skipped class may be long.
    const MOST_TOKENS: usize = 64;
    let tokens = &parser.tokens[start..parser.position];
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate().take(MOST_TOKENS) {
        let is_qualified = tokens.get(index + 1).is_some_and(|next| next.is("::"))
            || (index > 1 && tokens[index - 2].is("std"));
        let keyword = parser.names.dialect.keyword(token.text);
        let is_name = keyword.is_none() && parser.names.type_of_name(None, token.text).is_none();
        if token.is_word() && !is_qualified && (is_name || keyword == Some(Keyword::Operator)) {
            names.push(*token);
        }
    }
    if names.is_empty() {
        names.push(tokens[0]);
    }
    Mention { names, is_marked: parser.statement.is_marked(start..parser.position) }
}
