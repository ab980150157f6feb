//! Which code objects there are, under the names that Tensile's runtime looks for.

use rocm_gen_parse::{Diagnostic, Diagnostics, TargetId};

use crate::Pair;
use crate::format::pair::Side;

/// One file that the runtime opens.
pub(super) struct CodeObject<'p> {
    pub file_name: String,
    pub gpu: &'p TargetId,
    /// The pairs that are linked into it.
    pub stems: Vec<&'p str>,
}

pub(super) fn parse_gpus(lists: &[String]) -> Result<Vec<TargetId>, Diagnostic> {
    let mut gpus: Vec<TargetId> = Vec::new();
    for text in
        lists.iter().flat_map(|list| list.split([';', ',', ' '])).filter(|text| !text.is_empty())
    {
        // Tensile also writes `gfx90a-xnack-`.
        let Some(gpu) = TargetId::parse(&text.replace("-xnack", ":xnack"))
            .filter(|gpu| is_processor(&gpu.processor))
        else {
            return Err(Diagnostic::error(format!("`{text}` names no GPU"))
                .help("GPUs look like gfx942 or gfx90a:xnack-"));
        };
        match gpus.iter().find(|earlier| in_file_names(earlier) == in_file_names(&gpu)) {
            None => gpus.push(gpu),
            Some(earlier) if *earlier == gpu => {}
            Some(earlier) => {
                let message =
                    format!("the code objects of `{earlier}` and `{gpu}` would have one name");
                return Err(
                    Diagnostic::error(message).help("leave sramecc out, so that one serves both")
                );
            }
        }
    }
    if gpus.is_empty() { Err(Diagnostic::error("--arch names no GPU")) } else { Ok(gpus) }
}

fn is_processor(name: &str) -> bool {
    name.strip_prefix("gfx").is_some_and(|version| {
        version.starts_with(|first: char| first.is_ascii_digit())
            && version.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    })
}

/// The runtime looks only for the processor and its xnack.
pub(super) fn in_file_names(gpu: &TargetId) -> String {
    TargetId { sramecc: None, ..gpu.clone() }.to_string().replace(':', "-")
}

pub(super) fn code_objects<'p>(
    pairs: &'p [Pair],
    gpus: &'p [TargetId],
    diagnostics: &mut Diagnostics,
) -> Vec<CodeObject<'p>> {
    let mut shared: Vec<&str> =
        pairs.iter().filter(|pair| pair.is_shared()).map(|pair| pair.stem.as_str()).collect();
    shared.sort_by_key(|stem| (stem.len(), *stem));
    let mut objects = Vec::new();
    if !shared.is_empty() {
        for gpu in gpus {
            let file_name = file_name("Kernels", gpu).expect("the shared pairs are for every GPU");
            objects.push(CodeObject { file_name, gpu, stems: shared.clone() });
        }
    }
    let mut others: Vec<&Pair> = pairs.iter().filter(|pair| !pair.is_shared()).collect();
    others.sort_by_key(|pair| &pair.stem);
    for pair in others {
        let count = objects.len();
        for gpu in gpus {
            if let Some(file_name) =
                file_name(pair.stem.rsplit('/').next().unwrap_or_default(), gpu)
            {
                objects.push(CodeObject { file_name, gpu, stems: vec![&pair.stem] });
            }
        }
        if objects.len() == count {
            let warning =
                Diagnostic::warning("this group is not compiled, as its name has no GPU of --arch");
            diagnostics.push(warning.in_file(&pair.path(Side::Source)));
        }
    }
    objects
}

/// `None` for a group of the library that is for another GPU.
fn file_name(stem: &str, gpu: &TargetId) -> Option<String> {
    let architecture = in_file_names(gpu);
    if !stem.contains("TensileLibrary") {
        Some(format!("{stem}.so-000-{architecture}.hsaco"))
    } else if stem.contains("fallback") {
        Some(format!("{stem}_{architecture}.hsaco"))
    } else {
        let with_xnack = format!("{stem}{}", &architecture[gpu.processor.len()..]);
        if with_xnack.contains(&architecture) { Some(with_xnack + ".hsaco") } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_objects_have_tensiles_names() {
        let gpu = TargetId::parse("gfx90a:sramecc+:xnack-").unwrap();
        for (stem, expected) in [
            ("Kernels", Some("Kernels.so-000-gfx90a-xnack-.hsaco")),
            (
                "TensileLibrary_Type_SS_fallback",
                Some("TensileLibrary_Type_SS_fallback_gfx90a-xnack-.hsaco"),
            ),
            ("TensileLibrary_Type_SS_gfx90a", Some("TensileLibrary_Type_SS_gfx90a-xnack-.hsaco")),
            ("TensileLibrary_Type_SS_gfx908", None),
        ] {
            assert_eq!(file_name(stem, &gpu).as_deref(), expected);
        }
    }
}
