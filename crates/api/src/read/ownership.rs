//! Tells a library's own headers from those of other libraries. `docs/headers.md` gives the rule.

use std::path::{Path, PathBuf};

use rocm_gen_cfront::{Folder, Inclusion, is_installation};
use rocm_gen_parse::{Source, SourceId, folder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reading;
use super::headers::real_folder;
use crate::words;

/// A set of files.
#[derive(Clone, Default)]
pub(super) struct FileSet(FxHashSet<SourceId>);

impl FileSet {
    pub fn insert(&mut self, file: &Source) -> bool {
        self.0.insert(file.id())
    }

    pub fn contains(&self, file: &Source) -> bool {
        self.0.contains(&file.id())
    }

    /// Adds the headers that were asked for, and the same files as includes have reached them.
    pub fn add_named(&mut self, reading: &Reading<'_>) {
        let Reading { headers: named, extra, unit, .. } = reading;
        for header in named.iter().chain(extra) {
            self.insert(header);
        }
        for found in unit.files.inclusions.iter().filter_map(|inclusion| inclusion.found) {
            if named.iter().any(|header| header.is_same_file(found)) {
                self.insert(found);
            }
        }
    }
}

/// Where a named header lies, and so which of its neighbours are the same library's.
struct Home {
    folder: PathBuf,
    kind: FolderKind,
    /// The header's name without `lib`, digits and extension, as in `ssh` for `libssh2.h`.
    stem: String,
    /// The word that most of its functions start with. `None` if it only includes other headers.
    first_word: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FolderKind {
    /// The library's own, such as `include/curl`.
    Own,
    /// A top folder of the search path, which other libraries may share.
    Shared,
    /// The system's, which many libraries share.
    System,
}

/// The names of the functions that each file declares.
type NamesByFile<'a> = FxHashMap<SourceId, Vec<&'a str>>;

/// Adds the headers that belong to the same library as those that were asked for.
pub(super) fn add_own_headers(own: &mut FileSet, reading: &Reading<'_>) {
    let Reading { headers: named, unit, toolchain, .. } = reading;
    own.add_named(reading);
    if unit.files.inclusions.is_empty() {
        return;
    }
    let mut names = NamesByFile::default();
    for function in
        unit.declarations.objects.iter().filter(|object| object.ty.as_function().is_some())
    {
        names.entry(function.name.source.id()).or_default().push(function.name.text);
    }
    let folders = &toolchain.search_path.folders;
    let homes: Vec<Home> =
        named.iter().filter_map(|header| Home::new(header, folders, &names)).collect();
    // No other library would include this one's header from a header that this one includes.
    let is_named = |file: &Source| named.iter().any(|header| header.is_same_file(file));
    for inclusion in
        unit.files.inclusions.iter().filter(|inclusion| inclusion.found.is_some_and(is_named))
    {
        own.insert(inclusion.directive.source);
    }
    let mut real_folders = FxHashMap::default();
    for inclusion in &unit.files.inclusions {
        let Some(file) = inclusion.found.filter(|file| !own.contains(file)) else { continue };
        let folder =
            real_folders.entry(file.path().parent()).or_insert_with(|| real_folder(file.path()));
        let Some(folder) = folder else { continue };
        let candidate = Candidate {
            inclusion,
            folder,
            is_included_by_own: own.contains(inclusion.directive.source),
            first_word: usual_first_word(&names, file),
        };
        if homes.iter().any(|home| home.owns(&candidate, folders)) {
            own.insert(file);
        }
    }
}

/// An included header that may be the library's.
struct Candidate<'c> {
    inclusion: &'c Inclusion<'c>,
    folder: &'c Path,
    is_included_by_own: bool,
    first_word: Option<String>,
}

impl Home {
    fn new(header: &Source, search_path: &[Folder], names: &NamesByFile<'_>) -> Option<Self> {
        let folder = real_folder(header.path())?;
        let searched = search_path.iter().find(|searched| searched.real_path == folder);
        let is_below_another = search_path
            .iter()
            .any(|other| folder != other.real_path && folder.starts_with(&other.real_path));
        let kind =
            if is_installation(&folder) || searched.is_some_and(|searched| searched.is_system) {
                FolderKind::System
            } else if searched.is_some() && !is_below_another {
                FolderKind::Shared
            } else {
                FolderKind::Own
            };
        let stem = plain_stem(&folder::stem(header.path()));
        Some(Self { folder, kind, stem, first_word: usual_first_word(names, header) })
    }

    fn owns(&self, candidate: &Candidate<'_>, search_path: &[Folder]) -> bool {
        let name = &candidate.inclusion.header.name;
        let top = name.split_once('/').map(|(top, _)| top);
        let is_below = candidate.folder.starts_with(&self.folder);
        if self.kind == FolderKind::Own {
            // Generated headers, and those for one processor, lie in a folder of the same name.
            let is_searched =
                search_path.iter().any(|searched| searched.real_path == candidate.folder);
            let is_counterpart =
                !is_searched && candidate.folder.file_name() == self.folder.file_name();
            return is_below || is_counterpart || top.is_some_and(|top| self.folder.ends_with(top));
        }
        let is_in_system = search_path.iter().any(|searched| {
            searched.is_system && candidate.folder.starts_with(&searched.real_path)
        });
        let shares_system_folders = self.kind == FolderKind::System && is_in_system;
        if !is_below && !shares_system_folders {
            return false;
        }
        let subfolder =
            candidate.folder.strip_prefix(&self.folder).ok().and_then(|below| below.iter().next());
        let is_named_alike =
            |other: &str| self.stem.len() > 1 && plain_stem(other).starts_with(&self.stem);
        let is_quoted = candidate.inclusion.header.is_quoted && self.kind == FolderKind::Shared;
        is_named_alike(top.unwrap_or(name))
            || subfolder.is_some_and(|subfolder| is_named_alike(&subfolder.to_string_lossy()))
            || (candidate.first_word.is_some() && candidate.first_word == self.first_word)
            || (candidate.is_included_by_own && (is_quoted || self.first_word.is_none()))
    }
}

fn plain_stem(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.strip_prefix("lib").unwrap_or(&name);
    name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned()
}

/// The word that most functions of `file` start with; of several, the first in the alphabet.
fn usual_first_word(names: &NamesByFile<'_>, file: &Source) -> Option<String> {
    let names = names.get(&file.id())?;
    let mut first_words: Vec<String> =
        names.iter().filter_map(|name| words(name).into_iter().next()).collect();
    first_words.sort_unstable();
    let runs = first_words.chunk_by(|left, right| left == right);
    Some(runs.rev().max_by_key(|run| run.len())?[0].clone())
}
