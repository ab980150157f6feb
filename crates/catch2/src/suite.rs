//! The checked model of a whole configuration: its groups, cases and features.

use rayon::prelude::*;
use rocm_gen_parse::yaml::{self, Anchors, Entry, Node};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, folder};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::files::GroupFile;
use crate::{Case, Files, tag};

/// Every test case of a configuration.
#[derive(Debug)]
pub struct Suite<'a> {
    /// The groups, in the order of the output.
    pub groups: Vec<Group<'a>>,
    /// The names that `requires` may use.
    pub(crate) features: Vec<String>,
    pub(crate) definitions: Node<'a>,
}

/// The cases of one file.
#[derive(Debug)]
pub struct Group<'a> {
    /// The file's name without `.yaml`.
    pub name: String,
    /// The cases, in the file's order.
    pub cases: Vec<Case<'a>>,
    is_parsed: bool,
}

impl<'a> Suite<'a> {
    /// Parses and checks the files.
    ///
    /// A faulty case is reported and the rest go on, so call [`Diagnostics::check`] before
    /// rendering.
    pub fn parse(files: &'a Files, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        let (definitions, anchors) = yaml::load_with_anchors(&files.definitions, diagnostics)?;
        diagnostics.recover(definitions.entries("definitions.yaml"));
        let declared = definitions
            .get("features")
            .and_then(|features| diagnostics.recover(features.entries("`features`")));
        let features: Vec<_> =
            declared.unwrap_or_default().iter().map(|feature| feature.key.to_string()).collect();

        let parse = |file| {
            let mut found = Diagnostics::default();
            (Group::parse(file, &anchors, &features, &mut found), found)
        };
        let parsed: Vec<_> = files.groups.par_iter().with_max_len(1).map(parse).collect();
        let mut groups = Vec::with_capacity(parsed.len());
        let mut group_files = FxHashMap::default();
        for ((group, found), file) in parsed.into_iter().zip(&files.groups) {
            diagnostics.append(found);
            if let Some(first) = group_files.insert(group.name.clone(), file.source.path()) {
                let error = Diagnostic::error(format!(
                    "the group `{}` is also defined by {}",
                    group.name,
                    first.display()
                ));
                diagnostics.push(
                    error.in_file(file.source.path()).help("join the two files, or rename one"),
                );
            }
            groups.push(group);
        }
        let suite = Self { groups, features, definitions };
        suite.report_shared_names(diagnostics);
        Ok(suite)
    }

    /// Each case with its group, in the order of the output.
    pub fn cases(&self) -> impl Iterator<Item = (&Group<'a>, &Case<'a>)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }

    /// Whether every group file was valid YAML.
    pub fn is_whole(&self) -> bool {
        self.groups.iter().all(|group| group.is_parsed)
    }

    /// How many cases there are.
    pub fn case_count(&self) -> usize {
        self.groups.iter().map(|group| group.cases.len()).sum()
    }

    fn report_shared_names(&self, diagnostics: &mut Diagnostics) {
        let mut places = FxHashMap::with_capacity_and_hasher(self.case_count(), FxBuildHasher);
        for (_, Case { name, .. }) in self.cases() {
            if let Some(first) = places.insert(&*name.text, name.span) {
                let error = name
                    .span
                    .error(format!("`{}` is also a case of another group, at {first}", name.text));
                diagnostics.push(error.help("each name becomes a macro, so rename or remove one"));
            }
        }
    }
}

impl<'a> Group<'a> {
    /// A file that gives no cases still gives a group, so that its split header exists.
    fn parse(
        file: &'a GroupFile,
        anchors: &Anchors<'a>,
        features: &[String],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let root = yaml::load(&file.source, anchors, diagnostics);
        let name = folder::stem(file.source.path());
        let mut group = Self { name, cases: Vec::new(), is_parsed: root.is_ok() };
        if let Ok(root) = root
            && let Some(own) = own_entry(&root, &group.name, file, diagnostics)
            && let Some(entries) = diagnostics.recover(own.node.entries("a group"))
        {
            diagnostics.recover(tag::check(&own.key));
            group.cases =
                entries.iter().map(|entry| Case::parse(entry, features, diagnostics)).collect();
        }
        group
    }
}

/// The root entry that has the file's name; the others are reported.
fn own_entry<'n, 'a>(
    root: &'n Node<'a>,
    name: &str,
    file: &GroupFile,
    diagnostics: &mut Diagnostics,
) -> Option<&'n Entry<'a>> {
    let entries = diagnostics.recover(root.entries("a group file"))?;
    let own = entries.iter().find(|entry| &*entry.key == name);
    let report =
        if own.is_some() || file.is_unit { Diagnostic::warning } else { Diagnostic::error };
    if entries.is_empty() {
        let problem = report("the file is empty".to_owned()).in_file(file.source.path());
        diagnostics.push(problem.help(format!("start it with `{name}:`, or remove it")));
    }
    for Entry { key, .. } in entries.iter().filter(|entry| &*entry.key != name) {
        let problem = report(format!(
            "the root key `{}` is not the file's name, so nothing under it is used",
            key.text
        ));
        let help = if own.is_some() {
            "if it is a case, indent it".to_owned()
        } else {
            format!("change it to `{name}`, or rename the file")
        };
        diagnostics.push(problem.at(key.span).help(help));
    }
    own
}
