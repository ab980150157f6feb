//! What is being built for, and which targets match it.

use std::path::Path;

use rocm_gen_parse::{Diagnostic, Diagnostics, spelling};

use crate::model::gpus::{self, Gpus, has_shape_of_architecture, is_in_family};
use crate::model::target::{Doubt, PLATFORMS, SYSTEMS, Target, correction};
use crate::read::tag;

const ORDER_HELP: &str = "the order is CONFIGS PLATFORM OS ARCH HEADER";

/// What is being built for. A part that is `None` is left open.
#[derive(Clone, Debug, Default)]
pub struct Build {
    pub(crate) platform: Option<String>,
    pub(crate) os: Option<String>,
    pub(crate) architectures: Option<Vec<Architecture>>,
    has_asan: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    /// A processor or a target ID, such as `gfx942:xnack+`.
    pub id: String,
    /// Its processor, and the members or the generic architecture that it also goes by.
    names: Vec<String>,
}

impl Architecture {
    pub fn new(id: &str, gpus: &Gpus) -> Self {
        let processor = gpus::processor(id);
        let mut names = vec![processor];
        names.extend(gpus.generic_of(processor));
        for member in gpus.members(processor) {
            names.push(member);
            names.extend(gpus.generic_of(member));
        }
        Self { id: id.to_owned(), names: names.into_iter().map(str::to_owned).collect() }
    }

    /// Whether it is the processor or of the family in `wanted`, and has each of its features.
    fn is_covered_by(&self, wanted: &str) -> bool {
        let wanted_name = gpus::processor(wanted);
        let is_named = |name: &String| {
            name == wanted_name
                || is_in_family(wanted_name, name)
                || is_in_family(name, wanted_name)
        };
        self.names.iter().any(is_named)
            && gpus::features(wanted)
                .all(|feature| gpus::features(&self.id).any(|has| has == feature))
    }
}

impl Build {
    /// `architectures` is a list with `;` or `,` between its items. Letter case does not matter.
    pub fn new(
        platform: &str,
        os: &str,
        architectures: &str,
        has_asan: bool,
    ) -> Result<Self, Diagnostic> {
        let is_name = has_shape_of_architecture(architectures) || SYSTEMS.contains(&architectures);
        if architectures.contains(['/', '\\', '.'])
            || (!is_name && Path::new(architectures).is_file())
        {
            let error = Diagnostic::error(format!("ARCH is `{architectures}`, which is a path"));
            let help = "an empty variable may have dropped an argument; put it in quotes";
            return Err(error.help(ORDER_HELP).help(help));
        }
        let gpus = Gpus::of_llvm();
        let mut list = Vec::new();
        for item in architectures.split([';', ',', ' ']).filter(|item| !item.is_empty()) {
            tag::check_whole(item)
                .map_err(|error| error.help(format!("ARCH has `{item}`, which becomes a tag")))?;
            list.push(Architecture::new(&item.to_lowercase(), &gpus));
        }
        Ok(Self {
            platform: Some(checked_name("platform", platform, &PLATFORMS)?),
            os: Some(checked_name("OS", os, &SYSTEMS)?),
            architectures: Some(list),
            has_asan: Some(has_asan),
        })
    }

    /// The builds that match all the targets in the list `description`, with the rest left open.
    pub(crate) fn described_by(description: &str, gpus: &Gpus) -> Result<Self, Diagnostic> {
        let mut build = Self::default();
        for word in description.split([',', ';']) {
            let target = Target::parse(word.trim(), gpus)?;
            if let Some(Doubt::Slip(warning)) = target.doubt(gpus) {
                return Err(warning.into_error());
            }
            let conflicts = |wanted: Option<&str>, given: &Option<String>| {
                wanted.is_some() && given.is_some() && wanted != given.as_deref()
            };
            if conflicts(target.platform, &build.platform) || conflicts(target.os, &build.os) {
                let error = Diagnostic::error(format!("no build is all of `{description}`"));
                return Err(error.help("give --target once for each build"));
            }
            build.narrow_to(&target, gpus);
        }
        Ok(build)
    }

    /// Fills in the parts that `target` names.
    pub(crate) fn narrow_to(&mut self, target: &Target, gpus: &Gpus) {
        if let Some(platform) = target.platform {
            self.platform = Some(platform.to_owned());
        }
        if let Some(os) = target.os {
            self.os = Some(os.to_owned());
        }
        if target.is_asan() {
            self.has_asan = Some(true);
        }
        let id = if target.is_known() { target.architecture() } else { Some(target.text.as_str()) };
        if let Some(id) = id {
            self.architectures.get_or_insert_default().push(Architecture::new(id, gpus));
        }
    }

    /// The same build for other architectures.
    pub(crate) fn with_architectures(&self, ids: &[impl AsRef<str>], gpus: &Gpus) -> Self {
        let architectures = ids.iter().map(|id| Architecture::new(id.as_ref(), gpus)).collect();
        Self { architectures: Some(architectures), ..self.clone() }
    }

    pub(crate) fn architecture_ids(&self) -> Vec<&str> {
        self.architectures.iter().flatten().map(|architecture| architecture.id.as_str()).collect()
    }

