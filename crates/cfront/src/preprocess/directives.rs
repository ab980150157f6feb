//! Carries out directives, on the stack of files that are being read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rocm_gen_parse::c::{Feed, Kind, Lexer, Macros, Token, spell};
use rocm_gen_parse::limits::{DIAGNOSTICS, INCLUDE_COUNT, INCLUDE_DEPTH, INCLUDED_TEXT};
use rocm_gen_parse::{Diagnostic, Diagnostics, Source, SourceId, Span, folder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Files;
use super::files::SkippedBranch;
use super::includes::{Finder, Found, HeaderName, Inclusion, Start};
use super::open_file::{Conditional, OpenFile};
use crate::toolchain::Dialect;
use crate::toolchain::features::{FeatureTest, Features};
use crate::word_lists::headers;
use crate::{Arena, Toolchain};

/// A file that is read when all before it have ended.
pub(crate) enum Queued<'a> {
    /// Declarations that the compiler knows by itself.
    BuiltIn(&'a Source),
    /// Directives that stand for options.
    Directives(&'a Source),
    /// A header that the compiler includes by itself.
    Implicit(PathBuf),
    /// The operand of `-imacros`.
    MacrosOnly(PathBuf),
    /// The operand of `-include`.
    Forced(PathBuf),
    /// A header that the user names.
    Header(&'a Source),
}

pub(crate) struct FileStack<'a> {
    pub current: OpenFile<'a>,
    suspended: Vec<OpenFile<'a>>,
    /// In reverse order.
    pub queued: Vec<Queued<'a>>,
    pub finder: Finder<'a>,
    pub files: Files<'a>,
    pub diagnostics: Diagnostics,
    pub dialect: Dialect,
    pub is_char_signed: bool,
    pub features: Features,
    /// The feature tests that have counted as 0 for want of an answer, and where each was first.
    pub unanswered: BTreeMap<FeatureTest, Token<'a>>,
    /// The macro that guards each file, which spares reading it again.
    guards: FxHashMap<SourceId, &'a str>,
    /// The files that have said `#pragma once`, as they were found and with links followed.
    once: FxHashSet<SourceId>,
    once_paths: FxHashSet<PathBuf>,
    /// Whether the text is that of an `-imacros` file, of which only the directives count.
    drops_text: bool,
    include_count: usize,
    included_bytes: usize,
}

impl<'a> Feed<'a> for FileStack<'a> {
    #[inline]
    fn pull(&mut self, macros: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic> {
        loop {
            match self.current.lexer.next() {
                Some(lexeme) if lexeme.opens_directive => {
                    if let Some(pragma) = self.directive(macros)? {
                        return Ok(Some(pragma));
                    }
                }
                Some(_) if self.drops_text => self.current.is_at_top = false,
                Some(lexeme) => {
                    self.current.is_at_top = false;
                    return Ok(Some(Token::new(self.current.source, &lexeme)));
                }
                None if self.leave_file(macros)? => {}
                None => return Ok(None),
            }
        }
    }
}

fn whole_file(source: &Source, is_system: bool) -> Found<'_> {
    Found { source, next_folder: 0, is_system }
}

impl<'a> FileStack<'a> {
    pub fn new(predefined: &'a Source, toolchain: &Toolchain, arena: &'a Arena) -> Self {
        Self {
            current: OpenFile::new(whole_file(predefined, true)),
            suspended: Vec::new(),
            queued: Vec::new(),
            finder: Finder::new(arena, toolchain),
            dialect: toolchain.dialect,
            is_char_signed: toolchain.target.char_is_signed,
            features: toolchain.features.clone(),
            unanswered: BTreeMap::new(),
            files: Files::default(),
            diagnostics: Diagnostics::default(),
            guards: FxHashMap::default(),
            once: FxHashSet::default(),
            once_paths: FxHashSet::default(),
            drops_text: false,
            include_count: 0,
            included_bytes: 0,
        }
    }

    /// Returns to the including file, or goes on to the next one. False if there is neither.
    fn leave_file(&mut self, macros: &Macros<'a>) -> Result<bool, Diagnostic> {
        self.current.check_end()?;
        if let Some(includer) = self.suspended.pop() {
            self.current = includer;
            return Ok(true);
        }
        while let Some(next) = self.queued.pop() {
            self.drops_text = matches!(next, Queued::MacrosOnly(_));
            let found = match next {
                Queued::BuiltIn(source) => whole_file(source, true),
                Queued::Directives(source) => whole_file(source, false),
                Queued::Implicit(path) => Found { is_system: true, ..self.find_forced(&path)? },
                Queued::MacrosOnly(path) | Queued::Forced(path) => self.find_forced(&path)?,
                Queued::Header(source) if self.has_included(source) => continue,
                Queued::Header(source) => {
                    self.files.entered.push(source);
                    whole_file(source, false)
                }
            };
            if !self.is_guarded(found.source, macros) {
                self.files.opened.insert(found.source.id());
                self.current = OpenFile::new(found);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn find_forced(&mut self, path: &Path) -> Result<Found<'a>, Diagnostic> {
        let header = HeaderName { name: path.to_string_lossy().into_owned(), is_quoted: true };
        let found = self.finder.find(&header, Start::Beside(Path::new("")))?;
        found.ok_or_else(|| Diagnostic::error(format!("-include `{}` is not found", header.name)))
    }

    /// Whether an earlier header that the user names has brought this one in, by any path.
    fn has_included(&self, header: &Source) -> bool {
        let included = self.files.inclusions.iter().filter_map(|inclusion| inclusion.found);
        included.chain(self.files.entered.iter().copied()).any(|source| source.is_same_file(header))
    }

    fn is_guarded(&self, source: &Source, macros: &Macros<'a>) -> bool {
        let key = source.id();
        self.once.contains(&key)
            || self.guards.get(&key).is_some_and(|name| macros.is_defined(name))
    }

    /// Carries out the directive after a `#`. A pragma that concerns the parser becomes a token.
    fn directive(&mut self, macros: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic> {
        let is_first = std::mem::take(&mut self.current.is_at_top);
        let Some(name) = self.current.next_in_line() else { return Ok(None) };
        let outcome = match name.text {
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                self.conditional(name, is_first, macros)?;
                return Ok(None);
            }
            "include" | "include_next" => {
                self.include(name, macros)?;
                return Ok(None);
            }
            "pragma" => {
                let operands = self.current.rest_of_line()?;
                return self.pragma(name, &operands, macros);
            }
            "define" | "undef" => {
                let macro_name = self.current.next_in_line();
                let body = self.current.rest_of_line()?;
                match macro_name {
                    Some(macro_name) if name.is("define") => macros.define(macro_name, body),
                    Some(macro_name) => {
                        macros.undefine(macro_name.text);
                        Ok(())
                    }
                    None => Err(name.span().error(format!("`#{}` needs a macro name", name.text))),
                }
            }
            _ => self.other_directive(name),
        };
        self.recover(outcome, macros)?;
        Ok(None)
    }

    fn other_directive(&mut self, name: Token<'a>) -> Result<(), Diagnostic> {
        let operands = self.current.rest_of_line()?;
        match name.text {
            "error" => {
                let help = "the header refuses this configuration; pass the -D and -I options \
                            that it is compiled with";
                Err(name.span().error(format!("#error {}", spell(&operands))).help(help))
            }
            "warning" | "line" | "ident" | "sccs" => Ok(()),
            // In the output of `cc -E`, this tells which file the lines below came from.
            _ if name.kind == Kind::Number => {
                if let Some(path) = operands.first() {
                    self.current.is_system = headers::is_system_path(path.text.trim_matches('"'));
                }
                Ok(())
            }
            _ => Err(name.span().error(format!("unknown directive `#{}`", name.text))),
        }
    }

    /// Notes an error and goes on, unless going on is pointless.
    fn recover<T>(
        &mut self,
        outcome: Result<T, Diagnostic>,
        macros: &Macros<'a>,
    ) -> Result<Option<T>, Diagnostic> {
        match outcome {
            Err(error) if macros.is_exhausted() => Err(error),
            Err(error) if self.diagnostics.is_full() => Err(error.help(DIAGNOSTICS.exceeded())),
            _ => Ok(self.diagnostics.recover(outcome)),
        }
    }

    /// Carries out a pragma, or turns one that concerns the parser into a token.
    pub fn pragma(
        &mut self,
        directive: Token<'a>,
        operands: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<Option<Token<'a>>, Diagnostic> {
        let Some((name, arguments)) = operands.split_first() else { return Ok(None) };
        let mut for_parser = None;
        match (name.text, arguments) {
            ("once", _) => self.include_once(),
            ("push_macro", [_, quoted, _]) => macros.push(quoted.text.trim_matches('"')),
            ("pop_macro", [_, quoted, _]) => macros.pop(quoted.text.trim_matches('"')),
            ("pack", _) if self.dialect.expands_pack => {
                for_parser = Some(format!("pack{}", spell(&macros.expand(arguments)?)));
            }
            ("pack" | "redefine_extname" | "GCC" | "ms_struct" | "scalar_storage_order", _) => {
                for_parser = Some(spell(operands));
            }
            _ => {}
        }
        Ok(for_parser.map(|text| directive.replaced(Kind::Pragma, directive.source.keep(&text))))
    }

    fn include_once(&mut self) {
        let source = self.current.source;
        self.once.insert(source.id());
        if !self.once_paths.insert(folder::real_path(source.path())) {
            // It has been read by another path.
            self.current.conditionals.clear();
            self.current.lexer = Lexer::new(b"");
        }
    }

    /// Handles conditional directives, from `name` until a branch is active.
    fn conditional(
        &mut self,
        mut name: Token<'a>,
        is_first_in_file: bool,
        macros: &mut Macros<'a>,
    ) -> Result<(), Diagnostic> {
        let mut conditional = if name.text.starts_with("if") {
            Conditional {
                opening: name,
                has_taken_branch: false,
                has_else: false,
                tests_language: false,
                guard: None,
            }
        } else {
            let open = self.current.conditionals.pop();
            open.ok_or_else(|| name.span().error(format!("`#{}` has no `#if`", name.text)))?
        };

        loop {
            let operands = self.current.rest_of_line()?;
            if name.is("endif") {
                if let Some(guard) = conditional.guard
                    && self.current.is_at_end()
                {
                    self.guards.insert(self.current.source.id(), guard);
                    self.files.guards.insert(guard);
                }
                return Ok(());
            }
            if conditional.has_else {
                return Err(name.span().error(format!("`#{}` follows `#else`", name.text)));
            }
            conditional.has_else = name.is("else");
            conditional.tests_language |= operands.iter().any(|token| token.is("__cplusplus"));
            conditional.guard = match operands[..] {
                [tested] if is_first_in_file && name.is("ifndef") => Some(tested.text),
                _ => None,
            };
            if !conditional.has_taken_branch {
                let outcome = self.holds(&name, &operands, macros);
                if self.recover(outcome, macros)? == Some(true) {
                    conditional.has_taken_branch = true;
                    self.current.conditionals.push(conditional);
                    return Ok(());
                }
            }
            let (source, start) = (self.current.source, self.current.lexer.position());
            name = self.current.skip_branch().ok_or_else(|| conditional.unclosed())?;
            if !self.current.is_system {
                let branch =
                    SkippedBranch { end: name.offset, tests_language: conditional.tests_language };
                self.files.skipped.insert((source.id(), start as u32), branch);
            }
        }
    }

    pub fn find(
        &mut self,
        header: &HeaderName,
        is_next: bool,
    ) -> Result<Option<Found<'a>>, Diagnostic> {
        let start = if is_next {
            Start::At(self.current.next_folder)
        } else {
            Start::Beside(self.current.source.path().parent().unwrap_or(Path::new("")))
        };
        self.finder.find(header, start)
    }

    fn include(&mut self, directive: Token<'a>, macros: &mut Macros<'a>) -> Result<(), Diagnostic> {
        let span = directive.span();
        let literal = self.current.lexer.header_name();
        let operands = self.current.rest_of_line()?;
        let header = match literal {
            Some(range) => HeaderName::parse(&self.current.source.text()[range]),
            None => HeaderName::computed(&operands, macros)?,
        };
        let Some(header) = header else {
            let error = span.error("`#include` needs \"name\" or <name>");
            self.recover::<()>(
                Err(error.help(
                    "if a macro gives the name, define it with its quotes: -DNAME='\"file.h\"'",
                )),
                macros,
            )?;
            return Ok(());
        };
        self.include_count += 1;
        let found = self.find(&header, directive.is("include_next"))?;
        let is_system = self.current.is_system || found.is_some_and(|found| found.is_system);
        if !is_system {
            let found = found.map(|found| found.source);
            self.files.inclusions.push(Inclusion { directive, header, found });
        }
        if let Some(found) = found
            && !self.is_guarded(found.source, macros)
        {
            self.files.opened.insert(found.source.id());
            self.included_bytes += found.source.text().len();
            let entered = OpenFile::new(Found { is_system, ..found });
            self.suspended.push(std::mem::replace(&mut self.current, entered));
        }
        self.check_include_limits(span)
    }

    fn check_include_limits(&self, span: Span<'_>) -> Result<(), Diagnostic> {
        for (limit, amount) in [
            (INCLUDE_DEPTH, self.suspended.len()),
            (INCLUDE_COUNT, self.include_count),
            (INCLUDED_TEXT, self.included_bytes),
        ] {
            if amount > limit.value {
                let help = "look for a header that lacks an include guard";
                return Err(span.error(limit.exceeded()).help(help));
            }
        }
        Ok(())
    }
}
