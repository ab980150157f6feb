//! Everything that some headers declare, as one compiler reads them in one language.

use rocm_gen_parse::c::expression::Integer;
use rocm_gen_parse::c::{Lexer, Macros, Token};
use rocm_gen_parse::limits::FEATURE_TEST_DEPTH;
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};

use super::parser::Names;
use super::types::Type;
use super::{Arena, Declarations, Files, Input, Language, Preprocessor, Target, parser};
use crate::toolchain::features::FeatureTest;
use crate::{Preprocessed, Toolchain, Value};

/// A translation unit. What the C library, the compiler and the OS declare serves only for its types.
pub struct Unit<'a> {
    /// The language that it was read as.
    pub language: Language,
    /// What it declares.
    pub declarations: Declarations<'a>,
    /// The macros in force at its end.
    pub macros: Macros<'a>,
    /// The files that were read or looked for.
    pub files: Files<'a>,
    /// The preprocessor's errors and warnings.
    pub diagnostics: Diagnostics,
    names: Names<'a>,
}

impl<'a> Unit<'a> {
    /// Reads the headers to their end. An error is one that reading cannot go on from.
    ///
    /// A reading that meets new feature tests is done again, once the compiler has answered them.
    pub fn read(
        input: Input<'_, 'a>,
        toolchain: &mut Toolchain,
        arena: &'a Arena,
    ) -> Result<Self, Diagnostic> {
        let language = toolchain.language();
        let linkage = if input.is_extern_c { Language::C } else { language };
        let mut rounds = 0;
        loop {
            let mut preprocessor = Preprocessor::new(input, toolchain, arena);
            let mut names = Names::new(arena, toolchain);
            let declarations = parser::read(&mut preprocessor, &mut names, linkage);
            let Preprocessed { macros, files, diagnostics, unanswered } = preprocessor.finish();
            let Some(first) = unanswered.values().next() else {
                return Ok(Self {
                    language,
                    declarations: declarations?,
                    macros,
                    files,
                    diagnostics,
                    names,
                });
            };
            rounds += 1;
            if rounds > FEATURE_TEST_DEPTH.value {
                return Err(first.span().error(FEATURE_TEST_DEPTH.exceeded()));
            }
            let questions: Vec<FeatureTest> = unanswered.keys().cloned().collect();
            toolchain.ask(&questions).map_err(|error| error.at(first.span()))?;
        }
    }

    /// The machine that it was read for.
    pub fn target(&self) -> &Target {
        &self.names.target
    }

    /// The type that `text` would name after the headers. A tag needs no keyword, even in C.
    pub fn type_named(&mut self, text: &str) -> Option<Type<'a>> {
        let tokens = self.expand(text)?;
        self.names.type_named(&tokens)
    }

    /// The value that `text` would have after the headers, if it is an integer constant.
    pub fn constant(&mut self, text: &str) -> Option<Integer> {
        let tokens = self.expand(text)?;
        self.names.evaluate(&tokens)
    }

    /// The value of the macro `name`, if it is a constant.
    pub fn macro_value(&mut self, name: Token<'a>) -> Option<Value<'a>> {
        let body = self.macros.body(name.text);
        // An initialiser is taken as written, so that it does not change with a version inside it.
        if body.iter().any(|token| token.is("{")) {
            return self.names.value_of(body);
        }
        self.names.value_of(&self.macros.expansion_of(name).ok()?)
    }

    /// `text` as tokens, with the macros expanded that are in force after the headers.
    pub fn expand(&mut self, text: &str) -> Option<Vec<Token<'a>>> {
        let source = self.names.arena.add_source(Source::new("<option>", text));
        let lexemes = Lexer::new(source.text().as_bytes());
        let tokens: Vec<_> = lexemes.map(|lexeme| Token::new(source, &lexeme)).collect();
        self.macros.expand(&tokens).ok()
    }
}

