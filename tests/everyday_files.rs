//! Files as people really save them give the result of the clean ones.

use crate::support::Project;

const INPUTS: &str = "find include configs kernels.jsonl rocm-gen.yaml -type f";

fn result(project: &Project) -> String {
    project.ok("rocm-gen run --quiet 2>&1; cat generated/*.* generated/kernels/*")
}

/// Rewrites every input of the example, given its path and text, and compares the result.
fn check(vary: impl Fn(&str, &str) -> Vec<u8>) {
    let project = Project::example();
    for path in project.ok(INPUTS).lines() {
        project.write(path, vary(path, &project.read(path)));
    }
    assert_eq!(result(&project), result(&Project::example()));
}

fn check_yaml(vary: impl Fn(&str) -> String) {
    check(|path, text| if path.ends_with(".yaml") { vary(text).into() } else { text.into() });
}

#[test]
fn line_ends_and_blank_lines() {
    check(|_, text| text.replace('\n', "\r\n").into());
    check(|_, text| text.trim_end().into());
    check(
        |path, text| {
            if path.ends_with(".jsonl") { text.into() } else { text.replace('\n', "\r").into() }
        },
    );
    check(|_, text| format!("\n{}", text.replace('\n', " \n\n")).into());
}

#[test]
fn byte_order_marks() {
    check(|_, text| format!("\u{FEFF}{}", text.trim_start_matches("---\n")).into());
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        check(|_, text| {
            format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(to_bytes)
                .collect()
        });
    }
}

#[test]
fn a_latin_1_byte_in_a_comment() {
    check(|path, text| {
        let comment: &[u8] = match path.rsplit('.').next() {
            Some("yaml") => b"# \xA9 Andr\xE9\n",
            Some("h") => b"/* \xA9 Andr\xE9 */\n",
            _ => b"",
        };
        [comment, text.as_bytes()].concat()
    });
}

#[test]
fn yaml_in_other_styles() {
    let body = |text: &str| text.trim_start_matches("---\n").to_owned();
    check_yaml(|text| format!("# Licence & *terms*\n%YAML 1.1\n--- # start\n{}...\n", body(text)));
    check_yaml(|text| format!("# pasted\u{2028}from\u{85}elsewhere: [\n{text}"));
    check_yaml(|text| body(text).lines().map(|line| format!("   {line}\n")).collect());
    check_yaml(|text| {
        text.replace("level: 0", "level: '0'")
            .replace("iterations: 10\n", "iterations: \"10\"\n")
            .replace("version: 1", "version: '1'")
    });
    check_yaml(|text| {
        text.replace("[slow]", "\n      - slow")
            .replace("[1K, 1M]", "\n    - 1K\n    - 1M")
            .replace("[gfx90a, ", "[gfx90a,\n      ")
    });
}

#[test]
fn links_odd_folder_names_and_backups() {
    let project = Project::example();
    project.ok(&format!(
        "for file in $({INPUTS}); do
             name=$(basename $file); folder=$(dirname $file)
             echo junk | tee $file~ $file.bak $file.orig $folder/.$name.swp \"$folder/#$name#\" > $folder/._$name
             ln -s gone \"$folder/.#$name\"
         done
         mkdir 'mes données'; mv configs/unit/scale.yaml include/CL/cl.h 'mes données'
         ln -s '../../mes données/scale.yaml' configs/unit; ln -s '../../mes données/cl.h' include/CL
         mv configs 'mes réglages'; sed -i 's|: configs|: mes réglages|' rocm-gen.yaml"
    ));
    assert_eq!(result(&project), result(&Project::example()));
}

#[test]
fn an_ambiguous_file_gets_a_message_that_names_the_cause() {
    for path in [
        "include/tiny/tiny.h",
        "configs/unit/scale.yaml",
        "include/CL/cl.h",
        "kernels.jsonl",
        "rocm-gen.yaml",
    ] {
        let project = Project::example();
        project.write(
            path,
            project.read(path).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        project.fails("rocm-gen run", &[&format!("{path}:1:"), "UTF-16 without a byte-order mark"]);
    }
    let project = Project::example();
    project.append("configs/unit/scale.yaml", "---\nscale:\n");
    project.write("configs/unit/handle.yaml", b"handle:\n  A:\n    tags: [caf\xE9]\n");
    project.write("configs/unit/tabs.yaml", "tabs:\n\tB:\n");
    project.fails(
        "rocm-gen run",
        &[
            "scale.yaml:10:",
            "second YAML document",
            "handle.yaml:3:",
            "not valid UTF-8",
            "tabs.yaml:2:",
            "not tabs",
        ],
    );
}
