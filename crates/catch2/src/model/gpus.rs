//! The GPU architectures that exist, and how their names are spelt.

use std::collections::BTreeMap;

use rocm_gen_parse::yaml::{Node, Text, Value};
use rocm_gen_parse::{Diagnostics, TargetId};

pub(crate) const SPIRV: &str = "amdgcnspirv";

/// Clang 23's processors, each after the generic architecture whose code runs on it, if there is one.
/// gfx940 and gfx941 are from older releases, which ROCm 6 builds still use.
const PROCESSORS: [(Option<&str>, &str); 11] = [
    (None, "gfx600 gfx601 gfx602 gfx700 gfx701 gfx702 gfx703 gfx704 gfx705"),
    (None, "gfx801 gfx802 gfx803 gfx805 gfx810 gfx908 gfx90a"),
    (Some("gfx9-generic"), "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
    (Some("gfx9-4-generic"), "gfx940 gfx941 gfx942 gfx950"),
    (Some("gfx10-1-generic"), "gfx1010 gfx1011 gfx1012 gfx1013"),
    (Some("gfx10-3-generic"), "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
    (
        Some("gfx11-generic"),
        "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1154",
    ),
    (Some("gfx11-7-generic"), "gfx1170 gfx1171 gfx1172"),
    (Some("gfx12-generic"), "gfx1200 gfx1201"),
    (Some("gfx12-5-generic"), "gfx1250 gfx1251"),
    (Some("gfx13-generic"), "gfx1310"),
];

/// How the names of the processors start that have each feature.
const WITH_XNACK: &[&str] = &["gfx801", "gfx810", "gfx9", "gfx101"];
const WITH_SRAMECC: &[&str] = &["gfx906", "gfx908", "gfx90a", "gfx94", "gfx95", "gfx125"];

/// The processors that are known, from LLVM and from definitions.yaml.
#[derive(Clone, Debug)]
pub(crate) struct Gpus {
    /// Each with its generic architecture, if it has one.
    generics: BTreeMap<String, Option<String>>,
}

impl Gpus {
    pub fn of_llvm() -> Self {
        let mut generics = BTreeMap::new();
        for (generic, processors) in PROCESSORS {
            for processor in processors.split(' ') {
                generics.insert(processor.to_owned(), generic.map(str::to_owned));
            }
        }
        Self { generics }
    }

    /// Adds `architectures`: a list of names, or a mapping of each to its generic architecture.
    pub fn declare(&mut self, architectures: &Node<'_>, diagnostics: &mut Diagnostics) {
        if let Value::Map(entries) = &architectures.value {
            for entry in entries {
                let generic = diagnostics.recover(entry.node.text("a generic architecture"));
                let generic = generic.filter(|generic| generic.ends_with("-generic"));
                self.declare_one(&entry.key, generic, diagnostics);
            }
            return;
        }
        for item in architectures.flattened() {
            if let Some(name) = diagnostics.recover(item.text("an architecture")) {
                self.declare_one(&name, None, diagnostics);
            }
        }
    }

    fn declare_one(
        &mut self,
        name: &Text<'_>,
        generic: Option<Text<'_>>,
        diagnostics: &mut Diagnostics,
    ) {
        if name.is_empty()
            || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        {
            let error = name.span.error(format!("`{}` cannot name an architecture", name.text));
            diagnostics.push(error.help("declare a processor by its name alone, such as gfx1400"));
            return;
        }
        let known = self.generics.entry(name.to_ascii_lowercase()).or_default();
        if let Some(generic) = generic {
            *known = Some(generic.to_ascii_lowercase());
        }
    }

    pub fn processors(&self) -> impl Iterator<Item = &str> {
        self.generics.keys().map(String::as_str)
    }

    pub fn generic_of(&self, processor: &str) -> Option<&str> {
        self.generics.get(processor)?.as_deref()
    }

    /// The processors that a family such as `gfx11*` or a generic architecture stands for.
    pub fn members(&self, name: &str) -> Vec<&str> {
        if !name.ends_with('*') && !name.ends_with("-generic") {
            return Vec::new();
        }
        let is_member = |processor: &&str| {
            is_in_family(name, processor) || self.generic_of(processor) == Some(name)
        };
        self.processors().filter(is_member).collect()
    }

    /// `id` for each processor that it stands for.
    pub fn expand(&self, id: &TargetId) -> Vec<TargetId> {
        let mut ids = Vec::new();
        for member in self.members(&id.processor) {
            ids.push(TargetId { processor: member.to_owned(), ..id.clone() });
        }
        if ids.is_empty() { vec![id.clone()] } else { ids }
    }

    /// Whether `name` is that of a GPU, a family or a generic architecture, known or not.
    pub fn is_gpu_name(&self, name: &str) -> bool {
        self.is_declared(name) || has_shape_of_gpu(name)
    }

    pub fn is_declared(&self, processor: &str) -> bool {
        self.generics.contains_key(processor)
    }

    /// Whether some real GPU goes by this name. NVIDIA's are not listed, and are taken on trust.
    pub fn exists(&self, name: &str) -> bool {
        self.is_declared(name) || !name.starts_with("gfx") || !self.members(name).is_empty()
    }

    /// The real name that becomes `name` by one swap of neighbours, or one character more or less.
    pub fn intended(&self, name: &str) -> Option<&str> {
        let generics = self.generics.values().flatten().map(String::as_str);
        let mut near: Vec<&str> =
            self.processors().chain(generics).filter(|real| is_slip(name, real)).collect();
        // A swap is the likelier slip, and of two neighbours the later GPU is in wider use.
        near.sort_by_key(|real| real.len() == name.len());
        near.pop()
    }
}

fn is_slip(typed: &str, real: &str) -> bool {
    let (typed, real) = (typed.as_bytes(), real.as_bytes());
    let common = typed.iter().zip(real).take_while(|(typed, real)| typed == real).count();
    let (typed, real) = (&typed[common..], &real[common..]);
    let is_swap = match (typed, real) {
        ([first, second, rest @ ..], [real_first, real_second, real_rest @ ..]) => {
            first == real_second && second == real_first && rest == real_rest
        }
        _ => false,
    };
    is_swap || typed.get(1..) == Some(real) || real.get(1..) == Some(typed)
}

pub(crate) fn is_in_family(family: &str, name: &str) -> bool {
    family.strip_suffix('*').is_some_and(|start| name.starts_with(start))
}

/// A feature that `id` sets, and that Clang does not know for its processor.
pub(crate) fn lacking_feature(id: &TargetId) -> Option<&'static str> {
    let is_clangs =
        PROCESSORS.iter().any(|(_, names)| names.split(' ').any(|name| name == id.processor));
    let has =
        |starts: &[&str]| !is_clangs || starts.iter().any(|start| id.processor.starts_with(start));
    if id.xnack.is_some() && !has(WITH_XNACK) {
        Some("xnack")
    } else if id.sramecc.is_some() && !has(WITH_SRAMECC) {
        Some("sramecc")
    } else {
        None
    }
}

/// `id` with each way of setting the features that it leaves open, and first as it is.
pub(crate) fn with_each_setting(id: &TargetId) -> Vec<TargetId> {
    let mut ids = Vec::new();
    for sramecc in [None, Some(true), Some(false)] {
        for xnack in [None, Some(true), Some(false)] {
            let processor = id.processor.clone();
            ids.push(TargetId {
                processor,
                sramecc: id.sramecc.or(sramecc),
                xnack: id.xnack.or(xnack),
            });
        }
    }
    ids
}

/// The platform that has such a GPU.
pub(crate) fn platform_of(processor: &str) -> &'static str {
    if processor.starts_with("sm_") { "nvidia" } else { "amd" }
}

