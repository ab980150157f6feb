//! The names by which a case picks some builds.

use rocm_gen_parse::{Diagnostic, spelling};

use crate::model::gpus::{self, Gpus, SPIRV, has_shape_of_architecture};

pub(crate) const PLATFORMS: [&str; 2] = ["amd", "nvidia"];
pub(crate) const SYSTEMS: [&str; 3] = ["linux", "windows", "wsl"];
const PAIRS: [&str; 6] =
    ["amd_linux", "amd_windows", "amd_wsl", "nvidia_linux", "nvidia_windows", "nvidia_wsl"];
const ASAN: &str = "asan";
/// One letter from `asan`, but no slip.
const OTHER_SANITIZERS: [&str; 3] = ["lsan", "msan", "tsan"];

const DECLARE_HELP: &str = "if it is a new GPU, add it to `architectures` in definitions.yaml";

/// A name for some builds, such as `amd_linux`, `linux_gfx11*` or `asan`.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its spelling, in lower case.
    pub text: String,
    pub(crate) platform: Option<&'static str>,
    pub(crate) os: Option<&'static str>,
    /// Where the architecture starts in `text`.
    architecture: Option<usize>,
}

/// Why a valid target may not be what was meant.
pub(crate) enum Doubt {
    /// It is one slip from a real architecture.
    Slip(Diagnostic),
    /// It is not known, or can never match.
    Other(Diagnostic),
}

