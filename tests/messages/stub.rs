//! The messages of `rocm-gen stub`.

use super::Transcript;
use crate::support::Project;

const STUB: &str = "rocm-gen stub --header tiny.h --prefix tiny -o out.cpp";
const STATUS: &str = "--status-type tinyStatus --return-value TINY_FAILED";

fn with_header() -> Transcript {
    let transcript = Transcript::new(Project::new());
    transcript.write(
        "tiny.h",
        r#"
        extern "C" {
        typedef enum { TINY_OK, TINY_FAILED } tinyStatus;
        tinyStatus tinyCreate(int size);
        tinyStatus tinyDestroy(void);
        void tinyLog(const char* format, ...);
        }
        "#,
    );
    transcript
}

#[test]
fn usage() {
    let mut transcript = with_header();
    let mistakes = [
        "--mode loader",
        "--library libtiny.so",
        "--mode version-script --library a.so --library b.so",
        "--enum tinyStatus",
        "--returns tinyCreate",
        "--api hiptensro",
        "--include '<tiny.h'",
        "--flags-file absent.txt",
    ];
    for options in mistakes {
        transcript.run(&format!("{STUB} {options}"));
    }
    transcript.run("rocm-gen stub list --header absent.h");
    transcript.run("rocm-gen stub list --header tiny.h --prefix huge --export-macro HUGE_API");
    for output in ["tiny.map", "tiny.hip.def", "abi.yaml", "tiny.exports"] {
        transcript.run(&format!("rocm-gen stub --header tiny.h --output {output}"));
    }
    transcript.assert_snapshot("stub_usage");
}

#[test]
fn modes() {
    let mut transcript = with_header();
    transcript.run(STUB);
    transcript.run(&format!("{STUB} --mode stub {STATUS}"));
    let variants = [
        "--mode stub",
        "--mode stub --all",
        "--mode stub --status-type tinyStatsu",
        "--mode stub --status-type tinyStatus",
        "--mode stub --status-type tinyStatus --return-value TINY_FIALED",
        "--mode strings",
        "--mode strings --enum tinyStatsu",
        "--mode strings --enum tinyStatus",
    ];
    for options in variants {
        transcript.run(&format!("{STUB} {options}"));
    }
    transcript.run(&format!("{STUB} --mode stub {STATUS} --returns tinyCraete=TINY_OK"));
    let loader = format!("{STUB} --mode loader --library libtiny.so {STATUS}");
    transcript.run(&loader);
    transcript.run(&format!("{loader} --exclude 'Create|Destroy'"));
    transcript.assert_snapshot("stub_modes");
}

#[test]
fn selecting() {
    let mut transcript = Transcript::new(Project::new());
    transcript.write(
        "tiny.h",
        r#"
        #include "tiny_extras.h"
        #define TINY_API
        extern "C" {
        TINY_API int tinyCreate(void);
        TINY_API int otherCreate(void);
        int tinyUnmarked(void);
        TINY_API extern int tinyCount;
        }
        template <class T> TINY_API int tinyConvert(T value);
        namespace detail { TINY_API int tinyHelper(); }
        "#,
    );
    transcript.run("rocm-gen stub list --header tiny.h --prefix tiny --export-macro TINY_API");

    transcript.write("plain.h", "int tinyCreate(void);");
    transcript.run("rocm-gen stub list --header plain.h --prefix tiny");
    transcript.assert_snapshot("stub_selecting");
}

#[test]
fn reading() {
    let mut transcript = Transcript::new(Project::new());
    let headers = [
        r#"
        #error Define TINY_PLATFORM
        #inclde "tiny_types.h"
        #include TINY_CONFIG
        #if TINY_AT_LEAST(2)
        #endif
        #if 1 / 0
        #endif
        #if 1 +
        #endif
        "#,
        r#"
        #ifndef TINY_H
        int tinyCreate(void);
        "#,
        r#"
        int tinyCreate(void);
        #endif
        "#,
        r#"
        /* Creates a handle.
        int tinyCreate(void);
        "#,
        r#"
        #define DECLARE(name) int name(void)
        DECLARE(tinyCreate, tinyDestroy);
        "#,
        r#"
        extern "C" {
        int tinyCreate(void);
        "#,
        r#"
        extern "C" {
        int tinyCreate(void)
        int tinyDestroy(void);
        int tinyScale(int size, , int factor);
        }
        "#,
    ];
    for header in headers {
        transcript.write("tiny.h", header);
        transcript.run("rocm-gen stub list --header tiny.h --prefix tiny");
    }
    transcript.assert_snapshot("stub_reading");
}

#[test]
fn verify() {
    let mut transcript = with_header();
    transcript.write(
        "faulty.cpp",
        r#"
        int tinyCreate(long) { return 0; }
        extern "C" void tinyLog(const char*, ...) {}
        extern "C" void tinySecret() {}
        "#,
    );
    transcript.project.ok("c++ -fPIC -c faulty.cpp && c++ -shared faulty.o -o faulty.so");
    transcript.project.ok(&format!("{STUB} --mode stub --all {STATUS}"));
    transcript.project.ok("c++ -shared -fPIC -I. out.cpp -o whole.so");
    let verify = "rocm-gen stub verify --prefix tiny";
    for library in ["whole.so", "faulty.so", "faulty.o", "faulty.cpp", "absent.so"] {
        transcript.run(&format!("{verify} --header tiny.h --library {library}"));
    }

    transcript.write("plain.h", "void tinyLog(const char* format, ...);");
    transcript.run(&format!("{verify} --header plain.h --library faulty.so --quiet"));
    transcript.assert_snapshot("stub_verify");
}
