//! All the tools under one name.

fn main() -> std::process::ExitCode {
    rocm_gen::main::<rocm_gen::Command>(env!("CARGO_BIN_NAME"))
}
