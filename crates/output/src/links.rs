//! Gives a file that is about to be changed in place its own copy of the data.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rocm_gen_parse::folder::real_path;

use crate::temporary::Temporary;
use crate::{existing_ancestor, if_present, while_in_use};

/// Replaces `path` by a copy if it is one of several hard links, as a build cache makes them.
pub fn detach_from_hard_links(path: &Path) -> io::Result<()> {
    let Some(mut file) = if_present(File::open(path))? else { return Ok(()) };
    if link_count(&file)? <= 1 {
        return Ok(());
    }
    let path = real_path(path);
    let (mut copy, temporary) =
        Temporary::make(existing_ancestor(&path), |name| File::create_new(name))?;
    io::copy(&mut file, &mut copy)?;
    copy.set_permissions(file.metadata()?.permissions())?;
    drop((file, copy));
    while_in_use(|| fs::rename(&*temporary, &path))
}

#[cfg(unix)]
fn link_count(file: &File) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?))
}

#[cfg(windows)]
fn link_count(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}
