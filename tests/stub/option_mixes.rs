//! Seeded mixes of compilers, targets, standards and flags, judged by the compilers.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::{Project, words};

/// Each guards one function.
const CONDITIONS: &[&str] = &[
    "defined A",
    "B == 2",
    "defined FORCED",
    "__has_include(<in_folder.h>)",
    "__has_include(\"quoted.h\")",
    "defined __cplusplus",
    "!defined __cplusplus",
    "defined _GNU_SOURCE",
    "defined __STRICT_ANSI__",
    "__cplusplus >= 201703L",
    "__cplusplus >= 202002L",
    "__STDC_VERSION__ == 199901L",
    "__STDC_VERSION__ > 201710L",
    "defined __clang__",
    "__GNUC__ > 4",
    "defined __aarch64__",
    "defined _WIN32",
    "defined __LP64__",
    "defined __OPTIMIZE__",
    "defined __OPTIMIZE_SIZE__",
    "defined __NO_INLINE__",
    "defined __PIE__",
    "defined _REENTRANT",
    "defined __FAST_MATH__",
    "defined __CHAR_UNSIGNED__",
    "'\\xff' < 0",
    "defined __cpp_rtti",
    "defined __cpp_exceptions",
    "defined __cpp_if_constexpr",
    "defined __SSP_STRONG__",
    "__SIZEOF_WCHAR_T__ == 2",
    "__has_attribute(access)",
    "__has_builtin(__builtin_debugtrap)",
    "__has_builtin(__builtin_launder)",
];

/// The spellings of each flag.
const FLAGS: &[&[&str]] = &[
    &["-DA", "-D A", "--define-macro=A", "--define-macro A", "-Wp,-DA", "-Xpreprocessor -DA"],
    &["-DB=2", "-DB=1", "-D B=2", "-DB=2 -UB", "-DB=2 --undefine-macro B", "-U B -DB=2"],
    &["-include forced.h", "--include=forced.h", "-imacros forced.h", "-includeforced.h"],
    &[
        "-Ifolder",
        "-I folder",
        "-isystem folder",
        "-idirafter folder",
        "--include-directory=folder",
        "-iquote folder",
    ],
    &["-O", "-O2", "-Os", "-O3 -O0", "-Ofast"],
    &["-pthread"],
    &["-fPIC", "-fPIE"],
    &["-ffast-math", "-fshort-wchar", "-fstack-protector-strong"],
    &["-funsigned-char", "-fsigned-char", "-fno-signed-char"],
    &["-fno-exceptions", "-fno-exceptions -fexceptions"],
    &["-Wall -Werror", "-g", "-MD -MF deps.d", "-pipe"],
];

const C_FLAGS: &[&str] = &["", "", "-std=c99", "-std=gnu11", "--std=c17", "-std=c2x"];
const CXX_FLAGS: &[&str] =
    &["", "-fno-rtti", "-std=c++11", "-std=gnu++14 -fno-rtti", "--std=c++20", "--std c++17"];

/// How one build compiles the header.
#[derive(Debug)]
struct Build {
    /// Empty if rocm-gen is not told of it.
    compiler: &'static str,
    /// The compiler that is the judge, with its target.
    judge: String,
    target_option: String,
    flags: String,
    /// Those that only the source's language has.
    own_flags: &'static str,
    source: &'static str,
}

fn draw(random: &mut Rng, has_gcc_12: bool) -> Build {
    let compiler = random
        .choice(if has_gcc_12 { &["gcc", "clang", "clang", ""][..] } else { &["gcc", "clang"] })
        .unwrap();
    let target = random.choice(["", "", "aarch64-linux-gnu", "x86_64-windows-gnu"]).unwrap();
    let mut build = Build {
        compiler,
        judge: if compiler.is_empty() { "gcc" } else { compiler }.to_owned(),
        target_option: String::new(),
        flags: String::new(),
        own_flags: "",
        source: random.choice(["stub.c", "stub.cpp"]).unwrap(),
    };
    if *compiler == "clang" && !target.is_empty() {
        build.judge += &format!(" --target={target}");
        match random.u8(..3) {
            0 => build.flags = format!("--target={target}"),
            1 => build.flags = format!("-target {target}"),
            _ => build.target_option = format!("--target {target}"),
        }
    }
    for spellings in FLAGS {
        if random.u8(..3) == 0 {
            build.flags += &format!(" {}", random.choice(*spellings).unwrap());
        }
    }
    build.own_flags =
        random.choice(if build.source == "stub.c" { C_FLAGS } else { CXX_FLAGS }).unwrap();
    build
}

