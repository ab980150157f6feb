//! Finds and reads the files of a configuration folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rocm_gen_parse::source::refuse_too_much_text;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, Tree, folder};

/// The text of a configuration folder.
#[derive(Debug)]
pub struct Files {
    pub(crate) definitions: Source,
    /// In the order of the output.
    pub(crate) groups: Vec<GroupFile>,
    pub(crate) configs: PathBuf,
    has_unit_folder: bool,
}

#[derive(Debug)]
pub(crate) struct GroupFile {
    pub source: Source,
    pub is_unit: bool,
}

impl Files {
    /// Reads `configs`. Files among `other_inputs` are not groups, even if they lie there.
    pub fn read(
        configs: &Path,
        other_inputs: &[&Path],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        Self::read_from(&Tree::default(), configs, other_inputs, diagnostics)
    }

    /// The same, as `tree` has them.
    pub fn read_from(
        tree: &Tree,
        configs: &Path,
        other_inputs: &[&Path],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let mut top = list(tree, configs, diagnostics)?;
        let definitions = tree.read(&configs.join("definitions.yaml")).map_err(|error| {
            diagnostics.fail(error.help("CONFIGS is the folder that holds definitions.yaml"))
        })?;
        top.retain(|path| {
            !matches!(folder::stem(path).as_str(), "definitions" | "test_categories")
        });
        for other in other_inputs {
            let other = other.canonicalize().ok();
            top.retain(|path| other.is_none() || path.canonicalize().ok() != other);
        }
        top.sort_by_cached_key(|path| folder::name(path).to_lowercase());

        let unit = configs.join("unit");
        let has_unit_folder = tree.is_folder(&unit).map_err(|error| diagnostics.fail(error))?;
        let mut paths = if has_unit_folder { list(tree, &unit, diagnostics)? } else { Vec::new() };
        let unit_count = paths.len();
        paths.append(&mut top);
        if paths.is_empty() {
            diagnostics.push(
                Diagnostic::warning("there is no group file here or in unit/").in_file(configs),
            );
        }
        refuse_too_much_text(&paths).map_err(|error| diagnostics.fail(error))?;

        let sources: Vec<_> = paths.par_iter().map(|path| tree.read(path)).collect();
        let mut groups = Vec::new();
        for (index, source) in sources.into_iter().enumerate() {
            if let Some(source) = diagnostics.recover(source) {
                groups.push(GroupFile { source, is_unit: index < unit_count });
            }
        }
        Ok(Self { definitions, groups, configs: configs.to_owned(), has_unit_folder })
    }

    /// Where the configuration keeps its categories, if it has any.
    pub fn categories_path(&self) -> PathBuf {
        self.configs.join("test_categories.yaml")
    }

    /// Every file that was read, and every folder that was listed.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = vec![self.configs.clone(), self.definitions.path().to_owned()];
        if self.has_unit_folder {
            inputs.push(self.configs.join("unit"));
        }
        for group in &self.groups {
            inputs.push(group.source.path().to_owned());
        }
        inputs
    }
}

fn list(tree: &Tree, place: &Path, diagnostics: &mut Diagnostics) -> Result<Vec<PathBuf>, Failed> {
    let mut files = Vec::new();
    for path in tree.files(place, &["yaml", "yml"]).map_err(|error| diagnostics.fail(error))? {
        if folder::has_extension(&path, &["yaml"]) {
            files.push(path);
        } else {
            let warning = Diagnostic::warning("only *.yaml files are read").in_file(&path);
            diagnostics.push(warning.help("rename it if it is a group"));
        }
    }
    Ok(files)
}
