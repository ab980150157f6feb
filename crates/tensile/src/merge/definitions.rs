//! Tells by its tokens what a helper's text defines.

use rocm_gen_parse::c::{AllBranches, Kind, Piece};

/// The words that make a function one that each file may define, or has to.
#[rustfmt::skip]
const INLINE_WORDS: &[&str] = &[
    "inline", "__inline", "__inline__", "__forceinline__", "static", "constexpr", "__device__",
];
const KERNEL_WORDS: &[&str] = &["__global__"];
const TYPE_WORDS: &[&str] = &["struct", "class", "union", "enum"];
/// The words that may start a declaration with a parenthesis, and are no macro of the helper's.
const KEYWORD_CALLS: &[&str] =
    &["static_assert", "_Pragma", "__attribute__", "alignas", "decltype"];

/// The most that a text defines. Each variant outweighs those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defines {
    /// At most types, constants and macros.
    NoCode,
    InlineFunctions,
    /// A kernel, or any other function that must be defined exactly once.
    Kernels,
}

/// What one text defines.
pub(super) struct Definitions<'t> {
    pub most: Defines,
    /// Its `extern "C"` kernels outside any `#if`. No other text may define one of that name.
    pub kernels: Vec<&'t str>,
    /// The macros that it defines. One of them may stand for a kernel's name.
    pub macros: Vec<&'t [u8]>,
}

pub(super) fn of(text: &[u8]) -> Definitions<'_> {
    let mut file = AllBranches::new(text);
    let mut most = Defines::NoCode;
    let (mut kernels, mut macros) = (Vec::new(), Vec::new());
    let mut head = Head::default();
    // Within the braces of a type, a function or a value.
    let mut depth = 0_usize;
    while let Some(piece) = file.next() {
        let lexeme = match piece {
            Piece::Code(lexeme) => lexeme,
            Piece::Directive(directive) => {
                if directive.name == b"include" && includes_code(&mut file, text) {
                    most = Defines::Kernels;
                } else if directive.name == b"define" {
                    macros.extend(file.lexer.next_in_line().map(|name| &text[name.range]));
                }
                continue;
            }
        };
        if depth > 0 {
            match file.lexer.text(&lexeme) {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                _ => {}
            }
            continue;
        }
        let token = if lexeme.kind == Kind::String {
            head.is_extern_c |= head.tokens == ["extern"] && file.lexer.text(&lexeme) == b"\"C\"";
            "\""
        } else {
            str::from_utf8(file.lexer.text(&lexeme)).unwrap_or_default()
        };
        match token {
            _ if head.parentheses > 0 => head.push(token),
            "{" if head.opens_scope() => head = Head::default(),
            "{" => {
                most = most.max(head.with_body());
                if file.depth() == 0 {
                    kernels.extend(head.kernel_name());
                }
                depth = 1;
                head = Head::default();
            }
            ";" | "}" => most = most.max(std::mem::take(&mut head).without_body()),
            _ => head.push(token),
        }
    }
    // What is not understood goes into one pair. If others need it, the compiler will say so.
    if depth > 0 || !head.tokens.is_empty() {
        most = Defines::Kernels;
    }
    Definitions { most, kernels, macros }
}

/// Whether the `#include` that `file` is at names a file of the user's that is no header.
fn includes_code(file: &mut AllBranches<'_>, text: &[u8]) -> bool {
    let Some(name) = file.lexer.header_name() else { return true };
    let name = &text[name];
    name.starts_with(b"\"")
        && ![&b".h\""[..], b".hh\"", b".hpp\""].iter().any(|end| name.ends_with(end))
}

/// A declaration up to its body or its end, without what stands in parentheses.
#[derive(Default)]
struct Head<'t> {
    tokens: Vec<&'t str>,
    parentheses: usize,
    is_extern_c: bool,
}

