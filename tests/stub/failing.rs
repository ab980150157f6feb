//! A stub, or a loader without its library, never tells its caller that the call worked.

use super::{c_api, run_c};
use crate::support::{Project, json};

/// What `statements` print with each kind of stub, and with a loader, all of which must agree.
#[track_caller]
fn printed(project: &Project, options: &str, statements: &str) -> String {
    let mut outputs = Vec::new();
    for (mode, source, flags) in [
        ("stub --all", "made.c", ""),
        ("stub --all", "made.cpp", ""),
        ("stub --all --self-contained", "made.c", ""),
        ("loader --library absent", "made.cpp", ""),
        ("loader --library absent", "made.c", "-DROCM_GEN_PORTABLE"),
    ] {
        project.ok(&format!("rocm-gen stub --header inc/xy.h {options} --mode {mode} -o {source}"));
        outputs.push(run_c(project, statements, &format!("{flags} {source}")));
    }
    assert!(outputs.iter().all(|output| *output == outputs[0]), "{outputs:?}");
    outputs.remove(0)
}

#[test]
fn every_status_enum_fails_with_no_option() {
    let project = c_api(
        r"
        typedef enum { XYM_CALL_AGAIN = -1, XYM_OK, XYM_BAD_HANDLE, XYM_INTERNAL_ERROR } xy_multi_code;
        typedef enum { XY_FAILURE, XY_SUCCESS } xy_truth;
        typedef enum { XY_RED = 1, XY_GREEN } xy_colour;
        typedef xy_status xy_result;
        xy_result xy_a(void);
        xy_multi_code xy_multi(void);
        xy_truth xy_works(void);
        xy_colour xy_colour_of(int);
        ",
    );
    assert_eq!(
        printed(
            &project,
            "",
            r#"printf("%d %d %d %d", xy_a(), xy_multi(), xy_works(), xy_colour_of(1));"#
        ),
        "7 2 0 0"
    );
}

