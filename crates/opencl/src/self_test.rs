//! Compiles and runs a program that asks the generated header for every name.

use std::fs;
use std::process::Command;

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::Code;

use crate::{Constant, Prefix, Table};

/// Tests `header` with `compiler`, a program and its options, in a temporary folder.
pub fn self_test(
    table: &Table,
    prefix: &Prefix,
    header: &str,
    compiler: &[String],
) -> Result<(), Diagnostic> {
    let failure = |cause: String| Diagnostic::error(format!("the self-test failed: {cause}"));
    let unwritable = |error| failure(format!("cannot write to a temporary folder: {error}"));
    let [program, options @ ..] = compiler else {
        return Err(failure("no compiler is named".into()));
    };
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let (source, executable) =
        (folder.path().join("self_test.c"), folder.path().join("self_test.exe"));

    let (mut code, mut expected) = (Code::default(), Vec::new());
    writeln!(code, "{header}\nint main(void)\n{{");
    for (function, constants, suffix) in
        [("GetErrorString", &table.errors, ""), ("DeviceTypeGetString", &table.device_types, "ULL")]
    {
        for constant in constants {
            writeln!(code, "    puts({}{function}({}{suffix}));", prefix.functions, constant.value);
            expected.push(constant);
        }
    }
    code.push("    return 0;\n}\n");
    fs::write(&source, code.finish()).map_err(unwritable)?;

    run(Command::new(program).args(options).arg(&source).arg("-o").arg(&executable))
        .map_err(|cause| failure(cause).help("name a working C compiler in $CC"))?;
    let output = run(&mut Command::new(&executable)).map_err(failure)?;
    let mut answers = output.lines();
    for Constant { value, name, .. } in expected {
        let answer = answers.next().unwrap_or_default();
        if answer != name {
            return Err(failure(format!("{value} gave `{answer}`, not `{name}`")));
        }
    }
    Ok(())
}

fn run(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        return Err(format!(
            "{program} ended with {}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
