//! Errors and warnings about the input, gathered so that one run reports them all.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rustc_hash::FxHashSet;

use crate::limits::DIAGNOSTICS;
use crate::{Shown, Span, spelling};

/// Bytes of a long line that are shown on each side of the fault.
const EXCERPT_MARGIN: usize = 60;

/// One error or warning. It displays as `file:line:column: error: ...` above the source line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Details {
    is_error: bool,
    message: String,
    path: Option<PathBuf>,
    excerpt: Option<Excerpt>,
    help: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    fn new(line: usize, text: &[u8], marked: Range<usize>) -> Self {
        let text = text.trim_ascii_end();
        let start = marked.start.min(text.len());
        let end = marked.end.min(start + 2 * EXCERPT_MARGIN).min(text.len());
        let piece = |from: usize, to: usize| String::from_utf8_lossy(&text[from..to]);
        let (first, last) =
            (start.saturating_sub(EXCERPT_MARGIN), text.len().min(end + EXCERPT_MARGIN));
        let before = format!("{}{}", if first > 0 { "..." } else { "" }, piece(first, start));
        let within = piece(start, end);
        let after = format!("{}{}", piece(end, last), if last < text.len() { "..." } else { "" });
        Self {
            line,
            column: start + 1,
            marked: before.len()..before.len() + within.len(),
            text: format!("{before}{within}{after}"),
        }
    }
}

impl Diagnostic {
    /// A problem that fails the run.
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details { is_error: true, message: message.into(), ..Details::default() }))
    }

    /// A problem that lets the run go on.
    pub fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// The error for a file or folder that cannot be read.
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::error(format!("cannot be read: {error}")).in_file(path)
    }

    /// The error for input that holds a NUL byte.
    pub fn not_text() -> Self {
        Self::error("the file has a NUL byte, so it is binary, or UTF-16 without a byte-order mark")
            .help("save it as UTF-8")
    }

    /// Names the file that the problem is in.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    /// Points at a place in a source.
    pub fn at(mut self, span: Span<'_>) -> Self {
        let (text, marked) = span.within_line();
        self.0.excerpt = Some(Excerpt::new(span.line(), text, marked));
        self.in_file(span.source.path())
    }

    /// Points at byte `offset` of a line, for input that is not kept as a source.
    pub fn at_line(mut self, path: &Path, line: usize, text: &[u8], offset: usize) -> Self {
        self.0.excerpt = Some(Excerpt::new(line, text, offset..offset + 1));
        self.in_file(path)
    }

    /// The same problem, as one that fails the run.
    pub fn into_error(mut self) -> Self {
        self.0.is_error = true;
        self
    }

    /// The same problem, as one that lets the run go on.
    pub fn into_warning(mut self) -> Self {
        self.0.is_error = false;
        self
    }

    /// Adds what to do about it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds the one of `known` that `word` looks like a misspelling of, if there is one.
    pub fn suggest<'k>(self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        match spelling::intended(word, known) {
            Some(intended) => self.help(format!("did you mean `{intended}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { is_error, message, path, excerpt, help } = &*self.0;
        match (path, excerpt) {
            (Some(path), Some(Excerpt { line, column, .. })) => {
                write!(formatter, "{}:{line}:{column}: ", path.shown())?;
            }
            (Some(path), None) => write!(formatter, "{}: ", path.shown())?,
            (None, _) => {}
        }
        let level = if *is_error { Level::ERROR } else { Level::WARNING };
        let mut snippet = None;
        if let Some(Excerpt { line, text, marked, .. }) = excerpt
            && !text.is_empty()
        {
            let mark = AnnotationKind::Primary.span(marked.clone());
            snippet = Some(Snippet::source(text).line_start(*line).annotation(mark));
        }
        let report = level
            .primary_title(message)
            .elements(snippet)
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        formatter.write_str(&Renderer::plain().render(&[report]))
    }
}

impl std::error::Error for Diagnostic {}

/// Says that a stage failed, and that the [`Diagnostics`] it was given hold the reasons.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the input has errors")
    }
}

impl std::error::Error for Failed {}

/// The problems found so far, in the order found.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// Adds a problem. Past the report limit, problems are only counted.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.0.is_error;
        let count = if is_error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= DIAGNOSTICS.value {
            self.list.push(diagnostic);
        } else if *count == DIAGNOSTICS.value + 1 {
            let message = format!("{}; the rest are not shown", DIAGNOSTICS.exceeded());
            self.list.push(Diagnostic(Box::new(Details {
                is_error,
                message,
                ..Details::default()
            })));
        }
    }

    /// Adds an error that ends the stage.
    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.push(error);
        Failed
    }

    /// Adds the error of `result`, if it is one, so that the caller can go on without the value.
    pub fn recover<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Adds what another thread found.
    pub fn append(&mut self, other: Self) {
        for diagnostic in other.list {
            self.push(diagnostic);
        }
    }

    /// Fails if there is any error.
    pub fn check(&self) -> Result<(), Failed> {
        if self.errors == 0 { Ok(()) } else { Err(Failed) }
    }

    /// The first error, if there is any.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.list.iter().find(|diagnostic| diagnostic.0.is_error)
    }

    /// Whether there are so many errors that reading on would show no more.
    pub fn is_full(&self) -> bool {
        self.errors > DIAGNOSTICS.value
    }

    /// Whether there is any warning.
    pub fn has_warnings(&self) -> bool {
        self.warnings > 0
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A fault in an anchor or a header is found again at each use.
        let mut shown = FxHashSet::default();
        for diagnostic in &self.list {
            if shown.insert(diagnostic) {
                writeln!(formatter, "{diagnostic}")?;
            }
        }
        Ok(())
    }
}
