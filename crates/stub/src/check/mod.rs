//! Compares a built library, or an export list, with the API.

pub(crate) mod export_list;
pub(crate) mod library;
pub(crate) mod verify;
