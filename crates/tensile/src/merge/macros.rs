//! Finds a macro that would mean something else once the helpers are spread.
//!
//! Where a type or a function is missing, the compiler says so. An `#if` just takes the other branch.

use std::collections::{BTreeMap, BTreeSet};

use rocm_gen_parse::Diagnostic;
use rocm_gen_parse::c::AllBranches;

use crate::kernel::{Kernel, Label};

type Name = Vec<u8>;

/// What the helpers so far do with macros.
#[derive(Default)]
pub(super) struct Macros {
    /// Each that a helper for one pair leaves defined, with the first such helper.
    left_defined: BTreeMap<Name, String>,
    /// Each that a helper tests and does not set itself, with the first such helper.
    tested: BTreeMap<Name, Label>,
    /// Each that a helper for every pair leaves defined.
    shared: BTreeSet<Name>,
    /// The first of those that a later helper for every pair has changed.
    changed: Option<(Name, Label)>,
}

impl Macros {
    pub fn add(&mut self, Kernel { label, texts }: &Kernel) {
        // For each that it sets, whether that is defined in the end.
        let mut own: BTreeMap<&[u8], bool> = BTreeMap::new();
        let mut tested = BTreeSet::new();
        for text in [&texts.header, &texts.source] {
            let mut file = AllBranches::new(text);
            while let Some(directive) = file.next_directive() {
                // Reading ahead must not hide the condition from `file`.
                let mut line = file.lexer.clone();
                let mut words =
                    std::iter::from_fn(|| line.next_in_line().map(|word| line.text(&word)));
                match directive.name {
                    b"define" => own.extend(words.next().map(|name| (name, true))),
                    b"undef" => own.extend(words.next().map(|name| (name, false))),
                    b"if" | b"ifdef" | b"ifndef" | b"elif" | b"elifdef" | b"elifndef" => {
                        tested.extend(words)
                    }
                    _ => {}
                }
            }
        }
        for name in tested.iter().filter(|name| !own.contains_key(*name)) {
            self.tested.entry(name.to_vec()).or_insert_with(|| label.clone());
        }
        for (name, is_defined) in own {
            if !label.is_for_each_pair {
                if is_defined {
                    self.left_defined.entry(name.to_vec()).or_insert_with(|| label.name.clone());
                }
            } else if self.shared.contains(name) && !tested.contains(name) {
                self.changed.get_or_insert_with(|| (name.to_vec(), label.clone()));
            } else if is_defined {
                self.shared.insert(name.to_vec());
            }
        }
    }

    /// Fails if the code of a helper depends on which others come before it.
    pub fn refuse_dependence(self) -> Result<(), Diagnostic> {
        for (name, tester) in &self.tested {
            if let Some(definer) = self.left_defined.get(name) {
                let name = String::from_utf8_lossy(name);
                let message = format!(
                    "`{}` tests the macro `{name}` of `{definer}`, which may go to another pair",
                    tester.name
                );
                let help = "define it in a helper without a kernel, or drop --spread-helpers";
                return Err(tester.blame(Diagnostic::error(message).help(help)));
            }
        }
        let Some((name, changer)) = self.changed else { return Ok(()) };
        let name = String::from_utf8_lossy(&name);
        let message = format!(
            "`{}` changes the macro `{name}`, and would come before every kernel",
            changer.name
        );
        Err(changer.blame(
            Diagnostic::error(message)
                .help("give each value a name of its own, or drop --spread-helpers"),
        ))
    }
}
