//! Awkward ways to declare a function. Each is listed, stubbed, forwarded, compiled and linked.

use super::{XY, api};
use crate::support::{STRICT, compilers, words};

const MACROS: &str = "#define CALL\n#define SINCE_2\n#define OLD(why) __attribute__((deprecated(why)))\n#define DFLT(value) = value\n";

/// Each form with its functions; `@` becomes a number, so that all fit in one header.
#[rustfmt::skip]
const FORMS: &[(&str, &str)] = &[
    ("st API xyA@(int n);", "xyA@"),
    ("API st CALL xyA@(int n);", "xyA@"),
    ("API extern st xyA@(int n);", "xyA@"),
    ("API st xyA@(int n) SINCE_2;", "xyA@"),
    ("API st xyA@(int n) noexcept;", "xyA@"),
    ("API st xyA@(int n) __attribute__((cold));", "xyA@"),
    ("API void xyDie@(void) __attribute__((noreturn));", "xyDie@"),
    ("[[noreturn]] API st xyDie@();", "xyDie@"),
    ("API st otherA@(int n);", "otherA@"),
    ("API st xyA@(int n = 0, const char* s = \",)\");", "xyA@"),
    ("API st xyA@(int n DFLT(0), int DFLT(1));", "xyA@"),
    ("API OLD(\"x\") st xyA@(int n);", "xyA@"),
    ("API OLD(\"gone; use B\") st xyA@(int n);", "xyA@"),
    ("API OLD(\"use xyB()\") st xyA@(int n);", "xyA@"),
    ("OLD(\"see a://b\") API st xyA@(int n);", "xyA@"),
    ("[[deprecated(\"a\" \"b\")]] API st xyA@(int n);", "xyA@"),
    ("OLD(\"a \\\nb\") API st xy\\\nA@(int n);", "xyA@"),
    ("// reads dir/*.bin\nAPI st xyA@(int n);\n/* x */", "xyA@"),
    ("API st xyA@(unsigned/**/int n);", "xyA@"),
    ("#if 0\nAPI st xyA@(missing n); @ prose\n#endif\n#ifdef UNSET\nAPI st xyB@(int n);\n#endif", ""),
    ("#ifdef UNSET\nAPI st xyA@(int);\n#else\nAPI st xyA@(long);\n#endif", "xyA@"),
    ("API st xyA@(int a,\n#ifdef UNSET\nint b,\n#endif\nint c);", "xyA@"),
    ("#define MK(t) API st xyA@##t(t v);\nMK(float)\nMK(int)", "xyA@float xyA@int"),
    ("#define UNUSED@ \\\n  API st xyA@(int n);", ""),
    ("API st xyA@(int n, int m);\n#define xyA@(n) xyA@(n, 0)", "xyA@"),
    ("API st xyA@(int n);\nAPI st xyA@_v2(long n);\n#define xyA@ xyA@_v2", "xyA@ xyA@_v2"),
    ("API inline st xyA@(int n) { if(n) { return ST_OK; } return ST_BAD; }", ""),
    ("API st xyA@(int);\nextern \"C++\" { template <class T> st xyA@(T* p) { return xyA@(*p); } }", "xyA@"),
    ("extern \"C++\" { API st xyA@(int); API st xyA@(long); API st xyA@(long n); }", "xyA@ xyA@"),
    ("API st xyA@(void (*cb)(int, int), int v[3], ...);", "xyA@"),
    ("API st xyA@(void (*)(int), int[3], const st, struct s@*, unsigned, char* const*);", "xyA@"),
    ("API void (*xyA@(int n))(int);", "xyA@"),
    ("API st (xyA@)(int n);", "xyA@"),
    ("typedef int id@;\nAPI id@ xyA@(int id@);", "xyA@"),
    ("API st xyA@(int n), xyB@(int n), *xyC@();", "xyA@ xyB@ xyC@"),
    ("API auto xyA@(int n) -> st;", "xyA@"),
    ("typedef st handler@(int n);\nAPI handler@ xyA@;", "xyA@"),
    ("typedef void nothing@;\nAPI nothing@ xyA@(const float* A, int LDA);", "xyA@"),
    ("struct s@ { int a; st xyMember(int); };\nstatic_assert(sizeof(s@{}), \"x\");\nAPI s@ xyA@(s@ v);", "xyA@"),
    ("namespace n@ { struct t { int a; }; API st xyA@(t v); }", "xyA@"),
    ("API st xyA@(int);\nextern API __typeof__(xyA@) xyB@;\nAPI decltype(xyA@) xyC@;", "xyA@ xyB@ xyC@"),
    ("API st __attribute__((ms_abi)) xyA@(int (__attribute__((ms_abi)) *)(int));", "xyA@"),
    ("API int (*xyA@(int (*rows)[4], int (&row)[2]))[3];", "xyA@"),
    ("typedef float v@ __attribute__((vector_size(16)));\nAPI v@ xyA@(v@, _Complex double);", "xyA@"),
    ("enum class e@ : char { a, b };\nusing u@ = e@;\nAPI u@ xyA@(const e@*);", "xyA@"),
    ("struct c@ { c@(int n) : a{n}, b(n) {} int a, b; bool operator==(c@) const { return a; } };\nAPI st xyA@(c@*);", "xyA@"),
    ("static inline st xyA@(int) { return ST_OK; }\n__attribute__((visibility(\"hidden\"))) st xyB@(int);", ""),
    ("API st xyA@(int n) __asm__(\"renamed@\");", "xyA@"),
];

