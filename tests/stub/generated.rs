//! Seeded random declarations, judged by the compiler.
//!
//! A C++ symbol spells out each parameter's type, so equal symbols show that the types were resolved
//! alike. Compiling the stub shows that they are also written back right.

use fastrand::Rng;

use crate::support::{Project, STRICT, compilers, words};

const FUNCTION_COUNT: usize = 300;

/// What a type is at its outermost level, which limits where it may stand.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Value,
    Array,
    Function,
}

struct Generator {
    random: Rng,
    /// The names of the types that a function may take and return.
    named: Vec<String>,
    has_array_pointers: bool,
    header: String,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn specifiers(&mut self) -> String {
        let builtin = self.pick(&[
            "int",
            "unsigned",
            "long unsigned int",
            "char",
            "signed char",
            "char unsigned",
            "short int",
            "long long",
            "int long signed long",
            "float",
            "double",
            "long double",
            "__typeof__(unsigned)",
        ]);
        let name = match self.named.len() {
            count if count > 0 && self.random.bool() => {
                self.named[self.random.usize(..count)].clone()
            }
            _ => builtin.to_owned(),
        };
        // A typedef may be `const` already, which only C forbids to repeat.
        match self.random.usize(..6) {
            0 if name == builtin => format!("const {name}"),
            1 if name == builtin => format!("{name} const"),
            _ => name,
        }
    }

    /// Wraps `inner`, which is of the given shape, in a random declarator and its specifiers.
    fn declare(&mut self, inner: &str, shape: Shape, is_pointer: bool, depth: usize) -> String {
        let grouped = if is_pointer { format!("({inner})") } else { inner.to_owned() };
        match self.random.usize(..if depth == 0 { 1 } else { 6 }) {
            1 | 2 => {
                let qualifier =
                    if shape == Shape::Function { "" } else { self.pick(&["", "", "const "]) };
                self.declare(&format!("*{qualifier}{inner}"), Shape::Value, true, depth - 1)
            }
            3 if is_pointer => {
                let parameters = self.parameters(depth - 1);
                self.declare(&format!("{grouped}({parameters})"), Shape::Function, false, depth - 1)
            }
            4 if is_pointer && self.has_array_pointers => {
                let length = self.pick(&["3", "sizeof(int) * 2", "LENGTH + 1", "(char)258"]);
                self.declare(&format!("{grouped}[{length}]"), Shape::Array, false, depth - 1)
            }
            _ => format!("{} {inner}", self.specifiers()),
        }
    }

    fn parameters(&mut self, depth: usize) -> String {
        let mut parameters = Vec::new();
        for index in 0..self.random.usize(..5) {
            let name = if self.random.bool() { format!("p{index}") } else { String::new() };
            parameters.push(match self.random.usize(..8) {
                0 => self.declare(&format!("{name}[]"), Shape::Array, false, depth),
                _ => self.declare(&name, Shape::Value, false, depth),
            });
        }
        match parameters.len() {
            0 => "void".to_owned(),
            4 => parameters.join(", ") + ", ...",
            _ => parameters.join(", "),
        }
    }

    fn add_type(&mut self, name: String) {
        let declaration = match self.random.usize(..5) {
            0 => format!("typedef struct {{ int member; }} {name}"),
            1 => format!("typedef union {name}_tag {{ float member; }} {name}"),
            2 => format!("typedef enum {{ {name}_member }} {name}"),
            _ => format!("typedef {}", self.declare(&format!("*{name}"), Shape::Value, true, 2)),
        };
        self.header += &format!("{declaration};\n");
        self.named.push(name);
    }
}

/// A project whose `xy.h` declares `f0` and so on, and whose `user.cpp` refers to each.
fn project(seed: u64, has_array_pointers: bool) -> Project {
    let header = "enum { LENGTH = 4 };\n".to_owned();
    let mut generator =
        Generator { random: Rng::with_seed(seed), named: Vec::new(), has_array_pointers, header };
    let mut user = "#include \"xy.h\"\nvoid* all[] = {".to_owned();
    for index in 0..FUNCTION_COUNT {
        if index % 10 == 0 {
            generator.add_type(format!("t{index}"));
        }
        let parameters = generator.parameters(3);
        let declaration =
            generator.declare(&format!("f{index}({parameters})"), Shape::Function, false, 2);
        generator.header += &format!("{declaration};\n");
        user += &format!("(void*)&f{index},");
    }
    // Without this, the header would be C's, and have C symbols.
    let header = generator.header + "#ifndef PLAIN_C\nnamespace cxx {}\n#endif\n";
    Project::with(&[("xy.h", &header), ("user.cpp", &(user + "};\nint main() {}"))])
}

#[track_caller]
fn assert_symbols_are_the_compilers(project: &Project, compiler: &str, options: &str) {
    let asked =
        project.ok(&format!("{compiler} -w -c user.cpp -o user.o; nm -uj user.o | LC_ALL=C sort"));
    let exports = project.ok(&format!(
        "rocm-gen stub --header xy.h {options} --mode def -o - | tail -n +3 | LC_ALL=C sort"
    ));
    assert_eq!(words(&asked).len(), FUNCTION_COUNT);
    for (ours, theirs) in words(&exports).iter().zip(words(&asked)) {
        assert_eq!(*ours, theirs);
    }
    assert_eq!(words(&exports).len(), FUNCTION_COUNT);
}

#[test]
fn types_are_resolved_and_written_as_the_compiler_has_them() {
    for seed in 0..3 {
        let project = project(seed, true);
        let stub =
            "rocm-gen stub --header xy.h --mode stub --all --status-type float --return-value 0";
        project.ok(&format!("{stub} -o stub.cpp; {stub} -DPLAIN_C -o stub.c"));
        for compiler in compilers() {
            assert_symbols_are_the_compilers(&project, compiler, "");
            project.ok(&format!("{compiler} {STRICT} -c stub.cpp; c++ user.o stub.o; {compiler} {STRICT} -DPLAIN_C -x c -c stub.c"));
        }
    }
}

#[test]
#[ignore = "needs cargo xtask test"]
fn symbols_for_msvc_are_those_of_clang() {
    for seed in 10..13 {
        let target = "--target=x86_64-pc-windows-msvc";
        assert_symbols_are_the_compilers(
            &project(seed, false),
            &format!("clang++ {target}"),
            target,
        );
    }
}
