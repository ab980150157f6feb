//! What each compiler flag means for a header. Of the rows that match a flag, the longest wins.
//!
//! A compiler that is asked gets every flag but the outputs, so for it a flag needs no row unless
//! it writes something, takes the next word, or bears on layouts. Without one, each flag needs a row.

use self::Meaning::{
    Define, Folder, ForcedInclude, Harmless, Macros, NeedsCompiler, Output, Sysroot, Undefine,
};
use crate::toolchain::search_path::Search;
use crate::toolchain::standard::Language;

pub(crate) struct Row {
    pub spellings: &'static [&'static str],
    pub takes: Takes,
    pub meaning: Meaning,
    /// The language that has the flag, unless both do.
    pub language: Option<Language>,
}

/// What follows the spelling of a flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Nothing,
    /// Any text in the same word.
    Suffix,
    /// A value in the same word, or else the next word.
    Value,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// It says what to write, or what to print.
    Output,
    /// It changes nothing that a header can see.
    Harmless,
    /// Only the compiler knows what it does.
    NeedsCompiler,
    /// It defines and undefines these macros, and does no more.
    Macros {
        defines: &'static [&'static str],
        undefines: &'static [&'static str],
    },
    Folder(Search),
    ForcedInclude,
    /// `-imacros`, of whose file only the macros count.
    MacroFile,
    Define,
    Undefine,
    Standard,
    /// `-ansi`, which is the oldest standard of either language.
    OldestStandard,
    /// `-x`.
    SourceLanguage,
    /// MSVC's `/TC` and `/TP`.
    SourceIs(Language),
    Target,
    Sysroot,
    NoSystemFolders,
    /// MSVC's `/Zc:__cplusplus`, without which that macro stays at C++98.
    TrueCplusplus,
    /// clang-cl's `-fms-compatibility-version`.
    MsvcVersion,
    /// MSVC's `/O` flags, which only clang-cl shows by a macro.
    Optimises(bool),
    ShortEnums(bool),
    MicrosoftBitFields(bool),
    /// Whether a struct may be an anonymous member by its tag or typedef.
    MicrosoftMembers(bool),
    Packing,
    /// It changes layouts in a way that is not modelled.
    OtherLayout,
}

const fn alone(spellings: &'static [&str], meaning: Meaning) -> Row {
    Row { spellings, takes: Takes::Nothing, meaning, language: None }
}

const fn starting(spellings: &'static [&str], meaning: Meaning) -> Row {
    Row { takes: Takes::Suffix, ..alone(spellings, meaning) }
}

const fn valued(spellings: &'static [&str], meaning: Meaning) -> Row {
    Row { takes: Takes::Value, ..alone(spellings, meaning) }
}

const fn in_c(row: Row) -> Row {
    Row { language: Some(Language::C), ..row }
}

const fn in_cxx(row: Row) -> Row {
    Row { language: Some(Language::Cxx), ..row }
}

const fn defines(defines: &'static [&str]) -> Meaning {
    Macros { defines, undefines: &[] }
}

const fn undefines(undefines: &'static [&str]) -> Meaning {
    Macros { defines: &[], undefines }
}

const fn replaces(undefines: &'static [&str], defines: &'static [&str]) -> Meaning {
    Macros { defines, undefines }
}

/// The flags that hand the next word to a later stage of the compiler, as a flag of its own.
pub(crate) const FORWARDERS: &[&str] = &["-Xclang", "-Xpreprocessor", "-Xarch_host"];

const OPTIMISATION: &[&str] = &["__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__"];
const POSITION: &[&str] = &["__PIC__", "__pic__", "__PIE__", "__pie__"];
const PROTECTION: &[&str] = &["__SSP__", "__SSP_STRONG__", "__SSP_ALL__"];

