//! The names by which a case picks some machines.

use rocm_gen_parse::{Diagnostic, TargetId};

use super::advice::correction;
use super::gpus::{self, Gpus, SPIRV};
use crate::Machine;

pub(crate) const PLATFORMS: [&str; 2] = ["amd", "nvidia"];
pub(crate) const SYSTEMS: [&str; 3] = ["linux", "windows", "wsl"];
pub(crate) const PAIRS: [&str; 6] =
    ["amd_linux", "amd_windows", "amd_wsl", "nvidia_linux", "nvidia_windows", "nvidia_wsl"];
pub(crate) const ASAN: &str = "asan";

const DECLARE_HELP: &str = "if it is a new GPU, add it to `architectures` in definitions.yaml";

/// A name for some machines, such as `amd_linux`, `linux_gfx11*` or `asan`.
///
/// A machine has to meet each condition that is set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// Its spelling, in lower case.
    pub text: String,
    pub(crate) platform: Option<&'static str>,
    pub(crate) os: Option<&'static str>,
    pub(crate) gpu: Option<GpuPattern>,
    pub(crate) needs_spirv: bool,
    pub(crate) needs_asan: bool,
    /// It matches only a build that is given this very name.
    pub(crate) is_unknown: bool,
}

/// A processor, a family or a generic architecture, with any features.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GpuPattern {
    pub id: TargetId,
    /// `id` for each known processor that it stands for.
    pub members: Vec<TargetId>,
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

pub(crate) fn is_architecture(text: &str, gpus: &Gpus) -> bool {
    text == SPIRV || GpuPattern::parse(text, gpus).is_some()
}

impl GpuPattern {
    fn parse(text: &str, gpus: &Gpus) -> Option<Self> {
        let id = TargetId::parse(text).filter(|id| gpus.is_gpu_name(&id.processor))?;
        Some(Self { members: gpus.expand(&id), id })
    }

    /// A feature that the pattern sets has to be set so on `gpu` too.
    fn matches(&self, gpu: &TargetId) -> bool {
        let is_named = gpus::is_in_family(&self.id.processor, &gpu.processor)
            || self.members.iter().any(|member| member.processor == gpu.processor);
        is_named
            && (self.id.sramecc.is_none() || self.id.sramecc == gpu.sramecc)
            && (self.id.xnack.is_none() || self.id.xnack == gpu.xnack)
    }

    pub fn sets_features(&self) -> bool {
        self.id.sramecc.is_some() || self.id.xnack.is_some()
    }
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
        if target.is_unknown
            && let Some(help) = correction(&target.text, gpus)
        {
            return Err(invalid().help(help));
        }
        Ok(target)
    }

    fn split(text: String, gpus: &Gpus) -> Self {
        let mut target = Self::default();
        let (first, rest) = text.split_once('_').unwrap_or((&text, ""));
        let mut architecture = None;
        if PLATFORMS.contains(&&*text) || PAIRS.contains(&&*text) {
            target.platform = among(&PLATFORMS, first);
            target.os = among(&SYSTEMS, rest);
        } else if SYSTEMS.contains(&&*text) {
            target.os = among(&SYSTEMS, first);
        } else if is_architecture(&text, gpus) {
            architecture = Some(&*text);
        } else if SYSTEMS.contains(&first) && is_architecture(rest, gpus) {
            target.os = among(&SYSTEMS, first);
            architecture = Some(rest);
        } else if text == ASAN {
            target.needs_asan = true;
        } else {
            target.is_unknown = true;
        }
        if let Some(architecture) = architecture {
            target.needs_spirv = architecture == SPIRV;
            target.gpu = GpuPattern::parse(architecture, gpus);
        }
        Self { text, ..target }
    }

    /// Whether it names `machine`, if that is taken to have the operating system `os`.
    pub(crate) fn matches(&self, machine: &Machine, os: &str) -> bool {
        if self.is_unknown {
            return machine.is_called(&self.text);
        }
        let has_gpu = match (&self.gpu, &machine.gpu) {
            (None, _) => true,
            (Some(pattern), Some(gpu)) => pattern.matches(gpu),
            (Some(_), None) => false,
        };
        has_gpu
            && self.platform.is_none_or(|platform| platform == machine.platform)
            && self.os.is_none_or(|wanted| wanted == os)
            && (machine.runs_spirv || !self.needs_spirv)
            && (machine.has_asan || !self.needs_asan)
    }

    /// Whether the GPU, or where its code comes from, decides if the target matches.
    pub(crate) fn depends_on_gpu(&self) -> bool {
        self.gpu.is_some() || self.needs_spirv
    }

    /// A warning, if the target may well match nothing that was meant.
    pub(crate) fn doubt(&self, gpus: &Gpus) -> Option<Doubt> {
        let text = &self.text;
        if self.is_unknown {
            let warning = Diagnostic::warning(format!("the target `{text}` is not known"));
            return Some(Doubt::Other(
                warning.help(
                    "it matches only a build whose PLATFORM, OS or ARCH is exactly this name",
                ),
            ));
        }
        let pattern = self.gpu.as_ref()?;
        let name = &pattern.id.processor;
        let never = |cause: String| {
            Diagnostic::warning(format!("the target `{text}` can never match: {cause}"))
        };
        if !gpus.exists(name) {
            if name.ends_with('*') {
                return Some(Doubt::Other(
                    never("no known GPU is of that family".to_owned()).help("if the family is new, add one of its GPUs to `architectures` in definitions.yaml"),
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
        let mut lacking = None;
        for member in &pattern.members {
            lacking = Some(gpus::lacking_feature(member)?);
        }
        Some(Doubt::Other(never(format!("{name} has no {}", lacking?))))
    }
}
