//! Seeded random input, judged by the C compiler or by a rule that always holds.

use std::collections::BTreeSet;

use fastrand::Rng;
use rocm_gen_cfront::{Arena, Flags, Input, Language, Preprocessor, Toolchain, Unit};
use rocm_gen_parse::c::{Lexer, Token};
use rocm_gen_parse::yaml;
use rocm_gen_parse::{Diagnostics, Source};
use serde_json::json;

use crate::support::Project;

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn tokens(source: &Source) -> Vec<Token<'_>> {
    Lexer::new(source.text().as_bytes()).map(|lexeme| Token::new(source, &lexeme)).collect()
}

/// Calls `read` with `text` as the one header of a C++ source.
fn with_input<T>(
    text: &str,
    read: impl for<'a> FnOnce(Input<'_, 'a>, &mut Toolchain, &'a Arena) -> T,
) -> T {
    let arena = Arena::default();
    let mut toolchain = Toolchain::new(&Flags::default(), Language::Cxx).unwrap();
    let headers = &[arena.add_source(Source::new("in.h", text))];
    read(Input { headers, ..Input::default() }, &mut toolchain, &arena)
}

fn preprocess(text: &str) -> Vec<String> {
    with_input(text, |input, toolchain, arena| {
        let mut preprocessor = Preprocessor::new(input, toolchain, arena);
        let mut tokens = Vec::new();
        while let Some(token) = preprocessor.next_token().unwrap() {
            if token.span().source.path().ends_with("in.h") {
                tokens.push(token.text.to_owned());
            }
        }
        assert_eq!(preprocessor.finish().diagnostics.to_string(), "");
        tokens
    })
}

#[track_caller]
fn assert_preprocesses_as_the_compiler(text: &str) {
    let expected = Source::new(
        "out.i",
        Project::with(&[("in.h", text)]).ok("c++ -std=gnu++2a -w -E -P -x c++ in.h"),
    );
    let (ours, theirs) = (
        preprocess(text).join(" "),
        tokens(&expected).iter().map(|token| token.text).collect::<Vec<_>>().join(" "),
    );
    for (ours, theirs) in ours.split(" ; ").zip(theirs.split(" ; ")) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.len(), theirs.len());
}

/// An expression without undefined behaviour, given that signed arithmetic wraps.
fn expression(random: &mut Rng, depth: usize, casts: bool) -> String {
    let mut operand = || expression(random, depth - 1, casts);
    if depth == 0 {
        let literals = [
            "0",
            "1",
            "7",
            "010",
            "0b11",
            "255u",
            "0x7fffffff",
            "0x80000000",
            "2147483648",
            "5l",
            "9ULL",
            "1'000",
            "'a'",
            "'\\n'",
            "true",
        ];
        return pick(random, &literals).to_owned();
    }
    let [first, second, third] = [operand(), operand(), operand()];
    match random.usize(..8) {
        0 => format!("{} {first}", pick(random, &["-", "+", "~", "!"])),
        1 => format!("({first} ? {second} : {third})"),
        2 => format!("(({first}) {} {})", pick(random, &["<<", ">>"]), random.usize(..31)),
        3 => format!("(({first}) {} ((({second}) & 15) + 1))", pick(random, &["/", "%"])),
        4 if casts => format!(
            "({}) {first}",
            pick(
                random,
                &["int", "unsigned", "unsigned char", "short", "long long", "uint64_t", "bool"]
            )
        ),
        _ => {
            let operators = ["+", "-", "*", "&", "|", "^", "<", "<=", ">", "==", "!=", "&&", "||"];
            format!(
                "({first} {} {second} {} {third})",
                pick(random, &operators),
                pick(random, &operators)
            )
        }
    }
}

#[test]
fn constant_expressions_agree_with_the_compiler() {
    let random = &mut Rng::with_seed(1);
    let expressions: Vec<_> = (0..600).map(|_| expression(random, 3, true)).collect();
    let prints: String = expressions.iter().map(|text| format!("show({text});\n")).collect();
    let program = format!(
        "#include <cstdint>\n#include <iostream>\ntemplate <class T> void show(T v) {{ std::cout << +v << '\\n'; }}\nint main() {{ {prints} }}"
    );
    let answers = Project::with(&[("main.cpp", &program)])
        .ok("c++ -std=c++17 -w -fwrapv main.cpp && ./a.out");
    assert_eq!(answers.lines().count(), expressions.len());
    with_input("#include <stdint.h>", |input, toolchain, arena| {
        let mut unit = Unit::read(input, toolchain, arena).unwrap();
        for (text, answer) in expressions.iter().zip(answers.lines()) {
            assert_eq!(unit.constant(text).unwrap().value.to_string(), answer, "{text}");
        }
    });
}

#[test]
fn conditions_agree_with_the_compiler() {
    let random = &mut Rng::with_seed(2);
    let condition = |index| {
        let [first, second] = [3, 2].map(|depth| {
            expression(random, depth, false)
                .replace("255u", "defined(X)")
                .replace("5l", "UNSET")
                .replace("010", "X")
        });
        format!(
            "#if {first}\na{index} ;\n#elif {second} < 1\nb{index} ;\n#else\nc{index} ;\n#endif\n"
        )
    };
    assert_preprocesses_as_the_compiler(&format!(
        "#define X -3\n{}",
        (0..800).map(condition).collect::<String>()
    ));
}