/// The flags of GCC and Clang.
#[rustfmt::skip]
pub(crate) const GCC_FLAGS: &[Row] = &[
    valued(&["-I", "--include-directory"], Folder(Search::Angled)),
    valued(&["-iquote"], Folder(Search::Quoted)),
    valued(&["-isystem"], Folder(Search::System)),
    valued(&["-idirafter", "--include-directory-after"], Folder(Search::Last)),
    valued(&["-include", "--include"], ForcedInclude),
    valued(&["-imacros", "--imacros"], Meaning::MacroFile),
    valued(&["-D", "--define-macro"], Define),
    valued(&["-U", "--undefine-macro"], Undefine),
    valued(&["-std=", "--std"], Meaning::Standard),
    alone(&["-ansi", "--ansi"], Meaning::OldestStandard),
    valued(&["-x", "--language"], Meaning::SourceLanguage),
    valued(&["-target", "--target"], Meaning::Target),
    valued(&["--sysroot", "-isysroot"], Sysroot),
    alone(&["-nostdinc", "--no-standard-includes"], Meaning::NoSystemFolders),

    alone(&["-fshort-enums"], Meaning::ShortEnums(true)),
    alone(&["-fno-short-enums"], Meaning::ShortEnums(false)),
    alone(&["-mms-bitfields"], Meaning::MicrosoftBitFields(true)),
    alone(&["-mno-ms-bitfields"], Meaning::MicrosoftBitFields(false)),
    alone(&["-fms-extensions"], Meaning::MicrosoftMembers(true)),
    alone(&["-fno-ms-extensions"], Meaning::MicrosoftMembers(false)),
    in_c(alone(&["-fplan9-extensions"], Meaning::MicrosoftMembers(true))),
    starting(&["-fpack-struct"], Meaning::Packing),
    starting(&["-fsso-struct=", "-fno-bitfield-type-align", "-fapple-pragma-pack",
               "-fxl-pragma-pack", "-frandomize-layout-seed", "-mabi=ms"], Meaning::OtherLayout),

    valued(&["-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "-dependency-file", "-aux-info",
             "-dumpbase", "-dumpbase-ext", "-dumpdir", "-include-pch", "--serialize-diagnostics",
             "-serialize-diagnostics", "-gen-cdb-fragment-path", "-index-store-path"], Output),
    alone(&["-c", "--compile", "-S", "-E", "-P", "-C", "-CC", "-H", "-v", "-###", "--", "-dD", "-dM",
            "-dN", "-dI", "-dU", "-M", "-MM", "-MD", "-MMD", "-MP", "-MG", "-MV", "-fsyntax-only",
            "-fdirectives-only", "-frewrite-includes", "-fuse-line-directives", "-fpch-preprocess",
            "-fdebug-cpp", "--precompile", "--write-dependencies", "--write-user-dependencies",
            "--analyze", "-time"], Output),
    starting(&["-save-temps", "--save-temps", "-save-stats", "-emit-", "-ast-", "-fdump-", "-fdeps-",
               "-ftime-", "-fopt-info", "-fsave-optimization-record", "-foptimization-record-",
               "-fcallgraph-info", "-fproc-stat-report", "-fdiagnostics-", "-fcolor-diagnostics",
               "-fmodule-mapper", "-fmodule-output", "-fmodule-file", "-fmodule-header",
               "-fmodule-only"], Output),

    alone(&["-O0", "--optimize=0"], replaces(OPTIMISATION, &["__NO_INLINE__"])),
    alone(&["-O", "-O1", "-O2", "-O3", "-Og", "--optimize"], replaces(OPTIMISATION, &["__OPTIMIZE__"])),
    alone(&["-Os", "-Oz"], replaces(OPTIMISATION, &["__OPTIMIZE__", "__OPTIMIZE_SIZE__"])),
    alone(&["-Ofast"], replaces(OPTIMISATION, &["__OPTIMIZE__", "__FAST_MATH__", "__FINITE_MATH_ONLY__"])),
    alone(&["-fPIC"], replaces(POSITION, &["__PIC__=2", "__pic__=2"])),
    alone(&["-fpic"], replaces(POSITION, &["__PIC__", "__pic__"])),
    alone(&["-fPIE"], defines(&["__PIC__=2", "__pic__=2", "__PIE__=2", "__pie__=2"])),
    alone(&["-fpie"], defines(POSITION)),
    alone(&["-fno-pic", "-fno-PIC"], undefines(POSITION)),
    alone(&["-fstack-protector"], replaces(PROTECTION, &["__SSP__"])),
    alone(&["-fstack-protector-strong"], replaces(PROTECTION, &["__SSP_STRONG__=3"])),
    alone(&["-fstack-protector-all"], replaces(PROTECTION, &["__SSP_ALL__=2"])),
    alone(&["-fno-stack-protector"], undefines(PROTECTION)),
    alone(&["-fcf-protection", "-fcf-protection=full"], defines(&["__CET__=3"])),
    alone(&["-pthread"], defines(&["_REENTRANT"])),
    alone(&["-fopenmp"], defines(&["_OPENMP=201511", "_REENTRANT"])),
    alone(&["-funsigned-char", "-fno-signed-char"], defines(&["__CHAR_UNSIGNED__"])),
    alone(&["-fsigned-char", "-fno-unsigned-char"], undefines(&["__CHAR_UNSIGNED__"])),
    alone(&["-fexceptions"], defines(&["__EXCEPTIONS", "__cpp_exceptions=199711L"])),
    alone(&["-fno-exceptions"], undefines(&["__EXCEPTIONS", "__cpp_exceptions"])),
    in_cxx(alone(&["-frtti"], defines(&["__GXX_RTTI", "__cpp_rtti=199711L"]))),
    in_cxx(alone(&["-fno-rtti"], undefines(&["__GXX_RTTI", "__cpp_rtti"]))),
    in_c(alone(&["-fgnu89-inline"], replaces(&["__GNUC_STDC_INLINE__"], &["__GNUC_GNU_INLINE__"]))),

    starting(&["-W", "-g", "-pedantic", "--pedantic", "-flto", "-fno-lto", "-ffat-lto", "-fno-fat-lto",
               "-fuse-ld=", "-fvisibility=", "-ffile-prefix-map=", "-fdebug-prefix-map=",
               "-fmacro-prefix-map=", "-fmessage-length=", "-ferror-limit=", "-fmax-errors=",
               "-fprofile-", "-fcoverage-", "-falign-", "-frandom-seed=",
               "-ftrivial-auto-var-init=", "-static-lib"], Harmless),
    alone(&["-w", "-pipe", "-s", "-shared", "-static", "-pie", "-no-pie", "-rdynamic", "-m64", "-pg",
            "--coverage", "-ftest-coverage", "-ffunction-sections", "-fdata-sections", "-fcommon",
            "-fno-common", "-fstrict-aliasing", "-fno-strict-aliasing", "-fno-strict-overflow",
            "-fwrapv", "-fomit-frame-pointer", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer",
            "-fasynchronous-unwind-tables", "-funwind-tables", "-fstack-clash-protection", "-fno-plt",
            "-fno-semantic-interposition", "-funroll-loops", "-mtune=generic", "-march=x86-64",
            "-march=armv8-a", "-Qunused-arguments", "-fno-pch-timestamp"], Harmless),
    valued(&["-l", "-L", "-z", "-Xlinker", "-Xassembler", "-mllvm", "--param"], Harmless),
    in_cxx(starting(&["-stdlib=", "-nostdinc++", "-fvisibility-inlines-hidden", "-fpermissive",
                      "-ftemplate-", "-fconstexpr-"], Harmless)),

    starting(&["-I-", "-I=", "-isystem="], NeedsCompiler),
    valued(&["-isystem-after", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot",
             "-imultilib", "-iframework", "-gcc-toolchain", "-Xarch_device", "-Xcuda-ptxas",
             "-Xoffload-linker", "-Xanalyzer", "-arch", "-B"], NeedsCompiler),
    in_c(alone(&["-fno-gnu89-inline", "-fgimple"], NeedsCompiler)),
    in_cxx(starting(&["-fchar8_t", "-fno-char8_t", "-fcoroutines", "-fconcepts", "-fmodules-ts",
                      "-fcxx-", "-fno-cxx-", "-faligned-new", "-fsized-deallocation", "-fabi-version",
                      "-fno-threadsafe-statics", "-fgpu-", "-fno-gpu-", "-fhip-", "-fcuda-", "--cuda-",
                      "--offload-", "--hip-link", "-nogpu"], NeedsCompiler)),
    in_cxx(valued(&["-cxx-isystem", "-stdlib++-isystem"], NeedsCompiler)),
];

