//! The conventions of the known APIs, read from `presets.yaml`.

use rocm_gen_parse::yaml::{self, Anchors, Entry, Node};
use rocm_gen_parse::{Diagnostics, Source};

#[derive(Clone, Debug, Default)]
pub(crate) struct Preset {
    pub name: String,
    pub include: String,
    pub export_macros: Vec<String>,
    pub prefixes: Vec<String>,
    pub status_type: Option<String>,
    pub return_value: Option<String>,
    pub unknown_status: Option<String>,
    pub returns: Vec<(String, String)>,
    /// Functions that look like API and are not.
    pub internal: Vec<String>,
}

impl Preset {
    pub fn file_name(&self) -> &str {
        self.include.rsplit('/').next().unwrap_or_default()
    }

    /// Whether `name` is this preset's, or its header's without `.h`.
    pub fn answers_to(&self, name: &str) -> bool {
        let name = name.to_lowercase().replace('-', "_");
        self.name == name || self.file_name().strip_suffix(".h") == Some(&name)
    }
}

pub(crate) fn all() -> Vec<Preset> {
    const INVALID: &str = "presets.yaml is valid";
    let source = Source::new("presets.yaml", include_str!("presets.yaml"));
    let root =
        yaml::load(&source, &Anchors::default(), &mut Diagnostics::default()).expect(INVALID);
    let text = |node: &Node<'_>| node.text("").expect(INVALID).to_string();
    let preset = |Entry { key, node }: &Entry<'_>| {
        let list = |key| node.get(key).map_or(&[][..], Node::items).iter().map(text).collect();
        let returns =
            node.get("returns").map_or(&[][..], |returns| returns.entries("").expect(INVALID));
        Preset {
            name: key.to_string(),
            include: text(node.get("include").expect(INVALID)),
            export_macros: list("export-macro"),
            prefixes: list("prefix"),
            internal: list("internal"),
            status_type: node.get("status-type").map(text),
            return_value: node.get("return-value").map(text),
            unknown_status: node.get("unknown-status").map(text),
            returns: returns
                .iter()
                .map(|entry| (entry.key.to_string(), text(&entry.node)))
                .collect(),
        }
    };
    root.entries("").expect(INVALID).iter().map(preset).collect()
}
