//! The symbols that a built library exports: ELF, PE, or a static archive.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::read::{ExportFlags, ExportTarget, ReadCache, ReadRef};
use object::{
    FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind, SymbolKind, elf,
};
use rocm_gen_api::itanium_prefix;
use rocm_gen_parse::Diagnostic;

use crate::word_lists::{IMPORT_TABLE_MARKS, LINKER_SYMBOLS};

/// A library's exports.
#[derive(Debug)]
pub struct Library {
    pub(crate) path: PathBuf,
    pub(crate) exports: BTreeMap<String, Export>,
}

/// All that a library has under one name.
#[derive(Debug, Default)]
pub(crate) struct Export {
    /// What a new program would link to.
    pub current: Option<Current>,
    /// The versions that serve only programs which were linked earlier.
    pub older_versions: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Current {
    pub version: Option<String>,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Code,
    Data,
    /// The file does not say, as with assembly or an object for LTO.
    Unknown,
}

impl Library {
    /// Reads the symbol tables, and no more of a file that may be gigabytes long.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let invalid = |reason: &dyn std::fmt::Display| {
            Diagnostic::error(format!("not an ELF or PE library, nor an archive: {reason}"))
                .in_file(path)
        };
        let cache =
            ReadCache::new(File::open(path).map_err(|error| Diagnostic::unreadable(path, &error))?);
        let mut library = Self { path: path.to_owned(), exports: BTreeMap::new() };
        if FileKind::parse(&cache).map_err(|error| invalid(&error))? == FileKind::Archive {
            library.add_archive(&cache).map_err(|error| invalid(&error))?;
            return Ok(library);
        }
        let file = object::File::parse(&cache).map_err(|error| invalid(&error))?;
        if file.kind() == ObjectKind::Relocatable {
            return Err(invalid(&"it is an object file").help("link or archive it first"));
        }
        library.add_shared(&file).map_err(|error| invalid(&error))?;
        Ok(library)
    }

    fn add_shared<'d>(&mut self, file: &object::File<'d, impl ReadRef<'d>>) -> object::Result<()> {
        for export in file.exports()? {
            let export = export?;
            let Some(name) = export.name().into_name().map(String::from_utf8_lossy) else {
                continue;
            };
            // The name of each version is a symbol too, an absolute one.
            if matches!(export.target(), ExportTarget::Absolute { .. })
                || LINKER_SYMBOLS.contains(&&*name)
            {
                continue;
            }
            let entry = self.exports.entry(name.into_owned()).or_default();
            let ExportFlags::Elf { st_info, version, version_hidden, .. } = export.flags() else {
                entry.current =
                    Some(Current { version: None, content: content_at(file, export.target()) });
                continue;
            };
            let version = version.map(|version| String::from_utf8_lossy(version).into_owned());
            let content = match st_info.st_type() {
                elf::STT_FUNC | elf::STT_GNU_IFUNC => Content::Code,
                elf::STT_OBJECT | elf::STT_TLS | elf::STT_COMMON => Content::Data,
                _ => Content::Unknown,
            };
            match version {
                Some(version) if version_hidden => entry.older_versions.push(version),
                version => entry.current = Some(Current { version, content }),
            }
        }
        Ok(())
    }

    fn add_archive(&mut self, cache: &ReadCache<File>) -> object::Result<()> {
        let archive = ArchiveFile::parse(cache)?;
        // The linker goes by the index, which also covers members that are not objects.
        for symbol in archive.symbols()?.into_iter().flatten() {
            self.add_from_archive(symbol?.name(), Content::Unknown);
        }
        for member in archive.members() {
            let (offset, size) = member?.file_range();
            let Ok(file) = object::File::parse(cache.range(offset, size)) else { continue };
            for symbol in
                file.symbols().filter(|symbol| symbol.is_global() && symbol.is_definition())
            {
                let content = match symbol.kind() {
                    SymbolKind::Text => Content::Code,
                    SymbolKind::Data | SymbolKind::Tls => Content::Data,
                    _ => Content::Unknown,
                };
                self.add_from_archive(symbol.name_bytes()?, content);
            }
        }
        self.resolve_imports();
        Ok(())
    }

    /// An import library has a pointer `__imp_NAME` for each export, and a jump `NAME` for each function.
    fn resolve_imports(&mut self) {
        let pointers: Vec<_> =
            self.exports.extract_if(.., |name, _| name.starts_with("__imp_")).collect();
        if !pointers.is_empty() {
            self.exports.retain(|name, _| {
                !IMPORT_TABLE_MARKS
                    .iter()
                    .any(|mark| name.starts_with(mark) || name.ends_with(mark))
            });
        }
        for (pointer, _) in pointers {
            let name = &pointer["__imp_".len()..];
            let content =
                if self.exports.contains_key(name) { Content::Code } else { Content::Data };
            self.exports.entry(name.to_owned()).or_default().current =
                Some(Current { version: None, content });
        }
    }

    fn add_from_archive(&mut self, symbol: &[u8], content: Content) {
        let symbol = String::from_utf8_lossy(symbol);
        // In a name that MSVC has mangled, `@` starts no version.
        let (name, version) = match symbol.split_once('@') {
            Some(parts) if !symbol.starts_with('?') => parts,
            _ => (&*symbol, "@"),
        };
        let entry = self.exports.entry(name.to_owned()).or_default();
        if version.starts_with('@') {
            entry.current = Some(Current { version: None, content });
        } else {
            entry.older_versions.push(version.to_owned());
        }
    }

    /// Every symbol version that it defines.
    pub(crate) fn versions(&self) -> BTreeSet<&str> {
        let mut versions = BTreeSet::new();
        for export in self.exports.values() {
            versions.extend(export.current.as_ref().and_then(|current| current.version.as_deref()));
            versions.extend(export.older_versions.iter().map(String::as_str));
        }
        versions
    }

    /// Fails on a version that neither a version script nor an assembler could name.
    pub(crate) fn check_version_names(&self) -> Result<(), Diagnostic> {
        let is_plain =
            |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '-');
        match self.versions().into_iter().find(|version| !version.chars().all(is_plain)) {
            Some(version) => {
                let message =
                    format!("a version script cannot name the library's version {version:?}");
                Err(Diagnostic::error(message).in_file(&self.path))
            }
            None => Ok(()),
        }
    }

    /// The exports that are `name` as the Itanium or Microsoft C++ ABI spells a global function.
    pub(crate) fn mangled(&self, name: &str) -> Vec<&str> {
        let mut symbols = Vec::new();
        for prefix in [itanium_prefix(name), format!("?{name}@@")] {
            let from_prefix =
                self.exports.range(prefix.clone()..).map(|(symbol, _)| symbol.as_str());
            symbols.extend(from_prefix.take_while(|symbol| symbol.starts_with(&prefix)));
        }
        symbols
    }
}

/// A PE export has no type, but its section has.
fn content_at<'d>(file: &object::File<'d, impl ReadRef<'d>>, target: ExportTarget<'_>) -> Content {
    let ExportTarget::Address { address } = target else { return Content::Unknown };
    let mut sections = file.sections();
    match sections
        .find(|section| (section.address()..section.address() + section.size()).contains(&address))
    {
        Some(section) if section.kind() == SectionKind::Text => Content::Code,
        Some(_) => Content::Data,
        None => Content::Unknown,
    }
}

impl Export {
    /// The version that a stand-in gives the plain symbol. `None` if it has no version.
    pub fn version_for_stand_in(&self) -> Option<&str> {
        match &self.current {
            Some(current) => current.version.as_deref(),
            None => self.older_versions.iter().max().map(String::as_str),
        }
    }
}
