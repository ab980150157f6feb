//! Adds entries to a group file, and keeps every other byte.

use std::fs;
use std::path::{Path, PathBuf};

use rocm_gen_parse::source::read_bytes;
use rocm_gen_parse::yaml::{Document, Entry, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};

use crate::read::tag;
use crate::{Group, Suite};

/// The new content of a group file.
#[derive(Debug)]
pub struct Edit {
    /// The file.
    pub path: PathBuf,
    /// All its bytes.
    pub content: Vec<u8>,
    /// How many entries have been added.
    pub added: usize,
}

/// Text, and the place in a file where it goes.
struct Insertion {
    /// From 1. One past the last line is the end of the file.
    line: usize,
    column: usize,
    text: String,
}

/// `None` if the file is written in a way that leaves no plain place for new entries.
pub(crate) fn add_cases(
    suite: &Suite<'_>,
    group: &Group<'_>,
    names: &[&str],
) -> Result<Option<Edit>, Diagnostic> {
    let source = &group.file.source;
    let path = source.path();
    let Some(insertion) = plan(suite, group, names) else { return Ok(None) };
    let mut text = read_bytes(path)?;
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(insertion.line - 1).map(<[u8]>::len).sum();
    let offset = text.len().min(line_start + insertion.column);
    text.splice(offset..offset, insertion.text.bytes());

    // Only the parser can say that the file now means what it should.
    let edited = Source::new(path, String::from_utf8_lossy(&text));
    let Ok(document) = Document::load(&edited, &suite.anchors, &mut Diagnostics::default()) else {
        return Ok(None);
    };
    let cases = document.root.get(&group.name).and_then(|cases| cases.entries("a group").ok());
    if cases.map(<[Entry<'_>]>::len) != Some(group.cases.len() + names.len()) {
        return Ok(None);
    }
    let old = fs::read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
    Ok(Some(Edit { path: path.to_owned(), content: encode_like(&old, text), added: names.len() }))
}

/// A new file in `unit`. `None` if no group can have that name, or a file that is not read has it.
pub(crate) fn start_group(
    suite: &Suite<'_>,
    unit: &Path,
    group: &str,
    names: &[&str],
) -> Option<Edit> {
    let path = unit.join(format!("{group}.yaml"));
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_+-.".contains(letter);
    let is_taken =
        [&path, &path.with_extension("yml")].iter().any(|path| path.symlink_metadata().is_ok());
    if is_taken || !group.chars().all(is_plain) || tag::check_whole(group).is_err() {
        return None;
    }
    let value = default_level(suite);
    let mut text = format!("---\n{group}:\n");
    for name in names {
        text += &format!("  {name}: {value}\n");
    }
    Some(Edit { path, content: text.into_bytes(), added: names.len() })
}

fn plan(suite: &Suite<'_>, group: &Group<'_>, names: &[&str]) -> Option<Insertion> {
    let source = &group.file.source;
    let document = Document::load(source, &suite.anchors, &mut Diagnostics::default()).ok()?;
    let roots = document.root.entries("a group file").ok()?;
    let value = default_level(suite);
    let own = roots.iter().position(|entry| *entry.key == group.name);
    if let Some(own) = own
        && matches!(roots[own].node.value, Value::Map(_))
        && roots[own].node.span.text().starts_with('{')
    {
        let brace = roots[own].node.span;
        let text = names.iter().map(|name| format!("{name}: {value}, ")).collect();
        return Some(Insertion { line: brace.line(), column: brace.column() + 1, text });
    }

    let line_break = if source.text().contains("\r\n") { "\r\n" } else { "\n" };
    let line_count = source.text().lines().count();
    let mut line = line_count + 1;
    let mut indent = 2;
    let mut text = String::new();
    match own {
        Some(own) => {
            let Entry { key, node } = &roots[own];
            indent = if node.is_null() { key.span.column() + 2 } else { node.span.column() };
            let is_end_marker = |&number: &usize| {
                ["...", "---"].iter().any(|marker| source.line(number).starts_with(marker))
            };
            line = match roots.get(own + 1) {
                Some(next) => next.key.span.line(),
                None => (key.span.line()..line).find(is_end_marker).unwrap_or(line),
            };
        }
        None if roots.is_empty() => text = format!("{}:{line_break}", group.name),
        None => return None,
    }
    if line > line_count && line_count > 0 && !source.text().ends_with('\n') {
        text.insert_str(0, line_break);
    }
    for name in names {
        text += &format!("{:indent$}{name}: {value}{line_break}", "");
    }
    Some(Insertion { line, column: 0, text })
}

/// The value of a new entry, by the anchor that the configuration has for the default level.
fn default_level(suite: &Suite<'_>) -> String {
    for anchor in ["level_default", "level_2"] {
        if suite.anchors.get(anchor).is_some_and(|node| node.get("level").is_some()) {
            return format!("*{anchor}");
        }
    }
    "{level: 2}".to_owned()
}

/// `text` with the byte-order mark of `old`, and in the encoding that this stands for.
fn encode_like(old: &[u8], text: Vec<u8>) -> Vec<u8> {
    let to_bytes = match old {
        [0xFF, 0xFE, ..] => u16::to_le_bytes,
        [0xFE, 0xFF, ..] => u16::to_be_bytes,
        [0xEF, 0xBB, 0xBF, ..] => return [&old[..3], &text].concat(),
        _ => return text,
    };
    format!("\u{FEFF}{}", String::from_utf8_lossy(&text))
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}
