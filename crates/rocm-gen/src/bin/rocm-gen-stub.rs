//! `rocm-gen stub` under a name of its own.

fn main() -> std::process::ExitCode {
    rocm_gen::main::<rocm_gen::Stub>(env!("CARGO_BIN_NAME"))
}
