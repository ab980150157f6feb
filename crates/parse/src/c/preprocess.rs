//! Carries out directives, and hands on the tokens that a C++17 compiler would parse.

use std::path::{Path, PathBuf};

use super::condition::{self, Surroundings};
use super::expand::{Expansion, Feed};
use super::includes::{Found, HeaderName, Includes};
use super::{Headers, Kind, Lexer, Macros, MissingInclude, Token, host, spell};
use crate::limits::{INCLUDE_COUNT, INCLUDE_DEPTH, INCLUDED_TEXT};
use crate::{Diagnostic, Diagnostics, Source};

/// A `-D` or `-U` option.
#[derive(Clone, Debug)]
pub enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    /// `NAME`.
    Undefine(String),
}

/// How to read a header.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The `-I` folders, in search order.
    pub include_folders: Vec<PathBuf>,
    /// The `-D` and `-U` options, in the order given.
    pub macros: Vec<MacroOption>,
    /// Macros that leave a [`Kind::Marker`] wherever they are used, defined or not.
    pub watched: Vec<String>,
}

/// The preprocessed tokens of a header and of what it includes.
///
/// Standard headers are never entered, and includes that do not exist are skipped.
pub struct Preprocessor<'a> {
    expansion: Expansion<'a, Files<'a>>,
    macros: Macros<'a>,
}

impl<'a> Preprocessor<'a> {
    /// Starts at the top of `header`.
    pub fn new(header: &'a Source, options: &'a Options, headers: &'a Headers) -> Self {
        let command_line = options.macros.iter().map(|option| match option {
            MacroOption::Define(definition) => host::define_line(definition),
            MacroOption::Undefine(name) => {
                format!("#undef {}\n\n", name.lines().next().unwrap_or(""))
            }
        });
        let command_line =
            headers.add(Source::new("<command line>", command_line.collect::<String>()));
        let predefined = headers.add(Source::new("<predefined>", host::predefined()));
        let files = Files {
            current: OpenFile::new(predefined, 0),
            suspended: vec![OpenFile::new(header, 0), OpenFile::new(command_line, 0)],
            headers,
            includes: Includes::new(headers, &options.include_folders, header),
            missing: Vec::new(),
            absent: Vec::new(),
            has_library_macros: false,
            include_count: 0,
            included_bytes: 0,
            diagnostics: Diagnostics::default(),
        };
        let mut macros = Macros::default();
        macros.watched = &options.watched;
        Self { expansion: Expansion::new(files), macros }
    }

    /// The next token. An error is one that reading cannot go on from.
    #[inline]
    pub fn next_token(&mut self) -> Result<Option<Token<'a>>, Diagnostic> {
        self.expansion.next(&mut self.macros)
    }

    /// The macros in force after the tokens read so far.
    pub fn macros(&self) -> &Macros<'a> {
        &self.macros
    }

    /// The included files, in no particular order.
    pub fn included(&self) -> impl Iterator<Item = &Path> {
        self.expansion.feed.includes.paths()
    }

    /// The includes that were skipped because they do not exist.
    pub fn missing(&self) -> &[MissingInclude<'a>] {
        &self.expansion.feed.missing
    }

    /// The paths at which a header was looked for in vain.
    pub fn absent(&self) -> &[PathBuf] {
        &self.expansion.feed.absent
    }

    /// The problems that reading went on from.
    pub fn diagnostics(&mut self) -> &mut Diagnostics {
        &mut self.expansion.feed.diagnostics
    }
}

struct OpenFile<'a> {
    source: &'a Source,
    lexer: Lexer<'a>,
    conditionals: Vec<Conditional<'a>>,
    /// Where an `#include_next` starts in the search folders.
    next_folder: usize,
}

impl<'a> OpenFile<'a> {
    fn new(source: &'a Source, next_folder: usize) -> Self {
        Self {
            source,
            lexer: Lexer::new(source.text().as_bytes()),
            conditionals: Vec::new(),
            next_folder,
        }
    }

    fn next_in_line(&mut self) -> Option<Token<'a>> {
        self.lexer.next_in_line().map(|lexeme| Token::new(self.source, &lexeme))
    }

    fn rest_of_line(&mut self) -> Result<Vec<Token<'a>>, Diagnostic> {
        Token::rest_of_line(self.source, &mut self.lexer)
    }

    /// Skips an inactive branch, and returns the name of the directive that ends it.
    fn skip_branch(&mut self) -> Option<Token<'a>> {
        let mut depth = 0_usize;
        loop {
            self.lexer.next_directive()?;
            let Some(name) = self.next_in_line() else { continue };
            match name.text {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    return Some(name);
                }
                "endif" => depth -= 1,
                _ => {}
            }
        }
    }
}

