//! The messages of `rocm-gen opencl`.
//!
//! "found no OpenCL headers" is left out, as it depends on what the machine has installed.

use super::Transcript;
use crate::support::Project;

fn with_headers() -> Transcript {
    let transcript = Transcript::new(Project::new());
    transcript.write(
        "CL/cl.h",
        r#"
        #define CL_SUCCESS 0
        #define CL_DEVICE_NOT_FOUND -1
        #define CL_INVALID_VALUE -30
        #define CL_INVALID_DEVICE -33
        #define CL_NO_DEVICE_AMD CL_DEVICE_NOT_FOUND
        #define CL_DEVICE_TYPE_CPU (1 << 1)
        "#,
    );
    transcript
}

#[test]
fn generating() {
    let mut transcript = with_headers();
    transcript.run("rocm-gen opencl CL");
    transcript.run("rocm-gen-opencl CL");
    transcript.run("rocm-gen opencl CL --prefix 3d");
    transcript.run("rocm-gen opencl absent");
    transcript.run("rocm-gen opencl CL/cl.h");
    transcript.run("mkdir empty && rocm-gen opencl empty");

    transcript.write(
        "incomplete/cl.h",
        r#"
        #define CL_SUCCESS 0
        #define CL_INVALID_VALUE (VENDOR_BASE - 30)
        "#,
    );
    transcript.run("rocm-gen opencl incomplete");

    transcript.write(
        "malformed/cl.h",
        r#"
        #define CL_SUCCESS 0
        #define 7 seven
        #define CL_MAKE_VERSION(major minor) 0
        #define CL_JOINED(name) name ##
        /* Error codes
        #define CL_INVALID_VALUE -30
        "#,
    );
    transcript.run("rocm-gen opencl malformed");
    transcript.assert_snapshot("opencl_generating");
}

#[test]
fn lookup() {
    let mut transcript = with_headers();
    transcript.run("rocm-gen opencl lookup --headers CL -1");
    transcript.run("rocm-gen opencl lookup --headers CL invalid");
    transcript.run("rocm-gen opencl lookup --headers CL 30");
    transcript.run("rocm-gen opencl lookup --headers CL CL_INVALID_VALEU");
    transcript.run("rocm-gen opencl lookup --headers CL -999 0xFFFFFFE2");
    transcript.run("rocm-gen opencl lookup --headers CL");
    transcript.assert_snapshot("opencl_lookup");
}

#[test]
fn self_test() {
    let mut transcript = with_headers();
    transcript.run("CC='c++ -x c++' rocm-gen opencl CL --self-test");
    transcript.run("CC=./absent-cc rocm-gen opencl CL --self-test");
    transcript.run(r#"CC='cc "-O2' rocm-gen opencl CL --self-test"#);
    transcript.run("CC='# none' rocm-gen opencl CL --self-test");

    // Stand-ins, since a real compiler's words depend on its version.
    transcript.write(
        "failing-cc",
        r#"
        echo 'fatal error: stdio.h: No such file or directory' >&2
        exit 1
        "#,
    );
    transcript.run("CC='sh failing-cc' rocm-gen opencl CL --self-test");
    transcript.write(
        "miscompiling-cc",
        r#"
        cat > "$3" <<END
        #!/bin/sh
        echo CL_UNKNOWN_ERROR
        END
        chmod +x "$3"
        "#,
    );
    transcript.run("CC='sh miscompiling-cc' rocm-gen opencl CL --self-test");
    transcript.assert_snapshot("opencl_self_test");
}
