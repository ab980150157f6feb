//! JSON Lines: one object for each kernel.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};
use rocm_gen_parse::limits::RECORD_SIZE;
use rocm_gen_parse::{Diagnostic, Diagnostics, source, spelling};
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Parsed;
use crate::kernel::Origin;
use crate::{Kernel, Kind};

/// Large enough to keep threads from waiting on each other, and small enough for a core's cache.
const CHUNK_SIZE: usize = 384 << 10;
const EXCERPT_LENGTH: usize = 60;
const FIELDS: [&str; 6] = ["name", "kind", "src", "header", "group", "err"];

/// Whole lines of the input.
pub(super) struct Chunk {
    path: Arc<Path>,
    first_line: usize,
    bytes: Vec<u8>,
}

pub(super) struct Chunks {
    /// `None` after the end or an error.
    reader: Option<Box<dyn Read + Send>>,
    path: Arc<Path>,
    next_line: usize,
    unfinished_line: Vec<u8>,
}

impl Chunks {
    pub fn new(reader: Box<dyn Read + Send>, path: &Path) -> Self {
        Self {
            reader: Some(Box::new(source::decode(reader))),
            path: path.into(),
            next_line: 1,
            unfinished_line: Vec::new(),
        }
    }

    fn read(&mut self, mut reader: Box<dyn Read + Send>) -> Result<Chunk, Diagnostic> {
        let mut bytes = Vec::with_capacity(self.unfinished_line.len() + CHUNK_SIZE);
        bytes.append(&mut self.unfinished_line);
        loop {
            let start = bytes.len();
            let count = reader.by_ref().take(CHUNK_SIZE as u64).read_to_end(&mut bytes);
            let count = count.map_err(|error| Diagnostic::unreadable(&self.path, &error))?;
            if start + memchr::memchr(b'\n', &bytes[start..]).unwrap_or(count) > RECORD_SIZE.value {
                return Err(Diagnostic::error(RECORD_SIZE.exceeded()).at_line(
                    &self.path,
                    self.next_line,
                    &bytes,
                    0,
                ));
            } else if count < CHUNK_SIZE {
                break;
            } else if let Some(last) = memrchr(b'\n', &bytes[start..]) {
                self.unfinished_line.extend(bytes.drain(start + last + 1..));
                self.reader = Some(reader);
                break;
            }
        }
        let first_line = self.next_line;
        self.next_line += memchr_iter(b'\n', &bytes).count();
        Ok(Chunk { path: self.path.clone(), first_line, bytes })
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.take().map(|reader| self.read(reader))
    }
}

pub(super) fn parse(chunk: Result<Chunk, Diagnostic>, keep_going: bool) -> Parsed {
    let mut parsed = Parsed::default();
    let Some(Chunk { path, first_line, bytes }) = parsed.diagnostics.recover(chunk) else {
        return parsed;
    };
    parsed.amount = bytes.len() as u64;
    let mut start = 0;
    for (end, line) in memchr_iter(b'\n', &bytes).chain([bytes.len()]).zip(first_line..) {
        let text = &bytes[start..end];
        start = end + 1;
        // Files that were joined keep their byte-order marks.
        let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
        if text.trim_ascii_start().is_empty() {
            continue;
        }
        match serde_json::from_slice::<Record>(text) {
            Ok(record) => {
                let origin = Origin {
                    path: path.clone(),
                    line,
                    excerpt: text[..text.len().min(EXCERPT_LENGTH)].to_vec(),
                };
                parsed.kernels.extend(record.into_kernel(
                    origin,
                    keep_going,
                    &mut parsed.diagnostics,
                ));
            }
            Err(_) if text.contains(&0) => {
                parsed.diagnostics.push(Diagnostic::not_text().at_line(&path, line, b"", 0));
                break;
            }
            Err(error) => {
                let message = error.to_string();
                let cause =
                    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
                let diagnostic = Diagnostic::error(format!("invalid record: {cause}")).at_line(
                    &path,
                    line,
                    text,
                    error.column().saturating_sub(1),
                );
                parsed
                    .diagnostics
                    .push(diagnostic.help(
                        "each line is one JSON object with \"name\", \"src\" and \"header\"",
                    ));
            }
        }
    }
    parsed
}

