//! The messages about files, which all commands share.

use super::Transcript;
use crate::support::Project;

#[test]
fn written_and_checked() {
    let mut transcript = Transcript::new(Project::example());
    let two_headers = "rocm-gen catch2 configs amd linux gfx942 cases.hh parameters.hh";
    transcript.run(&format!("{two_headers} --check"));
    transcript.run(two_headers);
    transcript.run(two_headers);
    transcript.run(&format!("{two_headers} --check"));
    transcript.run("echo '// edited' >> cases.hh");
    transcript.run(&format!("{two_headers} --check"));
    transcript.run(two_headers);
    transcript.run(&format!("{two_headers} --split groups --quiet"));
    transcript.run("rocm-gen cmake --output package");
    transcript.run("rocm-gen cmake --output package");
    transcript.run("rocm-gen opencl include/CL --output - | head -n 1");
    transcript.run("rocm-gen opencl include/CL --output - --check");
    transcript.assert_snapshot("outputs_written_and_checked");
}

/// None of these relies on permissions, which do not stop root.
#[test]
fn refused() {
    let mut transcript = Transcript::new(Project::example());
    transcript.run("rocm-gen opencl include/CL --output include");
    transcript.run("rocm-gen opencl include/CL --output kernels.jsonl/clext.h");
    transcript.run("ln -s loop.h loop.h && rocm-gen opencl include/CL --output loop.h");
    transcript.run("ulimit -f 1 && rocm-gen opencl include/CL");
    transcript.run("rocm-gen opencl include/CL --output include/CL/cl.h");
    transcript.run("rocm-gen opencl include/CL --output clext.h --depfile ./clext.h");
    transcript.run("rocm-gen opencl include/CL --output 'a;b.h' --depfile clext.d");
    transcript.run("rocm-gen opencl include/CL --depfile include");
    transcript.run("rocm-gen opencl include/CL --stamp include");
    transcript.assert_snapshot("outputs_refused");
}

#[test]
#[cfg(target_os = "linux")]
fn full_device() {
    let mut transcript = Transcript::new(Project::example());
    transcript.run("rocm-gen opencl include/CL --output - > /dev/full");
    transcript.run("rocm-gen opencl lookup -11 --headers include/CL > /dev/full");
    transcript.assert_snapshot("outputs_full_device");
}
