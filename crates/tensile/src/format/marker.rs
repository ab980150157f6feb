//! The comments by which a pair itself says what it holds. `docs/tensile.md` describes them.

use std::fmt;

use twox_hash::XxHash3_64;

/// How each of these comments starts, and so all text that is appended to a file.
pub(crate) const PREFIX: &str = "// rocm-gen: ";

pub(crate) const BANNER: &str = "// rocm-gen: generated from Tensile kernels. Do not edit.";

/// The command that put a kernel into a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Writer {
    Merge,
    Append,
    /// A merge, which has put this helper into every shared pair.
    MergeIntoEach,
}

impl Writer {
    const ALL: [Self; 3] = [Self::Merge, Self::Append, Self::MergeIntoEach];

    /// The word by which a marker names it.
    fn verb(self) -> &'static str {
        match self {
            Self::Merge => "merged",
            Self::Append => "appended",
            Self::MergeIntoEach => "repeated",
        }
    }
}

/// What the comments around a text need to know of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub length: u64,
    pub digest: u64,
    pub lacks_line_break: bool,
}

impl Summary {
    pub fn of(name: &str, text: &[u8]) -> Self {
        Self {
            length: text.len() as u64,
            digest: digest(name, text),
            lacks_line_break: text.last().is_some_and(|&last| last != b'\n'),
        }
    }
}

/// A digest of a kernel's name and text that stays the same when line ends are converted.
pub(crate) fn digest(name: &str, text: &[u8]) -> u64 {
    let text = text.trim_ascii_end();
    let of_text = if memchr::memchr(b'\r', text).is_none() {
        XxHash3_64::oneshot(text)
    } else {
        let mut plain = text.to_vec();
        plain.retain(|&byte| byte != b'\r');
        XxHash3_64::oneshot(&plain)
    };
    XxHash3_64::oneshot_with_seed(of_text, name.as_bytes())
}

/// A line that is ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker<'m> {
    Banner,
    /// Opens a kernel's text, which has `length` bytes unless it has been edited.
    Begin {
        writer: Writer,
        name: &'m str,
        length: u64,
        digest: u64,
    },
    /// Closes it. No text can hold its own digest, so none can imitate this line.
    End {
        digest: u64,
    },
    /// Ends a source, and vouches that it has the kernels that its header has.
    Seal {
        digest: u64,
    },
}

const DIGEST_LENGTH: usize = 16;

impl<'m> Marker<'m> {
    pub fn parse(line: &'m [u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?.trim_end();
        if line == BANNER {
            return Some(Self::Banner);
        }
        let line = line.strip_prefix(PREFIX)?;
        for writer in Writer::ALL {
            if let Some(rest) = line.strip_prefix(writer.verb()) {
                return Self::parse_begin(writer, rest.strip_prefix(" \"")?);
            }
        }
        if let Some(digest) = line.strip_prefix("end ") {
            Some(Self::End { digest: parse_digest(digest)? })
        } else if let Some(digest) = line.strip_prefix("seal ") {
            Some(Self::Seal { digest: parse_digest(digest)? })
        } else {
            None
        }
    }

    /// `rest` is `NAME" LENGTH DIGEST`. It is read from the end, since a name is long.
    fn parse_begin(writer: Writer, rest: &'m str) -> Option<Self> {
        let (rest, digest) = rest.split_at_checked(rest.len().checked_sub(DIGEST_LENGTH)?)?;
        let rest = rest.strip_suffix(' ')?;
        let before_length = rest.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some(Self::Begin {
            writer,
            name: before_length.strip_suffix("\" ").filter(|name| !name.contains('"'))?,
            length: rest[before_length.len()..].parse().ok()?,
            digest: parse_digest(digest)?,
        })
    }
}

fn parse_digest(text: &str) -> Option<u64> {
    if text.len() == DIGEST_LENGTH { u64::from_str_radix(text, 16).ok() } else { None }
}

/// Whether `line` is the [`Marker::End`] for the line `begin`. This is much faster than parsing it.
pub(crate) fn closes(begin: &[u8], line: &[u8]) -> bool {
    let after_prefix = line.trim_ascii().strip_prefix(PREFIX.as_bytes()).unwrap_or_default();
    match after_prefix.strip_prefix(b"end ") {
        Some(digest) => digest.len() == DIGEST_LENGTH && begin.trim_ascii_end().ends_with(digest),
        None => false,
    }
}

impl fmt::Display for Marker<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Banner => writeln!(formatter, "{BANNER}"),
            Self::Begin { writer, name, length, digest } => {
                let verb = writer.verb();
                writeln!(formatter, "{PREFIX}{verb} \"{name}\" {length} {digest:016x}")
            }
            Self::End { digest } => writeln!(formatter, "{PREFIX}end {digest:016x}"),
            Self::Seal { digest } => writeln!(formatter, "{PREFIX}seal {digest:016x}"),
        }
    }
}

/// What is written before and after one text of a kernel.
pub(crate) struct Frame {
    pub before: String,
    pub after: String,
}

impl Frame {
    pub fn new(writer: Writer, name: &str, text: Summary) -> Self {
        let line_break = if text.lacks_line_break { "\n" } else { "" };
        let length = text.length + line_break.len() as u64;
        Self {
            before: Marker::Begin { writer, name, length, digest: text.digest }.to_string(),
            after: format!("{line_break}{}", Marker::End { digest: text.digest }),
        }
    }
}

/// A digest of the kernels in a file, whatever their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roster(u64);

impl Roster {
    pub fn add(&mut self, writer: Writer, name: &str) {
        let digest = XxHash3_64::oneshot_with_seed(writer as u64, name.as_bytes());
        self.0 = self.0.wrapping_add(digest);
    }

    /// The line that ends a source with these kernels, if it starts at `offset`.
    pub fn seal(self, offset: u64) -> String {
        let digest = XxHash3_64::oneshot_with_seed(self.0, &offset.to_le_bytes());
        Marker::Seal { digest }.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_marker_is_read_back_with_either_line_end() {
        let begin = Marker::Begin { writer: Writer::Append, name: "a b", length: 7, digest: 10 };
        let others = [Marker::End { digest: 1 }, Marker::Seal { digest: u64::MAX }];
        for marker in [Marker::Banner, begin].into_iter().chain(others) {
            for line in [marker.to_string(), marker.to_string().replace('\n', "\r\n")] {
                assert_eq!(Marker::parse(line.as_bytes()), Some(marker));
            }
        }
    }

    #[test]
    fn no_start_of_a_marker_is_a_marker() {
        let line = Frame::new(Writer::Merge, "k", Summary::of("k", b"text")).before;
        for end in 0..line.trim_end().len() {
            assert_eq!(Marker::parse(&line.as_bytes()[..end]), None);
        }
    }

    #[test]
    fn a_digest_sees_the_name_and_the_text_but_not_line_ends() {
        assert_eq!(digest("k", b"a\nb"), digest("k", b"a\r\nb\r\n"));
        assert_ne!(digest("k", b"a\nb"), digest("k", b"ab"));
        assert_ne!(digest("k", b"a"), digest("l", b"a"));
    }
}
