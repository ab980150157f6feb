//! Builds, and the targets by which a case names some of them.

use rocm_gen_parse::{Diagnostic, Diagnostics, spelling};

use crate::tag;

const PLATFORMS: [&str; 2] = ["amd", "nvidia"];
const SYSTEMS: [&str; 3] = ["linux", "windows", "wsl"];
const PAIRS: [&str; 6] =
    ["amd_linux", "amd_windows", "amd_wsl", "nvidia_linux", "nvidia_windows", "nvidia_wsl"];
const ASAN: &str = "asan";
const SPIRV: &str = "amdgcnspirv";
/// One letter from `asan`, but no slip.
const OTHER_SANITIZERS: [&str; 3] = ["lsan", "msan", "tsan"];

/// What is being built for. A part that is `None` is left open.
#[derive(Clone, Debug, Default)]
pub struct Build {
    platform: Option<String>,
    os: Option<String>,
    /// Processors or target IDs, such as `gfx942:xnack+`.
    architectures: Option<Vec<String>>,
    has_asan: Option<bool>,
}

impl Build {
    /// `architectures` is a list with `;` or `,` between its items. Letter case does not matter.
    pub fn new(
        platform: &str,
        os: &str,
        architectures: &str,
        has_asan: bool,
    ) -> Result<Self, Diagnostic> {
        let name = |what: &str, text: &str, known: &[&'static str]| {
            let text = text.to_lowercase();
            match spelling::intended(&text, known.iter().copied())
                .filter(|intended| *intended != text)
            {
                None if !known.contains(&text.as_str())
                    && PLATFORMS.iter().chain(&SYSTEMS).any(|other| *other == text) =>
                {
                    Err(Diagnostic::error(format!("`{text}` is no {what}"))
                        .help("the order is PLATFORM OS ARCH"))
                }
                Some(intended) => Err(Diagnostic::error(format!(
                    "unknown {what} `{text}`; did you mean `{intended}`?"
                ))),
                None => Ok(Some(text)),
            }
        };
        let items = architectures.split([';', ',', ' ']).filter(|item| !item.is_empty());
        let architectures = items.map(|item| tag::check_whole(item).map(|()| item.to_lowercase()));
        Ok(Self {
            platform: name("platform", platform, &PLATFORMS)?,
            os: name("OS", os, &SYSTEMS)?,
            architectures: Some(architectures.collect::<Result<_, _>>()?),
            has_asan: Some(has_asan),
        })
    }

    /// Warns of each name that no known target can match.
    pub fn report_unknown_names(&self, diagnostics: &mut Diagnostics) {
        let platform = self.platform.iter().filter(|name| !PLATFORMS.contains(&name.as_str()));
        let os = self.os.iter().filter(|name| !SYSTEMS.contains(&name.as_str()));
        // Where a build has no GPU architecture, hip-tests passes the OS again.
        let architectures = self
            .architectures
            .iter()
            .flatten()
            .filter(|name| !is_architecture(name) && !SYSTEMS.contains(&name.as_str()));
        for name in platform.chain(os).chain(architectures) {
            let warning = Diagnostic::warning(format!(
                "`{name}` is not a known platform, OS or architecture"
            ));
            diagnostics.push(
                warning
                    .help(correction(name).unwrap_or_else(|| {
                        "only a target of this very name matches it".to_owned()
                    })),
            );
        }
    }

    /// The builds that match all the targets in the list `description`, with the rest left open.
    pub fn described_by(description: &str) -> Result<Self, Diagnostic> {
        let mut build = Self::default();
        for target in description.split([',', ';']).map(Target::parse) {
            let target = target?;
            for (part, wanted) in
                [(&mut build.platform, target.platform), (&mut build.os, target.os)]
            {
                if wanted
                    .is_some_and(|wanted| part.get_or_insert_with(|| wanted.to_owned()) != wanted)
                {
                    return Err(Diagnostic::error(format!("no build is all of `{description}`"))
                        .help("give --target once for each build"));
                }
            }
            if target.text == ASAN {
                build.has_asan = Some(true);
            } else if let Some(architecture) =
                target.architecture().or((!target.is_known()).then_some(&target.text))
            {
                build.architectures.get_or_insert_default().push(architecture.to_owned());
            }
        }
        Ok(build)
    }

