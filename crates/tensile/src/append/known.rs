//! Whether a pair has a kernel already.

use rocm_gen_parse::{Diagnostic, Shown};

use crate::format::contents::{Contents, Presence};
use crate::format::pair::{Both, Pair, Side};
use crate::kernel::Label;
use crate::spool::Spool;
use crate::version1::UnmarkedKernels;

pub(crate) const ABSENT: Both<Presence> =
    Both { source: Presence::Absent, header: Presence::Absent };

/// A pair with all that can be known of its kernels.
pub(crate) struct Known {
    pub contents: Contents,
    pub unmarked: Option<UnmarkedKernels>,
}

impl Known {
    pub fn read(pair: Pair) -> Result<Self, Diagnostic> {
        let contents = Contents::read(pair)?;
        contents.refuse_damage()?;
        Ok(Self { unmarked: UnmarkedKernels::read(&contents)?, contents })
    }

    pub fn presence(
        &mut self,
        spool: &mut Spool,
        index: usize,
    ) -> Result<Both<Presence>, Diagnostic> {
        let marked = self.contents.presence(&spool.labels[index])?;
        match &self.unmarked {
            Some(unmarked) if marked == ABSENT => {
                let texts = spool.texts(index)?;
                let presence = unmarked.presence(&spool.labels[index].name, &texts);
                Ok(Both { source: presence, header: presence })
            }
            _ => Ok(marked),
        }
    }
}

pub(crate) fn other_text(kernel: &Label, pair: &Pair, side: Side) -> Diagnostic {
    let path = pair.path(side);
    let message = format!("`{}` is in {} already, with other text", kernel.name, path.shown());
    kernel.blame(Diagnostic::error(message).help("rename the kernel, or write the pair anew"))
}
