//! Finds the OpenCL headers.

use std::env;
use std::path::{Path, PathBuf};

use rocm_gen_parse::source::refuse_too_much_text;
use rocm_gen_parse::{Diagnostic, Diagnostics, Shown, Source, folder};

use crate::header::BANNER;

/// The OpenCL headers of one folder.
#[derive(Debug)]
pub struct Headers {
    /// The folder.
    pub folder: PathBuf,
    /// Its `*.h` files, without any that rocm-gen wrote.
    pub sources: Vec<Source>,
}

impl Headers {
    /// Reads `given` or its `CL` subfolder; by default, the first of the usual places.
    pub fn read(given: Option<&Path>, diagnostics: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let mut folder = match given {
            Some(given) => given.to_owned(),
            None => default_folder()?,
        };
        if folder.join("CL").is_dir() && !folder.join("cl.h").is_file() {
            folder.push("CL");
        }
        let paths = folder::files(&folder, &["h"])
            .map_err(|error| error.help("name the folder that holds cl.h"))?;
        refuse_too_much_text(&paths)?;
        let mut sources = Vec::new();
        for path in paths {
            if let Some(source) = diagnostics.recover(Source::read(&path))
                && !source.text().starts_with(BANNER)
            {
                sources.push(source);
            }
        }
        Ok(Self { folder, sources })
    }

    /// The folder and each file.
    pub fn inputs(&self) -> Vec<&Path> {
        let mut inputs = vec![self.folder.as_path()];
        inputs.extend(self.sources.iter().map(Source::path));
        inputs
    }
}

/// The first of the usual places that has `CL/cl.h`.
fn default_folder() -> Result<PathBuf, Diagnostic> {
    let mut roots = Vec::new();
    for variable in ["ROCM_PATH", "OPENCL_ROOT", "OCL_ROOT", "CONDA_PREFIX"] {
        roots.extend(env::var_os(variable).map(PathBuf::from));
    }
    roots.extend(["/usr/local", "/usr", "/opt/rocm", "/opt/rocm/opencl"].map(PathBuf::from));
    let mut tried = Vec::new();
    for root in roots {
        let folder = root.join("include").join("CL");
        if folder.join("cl.h").is_file() {
            return Ok(folder);
        }
        tried.push(folder.shown());
    }
    let error = Diagnostic::error(format!("found no OpenCL headers in {}", tried.join(", ")));
    Err(error.help("name their folder, or install them (on Debian: opencl-c-headers)"))
}
