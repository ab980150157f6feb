//! Describes a compiler that is not asked, from the word lists and the meaning of each flag.

use std::env;
use std::path::{Path, PathBuf};

use rocm_gen_parse::Diagnostic;
use rustc_hash::FxHashMap;

use super::features::Features;
use super::flags::{Compiler, Flag, Flags, MacroOption};
use super::search_path::SearchPath;
use super::standard::{Language, Standard};
use super::triple::{Cpu, System, Triple};
use super::{Description, Toolchain};
use crate::word_lists;
use crate::word_lists::flags::Meaning;
use crate::word_lists::{Entry, GCC_FEATURE_OPERATORS, MACROS};

pub(super) fn describe(flags: &Flags, language: Language) -> Result<Toolchain, Diagnostic> {
    if let Some(flag) =
        flags.others.iter().find(|flag| matches!(flag.meaning, Meaning::NeedsCompiler))
    {
        return Err(not_understood(flag, &flags.compiler));
    }
    let triple = triple(flags)?;
    let standard = match flags.standard_of(language) {
        Some(standard) => standard.clone(),
        None => default_standard(&flags.compiler, language),
    };
    let version = format!("{}L", standard.version);
    let msvc_version = msvc_version(flags);
    let mut macros = macros(flags, triple, &standard, &version);
    if let Some(version) = &msvc_version {
        macros.insert("_MSC_VER", version);
    }

    let mut predefined = String::new();
    for (name, value) in &macros {
        predefined.extend(["#define ", name, " ", value, "\n"]);
    }
    predefined.extend(flags.macro_options().map(directive));
    let features = match (&flags.compiler, triple.system) {
        (Compiler::ClangCl, _) => Features::of_clang_cl(),
        (_, System::WindowsMsvc) => Features::of_gcc(&["__has_cpp_attribute"], language),
        _ => Features::of_gcc(GCC_FEATURE_OPERATORS, language),
    };
    let description = Description {
        macros,
        predefined,
        search_path: SearchPath::ordered(&flags.folders, &system_folders(flags, triple)),
        implicit_includes: Vec::new(),
        features,
        layout: flags.layout,
    };
    Ok(Toolchain::from_description(description, flags, language))
}

fn not_understood(flag: &Flag, compiler: &Compiler) -> Diagnostic {
    let words = flag.words.join(" ");
    let mut error = Diagnostic::error(format!(
        "`{words}` may change what a header declares, and is not understood"
    ));
    if let Some(file) = &flag.file {
        error = error.in_file(file);
    }
    error.help(match compiler {
        Compiler::Unnamed => "name the compiler with --compiler, so that it is asked",
        _ => "cl and clang-cl cannot be asked, so pass their other flags by --flags-file",
    })
}

/// The last flag whose meaning `is_wanted`.
fn last(flags: &Flags, is_wanted: fn(Meaning) -> bool) -> Option<&Flag> {
    flags.others.iter().rfind(|flag| is_wanted(flag.meaning))
}

fn triple(flags: &Flags) -> Result<Triple, Diagnostic> {
    let triple = match (flags.target, last(flags, |meaning| matches!(meaning, Meaning::Target))) {
        (Some(triple), _) => triple,
        (None, Some(Flag { value, .. })) => value.parse().map_err(|known| {
            let error = Diagnostic::error(format!(
                "the target `{value}` needs a compiler that can be asked"
            ));
            error.help(format!("without one, {known}"))
        })?,
        (None, None) if flags.has_compiler() => {
            Triple { system: System::WindowsMsvc, ..Triple::host() }
        }
        (None, None) => Triple::host(),
    };
    if flags.has_compiler() && triple.system != System::WindowsMsvc {
        return Err(Diagnostic::error(format!(
            "cl and clang-cl cannot compile for --target {triple}"
        )));
    }
    Ok(triple)
}

/// `_MSC_VER`, if a flag gives it as `19.29`.
fn msvc_version(flags: &Flags) -> Option<String> {
    let flag = last(flags, |meaning| matches!(meaning, Meaning::MsvcVersion))?;
    let mut numbers = flag.value.split('.');
    Some(format!("{}{:0>2}", numbers.next()?, numbers.next().unwrap_or("0")))
}

fn default_standard(compiler: &Compiler, language: Language) -> Standard {
    let name = match (compiler, language) {
        (Compiler::Cl, Language::C) => "gnu89",
        (_, Language::C) => "gnu17",
        (Compiler::Unnamed, Language::Cxx) => "gnu++17",
        (_, Language::Cxx) => "gnu++14",
    };
    name.parse().expect("each is among the editions")
}