impl<'t> Head<'t> {
    fn push(&mut self, token: &'t str) {
        if token == ")" {
            self.parentheses = self.parentheses.saturating_sub(1);
        }
        if self.parentheses == 0 {
            self.tokens.push(token);
        }
        if token == "(" {
            self.parentheses += 1;
        }
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| words.contains(token))
    }

    /// Whether it is `namespace N` or `extern "C"`.
    fn opens_scope(&self) -> bool {
        self.has_any(&["namespace"]) || self.tokens.ends_with(&["extern", "\""])
    }

    /// The `k` of `extern "C" __global__ void k()`.
    fn kernel_name(&self) -> Option<&'t str> {
        match self.tokens[..] {
            [.., "void", name, "(", ")"] if self.is_extern_c && self.has_any(KERNEL_WORDS) => {
                Some(name)
            }
            _ => None,
        }
    }

    fn with_body(&self) -> Defines {
        let is_template =
            self.tokens.windows(3).any(|three| three[..2] == ["template", "<"] && three[2] != ">");
        let is_type = self.has_any(TYPE_WORDS) && self.tokens.last() != Some(&")");
        let is_value = self.tokens.last() == Some(&"=")
            || (!is_template && self.has_any(&["="]) && !self.has_any(&["operator"]));
        if !self.has_any(&["("]) || is_type || is_value {
            Defines::NoCode
        } else if is_template || (self.has_any(INLINE_WORDS) && !self.has_any(KERNEL_WORDS)) {
            Defines::InlineFunctions
        } else {
            Defines::Kernels
        }
    }

    fn without_body(&self) -> Defines {
        let tokens = self.tokens.strip_prefix(&["extern", "\""]).unwrap_or(&self.tokens);
        match tokens {
            // This makes an instance of a template.
            ["template", second, ..] if *second != "<" && self.has_any(KERNEL_WORDS) => {
                Defines::Kernels
            }
            // Nothing but calls of macros. If they only declare, the compiler will miss that and say so.
            [first, ..]
                if !KEYWORD_CALLS.contains(first)
                    && tokens.chunks(3).all(|call| call[1..] == ["(", ")"]) =>
            {
                Defines::Kernels
            }
            _ => Defines::NoCode,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn all_define(expected: Defines, texts: &[&str]) {
        for text in texts {
            assert_eq!(of(text.as_bytes()).most, expected, "{text}");
        }
    }

    #[test]
    fn declarations_types_and_text_are_no_code() {
        all_define(
            Defines::NoCode,
            &[
                "// __global__ void k() {}",
                "const char* text = \"__global__ void k() {}\";",
                "extern \"C\" __global__ void k(S s = {});",
                "#if 0\n__global__ void k() {}\n#endif",
                "#define KERNEL(name) __global__ void name() {}",
                "namespace n { enum class E : unsigned { a = f(1) }; }",
                "struct __attribute__((packed)) S { __device__ int f() { return 1; } };",
                "constexpr int table[sizeof(int)] = {1};",
                "static_assert(true, \"\");",
                "extern template __global__ void k<1>();",
            ],
        );
    }

    #[test]
    fn inline_functions_and_templates_may_be_in_every_file() {
        all_define(
            Defines::InlineFunctions,
            &[
                "__device__ inline float f(float x) { if(x) { asm(\"}\"); } return x; }",
                "namespace n { __device__ float f() { return 0; } }",
                "template<int N = 1> __global__ void k() {}",
                "inline bool operator==(A, A) { return true; }",
            ],
        );
    }

    #[test]
    fn a_kernel_is_named_only_where_a_second_would_surely_clash() {
        let text = r#"
            extern "C" __global__ __launch_bounds__(64) void first(int n) { if(n) {} }
            extern "C" __global__ void declared();
            __global__ void overloaded(int) {}
            #ifndef GUARD
            extern "C" __global__ void guarded() {}
            #endif
            extern "C++" __global__ void overloaded(long) {}
            extern "C" __global__ void PASTED(a)(int) {}
            extern "C" __global__ void bounded() BOUNDS(256) {}
            extern "C" __global__ void last() {}
        "#;
        assert_eq!(of(text.as_bytes()).kernels, ["first", "last"]);
    }

    #[test]
    fn a_kernel_is_found_however_it_is_spelt() {
        all_define(
            Defines::Kernels,
            &[
                "__device__ inline void f() {}\nextern \"C\"\n__global__ void k()\n{}",
                "extern \"C\" { static __global__ __launch_bounds__(256) void k(struct S s) {} }",
                "__attribute__((global)) void k() {}",
                "template<> __global__ void k<1>() {}",
                "template __global__ void k<1>();",
                "KERNEL(k) {}",
                "KERNEL(a)\nKERNEL(b)",
                "extern \"C\" KERNEL(k);",
                "ALL_KERNELS",
                "#include \"kernels.inc\"",
                "#ifdef A\ninline void f(int) {\n#else\ninline void f() {\n#endif\n}\n__global__ void k() {}",
                "int host() { return 1; }",
            ],
        );
    }
}
