//! What is known of ROCm's APIs beyond their headers.

mod no_gpu;
mod table;

use rocm_gen_parse::Diagnostic;

use self::table::PRESETS;

/// What is known of one API.
#[derive(Debug)]
pub struct Preset {
    /// What `--api` calls it.
    pub name: &'static str,
    /// How its main header is included, in each release, newest first.
    pub(crate) header: &'static [&'static str],
    /// The library's other headers, each read where it exists.
    pub(crate) more_headers: &'static [&'static str],
    /// What the library exports that no header declares.
    pub(crate) declarations: Option<&'static str>,
    /// Whether it is picked by `--api` alone, since another preset has the same header.
    pub(crate) is_whole_library: bool,
    /// Whether its headers need HIP's platform macro.
    pub(crate) uses_hip: bool,
    pub(crate) export_macro: Option<&'static str>,
    pub(crate) prefixes: &'static [&'static str],
    /// How the names start that its headers declare for another API, which need no warning.
    pub(crate) other_prefixes: &'static [&'static str],
    /// How the names start that a build or a release of the library may lack.
    pub(crate) optional_prefixes: &'static [&'static str],
    /// The macro behind which its headers declare more.
    pub feature_macro: Option<&'static str>,
    /// Functions that look like API and are not.
    pub(crate) not_exported: &'static [&'static str],
    pub(crate) status_type: Option<&'static str>,
    pub(crate) return_value: Option<&'static str>,
    /// What its error-string function says of a value that has no name.
    pub unknown_status: Option<&'static str>,
    /// What some functions of the real library do on a machine with no GPU.
    pub(crate) functions: &'static [PresetFunction],
}

/// What one function does on a machine with no GPU.
#[derive(Debug)]
pub(crate) struct PresetFunction {
    pub name: &'static str,
    /// A C expression. An error-string function returns it for a code that has no name.
    pub returns: Option<&'static str>,
    pub stores: &'static [PresetStore],
    /// Statements that do the real work. They may use `<stdlib.h>` and `<string.h>`, and
    /// `$result` for the result's type, which has another name in a source without the header.
    pub body: Option<&'static str>,
}

#[derive(Debug)]
pub(crate) struct PresetStore {
    /// Counted from 0.
    pub parameter: usize,
    /// A C expression.
    pub value: &'static str,
}

impl Preset {
    /// What a preset has unless it says otherwise.
    const PLAIN: Self = Self {
        name: "",
        header: &[],
        more_headers: &[],
        declarations: None,
        is_whole_library: false,
        uses_hip: false,
        export_macro: None,
        prefixes: &[],
        other_prefixes: &[],
        optional_prefixes: &[],
        feature_macro: None,
        not_exported: &[],
        status_type: None,
        return_value: None,
        unknown_status: None,
        functions: &[],
    };

    pub(crate) fn all() -> &'static [Self] {
        PRESETS
    }

    /// The preset whose header has this file name.
    pub(crate) fn for_header(file_name: &str) -> Option<&'static Self> {
        Self::all()
            .iter()
            .find(|preset| !preset.is_whole_library && preset.file_name() == file_name)
    }

    /// The preset that has this name, or whose header has it.
    pub(crate) fn named(name: &str) -> Result<&'static Self, Diagnostic> {
        let plain = |name: &str| name.to_lowercase().replace('-', "_");
        let by_name = Self::all().iter().find(|preset| plain(preset.name) == plain(name));
        if let Some(preset) = by_name.or_else(|| Self::for_header(&format!("{}.h", plain(name)))) {
            return Ok(preset);
        }
        let names: Vec<&str> = Self::all().iter().map(|preset| preset.name).collect();
        let error = Diagnostic::error(format!("no preset is named `{name}`"));
        let error = error.suggest(name, names.iter().copied());
        Err(error.help(format!("the presets are {}", names.join(", "))))
    }

    /// The preset that the original script was written for. Its export macro is enough to pick it.
    pub(crate) fn hiptensor() -> &'static Self {
        PRESETS.iter().find(|preset| preset.name == "hiptensor").expect("it is in the table")
    }

    pub(crate) fn file_name(&self) -> &str {
        self.header[0].rsplit('/').next().unwrap_or_default()
    }

    /// Whether its headers are included from `folder`, as `hip` is for `hip/hip_runtime_api.h`.
    pub(crate) fn is_in_folder(&self, folder: &str) -> bool {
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
            assert_eq!(Preset::named(preset.name).unwrap().name, preset.name);
            let by_header = Preset::for_header(preset.file_name()).unwrap();
            assert_eq!(by_header.name == preset.name, !preset.is_whole_library, "{}", preset.name);
        }

        assert_eq!(Preset::named("HIP-runtime-api").unwrap().name, "hip");
    }
}