#[test]
fn a_typedef_of_the_status_type_fails_and_a_plain_integer_does_not() {
    let project = c_api(
        "#define XY_FAILED 5\ntypedef int xy_code;\ntypedef xy_code xy_other;\nxy_other xy_a(void);\nint xy_count(void);",
    );
    let options = "--status-type xy_code --return-value XY_FAILED";
    assert_eq!(printed(&project, options, r#"printf("%d %d", xy_a(), xy_count());"#), "5 0");
}

#[test]
fn the_status_that_the_status_type_stands_for_fails_too() {
    let project = c_api(
        "typedef unsigned base_error_t;\ntypedef base_error_t xy_error_t;\nxy_error_t xy_b(void); base_error_t xy_a(void);",
    );
    assert_eq!(
        printed(&project, "--status-type xy_error_t --return-value 60", r#"printf("%u", xy_a());"#),
        "60"
    );
}

#[test]
fn a_question_for_an_error_is_answered_with_yes() {
    let project = c_api(
        "int xy_has_error(void*);\nunsigned xy_isError(unsigned long);\nint xy_is_open(void*);",
    );
    let statements = r#"printf("%d %u %d", xy_has_error(0), xy_isError(0), xy_is_open(0));"#;
    assert_eq!(printed(&project, "--status-type xy_status", statements), "1 1 0");
}

#[test]
fn an_integer_for_the_error_is_written_and_an_array_is_not() {
    let project =
        c_api("void xy_run(int* error);\nxy_status xy_all(int count, xy_status* statuses);");
    let statements = r#"int error = 0; xy_status kept = 0; xy_run(&error); xy_all(0, &kept); printf("%d %d", error, kept);"#;
    assert_eq!(printed(&project, "--status-type xy_status", statements), "7 0");
}

#[test]
fn a_status_type_may_be_a_macro() {
    let project = c_api("#define xy_code long\nxy_code xy_a(void);");
    assert_eq!(
        printed(&project, "--status-type xy_code --return-value -3", r#"printf("%ld", xy_a());"#),
        "-3"
    );
}

#[test]
fn a_status_is_handed_back_through_a_parameter_or_a_struct() {
    let project = c_api(
        r"
        typedef struct { double value; xy_status status; } xy_maybe;
        void* xy_create(int flags, xy_status* status);
        void xy_log(const xy_status* seen, xy_status*);
        xy_maybe xy_measure(void);
        ",
    );
    let statements = r#"
        xy_status status = XY_OK, seen = XY_OK, unnamed = XY_OK;
        void* made = xy_create(0, &status);
        xy_create(0, NULL);
        xy_log(&seen, &unnamed);
        printf("%d %d %d %d %d", !made, status, seen, unnamed, xy_measure().status);"#;
    assert_eq!(printed(&project, "", statements), "1 7 0 7 7");
}

#[test]
fn an_integer_status_is_stored_only_where_a_parameter_is_for_one() {
    let project = c_api(
        r"
        typedef int xy_int;
        void* xy_context(int* count, xy_int* errcode_ret);
        void* xy_encoder(int* error, int* error_offset);
        xy_int xy_sum(xy_int* values);
        ",
    );
    let statements = r#"
        int count = 1, code = 0, error = 0, offset = 2, value = 3;
        xy_context(&count, &code);
        xy_encoder(&error, &offset);
        xy_sum(&value);
        printf("%d %d %d %d %d", count, code, error, offset, value);"#;
    assert_eq!(
        printed(&project, "--returns int=-1 --returns xy_int=-59", statements),
        "1 -59 -1 2 3"
    );
}

#[test]
fn where_zero_may_mean_success_generating_stops_and_says_what_to_add() {
    let project = c_api(
        r"
        #include <stdbool.h>
        typedef int xy_bool;
        typedef enum { XY_POLL_OK, XY_POLL_BUSY } xy_poll_state;
        int xy_write(const char* data);
        unsigned long xy_tell(void);
        xy_poll_state xy_poll(void);
        bool xy_is_open(void);
        xy_bool xy_is_ready(void);
        ",
    );
    let advice = [
        "--returns int=VALUE for `xy_write`",
        "--returns 'unsigned long=VALUE' for `xy_tell`",
        "--returns xy_poll_state=VALUE",
    ];
    for mode in ["stub --all", "loader --library x"] {
        let outcome = project
            .fails(&format!("rocm-gen stub --header inc/xy.h --mode {mode} -o made.c"), &advice);
        assert!(!outcome.stderr.contains("xy_is") && !project.has("made.c"));
    }
    project.fails(
        "rocm-gen stub --header inc/xy.h --status-type xy_status --mode stub --all -o made.c",
        &["no member of it plainly fails"],
    );
    let options = "--returns int=-1 --returns 'unsigned long=0' --returns xy_poll_state=1";
    let statements = r#"printf("%d %lu %d %d %d", xy_write(""), xy_tell(), xy_poll(), xy_is_open(), xy_is_ready());"#;
    assert_eq!(printed(&project, options, statements), "-1 0 1 0 0");
}

#[test]
fn a_string_is_null_unless_it_is_constant() {
    let project = c_api(
        "#include <stddef.h>\nchar* xy_copy(void);\nconst char* xy_name(void);\nconst wchar_t* xy_wide(void);",
    );
    let statements = r#"printf("%d [%s] [%ls]", xy_copy() == 0, xy_name(), xy_wide());"#;
    assert_eq!(printed(&project, "", statements), "1 [] []");
}

#[test]
fn variables_are_defined_and_a_hand_written_one_wins() {
    let project = c_api(
        r"
        xy_status xy_a(void);
        extern const char* const xy_version;
        extern const char xy_build[];
        extern int xy_level, xy_table[3];
        extern __thread xy_status xy_last_status;
        extern const struct xy_opaque xy_default;
        extern const struct xy_pair { struct { int a; } inner; int b; } xy_origin;
        ",
    );
    project.write("own.c", "#include <xy.h>\nint xy_level = 9;");
    let statements = r#"
        const void* volatile address = &xy_default;
        printf("[%s] [%s] %d %d %d %d %d", xy_version, xy_build, xy_level, xy_table[2], xy_last_status, address != 0, xy_origin.b);"#;
    for output in ["made.c", "made.cpp", "made.c --self-contained", "made.cpp --self-contained"] {
        project.ok(&format!(
            "rm -f made.*; rocm-gen stub --header inc/xy.h --mode stub --all -o {output}"
        ));
        assert_eq!(run_c(&project, statements, "made.*"), "[] [] 0 0 7 1 0");
        assert_eq!(run_c(&project, statements, "made.* own.c"), "[] [] 9 0 7 1 0");
    }
}

#[test]
fn a_preset_does_what_the_real_library_does_without_a_gpu_unless_an_option_overrides_it() {
    let project = c_api(
        r"
        typedef enum hipError_t { hipSuccess, hipErrorNoDevice = 100, hipErrorNotSupported = 801, hipErrorUnknown = 999 } hipError_t;
        hipError_t hipGetDeviceCount(int* count);
        hipError_t hipFree(void*);
        ",
    );
    let statements = r#"int count = 42, error = hipGetDeviceCount(&count); printf("%d %d %d %d", error, count, hipGetDeviceCount(0), hipFree(0));"#;
    let preset = "--api hip --include xy.h";
    assert_eq!(printed(&project, preset, statements), "100 0 100 100");
    assert_eq!(
        printed(&project, &format!("{preset} --return-value hipErrorUnknown"), statements),
        "999 0 999 999"
    );
    assert_eq!(
        printed(&project, &format!("{preset} --returns hipGetDeviceCount=hipSuccess"), statements),
        "0 0 0 100"
    );
}

#[test]
fn the_list_says_what_each_function_does_and_why() {
    let project = c_api("xy_status xy_a(void);\nvoid* xy_b(xy_status* status);\nint xy_c(void);");
    let entries = json(&project.ok("rocm-gen stub list --header inc/xy.h --json"));
    let does: Vec<_> = entries.iter().map(|entry| entry["does"].as_str().unwrap()).collect();
    assert_eq!(
        does,
        [
            "returns XY_NOT_SUPPORTED",
            "stores XY_NOT_SUPPORTED through status; sets errno; returns a null pointer",
            "needs --returns 'int=VALUE'"
        ]
    );
    assert_eq!(entries[2]["why"], "zero may mean success");
}

#[test]
fn only_a_status_is_stored_through_a_parameter() {
    let project = c_api(
        r"
        #include <stddef.h>
        typedef int xy_int;
        size_t xy_write(const char* text);
        const char** xy_names(size_t* count);
        void xy_size(xy_int* width, xy_int* height);
        void* xy_create(xy_int* error);
        ",
    );
    let statements = r#"
        size_t count = 0; xy_int width = 1, height = 2, error = 0;
        xy_names(&count); xy_size(&width, &height); xy_create(&error);
        printf("%zu %d %d %d", count, width, height, error);"#;
    assert_eq!(
        printed(&project, "--returns size_t=-1 --returns xy_int=-1", statements),
        "0 1 2 -1"
    );
}

#[test]
fn where_failure_is_negative_so_is_each_signed_result_but_a_truth_value() {
    let project = c_api(
        r"
        typedef int xy_int; typedef xy_int xy_bool;
        typedef enum { XY_KEY_A, XY_KEY_B } xy_scancode;
        xy_int xy_open(void); xy_bool xy_load(void); int xy_is_open(void); int xy_has_room(int* answer);
        long xy_read(void); signed char xy_small(void); unsigned xy_flags(void); xy_scancode xy_key(void);
        ",
    );
    let statements = r#"printf("%d %d %d %d %ld %d %u %d", xy_open(), xy_load(), xy_is_open(), xy_has_room(0), xy_read(), xy_small(), xy_flags(), xy_key());"#;
    for status in ["int", "xy_int"] {
        let options = format!("--status-type {status} --return-value -1000");
        assert_eq!(printed(&project, &options, statements), "-1000 0 0 -1000 -1000 -1 0 0");
    }
}

#[test]
fn a_negative_or_null_result_sets_errno() {
    let project = c_api("int xy_open(void);\nvoid* xy_list(void);\nxy_status xy_run(void);");
    let statements = r#"
        errno = 0; xy_run(); printf("%d", errno);
        xy_open(); printf(" %d", errno == ENOSYS);
        errno = 0; xy_list(); printf(" %d", errno == ENOSYS);"#;
    assert_eq!(printed(&project, "--returns int=-1", statements), "0 1 1");
}

#[test]
fn an_enum_with_a_failing_member_fails_by_it_and_is_not_the_main_status() {
    let project = c_api(
        "typedef enum { XY_STATE_DONE, XY_STATE_ERROR } xy_state;\nxy_state xy_send(void); xy_state xy_poll(void); xy_status xy_run(void);",
    );
    assert_eq!(printed(&project, "", r#"printf("%d", xy_send());"#), "1");
    assert!(project.ok("rocm-gen stub --header inc/xy.h --mode stub -o stub.c").contains("1 of 3"));
}

#[test]
fn a_pointer_to_an_error_needs_a_value() {
    let project = c_api(
        "typedef struct xy_error xy_error_t; typedef void* xy_status_ptr_t;\nxy_error_t* xy_commit(void); xy_status_ptr_t xy_send(void);",
    );
    let stub =
        "rocm-gen stub --header inc/xy.h --status-type xy_status --mode stub --all -o stub.c";
    project.fails(stub, &["--returns 'xy_error_t*=VALUE'", "--returns xy_status_ptr_t=VALUE"]);
    let options = "--returns 'xy_error_t*=1' --returns xy_status_ptr_t=-22";
    assert_eq!(
        printed(&project, options, r#"printf("%ld %ld", (long)xy_commit(), (long)xy_send());"#),
        "1 -22"
    );
}

#[test]
fn an_error_string_function_fails_for_an_unknown_code() {
    let project = c_api("xy_status xy_describe(xy_status status, const char** text);");
    let statements = r#"const char* text; printf("%d", xy_describe(7, &text)); printf(" %d", xy_describe(5, &text)); printf(" %s", text);"#;
    assert_eq!(printed(&project, "", statements), "0 7 unknown");
}
