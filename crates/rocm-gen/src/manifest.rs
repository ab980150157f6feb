//! Reads a manifest into commands, by way of the command line's own declarations.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use rocm_gen_parse::yaml::{self, Anchors, Entry, Node, Text, Value};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source};

use crate::Command;

const VERSION: &str = "1";
const ROOT_KEYS: [&str; 2] = ["version", "jobs"];

pub(crate) struct Job<'a> {
    pub name: Text<'a>,
    /// `None` in a check, for a command that writes and has no way to check.
    pub command: Option<Command>,
}

/// Reads every job. With `checks`, each one gets `--check`.
pub(crate) fn read<'a>(
    source: &'a Source,
    checks: bool,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Job<'a>>, Failed> {
    let root = yaml::load(source, &Anchors::default(), diagnostics)?;
    if let Some(version) =
        root.get("version").and_then(|version| diagnostics.recover(version.text("`version`")))
        && &*version != VERSION
    {
        let error = version.span.error(format!(
            "this rocm-gen reads manifests of version {VERSION}, not {}",
            version.text
        ));
        return Err(diagnostics.fail(error));
    }
    for Entry { key, .. } in root.entries("a manifest").map_err(|error| diagnostics.fail(error))? {
        // Keys that start with a dot are a place for anchors.
        if !ROOT_KEYS.contains(&&*key.text) && !key.starts_with('.') {
            diagnostics.push(
                key.span
                    .error(format!("unknown key `{}`", key.text))
                    .suggest(key, ROOT_KEYS)
                    .help("jobs go under `jobs`"),
            );
        }
    }
    let entries = root
        .get("jobs")
        .and_then(|jobs| diagnostics.recover(jobs.entries("`jobs`")))
        .unwrap_or_default();
    if entries.is_empty() && diagnostics.check().is_ok() {
        diagnostics.push(Diagnostic::error("the manifest has no `jobs`").in_file(source.path()));
    }
    let mut command_line = Command::command().disable_help_flag(true).disable_help_subcommand(true);
    command_line.build();
    let mut reader = Reader { command_line, base: base(source.path()), checks, diagnostics };
    let jobs = entries.iter().filter_map(|entry| reader.job(entry)).collect();
    diagnostics.check()?;
    Ok(jobs)
}

/// The folder that a manifest's paths start from.
pub(crate) fn base(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(Path::new(""))
}

struct Reader<'r> {
    command_line: clap::Command,
    base: &'r Path,
    checks: bool,
    diagnostics: &'r mut Diagnostics,
}

/// An option's key in a manifest: its long name, or for a positional one, its field's name.
fn key_of(option: &Arg) -> String {
    option.get_long().map_or_else(|| option.get_id().as_str().replace('_', "-"), str::to_owned)
}

