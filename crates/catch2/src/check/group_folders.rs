//! Tells a source's group by hip-tests' layout: `unit/GROUP/...` or `GROUP/...`.

use std::path::{Path, PathBuf};

use rocm_gen_parse::folder;
use rustc_hash::FxHashMap;

use crate::{Group, Suite};

pub(crate) struct GroupFolders<'g> {
    pub groups: FxHashMap<&'g str, &'g Group<'g>>,
    root: &'g Path,
    /// The end of the root's own path, where the root is `unit` or a group's folder.
    start: PathBuf,
}

impl<'g> GroupFolders<'g> {
    pub fn new(suite: &'g Suite<'_>, root: &'g Path) -> Self {
        let groups: FxHashMap<&str, &Group<'_>> =
            suite.groups.iter().map(|group| (group.name.as_str(), group)).collect();
        let real = root.canonicalize().unwrap_or_default();
        let name = folder::name(&real);
        let is_in_unit = real.parent().is_some_and(|parent| parent.ends_with("unit"));
        let start = match groups.get(name.as_str()) {
            _ if is_in_unit => Path::new("unit").join(name),
            Some(group) if !group.file.is_unit && !real.join("unit").exists() => {
                PathBuf::from(name)
            }
            None if name == "unit" => PathBuf::from(name),
            _ => PathBuf::new(),
        };
        Self { groups, root, start }
    }

    fn folder_of(&self, source: &Path) -> Option<PathBuf> {
        Some(self.start.join(source.parent()?.strip_prefix(self.root).ok()?))
    }

    /// The name of the folder below `unit` that holds `source`.
    pub fn unit_folder_of(&self, source: &Path) -> Option<String> {
        let folder = self.folder_of(source)?;
        let name = folder.iter().skip_while(|name| *name != "unit").nth(1)?;
        Some(name.to_str()?.to_owned())
    }

    pub fn group_of(&self, source: &Path) -> Option<&'g Group<'g>> {
        let folder = self.folder_of(source)?;
        let mut names = folder.iter().map(|name| name.to_str().unwrap_or_default()).enumerate();
        while let Some((depth, name)) = names.next() {
            if name == "unit" {
                let (_, next) = names.next()?;
                return self.groups.get(next).copied();
            }
            if let Some(group) = self.groups.get(name)
                && (depth == 0 || !group.file.is_unit)
            {
                return Some(group);
            }
        }
        None
    }
}
