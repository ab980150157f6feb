//! Finds the OpenCL headers.

use std::env;
use std::path::{Path, PathBuf};

use rocm_gen_parse::{Diagnostic, folder};

/// The folder that holds the headers (`given`, or its `CL` subfolder), and its `*.h` files.
pub fn find_headers(given: &Path) -> Result<(PathBuf, Vec<PathBuf>), Diagnostic> {
    let below = given.join("CL");
    let folder =
        if below.is_dir() && !given.join("cl.h").is_file() { below } else { given.to_owned() };
    let files = folder::files(&folder, &["h"])?;
    Ok((folder, files))
}

/// The first of the usual places that has `CL/cl.h`.
pub fn default_folder() -> Result<PathBuf, Diagnostic> {
    let chosen = ["ROCM_PATH", "OPENCL_ROOT", "OCL_ROOT", "CONDA_PREFIX"]
        .into_iter()
        .filter_map(env::var_os)
        .map(PathBuf::from);
    let usual = ["/usr/local", "/usr", "/opt/rocm", "/opt/rocm/opencl"].map(PathBuf::from);
    let folders: Vec<_> = chosen.chain(usual).map(|root| root.join("include").join("CL")).collect();
    folders.iter().find(|folder| folder.join("cl.h").is_file()).cloned().ok_or_else(|| {
        let tried: Vec<_> = folders.iter().map(|folder| folder.display().to_string()).collect();
        Diagnostic::error(format!("found no OpenCL headers in {}", tried.join(", ")))
            .help("name their folder, or install them (on Debian: opencl-c-headers)")
    })
}
