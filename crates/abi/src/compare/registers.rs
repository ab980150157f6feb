//! Whether a small struct that is passed by value travels in integer or floating-point registers.
//!
//! A member that is added in padding, or to a union, can change that and move nothing.

use super::Kind;
use crate::Baseline;
use crate::baseline::type_ref::TypeRef;

/// The largest struct that x86-64 splits among registers, and that aarch64 does if it is all floats.
const LARGEST_MIXED: u64 = 16;
const LARGEST_FLOATING: u64 = 64;
/// Unions of unions could otherwise take any time.
const MOST_PARTS: usize = 10_000;

/// One word for each eight bytes of `ty`. `None` unless it is a record that may go in registers.
pub(super) fn of(baseline: &Baseline, ty: &TypeRef) -> Option<String> {
    let record = baseline.definition(baseline.resolve(ty))?;
    let size = record.size?;
    let is_defined_here = matches!(record.kind, Kind::Struct | Kind::Union);
    if !is_defined_here || size > LARGEST_FLOATING || baseline.target.is_windows() {
        return None;
    }
    let mut words = vec!["float"; size.div_ceil(8) as usize];
    let mut parts = vec![Part { ty, offset: 0, size }];
    for _ in 0..MOST_PARTS {
        let Some(part) = parts.pop() else { break };
        let ty = baseline.resolve(part.ty);
        match (ty, baseline.definition(ty)) {
            (TypeRef::Array { element, length }, _) => {
                let length = length.unwrap_or(0).min(LARGEST_FLOATING);
                for index in 0..length {
                    let size = part.size / length;
                    parts.push(Part { ty: element, offset: part.offset + index * size, size });
                }
            }
            (_, Some(inner)) if matches!(inner.kind, Kind::Struct | Kind::Union) => {
                for member in &inner.members {
                    let offset = part.offset + member.offset.min(size);
                    let size = member.size.unwrap_or(1).min(size);
                    parts.push(Part { ty: &member.ty, offset, size });
                }
            }
            (_, Some(inner))
                if matches!(inner.kind, Kind::Float | Kind::Complex | Kind::Vector) => {}
            _ => {
                for byte in part.offset..size.min(part.offset + part.size) {
                    words[byte as usize / 8] = "integer";
                }
            }
        }
    }
    if size > LARGEST_MIXED && words.contains(&"integer") {
        return Some("memory".to_owned());
    }
    Some(words.join(", "))
}

struct Part<'b> {
    ty: &'b TypeRef,
    offset: u64,
    size: u64,
}