/// Whether `name` is spelt as a processor, a family or a generic architecture.
pub(crate) fn has_shape_of_gpu(name: &str) -> bool {
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(version) = name.strip_prefix("sm_") {
        is_number(version.trim_end_matches(['a', 'f', '*']))
    } else if let Some(version) = name.strip_prefix("gfx") {
        if let Some(start) = version.strip_suffix('*') {
            start.is_empty() || is_number(start)
        } else if let Some(generic) = version.strip_suffix("-generic") {
            generic.split('-').all(is_number)
        } else {
            // A major version, a minor version, and a stepping in hexadecimal.
            match version.as_bytes() {
                [b'6'..=b'9', minor, stepping] | [b'1'..=b'5', b'0'..=b'9', minor, stepping] => {
                    minor.is_ascii_digit() && stepping.is_ascii_hexdigit()
                }
                _ => false,
            }
        }
    } else {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_leads_to_a_real_name() {
        let gpus = Gpus::of_llvm();
        for (typed, real) in
            [("gfx924", "gfx942"), ("gfx9422", "gfx942"), ("gfx94", "gfx942"), ("gfx9a0", "gfx90a")]
        {
            assert_eq!(gpus.intended(typed), Some(real), "{typed}");
        }
        assert_eq!(gpus.intended("gfx970"), None);
    }

    #[test]
    fn a_generic_architecture_is_not_a_family() {
        let gpus = Gpus::of_llvm();
        assert_eq!(gpus.members("gfx12-generic"), ["gfx1200", "gfx1201"]);
        assert_eq!(gpus.members("gfx12*"), ["gfx1200", "gfx1201", "gfx1250", "gfx1251"]);
        assert!(!gpus.members("gfx9-generic").contains(&"gfx90a"));
    }
}