struct Record {
    name: String,
    kind: Kind,
    source: Text,
    header: Text,
    group: Option<String>,
    error_code: i64,
    unknown_field: Option<String>,
}

impl Record {
    fn into_kernel(
        self,
        origin: Origin,
        keep_going: bool,
        diagnostics: &mut Diagnostics,
    ) -> Option<Kernel> {
        if let Some(field) = self.unknown_field {
            // With no line, the warnings of all records are the same, and show once.
            diagnostics.push(
                Diagnostic::warning(format!("the field `{field}` is not known, and is ignored"))
                    .in_file(&origin.path),
            );
        }
        if self.error_code != 0 {
            let message =
                format!("generating `{}` failed with error {}", self.name, self.error_code);
            diagnostics.push(origin.blame(if keep_going {
                Diagnostic::warning(message + ", so it is dropped")
            } else {
                Diagnostic::error(message).help("pass --keep-going to drop such kernels")
            }));
            return None;
        }
        let mut kernel = Kernel::new(self.name, self.kind, self.source.0, self.header.0);
        if let Some(group) = self.group {
            kernel = kernel.and_then(|kernel| kernel.in_group(group));
        }
        let mut kernel = diagnostics.recover(kernel.map_err(|error| origin.blame(error)))?;
        kernel.label.origin = Some(origin);
        Some(kernel)
    }
}

/// A string as bytes. They pass unchecked, so that text which is not UTF-8 is copied as it is.
struct Text(Vec<u8>);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(bytes.to_vec()))
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RecordVisitor)
    }
}

/// Written by hand to tell a misspelt field from a merely unknown one.
struct RecordVisitor;

#[derive(Deserialize)]
#[serde(untagged, expecting = "\"err\" must be a whole number")]
enum ErrorCode {
    Number(i64),
    Quoted(String),
}

impl<'de> Visitor<'de> for RecordVisitor {
    type Value = Record;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Record, M::Error> {
        let (mut name, mut source, mut header) = (None, None, None);
        let (mut kind, mut group, mut code, mut unknown_field) = (None, None::<String>, None, None);
        while let Some(field) = map.next_key::<Cow<'_, str>>()? {
            match &*field {
                "name" => name = Some(map.next_value()?),
                "src" => source = map.next_value()?,
                "header" => header = map.next_value()?,
                "kind" => kind = map.next_value()?,
                "group" => group = map.next_value()?,
                "err" => code = map.next_value()?,
                other => {
                    let intended = if other == "error" {
                        Some("err")
                    } else {
                        spelling::intended(other, FIELDS)
                    };
                    if let Some(intended) = intended {
                        return Err(de::Error::custom(format!(
                            "unknown field `{other}`; did you mean `{intended}`?"
                        )));
                    }
                    map.next_value::<IgnoredAny>()?;
                    unknown_field = Some(field.into_owned());
                }
            }
        }
        let error_code = match code {
            None => 0,
            Some(ErrorCode::Number(code)) => code,
            Some(ErrorCode::Quoted(text)) => text
                .trim()
                .parse()
                .map_err(|_| de::Error::custom("\"err\" must be a whole number"))?,
        };
        let text = |text: Option<Text>, field: &str| match text {
            Some(text) => Ok(text),
            // A kernel that failed may well have no text.
            None if error_code != 0 => Ok(Text(Vec::new())),
            None => Err(de::Error::custom(format!("the field `{field}` is missing or null"))),
        };
        Ok(Record {
            name: name.ok_or_else(|| de::Error::missing_field("name"))?,
            kind: kind.unwrap_or_default(),
            source: text(source, "src")?,
            header: text(header, "header")?,
            group: group.filter(|group| !group.is_empty()),
            error_code,
            unknown_field,
        })
    }
}
