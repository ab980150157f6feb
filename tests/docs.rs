//! The commands that the manual and `--help` show.

use std::fs;

use crate::support::{COMMIT, FIND_LLD, Project, dependency, repository};

/// The code blocks of a page that are marked with `language`.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

pub fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// Runs the `console` blocks of a page in the example, and returns how many commands they have.
///
/// Each command follows `$ `, and has what it prints below it. `...` stands for any text.
pub fn check_page(path: &str, can_run: fn(&str) -> bool) -> usize {
    let (project, page) = (Project::example(), page(path));
    project.ok(COMMIT);
    let installed = Project::new();
    installed.ok("rocm-gen cmake --quiet --output share/cmake/RocmGen");
    // This build of Catch2 needs the C++ library that it came with.
    let (own, catch2) = (installed.path("").display().to_string(), dependency("catch2"));
    let setup = format!(
        "exec 2>&1; export CMAKE_PREFIX_PATH={own}:{catch2} LDFLAGS='-L{catch2}/lib -Wl,-rpath,{catch2}/lib'"
    );
    let mut count = 0;
    for block in blocks(&page, "console") {
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            if !can_run(command) {
                continue;
            }
            let printed = project.run(&format!("{setup}; {command}")).stdout;
            let pattern = regex::escape(shown.trim_end()).replace("\\.\\.\\.", "(?s:.*)");
            let is_shown =
                regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(printed.trim_end());
            assert!(is_shown, "{path}: `{command}` prints:\n{printed}");
            count += 1;
        }
    }
    count
}

fn all_pages() -> Vec<String> {
    let list = format!("cd '{}'; ls *.md docs/*.md", repository().display());
    Project::new().ok(&list).lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_commands_of_each_page_print_what_it_shows() {
    // Where the tests run for another machine, its compilers' programs start only through qemu.
    let can_run: fn(&str) -> bool = match std::env::var_os("ROCM_GEN_TEST_PROGRAMS") {
        Some(_) => {
            |command| !["cmake", "ctest", "build/demo"].iter().any(|word| command.contains(word))
        }
        None => |_| true,
    };
    let count: usize = all_pages().iter().map(|path| check_page(path, can_run)).sum();
    assert!(count > 50, "only {count} commands were found");
}

#[test]
fn no_command_hides_from_that_test_and_every_link_leads_somewhere() {
    let link = regex::Regex::new(r"\]\(([^)#]*)(?:#([^)]*))?\)").unwrap();
    for path in all_pages() {
        let text = page(&path);
        assert!(blocks(&text, "sh").iter().all(|block| !block.starts_with("rocm-gen")), "{path}");
        for found in link.captures_iter(&text) {
            let own = repository().join(&path);
            let file = if found[1].is_empty() { own } else { own.with_file_name(&found[1]) };
            assert!(file.exists(), "{path}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let as_anchor = |heading: &str| {
                let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                words
                    .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
            };
            let target = fs::read_to_string(file).unwrap();
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(
                headings.any(|heading| as_anchor(heading) == anchor.as_str()),
                "{path}: {}",
                &found[0]
            );
        }
    }
}

#[test]
fn every_command_has_a_brief_help_with_examples_that_work() {
    fn check(project: &Project, command: &clap::Command, words: &str) {
        let help = project.ok(&format!("{words} --help"));
        let help = help.replace("Examples:", "Example:");
        let (_, examples) =
            help.split_once("Example:\n").unwrap_or_else(|| panic!("`{words}` has no example"));
        project.ok(examples);
        let brief = project.ok(&format!("COLUMNS=80 {words} -h"));
        assert!(brief.lines().count() <= 24 && brief.contains("Example"), "{brief}");
        for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
            check(project, inner, &format!("{words} {}", inner.get_name()));
        }
    }
    let project = Project::example();
    project.write("api.h", "enum status { API_OK, API_ERROR };\nenum status api_run(void);\n");
    project.ok("rocm-gen run; mkdir build; c++ -shared -fPIC -Iinclude generated/tiny_stub.cpp -o build/libtiny.so");
    let mut root = rocm_gen::command_line::<rocm_gen::Command>("rocm-gen");
    root.build();
    check(&project, &root, "rocm-gen");
}

#[test]
fn completions_are_a_script_that_the_shell_takes() {
    let offered =
        Project::new().ok(r#"bash -c 'eval "$(rocm-gen completions bash)"; complete -p rocm-gen'"#);
    assert!(offered.contains("-F _rocm"), "{offered}");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn tensile_hands_its_kernels_over_with_the_python_shown() {
    let caller = r#"
class Helper:
    def getKernelName(self): return "helper"
    def getSourceFileString(self): return 0, "void helper() {}"
    def getHeaderFileString(self): return "void helper();"

results = [(0, "void a() {}\n", "void a();\n", "a", None), (0, "void b() {}\n", "void b();\n", "b", "lazy"), (0, "", "", "asm", None)]
print(merge_kernels(results, [Helper()], "out", "--lazy-library-loading"))
"#;
    let project = Project::example();
    project
        .write("create_library.py", blocks(&page("docs/tensile.md"), "python").concat() + caller);
    assert_eq!(project.ok("python3 create_library.py"), "['out/Kernels.cpp', 'out/lazy.cpp']\n");
    assert_eq!(project.ok("c++ -Ihost -c out/*.cpp; nm -jC Kernels.o"), "a()\nhelper()\n");
}

#[test]
#[ignore = "needs cargo xtask test"]
fn the_python_of_the_migration_survives_a_second_build_and_a_changed_helper() {
    let caller = r#"
import sys

class Helper:
    def getKernelName(self): return "helper"
    def getSourceFileString(self): return 0, "__attribute__((global)) void helper(int* p) { *p = %s; }" % sys.argv[1]
    def getHeaderFileString(self): return ""

write_helpers([Helper()], "lite", ["gfx906", "gfx90a:xnack-"], ["clang++", "-nogpulib", "-nogpuinc", *sys.argv[2:]])
shutil.copy("KernelHeader.h", "lite")
build_helpers("lite", "lite/library", {})
append_helpers([Helper()], {"MergeFiles": False}, ".", [])
assert "*p = %s;" % sys.argv[1] in Path("Kernels/helper.cpp").read_text()
Path("Kernels0.cpp").write_text("")
append_helpers([Helper()], {"MergeFiles": True, "NumMergedFiles": 2}, ".", ["Kernels0.cpp"])
Path("Kernels.cpp").write_text("")
Path("Kernels.h").write_text("")
append_helpers([Helper()], {"MergeFiles": True, "NumMergedFiles": 1}, ".", ["Kernels.cpp"])
"#;
    let project = Project::example();
    project.write("build.py", blocks(&page("docs/migration.md"), "python").concat() + caller);
    project.ok("mv host/KernelHeader.h .");
    for (value, compiles) in [(1, 2), (1, 0), (2, 2)] {
        let log =
            project.ok(&format!("sleep 0.05; python3 build.py {value} -I$PWD/host {FIND_LLD}"));
        assert_eq!(log.matches("Compiling").count(), compiles);
        assert!(project.read("Kernels.cpp").contains(&format!("*p = {value};")));
    }
    assert!(project.has("lite/library/gfx90a/Kernels.so-000-gfx90a-xnack-.hsaco"));
}
