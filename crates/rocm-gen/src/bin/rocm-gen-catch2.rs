//! `rocm-gen catch2` under a name of its own.

fn main() -> std::process::ExitCode {
    rocm_gen::main::<rocm_gen::Catch2>(env!("CARGO_BIN_NAME"))
}
