//! The integer value of every `CL_` macro, whatever version or platform it is meant for.

use rocm_gen_parse::c::expression::{IntegerType, Scope, evaluate};
use rocm_gen_parse::c::{AllBranches, Macros, Token};
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};
use rustc_hash::FxHashSet;

/// A little more than Khronos's headers define.
const USUAL_MACRO_COUNT: usize = 1700;

/// OpenCL's integer typedefs, which casts may name, and `INT32_C` and its like, which act as casts.
struct OpenClTypes;

impl Scope<'_> for OpenClTypes {
    fn integer_type(&mut self, words: &[Token<'_>]) -> Option<IntegerType> {
        if let Some(standard) = IntegerType::named(words) {
            return Some(standard);
        }
        let name = words.last()?.text;
        Some(match name.strip_prefix("cl_").or(name.strip_suffix("_C"))? {
            "char" => IntegerType::signed(8),
            "short" => IntegerType::signed(16),
            "int" | "INT32" => IntegerType::signed(32),
            "long" | "INT64" => IntegerType::signed(64),
            "uint" | "bool" | "UINT32" => IntegerType::unsigned(32),
            "ulong" | "bitfield" | "device_type" | "UINT64" => IntegerType::unsigned(64),
            _ => return None,
        })
    }
}

/// Hands each `CL_` macro to `take`, in order, with its value if that is an integer.
///
/// Of several definitions of one name, the first counts unless it is `#undef`ined.
pub(crate) fn read<'a>(
    sources: &'a [Source],
    diagnostics: &mut Diagnostics,
    mut take: impl FnMut(Token<'a>, Option<i128>, &mut Diagnostics),
) -> Result<(), Diagnostic> {
    let mut macros = Macros::with_capacity(USUAL_MACRO_COUNT);
    let mut names = Vec::with_capacity(USUAL_MACRO_COUNT);
    let mut is_any_undefined = false;
    for source in sources {
        let mut file = AllBranches::new(source.text().as_bytes());
        while let Some(directive) = file.next_directive() {
            if !matches!(directive.name, b"define" | b"undef") {
                continue;
            }
            let Some(name) = file.lexer.next_in_line().map(|lexeme| Token::new(source, &lexeme))
            else {
                continue;
            };
            if directive.name == b"undef" {
                is_any_undefined |= macros.is_defined(name.text);
                macros.undefine(name.text);
            } else if !macros.is_defined(name.text) {
                match macros.define(name, Token::rest_of_line(source, &mut file.lexer)?) {
                    Err(error) if macros.is_exhausted() => return Err(error),
                    outcome => diagnostics.recover(outcome),
                };
                if name.text.starts_with("CL_") {
                    names.push(name);
                }
            }
        }
        if let Some(offset) = file.lexer.unclosed() {
            diagnostics.push(source.span(offset, 2).error("this comment is never closed"));
        }
    }
    if is_any_undefined {
        let mut seen = FxHashSet::default();
        names.retain(|name| macros.is_defined(name.text) && seen.insert(name.text));
    }
    for name in names {
        take(name, value_of(name, &mut macros)?, diagnostics);
    }
    Ok(())
}

fn value_of<'a>(name: Token<'a>, macros: &mut Macros<'a>) -> Result<Option<i128>, Diagnostic> {
    match evaluate(&macros.expansion_of(name)?, &mut OpenClTypes) {
        Ok(result) => Ok(Some(result.value)),
        Err(fault) if fault.is_limit() => Err(fault.diagnostic(name.span())),
        Err(_) => Ok(None),
    }
}
