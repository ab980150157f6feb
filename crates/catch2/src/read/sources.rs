//! Finds the tests that C++ sources define, including those made by the sources' own macros.

use std::path::Path;

use rayon::prelude::*;
use rocm_gen_parse::c::{AllBranches, Kind, Macros, Piece, Token};
use rocm_gen_parse::limits::STATEMENT_TOKENS;
use rocm_gen_parse::source::refuse_too_much_text;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source, Span, folder};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

const EXTENSIONS: [&str; 12] =
    ["cc", "cpp", "cxx", "c++", "C", "cp", "CPP", "hip", "cu", "h", "hh", "hpp"];

/// Their first argument is a case's name.
const TEST_MACROS: [&str; 4] =
    ["HIP_TEST_CASE", "HIP_TEMPLATE_TEST_CASE", "TEST_CASE", "TEMPLATE_TEST_CASE"];

/// A test in a source.
#[derive(Clone, Copy, Debug)]
pub struct Test<'a> {
    /// Its name, without any quotes.
    pub name: &'a str,
    /// Whether the name is a string, so that the test takes nothing from the YAML.
    pub is_quoted: bool,
    /// Where it is defined.
    pub span: Span<'a>,
}

/// A `#define` line.
struct Definition<'a> {
    name: Token<'a>,
    /// Its parameters and body.
    rest: Vec<Token<'a>>,
}

type ByName<'d, 'a> = FxHashMap<&'a str, &'d Definition<'a>>;

/// Reads the C++ files below `root`, in the order of their paths.
pub fn read(root: &Path, diagnostics: &mut Diagnostics) -> Vec<Source> {
    let mut paths = Vec::new();
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !folder::is_hidden(entry.path());
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        match entry {
            Ok(entry) => {
                if entry.file_type().is_file() && folder::has_extension(entry.path(), &EXTENSIONS) {
                    paths.push(entry.into_path());
                }
            }
            Err(error) => {
                let path = error.path().unwrap_or(root);
                // A dangling or circular link hides no source.
                if let Some(cause) = error.io_error()
                    && (error.depth() == 0 || !path.is_symlink())
                {
                    diagnostics.push(Diagnostic::unreadable(path, cause));
                }
            }
        }
    }
    if paths.is_empty() && root.exists() {
        diagnostics.push(
            Diagnostic::error("there is no C++ source in this folder or below it").in_file(root),
        );
    }
    if diagnostics.recover(refuse_too_much_text(&paths)).is_none() {
        return Vec::new();
    }
    let sources: Vec<_> = paths.par_iter().map(|path| Source::read(path)).collect();
    sources.into_iter().filter_map(|source| diagnostics.recover(source)).collect()
}

/// Every test outside comments and `#if 0`.
pub fn tests<'a>(sources: &'a [Source], diagnostics: &mut Diagnostics) -> Vec<Test<'a>> {
    let mut by_source: Vec<Vec<Definition<'a>>> = Vec::new();
    for found in sources.par_iter().map(definitions).collect::<Vec<_>>() {
        by_source.push(diagnostics.recover(found).unwrap_or_default());
    }
    let everywhere = by_name(by_source.iter().flatten());
    let makers = test_makers(&by_source);

    let scan = |(source, own): (&'a Source, &Vec<Definition<'a>>)| {
        let tokens = expand(&calls(source, &makers)?, &by_name(own.iter()), &everywhere)?;
        Ok(tests_among(&tokens))
    };
    let found: Vec<Result<Vec<Test<'a>>, Diagnostic>> =
        sources.par_iter().zip(&by_source).map(scan).collect();
    let mut tests = Vec::new();
    for in_source in found {
        tests.extend(diagnostics.recover(in_source).unwrap_or_default());
    }
    tests
}

fn by_name<'d, 'a>(definitions: impl Iterator<Item = &'d Definition<'a>>) -> ByName<'d, 'a> {
    definitions.map(|definition| (definition.name.text, definition)).collect()
}

