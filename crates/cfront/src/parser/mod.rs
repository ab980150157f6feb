//! Parses declarations into the typed model, with a symbol table, as a compiler's front end does.
//!
//! It knows all of C's declarations, and as much of C++ as the header of a C API uses. Function
//! bodies, templates and the member functions of classes are skipped.

mod attributes;
mod constants;
mod cursor;
mod declarator;
mod enums;
mod file_scope;
mod names;
mod other_declarations;
mod pragmas;
mod records;
mod specifiers;
mod statement;
mod symbols;
mod tags;
mod undefined;
mod values;

pub(super) use file_scope::read;
pub(super) use names::Names;
