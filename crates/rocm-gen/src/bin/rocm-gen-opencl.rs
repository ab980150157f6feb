//! `rocm-gen opencl` under a name of its own.

fn main() -> std::process::ExitCode {
    rocm_gen::main::<rocm_gen::OpenCl>(env!("CARGO_BIN_NAME"))
}
