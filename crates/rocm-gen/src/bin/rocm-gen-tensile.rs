//! `rocm-gen tensile` under a name of its own.

fn main() -> std::process::ExitCode {
    rocm_gen::main::<rocm_gen::Tensile>(env!("CARGO_BIN_NAME"))
}
