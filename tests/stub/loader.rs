//! The loader, against a library that is present, absent, or lacks a symbol.

use super::{XY, api};
use crate::support::{Project, STRICT, compilers};

const MAIN: &str = r#"#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>
#include "xy.h"
extern "C" const char* xy_loader_error();
int main() {
    std::atomic<int> total(0), failures(0);
    std::vector<std::thread> threads;
    for(int thread = 0; thread < 16; ++thread)
        threads.emplace_back([&] {
            for(int call = 0; call < 100; ++call) {
                int sum = 0;
                failures += xyAdd(2, 3, &sum) == ST_UNSUPPORTED;
                total += sum;
            }
        });
    for(auto& thread : threads) thread.join();
    const st newer = xyNewer();
    const char* why = xy_loader_error();
    std::printf("%d %d %d [%s] %s", total.load(), failures.load(), newer, xyName(), why ? why : "fine");
}"#;

/// Its constructor calls its own API, which the loader's definitions interpose.
const REAL: &str = r#"#include "xy.h"
st xyAdd(int a, int b, int* sum) { *sum = a + b; return ST_OK; }
const char* xyName() { return "real"; }
static const char* at_start = xyName();
#ifndef OLD
st xyNewer() { return ST_BAD; }
#endif"#;

/// Builds the loader as the library `name`, and a program against it.
fn build(compiler: &str, name: &str, libraries: &str) -> Project {
    let project =
        api("API st xyAdd(int, int b, int*);\nAPI st xyNewer();\nAPI const char* xyName();");
    project.write("main.cpp", MAIN);
    project.write("real.cpp", REAL);
    project.ok(&format!(
        "rocm-gen stub {XY} --mode loader {libraries} -o loader.cpp
         {compiler} -std=c++11 -pedantic {STRICT} -shared -fPIC loader.cpp -ldl -o {name}
         {compiler} -pthread main.cpp -L. -l:{name} -o main"
    ));
    project
}

const RUN: &str = "LD_LIBRARY_PATH=. ./main";

#[test]
fn calls_are_forwarded_or_fail_with_a_reason() {
    for compiler in compilers() {
        let project =
            build(compiler, "libloader.so", "--library libnewest.so --library libreal.so");
        let absent = project.ok(RUN);
        assert!(absent.starts_with("0 1600 2 [] libreal.so: cannot open"), "{absent}");
        assert_eq!(
            project.ok(&format!("c++ -shared -fPIC real.cpp -o libreal.so; {RUN}")),
            "8000 0 1 [real] fine"
        );
        let lacking = project.ok(&format!("c++ -DOLD -shared -fPIC real.cpp -o libreal.so; {RUN}"));
        assert_eq!(lacking, "8000 0 2 [real] xyNewer is not in the library");
    }
}

#[test]
fn a_loader_never_resolves_to_itself() {
    let project = build("c++", "libreal.so", "--library libreal.so");
    assert_eq!(project.ok(RUN), "0 1600 2 [] xyNewer leads back to the loader itself");
}

#[test]
fn the_library_name_stays_text() {
    let project = build("c++", "libloader.so", r#"--library 'a"b\c??/%s.so'"#);
    assert!(project.ok(RUN).contains(r#"a"b\c??/%s.so: cannot open"#));
    project
        .run(&format!("rocm-gen stub {XY} --mode loader -o loader.cpp"))
        .exits(2, &["--library"]);
}
