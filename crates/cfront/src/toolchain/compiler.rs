//! What a compiler knows before it reads a header: its macros, and where it looks for includes.
//!
//! A compiler that is named is asked. Otherwise the answers are GCC 12's, or on Windows MSVC's.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use rocm_gen_parse::Diagnostic;

use super::flags::Standard;
use crate::{Cpu, Flags, Language, System, Triple};

/// A compiler's own knowledge, for one language and one set of flags.
#[derive(Debug)]
pub struct Compiler {
    pub(crate) language: Language,
    /// Directives that define its macros.
    pub(crate) predefined: String,
    /// Its search path, without the folders of the C++ library.
    pub(crate) folders: Vec<PathBuf>,
    /// The headers that it includes by itself.
    pub(crate) implicit_includes: Vec<PathBuf>,
}

impl Compiler {
    /// Asks the compiler that `flags` names, or takes the defaults if it names none.
    pub fn new(flags: &Flags, language: Language) -> Result<Self, Diagnostic> {
        if flags.compiler.is_empty() {
            return Self::assumed(flags, language);
        }
        let mut compiler = Self::ask(flags, language, &[])?;
        // A HIP compiler runs once for the host and once for each GPU, and a stub is for the host.
        if compiler.predefined.contains("#define __HIP_DEVICE_COMPILE__") {
            compiler = Self::ask(flags, language, &["--cuda-host-only"])?;
        }
        Ok(compiler)
    }

    fn assumed(flags: &Flags, language: Language) -> Result<Self, Diagnostic> {
        let triple = match (flags.target, flags.last("--target=")) {
            (Some(triple), _) => triple,
            (None, Some(name)) => name.parse().map_err(|known| {
                let error = Diagnostic::error(format!("the target `{name}` needs --compiler"));
                error.help(format!("without a compiler, {known}"))
            })?,
            (None, None) => Triple::host(),
        };
        let standard = match &flags.standard {
            Some(standard) if standard.language == language => standard.clone(),
            _ => Standard::default_for(language),
        };
        let mut predefined = String::new();
        for (name, value) in chosen_macros(flags, &standard, triple) {
            predefined += &format!("#define {name} {value}\n");
        }
        predefined += include_str!("predefined.h");
        let folders = default_folders(flags, triple);
        Ok(Self { language, predefined, folders, implicit_includes: Vec::new() })
    }

    /// Preprocesses an empty file, which lists the macros and, with `-v`, the folders.
    fn ask(flags: &Flags, language: Language, extra: &[&str]) -> Result<Self, Diagnostic> {
        let name = flags.compiler.join(" ");
        let failure = |cause: &dyn std::fmt::Display| {
            Diagnostic::error(format!("cannot ask `{name}` for its macros: {cause}"))
        };
        // Wrappers such as hipcc go by the file's extension, so it cannot be the standard input.
        let folder = tempfile::tempdir().map_err(|error| failure(&error))?;
        let empty =
            folder.path().join(if language == Language::C { "empty.c" } else { "empty.cpp" });
        fs::write(&empty, "").map_err(|error| failure(&error))?;

        let mut command = Command::new(&flags.compiler[0]);
        command.args(&flags.compiler[1..]).args(&flags.others).args(extra);
        if language == Language::C {
            command.arg("-xc");
        } else if flags.last("-x").is_none() && !name.contains("hipcc") {
            command.arg("-xc++");
        }
        if let Some(standard) = &flags.standard
            && standard.language == language
        {
            command.arg(format!("-std={}", standard.name));
        }
        command.args(["-w", "-E", "-dD", "-v"]).arg(&empty).env("LC_ALL", "C").stdin(Stdio::null());
        let output = command.output().map_err(|error| failure(&error))?;
        let log = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            let cause = log.lines().find(|line| line.contains("error:"));
            return Err(failure(&cause.unwrap_or("it failed")));
        }
        let compiler = Self::from_answer(language, &String::from_utf8_lossy(&output.stdout), &log);
        if compiler.predefined.is_empty() {
            let error = failure(&"it printed none");
            return Err(error.help("--compiler takes GCC, Clang, or a wrapper of either"));
        }
        Ok(compiler)
    }

    fn from_answer(language: Language, preprocessed: &str, log: &str) -> Self {
        let mut predefined = String::new();
        let mut implicit_includes = Vec::new();
        let mut is_built_in = false;
        for line in preprocessed.lines() {
            if let Some(file) = line.strip_prefix("# ").and_then(|marker| marker.split('"').nth(1))
            {
                let is_entered = line.contains("\" 1");
                if is_built_in && is_entered && !file.starts_with('<') {
                    implicit_includes.push(PathBuf::from(file.replace("\\\\", "\\")));
                }
                is_built_in = file.starts_with('<');
            } else if is_built_in && line.starts_with('#') {
                predefined += line;
                predefined += "\n";
            }
        }
        let mut folders = Vec::new();
        let list = log.lines().skip_while(|line| !line.starts_with("#include <...> search starts"));
        for line in list.skip(1).take_while(|line| line.starts_with(' ')) {
            let folder = Path::new(line.trim());
            if !folder.iter().any(|part| part == "c++" || part == "cuda_wrappers") {
                folders.push(folder.to_owned());
            }
        }
        Self { language, predefined, folders, implicit_includes }
    }
}