impl Reader<'_> {
    fn job<'a>(&mut self, Entry { key: name, node }: &Entry<'a>) -> Option<Job<'a>> {
        let entries = self.diagnostics.recover(node.entries("a job"))?;
        let missing = || {
            name.span
                .error(format!("the job `{}` has no `command`", name.text))
                .help("such as `stub` or `tensile merge`")
        };
        let words = self.diagnostics.recover(
            node.get("command").ok_or_else(missing).and_then(|words| words.text("`command`")),
        )?;
        let declaration = self.diagnostics.recover(find_command(&self.command_line, &words))?;
        let options: Vec<_> =
            declaration.get_arguments().map(|option| (key_of(option), option)).collect();
        let keys = || options.iter().map(|(key, _)| key.as_str());

        let mut faults = Vec::new();
        for Entry { key, .. } in entries
            .iter()
            .filter(|entry| &*entry.key != "command" && !keys().any(|key| key == &*entry.key))
        {
            let error = key
                .span
                .error(format!("`{}` has no option `{}`", words.text, key.text))
                .suggest(key, keys());
            faults.push(
                error.help(format!("its options are {}", keys().collect::<Vec<_>>().join(", "))),
            );
        }
        let mut arguments: Vec<OsString> =
            ["rocm-gen"].into_iter().chain(words.split_whitespace()).map(Into::into).collect();
        let mut positionals = vec![OsString::from("--")];
        // In the manifest's order, which matters between `define` and `undefine`.
        let position = |key: &str| entries.iter().position(|entry| &*entry.key == key);
        let mut ordered: Vec<_> = options.iter().collect();
        ordered.sort_by_key(|(key, option)| position(key).filter(|_| !option.is_positional()));
        for (key, option) in ordered {
            match self.arguments(key, option, node.get(key).filter(|value| !value.is_null())) {
                Ok(given) if given.is_empty() && option.is_required_set() => {
                    faults.push(name.span.error(format!("the job `{}` lacks `{key}`", name.text)));
                }
                Ok(given) if option.is_positional() => positionals.extend(given),
                Ok(given) => arguments.extend(given),
                Err(error) => faults.push(error),
            }
        }
        let has_key = |wanted: &str| keys().any(|key| key == wanted);
        let is_left_out = self.checks && declaration.get_name() == "append";
        // `catch2 check` writes only these, which a check must not.
        if self.checks && !has_key("check") {
            let is_tracking = |word: &OsString| {
                let word = word.to_string_lossy();
                word.starts_with("--stamp=") || word.starts_with("--depfile=")
            };
            arguments.retain(|word| !is_tracking(word));
        }
        if !faults.is_empty() {
            faults.into_iter().for_each(|fault| self.diagnostics.push(fault));
            return None;
        }
        let matches = self
            .command_line
            .clone()
            .try_get_matches_from(arguments.into_iter().chain(positionals));
        let command =
            matches.and_then(|matches| Command::from_arg_matches(&matches)).map_err(|error| {
                let message = error.to_string();
                let cause =
                    message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
                name.span.error(cause.split_whitespace().collect::<Vec<_>>().join(" "))
            });
        let command = self.diagnostics.recover(command)?;
        Some(Job { name: name.clone(), command: (!is_left_out).then_some(command) })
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
            (_, Some(is_on)) if may_stand_alone => {
                return Ok(is_on.then(|| format!("--{key}").into()).into_iter().collect());
            }
            (Some(value), _) if !takes_value => {
                return Err(value.span.error(format!("`{key}` must be true or false")));
            }
            (Some(value), _) => values(key, option, value)?.into_iter().map(Into::into).collect(),
            (None, _) if is_path(option) => {
                option.get_default_values().iter().map(Into::into).collect()
            }
            (None, _) => Vec::new(),
        };
        let word = |text: OsString| {
            let mut word = OsString::from(if option.is_positional() {
                String::new()
            } else {
                format!("--{key}=")
            });
            word.push(if is_path(option) && text != "-" {
                self.base.join(text).into()
            } else {
                text
            });
            word
        };
        Ok(texts.into_iter().map(word).collect())
    }
}

fn is_path(option: &Arg) -> bool {
    option.get_value_parser().type_id() == clap::value_parser!(PathBuf).type_id()
}

/// A scalar, the items of a list, or each `KEY=VALUE` of a mapping.
fn values(key: &str, option: &Arg, node: &Node<'_>) -> Result<Vec<String>, Diagnostic> {
    let text =
        |node: &Node<'_>| node.text(&format!("a value of `{key}`")).map(|text| text.to_string());
    let values: Vec<_> = match &node.value {
        Value::Map(entries) => entries
            .iter()
            .map(|entry| Ok(format!("{}={}", entry.key.text, text(&entry.node)?)))
            .collect(),
        _ => node.items().iter().map(text).collect::<Result<_, _>>(),
    }?;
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
    let mut command = root;
    for word in words.split_whitespace() {
        let known =
            || command.get_subcommands().map(clap::Command::get_name).filter(|name| *name != "run");
        let unknown =
            || words.span.error(format!("unknown command `{word}`")).suggest(word, known());
        command = command.find_subcommand(word).filter(|_| word != "run").ok_or_else(unknown)?;
    }
    if command.is_subcommand_required_set() {
        let known: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
        return Err(words
            .span
            .error("the command is incomplete")
            .help(format!("add one of {}", known.join(", "))));
    }
    Ok(command)
}
