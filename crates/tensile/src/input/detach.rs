//! Makes the source of a per-kernel file fit to share a file with others.

use std::ops::Range;

use indexmap::IndexMap;
use rocm_gen_parse::c::{AllBranches, Piece};
use rustc_hash::FxBuildHasher;

use crate::kernel::shorten;

/// What must follow a kernel for one of its macros.
#[derive(Clone, Copy, PartialEq)]
enum Cleanup {
    Nothing,
    Undefine,
    /// The macro may be a header's, so whatever it was before comes back.
    Restore,
}

/// What a source's directives call for.
struct Directives<'s> {
    own_includes: Vec<Range<usize>>,
    macros: IndexMap<&'s [u8], Cleanup, FxBuildHasher>,
}

/// Drops the includes of the kernel's own header, and keeps its macros from the next kernel.
pub(super) fn detach(source: &mut Vec<u8>, name: &str) {
    let Directives { own_includes, macros } = read_directives(source, name);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (name, cleanup) in macros {
        if cleanup != Cleanup::Nothing {
            add_line(&mut after, "#undef ", name, "");
        }
        if cleanup == Cleanup::Restore {
            add_line(&mut before, "#pragma push_macro(\"", name, "\")");
            add_line(&mut after, "#pragma pop_macro(\"", name, "\")");
        }
    }
    // A backslash on the last line would take in the first `#undef`.
    if source.trim_ascii_end().ends_with(b"\\") {
        after.insert(0, b'\n');
    }
    // The includes stand near the top, so the long rest is moved only once.
    let (mut top, mut top_end) = (before, 0);
    for include in own_includes {
        top.extend_from_slice(&source[top_end..include.start]);
        top_end = include.end;
    }
    source.splice(..top_end, top);
    source.extend_from_slice(&after);
}

/// Names are bytes, since a source need not be UTF-8.
fn add_line(text: &mut Vec<u8>, start: &str, name: &[u8], end: &str) {
    text.extend_from_slice(start.as_bytes());
    text.extend_from_slice(name);
    text.extend_from_slice(end.as_bytes());
    text.push(b'\n');
}

fn read_directives<'s>(source: &'s [u8], kernel_name: &str) -> Directives<'s> {
    let mut own_includes = Vec::new();
    let mut macros = IndexMap::with_capacity_and_hasher(64, FxBuildHasher);
    let mut file = AllBranches::new(source);
    let mut tested = None;
    while let Some(directive) = file.next_directive() {
        let just_tested = tested.take();
        if directive.name == b"include" {
            if file.lexer.header_name().is_some_and(|quoted| {
                is_own_header(&source[quoted.start + 1..quoted.end - 1], kernel_name)
            }) {
                own_includes.push(directive.start..file.lexer.finish_line());
            }
            continue;
        }
        let Some(name) = file.lexer.next_in_line().map(|name| file.lexer.text(&name)) else {
            continue;
        };
        let is_conditional = file.depth() > 0;
        match (directive.name, macros.get(name)) {
            (b"ifndef", _) => tested = Some(name),
            (b"define", _) if just_tested == Some(name) && guards_code(file.clone()) => {}
            (b"define" | b"undef", Some(Cleanup::Restore)) => {}
            (b"define", None) if is_conditional => drop(macros.insert(name, Cleanup::Restore)),
            (b"define", _) => drop(macros.insert(name, Cleanup::Undefine)),
            (b"undef", None) => drop(macros.insert(name, Cleanup::Restore)),
            (b"undef", Some(_)) if !is_conditional => drop(macros.insert(name, Cleanup::Nothing)),
            _ => {}
        }
    }
    Directives { own_includes, macros }
}

/// Whether the `#define` just begun is a guard around code, such as a function that many kernels
/// carry. It must stay defined, or the next kernel would define that function again.
fn guards_code(mut file: AllBranches<'_>) -> bool {
    let depth = file.depth();
    if file.lexer.next_in_line().is_some() {
        return false;
    }
    while file.depth() >= depth {
        match file.next() {
            Some(Piece::Code(_)) => return true,
            Some(Piece::Directive(_)) => {}
            None => break,
        }
    }
    false
}

fn is_own_header(included: &[u8], kernel_name: &str) -> bool {
    let file_name = included.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or_default();
    file_name.strip_suffix(b".h").is_some_and(|stem| {
        stem == kernel_name.as_bytes() || shorten(&String::from_utf8_lossy(stem)) == kernel_name
    })
}