struct Conditional<'a> {
    opening: Token<'a>,
    has_taken_branch: bool,
    has_else: bool,
}

/// The stack of files being read.
struct Files<'a> {
    current: OpenFile<'a>,
    suspended: Vec<OpenFile<'a>>,
    headers: &'a Headers,
    includes: Includes<'a>,
    missing: Vec<MissingInclude<'a>>,
    absent: Vec<PathBuf>,
    has_library_macros: bool,
    include_count: usize,
    included_bytes: usize,
    diagnostics: Diagnostics,
}

impl<'a> Feed<'a> for Files<'a> {
    #[inline]
    fn pull(&mut self, macros: &mut Macros<'a>) -> Result<Option<Token<'a>>, Diagnostic> {
        loop {
            match self.current.lexer.next() {
                Some(lexeme) if lexeme.opens_directive => self.directive(macros)?,
                Some(lexeme) => return Ok(Some(Token::new(self.current.source, &lexeme))),
                None if self.leave_file()? => {}
                None => return Ok(None),
            }
        }
    }
}

impl<'a> Files<'a> {
    /// Returns to the including file, if there is one.
    fn leave_file(&mut self) -> Result<bool, Diagnostic> {
        if let Some(offset) = self.current.lexer.unclosed() {
            return Err(self
                .current
                .source
                .span(offset, 2)
                .error("this comment or raw string is never closed"));
        }
        if let Some(open) = self.current.conditionals.last() {
            return Err(unclosed(&open.opening));
        }
        Ok(self.suspended.pop().map(|includer| self.current = includer).is_some())
    }

