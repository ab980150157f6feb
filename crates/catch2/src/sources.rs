//! Finds the tests that C++ sources define, including those made by the sources' own macros.

use std::borrow::Cow;
use std::path::Path;

use rayon::prelude::*;
use rocm_gen_parse::c::{AllBranches, Kind, Macros, Piece, Token};
use rocm_gen_parse::limits::STATEMENT_TOKENS;
use rocm_gen_parse::yaml::Text;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source, folder};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

const EXTENSIONS: [&str; 12] =
    ["cc", "cpp", "cxx", "c++", "C", "cp", "CPP", "hip", "cu", "h", "hh", "hpp"];

/// Their first argument is a case's name. A quoted name takes nothing from the YAML.
const TEST_MACROS: [&str; 4] =
    ["HIP_TEST_CASE", "HIP_TEMPLATE_TEST_CASE", "TEST_CASE", "TEMPLATE_TEST_CASE"];

/// Reads the C++ files below `root`, in the order of their paths.
pub fn read(root: &Path, diagnostics: &mut Diagnostics) -> Vec<Source> {
    let mut paths = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !folder::is_hidden(entry.path())) {
        match entry {
            Ok(entry)
                if entry.file_type().is_file()
                    && folder::has_extension(entry.path(), &EXTENSIONS) =>
            {
                paths.push(entry.into_path())
            }
            // A dangling or circular link hides no source.
            Err(error) if error.depth() == 0 || !error.path().is_some_and(Path::is_symlink) => {
                diagnostics.push(Diagnostic::error(format!("cannot list the sources: {error}")));
            }
            _ => {}
        }
    }
    if paths.is_empty() && root.exists() {
        diagnostics.push(Diagnostic::error("there is no C++ source below here").in_file(root));
    }
    let sources: Vec<_> = paths.par_iter().map(|path| Source::read(path)).collect();
    sources.into_iter().filter_map(|source| diagnostics.recover(source)).collect()
}

/// The name of every test, outside comments and `#if 0`.
pub fn tests<'a>(sources: &'a [Source], diagnostics: &mut Diagnostics) -> Vec<Text<'a>> {
    let definitions: Vec<_> = sources.par_iter().map(definitions).collect();
    let definitions: Vec<_> = definitions
        .into_iter()
        .map(|found| diagnostics.recover(found).unwrap_or_default())
        .collect();
    let everywhere: FxHashMap<_, _> =
        definitions.iter().flatten().map(|line| (line[0].text, line.as_slice())).collect();

    // The macros that lead to a test macro, directly or through one another.
    let mut makers = FxHashSet::from_iter(TEST_MACROS);
    loop {
        let lines = definitions.iter().flatten().filter(|line| !makers.contains(line[0].text));
        let more: Vec<_> = lines
            .filter(|line| line.iter().any(|token| makers.contains(token.text)))
            .map(|line| line[0].text)
            .collect();
        if more.is_empty() {
            break;
        }
        makers.extend(more);
    }

    let scan = |(source, own): (&'a Source, &Vec<Vec<Token<'a>>>)| {
        let calls = calls(source, &makers)?;
        let own = |name: &str| own.iter().rfind(|line| line[0].is(name)).map(Vec::as_slice);
        expand(calls, |name| own(name).or(everywhere.get(name).copied()))
            .map(|tokens| names(&tokens))
    };
    let found: Vec<_> = sources.par_iter().zip(&definitions).map(scan).collect();
    found.into_iter().filter_map(|names| diagnostics.recover(names)).flatten().collect()
}

/// The `#define` lines, from the name on, except those of the test macros themselves.
fn definitions(source: &Source) -> Result<Vec<Vec<Token<'_>>>, Diagnostic> {
    let mut file = AllBranches::new(source.text().as_bytes());
    let mut lines = Vec::new();
    while let Some(directive) = file.next_directive() {
        if directive.name == b"define" {
            let line = Token::rest_of_line(source, &mut file.lexer)?;
            lines.extend(
                line.first().is_some_and(|name| !TEST_MACROS.contains(&name.text)).then_some(line),
            );
        }
    }
    Ok(lines)
}

/// Each use of one of `makers` with its arguments, one after another.
fn calls<'a>(source: &'a Source, makers: &FxHashSet<&str>) -> Result<Vec<Token<'a>>, Diagnostic> {
    let mut tokens = Vec::new();
    let (mut depth, mut follows_maker) = (0_usize, false);
    for piece in AllBranches::new(source.text().as_bytes()) {
        let Piece::Code(lexeme) = piece else { continue };
        let token = Token::new(source, &lexeme);
        let is_maker = token.kind == Kind::Identifier && makers.contains(token.text);
        let opens = token.is("(") && (depth > 0 || follows_maker);
        if depth > 0 || opens || is_maker {
            tokens.push(token);
            depth = (depth + usize::from(opens)).saturating_sub(usize::from(token.is(")")));
        }
        if tokens.len() > STATEMENT_TOKENS.value {
            return Err(token.span().error(STATEMENT_TOKENS.exceeded()));
        }
        follows_maker = is_maker;
    }
    Ok(tokens)
}

/// Expands the sources' own macros in `calls`, defining only those that the calls can reach.
fn expand<'a, 'd>(
    calls: Vec<Token<'a>>,
    definition: impl Fn(&str) -> Option<&'d [Token<'a>]>,
) -> Result<Vec<Token<'a>>, Diagnostic>
where
    'a: 'd,
{
    let mut macros = Macros::default();
    // Where a test macro is called directly, its argument is the name as written.
    let is_test_name = |index: usize| {
        index >= 2
            && TEST_MACROS.contains(&calls[index - 2].text)
            && calls.get(index + 1).is_none_or(|next| !next.is("("))
    };
    let mut pending: Vec<_> = calls
        .iter()
        .enumerate()
        .filter(|&(index, _)| !is_test_name(index))
        .map(|(_, token)| token.text)
        .collect();
    while let Some(name) = pending.pop() {
        if !macros.is_defined(name)
            && let Some([name, rest @ ..]) = definition(name)
        {
            macros.define(*name, rest.to_vec())?;
            pending.extend(rest.iter().map(|token| token.text));
        }
    }
    macros.expand(&calls)
}

fn names<'a>(tokens: &[Token<'a>]) -> Vec<Text<'a>> {
    let name_in = |&[maker, open, name, after]: &[Token<'a>; 4]| {
        let is_test = TEST_MACROS.contains(&maker.text)
            && open.is("(")
            && name.is_word()
            && matches!(after.text, ")" | ",");
        is_test.then(|| Text { text: Cow::Borrowed(name.text), span: name.span() })
    };
    tokens.array_windows().filter_map(name_in).collect()
}
