//! What is being built for, and the machines that this stands for.

use std::collections::BTreeSet;
use std::path::Path;

use rocm_gen_parse::{Diagnostic, Diagnostics, TargetId, spelling};

use super::advice::correction;
use super::gpus::{Gpus, SPIRV, has_shape_of_gpu};
use super::target::{PLATFORMS, SYSTEMS};
use crate::read::tag;
use crate::{Machine, Suite};

const ORDER_HELP: &str = "the order is CONFIGS PLATFORM OS ARCH HEADER";

/// What is being built for.
#[derive(Clone, Debug)]
pub struct Build {
    pub(crate) platform: String,
    pub(crate) os: String,
    architectures: Vec<Architecture>,
    has_asan: bool,
    /// The declared features that its machines lack.
    pub missing_features: BTreeSet<String>,
}

/// One word of ARCH.
#[derive(Clone, Debug)]
struct Architecture {
    /// As it was given, in lower case.
    text: String,
    id: TargetId,
}

impl Build {
    /// `architectures` is a list with `;` or `,` between its items. Letter case does not matter.
    pub fn new(
        platform: &str,
        os: &str,
        architectures: &str,
        has_asan: bool,
    ) -> Result<Self, Diagnostic> {
        let is_name = is_spelt_as_architecture(architectures) || SYSTEMS.contains(&architectures);
        if architectures.contains(['/', '\\', '.'])
            || (!is_name && Path::new(architectures).is_file())
        {
            let error = Diagnostic::error(format!("ARCH is `{architectures}`, which is a path"));
            let help = "an empty variable may have dropped an argument; put it in quotes";
            return Err(error.help(ORDER_HELP).help(help));
        }
        let mut list = Vec::new();
        for item in architectures.split([';', ',', ' ']).filter(|item| !item.is_empty()) {
            tag::check_whole(item)
                .map_err(|error| error.help(format!("ARCH has `{item}`, which becomes a tag")))?;
            let text = item.to_lowercase();
            let Some(id) = TargetId::parse(&text) else {
                let error = Diagnostic::error(format!("ARCH has `{item}`, which is no target ID"));
                return Err(error.help("target IDs look like gfx942 or gfx942:sramecc+:xnack-"));
            };
            list.push(Architecture { text, id });
        }
        Ok(Self {
            platform: checked_name("platform", platform, &PLATFORMS)?,
            os: checked_name("OS", os, &SYSTEMS)?,
            architectures: list,
            has_asan,
            missing_features: BTreeSet::new(),
        })
    }

    /// One machine for each GPU that the build has code for, or one whose GPU is not known.
    pub fn machines(&self, suite: &Suite<'_>) -> Vec<Machine> {
        let gpus = &suite.declared.gpus;
        let without_gpu = self.machine_without_gpu(gpus);
        let mut machines = Vec::new();
        for gpu in self.gpus(gpus) {
            machines.push(Machine { gpu: Some(gpu), ..without_gpu.clone() });
        }
        if self.has_spirv() || machines.is_empty() {
            machines.push(Machine { runs_spirv: self.has_spirv(), ..without_gpu });
        }
        machines
    }

    pub(crate) fn machine_without_gpu(&self, gpus: &Gpus) -> Machine {
        let mut other_names = Vec::new();
        for Architecture { text, id } in &self.architectures {
            if !gpus.is_gpu_name(&id.processor) && text != SPIRV {
                other_names.push(text.clone());
            }
        }
        Machine {
            platform: self.platform.clone(),
            os: self.os.clone(),
            has_asan: self.has_asan,
            other_names,
            missing_features: self.missing_features.clone(),
            ..Machine::default()
        }
    }

    /// The GPUs that it has code for, with a generic architecture's members in its place.
    pub(crate) fn gpus(&self, gpus: &Gpus) -> Vec<TargetId> {
        let mut ids = Vec::new();
        for Architecture { id, .. } in &self.architectures {
            // A name such as `gfx94X` is of its family too.
            if gpus.is_gpu_name(&id.processor) || id.processor.starts_with("gfx") {
                ids.extend(gpus.expand(id));
            }
        }
        ids
    }

    pub(crate) fn has_spirv(&self) -> bool {
        self.architectures.iter().any(|architecture| architecture.text == SPIRV)
    }

    /// Warns of each name that no known target can match.
    pub fn report_unknown_names(&self, suite: &Suite<'_>, diagnostics: &mut Diagnostics) {
        let gpus = &suite.declared.gpus;
        let mut unknown = Vec::new();
        if !PLATFORMS.contains(&self.platform.as_str()) {
            unknown.push(&self.platform);
        }
        if !SYSTEMS.contains(&self.os.as_str()) {
            unknown.push(&self.os);
        }
        for Architecture { text, id } in &self.architectures {
            let is_real = gpus.is_gpu_name(&id.processor) && gpus.exists(&id.processor);
            // Where a build has no GPU architecture, hip-tests passes the OS again.
            if !(is_real || text == SPIRV || SYSTEMS.contains(&text.as_str())) {
                unknown.push(text);
            }
        }
        for name in unknown {
            let warning = Diagnostic::warning(format!(
                "`{name}` is not a known platform, OS or architecture"
            ));
            let fallback =
                || "a rule matches it only if it has exactly this name as a target".to_owned();
            diagnostics.push(warning.help(correction(name, gpus).unwrap_or_else(fallback)));
        }
    }

    /// The tags for the architectures: each processor, and each target ID too.
    pub(crate) fn architecture_tags(&self) -> Vec<&str> {
        let mut tags = Vec::new();
        for Architecture { text, id } in &self.architectures {
            for tag in [id.processor.as_str(), text] {
                if !tags.contains(&tag) {
                    tags.push(tag);
                }
            }
        }
        tags
    }
}

fn is_spelt_as_architecture(text: &str) -> bool {
    text == SPIRV || TargetId::parse(text).is_some_and(|id| has_shape_of_gpu(&id.processor))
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
    if is_misplaced || is_spelt_as_architecture(&text) {
        return Err(
            Diagnostic::error(format!("`{text}` is in the place of the {what}")).help(ORDER_HELP)
        );
    }
    Ok(text)
}
