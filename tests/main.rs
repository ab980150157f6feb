//! Tests that drive the built binaries, then compile, link and run what they generate.
//!
//! Those marked `ignore` need packages that `cargo xtask test` fetches; it runs them all.
#![cfg(unix)]
#![expect(clippy::disallowed_methods, reason = "these tests print Unix paths only")]

mod accidents;
mod catch2;
mod cmake;
mod docs;
mod everyday_files;
mod limits;
mod manifest;
mod messages;
mod opencl;
mod outputs;
mod platforms;
mod properties;
mod stub;
mod support;
mod tensile;
