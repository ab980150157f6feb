//! How a path is printed.

use std::path::{MAIN_SEPARATOR, Path};

/// Takes the place of `Path::display`, which on Windows mixes both separators in a joined path.
pub trait Shown {
    /// The path with `/` between its parts, which Windows, CMake and compilers all take.
    fn shown(&self) -> String;
}

impl Shown for Path {
    fn shown(&self) -> String {
        self.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
