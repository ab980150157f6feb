//! `merge`, from a folder of per-kernel files.

use super::project;

#[test]
fn per_kernel_files_merge_into_code_that_does_the_same() {
    let project = project("");
    project.write("in/KernelHeader.h", "#pragma once\n#define SHARED 100\n");
    for (path, name, tile) in
        [("in/one", "one", 1), ("in/two", "two", 2), ("in/Kernels/aux", "aux", 3)]
    {
        let source = format!(
            "#include \"/elsewhere/{name}.h\"\n  #  include \"{name}.h\" // again\n#define TILE {tile}\n#define TWICE(x) \\\n  ({tile} * (x))\n\
             /*\n#undef TILE\n*/\n#ifndef SHARED\n#define SHARED 0\n#endif\n#ifndef OWN\n#define OWN {tile}\n#endif\n\
             #ifndef COMMON_FUNCTION\n#define COMMON_FUNCTION\ninline int common() {{ return 1000; }}\n#endif\n\
             int {name}() {{ return TILE + TWICE(10) + OWN + SHARED + common(); }} // no final newline"
        );
        project.write(&format!("{path}.cpp"), source);
        project.write(
            &format!("{path}.h"),
            format!("#pragma once\n#include <KernelHeader.h>\nint {name}();"),
        );
    }
    project.write("main.cpp", "#include <cstdio>\n#include \"out/Kernels.h\"\nint main() { std::printf(\"%d %d %d\", one(), two(), aux()); }");
    assert_eq!(project.ok("rocm-gen tensile merge in --output out"), "out/Kernels.cpp\n");
    assert_eq!(project.build_and_run("-Iout -Ihost main.cpp out/Kernels.cpp"), "1112 1124 1136");
    assert_eq!(project.read("out/KernelHeader.h"), project.read("in/KernelHeader.h"));
}

#[test]
fn kernel_text_is_copied_byte_for_byte_unless_it_has_a_byte_order_mark() {
    let project = project("");
    let utf16: Vec<_> = "\u{FEFF}int b; // é\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, source) in
        [("a", &b"int a; // \xE9\r\n"[..]), ("b", &utf16), ("c", b"\xEF\xBB\xBFint c;\n")]
    {
        project.write(&format!("in/{name}.cpp"), source);
        project.write(&format!("in/{name}.h"), "");
    }
    project.ok("touch in/a.cpp~ in/.a.cpp.swp in/._a.cpp; rocm-gen tensile merge in --output out");
    let code = "LC_ALL=C grep -a '^int\\|^// [^r]' out/Kernels.cpp > code";
    project.ok(code);
    let expected = b"int a; // \xE9\r\nint b; // \xC3\xA9\nint c;\n";
    assert_eq!(std::fs::read(project.path("code")).unwrap(), expected);

    project.write("in.jsonl", b"{\"name\": \"a\", \"src\": \"// \xE9\\n\", \"header\": \"\"}");
    project.ok(&format!("rocm-gen tensile merge in.jsonl --output out; {code}"));
    assert_eq!(std::fs::read(project.path("code")).unwrap(), b"// \xE9\n");
}

#[test]
fn a_static_header_that_has_left_the_input_is_removed_unless_it_was_edited() {
    let project = project("");
    let merge = "rocm-gen tensile merge in --output out";
    project.ok(&format!(
        "mkdir in; echo 'int a;' > in/a.cpp; touch in/a.h in/gone.h in/edited.h; {merge}"
    ));
    project.ok("rm in/gone.h in/edited.h; echo '// mine' > out/edited.h");
    project.fails(&format!("{merge} --check"), &["out/gone.h: it is no longer generated"]);
    project.warns(merge, &["out/edited.h"]);
    assert!(!project.has("out/gone.h") && project.has("out/edited.h"));
}

#[test]
fn a_missing_header_or_merging_in_place_is_an_error() {
    let project = project("");
    project.write("in/a.cpp", "int a;\n");
    project.fails("rocm-gen tensile merge in --output out", &["in/a.h"]);
    for action in ["merge", "append"] {
        project.fails(
            &format!("touch in/a.h; rocm-gen tensile {action} in --output ./in/"),
            &["also an input"],
        );
    }
    project.ok("touch in/static.h; rocm-gen tensile append in --output out --depfile deps.d; test -f out/static.h");
    assert!(project.read("deps.d").starts_with("out/Kernels.cpp:"));
}