fn among(known: &[&'static str], word: &str) -> Option<&'static str> {
    known.iter().copied().find(|known| *known == word)
}

impl Target {
    /// Reads a target. One that is malformed or misspelt is an error; one merely unknown is not.
    pub(crate) fn parse(spelling: &str, gpus: &Gpus) -> Result<Self, Diagnostic> {
        let text = spelling.to_ascii_lowercase();
        let invalid = || Diagnostic::error(format!("`{spelling}` is not a valid target"));
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-+:*".contains(&byte);
        if text.is_empty() || !text.bytes().all(is_allowed) {
            let parts = text.split(|char: char| char.is_whitespace() || ".,;/|".contains(char));
            let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            return Err(if parts.len() > 1 {
                invalid().help(format!("did you mean the list `[{}]`?", parts.join(", ")))
            } else {
                invalid().help("targets look like amd_linux, gfx942, linux_gfx11* or asan")
            });
        }
        let target = Self::split(text, gpus);
        if !target.is_known()
            && let Some(help) = correction(&target.text, gpus)
        {
            return Err(invalid().help(help));
        }
        Ok(target)
    }

    fn split(text: String, gpus: &Gpus) -> Self {
        let is_architecture = |text: &str| {
            has_shape_of_architecture(text)
                || (gpus.is_declared(gpus::processor(text)) && gpus::has_valid_features(text))
        };
        let (mut platform, mut os) = (among(&PLATFORMS, &text), among(&SYSTEMS, &text));
        let mut architecture = None;
        if is_architecture(&text) {
            architecture = Some(0);
        } else if let Some((first, rest)) = text.split_once('_') {
            if PAIRS.contains(&text.as_str()) {
                platform = among(&PLATFORMS, first);
                os = among(&SYSTEMS, rest);
            } else if SYSTEMS.contains(&first) && is_architecture(rest) {
                os = among(&SYSTEMS, first);
                architecture = Some(first.len() + 1);
            }
        }
        Self { text, platform, os, architecture }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.platform.is_some()
            || self.os.is_some()
            || self.architecture.is_some()
            || self.is_asan()
    }

    pub(crate) fn is_asan(&self) -> bool {
        self.text == ASAN
    }

    pub(crate) fn architecture(&self) -> Option<&str> {
        self.architecture.map(|start| &self.text[start..])
    }

    /// A warning, if the target may well match nothing that was meant.
    pub(crate) fn doubt(&self, gpus: &Gpus) -> Option<Doubt> {
        let text = &self.text;
        if !self.is_known() {
            let warning = Diagnostic::warning(format!("the target `{text}` is not known"));
            return Some(Doubt::Other(
                warning.help("it matches only a build that is given this very name"),
            ));
        }
        let target_id = self.architecture()?;
        let name = gpus::processor(target_id);
        let never = |cause: String| {
            Diagnostic::warning(format!("the target `{text}` can never match: {cause}"))
        };
        if !gpus.exists(name) {
            if name.ends_with('*') {
                return Some(Doubt::Other(
                    never("no known GPU is of that family".to_owned()).help(DECLARE_HELP),
                ));
            }
            let warning = Diagnostic::warning(format!("the architecture `{name}` is not known"));
            return Some(match gpus.intended(name) {
                Some(real) => {
                    Doubt::Slip(warning.help(format!("did you mean `{real}`?")).help(DECLARE_HELP))
                }
                None => Doubt::Other(warning.help(DECLARE_HELP)),
            });
        }
        let mut processors = gpus.members(name);
        if processors.is_empty() {
            processors.push(name);
        }
        for feature in gpus::features(target_id) {
            let bare = feature.trim_end_matches(['+', '-']);
            if processors.iter().all(|processor| gpus::lacks_feature(processor, feature)) {
                return Some(Doubt::Other(never(format!("{name} has no {bare}"))));
            }
            if gpus::features(target_id).any(|other| other.starts_with(bare) && other != feature) {
                return Some(Doubt::Other(never(format!("{bare} is either on or off"))));
            }
        }
        None
    }
}

/// What to write instead, if `text` is a failed try at a known target.
pub(crate) fn correction(text: &str, gpus: &Gpus) -> Option<String> {
    if matches!(text, "true" | "false" | "yes" | "no" | "all" | "always") {
        return Some("name the targets; `[amd, nvidia]` is all of them".to_owned());
    }
    match intended_words(text, gpus) {
        Some(intended) => Some(format!("did you mean `{intended}`?")),
        None => architecture_advice(text, gpus),
    }
}

/// The target that `text` is with a word misspelt, cut short, swapped or added.
fn intended_words(text: &str, gpus: &Gpus) -> Option<String> {
    if OTHER_SANITIZERS.contains(&text) {
        return None;
    }
    if text.contains('_')
        && let Some(pair) = PAIRS.into_iter().find(|pair| pair.starts_with(text))
    {
        return Some(pair.to_owned());
    }
    let known = PAIRS.into_iter().chain(PLATFORMS).chain(SYSTEMS).chain([ASAN, SPIRV]);
    if let Some(intended) = spelling::intended(text, known) {
        return Some(intended.to_owned());
    }
    let (first, rest) = text.split_once(['_', '-'])?;
    let swapped = format!("{rest}_{first}");
    if PLATFORMS.contains(&first) && Target::split(rest.to_owned(), gpus).architecture.is_some() {
        Some(rest.to_owned())
    } else if PAIRS.contains(&swapped.as_str()) {
        Some(swapped)
    } else if has_shape_of_architecture(rest) {
        Some(format!("{}_{rest}", spelling::intended(first, SYSTEMS)?))
    } else {
        None
    }
}

fn architecture_advice(text: &str, gpus: &Gpus) -> Option<String> {
    let version_start = text.find(|char: char| char.is_ascii_digit()).unwrap_or(text.len());
    let (letters, version) = text.split_at(version_start);
    let letters = letters.trim_end_matches(['_', '-']).rsplit('_').next().unwrap_or_default();
    let is_misspelt_gfx = !version.is_empty() && spelling::intended(letters, ["gfx"]).is_some();
    if !text.contains("gfx") && !text.contains('*') && !is_misspelt_gfx {
        return None;
    }
    let respelt = format!("gfx{version}");
    let name = gpus::processor(&respelt);
    let family = format!("{}*", name.trim_end_matches('x'));
    let is_family = !version.is_empty() && !name.ends_with('*') && gpus.members(&family).len() > 1;
    let general = "architectures look like gfx942, gfx942:xnack+, gfx11* or linux_gfx942";
    Some(match gpus.intended(name) {
        _ if gpus.exists(name) && gpus::has_valid_features(&respelt) => {
            format!("did you mean `{respelt}`?")
        }
        _ if gpus.exists(name) => general.to_owned(),
        _ if is_family && name.ends_with('x') => format!("did you mean `{family}`?"),
        Some(real) if is_family => format!("did you mean `{real}`, or the family `{family}`?"),
        Some(real) => format!("did you mean `{real}`?"),
        None if is_family => format!("did you mean `{family}`?"),
        // It may be a GPU to come, and gets the warning for a target that is not known.
        None if text == respelt
            && version.len() > 2
            && version.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            return None;
        }
        None => general.to_owned(),
    })
}
