//! The types through which an API reports failure, and the failing value of each.

use rocm_gen_api::{Api, Expression, TypeResult, integer_literal, qualified};
use rocm_gen_cfront::types::{Builtin, Enum, Enumerator, Type, TypeKind};
use rocm_gen_cfront::{Arena, Language, Target};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::is_identifier;
use rustc_hash::FxHashMap;

use super::naming::{failing_member, means_success, names_a_status_type, names_a_truth_value};

/// What a stub returns or stores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'a> {
    /// A C expression.
    pub text: &'a str,
    /// The same without any name from the headers, if it can be written so.
    pub literal: Option<&'a str>,
    /// The enumerator that it is, if it is one.
    pub member: Option<&'a Member<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    /// Its place in its enum.
    pub index: usize,
}

impl<'a> From<Expression<'a>> for Value<'a> {
    fn from(Expression { text, literal }: Expression<'a>) -> Self {
        Self { text, literal, member: None }
    }
}

impl<'a> Value<'a> {
    pub const YES: Self = Self { text: "1", literal: Some("1"), member: None };

    /// The same without its type.
    pub fn as_number(self) -> Option<Self> {
        Some(Self { text: self.literal?, member: None, ..self })
    }

    pub fn of_member(found: &Enum<'a>, index: usize, arena: &'a Arena) -> Self {
        let Enumerator { name, value } = found.enumerators()[index];
        Self {
            text: member_path(found, name, arena),
            literal: value.map(|value| arena.keep_text(&integer_literal(value))),
            member: Some(arena.keep(Member { name, index })),
        }
    }
}

/// The enumerator `name` as it is spelt from outside all scopes.
pub(crate) fn member_path<'a>(found: &Enum<'a>, name: &'a str, arena: &'a Arena) -> &'a str {
    if found.name.scopes.is_empty() && !found.is_scoped {
        return name;
    }
    let mut scopes = found.name.scopes.to_vec();
    if found.is_scoped {
        scopes.extend(found.name.tag);
    }
    arena.keep_text(&qualified(&scopes, name))
}

/// Where a failing value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Returns,
    ReturnValue,
    Preset,
    Inferred,
    /// It is a signed integer, in an API that fails by negative ones.
    Negative,
}

/// A type that reports failure.
#[derive(Clone, Copy)]
pub(crate) struct Status<'a> {
    pub ty: Type<'a>,
    /// `None` for an enum in which no member plainly fails.
    pub failure: Option<Value<'a>>,
    pub origin: Origin,
    /// Whether a stub defines the functions that return it even without `--all`.
    pub is_main: bool,
    /// Whether only a failing member makes it a status, so that it may be data too.
    pub is_doubtful: bool,
}

impl<'a> Status<'a> {
    /// The failing value that its enum would have if nobody had given one.
    pub fn not_supported(&self, arena: &'a Arena) -> Option<Value<'a>> {
        inferred_failure(self.ty.as_enum()?, arena)
    }
}

/// All that is known of an API's status types.
pub(crate) struct Statuses<'a> {
    /// Those that options or the preset name. A later one wins over an earlier one.
    given: Vec<Status<'a>>,
    inferred: FxHashMap<EnumKey<'a>, Status<'a>>,
    /// The failing value of a status that the user or the preset has made negative.
    negative: Option<&'a str>,
    target: Target,
    /// The one that `--status-type` names, or else that most functions return.
    pub main: Option<Status<'a>>,
}

/// What tells enums apart, whichever language they were read in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EnumKey<'a> {
    name: Option<&'a str>,
    first_member: Option<&'a str>,
}

impl<'a> EnumKey<'a> {
    fn of(found: &Enum<'a>) -> Self {
        let first_member = found.enumerators().first().map(|member| member.name);
        Self { name: found.name.for_linkage(), first_member }
    }
}

