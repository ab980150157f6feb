//! The headers that come with a compiler or a system, and what is read where one is not installed.

/// The folders in which the C library and the kernel keep their headers.
const SYSTEM_FOLDERS: [&str; 11] = [
    "arpa",
    "asm",
    "asm-generic",
    "bits",
    "gnu",
    "linux",
    "net",
    "netinet",
    "netpacket",
    "scsi",
    "sys",
];

/// Whether `name` is a header of the C library, the compiler or the OS.
pub(crate) fn is_system_header(name: &str) -> bool {
    if let Some((folder, _)) = name.split_once('/') {
        return SYSTEM_FOLDERS.contains(&folder);
    }
    let Some(stem) = name.strip_suffix(".h") else { return false };
    is_iso_c(stem) || is_posix_or_os(stem) || compiler_header(name).is_some()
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
        "float.h" => include_str!("builtin/float.h"),
        "limits.h" => include_str!("builtin/limits.h"),
        "stdalign.h" => include_str!("builtin/stdalign.h"),
        "stdarg.h" => include_str!("builtin/stdarg.h"),
        "stdatomic.h" => include_str!("builtin/stdatomic.h"),
        "stdbool.h" => include_str!("builtin/stdbool.h"),
        "stddef.h" => include_str!("builtin/stddef.h"),
        "stdint.h" => include_str!("builtin/stdint.h"),
        "stdnoreturn.h" => "#define noreturn _Noreturn",
        "arm_neon.h" | "cpuid.h" | "iso646.h" | "mm_malloc.h" | "omp.h" | "unwind.h" => "",
        _ if name.ends_with("intrin.h") => include_str!("builtin/intrinsics.h"),
        _ => return None,
    })
}

/// The text that stands for any header of a C library that is not installed.
pub(crate) const C_LIBRARY: &str = include_str!("builtin/libc.h");

/// The text that stands for a header of the C++ library.
///
/// A C API owes nothing to those but the C headers that they bring, and they are very large.
pub(crate) fn cxx_header(name: &str) -> Option<String> {
    if let Some(stem) = name.strip_prefix('c')
        && is_iso_c(stem)
    {
        return Some(format!("#include <stddef.h>\n#include <{stem}.h>\n"));
    }
    if matches!(name, "initializer_list" | "iosfwd" | "limits" | "new" | "type_traits" | "version")
    {
        return Some("#include <stddef.h>\n#include <features.h>\n".to_owned());
    }
    if is_iso_cxx(name) {
        return Some("#include <stddef.h>\n#include <stdint.h>\n".to_owned());
    }
    None
}

#[rustfmt::skip]
fn is_iso_c(stem: &str) -> bool {
    matches!(
        stem,
        "assert" | "complex" | "ctype" | "errno" | "fenv" | "float" | "inttypes" | "iso646"
        | "limits" | "locale" | "math" | "setjmp" | "signal" | "stdalign" | "stdarg" | "stdatomic"
        | "stdbit" | "stdbool" | "stdckdint" | "stddef" | "stdint" | "stdio" | "stdlib"
        | "stdnoreturn" | "string" | "tgmath" | "threads" | "time" | "uchar" | "wchar" | "wctype"
    )
}

#[rustfmt::skip]
fn is_posix_or_os(stem: &str) -> bool {
    matches!(
        stem,
        "aio" | "alloca" | "ar" | "argp" | "byteswap" | "cpio" | "dirent" | "dlfcn" | "elf"
        | "endian" | "err" | "error" | "execinfo" | "fcntl" | "features" | "fmtmsg" | "fnmatch"
        | "fts" | "ftw" | "getopt" | "glob" | "grp" | "iconv" | "ifaddrs" | "io" | "langinfo"
        | "libgen" | "libintl" | "link" | "malloc" | "memory" | "mntent" | "monetary" | "mqueue"
        | "netdb" | "nl_types" | "obstack" | "paths" | "poll" | "process" | "pthread" | "pty"
        | "pwd" | "regex" | "resolv" | "sched" | "search" | "semaphore" | "shadow" | "spawn"
        | "stdio_ext" | "strings" | "syscall" | "sysexits" | "syslog" | "tar" | "termios"
        | "ucontext" | "ulimit" | "unistd" | "utime" | "utmp" | "utmpx" | "windows" | "winsock2"
        | "wordexp" | "ws2tcpip"
    )
}

#[rustfmt::skip]
fn is_iso_cxx(name: &str) -> bool {
    matches!(
        name,
        "algorithm" | "any" | "array" | "atomic" | "barrier" | "bit" | "bitset" | "charconv"
        | "chrono" | "codecvt" | "compare" | "complex" | "concepts" | "condition_variable"
        | "coroutine" | "cxxabi.h" | "deque" | "exception" | "execution" | "expected" | "filesystem"
        | "format" | "forward_list" | "fstream" | "functional" | "future" | "initializer_list"
        | "iomanip" | "ios" | "iosfwd" | "iostream" | "istream" | "iterator" | "latch" | "limits"
        | "list" | "locale" | "map" | "mdspan" | "memory" | "memory_resource" | "mutex" | "new"
        | "numbers" | "numeric" | "optional" | "ostream" | "print" | "queue" | "random" | "ranges"
        | "ratio" | "regex" | "scoped_allocator" | "semaphore" | "set" | "shared_mutex"
        | "source_location" | "span" | "sstream" | "stack" | "stdexcept" | "stop_token"
        | "streambuf" | "string" | "string_view" | "strstream" | "syncstream" | "system_error"
        | "thread" | "tuple" | "type_traits" | "typeindex" | "typeinfo" | "unordered_map"
        | "unordered_set" | "utility" | "valarray" | "variant" | "vector" | "version"
    )
}
