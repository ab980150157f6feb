//! The kernels read so far, by name.

use std::path::Path;
use std::sync::Arc;

use rocm_gen_parse::limits::KERNEL_LIST;
use rocm_gen_parse::{Diagnostic, Shown};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::pair::{Both, is_shared_stem};
use crate::kernel::Label;

/// What a kernel counts against the limit, besides its name and group.
const COST_OF_KERNEL: usize = 100;

#[derive(Default)]
pub(crate) struct Seen {
    by_name: FxHashMap<Box<str>, First>,
    /// Each group is a code object of its own, so one kernel may be in several.
    in_groups: FxHashSet<InGroup>,
    cost: usize,
}

/// The first record with some name.
struct First {
    digests: Both<u64>,
    path: Option<Arc<Path>>,
    line: usize,
    is_ungrouped: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct InGroup {
    name: String,
    group: String,
}

impl Seen {
    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(|name| &**name)
    }

    pub fn refuse_too_many(&self, next: &Label) -> Result<(), Diagnostic> {
        if self.cost > KERNEL_LIST.value {
            return Err(next.blame(Diagnostic::error(KERNEL_LIST.exceeded())));
        }
        Ok(())
    }

    /// Notes a kernel, and tells whether it is new to its code object.
    pub fn add(&mut self, label: &Label) -> Result<bool, Diagnostic> {
        let digests = Both::from_fn(|side| label.texts[side].digest);
        let first = self.by_name.entry(label.name.as_str().into()).or_insert_with(|| First {
            digests,
            path: label.origin.as_ref().map(|origin| origin.path.clone()),
            line: label.origin.as_ref().map_or(0, |origin| origin.line),
            is_ungrouped: false,
        });
        if first.digests != digests {
            let mut message = format!("`{}` has other text here", label.name);
            if let Some(path) = &first.path {
                message += &format!(" than at {}:{}", path.shown(), first.line);
            }
            let error = Diagnostic::error(message).help("give each kernel a name of its own");
            return Err(label.blame(error));
        }
        let is_new = match &label.group {
            Some(group) if !is_shared_stem(group) => {
                self.in_groups.insert(InGroup { name: label.name.clone(), group: group.clone() })
            }
            _ => !std::mem::replace(&mut first.is_ungrouped, true),
        };
        if is_new {
            let group_length = label.group.as_ref().map_or(0, String::len);
            self.cost += COST_OF_KERNEL + label.name.len() + group_length;
        }
        Ok(is_new)
    }
}