/// Balanced text that uses the macros `A`, `B`, `F`, `G` and `V`, and the given `parameters`.
fn macro_text(random: &mut Rng, depth: usize, parameters: &[&str]) -> String {
    let piece = |random: &mut Rng| {
        let inner = |random: &mut Rng| macro_text(random, depth.saturating_sub(1), parameters);
        match random.usize(..if depth == 0 { 4 } else { 10 }) {
            0 | 1 if !parameters.is_empty() => pick(random, parameters).to_owned(),
            0..4 => pick(random, &["A", "B", "a", "1", "+", "\"s\\n\"", "'\"'", "/* c */", "F +"])
                .to_owned(),
            4 | 5 => format!("F({})", inner(random)),
            6 => format!("G({},{})", inner(random), inner(random)),
            7 => format!(
                "V({})",
                (0..random.usize(1..4)).map(|_| inner(random)).collect::<Vec<_>>().join(",")
            ),
            8 => format!(
                "PASTE({},{})",
                pick(random, &["", "a", "A"]),
                pick(random, &["", "1", "B"])
            ),
            _ => format!("({})", inner(random)),
        }
    };
    (0..random.usize(..4)).map(|_| piece(random)).collect::<Vec<_>>().join(" ")
}

#[test]
fn macro_expansion_agrees_with_the_compiler() {
    let random = &mut Rng::with_seed(3);
    let mut text = String::from("#define PASTE(x, y) x ## y\n#define TEXT(x) #x\n");
    for _ in 0..400 {
        let macros: [(&str, &[&str]); 5] = [
            ("A", &[]),
            ("B", &[]),
            ("F(x)", &["x"]),
            ("G(x, y)", &["x", "y"]),
            ("V(x, ...)", &["x", "(__VA_ARGS__)", "(0 __VA_OPT__(, x))"]),
        ];
        for (name, parameters) in macros {
            text += &format!(
                "#undef {}\n#define {name} {}\n",
                &name[..1],
                macro_text(random, 1, parameters)
            );
        }
        text += &format!("{} TEXT({}) ;\n", macro_text(random, 2, &[]), macro_text(random, 1, &[]));
    }
    text += "#define LOG(f, ...) log(f, ## __VA_ARGS__)\nLOG(a) LOG(a, b) ;\n#define CALL(f) f\n#define ID(x) x\nCALL(ID)(1) __LINE__ ;\n";
    assert_preprocesses_as_the_compiler(&text);
}

#[test]
fn merging_keeps_every_kernel_exactly_once() {
    let random = &mut Rng::with_seed(4);
    // One folder serves all rounds, so that pairs of earlier ones have to go.
    let project = Project::new();
    for _ in 0..60 {
        let numbers: Vec<_> = (0..random.usize(..60)).map(|_| random.usize(..50)).collect();
        let record = |number: &usize| {
            let (kind, group) = [
                ("kernel", None),
                ("kernel", None),
                ("kernel", Some(format!("g{}", number % 3))),
                ("helper", None),
            ][number % 4]
                .clone();
            let source = format!("<{number}>\n{}", "\n".repeat(number * number * 20));
            format!(
                "{}\n",
                json!({"name": format!("k{number}"), "kind": kind, "group": group, "src": source, "header": format!("<{number}>\n")})
            )
        };
        project.write("in.jsonl", numbers.iter().map(record).collect::<String>());
        let options = [
            pick(random, &["", "--no-merge-files", "--lazy-library-loading"]),
            "--assign",
            pick(random, &["round-robin", "hash", "size"]),
        ];
        project.ok(&format!(
            "rocm-gen tensile merge in.jsonl --output out --num-merged-files {} {}",
            random.usize(..6),
            options.join(" ")
        ));
        let expected: Vec<_> = numbers
            .iter()
            .map(|number| format!("<{number}>"))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        for extension in ["cpp", "h"] {
            let found = project.ok(&format!(
                "find out -name '*.{extension}' -exec cat {{}} + | grep '^<' | LC_ALL=C sort"
            ));
            assert_eq!(found.lines().collect::<Vec<_>>(), expected, "{options:?}");
        }
    }
}

#[test]
fn any_cut_of_a_header_or_yaml_gives_a_result_or_a_diagnostic() {
    let project = Project::example();
    let header = project.read("include/tiny/tiny_types.h")
        + &project.read("include/tiny/tiny.h")
        + "#define F(a, ...) #a ## R\"x(é)x\" 'c' \\\n F(1)";
    for text in (0..header.len()).filter_map(|end| header.get(..end)) {
        if let Some(error) =
            with_input(text, |input, toolchain, arena| Unit::read(input, toolchain, arena).err())
        {
            assert!(error.to_string().starts_with("in.h:"), "{error}");
        }
    }
    let manifest = project.read("rocm-gen.yaml") + "a: \"é\\n\"\nb: |\n  c\n";
    for text in (0..manifest.len()).filter_map(|end| manifest.get(..end)) {
        let mut diagnostics = Diagnostics::default();
        let is_read = yaml::load(&Source::new("cut.yaml", text), &mut diagnostics).is_ok();
        assert!(is_read || diagnostics.to_string().starts_with("cut.yaml:"), "{text}");
    }
}

#[test]
fn any_cut_of_any_input_ends_in_success_or_an_error() {
    let (project, random) = (Project::example(), &mut Rng::with_seed(5));
    for path in
        project.ok("find include configs kernels.jsonl rocm-gen.yaml -type f | sort").lines()
    {
        let text = project.read(path);
        for _ in 0..25 {
            project.write(path, &text[..random.usize(..text.len())]);
            let outcome = project.run("rocm-gen run");
            assert!(
                outcome.code == Some(0)
                    || (outcome.code == Some(1) && outcome.stderr.contains("error: ")),
                "{path}: {outcome:?}"
            );
        }
        project.write(path, text);
    }
}
