//! The layouts in a baseline, against those of compilers.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::Project;

#[derive(Deserialize)]
struct Baseline {
    types: BTreeMap<String, Definition>,
}

#[derive(Deserialize)]
struct Definition {
    kind: String,
    size: Option<u64>,
    alignment: Option<u64>,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    offset: u64,
    bit: Option<u8>,
}

/// Has `compiler` confirm the baseline of `all.h`, and returns how many records that holds.
///
/// Nothing runs, so any target will do: each claim guards a call, which the optimiser drops if
/// the claim is true.
#[track_caller]
pub fn check(project: &Project, reading: &str, compiler: &str) -> usize {
    project.ok(&format!("rocm-gen stub --mode abi -o abi.yaml {reading}"));
    let baseline: Baseline = serde_yaml::from_str(&project.read("abi.yaml")).unwrap();
    let mut source = "#include \"all.h\"\nvoid wrong(const char*);\n".to_owned();
    let mut count = 0;
    for (name, definition) in &baseline.types {
        if name.starts_with("type of") || !matches!(definition.kind.as_str(), "struct" | "union") {
            continue;
        }
        count += 1;
        let (size, alignment) = (definition.size.unwrap(), definition.alignment.unwrap());
        source += &format!(
            "void check{count}(void) {{
               if (sizeof({name}) != {size}) wrong(\"WRONG size of {name}\");
               if (__alignof__({name}) != {alignment}) wrong(\"WRONG alignment of {name}\");\n"
        );
        for Member { name: member, offset, bit } in &definition.members {
            source += &match bit {
                None => format!("if (__builtin_offsetof({name}, {member}) != {offset})"),
                Some(bit) => format!(
                    "union {{ unsigned char bytes[sizeof({name})]; {name} value; }} with_{member};
                     with_{member}.bytes[{offset}] = 0; with_{member}.value.{member} = 1;
                     if (!(with_{member}.bytes[{offset}] & 1 << {bit}))"
                ),
            };
            source += &format!(" wrong(\"WRONG offset of {name}.{member}\");\n");
        }
        source += "}\n";
    }
    project.write("check.c", source);
    let assembly = project.ok(&format!("{compiler} -w -O2 -S check.c -o -"));
    let is_text = |line: &&str| line.contains("\"WRONG ");
    let wrong: Vec<&str> = assembly.lines().filter(is_text).collect();
    let header = project.read("all.h");
    let definition = |claim: &&str| {
        let record = claim.split([' ', '.', '"', '\\']).rfind(|word| word.starts_with('r'))?;
        header.lines().find(|line| line.contains(&format!(" {record} {{")))
    };
    assert!(wrong.is_empty(), "{compiler}: {}\n{:?}", wrong[0], definition(&wrong[0]));
    count
}

struct Integer {
    name: &'static str,
    bits: u32,
}

const INTEGERS: [Integer; 7] = [
    Integer { name: "unsigned char", bits: 8 },
    Integer { name: "short", bits: 16 },
    Integer { name: "int", bits: 32 },
    Integer { name: "unsigned long", bits: 32 },
    Integer { name: "long long", bits: 64 },
    Integer { name: "aligned_int", bits: 32 },
    Integer { name: "loose_long", bits: 64 },
];
const OTHERS: [&str; 14] = [
    "_Bool",
    "float",
    "double",
    "long double",
    "void*",
    "_Complex float",
    "enum small",
    "enum plain",
    "four_floats",
    "two_shorts",
    "aligned_int",
    "loose_long",
    "loose_pair",
    "loose_again",
];
const START: &str = "
enum __attribute__((packed)) small { SMALL = 200 };
enum plain { PLAIN = -1 };
typedef float four_floats __attribute__((vector_size(16)));
typedef short two_shorts __attribute__((vector_size(4)));
typedef int aligned_int __attribute__((aligned(8)));
typedef long long loose_long __attribute__((aligned(2)));
typedef struct { double a; char b; } tight_pair;
typedef tight_pair loose_pair __attribute__((aligned(4)));
typedef loose_long loose_again;
";

struct Generator {
    random: fastrand::Rng,
    member_count: usize,
    /// The records that a later one may hold.
    earlier: Vec<String>,
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn attribute(&mut self) -> String {
        match self.random.u32(..12) {
            0 => "__attribute__((packed))".to_owned(),
            1 => format!("__attribute__((aligned({})))", 1 << self.random.u32(..6)),
            _ => String::new(),
        }
    }

    fn members(&mut self, depth: u32) -> String {
        let mut text = String::new();
        for _ in 0..self.random.u32(1..6) {
            self.member_count += 1;
            let name = format!("m{}", self.member_count);
            // A few of these would make most records unknown.
            let is_rare = self.one_in(12);
            let integer = self.random.choice(&INTEGERS[..if is_rare { 7 } else { 5 }]).unwrap();
            let bits = self.random.u32(1..=integer.bits);
            let attribute = self.attribute();
            text += &match self.random.u32(..10) {
                0 if is_rare => format!(
                    "{} {name} : {bits} __attribute__((aligned({}))); ",
                    integer.name,
                    1 << self.random.u32(..5)
                ),
                1 => format!("{} {name} : {bits} {attribute}; ", integer.name),
                0..3 => format!("{} {name} : {bits}; ", integer.name),
                3 if self.one_in(2) => format!("char {name}; {} : {bits}; ", integer.name),
                3 => format!("int {name} : 3; {} : 0; ", integer.name),
                4 if depth < 2 => {
                    let keyword = if self.one_in(2) { "union" } else { "struct" };
                    format!("{keyword} {{ {} }}; ", self.members(depth + 1))
                }
                5 if !self.earlier.is_empty() => {
                    format!("{} {name} {attribute}; ", self.random.choice(&self.earlier).unwrap())
                }
                6 if !is_rare => {
                    format!("{} {name}[{}] {attribute}; ", integer.name, self.random.u32(1..6))
                }
                7 => format!("{} {name} {attribute}; ", integer.name),
                _ => format!("{} {name} {attribute}; ", self.random.choice(OTHERS).unwrap()),
            };
        }
        text
    }

    fn record(&mut self, index: usize) -> String {
        let keyword = if self.one_in(5) { "union" } else { "struct" };
        let name = format!("{keyword} r{index}");
        let mut members = self.members(0);
        if keyword == "struct" && self.one_in(10) {
            members += "double flexible[];";
        } else if self.earlier.len() < 20
            && !members.contains("aligned")
            && !members.contains("loose_long")
            || self.one_in(40)
        {
            self.earlier.push(name.clone());
        }
        let mut text = format!("{name} {{ {members} }} {};\n", self.attribute());
        if self.one_in(6) {
            let packing = 1 << self.random.u32(..5);
            text = format!("#pragma pack(push, {packing})\n{text}#pragma pack(pop)\n");
        }
        text + &format!("void use{index}({name}*);\n")
    }
}

/// Compares 300 generated records, which are read with the options `toolchain`. `LAYOUT_SEED` picks others.
#[track_caller]
pub fn check_generated(toolchain: &str, compiler: &str) {
    let seed = std::env::var("LAYOUT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut generator =
        Generator { random: fastrand::Rng::with_seed(seed), member_count: 0, earlier: Vec::new() };
    let mut header = START.to_owned();
    for index in 0..300 {
        header += &generator.record(index);
    }
    let project = Project::with(&[("all.h", &header)]);
    let known = check(&project, &format!("--header all.h -std=gnu11 {toolchain}"), compiler);
    // The others have what compilers disagree on, and are unknown.
    let is_clang_for_mingw = compiler.contains("clang") && compiler.contains("windows-gnu");
    assert!(known > if is_clang_for_mingw { 90 } else { 200 }, "only {known} layouts are known");
}

#[test]
fn generated_records_are_laid_out_as_the_c_compiler_does() {
    check_generated("--compiler cc", "cc");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn generated_records_are_laid_out_as_clang_does_for_each_target() {
    for target in
        ["x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-windows-msvc", "x86_64-windows-gnu"]
    {
        check_generated(
            &format!("--compiler clang --target {target}"),
            &format!("clang --target={target}"),
        );
    }
    check_generated("--target x86_64-windows-msvc", "clang --target=x86_64-windows-msvc");
}
