//! The symbols that a built ELF or PE library exports.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use object::read::{ExportFlags, ExportTarget, ReadCache};
use object::{Object, ObjectKind};
use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::declarations::Function;

/// Symbols that linkers add by themselves.
const LINKER_SYMBOLS: [&str; 5] = ["_init", "_fini", "_edata", "_end", "__bss_start"];

/// A shared library's exports.
#[derive(Debug)]
pub struct Library {
    pub(crate) path: PathBuf,
    /// Each symbol, with its version if it has one.
    pub(crate) exports: BTreeMap<String, Option<String>>,
}

impl Library {
    /// Reads the export table, and no more of a file that may be gigabytes long.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let invalid = |reason: &dyn std::fmt::Display| {
            Diagnostic::error(format!("not an ELF or PE shared library: {reason}")).in_file(path)
        };
        let cache =
            ReadCache::new(File::open(path).map_err(|error| Diagnostic::unreadable(path, &error))?);
        let file = object::File::parse(&cache).map_err(|error| invalid(&error))?;
        if file.kind() == ObjectKind::Relocatable {
            return Err(invalid(&"it is an object file"));
        }
        let mut exports = BTreeMap::new();
        for export in file.exports().map_err(|error| invalid(&error))? {
            let export = export.map_err(|error| invalid(&error))?;
            let Some(name) = export.name().into_name().map(String::from_utf8_lossy) else {
                continue;
            };
            // The name of each version is a symbol too, an absolute one.
            if matches!(export.target(), ExportTarget::Absolute { .. })
                || LINKER_SYMBOLS.contains(&&*name)
            {
                continue;
            }
            let (version, is_default) = match export.flags() {
                ExportFlags::Elf { version, version_hidden, .. } => (version, !version_hidden),
                _ => (None, true),
            };
            if is_default || !exports.contains_key(&*name) {
                exports.insert(
                    name.into_owned(),
                    version.map(|version| String::from_utf8_lossy(version).into_owned()),
                );
            }
        }
        Ok(Self { path: path.to_owned(), exports })
    }

    /// The exports that are `name` as the Itanium or Microsoft C++ ABI spells a global function.
    pub(crate) fn mangled(&self, name: &str) -> impl Iterator<Item = &str> {
        [itanium_prefix(name), format!("?{name}@@")].into_iter().flat_map(|prefix| {
            let from_prefix =
                self.exports.range(prefix.clone()..).map(|(symbol, _)| symbol.as_str());
            from_prefix.take_while(move |symbol| symbol.starts_with(&prefix))
        })
    }
}

/// The symbol of a function with C linkage.
pub(crate) fn c_symbol<'a>(function: &Function<'a>) -> &'a str {
    function.label.unwrap_or(function.name.text)
}

/// How the symbol of a global C++ function starts; its parameter types follow.
pub(crate) fn itanium_prefix(name: &str) -> String {
    format!("_Z{}{name}", name.len())
}