    fn directive(&mut self, macros: &mut Macros<'a>) -> Result<(), Diagnostic> {
        let Some(name) = self.current.next_in_line() else { return Ok(()) };
        match name.text {
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                return self.conditional(name, macros);
            }
            "include" | "include_next" => return self.include(name, macros),
            _ => {}
        }
        let first = self.current.next_in_line();
        let rest = self.current.rest_of_line()?;
        let outcome = match (name.text, first) {
            ("define", Some(macro_name)) => macros.define(macro_name, rest),
            ("undef", Some(macro_name)) => {
                macros.undefine(macro_name.text);
                Ok(())
            }
            ("define" | "undef", None) => {
                Err(name.span().error(format!("`#{}` needs a macro name", name.text)))
            }
            ("pragma", Some(pragma)) => {
                self.pragma(&pragma, &rest, macros);
                Ok(())
            }
            ("error", _) => {
                let message = spell(&[first.as_slice(), &rest].concat());
                let help = "the header refuses this configuration; pass the -D and -I options \
                            that it is compiled with";
                Err(name.span().error(format!("#error {message}")).help(help))
            }
            ("pragma" | "warning" | "line" | "ident", _) => Ok(()),
            // A line marker in the output of `cc -E`.
            _ if name.kind == Kind::Number => Ok(()),
            _ => Err(name.span().error(format!("unknown directive `#{}`", name.text))),
        };
        self.recover(outcome, macros).map(drop)
    }

    /// Notes an error and goes on, unless going on is pointless.
    fn recover<T>(
        &mut self,
        outcome: Result<T, Diagnostic>,
        macros: &Macros<'a>,
    ) -> Result<Option<T>, Diagnostic> {
        match outcome {
            Err(error) if macros.is_exhausted() || self.diagnostics.is_full() => Err(error),
            _ => Ok(self.diagnostics.recover(outcome)),
        }
    }

    fn pragma(&mut self, name: &Token<'a>, operands: &[Token<'a>], macros: &mut Macros<'a>) {
        match (name.text, operands) {
            ("once", _) => self.includes.mark_once(self.current.source),
            ("push_macro", [_, quoted, _]) => macros.push(quoted.text.trim_matches('"')),
            ("pop_macro", [_, quoted, _]) => macros.pop(quoted.text.trim_matches('"')),
            _ => {}
        }
    }

    /// Handles conditional directives, from `name` until a branch is active.
    fn conditional(
        &mut self,
        mut name: Token<'a>,
        macros: &mut Macros<'a>,
    ) -> Result<(), Diagnostic> {
        if name.text.starts_with("if") {
            self.current.conditionals.push(Conditional {
                opening: name,
                has_taken_branch: false,
                has_else: false,
            });
        }
        let Some(mut conditional) = self.current.conditionals.pop() else {
            return Err(name.span().error(format!("`#{}` has no `#if`", name.text)));
        };
        loop {
            let operands = self.current.rest_of_line()?;
            if name.is("endif") {
                return Ok(());
            } else if conditional.has_else {
                return Err(name.span().error(format!("`#{}` follows `#else`", name.text)));
            }
            conditional.has_else = name.is("else");
            if !conditional.has_taken_branch {
                let outcome = self.test(&name, &operands, macros);
                if self.recover(outcome, macros)? == Some(true) {
                    self.current
                        .conditionals
                        .push(Conditional { has_taken_branch: true, ..conditional });
                    return Ok(());
                }
            }
            name = self.current.skip_branch().ok_or_else(|| unclosed(&conditional.opening))?;
        }
    }

    fn test(
        &mut self,
        name: &Token<'a>,
        operands: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<bool, Diagnostic> {
        match (name.text, operands) {
            ("else", _) => Ok(true),
            ("if" | "elif", _) => condition::holds(name, operands, macros, self),
            (_, [tested, ..]) if tested.is_word() => {
                Ok(macros.is_defined(tested.text) != name.text.ends_with("ndef"))
            }
            _ => Err(name.span().error(format!("`#{}` needs a macro name", name.text))),
        }
    }

    fn include(&mut self, directive: Token<'a>, macros: &mut Macros<'a>) -> Result<(), Diagnostic> {
        let (source, span) = (self.current.source, directive.span());
        let literal = self.current.lexer.header_name();
        let operands = self.current.rest_of_line()?;
        let header = match literal {
            Some(range) => HeaderName::parse(&source.text()[range]),
            None => HeaderName::computed(&operands, macros)?,
        };
        let Some(header) = header else {
            let error = span
                .error("`#include` needs \"name\" or <name>")
                .help("if a macro gives the name, define it with -D");
            return self.recover::<()>(Err(error), macros).map(drop);
        };
        self.include_count += 1;
        let found = if directive.is("include_next") {
            self.includes.find(&header, None, self.current.next_folder)
        } else {
            self.includes.find(&header, Some(source), 0)
        };
        let entered = match found {
            Found::File(path, next_folder) => {
                self.includes.load(path)?.map(|source| OpenFile::new(source, next_folder))
            }
            Found::Standard if std::mem::replace(&mut self.has_library_macros, true) => None,
            Found::Standard => Some(OpenFile::new(
                self.headers.add(Source::new("<standard library>", host::LIBRARY_MACROS)),
                0,
            )),
            Found::Missing(tried) => {
                self.absent.extend(tried);
                self.missing.push(MissingInclude { name: header.name, span });
                None
            }
        };
        if let Some(file) = entered {
            self.included_bytes += file.source.text().len();
            self.suspended.push(std::mem::replace(&mut self.current, file));
        }
        let amounts = [
            (INCLUDE_DEPTH, self.suspended.len()),
            (INCLUDE_COUNT, self.include_count),
            (INCLUDED_TEXT, self.included_bytes),
        ];
        match amounts.into_iter().find(|(limit, amount)| *amount > limit.value) {
            Some((limit, _)) => Err(span
                .error(limit.exceeded())
                .help("look for a header that lacks an include guard")),
            None => Ok(()),
        }
    }
}

impl<'a> Surroundings<'a> for Files<'a> {
    fn has_include(
        &mut self,
        operand: &[Token<'a>],
        macros: &mut Macros<'a>,
    ) -> Result<bool, Diagnostic> {
        let header = HeaderName::computed(operand, macros)?;
        let found = header.map(|header| self.includes.find(&header, Some(self.current.source), 0));
        if let Some(Found::Missing(tried)) = &found {
            self.absent.extend_from_slice(tried);
        }
        Ok(matches!(found, Some(Found::Standard | Found::File(..))))
    }

    fn unknown_call(&mut self, name: &Token<'a>) {
        let message =
            format!("`{}` is not a function-like macro here, so it counts as 0", name.text);
        // A skipped header may well define it; otherwise a compiler would stop too.
        let diagnostic = if self.missing.is_empty() && !self.has_library_macros {
            name.span().error(message)
        } else {
            name.span().warning(message)
        };
        self.diagnostics
            .push(diagnostic.help("define it with -D, or add the folder of its header with -I"));
    }
}

fn unclosed(opening: &Token<'_>) -> Diagnostic {
    opening.span().error(format!("this `#{}` has no `#endif`", opening.text))
}