const RUNTIME: &[&str] = &["_DLL", "_DEBUG"];

/// The flags of cl and clang-cl, less the `/` or `-` that they start with.
#[rustfmt::skip]
pub(crate) const MSVC_FLAGS: &[Row] = &[
    valued(&["I"], Folder(Search::Angled)),
    valued(&["external:I", "imsvc"], Folder(Search::System)),
    valued(&["FI"], ForcedInclude),
    valued(&["D"], Define),
    valued(&["U"], Undefine),
    valued(&["std:"], Meaning::Standard),
    alone(&["TC"], Meaning::SourceIs(Language::C)),
    alone(&["TP"], Meaning::SourceIs(Language::Cxx)),
    alone(&["X"], Meaning::NoSystemFolders),
    alone(&["Zc:__cplusplus"], Meaning::TrueCplusplus),
    starting(&["Zp"], Meaning::Packing),
    valued(&["fms-compatibility-version="], Meaning::MsvcVersion),
    starting(&["O1", "O2", "Ox", "Os", "Ot"], Meaning::Optimises(true)),
    alone(&["Od"], Meaning::Optimises(false)),

    alone(&["MT"], undefines(RUNTIME)),
    alone(&["MTd"], replaces(RUNTIME, &["_DEBUG"])),
    alone(&["MD"], replaces(RUNTIME, &["_DLL"])),
    alone(&["MDd"], defines(RUNTIME)),
    alone(&["J"], defines(&["_CHAR_UNSIGNED", "__CHAR_UNSIGNED__"])),
    in_cxx(alone(&["GR"], defines(&["_CPPRTTI"]))),
    in_cxx(alone(&["GR-"], undefines(&["_CPPRTTI"]))),
    in_cxx(alone(&["EHs", "EHsc", "EHa", "EHac"], defines(&["_CPPUNWIND"]))),
    in_cxx(starting(&["EHs-", "EHa-"], undefines(&["_CPPUNWIND"]))),
    starting(&["RTC"], defines(&["__MSVC_RUNTIME_CHECKS"])),
    starting(&["openmp"], defines(&["_OPENMP=200203"])),
    alone(&["arch:AVX"], defines(&["__AVX__"])),
    alone(&["arch:AVX2"], defines(&["__AVX__", "__AVX2__"])),
    alone(&["arch:AVX512"], defines(&["__AVX__", "__AVX2__", "__AVX512F__", "__AVX512BW__",
                                      "__AVX512CD__", "__AVX512DQ__", "__AVX512VL__"])),
    alone(&["fsanitize=address"], defines(&["__SANITIZE_ADDRESS__"])),

    starting(&["Fa", "FA", "FC", "Fd", "Fe", "Fo", "Fp", "FR", "FS", "Yc", "Yu", "showIncludes",
               "diagnostics:", "errorReport:"], Output),
    valued(&["Fo:", "Fd:", "Fp:", "sourceDependencies", "scanDependencies", "ifcOutput"], Output),
    starting(&["W", "w", "O", "Q", "MP", "Z7", "Zi", "ZI", "Zf", "Zo", "Zm", "ZH:", "Zc:", "GA", "GF",
               "GL", "Gm", "GS", "Gs", "GT", "Gw", "Gy", "JMC", "fp:", "guard:", "sdl", "analyze",
               "permissive", "external:", "experimental:", "source-charset:", "execution-charset:",
               "validate-charset", "volatile:", "favor:", "pathmap:"], Harmless),
    alone(&["c", "nologo", "bigobj", "utf-8", "Brepro", "Gd", "Zl", "LD", "fms-compatibility"], Harmless),
    starting(&["Zc:wchar_t-", "Zc:char8_t", "Zc:enumTypes", "Zc:__STDC__", "external:env:"], NeedsCompiler),
];
