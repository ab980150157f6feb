//! The integer value of every `CL_` macro, whatever version or platform it is meant for.

use rocm_gen_parse::c::expression::{IntegerType, Scope, evaluate};
use rocm_gen_parse::c::{AllBranches, Macros, Token};
use rocm_gen_parse::{Diagnostic, Diagnostics, Source};
use rustc_hash::FxHashSet;

/// A little more than Khronos's headers define.
const USUAL_MACRO_COUNT: usize = 1700;

/// The integer types that casts may name, and `INT32_C` and its like, which act as casts.
///
/// They are those of 64-bit Linux on every machine, so that the output is the same on all.
struct OpenClTypes;

impl Scope<'_> for OpenClTypes {
    fn long_bits(&self) -> u32 {
        64
    }

    fn is_char_signed(&self) -> bool {
        true
    }

    fn integer_type(&mut self, words: &[Token<'_>]) -> Option<IntegerType> {
        let (mut bits, mut is_signed) = (32, true);
        for word in words {
            let name = word.text.trim_start_matches("cl_").trim_end_matches("_t");
            let name = name.trim_end_matches("_C").to_lowercase();
            match name.as_str() {
                "const" | "signed" | "unsigned" | "int" | "uint" | "int32" | "uint32" | "bool" => {}
                "char" | "uchar" | "int8" | "uint8" => bits = 8,
                "short" | "ushort" | "int16" | "uint16" => bits = 16,
                "long" | "ulong" | "int64" | "uint64" | "intptr" | "uintptr" | "ptrdiff" => {
                    bits = 64
                }
                "size" | "bitfield" | "device_type" => bits = 64,
                _ => return None,
            }
            if name.starts_with('u')
                || matches!(&*name, "bool" | "size" | "bitfield" | "device_type")
            {
                is_signed = false;
            }
        }
        Some(if is_signed { IntegerType::signed(bits) } else { IntegerType::unsigned(bits) })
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