    /// Warns of each name that no known target can match.
    pub(crate) fn report_unknown_names(&self, gpus: &Gpus, diagnostics: &mut Diagnostics) {
        let mut unknown = Vec::new();
        unknown.extend(self.platform.as_deref().filter(|name| !PLATFORMS.contains(name)));
        unknown.extend(self.os.as_deref().filter(|name| !SYSTEMS.contains(name)));
        for id in self.architecture_ids() {
            let name = gpus::processor(id);
            let is_real =
                gpus.is_declared(name) || (has_shape_of_architecture(id) && gpus.exists(name));
            // Where a build has no GPU architecture, hip-tests passes the OS again.
            if !(is_real && gpus::has_valid_features(id) || SYSTEMS.contains(&id)) {
                unknown.push(id);
            }
        }
        for name in unknown {
            let warning = Diagnostic::warning(format!(
                "`{name}` is not a known platform, OS or architecture"
            ));
            let fallback = || "only a target of this very name matches it".to_owned();
            diagnostics.push(warning.help(correction(name, gpus).unwrap_or_else(fallback)));
        }
    }

    /// The tags for the architectures: each processor, and each target ID too.
    pub(crate) fn architecture_tags(&self) -> Vec<&str> {
        let mut tags = Vec::new();
        for id in self.architecture_ids() {
            for tag in [gpus::processor(id), id] {
                if !tags.contains(&tag) {
                    tags.push(tag);
                }
            }
        }
        tags
    }

    /// Whether this is one of the target's builds; `None` if that depends on a part left open.
    pub(crate) fn matches(&self, target: &Target) -> Option<bool> {
        if target.is_asan() {
            return self.has_asan;
        }
        if !target.is_known() {
            return Some(self.is_named(&target.text));
        }
        let same = |wanted: Option<&str>, actual: &Option<String>| match (wanted, actual) {
            (None, _) => Some(true),
            (Some(wanted), Some(actual)) => Some(wanted == actual),
            (Some(_), None) => None,
        };
        let architecture = match (target.architecture(), &self.architectures) {
            (None, _) => Some(true),
            (Some(wanted), Some(list)) => {
                Some(list.iter().any(|actual| actual.is_covered_by(wanted)))
            }
            (Some(_), None) => None,
        };
        let parts =
            [same(target.platform, &self.platform), same(target.os, &self.os), architecture];
        if parts.contains(&Some(false)) {
            Some(false)
        } else if parts.contains(&None) {
            None
        } else {
            Some(true)
        }
    }

    /// Whether `text` is one of the build's names, or two of them joined by `_`.
    fn is_named(&self, text: &str) -> bool {
        let mut names = self.architecture_ids();
        names.extend(self.platform.as_deref());
        names.extend(self.os.as_deref());
        names.iter().any(|first| match text.strip_prefix(first) {
            Some("") => true,
            Some(rest) => rest.strip_prefix('_').is_some_and(|second| names.contains(&second)),
            None => false,
        })
    }
}

/// A name that is merely unknown passes; one that is misspelt or in the wrong place does not.
fn checked_name(what: &str, text: &str, known: &[&'static str]) -> Result<String, Diagnostic> {
    let text = text.to_lowercase();
    if known.contains(&text.as_str()) {
        return Ok(text);
    }
    if let Some(intended) = spelling::intended(&text, known.iter().copied()) {
        return Err(Diagnostic::error(format!(
            "unknown {what} `{text}`; did you mean `{intended}`?"
        )));
    }
    let is_misplaced = PLATFORMS.contains(&text.as_str()) || SYSTEMS.contains(&text.as_str());
    if is_misplaced || has_shape_of_architecture(&text) {
        return Err(Diagnostic::error(format!("`{text}` is no {what}")).help(ORDER_HELP));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(build: &str, target: &str) -> Option<bool> {
        let gpus = Gpus::of_llvm();
        Build::described_by(build, &gpus).unwrap().matches(&Target::parse(target, &gpus).unwrap())
    }

    #[test]
    fn a_generic_architecture_and_its_members_match_both_ways() {
        assert_eq!(matches("gfx11-generic", "gfx1100"), Some(true));
        assert_eq!(matches("gfx1151", "gfx11-generic"), Some(true));
        assert_eq!(matches("gfx11-generic", "gfx115*"), Some(true));
        assert_eq!(matches("gfx1100", "gfx1101"), Some(false));
        assert_eq!(matches("gfx9-generic", "gfx90a"), Some(false));
    }

    #[test]
    fn a_feature_must_be_in_the_target_id() {
        assert_eq!(matches("gfx942:sramecc+:xnack+", "gfx942:xnack+"), Some(true));
        assert_eq!(matches("gfx942", "gfx942:xnack+"), Some(false));
    }

    #[test]
    fn an_open_part_leaves_the_answer_open_unless_another_decides() {
        assert_eq!(matches("gfx942", "linux_gfx942"), None);
        assert_eq!(matches("amd_windows", "linux_gfx942"), Some(false));
        assert_eq!(matches("amd_linux", "asan"), None);
    }
}
