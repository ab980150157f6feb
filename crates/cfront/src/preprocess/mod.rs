//! Hands on the tokens that a compiler would parse, from a list of headers and what they include.

mod condition;
mod directives;
pub(crate) mod files;
pub(crate) mod includes;
mod open_file;
mod standard;

use rocm_gen_parse::c::{Expansion, Macros, Token};
use rocm_gen_parse::limits::STATEMENT_TOKENS;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};

use self::directives::{FileStack, Queued};
use self::includes::Finder;
use super::{Arena, Compiler, Files, Flags, MacroOption, Target};
use crate::{Language, SearchPath};

/// What to read, and how.
#[derive(Clone, Copy)]
pub struct Input<'i, 'a> {
    /// The headers, in the order in which a source would include them.
    pub headers: &'i [&'a Source],
    /// Directives to read before them, such as includes that they take for granted.
    pub prelude: &'i str,
    /// The flags that they are compiled with.
    pub flags: &'i Flags,
    /// What the compiler knows by itself.
    pub compiler: &'i Compiler,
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
}

/// A stream of preprocessed tokens. Includes that do not exist are skipped.
pub struct Preprocessor<'a> {
    expansion: Expansion<'a, FileStack<'a>>,
    macros: Macros<'a>,
    target: Target,
}

impl<'a> Preprocessor<'a> {
    /// Starts at the top of the first header.
    pub fn new(input: Input<'_, 'a>, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let Input { flags, compiler, .. } = input;
        let finder = Finder::new(arena, compiler.language, SearchPath::new(flags, compiler));
        let predefined =
            arena.add_source(Source::new("<predefined>", compiler.predefined.as_str()));
        let mut expansion = Expansion::new(FileStack::new(predefined, finder));
        let mut macros = Macros::for_preprocessor(compiler.language == Language::C);
        while expansion.next(&mut macros)?.is_some() {}
        let target = Target::new(&macros, flags);

        macros.watch(input.watched);
        let options: String = flags.macros.iter().map(MacroOption::directive).collect();
        let queued = &mut expansion.feed.queued;
        let types = Source::new("<built-in>", include_str!("builtin/types.h"));
        queued.push(Queued::BuiltIn(arena.add_source(types)));
        queued.push(Queued::Directives(arena.add_source(Source::new("<command line>", options))));
        queued.extend(compiler.implicit_includes.iter().cloned().map(Queued::Implicit));
        queued.extend(flags.forced_includes.iter().cloned().map(Queued::Forced));
        queued.push(Queued::Directives(arena.add_source(Source::new("<prelude>", input.prelude))));
        queued.extend(input.headers.iter().map(|header| Queued::Header(header)));
        queued.reverse();
        Ok(Self { expansion, macros, target })
    }

    /// The next token. An error is one that reading cannot go on from.
    #[inline]
    pub fn next_token(&mut self) -> Result<Option<Token<'a>>, Diagnostic> {
        self.expansion.next(&mut self.macros)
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

    /// What the compiler's macros say of the machine.
    pub fn target(&self) -> Target {
        self.target
    }

    pub(crate) fn macros(&self) -> &Macros<'a> {
        &self.macros
    }

    /// Whether the latest token came from a header of the C library, the compiler or the OS.
    pub(crate) fn is_in_system_header(&self) -> bool {
        self.expansion.feed.current.is_system
    }

    /// Whether the latest token stands under `#ifdef __cplusplus`.
    pub(crate) fn is_hidden_from_c(&self) -> bool {
        self.expansion.feed.open_cxx_only_branches > 0
    }

    /// Skips the `extern` declarations of a system header that come next, without expanding them.
    ///
    /// Their names go to `names`. This is for between two declarations.
    pub(crate) fn skip_system_prototypes(
        &mut self,
        names: &mut Vec<&'a str>,
    ) -> Result<(), Diagnostic> {
        while self.is_in_system_header() && self.expansion.is_idle() {
            let Some(first) = self.expansion.next_unexpanded(&mut self.macros)? else { break };
            // glibc declares all of <math.h> by these macros, once for each floating type.
            let is_maths =
                first.text.starts_with("__MATHCALL") || first.text.starts_with("__MATHDECL");
            let is_prototype = (is_maths || first.is("extern")) && self.is_in_system_header();
            if !is_prototype || !self.expansion.feed.current.skip_prototype(names) {
                self.expansion.put_back(first);
                break;
            }
        }
        Ok(())
    }

    /// Ends the reading.
    pub fn finish(self) -> Preprocessed<'a> {
        let FileStack { finder, mut files, diagnostics, .. } = self.expansion.feed;
        files.search_path = finder.search_path;
        files.present = finder.present;
        files.absent = finder.absent;
        files.has_skipped_library = finder.has_skipped_library;
        Preprocessed { macros: self.macros, files, diagnostics }
    }
}
