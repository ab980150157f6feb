//! What is known of ROCm's APIs beyond their headers, from `presets.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rocm_gen_parse::Diagnostic;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Preset {
    #[serde(skip)]
    pub name: String,
    /// How its main header is included, in each release, newest first.
    pub header: Vec<String>,
    /// The library's other headers, each read where it exists.
    pub more_headers: Vec<String>,
    /// What the library exports that no header declares.
    pub declarations: Option<ExtraDeclarations>,
    /// Whether it is picked by `--api` alone, since another preset has the same header.
    pub is_whole_library: bool,
    /// Whether its headers need HIP's platform macro.
    pub uses_hip: bool,
    pub export_macro: Option<String>,
    pub prefixes: Vec<String>,
    /// How the names start that its headers declare for another API, which need no warning.
    pub other_prefixes: Vec<String>,
    /// Functions that look like API and are not.
    pub not_exported: Vec<String>,
    pub status_type: Option<String>,
    pub return_value: Option<String>,
    /// What its error-string function says of a value that has no name.
    pub unknown_status: Option<String>,
    /// What some functions of the real library do on a machine with no GPU.
    pub functions: BTreeMap<String, PresetFunction>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExtraDeclarations {
    Amdhip64,
}

impl ExtraDeclarations {
    pub fn text(self) -> &'static str {
        match self {
            Self::Amdhip64 => include_str!("amdhip64.h"),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PresetFunction {
    /// A C expression.
    pub returns: Option<String>,
    /// The parameter, counted from 0, that points to a count.
    pub stores_zero_through: Option<usize>,
}

const TEXT: &str = include_str!("presets.yaml");

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| parse(TEXT));

/// Every run with no preset needs this one, and should not pay for parsing all.
static HIPTENSOR: LazyLock<Preset> = LazyLock::new(|| {
    let paragraph = TEXT.split("\n\n").find(|paragraph| paragraph.starts_with("hiptensor:"));
    parse(paragraph.expect("a test reads the presets")).remove(0)
});

fn parse(text: &str) -> Vec<Preset> {
    let by_name: BTreeMap<String, Preset> =
        serde_yaml::from_str(text).expect("a test reads the presets");
    by_name.into_iter().map(|(name, preset)| Preset { name, ..preset }).collect()
}

impl Preset {
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// The preset whose header has this file name.
    pub fn for_header(file_name: &str) -> Option<&'static Self> {
        if !TEXT.contains(file_name) {
            return None;
        }
        Self::all()
            .iter()
            .find(|preset| !preset.is_whole_library && preset.file_name() == file_name)
    }

    /// The preset that has this name, or whose header has it.
    pub fn named(name: &str) -> Result<&'static Self, Diagnostic> {
        let plain = |name: &str| name.to_lowercase().replace('-', "_");
        let by_name = Self::all().iter().find(|preset| plain(&preset.name) == plain(name));
        if let Some(preset) = by_name.or_else(|| Self::for_header(&format!("{}.h", plain(name)))) {
            return Ok(preset);
        }
        let names: Vec<&str> = Self::all().iter().map(|preset| preset.name.as_str()).collect();
        let error = Diagnostic::error(format!("no preset is named `{name}`"));
        let error = error.suggest(name, names.iter().copied());
        Err(error.help(format!("the presets are {}", names.join(", "))))
    }

    /// The preset that the original script was written for. Its export macro is enough to pick it.
    pub fn hiptensor() -> &'static Self {
        &HIPTENSOR
    }

    pub fn file_name(&self) -> &str {
        self.header[0].rsplit('/').next().unwrap_or_default()
    }

    /// Whether its headers are included from `folder`, as `hip` is for `hip/hip_runtime_api.h`.
    pub fn is_in_folder(&self, folder: &str) -> bool {
        self.header
            .iter()
            .any(|header| header.split_once('/').is_some_and(|(own, _)| own == folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_is_found_by_its_name_and_each_header_has_one() {
        for preset in Preset::all() {
            assert_eq!(Preset::named(&preset.name).unwrap().name, preset.name);
            let by_header = Preset::for_header(preset.file_name()).unwrap();
            assert_eq!(by_header.name == preset.name, !preset.is_whole_library, "{}", preset.name);
        }
        assert_eq!(
            format!("{:?}", Preset::hiptensor()),
            format!("{:?}", Preset::named("hiptensor").unwrap())
        );
        assert_eq!(Preset::named("HIP-runtime-api").unwrap().name, "hip");
    }
}
