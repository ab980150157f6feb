//! The headers that come with a compiler or a system, and what is read where one is not installed.

use crate::{Cpu, Triple};

/// The folders in which the C library and the kernel keep their headers.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "arpa", "asm", "asm-generic", "bits", "gnu", "linux", "net", "netinet", "netpacket", "scsi", "sys",
];

/// Whether `name` is a header of the C library, the compiler or the OS.
pub(crate) fn is_system_header(name: &str) -> bool {
    if let Some((folder, _)) = name.split_once('/') {
        return SYSTEM_FOLDERS.contains(&folder);
    }
    let Some(stem) = name.strip_suffix(".h") else { return false };
    ISO_C.contains(&stem) || POSIX_AND_OS.contains(&stem) || compiler_header(name).is_some()
}

/// Whether `path`, from a line marker, is a header of the C or C++ library, the compiler or the OS.
pub(crate) fn is_system_path(path: &str) -> bool {
    if ["/c++/", "/lib/gcc/", "/lib/clang/"].iter().any(|folder| path.contains(folder)) {
        return true;
    }
    let Some((_, name)) = path.split_once("/usr/include/") else { return false };
    match name.split_once('/') {
        Some((target, name)) if target.contains("-linux-") => is_system_header(name),
        _ => is_system_header(name),
    }
}

/// The text that stands for a header which each compiler brings itself.
pub(crate) fn compiler_header(name: &str) -> Option<&'static str> {
    Some(match name {
        "float.h" => include_str!("headers/float.h"),
        "limits.h" => include_str!("headers/limits.h"),
        "stdalign.h" => include_str!("headers/stdalign.h"),
        "stdarg.h" => include_str!("headers/stdarg.h"),
        "stdatomic.h" => include_str!("headers/stdatomic.h"),
        "stdbool.h" => include_str!("headers/stdbool.h"),
        "stddef.h" => include_str!("headers/stddef.h"),
        "stdint.h" => include_str!("headers/stdint.h"),
        "stdnoreturn.h" => "#define noreturn _Noreturn",
        "arm_neon.h" | "cpuid.h" | "iso646.h" | "mm_malloc.h" | "omp.h" | "unwind.h" => "",
        _ if name.ends_with("intrin.h") => include_str!("headers/intrinsics.h"),
        _ => return None,
    })
}

/// Whether GCC 12, or MSVC, has on `triple` a header for which some text stands here.
pub(crate) fn is_shipped(name: &str, triple: Triple) -> bool {
    match name.trim_end_matches(".h") {
        "arm_neon" => triple.cpu == Cpu::Aarch64,
        "intrin" | "io" | "process" | "windows" | "winsock2" | "ws2tcpip" => triple.is_windows(),
        "format" | "mdspan" | "print" | "stdbit" | "stdckdint" => false,
        stem if stem.ends_with("intrin") || stem == "cpuid" || stem == "mm_malloc" => {
            triple.cpu == Cpu::X86_64
        }
        stem if POSIX_AND_OS.contains(&stem) && name.ends_with(".h") => !triple.is_windows(),
        stem => !stem.contains('/') || !triple.is_windows(),
    }
}

/// The type names that compilers know without any header.
pub(crate) const BUILT_IN_TYPES: &str = include_str!("headers/types.h");

/// The text that stands for any header of a C library that is not installed.
pub(crate) const C_LIBRARY: &str = include_str!("headers/libc.h");

/// The text that stands for a header of the C++ library.
///
/// A C API owes nothing to those but the C headers that they bring, and they are very large.
pub(crate) fn cxx_header(name: &str) -> Option<String> {
    if WITHOUT_C_TYPES.contains(&name) {
        return Some("#include <stddef.h>\n#include <features.h>\n".to_owned());
    }
    if let Some(stem) = name.strip_prefix('c')
        && ISO_C.contains(&stem)
    {
        return Some(format!("#include <stddef.h>\n#include <{stem}.h>\n"));
    }
    if ISO_CXX.contains(&name) {
        return Some("#include <stddef.h>\n#include <stdint.h>\n".to_owned());
    }
    None
}

/// The headers of the C++ library that bring no type of C's that an API would use.
const WITHOUT_C_TYPES: &[&str] =
    &["cmath", "initializer_list", "iosfwd", "limits", "new", "type_traits", "version"];

/// The headers of the C standard, less their `.h`.
#[rustfmt::skip]
const ISO_C: &[&str] = &[
    "assert", "complex", "ctype", "errno", "fenv", "float", "inttypes", "iso646", "limits",
    "locale", "math", "setjmp", "signal", "stdalign", "stdarg", "stdatomic", "stdbit", "stdbool",
    "stdckdint", "stddef", "stdint", "stdio", "stdlib", "stdnoreturn", "string", "tgmath",
    "threads", "time", "uchar", "wchar", "wctype",
];

/// Those of POSIX, glibc and Windows, likewise.
#[rustfmt::skip]
const POSIX_AND_OS: &[&str] = &[
    "aio", "alloca", "ar", "argp", "byteswap", "cpio", "dirent", "dlfcn", "elf", "endian", "err",
    "error", "execinfo", "fcntl", "features", "fmtmsg", "fnmatch", "fts", "ftw", "getopt", "glob",
    "grp", "iconv", "ifaddrs", "io", "langinfo", "libgen", "libintl", "link", "malloc", "memory",
    "mntent", "monetary", "mqueue", "netdb", "nl_types", "obstack", "paths", "poll", "process",
    "pthread", "pty", "pwd", "regex", "resolv", "sched", "search", "semaphore", "shadow", "spawn",
    "stdio_ext", "strings", "syscall", "sysexits", "syslog", "tar", "termios", "ucontext", "ulimit",
    "unistd", "utime", "utmp", "utmpx", "windows", "winsock2", "wordexp", "ws2tcpip",
];

/// The headers of the C++ library that stand for no header of C.
#[rustfmt::skip]
const ISO_CXX: &[&str] = &[
    "algorithm", "any", "array", "atomic", "barrier", "bit", "bitset", "charconv", "chrono",
    "codecvt", "compare", "complex", "concepts", "condition_variable", "coroutine", "cxxabi.h",
    "deque", "exception", "execution", "expected", "filesystem", "format", "forward_list",
    "fstream", "functional", "future", "initializer_list", "iomanip", "ios", "iosfwd", "iostream",
    "istream", "iterator", "latch", "limits", "list", "locale", "map", "mdspan", "memory",
    "memory_resource", "mutex", "new", "numbers", "numeric", "optional", "ostream", "print",
    "queue", "random", "ranges", "ratio", "regex", "scoped_allocator", "semaphore", "set",
    "shared_mutex", "source_location", "span", "sstream", "stack", "stdexcept", "stop_token",
    "streambuf", "string", "string_view", "strstream", "syncstream", "system_error", "thread",
    "tuple", "type_traits", "typeindex", "typeinfo", "unordered_map", "unordered_set", "utility",
    "valarray", "variant", "vector", "version",
];
