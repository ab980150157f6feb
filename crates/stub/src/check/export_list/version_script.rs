//! Version scripts, as GNU ld reads them.

use glob::Pattern;
use rocm_gen_parse::{Diagnostic, Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declared, ExportList};

#[derive(Default)]
pub(super) struct VersionScript<'s> {
    entries: Vec<Entry<'s>>,
    /// The first entry for each exact name, and the entries that are patterns.
    by_symbol: FxHashMap<&'s str, usize>,
    by_cxx_name: FxHashMap<&'s str, usize>,
    patterns: Vec<usize>,
}

struct Entry<'s> {
    span: Span<'s>,
    /// Its text, without any quotes.
    name: &'s str,
    pattern: Option<Pattern>,
    is_global: bool,
    is_cxx: bool,
}

impl Entry<'_> {
    /// The name of `declared` that it is compared with.
    fn name_of<'d>(&self, declared: &'d Declared<'_>) -> &'d str {
        if self.is_cxx { &declared.demangled } else { declared.symbol }
    }

    fn has_pattern_for(&self, declared: &Declared<'_>) -> bool {
        self.pattern.as_ref().is_some_and(|pattern| pattern.matches(self.name_of(declared)))
    }
}

impl<'s> VersionScript<'s> {
    pub fn parse(source: &'s Source) -> Result<Self, Diagnostic> {
        let end = source.span(source.text().trim_end().len(), 0);
        let mut parser = Parser {
            tokens: tokens(source)?.into_iter().peekable(),
            end,
            script: Self::default(),
            versions: FxHashSet::default(),
        };
        loop {
            parser.version()?;
            if parser.tokens.peek().is_none() {
                return Ok(parser.script);
            }
        }
    }

    fn exact_entry(&self, declared: &Declared<'_>) -> Option<&Entry<'s>> {
        let found =
            [self.by_symbol.get(declared.symbol), self.by_cxx_name.get(&*declared.demangled)];
        Some(&self.entries[*found.into_iter().flatten().min()?])
    }
}

impl<'s> ExportList<'s> for VersionScript<'s> {
    /// An exact name decides. Then come patterns, and last `*`; of each, global before local.
    fn problem(&self, declared: &Declared<'_>) -> Option<&'static str> {
        let patterns = self.patterns.iter().map(|&index| &self.entries[index]);
        let deciding = match self.exact_entry(declared) {
            Some(entry) => entry,
            None => patterns
                .filter(|entry| entry.has_pattern_for(declared))
                .min_by_key(|entry| (entry.name == "*", !entry.is_global))?,
        };
        if deciding.is_global { None } else { Some("not exported by") }
    }

    fn idle_entries(&self, declared: &[Declared<'_>]) -> Vec<Span<'s>> {
        let symbols: FxHashSet<&str> = declared.iter().map(|one| one.symbol).collect();
        let cxx_names: FxHashSet<&str> = declared.iter().map(|one| &*one.demangled).collect();
        let mut idle = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.is_global) {
            let is_used = match entry.pattern {
                Some(_) => declared.iter().any(|one| entry.has_pattern_for(one)),
                None if entry.is_cxx => cxx_names.contains(entry.name),
                None => symbols.contains(entry.name),
            };
            if !is_used {
                idle.push(entry.span);
            }
        }
        idle
    }
}

/// Words, quoted names, and `{`, `}`, `;` and `:`.
fn tokens(source: &Source) -> Result<Vec<Span<'_>>, Diagnostic> {
    let text = source.text();
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let length_through =
            |opening: &str, closing: &str| match rest[opening.len()..].find(closing) {
                Some(inner) => Ok(opening.len() + inner + closing.len()),
                None => Err(source
                    .span(start, opening.len())
                    .error(format!("`{opening}` is not closed"))),
            };
        let length = if rest.starts_with("/*") {
            length_through("/*", "*/")?
        } else if rest.starts_with('#') {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            let length = if rest.starts_with('"') {
                length_through("\"", "\"")?
            } else {
                word_length(rest).max(1)
            };
            tokens.push(source.span(start, length));
            length
        };
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn word_length(text: &str) -> usize {
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        if rest.starts_with("::") {
            rest = &rest[2..];
        } else if letter.is_whitespace() || "{};:#\"".contains(letter) || rest.starts_with("/*") {
            break;
        } else {
            rest = &rest[letter.len_utf8()..];
        }
    }
    text.len() - rest.len()
}

struct Parser<'s> {
    tokens: std::iter::Peekable<std::vec::IntoIter<Span<'s>>>,
    end: Span<'s>,
    script: VersionScript<'s>,
    /// The names of the versions so far. That of an anonymous one is empty.
    versions: FxHashSet<&'s str>,
}

