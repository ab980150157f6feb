//! What a C++17 compiler on this host would know without reading a header.

use std::env::consts::{ARCH, OS};
use std::ffi::c_long;

/// Macros as `NAME` or `NAME=VALUE`, separated by white space.
const LANGUAGE: &str = "
    __cplusplus=201703L __STDC__ __STDC_HOSTED__ __CHAR_BIT__=8 __SIZEOF_SHORT__=2
    __SIZEOF_INT__=4 __SIZEOF_LONG_LONG__=8 __INT_MAX__=0x7fffffff __ORDER_LITTLE_ENDIAN__=1234
    __ORDER_BIG_ENDIAN__=4321 __has_include=__has_include __has_include_next=__has_include_next
    __has_attribute=__has_attribute __has_cpp_attribute=__has_cpp_attribute
    __has_builtin=__has_builtin __cpp_constexpr=201603L __cpp_exceptions=199711L
    __cpp_inline_variables=201606L __cpp_noexcept_function_type=201510L
    __cpp_rvalue_references=200610L __cpp_static_assert=201411L";
const GCC: &str = "__GNUC__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __GNUG__=12 __EXCEPTIONS";
const MSVC: &str = "_MSC_VER=1930 _MSVC_LANG=201703L _WIN32 _WIN64";

/// The `#define` lines for the language, compiler, OS and CPU.
pub(super) fn predefined() -> String {
    let system = match OS {
        "windows" => "",
        "macos" => "__APPLE__ __MACH__",
        "linux" => "__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__ _GNU_SOURCE",
        _ => "__unix__ __unix __ELF__",
    };
    let processor = match (ARCH, cfg!(windows)) {
        ("x86_64", true) => "_M_X64=100 _M_AMD64=100",
        ("aarch64", true) => "_M_ARM64",
        ("x86_64", _) => "__x86_64__ __x86_64 __amd64__ __amd64 __SSE__ __SSE2__",
        ("x86", _) => "__i386__ __i386",
        ("aarch64", _) => "__aarch64__",
        ("powerpc64", _) => "__powerpc__ __powerpc64__ __PPC64__",
        ("riscv64", _) => "__riscv __riscv_xlen=64",
        ("loongarch64", _) => "__loongarch__ __loongarch64",
        _ => "",
    };
    let (long, pointer) = (size_of::<c_long>(), size_of::<usize>());
    let order = if cfg!(target_endian = "little") { 1234 } else { 4321 };
    let data_model = format!(
        "__BYTE_ORDER__={order} __SIZEOF_LONG__={long} __SIZEOF_POINTER__={pointer} \
         __SIZEOF_SIZE_T__={pointer} __LONG_MAX__={}L __SIZE_MAX__={}U {}",
        c_long::MAX,
        usize::MAX,
        if long == 8 { "__LP64__ _LP64 __SIZEOF_INT128__=16" } else { "" }
    );
    let compiler = if cfg!(windows) { MSVC } else { GCC };
    let lists = [LANGUAGE, compiler, system, processor, &data_model];
    lists.into_iter().flat_map(str::split_ascii_whitespace).map(define_line).collect()
}

/// The `#define` line that `-D definition` stands for.
pub(super) fn define_line(definition: &str) -> String {
    let definition = definition.lines().next().unwrap_or_default();
    let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
    // The empty line keeps a final backslash from swallowing the next definition.
    ["#define ", name, " ", value, "\n\n"].concat()
}

/// The macros of the standard headers that other headers test or declare with.
pub(super) const LIBRARY_MACROS: &str = include_str!("library_macros.h");

/// Whether `name` is a header of the C, C++ or POSIX library, the compiler or the OS.
pub(super) fn is_standard_header(name: &str) -> bool {
    const FOLDERS: &str =
        "arpa asm asm-generic bits experimental ext gnu linux net netinet sys tr1";
    const C_HEADERS: &str = "
        assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
        stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn
        string tgmath threads time uchar wchar wctype";
    const SYSTEM_HEADERS: &str = "
        aio alloca byteswap cpio cpuid cxxabi dirent dlfcn endian fcntl features fmtmsg fnmatch
        ftw glob grp iconv langinfo libgen libintl malloc memory monetary mqueue ndbm netdb
        nl_types poll pthread pwd regex sched search semaphore spawn strings stropts syslog tar
        termios trace ulimit unistd utime utmpx windows wordexp";
    const CXX_HEADERS: &str = "
        algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex
        concepts condition_variable coroutine deque exception execution expected filesystem format
        forward_list fstream functional future initializer_list iomanip ios iosfwd iostream
        istream iterator latch limits list locale map mdspan memory memory_resource mutex new
        numbers numeric optional ostream print queue random ranges ratio regex scoped_allocator
        semaphore set shared_mutex source_location span sstream stack stdexcept stop_token
        streambuf string string_view strstream syncstream system_error thread tuple type_traits
        typeindex typeinfo unordered_map unordered_set utility valarray variant vector version";
    let lists = |list: &str, word: &str| list.split_ascii_whitespace().any(|entry| entry == word);
    if let Some((folder, _)) = name.split_once('/') {
        return lists(FOLDERS, folder);
    }
    match name.strip_suffix(".h") {
        Some(stem) => {
            lists(C_HEADERS, stem) || lists(SYSTEM_HEADERS, stem) || stem.ends_with("intrin")
        }
        None => {
            lists(CXX_HEADERS, name)
                || name.strip_prefix('c').is_some_and(|stem| lists(C_HEADERS, stem))
        }
    }
}
