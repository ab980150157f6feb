//! Finds and reads the files of a configuration folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, folder};

/// The text of a configuration folder.
#[derive(Debug)]
pub struct Files {
    pub(crate) definitions: Source,
    /// In the order of the output.
    pub(crate) groups: Vec<GroupFile>,
    folders: Vec<PathBuf>,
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
        let mut top = list(configs, diagnostics)?;
        let definitions = Source::read(&configs.join("definitions.yaml")).map_err(|error| {
            diagnostics.fail(error.help("CONFIGS is the folder that holds definitions.yaml"))
        })?;
        let others: Vec<_> =
            other_inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        top.retain(|path| {
            !matches!(folder::stem(path).as_str(), "definitions" | "test_categories")
                && (others.is_empty()
                    || !path.canonicalize().is_ok_and(|real| others.contains(&real)))
        });
        top.sort_by_cached_key(|path| folder::name(path).to_lowercase());

        let mut folders = vec![configs.to_owned()];
        folders.extend(Some(configs.join("unit")).filter(|unit| unit.is_dir()));
        let unit = folders.get(1).map_or(Ok(Vec::new()), |unit| list(unit, diagnostics))?;
        let paths = unit
            .par_iter()
            .map(|path| (path, true))
            .chain(top.par_iter().map(|path| (path, false)));
        let groups: Vec<_> = paths
            .map(|(path, is_unit)| Ok(GroupFile { source: Source::read(path)?, is_unit }))
            .collect();
        let groups: Vec<_> =
            groups.into_iter().filter_map(|group| diagnostics.recover(group)).collect();
        if groups.is_empty() {
            diagnostics.push(
                Diagnostic::warning("there is no group file here or in unit/").in_file(configs),
            );
        }
        Ok(Self { definitions, groups, folders })
    }

    /// Every file that was read, and every folder that was listed.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let groups = self.groups.iter().map(|group| group.source.path());
        groups.chain([self.definitions.path()]).chain(self.folders.iter().map(PathBuf::as_path))
    }
}

fn list(place: &Path, diagnostics: &mut Diagnostics) -> Result<Vec<PathBuf>, Failed> {
    let files = folder::files(place, &["yaml", "yml"]).map_err(|error| diagnostics.fail(error))?;
    let (read, ignored): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|path| folder::has_extension(path, &["yaml"]));
    for path in ignored {
        diagnostics.push(
            Diagnostic::warning("only *.yaml files are read")
                .in_file(&path)
                .help("rename it if it is a group"),
        );
    }
    Ok(read)
}