fn all_forms() -> (String, Vec<String>) {
    let numbered = FORMS.iter().zip(10..).map(|((form, names), number)| {
        [form, names].map(|text| text.replace('@', &number.to_string()))
    });
    let (mut header, mut names) = (String::new(), Vec::new());
    for [form, expected] in numbered {
        header += &(form + "\n");
        names.extend(expected.split_whitespace().map(str::to_owned));
    }
    names.sort();
    (header, names)
}

/// With `hides_macros`, the macros come from a header that rocm-gen cannot find.
fn check_forms(hides_macros: bool) {
    let (forms, names) = all_forms();
    let project = api(&format!("#include <xy-export.h>\n{forms}"));
    project.write("hidden/xy-export.h", MACROS);
    let options = format!("{XY} {}", if hides_macros { "" } else { "-Ihidden" });
    let listed = project.run(&format!("rocm-gen stub list {options}")).exits(0, &[]);
    assert_eq!(
        (words(&listed.stdout), listed.stderr.as_str()),
        (names.iter().map(String::as_str).collect(), "")
    );

    project.ok(&format!("rocm-gen stub {options} --mode stub --all -o stub.cpp; rocm-gen stub {options} -o coverage.cpp"));
    project.build_and_run("-Ihidden stub.cpp coverage.cpp");
    project.ok(&format!("rocm-gen stub {options} --mode loader --library x -o loader.cpp"));
    project.build_and_run("-Ihidden loader.cpp coverage.cpp");
    for compiler in compilers() {
        project.ok(&format!(
            "{compiler} {STRICT} -std=c++17 -Ihidden -DROCM_GEN_PORTABLE -c loader.cpp"
        ));
    }
}

#[test]
fn every_form_gives_its_functions() {
    check_forms(false);
}

#[test]
fn every_form_is_read_before_its_macros_are_generated() {
    check_forms(true);
}

#[test]
fn a_function_without_the_macro_is_reported_or_taken_by_prefix() {
    let project = api("API st xyA(int n);\nst xyB(int n);\nAPI st otherC(int n);");
    let list = "rocm-gen stub list --header xy.h";
    assert_eq!(
        words(&project.warns(&format!("{list} --export-macro API"), &["xy.h:6:", "xyB"]).stdout),
        ["otherC", "xyA"]
    );
    assert_eq!(words(&project.ok(&format!("{list} --prefix xy"))), ["xyA", "xyB"]);
    assert_eq!(
        words(
            &project
                .warns(&format!("{list} --prefix xy --export-macro API"), &["xyB", "otherC"])
                .stdout
        ),
        ["xyA"]
    );
}

#[test]
fn a_prototype_after_the_block_keeps_its_cxx_linkage() {
    let project = api("API st xyA(int n);");
    project.append("xy.h", "API st xyLate(int n);\n");
    let symbols = project
        .ok(&format!("rocm-gen stub {XY} --mode stub -qo stub.cpp; c++ -c stub.cpp; nm -j stub.o"));
    assert_eq!(words(&symbols), ["_Z6xyLatei", "xyA"]);
}

#[test]
fn all_unreadable_declarations_are_errors_at_their_lines() {
    let project = api(
        "API st xyA(int n;\nAPI xyB(int n);\nAPI st xyC(int n)\nAPI st xyD(int n);\nAPI st xyE OF((int n));\nAPI st xyF();",
    );
    project.fails(
        &format!("rocm-gen stub {XY} -o out.cpp"),
        &["xy.h:5:", "xy.h:6:", "xy.h:7:", "xy.h:9:", "API st xyA(int n;"],
    );
    assert!(!project.has("out.cpp"));
}