    /// The tags for the architectures: each processor, and each target ID too.
    pub(crate) fn architecture_tags(&self) -> Vec<&str> {
        let mut tags = Vec::new();
        for tag in self.architectures.iter().flatten().flat_map(|id| [processor(id), id]) {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }
}

/// A name for some builds, such as `amd_linux`, `linux_gfx11*` or `asan`.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its spelling, in lower case.
    pub text: String,
    platform: Option<&'static str>,
    os: Option<&'static str>,
    /// Where the architecture starts in `text`.
    architecture: Option<usize>,
}

impl Target {
    /// Reads a target. One that is malformed or misspelt is an error; one merely unknown is not.
    pub(crate) fn parse(spelling: &str) -> Result<Self, Diagnostic> {
        let text = spelling.to_ascii_lowercase();
        let refuse = |help: String| {
            Err(Diagnostic::error(format!("`{spelling}` is not a valid target")).help(help))
        };
        if text.is_empty()
            || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+:*".contains(&byte))
        {
            let parts = text.split(|char: char| char.is_whitespace() || ".,;/|".contains(char));
            let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
            return refuse(match parts.len() {
                2.. => format!("did you mean the list `[{}]`?", parts.join(", ")),
                _ => "targets look like amd_linux, gfx942, linux_gfx11* or asan".to_owned(),
            });
        }
        let among =
            |known: &[&'static str], word: &str| known.iter().copied().find(|known| *known == word);
        let (first, rest) = text.split_once('_').unwrap_or((&text, ""));
        let is_single = first.len() == text.len();
        let (platform, os, architecture) = match (among(&PLATFORMS, first), among(&SYSTEMS, first))
        {
            (platform, os) if is_single && platform.or(os).is_some() => (platform, os, None),
            (Some(platform), _) if let Some(os) = among(&SYSTEMS, rest) => {
                (Some(platform), Some(os), None)
            }
            (_, Some(os)) if is_architecture(rest) => (None, Some(os), Some(first.len() + 1)),
            _ => (None, None, is_architecture(&text).then_some(0)),
        };
        let target = Self { text, platform, os, architecture };
        match (!target.is_known()).then(|| correction(&target.text)).flatten() {
            Some(help) => refuse(help),
            None => Ok(target),
        }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.platform.is_some()
            || self.os.is_some()
            || self.architecture.is_some()
            || self.text == ASAN
    }

    fn architecture(&self) -> Option<&str> {
        self.architecture.map(|start| &self.text[start..])
    }

    /// Whether `build` is one of this target's; `None` if that depends on a part left open.
    pub(crate) fn matches(&self, build: &Build) -> Option<bool> {
        if self.text == ASAN {
            return build.has_asan;
        } else if !self.is_known() {
            return Some(self.matches_literally(build));
        }
        let same = |wanted: Option<&str>, actual: &Option<String>| {
            wanted.map_or(Some(true), |wanted| Some(actual.as_ref()? == wanted))
        };
        let architecture = self.architecture().map_or(Some(true), |wanted| {
            Some(build.architectures.as_ref()?.iter().any(|actual| covers(wanted, actual)))
        });
        let parts = [same(self.platform, &build.platform), same(self.os, &build.os), architecture];
        if parts.contains(&Some(false)) {
            Some(false)
        } else {
            (!parts.contains(&None)).then_some(true)
        }
    }

    /// Whether the text is one of the build's names, or two of them joined by `_`.
    fn matches_literally(&self, build: &Build) -> bool {
        let names =
            || build.platform.iter().chain(&build.os).chain(build.architectures.iter().flatten());
        names().any(|first| match self.text.strip_prefix(first.as_str()) {
            Some("") => true,
            Some(rest) => names().any(|second| rest.strip_prefix('_') == Some(second)),
            None => false,
        })
    }
}

fn processor(target_id: &str) -> &str {
    target_id.split(':').next().unwrap_or_default()
}

/// Whether `actual` is the processor or of the family in `wanted`, and has each of its features.
fn covers(wanted: &str, actual: &str) -> bool {
    let in_family = |family: &str, member: &str| {
        family.strip_suffix('*').is_some_and(|start| member.starts_with(start))
    };
    let (wanted_name, actual_name) = (processor(wanted), processor(actual));
    (wanted_name == actual_name
        || in_family(wanted_name, actual_name)
        || in_family(actual_name, wanted_name))
        && wanted.split(':').skip(1).all(|feature| actual.split(':').any(|has| has == feature))
}

fn is_architecture(text: &str) -> bool {
    let is_feature =
        |feature: &str| matches!(feature.strip_suffix(['+', '-']), Some("xnack" | "sramecc"));
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let name = processor(text);
    let is_processor = match name.strip_prefix("gfx") {
        Some(family) if let Some(start) = family.strip_suffix('*') => {
            start.is_empty() || is_number(start)
        }
        Some(generic) if let Some(version) = generic.strip_suffix("-generic") => {
            version.split('-').all(is_number)
        }
        // A major version, a minor version, and a stepping in hexadecimal.
        Some(version) => match version.as_bytes() {
            [b'6'..=b'9', minor, stepping] | [b'1'..=b'5', b'0'..=b'9', minor, stepping] => {
                minor.is_ascii_digit() && stepping.is_ascii_hexdigit()
            }
            _ => false,
        },
        None => {
            name == SPIRV
                || name
                    .strip_prefix("sm_")
                    .is_some_and(|version| is_number(version.trim_end_matches(['a', 'f', '*'])))
        }
    };
    is_processor && text.split(':').skip(1).all(is_feature)
}

/// What to write instead, if `text` is a failed try at a known target.
fn correction(text: &str) -> Option<String> {
    let suggest = |intended: &str| Some(format!("did you mean `{intended}`?"));
    let known = || PAIRS.into_iter().chain(PLATFORMS).chain(SYSTEMS).chain([ASAN, SPIRV]);
    let shortened = || PAIRS.into_iter().find(|pair| text.contains('_') && pair.starts_with(text));
    if let Some(intended) = shortened()
        .or_else(|| spelling::intended(text, known()))
        .filter(|_| !OTHER_SANITIZERS.contains(&text))
    {
        return suggest(intended);
    }
    if matches!(text, "true" | "false" | "yes" | "no" | "all" | "always") {
        return Some("name the targets; `[amd, nvidia]` is all of them".to_owned());
    }
    let (first, rest) = text.split_once(['_', '-']).unwrap_or(("", text));
    if PLATFORMS.contains(&first)
        && rest.matches('_').count() < 2
        && Target::parse(rest).is_ok_and(|target| target.architecture.is_some())
    {
        return suggest(rest);
    }
    if PAIRS.contains(&format!("{rest}_{first}").as_str()) {
        return suggest(&format!("{rest}_{first}"));
    } else if is_architecture(rest)
        && let Some(os) = spelling::intended(first, SYSTEMS)
    {
        return suggest(&format!("{os}_{rest}"));
    }
    let (letters, version) =
        text.split_at(text.find(|char: char| char.is_ascii_digit()).unwrap_or(text.len()));
    let letters = letters.trim_end_matches(['_', '-']).rsplit('_').next().unwrap_or_default();
    if !text.contains("gfx")
        && !text.contains('*')
        && (version.is_empty() || spelling::intended(letters, ["gfx"]).is_none())
    {
        return None;
    }
    let candidates = [format!("gfx{version}"), format!("gfx{}*", version.trim_end_matches('x'))];
    match candidates.iter().find(|candidate| !version.is_empty() && is_architecture(candidate)) {
        Some(intended) => suggest(intended),
        None => {
            Some("architectures look like gfx942, gfx942:xnack+, gfx11* or linux_gfx942".to_owned())
        }
    }
}