#[cfg(test)]
mod tests {
    use rocm_gen_parse::c::spell;

    use super::*;
    use crate::Flags;

    /// Reads `header` as C for `target`, and hands the result to `ask`.
    fn after<T>(header: &str, target: &str, ask: impl FnOnce(&mut Unit<'_>) -> T) -> T {
        let arena = Arena::default();
        let mut flags = Flags::default();
        flags.target = Some(target.parse().unwrap());
        let input = Input {
            headers: &[arena.add_source(Source::new("a.h", header))],
            prelude: "",
            is_extern_c: false,
            watched: &[],
        };
        ask(&mut Unit::read(input, &mut Toolchain::new(&flags, Language::C).unwrap(), &arena)
            .unwrap())
    }

    const LINUX: &str = "x86_64-linux-gnu";
    const WINDOWS: &str = "x86_64-windows-msvc";

    fn expanded(definitions: &str, text: &str) -> String {
        after(definitions, LINUX, |unit| spell(&unit.expand(text).unwrap()).replace(' ', ""))
    }

    fn value(header: &str, target: &str, text: &str) -> Option<i128> {
        after(header, target, |unit| Some(unit.constant(text)?.value))
    }

    #[test]
    fn a_macro_does_not_expand_within_itself() {
        assert_eq!(expanded("#define A B + A\n#define B A", "A"), "A+A");
    }

    #[test]
    fn an_argument_is_expanded_unless_it_is_pasted_or_quoted() {
        let definitions = "#define N 1\n#define ALL(x) x x##2 #x";
        assert_eq!(expanded(definitions, "ALL(N)"), "1N2\"N\"");
    }

    #[test]
    fn a_comma_goes_with_empty_variable_arguments() {
        let definitions =
            "#define F(a, ...) f(a, ##__VA_ARGS__)\n#define G(...) g(0 __VA_OPT__(,) __VA_ARGS__)";
        assert_eq!(expanded(definitions, "F(1) F(1, 2) G() G(3)"), "f(1)f(1,2)g(0)g(0,3)");
    }

    #[test]
    fn a_constant_has_the_type_that_c_gives_it() {
        assert_eq!(value("", LINUX, "-1 < 0u"), Some(0));
        assert_eq!(value("", LINUX, "-2147483648 < 0"), Some(1));
        assert_eq!(value("", LINUX, "-0x80000000 < 0"), Some(0));
        assert_eq!(value("", LINUX, "(unsigned char)-1 + 'a'"), Some(352));
        assert_eq!(value("", LINUX, "~0ul"), Some(u64::MAX.into()));
        assert_eq!(value("", WINDOWS, "~0ul"), Some(u32::MAX.into()));
    }

    #[test]
    fn only_an_operand_that_is_evaluated_needs_a_value() {
        assert_eq!(value("", LINUX, "0 && 1 / 0"), Some(0));
        assert_eq!(value("", LINUX, "1 / 0"), None);
        assert_eq!(value("", LINUX, "undeclared + 1"), None);
    }

    #[test]
    fn bit_fields_share_a_unit_by_each_target_s_rule() {
        let header = "struct s { char a : 1; int b : 1; };";
        assert_eq!(value(header, LINUX, "sizeof(struct s)"), Some(4));
        assert_eq!(value(header, WINDOWS, "sizeof(struct s)"), Some(8));
    }

    #[test]
    fn packing_lowers_the_alignment_of_members() {
        let header = "#pragma pack(push, 2)\nstruct s { char a; long b; };\n#pragma pack(pop)\n\
                      struct t { char a; long b; };";
        assert_eq!(value(header, LINUX, "sizeof(struct s)"), Some(10));
        assert_eq!(value(header, LINUX, "sizeof(struct t)"), Some(16));
    }

    #[test]
    fn a_struct_with_an_undeclared_member_has_no_size() {
        assert_eq!(value("struct s { missing a; };", LINUX, "sizeof(struct s)"), None);
    }
}
