//! The whole list of harmless differences. `docs/abi.md` has the same list, in the same order.

use serde::{Serialize, Serializer};

/// Why a difference breaks nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Addition,
    Spelling,
    Renaming,
    Nesting,
    NewResult,
    NoValue,
    WasUnknown,
    Growth,
    VersionNumber,
    Reserve,
    EndMarker,
}

/// What has been found out about one difference, as far as any rule asks.
#[derive(Clone, Copy)]
pub(super) enum Finding {
    /// Nothing that a rule asks about.
    Other,
    /// Something is there that was not.
    Added,
    /// A parameter or a type has a new name, and nothing else has its old one.
    Renamed,
    /// A type is written differently.
    Type { is_same: bool },
    /// The same for what a function returns.
    Result { is_same: bool, is_callback: bool, was_void: bool, is_integer_or_pointer: bool },
    /// A struct has become a union, or the other way round.
    Keyword,
    /// A struct has become opaque.
    Hidden { is_own: bool },
    /// A type that the baseline has as unknown is known now.
    Known,
    /// A struct has grown.
    Larger { may_grow: bool, is_size_relied_on: bool },
    /// A member has moved, has another name or type, or is gone.
    Member { was_reserved: bool, fate: Fate },
    /// A macro, a `static const` or an enumerator has another value, or is gone.
    Value { role: Role, is_gone: bool },
    /// An initialiser goes on after all that it had.
    MoreItems,
    /// An enumerator has the same bits, as `1 << 31` and `0x80000000` have in four bytes.
    SameBits,
}

/// What has become of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its type is written differently, and is the same.
    Respelt,
    /// A member with a new name has its place and its type.
    Renamed,
    /// Each scalar in it is still there, with its offset and its type.
    Regrouped,
    Lost,
}

/// What a name with a value is, in both versions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    String,
    /// An include guard, or a name for `__LINE__`.
    Incidental,
    /// A version number among the constants, or in an anonymous enum.
    Version,
    /// The part of a version that is a commit's hash, and so a number only by chance.
    Tweak,
    /// An end marker that has moved up.
    EndMarker,
    Other,
}

/// The rule that shows `finding` to be harmless. Without one, it is a break.
pub(super) fn harmless(finding: Finding) -> Option<Rule> {
    use Finding::{Larger, Member, Result, Type, Value};
    Some(match finding {
        Finding::Added | Finding::MoreItems => Rule::Addition,

        Type { is_same: true } | Result { is_same: true, .. } => Rule::Spelling,
        Member { fate: Fate::Respelt, .. } | Finding::SameBits => Rule::Spelling,
        // Another library's struct is opaque if its header is not included.
        Finding::Hidden { is_own: false } => Rule::Spelling,

        Finding::Renamed | Member { fate: Fate::Renamed, was_reserved: false } => Rule::Renaming,

        Finding::Keyword | Member { fate: Fate::Regrouped, was_reserved: false } => Rule::Nesting,

        // An old caller ignores the register. A library would read it from an old callback.
        Result { was_void: true, is_integer_or_pointer: true, is_callback: false, .. } => {
            Rule::NewResult
        }

        Value { role: Role::String | Role::Incidental, .. } => Rule::NoValue,

        Finding::Known => Rule::WasUnknown,

        Larger { may_grow: true, is_size_relied_on: false } => Rule::Growth,

        Value { role: Role::Version, is_gone: false } | Value { role: Role::Tweak, .. } => {
            Rule::VersionNumber
        }

        Member { was_reserved: true, .. } => Rule::Reserve,

        Value { role: Role::EndMarker, .. } => Rule::EndMarker,

        _ => return None,
    })
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Rule {
    /// What the manual and the report call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Addition => "addition",
            Self::Spelling => "spelling",
            Self::Renaming => "renaming",
            Self::Nesting => "nesting",
            Self::NewResult => "new-result",
            Self::NoValue => "no-value",
            Self::WasUnknown => "was-unknown",
            Self::Growth => "growth",
            Self::VersionNumber => "version-number",
            Self::Reserve => "reserve",
            Self::EndMarker => "end-marker",
        }
    }

    /// What a name was taken for, if the rule goes by one. A reader has to be able to check that.
    pub fn taken_for(self) -> Option<&'static str> {
        match self {
            Self::VersionNumber => Some("a version number"),
            Self::Reserve => Some("a reserve"),
            Self::EndMarker => Some("an end marker"),
            _ => None,
        }
    }
}
