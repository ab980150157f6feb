//! `-D` and `-U`, kept in the order given, which clap's derive would lose.

use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use rocm_gen_cfront::MacroOption;

#[derive(Debug)]
pub(super) struct MacroOptions(pub Vec<MacroOption>);

impl Args for MacroOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        let option =
            |name, letter| Arg::new(name).long(name).short(letter).action(ArgAction::Append);
        command.arg(option("define", 'D').value_name("NAME[=VALUE]").help("Define a macro")).arg(
            option("undefine", 'U')
                .value_name("NAME")
                .help("Undefine a macro, a predefined one too"),
        )
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for MacroOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name, option: fn(String) -> MacroOption| {
            let values =
                matches.get_many::<String>(name).into_iter().flatten().cloned().map(option);
            matches.indices_of(name).into_iter().flatten().zip(values)
        };
        let mut options: Vec<_> = given("define", MacroOption::Define)
            .chain(given("undefine", MacroOption::Undefine))
            .collect();
        options.sort_by_key(|&(position, _)| position);
        Ok(Self(options.into_iter().map(|(_, option)| option).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
