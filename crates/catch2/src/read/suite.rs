//! Parses the files of a configuration into a suite.

use indexmap::IndexSet;
use rayon::prelude::*;
use rocm_gen_parse::yaml::{Anchors, Document, Entry, Node};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Shown, folder};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::files::GroupFile;
use super::{repeats, tag};
use crate::model::case::Declared;
use crate::model::gpus::Gpus;
use crate::{Case, Files, Group, Listed, Purpose, Suite};

/// A group, and what was found while another thread read it.
struct Parsed<'a> {
    group: Group<'a>,
    diagnostics: Diagnostics,
}

impl<'a> Suite<'a> {
    /// Parses and checks the files.
    ///
    /// A faulty case is reported and the rest go on, so call [`Diagnostics::check`] before
    /// rendering.
    pub fn parse(
        files: &'a Files,
        purpose: Purpose,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Failed> {
        let Document { root: definitions, repeats, anchors } =
            Document::load(&files.definitions, &Anchors::default(), diagnostics)?;
        repeats::report(&repeats, purpose, diagnostics);
        let declared = read_declarations(&definitions, diagnostics);
        let mut suite = Self { groups: Vec::new(), declared, definitions, anchors };

        let parse = |file| suite.parse_group(file, purpose);
        let parsed: Vec<Parsed<'a>> = files.groups.par_iter().with_max_len(1).map(parse).collect();
        let mut group_files = FxHashMap::default();
        for Parsed { group, diagnostics: found } in parsed {
            diagnostics.append(found);
            // Every later file would only say the same.
            if !group.is_parsed && suite.anchors.is_exhausted() {
                return Err(Failed);
            }
            let path = group.file.source.path();
            if let Some(first) = group_files.insert(group.name.clone(), path) {
                let message =
                    format!("the group `{}` is also defined by {}", group.name, first.shown());
                diagnostics.push(Diagnostic::error(message).in_file(path).help(
                    "move this file's cases to the other and remove this file, or rename one group",
                ));
            }
            suite.groups.push(group);
        }
        suite.report_shared_names(diagnostics);
        Ok(suite)
    }

    /// A file that gives no cases still gives a group, so that its split header exists.
    fn parse_group(&self, file: &'a GroupFile, purpose: Purpose) -> Parsed<'a> {
        let mut diagnostics = Diagnostics::default();
        let name = folder::stem(file.source.path());
        let mut group = Group { name, cases: Vec::new(), file, is_parsed: false };
        let Ok(document) = Document::load(&file.source, &self.anchors, &mut diagnostics) else {
            return Parsed { group, diagnostics };
        };
        group.is_parsed = true;
        repeats::report(&document.repeats, purpose, &mut diagnostics);
        if let Some(own) = own_entry(&document.root, &group.name, file, &mut diagnostics)
            && let Some(entries) = diagnostics.recover(own.node.entries("a group"))
        {
            diagnostics.recover(tag::check(&own.key));
            group.cases.reserve(entries.len());
            for entry in entries {
                group.cases.push(Case::parse(entry, &self.declared, purpose, &mut diagnostics));
            }
        }
        Parsed { group, diagnostics }
    }

    fn report_shared_names(&self, diagnostics: &mut Diagnostics) {
        let mut places = FxHashMap::with_capacity_and_hasher(self.case_count(), FxBuildHasher);
        for Listed { case: Case { name, .. }, .. } in self.cases() {
            if let Some(first) = places.insert(&*name.text, name.span) {
                let error = name
                    .span
                    .error(format!("`{}` is also a case of another group, at {first}", name.text));
                diagnostics.push(error.help("each name becomes a macro, so rename or remove one"));
            }
        }
    }
}

fn read_declarations(definitions: &Node<'_>, diagnostics: &mut Diagnostics) -> Declared {
    diagnostics.recover(definitions.entries("definitions.yaml"));
    let mut declared = Declared { features: IndexSet::new(), gpus: Gpus::of_llvm() };
    if let Some(features) = definitions.get("features") {
        for feature in diagnostics.recover(features.entries("`features`")).unwrap_or_default() {
            declared.features.insert(feature.key.to_string());
        }
    }
    if let Some(architectures) = definitions.get("architectures") {
        declared.gpus.declare(architectures, diagnostics);
    }
    declared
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
    // The script skips such a file in unit/, and fails on one at the top.
    let is_fatal = own.is_none() && !file.is_unit;
    let mut report = |warning: Diagnostic| {
        diagnostics.push(if is_fatal { warning.into_error() } else { warning })
    };
    if entries.is_empty() {
        let warning = Diagnostic::warning("the file is empty").in_file(file.source.path());
        report(warning.help(format!("start it with `{name}:`, or remove it")));
    }
    for Entry { key, .. } in entries {
        if &**key != name {
            let message = format!(
                "the root key `{}` is not the file's name, so nothing under it is used",
                key.text
            );
            report(key.span.warning(message).help(match own {
                Some(_) => "if it is a case, indent it".to_owned(),
                None => format!("change it to `{name}`, or rename the file"),
            }));
        }
    }
    own
}