impl<'a> Statuses<'a> {
    /// Finds the status types.
    pub fn new(api: &Api<'a>, arena: &'a Arena) -> Result<Self, Diagnostic> {
        let (inferred, most_returned) = infer(api, arena);
        let mut statuses =
            Self { given: Vec::new(), inferred, negative: None, target: api.target, main: None };
        if let Some(ty) = api.given.status_type.or(most_returned) {
            let main = main_status(api, ty, arena)?;
            // Hand-written sources define the functions that return any other type.
            if api.given.status_type.is_some() || api.preset.is_some() {
                for status in statuses.inferred.values_mut() {
                    status.is_main = false;
                }
            }
            statuses.given.push(main);
            statuses.main = Some(main);
        } else if api.given.return_value.is_some() {
            let error = api.error("no enum tells which type --return-value is for");
            return Err(error.help("name it with --status-type"));
        }
        for &TypeResult { ty, value } in &api.given.type_results {
            statuses.given.push(Status {
                ty,
                failure: Some(value.into()),
                origin: Origin::Returns,
                is_main: true,
                is_doubtful: false,
            });
        }
        let is_signed = |status: &&Status<'a>| {
            api.target.integer_type(status.ty).is_some_and(|kind| kind.is_signed())
        };
        let chosen = statuses
            .given
            .iter()
            .filter(|status| status.origin != Origin::Inferred || api.given.status_type.is_some());
        let mut literals = chosen.filter(is_signed).filter_map(|status| status.failure?.literal);
        statuses.negative = literals.find(|literal| is_negative(literal));
        Ok(statuses)
    }

    /// The status that `ty` is. The name that is nearest to how it is written decides.
    pub fn of(&self, ty: Type<'a>) -> Option<Status<'a>> {
        if let Some(found) = ty.as_enum() {
            let given = self.given.iter().rfind(|status| status.ty.is_same(ty));
            return given.or(self.inferred.get(&EnumKey::of(found))).copied();
        }
        for typedef in ty.typedefs() {
            let name = typedef.name.text;
            let has_name = |status: &&Status<'a>| matches!(status.ty.kind, TypeKind::Typedef(named) if named.name.text == name);
            // As `gcry_error_t` is another name for `gpg_error_t`.
            let stands_for_it = |status: &&Status<'a>| {
                status.ty.typedefs().any(|base| base.name.text == name) && names_a_status_type(name)
            };
            if let Some(status) =
                self.given.iter().rfind(has_name).or(self.given.iter().rfind(stands_for_it))
            {
                return Some(*status);
            }
            if names_a_truth_value(typedef.name.text) {
                return None;
            }
        }
        // A typedef of `int` does not stand for all `int`.
        let covers = |status: &&Status<'a>| {
            !matches!(status.ty.kind, TypeKind::Typedef(_)) && status.ty.is_same(ty)
        };
        self.given.iter().rfind(covers).copied().or_else(|| self.as_negative(ty))
    }

    /// Where failures are negative, a size or an index of zero would be a success.
    fn as_negative(&self, ty: Type<'a>) -> Option<Status<'a>> {
        let (negative, kind) = (self.negative?, self.target.integer_type(ty)?);
        if !kind.is_signed() || matches!(ty.as_builtin()?, Builtin::Char | Builtin::Wchar) {
            return None;
        }
        let text = if kind.bits() < 32 { "-1" } else { negative };
        let failure = Some(Value { text, literal: Some(text), member: None });
        Some(Status { ty, failure, origin: Origin::Negative, is_main: false, is_doubtful: false })
    }
}

/// Whether zero means "no" in `ty`: it is `bool`, or a library's own name for that.
pub(crate) fn is_boolean(ty: Type<'_>) -> bool {
    ty.as_builtin() == Some(Builtin::Bool)
        || ty.typedefs().any(|typedef| names_a_truth_value(typedef.name.text))
}

/// Whether `literal` is a negative integer.
pub(crate) fn is_negative(literal: &str) -> bool {
    literal.parse::<i128>().is_ok_and(|value| value < 0)
}

