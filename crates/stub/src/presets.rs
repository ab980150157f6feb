//! The conventions of the known APIs, read from `presets.ini`.

/// A section of the file. The default one has no name and no values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Preset {
    pub name: &'static str,
    body: &'static str,
}

impl Preset {
    pub fn all() -> impl Iterator<Item = Self> {
        let sections =
            include_str!("presets.ini").split('[').filter_map(|section| section.split_once(']'));
        sections.map(|(name, body)| Self { name, body })
    }

    pub fn values(self, key: &str) -> impl Iterator<Item = &'static str> {
        self.body.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(" = "))
    }

    pub fn value(self, key: &str) -> Option<&'static str> {
        self.values(key).next()
    }

    /// The folder that its header is included from, if any, and the header's file name.
    pub fn header(self) -> (Option<&'static str>, &'static str) {
        let include = self.value("include").unwrap_or_default();
        include.split_once('/').map_or((None, include), |(folder, name)| (Some(folder), name))
    }

    /// Whether `name` is this preset's, or its header's without `.h`.
    pub fn answers_to(self, name: &str) -> bool {
        let name = name.to_lowercase().replace('-', "_");
        self.name == name || self.header().1.strip_suffix(".h") == Some(&name)
    }
}
