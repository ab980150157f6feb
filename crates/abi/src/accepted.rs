//! The file of `--accept`: the breaks that are known, and the structs that may grow.

use rocm_gen_parse::yaml::{Node, Text};
use rocm_gen_parse::{Diagnostic, Diagnostics, Failed, Source, yaml};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::change::{Category, Change};
use crate::{Baseline, Comparison};

/// What the user lets pass. The default is nothing.
#[derive(Default)]
pub struct Accepted<'a> {
    breaks: Vec<KnownBreak<'a>>,
    growing: Vec<Text<'a>>,
}

struct KnownBreak<'a> {
    category: Category,
    name: Text<'a>,
    digest: Text<'a>,
    reason: String,
}

const GROWS: &str = "grows";

impl<'a> Accepted<'a> {
    /// Parses a list of entries.
    pub fn parse(source: &'a Source, diagnostics: &mut Diagnostics) -> Result<Self, Failed> {
        let mut accepted = Self::default();
        for entry in yaml::load(source, diagnostics)?.items() {
            diagnostics.recover(accepted.add(entry));
        }
        diagnostics.check()?;
        Ok(accepted)
    }

    fn add(&mut self, entry: &Node<'a>) -> Result<(), Diagnostic> {
        let mut subjects = Category::ALL.map(Category::noun).to_vec();
        subjects.push(GROWS);
        let (mut subject, mut digest, mut reason) = (None, None, String::new());
        for field in entry.entries("an entry")? {
            let (key, value) = (&*field.key, field.node.text(&format!("`{}`", &*field.key))?);
            match key {
                "change" => digest = Some(value),
                "reason" if field.node.is_null() => {}
                "reason" => reason = value.trim().to_owned(),
                _ if !subjects.contains(&key) => {
                    let known = subjects.iter().copied().chain(["change", "reason"]);
                    return Err(field
                        .key
                        .span
                        .error(format!("`{key}` is no key of an entry"))
                        .suggest(key, known));
                }
                _ if subject.is_some() => {
                    return Err(field.key.span.error("an entry is about one thing only"));
                }
                _ => {
                    subject = Some((
                        Category::ALL.into_iter().find(|category| category.noun() == key),
                        value,
                    ))
                }
            }
        }
        let paste = "run `stub diff` without --accept, and paste the entry that it prints";
        let Some((category, name)) = subject else {
            return Err(entry.span.error("this entry does not say what it is about").help(paste));
        };
        if reason.is_empty() {
            return Err(name
                .span
                .error("this entry needs a `reason`")
                .help("say there why the change is all right"));
        }
        match (category, digest) {
            (Some(category), Some(digest)) => {
                self.breaks.push(KnownBreak { category, name, digest, reason })
            }
            (Some(_), None) => {
                return Err(name.span.error("this entry needs a `change`").help(paste));
            }
            (None, Some(digest)) => {
                return Err(digest.span.error("`grows` holds for each change, so it names none"));
            }
            (None, None) => self.growing.push(name),
        }
        Ok(())
    }

    /// The old names of the structs that may grow. A tag needs no keyword.
    pub(crate) fn growing_structs<'b>(
        &self,
        old: &'b Baseline,
        new: &Baseline,
    ) -> Result<FxHashSet<&'b str>, Diagnostic> {
        let mut growing = FxHashSet::default();
        for name in &self.growing {
            let (in_old, in_new) = (struct_named(old, name), struct_named(new, name));
            if in_old.is_none() && in_new.is_none() {
                let error = name.span.error(format!("no struct is called `{}`", &**name));
                let help = "a struct that has a typedef goes by that name";
                return Err(error.suggest(name, old.types.keys().map(String::as_str)).help(help));
            }
            growing.extend(in_old);
        }
        Ok(growing)
    }

    /// Moves the known breaks out of the others. An entry that matches none is an error.
    pub fn take(&self, comparison: &mut Comparison, diagnostics: &mut Diagnostics) {
        let mut by_subject: FxHashMap<(Category, String), &mut Change> = FxHashMap::default();
        for change in &mut comparison.breaks {
            by_subject.insert((change.category, change.name.clone()), change);
        }
        for KnownBreak { category, name, digest, reason } in &self.breaks {
            let subject = format!("{} {}", category.noun(), &**name);
            match by_subject.get_mut(&(*category, name.to_string())) {
                Some(change) if change.digest.as_deref() == Some(digest) => {
                    change.reason = Some(reason.clone())
                }
                Some(_) => {
                    let error = digest.span.error(format!(
                        "{subject} has changed in another way than this entry accepts"
                    ));
                    diagnostics.push(
                        error.help("if that is meant too, put the report's entry in its place"),
                    );
                }
                None => {
                    let error = name.span.error(format!(
                        "this entry matches nothing, since no break was found in {subject}"
                    ));
                    diagnostics.push(error.help("remove it"));
                }
            }
        }
        comparison.accepted =
            comparison.breaks.extract_if(.., |change| change.reason.is_some()).collect();
    }
}

fn struct_named<'b>(baseline: &'b Baseline, name: &str) -> Option<&'b str> {
    let found = baseline.resolve_name(name).or(baseline.resolve_name(&format!("struct {name}")))?;
    if baseline.types[found].kind.is_record() { Some(found) } else { None }
}
