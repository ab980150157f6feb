//! Keeps `-h` to one screen. `--help` has every option.

use clap::Arg;

/// For `mut_args`: `-h` shows only the options and arguments whose fields have one of these names.
pub(crate) fn brief(shown: &'static [&'static str]) -> impl Fn(Arg) -> Arg {
    |argument| {
        let is_shown = shown.contains(&argument.get_id().as_str());
        argument.hide_short_help(!is_shown)
    }
}