fn main_status<'a>(
    api: &Api<'a>,
    ty: Type<'a>,
    arena: &'a Arena,
) -> Result<Status<'a>, Diagnostic> {
    // A release of the header may lack the preset's value.
    let by_preset = api
        .given
        .preset_return_value
        .filter(|value| value.literal.is_some() || ty.as_enum().is_none());
    let (expression, origin) = match (api.given.return_value, by_preset) {
        (Some(expression), _) => (expression, Origin::ReturnValue),
        (None, Some(expression)) => (expression, Origin::Preset),
        (None, None) => {
            let failure = ty.as_enum().and_then(|found| inferred_failure(found, arena));
            return Ok(Status {
                ty,
                failure,
                origin: Origin::Inferred,
                is_main: true,
                is_doubtful: false,
            });
        }
    };
    let (mut value, text) = (expression.into(), expression.text);
    if let Some(found) = ty.as_enum()
        && is_identifier(text)
        && !api.headers.macros.contains(text)
    {
        let members = found.enumerators();
        let Some(index) = members.iter().position(|member| member.name == text) else {
            let error =
                api.error(format!("`{text}` is not a member of `{}`", ty.spelling(Language::Cxx)));
            let error = error.suggest(text, members.iter().map(|member| member.name));
            return Err(error.help("name one with --return-value"));
        };
        value = Value::of_member(found, index, arena);
    }
    Ok(Status { ty, failure: Some(value), origin, is_main: true, is_doubtful: false })
}

fn inferred_failure<'a>(found: &Enum<'a>, arena: &'a Arena) -> Option<Value<'a>> {
    Some(Value::of_member(found, failing_member(found.enumerators())?, arena))
}

/// An enum by the name that it is first used by, and how many functions return it.
struct Candidate<'a> {
    ty: Type<'a>,
    count: usize,
}

/// Every status enum that a function hands back, and the one that most functions return.
fn infer<'a>(
    api: &Api<'a>,
    arena: &'a Arena,
) -> (FxHashMap<EnumKey<'a>, Status<'a>>, Option<Type<'a>>) {
    let mut candidates: FxHashMap<EnumKey<'a>, Candidate<'a>> = FxHashMap::default();
    for (_, signature) in api.functions() {
        if let Some(found) = signature.result.as_enum() {
            let first_use = Candidate { ty: signature.result.unqualified(), count: 0 };
            candidates.entry(EnumKey::of(found)).or_insert(first_use).count += 1;
        }
        let pointees = signature.parameters.iter().filter_map(|parameter| parameter.ty.pointee());
        for ty in pointees.chain(signature.result.members().iter().map(|member| member.ty)) {
            if let Some(found) = ty.as_enum() {
                candidates
                    .entry(EnumKey::of(found))
                    .or_insert(Candidate { ty: ty.unqualified(), count: 0 });
            }
        }
    }
    let mut statuses = FxHashMap::default();
    let mut most_returned = None;
    for (key, Candidate { ty, count }) in candidates {
        let Some(found) = ty.as_enum() else { continue };
        let failure = inferred_failure(found, arena);
        let has_success = found.enumerators().iter().any(|member| means_success(member.name));
        let mut names = ty.typedefs().map(|typedef| typedef.name.text).chain(found.name.tag);
        let is_doubtful = !has_success && !names.any(names_a_status_type);
        // Once it is known how the API fails, a name such as `xy_scancode` alone makes no status.
        let may_be_status =
            has_success || (!is_doubtful && count > 0 && api.given.status_type.is_none());
        if failure.is_none() && !may_be_status {
            continue;
        }
        statuses.insert(
            key,
            Status { ty, failure, origin: Origin::Inferred, is_main: !is_doubtful, is_doubtful },
        );
        // The name settles a tie, so that the order of a hash table never shows.
        let rank = (!is_doubtful, count, std::cmp::Reverse((key.name, key.first_member)));
        if count > 0 && most_returned.is_none_or(|(best, _)| rank > best) {
            most_returned = Some((rank, ty));
        }
    }
    (statuses, most_returned.map(|(_, ty)| ty))
}
