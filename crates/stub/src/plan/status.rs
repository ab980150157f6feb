//! The types through which an API reports failure, and the failing value of each.

use rocm_gen_api::{Api, Value, words};
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Builtin, Enum, Type, TypeKind};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::is_identifier;
use rustc_hash::FxHashMap;

use super::failure_words::{failing_member, means_success, names_a_status_type};

/// Who has said that a value is the one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Authority {
    Returns,
    ReturnValue,
    Preset,
    Inferred,
}

/// A type that reports failure.
#[derive(Clone, Copy)]
pub(crate) struct Status<'a> {
    pub ty: Type<'a>,
    /// `None` for an enum in which no member plainly fails.
    pub failure: Option<Value<'a>>,
    pub authority: Authority,
    /// Whether a stub defines the functions that return it even without `--all`.
    pub is_main: bool,
}

/// All that is known of an API's status types.
pub(crate) struct Statuses<'a> {
    /// Those that options or the preset name. A later one wins over an earlier one.
    given: Vec<Status<'a>>,
    inferred: FxHashMap<EnumKey<'a>, Status<'a>>,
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
    /// Finds the status types. `by_option` are the types and values that `--returns` gives.
    pub fn new(
        api: &mut Api<'a>,
        by_option: Vec<(Type<'a>, Value<'a>)>,
    ) -> Result<Self, Diagnostic> {
        let (inferred, most_returned) = infer(api);
        let mut statuses = Self { given: Vec::new(), inferred, main: None };
        let named = named_type(api)?;
        if let Some(ty) = named.or(most_returned) {
            let main = statuses.main_status(api, ty)?;
            // Hand-written sources define the functions that return any other type.
            if named.is_some() || api.settings.preset.is_some() {
                for status in statuses.inferred.values_mut() {
                    status.is_main = false;
                }
            }
            statuses.given.push(main);
            statuses.main = Some(main);
        } else if api.settings.request.return_value.is_some() {
            let error = api.error("no enum tells which type --return-value is for");
            return Err(error.help("name it with --status-type"));
        }
        for (ty, value) in by_option {
            statuses.given.push(Status {
                ty,
                failure: Some(value),
                authority: Authority::Returns,
                is_main: true,
            });
        }
        Ok(statuses)
    }

    fn main_status(&self, api: &mut Api<'a>, ty: Type<'a>) -> Result<Status<'a>, Diagnostic> {
        let by_preset = api.settings.preset.and_then(|preset| preset.return_value.as_ref());
        let (text, authority) = match (&api.settings.request.return_value, by_preset) {
            (Some(text), _) => (text.clone(), Authority::ReturnValue),
            (None, Some(text)) => (text.clone(), Authority::Preset),
            (None, None) => {
                let failure = ty.as_enum().and_then(|found| {
                    Some(api.member_value(found, failing_member(found.enumerators())?))
                });
                return Ok(Status { ty, failure, authority: Authority::Inferred, is_main: true });
            }
        };
        let mut value = api.value(&text, &[]);
        if let Some(found) = ty.as_enum()
            && is_identifier(&text)
            && !api.is_macro(&text)
        {
            let members = found.enumerators();
            let Some(member) = members.iter().find(|member| member.name == text) else {
                let error = api
                    .error(format!("`{text}` is not a member of `{}`", ty.spelling(Language::Cxx)));
                let error = error.suggest(&text, members.iter().map(|member| member.name));
                return Err(error.help("name one with --return-value"));
            };
            value = api.member_value(found, *member);
        }
        Ok(Status { ty, failure: Some(value), authority, is_main: true })
    }

    /// The status that `ty` is. The name that is nearest to how it is written decides.
    pub fn of(&self, ty: Type<'a>) -> Option<&Status<'a>> {
        for typedef in ty.typedefs() {
            let has_name = |status: &&Status<'a>| matches!(status.ty.kind, TypeKind::Typedef(named) if named.name.text == typedef.name.text);
            if let Some(status) = self.given.iter().rfind(has_name)
                && ty.as_enum().is_none()
            {
                return Some(status);
            }
        }
        // Each name of an enum means the same, but a typedef of `int` does not stand for all `int`.
        let covers = |status: &&Status<'a>| {
            (!matches!(status.ty.kind, TypeKind::Typedef(_)) || ty.as_enum().is_some())
                && status.ty.is_same(ty)
                && is_boolean(status.ty) == is_boolean(ty)
        };
        self.given.iter().rfind(covers).or_else(|| self.inferred.get(&EnumKey::of(ty.as_enum()?)))
    }
}