/// The macros that the flags and the target decide. `predefined.h` derives the rest from them.
fn chosen_macros(
    flags: &Flags,
    standard: &Standard,
    triple: Triple,
) -> Vec<(&'static str, String)> {
    let mut names = Vec::new();
    match triple.system {
        System::Linux => names.push("__linux__"),
        System::WindowsGnu => names.extend(["_WIN32", "__MINGW32__"]),
        System::WindowsMsvc => names.push("_WIN32"),
        System::Other if cfg!(target_vendor = "apple") => names.extend(["__APPLE__", "__MACH__"]),
        System::Other => names.extend(["__unix__", "__ELF__"]),
    }
    match (triple.cpu, env::consts::ARCH) {
        (Cpu::X86_64, _) => names.push("__x86_64__"),
        (Cpu::Aarch64, _) => names.push("__aarch64__"),
        (Cpu::Other, "powerpc64") => names.extend(["__powerpc__", "__powerpc64__", "__PPC64__"]),
        (Cpu::Other, "riscv64") => names.extend(["__riscv", "__riscv_float_abi_double"]),
        (Cpu::Other, "loongarch64") => names.extend(["__loongarch__", "__loongarch64"]),
        (Cpu::Other, _) => {}
    }
    match flags.last("-O") {
        None | Some("0") => names.push("__NO_INLINE__"),
        Some("s" | "z") => names.extend(["__OPTIMIZE__", "__OPTIMIZE_SIZE__"]),
        Some(_) => names.push("__OPTIMIZE__"),
    }
    let is_arm_linux = triple == Triple { cpu: Cpu::Aarch64, system: System::Linux };
    if flags.enables("unsigned-char") || (is_arm_linux && !flags.enables("signed-char")) {
        names.push("__CHAR_UNSIGNED__");
    }
    if !standard.has_gnu_extensions {
        names.push("__STRICT_ANSI__");
    }
    if flags.last("-pthread").is_some() {
        names.push("_REENTRANT");
    }
    if standard.language == Language::Cxx && flags.last("-fno-exceptions").is_none() {
        names.push("__EXCEPTIONS");
    }
    let has_old_inline = standard.version < 199_901 || flags.enables("gnu89-inline");
    names.push(if has_old_inline { "__GNUC_GNU_INLINE__" } else { "__GNUC_STDC_INLINE__" });

    let mut macros: Vec<_> = names.into_iter().map(|name| (name, "1".to_owned())).collect();
    match standard.language {
        Language::Cxx => macros.push(("__cplusplus", format!("{}L", standard.version))),
        Language::C if standard.version == 0 => {}
        Language::C => macros.push(("__STDC_VERSION__", format!("{}L", standard.version))),
    }
    macros
}

/// Where this machine keeps the C library's headers for `triple`.
fn default_folders(flags: &Flags, triple: Triple) -> Vec<PathBuf> {
    if flags.others.iter().any(|flag| flag == "-nostdinc") {
        return Vec::new();
    }
    let sysroot = flags.last("--sysroot=");
    let is_native = triple == Triple::host() || sysroot.is_some();
    let root = Path::new(sysroot.unwrap_or("/"));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn macros_of_an_implicit_include_are_left_for_the_reader() {
        let preprocessed = r#"# 1 "empty.cpp"
# 1 "<built-in>" 1
#define __HIP__ 1
# 1 "/llvm/wrapper.h" 1 3
#define WRAPPER_H
# 1 "/usr/include/stdlib.h" 1 3
#define _STDLIB_H
# 2 "<built-in>" 2
"#;
        let log = "#include <...> search starts here:\n /usr/include/c++/12\n /usr/include\nEnd";
        let compiler = Compiler::from_answer(Language::Cxx, preprocessed, log);
        assert_eq!(compiler.predefined, "#define __HIP__ 1\n");
        assert_eq!(compiler.implicit_includes, [Path::new("/llvm/wrapper.h")]);
        assert_eq!(compiler.folders, [Path::new("/usr/include")]);
    }
}
