//! The enums that `--mode strings` gives names to.

use rocm_gen_api::Api;
use rocm_gen_cfront::Language;
use rocm_gen_cfront::types::{Enum, Type};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::to_identifier;

use super::status::Statuses;

/// The checked list of enums.
pub struct NamedEnums<'a>(pub(crate) Vec<NamedEnum<'a>>);

pub(crate) struct NamedEnum<'a> {
    /// What the name of its function starts with.
    pub name: String,
    pub ty: Type<'a>,
    pub definition: &'a Enum<'a>,
    pub is_status: bool,
}

impl<'a> NamedEnums<'a> {
    /// Finds the enums called `names`, or else the API's status enum.
    pub fn find(api: &mut Api<'a>, names: &[String]) -> Result<Self, Diagnostic> {
        let mut names = names.to_vec();
        if names.is_empty() {
            names.extend(api.settings.request.status_type.clone());
        }
        let status = Statuses::new(api, Vec::new()).ok().and_then(|statuses| statuses.main);
        if names.is_empty() {
            let unknown =
                || api.error("no enum is chosen").help("name one with --enum or --status-type");
            names.push(status.ok_or_else(unknown)?.ty.spelling(Language::Cxx));
        }
        let mut enums: Vec<NamedEnum<'a>> = Vec::new();
        for written in &names {
            let name = written.trim().trim_start_matches("enum ");
            let ty = api.type_named(name).or_else(|| api.type_named(written));
            let Some((ty, definition)) = ty.zip(ty.and_then(Type::as_enum)) else {
                let declared = api.reading.main.declarations.enums.iter();
                let known =
                    declared.flat_map(|known| [known.name.tag, known.name.typedef.get()]).flatten();
                return Err(api.error(format!("no enum is named `{name}`")).suggest(name, known));
            };
            let name = to_identifier(name);
            if enums.iter().all(|earlier| earlier.name != name) {
                let is_status = status.is_some_and(|status| status.ty.is_same(ty));
                enums.push(NamedEnum { name, ty, definition, is_status });
            }
        }
        Ok(Self(enums))
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}
