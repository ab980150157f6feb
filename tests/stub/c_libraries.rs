//! Debian's C libraries, from their headers alone.

use std::collections::BTreeSet;

use super::clang;
use crate::support::{Project, STRICT, compilers, dependency, words};

fn include_flags() -> String {
    let root = dependency("c-libraries/usr/include");
    format!("-I{root} -I{root}/x86_64-linux-gnu")
}

/// The options that read `header`, wherever its package has put it.
fn reading(project: &Project, header: &str) -> String {
    let path =
        project.ok(&format!("find {} -path '*/{header}'", dependency("c-libraries/usr/include")));
    format!("--header {} {}", path.lines().min_by_key(|path| path.len()).unwrap(), include_flags())
}

/// Runs `command`, with the options completed that it asks for.
fn generate(project: &Project, command: &str) {
    let mut completed = command.to_owned();
    for line in project.run(command).stderr.lines() {
        if let Some((_, advice)) = line.split_once("pass --returns ")
            && let Some((option, _)) = advice.split_once(" for ")
        {
            completed += &format!(" --returns {}", option.replace("VALUE", "-1"));
        }
    }
    project.ok(&completed);
}

/// `own` is in the path of each header of the package.
fn check_library(header: &str, own: &str) {
    let project = Project::new();
    let (reading, flags) = (reading(&project, header), include_flags());
    let symbols = clang::external_symbols(&project, header, &format!("-x c {flags}"));
    let mut expected: Vec<&str> = symbols
        .iter()
        .filter(|symbol| symbol.file.contains(own))
        .map(|symbol| symbol.name.as_str())
        .collect();
    expected.sort_unstable();
    // C++ callers see more: what is behind `_GNU_SOURCE`, and GMP's functions for `FILE`.
    let in_cxx = clang::external_symbols(&project, header, &format!("-x c++ {flags}"));
    let own_in_cxx = in_cxx
        .iter()
        .filter(|symbol| symbol.file.contains(own) && !symbol.name.starts_with("operator"));
    let all: BTreeSet<&str> =
        own_in_cxx.map(|symbol| symbol.name.as_str()).chain(expected.iter().copied()).collect();
    assert_eq!(words(&project.ok(&format!("rocm-gen stub list {reading}"))), Vec::from_iter(all));

    let addresses: String =
        expected.iter().map(|name| format!("#undef {name}\n(void*)&{name},\n")).collect();
    project.write(
        "user.c",
        format!(
            "#include <{header}>\nvoid* volatile all[] = {{\n{addresses}}};\nint main(void) {{}}"
        ),
    );
    project.ok(&format!("cc -w {flags} -c user.c"));
    for source in ["made.c", "made.cpp"] {
        for mode in ["loader --library x", "stub --all"] {
            generate(&project, &format!("rocm-gen stub {reading} --mode {mode} -o {source}"));
            let language = if source == "made.c" { "-x c" } else { "" };
            for compiler in compilers() {
                project.ok(&format!("{compiler} {STRICT} {flags} {language} -c {source}"));
            }
        }
        project.ok("cc user.o made.o");
    }
}

macro_rules! libraries {
    ($($name:ident: $header:literal, $own:literal;)*) => {$(
        #[test]
        #[ignore = "needs cargo xtask test"]
        fn $name() {
            check_library($header, $own);
        }
    )*};
}

libraries! {
    bzip2: "bzlib.h", "bzlib";
    cap: "sys/capability.h", "sys/capability";
    curl: "curl/curl.h", "/curl/";
    expat: "expat.h", "expat";
    ffi: "ffi.h", "/ffi";
    gcrypt: "gcrypt.h", "gcrypt";
    gmp: "gmp.h", "gmp";
    jansson: "jansson.h", "jansson";
    lzma: "lzma.h", "lzma";
    opus: "opus/opus.h", "/opus/";
    popt: "popt.h", "popt";
    yaml: "yaml.h", "yaml";
    zlib: "zlib.h", "zlib";
}

/// Runs a program linked directly, through the loader, and through the loader with no library.
fn check_program(header: &str, library: &str, failures: &str, program: &str, output: &str) {
    let project = Project::new();
    project.fixture("main.c", program);
    let (reading, flags) = (reading(&project, header), include_flags());
    project.ok(&format!("cp -L $(find {} -name {library}) libreal.so", dependency("c-libraries")));
    project.ok(&format!("ln -s libreal.so {library}; cc {flags} main.c libreal.so -o direct"));
    generate(
        &project,
        &format!(
            "rocm-gen stub {reading} --mode loader --library libreal.so {failures} -o loader.c"
        ),
    );
    project.ok(&format!("cc {flags} main.c loader.c -ldl -o lazy"));
    assert_eq!(project.ok("LD_LIBRARY_PATH=. ./direct"), output);
    assert_eq!(project.ok("LD_LIBRARY_PATH=. ./lazy"), output);
    project.run("./lazy").exits(3, &[]);
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_zlib_program_runs_through_the_loader() {
    let program = r#"
        #include <stdio.h>
        #include <zlib.h>
        int main(void) {
            unsigned char packed[64], text[64];
            uLongf packed_size = sizeof packed, size = sizeof text;
            if(compress(packed, &packed_size, (const Bytef*)"aaaaaaaaaaaa", 13) != Z_OK) return 3;
            uncompress(text, &size, packed, packed_size);
            gzFile file = gzopen("x.gz", "w");
            printf("%s %d", text, gzprintf(file, "%d %g", 12, 3.5));
            return gzclose(file);
        }"#;
    check_program("zlib.h", "libz.so.1", "--returns int=Z_STREAM_ERROR", program, "aaaaaaaaaaaa 6");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn an_expat_program_runs_through_the_loader() {
    let program = r#"
        #include <expat.h>
        #include <stdio.h>
        static void start(void* data, const char* name, const char** attributes) { printf("<%s>", name); }
        int main(void) {
            XML_Parser parser = XML_ParserCreate(NULL);
            XML_SetStartElementHandler(parser, start);
            return XML_Parse(parser, "<a><b/></a>", 11, 1) == XML_STATUS_OK ? 0 : 3;
        }"#;
    check_program("expat.h", "libexpat.so.1", "", program, "<a><b>");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn a_yaml_program_runs_through_the_loader() {
    let program = r#"
        #include <yaml.h>
        int main(void) {
            yaml_parser_t parser;
            yaml_document_t document;
            if(!yaml_parser_initialize(&parser)) return 3;
            yaml_parser_set_input_string(&parser, (const unsigned char*)"'a b'", 5);
            yaml_parser_load(&parser, &document);
            printf("%s", yaml_document_get_root_node(&document)->data.scalar.value);
        }"#;
    check_program("yaml.h", "libyaml-0.so.2", "--returns int=0", program, "a b");
}