fn macros<'m>(
    flags: &Flags,
    triple: Triple,
    standard: &Standard,
    version: &'m str,
) -> FxHashMap<&'m str, &'m str> {
    let mut macros = FxHashMap::default();
    for Entry { name, value } in word_lists::entries(MACROS, &conditions(flags, triple, standard)) {
        macros.insert(name, value);
    }
    let is_msvc = triple.system == System::WindowsMsvc;
    match standard.language {
        Language::C if standard.version == 0 => {}
        Language::C => {
            macros.insert("__STDC_VERSION__", version);
        }
        Language::Cxx => {
            let is_true = flags.compiler != Compiler::Cl
                || last(flags, |meaning| matches!(meaning, Meaning::TrueCplusplus)).is_some();
            macros.insert("__cplusplus", if is_true { version } else { "199711L" });
            if is_msvc {
                macros.insert("_MSVC_LANG", version);
            }
        }
    }
    if !is_msvc && !macros.contains_key("__GNUC_STDC_INLINE__") {
        macros.insert("__GNUC_GNU_INLINE__", "1");
    }
    if flags.compiler == Compiler::ClangCl
        && let Some(flag) = last(flags, |meaning| matches!(meaning, Meaning::Optimises(_)))
        && matches!(flag.meaning, Meaning::Optimises(true))
    {
        macros.insert("__OPTIMIZE__", "1");
    }
    for flag in flags.others_of(standard.language) {
        let Meaning::Macros { defines, undefines } = flag.meaning else { continue };
        for name in undefines {
            macros.remove(name);
        }
        for Entry { name, value } in defines.iter().copied().map(Entry::parse) {
            if standard.language == Language::Cxx || !name.starts_with("__cpp_") {
                macros.insert(name, value);
            }
        }
    }
    macros
}

/// The words that hold, of those in the headings of the list of macros.
fn conditions(flags: &Flags, triple: Triple, standard: &Standard) -> Vec<&'static str> {
    let mut words = match triple.system {
        System::Linux => vec!["gcc", "unix", "linux"],
        System::WindowsGnu => vec!["gcc", "windows"],
        System::WindowsMsvc => vec!["msvc", "windows"],
        System::Other => vec!["gcc", "unix", env::consts::OS],
    };
    words.push(match triple.cpu {
        Cpu::X86_64 => "x86_64",
        Cpu::Aarch64 => "aarch64",
        Cpu::Other => env::consts::ARCH,
    });
    if flags.compiler == Compiler::ClangCl {
        words.push("clang-cl");
    }
    words.push(if standard.language == Language::C { "c" } else { "c++" });
    words.push(if standard.has_gnu_extensions { "gnu" } else { "strict" });
    for edition in standard.language.editions() {
        if edition.version <= standard.version {
            words.push(edition.heading);
        }
    }
    words
}

fn directive(option: &MacroOption) -> String {
    // The empty line keeps a final backslash from swallowing the next directive.
    match option {
        MacroOption::Define(definition) => {
            let line = definition.lines().next().unwrap_or_default();
            let (name, value) = line.split_once('=').unwrap_or((line, "1"));
            format!("#define {name} {value}\n\n")
        }
        MacroOption::Undefine(name) => format!("#undef {}\n\n", name.lines().next().unwrap_or("")),
    }
}

/// Where this machine keeps the C library's headers for `triple`.
fn system_folders(flags: &Flags, triple: Triple) -> Vec<PathBuf> {
    if last(flags, |meaning| matches!(meaning, Meaning::NoSystemFolders)).is_some() {
        return Vec::new();
    }
    let sysroot = last(flags, |meaning| matches!(meaning, Meaning::Sysroot));
    let is_native = triple == Triple::host() || sysroot.is_some();
    let root = sysroot.map_or(Path::new("/").to_owned(), |flag| flag.base.join(&flag.value));
    let mut folders = match triple.system {
        System::WindowsMsvc if is_native => {
            env::split_paths(&env::var_os("INCLUDE").unwrap_or_default()).collect()
        }
        // Another target's C library has other types, so the built-in headers serve instead.
        _ if !is_native || triple.is_windows() => Vec::new(),
        _ => {
            let multiarch = match triple.cpu {
                Cpu::Other => format!("{}-linux-gnu", env::consts::ARCH),
                _ => triple.to_string(),
            };
            let usual = root.join("usr/include");
            vec![root.join("usr/local/include"), usual.join(multiarch), usual]
        }
    };
    folders.retain(|folder| folder.is_dir());
    folders
}
