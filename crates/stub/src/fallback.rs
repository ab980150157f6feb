//! Decides what each function does when there is no real library behind it.

use rocm_gen_parse::c::declarations::Function;
use rocm_gen_parse::c::is_identifier;
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed};

use crate::Api;

/// Which functions get a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Those that return the status type, and those given a value by name.
    StatusOnly,
    /// Every one.
    All,
    /// Every one whose call a loader can pass on.
    Forwardable,
}

/// The body of a function with nothing behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fallback<'d> {
    Return(&'d str),
    Abort,
    /// Returns the name of the status that is its one parameter.
    StatusName,
    /// Stores that name through its second parameter, and returns this success value.
    StoreStatusName(&'d str),
    Zero,
}

/// The functions to define, each with its fallback.
pub struct Definitions<'d> {
    pub(crate) api: &'d Api<'d>,
    pub(crate) bodies: Vec<(&'d Function<'d>, Fallback<'d>)>,
}

impl<'d> Definitions<'d> {
    /// Gives each function its fallback. `returns` pairs function names with expressions.
    pub fn plan(
        api: &'d Api<'d>,
        coverage: Coverage,
        returns: &'d [(String, String)],
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let names = || api.functions.iter().map(|function| function.name.text);
        for (name, _) in returns.iter().filter(|(name, _)| !names().any(|known| known == name)) {
            diagnostics.push(
                api.error(format!("--returns names `{name}`, which is not in the API"))
                    .suggest(name, names()),
            );
        }
        let status = status_value(api, coverage, diagnostics)?;
        let is_complete = coverage != Coverage::StatusOnly;
        let mut bodies = Vec::with_capacity(api.functions.len());
        for function in &api.functions {
            if coverage == Coverage::Forwardable && !is_forwardable(function, diagnostics) {
                continue;
            }
            let given = returns
                .iter()
                .rfind(|(name, _)| function.name.is(name))
                .map(|(_, value)| value.as_str());
            let status = status.filter(|_| api.returns_status(function));
            let fallback = match (given, status) {
                (Some(value), _) => Fallback::Return(value),
                (None, None) if !is_complete => continue,
                _ if function.is_noreturn => Fallback::Abort,
                _ if is_complete && let Some(naming) = status_naming(api, function) => naming,
                (None, Some(status)) => Fallback::Return(status),
                (None, None) => preset_value(api, function, diagnostics)
                    .map_or(Fallback::Zero, Fallback::Return),
            };
            bodies.push((function, fallback));
        }
        if bodies.is_empty() && coverage == Coverage::Forwardable {
            diagnostics.push(api.error("no function can be forwarded"));
        }
        diagnostics.check()?;
        Ok(Self { api, bodies })
    }

    /// How many functions are defined.
    pub fn count(&self) -> usize {
        self.bodies.len()
    }
}

/// The status to return, checked against the header; `None` if the API has no status type.
fn status_value<'d>(
    api: &'d Api<'d>,
    coverage: Coverage,
    diagnostics: &mut Diagnostics,
) -> Result<Option<&'d str>, Failed> {
    let return_types = || api.functions.iter().map(|function| function.head.as_str());
    let Some(status_type) = api.settings.status_type.as_deref() else {
        let help = "name it with --status-type, and the value to return with --return-value";
        if coverage == Coverage::StatusOnly {
            return Err(
                diagnostics.fail(api.error("the API's status type is not known").help(help))
            );
        }
        let warning = Diagnostic::warning(
            "no status type is given, so every function falls back to zero, which often means \
             success",
        );
        diagnostics.push(warning.help(help));
        return Ok(None);
    };
    if api.settings.request.status_type.is_some()
        && !api.functions.iter().any(|function| api.returns_status(function))
        && api.status_enum().is_none()
    {
        let error = api.error(format!("no function returns `{status_type}`"));
        return Err(diagnostics.fail(error.suggest(status_type, return_types())));
    }
    let Some(value) = api.settings.return_value() else {
        let error = api.error(format!("the `{status_type}` to return is not known"));
        return Err(diagnostics.fail(error.help("name it with --return-value")));
    };
    if let Some(status) = api.status_enum()
        && is_identifier(value)
        && !api.preprocessor.macros().is_defined(value)
        && !status.enumerators.iter().any(|member| member.name == value)
    {
        let error = api.error(format!("`{value}` is not a member of `{status_type}`"));
        let members = status.enumerators.iter().map(|member| member.name);
        return Err(
            diagnostics.fail(error.suggest(value, members).help("name one with --return-value"))
        );
    }
    Ok(Some(value))
}

/// Recognises an error-string function by its shape.
fn status_naming<'d>(api: &'d Api<'d>, function: &Function<'_>) -> Option<Fallback<'d>> {
    let [status, rest @ ..] = function.parameters.as_slice() else { return None };
    let is_text = |spelling: &str, stars: &str| {
        matches!(spelling.strip_suffix(stars), Some("constchar" | "charconst"))
    };
    let fallback = match rest {
        [] if is_text(&function.return_type().replace(' ', ""), "*") => Fallback::StatusName,
        [_] if api.returns_status(function)
            && is_text(&function.parameter_types().nth(1)?, "**") =>
        {
            let success =
                api.status_enum()?.enumerators.iter().find(|member| member.value == Some(0))?;
            Fallback::StoreStatusName(success.name)
        }
        _ => return None,
    };
    (api.is_status(function.parts(status)[0]) && api.status_enum().is_some()).then_some(fallback)
}

/// The preset's expression for `function`, if its macros exist or may come from a header not yet
/// generated.
fn preset_value(
    api: &Api<'_>,
    function: &Function<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<&'static str> {
    let mut returns = api.settings.preset.values("returns");
    let expression =
        returns.find_map(|pair| pair.strip_prefix(function.name.text)?.strip_prefix('='))?;
    let mut words = expression.split(' ').filter(|word| is_identifier(word));
    let undefined = words.find(|word| !api.preprocessor.macros().is_defined(word));
    let Some(word) = undefined.filter(|_| api.preprocessor.missing().is_empty()) else {
        return Some(expression);
    };
    let warning = function
        .name
        .span()
        .warning(format!("`{}` returns zero, as `{word}` is not defined", function.name.text));
    diagnostics.push(warning.help("give it a value with --returns"));
    None
}

fn is_forwardable(function: &Function<'_>, diagnostics: &mut Diagnostics) -> bool {
    let obstacle = match function {
        Function { is_variadic: true, .. } => "is variadic",
        Function { has_c_linkage: false, .. } => "has C++ linkage",
        _ => return true,
    };
    let message = format!(
        "`{}` {obstacle}, so the loader cannot forward it and leaves it undefined",
        function.name.text
    );
    diagnostics.push(
        function
            .name
            .span()
            .warning(message)
            .help("write it by hand, or leave it out with --exclude"),
    );
    false
}