/// The definitions of a source, except those of the test macros themselves.
fn definitions(source: &Source) -> Result<Vec<Definition<'_>>, Diagnostic> {
    let mut file = AllBranches::new(source.text().as_bytes());
    let mut definitions = Vec::new();
    while let Some(directive) = file.next_directive() {
        if directive.name == b"define"
            && let Some(lexeme) = file.lexer.next_in_line()
        {
            let name = Token::new(source, &lexeme);
            if !TEST_MACROS.contains(&name.text) {
                definitions
                    .push(Definition { name, rest: Token::rest_of_line(source, &mut file.lexer)? });
            }
        }
    }
    Ok(definitions)
}

/// The test macros, and those that lead to one directly or through one another.
fn test_makers<'a>(by_source: &[Vec<Definition<'a>>]) -> FxHashSet<&'a str> {
    let mut users: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for Definition { name, rest } in by_source.iter().flatten() {
        for word in rest.iter().filter(|token| token.is_word()) {
            users.entry(word.text).or_default().push(name.text);
        }
    }
    let mut makers = FxHashSet::default();
    let mut pending = TEST_MACROS.to_vec();
    while let Some(maker) = pending.pop() {
        makers.insert(maker);
        pending.extend(users.remove(maker).unwrap_or_default());
    }
    makers
}

/// Each use of one of `makers` with its arguments, one after another.
fn calls<'a>(source: &'a Source, makers: &FxHashSet<&str>) -> Result<Vec<Token<'a>>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut depth = 0_usize;
    let mut follows_maker = false;
    for piece in AllBranches::new(source.text().as_bytes()) {
        let Piece::Code(lexeme) = piece else { continue };
        let token = Token::new(source, &lexeme);
        let is_maker = token.is_word() && makers.contains(token.text);
        if token.is("(") && (depth > 0 || follows_maker) {
            depth += 1;
        }
        if depth > 0 || is_maker {
            tokens.push(token);
        }
        if token.is(")") {
            depth = depth.saturating_sub(1);
        }
        if tokens.len() > STATEMENT_TOKENS.value {
            return Err(token.span().error(STATEMENT_TOKENS.exceeded()));
        }
        follows_maker = is_maker;
    }
    Ok(tokens)
}

/// Expands the sources' own macros in `calls`, defining only those that the calls can reach.
fn expand<'a>(
    calls: &[Token<'a>],
    own: &ByName<'_, 'a>,
    everywhere: &ByName<'_, 'a>,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let mut pending = Vec::new();
    for (index, token) in calls.iter().enumerate() {
        // Where a test macro is called directly, its argument is the name as written.
        let is_called = calls.get(index + 1).is_some_and(|next| next.is("("));
        let is_test_name = index >= 2 && TEST_MACROS.contains(&calls[index - 2].text) && !is_called;
        if !is_test_name {
            pending.push(token.text);
        }
    }
    let mut macros = Macros::default();
    while let Some(word) = pending.pop() {
        if !macros.is_defined(word)
            && let Some(Definition { name, rest }) = own.get(word).or(everywhere.get(word))
        {
            macros.define(*name, rest.clone())?;
            pending.extend(rest.iter().map(|token| token.text));
        }
    }
    macros.expand(calls)
}

fn tests_among<'a>(tokens: &[Token<'a>]) -> Vec<Test<'a>> {
    let words: FxHashSet<&str> =
        tokens.iter().filter(|token| token.is_word()).map(|token| token.text).collect();
    let mut tests = Vec::new();
    for [maker, open, name, after] in tokens.array_windows() {
        if !TEST_MACROS.contains(&maker.text) || !open.is("(") {
            continue;
        }
        if name.is_word() && matches!(after.text, ")" | ",") {
            tests.push(Test { name: name.text, is_quoted: false, span: name.span() });
        } else if name.kind == Kind::String {
            let text = name.text.trim_matches('"');
            // A macro such as `TEST_CASE(#name, TAGS(name))` does take its tags from the YAML.
            tests.push(Test { name: text, is_quoted: !words.contains(text), span: name.span() });
        }
    }
    tests
}