/// Whether zero means "no" in `ty`: it is `bool`, or a library's own name for that.
pub(crate) fn is_boolean(ty: Type<'_>) -> bool {
    let says_bool =
        |word: &String| word.ends_with("bool") || word.ends_with("boolean") || word == "bool32";
    match ty.as_builtin() {
        Some(Builtin::Bool) => true,
        Some(_) => ty.typedefs().any(|typedef| words(typedef.name.text).iter().any(says_bool)),
        None => false,
    }
}

/// The type that `--status-type` or the preset names.
fn named_type<'a>(api: &mut Api<'a>) -> Result<Option<Type<'a>>, Diagnostic> {
    let Some(name) = api.settings.request.status_type.clone() else {
        let by_preset = api.settings.preset.and_then(|preset| preset.status_type.as_ref());
        return Ok(by_preset.and_then(|name| api.type_named(name)));
    };
    match api.type_named(&name) {
        Some(ty) => Ok(Some(ty)),
        None => {
            let error = api.error(format!("no type is named `{name}`"));
            Err(error.suggest(&name, api.result_type_names().iter().map(String::as_str)))
        }
    }
}

/// An enum by the name that it is first used by, and how many functions return it.
struct Candidate<'a> {
    ty: Type<'a>,
    count: usize,
}

/// Every status enum that a function hands back, and the one that most functions return.
fn infer<'a>(api: &Api<'a>) -> (FxHashMap<EnumKey<'a>, Status<'a>>, Option<Type<'a>>) {
    let mut candidates: FxHashMap<EnumKey<'a>, Candidate<'a>> = FxHashMap::default();
    for function in &api.functions {
        let signature = function.declaration.signature;
        if let Some(found) = signature.result.as_enum() {
            let first_use = Candidate { ty: signature.result.unqualified(), count: 0 };
            candidates.entry(EnumKey::of(found)).or_insert(first_use).count += 1;
        }
        let pointees = signature.parameters.iter().filter_map(|parameter| parameter.ty.pointee());
        for ty in pointees.chain(member_types(signature.result)) {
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
        let failure = failing_member(found.enumerators());
        let has_success = found.enumerators().iter().any(|member| means_success(member.name));
        let mut names = ty.typedefs().map(|typedef| typedef.name.text).chain(found.name.tag);
        if !has_success && !(names.any(names_a_status_type) && (failure.is_some() || count > 0)) {
            continue;
        }
        let failure = failure.map(|member| api.member_value(found, member));
        statuses.insert(key, Status { ty, failure, authority: Authority::Inferred, is_main: true });
        // The name settles a tie, so that the order of a hash table never shows.
        let rank = (count, std::cmp::Reverse((key.name, key.first_member)));
        if count > 0 && most_returned.is_none_or(|(best, _)| rank > best) {
            most_returned = Some((rank, ty));
        }
    }
    (statuses, most_returned.map(|(_, ty)| ty))
}

fn member_types<'a>(ty: Type<'a>) -> impl Iterator<Item = Type<'a>> {
    let members = match ty.resolved().kind {
        TypeKind::Record(record) => record.body().map_or(&[][..], |body| body.members),
        _ => &[],
    };
    members.iter().map(|member| member.ty)
}
