//! The words that decide what a stub does. A name is split into words, whatever its style.

/// The last words of a name.
pub(crate) type Ending = &'static [&'static str];

/// How the name of an enumerator ends that says that all went well.
#[rustfmt::skip]
pub(crate) const SUCCESS: &[Ending] = &[
    &["ok"], &["okay"], &["success"], &["successful"], &["succeeded"], &["good"], &["noerror"],
    &["noerr"], &["no", "error"], &["no", "err"], &["error", "none"], &["err", "none"],
];

/// The endings among those that say the opposite.
pub(crate) const NO_SUCCESS: &[Ending] = &[&["not", "ok"]];

/// How the names of general failures end, the most fitting first.
#[rustfmt::skip]
pub(crate) const FAILURE_ENDINGS: &[&[Ending]] = &[
    &[&["not", "supported"], &["unsupported"], &["notsupported"], &["notsup"], &["enotsup"]],
    &[&["not", "implemented"], &["unimplemented"], &["notimplemented"], &["not", "built", "in"]],
    &[&["fatal"]], // This one may stand anywhere in the name.
    &[&["internal", "error"], &["error", "internal"]],
    &[&["error"], &["err"], &["failure"], &["failed"], &["fail"]],
];

/// The words that make an enumerator a failure with a cause of its own.
#[rustfmt::skip]
pub(crate) const CAUSES: &[&str] = &[
    "error", "err", "failure", "failed", "fail", "invalid", "bad", "unsupported", "unavailable", "fatal",
    "illegal", "denied", "corrupt", "nomem", "enomem", "einval", "eio", "oom",
];

/// The endings that do the same.
pub(crate) const CAUSE_ENDINGS: &[Ending] =
    &[&["not", "found"], &["of", "memory"], &["no", "memory"]];

/// The last words of an enumerator that only marks a place among the others.
pub(crate) const MARKERS: &[&str] = &["last", "max", "min", "count", "first", "end", "base"];

/// The words of an enumerator after which a caller may go on.
pub(crate) const NOT_FINAL: &[&str] =
    &["warn", "warning", "info", "again", "retry", "pending", "force"];

/// The words of a failure that is not fatal, besides "non fatal" and "not fatal".
pub(crate) const NOT_FATAL: &[&str] = &["nonfatal", "recoverable", "temporary", "transient"];

/// The last word of a type that describes a failure, so that a null pointer to it means success.
pub(crate) const ERROR_OBJECTS: &[&str] = &["error", "err", "status", "exception", "trap"];

/// The words that may follow that one.
pub(crate) const POINTER_SUFFIXES: &[&str] = &["ptr", "p", "ref", "handle", "s", "st", "struct"];

/// The words of a function that asks a question. "Can" is none, as it is also the name of a bus.
pub(crate) const QUESTIONS: &[&str] = &["is", "has"];

/// The words before those that make the function a command, as in `xy_set_is_blocking`.
pub(crate) const COMMANDS: &[&str] = &["set", "get", "put", "mark", "make", "copy", "update"];

/// What a question is about if "no" would report success, as in `xy_has_error`.
pub(crate) const FAILURES: &[&str] = &["error", "errors", "err", "failed", "failure"];

/// The last word of a type that reports failure. One of four letters or more may end a longer word.
#[rustfmt::skip]
pub(crate) const STATUS_TYPES: &[&str] = &[
    "status", "error", "errors", "err", "errno", "result", "res", "ret", "return", "rc", "code",
];

/// The words that may follow it.
pub(crate) const TYPE_SUFFIXES: &[&str] = &["t", "e", "enum", "type"];

/// The last word of a parameter that reports failure.
#[rustfmt::skip]
pub(crate) const STATUS_PARAMETERS: &[&str] = &[
    "err", "error", "errcode", "errorcode", "errnum", "errp", "perr", "ierr", "errno", "rc", "retcode",
    "status",
];

/// The words that may follow it.
pub(crate) const PARAMETER_SUFFIXES: &[&str] =
    &["code", "ret", "out", "p", "ptr", "return", "result", "value", "val", "no", "number"];

/// The words before it that make such a parameter something else, as in `standard_error`.
pub(crate) const NO_STATUS_PARAMETERS: &[&str] =
    &["n", "num", "count", "max", "standard", "std", "fd"];

/// How a word ends that has an "s" and still names one thing.
pub(crate) const SINGULAR_ENDINGS: &[&str] = &["us", "ss", "res", "sts"];

/// How a word ends in the name of a library's own truth value.
pub(crate) const BOOLEANS: &[&str] = &["bool", "boolean", "bool32"];

/// The system's typedefs that are the same on all processors whose pointers and `long` are.
#[rustfmt::skip]
pub(crate) const PORTABLE_TYPES: &[&str] = &[
    "int8_t", "int16_t", "int32_t", "int64_t", "intptr_t", "intmax_t", "ptrdiff_t", "ssize_t",
    "uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t", "uintmax_t", "size_t", "off_t",
    "time_t", "pid_t", "va_list",
];

/// The symbols that linkers add by themselves.
pub(crate) const LINKER_SYMBOLS: &[&str] = &["_init", "_fini", "_edata", "_end", "__bss_start"];

/// How the symbols start or end that hold an import library's tables together.
pub(crate) const IMPORT_TABLE_MARKS: &[&str] = &[
    "_head_",
    "_iname",
    "__nm_",
    "__IMPORT_DESCRIPTOR_",
    "__NULL_IMPORT_DESCRIPTOR",
    "_NULL_THUNK_DATA",
];

/// What follows `NAME_loader_` in the functions by which a program steers a loader.
pub(crate) const LOADER_FUNCTIONS: [&str; 3] = ["open", "has", "error"];

/// The functions by which a program hands its kernels to a runtime, once and before `main`.
pub(crate) const REGISTRATIONS: &[&str] = &["__hipRegisterFatBinary", "__cudaRegisterFatBinary"];
