//! Whether a pair has a kernel already.

use rocm_gen_parse::{Diagnostic, Shown};

use crate::error::MERGE_HELP;
use crate::format::contents::{Contents, Presence};
use crate::format::pair::{Both, Pair, Side};
use crate::kernel::Label;
use crate::spool::Spool;
use crate::version1::OldPair;

pub(crate) const ABSENT: Both<Presence> =
    Both { source: Presence::Absent, header: Presence::Absent };

/// A pair with all that can be known of its kernels.
pub(crate) struct Holder {
    pub contents: Contents,
    pub old_pair: Option<OldPair>,
}

impl Holder {
    pub fn read(pair: Pair) -> Result<Self, Diagnostic> {
        let contents = Contents::read(pair)?;
        contents.refuse_damage()?;
        Ok(Self { old_pair: OldPair::read(&contents)?, contents })
    }

    pub fn presence(
        &mut self,
        spool: &mut Spool,
        index: usize,
    ) -> Result<Both<Presence>, Diagnostic> {
        let marked = self.contents.presence(&spool.labels[index])?;
        match &self.old_pair {
            Some(old_pair) if marked == ABSENT => {
                let texts = spool.texts(index)?;
                let presence = old_pair.presence(&spool.labels[index].name, &texts);
                Ok(Both { source: presence, header: presence })
            }
            _ => Ok(marked),
        }
    }
}

pub(crate) fn other_text(kernel: &Label, pair: &Pair, side: Side) -> Diagnostic {
    let path = pair.path(side);
    let message = format!("`{}` is in {} already, with other text", kernel.name, path.shown());
    kernel.blame(Diagnostic::error(message).help(format!("rename the kernel, or {MERGE_HELP}")))
}
