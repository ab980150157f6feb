//! Reads a manifest into commands, by way of the command line's own declarations.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches};
use rocm_gen_parse::yaml::{Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, yaml};

const VERSION: &str = "1";
const ROOT_KEYS: [&str; 2] = ["version", "jobs"];

/// The options that write, of a command that has no `--check`.
const WRITING_KEYS: [&str; 3] = ["depfile", "stamp", "fix"];

pub(crate) struct Job<'a> {
    pub name: Text<'a>,
    /// Its command line. `None` in a check, for a command that writes and has no way to check.
    pub matches: Option<ArgMatches>,
    /// Every path that its options name.
    pub paths: Vec<PathBuf>,
}

/// Reads every job as `command_line` would take it. With `checks`, each one gets `--check`.
pub(crate) fn read<'a>(
    source: &'a Source,
    command_line: clap::Command,
    checks: bool,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Job<'a>>, Failed> {
    let root = yaml::load(source, diagnostics)?;
    check_version(&root).map_err(|error| diagnostics.fail(error))?;
    for Entry { key, .. } in root.entries("a manifest").map_err(|error| diagnostics.fail(error))? {
        // Keys that start with a dot are a place for anchors.
        if !ROOT_KEYS.contains(&&*key.text) && !key.starts_with('.') {
            let error =
                key.span.error(format!("unknown key `{}`", key.text)).suggest(key, ROOT_KEYS);
            diagnostics.push(error.help("jobs go under `jobs`"));
        }
    }
    let entries = match root.get("jobs") {
        Some(jobs) => diagnostics.recover(jobs.entries("`jobs`")).unwrap_or_default(),
        None => &[],
    };
    if entries.is_empty() && diagnostics.check().is_ok() {
        let error = Diagnostic::error("the manifest has no `jobs`").in_file(source.path());
        diagnostics.push(
            error.help("write one, as in `jobs: {errors: {command: opencl, output: clext.h}}`"),
        );
    }
    let mut command_line = command_line.disable_help_flag(true).disable_help_subcommand(true);
    command_line.build();
    let reader = Reader { command_line, base: base(source.path()), checks };
    let mut jobs = Vec::new();
    for entry in entries {
        jobs.extend(reader.job(entry, diagnostics));
    }
    diagnostics.check()?;
    Ok(jobs)
}

fn check_version(root: &Node<'_>) -> Result<(), Diagnostic> {
    let Some(version) = root.get("version") else { return Ok(()) };
    let Text { text, span } = version.text("`version`")?;
    if text != VERSION {
        return Err(
            span.error(format!("this rocm-gen reads manifests of version {VERSION}, not {text}"))
        );
    }
    Ok(())
}

/// The folder that a manifest's paths start from.
pub(crate) fn base(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(Path::new(""))
}

struct Reader<'r> {
    command_line: clap::Command,
    base: &'r Path,
    checks: bool,
}

/// An option's key in a manifest: its long name, or for a positional one, its field's name.
fn key_of(option: &Arg) -> String {
    match option.get_long() {
        Some(long) => long.to_owned(),
        None => option.get_id().as_str().replace('_', "-"),
    }
}

