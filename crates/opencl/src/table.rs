//! The checked model: which constants are error codes and device types, one entry a value.

use std::collections::BTreeMap;
use std::path::Path;

use rocm_gen_parse::c::Token;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, folder};

use crate::{constants, descriptions};

/// A value and its names.
#[derive(Clone, Debug)]
pub struct Constant {
    /// The number.
    pub value: i128,
    /// The most standard of its names.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The file name of the header that defines `name`.
    pub header: String,
}

impl Constant {
    /// What the code means, for core and KHR codes.
    pub fn description(&self) -> Option<&'static str> {
        descriptions::of(&self.name)
    }
}

/// The error codes and device types of one set of headers.
#[derive(Clone, Debug)]
pub struct Table {
    /// `CL_SUCCESS`, the negative codes downwards, then the positive ones.
    pub errors: Vec<Constant>,
    /// The device types, upwards.
    pub device_types: Vec<Constant>,
}

impl Table {
    /// Reads the headers of `folder`, and fails if they define no error code.
    pub fn read(
        folder: &Path,
        sources: &[Source],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let (mut errors, mut device_types) = (Names::new(), Names::new());
        let outcome =
            constants::read(sources, diagnostics, |name, value, diagnostics| match value {
                Some(value) if name.text.starts_with("CL_DEVICE_TYPE_") => {
                    device_types.entry(i128::from(value as u64)).or_default().push(name);
                }
                Some(value) if let Some(code) = error_code(name.text, value) => {
                    errors.entry(code).or_default().push(name)
                }
                None if has_error_name(name.text) => {
                    let warning = name.span().warning(format!(
                        "`{}` is left out, as it is not an integer constant",
                        name.text
                    ));
                    diagnostics.push(
                        warning.help("put the header that defines what it uses in the same folder"),
                    );
                }
                _ => {}
            });
        outcome.map_err(|error| diagnostics.fail(error))?;
        if errors.is_empty() {
            let error = Diagnostic::error("found no OpenCL error code in the *.h files here")
                .in_file(folder);
            diagnostics.push(error.help("name the folder that holds cl.h"));
        }
        diagnostics.check()?;
        let mut errors = constants_of(errors);
        errors.sort_by_key(|code| (code.value > 0, code.value.abs()));
        Ok(Self { errors, device_types: constants_of(device_types) })
    }
}

type Names<'a> = BTreeMap<i128, Vec<Token<'a>>>;

fn constants_of(names: Names<'_>) -> Vec<Constant> {
    let constant = |(value, mut names): (i128, Vec<Token<'_>>)| {
        names.sort_by_key(|name| standing(name.text));
        Constant {
            value,
            name: names[0].text.to_owned(),
            aliases: names[1..].iter().map(|alias| alias.text.to_owned()).collect(),
            header: folder::name(names[0].span().source.path()),
        }
    };
    names.into_iter().map(constant).collect()
}

/// Core names come first, then KHR, EXT and the vendors'.
fn standing(name: &str) -> u8 {
    match name.rsplit('_').next() {
        Some("KHR") => 2,
        Some("EXT") => 3,
        Some(
            "ALTERA" | "AMD" | "APPLE" | "ARM" | "IMG" | "INTEL" | "LOADER" | "MESA" | "NV"
            | "POCL" | "QCOM",
        ) => 4,
        _ if descriptions::of(name).is_some() => 0,
        _ => 1,
    }
}

fn is_named_like_error(name: &str) -> bool {
    name.starts_with("CL_INVALID_") || name.contains("_NOT_ACQUIRED")
}

fn has_error_name(name: &str) -> bool {
    is_named_like_error(name) || descriptions::of(name).is_some()
}

/// The headers do not mark their error codes, so they are told by sign and name.
fn error_code(name: &str, value: i128) -> Option<i128> {
    // A code may be written as its 32 bits, such as 0xFFFFFFF5.
    let value = match u32::try_from(value) {
        Ok(bits) if bits.cast_signed() < 0 && has_error_name(name) => bits.cast_signed(),
        _ => i32::try_from(value).ok()?,
    };
    let is_error = match value {
        0 => name == "CL_SUCCESS",
        1.. => is_named_like_error(name),
        // A flag that is shifted into the sign bit, such as `(0xaa << 24)`.
        ..=-0x1_0000 => is_named_like_error(name),
        _ => {
            let is_build_status =
                matches!(name, "CL_BUILD_NONE" | "CL_BUILD_ERROR" | "CL_BUILD_IN_PROGRESS");
            let is_type_limit =
                ["_MIN", "_MIN_EXP", "_MIN_10_EXP"].iter().any(|ending| name.ends_with(ending));
            !is_build_status && !is_type_limit && !name.contains("_LIST_END")
        }
    };
    if is_error { Some(value.into()) } else { None }
}
