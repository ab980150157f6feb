//! The words by which three of the rules know a name. `compare/names.rs` says how each list is used.

/// The name of a version number has one of these.
pub(crate) const VERSION_WORDS: &[&str] = &["version", "ver", "vernum"];

/// Or it has one of these, which may also mean something else.
pub(crate) const VERSION_FIELDS: &[&str] =
    &["major", "minor", "micro", "patch", "patchlevel", "revision", "tweak"];

/// Right before that word, these leave no doubt.
pub(crate) const VERSIONED_THINGS: &[&str] = &["abi", "api", "header", "interface", "lib", "spec"];

/// After that word, it may have these too.
#[rustfmt::skip]
pub(crate) const VERSION_PARTS: &[&str] = &[
    "build", "code", "complete", "current", "full", "hex", "id", "int", "level", "lib", "month", "num", "number",
    "release", "step", "sub", "value", "year",
];

/// Before it, these make it a query, an option or a status that is about a version.
#[rustfmt::skip]
pub(crate) const SELECTOR_WORDS: &[&str] = &[
    "attr", "attrib", "attribute", "bad", "cap", "capability", "cmd", "col", "column", "command", "ctl", "device",
    "driver", "e", "err", "error", "field", "flag", "flags", "get", "has", "have", "info", "invalid",
    "ioc", "ioctl", "key", "mask", "op", "opt", "option", "param", "platform", "prop", "property",
    "query", "row", "set", "status", "tag", "type", "unsupported", "wrong",
];

/// The name of a reserved member has one of these.
pub(crate) const RESERVE_WORDS: &[&str] =
    &["reserved", "rsvd", "unused", "spare", "future", "pad", "padding"];

/// It may have these too.
pub(crate) const RESERVE_FILLERS: &[&str] = &["for", "use", "field", "fields", "bits", "internal"];

/// A word that may mark the end of an enum.
pub(crate) struct MarkerWord {
    pub word: &'static str,
    /// Beside a member with one of these, it is a choice with a meaning of its own.
    pub opposites: &'static [&'static str],
}

#[rustfmt::skip]
pub(crate) const MARKER_WORDS: &[MarkerWord] = &[
    MarkerWord { word: "last", opposites: &[] },
    MarkerWord { word: "sentinel", opposites: &[] },
    MarkerWord { word: "end", opposites: &["begin", "start", "set"] },
    MarkerWord { word: "max", opposites: &["min", "sum"] },
    MarkerWord { word: "count", opposites: &["sum"] },
    MarkerWord { word: "num", opposites: &[] },
    MarkerWord { word: "number", opposites: &[] },
];

/// A name that ends in one of these is a marker whatever its value. curl's are declared last, yet are not the greatest.
pub(crate) const PLAIN_MARKERS: &[&str] = &["lastentry", "lastone"];

/// The name of an end marker may have these too.
pub(crate) const MARKER_FILLERS: &[&str] =
    &["entry", "enum", "item", "marker", "of", "one", "value"];