impl Reader<'_> {
    fn job<'a>(&self, job: &Entry<'a>, diagnostics: &mut Diagnostics) -> Option<Job<'a>> {
        let name = &job.key;
        diagnostics.recover(job.node.entries("a job"))?;
        let Some(words) = job.node.get("command").filter(|words| !words.is_null()) else {
            let error = name.span.error(format!("the job `{}` has no `command`", name.text));
            diagnostics.push(error.help("such as `stub` or `tensile merge`"));
            return None;
        };
        let words = diagnostics.recover(words.text("`command`"))?;
        let declaration = diagnostics.recover(find_command(&self.command_line, &words))?;

        let mut found = Diagnostics::default();
        let arguments = self.command_line_of(job, &words, declaration, &mut found);
        let is_valid = found.check().is_ok();
        diagnostics.append(found);
        if !is_valid {
            return None;
        }
        let matches = self.command_line.clone().try_get_matches_from(arguments);
        let matches =
            diagnostics.recover(matches.map_err(|error| name.span.error(cause_of(&error))))?;
        let is_left_out = self.checks && declaration.get_name() == "append";
        let paths = paths_in(&matches);
        Some(Job {
            name: name.clone(),
            matches: if is_left_out { None } else { Some(matches) },
            paths,
        })
    }

    fn command_line_of(
        &self,
        Entry { key: name, node }: &Entry<'_>,
        words: &Text<'_>,
        declaration: &clap::Command,
        diagnostics: &mut Diagnostics,
    ) -> Vec<OsString> {
        let entries = node.entries("a job").unwrap_or_default();
        let keys: Vec<String> = declaration.get_arguments().map(key_of).collect();
        for Entry { key, .. } in entries {
            if &**key != "command" && !keys.iter().any(|known| *known == key.text) {
                let error =
                    key.span.error(format!("`{}` has no option `{}`", words.text, key.text));
                let error = error.suggest(key, keys.iter().map(String::as_str));
                diagnostics.push(error.help(format!("its options are {}", keys.join(", "))));
            }
        }

        // Named options go in the manifest's order, which matters between `define` and `undefine`.
        let mut options: Vec<&Arg> = declaration.get_arguments().collect();
        options.sort_by_cached_key(|option| {
            let key = key_of(option);
            if option.is_positional() {
                None
            } else {
                entries.iter().position(|entry| *entry.key == key)
            }
        });
        if self.checks && !keys.iter().any(|key| key == "check") {
            options.retain(|option| !WRITING_KEYS.contains(&key_of(option).as_str()));
        }
        let mut arguments = vec![OsString::from("rocm-gen")];
        arguments.extend(words.split_whitespace().map(OsString::from));
        let mut positionals = vec![OsString::from("--")];
        for option in options {
            let key = key_of(option);
            match self.arguments(&key, option, node.get(&key).filter(|value| !value.is_null())) {
                Ok(given) if given.is_empty() && option.is_required_set() => {
                    diagnostics
                        .push(name.span.error(format!("the job `{}` lacks `{key}`", name.text)));
                }
                Ok(given) if option.is_positional() => positionals.extend(given),
                Ok(given) => arguments.extend(given),
                Err(error) => diagnostics.push(error),
            }
        }
        arguments.append(&mut positionals);
        arguments
    }

    /// The command-line words for one option.
    fn arguments(
        &self,
        key: &str,
        option: &Arg,
        value: Option<&Node<'_>>,
    ) -> Result<Vec<OsString>, Diagnostic> {
        let takes_value = option.get_action().takes_values();
        let may_stand_alone =
            !takes_value || option.get_num_args().is_some_and(|count| count.min_values() == 0);
        let switch =
            if self.checks && key == "check" { Some(true) } else { value.and_then(Node::boolean) };
        let texts: Vec<OsString> = match (value, switch) {
            (_, Some(true)) if may_stand_alone => return Ok(vec![format!("--{key}").into()]),
            (_, Some(false)) if may_stand_alone => return Ok(Vec::new()),
            (Some(value), _) if !takes_value => {
                return Err(value.span.error(format!("`{key}` must be true or false")));
            }
            (Some(value), _) => values(key, option, value)?.into_iter().map(Into::into).collect(),
            (None, _) if is_path(option) => {
                option.get_default_values().iter().map(Into::into).collect()
            }
            (None, _) => Vec::new(),
        };
        let mut words = Vec::new();
        for text in texts {
            let mut word = OsString::new();
            if !option.is_positional() {
                word.push(format!("--{key}="));
            }
            if is_path(option) && text != "-" {
                word.push(self.base.join(text));
            } else {
                word.push(text);
            }
            words.push(word);
        }
        Ok(words)
    }
}

/// The first paragraph of clap's message, on one line.
fn cause_of(error: &clap::Error) -> String {
    let message = error.to_string();
    let cause = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    cause.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn paths_in(matches: &ArgMatches) -> Vec<PathBuf> {
    if let Some((_, inner)) = matches.subcommand() {
        return paths_in(inner);
    }
    let mut paths = Vec::new();
    for id in matches.ids() {
        if let Ok(Some(values)) = matches.try_get_many::<PathBuf>(id.as_str()) {
            paths.extend(values.cloned());
        }
    }
    paths
}

fn is_path(option: &Arg) -> bool {
    option.get_value_parser().type_id() == clap::value_parser!(PathBuf).type_id()
}

/// A scalar, the items of a list, or each `KEY=VALUE` of a mapping.
fn values(key: &str, option: &Arg, node: &Node<'_>) -> Result<Vec<String>, Diagnostic> {
    let what = format!("a value of `{key}`");
    let mut values = Vec::new();
    if let Value::Map(entries) = &node.value {
        for entry in entries {
            values.push(format!("{}={}", entry.key.text, entry.node.text(&what)?.text));
        }
    } else {
        for item in node.items() {
            values.push(item.text(&what)?.to_string());
        }
    }
    match (option.get_action(), option.get_value_delimiter()) {
        (ArgAction::Append, _) => Ok(values),
        (_, Some(delimiter)) => Ok(vec![values.join(&delimiter.to_string())]),
        _ if matches!(node.value, Value::Text(_)) => Ok(values),
        _ => Err(node.span.error(format!("`{key}` takes a single value"))),
    }
}

fn find_command<'c>(
    root: &'c clap::Command,
    words: &Text<'_>,
) -> Result<&'c clap::Command, Diagnostic> {
    let subcommands = |command: &'c clap::Command| -> Vec<&'c str> {
        command
            .get_subcommands()
            .map(clap::Command::get_name)
            .filter(|name| *name != "run")
            .collect()
    };
    let mut command = root;
    for word in words.split_whitespace() {
        match command.find_subcommand(word) {
            Some(found) if word != "run" => command = found,
            _ => {
                return Err(words
                    .span
                    .error(format!("unknown command `{word}`"))
                    .suggest(word, subcommands(command)));
            }
        }
    }
    if command.is_subcommand_required_set() {
        let error = words.span.error("the command is incomplete");
        return Err(error.help(format!("add one of {}", subcommands(command).join(", "))));
    }
    Ok(command)
}
