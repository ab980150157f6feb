//! What to write in place of a failed try at a target.

use rocm_gen_parse::{TargetId, spelling};

use super::gpus::{Gpus, SPIRV};
use super::target::{ASAN, PAIRS, PLATFORMS, SYSTEMS, is_architecture};

/// One letter from `asan`, but no slip.
const OTHER_SANITIZERS: [&str; 3] = ["lsan", "msan", "tsan"];

/// What to write instead, if `text` is a failed try at a known target.
pub(crate) fn correction(text: &str, gpus: &Gpus) -> Option<String> {
    if matches!(text, "true" | "false" | "yes" | "no" | "all" | "always") {
        return Some("name the targets; `[amd, nvidia]` is all of them".to_owned());
    }
    match intended_words(text, gpus) {
        Some(intended) => Some(format!("did you mean `{intended}`?")),
        None => architecture_advice(text, gpus),
    }
}

/// The target that `text` is with a word misspelt, cut short, swapped or added.
fn intended_words(text: &str, gpus: &Gpus) -> Option<String> {
    if OTHER_SANITIZERS.contains(&text) {
        return None;
    }
    if text.contains('_')
        && let Some(pair) = PAIRS.into_iter().find(|pair| pair.starts_with(text))
    {
        return Some(pair.to_owned());
    }
    let known = PAIRS.into_iter().chain(PLATFORMS).chain(SYSTEMS).chain([ASAN, SPIRV]);
    if let Some(intended) = spelling::intended(text, known) {
        return Some(intended.to_owned());
    }
    let (first, rest) = text.split_once(['_', '-'])?;
    let after_os =
        SYSTEMS.iter().find_map(|os| rest.strip_prefix(os)?.strip_prefix('_')).unwrap_or(rest);
    let swapped = format!("{rest}_{first}");
    if PLATFORMS.contains(&first) && is_architecture(after_os, gpus) {
        Some(rest.to_owned())
    } else if PAIRS.contains(&swapped.as_str()) {
        Some(swapped)
    } else if is_architecture(rest, gpus) {
        Some(format!("{}_{rest}", spelling::intended(first, SYSTEMS)?))
    } else {
        None
    }
}

fn architecture_advice(text: &str, gpus: &Gpus) -> Option<String> {
    let version_start = text.find(|char: char| char.is_ascii_digit()).unwrap_or(text.len());
    let (letters, version) = text.split_at(version_start);
    let letters = letters.trim_end_matches(['_', '-']).rsplit('_').next().unwrap_or_default();
    let is_misspelt_gfx = !version.is_empty() && spelling::intended(letters, ["gfx"]).is_some();
    if !text.contains("gfx") && !text.contains('*') && !is_misspelt_gfx {
        return None;
    }
    let respelt = format!("gfx{version}");
    let name = respelt.split(':').next().unwrap_or_default();
    let family = format!("{}*", name.trim_end_matches('x'));
    let is_family = !version.is_empty() && !name.ends_with('*') && gpus.members(&family).len() > 1;
    let general = "architectures look like gfx942, gfx942:xnack+, gfx11* or linux_gfx942";
    Some(match gpus.intended(name) {
        _ if gpus.exists(name) && TargetId::parse(&respelt).is_some() => {
            format!("did you mean `{respelt}`?")
        }
        _ if gpus.exists(name) => general.to_owned(),
        _ if is_family && name.ends_with('x') => format!("did you mean `{family}`?"),
        Some(real) if is_family => format!("did you mean `{real}`, or the family `{family}`?"),
        Some(real) => format!("did you mean `{real}`?"),
        None if is_family => format!("did you mean `{family}`?"),
        // It may be a GPU to come, and gets the warning for a target that is not known.
        None if text == respelt
            && version.len() > 2
            && version.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            return None;
        }
        None => general.to_owned(),
    })
}