impl<'s> Parser<'s> {
    fn take(&mut self, text: &str) -> bool {
        self.tokens.next_if(|token| token.text() == text).is_some()
    }

    fn word(&mut self) -> Option<Span<'s>> {
        self.tokens.next_if(|token| !matches!(token.text(), "{" | "}" | ";" | ":"))
    }

    fn unexpected(&mut self, wanted: &str) -> Diagnostic {
        let span = self.tokens.next().unwrap_or(self.end);
        span.error(format!("a version script needs {wanted} here"))
    }

    fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// `NAME { ... } PARENT;`, where either name may be left out.
    fn version(&mut self) -> Result<(), Diagnostic> {
        let start = self.tokens.peek().copied().unwrap_or(self.end);
        let name = self.word().map_or("", |name| name.text());
        if !self.versions.is_empty() && (name.is_empty() || self.versions.contains("")) {
            return Err(start.error("a version without a name has to be the only one"));
        }
        if !self.versions.insert(name) {
            return Err(start.error(format!("the version `{name}` is defined twice")));
        }
        self.expect("{")?;
        let first_entry = self.script.entries.len();
        let mut label = None;
        while !self.take("}") {
            let word = self.word().ok_or_else(|| self.unexpected("a name or `}`"))?;
            let is_global = label != Some("local");
            match word.text() {
                "global" | "local" if self.take(":") => {
                    let is_first = label.is_none() && self.script.entries.len() == first_entry;
                    if !(is_first || (label == Some("global") && word.text() == "local")) {
                        return Err(word.error(
                            "GNU ld wants `global:` first, then `local:`, and each only once",
                        ));
                    }
                    label = Some(word.text());
                }
                "extern" => self.extern_block(is_global)?,
                _ => {
                    self.add(word, is_global, false)?;
                    self.expect(";")?;
                }
            }
        }
        while let Some(parent) = self.word() {
            if !self.versions.contains(parent.text()) {
                return Err(
                    parent.error(format!("no earlier version is called `{}`", parent.text()))
                );
            }
        }
        self.expect(";")
    }

    fn extern_block(&mut self, is_global: bool) -> Result<(), Diagnostic> {
        let is_cxx = self.word().is_some_and(|language| language.text() == "\"C++\"");
        self.expect("{")?;
        while let Some(word) = self.word() {
            self.add(word, is_global, is_cxx)?;
            if !self.take(";") {
                break;
            }
        }
        self.expect("}")?;
        self.take(";");
        Ok(())
    }

    fn add(&mut self, span: Span<'s>, is_global: bool, is_cxx: bool) -> Result<(), Diagnostic> {
        let (text, index) = (span.text(), self.script.entries.len());
        let mut entry = Entry { span, name: text, pattern: None, is_global, is_cxx };
        if text.starts_with('"') {
            entry.name = text.trim_matches('"');
        } else if text.contains(['*', '?', '[']) {
            // The library knows neither `[^`, nor `**` outside a path.
            let mut glob = text.replace("[^", "[!");
            while glob.contains("**") {
                glob = glob.replace("**", "*");
            }
            let invalid = |_| span.error(format!("`{text}` is not a valid pattern"));
            entry.pattern = Some(Pattern::new(&glob).map_err(invalid)?);
        }
        if entry.pattern.is_some() {
            self.script.patterns.push(index);
        } else if is_cxx {
            self.script.by_cxx_name.entry(entry.name).or_insert(index);
        } else {
            self.script.by_symbol.entry(entry.name).or_insert(index);
        }
        self.script.entries.push(entry);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exports(script: &str, symbol: &str) -> bool {
        let source = Source::new("a.map", script);
        let declared = Declared::new(symbol, false);
        VersionScript::parse(&source).unwrap().problem(&declared).is_none()
    }

    #[test]
    fn a_name_beats_a_pattern_and_a_pattern_beats_the_star() {
        let script = "A { global: xy_*; local: xy_inner; xy_i*; *; }; B { other; } A;";
        assert!(exports(script, "xy_init") && exports(script, "other"));
        assert!(!exports(script, "xy_inner") && !exports(script, "zz"));
        assert!(!exports("{ global: *; local: xy_*; };", "xy_init"));
    }

    #[test]
    fn what_nothing_matches_stays_exported() {
        assert!(exports("A { global: xy_a; };", "xy_b"));
    }

    #[test]
    fn comments_hide_entries_and_quotes_make_no_pattern() {
        let script =
            "{ global: /* a; */ # b;\n \"c*\"; extern \"C++\" { ns::*; \"d(int)\" }; local: *; };";
        assert!(!exports(script, "a") && !exports(script, "b") && !exports(script, "cc"));
        assert!(exports(script, "_ZN2ns1fEv") && exports(script, "_Z1di"));
        assert!(!exports(script, "_Z1dl") && !exports(script, "d"));
    }
}