/// The options by which rocm-gen learns of `build`, in one of the three ways.
fn options(project: &Project, build: &Build, random: &mut Rng) -> String {
    let Build { compiler, target_option, source, .. } = build;
    let flags = format!("{} {}", build.flags, build.own_flags);
    let named = if compiler.is_empty() { String::new() } else { format!("--compiler {compiler}") };
    let way = match random.u8(..3) {
        0 if !compiler.is_empty() => format!("--compiler '{compiler} {flags}'"),
        1 if !compiler.is_empty() => {
            let command = format!("{compiler} {flags} -o stub.o -c {source}");
            let entries = serde_json::json!([{"directory": project.path(""), "file": source, "command": command}]);
            project.write("db.json", entries.to_string());
            "--compile-commands db.json".to_owned()
        }
        _ => {
            project.write("flags", words(&flags).join("\n"));
            format!("--flags-file flags {named}")
        }
    };
    format!("{way} {target_option}")
}

/// The functions that the judge's callers see, in either language.
fn declared(project: &Project, build: &Build) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (language, source) in [("c", "stub.c"), ("c++", "stub.cpp")] {
        let own_flags = if source == build.source { build.own_flags } else { "" };
        let text = project.ok(&format!(
            "{} {} {own_flags} -w -E -P -x {language} xy.h",
            build.judge, build.flags
        ));
        names.extend(
            words(&text).into_iter().filter(|word| word.starts_with("xy_f")).map(str::to_owned),
        );
    }
    names
}

/// `MIX_SEED` picks other mixes.
#[test]
#[ignore = "needs cargo xtask test"]
fn the_symbols_are_the_compilers_or_the_run_is_refused() {
    let mut header =
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\ntypedef enum { XY_OK, XY_FAILED } st;\n"
            .to_owned();
    for (index, condition) in CONDITIONS.iter().enumerate() {
        header += &format!("#if {condition}\nst xy_f{index} (void);\n#endif\n");
    }
    header += "#ifdef __cplusplus\n}\n#endif\n";
    let project = Project::with(&[
        ("xy.h", &header),
        ("forced.h", "#define FORCED"),
        ("folder/in_folder.h", ""),
        ("folder/quoted.h", ""),
    ]);
    // Without a compiler, the macros are those of Debian's GCC 12.
    let has_gcc_12 = project.ok("gcc --version").contains("(Debian 12.");
    let random =
        &mut Rng::with_seed(std::env::var("MIX_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut refusals = 0;
    for _ in 0..80 {
        let build = draw(random, has_gcc_12);
        let (options, source) = (options(&project, &build, random), build.source);
        let outcome =
            project.run(&format!("rocm-gen stub --header xy.h --mode stub {options} -o {source}"));
        if outcome.code == Some(1)
            && build.compiler.is_empty()
            && outcome.stderr.contains("not understood")
        {
            refusals += 1;
            continue;
        }
        assert_eq!(outcome.exits(0, &[]).stderr, "", "{build:?}");
        let Build { judge, flags, own_flags, .. } = &build;
        let assembly = project.ok(&format!("{judge} {flags} {own_flags} -S {source} -o -"));
        let exports = assembly.lines().filter_map(|line| {
            line.trim().strip_prefix(".globl").or(line.trim().strip_prefix(".global"))
        });
        let defined: BTreeSet<String> = exports
            .map(|rest| words(rest)[0].to_owned())
            .filter(|name| name != "@feat.00")
            .collect();
        assert_eq!(defined, declared(&project, &build), "{build:?} {options}");
    }
    assert!(refusals < 10, "{refusals} runs were refused");
}
