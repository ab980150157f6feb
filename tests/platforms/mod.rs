//! The builds for other machines. `cargo xtask platforms` runs these, with such a build on the path.

mod windows;

use crate::stub::layouts;
use crate::support::{Project, repository};

#[test]
#[ignore = "needs cargo xtask platforms"]
fn example_is_generated_byte_for_byte() {
    let committed = repository().join("docs/example/generated");
    Project::example()
        .ok(&format!("rocm-gen run; diff -r -x .rocm-gen generated '{}' >&2", committed.display()));
}

#[test]
#[ignore = "needs cargo xtask platforms"]
fn aarch64_records_are_laid_out_as_gcc_does() {
    layouts::check_generated("--target aarch64-linux-gnu", "aarch64-linux-gnu-gcc");
}
